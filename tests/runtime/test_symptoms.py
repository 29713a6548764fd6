"""Symptoms as a player meets them, in stories with no themes."""

from itertools import pairwise

import pytest

from lychgate.party.model import Party
from lychgate.rule_sets.dread.character import DERANGEMENTS
from lychgate.rule_sets.sanity.character import SanityCharacter
from lychgate.rules.symptoms import SYMPTOM_TYPES
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.symptom_menus import EXTRA_OPTION_KEY
from lychgate.ui.plain.formatting import format_option, format_party
from support.games import (
    choose_options,
    list_option_labels,
    play_stage,
    reopen_session,
    start_session,
    write_scenario_file,
)
from support.scripted_rules import create_dread_character

THREE_SCENES = """
[[clock]]
id = "night"
name = "Night"
size = 9
runs = true
[[item]]
id = "note"
name = "The note"
kind = "clue"
text = "Third stair."
[[scene]]
id = "hall"
text = "A hall."
do = [{ give = "note" }]
[[scene.choice]]
text = "Climb the broken stairs"
test = { trait = "agility", who = "leader", success = "loft", failure = "loft" }
[[scene.choice]]
text = "Take the long passage"
risk = "high"
goto = "loft"
[[scene]]
id = "loft"
text = "A loft."
[[scene.choice]]
text = "Wait for morning"
goto = "end"
"""
BARE_MENU = '[[scene]]\nid = "a"\n[[scene.choice]]\ntext = "Open the shutters"\ngoto = "end"'
NO_MENU = '[[scene]]\nid = "a"\ngoto = "end"'

# Text that the first menu, the party's summary or the casebook has only with that derangement.
SIGN_BY_DERANGEMENT = {
    "amnesia": "Ann had the keeping of this",
    "angst": ("22%; as Ann sees it", "23%; as Ann sees it"),
    "apathy": "agility: ?%",
    "delusional": ("92%; as Ann sees it", "93%; as Ann sees it"),
    "denial": '"Quite well"',
    "distress": "Climb… Climb the broken stairs",
    "flashbacks": SYMPTOM_TYPES["past_choice"].extra_labels,
    "guilt": "long passage (Ann asks to be the one",
    "habit": ("Let Ann step away", "Look the other way, for Ann"),
    "hallucinations": SYMPTOM_TYPES["false_choice"].extra_labels,
    "infirm": "Sick and faint",
    "isolation": "Keeping apart",
    "mood_swings": "Ann was all for this",
    "nervous": "horror: ",
    "nightmares": ("you are home", "your own bed", "walking home"),
    "panic_disorder": "Take the…",
    "phobia": "Ann pleads against it",
    "repetition": "Climb the broken stairs, again",
    "sociopath": "Unreadable",
    "trust_issues": (),
}


@pytest.fixture
def start_story(tmp_path):
    def start_with_derangement(*derangements, body=THREE_SCENES, member=None, **options):
        member = member or create_dread_character(*derangements)
        rules = "sanity" if isinstance(member, SanityCharacter) else "dread"
        party = Party("One", rules, [member])
        session = start_session(write_scenario_file(tmp_path, body), party, **options)
        session.settings.default_answers["benny"] = "never"
        return session

    return start_with_derangement


def describe_display(session):
    return "\n".join(
        [
            *(f"{entry.kind}: {entry.text}" for entry in session.journal),
            session.prompt.text,
            *(format_option(option, show_odds=True) for option in session.prompt.options),
            *format_party(session.party, session.get_run_status()),
            *(line.text for entry in session.get_casebook() for line in entry.paragraphs),
        ]
    )


def play_first_options(session):
    while session.prompt:
        session.submit_answer(session.prompt.list_open_options()[0].key)
    return session


def list_symptom_entries(session):
    return [entry for entry in session.journal if entry.topic == "symptoms"]


@pytest.mark.parametrize("derangement", DERANGEMENTS)
def test_each_derangement_has_its_own_visible_effect(start_story, derangement):
    for seed in range(3):
        session = start_story(derangement, seed=seed)
        display = describe_display(session)
        shown = {
            name
            for name, signs in SIGN_BY_DERANGEMENT.items()
            if any(sign in display for sign in ([signs] if isinstance(signs, str) else signs))
        }
        session.submit_answer(session.prompt.options[1].key)
        if session.state.run.scene == "hall":
            shown.add("trust_issues")
        assert shown == {derangement}


@pytest.mark.parametrize("body", [THREE_SCENES, BARE_MENU, NO_MENU], ids=["full", "bare", "none"])
@pytest.mark.parametrize("derangement", DERANGEMENTS)
def test_each_derangement_is_attributed_in_any_story(start_story, derangement, body):
    entries = list_symptom_entries(play_first_options(start_story(derangement, body=body)))
    assert entries
    for entry in entries:
        assert "Ann" in entry.text
        assert entry.result == derangement.replace("_", " ").title()


@pytest.mark.parametrize("derangement", DERANGEMENTS)
def test_symptom_leaves_dice_clock_and_recording_as_they_are(start_story, monkeypatch, derangement):
    session = start_story(derangement)
    keys = [option.key for option in session.prompt.options]
    if EXTRA_OPTION_KEY in keys:
        session.submit_answer(EXTRA_OPTION_KEY)
        assert list_option_labels(session) == ["Climb the broken stairs", "Take the long passage"]
    play_first_options(session)
    monkeypatch.setattr(type(session.party.members[0]), "list_symptoms", lambda member: [])
    control = start_story(derangement)
    assert keys[:2] == [option.key for option in control.prompt.options]
    play_first_options(control)
    assert session.game.logged_answers == control.game.logged_answers
    assert session.state.dice_draw_count == control.state.dice_draw_count > 0
    assert session.state.run.clocks == control.state.run.clocks == {"night": 2}


@pytest.mark.parametrize("derangement", DERANGEMENTS)
def test_display_is_the_same_after_undo_and_reload(start_story, derangement):
    session = start_story(derangement, save="one")
    display = describe_display(session)
    session.submit_answer(session.prompt.options[-1].key)
    session.undo_answer()
    assert describe_display(session) == display
    session = reopen_session(session)
    assert describe_display(session) == display
    session.close()


def test_policy_sees_no_symptom(start_story):
    session = start_story(*DERANGEMENTS, autoplay=Autoplay("random"))
    assert session.stage == "ended"
    assert not list_symptom_entries(session)


def test_true_odds_are_admitted_after_the_choice(start_story):
    session = start_story("angst")
    choose_options(session, "Climb")
    assert "The true chance is 75%" in list_symptom_entries(session)[-1].text


def read_clue(session):
    return session.get_casebook()[0].paragraphs[0].text


def test_blanked_clue_returns_on_request(start_story):
    session = start_story("amnesia")
    choose_options(session, "Take the long")
    assert read_clue(session) != "Third stair."
    choose_options(session, "Go over it again")
    assert read_clue(session) == "Third stair."


def test_blanked_clue_returns_for_a_typed_answer(start_story):
    body = THREE_SCENES.partition('text = "A loft."')[0] + (
        'input = { ask = "Which?", answers = [{ is = "third", to = "end" }], else = "end" }'
    )
    session = start_story("amnesia", body=body)
    choose_options(session, "Take the long")
    assert (session.prompt.kind, read_clue(session)) == ("input", "Third stair.")


def test_long_story_spaces_and_limits_episodes(start_story):
    scenes = (
        f'[[scene]]\nid = "s{index}"\n[[scene.choice]]\ntext = "Go on"\ngoto = "{target}"\n'
        for index, target in enumerate([*(f"s{number}" for number in range(1, 60)), "end"])
    )
    session = play_stage(start_story("hallucinations", "phobia", body="".join(scenes)))
    starts = [episode.choice_count for episode in session.state.run.symptom_episodes]
    assert len(starts) == 2
    assert all(later - earlier >= 4 for earlier, later in pairwise(starts))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"scars": ["nausea"]}, "false_injury"),
        ({"scars": ["terror"]}, "false_alarm"),
        ({"scars": ["regret"]}, "insisted_role"),
        ({"scars": ["trauma"]}, "past_choice"),
        ({"sanity": 0}, "false_choice"),
        ({"permanent_sanity": 9}, "blanked_clue"),
    ],
)
def test_sanity_conditions_have_symptoms(start_story, fields, expected):
    session = play_first_options(start_story(member=SanityCharacter(name="Ann", **fields)))
    assert [episode.kind for episode in session.state.run.symptom_episodes] == [expected]
    assert list_symptom_entries(session)


def test_healthy_member_has_no_symptom(start_story):
    assert not list_symptom_entries(play_first_options(start_story()))


def test_pick_notes_who_insists_and_who_refuses(tmp_path):
    members = [create_dread_character("guilt"), create_dread_character("isolation", name="Bo")]
    body = NO_MENU + '\ndo = [{ pick = "scout", ask = "Who goes?" }]'
    session = start_session(write_scenario_file(tmp_path, body), Party("Two", "dread", members))
    notes = [option.note.rpartition(", ")[2] for option in session.prompt.options]
    assert notes == ["begs to be the one", "asks to be left alone"]
