"""Stability tests, thresholds and recovery, with scripted dice."""

import pytest

from lychgate.rules.party_actions import find_advised_option, list_action_options
from lychgate.rules.themes import BROKEN, DERANGED, SCARRED
from support.scripted_rules import create_horror
from support.stability_rules import STABILITY_RULES, create_context, create_member


@pytest.mark.parametrize(("face", "expected_points"), [(2, 6), (1, 2)])
def test_spend_is_lost_on_success_and_on_failure(face, expected_points):
    context, member = create_context(spend="2"), create_member()
    context.face_horror(member, create_horror(severity=3), face)
    assert member.get_pool("stability") == expected_points
    assert context.metrics["loss"] == 8 - expected_points


def test_decision_has_odds_of_each_affordable_spend():
    context = create_context()
    context.face_horror(create_member(pools={"stability": 2}), create_horror(), 6)
    (decision,) = context.decisions
    assert {key: odds[0] for key, odds in decision.odds.items()} == {
        "0": 3 / 6,
        "1": 4 / 6,
        "2": 5 / 6,
    }


def test_shaken_member_cannot_spend_and_needs_5():
    context, member = create_context(), create_member(pools={"stability": 0})
    context.face_horror(member, create_horror(), 4)
    assert (context.decisions, member.get_pool("stability")) == ([], -2)


def test_encounter_cap_resets_with_the_encounter():
    context, member, horror = create_context(spend="0"), create_member(), create_horror(severity=2)
    context.face_horror(member, horror, 1)
    context.face_horror(member, horror, 1)
    assert member.get_pool("stability") == 5
    context.end_encounter(member)
    context.face_horror(member, horror, 1)
    assert member.get_pool("stability") == 2


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (9, (SCARRED, [], "", 9, "present")),
        (8, (DERANGED, ["regret"], "", 9, "present")),
        (3, (DERANGED, ["regret"], "", 9, "present")),
        (2, (BROKEN, ["regret"], "guilt", 8, "present")),
        (-3, (BROKEN, [], "guilt", 8, "present")),
        (-4, (BROKEN, [], "", 9, "mad")),
    ],
)
def test_thresholds_after_a_loss_of_8(points, expected):
    member = create_member(stability=9, pools={"stability": points})
    create_context(spend="0").face_horror(member, create_horror("regret", 5), 1)
    actual = member.horror_impact, member.scars, member.illness, member.stability, member.status
    assert actual == expected


@pytest.mark.parametrize(("instinct", "expected"), [("", "flight"), ("appease", "appease")])
def test_response_is_the_instinct_or_else_by_fear(instinct, expected):
    member = create_member(instinct=instinct)
    create_context(spend="0").face_horror(member, create_horror("terror"), 1)
    assert member.response == expected


def test_shrink_point_restores_2_stability_to_another_member_only():
    actor = create_member(abilities={"shrink": 1}, pools={"stability": -4})
    patient, actions = (
        create_member("Bob", pools={"stability": 0}),
        STABILITY_RULES.list_party_actions(),
    )
    (option,) = list_action_options(actions, [actor, patient])
    assert find_advised_option(actions, [actor, patient]) == option
    option.perform_action(create_context())
    assert (actor.pools, patient.pools) == ({"stability": -4, "shrink": 0}, {"stability": 2})


def test_pools_refresh_at_their_own_intervals():
    context = create_context()
    pools = {"stability": 1, "health": 1, "athletics": 0, "medic": 0, "lore": 0}
    member = create_member(abilities={"athletics": 4, "medic": 4}, skills=["lore"], pools=pools)
    for rule, args, expected in [
        (STABILITY_RULES.end_run, (), [1, 1, 0, 0, 0]),
        (STABILITY_RULES.apply_night_rest, (), [1, 3, 4, 0, 0]),
        (STABILITY_RULES.apply_ending, (), [1, 3, 4, 4, 1]),
        (STABILITY_RULES.apply_idle_days, (2,), [1, 7, 4, 4, 1]),
    ]:
        context.run_rule(rule, member, *args)
        assert list(map(member.get_pool, pools)) == expected
    context.run_activity(member, "Go home")
    assert member.get_pool("stability") == 8


@pytest.mark.parametrize(
    ("faces", "expected"), [([4, 4, 4], ("", 0)), ([4, 4, 3, 4], ("guilt", 1))]
)
def test_cure_needs_three_consecutive_passes_one_per_downtime(faces, expected):
    context, member = create_context(), create_member(illness="guilt")
    for face in faces:
        context.run_activity(member, "See an alienist, who spends 0", face)
        assert STABILITY_RULES.list_downtime_activities(member) == []
        context.run_rule(STABILITY_RULES.apply_idle_days, member, 0)
        context.run_rule(STABILITY_RULES.begin_run, member)
    assert (member.illness, member.treatments) == expected


def test_being_shaken_or_missing_a_treatment_restarts_the_cure():
    context = create_context(spend="0")
    shaken, untreated = (create_member(illness="guilt", treatments=2) for _ in range(2))
    context.face_horror(shaken, create_horror(severity=5), 1)
    context.run_rule(STABILITY_RULES.apply_idle_days, untreated, 5)
    assert (shaken.treatments, untreated.treatments) == (0, 0)
