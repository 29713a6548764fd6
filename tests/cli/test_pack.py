"""Tests `lychgate pack`."""

import os
import zipfile
from pathlib import Path

import pytest

from lychgate.scenario.loader import load_scenario

STORY = """
[scenario]
title = "Well"
{keys}
[[scene]]
id = "end"
ending = {{ outcome = "victory" }}
"""
PLAYTHROUGH = '[[playthrough]]\nname = "Win"\n{keys}\nsteps = [{{ ending = "end" }}]\n'


def write_file(name, template, keys=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(template.format(keys=keys), encoding="utf-8")


def list_members(path):
    with zipfile.ZipFile(path) as zip_file:
        return zip_file.namelist()


@pytest.mark.parametrize("name", ["well", "well.toml", "well/parts/story.toml"])
def test_id_survives_renaming_the_zip(run_in_workspace, name):
    write_file("well/story.toml" if name == "well" else name, STORY)
    assert "Wrote well.zip, with 1 file." in run_in_workspace("pack", name.split("/")[0]).stdout
    assert load_scenario(Path("well.zip").rename("download (1).zip")).id == "well"


def test_output_is_reproducible_and_replaces_an_earlier_pack(run_in_workspace):
    run_in_workspace("new", "well")
    run_in_workspace("pack", "well")
    expected = Path("well.zip").read_bytes()
    os.utime("well/story.toml", (10**9, 10**9))
    Path("well/story.toml").chmod(0o600)
    assert run_in_workspace("pack", "well").exit_code == 0
    assert Path("well.zip").read_bytes() == expected


def test_only_scenario_playthrough_and_referenced_party_files_are_packed(run_in_workspace):
    for name in ("crew", "testers", "unused"):
        run_in_workspace("new", "party", name, "--rules", "dread")
    write_file("well.toml", STORY, 'party = { dread = "crew.party.toml" }')
    write_file("well.test.toml", PLAYTHROUGH, 'party = "testers.party.toml"')
    write_file("other.toml", STORY)
    assert run_in_workspace("pack", "well.toml", "-o", "out.zip").exit_code == 0
    expected = ["crew.party.toml", "testers.party.toml", "well.test.toml", "well.toml"]
    assert list_members("out.zip") == [f"well/{name}" for name in expected]


@pytest.mark.parametrize("is_zip", [False, True])
def test_unrelated_file_is_not_overwritten(run_in_workspace, is_zip):
    write_file("well.toml", STORY)
    Path("well.zip").write_text("notes", encoding="utf-8")
    if is_zip:
        with zipfile.ZipFile("well.zip", "w") as zip_file:
            zip_file.write("well.toml")
            zip_file.writestr("cover.png", "the only copy")
    expected = Path("well.zip").read_bytes()
    result = run_in_workspace("pack", "well.toml")
    assert result.exit_code == 1 and "did not write it" in result.stderr
    assert Path("well.zip").read_bytes() == expected


@pytest.mark.parametrize(
    ("story_keys", "playthrough_keys", "expected_message"),
    [
        ('start = "nowhere"', "", "1 error, so no zip was written"),
        ("", 'from = "nowhere"', "nowhere"),
        ("", 'party = "../crew.party.toml"', "outside the scenario's folder"),
        ('party = { dread = "crew.toml" }', "", "Rename it to end in .party.toml"),
    ],
)
def test_invalid_input_writes_nothing(
    run_in_workspace, story_keys, playthrough_keys, expected_message
):
    write_file("stories/well.toml", STORY, story_keys)
    write_file("stories/well.test.toml", PLAYTHROUGH, playthrough_keys)
    run_in_workspace("new", "party", "crew", "--rules", "dread")
    Path("stories/crew.toml").write_bytes(Path("crew.party.toml").read_bytes())
    result = run_in_workspace("pack", "stories/well.toml")
    assert result.exit_code == 1 and expected_message in result.stderr
    assert not Path("well.zip").exists()


def test_output_name_must_end_in_zip(run_in_workspace):
    write_file("well.toml", STORY)
    assert run_in_workspace("pack", "well.toml", "-o", "well.toml").exit_code == 2


@pytest.mark.parametrize(
    "command", ["check", "test", "map", "proof", "play --policy random --seed 1"]
)
def test_command_prints_the_same_for_the_zip(run_in_workspace, command):
    run_in_workspace("new", "well")
    run_in_workspace("pack", "well")
    expected, actual = (run_in_workspace(*command.split(), name) for name in ("well", "well.zip"))
    assert (actual.exit_code, actual.stdout.replace("well.zip", "well")) == (0, expected.stdout)


def test_simulation_reports_show_author_and_version(run_in_workspace):
    write_file("well.toml", STORY, 'author = "A. <Writer>"\nversion = "1.1"')
    run_in_workspace("pack", "well.toml")
    result = run_in_workspace("simulate", "well.zip", "--runs", "5", "--html", "report.html")
    assert "By A. <Writer>, version 1.1" in result.stdout
    assert "By A. &lt;Writer&gt;, version 1.1" in Path("report.html").read_text(encoding="utf-8")
