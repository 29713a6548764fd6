"""Resuming a save, or hot reloading, after its scenario is edited or moved."""

import os

import pytest

from lychgate.campaign.hot_reload import ScenarioWatcher
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.errors import LychgateError
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_scenario
from support.games import (
    PARTY_FILES,
    choose_options,
    list_option_labels,
    list_paragraphs,
    reopen_session,
    start_session,
    write_scenario_file,
)

SCENARIO_SOURCE = """
[vars]
steps = 0
[[horror]]
id = "h"
name = "It"
fear = "terror"
severity = 3
[[scene]]
id = "hall"
do = [{ set = "steps += 1" }]
[[scene.choice]]
text = "Down"
once = true
goto = "stair"
[[scene]]
id = "stair"
do = [{ set = "steps += 10" }, { horror = "h", who = "leader" }]
goto = "crypt"
[[scene]]
id = "crypt"
text = "Cold."
[[scene.choice]]
text = "Leave"
goto = "end"
"""


@pytest.fixture
def scenario_path(tmp_path):
    return write_scenario_file(tmp_path, SCENARIO_SOURCE)


@pytest.fixture
def crypt_session(scenario_path):
    session = start_session(scenario_path, save="s")
    choose_options(session, "Down")
    return session


def edit_scenario(scenario_path, *replacements):
    text = scenario_path.read_text()
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    scenario_path.write_text(text)
    os.utime(scenario_path, (0, scenario_path.stat().st_mtime + 5))


def test_added_choice_and_variable_apply_to_saved_run(scenario_path, crypt_session):
    new_choice = '"Frozen."\n[[scene.choice]]\ntext = "Light {lamps}"'
    edit_scenario(scenario_path, "[vars]", "[vars]\nlamps = 3", '"Cold."', new_choice)
    session = reopen_session(crypt_session)
    assert list_option_labels(session) == ["Light 3", "Leave"]
    assert (session.state.run.variables["steps"], session.take_notices()) == (11, [])


def test_retyped_variable_resets_to_initial_value(scenario_path, crypt_session):
    edit_scenario(scenario_path, "steps = 0", "steps = false", "+= 10", "= true", "+= 1", "= true")
    session = reopen_session(crypt_session)
    assert session.state.run.variables == {"steps": False}
    assert '"steps" is of another type' in session.take_notices()[0]


def test_renamed_scene_resumes_at_latest_menu(scenario_path, crypt_session):
    edit_scenario(scenario_path, '"crypt"', '"vault"')
    session = reopen_session(crypt_session)
    assert '"crypt" is no longer' in session.take_notices()[0]
    assert (session.state.run.scene, list_option_labels(session)) == ("hall", ["Down"])
    assert (session.state.run.variables["steps"], session.party) == (11, crypt_session.party)


def test_inserted_step_does_not_repeat_earlier_steps(scenario_path):
    session = start_session(scenario_path, save="s", settings=Settings(manual_dice=True))
    choose_options(session, "Down")
    session.submit_answer("20")
    edit_scenario(
        scenario_path,
        'do = [{ set = "steps += 10" }',
        'do = [{ say = "New." }, { set = "steps += 10" }',
    )
    session = reopen_session(session)
    assert (session.prompt.die_sides, session.state.run.variables["steps"]) == (6, 11)


def test_step_restarts_when_recorded_dice_mismatch(scenario_path):
    session = start_session(
        scenario_path, PARTY_FILES["dread"], save="s", settings=Settings(manual_dice=True)
    )
    choose_options(session, "Down")
    session.submit_answer("3")
    edit_scenario(
        scenario_path, '{ horror = "h", who = "leader" }', """{ set = "steps = roll('1d4')" }"""
    )
    assert reopen_session(session).prompt.die_sides == 4


def test_moved_scenario_is_reported_and_accepted_at_new_path(scenario_path, crypt_session):
    moved = scenario_path.rename(scenario_path.with_name("elsewhere.toml"))
    with pytest.raises(LychgateError, match=r"no longer at .*story\.toml"):
        reopen_session(crypt_session)
    session = Session.from_save(SaveStore("s"), load_scenario(moved))
    assert list_option_labels(reopen_session(session)) == ["Leave"]


def test_different_scenario_is_rejected(crypt_session):
    with pytest.raises(LychgateError, match="in the middle of A story"):
        reopen_session(crypt_session, load_scenario("ghoul-vigil"))


def test_watcher_reloads_and_keeps_state_after_syntax_error(scenario_path, crypt_session):
    watcher = ScenarioWatcher(crypt_session)
    assert not watcher.reload_if_changed()
    edit_scenario(scenario_path, '"Cold."', '"Warm.')
    assert watcher.reload_if_changed()
    assert "story.toml:" in watcher.error
    assert list_option_labels(crypt_session) == ["Leave"]
    edit_scenario(scenario_path, '"Warm.', '"Warm."')
    assert watcher.reload_if_changed()
    assert (watcher.error, list_paragraphs(crypt_session)[-1]) == ("", "Warm.")
    assert crypt_session.state.run.variables["steps"] == 11
