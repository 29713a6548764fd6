"""Skill checks: the d100 roll of a scenario's `test`, Luck spends, pushed rolls and exact odds."""

from functools import lru_cache

from lychgate.rule_sets.percentile.character import (
    CHARACTERISTIC_BY_TRAIT,
    MAX_PERCENTAGE,
    PUSH_PRICE_DICE,
    PercentileCharacter,
)
from lychgate.rule_sets.percentile.decisions import (
    ACCEPT,
    KEEP,
    LUCK_DECISION,
    MAX_ADVISED_LUCK_COST,
    PUSH,
    PUSH_DECISION,
    SPEND,
)
from lychgate.rule_sets.percentile.fear import lose_sanity
from lychgate.rule_sets.percentile.health import apply_strain
from lychgate.rule_sets.percentile.rolls import (
    EXTREME,
    FAILED,
    FUMBLE,
    HARD,
    REGULAR,
    Roll,
    RollSpec,
    get_roll_probability,
    roll_d100,
)
from lychgate.rule_sets.percentile.skills import get_canonical_key
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision, DecisionPolicy
from lychgate.rules.types import FAILURE, RAISE, SUCCESS, SkillCheck

POINTS_PER_MODIFIER = 10
MIN_ADVISED_PUSH_PROBABILITY = 0.6
_GRADE_BY_DIFFICULTY = {"easy": REGULAR, "average": REGULAR, "hard": HARD, "incredible": EXTREME}
_PHYSICAL_TRAITS = ("strength", "agility", "vigor")


def roll_skill_check(context: RuleContext, member: PercentileCharacter, check: SkillCheck) -> int:
    spec, purpose = _get_roll_spec(member, check), f"test of {check.skill or check.trait}"
    grades = (FAILED, spec.required_grade, spec.required_grade + 1)
    luck = _get_spendable_luck(context, member)
    roll = roll_d100(context, member, purpose, spec, grades, luck)
    if roll.is_success:
        return _record_success(context, member, check, roll)
    if roll.grade == FUMBLE or member.is_in_bout:
        return FAILURE
    cost = roll.face - spec.target
    if cost <= luck and context.request_decision(_build_luck_decision(member, cost, luck)) == SPEND:
        context.emit_event("spends_luck", member, cost=cost, left=luck - cost)
        context.queue_rule(subtract_luck, member, cost)
        return SUCCESS
    if not member.house_rules.pushed_rolls:
        return FAILURE
    is_physical = check.trait in _PHYSICAL_TRAITS
    if context.request_decision(_build_push_decision(member, spec, is_physical)) != PUSH:
        return FAILURE
    roll = roll_d100(context, member, f"pushed {purpose}", spec, grades[1:])
    if roll.is_success:
        return _record_success(context, member, check, roll)
    context.queue_rule(pay_for_push, member, is_physical)
    return FAILURE


def get_success_probability(
    member: PercentileCharacter, check: SkillCheck, policy: DecisionPolicy
) -> float:
    return get_roll_probability(_get_roll_spec(member, check))


def _get_roll_spec(member: PercentileCharacter, check: SkillCheck) -> RollSpec:
    is_lore = get_canonical_key(check.skill) == "lore"
    characteristic = "education" if is_lore else CHARACTERISTIC_BY_TRAIT[check.trait]
    value = member.get_skill_value(check.skill, getattr(member, characteristic))
    return RollSpec(
        max(0, value + POINTS_PER_MODIFIER * check.modifier),
        _GRADE_BY_DIFFICULTY[check.difficulty],
        (check.difficulty == "easy") - _has_penalty_die(member, check.trait),
    )


def _has_penalty_die(member: PercentileCharacter, trait: str) -> bool:
    if member.is_in_bout:
        return True
    if trait in _PHYSICAL_TRAITS:
        return member.major_wound
    return member.is_insane and bool(member.mania if trait == "wits" else member.phobia)


def _record_success(
    context: RuleContext, member: PercentileCharacter, check: SkillCheck, roll: Roll
) -> int:
    mark_skill(context, member, check.skill)
    return RAISE if roll.grade > roll.spec.required_grade else SUCCESS


def mark_skill(context: RuleContext, member: PercentileCharacter, skill: str) -> None:
    """Mark `skill` for improvement at the end of the run, if the sheet lists it."""
    if name := member.find_skill_name(skill):
        context.queue_rule(_add_successful_skill, member, name)


def _add_successful_skill(context: RuleContext, member: PercentileCharacter, name: str) -> None:
    if name not in member.successful_skills:
        member.successful_skills.append(name)


def _get_spendable_luck(context: RuleContext, member: PercentileCharacter) -> int:
    """Return `luck`. Tracing caps it at what the policy would pay, which merges table rows."""
    if not member.house_rules.luck_spends:
        return 0
    if not context.is_traced:
        return member.luck
    limit = _find_policy_luck_limit(context.policy)
    return limit and min(
        limit, member.advised_luck_limit if limit <= MAX_ADVISED_LUCK_COST else member.luck
    )


@lru_cache(maxsize=16)
def _find_policy_luck_limit(policy: DecisionPolicy) -> int:
    """Return the highest cost that `policy` pays. A Luck strategy reads only the cost."""
    return max(
        cost * (policy.choose_option(_build_luck_decision(None, cost, cost)) == SPEND)
        for cost in range(1, MAX_PERCENTAGE)
    )


def _build_luck_decision(member: PercentileCharacter | None, cost: int, luck: int) -> Decision:
    return Decision(
        LUCK_DECISION.kind,
        "{name} fails by {cost}, and has {luck} Luck. Buy the success?",
        {SPEND: f"Spend {cost} Luck, leaving {luck - cost}", KEEP: "Keep the Luck"},
        SPEND if cost <= MAX_ADVISED_LUCK_COST else KEEP,
        member,
        text_values={"cost": cost, "luck": luck},
    )


def subtract_luck(context: RuleContext, member: PercentileCharacter, cost: int) -> None:
    member.luck -= cost


def _build_push_decision(
    member: PercentileCharacter, spec: RollSpec, is_physical: bool
) -> Decision:
    probability = get_roll_probability(spec)
    is_advised = probability >= MIN_ADVISED_PUSH_PROBABILITY and (
        member.can_risk_injury if is_physical else member.can_risk_sanity
    )
    return Decision(
        PUSH_DECISION.kind,
        "{name} can push the roll. A second failure also costs {dice} {resource}.",
        {PUSH: "Push it, and roll again", ACCEPT: "Let the failure stand"},
        PUSH if is_advised else ACCEPT,
        member,
        text_values={
            "dice": PUSH_PRICE_DICE,
            "resource": "hit points" if is_physical else "Sanity",
        },
        odds={PUSH: (probability, f"{spec.target} or under")},
    )


def pay_for_push(context: RuleContext, member: PercentileCharacter, is_physical: bool) -> None:
    context.emit_event("push_fails", member)
    amount = context.get_player_dice(member, "the price of pushing").roll_dice(PUSH_PRICE_DICE)
    context.queue_rule(apply_strain if is_physical else lose_sanity, member, amount)
