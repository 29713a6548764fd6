"""`SanityLoss`, the `pass/fail` notation, and the loss that a horror has."""

from typing import Annotated, Self

from msgspec import Meta, Struct

from lychgate.dice.notation import Dice
from lychgate.rules.types import MAX_SEVERITY, Horror, get_rule_set_stats

MAX_LOSS = 100


class SanityLoss:
    """The dice lost on a passed and on a failed Sanity roll."""

    __slots__ = ("on_failure", "on_pass")

    def __init__(self, on_pass: Dice, on_failure: Dice) -> None:
        self.on_pass, self.on_failure = on_pass, on_failure

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse "PASS/FAIL". Raise ValueError, with a message for users, if `text` is invalid."""
        parts = text.split("/")
        if len(parts) != 2 or not all(part.strip() for part in parts):
            raise ValueError(f'loss = "{text[:40]}" must be PASS/FAIL, such as "0/1d6" or "1/1d8"')
        on_pass, on_failure = map(Dice.parse, parts)
        if not all(0 <= dice.maximum <= MAX_LOSS for dice in (on_pass, on_failure)):
            raise ValueError(f'each side of loss = "{text[:40]}" must be from 0 to {MAX_LOSS}')
        return cls(on_pass, on_failure)

    @property
    def maximum(self) -> int:
        return max(self.on_pass.maximum, self.on_failure.maximum)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, SanityLoss)
            and self.on_pass == other.on_pass
            and self.on_failure == other.on_failure
        )

    def __hash__(self) -> int:
        return hash((self.on_pass, self.on_failure))

    def __str__(self) -> str:
        return f"{self.on_pass}/{self.on_failure}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({str(self)!r})"


class HorrorStats(Struct, frozen=True, forbid_unknown_fields=True):
    loss: Annotated[SanityLoss, Meta(description="Sanity lost, as pass/fail, such as 1/1d8.")]


# Tiers 1 to 5 are the severities. Only a cosmic horror reaches the last two.
LOSS_BY_TIER = {
    tier: SanityLoss.parse(text)
    for tier, text in enumerate(
        ("0/1d2", "0/1d4", "0/1d6", "1/1d8", "1/1d10", "1d6/1d20", "1d10/1d100"), 1
    )
}


def get_horror_loss(horror: Horror) -> SanityLoss:
    if stats := get_rule_set_stats(horror, "percentile"):
        loss: SanityLoss = stats.loss
        return loss
    return LOSS_BY_TIER[horror.severity + (2 if horror.cosmic else 0)]


def parse_horror_short_form(text: str) -> tuple[int, HorrorStats] | None:
    if "/" not in text:
        return None
    loss = SanityLoss.parse(text)
    return estimate_severity(loss), HorrorStats(loss)


def estimate_severity(loss: SanityLoss) -> int:
    """Return the severity whose loss has the nearest maximum, and the higher one on a tie."""
    return min(
        range(MAX_SEVERITY, 0, -1), key=lambda tier: abs(LOSS_BY_TIER[tier].maximum - loss.maximum)
    )
