"""The semantics of each scenario language feature in the scalar interpreter."""

import re
from collections import Counter
from itertools import pairwise

import pytest

from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.model import DEFAULT_WIPE_SCENE
from support.games import (
    PARTY_FILES,
    choose_options,
    list_option_labels,
    list_paragraphs,
    start_session,
    write_scenario_file,
)

MENU_SOURCE = '[[scene.choice]]\ntext = "Wait"\n[[scene.choice]]\ntext = "Go"\ngoto = "end"\n'


@pytest.fixture
def start_scenario(tmp_path):
    return lambda body, **options: start_session(write_scenario_file(tmp_path, body), **options)


def build_scene_source(*steps, before="", after=""):
    return f'{before}\n[[scene]]\nid = "a"\ndo = [{", ".join(steps)}]\n{MENU_SOURCE}{after}'


def test_scene_runs_text_then_steps_then_first_true_branch(start_scenario):
    session = start_scenario("""
        [vars]
        n = 1
        [[scene]]
        id = "a"
        text = [{ if = "n == 1", say = "One is {n}." }, { if = "n == 2", say = "No." }, "Always."]
        do = [{ set = "n += 2" }, { say = "Now *{n * 2}*." }]
        goto = [{ if = "n > 5", to = "a" }, { if = "n > 2", to = "end" }, { to = "a" }]
    """)
    assert list_paragraphs(session) == ["One is 1.", "Always.", "Now 6.", "Dawn."]
    assert next(entry for entry in session.journal if entry.emphasis).emphasis == [(4, 5, "italic")]


def test_choice_without_exit_repeats_only_the_menu(start_scenario):
    session = start_scenario("""
        [[scene]]
        id = "a"
        text = "A room."
        [[scene.choice]]
        text = "Search"
        once = true
        do = [{ give = "key" }]
        reply = "A key, after {visits('a')} visit."
        [[scene.choice]]
        text = "Unlock"
        if = "has('key')"
        locked = "No key"
        goto = "end"
    """)
    assert [option.locked_reason for option in session.prompt.options] == ["", "No key"]
    with pytest.raises(ValueError, match="not an answer"):
        session.submit_answer("Unlock")
    choose_options(session, "Search")
    assert list_paragraphs(session) == ["A room.", "A key, after 1 visit."]
    assert list_option_labels(session) == ["Unlock"]


def test_dead_member_keeps_role_and_loses_leadership(start_scenario):
    session = start_scenario(
        build_scene_source(
            '{ pick = "first", prefer = "first.name == leader.name" }',
            '{ kill = "first" }',
            '{ harm = 3, who = "first" }',
            '{ say = "{first} {first.dead}; {leader} leads {party.size}, less {party.lost}." }',
        )
    )
    assert list_paragraphs(session) == ["Xameck true; Bart leads 3, less 1."]
    assert session.party.members[0].damage == 0


def test_pick_excludes_roles_and_skips_prompt_for_single_candidate(start_scenario):
    session = start_scenario(
        build_scene_source(
            '{ pick = "one", ask = "Who first?", except = "leader" }',
            '{ pick = "two", ask = "Who next?", except = ["leader", "one"] }',
            '{ pick = "three", ask = "Who last?", except = ["leader", "one", "two"] }',
            '{ say = "{three} lifts {three.their} hand." }',
        )
    )
    assert list_option_labels(session) == ["Bart", "Montjoy", "Squire Deegan"]
    choose_options(session, "Montjoy", "Bart")
    assert list_paragraphs(session) == ["Squire Deegan lifts his hand."]


def test_absent_member_is_not_targeted_and_can_rejoin(start_scenario):
    session = start_scenario(
        build_scene_source(
            '{ pick = "scout", prefer = "scout.retainer" }',
            '{ leave = "scout" }',
            '{ harm = 1, if = "party.size == 3" }',
            '{ rejoin = "party" }',
        )
    )
    assert [bool(member.damage) for member in session.party.list_present()] == [
        True,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(("wipe", "ending"), [("", DEFAULT_WIPE_SCENE.id), ('wipe = "end"', "end")])
def test_party_with_only_retainers_is_wiped(start_scenario, wipe, ending):
    session = start_scenario(build_scene_source(*['{ kill = "leader" }'] * 3, before=wipe))
    assert (session.stage, session.state.run.scene) == ("ended", ending)


def test_wipe_does_not_override_ending(start_scenario):
    session = start_scenario("""
        [[scene]]
        id = "a"
        do = [{ kill = "party" }]
        ending = { outcome = "victory", gold = 10, xp = 2 }
    """)
    assert (session.state.run.ending.outcome, session.party.gold) == ("victory", 160)
    assert {member.xp for member in session.party.members} == {0}


def test_full_clock_fires_once_after_reply_and_overrides_exit(start_scenario):
    session = start_scenario("""
        [[clock]]
        id = "tide"
        name = "Tide"
        size = 2
        goto = "a"
        [[scene]]
        id = "a"
        text = "Tide {tide}."
        [[scene.choice]]
        text = "Go"
        do = [{ tick = "tide", by = 5 }]
        reply = "Reply."
        goto = "end"
    """)
    choose_options(session, "Go", "Go")
    assert list_paragraphs(session) == ["Tide 0.", "Reply.", "Tide 2.", "Reply.", "Dawn."]


def test_running_clock_fires_each_event_once(start_scenario):
    clock = """
        [[clock]]
        id = "bell"
        name = "The bell"
        size = 4
        runs = true
        event = [{ at = 2, say = "Two." }, { at = 3, if = "bell > 3", say = "Never." }]
    """
    session = start_scenario(build_scene_source(before=clock))
    choose_options(session, "Wait")
    assert (list_paragraphs(session), session.get_run_status().clocks) == ([], [("The bell", 1, 4)])
    choose_options(session, *["Wait"] * 5)
    assert list_paragraphs(session) == ["Two."]


def test_calls_nest_and_return(start_scenario):
    session = start_scenario("""
        [[scene]]
        id = "a"
        call = { to = "outer", then = "end" }
        [[scene]]
        id = "outer"
        text = "Outer."
        call = { to = "inner", then = "after" }
        [[scene]]
        id = "inner"
        text = "Inner."
        return = true
        [[scene]]
        id = "after"
        text = "After."
        return = true
    """)
    assert list_paragraphs(session) == ["Outer.", "Inner.", "After.", "Dawn."]


def test_pool_draw_respects_weight_condition_and_once(start_scenario):
    def build_pool_scene(name, keys):
        return f'[[scene]]\nid = "{name}"\ntext = "{name}"\ntags = ["o"]\n{keys}\nreturn = true\n'

    body = '[[scene]]\nid = "a"\ndraw = { tag = "o", then = "a", empty = "end" }\n'
    body += build_pool_scene("rare", "once = true") + build_pool_scene(
        "usual", "once = true\nweight = 9"
    )
    body += build_pool_scene("shut", 'if = "party.size > 9"')
    orders = Counter(tuple(list_paragraphs(start_scenario(body, seed=seed))) for seed in range(100))
    assert set(orders) == {("usual", "rare", "Dawn."), ("rare", "usual", "Dawn.")}
    assert orders["usual", "rare", "Dawn."] > 75


def test_once_table_rows_are_not_repeated(start_scenario):
    table = """
        [[table]]
        id = "finds"
        row = [{ say = "Bone.", once = true }, { say = "Ring.", once = true }]
    """
    assert sorted(
        list_paragraphs(
            start_scenario(build_scene_source(*['{ table = "finds" }'] * 3, before=table))
        )
    ) == [
        "Bone.",
        "Ring.",
    ]


@pytest.mark.parametrize(("variation", "expected"), [("cycle", "abcab"), ("once", "abc")])
def test_text_variants_appear_in_order(start_scenario, variation, expected):
    choice = f'[[scene.choice]]\ntext = "Listen"\nreply = [{{ {variation} = ["a", "b", "c"] }}]\n'
    session = start_scenario(build_scene_source(after=choice))
    choose_options(session, *["Listen"] * 5)
    assert "".join(list_paragraphs(session)) == expected


def test_shuffle_exhausts_variants_without_drawing_dice(start_scenario):
    choice = '[[scene.choice]]\ntext = "Listen"\nreply = [{ shuffle = ["a", "b", "c"] }]\n'
    session = start_scenario(build_scene_source(after=choice))
    choose_options(session, *["Listen"] * 30)
    variants = "".join(list_paragraphs(session))
    assert all(set(variants[start : start + 3]) == set("abc") for start in range(0, 30, 3))
    assert not any(letter * 2 in variants for letter in "abc")
    assert session.state.dice_draw_count == 0


@pytest.mark.parametrize("rules", PARTY_FILES)
@pytest.mark.parametrize("who", ['"party"', '"leader"', '"random"', '"each", need = "half"'])
def test_displayed_probability_matches_success_rate(start_scenario, rules, who):
    body = f"""
        [[scene]]
        id = "a"
        [[scene.choice]]
        text = "Try"
        test = {{ trait = "will", modifier = -1, who = {who}, success = "b", failure = "a" }}
        [[scene]]
        id = "b"
        goto = [{{ if = "visits('b') < 400", to = "a" }}, {{ to = "end" }}]
    """
    probability = (
        start_scenario(body, party=PARTY_FILES[rules]).prompt.options[0].success_probability
    )
    visits = start_scenario(
        body, party=PARTY_FILES[rules], autoplay=Autoplay(strategy_names={"benny": "never"})
    ).state.run.visits
    assert 0.2 < probability < 0.97
    assert visits["b"] / visits["a"] == pytest.approx(probability, abs=0.06)


@pytest.mark.parametrize(("label", "max_loss"), [('encounter = "one"', 2), ("", 40)])
def test_loss_cap_is_shared_only_within_an_encounter(start_scenario, label, max_loss):
    session = start_scenario(f"""
        [[horror]]
        id = "h"
        name = "It"
        fear = "terror"
        severity = 1
        [[scene]]
        id = "a"
        {label}
        do = [{{ horror = "h" }}]
        goto = [{{ if = "visits('a') < 20", to = "a" }}, {{ to = "end" }}]
    """)
    assert min(2, max_loss - 1) < 9 - session.party.members[1].sanity <= max_loss


@pytest.mark.parametrize(
    ("scene_source", "expected_error"),
    [
        ('goto = "c"\n[[scene]]\nid = "c"\ngoto = "b"', '1,000 scenes .* "c" and "b"|"b" and "c"'),
        ('[[scene.choice]]\ntext = "X"\nif = "n < 0"\ngoto = "end"', '"b" has no open choice'),
        ('do = [{ set = "n *= 2" }]\ngoto = "b"', "n went past 1,000,000,000"),
        ("return = true", "nothing called it"),
        ('call = { to = "b", then = "end" }', "20 calls are open"),
    ],
)
def test_runtime_error_reports_cause_and_rolls_back(start_scenario, scene_source, expected_error):

    trap = '[[scene.choice]]\ntext = "Trap"\ndo = [{ harm = 1 }]\ngoto = "b"\n'
    session = start_scenario(
        build_scene_source(
            before="[vars]\nn = 1", after=f'{trap}[[scene]]\nid = "b"\n{scene_source}'
        )
    )
    choose_options(session, "Trap")
    assert re.search(expected_error, session.runtime_error)
    assert list_option_labels(session) == ["Wait", "Go", "Trap"]
    assert not any(member.damage for member in session.party.members)


def test_scene_ids_are_opaque_to_state_machine(start_scenario):
    ids = ["*", "=", "os.system", "a_b", "состояние", "end"]
    body = "".join(
        f'[[scene]]\nid = "{source_id}"\ngoto = "{target_id}"\n'
        for source_id, target_id in pairwise(ids)
    )
    assert list(start_scenario(body).state.run.visits) == ids
