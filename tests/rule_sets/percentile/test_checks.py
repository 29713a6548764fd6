"""Skill checks, Luck, pushed rolls and skill improvement."""

from collections import Counter
from copy import deepcopy

import pytest

from lychgate.dice.enumeration import EnumeratingSource
from lychgate.rules.context import RuleContext
from lychgate.rules.types import FAILURE, RAISE, SUCCESS, SkillCheck
from lychgate.runtime.default_answers import get_decision_policy
from support.percentile_rules import PERCENTILE, create_investigator
from support.scripted_rules import ScriptedContext


def roll_check(member, check, *dice, luck="keep", push="let it stand"):
    context = ScriptedContext(PERCENTILE, luck=luck, push=push)
    return context.run_rule(PERCENTILE.roll_skill_check, member, check, dice=dice)


@pytest.mark.parametrize(
    ("difficulty", "dice", "expected_result"),
    [
        ("average", [61], FAILURE),
        ("average", [60], SUCCESS),
        ("average", [30], RAISE),
        ("hard", [31], FAILURE),
        ("hard", [13], SUCCESS),
        ("hard", [12], RAISE),
        ("incredible", [13], FAILURE),
        ("incredible", [2], SUCCESS),
        ("incredible", [1], RAISE),
        ("easy", [95, 5], SUCCESS),
        ("easy", [90, 10], FAILURE),
    ],
)
def test_grades(difficulty, dice, expected_result):
    member = create_investigator(skills={"Spot Hidden": 60})
    assert roll_check(member, SkillCheck("wits", "notice", difficulty), *dice) == expected_result


@pytest.mark.parametrize(
    ("face", "house_rules", "expected"),
    [
        (70, {}, (SUCCESS, 79)),
        (100, {}, (FAILURE, 99)),
        (70, {"luck_spends": False}, (FAILURE, 99)),
    ],
)
def test_luck_buys_a_failure_point_for_point(face, house_rules, expected):
    member = create_investigator(luck=99, house_rules=house_rules)
    assert (roll_check(member, SkillCheck("wits"), face, luck="spend"), member.luck) == expected


def test_luck_cannot_be_overspent():
    assert roll_check(create_investigator(luck=4), SkillCheck("wits"), 55, luck="spend") == FAILURE


@pytest.mark.parametrize(("trait", "expected"), [("will", (47, 7, 0)), ("agility", (50, 10, 3))])
def test_failed_push_has_a_price(trait, expected):
    member = create_investigator()
    assert roll_check(member, SkillCheck(trait), 70, 51, 3, push="push") == FAILURE
    assert (member.sanity, member.daily_margin, member.damage) == expected


def test_house_rule_forbids_pushing():
    member = create_investigator(house_rules={"pushed_rolls": False})
    assert roll_check(member, SkillCheck("will"), 70, push="push") == FAILURE


@pytest.mark.parametrize(("dice", "expected_value"), [([60], 60), ([61, 7], 67)])
def test_successful_skill_improves_on_a_roll_above_it(dice, expected_value):
    member = create_investigator(skills={"notice": 60, "lore": 20})
    roll_check(member, SkillCheck("wits", "notice"), 40)
    ScriptedContext(PERCENTILE).run_rule(PERCENTILE.end_run, member, dice=dice)
    assert member.skills == {"notice": expected_value, "lore": 20}


@pytest.mark.parametrize(
    ("difficulty", "luck", "strategies"),
    [
        ("average", 4, {}),
        ("average", 7, {"luck": "always", "push": "always"}),
        ("hard", 30, {"luck": "always", "push": "never"}),
        ("easy", 50, {"push": "never"}),
    ],
)
def test_tracing_merges_faces_without_changing_the_distribution(difficulty, luck, strategies):
    def compute_distribution(is_traced):
        source, probabilities = EnumeratingSource(), Counter()
        context = RuleContext(source, get_decision_policy(strategies))
        context.is_traced = is_traced

        def run_path():
            member = deepcopy(initial_member)
            check = SkillCheck("will", difficulty=difficulty)
            result = context.apply_rule(PERCENTILE.roll_skill_check, member, check)
            return result, member.luck, member.sanity

        for outcome, probability in source.enumerate_paths(run_path):
            probabilities[outcome] += probability
        return probabilities

    initial_member = create_investigator(power=90, luck=luck)
    assert compute_distribution(True) == pytest.approx(compute_distribution(False))
