"""`lychgate play --record`: the recorded steps, and validation of the output file."""

import tomllib
from pathlib import Path

import pytest

from lychgate.campaign.storage.store import SaveStore
from support.rule_set_names import SAMPLE_RULE_SETS

PLAYTHROUGH_PATH = Path("salt-cellar.test.toml")


def read_playthroughs(file=PLAYTHROUGH_PATH):
    return tomllib.loads(file.read_text(encoding="utf-8"))["playthrough"]


def list_choices(playthrough):
    steps = (step if isinstance(step, str) else step.get("choose") for step in playthrough["steps"])
    return [step for step in steps if step]


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
def test_recording_passes_and_has_ending_of_game(run_in_workspace, example_scenario_path, rules):
    for seed in range(8):
        options = "--policy=random", f"--seed={seed}", f"--rules={rules}", f"--save=s{seed}"
        assert (
            run_in_workspace(
                "play", example_scenario_path, *options, "--record", PLAYTHROUGH_PATH
            ).exit_code
            == 0
        )
        ending = SaveStore(f"s{seed}").read().get_state().run.scene
        assert read_playthroughs()[-1]["steps"][-1]["ending"] == ending
    assert "8 passed, 0 failed" in run_in_workspace("test", example_scenario_path).stdout


def test_undone_choices_are_not_recorded(run_in_workspace, example_scenario_path):
    options = "--seed=1", "--rules=sanity", "--record", PLAYTHROUGH_PATH
    run_in_workspace("play", example_scenario_path, *options, typed="1 u 2 2 u 1 q")
    [playthrough] = read_playthroughs()
    assert playthrough["steps"][0]["pick"] == "Bart"
    assert list_choices(playthrough) == ["Look in the open barrel"]
    assert run_in_workspace("test", example_scenario_path).exit_code == 0


def test_manual_dice_are_recorded_when_route_depends_on_them(run_in_workspace):
    Path("fall.toml").write_text(
        """
        [scenario]
        title = "Fall"
        [[horror]]
        id = "h"
        name = "H"
        fear = "terror"
        severity = 1
        [[scene]]
        id = "top"
        do = [{ horror = "h", who = "leader" }]
        goto = [{ if = "leader.response == 'appease'", to = "kneels" }, { to = "stands" }]
        [[scene]]
        id = "kneels"
        ending = { outcome = "defeat" }
        [[scene]]
        id = "stands"
        ending = { outcome = "victory" }
        """
    )
    file = Path("fall.test.toml")
    run_in_workspace(
        "play", "fall.toml", "--rules=dread", "--dice=manual", "--record", file, typed="2 3 3 4"
    )
    step = {"dice": [2, 3], "answer": ["deferred", "keep", "appease"], "ending": "kneels"}
    assert read_playthroughs(file)[0]["steps"] == [step]
    assert run_in_workspace("test", file).exit_code == 0


def test_recording_is_appended_to_existing_bytes(run_in_workspace, example_scenario_path):
    existing_bytes = (
        '\ufeff# Mine\r\n[[playthrough]]\r\nname = "Mine"\r\nsteps = [] # no newline'.encode()
    )
    PLAYTHROUGH_PATH.write_bytes(existing_bytes)
    run_in_workspace(
        "play", example_scenario_path, "--policy=cautious", "--record", PLAYTHROUGH_PATH
    )
    assert PLAYTHROUGH_PATH.read_bytes().startswith(existing_bytes)
    assert "2 passed" in run_in_workspace("test", PLAYTHROUGH_PATH).stdout


def test_external_file_references_scenario_and_party(run_in_workspace, example_scenario_path):
    Path("far").mkdir()
    run_in_workspace("new", "party", "crew", "--roll=2", "--seed=1")
    options = "--policy=random", "--party=crew.party.toml", "--from=door"
    run_in_workspace("play", example_scenario_path, *options, "--record=far/one.test.toml")
    assert read_playthroughs(Path("far/one.test.toml"))[0]["party"] == "../crew.party.toml"
    assert run_in_workspace("test", "far/one.test.toml").exit_code == 0
    result = run_in_workspace("play", "ghoul-vigil", "--record=far/one.test.toml")
    assert result.exit_code == 1 and "another scenario" in result.stderr


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("salt-cellar.toml", None, "Try salt-cellar.test.toml"),
        ("nowhere/a.test.toml", None, "cannot write there"),
        (PLAYTHROUGH_PATH, "[[playthrough]]\nname = “x”", "curly quote"),
        (PLAYTHROUGH_PATH, 'playthrough = [{ name = "x", steps = [] }]', "head each one"),
    ],
)
def test_invalid_output_file_is_rejected_before_play(
    run_in_workspace, example_scenario_path, saves_directory, file, text, cause
):
    if text:
        PLAYTHROUGH_PATH.write_text(text, encoding="utf-8")
    original_files = {path: path.read_bytes() for path in Path().iterdir()}
    result = run_in_workspace("play", example_scenario_path, "--policy=random", "--record", file)
    assert result.exit_code and cause in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == original_files
    assert not saves_directory.exists()


def test_resumed_game_is_rejected(run_in_workspace, example_scenario_path):
    run_in_workspace("play", example_scenario_path, "--save=old")
    assert run_in_workspace("play", "--save=old", "--record", PLAYTHROUGH_PATH).exit_code == 2
