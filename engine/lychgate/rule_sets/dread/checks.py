"""Skill checks: converts a scenario's `SkillCheck` to a trait roll, and gives its exact odds."""

from lychgate.rule_sets.dread.character import TARGET, DreadCharacter, TraitDie
from lychgate.rule_sets.dread.fear import make_trait_roll
from lychgate.rule_sets.dread.rolls import Stakes, get_roll_parameters, get_successes_probability
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.skills import find_skill, get_skill_key
from lychgate.rules.types import SkillCheck

TARGET_BY_DIFFICULTY = {"easy": TARGET, "average": TARGET, "hard": 8, "incredible": 12}
EASY_BONUS = 2
_CHECK_STAKES = Stakes("a botched attempt")


def roll_skill_check(context: RuleContext, member: DreadCharacter, check: SkillCheck) -> int:
    die, modifier, target = _get_check_parameters(member, check)
    purpose = f"test of {check.skill or check.trait}"
    roll = make_trait_roll(
        context, member, purpose, die, modifier, target=target, stakes=_CHECK_STAKES
    )
    return roll.successes


def get_success_probability(
    member: DreadCharacter, check: SkillCheck, policy: DecisionPolicy
) -> float:
    return get_successes_probability(
        get_roll_parameters(member, *_get_check_parameters(member, check))
    )


def has_major_habit(member: DreadCharacter) -> bool:
    """Return whether `member` has a Major Habit, or two Minor Habits, which count as one."""
    has_major = member.has_hindrance("major_habit") or member.count_effect("major_habit") > 0
    return has_major or _count_minor_habits(member) > 1


def _count_minor_habits(member: DreadCharacter) -> int:
    return (
        member.has_hindrance("habit")
        + member.count_effect("habit")
        - member.count_effect("major_habit")
    )


def _get_check_parameters(member: DreadCharacter, check: SkillCheck) -> tuple[TraitDie, int, int]:
    """Return the die (the better of attribute and skill), the modifier and the target number."""
    skill = get_skill_key(check.skill)
    die = member.get_trait_die(check.trait)
    skill_die = member.skills.get(find_skill(skill, member.skills) or "") if skill else None
    if skill_die and skill_die.maximum > die.maximum:
        die = skill_die
    modifier = check.modifier + (EASY_BONUS if check.difficulty == "easy" else 0)
    if skill == "notice" and member.has_edge("alertness"):
        modifier += 2
    if check.trait == "wits":
        modifier -= member.count_effect("delusional")
    if check.trait == "presence":
        penalty_count = (
            member.has_hindrance("mean")
            + member.count_effect("mood_swings")
            + member.count_effect("sociopath")
        )
        modifier += (
            2 * member.has_edge("charismatic") - 2 * penalty_count - _count_minor_habits(member)
        )
    return die, modifier, TARGET_BY_DIFFICULTY[check.difficulty]
