"""The graph that every map renderer draws: nodes, their exits and labelled edges.

`build_scene_map` derives it from a `Scenario`, with the nodes in reverse postorder from the start.
A generated scene is not among them: it becomes part of an edge's label, or an "inline" node that
is reached only through the exits of its written scene.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from msgspec import structs
from rich.cells import cell_len, set_cell_size

from lychgate.scenario import model
from lychgate.scenario.compiler.text_parser import join_lines
from lychgate.scenario.graph import (
    ANYWHERE,
    Edge,
    format_expression,
    format_paragraph,
    list_edges,
    list_scene_edges,
)
from lychgate.scenario.model import Choice, Scenario, Scene
from lychgate.text_format import format_count

NodeKind = Literal["scene", "pool", "anywhere", "inline", "victory", "survived", "defeat"]

_MAX_EXCERPT_WIDTH = 40


@dataclass(eq=False)
class MapEdge:
    label: str
    target: "MapNode"
    is_resume: bool = False  # it returns to the menu of `target`, its own written scene
    is_repeat: bool = False  # an earlier edge has the same inline `target`


@dataclass
class MapExit:
    """One choice, or the exit of a scene without choices, with its outgoing edges."""

    edges: list[MapEdge]
    choice: str = ""
    note: str = ""  # its condition, test or fight
    is_return: bool = False

    @property
    def kind(self) -> str:
        """The label for a multi-edge exit that has no choice text or note."""
        edge_kind = self.edges[0].label.partition(":")[0]
        return {"call": "shared passage", "draw": "pool"}.get(edge_kind, "goto")

    def format_label(self) -> str:
        parts = (self.choice and f"“{self.choice}”", self.note and f"({self.note})")
        return " ".join(filter(None, parts))


@dataclass(eq=False)
class MapNode:
    name: str
    title: str = ""
    kind: NodeKind = "scene"
    exits: list[MapExit] = field(default_factory=list)
    index: int = -1  # in SceneMap.nodes, or in the `inline_nodes` of its written scene
    inline_nodes: list["MapNode"] = field(default_factory=list)  # its nested menus and outcomes

    @property
    def is_ending(self) -> bool:
        return self.kind in ("victory", "survived", "defeat")

    @property
    def is_scene(self) -> bool:
        return self.kind not in ("pool", "anywhere", "inline")

    @property
    def edges(self) -> Iterator[MapEdge]:
        """The edges that leave this node or its inline nodes, in source order."""
        for map_exit in self.exits:
            for edge in map_exit.edges:
                if edge.target.kind != "inline":
                    yield from () if edge.is_resume else (edge,)
                elif not edge.is_repeat:
                    yield from edge.target.edges


@dataclass
class SceneMap:
    """The nodes in reverse postorder: only an edge that closes a cycle points to an earlier node.

    Nodes that the start cannot reach come last, and may also point back to reachable ones.
    """

    title: str
    reached: list[MapNode]  # the start node is first
    unreached: list[MapNode]

    @property
    def nodes(self) -> list[MapNode]:
        return self.reached + self.unreached


def build_scene_map(scenario: Scenario, start: str = "") -> SceneMap:
    """Build the map of `scenario`. If `start` is given, omit the scenes that it cannot reach."""
    scenes, global_nodes = _GraphBuilder(scenario).build_nodes()
    visited: set[MapNode] = set()
    reached = _list_reverse_postorder([scenes[start or scenario.start]], visited)
    reached += _list_reverse_postorder(global_nodes, visited)
    unreached = [] if start else _list_reverse_postorder(list(scenes.values()), visited)
    for index, node in enumerate(reached + unreached):
        node.index = index
    return SceneMap(scenario.title, reached, unreached)


def truncate_text(text: str, width: int) -> str:
    """Join `text` into one line of at most `width` terminal cells, ending in "…" if it is cut."""
    line = join_lines(text)
    if cell_len(line) <= width:
        return line
    return f"{set_cell_size(line, width - 1).rstrip()}…"


class _GraphBuilder:
    """Builds the nodes. A pool is one node, so its edge count is draws + scenes, not a product.

    The exits that apply in every scene, such as a wipe, belong to one "anywhere" node.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        written_scenes = (scene for scene in scenario.scenes.values() if not scene.owner_id)
        self.scenes = {scene.id: _build_node(scene) for scene in written_scenes}
        self.inline_nodes: dict[str, MapNode] = {}
        self.pools = {tag: MapNode(f"pool: {tag}", kind="pool") for tag in scenario.pools}

    def build_nodes(self) -> tuple[dict[str, MapNode], list[MapNode]]:
        scenario = self.scenario
        clock_edges: dict[tuple[str, str, str], Edge] = {}
        for scene in scenario.scenes.values():
            edges = list_scene_edges(scene, scenario)
            if not scene.owner_id:
                self.scenes[scene.id].exits = list(self._build_exits(scene, edges))
            for edge in edges:
                if edge.kind == "clock":
                    clock_edges[scene.written_id, edge.name, edge.target] = edge
        for (written_id, _, _), edge in clock_edges.items():
            self.scenes[written_id].exits.append(MapExit([self._build_edge(edge)]))
        for tag, pool in self.pools.items():
            weights = ((scene, scenario.scenes[scene].draw_weight) for scene in scenario.pools[tag])
            pool.exits = [
                MapExit([MapEdge(_format_availability(weight) or "any time", self.scenes[scene])])
                for scene, weight in weights
            ]
        global_edges = list_edges(structs.replace(scenario, scenes={}))
        exits = [
            MapExit([self._build_edge(edge)]) for edge in global_edges if edge.source == ANYWHERE
        ]
        global_nodes = [MapNode("from any scene", kind="anywhere", exits=exits)] if exits else []
        return self.scenes, global_nodes

    def _build_exits(self, scene: Scene, edges: list[Edge]) -> Iterator[MapExit]:
        edges_by_key: dict[str | None, list[Edge]] = {}
        for edge in edges:
            if edge.kind != "clock":
                edges_by_key.setdefault(edge.choice.key if edge.choice else None, []).append(edge)
        for choice in scene.choices:
            map_exit = self._build_exit(choice.exit, edges_by_key.get(choice.key, []))
            map_exit.choice = format_paragraph(choice.text)
            map_exit.note = ", ".join(filter(None, (map_exit.note, _format_availability(choice))))
            yield map_exit
        if None in edges_by_key or isinstance(scene.exit, model.ReturnExit):
            yield self._build_exit(scene.exit, edges_by_key.get(None, []))

    def _build_exit(self, scene_exit: model.SceneExit | None, edges: list[Edge]) -> MapExit:
        labels = [""] * len(edges)
        if isinstance(scene_exit, model.InputExit):
            fallback_label = "any other answer" if scene_exit.answers else "any answer"
            labels = [*map(_describe_answer, scene_exit.answers), fallback_label]
        elif isinstance(scene_exit, model.GotoExit) and edges[1:]:
            first_target = self.scenario.scenes[edges[0].target]
            if first_target.owner_id and first_target.choices:
                return self._build_guarded_menu_exit(*edges)
            is_outcome = self.scenario.scenes[edges[-1].target].owner_id
            labels[-1] = "else" if is_outcome else ""
        return MapExit(
            list(map(self._build_edge, edges, labels)),
            note=_describe_exit(scene_exit),
            is_return=isinstance(scene_exit, model.ReturnExit),
        )

    def _build_guarded_menu_exit(self, menu_edge: Edge, skip_edge: Edge) -> MapExit:
        """Draw a nested menu without the generated condition that skips it when it is empty."""
        menu = self._build_edge(structs.replace(menu_edge, condition=None))
        skip = self._build_edge(skip_edge, "no open choice")
        if skip.is_resume:
            return MapExit([menu])
        menu.label = "then"
        return MapExit([menu, skip])

    def _build_edge(self, edge: Edge, label: str = "") -> MapEdge:
        if edge.kind == "draw":
            return MapEdge("draw", self.pools[edge.name])
        if edge.kind == "resume":
            return self._build_resume_edge("", edge.target)
        labels_by_kind = {"clock": f"clock full: {edge.name}", "wipe": "no one left"}
        label = label or labels_by_kind.get(edge.kind) or structs.replace(edge, choice=None).label
        return self._follow_generated_scenes(label, self.scenario.scenes[edge.target])

    def _follow_generated_scenes(self, label: str, scene: Scene) -> MapEdge:
        """Build an edge to `scene`. Generated scenes that do not branch only extend `label`."""
        while scene.owner_id:
            label = ": ".join(filter(None, (label, _get_excerpt(scene.text))))
            match scene.exit:
                case model.GotoExit((branch,)):
                    scene = self.scenario.scenes[branch.to]
                case model.ResumeExit(scene_id):
                    return self._build_resume_edge(label, scene_id)
                case _:
                    return self._build_inline_edge(label, scene)
        return MapEdge(label, self.scenes[scene.id])

    def _build_resume_edge(self, label: str, scene_id: str) -> MapEdge:
        written_id = self.scenario.scenes[scene_id].written_id
        return MapEdge(label, self.scenes[written_id], is_resume=True)

    def _build_inline_edge(self, label: str, scene: Scene) -> MapEdge:
        if scene.id in self.inline_nodes:
            return MapEdge(label, self.inline_nodes[scene.id], is_repeat=True)
        siblings = self.scenes[scene.owner_id].inline_nodes
        node = self.inline_nodes[scene.id] = MapNode("", kind="inline", index=len(siblings))
        siblings.append(node)
        node.exits = list(self._build_exits(scene, list_scene_edges(scene, self.scenario)))
        return MapEdge(label, node)


def _build_node(scene: Scene) -> MapNode:
    scene_exit = scene.exit
    return MapNode(
        scene.id,
        scene.title,
        scene_exit.outcome if isinstance(scene_exit, model.Ending) else "scene",
    )


def _format_availability(option: Choice | model.DrawWeight) -> str:
    condition = f"if {format_expression(option.condition)}" if option.condition else ""
    return ", ".join(filter(None, ("once" if option.once else "", condition)))


def _get_excerpt(text: model.Text) -> str:
    paragraphs = (
        paragraph for passage in text for variant in passage.variants for paragraph in variant
    )
    return truncate_text(format_paragraph(next(paragraphs, ())), _MAX_EXCERPT_WIDTH)


def _describe_answer(answer: model.InputAnswer) -> str:
    phrases = " or ".join(f"“{phrase}”" for phrase in answer.phrases)
    condition = f" (known if {format_expression(answer.known)})" if answer.known else ""
    return f"type {phrases}{condition}"


def _describe_exit(scene_exit: model.SceneExit | None) -> str:
    if isinstance(scene_exit, model.CheckExit):
        return f"test of {scene_exit.check.skill or scene_exit.check.trait}"
    if isinstance(scene_exit, model.FightExit):
        parts = [f"fight with {', '.join(foe.id for foe, _ in scene_exit.foes)}"]
        if scene_exit.rounds:
            parts.append(f"for {format_count(scene_exit.rounds, 'round')}")
        if scene_exit.until:
            parts.append(f"until {format_expression(scene_exit.until)}")
        return ", ".join(parts)
    if isinstance(scene_exit, model.InputExit):
        return f"asks “{format_paragraph(scene_exit.ask)}”"
    return ""


def _list_reverse_postorder(roots: list[MapNode], visited: set[MapNode]) -> list[MapNode]:
    """List the nodes not yet in `visited`. It is iterative, as paths can be very long."""
    postorder: list[MapNode] = []
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, is_finished = stack.pop()
        if is_finished:
            postorder.append(node)
        elif node not in visited:
            visited.add(node)
            stack += [(node, True), *((edge.target, False) for edge in node.edges)]
    return postorder[::-1]
