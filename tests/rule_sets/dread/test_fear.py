"""Creeping Dread outside combat, with scripted dice: trait rolls, Fear checks and bennies."""

import pytest

from lychgate.rule_sets.dread.fear import get_horror_difficulty
from lychgate.rule_sets.dread.rolls import roll_trait
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import SkillCheck
from support.scripted_rules import (
    DOUBLE_ONE,
    DREAD,
    FAIL,
    PASS,
    RAISE,
    ScriptedContext,
    create_dread_character,
    create_horror,
    parse_trait_die,
)


@pytest.fixture
def context():
    return ScriptedContext(DREAD)


def roll_scripted(context, *dice, die=6, wild_card=True, modifier=0):
    return context.run_scripted(
        lambda: roll_trait(context.random_source, parse_trait_die(die), wild_card, modifier, 4, 4),
        dice,
    )


def test_both_dice_explode_and_higher_is_kept(context):
    assert roll_scripted(context, 4, 4, 1, 5, die=4).successes == 2
    assert roll_scripted(context, 2, 6, 6, 3).successes == 3
    assert roll_scripted(context, 7, 1, die="d12+1").successes == 2


def test_only_double_one_is_critical_and_fails_despite_modifier(context):
    roll = roll_scripted(context, 1, 1, modifier=6)
    assert roll.is_critical_failure and not roll.successes and not roll.is_dire
    assert not roll_scripted(context, 6, 1, 1).is_critical_failure
    assert not roll_scripted(context, 1, 6, 1).is_critical_failure
    assert not roll_scripted(context, 1, 2, modifier=-4).is_critical_failure
    assert not roll_scripted(context, 1, wild_card=False).is_critical_failure


def test_penalties_by_severity():
    penalties = [get_horror_difficulty(create_horror(severity=level))[0] for level in range(1, 6)]
    assert penalties == [0, 0, 1, 2, 3]
    assert get_horror_difficulty(create_horror(severity=4, weird=True)) == (3, True)
    assert get_horror_difficulty(create_horror(cosmic=True)) == (4, True)
    stats = (("dread", DREAD.horror_stats_type(penalty=0, unusual=True)),)
    assert get_horror_difficulty(create_horror(severity=5, stats=stats)) == (0, True)


def test_horror_is_rechecked_only_if_worse_of_other_fear_or_in_new_run(context):
    ann = create_dread_character()
    context.face_horror(ann, create_horror(severity=2), PASS)
    context.face_horror(ann, create_horror(severity=2))
    context.face_horror(ann, create_horror(severity=1))
    context.face_horror(ann, create_horror("nausea"), PASS)
    context.face_horror(ann, create_horror(severity=3), 5, 2)
    context.run_rule(DREAD.begin_run, ann)
    context.face_horror(ann, create_horror(), PASS)
    assert "holds" in context.events


def test_jaded_above_penalty_skips_roll_unless_unusual(context):
    ann = create_dread_character(jaded={"terror": 2})
    context.face_horror(ann, create_horror(severity=3, thing="a"))
    assert context.events == ["too_jaded"]
    context.face_horror(ann, create_horror(severity=4, thing="b"), PASS)
    context.face_horror(ann, create_horror(weird=True, thing="c"), FAIL)
    assert not ann.failed_last_horror


def test_raise_offers_to_cross_first_uncrossed_box(context):
    ann, fully_jaded = (
        create_dread_character(distress={"terror": 2}),
        create_dread_character(jaded={"terror": 3}),
    )
    context.face_horror(ann, create_horror(), RAISE)
    assert (ann.jaded["terror"], ann.distress["terror"]) == (1, 2)
    context.face_horror(fully_jaded, create_horror(severity=5), RAISE)
    assert "jaded?" not in context.events
    ScriptedContext(DREAD, jaded="leave").face_horror(ann, create_horror("trauma"), RAISE)
    assert ann.distress["trauma"] == 0


def test_failure_with_full_boxes_adds_derangement_active_after_encounter(context):
    ann = create_dread_character(distress={"trauma": 3})
    context.face_horror(ann, create_horror("trauma", thing="fall"), FAIL, PASS, 14)
    (derangement,) = ann.derangements
    assert (derangement.name, derangement.fear, derangement.cause) == (
        "nervous",
        "trauma",
        "The fall",
    )
    assert ann.response and not derangement.permanent and not ann.has_derangement()
    context.end_encounter(ann)
    assert ann.has_derangement("nervous") and not ann.active_response


def test_total_of_one_adds_derangement_instead_of_slash(context):
    ann = create_dread_character()
    context.face_horror(ann, create_horror(severity=4), FAIL, FAIL, 2)
    assert ann.derangements[0].permanent and ann.can_act and ann.distress["terror"] == 0


def test_derangement_roll_applies_wounds_but_no_fear_modifiers(context):
    ann, wounded = (
        create_dread_character(hindrances=["yellow"]),
        create_dread_character(wounds=1, edges=["brave"]),
    )
    context.face_horror(ann, create_horror(severity=5), FAIL, PASS, 2)
    context.face_horror(wounded, create_horror(severity=5), FAIL, PASS, 2)
    assert [member.derangements[0].permanent for member in (ann, wounded)] == [False, True]


def test_up_to_four_raises_add_derangement_options():
    context, ann = ScriptedContext(DREAD, derangement="denial"), create_dread_character()
    context.face_horror(ann, create_horror(), DOUBLE_ONE, (6, 6, 6, 6, 5, 1), (1, 2, 3, 4, 5))
    assert [derangement.name for derangement in ann.derangements] == ["denial"]


@pytest.mark.parametrize(
    ("vigor", "expected_status"),
    [(DOUBLE_ONE, "dead"), (FAIL, "coma"), (PASS, "out"), (RAISE, "present")],
)
def test_severe_reaction_status_depends_on_vigor_roll(context, vigor, expected_status):
    ann = create_dread_character()
    context.face_horror(ann, create_horror(), DOUBLE_ONE, DOUBLE_ONE, 2, vigor)
    assert (ann.status, ann.can_act, ann.response) == (expected_status, False, "")
    context.face_horror(ann, create_horror(thing="another"))
    context.end_encounter(ann)
    assert ann.can_act == (expected_status == "present")


def test_benny_is_offered_before_consequences():
    context = ScriptedContext(DREAD, benny="keep")
    context.face_horror(
        create_dread_character(bennies=1), create_horror(), DOUBLE_ONE, DOUBLE_ONE, 2, FAIL
    )
    assert context.events == [
        *("fear_modifiers", "roll", "benny?", "breaks"),
        *("roll", "benny?", "permanent_derangement", "collapses"),
        *("roll", "benny?", "coma"),
    ]


def test_benny_reroll_cancels_critical_failure(context):
    ann = create_dread_character("flashbacks", bennies=3)
    context.face_horror(ann, create_horror(), DOUBLE_ONE, PASS)
    assert (ann.bennies, ann.failed_last_horror, ann.shaken, len(ann.derangements)) == (
        2,
        False,
        False,
        1,
    )


def test_worse_reroll_is_not_kept():
    ann = create_dread_character(bennies=2)
    ScriptedContext(DREAD, benny="spend").face_horror(
        ann, create_horror(), FAIL, DOUBLE_ONE, DOUBLE_ONE
    )
    assert (ann.bennies, ann.distress["terror"], ann.derangements) == (0, 1, [])


def test_extra_has_no_wild_die_and_quits_after_derangement(context):
    porter = create_dread_character(retainer=True, bennies=None)
    context.face_horror(porter, create_horror(), 1, 4, 2)
    assert porter.is_present and porter.bennies == 0
    context.end_encounter(porter)
    assert porter.status == "quit"


def test_calm_ends_response_and_erases_slashes_but_not_crosses(context):
    ann = create_dread_character(
        distress={"terror": 2, "nausea": 1}, jaded={"terror": 1}, active_response="freeze"
    )
    context.run_rule(DREAD.apply_calm, ann, 3)
    assert (ann.active_response, ann.distress["terror"], ann.distress["nausea"]) == ("", 1, 0)


@pytest.mark.parametrize(
    ("fields", "check", "expected"),
    [
        ({}, SkillCheck("wits", "lore"), 0.75),
        (
            {"smarts": parse_trait_die(10), "skills": {"lore": parse_trait_die(4)}},
            SkillCheck("wits", "lore"),
            0.85,
        ),
        ({"skills": {"Lore": parse_trait_die(12)}}, SkillCheck("wits", "lore"), 0.875),
        ({"spirit": parse_trait_die(8)}, SkillCheck("will"), 0.8125),
        ({"spirit": parse_trait_die(8)}, SkillCheck("presence"), 0.8125),
        ({}, SkillCheck("agility", difficulty="easy"), 35 / 36),
        ({}, SkillCheck("agility", difficulty="hard"), 0.258488),
        ({}, SkillCheck("agility", difficulty="incredible"), 0.054784),
        ({"wounds": 1}, SkillCheck("vigor"), 20 / 36),
    ],
)
def test_skill_check_uses_better_of_skill_and_trait(fields, check, expected):
    assert DREAD.get_success_probability(
        create_dread_character(**fields), check, DecisionPolicy()
    ) == pytest.approx(expected, abs=1e-6)


def test_hardship_adds_fatigue_and_third_level_incapacitates(context):
    ann = create_dread_character()
    context.run_rule(DREAD.apply_harm, ann, 1, "exposure", dice=PASS)
    context.run_rule(DREAD.apply_harm, ann, 2, "exposure", dice=FAIL)
    assert (ann.trait_modifier, ann.can_act) == (-2, True)
    context.run_rule(DREAD.apply_harm, ann, 1, "exposure", dice=(5, 5))
    assert not ann.can_act
    context.end_encounter(ann)
    context.run_rule(DREAD.apply_night_rest, ann)
    assert (ann.trait_modifier, ann.can_act) == (0, True)


def test_natural_healing_is_rolled_every_fifth_night(context):
    ann = create_dread_character(wounds=1)
    for _ in range(4):
        context.run_rule(DREAD.apply_night_rest, ann)
    context.run_rule(DREAD.apply_night_rest, ann, dice=(5, 2))
    assert ann.wounds == 0


@pytest.mark.parametrize(("modifier", "expected"), [(-4, 0.258488), (-8, 0.054784), (4, 35 / 36)])
def test_exact_odds_enumerate_explosions_needed_by_modifier(modifier, expected):
    check = SkillCheck("wits", modifier=modifier)
    assert DREAD.get_success_probability(
        create_dread_character(), check, DecisionPolicy()
    ) == pytest.approx(expected, abs=1e-6)


def test_harm_metrics_are_recorded(context):
    context.face_horror(create_dread_character(), create_horror(), DOUBLE_ONE, PASS, 2)
    assert context.metrics == {"checks": 1, "failed": 1, "derangement": 1}
    context.face_horror(
        create_dread_character(), create_horror(), DOUBLE_ONE, DOUBLE_ONE, 2, DOUBLE_ONE
    )
    severe_metrics = {"permanent_derangement": 1, "severe_reaction": 1, "dies": 1}
    assert context.metrics == {"checks": 2, "failed": 2, "derangement": 2, **severe_metrics}
