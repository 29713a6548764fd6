"""The directed graph of a scenario's scenes, with text labels, for the map and the checker."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import (
    Conditional,
    Constant,
    Expression,
    MemberQuery,
    Operation,
    Roll,
    StoryQuery,
    Variable,
)
from lychgate.scenario.model import BranchSpan, Choice, Paragraph, Scenario, Scene, SceneExit, Step

# The source node of edges that apply in every scene: wipes and running clocks.
ANYWHERE = ""
_POOL_PREFIX = "\0pool "  # no scene id can have this prefix

EdgeKind = model.TargetKind | Literal["draw", "drawn", "clock", "wipe"]


class Edge(Struct, frozen=True):
    """A possible transition. A call gives a "call" and a "then" edge, both from the caller.

    A pool is a node, with a "draw" edge from each draw and a "drawn" edge to each of its scenes, so
    the edge count is the sum of draws and pool size instead of their product.
    """

    source: str
    target: str
    kind: EdgeKind
    choice: Choice | None = None  # the choice that has this exit
    condition: Expression | None = None  # of a goto's branch, or of a pool's scene
    name: str = ""  # a clock's name, a pool's tag, or an answer's first phrase

    @property
    def label(self) -> str:
        """Plain text, which the caller must escape."""
        parts = [format_paragraph(self.choice.text)] if self.choice else []
        if self.kind not in ("goto", "resume"):
            parts.append(f"{self.kind} {self.name}".strip())
        if self.condition:
            parts.append(f"if {format_expression(self.condition)}")
        return ", ".join(parts)


def get_pool_node(tag: str) -> str:
    return _POOL_PREFIX + tag


def list_edges(scenario: Scenario) -> list[Edge]:
    """Return all edges in source order."""
    edges = [
        edge for scene in scenario.scenes.values() for edge in list_scene_edges(scene, scenario)
    ]
    for tag in dict.fromkeys([edge.name for edge in edges if edge.kind == "draw"]):
        for scene_id in scenario.pools[tag]:
            condition = scenario.scenes[scene_id].draw_weight.condition
            edges.append(Edge(get_pool_node(tag), scene_id, "drawn", None, condition, tag))
    for clock in scenario.clocks.values():
        if clock.goto and clock.runs:
            edges.append(Edge(ANYWHERE, clock.goto, "clock", name=clock.name))
    if scenario.wipe:
        edges.append(Edge(ANYWHERE, scenario.wipe, "wipe"))
    return edges


def list_scene_edges(scene: Scene, scenario: Scenario) -> list[Edge]:
    edges = list(_iter_exit_edges(scene.id, None, scene.exit, scenario))
    for choice in scene.choices:
        edges += _iter_exit_edges(scene.id, choice, choice.exit, scenario)
    if scenario.clocks and not isinstance(scene.exit, model.Ending):
        ticks = (
            step
            for step in list_scene_steps(scene)
            if isinstance(step, model.TickStep) and step.by > 0
        )
        for clock in map(scenario.clocks.get, dict.fromkeys(tick.clock for tick in ticks)):
            if clock and clock.goto:
                edges.append(Edge(scene.id, clock.goto, "clock", name=clock.name))
    return edges


def list_scene_steps(scene: Scene) -> list[Step]:
    """A scene's own steps, and those of its choices, with the steps inside groups."""
    steps = [*scene.steps, *(step for choice in scene.choices for step in choice.steps)]
    return list(model.iter_steps(steps))


def list_scene_exits(scene: Scene) -> list[SceneExit | None]:
    return [choice.exit for choice in scene.choices] or [scene.exit]


def _iter_exit_edges(
    source: str, choice: Choice | None, scene_exit: SceneExit | None, scenario: Scenario
) -> Iterator[Edge]:
    if isinstance(scene_exit, model.DrawExit) and scene_exit.tag in scenario.pools:
        yield Edge(source, get_pool_node(scene_exit.tag), "draw", choice, name=scene_exit.tag)
    answers = iter(scene_exit.answers if isinstance(scene_exit, model.InputExit) else ())
    for target in scene_exit.get_targets() if scene_exit else ():
        name = next(iter(next(answers).phrases), "") if target.kind == "answer" else ""
        if target.scene and not target.is_fallback:
            yield Edge(source, target.scene, target.kind, choice, target.condition, name)


def format_paragraph(paragraph: Paragraph) -> str:
    """Format `paragraph` as one line, with expressions in braces."""
    parts = (span.source if isinstance(span, BranchSpan) else span.content for span in paragraph)
    return "".join(
        part if isinstance(part, str) else f"{{{format_expression(part)}}}" for part in parts
    )


def format_expression(expression: Expression) -> str:
    """Format `expression` in the syntax of scenario files."""
    match expression:
        case Constant(value):
            return str(value).lower() if isinstance(value, bool) else repr(value)
        case Variable(name) | StoryQuery("clock", (name,)) | MemberQuery(name, "name"):
            return name
        case Roll(dice):
            return f"roll('{dice}')"
        case StoryQuery("recall", (scenario_id, name), default) if default is not None:
            return f"recall({scenario_id!r}, {name!r}, {format_expression(Constant(default))})"
        case Operation("min" | "max" as name, operands):
            return f"{name}({', '.join(map(format_expression, operands))})"
        case StoryQuery(name, arguments):
            return _format_call(name, arguments)
        case MemberQuery(role, name, arguments):
            return _format_call(f"{role}.{name}", arguments)
        case Conditional(condition, then, otherwise):
            return "({} if {} else {})".format(
                *map(format_expression, (then, condition, otherwise))
            )
    parts = [_format_operand(operand, expression.operator) for operand in expression.operands]
    return f" {expression.operator} ".join(parts) if parts[1:] else f"not {parts[0]}"


def _format_call(name: str, arguments: Iterable[str]) -> str:
    return f"{name}({', '.join(map(repr, arguments))})" if arguments else name


def _format_operand(operand: Expression, operator: str) -> str:
    if not isinstance(operand, Operation) or operand.operator in ("min", "max"):
        return format_expression(operand)
    is_logic = operator in ("and", "or")
    omits_parentheses = is_logic and (
        operand.operator == operator or operand.operator not in ("and", "or")
    )
    return format_expression(operand) if omits_parentheses else f"({format_expression(operand)})"
