"""Queues of the outcomes that a playthrough forces during one turn (from one menu to the next).

The runner fills them from the steps. The driver and `ScriptedContext` consume them.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.playthroughs.file_schema import (
    HorrorMode,
    PlaythroughStepSchema,
    to_list,
)

_OUTCOME_KEYS = (
    "pick", "test", "fight", "action", "draw", "table", "roll", "dice", "answer",
    "balk", "confront",
)  # fmt: skip


class ForcedOutcome(NamedTuple):
    value: Any
    location: SourceLocation | None = None  # None for a default, which may be unattainable


class ExpectationError(Exception):
    """The run differs from what the playthrough states at `location`."""

    def __init__(self, location: SourceLocation | None, expected: str, actual: str) -> None:
        self.location, self.expected, self.actual = location, expected, actual


class ForcedOutcomes:
    """One FIFO queue for each kind of outcome, so the order of different kinds does not matter.

    A kind is a step key, followed by a table or role id if it has one: "test", "table omens".
    """

    def __init__(self, *, rolls_unforced: bool, horror_mode: HorrorMode | None = None) -> None:
        self.rolls_unforced = rolls_unforced  # if False, unforced outcomes favour the party
        self._horror_mode = horror_mode
        self._queues: defaultdict[str, deque[ForcedOutcome]] = defaultdict(deque)

    def add_step(self, step: PlaythroughStepSchema, location: SourceLocation) -> None:
        self._horror_mode = step.horrors or self._horror_mode
        self.rolls_unforced |= bool(step.dice)
        for key in _OUTCOME_KEYS:
            field_value = getattr(step, key)
            for name, values in (
                field_value.items() if isinstance(field_value, dict) else [("", field_value)]
            ):
                outcomes = (ForcedOutcome(value, location / key) for value in to_list(values))
                self._queues[f"{key} {name}".strip()] += outcomes

    @property
    def horror_mode(self) -> HorrorMode:
        return self._horror_mode or ("rolled" if self.rolls_unforced else "withstood")

    def peek_outcome(self, kind: str) -> ForcedOutcome | None:
        return next(iter(self._queues.get(kind, ())), None)

    def pop_outcome(self, kind: str, default: str = "") -> ForcedOutcome | None:
        """Return the next forced outcome, else `default` unless unforced outcomes are rolled."""
        if self.peek_outcome(kind):
            return self._queues[kind].popleft()
        return ForcedOutcome(default) if default and not self.rolls_unforced else None

    def iter_unused(self) -> Iterator[tuple[str, ForcedOutcome]]:
        """Yield the head of each non-empty queue, except answers: some rule sets request none."""
        for kind, queue in self._queues.items():
            if queue and kind != "answer":
                yield kind, queue[0]

    def copy(self) -> "ForcedOutcomes":
        duplicate = ForcedOutcomes(
            rolls_unforced=self.rolls_unforced, horror_mode=self._horror_mode
        )
        duplicate._queues.update((kind, queue.copy()) for kind, queue in self._queues.items())
        return duplicate
