"""Saves, undo and reloads inside nested menus, outcomes written in place, and groups."""

import pytest

from lychgate.campaign.save_summary import build_save_summary
from lychgate.runtime.state import encode_state
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import GENERATED_ID_SEPARATOR
from support.games import (
    choose_options,
    list_option_labels,
    list_paragraphs,
    reopen_session,
    start_session,
    write_scenario_file,
)

HEADER = '[vars]\nn = 0\n[[scene]]\nid = "ames"\ntext = "Ames waits."\ndo = [{ set = "n += 1" }]\n'
LEAVE = '[[scene.choice]]\ntext = "Leave"\ngoto = "end"\n'
WHERE = '[[scene.choice]]\nid = "where"\ntext = "Where?"\nonce = true\nreply = "She sighs."\n'
STOP = '[[scene.choice.choice]]\ntext = "Stop"\n'
PRESS = """[[scene.choice.choice]]
text = "Press"
[scene.choice.choice.goto]
say = "She points."
do = [{ if = "n == 1", do = [{ set = "n += 10" }, { pick = "r", ask = "Who looks?" }] }]
"""
CONVERSATION = HEADER + WHERE + PRESS + STOP + LEAVE


@pytest.fixture
def nested_session(tmp_path):
    session = start_session(write_scenario_file(tmp_path, CONVERSATION), save="s")
    choose_options(session, "Where?")
    return session


def test_save_and_undo_in_a_group_in_an_outcome(nested_session):
    choose_options(nested_session, "Press")
    session = reopen_session(nested_session)
    assert build_save_summary(session.save, session.save.read())["scene"] == "ames"
    prompt, state = session.prompt, encode_state(session.state)
    session.submit_answer(prompt.options[0].key)
    assert (list_option_labels(session), session.state.run.variables) == (["Leave"], {"n": 11})
    assert list_paragraphs(session) == ["Ames waits.", "She sighs.", "She points."]
    session.undo_answer()
    assert (prompt.kind, session.prompt, encode_state(session.state)) == ("pick", prompt, state)


@pytest.mark.parametrize(
    ("body", "expected_labels"),
    [
        (HEADER + LEAVE + WHERE + STOP + PRESS, ["Stop", "Press"]),
        (HEADER + WHERE + STOP.replace("Stop", "Wait") + PRESS + LEAVE, ["Wait", "Press"]),
        (CONVERSATION.replace("Where?", "Where is he?"), ["Press", "Stop"]),
    ],
    ids=["reordered", "inserted", "reworded"],
)
def test_save_stays_at_edited_nested_menu(nested_session, tmp_path, body, expected_labels):
    write_scenario_file(tmp_path, body)
    session = reopen_session(nested_session)
    assert (list_option_labels(session), session.take_notices()) == (expected_labels, [])


@pytest.mark.parametrize(
    ("body", "expected_labels"),
    [(HEADER + LEAVE, ["Leave"]), (HEADER + WHERE + LEAVE, ["Where?", "Leave"])],
    ids=["parent_removed", "children_removed"],
)
def test_save_falls_back_to_owner_menu(nested_session, tmp_path, body, expected_labels):
    write_scenario_file(tmp_path, body)
    session = reopen_session(nested_session)
    notices = " ".join(session.take_notices())
    assert (list_option_labels(session), session.state.run.variables) == (expected_labels, {"n": 1})
    assert 'The part of "ames" that play had reached' in notices
    assert GENERATED_ID_SEPARATOR not in notices


def test_reload_shows_edited_reply_and_is_reversible(nested_session, tmp_path):
    for body in (HEADER + LEAVE, CONVERSATION.replace("sighs", "laughs")):
        scenario = load_scenario(write_scenario_file(tmp_path, body))
        nested_session.reload_scenario(scenario, show_text=True)
    assert list_paragraphs(nested_session)[-1] == "She laughs."
    assert list_option_labels(nested_session) == ["Press", "Stop"]
