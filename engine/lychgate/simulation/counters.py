"""Integer counters that the batch interpreter fills, and that `monte_carlo` sums over batches."""

from collections import Counter
from typing import Literal, Self

from msgspec import Struct, field
from msgspec.structs import astuple

StuckReason = Literal["no choice", "unfinished", "loop", "no call", "calls", "number"]


class Counters(Struct):
    """Totals over `run_count` runs. They are integers, so the order of summation is irrelevant."""

    run_count: int = 0
    stalled_batch_count: int = 0

    def add_counters(self, other: Self) -> Self:
        """Return the sum as a new object, so that an interrupt cannot leave a partial sum."""
        return type(self)(
            *(left + right for left, right in zip(astuple(self), astuple(other), strict=True))
        )


class RunCounters(Counters):
    endings: Counter[str] = field(default_factory=Counter)
    scene_visits: Counter[str] = field(default_factory=Counter)
    choices_taken: Counter[tuple[str, int]] = field(default_factory=Counter)  # by scene, index
    stuck: Counter[tuple[str, StuckReason]] = field(default_factory=Counter)  # by scene
    fights: Counter[tuple[str, str]] = field(default_factory=Counter)  # by scene, result
    fight_rounds: Counter[tuple[str, int]] = field(default_factory=Counter)  # by scene, length
    # By (scene, cause, harm).
    harm_totals: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    # Run counts by (member index, harm), (harm, affected count) and (member index, measure, total).
    harmed_run_counts: Counter[tuple[int, str]] = field(default_factory=Counter)
    affected_count_histogram: Counter[tuple[str, int]] = field(default_factory=Counter)
    measure_totals: Counter[tuple[int, str, int]] = field(default_factory=Counter)
    party_events: Counter[str] = field(default_factory=Counter)  # run counts, by event name
