"""The story state of a batch, as one array per value, and expression evaluation on it.

Mirrors `runtime/state.py` and `runtime/evaluator.py`. Given `run_indexes`, an evaluated value is
either an array of the same length or one scalar that applies to all of those runs.
"""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from lychgate.party.model import UNASSIGNED_CHARACTER, KeptValue
from lychgate.party.queries import CHARACTER_QUERIES, is_lost, is_true_and_present
from lychgate.rules.bonds import is_living
from lychgate.rules.character import Character
from lychgate.rules.context import Rule
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.expressions import nodes
from lychgate.scenario.model import BURIED, GOLD, LEADER, Scenario
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.batch.combat_story import ApplyFoeEffect
from lychgate.simulation.batch.departed import query_departed
from lychgate.simulation.batch.once_pool import OncePool
from lychgate.simulation.batch.responses import BatchResponses
from lychgate.simulation.batch.trigger_queries import THEMELESS_QUERIES, query_without_theme
from lychgate.simulation.batch.trigger_state import BatchTriggerState
from lychgate.simulation.counters import RunCounters, StuckReason
from lychgate.simulation.outcome_tables.arrays import Array, find_true_indexes, group_by_label
from lychgate.simulation.outcome_tables.table import OutcomeTableCache

NO_INDEX = -1
IS_PRESENT = CHARACTER_QUERIES["present"].evaluate
CAN_CONTINUE = attrgetter("can_continue")


def get_present_target_weight(member: Character) -> int:
    return member.target_weight if member.is_present else 0


class BatchState:
    apply_foe_effect: ApplyFoeEffect  # set while a fight's action runs

    def __init__(
        self,
        scenario: Scenario,
        table_cache: OutcomeTableCache,
        autoplay: Autoplay,
        size: int,
        seed: Sequence[int],
        characters: CharacterBatch | None = None,
    ) -> None:
        """Without `characters`, every run starts with `table_cache.party`."""
        self.scenario = scenario
        self.autoplay = autoplay
        self.party = table_cache.party
        self.rule_set = table_cache.party.rule_set
        self.size = size
        self.random = np.random.Generator(np.random.SFC64(seed))
        self.run_indexes = np.arange(size)  # the runs that play `scenario`
        self.has_identical_runs = characters is None  # at the start
        self.characters = characters or CharacterBatch(table_cache, size, self.random)
        self.counters = RunCounters(run_count=size, harm_totals=self.characters.harm_totals)
        self.scene = ""  # the written id of the scene being executed

        self.variables: dict[str, Array] = {}
        self.roles = self._create_columns(np.int64, NO_INDEX)
        self.sent_members = self._create_columns(np.int8, NO_INDEX)  # by role
        self.has_moved_bond = np.zeros((len(self.party.members), size), bool)
        self.has_status_change = np.zeros(size, bool)  # since `companions.resolve_losses`
        self.items = self._create_columns(bool)
        self.extra_item_counts = self._create_columns(np.int32)  # the count above 1
        self.clocks = self._create_columns(np.int64)
        self.clock_event_progress = self._create_columns(np.int64)
        self.visits = self._create_columns(np.int32)
        # Used choices and rows, fired clocks, first visits.
        self.once_flags = self._create_columns(bool)
        self.once_pools: list[OncePool] = []
        self.triggers = BatchTriggerState(size, self.characters.member_count)
        self.responses = BatchResponses(self.characters, size)
        self.has_open_encounter = np.ones(size, bool)  # a rule ran since `end_encounter`
        self.has_member_change = np.ones(size, bool)  # a rule ran since the latest menu
        self.needs_interrupt_check = np.zeros(size, bool)  # after a clock tick or a wipe
        self.halted = np.zeros(size, bool)
        self.lost_fight = np.zeros(size, bool)
        self.has_interrupt_checks = self.has_halted_runs = False
        for item_id, count in scenario.select_carried_items(self.party.items).items():
            self.set_item_counts(item_id, self.run_indexes, count)

    def _create_columns(self, dtype: Any, initial_value: int = 0) -> defaultdict[Any, Array]:
        size = self.size
        return defaultdict(lambda: np.full(size, initial_value, dtype))

    def get_variable_column(self, name: str) -> Array:
        if name not in self.variables:
            initial_value = self.party.gold if name == GOLD else self.scenario.variables[name]
            column = broadcast_value(initial_value, self.size)
            fits_int32 = column.dtype == np.int64 and abs(int(initial_value)) <= nodes.MAX_INTEGER
            self.variables[name] = column.astype(np.int32) if fits_int32 else column
        return self.variables[name]

    def get_variable(self, name: str, run_indexes: Array) -> Array:
        return _widen_integers(self.get_variable_column(name).take(run_indexes))

    def get_choice_flags(self, written_id: str, key: str) -> Array:
        """Return the column that marks the runs that have taken this choice."""
        return self.once_flags["choice", written_id, key]

    def get_item_counts(self, item_id: str, run_indexes: Array) -> Array:
        counts = self.items[item_id].take(run_indexes).astype(np.int64)
        if item_id in self.extra_item_counts:
            counts += self.extra_item_counts[item_id].take(run_indexes)
        return counts

    def set_item_counts(self, item_id: str, run_indexes: Array, counts: Any) -> None:
        self.items[item_id][run_indexes] = counts > 0
        self.extra_item_counts[item_id][run_indexes] = np.maximum(0, counts - 1)

    def record_ending(self, run_indexes: Array) -> None:
        """Count the runs as having ended in the current scene."""
        self.counters.endings[self.scene] += len(run_indexes)

    def halt_runs(self, run_indexes: Array, reason: StuckReason) -> None:
        """Stop the runs, and count them as stuck in the current scene."""
        if len(run_indexes):
            self.halted[run_indexes] = self.has_halted_runs = True
            self.counters.stuck[self.scene, reason] += len(run_indexes)

    def set_harm_source(self, cause: str) -> None:
        """Attribute subsequent harm to `cause` in the current scene."""
        self.characters.harm_source = self.scene, cause

    def open_encounter(self, run_indexes: Array) -> None:
        """Call it before applying rules to the characters of these runs."""
        self.has_open_encounter[run_indexes] = self.has_member_change[run_indexes] = True

    def apply_rule(
        self, run_indexes: Array, character_indexes: Array, rule: Rule, *args: object
    ) -> Array:
        """Apply `rule` to characters of these runs. Return each character's outcome index."""
        self.open_encounter(run_indexes)
        return self.characters.apply_table(
            self.characters.table_cache.get_table(rule, *args), character_indexes
        )

    def apply_to_parties(self, run_indexes: Array, rule: Rule, *args: object) -> None:
        """Apply `rule` to every member of these runs."""
        self.open_encounter(run_indexes)
        table = self.characters.table_cache.get_table(rule, *args)
        self.characters.apply_to_selection(table, self.characters.select_parties(run_indexes))

    def query_members(self, run_indexes: Array, query: Any, *args: object) -> Array:
        """Return `query(member, *args)` as an array of shape (member count, run count)."""
        return self.characters.query_characters(
            self.characters.get_character_indexes(run_indexes), query, *args
        )

    def get_role_holders(self, role: str, run_indexes: Array) -> Array:
        """Return the member index that holds `role` in each run, or NO_INDEX."""
        if role == LEADER:
            member_indexes: Array = self.query_members(
                run_indexes, Character.get_leader_priority
            ).argmin(axis=0)
            return member_indexes
        return self.roles[role].take(run_indexes)

    def locate_members(self, member_indexes: Array, run_indexes: Array) -> tuple[Array, Array]:
        """Return the positions where `member_indexes` is set, and the character indexes there."""
        assigned_indexes = find_true_indexes(member_indexes != NO_INDEX)
        offsets = run_indexes.take(assigned_indexes) * self.characters.member_count
        return assigned_indexes, offsets + member_indexes.take(assigned_indexes)

    def draw_weighted_indexes(self, weights: Sequence[Any] | Array, count: int) -> Array:
        """Draw an index into `weights` for each of `count` runs; NO_INDEX if all weights are 0."""
        bounds, total = [], 0
        for weight in weights:
            total = total + weight
            bounds.append(total)
        points = self.random.random(count)
        points *= total
        picks: Array = np.zeros(count, np.int8 if len(bounds) < 2**7 else np.int64)
        for bound in bounds[:-1]:
            picks += points >= bound
        if not (total.all() if isinstance(total, np.ndarray) else total):
            picks[np.broadcast_to(total == 0, count)] = NO_INDEX
        return picks

    def draw_member_indexes(self, weights: Array) -> Array:
        return self.draw_weighted_indexes(weights, weights.shape[1]).astype(np.int64)

    def filter_runs(self, condition: nodes.Expression | None, run_indexes: Array) -> Array:
        if condition is None:
            return run_indexes
        return select_runs(run_indexes, self.evaluate_expression(condition, run_indexes))

    def evaluate_condition(self, condition: nodes.Expression | None, run_indexes: Array) -> Any:
        return condition is None or self.evaluate_expression(condition, run_indexes)

    def evaluate_expression(self, expression: nodes.Expression, run_indexes: Array) -> Any:
        match expression:
            case nodes.Constant(value):
                return value
            case nodes.Variable(name):
                return self.get_variable(name, run_indexes)
            case nodes.Operation(operator, operands):
                values = [self.evaluate_expression(operand, run_indexes) for operand in operands]
                return nodes.OPERATORS[operator](*values)
            case nodes.Conditional(condition, then, otherwise):
                parts = (
                    self.evaluate_expression(part, run_indexes)
                    for part in (condition, then, otherwise)
                )
                return np.where(*(broadcast_value(part, len(run_indexes)) for part in parts))
            case nodes.Roll(dice):
                rolls = (
                    self.random.integers(1, sides + 1, len(run_indexes)) for sides in dice.sides
                )
                return sum(rolls, dice.bonus)
            case nodes.MemberQuery(_, name) if CHARACTER_QUERIES[name].argument_kind in (
                "role",
                "living",
            ):
                return self._evaluate_relation_query(expression, run_indexes)
            case nodes.MemberQuery(role, name, ()) if name in THEMELESS_QUERIES:
                return self._evaluate_themeless_query(role, name, run_indexes)
            case nodes.MemberQuery(role, name, arguments):
                return self._evaluate_member_query(
                    role, CHARACTER_QUERIES[name].evaluate, arguments, run_indexes
                )
            case nodes.StoryQuery("recall", (scenario_id, name), default) if default is not None:
                return self._recall_value(run_indexes, scenario_id, name, default)
        return self._evaluate_story_query(run_indexes, expression.name, *expression.arguments)

    def group_by_holder(self, role: str, run_indexes: Array) -> list[tuple[str, Array]]:
        """Group the positions in `run_indexes` by the name of the member who holds `role`."""
        positions = np.arange(len(run_indexes))
        names = [member.name for member in (self._get_default_holder(role), *self.party.members)]
        labels = self.get_role_holders(role, run_indexes) - NO_INDEX
        return [
            (names[label], part) for label, part in group_by_label(positions, labels, len(names))
        ]

    def group_by_living(self, run_indexes: Array) -> list[tuple[tuple[str, ...], Array]]:
        """Group the positions in `run_indexes` by the names of the living members."""
        members = self.party.members
        bit_sets = (1 << np.arange(len(members))) @ self.query_members(run_indexes, is_living)
        groups = group_by_label(np.arange(len(run_indexes)), bit_sets, 1 << len(members))
        return [
            (tuple(member.name for index, member in enumerate(members) if bits >> index & 1), part)
            for bits, part in groups
        ]

    def _evaluate_relation_query(self, leaf: nodes.MemberQuery, run_indexes: Array) -> Array:
        """Evaluate a query whose argument names other members, and so differs between runs."""
        query = CHARACTER_QUERIES[leaf.name]
        values = broadcast_value(query.result_type(), len(run_indexes))
        groups: Sequence[tuple[object, Array]] = (
            self.group_by_holder(leaf.arguments[0], run_indexes)
            if query.argument_kind == "role"
            else self.group_by_living(run_indexes)
        )
        for argument, positions in groups:
            values[positions] = self._evaluate_member_query(
                leaf.role, query.evaluate, (argument,), run_indexes.take(positions)
            )
        return values

    def _evaluate_member_query(
        self, role: str, query: Any, args: tuple[object, ...], run_indexes: Array
    ) -> Any:
        default = query(self._get_default_holder(role), *args)
        if role == BURIED:
            query, args = query_departed, (query, *args)
        assigned_indexes, character_indexes = self.locate_members(
            self.get_role_holders(role, run_indexes), run_indexes
        )
        values = broadcast_value(default, len(run_indexes))
        if len(assigned_indexes):
            values[assigned_indexes] = self.characters.query_characters(
                character_indexes, query, *args
            )
        return values

    def _get_default_holder(self, role: str) -> Character:
        """Return the value of `role` in a run where no member of the batch holds it."""
        buried = self.party.list_buried() if role == BURIED else []
        return buried[-1] if buried else UNASSIGNED_CHARACTER

    def _recall_value(
        self, run_indexes: Array, scenario_id: str, name: str, default: KeptValue
    ) -> Any:
        return self.party.recall_value(scenario_id, name, default)

    def _evaluate_themeless_query(self, role: str, name: str, run_indexes: Array) -> Array:
        positions, indexes = self.locate_members(
            self.get_role_holders(role, run_indexes), run_indexes
        )
        query = CHARACTER_QUERIES[name]
        values = broadcast_value(query.evaluate(self._get_default_holder(role)), len(run_indexes))
        if len(positions):
            values[positions] = query_without_theme(self.characters, indexes, name, query.evaluate)
        return values

    def _evaluate_story_query(self, run_indexes: Array, name: str, *arguments: str) -> Any:
        match name:
            case "visits":
                return _widen_integers(self.visits[arguments[0]].take(run_indexes))
            case "has":
                return self.items[arguments[0]].take(run_indexes)
            case "count":
                return self.get_item_counts(arguments[0], run_indexes)
            case "chosen":
                return self.get_choice_flags(*arguments).take(run_indexes)
            case "clock":
                return self.clocks[arguments[0]].take(run_indexes)
            case "ended":
                return self.party.has_ended(*arguments)
            case "party.size":
                return self.query_members(run_indexes, IS_PRESENT).sum(axis=0)
            case "party.lost":
                return self.query_members(run_indexes, is_lost).sum(axis=0)
            case "party.triggered" if not arguments:
                indexes = self.characters.get_character_indexes(run_indexes)
                query_call = "triggered", is_true_and_present, "triggered"
                values = query_without_theme(self.characters, indexes.ravel(), *query_call)
                return values.reshape(indexes.shape).any(axis=0)
            case "party.skilled" | "party.triggered" | "party.hardened":
                query = name.removeprefix("party."), *arguments
                return self.query_members(run_indexes, is_true_and_present, *query).any(axis=0)
            case _ if name.startswith("campaign."):
                return self.party.evaluate_campaign_query(name.removeprefix("campaign."))
            case "party.composure":
                return self.characters.compute_party_composure(run_indexes)
            case "party.buried":
                return len(self.party.list_buried())
        return self.get_variable(GOLD, run_indexes)


def select_runs(run_indexes: Array, mask: Any) -> Array:
    """Filter `run_indexes` by a boolean array or a single boolean."""
    if isinstance(mask, np.ndarray):
        return run_indexes.take(find_true_indexes(mask))
    return run_indexes if mask else run_indexes[:0]


def broadcast_value(value: Any, count: int) -> Array:
    if isinstance(value, np.ndarray):
        return value
    return np.full(count, value, object if isinstance(value, str) else None)


def _widen_integers(values: Array) -> Array:
    """Widen stored int32 values for arithmetic. The loader checks that int64 cannot overflow."""
    return values.astype(np.int64) if values.dtype == np.int32 else values
