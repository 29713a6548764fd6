"""Reachability and strongly connected components, for the scenario checker and the simulator.

A graph is given as root nodes and a function from a node to its successors. Nodes are any
hashable values. Nothing recurses, so path length is not bounded by Python's recursion limit.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def find_reachable(
    roots: Iterable[Node], get_successors: Callable[[Node], Iterable[Node]]
) -> set[Node]:
    """Return the nodes that can be reached from `roots`, including the roots."""
    reached = set(roots)
    pending = list(reached)
    while pending:
        for node in get_successors(pending.pop()):
            if node not in reached:
                reached.add(node)
                pending.append(node)
    return reached


def find_strongly_connected_components(
    roots: Iterable[Node], get_successors: Callable[[Node], Iterable[Node]]
) -> list[list[Node]]:
    """Return the components reachable from `roots` in topological order (Kosaraju's algorithm).

    No edge leads from a component to an earlier one. Within a component, nodes are in reverse
    depth-first postorder. Seeded simulation results depend on both orders.
    """
    order = _list_postorder(roots, get_successors, set())[::-1]
    ranks = {node: rank for rank, node in enumerate(order)}
    predecessors: defaultdict[Node, list[Node]] = defaultdict(list)
    for node in order:
        for successor in get_successors(node):
            predecessors[successor].append(node)
    visited: set[Node] = set()
    return [
        sorted(_list_postorder([node], predecessors.__getitem__, visited), key=ranks.__getitem__)
        for node in order
        if node not in visited
    ]


def _list_postorder(
    roots: Iterable[Node], get_successors: Callable[[Node], Iterable[Node]], visited: set[Node]
) -> list[Node]:
    """Search depth first, skipping the nodes in `visited` and adding the others to it."""
    postorder = []
    for root in roots:
        if root in visited:
            continue
        visited.add(root)
        stack = [(root, iter(get_successors(root)))]
        while stack:
            for node in stack[-1][1]:
                if node not in visited:
                    visited.add(node)
                    stack.append((node, iter(get_successors(node))))
                    break
            else:
                postorder.append(stack.pop()[0])
    return postorder
