"""Invalid manual edits to a save are reported, and the game remains playable."""

import json

import pytest

from support.games import PARTY_FILES, SALT_CELLAR, choose_options, run_command, start_session

INVALID_ENDING = {"outcome": "victory", "days": -1}


@pytest.fixture
def save_path(saves_directory):
    session = start_session(SALT_CELLAR, PARTY_FILES["dread"], save="s")
    choose_options(session, session.party.members[1].name)
    session.close()
    return saves_directory / "s" / "save.json"


def play_to_ending(capsys):
    """Play the save "s" to an ending, and return stderr."""
    exit_code, stdout, stderr = run_command(capsys, "play", "--save", "s", typed="1\n" * 100)
    assert (exit_code, "The end: " in stdout) == (0, True)
    return stderr


@pytest.mark.parametrize(
    ("key_path", "value", "expected_message"),
    [
        ("run scene", "nowhere", '"nowhere" is no longer in the scenario'),
        ("run roles bearer", "Nobody", "as bearer"),
        ("party members 1 name", "Bert", "as bearer"),
        ("run variables x", [1], "$.run.variables"),
        ("run ending", INVALID_ENDING, "downtime lasts 0 to 365 days"),
        ("party members 0 derangements", [{"name": "hiccups"}], "hiccups"),
        ("party members 0 wounds", 9, "$.party.members[0].wounds"),
        ("party members", [], "1 to 12 members"),
        ("party members", [{"rules": "dread", "name": "Ann"}] * 2, "the same name"),
        ("party members 0 wuonds", 1, "unknown field `wuonds`"),
        ("party glod", 500, "unknown field `glod`"),
        ("run itmes", ["lamp"], "unknown field `itmes`"),
        ("party gold", -5, "gold is below 0"),
    ],
)
def test_invalid_value_is_reported_and_play_continues(
    save_path, capsys, key_path, value, expected_message
):
    save = json.loads(save_path.read_text())
    *path, last_key = (int(key) if key.isdigit() else key for key in key_path.split())
    parent = save["state"]
    for key in path:
        parent = parent[key]
    parent[last_key] = value
    save_path.write_text(json.dumps(save))
    assert expected_message in play_to_ending(capsys)


def test_json_syntax_error_reports_line_number(save_path, capsys):
    lines = save_path.read_text().splitlines()
    lines[20] += " oops"
    save_path.write_text("\n".join(lines))
    assert "at line 21)" in play_to_ending(capsys)


def test_missing_journal_is_reported_and_play_continues(save_path, capsys):
    save_path.with_name("journal-0001.jsonl").unlink()
    assert "journal-0001.jsonl is lost" in play_to_ending(capsys)
