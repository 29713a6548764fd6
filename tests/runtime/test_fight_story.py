"""A fight's goals and actions, played through a `Session`."""

import pytest

from lychgate.runtime.state_machine import SceneMachine
from lychgate.scenario.loader import load_scenario
from support.fight_scenario import FIGHT_SCENARIO
from support.games import (
    PARTY_FILES,
    choose_options,
    list_paragraphs,
    reopen_session,
    start_session,
    write_scenario_file,
)


def start_fight(directory, body=FIGHT_SCENARIO, rules="sanity", **options):
    session = start_session(write_scenario_file(directory, body), PARTY_FILES[rules], **options)
    choose_options(session, "Go in")
    return session


def order_action(session, number, member_index=0):
    """Give the action to one member, and return that member's name."""
    name = session.party.members[member_index].name
    session.submit_answer(f"order:{name}")
    session.submit_answer(f"story:{number}")
    return name


def play_round(session, answer="advised"):
    session.submit_answer(answer)
    while session.prompt and session.prompt.kind != "round":
        session.submit_answer(session.prompt.list_open_options()[0].key)


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_advised_action_assigns_role_and_stuns_foe(tmp_path, rules):
    session = start_fight(tmp_path, rules=rules)
    play_round(session)
    run = session.state.run
    assert list(run.roles) == ["ringer"]
    assert f"{run.roles['ringer']} rings it." in list_paragraphs(session)
    assert (run.scene, run.phase, run.combat.foes[0].is_stunned) == ("nursery", "fight", True)


def test_closed_action_is_shown_locked_until_it_opens(tmp_path):
    session = start_fight(tmp_path)
    locked = [option for option in session.prompt.options if option.locked_reason]
    assert [(option.label, option.locked_reason) for option in locked] == [
        ("Bar the door", "she is watching")
    ]
    play_round(session)
    assert not any(option.locked_reason for option in session.prompt.options)


def test_action_leaves_fight_through_machine_triggers(tmp_path, monkeypatch):
    session, triggers = start_fight(tmp_path), []
    fire_trigger = SceneMachine._fire_trigger

    def record_trigger(machine, trigger, *arguments):
        triggers.append(trigger.split()[1])
        fire_trigger(machine, trigger, *arguments)

    monkeypatch.setattr(SceneMachine, "_fire_trigger", record_trigger)
    order_action(session, 3)
    play_round(session)
    assert (session.state.run.scene, session.state.run.combat) == ("bed", None)
    assert "She smiles." in list_paragraphs(session)
    assert triggers[-3:] == ["action", "goto", "goto"]


def test_action_test_is_rolled_by_member_who_takes_it(tmp_path):
    body = FIGHT_SCENARIO.replace("if = \"chosen('ring')\"\nlocked", "#").replace(
        'test.trait = "strength"', 'test.trait = "strength"\ntest.pick = "roller"'
    )
    body = body.replace('once = true\npick = "ringer"', 'if = "barred"\npick = "ringer"')
    body = body.replace('text = "Bar the door"', 'text = "Bar the door"\nrisk = "high"')
    for member_index in (0, 1):
        session = start_fight(tmp_path, body)
        name = order_action(session, 2, member_index)
        play_round(session)
        assert session.state.run.roles == {"roller": name}


def test_undo_reopens_once_action(tmp_path):
    session = start_fight(tmp_path)
    play_round(session)
    assert session.state.run.taken_choices == {"nursery": ["ring"]}
    while session.state.run.combat.round > 1 or session.prompt.kind != "round":
        session.undo_answer()
    assert (session.state.run.taken_choices, session.state.run.roles) == ({}, {})


def test_save_in_mid_round_keeps_order(tmp_path):
    session = start_fight(tmp_path, save="night")
    order_action(session, 3)
    session = reopen_session(session)
    play_round(session)
    assert session.state.run.scene == "bed"


def test_goal_that_an_edit_moves_into_the_past_ends_the_next_round(tmp_path):
    body = FIGHT_SCENARIO.replace('until = "barred"\n', "")
    session = start_fight(tmp_path, body)
    play_round(session)
    play_round(session)
    edited_path = write_scenario_file(tmp_path, body.replace("rounds = 4", "rounds = 1"))
    session.reload_scenario(load_scenario(edited_path))
    play_round(session)
    assert session.state.run.scene == "end"


def test_order_for_action_that_an_edit_removes_is_dropped(tmp_path):
    session = start_fight(tmp_path)
    order_action(session, 3)
    body = FIGHT_SCENARIO.replace('risk = "high"', 'if = "barred"')
    session.reload_scenario(load_scenario(write_scenario_file(tmp_path, body)))
    play_round(session)
    assert (session.state.run.scene, session.state.run.phase) == ("nursery", "fight")


def test_order_is_not_moved_to_action_that_an_edit_inserts(tmp_path):
    session = start_fight(tmp_path)
    order_action(session, 1, member_index=1)
    header = "[[scene.choice.fight.action]]\n"
    inserted_action = f'{header}text = "Give up"\nrisk = "high"\ngoto = "bed"\n'
    body = FIGHT_SCENARIO.replace(header, inserted_action + header, 1)
    session.reload_scenario(load_scenario(write_scenario_file(tmp_path, body)))
    play_round(session)
    assert (session.state.run.scene, session.state.run.phase) == ("nursery", "fight")


@pytest.mark.parametrize(("answer", "expected_scene"), [("advised", "bed"), ("run", "end")])
def test_only_shown_advice_leaves_a_stalemate(tmp_path, write_party, answer, expected_scene):
    body = FIGHT_SCENARIO.replace("rounds = 4", "rounds = 6").replace('risk = "high"', "")
    body = body.replace("chosen('ring')", "barred")
    party = write_party("sanity", 'name = "Ann", hit_points = 99')
    session = start_session(write_scenario_file(tmp_path, body), party)
    choose_options(session, "Go in")
    while session.prompt:
        play_round(session, answer)
    assert session.state.run.scene == expected_scene


SPARING_SCENARIO = FIGHT_SCENARIO.replace('id = "ring"', 'id = "ring"\nspare = ["nurse"]')


def list_order_labels(session):
    return [option.label for option in session.prompt.options if option.key.startswith("order:")]


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_advice_holds_back_only_while_a_sparing_action_is_open(tmp_path, rules):
    session = start_fight(tmp_path, SPARING_SCENARIO, rules)
    assert not any("nurse" in label for label in list_order_labels(session))
    assert any("hold back" in label for label in list_order_labels(session))
    play_round(session)
    assert not any("hold back" in label for label in list_order_labels(session))


@pytest.mark.parametrize(("answer", "is_hurt"), [("advised", False), ("attack:nurse", True)])
def test_spared_foe_is_attacked_only_by_the_players_order(tmp_path, write_party, answer, is_hurt):
    party = write_party("sanity", *(f'name = "{name}", attack_bonus = 20' for name in "ABC"))
    session = start_session(write_scenario_file(tmp_path, SPARING_SCENARIO), party)
    choose_options(session, "Go in")
    play_round(session, answer)
    nurse = session.state.run.combat.foes[0]
    assert (nurse.health < nurse.initial_health) == is_hurt


def test_auto_run_stops_for_a_sparing_action_that_can_leave_the_fight(tmp_path):
    body = FIGHT_SCENARIO.replace('risk = "high"', """spare = ["nurse"]\nif = "chosen('ring')" """)
    session = start_fight(tmp_path, body)
    play_round(session, "run")
    assert session.state.run.combat.round == 2
    assert any("Promise" in label for label in list_order_labels(session))


@pytest.mark.parametrize("strong_name", ["Ann", "Bob"])
def test_action_is_advised_for_the_member_best_at_its_test(tmp_path, write_party, strong_name):
    body = FIGHT_SCENARIO.replace("once = true", 'if = "barred"').replace(
        "chosen('ring')", "not barred"
    )
    members = [f'name = "{n}", strength = {18 if n == strong_name else 6}' for n in ("Ann", "Bob")]
    session = start_session(write_scenario_file(tmp_path, body), write_party("sanity", *members))
    choose_options(session, "Go in")
    assert f"{strong_name}: Bar the door" in list_order_labels(session)
