"""Static analysis for the batch interpreter: scene scheduling order, and which state to track."""

from collections.abc import Iterable, Iterator

from lychgate.graph_algorithms import find_strongly_connected_components
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import Expression, StoryQuery, list_leaves
from lychgate.scenario.graph import (
    get_pool_node,
    list_scene_edges,
    list_scene_exits,
    list_scene_steps,
)
from lychgate.scenario.limits import MAX_SCENES_WITHOUT_CHOICE
from lychgate.scenario.model import DEFAULT_WIPE_SCENE, Scenario
from lychgate.scenario.role_usage import RoleUsage
from lychgate.simulation.batch.menus import MenuPlan
from lychgate.simulation.batch.pool_plan import PoolPlan


class SceneOrder:
    """Indexes reachable scenes in topological order of their strongly connected components.

    Runs then mostly move to higher indexes, so those that reach a scene execute it together.
    """

    def __init__(self, scenario: Scenario, start: str) -> None:
        self.scenario = scenario
        scenes = [*scenario.scenes.values(), DEFAULT_WIPE_SCENE]
        node_indexes = {scene.id: index for index, scene in enumerate(scenes)}
        successors = _build_successors(scenario, node_indexes)
        self.scenes: list[model.Scene] = []
        self.component_indexes: list[int] = []  # by scene index
        self.reentrant_ids: set[str] = set()  # the scenes that one run may enter twice
        components = find_strongly_connected_components(
            [node_indexes[start]], successors.__getitem__
        )
        for component_index, nodes in enumerate(components):
            component_scenes = [scenes[node] for node in nodes if node < len(scenes)]
            self.scenes += component_scenes
            self.component_indexes += [component_index] * len(component_scenes)
            if len(nodes) > 1 or nodes[0] in successors[nodes[0]]:
                self.reentrant_ids.update(scene.id for scene in component_scenes)
        self.scene_indexes = {scene.id: index for index, scene in enumerate(self.scenes)}
        self.start = start
        self.encounter_indexes = {scene.encounter: index for index, scene in enumerate(scenes)}
        has_repeating_menu = any(
            choice.exit is None for scene in self.scenes for choice in scene.choices
        )
        self.can_exceed_limits = (
            has_repeating_menu
            or bool(self.reentrant_ids)
            or len(scenes) > MAX_SCENES_WITHOUT_CHOICE
        )
        queries = [
            leaf
            for expression in _iter_expressions(scenario)
            if expression is not None
            for leaf in list_leaves(expression)
            if isinstance(leaf, StoryQuery)
        ]
        self.visit_counted_ids = {scene.id for scene in scenes if scene.draw_weight.once} | {
            query.arguments[0] for query in queries if query.name == "visits"
        }
        self.queried_choices = {query.arguments for query in queries if query.name == "chosen"}
        self.pool_plan = PoolPlan(scenario, self.scenes, self.queried_choices)
        for merged in self.pool_plan.merged_scenes.values():
            original_index = self.scene_indexes[merged.original_ids[0]]
            self.scene_indexes[merged.scene.id] = len(self.scenes)
            self.scenes.append(merged.scene)
            self.component_indexes.append(self.component_indexes[original_index])
        self._role_usage = RoleUsage(scenario)
        self._menu_plans: dict[str, MenuPlan] = {}

    def get_menu_plan(self, scene: model.Scene) -> MenuPlan:
        if scene.id not in self._menu_plans:
            self._menu_plans[scene.id] = MenuPlan(
                scene, self.pool_plan, self.queried_choices, self._role_usage
            )
        return self._menu_plans[scene.id]


def _build_successors(scenario: Scenario, node_indexes: dict[str, int]) -> list[list[int]]:
    """Build adjacency lists, with extra nodes for each pool, for returns and for interrupts."""
    pools = {
        get_pool_node(tag): len(node_indexes) + index for index, tag in enumerate(scenario.pools)
    }
    node_indexes = node_indexes | pools
    return_node, interrupt_node = len(node_indexes), len(node_indexes) + 1
    successors: list[list[int]] = [[] for _ in range(interrupt_node + 1)]
    for tag, scene_ids in scenario.pools.items():
        successors[node_indexes[get_pool_node(tag)]] = [node_indexes[scene] for scene in scene_ids]
    interrupt_targets = [
        *(clock.goto for clock in scenario.clocks.values()),
        scenario.get_wipe_scene_id(),
    ]
    successors[interrupt_node] = [node_indexes[scene] for scene in interrupt_targets if scene]
    for scene in scenario.scenes.values():
        targets = successors[node_indexes[scene.id]]
        if not isinstance(scene.exit, model.Ending):
            targets.append(interrupt_node)
        for edge in list_scene_edges(scene, scenario):
            targets.append(node_indexes[edge.target])
            if edge.kind == "then":
                successors[return_node].append(node_indexes[edge.target])
        if any(isinstance(scene_exit, model.ReturnExit) for scene_exit in list_scene_exits(scene)):
            targets.append(return_node)
    return successors


def _iter_expressions(scenario: Scenario) -> Iterator[Expression | None]:
    """Yield every expression that can affect control flow, which excludes those in text."""
    for scene in scenario.scenes.values():
        yield scene.draw_weight.condition
        yield from (choice.condition for choice in scene.choices)
        yield from _iter_step_expressions(list_scene_steps(scene))
        for scene_exit in list_scene_exits(scene):
            if isinstance(scene_exit, model.GotoExit):
                yield from (branch.condition for branch in scene_exit.branches)
            elif isinstance(scene_exit, model.FightExit):
                yield from (count for _, count in scene_exit.foes)
                yield scene_exit.until
            elif isinstance(scene_exit, model.CheckExit):
                yield scene_exit.modifier
            elif isinstance(scene_exit, model.InputExit):
                yield from (answer.known for answer in scene_exit.answers)
    for clock in scenario.clocks.values():
        yield clock.runs
        for event in clock.events:
            yield from (event.condition, *_iter_step_expressions(event.steps))
    for rows in scenario.tables.values():
        for row in rows:
            yield from (row.draw_weight.condition, *_iter_step_expressions(row.steps))


def _iter_step_expressions(steps: Iterable[model.Step]) -> Iterator[Expression | None]:
    for step in model.iter_steps(steps):
        yield step.condition
        if isinstance(step, model.SetStep):
            yield step.value
        elif isinstance(step, model.PickStep):
            yield step.prefer
        elif isinstance(step, model.GiveStep | model.TakeStep):
            yield step.count
        elif isinstance(step, model.GroupStep):
            yield step.selector
