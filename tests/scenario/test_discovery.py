"""How CLI commands resolve scenario arguments, using the example scenario in docs/examples."""

import json
import shutil
from pathlib import Path

import pytest

from lychgate import resources
from lychgate.scenario.directory_detection import find_scenario_directory

EXAMPLE_DIRECTORY = Path(__file__).parents[2] / "docs" / "examples" / "the-tenth-bed"
BUNDLED_ID = resources.DEFAULT_SCENARIO_ID


@pytest.fixture
def scenario_directory(workspace):
    return Path(shutil.copytree(EXAMPLE_DIRECTORY, "bed"))


def test_example_has_no_diagnostics_and_full_coverage(run_in_workspace):
    assert run_in_workspace("check", EXAMPLE_DIRECTORY).stdout == "No problems found.\n"
    result = run_in_workspace("test", EXAMPLE_DIRECTORY)
    assert result.exit_code == 0
    assert "not covered" not in result.stdout


@pytest.mark.parametrize("command", ["map", "test", "simulate --runs=5", "play --policy=random"])
def test_local_directory_takes_precedence_over_bundled_id(
    run_in_workspace, scenario_directory, command
):
    scenario_directory.rename(BUNDLED_ID)
    assert "the tenth bed" in run_in_workspace(*command.split(), BUNDLED_ID).stdout.lower()


def test_local_file_shadows_bundled_id_but_empty_directory_does_not(run_in_workspace):
    Path(BUNDLED_ID).mkdir()
    assert run_in_workspace("check", BUNDLED_ID).exit_code == 0
    Path(f"{BUNDLED_ID}.toml").write_text("[scenario]", encoding="utf-8")
    assert run_in_workspace("check", BUNDLED_ID).stdout.startswith(f"{BUNDLED_ID}.toml:1:")


def test_save_keeps_bundled_source_when_shadowed(run_in_workspace, scenario_directory):
    started = run_in_workspace("play", BUNDLED_ID, "--save", "ada", "--seed=1")
    scenario_directory.rename(BUNDLED_ID)
    resumed = run_in_workspace("play", "--save", "ada")
    assert resumed.exit_code == 0
    assert resumed.stdout.split()[-20:] == started.stdout.split()[-20:]


def test_recording_references_local_scenario(run_in_workspace, scenario_directory):
    scenario_directory.rename(BUNDLED_ID)
    run_in_workspace(
        "play", BUNDLED_ID, "--policy=random", "--seed=1", "--record", "mine.test.toml"
    )
    result = run_in_workspace("test", "mine.test.toml")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "The Tenth Bed")


@pytest.mark.parametrize(
    ("name", "expected_hint"),
    [
        ("Beds", 'Did you mean "bed"?'),
        ("ferry.toml", "saved as ferry.toml.txt"),
        ("bed/story.test.toml", "is for playthroughs"),
    ],
)
def test_invalid_scenario_argument_gives_hint(
    run_in_workspace, scenario_directory, name, expected_hint
):
    Path("ferry.toml.txt").touch()
    assert expected_hint in run_in_workspace("map", name).stderr


@pytest.mark.parametrize("file", ["story.toml", "ward.toml"])
def test_checking_single_file_suggests_its_directory(run_in_workspace, scenario_directory, file):
    assert run_in_workspace("check", scenario_directory / file).stdout.endswith(
        "together: lychgate check bed\n"
    )


def test_check_validates_playthrough_file(run_in_workspace, scenario_directory):
    file = scenario_directory / "story.test.toml"
    assert run_in_workspace("check", file).exit_code == 0
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace('"relieved"', '"Off duty"'), encoding="utf-8")
    result = run_in_workspace("check", file)
    assert result.exit_code == 1
    assert '"relieved", "snow"' in result.stdout


def test_playthrough_schema_describes_steps(run_in_workspace):
    schema = json.loads(run_in_workspace("schema", "--playthroughs").stdout)
    playthrough = schema["properties"]["playthrough"]["items"]
    assert playthrough["required"] == ["name", "steps"]
    string_schema, step_schema = playthrough["properties"]["steps"]["items"]["anyOf"]
    assert string_schema["type"] == "string"
    assert all(key["description"] for key in step_schema["properties"].values())


def test_map_labels_calls_and_pools(run_in_workspace):
    output = run_in_workspace("map", EXAMPLE_DIRECTORY).stdout
    assert "─ shared passage\n" in output
    assert "─ any time\n" in output


def test_whitespace_only_member_name_is_rejected(run_in_workspace):
    Path("a.party.toml").write_text('rules = "dread"\n[[member]]\nname = " "', encoding="utf-8")
    assert run_in_workspace("check", "a.party.toml").stdout.startswith(
        'a.party.toml:3:8: error E207: "name" is empty'
    )


def test_unparsable_second_file_still_belongs_to_the_directory(tmp_path):
    (tmp_path / "story.toml").write_text('[scenario]\ntitle = "Well"\nstart = "a"')
    (tmp_path / "scenes.toml").write_bytes(b'[[scene]]\nid = "a"\ntext = "caf\xe9"')
    assert find_scenario_directory(tmp_path / "story.toml") == tmp_path
