"""One record list of every character in a batch, kept beside the packed states.

See `rules/containers.py`. A packed state holds only the counts that rules have asked for.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lychgate.rules.containers import RecordFilter
from lychgate.simulation.outcome_tables.arrays import Array
from lychgate.simulation.outcome_tables.values import NONE_ID, ValueRegistry


class RecordLists:
    def __init__(
        self, values: ValueRegistry, initial_lists: Sequence[list[Any]], run_count: int
    ) -> None:
        """`initial_lists` has a list for each member."""
        self._values = values
        lengths = np.array([len(records) for records in initial_lists], np.int32)
        ids = np.full((len(initial_lists), max(4, lengths.max())), NONE_ID, np.int32)
        for row, records in zip(ids, initial_lists, strict=True):
            row[: len(records)] = values.get_ids(records)
        self._lengths = np.tile(lengths, run_count)
        self._ids = np.tile(ids, (run_count, 1))  # by character index and position
        self._changes: list[Array] = []  # character indexes
        self._seen_change_counts: dict[RecordFilter, int] = {}

    def append_records(self, character_indexes: Array, record_ids: Array) -> None:
        positions = self._lengths.take(character_indexes)
        if positions.max() == self._ids.shape[1]:
            self._ids = np.pad(self._ids, ((0, 0), (0, self._ids.shape[1] // 2)))
        self._ids[character_indexes, positions] = record_ids
        self._lengths[character_indexes] = positions + 1
        self._changes.append(character_indexes)

    def remove_records(self, character_indexes: Array, record_filter: RecordFilter) -> Array:
        """Remove the first match of each character, and return the ids of the removed records."""
        ids = self._ids[character_indexes]
        positions = self._match_records(ids, record_filter).argmax(axis=1)[:, None]
        shifted_ids = np.pad(ids[:, 1:], ((0, 0), (0, 1)))
        is_before = np.arange(ids.shape[1]) < positions
        self._ids[character_indexes] = np.where(is_before, ids, shifted_ids)
        self._lengths[character_indexes] -= 1
        self._changes.append(character_indexes)
        return np.take_along_axis(ids, positions, axis=1)[:, 0]

    def count_changed_records(self, record_filter: RecordFilter) -> tuple[Array, Array] | None:
        """Return the characters changed since the last call for this filter, and their counts."""
        changes = self._changes[self._seen_change_counts.get(record_filter, 0) :]
        if not changes:
            return None
        self._seen_change_counts[record_filter] = len(self._changes)
        character_indexes = np.concatenate(changes)
        matches = self._match_records(self._ids[character_indexes], record_filter)
        return character_indexes, matches.sum(axis=1)

    def _match_records(self, ids: Array, record_filter: RecordFilter) -> Array:
        matches, is_used = np.zeros(ids.shape, bool), ids != NONE_ID
        matches[is_used] = self._values.map_ids(record_filter, ids[is_used].astype(np.int64))
        return matches
