"""Extends the stub party with random results for `recall` and the queries on a character."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from msgspec import field, structs

from lychgate.party.model import Party
from lychgate.scenario.expressions.nodes import Conditional, Constant, Expression, Operation, Value
from lychgate.writer_tools.checker.conditions import TRAIT_RATINGS
from lychgate.writer_tools.checker.stub_rule_set import StubCharacter

T = TypeVar("T")


class SampledCharacter(StubCharacter, kw_only=True):
    """Samples each value when it is first read, so that all conditions of a menu agree."""

    skills: dict[str, bool] = field(default_factory=dict)
    trait_ratings: dict[str, int] = field(default_factory=dict)
    levels: dict[str, float] = field(default_factory=dict)  # cleared when a rule is applied

    @property
    def injury(self) -> float:
        return max(0.01, self._get_level("injury")) if self.is_hurt else 0.0

    @property
    def composure(self) -> float:
        return self._get_level("composure")

    def has_skill(self, skill: str) -> bool:
        return _get_or_sample(self.skills, skill, lambda: self.random.random() < 0.3)

    def get_trait_rating(self, trait: str) -> int:
        return _get_or_sample(self.trait_ratings, trait, lambda: self.random.choice(TRAIT_RATINGS))

    def _get_level(self, name: str) -> float:
        """Return a value from 0 to 1. Clamping makes both limits likely."""
        return _get_or_sample(
            self.levels, name, lambda: min(1.0, max(0.0, self.random.uniform(-0.1, 1.2)))
        )


def add_sampled_queries(party: Party) -> None:
    party.members = [SampledCharacter(**structs.asdict(member)) for member in party.members]


def collect_sample_values(expressions: Iterable[Expression]) -> dict[type, list[Any]]:
    """Return, by type, values on both sides of each constant in `expressions`."""
    values: dict[type, set[Value]] = {bool: {False, True}, int: {0}, str: {""}}
    pending = list(expressions)
    while pending:
        match pending.pop():
            case Operation(_, operands):
                pending += operands
            case Conditional(condition, _, _):
                pending.append(condition)
            case Constant(str(word)):
                values[str].add(word)
            case Constant(int(number)) if not isinstance(number, bool):
                values[int].update((number - 1, number, number + 1))
    return {value_type: sorted(samples) for value_type, samples in values.items()}


def _get_or_sample(cache: dict[str, T], key: str, sample_value: Callable[[], T]) -> T:
    if key not in cache:
        cache[key] = sample_value()
    return cache[key]
