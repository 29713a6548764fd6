"""`RandomSource`, the interface through which rules draw, and its sampling implementations.

Play uses the seeded and manual sources, and Monte Carlo runs the fast one. For exact odds, see
`enumeration.py`.
"""

import random
from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import floor
from typing import TypeVar

from lychgate.dice.notation import Dice

T = TypeVar("T")


class RandomSource(ABC):
    """Every draw derives from `draw_index`, which is all that a subclass must implement."""

    @abstractmethod
    def draw_index(self, count: int) -> int:
        """Return a uniformly distributed integer in `range(count)`."""

    def roll_die(self, sides: int) -> int:
        return self.draw_index(sides) + 1

    def roll_dice(self, dice: Dice) -> int:
        return sum(map(self.roll_die, dice.sides)) + dice.bonus

    def roll_exploding_die(self, sides: int, total_limit: int = 0) -> int:
        """Roll a die, and roll again and add for as long as it shows its highest face.

        Totals of `total_limit` or more must be equivalent to the caller: enumeration stops
        there. Sampling sources ignore it.
        """
        total = face = self.roll_die(sides)
        while face == sides:
            face = self.roll_die(sides)
            total += face
        return total

    def roll_total(self, dice: Dice, total_limit: int, *, explodes: bool = False) -> int:
        """Roll `dice`. Totals of `total_limit` or more must be equivalent to the caller."""
        if explodes:
            return sum(map(self.roll_exploding_die, dice.sides)) + dice.bonus
        return self.roll_dice(dice)

    def draw_weighted_index(self, weights: Sequence[int]) -> int:
        """Return an index into `weights`, with probability proportional to its weight."""
        cumulative_weights = list(accumulate(weights))
        return bisect(cumulative_weights, self.draw_index(cumulative_weights[-1]))

    def choose_item(self, items: Sequence[T]) -> T:
        return items[self.draw_index(len(items))]

    def draw_card(self, deck: list[int]) -> int:
        """Remove a random card from `deck` and return it."""
        return deck.pop(self.draw_index(len(deck)))

    def draw_outcome(self, sample: Callable[..., T], *args: object) -> T:
        """Return `sample(self, *args)`.

        Enumeration caches its distribution and merges equal results into one branch, so `sample`
        must be pure, and `args` and the result hashable.
        """
        return sample(self, *args)


class SeededRandomSource(RandomSource):
    """A counter-based stream: its state is its name and draw count, on any Python version."""

    def __init__(self, stream_name: str, draw_count: int = 0) -> None:
        self.stream_name = stream_name
        self.draw_count = draw_count

    def draw_index(self, count: int) -> int:
        import hashlib  # It loads OpenSSL, which `odds` does not need.

        self.draw_count += 1
        message = f"{self.stream_name}:{self.draw_count}".encode()
        digest = hashlib.blake2b(message, digest_size=16).digest()
        return int.from_bytes(digest) % count

    def draw_permutation(self, count: int) -> list[int]:
        remaining = list(range(count))
        return [self.draw_card(remaining) for _ in range(count)]


class FastRandomSource(RandomSource):
    """A `random.Random` stream, for sampling whose state is never saved."""

    def __init__(self, seed: int | str) -> None:
        self._draw_fraction = random.Random(seed).random

    def draw_index(self, count: int) -> int:
        return floor(self._draw_fraction() * count)

    def roll_die(self, sides: int) -> int:
        return floor(self._draw_fraction() * sides) + 1


class ManualDiceSource(RandomSource):
    """Gets die faces from `read_die(sides)`, for physical dice. Other draws use `fallback`."""

    def __init__(self, read_die: Callable[[int], int], fallback: RandomSource) -> None:
        self._read_die = read_die
        self._fallback = fallback

    def draw_index(self, count: int) -> int:
        return self._fallback.draw_index(count)

    def roll_die(self, sides: int) -> int:
        return self._read_die(sides)
