"""Reachability and strongly connected components, on small and on very deep graphs."""

from lychgate.graph_algorithms import find_reachable, find_strongly_connected_components

GRAPH = {"a": "bd", "b": "c", "c": "be", "d": "de", "e": "", "f": "a"}


def test_reachable_set_includes_roots_and_excludes_predecessors():
    assert find_reachable("b", GRAPH.get) == set("bce")
    assert find_reachable("bdb", GRAPH.get) == set("bcde")
    assert find_reachable([], GRAPH.get) == set()


def test_reachable_components_are_in_topological_order():
    assert find_strongly_connected_components("a", GRAPH.get) == [["a"], ["d"], ["b", "c"], ["e"]]


def test_component_order_is_topological_with_several_roots():
    components = find_strongly_connected_components("ecf", GRAPH.get)
    assert components == [["f"], ["a"], ["d"], ["c", "b"], ["e"]]


def test_cycle_longer_than_recursion_limit_is_one_component():
    components = find_strongly_connected_components([0], lambda node: [(node + 1) % 5000])
    assert components == [list(range(5000))]
