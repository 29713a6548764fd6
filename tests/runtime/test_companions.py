"""What a player sees of bonds and picks. `companion_cases` compares the two interpreters."""

import numpy as np
import pytest

from lychgate.campaign.history import list_marks
from lychgate.campaign.party_lookup import load_party
from lychgate.rules.character import HARDENED_HORROR_COUNT
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.companions import resolve_walkout
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.scenario.loader import load_scenario
from lychgate.simulation.batch import companions as batch_companions
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from lychgate.ui.plain.formatting import format_option
from support.games import (
    choose_options,
    list_paragraphs,
    play_stage,
    reopen_session,
    start_session,
    write_scenario_file,
)

ASK = '{ pick = "one", ask = "Who?" }'
LORE_TEST = (
    'test = { trait = "wits", skill = "lore", who = "one", success = "end", failure = "end" }'
)
BOLT = '{ bond = -2, with = "leader", over = "the bolted door" }'


def write_story(directory, steps="", rest='goto = "end"', themes='["water"]', name="story"):
    body = f'place = "Ely"\n[[scene]]\nid = "a"\nthemes = {themes}\ndo = [{steps}]\n{rest}'
    return write_scenario_file(directory, body, name)


def begin_next_run(session, path):
    session.begin_downtime()
    choose_options(session, "set out")
    session.begin_run(load_scenario(path))


def list_bond_entries(session):
    return [entry for entry in session.journal if entry.topic == "bonds"]


def format_options(session):
    return [format_option(option, show_odds=True) for option in session.prompt.options]


def test_bond_step_has_two_speakers_and_marks_every_history(tmp_path):
    session = start_session(write_story(tmp_path, BOLT), "watch-sanity")
    entries = list_bond_entries(session)
    assert ["says" in entry.text for entry in entries] == [True, True, False]
    assert entries[0].result == "bond with Xameck now −3"
    marks = [list_marks(member, [session.journal]) for member in session.party.members]
    assert [[mark.mark for mark in member_marks] for member_marks in marks] == [
        [],
        *[["Grudge against Xameck, over the bolted door"]] * 3,
    ]


def test_grudge_is_recalled_once_and_only_in_a_later_run(tmp_path):
    loop = f'choice = [{{ text = "Again", do = [{ASK}] }}, {{ text = "Leave", goto = "end" }}]'
    session = start_session(write_story(tmp_path, BOLT, loop), "watch-sanity")
    recall_counts = []
    for _ in range(2):
        entry_count = len(list_bond_entries(session))
        choose_options(session, *["Again", "Bart"] * 20, "Leave")
        recalls = list_bond_entries(session)[entry_count:]
        assert all("the bolted door" in entry.text for entry in recalls)
        recall_counts.append(len(recalls))
        begin_next_run(session, write_story(tmp_path, "", loop, name="sequel"))
    assert recall_counts == [0, 1]


def test_friend_objects_when_the_picked_member_is_hurt_after_a_reload(tmp_path):
    menu = 'choice = [{ text = "On", do = [{ harm = 1, who = "one" }], goto = "end" }]'
    session = start_session(write_story(tmp_path, ASK, menu), "watch-sanity", save="s")
    choose_options(session, "Bart")
    session = reopen_session(session)
    choose_options(session, "On")
    assert [(entry.member, entry.result) for entry in list_bond_entries(session)] == [
        ("Bart", "bond with Xameck now −2"),
        ("Squire Deegan", "bond with Xameck now −1"),
    ]
    assert "Bart" in list_bond_entries(session)[1].text


def test_pick_shows_odds_and_state(tmp_path):
    party = load_party("watch-sanity")
    deegan = party.find_member("Squire Deegan")
    deegan.damage, deegan.sanity, deegan.trigger_depths = 1, 2, {"fire": 1}
    party.find_member("Xameck").trigger_depths = {"water": 1}
    rest = f'goto = "b"\n[[scene]]\nid = "b"\n{LORE_TEST}'
    session = start_session(write_story(tmp_path, ASK, rest), party)
    xameck, bart, montjoy, deegan = format_options(session)
    assert xameck.endswith("%; unhurt, steady, fears water)")
    assert bart == "Bart (lore: 50%; unhurt, steady, volunteers, to spare Squire Deegan)"
    assert montjoy.endswith("volunteers, to spare Xameck)")
    assert deegan.endswith("; hurt, near breaking)")
    assert session.prompt.options[0].success_probability > 0.5


@pytest.mark.parametrize(
    ("steps", "rest"),
    [
        (ASK, f'choice = [{{ text = "Try", {LORE_TEST} }}]'),
        (f'{ASK}, {{ pick = "one" }}', LORE_TEST),
        (ASK, LORE_TEST.replace('"one"', '"leader"')),
        (f"{ASK}, {{ heal = 1 }}", LORE_TEST.replace("who", 'modifier = "party.size", who')),
        (ASK, 'goto = "a"'),
    ],
    ids=["menu", "picked again", "other roller", "changed modifier", "loop"],
)
def test_pick_shows_only_state_if_the_check_is_unknown(tmp_path, steps, rest):
    session = start_session(write_story(tmp_path, steps, rest, themes="[]"), "watch-sanity")
    assert format_options(session)[1] == "Bart (unhurt, steady)"


def test_death_in_a_fight_is_mourned_before_the_next_scene(tmp_path):
    party = load_party("watch-sanity")
    rest = """
        [scene.fight]
        foes = ["rat"]
        won = "end"
        fled = "end"
        lost = "end"
        [[scene.fight.action]]
        text = "Leap"
        do = [{ kill = "leader" }, { foe = "rat", effect = "rout" }]
        [[foe]]
        id = "rat"
        name = "the rat"
        threat = 1
    """
    session = start_session(write_story(tmp_path, "", rest), party)
    session.submit_answer(
        next(option.key for option in session.prompt.options if option.is_story_action)
    )
    for _ in range(20):
        if session.prompt:
            session.submit_answer(session.prompt.default_answer or session.prompt.options[0].key)
    marks = [entry.mark or entry.text for entry in session.journal]
    assert marks.index("Died") < marks.index("Grieved for Xameck") < marks.index("Dawn.")
    assert session.party.find_member("Montjoy").trigger_causes == {"abandonment": "Losing Xameck"}


@pytest.mark.parametrize(("themes", "expected_bond"), [('["water"]', 1), ("[]", 2)])
def test_hardened_member_grows_distant_at_the_end(tmp_path, themes, expected_bond):
    party = load_party("watch-sanity")
    party.find_member("Bart").withstood_horror_count = HARDENED_HORROR_COUNT
    path = write_story(tmp_path, themes=themes)
    party_after = start_session(path, party).party
    assert party_after.find_member("Squire Deegan").bonds == {"Bart": expected_bond, "Montjoy": 1}
    batch, run_indexes = create_batch(path, party)
    batch_companions.finish_run(batch, run_indexes)
    bonds = batch.query_members(run_indexes, lambda member: member.bonds.get("Bart", 0))
    assert bonds[:, 0].tolist() == [-1, 0, 1, expected_bond]


def create_batch(path, party):
    table_cache = OutcomeTableCache(party, Autoplay().decision_policy)
    return BatchState(load_scenario(path), table_cache, Autoplay(), 1, [0]), np.arange(1)


@pytest.mark.parametrize(
    ("bonds", "retainer_names", "expected_names"),
    [
        ((-2, -1), (), ["Captain Orrery"]),
        ((-1, -1), (), []),
        ((-3, 0), (), []),
        ((-3, -3), ("Brother Lucan", "Wick"), []),
    ],
)
def test_estranged_member_walks_out(tmp_path, bonds, retainer_names, expected_names):
    party, path = load_party("veterans-sanity"), write_story(tmp_path)
    party.members[0].bonds = dict(zip(("Brother Lucan", "Wick"), bonds, strict=True))
    for name in retainer_names:
        party.find_member(name).retainer = True
    session = start_session(path, party)
    resolve_walkout(InteractiveContext(session.state, session.journal, session.settings, []))
    assert [member.name for member in session.party.list_permanently_lost()] == expected_names
    batch, run_indexes = create_batch(path, party)
    batch_companions.resolve_walkout(batch, run_indexes)
    statuses = batch.query_members(run_indexes, lambda member: member.status)[:, 0].tolist()
    assert statuses == [member.status for member in session.party.members]


def test_loop_and_buried_read_the_records_of_the_departed(tmp_path):
    steps = '{ trigger = "fire", who = "leader", cause = "The kiln" }, { kill = "leader" }'
    session = play_stage(start_session(write_story(tmp_path, steps), "survey-sanity", save="s"))
    rest = """text = [
        { each = "one", among = "lost",
          text = "{one}, {one.fate} in {one.lost_at}, wanted {one.want}." },
        "{buried.cause('fire')}; {buried.closest}; {buried.bond('leader')}.",
        "Left:",
        { each = "one", among = "all",
          text = [{ if = "one.fate == ''", say = "{one}", join = true }] },
    ]
    choice = [{ text = "Leave", goto = "end" }]"""
    begin_next_run(session, write_story(tmp_path, "", rest, name="sequel"))
    assert list_paragraphs(reopen_session(session)) == [
        "Dwayne, dead in Ely, wanted to bring a whole crew home.",
        "The kiln; Marit; 1.",
        "Left: Joe Marit Sunil",
    ]


def test_member_with_no_persona_has_whole_sentences(tmp_path):
    rest = 'text = "{leader} wants {leader.want}."\ngoto = "end"'
    session = start_session(write_story(tmp_path, BOLT, rest))
    assert list_paragraphs(session)[0].endswith(" wants to go home.")
    assert "the bolted door" in list_bond_entries(session)[0].text
