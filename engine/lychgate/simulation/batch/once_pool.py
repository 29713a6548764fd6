"""Draws `once` choices of equal weight without replacement, in constant time for each run."""

import numpy as np

from lychgate.simulation.outcome_tables.arrays import Array

_CLOSED, _TAKEN = -1, -2


class OncePool:
    """The set of open members in each run. A member is an integer below `size`.

    All members start open. No method accepts a repeated run index.
    """

    def __init__(self, size: int, run_count: int) -> None:
        self.open_counts = np.full(run_count, size, np.int32)  # by run
        self.draw_counts = np.zeros(size, np.int64)  # by member, over all runs
        members = np.arange(size, dtype=np.min_scalar_type(-size))
        # By slot and run. The first `open_counts` slots of a run hold its open members.
        self._members = members[:, None].repeat(run_count, axis=1)
        self._slots = self._members.copy()  # by member and run; or _CLOSED or _TAKEN

    def draw_members(self, run_indexes: Array, random: np.random.Generator) -> Array:
        """Remove and return one open member for each run. Each must have one."""
        points = random.random(len(run_indexes)) * self.open_counts.take(run_indexes)
        slots = points.astype(np.int32)
        members: Array = self._members[slots, run_indexes]
        self._remove_members(members, slots, run_indexes, _TAKEN)
        np.add.at(self.draw_counts, members, 1)
        return members

    def update_members(self, members: Array, run_indexes: Array, is_open: Array) -> None:
        """Open or close one member in each run, unless it is taken."""
        slots = self._slots[members, run_indexes]
        if (closes := ~is_open & (slots >= 0)).any():
            self._remove_members(members[closes], slots[closes], run_indexes[closes], _CLOSED)
        if (opens := is_open & (slots == _CLOSED)).any():
            members, run_indexes = members[opens], run_indexes[opens]
            self._slots[members, run_indexes] = end_slots = self.open_counts.take(run_indexes)
            self._members[end_slots, run_indexes] = members
            self.open_counts[run_indexes] = end_slots + 1

    def _remove_members(self, members: Array, slots: Array, run_indexes: Array, mark: int) -> None:
        self.open_counts[run_indexes] = last_slots = self.open_counts.take(run_indexes) - 1
        self._members[slots, run_indexes] = moved = self._members[last_slots, run_indexes]
        self._slots[moved, run_indexes] = slots
        self._slots[members, run_indexes] = mark
