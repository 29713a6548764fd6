"""`lychgate check --save`: the reported effect of scenario edits on an existing save."""

import json

import pytest


@pytest.fixture
def check_edits(run_in_workspace, example_scenario_path, saves_directory):
    """Create a save at the scene "door". Return a function that applies edits and checks it."""
    run_in_workspace(
        "play", example_scenario_path, "--save=ada", "--rules=sanity", "--seed=1", typed="1 1 2"
    )

    def edit_and_check(edits, *options):
        text = example_scenario_path.read_text(encoding="utf-8")
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        example_scenario_path.write_text(text, encoding="utf-8")
        original_files = {file: file.read_bytes() for file in saves_directory.glob("*/*")}
        result = run_in_workspace("check", example_scenario_path, "--save=ada", *options)
        assert {file: file.read_bytes() for file in saves_directory.glob("*/*")} == original_files
        return result

    return edit_and_check


def test_text_edit_has_no_impact(check_edits):
    result = check_edits({"The lock turns.": "The lock sticks."})
    assert result.exit_code == 0
    assert 'Nothing that it holds is changed. It goes on at "door".' in result.stdout


def test_added_removed_and_retyped_variables_are_reported(check_edits):
    output = check_edits(
        {
            "knows_name": "heard",
            "candles = 2": "candles = true",
            "candles > 0": "candles",
            "candles -= 1": "candles = false",
        }
    ).stdout
    assert "The new variable heard starts at false." in output
    assert '"knows_name" is not in the scenario. Its saved value, false, is kept' in output
    assert "so it is now true. Its saved value, 2, is kept" in output


def test_renamed_scene_and_reworded_choice_are_reported(check_edits):
    output = check_edits({'"door"': '"gate"', "Look in the": "Peer in the"}).stdout
    assert 'The scene "door" is no longer in the scenario.' in output
    assert 'The choice "Look in the open barrel" in "cellar" was taken' in output
    assert 'It goes on at "cellar".' in output


def test_save_with_no_open_choice_fails_check(check_edits):
    result = check_edits(
        {'"Stand your ground"': '"Stand your ground"\nif = "not knows_name and candles < 2"'},
        "--json",
    )
    save = json.loads(result.stdout)["save"]
    assert result.exit_code == 1 and not save["goes_on"]
    assert "no open choice" in save["impact"][-1]


def test_mismatched_or_missing_save_is_rejected(check_edits, run_in_workspace):
    assert (
        "middle of The Salt Cellar" in run_in_workspace("check", "ghoul-vigil", "--save=ada").stderr
    )
    assert 'Did you mean "ada"?' in run_in_workspace("check", "ghoul-vigil", "--save=adda").stderr
