"""Checker passes on the scene graph, with every condition assumed to be true.

They report unreachable scenes, dead ends, over-long sequences and split encounters.
"""

from collections.abc import Iterable

from lychgate.graph_algorithms import find_reachable, find_strongly_connected_components
from lychgate.scenario import model
from lychgate.scenario.graph import ANYWHERE
from lychgate.scenario.limits import MAX_SCENES_WITHOUT_CHOICE
from lychgate.text_format import format_suggestion
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext, format_scene_ids


def find_unreachable_scenes(context: CheckContext) -> None:
    """Report the entry scene and the endings of each unreachable subgraph."""
    scenario, scenes = context.scenario, context.scenes

    def get_successors(scene: str) -> list[str]:
        return [edge.target for edge in context.outgoing_edges[scene]]

    unresolved_pool_scenes = (
        scene for tag in context.unresolved_names for scene in scenario.pools.get(tag, ())
    )
    start = scenario.start if scenario.start in scenario.scenes else next(iter(scenes), "")
    context.reachable = find_reachable(
        [start, ANYWHERE, *unresolved_pool_scenes, *context.unresolved_names & scenes.keys()],
        get_successors,
    )
    if context.compilation.symbols.is_suggestion_budget_spent:
        return
    # The target of a clock that never ticks is covered by the unused-clock diagnostic.
    unused_clock_targets = (
        clock.goto for clock in scenario.clocks.values() if not context.incoming_edges[clock.goto]
    )
    visited = context.reachable | find_reachable(unused_clock_targets, get_successors)
    unreachable = [scene for scene in scenes if scene not in visited]
    order = {scene: index for index, scene in enumerate(unreachable)}

    def has_predecessor(scene: str) -> bool:
        return any(edge.source != scene for edge in context.incoming_edges[scene])

    for root in sorted(unreachable, key=has_predecessor):
        if root in visited:
            continue
        subgraph = find_reachable([root], lambda scene: set(get_successors(scene)) - visited)
        visited.update(subgraph)
        subgraph -= context.pools
        endings = {scene for scene in subgraph if isinstance(scenes[scene].exit, model.Ending)}
        if root not in endings:
            descendants = sorted(subgraph - endings - {root}, key=order.__getitem__)
            others = (
                f", nor to {format_scene_ids(descendants, 'or')} beyond it" if descendants else ""
            )
            message_fields = {
                "name": quote_text(root),
                "others": others,
                "fix": _suggest_tag_fix(context, root),
            }
            (context.get_scene_location(root) / "id").report_diagnostic(
                diagnostics.UNREACHABLE, **message_fields
            )
        for ending in endings:
            if ending == root or not context.scenes_with_unknown_exits:
                (context.get_scene_location(ending) / "id").report_diagnostic(
                    diagnostics.UNREACHABLE_ENDING, name=quote_text(ending)
                )


def _suggest_tag_fix(context: CheckContext, scene: str) -> str:
    tags = context.scenes[scene].tags
    if not tags or context.incoming_edges[scene]:
        return ""
    suggestion = format_suggestion(
        context.compilation.symbols.find_similar_name("drawn tag", tags[0], context.drawn_tags)
    )
    return f"Nothing draws its tag, {quote_text(tags[0])}. {suggestion}".strip()


def find_dead_ends(context: CheckContext) -> None:
    """Report each sink component from which no ending is reachable."""
    scenes = context.scenes
    # Most scenes lead to a written ending, so the costlier `_can_end` runs only on the rest.
    endings = (name for name, scene in scenes.items() if isinstance(scene.exit, model.Ending))
    escapable = _find_ancestors(context, endings, ())
    other_ends = [name for name in scenes if name not in escapable and _can_end(context, name)]
    escapable |= _find_ancestors(context, other_ends, ())
    escapable |= _find_ancestors(context, context.returning_scenes, ("call",))
    dead_ends = [name for name in (*scenes, *sorted(context.pools)) if name not in escapable]
    order = {scene: index for index, scene in enumerate(dead_ends)}

    def get_successors(scene: str) -> list[str]:
        return [edge.target for edge in context.outgoing_edges[scene] if edge.target in order]

    for component in map(set, find_strongly_connected_components(dead_ends, get_successors)):
        scene_ids = sorted(component - context.pools, key=order.__getitem__)
        if scene_ids and all(
            target in component for scene in component for target in get_successors(scene)
        ):
            has_choice = any(map(context.has_prompt, scene_ids))
            diagnostic = diagnostics.NO_ENDING if has_choice else diagnostics.ENDLESS_LOOP
            (context.get_scene_location(scene_ids[0]) / "id").report_diagnostic(
                diagnostic, scenes=format_scene_ids(scene_ids)
            )
            context.reported_findings.update(("loop", scene) for scene in component)


def find_long_sequences(context: CheckContext) -> None:
    """Report the longest path with no choice, if it exceeds MAX_SCENES_WITHOUT_CHOICE."""
    scenes = context.scenes
    menuless_scenes = [
        name
        for name, scene in scenes.items()
        if not scene.choices and name in context.reachable and not context.has_prompt(name)
    ]
    if len(menuless_scenes) < MAX_SCENES_WITHOUT_CHOICE:
        return

    def get_successors(node: str) -> list[str]:
        has_menu = node in scenes and context.has_prompt(node)
        return [] if has_menu else [edge.target for edge in context.outgoing_edges[node]]

    # Longest paths, computed in reverse topological order. A cycle counts as one scene.
    lengths: dict[str, int] = {}
    for component in reversed(find_strongly_connected_components(menuless_scenes, get_successors)):
        successors = (target for node in component for target in get_successors(node))
        length = max((lengths.get(target, 0) for target in successors), default=0)
        if not context.pools.issuperset(component):
            length += 1
        lengths.update(dict.fromkeys(component, length))
    first = max(menuless_scenes, key=lengths.__getitem__)
    if lengths[first] > MAX_SCENES_WITHOUT_CHOICE:
        report_long_sequence(context, first)


def report_long_sequence(context: CheckContext, first_scene: str) -> None:
    if ("long sequence",) not in context.reported_findings:
        context.reported_findings.add(("long sequence",))
        (context.get_scene_location(first_scene) / "id").report_diagnostic(
            diagnostics.LONG_SEQUENCE, name=quote_text(first_scene)
        )


def _find_ancestors(
    context: CheckContext, targets: Iterable[str], excluded_kinds: tuple[str, ...]
) -> set[str]:
    return find_reachable(
        targets,
        lambda node: [
            edge.source for edge in context.incoming_edges[node] if edge.kind not in excluded_kinds
        ],
    )


def _can_end(context: CheckContext, name: str) -> bool:
    scene, scenario = context.scenes[name], context.scenario
    if name in context.scenes_with_unknown_exits:
        return True
    if not scene.choices and scene.exit is None:
        return True
    has_running_clock = any(edge.kind == "clock" for edge in context.outgoing_edges[ANYWHERE])
    if has_running_clock and context.has_prompt(name):
        return True
    if name == scenario.wipe:
        return False
    steps = context.list_steps(name)
    removal_steps = [step for step in steps if isinstance(step, (model.KillStep, model.LeaveStep))]
    if not scenario.wipe:
        return any(step.who == model.PARTY for step in removal_steps)
    # With a declared wipe scene, any harm or fight can end the run.
    harmful_types = (model.HarmStep, model.FightExit)
    return any(removal_steps) or any(
        isinstance(element, harmful_types) for element in (*steps, *context.list_exits(name))
    )


def find_split_encounters(context: CheckContext) -> None:
    """Report unlabelled scenes whose predecessors and successors all share one encounter."""
    scenes = context.scenes
    unlabelled = {name for name, scene in scenes.items() if not scene.encounter}
    if len(unlabelled) == len(scenes):
        return
    unlabelled -= {name for name in unlabelled if isinstance(scenes[name].exit, model.Ending)}
    unlabelled |= context.pools

    def list_predecessors(scene: str) -> list[str]:
        return [edge.source for edge in context.incoming_edges[scene]]

    def list_successors(scene: str) -> list[str]:
        edges = (edge for edge in context.outgoing_edges[scene] if edge.kind != "clock")
        return [edge.target for edge in edges]

    def list_unlabelled_neighbours(scene: str) -> list[str]:
        return [
            node for node in list_predecessors(scene) + list_successors(scene) if node in unlabelled
        ]

    visited: set[str] = set()
    for name in scenes:
        if name not in unlabelled or name in visited:
            continue
        gap = find_reachable([name], list_unlabelled_neighbours)
        visited |= gap
        sources = {node for scene in gap for node in list_predecessors(scene)} - gap
        targets = {node for scene in gap for node in list_successors(scene)} - gap
        # A called scene continues at its callers' `then` targets.
        if gap & context.returning_scenes:
            targets |= {
                edge.target
                for source in sources
                for edge in context.outgoing_edges[source]
                if edge.kind == "then"
            }
        source_labels = {scenes[node].encounter if node in scenes else "" for node in sources}
        target_labels = {scenes[node].encounter for node in targets - gap} - {""}
        if (
            len(source_labels) == 1
            and source_labels == target_labels
            and not _is_intentional_gap(context, gap)
        ):
            label = quote_text(source_labels.pop())
            location = context.get_scene_location(name) / "id"
            location.report_diagnostic(
                diagnostics.SPLIT_ENCOUNTER, name=quote_text(name), label=label
            )


def _is_intentional_gap(context: CheckContext, gap: set[str]) -> bool:
    """Whether `gap` is large, has the start scene, has unknown exits or has a `rest` step."""
    steps = (step for scene in gap - context.pools for step in context.list_steps(scene))
    # Only one of a pool's scenes is played, so the pool counts as one scene.
    drawn = {edge.target for pool in gap & context.pools for edge in context.outgoing_edges[pool]}
    is_separate = (
        len(gap - drawn) > 3
        or context.scenario.start in gap
        or bool(gap & context.scenes_with_unknown_exits)
    )
    return is_separate or any(isinstance(step, model.RestStep) for step in steps)
