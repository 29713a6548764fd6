"""Opens and plays saves that released versions wrote. The files in data/ are never edited."""

import json
import shutil
from pathlib import Path

import pytest

from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.runtime.state import encode_state
from lychgate.scenario.loader import load_scenario
from support.cli_driver import DATA_DIRECTORY
from support.games import SALT_CELLAR, play_stage, reopen_session, run_command

RELEASED_SAVES_DIRECTORY = Path(__file__).parents[1] / "data" / "released_saves"
SAVE_PATHS = sorted(
    path.relative_to(RELEASED_SAVES_DIRECTORY).as_posix()
    for path in RELEASED_SAVES_DIRECTORY.glob("*/*")
)
# The other saves are resumed by end_to_end/test_format_1_saves.py, against these recordings.
RECORDINGS_DIRECTORY = Path(__file__).parents[1] / "data" / "format_1"
EXPECTED_POSITIONS = {
    "format-1/sanity-in-a-fight": ("run", "round"),
    "format-1/sanity-at-an-ending": ("ended", None),
    "format-1/sanity-in-downtime": ("downtime", "activity"),
    "format-1/dread-at-a-benny": ("run", "decisions"),
    "format-1/dread-with-real-dice": ("run", "die"),
    "format-1/dread-second-night": ("run", "choice"),
    "format-1/dread-between-nights": ("ready", None),
}


@pytest.fixture
def released_directory(request, saves_directory):
    source = RELEASED_SAVES_DIRECTORY / request.param
    shutil.copytree(source, saves_directory / source.name)
    return source


def test_every_released_save_has_expected_results():
    recorded_paths = {f"format-1/{path.stem}" for path in RECORDINGS_DIRECTORY.glob("*.json")}
    assert set(SAVE_PATHS) == set(EXPECTED_POSITIONS) | recorded_paths
    assert {path.split("/")[0] for path in SAVE_PATHS} == {"format-1"}


@pytest.mark.parametrize("released_directory", SAVE_PATHS, indirect=True)
def test_opening_without_answering_changes_no_file(
    released_directory, saves_directory, capsys, monkeypatch
):
    # Between runs, `play` would simulate every bundled story to rate it.
    monkeypatch.setattr(
        "lychgate.gm_tools.scenario_danger.describe_dangers",
        lambda scenarios, party: [""] * len(scenarios),
    )
    save_path = saves_directory / released_directory.name / "save.json"
    # A scenario that has moved is the one reason for opening to write, so correct its path.
    scenario_path = json.dumps(str(DATA_DIRECTORY.resolve() / "ossuary.toml")).encode()
    save_path.write_bytes(save_path.read_bytes().replace(b'"/stories/ossuary.toml"', scenario_path))
    expected_files = {path: path.read_bytes() for path in saves_directory.rglob("*.json*")}
    for command in (("play", "--save"), ("saves", "show"), ("saves", "journal")):
        assert run_command(capsys, *command, released_directory.name).exit_code == 0
    assert {path: path.read_bytes() for path in saves_directory.rglob("*.json*")} == expected_files


@pytest.mark.parametrize("released_directory", ["format-1/sanity-in-a-fight"], indirect=True)
def test_format_1_backup_recovers_corrupt_format_2_save(released_directory, saves_directory):
    directory = saves_directory / released_directory.name
    session = Session.from_save(SaveStore(released_directory.name))
    expected = session.prompt, list(session.journal), encode_state(session.state)
    session.submit_answer(session.prompt.list_open_options()[0].key)
    formats = [
        json.loads((directory / name).read_bytes())["format"]
        for name in ("previous.json", "save.json")
    ]
    assert formats == [1, 2]
    resumed = reopen_session(session)
    assert (resumed.state, resumed.take_notices()) == (session.state, [])
    (directory / "save.json").write_text("{")
    recovered = reopen_session(resumed)
    assert "Using the save from one prompt before" in recovered.take_notices()[0]
    assert (recovered.prompt, recovered.journal, encode_state(recovered.state)) == expected


@pytest.mark.parametrize("released_directory", SAVE_PATHS, indirect=True)
def test_every_journal_line_round_trips(released_directory):
    save = SaveStore(released_directory.name)
    entries = [entry for chapter in save.read_all_chapters(save.read()) for entry in chapter]
    paths = sorted(released_directory.glob("journal-*"))
    lines = [line for path in paths for line in path.read_bytes().splitlines()]
    assert json.loads(encode_state(entries)) == [json.loads(line) for line in lines]


@pytest.mark.parametrize("released_directory", EXPECTED_POSITIONS, indirect=True)
def test_save_resumes_at_its_prompt_and_plays_another_run(released_directory, capsys):
    session = Session.from_save(SaveStore.open_existing(released_directory.name))
    position = session.stage, session.prompt and session.prompt.kind
    assert (
        position
        == EXPECTED_POSITIONS[released_directory.relative_to(RELEASED_SAVES_DIRECTORY).as_posix()]
    )
    assert session.take_notices() == []
    if play_stage(session).stage == "ended":
        session.begin_downtime()
    play_stage(session).begin_run(load_scenario(SALT_CELLAR))
    assert play_stage(session).stage == "ended"
    session.close()
    exit_code, markdown, _ = run_command(capsys, "saves", "journal", released_directory.name)
    assert exit_code == 0 and markdown.count("**The end: ") == session.state.chapter
