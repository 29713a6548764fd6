"""Skill checks: converts a scenario's `SkillCheck` to a d20 roll, and gives its exact odds."""

from lychgate.dice.enumeration import get_probability
from lychgate.rule_sets.sanity.character import (
    SCORE_BY_TRAIT,
    SanityCharacter,
)
from lychgate.rule_sets.sanity.rolls import roll_d20
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import FAILURE, SkillCheck

TARGET_BY_DIFFICULTY = {"easy": 7, "average": 11, "hard": 15, "incredible": 19}
SKILL_BONUS = 2


def roll_skill_check(context: RuleContext, member: SanityCharacter, check: SkillCheck) -> int:
    purpose = f"a test of {check.trait}"
    roll = context.get_player_dice(member, purpose).draw_outcome(
        roll_d20, *_get_check_parameters(member, check)
    )
    context.emit_event("roll", member, purpose=SCORE_BY_TRAIT[check.trait].title(), roll=roll)
    return roll.result


def get_success_probability(
    member: SanityCharacter, check: SkillCheck, policy: DecisionPolicy
) -> float:
    return get_probability(
        lambda roll: roll.result != FAILURE, roll_d20, *_get_check_parameters(member, check)
    )


def _get_check_parameters(member: SanityCharacter, check: SkillCheck) -> tuple[int, int, bool]:
    """Return the `bonus`, `target` and `can_raise` arguments of `roll_d20`."""
    bonus = member.get_trait_modifier(check.trait) + check.modifier + member.d20_modifier
    if check.skill and member.has_skill(check.skill):
        bonus += SKILL_BONUS
    return bonus, TARGET_BY_DIFFICULTY[check.difficulty], True
