"""Error reporting for invalid playthrough files, and matching of member names in valid ones."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.smoke

PLAYTHROUGH = '[[playthrough]]\nname = "x"\nsteps = []\n'


@pytest.mark.parametrize("command", ["test", "check"])
@pytest.mark.parametrize(
    "content",
    [
        f'```toml\nscenario = "first"\n{PLAYTHROUGH}```\n'.encode(),
        f"scenario = first\n{PLAYTHROUGH}".encode(),
        f'scenario = ["first"]\n{PLAYTHROUGH}'.encode(),
        f'scenario = "missing"\n{PLAYTHROUGH}'.encode(),
        f'scenario = "first"\n{PLAYTHROUGH}'.encode("utf-16"),
    ],
    ids=["fence", "unquoted", "list", "missing", "utf-16"],
)
def test_unusable_scenario_key_is_reported_in_its_own_file(run_in_workspace, command, content):
    for name in ("first", "second", "third.toml"):
        run_in_workspace("new", name)
    Path("faulty.test.toml").write_bytes(content)
    result = run_in_workspace(command, "faulty.test.toml")
    assert result.exit_code == 1
    assert "faulty.test.toml:" in result.stdout + result.stderr
    assert "story.toml" not in result.stdout + result.stderr


def test_unreadable_file_does_not_stop_the_other_files(run_in_workspace):
    run_in_workspace("new", "well")
    Path("well/dangling.test.toml").symlink_to("missing")
    result = run_in_workspace("test", "well")
    assert result.exit_code == 1
    assert "dangling.test.toml" in result.stderr
    assert "2 passed, 0 failed, 1 file could not be read" in result.stdout


@pytest.mark.parametrize("typed_name", ["O'Neil", "zoe", "ZOË  O'NEIL", "o'ne"])
def test_pick_and_roles_match_names_as_typed(run_in_workspace, typed_name):
    run_in_workspace("new", "well")
    Path("well/crew.party.toml").write_text(
        'name = "Crew"\nrules = "sanity"\n'
        '[[member]]\nname = "Zoeller"\n[[member]]\nname = "Zoë O’Neil"\n',
        encoding="utf-8",
    )
    header = '[[playthrough]]\nname = "x"\nparty = "crew.party.toml"\n'
    Path("well/story.test.toml").write_text(
        f'{header}steps = [{{ pick = "{typed_name}" }}, "Climb down", {{ shown = "Zoë" }}]\n'
        f'{header}from = "fall"\nroles = {{ climber = "{typed_name}" }}\n'
        'steps = [{ shown = "Zoë" }]\n',
        encoding="utf-8",
    )
    result = run_in_workspace("test", "well")
    assert result.exit_code == 0, result.stdout + result.stderr
