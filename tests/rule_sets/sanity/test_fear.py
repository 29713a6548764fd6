"""Old-school Sanity outside combat, with scripted dice: loss, scars, morale, spells and checks."""

import pytest

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import get_reaction_modifier, get_score_modifier
from lychgate.rule_sets.sanity.fear import get_loss_dice
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import FAILURE, RAISE, SUCCESS, SkillCheck
from support.scripted_rules import SANITY, ScriptedContext, create_horror, create_sanity_character


@pytest.fixture
def context():
    return ScriptedContext(SANITY)


def test_loss_dice_follow_severity_unless_overridden():
    losses = [str(get_loss_dice(create_horror(severity=severity))) for severity in range(1, 6)]
    assert losses == ["1d2", "1d4", "1d6", "1d8", "1d10"]
    assert get_loss_dice(create_horror(severity=4, weird=True)) == Dice(8, 6)
    stats = (("sanity", SANITY.horror_stats_type(Dice(20))),)
    assert get_loss_dice(create_horror(weird=True, stats=stats)) == Dice(20)


def test_roll_at_or_above_sanity_hits_and_repeats_are_rolled(context):
    ann = create_sanity_character(wisdom=12)
    context.face_horror(ann, create_horror(severity=3), 11)
    assert (ann.sanity, ann.failed_last_horror, ann.response) == (12, False, "")
    context.face_horror(ann, create_horror(severity=3), 12, 4)
    assert (ann.sanity, ann.permanent_sanity, ann.failed_last_horror, ann.response) == (
        8,
        12,
        True,
        "freeze",
    )


def test_missed_horror_still_raises_loss_cap(context):
    ann = create_sanity_character(wisdom=18)
    context.face_horror(ann, create_horror(severity=4, weird=True), 1)
    for _ in range(3):
        context.face_horror(ann, create_horror(severity=3), 20, 6)
    assert ann.sanity == 18 - 14


def test_capped_loss_is_discarded_and_cap_resets_per_encounter(context):
    ann = create_sanity_character()
    context.face_horror(ann, create_horror(), 20, 2)
    context.face_horror(ann, create_horror(), 20, 2)
    context.face_horror(ann, create_horror(severity=5), 1)
    assert ann.sanity == 8
    context.end_encounter(ann)
    context.face_horror(ann, create_horror(), 20, 2)
    context.face_horror(ann, create_horror(), 20, 2)
    assert ann.sanity == 6


def test_zero_sanity_unnerves_and_scars(context):
    ann = create_sanity_character(sanity=2)
    context.face_horror(ann, create_horror("nausea"), 2, 1)
    assert not ann.is_unnerved and not ann.has_scar()
    context.face_horror(ann, create_horror("nausea"), 1, 1)
    assert ann.is_unnerved and ann.has_scar("nausea") and not ann.has_scar("terror")
    assert ann.list_intrusion_kinds() == ["unnerved", "scar_nausea"]
    assert context.run_rule(SANITY.roll_skill_check, ann, SkillCheck("wits"), dice=[12]) == FAILURE


@pytest.mark.parametrize(("second_loss", "scars"), [(1, []), (2, ["regret"])])
def test_encounter_loss_of_four_adds_scar_at_run_end(context, second_loss, scars):
    ann = create_sanity_character(wisdom=18)
    context.face_horror(ann, create_horror("nausea", 3), 20, 2)
    context.face_horror(ann, create_horror("regret", 3), 20, second_loss)
    context.end_encounter(ann)
    context.face_horror(ann, create_horror("terror", 3), 20, 3)
    context.end_encounter(ann)
    assert not ann.has_scar()
    context.run_rule(SANITY.end_run, ann)
    assert ann.scars == scars and context.events.count("scarred") == len(scars)


@pytest.mark.parametrize(("save", "permanent"), [(14, 10), (13, 9)])
def test_deep_shock_occurs_at_minus_six_once_per_encounter(context, save, permanent):
    ann = create_sanity_character(sanity=-4)
    context.face_horror(ann, create_horror(severity=5), 1, 1)
    assert ann.can_act
    context.face_horror(ann, create_horror(severity=5), 1, 1, save)
    assert (ann.can_act, ann.response, ann.permanent_sanity) == (False, "flight", permanent)
    context.face_horror(ann, create_horror(severity=5), 1, 3)
    assert ann.sanity == -9
    context.end_encounter(ann)
    assert ann.can_act
    context.face_horror(ann, create_horror(), 1, 1, 20)
    assert not ann.can_act


def test_cosmic_horror_costs_permanent_sanity_on_miss(context):
    ann = create_sanity_character()
    context.face_horror(ann, create_horror(cosmic=True), 1)
    assert (ann.sanity, ann.permanent_sanity) == (9, 9)


def test_permanent_sanity_stops_at_zero(context):
    ann = create_sanity_character(permanent_sanity=1)
    context.face_horror(ann, create_horror(severity=5, cosmic=True), 1, (4, 4), 1)
    assert (ann.status, ann.permanent_sanity) == ("mad", 0)


@pytest.mark.parametrize(
    ("morale_dice", "expected_status"), [((3, 4), "present"), ((4, 4), "fled")]
)
def test_retainer_checks_morale_after_losing_half_sanity(context, morale_dice, expected_status):
    squire = create_sanity_character(retainer=True, sanity=7)
    context.face_horror(squire, create_horror(severity=5), 20, 3)
    context.face_horror(squire, create_horror(severity=5), 20, 1, morale_dice)
    assert squire.status == expected_status


def test_paralysis_defers_morale_check(context):
    squire = create_sanity_character(retainer=True, paralysed=True)
    context.face_horror(squire, create_horror(severity=5), 20, 6)
    assert squire.is_present
    context.end_encounter(squire, 6, 6)
    assert squire.status == "fled"


def test_score_and_reaction_modifier_tables():
    scores = range(3, 19)
    modifiers = [-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]
    assert [*map(get_score_modifier, scores)] == modifiers
    reactions = [-2, -1, -1, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2]
    assert [*map(get_reaction_modifier, scores)] == reactions


def test_class_derived_stats():
    members = [
        create_sanity_character(class_=name, level=3)
        for name in ("fighter", "cleric", "mage", "thief")
    ]
    assert [fields.death_save for fields in members] == [12, 11, 13, 13]
    assert [fields.hit_points for fields in members] == [18, 14, 10, 10]
    assert [fields.attack_bonus for fields in members] == [3, 1, 1, 1]
    assert create_sanity_character(level=4).death_save == 10


@pytest.mark.parametrize(
    ("difficulty", "target"), [("easy", 7), ("average", 11), ("hard", 15), ("incredible", 19)]
)
def test_skill_check_adds_score_and_skill_and_raises_at_margin_five(context, difficulty, target):
    ann, check = (
        create_sanity_character(intelligence=16, skills=["Lore"]),
        SkillCheck("wits", "lore", difficulty),
    )
    results = [
        context.run_rule(SANITY.roll_skill_check, ann, check, dice=[target + offset])
        for offset in (-5, -4, 0, 1)
    ]
    assert results == [FAILURE, SUCCESS, SUCCESS, RAISE]
    assert SANITY.get_success_probability(ann, check, DecisionPolicy()) == pytest.approx(
        (25 - target) / 20
    )


def test_harm_healing_calm_and_night_rest(context):
    ann = create_sanity_character(sanity=1)
    context.run_rule(SANITY.apply_harm, ann, 2, "poison", dice=[12])
    assert ann.damage == 0
    context.run_rule(SANITY.apply_harm, ann, 2, "poison", dice=[11, 3, 3])
    context.run_rule(SANITY.apply_healing, ann, 1, dice=[2])
    context.run_rule(SANITY.apply_night_rest, ann, dice=[1])
    context.run_rule(SANITY.apply_calm, ann, 2, dice=[6, 6])
    assert (ann.damage, ann.sanity) == (3, 10)
    context.run_rule(SANITY.apply_harm, ann, 2, None, dice=[3, 2])
    assert ann.status == "dead"
