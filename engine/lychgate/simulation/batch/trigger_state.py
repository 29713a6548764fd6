"""What the runs of a batch remember about triggers. Mirrors those fields of `RunState`."""

from collections import defaultdict

import numpy as np

from lychgate.simulation.outcome_tables.arrays import Array


class BatchTriggerState:
    def __init__(self, run_count: int, member_count: int) -> None:
        # By (kind, theme), and then by character index.
        self._events: defaultdict[tuple[str, str], Array] = defaultdict(
            lambda: np.zeros(run_count * member_count, bool)
        )
        self.refusal_counts: defaultdict[str, Array] = defaultdict(  # by scene id
            lambda: np.zeros(run_count, np.int8)
        )
        self.has_locked_choice = np.zeros(run_count, bool)  # at the latest menu with themed choices
        self.has_waiting_member = np.zeros(run_count, bool)
        self.may_have_waiting_members = False

    def claim_events(self, kind: str, theme: str, character_indexes: Array) -> Array:
        """Record an event that happens once in a run. Return a mask of those to whom it is new."""
        has_happened = self._events[kind, theme]
        is_new: Array = ~has_happened.take(character_indexes)
        has_happened[character_indexes] = True
        return is_new
