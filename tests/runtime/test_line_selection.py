"""Which line narrates an event: by theme, fear and body, a story's own, grouped, never twice."""

import re

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.rules.character import Character
from lychgate.rules.types import Horror
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.interpreter import create_run
from lychgate.runtime.message_catalog import format_message, load_message_catalog
from lychgate.runtime.narration import Narrator
from lychgate.runtime.state import GameState, Settings
from lychgate.scenario.loader import load_scenario
from support.games import (
    PARTY_FILES,
    SALT_CELLAR,
    list_paragraphs,
    play_stage,
    reopen_session,
    start_session,
    write_scenario_file,
)

HORROR = """
[[scene]]
id = "start"
do = [{ horror = "h" }]
goto = "end"

[[horror]]
id = "h"
fear = "terror"
severity = 1
"""
FIGHT = """
[[scene]]
id = "start"
fight = { foes = ["foe:2"], won = "end", fled = "end", lost = "end" }

[[foe]]
id = "foe"
name = "the shade"
sanity = { hit_dice = 2, attacks = [{ name = "a cold hand", damage = "1d2" }] }
dread = { wild_card = true, attacks = [{ name = "a cold hand", damage = "2d6" }] }
"""
HOLDS, FAILS = ("1",), ("20", "1")  # the faces that a member rolls under sanity
ANN, BO, CY = (Character(name=name) for name in ("Ann", "Bo", "Cy"))


def list_checks(journal):
    return [entry for entry in journal if entry.kind == "check" and entry.text]


def roll_faces(session, *face_lists):
    for faces in face_lists:
        for face in faces:
            session.submit_answer(face)
    return [entry.text for entry in list_checks(session.journal)]


def start_manual_session(tmp_path, source, save=None):
    path = write_scenario_file(tmp_path, source)
    return start_session(path, "survey-sanity", save, settings=Settings(manual_dice=True))


def create_narrator(rules="dread"):
    state = GameState(1, load_party(PARTY_FILES[rules]), create_run(load_scenario(SALT_CELLAR)))
    return Narrator(state, [])


def list_fight_texts(tmp_path, source, rules):
    path = write_scenario_file(tmp_path, source)
    sessions = [
        start_session(path, f"watch-{rules}", seed=seed, autoplay=Autoplay("reckless"))
        for seed in range(6)
    ]
    return [[entry.text for entry in list_checks(session.journal)] for session in sessions]


def test_members_who_withstand_share_one_line_that_keeps_their_dice(tmp_path):
    session = start_manual_session(tmp_path, HORROR)
    texts = roll_faces(session, HOLDS, FAILS, HOLDS, HOLDS)
    assert texts[1:] == ["Dwayne, Marit and Sunil withstand it."]
    assert "Joe" in texts[0]
    rollers = [line.split(",")[0] for line in list_checks(session.journal)[1].detail.splitlines()]
    assert rollers == ["Dwayne", "Marit", "Sunil"]


def test_members_who_skip_for_different_reasons_share_one_line():
    narrator = create_narrator()
    with narrator.group_events():
        narrator.narrate_event("seen_before", ANN, {})
        for member in (BO, CY):
            narrator.narrate_event("too_jaded", member, {"jaded": 1, "penalty": 0})
    ((text, result),) = [(entry.text, entry.result) for entry in narrator.journal]
    assert text == "Ann, Bo and Cy make no check."
    assert result == "Ann: seen before; Bo and Cy: Jaded"


def test_grouped_members_each_keep_their_mark():
    narrator = create_narrator()
    with narrator.group_events():
        for member in (ANN, BO):
            narrator.narrate_event("jaded", member, {"fear": "terror", "jaded": 1, "cause": "It"})
    marks = [(entry.member, entry.mark, entry.cause) for entry in narrator.journal if entry.mark]
    assert marks == [(name, "Grew Jaded to Terror", "It") for name in ("Ann", "Bo")]
    assert len(list_checks(narrator.journal)) == 1


def test_failure_uses_theme_lines_then_fear_lines_then_the_fact():
    narrator = create_narrator()
    horror = Horror("h", "It", "regret", 1, "h", themes=("water",))
    pools = load_message_catalog("dread")["horror.fails"].variety
    water, regret = (
        {format_message(line, ANN, {}) for line in pools[key]} for key in ("water", "regret")
    )
    for _ in range(len(water) + len(regret) + 2):
        with narrator.group_events(horror):
            narrator.narrate_event("distress", ANN, {"fear": "regret", "marked": 1, "boxes": 3})
    texts = [entry.text for entry in narrator.journal]
    assert (set(texts[: len(water)]), set(texts[len(water) : -2])) == (water, regret)
    assert texts[-2:] == ["Ann takes Distress."] * 2


def test_one_horror_has_one_generated_line(tmp_path):
    texts = roll_faces(start_manual_session(tmp_path, HORROR), FAILS, FAILS, HOLDS, HOLDS)
    assert "Sanity" not in texts[0]
    assert texts[1] == "Joe loses 1 Sanity."


def test_generated_lines_last_for_the_save_and_story_lines_for_the_run(tmp_path):
    source = HORROR.replace('goto = "end"', 'goto = "end"\ntext = [{ once = ["First."] }]')
    session = start_manual_session(tmp_path, source + 'narration.holds = "Steady."', "s")
    scenario, failure_texts = session.scenario, []
    pool_size = len(load_message_catalog("sanity")["horror.fails"].variety["terror"])
    for seed in range(pool_size + 1):
        failure_text, holds_text = roll_faces(session, FAILS, HOLDS, HOLDS, HOLDS)[:2]
        assert (list_paragraphs(session)[0], holds_text) == ("First.", "Steady.")
        failure_texts.append(failure_text)
        session = reopen_session(session)
        session.begin_downtime()
        play_stage(session).begin_run(scenario, seed=seed)
    session.close()
    assert len(set(failure_texts)) == len(failure_texts)
    assert failure_texts[-1] == "Dwayne loses 1 Sanity."


def test_horror_lines_are_used_in_order_then_give_way_to_the_fact(tmp_path):
    narration = """narration.fails = ["{name} hides {their} face.", "{They} {hums|hum}."]"""
    texts = roll_faces(start_manual_session(tmp_path, HORROR + narration), FAILS, FAILS, FAILS)
    assert texts == ["Dwayne hides his face.", "He hums.", "Marit loses 1 Sanity."]


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ((HOLDS, FAILS, FAILS, FAILS), "Dwayne steadies himself."),
        ((HOLDS, HOLDS, FAILS, FAILS), "Dwayne and Joe steady themselves."),
    ],
)
def test_holds_line_agrees_with_its_members(tmp_path, faces, expected):
    narration = 'narration = { holds = "{name} {steadies/steady} {themself}.", fails = "" }'
    texts = roll_faces(start_manual_session(tmp_path, HORROR + narration), *faces)
    assert texts[-1] == expected
    assert all(text.endswith(" loses 1 Sanity.") for text in texts[:-1])


def test_scene_line_applies_to_a_nested_test_and_keeps_the_result(tmp_path):
    source = """
    [[scene]]
    id = "start"
    narration.failure = "The ice ticks under {name}."
    [[scene.choice]]
    text = "On"
    [[scene.choice.choice]]
    text = "Cross"
    test = { trait = "agility", who = "each", success = "end", failure = "end" }
    """
    session = start_manual_session(tmp_path, source)
    for _ in range(2):
        session.submit_answer(session.prompt.options[0].key)
    texts = roll_faces(session, ["1"] * 4)
    assert texts == ["The ice ticks under Dwayne.", "Joe, Marit and Sunil fail."]
    assert [entry.result for entry in list_checks(session.journal)] == [
        "agility: failure",
        "agility",
    ]


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_foe_lines_work_under_each_rule_set(tmp_path, rules):
    narration = """narration = { hits = "HITS {attack}.", misses = "MISSES {name}.", \
        hurt = "HURT.", falls = "FALLS {foe}." }"""
    fights = list_fight_texts(tmp_path, FIGHT + narration, rules)
    text = "\n".join(text for texts in fights for text in texts)
    for pattern in (r"HITS the \w+ shade's cold hand", "MISSES", "HURT", r"FALLS the \w+ shade"):
        assert re.search(pattern, text)
    assert all(texts.count("HURT.") <= 1 for texts in fights)


@pytest.mark.parametrize("rules", PARTY_FILES)
@pytest.mark.parametrize("body", ["spirit", "small", "thing"])
def test_fight_has_only_the_lines_of_the_foes_body(tmp_path, rules, body):
    fights = list_fight_texts(tmp_path, f'{FIGHT}body = "{body}"', rules)
    texts = {re.sub("(first|second) ", "", text) for texts in fights for text in texts}
    bodies = {
        name
        for name, lines in load_message_catalog(rules)["foe.falls"].variety.items()
        if texts & {format_message(line, None, {"foe": "the shade"}) for line in lines}
    }
    assert bodies == {body} - {"thing"}
