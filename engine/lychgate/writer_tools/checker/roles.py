"""Checker pass: reports uses of a role that no path has assigned, by forward data-flow analysis.

Random walks find the uses for which only some paths omit the `pick`.
"""

from collections import defaultdict

from lychgate.graph_algorithms import find_reachable
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import MemberQuery
from lychgate.scenario.graph import ANYWHERE
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext

_RETURN_NODE = "\0returned"  # a virtual node between all returns and all `then` targets


def find_unassigned_role_uses(context: CheckContext) -> None:
    role_bits = {
        role: 1 << index for index, role in enumerate(context.compilation.symbols.locations["role"])
    }
    if not role_bits or context.scenes_with_unknown_exits:
        return
    assigned_masks = _compute_assigned_masks(context, role_bits)
    # Not `context.reachable`: a scene that is only assumed reachable may follow the pick.
    reachable = find_reachable(
        [context.scenario.start, ANYWHERE],
        lambda node: (edge.target for edge in context.outgoing_edges[node]),
    )
    uses = [
        (leaf.role, location, near)
        for leaf, location, near in context.expression_leaves
        if isinstance(leaf, MemberQuery)
    ]
    uses += [
        (who, location, "")
        for step, location in context.compilation.step_locations
        if (who := getattr(step, "who", ""))
    ]
    for role, location, near in uses:
        scene = context.get_enclosing_scene_id(location)
        is_unassigned = role in role_bits and not assigned_masks[scene] & role_bits[role]
        if is_unassigned and scene and scene in reachable:
            report_unassigned_role(context, role, location, near, "")


def report_unassigned_role(
    context: CheckContext, role: str, location: SourceLocation, near: str, route: str
) -> None:
    """Report each role once, because one earlier `pick` usually fixes all its uses."""
    if ("role", role) not in context.reported_findings and role not in context.unresolved_names:
        context.reported_findings.add(("role", role))
        location.report_diagnostic(
            diagnostics.UNASSIGNED_ROLE, near=near or role, name=quote_text(role), route=route
        )


def _compute_assigned_masks(context: CheckContext, role_bits: dict[str, int]) -> dict[str, int]:
    """Map each scene to the bit mask of the roles that may be assigned when it exits."""
    assigned_masks: dict[str, int] = defaultdict(int)
    for step, location in context.compilation.step_locations:
        if isinstance(step, model.PickStep):
            # A pick in a table or a clock event is attributed to the start scene.
            scene_id = context.get_enclosing_scene_id(location) or context.scenario.start
            assigned_masks[scene_id] |= role_bits.get(step.role, 0)
    successors = {
        name: {edge.target for edge in edges} for name, edges in context.outgoing_edges.items()
    }
    successors[_RETURN_NODE] = {edge.target for edge in context.edges if edge.kind == "then"}
    for name in context.scenes:
        successors.setdefault(name, set()).add(ANYWHERE)
        for part in context.generated_scenes.get(name, ()):
            for action in part.choices if part.is_action_menu else ():
                assigned_masks[name] |= role_bits.get(action.role, 0)
        for scene_exit in context.list_exits(name):
            if isinstance(scene_exit, model.CheckExit):
                assigned_masks[name] |= role_bits.get(scene_exit.role, 0)
            elif isinstance(scene_exit, model.ReturnExit):
                successors[name].add(_RETURN_NODE)
    worklist = list(assigned_masks)
    while worklist:
        name = worklist.pop()
        for target in successors.get(name, ()):
            if assigned_masks[name] & ~assigned_masks[target]:
                assigned_masks[target] |= assigned_masks[name]
                worklist.append(target)
    return assigned_masks
