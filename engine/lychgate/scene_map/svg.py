"""Renders a `SceneMap` as inline SVG, given a `NodeAnnotation` for each node to draw.

The HTML report calls `render_svg_rows` and supplies the CSS. An edge that `grid_layout` cannot
route is written in its source node as a reference to the target's number. A scene is one box,
whose tooltip outlines its choices, outcomes and answers.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from lychgate.html_markup import Markup, render_tag
from lychgate.scene_map.grid_layout import COLUMN_COUNT, RoutedEdge, assign_grid_cells, route_edges
from lychgate.scene_map.model import MapNode, truncate_text

_NODE_WIDTH, _NODE_HEIGHT = 110, 27
_COLUMN_WIDTH, _ROW_HEIGHT = 120, 44
_MAX_NAME_WIDTH = 20
_MAX_REFERENCES = 3
_MAX_TOOLTIP_TARGETS = 20
_MAX_OUTLINE_LINES, _MAX_OUTLINE_WIDTH = 30, 70
_ARROWHEAD_PATH = "m-2.5 -4l2.5 4l2.5 -4"


class NodeAnnotation(NamedTuple):
    caption: str = ""  # shown under the node's name
    css_classes: tuple[str, ...] = ()


def render_svg_rows(annotations: Mapping[MapNode, NodeAnnotation]) -> list[Markup]:
    """Draw the keys of `annotations`, which must be in map order.

    Each grid row is a separate <svg> element, so that a printed page can break between rows.
    """
    return _SvgRenderer(annotations).render_rows()


class _SvgRenderer:
    def __init__(self, annotations: Mapping[MapNode, NodeAnnotation]) -> None:
        self._annotations = annotations
        self._targets = {
            node: list(dict.fromkeys(edge.target for edge in node.edges if edge.target is not node))
            for node in annotations
        }
        self._cells = assign_grid_cells(self._targets)
        sorted_nodes = sorted(self._cells, key=self._cells.__getitem__)
        self._numbers = {node: number for number, node in enumerate(sorted_nodes, 1)}
        self._edges = route_edges(self._targets, self._cells)
        self._routed_pairs = {(edge.source, edge.target) for edge in self._edges}

    def render_rows(self) -> list[Markup]:
        rows: defaultdict[int, list[Markup]] = defaultdict(list)
        for edge in self._edges:
            for row in range(self._cells[edge.source].row, self._cells[edge.target].row):
                rows[row].append(self._render_edge_segment(edge, row))
        for node in self._numbers:
            rows[self._cells[node].row].append(self._render_node(node))
        view_box = f"0 0 {COLUMN_COUNT * _COLUMN_WIDTH} {_ROW_HEIGHT}"
        return [render_tag("svg", *rows[row], viewBox=view_box) for row in sorted(rows)]

    def _render_edge_segment(self, edge: RoutedEdge, row: int) -> Markup:
        start, end = self._cells[edge.source], self._cells[edge.target]
        is_first, is_last = row == start.row, row == end.row - 1
        top_x = _get_center_x(start.column if is_first else edge.column)
        bottom_x = _get_center_x(end.column if is_last else edge.column)
        middle_y = (_NODE_HEIGHT + _ROW_HEIGHT) // 2
        path = (
            f"M{top_x} {_NODE_HEIGHT if is_first else 0}V{_NODE_HEIGHT}"
            f"C{top_x} {middle_y + 4} {bottom_x} {middle_y - 6} "
            f"{bottom_x} {_ROW_HEIGHT - 3}V{_ROW_HEIGHT}"
        )
        return render_tag("path", d=path + _ARROWHEAD_PATH if is_last else path)

    def _render_node(self, node: MapNode) -> Markup:
        caption, css_classes = self._annotations[node]
        if node.is_ending:
            caption, css_classes = f"{caption} {node.kind}".lstrip(), (*css_classes, "ending")
        tooltip_lines = [node.name, node.title, caption]
        if targets := self._targets[node][:_MAX_TOOLTIP_TARGETS]:
            tooltip_lines.append(f"Leads to {', '.join(target.name for target in targets)}")
        outline = list(islice(_iter_outline_lines(node), _MAX_OUTLINE_LINES + 1))
        tooltip_lines += outline[:_MAX_OUTLINE_LINES]
        tooltip_lines.append("…" if outline[_MAX_OUTLINE_LINES:] else "")
        number, references = self._numbers[node], self._format_references(node)
        name = _truncate_name(node.name, number)
        corner_radius = 9 if node.is_ending else 1
        return render_tag(
            "g",
            render_tag("title", "\n".join(filter(None, tooltip_lines))),
            render_tag(
                "rect", y=0.75, width=_NODE_WIDTH, height=_NODE_HEIGHT - 0.75, rx=corner_radius
            ),
            render_tag("text", render_tag("tspan", f"{number} "), name, x=5, y=11.5),
            render_tag("text", caption, x=5, y=22.5, class_="small"),
            render_tag("text", references, x=_NODE_WIDTH - 4, y=22.5, class_="small cited"),
            class_=" ".join(css_classes),
            transform=f"translate({_get_center_x(self._cells[node].column) - _NODE_WIDTH // 2})",
        )

    def _format_references(self, node: MapNode) -> str:
        """List the targets of the unrouted edges of `node`, as in "→4, 12, +2, back"."""
        targets = [
            target for target in self._targets[node] if (node, target) not in self._routed_pairs
        ]
        numbers = sorted(self._numbers[target] for target in targets if target in self._numbers)
        limit = _MAX_REFERENCES - 1 if len(targets) > _MAX_REFERENCES else _MAX_REFERENCES
        references = [str(number) for number in numbers[:limit]]
        if omitted_count := len(targets) - len(references):
            references.append(f"+{omitted_count}")
        exits = (map_exit for part in (node, *node.inline_nodes) for map_exit in part.exits)
        if any(map_exit.is_return for map_exit in exits):
            references.append("back")
        return f"→{', '.join(references)}" if references else ""


def _iter_outline_lines(node: MapNode, depth: int = 0) -> Iterator[str]:
    for map_exit in node.exits:
        if label := map_exit.format_label():
            yield "· " * depth + truncate_text(label, _MAX_OUTLINE_WIDTH)
        for edge in map_exit.edges:
            edge_depth = depth + bool(label)
            if edge.label:
                yield "· " * edge_depth + truncate_text(edge.label, _MAX_OUTLINE_WIDTH)
            if edge.target.kind == "inline" and not edge.is_repeat:
                yield from _iter_outline_lines(edge.target, edge_depth + bool(edge.label))


def _get_center_x(column: int) -> int:
    return column * _COLUMN_WIDTH + _COLUMN_WIDTH // 2


def _truncate_name(name: str, number: int) -> str:
    return truncate_text(name, _MAX_NAME_WIDTH + 1 - len(str(number)))
