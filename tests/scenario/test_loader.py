"""`load_scenario` and `read_metadata`: input variants, diagnostics, limits and directories."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from lychgate import resources
from lychgate.dice.notation import Dice
from lychgate.errors import LychgateError
from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.rules.types import get_rule_set_stats
from lychgate.scenario import model
from lychgate.scenario.discovery import list_scenario_files
from lychgate.scenario.expressions.nodes import Constant, Operation, Variable
from lychgate.scenario.loader import load_bestiary, load_scenario, read_metadata
from lychgate.toml_document import limits
from lychgate.toml_document.diagnostic import InvalidFileError

EXAMPLE_PATH = Path(__file__).parents[1] / "data" / "examples" / "salt-cellar.toml"
EXAMPLE_SOURCE = EXAMPLE_PATH.read_text(encoding="utf-8")
METADATA = '[scenario]\ntitle = "T"\n'
ENDING_SCENE = '[[scene]]\nid = "end"\nending = { outcome = "victory" }\n'


@pytest.fixture
def load_source(tmp_path):
    def load_source(content):
        file = tmp_path / "salt-cellar.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return replace(load_scenario(file), source="")

    return load_source


@pytest.fixture
def load_errors(load_source):
    def load_errors(content):
        with pytest.raises(InvalidFileError) as raised:
            load_source(content)
        return raised.value.diagnostics

    return load_errors


def edit_example(old, new):
    assert old in EXAMPLE_SOURCE
    return EXAMPLE_SOURCE.replace(old, new, 1)


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
    return directory


def test_example_compiles_with_resolved_references():
    scenario = load_scenario(EXAMPLE_PATH)
    assert (scenario.id, scenario.start) == ("salt-cellar", "hatch")
    ledger = scenario.scenes["cellar"].choices[1]
    assert ledger.steps == (
        model.SetStep("candles", Operation("-", (Variable("candles"), Constant(1)))),
    )
    assert (ledger.exit.who, ledger.exit.raise_) == ("bearer", "ledger")
    ((foe, count),) = scenario.scenes["door"].choices[1].exit.foes
    assert (get_rule_set_stats(foe, "sanity").armor_class, count) == (13, Constant(1))


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + EXAMPLE_SOURCE,
        EXAMPLE_SOURCE.replace("\n", "\r\n"),
        EXAMPLE_SOURCE.replace("\n", "\r"),
        EXAMPLE_SOURCE.replace("\n", "  \n"),
        EXAMPLE_SOURCE.replace("    ", "\t"),
        EXAMPLE_SOURCE.replace('"terror"', '"Terror"').replace('"victory"', '"VICTORY"'),
        EXAMPLE_SOURCE.replace('"d8"', '"D8"')
        .replace('"wits"', '"Wits"')
        .replace("notice", "Notice"),
        edit_example('"terror"', '"ｔｅｒｒｏｒ"'),
        edit_example("knows_name = true", "knows_name = True"),
        edit_example('{ horror = "lunge" }', '{\n  horror = "lunge",\n  who = "Party",\n}'),
    ],
    ids=range(10),
)
def test_formatting_variants_compile_identically(load_source, variant):
    assert load_source(variant) == load_source(EXAMPLE_SOURCE)


@pytest.mark.parametrize(("notation", "dice"), [("1d6 + 2", Dice(6, bonus=2)), ("d%", Dice(100))])
def test_dice_notation_variants_are_parsed(load_source, notation, dice):
    ((foe, _),) = load_source(edit_example("1d6", notation)).scenes["door"].choices[1].exit.foes
    assert get_rule_set_stats(foe, "sanity").damage == dice


@pytest.mark.parametrize("name", ["свечи", "蝋燭", "मोमबत्ती", "ﬁre", "µ", "ｃ", "class", "pass"])
def test_identifiers_accept_any_script(load_source, name):
    text = EXAMPLE_SOURCE.replace("candles = 2", f'"{name}" = 2').replace("candles", name)
    scenario = load_source(text.replace('"cellar"', '"地下室"').replace("'cellar'", "'地下室'"))
    assert scenario.scenes["地下室"].choices[1].condition.operands[0] == Variable(name)


def test_ids_are_unicode_normalized(load_source):
    scenario = load_source(
        METADATA
        + '[[scene]]\nid = "a"\ngoto = "cafe\u0301"\n'
        + ENDING_SCENE.replace('"end"', '"café"')
    )
    assert scenario.scenes["a"].exit.branches[0].to in scenario.scenes


@pytest.mark.parametrize(
    ("old", "new", "code", "expected_text"),
    [
        ('"terror"', "“terror”", "E102", "straight quotes"),
        ('"terror"', '"terror”', "E102", "straight quotes"),
        ('"1d6"', "1d6", "E103", 'Type "1d6"'),
        ("= false", "= False", "E103", "Type false"),
        ("size = 3", "size\u00a0= 3", "E101", "no-break space"),
        ('"Stand your ground"', '"Say "no" to it"', "E101", "quote inside text"),
        ("[[scene.choice]]", "[scene.choice]", "E101", "Type [[scene.choice]]"),
        ("[[clock]]", "[clock]", "E204", "[[clock]]"),
        ("[vars]", "[variables]", "E201", "vars"),
        ("[[scene.choice]]", "[[scene.choices]]", "E201", 'Did you mean "choice"'),
        ("once = true", 'encounter = "x"', "E202", "belongs to the scene"),
        ("once = true", 'text = "More."', "E101", "If it is meant for the scene"),
        ('title = "The hatch"', 'horror = "curer"', "E201", "It is a step: do = [{ horror"),
        ("success", "sucess", "E201", 'Did you mean "success"'),
        ('fear = "terror"', 'sanity = { loss = "x" }\nfear = "terror"', "E207", "not dice"),
        ('"d8"', '"d1"', "E207", "limit"),
        ('"1d6"', '"100000d6"', "E207", "limit"),
        ("candles -= 1", "candles = 9**9**9", "E501", "limit"),
        ("candles -= 1", "candles = 9999999999", "E105", "1,000,000,000"),
        ("candles -= 1", f"candles = {'(' * 240}1{')' * 240}", "E105", "nest"),
        ("candles = 2", "candles = 9999999999", "E206", "limit"),
        ("candles = 2", "candles = nan", "E204", "whole number"),
        ("severity = 1", "severity = " + "9" * 5_000, "E105", "limit"),
        ("severity = 1", "severity = 0x" + "f" * 5_000, "E206", "limit"),
        ('"The hatch"', "[" * 5_000, "E105", "nest"),
        ('["licker"]', '["licker:900"]', "E105", "50 foes"),
        ('["licker"]', '["liker"]', "E301", 'Did you mean "licker"'),
        ('kill = "bearer"', 'kill = "each"', "E405", '"each"'),
        ('kill = "bearer"', 'kill = "buried"', "E405", '"buried"'),
        ('kill = "bearer"', 'kill = "barer"', "E304", 'Did you mean "bearer"'),
        ('kill = "bearer"', 'kill = "bearer", by = 2', "E208", 'takes no "by"'),
        ('skill = "notice"', 'need = "all"', "E208", "each"),
        ("knows_name = false", "leader = 1\nknows_name = false", "E303", "its own use"),
        ('id = "tide"', 'id = "tide"\nevent = [{ at = 9 }]', None, "size"),
        (
            'id = "tide"',
            'id = "tide"\nevent = [{ at = 1, do = [{ tick = "tide" }] }]',
            None,
            "tick",
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_single_mistake_gives_single_error_on_its_line(load_errors, old, new, code, expected_text):
    (diagnostic,) = load_errors(edit_example(old, new))
    assert expected_text in f"{diagnostic.message} {diagnostic.fix}"
    line = EXAMPLE_SOURCE[: EXAMPLE_SOURCE.index(old)].count("\n") + 1
    assert (diagnostic.line, diagnostic.code) == (
        (line, code) if code else (line + 1, diagnostic.code)
    )


@pytest.mark.parametrize("step", ['tick = "c"', 'table = "t"'])
def test_table_row_rejects_tick_and_table_steps(load_errors, step):
    table = f'[[clock]]\nid = "c"\nsize = 2\n[[table]]\nid = "t"\nrow = [{{ do = [{{ {step} }}] }}]'
    assert [diagnostic.code for diagnostic in load_errors(METADATA + ENDING_SCENE + table)] == [
        "E405"
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_non_utf8_file_is_rejected(load_errors, encoding):
    (diagnostic,) = load_errors(edit_example("The hatch", "The café").encode(encoding))
    assert (diagnostic.code, diagnostic.line) == ("E104", 52 if encoding == "cp1252" else 1)
    assert "UTF-8" in diagnostic.fix


def test_unclosed_multiline_string_is_reported_at_opening_delimiter(load_errors):
    (diagnostic,) = load_errors(edit_example('throat.\n    """', "throat."))
    assert (diagnostic.source, diagnostic.message) == ('text = """', "this text is never closed")


def test_choice_before_first_scene_is_rejected(load_errors):
    (diagnostic,) = load_errors(METADATA + '[[scene.choice]]\ntext = "Go"\n' + ENDING_SCENE)
    assert (diagnostic.line, diagnostic.code) == (3, "E107")


def test_choice_before_later_scene_reports_both_scenes(load_errors):
    multiple_exits, missing_exit = load_errors(
        METADATA + ENDING_SCENE + '[[scene.choice]]\ntext = "Go"\n[[scene]]\nid = "b"\n'
    )
    assert multiple_exits.line == 6
    assert "belongs to the [[scene]] above it" in multiple_exits.fix
    assert "choice above" in missing_exit.fix


def test_all_errors_are_reported_despite_syntax_errors(load_errors):
    text = edit_example('"1d6"', "1d6").replace('"nausea"', "“nausea”").replace("xp = 3", "xp = -3")
    diagnostics = load_errors(text.replace("{bearer.their}", "{bearer.thier}"))
    assert [diagnostic.code for diagnostic in diagnostics] == ["E102", "E103", "E301", "E206"]
    assert diagnostics[2].source[diagnostics[2].column - 1 :].startswith("{bearer.thier}")


@pytest.mark.parametrize("escape", ["\x1b", "\\e", "\\u001b", "\\x1b", "\x9b"])
def test_markup_is_literal_and_control_characters_are_sanitized(load_source, load_errors, escape):
    markup = f"[/] [bold] <script> {escape}[2J"
    scenario = load_source(
        edit_example("The Salt Cellar", markup).replace("Dead, it is much smaller.", markup)
    )
    (span,) = scenario.scenes["killed"].text[0].variants[0][0]
    assert scenario.title == span.content
    assert span.content.startswith("[/] [bold] <script> ")
    assert span.content.isprintable()
    (diagnostic,) = load_errors(edit_example('goto = "named"', f'goto = "{markup}"'))
    assert str(diagnostic).replace("\n", "").isprintable()


def test_oversized_file_is_rejected(tmp_path):
    with (tmp_path / "vast.toml").open("wb") as file:
        file.truncate(limits.MAX_SOURCE_BYTES + 1)
    with pytest.raises(LychgateError, match="32 MB"):
        load_scenario(tmp_path / "vast.toml")


def test_choices_with_equal_text_get_unique_keys(load_source):
    menu = '[[scene]]\nid = "a"\nchoice = [{ text = "Go", if = "true" }, { text = "Go" }]\n'
    first, second = load_source(METADATA + menu).scenes["a"].choices
    assert first.key == "Go" != second.key


def test_foe_has_no_stats_for_omitted_rule_set(load_source):
    scenario = load_source(edit_example("sanity = { hit", "# { hit"))
    ((foe, _),) = scenario.scenes["door"].choices[1].exit.foes
    assert get_rule_set_stats(foe, "sanity") is None


def test_scenario_foe_overrides_bestiary_foe(load_source):
    name, bestiary_foe = next(iter(load_bestiary().items()))
    bestiary_fight = (
        load_source(edit_example('["licker"]', f'["{name}"]')).scenes["door"].choices[1].exit
    )
    local_fight = (
        load_source(EXAMPLE_SOURCE.replace('"licker"', f'"{name}"')).scenes["door"].choices[1].exit
    )
    assert (bestiary_fight.foes[0][0], local_fight.foes[0][0].name) == (bestiary_foe, "the licker")


def test_directory_loads_as_single_scenario(tmp_path):
    ignored = ["a.test.toml", "crew.party.toml", ".#lock.toml", ".git/x.toml", "notes.txt"]
    main = METADATA + 'party = { dread = "crew.party.toml" }\n[[scene]]\nid = "top"\ngoto = "end"'
    write_files(
        tmp_path, {"main.toml": main, "acts/1.toml": ENDING_SCENE} | dict.fromkeys(ignored, "?")
    )
    scenario = load_scenario(tmp_path)
    assert (scenario.start, list(scenario.scenes)) == ("top", ["top", "end"])
    assert scenario.parties == {"dread": str(tmp_path.resolve() / "crew.party.toml")}
    assert [file.name for file in list_scenario_files(tmp_path)] == ["main.toml", "1.toml"]


def test_duplicate_id_error_names_first_definition(tmp_path):
    with pytest.raises(LychgateError, match=r"b\.toml:2:6: error E302: .* at a\.toml:4"):
        load_scenario(
            write_files(tmp_path, {"a.toml": METADATA + ENDING_SCENE, "b.toml": ENDING_SCENE})
        )


@pytest.mark.parametrize("party", ["../out.toml", "..\\\\out.toml", "/out.toml", "link.party.toml"])
def test_party_path_outside_directory_is_rejected(tmp_path, party):
    write_files(
        tmp_path,
        {"out.toml": "", "in/a.toml": f'{METADATA}party = {{ dread = "{party}" }}\n{ENDING_SCENE}'},
    )
    (tmp_path / "in" / "link.party.toml").symlink_to(tmp_path / "out.toml")
    with pytest.raises(LychgateError, match="E106"):
        load_scenario(tmp_path / "in")


def test_symlink_out_of_directory_is_not_read(tmp_path):
    write_files(tmp_path, {"out/diary.toml": "private words", "in/b.toml": METADATA + ENDING_SCENE})
    (tmp_path / "in" / "folder").symlink_to(tmp_path / "out")
    assert list(load_scenario(tmp_path / "in").scenes) == ["end"]
    (tmp_path / "in" / "a.toml").symlink_to(tmp_path / "out" / "diary.toml")
    with pytest.raises(LychgateError, match="E106") as raised:
        load_scenario(tmp_path / "in")
    assert "private" not in str(raised.value)


def test_read_metadata_ignores_invalid_scenes(tmp_path):
    write_files(
        tmp_path, {"a.toml": METADATA + 'minutes = 40\nwarnings = ["rats"]\n[[scene]]\nnonsense'}
    )
    metadata = read_metadata(tmp_path)
    assert (metadata.title, metadata.minutes, metadata.warnings) == ("T", 40, ("rats",))


def test_read_metadata_supports_dotted_keys(tmp_path):
    assert (
        read_metadata(
            write_files(tmp_path, {"a.toml": 'scenario.title = "T"\n' + ENDING_SCENE})
        ).title
        == "T"
    )


def test_bundled_scenario_source_is_its_id():
    assert load_scenario(resources.SCENARIOS_DIRECTORY / "ghoul-vigil").source == "ghoul-vigil"
    with pytest.raises(LychgateError, match='Did you mean "ghoul-vigil"'):
        load_scenario("ghoul-vigl")


@pytest.mark.parametrize(
    ("file_count", "size", "limit"),
    [(4, 1, "3 files"), (2, limits.MAX_SOURCE_BYTES // 2 + 1, "32 MB")],
)
def test_directory_over_limit_is_rejected(tmp_path, monkeypatch, file_count, size, limit):
    monkeypatch.setattr("lychgate.scenario.discovery.MAX_FILES", 3)
    for index in range(file_count):
        with (tmp_path / f"{index}.toml").open("wb") as file:
            file.truncate(size)
    with pytest.raises(LychgateError, match=limit):
        load_scenario(tmp_path)


@pytest.mark.parametrize(
    ("key", "expected"), [("", None), ("plural = true", True), ("plural = false", False)]
)
def test_foe_plural_key_is_compiled(load_source, key, expected):
    fight = 'fight = { foes = ["brood"], won = "end", fled = "end", lost = "end" }'
    scenario = load_source(
        f'{METADATA}[[foe]]\nid = "brood"\n{key}\n[[scene]]\nid = "a"\n{fight}\n{ENDING_SCENE}'
    )
    ((foe, _),) = scenario.scenes["a"].exit.foes
    assert foe.plural is expected


def test_documented_party_example_loads(load_source, tmp_path):
    reference = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
    example = re.search(r"^\| `party` \|.*?`(\{.*?\})`", reference, re.MULTILINE)[1]
    write_files(
        tmp_path, {"crew.party.toml": (EXAMPLE_PATH.parent / "crew-dread.toml").read_text("utf-8")}
    )
    assert (
        load_source(f"{METADATA}party = {example}\n{ENDING_SCENE}").parties["sanity"]
        in list_bundled_party_ids()
    )
