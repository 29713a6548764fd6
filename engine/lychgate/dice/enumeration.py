"""Exact probabilities, computed by running a function once for each sequence of random draws.

Rule sets use it for the odds that they display, and the simulator for its outcome tables.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from lychgate.dice.notation import Dice
from lychgate.dice.random_source import RandomSource

T = TypeVar("T")


class EnumeratingSource(RandomSource):
    """A source that traverses the tree of possible draws depth-first, one path per run."""

    def __init__(self) -> None:
        # One entry per draw: [branch index, branch count], plus the outcomes for `draw_outcome`.
        self._path: list[list[Any]] = []
        self._depth = 0
        self._probability = 1.0

    def enumerate_paths(self, run: Callable[[], T]) -> Iterator[tuple[T, float]]:
        """Yield the result and the probability of each path through `run`.

        `run` is called once per path, and must depend only on its draws from this source.
        """
        path = self._path = []
        while True:
            self._depth, self._probability = 0, 1.0
            result = run()
            yield result, self._probability
            while path and path[-1][0] + 1 == path[-1][1]:
                path.pop()
            if not path:
                return
            path[-1][0] += 1

    def draw_index(self, count: int) -> int:
        self._probability /= count
        return self._select_branch(count)

    def roll_dice(self, dice: Dice) -> int:
        return self.draw_outcome(_roll_total, dice.sides) + dice.bonus

    def roll_exploding_die(self, sides: int, total_limit: int = 0) -> int:
        total = face = self.roll_die(sides)
        while face == sides and total < total_limit:
            face = self.roll_die(sides)
            total += face
        return total

    def roll_total(self, dice: Dice, total_limit: int, *, explodes: bool = False) -> int:
        outcomes = _convolve_dice(dice.sides, max(0, total_limit - dice.bonus), explodes)
        total, probability = outcomes[self._select_branch(len(outcomes))]
        self._probability *= probability
        return total + dice.bonus

    def draw_weighted_index(self, weights: Sequence[int]) -> int:
        nonzero_indexes = [index for index, weight in enumerate(weights) if weight]
        index = nonzero_indexes[self._select_branch(len(nonzero_indexes))]
        self._probability *= weights[index] / sum(weights)
        return index

    def draw_outcome(self, sample: Callable[..., T], *args: object) -> T:
        if self._depth == len(self._path):
            outcomes = get_distribution(sample, *args)
            self._path.append([0, len(outcomes), outcomes])
        branch_index, _, outcomes = self._path[self._depth]
        self._depth += 1
        result: T
        result, probability = outcomes[branch_index]
        self._probability *= probability
        return result

    def _select_branch(self, count: int) -> int:
        if self._depth == len(self._path):
            self._path.append([0, count])
        self._depth += 1
        branch_index: int = self._path[self._depth - 1][0]
        return branch_index


@cache
def get_distribution(sample: Callable[..., Any], *args: object) -> list[tuple[Any, float]]:
    """Return each distinct result of `sample(source, *args)`, with its probability."""
    source = EnumeratingSource()
    probabilities: defaultdict[Any, float] = defaultdict(float)
    for result, probability in source.enumerate_paths(lambda: sample(source, *args)):
        probabilities[result] += probability
    return list(probabilities.items())


def get_probability(
    predicate: Callable[[Any], bool], sample: Callable[..., Any], *args: object
) -> float:
    """Return the probability that the result of `sample(source, *args)` satisfies `predicate`."""
    return sum(
        probability for result, probability in get_distribution(sample, *args) if predicate(result)
    )


def get_probability_at_least(dice: Dice, min_total: int) -> float:
    return get_probability(lambda total: total + dice.bonus >= min_total, _roll_total, dice.sides)


@cache
def _convolve_dice(sides: tuple[int, ...], limit: int, explodes: bool) -> list[tuple[int, float]]:
    """Return each possible `min(total, limit)`, with its probability."""
    if not explodes:
        limit = min(limit, sum(sides))
    below_limit = [float(total == 0) for total in range(limit)]
    for side_count in sides:
        if explodes:  # add the aces first; the last roll is then below the highest face
            for total in range(side_count, limit):
                below_limit[total] += below_limit[total - side_count] / side_count
        highest_face = side_count - explodes
        below_limit = [
            sum(below_limit[max(0, total - highest_face) : total]) / side_count
            for total in range(limit)
        ]
    probabilities = [*below_limit, 1 - sum(below_limit)]
    return [(total, chance) for total, chance in enumerate(probabilities) if chance > 0]


def _roll_total(random_source: RandomSource, sides: tuple[int, ...]) -> int:
    # Recursing through `draw_outcome` merges equal subtotals, which avoids exponential work.
    return (
        random_source.draw_outcome(_roll_total, sides[:-1]) + random_source.roll_die(sides[-1])
        if sides
        else 0
    )
