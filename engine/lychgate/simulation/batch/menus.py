"""Selects one choice of a menu in each run, by the weights of the batch's policy."""

from collections.abc import Collection
from typing import Any

import numpy as np

from lychgate.runtime.checks import get_previewable_check
from lychgate.scenario.model import Choice, Scene
from lychgate.scenario.role_usage import RoleUsage
from lychgate.simulation.batch import checks
from lychgate.simulation.batch.balking import BatchMenuBalking
from lychgate.simulation.batch.choice_effects import CopiedChoice
from lychgate.simulation.batch.pool_plan import PoolPlan
from lychgate.simulation.batch.pooled_choices import PooledChoices
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.outcome_tables.arrays import Array, group_by_label


class MenuPlan:
    """The static grouping of one scene's choices, by their indexes. All batches share it."""

    def __init__(
        self,
        scene: Scene,
        pool_plan: PoolPlan,
        queried_choices: Collection[tuple[str, ...]],
        role_usage: RoleUsage,
    ) -> None:
        """`queried_choices` holds the arguments of each `chosen` query."""
        self.scene = scene
        self.balking = BatchMenuBalking(scene, role_usage)
        self.has_unconditional_choice = any(
            choice.condition is None and not choice.once for choice in scene.choices
        )
        self.pool_indexes = pool_plan.pool_indexes_by_scene[scene.id]
        pools = [
            [pool_plan.choices[choice_id] for choice_id in pool_plan.pools[index].choice_ids]
            for index in self.pool_indexes
        ]
        self.first_pooled_choices = [pool[0].choice for pool in pools]
        pooled_indexes = {entry.choice_index for pool in pools for entry in pool}
        self.single_indexes = [
            index for index in range(len(scene.choices)) if index not in pooled_indexes
        ]
        # By choice index: the arguments of `get_choice_flags`, if the flags are ever read.
        self.flag_keys: dict[int, tuple[str, ...]] = {}
        for index, choice in enumerate(scene.choices):
            if isinstance(choice, CopiedChoice) and choice.flag:
                self.flag_keys[index] = choice.flag.arguments
            elif choice.once or (scene.written_id, choice.key) in queried_choices:
                self.flag_keys[index] = scene.written_id, choice.key


def select_choices(
    plan: MenuPlan, batch: BatchState, pooled_choices: PooledChoices, run_indexes: Array
) -> Array:
    """Draw an index into `plan.single_indexes` followed by the pools, or NO_INDEX, for each run."""
    scene = plan.scene
    weights: list[Any] = []
    refusals = {}
    for index in plan.single_indexes:
        choice = scene.choices[index]
        is_open = batch.evaluate_condition(choice.condition, run_indexes)
        if choice.once:
            is_taken = batch.get_choice_flags(*plan.flag_keys[index]).take(run_indexes)
            is_open = is_open & ~is_taken
        is_excluded = None
        if balk_plan := plan.balking.build_plan(choice, batch, run_indexes):
            refusals[len(weights)] = balk_plan.is_refused
            is_excluded = np.array(balk_plan.must_wait)
        weights.append(_get_policy_weight(choice, batch, run_indexes, is_excluded) * is_open)
    for pool_index, choice in zip(plan.pool_indexes, plan.first_pooled_choices, strict=True):
        open_counts = pooled_choices.count_open_choices(pool_index, run_indexes)
        weights.append(_get_policy_weight(choice, batch, run_indexes) * open_counts)
    if plan.balking.has_themed_choices:
        plan.balking.lock_refused_choices(weights, refusals, batch, run_indexes)
    return batch.draw_weighted_indexes(weights, len(run_indexes))


def record_choices(
    plan: MenuPlan,
    batch: BatchState,
    pooled_choices: PooledChoices,
    run_indexes: Array,
    selections: Array,
) -> list[tuple[Choice, Array]]:
    """Count and mark the result of `select_choices`. Return the runs, grouped by effect."""
    scene, single_count = plan.scene, len(plan.single_indexes)
    groups = []
    for selection, group in group_by_label(
        run_indexes, selections, single_count + len(plan.pool_indexes)
    ):
        if selection >= single_count:
            pool_index = plan.pool_indexes[selection - single_count]
            groups += pooled_choices.take_choices(pool_index, group)
            continue
        index = plan.single_indexes[selection]
        pooled_choices.count_choice(scene.id, index, group)
        if index in plan.flag_keys:
            batch.get_choice_flags(*plan.flag_keys[index])[group] = True
        groups.append((scene.choices[index], group))
    return groups


def _get_policy_weight(
    choice: Choice, batch: BatchState, run_indexes: Array, is_excluded: Array | None = None
) -> Any:
    check_exit = batch.autoplay.uses_success_probability and get_previewable_check(choice)
    probability = (
        checks.get_success_probability(check_exit, batch, run_indexes, is_excluded)
        if check_exit
        else None
    )
    return batch.autoplay.get_choice_weight(choice.risk, probability)
