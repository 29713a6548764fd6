"""`lychgate new`: the generated files are valid, and no failure overwrites or leaves a file."""

import errno
import shlex
from pathlib import Path

import pytest
from rich.cells import cell_len

from lychgate.atomic_write import write_file_atomically
from lychgate.campaign.party_lookup import load_party
from lychgate.rule_sets.registry import RULE_SETS


@pytest.mark.parametrize(
    "arguments",
    [["well"], ["scenario", 'the "old" {well}'], ["one.toml"], ["."], ["ghoul-vigil"], ["a/свеча"]],
)
def test_suggested_commands_succeed(run_in_workspace, arguments):
    lines = run_in_workspace("new", *arguments).stdout.splitlines()[2:]
    play, check, test, _ = (
        run_in_workspace(*shlex.split(line, comments=True)[1:]) for line in lines
    )
    assert "Who ties on the rope?" in play.stdout
    assert check.stdout == "No problems found.\n"
    assert "2 passed, 0 failed" in test.stdout


@pytest.mark.parametrize("rules", RULE_SETS)
def test_new_party_loads(run_in_workspace, rules):
    run_in_workspace("new", "party", "--rules", rules)
    assert load_party("crew.party.toml").members == load_party(f"watch-{rules}").members
    run_in_workspace("new", "party", "grave-diggers", "--rules", rules, "--roll=12", "--seed=4")
    party = load_party("grave-diggers.party.toml")
    assert (party.name, party.rules, len(party.members)) == ("Grave diggers", rules, 12)
    assert "#   pronouns" in Path("grave-diggers.party.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("existing_name", "arguments"),
    [("a.toml", ["."]), ("a.test.toml", ["a.toml"]), ("crew.party.toml", ["party"]), ("a", ["a"])],
)
def test_existing_file_is_not_overwritten(run_in_workspace, existing_name, arguments):
    Path(existing_name).write_text("mine")
    assert run_in_workspace("new", *arguments).exit_code == 1
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [(existing_name, "mine")]


@pytest.mark.parametrize(
    "arguments", [["scenario"], ["the", "well"], [""], ["well", "--roll=2"], ["party", "--seed=1"]]
)
def test_usage_error_writes_no_file(run_in_workspace, arguments):
    assert run_in_workspace("new", *arguments).exit_code == 2
    assert not any(Path().iterdir())


def test_suggested_commands_are_padded_by_cell_width(run_in_workspace):
    lines = run_in_workspace("new", "井戸").stdout.splitlines()[2:]
    assert len({cell_len(line.partition("#")[0]) for line in lines}) == 1


def test_failure_on_the_second_file_removes_the_first(run_in_workspace, monkeypatch):
    def write_story_only(path, content, **options):
        if path.name != "story.toml":
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        write_file_atomically(path, content, **options)

    monkeypatch.setattr("lychgate.cli.commands.new.write_file_atomically", write_story_only)
    assert run_in_workspace("new", "well").exit_code == 1
    assert not any(Path().iterdir())
