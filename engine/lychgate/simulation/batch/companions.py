"""Applies the rules of `rules/bonds.py` to an array of runs. Mirrors `runtime/companions.py`.

A *member mask* is a boolean array of shape (member count, run count).
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from operator import attrgetter

import numpy as np

from lychgate.rules import bonds
from lychgate.rules.character import MAX_BOND, Character
from lychgate.rules.context import Rule, RuleContext
from lychgate.runtime.companions import CostlyStep, get_loss_place, has_paid_cost, is_shared_horror
from lychgate.scenario import model
from lychgate.scenario.model import LEADER, PARTY, RANDOM, Step
from lychgate.simulation.batch.state import (
    IS_PRESENT,
    NO_INDEX,
    BatchState,
    get_present_target_weight,
    select_runs,
)
from lychgate.simulation.outcome_tables.arrays import Array

_CAN_ACT = attrgetter("can_act")
_HAS_FAILED = attrgetter("failed_last_horror")
_IS_HARDENED = attrgetter("is_hardened")
_IS_RETAINER = attrgetter("retainer")
_STATUS = attrgetter("status")


def execute_bond_step(step: model.BondStep, batch: BatchState, run_indexes: Array) -> None:
    is_subject = _resolve_mask(step.who, batch, run_indexes)
    is_other = _resolve_mask(step.other, batch, run_indexes)
    for index, other in enumerate(batch.party.members):
        remembers, is_mirrored = is_subject & is_other[index], is_other & is_subject[index]
        for mask, cause in ((remembers, step.cause), (is_mirrored & ~remembers, "")):
            _apply_to_mask(
                batch, run_indexes, mask, bonds.change_bond, other.name, step.amount, cause
            )


def _resolve_mask(who: str, batch: BatchState, run_indexes: Array) -> Array:
    if who == PARTY:
        return batch.query_members(run_indexes, IS_PRESENT)
    if who == RANDOM:
        weights = batch.query_members(run_indexes, get_present_target_weight)
        return _to_mask(batch, batch.draw_member_indexes(weights))
    return _to_mask(batch, batch.get_role_holders(who, run_indexes))


def observe_step(step: Step, batch: BatchState, run_indexes: Array) -> AbstractContextManager[None]:
    if batch.scenario.themes:
        if is_shared_horror(step):
            return _observe_shared_horror(batch, run_indexes)
        if isinstance(step, CostlyStep) and step.who in batch.sent_members:
            return _observe_cost(step, batch, run_indexes)
        if isinstance(step, model.RejoinStep) and step.who not in (PARTY, RANDOM, LEADER):
            return _observe_return(step.who, batch, run_indexes)
    return nullcontext()


@contextmanager
def _observe_shared_horror(batch: BatchState, run_indexes: Array) -> Iterator[None]:
    yield
    has_shared_horror = batch.once_flags["shared horror"]
    if not len(run_indexes := select_runs(run_indexes, ~has_shared_horror.take(run_indexes))):
        return
    has_failed = batch.query_members(run_indexes, _HAS_FAILED)
    is_shaken = _keep_first(has_failed & batch.query_members(run_indexes, IS_PRESENT))
    bond = _get_bonds(batch, run_indexes, is_shaken)
    can_help = batch.query_members(run_indexes, _CAN_ACT) & ~has_failed & (bond < MAX_BOND)
    is_helper = _keep_highest(can_help & is_shaken.any(axis=0), bond)
    has_shared_horror[run_indexes] = is_helper.any(axis=0)
    _change_both_bonds(batch, run_indexes, is_helper, is_shaken, 1)


@contextmanager
def _observe_cost(step: CostlyStep, batch: BatchState, run_indexes: Array) -> Iterator[None]:
    sent_members = batch.sent_members[step.who]
    holders = batch.get_role_holders(step.who, run_indexes)
    is_sent = _to_mask(batch, holders) & (holders == sent_members.take(run_indexes))
    if not is_sent.any():
        yield
        return
    is_sent &= batch.query_members(run_indexes, IS_PRESENT)
    is_leader = _resolve_mask(LEADER, batch, run_indexes)
    yield
    has_paid = (is_sent & batch.query_members(run_indexes, has_paid_cost, step.keyword)).any(axis=0)
    if not len(run_indexes := run_indexes[has_paid]):
        return
    is_sent, is_leader = is_sent[:, has_paid], is_leader[:, has_paid]
    sent_members[run_indexes] = NO_INDEX
    is_unmoved = ~batch.has_moved_bond[:, run_indexes]
    is_friend = _get_bonds(batch, run_indexes, is_sent) >= bonds.CLOSE_BOND
    is_friend &= batch.query_members(run_indexes, _CAN_ACT) & ~is_leader
    has_leader_gone = (is_sent & is_leader).any(axis=0)
    moves = (is_sent | (is_friend & ~has_leader_gone)) & is_unmoved
    batch.has_moved_bond[:, run_indexes] |= moves
    relents = batch.query_members(run_indexes, IS_PRESENT) & (moves & is_leader).any(axis=0)
    relents &= _get_bonds(batch, run_indexes, is_leader) < 0
    _change_both_bonds(batch, run_indexes, relents, is_leader, 1)
    _change_both_bonds(batch, run_indexes, moves & ~is_leader, is_leader, -1)


@contextmanager
def _observe_return(role: str, batch: BatchState, run_indexes: Array) -> Iterator[None]:
    is_leader = _resolve_mask(LEADER, batch, run_indexes)
    is_leader &= batch.query_members(run_indexes, IS_PRESENT)
    is_away = batch.query_members(run_indexes, _STATUS) == "away"
    yield
    is_rescued = is_away & _resolve_mask(role, batch, run_indexes)
    _change_both_bonds(batch, run_indexes, is_rescued, is_leader, 1)


def resolve_losses(batch: BatchState, run_indexes: Array) -> None:
    """Only the runs with `has_status_change` can have a newly lost member."""
    run_indexes = select_runs(run_indexes, batch.has_status_change.take(run_indexes))
    batch.has_status_change[run_indexes] = False
    while len(run_indexes):
        if not (is_lost := batch.query_members(run_indexes, bonds.is_newly_lost)).any():
            return
        is_lost = _keep_first(is_lost)
        for index in _list_member_indexes(is_lost):
            _resolve_loss(index, batch, run_indexes[is_lost[index]])
        run_indexes = run_indexes[is_lost.any(axis=0)]


def _resolve_loss(member_index: int, batch: BatchState, run_indexes: Array) -> None:
    is_lost = _to_mask(batch, np.full(len(run_indexes), member_index))
    _apply_to_mask(batch, run_indexes, is_lost, bonds.record_loss, get_loss_place(batch.scenario))
    if not batch.scenario.themes:
        return
    name = batch.party.members[member_index].name
    grieves = batch.query_members(run_indexes, bonds.is_close_and_able, name)
    grieves &= batch.query_members(run_indexes, bonds.is_mourned)[member_index]
    if grieves.any():
        batch.set_harm_source("grief")
        batch.apply_rule(
            run_indexes[grieves.any(axis=0)],
            batch.characters.get_character_indexes(run_indexes)[grieves],
            _queue_grief_rules,
            name,
            batch.rule_set.resolve_horror,
        )


def _queue_grief_rules(
    context: RuleContext, member: Character, name: str, resolve_horror: Rule
) -> None:
    horror, result = bonds.create_grief_horror(name), (member.failed_last_horror, member.response)
    context.queue_rule(resolve_horror, member, horror)
    context.queue_rule(bonds.settle_grief, member, horror.name, *result)


def finish_run(batch: BatchState, run_indexes: Array) -> None:
    resolve_losses(batch, run_indexes)
    if not (batch.scenario.themes and batch.scenario.is_night and len(run_indexes)):
        return
    is_living = batch.query_members(run_indexes, bonds.is_living)
    is_hardened = is_living & batch.query_members(run_indexes, _IS_HARDENED)
    for index in _list_member_indexes(is_hardened):
        group = run_indexes[is_hardened[index]]
        characters = batch.characters
        indexes = characters.get_character_indexes(group)[index]
        bond = np.array(
            [
                characters.query_characters(indexes, bonds.get_bond, other.name)
                for other in batch.party.members
            ]
        )
        is_closest = _keep_highest(is_living[:, is_hardened[index]] & (bond > 0), bond)
        _change_both_bonds(
            batch, group, is_closest, _to_mask(batch, np.full(len(group), index)), -1
        )


def resolve_walkout(batch: BatchState, run_indexes: Array) -> None:
    """Between nights, let the first member who is estranged from all the others quit."""
    for names, positions in batch.group_by_living(run_indexes):
        group = run_indexes.take(positions)
        is_living = batch.query_members(group, bonds.is_living)
        is_retainer = batch.query_members(group, _IS_RETAINER)
        may_quit = is_living & (is_retainer | ((is_living & ~is_retainer).sum(axis=0) > 1))
        quits = _keep_first(may_quit & batch.query_members(group, bonds.is_estranged, names))
        _apply_to_mask(batch, group, quits, bonds.walk_out, names)


def _get_bonds(batch: BatchState, run_indexes: Array, is_other: Array) -> Array:
    """Return each member's bond with the one member of `is_other`, or 0 if it has none."""
    result = np.zeros(is_other.shape, np.int64)
    for index in _list_member_indexes(is_other):
        name, in_group = batch.party.members[index].name, is_other[index]
        result[:, in_group] = batch.query_members(run_indexes[in_group], bonds.get_bond, name)
    return result


def _change_both_bonds(
    batch: BatchState, run_indexes: Array, is_member: Array, is_other: Array, amount: int
) -> None:
    """The two member masks must not overlap."""
    if is_member.any():
        for index, other in enumerate(batch.party.members):
            mask = (is_member & is_other[index]) | (is_other & is_member[index])
            _apply_to_mask(batch, run_indexes, mask, bonds.change_bond, other.name, amount)


def _keep_highest(mask: Array, bond: Array) -> Array:
    return _keep_first(mask & (bond == np.where(mask, bond, -MAX_BOND).max(axis=0)))


def _list_member_indexes(mask: Array) -> list[int]:
    """Return the members that `mask` selects in any run."""
    return [index for index, row in enumerate(mask) if row.any()]


def _to_mask(batch: BatchState, member_indexes: Array) -> Array:
    mask: Array = np.arange(batch.characters.member_count)[:, None] == member_indexes
    return mask


def _keep_first(mask: Array) -> Array:
    first: Array = mask & (mask.cumsum(axis=0) == 1)
    return first


def _apply_to_mask(
    batch: BatchState, run_indexes: Array, mask: Array, rule: Rule, *args: object
) -> None:
    """Apply a rule that opens no encounter, unlike `BatchState.apply_rule`."""
    if mask.any():
        characters = batch.characters
        character_indexes = characters.get_character_indexes(run_indexes)[mask]
        characters.apply_table(characters.table_cache.get_table(rule, *args), character_indexes)
