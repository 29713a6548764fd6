"""Save files are synced to disk, copies are complete, and each corrupt file is backed up."""

import os

import pytest

from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.scenario.loader import load_scenario
from support.games import SALT_CELLAR, choose_options, play_stage, reopen_session, start_session


@pytest.mark.parametrize("file_name", ["save.json", "journal-0001.jsonl"])
def test_answer_syncs_complete_file_to_disk(file_name, saves_directory, monkeypatch):
    session, synced_files = start_session(SALT_CELLAR, save="s"), set()

    def record_sync(file_descriptor):
        status = os.fstat(file_descriptor)
        synced_files.add((status.st_ino, status.st_size))

    monkeypatch.setattr(os, "fsync", record_sync)
    choose_options(session, "Bart")
    status = (saves_directory / "s" / file_name).stat()
    assert (status.st_ino, status.st_size) in synced_files


def test_copy_includes_earlier_chapters():
    session = play_stage(start_session(SALT_CELLAR, save="s"))
    session.begin_downtime()
    play_stage(session).begin_run(load_scenario(SALT_CELLAR))
    expected_chapters = session.list_chapters()
    session.close()
    SaveStore("s").copy_to("twin")
    assert len(expected_chapters) == 2
    assert Session.from_save(SaveStore("twin")).list_chapters() == expected_chapters


def test_each_damaged_save_file_is_kept(saves_directory):
    session, damaged_contents = start_session(SALT_CELLAR, save="s"), [b"first", b"second"]
    choose_options(session, "Bart", "Look in")
    for content in damaged_contents:
        session.close()
        (saves_directory / "s" / "save.json").write_bytes(content)
        session = reopen_session(session)
        choose_options(session, "Look in")
    kept_paths = sorted((saves_directory / "s").glob("damaged-*"))
    assert [path.read_bytes() for path in kept_paths] == damaged_contents
