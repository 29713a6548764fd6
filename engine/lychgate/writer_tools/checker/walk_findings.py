"""Turns the results of random walks into diagnostics.

A finding is an error only if its walk proves it: no condition on the route read a value generated
by the stub rules. Otherwise it is a warning.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial

from lychgate.runtime import errors
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import MAX_INTEGER, Variable, list_leaves
from lychgate.scenario.limits import MAX_CALL_DEPTH, MAX_SCENES_WITHOUT_CHOICE
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext, format_scene_ids
from lychgate.writer_tools.checker.reachability import report_long_sequence
from lychgate.writer_tools.checker.role_locations import locate_role_use
from lychgate.writer_tools.checker.roles import report_unassigned_role
from lychgate.writer_tools.checker.walk_context import STALL_CHOICE_COUNT, RandomWalk, RoleUse

_MAX_ROUTE_LENGTH = 5  # scenes shown in a message


class WalkFindings:
    def __init__(self, context: CheckContext) -> None:
        self._context = context
        self._step_locations = {
            id(step): location for step, location in context.compilation.step_locations
        }
        # Deferred, because a later walk may prove what an earlier one only suggests.
        self._warnings: dict[tuple[str, str], Callable[[], None]] = {}
        self._stalls: list[list[str]] = []
        self._scenes_before_ending: set[str] = set()

    def add_walk(self, walk: RandomWalk) -> None:
        for use in walk.role_uses.values():
            self._report_role(use, walk.route[: use.route_length])
        scene_id = walk.run.written_scene
        if walk.is_stalled:
            self._stalls.append(_list_recent_scenes(walk, STALL_CHOICE_COUNT // 2))
        elif walk.run.ending and (
            scene_id != model.DEFAULT_WIPE_SCENE.id or not walk.allows_casualties
        ):
            self._scenes_before_ending.update(walk.route)
        if scene_id not in self._context.scenes:
            return
        match walk.error:
            case errors.EmptyMenuError():
                self._report_empty_menu(walk)
            case errors.ReturnWithoutCallError():
                self._report_return(walk)
            case errors.SceneLimitError():
                self._report_scene_limit(walk)
            case errors.CallDepthError():
                self._report_call_depth(walk)
            case errors.VariableOverflowError():
                self._report_overflow(walk)

    def report_findings(self) -> None:
        for report in self._warnings.values():
            report()
        # Another finding, such as a condition that never holds, is the likelier cause of a stall.
        if self._context.compilation.list_diagnostics():
            return
        for scene_ids in self._stalls:
            if self._scenes_before_ending.isdisjoint(scene_ids):
                location = self._context.get_scene_location(scene_ids[0]) / "id"
                location.report_diagnostic(
                    diagnostics.NO_ENDING_FOUND, scenes=format_scene_ids(scene_ids)
                )
                return

    def _claim_finding(self, kind: str, scene_ids: list[str], is_final: bool = True) -> bool:
        """Whether this fault is new, and is not the result of a compile error in those scenes."""
        context, keys = self._context, [(kind, scene_id) for scene_id in scene_ids]
        if not context.reported_findings.isdisjoint(
            keys
        ) or not context.scenes_with_unknown_exits.isdisjoint(scene_ids):
            return False
        if not is_final:
            return self._warnings.keys().isdisjoint(keys)
        context.reported_findings.update(keys)
        for key in keys:
            self._warnings.pop(key, None)
        return True

    def _report_empty_menu(self, walk: RandomWalk) -> None:
        scene = self._context.scenario.scenes[walk.run.scene]
        conditions = (choice.condition for choice in scene.choices if choice.condition)
        operands = (leaf for condition in conditions for leaf in list_leaves(condition))
        variables = {leaf.name for leaf in operands if isinstance(leaf, Variable)}
        is_unreliable = not scene.choices or variables & self._context.unresolved_names
        if is_unreliable or scene.written_id in self._context.scenes_with_unknown_exits:
            return
        if self._claim_finding("menu", [scene.id]):
            location, name = self._context.describe_menu(scene)
            location.report_diagnostic(
                diagnostics.EMPTY_MENU, name=name, route=_format_route(walk.route)
            )

    def _report_return(self, walk: RandomWalk) -> None:
        scene = self._context.scenario.scenes[walk.run.scene]
        scene_id, is_proven = scene.written_id, _is_route_proven(walk)
        if self._claim_finding("return", [scene_id], is_proven):
            report = partial(
                self._context.locate_exit(scene, walk.run.choice, "return").report_diagnostic,
                at_key=True,
                name=quote_text(scene_id),
                route=_format_route(walk.route),
            )
            if is_proven:
                report(diagnostics.RETURN_WITHOUT_CALL)
            else:
                self._warnings["return", scene_id] = partial(
                    report, diagnostics.POSSIBLE_RETURN_WITHOUT_CALL
                )

    def _report_scene_limit(self, walk: RandomWalk) -> None:
        window = MAX_SCENES_WITHOUT_CHOICE // 2
        loop = _list_recent_scenes(walk, window)
        is_deterministic = walk.last_random_index < len(walk.route) - window
        if not is_deterministic and not walk.allows_casualties:
            return  # under real rules, a casualty may end the loop
        if any(walk.run.visits.get(scene_id, 0) < 2 for scene_id in walk.route[-window:-1]):
            report_long_sequence(self._context, walk.route[-MAX_SCENES_WITHOUT_CHOICE - 1])
            return
        is_proven = is_deterministic and _is_route_proven(walk)
        if self._claim_finding("loop", loop, is_proven):
            report = partial(
                (self._context.get_scene_location(loop[0]) / "id").report_diagnostic,
                scenes=format_scene_ids(loop),
            )
            if is_proven:
                report(diagnostics.ENDLESS_LOOP)
            else:
                self._warnings["loop", loop[0]] = partial(report, diagnostics.POSSIBLE_LOOP)

    def _report_call_depth(self, walk: RandomWalk) -> None:
        ((return_scene, _),) = Counter(
            map(walk.run.get_written_id, walk.run.call_stack)
        ).most_common(1)
        callers = [
            edge.source
            for edge in self._context.incoming_edges[return_scene]
            if edge.kind == "then"
        ]
        caller = max(callers, key=lambda name: walk.run.visits.get(name, 0), default="")
        if caller and self._claim_finding("loop", [caller]):
            location = self._context.get_scene_location(caller) / "id"
            location.report_diagnostic(
                diagnostics.NEVER_RETURNS, name=quote_text(caller), limit=MAX_CALL_DEPTH
            )

    def _report_overflow(self, walk: RandomWalk) -> None:
        step = walk.current_step
        assert isinstance(step, model.SetStep)
        if walk.run.scenes_since_choice > 1 and self._claim_finding(
            "overflow", [walk.run.written_scene]
        ):
            location = self._step_locations[id(step)] / "set"
            location.report_diagnostic(
                diagnostics.OVERFLOW, name=quote_text(step.variable), limit=f"{MAX_INTEGER:,}"
            )

    def _report_role(self, use: RoleUse, route: list[str]) -> None:
        context = self._context
        is_declared = use.role in context.compilation.symbols.locations["role"]
        if is_declared and ("role", use.role) not in context.reported_findings:
            location = locate_role_use(context, use)
            near = "{" + use.role if use.paragraph else ""
            report_unassigned_role(context, use.role, location, near, _format_route(route))


def _is_route_proven(walk: RandomWalk) -> bool:
    return not walk.has_read_stub_state and not walk.run.wiped


def _list_recent_scenes(walk: RandomWalk, count: int) -> list[str]:
    """The last `count` scenes entered, in order of first visit, less those passed only once."""
    recent = set(walk.route[-count:])
    scene_ids = [scene_id for scene_id in dict.fromkeys(walk.route) if scene_id in recent]
    return [
        scene_id
        for scene_id in scene_ids
        if walk.run.visits.get(scene_id, 0) > 1 or scene_id == walk.run.written_scene
    ]


def _format_route(route: list[str]) -> str:
    if len(route) < 2:
        return ""
    prefix = ["…"] if len(route) > _MAX_ROUTE_LENGTH else []
    return f" (by way of {' > '.join(prefix + route[-_MAX_ROUTE_LENGTH:])})"
