"""Renders a `SceneMap` as Mermaid or Graphviz DOT source, for `lychgate map --format`.

Scenario text appears only in labels, escaped; node identifiers are generated from indexes.
A scene's nested menus and branching outcomes are small nodes, in one frame with the scene.
"""

import re
import textwrap
from collections.abc import Iterator

from lychgate.scene_map.model import MapNode, SceneMap, truncate_text

# Mermaid 11 refuses a larger diagram under its default configuration.
MERMAID_MAX_EDGES, MERMAID_MAX_CHARACTERS = 500, 50_000

_MAX_LABEL_WIDTH = 90
_DOT_LINE_LENGTH = 30
_FILL_COLORS = {"victory": "#cfe8cf", "survived": "#f3e7bf", "defeat": "#eec4c4"}
# Matches everything but words, commas and spaces, and the space in the directive "direction TB".
_MERMAID_UNSAFE_PATTERN = re.compile(r"(?!\b[-']\b)[^\w, ]|_|(?<=direction) ", re.IGNORECASE)
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def render_mermaid(scene_map: SceneMap) -> Iterator[str]:
    yield "flowchart TD"
    for node in scene_map.nodes:
        shape = "([{}])" if node.is_ending else "[{}]" if node.kind == "scene" else "{{{{{}}}}}"
        style = f":::{node.kind}" if node.is_ending else ":::start" if not node.index else ""
        line = f"  n{node.index}{shape.format(_format_mermaid_label(node.name, node.title))}{style}"
        if node.inline_nodes:
            yield from (f'  subgraph s{node.index} [" "]', f"  {line}")
            yield from (f'    {_get_node_id(inline, node)}((" "))' for inline in node.inline_nodes)
            yield "  end"
        else:
            yield line
    for source_id, label, target_id in _iterate_labelled_edges(scene_map):
        edge_label = f"|{_format_mermaid_label(label)}|" if label else ""
        yield f"  {source_id} -->{edge_label} {target_id}"
    yield "  classDef start stroke-width:4px"
    yield from (f"  classDef {kind} fill:{fill},color:#000" for kind, fill in _FILL_COLORS.items())


def exceeds_mermaid_limits(source: str) -> bool:
    return source.count("-->") > MERMAID_MAX_EDGES or len(source) > MERMAID_MAX_CHARACTERS


def render_dot(scene_map: SceneMap) -> Iterator[str]:
    yield "digraph story {"
    yield f"  graph [label={_format_dot_label(scene_map.title)}, labelloc=t, fontsize=20]"
    yield "  node [shape=box]"
    yield "  edge [fontsize=10]"
    for node in scene_map.nodes:
        style = "" if node.kind == "scene" else ", shape=hexagon"
        if node.is_ending:
            style = f', style="rounded,filled", fillcolor="{_FILL_COLORS[node.kind]}"'
        if node.index == 0:
            style += ", penwidth=3"
        line = f"  n{node.index} [label={_format_dot_label(node.name, node.title)}{style}]"
        if node.inline_nodes:
            yield f"  subgraph cluster_{node.index} {{"
            yield from ('    graph [label="", style=dashed]', f"  {line}")
            for inline in node.inline_nodes:
                yield f"    {_get_node_id(inline, node)} [shape=point, width=0.15]"
            yield "  }"
        else:
            yield line
    for source_id, label, target_id in _iterate_labelled_edges(scene_map):
        edge_label = f" [label={_format_dot_label(label)}]" if label else ""
        yield f"  {source_id} -> {target_id}{edge_label}"
    yield "}"


def _iterate_labelled_edges(scene_map: SceneMap) -> Iterator[tuple[str, str, str]]:
    """Yield (source identifier, label, target identifier)."""
    for owner in scene_map.nodes:
        for node in (owner, *owner.inline_nodes):
            for map_exit in node.exits:
                prefix = truncate_text(map_exit.choice or map_exit.note, _MAX_LABEL_WIDTH // 2)
                for edge in map_exit.edges:
                    label = ": ".join(filter(None, (prefix, edge.label)))
                    yield _get_node_id(node, owner), label, _get_node_id(edge.target, owner)


def _get_node_id(node: MapNode, owner: MapNode) -> str:
    return f"n{owner.index}_{node.index}" if node.kind == "inline" else f"n{node.index}"


def _format_mermaid_label(*lines: str) -> str:
    escaped = (
        _MERMAID_UNSAFE_PATTERN.sub(
            lambda match: f"#{ord(match[0])};", truncate_text(line, _MAX_LABEL_WIDTH)
        )
        for line in lines
        if line
    )
    return f'"{"<br>".join(escaped) or " "}"'


def _format_dot_label(*lines: str) -> str:
    wrapped = (
        part.translate(_DOT_ESCAPES)
        for line in lines
        for part in textwrap.wrap(
            truncate_text(line, _MAX_LABEL_WIDTH), _DOT_LINE_LENGTH, break_on_hyphens=False
        )
    )
    return '"{}"'.format("\\n".join(wrapped))
