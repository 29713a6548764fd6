"""The checker's analysis passes, on valid, invalid and randomly mutated scenarios."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
import tomli
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from lychgate import resources
from lychgate.campaign.party_lookup import load_party
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.headless import play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.scenario.loader import load_scenario
from lychgate.toml_document.diagnostic import InvalidFileError
from lychgate.writer_tools.checker import check_scenario

EXAMPLE = Path(__file__).parents[2] / "data" / "examples" / "salt-cellar.toml"
END = '{ id = "end", ending = { outcome = "victory" } }'


def build_scenario(*scenes, preamble="", heading=""):
    return (
        f'scenario = {{ title = "T"{heading} }}\n{preamble}\nscene = [\n' + ",\n".join(scenes) + "]"
    )


def build_menu(name, *choices, extra_keys=""):
    entries = (f'{{ text = "{number}", {choice} }}' for number, choice in enumerate(choices))
    return f'{{ id = "{name}", {extra_keys} choice = [{", ".join(entries)}] }}'


def build_guarded_choice(condition, *assignments):
    steps = ", ".join(f'{{ set = "{assignment}" }}' for assignment in assignments)
    choices = (f'if = "{condition}", goto = "end"', f"do = [{steps}], reply = 'x'", 'goto = "end"')
    return build_scenario(
        build_menu("a", *choices, extra_keys="text = '{n}{w}',"),
        END,
        preamble='vars = { n = 1, w = "x" }',
    )


def build_clue_hub(required_count):
    clue = 'once = true, do = [{ set = "n += 1" }]'
    leave = f'if = "n >= {required_count}", goto = "end"'
    return build_scenario(build_menu("a", clue, clue, leave), END, preamble="vars = { n = 0 }")


def build_optional_pick(use):
    pick = 'do = [{ pick = "scout" }, { set = "sent = true" }], goto = "b"'
    later = f'{{ id = "b", text = "{{sent}}", {use}, goto = "end" }}'
    return build_scenario(
        build_menu("a", pick, 'goto = "b"'), later, END, preamble="vars = { sent = false }"
    )


def build_counter_loop(assignment):
    branches = '[{ if = "n >= 3", to = "end" }, { to = "a" }]'
    scene = f'{{ id = "a", do = [{{ set = "{assignment}" }}], goto = {branches} }}'
    return build_scenario(scene, END, preamble="vars = { n = 0 }")


def build_encounter_gap(gap_keys):
    return build_scenario(
        '{ id = "a", encounter = "wolf", goto = "b" }',
        f'{{ id = "b", {gap_keys} }}',
        '{ id = "c", encounter = "wolf", goto = "end" }',
        END,
    )


def build_while_loop(condition, step):
    branches = f'[{{ if = "{condition}", to = "a" }}, {{ to = "end" }}]'
    return build_scenario(
        '{ id = "s", do = [{ harm = 1, who = "leader" }], goto = "a" }',
        f'{{ id = "a", do = [{step}], goto = {branches} }}',
        END,
    )


def build_sequence(scene_count, exit_template='goto = "{}"', *extra_scenes):
    ids = [*(f"s{index}" for index in range(scene_count - 1)), "end"]
    scenes = (f'{{ id = "{a}", {exit_template.format(b)} }}' for a, b in pairwise(ids))
    return build_scenario(*scenes, END, *extra_scenes)


def build_guarded_hub(assignment):
    choices = (f'do = [{{ set = "{assignment}" }}]', 'if = "n == 3", goto = "end"')
    return build_scenario(build_menu("a", *choices), END, preamble="vars = { n = 0 }")


VALID_SCENARIOS = {
    "a loop until healed": build_while_loop("leader.hurt", '{ heal = 1, who = "leader" }'),
    "a loop that rests until healed": build_while_loop("leader.hurt", "{ rest = 1 }"),
    "a loop until a member is lost": build_while_loop("party.lost == 0", "{ harm = 3 }"),
    "a roll that can open the exit": build_guarded_hub("n = roll('1d3')"),
    "a sequence at the scene limit": build_sequence(1_000),
    "a hub that opens once its clues are found": build_clue_hub(2),
    "a role used only where it was picked": build_optional_pick(
        'do = [{ if = "sent", kill = "scout" }]'
    ),
    "a role guarded by itself": build_optional_pick(
        'do = [{ if = "scout.present", say = "{scout}" }]'
    ),
    "a loop that counts": build_counter_loop("n += 1"),
    "a loop that rolls": build_counter_loop("n = roll('1d3')"),
    "a rest between encounters": build_encounter_gap('do = [{ rest = 1 }], goto = "c"'),
    "a break with its own label": build_encounter_gap('encounter = "calm", goto = "c"'),
    "a reachable count": build_guarded_choice(
        "n > 40 and n < 42 and w == 'y'", "n += 1", "w = 'y'"
    ),
    "a non-linear condition": build_guarded_choice("n * n == 49 and w != 'x'", "n += 2", "w = 'y'"),
    "conditions that cover every case": build_scenario(
        build_menu(
            "a", 'if = "party.size > 2", goto = "end"', 'if = "party.size <= 2", goto = "end"'
        ),
        END,
    ),
    "a role picked in a called scene": build_scenario(
        '{ id = "a", call = { to = "lots", then = "b" } }',
        '{ id = "lots", do = [{ pick = "scout" }], return = true }',
        '{ id = "b", text = "{scout}", goto = "end" }',
        END,
    ),
    "a pool": build_scenario(
        '{ id = "a", draw = { tag = "omen", then = "end" } }',
        '{ id = "owl", tags = ["omen"], if = "visits(\'owl\') == 0", return = true }',
        END,
    ),
    "a menu that only a running clock ends": build_scenario(
        build_menu("a", 'reply = "."'),
        END,
        preamble='clock = [{ id = "c", size = 3, runs = true, goto = "end" }]',
    ),
    "once-only choices that a clock cuts short": build_scenario(
        build_menu("a", *['once = true, do = [{ tick = "c" }]'] * 2),
        END,
        preamble='clock = [{ id = "c", size = 2, goto = "end" }]',
    ),
    "repeated harm with a wipe scene": build_scenario(
        build_menu("a", "do = [{ harm = 1 }]"), END, heading=', wipe = "end"'
    ),
}

INVALID_SCENARIOS = {
    "a drawn scene with no id": (
        build_scenario(
            '{ id = "a", draw = { tag = "x", empty = "end" } }',
            '{ tags = ["x"], text = "{scout}", do = [{ pick = "scout" }], goto = "end" }',
            END,
        ),
        ["E203"],
    ),
    "a loop that depends on the party": (
        build_while_loop("party.size > 1", '{ say = "x" }'),
        ["W615"],
    ),
    "a roll that cannot open the exit": (build_guarded_hub("n = roll('1d2')"), ["W604"]),
    "an increment that cannot open the exit": (build_guarded_hub("n += 2"), ["W617"]),
    "a sequence past the scene limit": (build_sequence(1_001), ["W618"]),
    "a sequence that calls take past the scene limit": (
        build_sequence(
            600, 'call = {{ to = "sub", then = "{}" }}', '{ id = "sub", return = true }'
        ),
        ["W618"],
    ),
    "a menu that a loss in a fight empties": (
        build_scenario(
            '{ id = "a", fight = { foes = ["ghoul:4"], won = "b", fled = "b", lost = "end" } }',
            build_menu("b", 'if = "party.lost == 0", goto = "end"'),
            END,
        ),
        ["W603"],
    ),
    "a menu that a loss to harm empties": (
        build_scenario(
            build_menu(
                "a", 'if = "party.lost == 0", goto = "end"', extra_keys="do = [{ harm = 3 }],"
            ),
            END,
        ),
        ["W603"],
    ),
    "an unassigned role in a branch of text": (
        build_optional_pick("""do = [{ say = "{'x' if sent else scout}" }]"""),
        ["W607"],
    ),
    "a hub with too few clues": (build_clue_hub(3), ["W603"]),
    "a path that skips the pick": (build_optional_pick('do = [{ kill = "scout" }]'), ["W607"]),
    "a loop that decrements": (build_counter_loop("n = n - 1 + 0"), ["E601"]),
    "an unlabelled scene": (build_encounter_gap('goto = "c"'), ["W608"]),
    "a contradiction": (build_guarded_choice("n > 3 and n < 2", "n += 1", "w = 'y'"), ["W604"]),
    "a string that is never assigned": (
        build_guarded_choice("w == 'z'", "n += 1", "w = 'y'"),
        ["W604"],
    ),
    "a count that only rises": (build_guarded_choice("n < 1", "n += 1", "w = 'y'"), ["W604"]),
    "an unknown response": (
        build_guarded_choice("leader.response == 'flee'", "n = 2", "w = 'y'"),
        ["W604"],
    ),
    "variables never set, with no cascade": (build_guarded_choice("n > 5"), ["W606", "W606"]),
    "a shadowed branch": (
        build_scenario(
            '{ id = "a", goto = [{ if = "party.size > 1", to = "end" }, '
            '{ if = "party.size > 3", to = "end" }, { to = "end" }] }',
            END,
        ),
        ["W604"],
    ),
    "a dead end, excluding its predecessor": (
        build_scenario(
            build_menu("a", 'goto = "b"', 'goto = "end"'),
            '{ id = "b", goto = "c" }',
            '{ id = "c", goto = "c" }',
            END,
        ),
        ["E601"],
    ),
    "a dead end after a call": (
        build_scenario(
            '{ id = "a", call = { to = "b", then = "c" } }',
            '{ id = "b", return = true }',
            build_menu("c", 'reply = "."'),
        ),
        ["E602"],
    ),
    "an unreachable subgraph, reported once": (
        build_scenario(END, '{ id = "c", goto = "end" }', '{ id = "b", goto = "c" }'),
        ["W601"],
    ),
    "a misspelt link, with no cascade": (
        build_scenario('{ id = "a", goto = "cript" }', '{ id = "crypt", goto = "end" }', END),
        ["E301"],
    ),
    "an unused clock, excluding its target": (
        build_scenario(
            END,
            '{ id = "b", goto = "end" }',
            preamble='clock = [{ id = "c", size = 2, goto = "b" }]',
        ),
        ["W609"],
    ),
    "graph findings beside other errors": (
        build_scenario(
            build_menu(
                "a", 'goto = "b"', 'goto = "nowhere"', 'goto = "end"', extra_keys="text = '{oops}',"
            ),
            build_menu("b", "once = true", 'once = true, goto = "a"'),
            '{ id = "orphan", goto = "end" }',
            END,
        ),
        ["E301", "E301", "W603", "W601"],
    ),
}


@pytest.fixture(scope="module")
def scenario_path(tmp_path_factory):
    return tmp_path_factory.mktemp("story") / "story.toml"


def get_diagnostic_codes(scenario_path, text):
    scenario_path.write_text(text, encoding="utf-8")
    return [diagnostic.code for diagnostic in check_scenario(scenario_path)]


@pytest.mark.parametrize("name", VALID_SCENARIOS)
def test_valid_scenario_has_no_diagnostics_and_runs(scenario_path, name):
    assert get_diagnostic_codes(scenario_path, VALID_SCENARIOS[name]) == []
    assert not play_headless(
        Interpreter(load_scenario(scenario_path)), load_party("watch-sanity"), 1, Autoplay()
    ).runtime_error


@pytest.mark.parametrize("name", INVALID_SCENARIOS)
def test_invalid_scenario_has_expected_codes(scenario_path, name):
    text, expected = INVALID_SCENARIOS[name]
    assert get_diagnostic_codes(scenario_path, text) == expected


@pytest.mark.parametrize(
    "reference", [EXAMPLE, *resources.list_scenario_ids()], ids=lambda r: Path(r).stem
)
def test_bundled_and_example_scenarios_have_no_diagnostics(reference):
    assert [str(diagnostic) for diagnostic in check_scenario(reference)] == []


MUTATION_VALUES = [
    "",
    " ",
    "party",
    "each",
    "{",
    "{x}",
    "a",
    "end",
    0,
    -1,
    10**12,
    1.5,
    True,
    [],
    [[]],
    {},
]
MUTATION_KEYS = ["if", "id", "goto", "do", "who", "return", "tags", "tick", "table", "choice", "x"]


def mutate_toml(text, random):
    """Return `text` with one character, or up to three values or keys, changed."""
    if random.random() < 0.3:
        index = random.randrange(len(text))
        return text[:index] + random.choice(["", '"', "[", "]", "{", "\n", "="]) + text[index + 1 :]
    data = tomli.loads(text)
    slots, containers = [], [data]
    for container in containers:
        for key in list(container) if isinstance(container, dict) else range(len(container)):
            slots.append((container, key))
            containers += [container[key]] if isinstance(container[key], dict | list) else []
    values = [tomli_w.dumps({"v": container[key]}) for container, key in random.sample(slots, 3)]
    for container, key in random.sample(slots, random.randint(1, 3)):
        value = random.choice(
            [random.choice(MUTATION_VALUES), tomli.loads(random.choice(values))["v"]]
        )
        if isinstance(container, dict) and random.random() < 0.3:
            container.pop(key, None)
            key = random.choice(MUTATION_KEYS)
        container[key] = value
    return tomli_w.dumps(data)


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([EXAMPLE.read_text(encoding="utf-8"), *VALID_SCENARIOS.values()]),
    st.integers(0),
)
def test_diagnostics_of_mutated_file_predict_load_and_run(scenario_path, text, seed):
    scenario = None
    codes = get_diagnostic_codes(scenario_path, mutate_toml(text, Random(seed)))
    with suppress(InvalidFileError):
        scenario = load_scenario(scenario_path)
    assert bool(scenario) == all(code > "E600" for code in codes)
    if scenario and not codes:
        assert not play_headless(
            Interpreter(scenario), load_party("watch-dread"), seed, Autoplay()
        ).runtime_error
