"""Each house rule of old-school Sanity, and the free recovery of downtime, with scripted dice."""

import pytest

from lychgate.rule_sets.sanity.house_rules import SanityHouseRules
from support.scripted_rules import SANITY, ScriptedContext, create_horror, create_sanity_character

D6_HORROR = create_horror(severity=3)
COSMIC_HORROR = create_horror(severity=1, cosmic=True)


@pytest.fixture
def context():
    return ScriptedContext(SANITY)


def create_member(sanity=10, **house_rules):
    return create_sanity_character(sanity=sanity, house_rules=SanityHouseRules(**house_rules))


@pytest.mark.parametrize(("encounter_cap", "expected_sanity"), [(True, 4), (False, 1)])
def test_encounter_cap(context, encounter_cap, expected_sanity):
    ann = create_member(encounter_cap=encounter_cap)
    context.face_horror(ann, D6_HORROR, 20, 5)
    context.face_horror(ann, D6_HORROR, 20, 4)
    assert ann.sanity == expected_sanity
    assert ("at most" in str(SANITY.build_sheet_view(ann).sections["Mind"])) == encounter_cap


def test_minimum_loss_applies_to_a_miss_and_to_a_low_roll_within_the_cap(context):
    ann = create_member(minimum_loss=2)
    context.face_horror(ann, D6_HORROR, 1)
    assert (ann.sanity, ann.failed_last_horror, context.metrics["failed"]) == (8, False, 0)
    context.face_horror(ann, D6_HORROR, 20, 1)
    assert ann.sanity == 6
    for _ in range(2):
        context.face_horror(ann, D6_HORROR, 1)
    assert (ann.sanity, context.metrics["loss"]) == (4, 6)


def test_minimum_loss_is_limited_by_the_dice_and_can_unnerve(context):
    ann = create_member(2, minimum_loss=5, encounter_cap=False)
    context.face_horror(ann, create_horror(severity=1), 1)
    assert (ann.sanity, context.metrics["unnerved"]) == (0, 1)


@pytest.mark.parametrize(("loss", "save_dice"), [(2, []), (3, [20])])
def test_shock_threshold(context, loss, save_dice):
    ann = create_member(1, shock_threshold=-2)
    context.face_horror(ann, D6_HORROR, 20, loss, *save_dice)
    assert ann.deep_shocked == bool(save_dice)


@pytest.mark.parametrize(
    ("shock_effect", "expected"),
    [
        ("cower", ("present", False, "flight", 0)),
        ("flee", ("fled", False, "flight", 1)),
        ("act", ("present", True, "freeze", 0)),
    ],
)
def test_shock_effect_spares_no_permanent_loss(context, shock_effect, expected):
    ann = create_member(-5, shock_effect=shock_effect)
    context.face_horror(ann, COSMIC_HORROR, 20, 1, 1, 1)
    assert (ann.status, ann.can_act, ann.response, context.metrics["flees"]) == expected
    assert (ann.permanent_sanity, context.metrics["deep_shock"]) == (8, 1)


def test_paralysed_member_does_not_flee(context):
    ann = create_member(-5, shock_effect="flee")
    ann.paralysed = True
    context.face_horror(ann, D6_HORROR, 20, 1, 20)
    assert ann.is_present


def test_shock_derangement_hinders_the_save_and_lasts_until_treated(context):
    ann = create_member(-5, shock_derangement=True)
    context.face_horror(ann, D6_HORROR, 20, 1, 5, 14)  # 14 − 2 − 1 misses the save of 12
    assert (ann.derangements, ann.permanent_sanity) == (["nightmares"], 9)
    assert ann.has_derangement("nightmares") and not ann.has_derangement("angst")
    assert "Nightmares" in [symptom.source for symptom in ann.list_symptoms()]
    context.end_encounter(ann)
    context.face_horror(ann, D6_HORROR, 20, 1, 5, 15)
    assert (ann.derangements, ann.permanent_sanity) == (["nightmares"], 9)
    context.run_activity(ann, "Treat Nightmares")
    assert (ann.has_derangement(), ann.d20_modifier) == (False, -2)


@pytest.mark.parametrize(("is_enabled", "expected"), [(True, 9), (False, 10)])
def test_cosmic_permanent_loss(context, is_enabled, expected):
    ann = create_member(cosmic_permanent_loss=is_enabled)
    context.face_horror(ann, COSMIC_HORROR, 1)
    assert ann.permanent_sanity == expected


def test_roll_under_holds_at_current_sanity(context):
    ann = create_member(roll_under=True)
    context.face_horror(ann, D6_HORROR, 10)
    assert (ann.sanity, ann.failed_last_horror) == (10, False)
    context.face_horror(ann, D6_HORROR, 11, 3)
    assert (ann.sanity, ann.failed_last_horror) == (7, True)


@pytest.mark.parametrize(
    ("recovery", "sanity", "days", "expected"),
    [("paid", -41, 10, 0), ("paid", -1, 10, 1), ("paid", 3, 0, 3), ("full", -41, 0, 10)],
)
def test_end_of_downtime(context, recovery, sanity, days, expected):
    ann = create_member(sanity, recovery=recovery)
    context.run_rule(SANITY.apply_idle_days, ann, days)
    assert ann.sanity == expected


def test_paid_day_counts_from_zero_and_care_step_does_not(context):
    ann, bob = create_member(-8), create_member(-8)
    context.run_activity(ann, "Spend a day", 3)
    context.run_rule(SANITY.apply_care, bob, 1, dice=[3])
    assert (ann.sanity, bob.sanity) == (3, -5)


def test_full_recovery_sells_no_sanity_and_applies_to_care_step(context):
    ann = create_member(-8, recovery="full")
    assert SANITY.list_downtime_activities(ann) == []
    context.run_rule(SANITY.apply_care, ann, 1)
    assert ann.sanity == 10
