"""A party from a format 1 save gets triggers for the scars and derangements in its journal."""

import json
import shutil

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.scenario.loader import load_scenario
from support.cli_driver import DATA_DIRECTORY
from support.games import reopen_session, run_command

RELEASED_DIRECTORY = DATA_DIRECTORY / "released_saves" / "format-1"
THEMED_STORY = """
[scenario]
title = "The Ossuary"
place = "the bone house"

[[horror]]
id = "face"
name = "The face"
fear = "terror"
severity = 2
themes = ["water"]

[[horror]]
id = "bones"
name = "The bones"
fear = "nausea"
severity = 2

[[foe]]
id = "rat"
name = "the rat"
threat = 1
horror = { fear = "nausea", severity = 1, themes = ["animals"] }

[[scene]]
id = "hall"
fight = { foes = ["rat"], won = "out", fled = "out", lost = "out" }

[[scene]]
id = "out"
ending = { outcome = "survived" }
"""


@pytest.fixture
def write_old_save(tmp_path, saves_directory):
    def write_save(*marks):
        """Return the marked member's name. The save is in downtime after THEMED_STORY."""
        directory = shutil.copytree(
            RELEASED_DIRECTORY / "dread-downtime-member", saves_directory / "old"
        )
        (tmp_path / "story.toml").write_text(THEMED_STORY, encoding="utf-8")
        save = json.loads((directory / "save.json").read_bytes())
        name = save["state"]["party"]["members"][0]["name"]
        entries = [{"kind": "chapter", "text": "The Ossuary"}]
        entries += [
            {"kind": "check", "member": name, "mark": mark, "cause": cause} for mark, cause in marks
        ]
        save["state"]["run"]["source"], save["entries"] = str(tmp_path / "story.toml"), len(entries)
        (directory / "save.json").write_text(json.dumps(save))
        lines = (f"{json.dumps(entry)}\n" for entry in entries)
        (directory / "journal-0001.jsonl").write_text("".join(lines))
        return name

    return write_save


@pytest.mark.parametrize(
    ("marks", "expected_depths"),
    [
        ([("Scarred by Terror", "The face")], {"water": 1}),
        ([("Distress, from Terror", "The face")] * 2, {"water": 1}),
        ([("Amnesia, temporary", "The face")], {"water": 2}),
        ([("Flashbacks, permanent", "The rat")], {"animals": 3}),
        ([("Grew Jaded to Terror", "The face"), ("Lost 2 Sanity", "The face")], {}),
        ([("Scarred by Nausea", "The bones"), ("Scarred by Terror", "A renamed horror")], {}),
    ],
)
def test_marks_leave_triggers_on_their_horrors_themes(write_old_save, marks, expected_depths):
    name = write_old_save(*marks)
    depths = {member.name: member.trigger_depths for member in load_party("old").members}
    assert depths.pop(name) == expected_depths
    assert not any(depths.values())


def test_triggers_are_added_once_with_their_cause_and_place(write_old_save):
    name = write_old_save(("Amnesia, temporary", "The face"))
    session = Session.from_save(SaveStore("old"))
    session.submit_answer("back")
    member = reopen_session(session).party.find_member(name)
    assert SaveStore("old").read().format == 2
    assert (member.trigger_depths, member.trigger_causes, member.trigger_places) == (
        {"water": 2},
        {"water": "The face"},
        {"water": "the bone house"},
    )


def test_save_opens_without_triggers_if_its_scenario_is_gone(write_old_save, tmp_path):
    name = write_old_save(("Amnesia, temporary", "The face"))
    (tmp_path / "story.toml").unlink()
    assert load_party("old").find_member(name).trigger_depths == {}


def test_released_save_gets_triggers_from_a_bundled_story(saves_directory):
    shutil.copytree(RELEASED_DIRECTORY / "dread-between-nights", saves_directory / "old")
    cause = "It leaps from the sarcophagus"
    horrors = load_scenario("ghoul-vigil").horrors.values()
    [themes] = [horror.themes for horror in horrors if horror.name == cause]
    member = load_party("old").find_member("Xameck")
    [theme] = [theme for theme in themes if member.trigger_causes.get(theme) == cause]
    assert member.trigger_depths[theme] >= 2


def test_released_save_goes_on_into_the_bundled_campaign(saves_directory, capsys):
    shutil.copytree(RELEASED_DIRECTORY / "dread-between-nights", saves_directory / "old")
    played_ids = list(load_party("old").endings)
    assert run_command(capsys, "play", "the-wake", "--save", "old").exit_code == 0
    progress = load_party("old").campaign
    assert (progress.part, progress.night) == ("prologue", len(played_ids))
    assert played_ids and list(progress.outcomes) == played_ids
