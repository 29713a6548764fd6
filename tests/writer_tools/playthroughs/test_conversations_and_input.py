"""Playthroughs, recordings and `check --save` with conversations, input, `recall` and zips."""

import tomllib
import zipfile
from pathlib import Path

import pytest

from lychgate.scenario.model import GENERATED_ID_SEPARATOR

SCENARIO_TOML = """
[scenario]
title = "Dial"
keep = ["guess"]
[vars]
guess = ""
[[horror]]
id = "shape"
name = "A shape"
fear = "terror"
severity = 1
[[scene]]
id = "hall"
[[scene.choice]]
id = "ask"
text = "Ask her"
[[scene.choice.choice]]
id = "press"
text = "Press her"
[scene.choice.choice.test]
trait = "presence"
modifier = "count('candle') - 2"
success = { say = "Ada.", do = [{ give = "name" }, { give = "candle", count = 2 }] }
failure = { say = "No." }
[[scene.choice.choice]]
text = "Nod"
do = [{ do = [{ horror = "shape", who = "random" }, { pick = "seer" }] }]
reply = "{seer} nods."
[[scene.choice]]
text = "Greet her"
[[scene.choice.choice]]
text = "Nod"
reply = "She nods."
[[scene.choice]]
text = "Dial"
[scene.choice.input]
ask = "What do you dial?"
into = "guess"
else = { say = "Nothing." }
answers = [{ is = ["435", "four three five"], to = "open" }]
[[scene.choice]]
text = "Redial"
if = "recall('dial', 'guess', '') == '435'"
goto = "open"
[[scene]]
id = "open"
ending = { outcome = "victory" }
"""
PARTY_TOML = 'name = "Solo"\nrules = "sanity"\n[[member]]\nname = "Ada"\n'
PLAYTHROUGH_PATH = Path("dial.test.toml")
RECORD_OPTIONS = "--record", PLAYTHROUGH_PATH


@pytest.fixture
def run_test(run_in_workspace):
    Path("dial.toml").write_text(SCENARIO_TOML)

    def run_steps(steps=None, header=""):
        if steps is not None:
            PLAYTHROUGH_PATH.write_text(f'[[playthrough]]\nname = "P"\n{header}\nsteps = [{steps}]')
        result = run_in_workspace("test", "dial.toml")
        assert (
            GENERATED_ID_SEPARATOR
            not in result.stdout + result.stderr + PLAYTHROUGH_PATH.read_text()
        )
        return result

    return run_steps


def read_recording():
    return tomllib.loads(PLAYTHROUGH_PATH.read_text())["playthrough"][-1]


@pytest.mark.parametrize(
    ("steps", "header"),
    [
        ('"ask", { scene = "hall", offered = "Nod" }, "press", { expect = "has(\'name\')" }', ""),
        ('"ask", { choose = "Press", test = "failure", shown = "No.", offered = "Dial" }', ""),
        ('"ask", { choose = "Nod", pick = { seer = "Bart" }, shown = "Bart nods" }', ""),
        ('"Greet", { choose = "Nod", shown = "She nods" }', ""),
        ('"Dial", { type = "Four, three, FIVE", ending = "open" }', ""),
        (
            '"Dial", { type = "", shown = "Nothing." }, "Dial", { type = "435", ending = "open" }',
            "",
        ),
        ("{ expect = \"count('candle') == 3\" }", "items = { candle = 3 }"),
        ('"Redial", { ending = "open" }', 'recall = { dial = { guess = "435" } }'),
    ],
)
def test_passing_playthrough(run_test, steps, header):
    result = run_test(steps, header)
    assert result.exit_code == 0, result


@pytest.mark.parametrize(
    ("steps", "header", "expected_message"),
    [
        ('{ type = "435" }', "", "the story offers a menu here"),
        ('"Dial", "435"', "", "asks for a typed answer"),
        ('"Dial", { answer = "435" }', "", 'Use { type = "435" }'),
        ('"Greet", "Nodd"', "", "On offer: Nod\n"),
        ('"ask", { ending = "open" }', "", 'it waits at "hall"'),
        ('{ choose = "Dial", type = "435" }', "", "not both"),
        ("", 'recall = { dial = { gess = "435" } }', '"guess"'),
        ("", "recall = { dial = { guess = 435 } }", "a word in quotes"),
    ],
)
def test_failing_playthrough(run_test, steps, header, expected_message):
    result = run_test(steps, header)
    assert result.exit_code == 1
    assert expected_message in result.stdout + result.stderr


def test_coverage_counts_written_scenes_nested_choices_and_answers(run_test):
    output = run_test('"ask", "press", "Dial", { type = "435" }').stdout
    assert "2 of 2 scenes, 3 of 7 choices, 1 of 2 answers, 1 of 1 endings" in output
    assert 'hall: any other answer to "What do you dial?"' in output


def test_recording_has_nested_choices_and_typed_answers(run_in_workspace, run_test):
    run_in_workspace("play", "dial.toml", *RECORD_OPTIONS, typed="2 1 3 12 3 435 q")
    steps = read_recording()["steps"][1:]
    assert steps[:3] == ["Greet her", "Nod", "Dial"]
    assert steps[3:] == [{"type": "12"}, "Dial", {"type": "435", "ending": "open"}]
    assert run_test().exit_code == 0


def test_policy_recordings_pass(run_in_workspace, run_test):
    for seed in range(6):
        run_in_workspace("play", "dial.toml", "--policy=random", f"--seed={seed}", *RECORD_OPTIONS)
    assert "6 passed, 0 failed" in run_test().stdout


def test_recording_with_saved_party_has_recalled_values(run_in_workspace, run_test):
    run_in_workspace("play", "dial.toml", "--save=first", typed="3 435 q")
    run_in_workspace("play", "dial.toml", "--party=first", *RECORD_OPTIONS, typed="4 q")
    recording = read_recording()
    assert recording["recall"] == {"dial": {"guess": "435"}}
    assert (recording["ended"], recording["steps"][-1]["ending"]) == ({"dial": "open"}, "open")
    assert run_test().exit_code == 0


def test_recording_stops_where_saved_party_diverges(run_in_workspace, run_test):
    rich_source = SCENARIO_TOML.replace('"victory" }', '"victory", gold = 90000 }')
    Path("dial.toml").write_text(rich_source.replace('if = "', 'if = "party.gold > 80000 and '))
    run_in_workspace("play", "dial.toml", "--save=first", typed="3 435 q")
    result = run_in_workspace(
        "play", "dial.toml", "--party=first", *RECORD_OPTIONS, typed="2 1 4 q"
    )
    assert "leaves out the last 1 choice" in result.stderr
    assert read_recording()["steps"][-2:] == ["Greet her", "Nod"]
    assert run_test().exit_code == 0


def test_check_reads_party_file_in_zip(run_in_workspace):
    with zipfile.ZipFile("dial.zip", "w") as archive:
        header = '[scenario]\nparty = { dread = "solo.party.toml" }'
        archive.writestr("dial/story.toml", SCENARIO_TOML.replace("[scenario]", header))
        archive.writestr("dial/solo.party.toml", PARTY_TOML)
    assert 'the party "Solo" plays under sanity' in run_in_workspace("check", "dial.zip").stdout


def test_playthroughs_inside_and_beside_zip(run_in_workspace):
    steps = 'steps = [{ expect = "party.size == 1" }, "Dial", { type = "435", ending = "open" }]'
    with zipfile.ZipFile("dial.zip", "w") as archive:
        archive.writestr("dial/story.toml", SCENARIO_TOML)
        archive.writestr("dial/solo.party.toml", PARTY_TOML)
        header = '[[playthrough]]\nname = "P"\nparty = "solo.party.toml"'
        archive.writestr("dial/a.test.toml", f"{header}\n{steps}")
    run_in_workspace("play", "dial.zip", "--policy=random", "--record", "dial.zip.test.toml")
    assert "2 passed, 0 failed" in run_in_workspace("test", "dial.zip").stdout
    assert "1 passed, 0 failed" in run_in_workspace("test", "dial.zip.test.toml").stdout


@pytest.mark.parametrize("replacement", ['id = "ask"', 'id = "query"'])
def test_save_impact_names_written_scene(run_in_workspace, run_test, replacement):
    run_in_workspace("play", "dial.toml", "--save=first", typed="1 q")
    Path("dial.toml").write_text(SCENARIO_TOML.replace('id = "ask"', replacement))
    output = run_in_workspace("check", "dial.toml", "--save=first").stdout
    assert 'is at "hall"' in output
    assert 'It goes on at "hall"' in output
    assert GENERATED_ID_SEPARATOR not in output
