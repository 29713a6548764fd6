"""Skill checks (a scenario's `test` exits): selects the rollers, rolls, and computes the odds."""

from typing import Any

from msgspec.structs import replace

from lychgate.rules.character import Character
from lychgate.rules.common_rules import get_group_result, get_group_success_probability
from lychgate.rules.triggers import apply_trigger_penalty, find_deepest_theme, get_present_depth
from lychgate.rules.types import FAILURE
from lychgate.runtime import responses
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.scenario.expressions.nodes import OPERATORS, Roll, list_leaves
from lychgate.scenario.model import (
    EACH,
    MAX_CHECK_MODIFIER,
    PARTY,
    RANDOM,
    CheckExit,
    Choice,
    PickStep,
    iter_steps,
)

CHECK_RESULT_NAMES = ("failure", "success", "raise")


def clamp_modifier(modifier: Any) -> Any:
    """Limit an integer or an array to ±MAX_CHECK_MODIFIER."""
    return OPERATORS["max"](-MAX_CHECK_MODIFIER, OPERATORS["min"](MAX_CHECK_MODIFIER, modifier))


def bind_modifier(check_exit: CheckExit, modifier: int) -> CheckExit:
    """Return `check_exit` with the constant `modifier` in place of its expression."""
    return replace(check_exit, check=replace(check_exit.check, modifier=modifier), modifier=None)


def resolve_modifier(check_exit: CheckExit, evaluator: ExpressionEvaluator) -> CheckExit:
    if check_exit.modifier is None:
        return check_exit
    modifier = clamp_modifier(evaluator.evaluate_expression(check_exit.modifier))
    return bind_modifier(check_exit, modifier)


def roll_check(check_exit: CheckExit, evaluator: ExpressionEvaluator) -> str:
    """Roll `check_exit`, assign its role, and return one of `CHECK_RESULT_NAMES`."""
    check_exit = resolve_modifier(check_exit, evaluator)
    rollers = (
        evaluator.resolve_targets(RANDOM)
        if check_exit.who == RANDOM
        else _list_candidates(check_exit, evaluator)
    )
    with evaluator.context.narrator.group_events():
        results = [_roll_member_check(check_exit, member, evaluator) for member in rollers]
    if check_exit.role and rollers:
        evaluator.run.roles[check_exit.role] = rollers[
            results.index(FAILURE) if FAILURE in results else 0
        ].name
    if check_exit.who == EACH:
        success_count = len(results) - results.count(FAILURE)
        return CHECK_RESULT_NAMES[get_group_result(success_count, len(results), check_exit.need)]
    return CHECK_RESULT_NAMES[results[0] if results else FAILURE]


def get_previewable_check(choice: Choice) -> CheckExit | None:
    """Return the check of `choice`, unless its steps pick the roller or its modifier is rolled."""
    check_exit = choice.exit
    if not isinstance(check_exit, CheckExit):
        return None
    if check_exit.modifier and any(
        isinstance(leaf, Roll) for leaf in list_leaves(check_exit.modifier)
    ):
        return None
    picked_roles = (step.role for step in iter_steps(choice.steps) if isinstance(step, PickStep))
    return None if check_exit.who in picked_roles else check_exit


def get_success_probability(check_exit: CheckExit, evaluator: ExpressionEvaluator) -> float:
    """Return the exact probability of success, before any reroll."""
    check_exit = resolve_modifier(check_exit, evaluator)
    candidates = _list_candidates(check_exit, evaluator)
    probabilities = [get_member_probability(check_exit, member, evaluator) for member in candidates]
    if check_exit.who == EACH:
        return float(
            get_group_success_probability(probabilities, len(probabilities), check_exit.need)
        )
    weights = [member.target_weight for member in candidates]
    total = sum(
        weight * probability for weight, probability in zip(weights, probabilities, strict=True)
    )
    return total / sum(weights) if candidates else 0.0


def describe_check(check_exit: CheckExit, evaluator: ExpressionEvaluator) -> str:
    """Return the roller and skill for a menu option, such as 'Bart, notice'."""
    check_exit = resolve_modifier(check_exit, evaluator)
    names = [member.name for member in _list_candidates(check_exit, evaluator)]
    group_label = "everyone" if check_exit.who == EACH else "anyone"
    roller_label = group_label if len(names) > 1 else names[0] if names else "no one"
    return f"{roller_label}, {check_exit.check.skill or check_exit.check.trait}"


def _list_candidates(check_exit: CheckExit, evaluator: ExpressionEvaluator) -> list[Character]:
    """Return the members who may roll. For `party`, that is the best of the most willing."""
    present_members = evaluator.party.list_present()
    if check_exit.who in (EACH, RANDOM):
        return present_members
    if check_exit.who == PARTY and present_members:
        return [
            max(
                present_members,
                key=lambda member: (
                    member.can_act,
                    responses.get_role_priority(evaluator.run, member),
                    round(get_member_probability(check_exit, member, evaluator), 9),
                ),
            )
        ]
    return evaluator.resolve_targets(check_exit.who)


def get_member_probability(
    check_exit: CheckExit, member: Character, evaluator: ExpressionEvaluator
) -> float:
    if not member.can_act:
        return 0.0
    policy = evaluator.context.get_player_policy()
    penalty = get_present_depth(member, check_exit.themes)
    penalty += responses.get_check_penalty(evaluator.run, member)
    check = apply_trigger_penalty(check_exit.check, penalty)
    return evaluator.party.rule_set.get_success_probability(member, check, policy)


def _roll_member_check(
    check_exit: CheckExit, member: Character, evaluator: ExpressionEvaluator
) -> int:
    check = check_exit.check
    if not member.can_act:
        evaluator.context.emit_event("cannot_try", member)
        return FAILURE
    if depth := get_present_depth(member, check_exit.themes):
        check, theme = (
            apply_trigger_penalty(check, depth),
            find_deepest_theme(member, check_exit.themes),
        )
        evaluator.context.emit_event("trigger_penalty", member, theme=theme, depth=depth)
    if penalty := responses.get_check_penalty(evaluator.run, member):
        check = apply_trigger_penalty(check, penalty)
        evaluator.context.emit_event("freeze_penalty", member, penalty=penalty)
    result = evaluator.context.apply_rule(evaluator.party.rule_set.roll_skill_check, member, check)
    evaluator.context.emit_event(
        f"test_{CHECK_RESULT_NAMES[result]}",
        member,
        test=check.skill or check.trait,
    )
    return result
