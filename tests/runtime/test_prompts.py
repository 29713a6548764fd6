"""Prompts in a `Session`: seeded determinism, undo, default answers and manual dice."""

import random

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.headless import play_headless
from lychgate.runtime.horror_decisions import ACCEPT_ANSWER
from lychgate.runtime.interactive_context import SET_DEFAULT_ANSWER
from lychgate.runtime.interpreter import Interpreter
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_scenario
from support.games import (
    PARTY_FILES,
    SALT_CELLAR,
    choose_options,
    choose_random_answer,
    list_option_labels,
    play_stage,
    start_session,
    write_scenario_file,
)

HORROR_SCENARIO = """
    [[horror]]
    id = "h"
    name = "It"
    fear = "terror"
    severity = 3
    [[scene]]
    id = "a"
    do = [{ horror = "h", who = "leader" }]
    goto = "end"
"""


def start_manual_dice_session(tmp_path, rules, *faces, **default_answers):
    settings = Settings(default_answers=default_answers, manual_dice=True)
    session = start_session(
        write_scenario_file(tmp_path, HORROR_SCENARIO), PARTY_FILES[rules], settings=settings
    )
    for face in faces:
        session.submit_answer(str(face))
    return session


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_same_seed_and_answers_give_same_journal(rules):
    def play_journal(seed):
        return play_stage(start_session("ghoul-vigil", f"watch-{rules}", seed=seed)).journal

    assert play_journal(5) == play_journal(5) != play_journal(6)


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_headless_run_matches_autoplay_session(rules):
    autoplay, party = Autoplay("reckless"), load_party(f"veterans-{rules}")
    headless = play_headless(Interpreter(load_scenario("ghoul-vigil")), party, 9, autoplay)
    assert (
        headless.journal
        == start_session("ghoul-vigil", party, seed=9, autoplay=autoplay).journal[1:]
    )


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_undo_restores_each_previous_prompt(rules):
    session, rng, snapshots = start_session("ghoul-vigil", f"watch-{rules}"), random.Random(2), []
    while session.prompt:
        snapshots.append((session.prompt, list(session.journal), session.party))
        session.submit_answer(choose_random_answer(session.prompt, rng))
    while snapshots:
        session.undo_answer()
        assert (session.prompt, session.journal, session.party) == snapshots.pop()
    assert not session.game.can_undo


def test_ironman_has_no_undo():
    session = start_session(SALT_CELLAR, settings=Settings(ironman=True))
    choose_options(session, "Bart")
    session.undo_answer()
    assert session.state.run.roles == {"bearer": "Bart"}


def test_manual_dice_decide_sanity_check(tmp_path):
    session = start_manual_dice_session(tmp_path, "sanity")
    assert (session.prompt.die_sides, session.prompt.accepts_answer("21")) == (20, False)
    assert start_manual_dice_session(tmp_path, "sanity", 12).party.leader.sanity == 13
    assert start_manual_dice_session(tmp_path, "sanity", 13, 5).party.leader.sanity == 8


def test_repeated_die_prompt_has_distinct_text(tmp_path):
    first = start_manual_dice_session(tmp_path, "dread").prompt
    assert first.text.endswith(f"roll a d{first.die_sides}.")
    exploded_prompt = start_manual_dice_session(tmp_path, "dread", first.die_sides).prompt
    assert exploded_prompt.text.endswith(f"roll another d{first.die_sides}.")


def test_menu_shows_notice_when_no_member_can_act(tmp_path):
    format_choice = '[[scene.choice]]\ntext = "{}"\n{}\n'.format
    menu = format_choice("Look", 'do = [{ horror = "h" }]') + format_choice(
        "Breathe", "do = [{ calm = 1 }]"
    )
    party = load_party(PARTY_FILES["sanity"])
    for member in party.members:
        member.sanity = -6
    story = HORROR_SCENARIO.split("do =")[0] + menu + format_choice("Go", 'goto = "end"')
    session = start_session(write_scenario_file(tmp_path, story), party)
    texts = [session.prompt.text]
    for label in ("Look", "Breathe"):
        choose_options(session, label)
        texts.append(session.prompt.text[:14])
    assert texts == ["", "No one can act", ""]


def test_benny_prompt_precedes_derangement_roll(tmp_path):
    session = start_manual_dice_session(tmp_path, "dread", 1, 1)
    choose_options(session, "Let it stand")
    assert session.prompt.kind == "benny"
    assert not session.party.leader.derangements
    choose_options(session, "Spend")
    session.submit_answer(ACCEPT_ANSWER)
    session.submit_answer("4")
    session.submit_answer("1")
    assert session.stage == "ended"
    assert (session.party.leader.bennies, session.party.leader.failed_last_horror) == (2, False)


def test_default_answer_replaces_prompt(tmp_path):
    session = start_manual_dice_session(tmp_path, "dread", 2, 2, benny="never", response="appease")
    assert (session.stage, session.party.leader.response) == ("ended", "appease")


def test_undo_reverts_default_answer_set_from_prompt(tmp_path):
    session = start_manual_dice_session(tmp_path, "dread", 2, 2)
    choose_options(session, "Let it stand")
    option_labels = list_option_labels(session)
    session.submit_answer(SET_DEFAULT_ANSWER)
    assert (session.settings.default_answers, session.stage) == ({"benny": "derangement"}, "ended")
    session.undo_answer()
    assert (session.settings.default_answers, list_option_labels(session)) == ({}, option_labels)


def test_new_default_answer_does_not_change_recorded_answers(tmp_path):
    session = start_manual_dice_session(tmp_path, "dread", 2, 2, benny="never")
    session.settings.default_answers["benny"] = "failure"
    session.apply_settings()
    assert (session.prompt.kind, session.party.leader.bennies) == ("decisions", 3)


def test_rally_action_is_offered_once_and_keeps_menu():
    party = load_party(PARTY_FILES["sanity"])
    party.members[1].sanity = 2
    session = start_session(SALT_CELLAR, party)
    choose_options(session, "Xameck")
    menu = list_option_labels(session)
    session.submit_answer(
        next(action.key for action in session.prompt.party_actions if "rallies" in action.label)
    )
    assert list_option_labels(session) == menu
    assert not [action for action in session.prompt.party_actions if "rallies" in action.label]
