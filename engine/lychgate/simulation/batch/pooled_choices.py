"""The state of a `PoolPlan` in one batch.

A run can take every `once` choice of a large menu in turn. So the cost of a turn must depend on
the number of distinct shapes of conditions and effects, and not on the number of choices.
"""

from typing import Any

import numpy as np

from lychgate.scenario.expressions.nodes import Expression
from lychgate.scenario.model import Choice
from lychgate.simulation.batch.column_store import ColumnStore
from lychgate.simulation.batch.once_pool import OncePool
from lychgate.simulation.batch.pool_plan import PoolPlan
from lychgate.simulation.batch.state import NO_INDEX, BatchState
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays, group_by_label


class PooledChoices:
    def __init__(self, plan: PoolPlan, batch: BatchState) -> None:
        self.plan, self._batch = plan, batch
        self._store = store = ColumnStore(batch, plan.rows, self._update_readers)
        # By pool or by effect, and then by run: the index of the operands that a template uses.
        self._condition_selections = np.zeros((len(plan.pools), batch.size), np.int32)
        self._effect_selections = np.zeros((len(plan.effects), batch.size), np.int32)
        for pool, selections in zip(plan.pools, self._condition_selections, strict=True):
            store.bind_template(pool.cached_conjuncts, selections)
        for effect, selections in zip(plan.effects, self._effect_selections, strict=True):
            store.bind_template(effect, selections)
        self._merged_counts = {  # by choice index and operand index
            scene_id: np.zeros((len(merged.scene.choices), len(merged.original_ids)), np.int64)
            for scene_id, merged in plan.merged_scenes.items()
        }
        batch.once_pools = [OncePool(len(pool.choice_ids), batch.size) for pool in plan.pools]
        run_indexes = np.arange(batch.size)
        for pool_index, pool in enumerate(plan.pools):
            for member in range(len(pool.choice_ids) if pool.cached_conjuncts.body else 0):
                self._update_members(pool_index, np.full(batch.size, member), run_indexes)

    def count_open_choices(self, pool_index: int, run_indexes: Array) -> Array:
        is_open = self._evaluate_conjuncts(
            self.plan.pools[pool_index].shared_conjuncts, run_indexes
        )
        counts: Array = self._batch.once_pools[pool_index].open_counts.take(run_indexes) * is_open
        return counts

    def take_choices(self, pool_index: int, run_indexes: Array) -> list[tuple[Choice, Array]]:
        """Draw and mark one open choice in each run. Return the runs, grouped by effect."""
        plan, batch = self.plan, self._batch
        members = batch.once_pools[pool_index].draw_members(run_indexes, batch.random)
        choice_ids = members.astype(np.int64) + plan.pools[pool_index].choice_ids.start
        flag_rows = plan.flag_rows.take(choice_ids)
        flag_rows, flagged_runs = filter_arrays(flag_rows != NO_INDEX, flag_rows, run_indexes)
        if len(flagged_runs):
            self._store.write_values(flag_rows, flagged_runs, True)
        groups = []
        for effect_index, positions in group_by_label(
            np.arange(len(run_indexes)), plan.effect_indexes.take(choice_ids), len(plan.effects)
        ):
            group = run_indexes.take(positions)
            operand_indexes = plan.operand_indexes.take(choice_ids.take(positions))
            self._effect_selections[effect_index, group] = operand_indexes
            groups.append((plan.effects[effect_index].body.choice, group))
        return groups

    def count_choice(self, scene_id: str, choice_index: int, run_indexes: Array) -> None:
        """Count a choice outside the pools. One of a merged scene counts for the run's original."""
        if merged := self.plan.merged_scenes.get(scene_id):
            operand_indexes = self._effect_selections[merged.effect_index].take(run_indexes)
            np.add.at(self._merged_counts[scene_id][choice_index], operand_indexes, 1)
        else:
            self._batch.counters.choices_taken[scene_id, choice_index] += len(run_indexes)

    def add_draw_counts(self) -> None:
        """Add the pooled and merged choices to the counters. Call it when the batch is done."""
        choices_taken = self._batch.counters.choices_taken
        counts = (count for pool in self._batch.once_pools for count in pool.draw_counts.tolist())
        for (scene, choice_index, _), count in zip(self.plan.choices, counts, strict=True):
            choices_taken[scene.id, choice_index] += count
        for scene_id, merged in self.plan.merged_scenes.items():
            for choice_index, row in enumerate(self._merged_counts[scene_id].tolist()):
                for original_id, count in zip(merged.original_ids, row, strict=True):
                    choices_taken[original_id, choice_index] += count

    def _update_readers(
        self, rows: Any, run_indexes: Array, old_values: Array, new_values: Array
    ) -> None:
        """Evaluate again the cached conjuncts that a write to `rows` may have changed."""
        plan = self.plan
        for choice_ids, reading_runs in plan.reader_index.iter_readers(
            rows, run_indexes, old_values, new_values
        ):
            for pool_index, positions in group_by_label(
                np.arange(len(choice_ids)), plan.pool_indexes.take(choice_ids), len(plan.pools)
            ):
                members = choice_ids.take(positions) - plan.pools[pool_index].choice_ids.start
                self._update_members(pool_index, members, reading_runs.take(positions))

    def _update_members(self, pool_index: int, members: Array, run_indexes: Array) -> None:
        template = self.plan.pools[pool_index].cached_conjuncts
        self._condition_selections[pool_index, run_indexes] = members
        is_open = np.broadcast_to(
            self._evaluate_conjuncts(template.body, run_indexes), len(members)
        )
        self._batch.once_pools[pool_index].update_members(members, run_indexes, is_open)

    def _evaluate_conjuncts(self, conjuncts: tuple[Expression, ...], run_indexes: Array) -> Any:
        is_true = True
        for conjunct in conjuncts:
            is_true = is_true & self._batch.evaluate_expression(conjunct, run_indexes)
        return is_true
