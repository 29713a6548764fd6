"""No edit, failed write or concurrent game discards saved data."""

import errno
import json
import shutil
from unittest.mock import patch

import pytest

from lychgate.campaign.hot_reload import ScenarioWatcher
from lychgate.campaign.party_creation import create_random_party
from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore, list_save_names
from lychgate.errors import LychgateError
from lychgate.party.model import MAX_GOLD, MAX_MEMBERS
from lychgate.rule_sets.sanity.character import MAX_HIT_POINTS, MIN_SANITY
from lychgate.rules.character import MAX_XP
from lychgate.scenario.loader import load_scenario
from support.games import (
    PARTY_FILES,
    SALT_CELLAR,
    choose_options,
    list_paragraphs,
    play_stage,
    reopen_session,
    run_command,
    start_session,
    write_scenario_file,
)

SCENARIO_SOURCE = """
[vars]
coins = 0
[[horror]]
id = "face"
name = "A face"
fear = "terror"
severity = 5
[[scene]]
id = "yard"
text = "A yard."
[[scene.choice]]
text = "Dig"
do = [{ set = "coins = 7" }]
reply = "The spade rings."
goto = "pit"
[[scene]]
id = "pit"
text = "A pit."
[[scene.choice]]
text = "Wait"
goto = "pit"
[[scene.choice]]
text = "Look"
do = [{ horror = "face" }]
goto = "pit"
[[scene.choice]]
text = "Leave"
goto = "end"
"""
RENAME = {"coins": "pence"}
RETYPE = {"coins = 0": "coins = false", "coins = 7": "coins = true"}


@pytest.fixture
def scenario_path(tmp_path):
    (tmp_path / "well").mkdir()
    return write_scenario_file(tmp_path / "well", SCENARIO_SOURCE)


@pytest.fixture
def session(scenario_path):
    session = start_session(scenario_path, save="s")
    choose_options(session, "Dig")
    session.close()
    return session


def read_files(directory):
    return {file: file.read_bytes() for file in directory.rglob("*.json*")}


def replace_text(path, replacements):
    text = original = path.read_text()
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)
    return original


def simulate_full_disk():
    return patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))


@pytest.mark.parametrize(
    ("original_exists", "replacements"),
    [
        (True, {"A pit.": "A crypt."}),
        (False, {"A story": "The crypt"}),
        (False, {'"yard"': '"nave"', '"pit"': '"crypt"'}),
    ],
)
def test_other_scenario_with_same_id_is_refused(
    scenario_path, session, saves_directory, original_exists, replacements
):
    other = (
        shutil.copytree(scenario_path.parent, scenario_path.parent.with_name("crypt"))
        / scenario_path.name
    )
    replace_text(other, replacements)
    if not original_exists:
        scenario_path.unlink()
    before = read_files(saves_directory)
    with pytest.raises(LychgateError, match="is another scenario"):
        reopen_session(session, load_scenario(other))
    assert read_files(saves_directory) == before


def test_other_scenario_at_same_path_is_refused_and_original_is_found(
    scenario_path, session, tmp_path
):
    moved = shutil.copy(scenario_path, tmp_path / "moved.toml")
    replace_text(scenario_path, {"A story": "The crypt", '"yard"': '"nave"', '"pit"': '"crypt"'})
    with pytest.raises(LychgateError, match="that is now The crypt"):
        reopen_session(session)
    assert reopen_session(session, load_scenario(moved)).state.run.scene == "pit"


def test_exact_copy_of_scenario_is_accepted(scenario_path, session, tmp_path):
    copy = shutil.copy(scenario_path, tmp_path / "copy.toml")
    assert reopen_session(session, load_scenario(copy)).prompt == session.prompt


@pytest.mark.parametrize("replacements", [RENAME, RETYPE])
def test_undoing_variable_edit_restores_value_after_further_play(
    scenario_path, session, replacements
):
    original = replace_text(scenario_path, replacements)
    session = reopen_session(session)
    assert "Its saved value, 7, is kept" in session.take_notices()[0]
    choose_options(session, "Wait", "Wait")
    scenario_path.write_text(original)
    assert reopen_session(session).state.run.variables == {"coins": 7}


def test_mistyped_variable_in_save_is_reported_and_retained(session, saves_directory):
    replace_text(saves_directory / "s" / "save.json", {'"coins"': '"cions"'})
    session = reopen_session(session)
    assert '"cions" is not in the scenario' in session.take_notices()[0]
    choose_options(session, "Wait")
    assert SaveStore("s").read().get_state().run.retained_variables == {"cions": [7]}


def test_unknown_clock_is_reported_and_retained(session, saves_directory):
    replace_text(saves_directory / "s" / "save.json", {'"clocks": {}': '"clocks": {"tide": 2}'})
    session = reopen_session(session)
    assert '"tide" is gone' in session.take_notices()[0]
    choose_options(session, "Wait")
    assert reopen_session(session).state.run.clocks == {"tide": 2}


@pytest.mark.parametrize("has_ended", [False, True])
def test_opening_without_answering_changes_no_file(
    scenario_path, session, saves_directory, capsys, has_ended
):
    if has_ended:
        session = reopen_session(session)
        choose_options(session, "Leave")
        session.close()
    replace_text(scenario_path, RENAME | {'"pit"': '"hole"'})
    before = read_files(saves_directory)
    assert run_command(capsys, "play", "--save", "s").exit_code == 0
    assert read_files(saves_directory) == before


def test_undoing_watched_edit_restores_scene_and_writes_nothing(
    scenario_path, session, saves_directory
):
    session, before = reopen_session(session), read_files(saves_directory)
    watcher = ScenarioWatcher(session)
    original = replace_text(scenario_path, {'"pit"': '"hole"'})
    assert watcher.reload_if_changed() and session.state.run.scene == "yard"
    scenario_path.write_text(original)
    assert watcher.reload_if_changed() and session.state.run.scene == "pit"
    assert read_files(saves_directory) == before


def test_watch_shows_edited_reply_without_changing_state(scenario_path):
    session = start_session(scenario_path)
    choose_options(session, "Dig")
    watcher = ScenarioWatcher(session)
    for old, new in (("rings", "snaps off"), ("snaps off", "sinks")):
        replace_text(scenario_path, {old: new, "coins = 7": "coins = 7 + 1"})
        assert watcher.reload_if_changed()
        assert list_paragraphs(session)[-2:] == [f"The spade {new}.", "A pit."]
    assert session.state.run.variables == {"coins": 7}


def test_watch_does_not_reload_when_next_run_begins(scenario_path):
    session = play_stage(start_session(SALT_CELLAR))
    watcher = ScenarioWatcher(session)
    session.begin_downtime()
    play_stage(session).begin_run(load_scenario(scenario_path))
    assert not watcher.reload_if_changed()


def test_save_avoids_directory_with_other_files(scenario_path, tmp_path, monkeypatch):
    monkeypatch.setenv("LYCHGATE_SAVES", str(tmp_path))
    start_session(scenario_path, save="well").close()
    assert (list(scenario_path.parent.iterdir()), list_save_names()) == ([scenario_path], ["well"])
    SaveStore.open_existing("well").delete_files()
    assert (list(tmp_path.iterdir()), scenario_path.exists()) == ([scenario_path.parent], True)


def test_delete_removes_only_save_files(session, saves_directory):
    (notes := saves_directory / "s" / "notes.txt").write_text("mine")
    SaveStore("s").delete_files()
    assert (list(notes.parent.iterdir()), list_save_names()) == ([notes], [])


def test_history_copy_is_retried_after_full_disk(scenario_path, session):
    with simulate_full_disk():
        successor = start_session(scenario_path, "s", save="next", history_save=SaveStore("s"))
    SaveStore("s").delete_files()
    choose_options(successor, "Dig")
    assert successor.take_notices()[-1] == "Saving works again."
    assert reopen_session(successor).list_chapters()[0] == session.journal


def test_failed_copy_leaves_no_files(session, saves_directory):
    with simulate_full_disk(), pytest.raises(LychgateError, match="No space"):
        SaveStore("s").copy_to("twin")
    assert list(saves_directory.iterdir()) == [saves_directory / "s"]


@pytest.mark.parametrize("is_other_open", [False, True])
def test_unlocked_game_forks_instead_of_overwriting(scenario_path, session, is_other_open):
    session = start_session(scenario_path, "s", save="two", history_save=SaveStore("s"))
    session.close()
    with patch("filelock.FileLock.acquire", side_effect=PermissionError):
        unlocked = Session.from_save(SaveStore("two"))
    other = Session.from_save(SaveStore("two"))
    choose_options(other, "Dig", "Wait", "Wait")
    if not is_other_open:
        other.close()
    choose_options(unlocked, "Dig")
    assert 'now saved as "two-2"' in unlocked.take_notices()[0]
    assert reopen_session(other).state.run.choices_made == 3
    fork = reopen_session(unlocked)
    assert (fork.state, fork.list_chapters()) == (
        unlocked.state,
        [other.get_chapter(1), unlocked.journal],
    )


def test_failed_party_editor_write_leaves_files_unchanged(saves_directory):
    editor = create_random_party("Crew", "sanity")
    before = editor.path.read_bytes()
    for write in (editor.add_member, lambda: create_random_party("Other", "sanity")):
        with simulate_full_disk(), pytest.raises(OSError, match=r"party\.toml"):
            write()
    assert {file: file.read_bytes() for file in saves_directory.iterdir()} == {editor.path: before}


def test_award_is_bounded_and_skips_lost_members():
    party = load_party(PARTY_FILES["sanity"])
    first, second = party.members[:2]
    party.gold, first.xp, second.xp, second.status = MAX_GOLD - 1, MAX_XP - 1, 0, "dead"
    party.award_rewards(50, 5)
    assert (party.gold, first.xp, second.xp) == (MAX_GOLD, MAX_XP, 0)


def test_sanity_and_hit_points_at_their_bounds_stay_readable(scenario_path):
    party = load_party(PARTY_FILES["sanity"])
    for member in party.members:
        member.sanity, member.hit_points, member.xp = MIN_SANITY, MAX_HIT_POINTS, 100
    session = start_session(scenario_path, party, save="s")
    choose_options(session, "Dig", "Look", "Look", "Leave")
    session.begin_downtime()
    session.submit_answer("sensible")
    assert session.take_notices() == []
    leader = reopen_session(session).party.members[0]
    assert (leader.level > party.members[0].level, leader.hit_points) == (True, MAX_HIT_POINTS)


def test_hiring_cannot_exceed_max_party_size(scenario_path):
    editor = create_random_party("Crew", "sanity")
    while len(editor.party.members) < MAX_MEMBERS:
        editor.add_member()
    for member in editor.party.members[1:]:
        member.retainer = True
    session = start_session(scenario_path, editor.party)
    choose_options(session, "Dig", "Leave")
    session.game.edit_state(lambda state, _: setattr(state.party.members[0], "status", "dead"))
    session.begin_downtime()
    assert (session.prompt.accepts_answer("hire"), session.prompt.accepts_answer("recruit")) == (
        False,
        True,
    )


def test_oversized_state_does_not_replace_readable_save(session, saves_directory):
    session, before = reopen_session(session), read_files(saves_directory)
    with patch("lychgate.campaign.storage.save_format.MAX_SAVE_BYTES", 50_000):
        session.change_run(lambda run: run.items.append("x" * 50_000))
    assert "would exceed the limit" in session.take_notices()[0]
    assert read_files(saves_directory) == before


def test_dead_member_is_listed_before_burial(session, saves_directory, capsys):
    file = saves_directory / "s" / "save.json"
    content = json.loads(file.read_text())
    member = content["state"]["party"]["members"][1]
    member["status"] = "dead"
    file.write_text(json.dumps(content))
    journal = run_command(capsys, "saves", "journal", "s").stdout
    assert journal.endswith(f"### Those who are gone\n\n- {member['name']}: dead\n")
    for command in (("saves", "show", "s"), ("play", "--save", "s")):
        lines = run_command(capsys, *command, typed="p\n").stdout.splitlines()
        assert any(line.startswith(member["name"]) and line.endswith("Dead.") for line in lines)
