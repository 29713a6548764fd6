"""Saving and resuming: exact replay, locking, corruption recovery, disk errors and copies."""

import errno
import json
import random
from unittest.mock import patch

import msgspec
import pytest

from lychgate.campaign.catalog import list_saves_cached
from lychgate.campaign.history import list_marks
from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveLockedError, SaveStore, list_saves
from lychgate.errors import LychgateError
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_scenario
from support.games import (
    PARTY_FILES,
    SALT_CELLAR,
    choose_options,
    choose_random_answer,
    list_option_labels,
    play_stage,
    reopen_session,
    start_session,
)


@pytest.fixture
def closed_session():
    session = start_session(SALT_CELLAR, save="s")
    choose_options(session, "Bart", "Look in")
    session.close()
    return session


def read_files(directory):
    return {file: file.read_bytes() for file in directory.rglob("*.json*")}


def simulate_full_disk():
    return patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))


@pytest.mark.parametrize("manual_dice", [False, True])
@pytest.mark.parametrize("rules", PARTY_FILES)
def test_resuming_at_every_prompt_matches_uninterrupted_play(rules, manual_dice):
    def create_session(save):
        return start_session(
            SALT_CELLAR, PARTY_FILES[rules], save, 4, settings=Settings(manual_dice=manual_dice)
        )

    reference, resumed, answer_random = create_session(None), create_session("s"), random.Random(5)
    while reference.prompt:
        key = choose_random_answer(reference.prompt, answer_random)
        reference.submit_answer(key)
        resumed.submit_answer(key)
        resumed = reopen_session(resumed)
        assert (resumed.prompt, resumed.journal) == (reference.prompt, reference.journal)
        assert (resumed.state, resumed.take_notices()) == (reference.state, [])


def test_resuming_at_benny_prompt_repeats_no_roll():
    reference, resumed = (
        start_session("ghoul-vigil", "survey-dread", save, 2) for save in (None, "s")
    )
    while reference.prompt.kind != "benny":
        for session in (reference, resumed):
            session.submit_answer(session.prompt.list_open_options()[0].key)
    resumed = reopen_session(resumed)
    assert resumed.prompt == reference.prompt
    for session in (reference, resumed):
        session.submit_answer("spend")
    assert (resumed.state, resumed.journal) == (reference.state, reference.journal)


def test_undone_entries_are_removed_from_saved_journal(closed_session):
    session = reopen_session(closed_session)
    choose_options(session, "Burn")
    session.undo_answer()
    choose_options(session, "Go back up")
    assert reopen_session(session).journal == session.journal


def test_open_save_is_locked(closed_session):
    first = reopen_session(closed_session)
    for conflicting_action in (
        lambda: Session.from_save(SaveStore("s")),
        SaveStore("s").delete_files,
    ):
        with pytest.raises(SaveLockedError, match="open in another game"):
            conflicting_action()
    assert reopen_session(first).prompt == first.prompt


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda text: text[: len(text) // 2],
        lambda text: b"",
        lambda text: b"\xff\x00" * 50,
        lambda text: b"[" * 100_000,
        lambda text: text.replace(b'"gold": 150', b'"gold": "lots"'),
        lambda text: text.replace(b'"rules": "sanity"', b'"rules": "chess"', 1),
    ],
)
def test_corrupt_save_falls_back_to_previous_and_is_backed_up(
    closed_session, saves_directory, corrupt
):
    file = saves_directory / "s" / "save.json"
    file.write_bytes(corrupt_content := corrupt(file.read_bytes()))
    session = reopen_session(closed_session)
    assert "Look in the open barrel" in list_option_labels(session)
    assert file.read_bytes() == corrupt_content
    choose_options(session, "Look in")
    assert ["damaged" in notice for notice in session.take_notices()] == [True, True]
    assert (saves_directory / "s" / "damaged-1-save.json").read_bytes() == corrupt_content


def test_save_without_valid_file_is_rejected_unchanged(closed_session, saves_directory):
    for name in ("save.json", "previous.json"):
        (saves_directory / "s" / name).write_text("{")
    before = read_files(saves_directory)
    with pytest.raises(LychgateError, match="no good save"):
        reopen_session(closed_session)
    assert read_files(saves_directory) == before
    assert "damaged" in list_saves()[0].error


def test_truncated_journal_loses_only_truncated_lines(closed_session, saves_directory):
    file = saves_directory / "s" / "journal-0001.jsonl"
    file.write_bytes(file.read_bytes()[:-30])
    session = reopen_session(closed_session)
    assert "Part of the journal" in session.take_notices()[0]
    assert (session.journal, session.state) == (closed_session.journal[:-1], closed_session.state)
    choose_options(session, "Burn")
    assert reopen_session(session).take_notices() == []


def test_save_with_bom_and_crlf_opens(closed_session, saves_directory):
    for file, text in read_files(saves_directory).items():
        file.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    session = reopen_session(closed_session)
    assert (session.journal, session.take_notices()) == (closed_session.journal, [])


def test_newer_format_is_rejected_unchanged(closed_session, saves_directory):
    (saves_directory / "s" / "save.json").write_text(json.dumps({"format": 99, "shape": "unknown"}))
    before = read_files(saves_directory)
    with pytest.raises(LychgateError, match="newer Lychgate"):
        reopen_session(closed_session)
    assert read_files(saves_directory) == before


def test_pending_writes_complete_after_disk_space_returns(closed_session):
    session = reopen_session(closed_session)
    with simulate_full_disk():
        play_stage(session)
        session.begin_downtime()
        first_chapter = play_stage(session).journal
        session.begin_run(load_scenario(SALT_CELLAR))
    (notice,) = session.take_notices()
    assert "No space left" in notice
    assert SaveStore("s").read().get_state().chapter == 1
    session.submit_answer(session.prompt.options[0].key)
    assert session.take_notices() == ["Saving works again."]
    assert reopen_session(session).list_chapters() == [first_chapter, session.journal]


def test_play_continues_when_save_directory_cannot_be_created(saves_directory):
    saves_directory.write_text("a file, where the directory should be")
    session = play_stage(start_session(SALT_CELLAR, save="s"))
    session.close()
    first, last = session.take_notices()
    assert (session.stage, first[:11], last[:18]) == ("ended", "Cannot save", "Saving still fails")


def test_os_error_cause_is_reported(closed_session):
    read_only = OSError(errno.EROFS, "Read-only file system")
    with patch("os.mkdir", side_effect=read_only):
        assert "Read-only" in start_session(SALT_CELLAR, save="new").take_notices()[0]
    with (
        patch("pathlib.Path.unlink", side_effect=read_only),
        pytest.raises(LychgateError, match="delete"),
    ):
        SaveStore("s").delete_files()
    with (
        simulate_full_disk(),
        pytest.raises(LychgateError, match=r"Cannot copy to .*twin: No space"),
    ):
        SaveStore("s").copy_to("twin")
    assert [listing.name for listing in list_saves()] == ["s"]


def test_listing_cache_rereads_only_changed_saves(closed_session):
    SaveStore("s").copy_to("twin")
    before = {listing.name: listing for listing in list_saves_cached()}
    play_stage(reopen_session(closed_session))
    after = {listing.name: listing for listing in list_saves_cached()}
    assert (after["twin"] is before["twin"], after["s"].state.stage) == (True, "ended")


def test_history_cache_updates_with_each_chapter(closed_session):
    session = reopen_session(closed_session)
    for run_index in range(3):
        history_chapters, all_chapters = session.list_history_chapters(), session.list_chapters()
        assert len(history_chapters) == run_index + 1
        for member in session.party.members:
            assert list_marks(member, history_chapters) == list_marks(member, all_chapters)
        play_stage(session).begin_downtime()
        play_stage(session).begin_run(load_scenario(SALT_CELLAR))
    assert any(list_marks(member, history_chapters[:1]) for member in session.party.members)


def test_any_name_maps_to_unique_directory_inside_saves_directory(saves_directory, tmp_path):
    names = ["x", "Y", "../x", "/x", "..", "a\\b", "AUX", "con", "nul.txt", "z ", "ночь", "[/]"]
    for seed, name in enumerate(names):
        start_session(SALT_CELLAR, save=name, seed=seed).close()
    directory_names = [directory.name for directory in saves_directory.iterdir()]
    assert list(tmp_path.iterdir()) == [saves_directory]
    assert len({directory.casefold() for directory in directory_names} - {"con"}) == len(names)
    assert {listing.name: listing.state.seed for listing in list_saves()} == {
        n: names.index(n) for n in names
    }


def test_new_save_never_reuses_existing_name(closed_session):
    with pytest.raises(SaveLockedError):
        SaveStore.create_new("s")
    assert [
        SaveStore.create_with_unique_name("S").name,
        SaveStore.create_with_unique_name("Bart's lot").name,
    ] == ["s-2", "barts-lot"]


def test_symlink_in_save_is_rejected(closed_session, saves_directory, tmp_path):
    (external_path := tmp_path / "precious").write_text("keep")
    (saves_directory / "s" / "draft.json").symlink_to(external_path)
    with pytest.raises(LychgateError, match="is a link"):
        reopen_session(closed_session)
    assert external_path.read_text() == "keep"


def test_copy_is_complete_and_independent(closed_session):
    SaveStore("s").copy_to("twin")
    copied_session = Session.from_save(SaveStore("twin"))
    assert (copied_session.journal, copied_session.state) == (
        closed_session.journal,
        closed_session.state,
    )
    play_stage(copied_session)
    assert reopen_session(closed_session).state == closed_session.state


def test_loading_party_from_save_changes_no_file(closed_session, saves_directory):
    before = read_files(saves_directory)
    assert load_party("s") == closed_session.party
    assert read_files(saves_directory) == before


def test_write_size_does_not_grow_with_campaign_length(saves_directory):
    session, sizes = start_session(SALT_CELLAR, "veterans-sanity", save="s"), []
    for run_index in range(30):
        play_stage(session, run_index).begin_downtime()
        while session.prompt:
            session.submit_answer(session.prompt.list_open_options()[0].key)
        session.begin_run(load_scenario(SALT_CELLAR))
        before = read_files(saves_directory)
        session.submit_answer(session.prompt.options[0].key)
        after = read_files(saves_directory)
        size = sum(len(text) for file, text in after.items() if before.get(file) != text)
        # The save and its backup each hold a record of every departed member.
        sizes.append(size - 2 * len(msgspec.json.encode(session.party.departed)))
    assert sizes[-1] < 1.5 * sizes[0]
