"""Rolls `test` exits and computes their success probability. Mirrors `runtime/checks.py`."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from lychgate.rules.character import Character
from lychgate.rules.common_rules import get_group_result, get_group_success_probability
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.responses import FREEZE_PENALTY
from lychgate.rules.themes import MAX_TRIGGER_DEPTH
from lychgate.rules.triggers import apply_trigger_penalty, get_present_depth
from lychgate.rules.types import FAILURE, SkillCheck
from lychgate.runtime.checks import bind_modifier, clamp_modifier
from lychgate.scenario.model import EACH, LEADER, PARTY, RANDOM, CheckExit
from lychgate.simulation.batch.state import (
    IS_PRESENT,
    NO_INDEX,
    BatchState,
    get_present_target_weight,
)
from lychgate.simulation.outcome_tables.arrays import Array, group_by_label

_ABSENT = -1
_CAN_ACT = attrgetter("can_act")


def roll_check(check_exit: CheckExit, batch: BatchState, run_indexes: Array) -> Array:
    """Return FAILURE, SUCCESS or RAISE for each run, and assign the exit's role."""
    if check_exit.modifier is not None:
        return _apply_by_modifier(
            lambda bound_exit, mask: roll_check(bound_exit, batch, run_indexes[mask]),
            np.int64,
            check_exit,
            batch,
            run_indexes,
        )
    batch.set_harm_source("a test")
    if check_exit.who == EACH:
        character_indexes = batch.characters.get_character_indexes(run_indexes)
        member_results = _roll_member_checks(
            check_exit, batch, run_indexes, character_indexes.ravel()
        ).reshape(character_indexes.shape)
        rolled, failed = member_results != _ABSENT, member_results == FAILURE
        member_indexes = np.where(failed.any(axis=0), failed.argmax(axis=0), rolled.argmax(axis=0))
        has_roller = rolled.any(axis=0)
        results: Array = get_group_result(
            (member_results > FAILURE).sum(axis=0), rolled.sum(axis=0), check_exit.need
        )
    else:
        member_indexes = _choose_rollers(check_exit, batch, run_indexes)
        assigned_indexes, character_indexes = batch.locate_members(member_indexes, run_indexes)
        results = np.full(len(run_indexes), _ABSENT)
        if len(assigned_indexes):
            results[assigned_indexes] = _roll_member_checks(
                check_exit, batch, run_indexes, character_indexes
            )
        has_roller = results != _ABSENT
        results[~has_roller] = FAILURE
    if check_exit.role:
        batch.roles[check_exit.role][run_indexes[has_roller]] = member_indexes[has_roller]
    return results


def get_success_probability(
    check_exit: CheckExit, batch: BatchState, run_indexes: Array, is_excluded: Array | None = None
) -> Any:
    """`is_excluded` marks, by member and run, those who are to be treated as absent."""
    if check_exit.modifier is not None:
        return _apply_by_modifier(
            lambda bound_exit, mask: get_success_probability(
                bound_exit,
                batch,
                run_indexes[mask],
                None if is_excluded is None else is_excluded[:, mask],
            ),
            float,
            check_exit,
            batch,
            run_indexes,
        )

    def exclude_members(values: Array) -> Array:
        return values if is_excluded is None else values * ~is_excluded

    probabilities = exclude_members(get_member_probabilities(check_exit, batch, run_indexes))
    if check_exit.who == EACH:
        roller_counts = exclude_members(batch.query_members(run_indexes, IS_PRESENT)).sum(axis=0)
        return get_group_success_probability(probabilities, roller_counts, check_exit.need)
    if check_exit.who == RANDOM:
        weights = exclude_members(batch.query_members(run_indexes, get_present_target_weight))
        return (weights * probabilities).sum(axis=0) / np.maximum(1, weights.sum(axis=0))
    if check_exit.who == PARTY:
        if batch.responses.get_role_priorities(run_indexes) is not None:
            can_roll = exclude_members(batch.query_members(run_indexes, _CAN_ACT))
            probabilities = probabilities * batch.responses.narrow_candidates(can_roll, run_indexes)
        return probabilities.max(axis=0)
    if check_exit.who == LEADER and is_excluded is not None:
        priorities = batch.query_members(run_indexes, Character.get_leader_priority)
        member_indexes = np.where(is_excluded, priorities.max() + 1, priorities).argmin(axis=0)
    else:
        member_indexes = batch.get_role_holders(check_exit.who, run_indexes)
    return probabilities[member_indexes, np.arange(len(run_indexes))] * (member_indexes != NO_INDEX)


def get_member_probabilities(check_exit: CheckExit, batch: BatchState, run_indexes: Array) -> Array:
    """Return the probability of success, with a row for each member."""
    return _query_with_check(_get_member_probability, check_exit, batch, run_indexes)


def _query_with_check(
    query: Callable[..., float], check_exit: CheckExit, batch: BatchState, run_indexes: Array
) -> Array:
    characters, get_probability = batch.characters, batch.rule_set.get_success_probability
    return _apply_by_penalty(
        lambda check, indexes: characters.query_characters(
            indexes, query, get_probability, check, characters.table_cache.policy
        ),
        check_exit,
        batch,
        characters.get_character_indexes(run_indexes),
    )


def _apply_by_penalty(
    function: Callable[[SkillCheck, Array], Array],
    check_exit: CheckExit,
    batch: BatchState,
    character_indexes: Array,
) -> Array:
    """Call `function` for each penalty from a trigger or Freeze, with the check so penalized."""
    indexes = character_indexes.ravel()
    penalties = batch.responses.get_check_penalties(indexes)
    if check_exit.themes:
        depths = batch.characters.query_characters(indexes, get_present_depth, check_exit.themes)
        penalties = depths if penalties is None else penalties + depths
    if penalties is None or not penalties.any():
        return function(check_exit.check, character_indexes)
    label_count = MAX_TRIGGER_DEPTH + FREEZE_PENALTY + 1
    groups = group_by_label(np.arange(len(indexes)), penalties, label_count)
    parts = [
        function(apply_trigger_penalty(check_exit.check, penalty), indexes.take(positions))
        for penalty, positions in groups
    ]
    results = np.empty(len(indexes), np.result_type(*parts))
    for (_, positions), part in zip(groups, parts, strict=True):
        results[positions] = part
    return results.reshape(character_indexes.shape)


def _apply_by_modifier(
    function: Callable[[CheckExit, Array], Any],
    dtype: Any,
    check_exit: CheckExit,
    batch: BatchState,
    run_indexes: Array,
) -> Array:
    """Call `function` for each value of `check_exit.modifier`, with a mask of its runs."""
    assert check_exit.modifier is not None
    values = clamp_modifier(batch.evaluate_expression(check_exit.modifier, run_indexes))
    modifiers = np.broadcast_to(values, len(run_indexes))
    results = np.empty(len(run_indexes), dtype)
    for modifier in set(modifiers.tolist()):
        mask = modifiers == modifier
        results[mask] = function(bind_modifier(check_exit, modifier), mask)
    return results


def _choose_rollers(check_exit: CheckExit, batch: BatchState, run_indexes: Array) -> Array:
    if check_exit.who == RANDOM:
        return batch.draw_member_indexes(
            batch.query_members(run_indexes, get_present_target_weight)
        )
    if check_exit.who == PARTY:
        priorities = _query_with_check(_get_roller_priority, check_exit, batch, run_indexes)
        if (role_priorities := batch.responses.get_role_priorities(run_indexes)) is not None:
            # A probability adds at most 1, so steps of 2 outrank it.
            can_act = batch.query_members(run_indexes, _CAN_ACT)
            is_present = batch.query_members(run_indexes, IS_PRESENT)
            priorities = priorities + 2 * is_present * (role_priorities + 3 * can_act)
        best_indexes: Array = priorities.argmax(axis=0)
        return best_indexes
    return batch.get_role_holders(check_exit.who, run_indexes)


def _roll_member_checks(
    check_exit: CheckExit, batch: BatchState, run_indexes: Array, character_indexes: Array
) -> Array:
    def roll_members(check: SkillCheck, indexes: Array) -> Array:
        call = _roll_member_check, batch.rule_set.roll_skill_check, check
        outcomes = batch.apply_rule(run_indexes, indexes, *call)
        return batch.characters.table_cache.get_table(*call).results.take(outcomes)

    return _apply_by_penalty(roll_members, check_exit, batch, character_indexes)


def _roll_member_check(
    context: RuleContext, member: Character, roll_skill_check: Callable[..., int], check: SkillCheck
) -> int:
    if not member.is_present:
        return _ABSENT
    return roll_skill_check(context, member, check) if member.can_act else FAILURE


def _get_member_probability(
    member: Character,
    get_probability: Callable[..., float],
    check: SkillCheck,
    policy: DecisionPolicy,
) -> float:
    return float(get_probability(member, check, policy)) if member.can_act else 0.0


def _get_roller_priority(
    member: Character,
    get_probability: Callable[..., float],
    check: SkillCheck,
    policy: DecisionPolicy,
) -> float:
    """Rank members: the best who can act rolls for the party, or else the first present."""
    return (
        member.is_present
        + member.can_act
        + round(_get_member_probability(member, get_probability, check, policy), 9)
    )
