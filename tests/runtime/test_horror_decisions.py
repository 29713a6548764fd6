"""The one prompt for a horror's decisions."""

import random
import re

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.runtime.horror_decisions import (
    ACCEPT_AND_ASK_ANSWER,
    ACCEPT_ANSWER,
    DECISIONS_PROMPT_KIND,
)
from lychgate.runtime.interactive_context import SET_DEFAULT_ANSWER
from lychgate.runtime.state import Settings
from lychgate.writer_tools.playthroughs.driver import PlaythroughDriver
from lychgate.writer_tools.playthroughs.file_schema import PlaythroughSchema
from lychgate.writer_tools.playthroughs.recording import _replay_steps, convert_answers_to_steps
from lychgate.writer_tools.playthroughs.runner import create_initial_state
from support.games import (
    choose_random_answer,
    list_option_labels,
    reopen_session,
    run_command,
    start_session,
    write_scenario_file,
)

PARTY = "survey-dread"
SOURCE = """
    [[horror]]
    id = "h"
    name = "It"
    fear = "terror"
    severity = 3
    [[horror]]
    id = "worse"
    fear = "trauma"
    severity = 5
    [[scene]]
    id = "a"
    do = [{ horror = "h" }]
    [[scene.choice]]
    text = "On"
    do = [{ horror = "worse" }]
    goto = "end"
"""
SEEDS = range(20)


@pytest.fixture
def path(tmp_path):
    return write_scenario_file(tmp_path, SOURCE)


@pytest.fixture
def session(path):
    """With real dice: Dwayne fails, Joe holds, Marit gets a raise, and Sunil fails."""
    session = start_session(path, PARTY, "s", settings=Settings(manual_dice=True))
    for name, total in (("Dwayne", 2), ("Joe", 7), ("Marit", 11), ("Sunil", 3)):
        assert session.prompt.text.startswith(name)
        while total >= session.prompt.die_sides:
            total -= session.prompt.die_sides
            session.submit_answer(str(session.prompt.die_sides))
        session.submit_answer(str(total))
        session.submit_answer("2")
    yield session
    session.close()


def change_answer(session, name, answer):
    session.submit_answer(f"change:{name}")
    session.submit_answer(answer)


def get_member(session, name):
    return next(member for member in session.party.members if member.name == name)


def list_rolls(session):
    return [line for entry in session.journal for line in entry.detail.splitlines()]


def test_everyone_rolls_before_one_prompt_lists_the_advised_answers(session):
    assert list_option_labels(session)[1:-1] == [
        "Dwayne: Let it stand",
        "Marit: Grow Jaded",
        "Sunil: Let it stand",
    ]
    assert session.prompt.default_answer == ACCEPT_ANSWER
    assert not any(member.failed_last_horror for member in session.party.members)


def test_accepting_also_answers_the_decisions_that_follow(session):
    session.submit_answer(ACCEPT_ANSWER)
    assert session.prompt.kind == "choice"
    assert [bool(member.response) for member in session.party.members] == [True, False, False, True]
    assert get_member(session, "Marit").jaded["terror"] == 1
    marks = [(entry.member, entry.cause) for entry in session.journal if entry.mark]
    assert sorted(marks) == [("Dwayne", "It"), ("Marit", "It"), ("Sunil", "It")]
    assert sum("Fear check" in roll for roll in list_rolls(session)) == 4


def test_changed_answers_apply_only_on_going_on(session):
    bennies = get_member(session, "Sunil").bennies
    change_answer(session, "Marit", "leave")
    change_answer(session, "Sunil", "spend")
    assert list_option_labels(session)[2:4] == [
        "Marit: Stay as before",
        "Sunil: Spend a benny to roll again",
    ]
    assert get_member(session, "Sunil").bennies == bennies
    session.submit_answer(ACCEPT_ANSWER)
    assert session.prompt.text.startswith("Sunil, Fear check")
    assert get_member(session, "Sunil").bennies == bennies - 1
    assert get_member(session, "Marit").jaded["terror"] == 0


def test_player_can_ask_about_the_decisions_that_follow(session):
    session.submit_answer(ACCEPT_AND_ASK_ANSWER)
    for name, response in (("Dwayne", "appease"), ("Sunil", "flight")):
        assert session.prompt.text == f"How does {name} respond?"
        session.submit_answer(response)
        assert get_member(session, name).response == response
    assert session.prompt.kind == "choice"


def test_undo_and_reopening_restore_the_prompt(session):
    original_prompt = session.prompt
    change_answer(session, "Marit", "leave")
    expected = session.prompt, list(session.journal), session.party
    session.submit_answer(ACCEPT_ANSWER)
    session.undo_answer()
    assert (session.prompt, session.journal, session.party) == expected
    assert session.prompt != original_prompt
    reopened = reopen_session(session)
    assert (reopened.prompt, reopened.journal, reopened.party) == expected
    reopened.close()


def test_default_answers_for_every_decision_resolve_the_prompt(session):
    change_answer(session, "Marit", SET_DEFAULT_ANSWER)
    assert session.prompt.kind == DECISIONS_PROMPT_KIND
    session.settings.default_answers["benny"] = "never"
    session.apply_settings()
    assert session.prompt.kind == "choice"
    assert get_member(session, "Marit").jaded["terror"] == 1


def test_an_answer_changes_no_roll_that_was_shown_and_no_later_die(path):
    spend_count = 0
    for seed in SEEDS:
        session = start_session(path, PARTY, seed=seed)
        rows = [option.key for option in session.prompt.options if "reroll" in option.note]
        shown_rolls = list_rolls(session) + session.prompt.detail.splitlines()
        draw_counts = set()
        for answer in ("keep", "spend") if rows else ():
            session = start_session(path, PARTY, seed=seed)
            assert sum("Fear check" in roll for roll in shown_rolls) == 4
            session.submit_answer(rows[0])
            session.submit_answer(answer)
            session.submit_answer(ACCEPT_ANSWER)
            assert set(shown_rolls) <= set(list_rolls(session))
            draw_counts.add(session.state.dice_draw_count)
            spend_count += answer == "spend"
        assert len(draw_counts) <= 1
    assert spend_count > 10


def test_reroll_is_independent_of_the_next_members_roll(path):
    party, matches = load_party(PARTY), []
    for seed in range(60):
        session = start_session(path, party, seed=seed)
        if any(
            option.key == "change:Joe" and "reroll" in option.note
            for option in session.prompt.options
        ):
            change_answer(session, "Joe", "spend")
            session.submit_answer(ACCEPT_ANSWER)
            joe, marit = (
                re.findall(rf"{name}, Fear check: .*Wild Die (\d+)", "\n".join(list_rolls(session)))
                for name in ("Joe", "Marit")
            )
            matches.append(joe[1] == marit[0])
    assert len(matches) > 15
    assert sum(matches) < 0.4 * len(matches)


@pytest.mark.parametrize("manual_dice", [False, True])
@pytest.mark.parametrize("default_answers", [{}, {"benny": "failure"}])
def test_logged_answers_replay_to_the_same_party(path, manual_dice, default_answers):
    for seed in SEEDS:
        settings = Settings(dict(default_answers), manual_dice)
        session, rng = start_session(path, PARTY, seed=seed, settings=settings), random.Random(seed)
        while session.prompt:
            shown_entries = list(session.journal)
            session.submit_answer(choose_random_answer(session.prompt, rng))
            assert session.journal[: len(shown_entries)] == shown_entries
        steps = convert_answers_to_steps(session.game.logged_answers)
        definition = PlaythroughSchema(name="", seed=seed, steps=steps)
        state = create_initial_state(definition, session.scenario, load_party(PARTY))
        driver = PlaythroughDriver(session.scenario, state)
        assert len(list(_replay_steps(driver, steps))) == len(steps)
        assert driver.state.party.members == session.party.members


def test_blank_line_accepts_in_plain_mode(path, capsys):
    arguments = ("play", path, "--party", PARTY, "--seed", 5, "--plain")
    output = run_command(capsys, *arguments, typed="\n").stdout
    assert output.count("Go on, as below") == 1
    assert "  1. On\n" in output
