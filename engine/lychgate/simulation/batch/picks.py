"""Executes a `pick` step for an array of runs. Mirrors `runtime/picks.py`."""

from operator import attrgetter

import numpy as np

from lychgate.party.queries import FITNESS_QUERIES, compute_fitness
from lychgate.rules import bonds
from lychgate.rules.character import Character
from lychgate.scenario.model import PickStep
from lychgate.simulation.batch.state import (
    IS_PRESENT,
    NO_INDEX,
    BatchState,
    get_present_target_weight,
    select_runs,
)
from lychgate.simulation.outcome_tables.arrays import Array

_AVOIDS_ROLES = attrgetter("avoids_roles")
_CAN_ACT = attrgetter("can_act")


def pick_role(step: PickStep, batch: BatchState, run_indexes: Array) -> None:
    run_indexes = select_runs(run_indexes, batch.query_members(run_indexes, IS_PRESENT).any(axis=0))
    if not len(run_indexes):
        return
    candidates = _list_candidates(step, batch, run_indexes)
    weights = candidates * (
        1 if step.ask else batch.query_members(run_indexes, get_present_target_weight)
    )
    if not batch.scenario.themes:
        batch.roles[step.role][run_indexes] = batch.draw_member_indexes(weights)
        return
    is_volunteer = _find_volunteers(candidates, batch, run_indexes)
    holders = batch.draw_member_indexes(weights if step.ask else weights * (1 + is_volunteer))
    batch.roles[step.role][run_indexes] = holders
    is_sent = (candidates.sum(axis=0) > 1) & ~is_volunteer[holders, np.arange(len(holders))]
    batch.sent_members[step.role][run_indexes] = np.where(
        is_sent & bool(step.ask), holders, NO_INDEX
    )


def _list_candidates(step: PickStep, batch: BatchState, run_indexes: Array) -> Array:
    def narrow_candidates(mask: Array) -> Array:
        """Apply `mask` to the candidates, except in runs where that would leave none."""
        matching = candidates & mask
        return np.where(matching.any(axis=0), matching, candidates)

    candidates = batch.query_members(run_indexes, IS_PRESENT)
    member_indexes = np.arange(len(candidates))[:, None]
    allowed = np.ones_like(candidates)
    for role in step.exclude:
        allowed &= member_indexes != batch.get_role_holders(role, run_indexes)
    candidates = narrow_candidates(allowed)
    candidates = narrow_candidates(~batch.query_members(run_indexes, _AVOIDS_ROLES))
    if step.prefer is not None:
        preferred = np.empty_like(candidates)
        for index in range(len(candidates)):
            batch.roles[step.role][run_indexes] = index
            preferred[index] = batch.evaluate_expression(step.prefer, run_indexes)
        candidates = narrow_candidates(preferred)
    return batch.responses.narrow_candidates(candidates, run_indexes)


def _find_volunteers(candidates: Array, batch: BatchState, run_indexes: Array) -> Array:
    health, composure = (batch.query_members(run_indexes, query) for query in FITNESS_QUERIES)
    themes = batch.scenario.get_scene(batch.scene).themes
    depths = [
        batch.query_members(run_indexes, Character.get_trigger_depth, theme) for theme in themes
    ]
    fitness = compute_fitness(health, composure, depths)
    is_volunteer = np.zeros_like(candidates)
    for index, other in enumerate(batch.party.members):
        bond = batch.query_members(run_indexes, bonds.get_bond, other.name)
        is_volunteer |= candidates[index] & bonds.would_volunteer(bond, fitness, fitness[index])
    is_volunteer &= candidates & batch.query_members(run_indexes, _CAN_ACT)
    return is_volunteer
