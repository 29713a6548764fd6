"""Injects common authoring errors into the example scenario, and checks the diagnostics."""

import shutil
from itertools import pairwise
from pathlib import Path

import pytest

from lychgate.scenario.graph import list_edges
from lychgate.scenario.loader import load_scenario
from lychgate.writer_tools.checker import check_scenario

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "the-tenth-bed"
PROSE, GOTO, SCENE = "has not dried.", 'goto = "linen"', '[[scene]]\nid = "noise"'
VARIABLE, SET, HAS = "knows_name = false", 'set = "read_book = true"', "if = \"has('Edie')\"\n"
TICK, HEADING = 'do = [{ tick = "rounds" }]', '[[scene.choice]]\ntext = "Try the office"'


def check_with_replacement(tmp_path, original, replacement):
    directory = shutil.copytree(EXAMPLE, tmp_path / "story")
    files = (directory / f"{name}.toml" for name in ("story", "ward", "night"))
    file = next(file for file in files if original in file.read_text(encoding="utf-8"))
    file.write_text(
        file.read_text(encoding="utf-8").replace(original, replacement, 1), encoding="utf-8"
    )
    return check_scenario(directory)


@pytest.mark.parametrize(
    ("original", "replacement", "code", "fix"),
    [
        (PROSE, "[[Leave->corridor]]", "W204", 'text = "Leave" and goto = "corridor"'),
        (PROSE, "[[corridor<-Leave]]", "W204", 'text = "Leave" and goto = "corridor"'),
        (PROSE, "[[corridor]]", "W204", 'goto = "corridor"'),
        (PROSE, "$bearer shivers.", "W204", "{bearer}"),
        (PROSE, "(if: $read_book)[Again.]", "W204", "text = [{ if"),
        (PROSE, "<<set $read_book to true>>", "W204", "do = [{ set"),
        (PROSE, "{bearer.he}", "E301", "bearer.they"),
        (PROSE, "{bearer's}", "E501", "{bearer}'s"),
        (PROSE, "{if read_book}", "E501", "text = [{ if"),
        (GOTO, "[[Leave|corridor]]", "E101", 'text = "Leave" and goto = "corridor"'),
        (GOTO, 'goto: "linen"', "E101", "Type goto ="),
        (GOTO, 'go to = "linen"', "E101", "Type goto ="),
        (GOTO, f"// a note\n{GOTO}", "E101", "with #"),
        (SCENE, ":: noise", "E101", 'id = "noise"'),
        (SCENE, "=== noise ===", "E101", 'id = "noise"'),
        (HEADING, HEADING.replace("scene.", ""), "E201", "Type [[scene.choice]]"),
        (VARIABLE, f"${VARIABLE}", "E101", "Type knows_name ="),
        (VARIABLE, "knows name = false", "E101", "Type knows_name ="),
        (VARIABLE, "knows_name = no", "E103", "Type false"),
        (SET, 'set = "$read_book to true"', "E501", '"read_book = true"'),
        (SET, 'set = "read_book == true"', "E501", '"read_book = true"'),
        (SET, 'set = "read_book = yes"', "E301", "true or false"),
        (SET, "set = read_book = true", "E103", '"read_book = true"'),
        (TICK, 'tick = "rounds"', "E201", TICK),
        (TICK, f"{TICK}\n{TICK}", "E101", "in one list"),
        (HAS, 'if = "has("Edie")"\n', "E101", "single quotes"),
        ('skill = "notice"', 'skill = "notise"', "W614", '"notice"'),
        ('success = "child"', 'pass = "child"', "E201", '"success"'),
        ("at = 7\nsay", "at = 7\ntext", "E201", '"say"'),
        ('["sister"]', '["2 sisters"]', "E301", '"sister:2"'),
        ('{ outcome = "defeat" }', '"defeat"', "E204", '{ outcome = "defeat" }'),
        (GOTO, f"{GOTO},", "E101", 'Remove the ","'),
        (GOTO, "goto = 'Edie's bed'", "E101", "apostrophe"),
        (GOTO, 'goto = "The old linen room"', "E301", 'mean "linen"'),
        (HEADING, HEADING + '\nending = { outcome = "defeat" }', "E202", "give it a goto"),
        ("at = 7", "at = 7,000", "E101", "no commas"),
        (SCENE, "[[scene noise]]", "E101", 'id = "noise"'),
        ("[scenario]", "```toml\n[scenario]", "E101", "Remove it"),
        ("[scenario]", "[[scenario]]", "E204", "single brackets"),
        (TICK, 'do = [ tick = "rounds" ]', "E101", "do = [{"),
        (TICK, 'do = [{ harm = 1, who = "everyone" }]', "E304", '"party"'),
        (TICK, 'do = [{ harm = 1, who = "Bart" }]', "E304", "names no member"),
        ('trait = "wits"', 'trait = "Wisdom"', "E205", '"will"'),
        ('["sister"]', '["rat"]', "E301", "grave-rat"),
        ('"cough"\ntags = ["sign"]', '"cough"\ntags = ["sing"]', "W601", 'mean "sign"'),
    ],
)
def test_authoring_error_produces_one_diagnostic_with_fix(
    tmp_path, original, replacement, code, fix
):
    (diagnostic,) = check_with_replacement(tmp_path, original, replacement)
    assert diagnostic.code == code
    assert fix in diagnostic.fix


@pytest.mark.parametrize(
    ("original", "replacement"),
    [
        (PROSE, "It cost $5 (if: and only if) in US$, says the [[illegible]] <<Gazette>>."),
        ('skill = "notice"', 'skill = "fishing and sailing"'),
        ('skill = "notice"', 'skill = "sailing"'),
    ],
)
def test_valid_edit_produces_no_diagnostic(tmp_path, original, replacement):
    assert check_with_replacement(tmp_path, original, replacement) == []


def test_quoted_initial_value_is_named_in_every_fix(tmp_path):
    diagnostics = check_with_replacement(tmp_path, VARIABLE, 'knows_name = "false"')
    fixes = {diagnostic.fix for diagnostic in diagnostics}
    assert fixes == {"Under [vars], type knows_name = false without quotes."}


def test_rtf_file_is_identified(tmp_path):
    (file := tmp_path / "story.toml").write_text("{\\rtf1\\ansi\n[scenario]\\\n}")
    (diagnostic,) = check_scenario(file)
    assert "rich text" in diagnostic.message


def test_suggested_apostrophe_fix_parses(tmp_path):
    (diagnostic,) = check_with_replacement(
        tmp_path / "before", HAS, "if = \"has('Edie's doll')\"\n"
    )
    suggested_line = diagnostic.fix[diagnostic.fix.index("if = ") : -1]
    (diagnostic,) = check_with_replacement(tmp_path / "after", HAS, f"{suggested_line}\n")
    assert diagnostic.message == 'nothing gives the item "curer\'s key"'


def write_scenario(tmp_path, scenes, preamble=""):
    file = tmp_path / "story.toml"
    scenes = [*scenes, '{ id = "end", ending = { outcome = "victory" } }']
    file.write_text(
        f'scenario.title = "T"\n{preamble}\nscene = [{",".join(scenes)}]', encoding="utf-8"
    )
    return file


@pytest.mark.parametrize(
    ("assignment", "expected_codes"),
    [
        ("n = n * n + n * n", []),
        ("n = n * n % 10 * n", []),
        ("n *= roll('3d6') * party.size", []),
        ("n = n * n * n // 1000", ["E105"]),
        ("n = n * (n if n > 0 else 1) * 10", ["E105"]),
        ("n *= n * party.gold", ["E105"]),
    ],
)
def test_expression_that_can_overflow_64_bits_is_rejected(tmp_path, assignment, expected_codes):
    scene = f'{{ id = "a", text = "{{n}}", do = [{{ set = "{assignment}" }}], goto = "end" }}'
    diagnostics = check_scenario(write_scenario(tmp_path, [scene], "vars.n = 1"))
    assert [diagnostic.code for diagnostic in diagnostics] == expected_codes


def test_edge_count_is_linear_in_draws_and_pool_size(tmp_path):
    ids = [*(f"d{n}" for n in range(200)), "end"]
    draws = [f'{{ id = "{a}", draw = {{ tag = "x", then = "{b}" }} }}' for a, b in pairwise(ids)]
    pool = [f'{{ id = "p{n}", tags = ["x"], return = true }}' for n in range(200)]
    file = write_scenario(tmp_path, draws + pool)
    assert len(list_edges(load_scenario(file))) == 600
    assert check_scenario(file) == []


def test_pools_are_checked_for_dead_ends_and_split_encounters(tmp_path):
    loop = '{ id = "a", tags = ["x"], draw = { tag = "x", empty = "a" } }'
    assert [diagnostic.code for diagnostic in check_scenario(write_scenario(tmp_path, [loop]))] == [
        "E601",
        "W602",
    ]
    scenes = [
        '{ id = "a", encounter = "wolf", draw = { tag = "x", then = "b" } }',
        *(f'{{ id = "p{n}", tags = ["x"], return = true }}' for n in range(5)),
        '{ id = "b", encounter = "wolf", goto = "end" }',
    ]
    assert [diagnostic.code for diagnostic in check_scenario(write_scenario(tmp_path, scenes))] == [
        "W608"
    ]
