"""Finds the choices whose cached conjuncts may change when a stored column is written."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays

_VALUE_BITS = 32

# A conjunct changes on any write, or if the old or new value is equal to its constant, or if its
# constant is between them.
ReadKind = Literal["any", "equality", "order"]


class Reader(NamedTuple):
    kind: ReadKind
    row: int
    constant: int  # 0 for the kind "any"
    choice_id: int


class ReaderIndex:
    def __init__(self, readers: list[Reader]) -> None:
        # By kind: sorted keys of row and constant, and the choice id for each key.
        self._tables: dict[ReadKind, Array] = {
            kind: np.array(
                sorted(
                    ((reader.row << _VALUE_BITS) + reader.constant, reader.choice_id)
                    for reader in readers
                    if reader.kind == kind
                )
            ).T.copy()
            for kind in sorted({reader.kind for reader in readers})
        }

    def iter_readers(
        self, rows: Any, run_indexes: Array, old_values: Array, new_values: Array
    ) -> Iterator[tuple[Array, Array]]:
        """Yield (choice ids, run indexes) for a write. No run is repeated within one pair."""
        if not self._tables:
            return
        row_keys = np.broadcast_to(np.int64(rows) << _VALUE_BITS, len(run_indexes))
        row_keys, run_indexes, old_values, new_values = filter_arrays(
            old_values != new_values, row_keys, run_indexes, old_values, new_values
        )
        old_keys, new_keys = row_keys + old_values, row_keys + new_values
        key_ranges = {
            "any": [(row_keys, row_keys)],
            "equality": [(old_keys, old_keys), (new_keys, new_keys)],
            "order": [(np.minimum(old_keys, new_keys), np.maximum(old_keys, new_keys))],
        }
        for kind, (keys, choice_ids) in self._tables.items():
            for low_keys, high_keys in key_ranges[kind]:
                starts, ends = keys.searchsorted(low_keys), keys.searchsorted(high_keys, "right")
                runs = run_indexes
                while (has_reader := starts < ends).any():
                    starts, ends, runs = filter_arrays(has_reader, starts, ends, runs)
                    yield choice_ids.take(starts), runs
                    starts = starts + 1
