"""Detects a batch in which no run can end, long before the limit on choices."""

from operator import attrgetter

from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.outcome_tables.arrays import Array

_GET_INJURY = attrgetter("injury")
_MIN_CHOICE_COUNT = 100
_MIN_TOTAL_CHOICES = 100_000  # over the batch, between the two snapshots


class BatchStalledError(Exception):
    """No run has left the loop, but the story state still changes, so one may yet do so."""


class StallDetector:
    """Compares the story state at two choice counts."""

    def __init__(self, batch: BatchState) -> None:
        self._batch = batch
        interval = max(_MIN_CHOICE_COUNT, _MIN_TOTAL_CHOICES // len(batch.run_indexes))
        self.checkpoints = [interval, 2 * interval]  # the choice counts still to be observed
        self._previous_snapshot: object = None

    def observe_checkpoint(self) -> bool:
        """Return whether the state is unchanged since the previous checkpoint."""
        self.checkpoints.pop(0)
        previous, self._previous_snapshot = self._previous_snapshot, self._take_snapshot()
        return previous == self._previous_snapshot

    def _take_snapshot(self) -> object:
        """Return the range of each variable, counter and injury, and the once-flag count."""
        batch = self._batch
        run_indexes = batch.run_indexes
        ranges = [
            {key: _get_range(column.take(run_indexes)) for key, column in columns.items()}
            for columns in (
                batch.variables,
                batch.clocks,
                batch.visits,
                batch.items,
                batch.extra_item_counts,
            )
        ]
        injuries = batch.query_members(run_indexes, _GET_INJURY)
        ranges.append({index: _get_range(row) for index, row in enumerate(injuries)})
        once_columns = [column.take(run_indexes) for column in batch.once_flags.values()]
        once_columns += [pool.draw_counts for pool in batch.once_pools]
        return ranges, sum(int(column.sum()) for column in once_columns)


def _get_range(values: Array) -> tuple[object, object]:
    return values.min(), values.max()
