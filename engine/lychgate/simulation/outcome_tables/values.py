"""Integer ids for hashable values, so that an array can hold one rule's results for the next."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np

from lychgate.simulation.outcome_tables.arrays import Array

VARYING = object()  # in a table's arguments: each state has its own value
NONE_ID = 0
_UNKNOWN = -(2**62)
_get_item_getter = cache(itemgetter)  # `map_ids` caches by the identity of its function


class ValueRegistry:
    """Ids depend on the order of tracing, so a seeded result must not depend on their order."""

    def __init__(self) -> None:
        self.values: list[Any] = [None]
        self._ids: dict[tuple[type, Hashable], int] = {(type(None), None): NONE_ID}
        self._mappings: dict[Callable[[Any], int], Array] = {}
        self._attribute_getters: dict[str, Callable[[Any], int]] = {}

    def get_id(self, value: Hashable) -> int:
        value_id = self._ids.setdefault((type(value), value), len(self.values))
        if value_id == len(self.values):
            self.values.append(value)
        return value_id

    def get_ids(self, values: Iterable[Hashable]) -> Array:
        return np.array([self.get_id(value) for value in values], np.int64)

    def map_ids(self, function: Callable[[Any], int], ids: Array) -> Array:
        """Return `function(value)` for each of `ids`. Results are cached by `function`."""
        mapping = self._mappings.get(function, ids[:0])
        if len(mapping) < len(self.values):
            padding = np.full(2 * len(self.values), _UNKNOWN)
            mapping = self._mappings[function] = np.concatenate([mapping, padding])
        results = mapping.take(ids)
        if len(ids) and results[results.argmin()] == _UNKNOWN:
            for value_id in set(ids[results == _UNKNOWN].tolist()):
                mapping[value_id] = function(self.values[value_id])
            results = mapping.take(ids)
        return results

    def map_attribute(self, name: str, ids: Array) -> Array:
        """Return the id of each value's attribute `name`."""
        if name not in self._attribute_getters:
            self._attribute_getters[name] = lambda value: self.get_id(getattr(value, name))
        return self.map_ids(self._attribute_getters[name], ids)

    def map_item(self, index: int, ids: Array) -> Array:
        """Return `value[index]`, an integer, for each of `ids`."""
        return self.map_ids(_get_item_getter(index), ids)

    def fill_arguments(
        self, args: tuple[object, ...], value_ids: Iterable[int]
    ) -> tuple[object, ...]:
        """Replace each VARYING in `args` with the value of the next of `value_ids`."""
        ids = iter(value_ids)
        return tuple([self.values[next(ids)] if arg is VARYING else arg for arg in args])
