"""Static analysis of large menus: which `once` choices share a pool, and which share an effect."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from lychgate.runtime.checks import get_previewable_check
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import (
    Constant,
    Expression,
    Operation,
    Variable,
    list_leaves,
)
from lychgate.scenario.graph import list_scene_steps
from lychgate.simulation.batch import choice_templates as templates
from lychgate.simulation.batch.choice_effects import extract_effect
from lychgate.simulation.batch.choice_templates import Operand, Template
from lychgate.simulation.batch.reader_index import Reader, ReaderIndex, ReadKind
from lychgate.simulation.batch.state import NO_INDEX

MIN_POOL_SIZE = 16
_READ_KINDS: dict[str, ReadKind] = {
    "==": "equality", "!=": "equality", "<": "order", "<=": "order", ">": "order", ">=": "order",
}  # fmt: skip

_Read = tuple[ReadKind, Operand, int]  # the operand that a conjunct reads, and its constant


class PooledChoice(NamedTuple):
    scene: model.Scene
    choice_index: int
    choice: model.Choice

    @property
    def flag(self) -> Operand:
        return "choice", self.scene.written_id, self.choice.key


class Pool(NamedTuple):
    """`once` choices of one menu that have equal weights while they are open."""

    choice_ids: range
    shared_conjuncts: tuple[Expression, ...]  # of the condition; evaluated on each turn
    cached_conjuncts: Template  # evaluated for one choice when an operand of it is written


class MergedScene(NamedTuple):
    """A scene in an effect's template, which replaces one generated scene of each choice."""

    scene: model.Scene
    effect_index: int
    original_ids: list[str]  # by operand index


class PoolPlan:
    """The pools of all menus. All batches share it. A choice id is an index into `choices`."""

    def __init__(
        self,
        scenario: model.Scenario,
        scenes: list[model.Scene],
        queried_choices: Collection[tuple[str, ...]],
    ) -> None:
        self.choices: list[PooledChoice] = []
        self.pools: list[Pool] = []
        self.pool_indexes_by_scene: defaultdict[str, list[int]] = defaultdict(list)
        self.effects: list[Template] = []  # each body is a ChoiceEffect
        self.merged_scenes: dict[str, MergedScene] = {}
        self.rows: dict[Operand, int] = {}  # the operands that a `ColumnStore` must hold
        candidates = [
            PooledChoice(scene, index, choice)
            for scene in scenes
            if len(scene.choices) >= MIN_POOL_SIZE and not scene.is_action_menu
            for index, choice in enumerate(scene.choices)
            if choice.once and not choice.themes
        ]
        if not candidates:
            return
        self._value_types = _find_storable_operands(scenario, queried_choices)
        self.reader_index = ReaderIndex(self._plan_pools(candidates))
        self._plan_effects(scenario, queried_choices)
        # By choice id: the row that `chosen` reads.
        self.flag_rows = np.array(
            [
                self._allocate_row(entry.flag) if entry.flag in self._value_types else NO_INDEX
                for entry in self.choices
            ]
        )
        self.pool_indexes = np.array(  # by choice id
            [index for index, pool in enumerate(self.pools) for _ in pool.choice_ids]
        )

    @property
    def bytes_per_run(self) -> int:
        return 4 * (len(self.rows) + len(self.choices) + len(self.pools) + len(self.effects))

    def _plan_pools(self, candidates: list[PooledChoice]) -> list[Reader]:
        """Fill `pools` and `choices`, and return the readers of the cached conjuncts."""
        conjunct_lists = [_list_conjuncts(entry.choice.condition) for entry in candidates]
        read_counts = Counter(
            read
            for conjuncts in conjunct_lists
            for conjunct in conjuncts
            for read in _list_reads(conjunct)
        )

        def is_cacheable(conjunct: Expression) -> bool:
            """A conjunct that many choices have is cheaper to evaluate once for their pool."""
            return all(
                read[1] in self._value_types and read_counts[read] < MIN_POOL_SIZE
                for read in _list_reads(conjunct)
            )

        groups = defaultdict(list)
        for entry, conjuncts in zip(candidates, conjunct_lists, strict=True):
            cached = tuple(filter(is_cacheable, conjuncts))
            shared = tuple(filterfalse(is_cacheable, conjuncts))
            check = get_previewable_check(entry.choice)
            odds = check and (check.check, check.who, check.need, check.modifier)
            shape = templates.format_shape(cached, self._value_types)
            key = entry.scene.id, shape, repr((shared, entry.choice.risk, odds))
            groups[key].append((entry, cached, shared))
        readers = []
        for (scene_id, _, _), group in groups.items():
            if len(group) < MIN_POOL_SIZE:
                continue
            entries, bodies, shared_conjuncts = zip(*group, strict=True)
            choice_ids = range(len(self.choices), len(self.choices) + len(entries))
            self.choices += entries
            self.pool_indexes_by_scene[scene_id].append(len(self.pools))
            template = templates.merge_bodies(list(bodies))
            self.pools.append(Pool(choice_ids, shared_conjuncts[0], template))
            readers += [
                Reader(kind, self._allocate_row(operand), constant, choice_id)
                for choice_id, body in zip(choice_ids, bodies, strict=True)
                for conjunct in body
                for kind, operand, constant in _list_reads(conjunct)
            ]
        return readers

    def _plan_effects(
        self, scenario: model.Scenario, queried_choices: Collection[tuple[str, ...]]
    ) -> None:
        groups = defaultdict(list)
        for choice_id, entry in enumerate(self.choices):
            effect, _ = extract_effect(entry.choice, scenario, queried_choices, "\0")
            groups[templates.format_shape(effect, self._value_types)].append(choice_id)
        # By choice id: the index of its effect, and of its operands in that effect's template.
        self.effect_indexes, self.operand_indexes = np.zeros((2, len(self.choices)), np.int32)
        for effect_index, choice_ids in enumerate(groups.values()):
            self.effect_indexes[choice_ids] = effect_index
            self.operand_indexes[choice_ids] = range(len(choice_ids))
            extracted = [
                extract_effect(
                    self.choices[choice_id].choice, scenario, queried_choices, f"\0{effect_index}."
                )
                for choice_id in choice_ids
            ]
            template = templates.merge_bodies([effect for effect, _ in extracted])
            self.effects.append(template)
            for position, scene in enumerate(template.body.scenes):
                original_ids = [scene_ids[position] for _, scene_ids in extracted]
                self.merged_scenes[scene.id] = MergedScene(scene, effect_index, original_ids)
            for operands in template.parameters.values():
                for operand in operands:
                    if operand in self._value_types:
                        self._allocate_row(operand)

    def _allocate_row(self, operand: Operand) -> int:
        return self.rows.setdefault(operand, len(self.rows))


def _list_conjuncts(condition: Expression | None) -> list[Expression]:
    if isinstance(condition, Operation) and condition.operator == "and":
        return [conjunct for operand in condition.operands for conjunct in _list_conjuncts(operand)]
    return [] if condition is None else [condition]


def _list_reads(conjunct: Expression) -> list[_Read]:
    """Return what `conjunct` depends on. A leaf that is not an operand is the empty tuple."""
    match conjunct:
        case Operation(operator, (Variable(name), Constant(int(constant)))) if (
            operator in _READ_KINDS
        ):
            return [(_READ_KINDS[operator], ("variable", name), int(constant))]
    return [("any", templates.get_operand(leaf) or (), 0) for leaf in list_leaves(conjunct)]


def _find_storable_operands(
    scenario: model.Scenario, queried_choices: Collection[tuple[str, ...]]
) -> dict[Operand, type]:
    """Return the type of each operand whose whole state is one integer or boolean column."""
    item_steps = [
        step for step in _iter_steps(scenario) if isinstance(step, model.GiveStep | model.TakeStep)
    ]
    counted_items = {step.item for step in item_steps if step.count is not None}
    value_types: dict[Operand, type] = {
        ("variable", name): type(value)
        for name, value in scenario.variables.items()
        if not isinstance(value, str)
    }
    value_types |= {("item", step.item): bool for step in item_steps}
    for item in counted_items:
        del value_types["item", item]
    nested_once_choices = [
        (scene.owner_id, choice.key)
        for scene in scenario.scenes.values()
        for choice in scene.choices
        if scene.owner_id and choice.once
    ]
    flags = (*queried_choices, *nested_once_choices)
    return value_types | {("choice", *arguments): bool for arguments in flags}


def _iter_steps(scenario: model.Scenario) -> Iterator[model.Step]:
    for scene in scenario.scenes.values():
        yield from model.iter_steps(list_scene_steps(scene))
    for clock in scenario.clocks.values():
        yield from model.iter_steps(step for event in clock.events for step in event.steps)
    for rows in scenario.tables.values():
        yield from model.iter_steps(step for row in rows for step in row.steps)
