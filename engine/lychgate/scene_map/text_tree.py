"""Renders a `SceneMap` as indented text trees for `lychgate map`, with each node drawn once.

A node with one earlier parent is its child; any other node starts a new tree. A node's largest
subtree continues at the same indent, so that indentation stays small even at 10,000 scenes.
"""

from collections import Counter
from collections.abc import Iterator
from typing import TypeVar

from rich.cells import cell_len

from lychgate.scene_map.model import MapEdge, MapNode, SceneMap, truncate_text
from lychgate.text_format import format_count

T = TypeVar("T")

LEGEND = "● scene  ■ ending  ◆ pool  ▼ drawn next  ↓ further down  ↑ further up  ↺ same menu"
_MAX_NESTED_SUBTREE_SIZE = 3  # a larger subtree can be the continuation
_MIN_TEXT_WIDTH = 24

_Row = tuple[str, str, MapNode | None]  # (line, child indent, child to render below the line)


def render_text_tree(scene_map: SceneMap, width: int) -> Iterator[str]:
    renderer = _TreeRenderer(scene_map, width)
    scenes = [node for node in scene_map.nodes if node.is_scene]
    endings_text = format_count(sum(node.is_ending for node in scenes), "ending")
    yield f"{scene_map.title}: {format_count(len(scenes), 'scene')}, {endings_text}"
    yield LEGEND
    for node in scene_map.nodes:
        if node.index == len(scene_map.reached):
            yield from ("", "No path from the start leads to these:")
        if node not in renderer.parent_edges:
            yield ""
            yield from renderer.render_tree(node, "")


class _TreeRenderer:
    def __init__(self, scene_map: SceneMap, width: int) -> None:
        self.width = width
        self.parent_edges: dict[MapNode, MapEdge] = {}
        self.subtree_sizes = Counter(scene_map.nodes)
        self.rendered_nodes: set[MapNode] = set()
        incoming_edges: dict[MapNode, dict[MapNode, MapEdge]] = {}
        for node in scene_map.nodes:
            for edge in node.edges:
                if edge.target.index > node.index:
                    incoming_edges.setdefault(edge.target, {}).setdefault(node, edge)
        for node in reversed(scene_map.nodes):
            if len(incoming_edges.get(node, ())) == 1:
                [(parent, self.parent_edges[node])] = incoming_edges[node].items()
                self.subtree_sizes[parent] += self.subtree_sizes[node]

    def render_tree(self, root: MapNode, indent: str) -> Iterator[str]:
        node: MapNode | None = root
        while node:
            self.rendered_nodes.add(node)
            yield self._format_line(indent + _get_node_symbol(node), _format_heading(node), "")
            continuation = self._find_continuation(node)
            if not (continuation and _has_only_plain_goto(node)):
                for line, child_indent, child in self._render_exits(node, continuation, indent):
                    yield line
                    yield from self.render_tree(child, child_indent) if child else ()
            if continuation:
                yield f"{indent}▼"
            node = continuation

    def _find_continuation(self, node: MapNode) -> MapNode | None:
        """Return the child to render next at the same indent as `node`, if any."""
        children = (
            edge.target for edge in node.edges if self.parent_edges.get(edge.target) is edge
        )
        largest = max(children, key=self.subtree_sizes.__getitem__, default=None)
        is_large = largest and self.subtree_sizes[largest] > _MAX_NESTED_SUBTREE_SIZE
        return largest if is_large or node.inline_nodes or _has_only_plain_goto(node) else None

    def _render_exits(
        self, node: MapNode, continuation: MapNode | None, indent: str
    ) -> Iterator[_Row]:
        has_continuation = bool(continuation) and node.kind != "inline"
        for map_exit, prefix, exit_indent in _add_branch_prefixes(
            node.exits, indent, has_continuation=has_continuation
        ):
            text = map_exit.format_label()
            if not map_exit.edges:
                suffix = "↩ return" if map_exit.is_return else "↺"
                yield self._format_line(prefix, text, suffix), "", None
            elif len(map_exit.edges) == 1:
                edge = map_exit.edges[0]
                yield from self._render_branch(edge, text, prefix, exit_indent, continuation)
            else:
                yield self._format_line(prefix, text or map_exit.kind, ""), "", None
                for edge, edge_prefix, child_indent in _add_branch_prefixes(
                    map_exit.edges, exit_indent, has_continuation=False
                ):
                    yield from self._render_branch(
                        edge, "" if edge.label else "else", edge_prefix, child_indent, continuation
                    )

    def _render_branch(
        self, edge: MapEdge, text: str, prefix: str, exit_indent: str, continuation: MapNode | None
    ) -> Iterator[_Row]:
        """Render `edge`, and below it the exits of an inline target."""
        text = " ".join(filter(None, (text, edge.label)))
        if edge.is_resume or edge.is_repeat:
            yield self._format_line(prefix, text, "↺" if edge.is_resume else "as above"), "", None
        elif edge.target.kind == "inline":
            yield self._format_line(prefix, text or "then", ""), "", None
            yield from self._render_exits(edge.target, continuation, exit_indent)
        else:
            yield self._render_edge(edge, text, prefix, exit_indent, continuation)

    def _render_edge(
        self, edge: MapEdge, text: str, prefix: str, exit_indent: str, continuation: MapNode | None
    ) -> _Row:
        target = edge.target
        if target is not continuation and self.parent_edges.get(target) is edge:
            return self._format_line(prefix, text or "then", ""), exit_indent, target
        direction = "▼" if target is continuation else "↑" if target in self.rendered_nodes else "↓"
        return (
            self._format_line(prefix, text, f"→ {truncate_text(target.name, 60)} {direction}"),
            "",
            None,
        )

    def _format_line(self, prefix: str, text: str, suffix: str) -> str:
        if suffix.startswith("→") and not text:
            return prefix + suffix
        available_width = max(_MIN_TEXT_WIDTH, self.width - cell_len(prefix) - cell_len(suffix) - 2)
        return " ".join(filter(None, (prefix, truncate_text(text, available_width), suffix)))


def _add_branch_prefixes(
    items: list[T], indent: str, *, has_continuation: bool
) -> Iterator[tuple[T, str, str]]:
    """Yield (item, the prefix of its line, the indent of the lines below it)."""
    for number, item in enumerate(items, 1):
        is_last = number == len(items) and not has_continuation
        yield item, indent + ("└─" if is_last else "├─"), indent + ("   " if is_last else "│  ")


def _has_only_plain_goto(node: MapNode) -> bool:
    """Whether `node` has exactly one edge, with no label and no choice text."""
    labels = [edge.label for edge in node.edges]
    has_one_exit = len(node.exits) == 1 and not node.inline_nodes
    return labels == [""] and has_one_exit and not node.exits[0].choice


def _get_node_symbol(node: MapNode) -> str:
    return "■" if node.is_ending else "●" if node.kind == "scene" else "◆"


def _format_heading(node: MapNode) -> str:
    outcome = f" [{node.kind}]" if node.is_ending else ""
    return f"{node.name}{outcome}" + (f" · {node.title}" if node.title else "")
