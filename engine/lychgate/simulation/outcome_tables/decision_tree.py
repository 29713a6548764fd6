"""`DecisionTree`, which finds the trace that a packed state would repeat."""

from collections.abc import Hashable, Mapping
from typing import Any, Generic, TypeVar

LeafT = TypeVar("LeafT")


class DecisionTree(Generic[LeafT]):
    """Maps the values that a trace read, in order, to a leaf, which must not be a list.

    A branch is `[field, children by value]`, where a field is anything with `decode_value`. Keys
    are decoded values, so mask growth does not affect the tree.
    """

    def __init__(self) -> None:
        self._roots: dict[Hashable, Any] = {}

    def find_leaf(self, root_key: Hashable, state: int) -> LeafT | None:
        node = self._roots.get(root_key)
        while type(node) is list:
            node = node[1].get(node[0].decode_value(state))
        leaf: LeafT | None = node
        return leaf

    def add_leaf(self, root_key: Hashable, read_values: Mapping[Any, Any], leaf: LeafT) -> None:
        children, key = self._roots, root_key
        for field, value in read_values.items():
            children, key = children.setdefault(key, [field, {}])[1], value
        children[key] = leaf
