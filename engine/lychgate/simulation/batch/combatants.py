"""`CombatantBatch`, which applies combat rules to members or foes through outcome tables."""

from typing import Any

import numpy as np

from lychgate.rules.context import Rule
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.outcome_tables.arrays import Array
from lychgate.simulation.outcome_tables.table import OutcomeTable, evaluate_query
from lychgate.simulation.outcome_tables.values import VARYING


class CombatantBatch:
    """The batch scheduler's only access to the state of combatants, and to random numbers.

    An argument that is an array has a value id for each combatant; any other is shared by all.
    Results are value ids. See `ValueRegistry`.
    """

    def __init__(self, states: CharacterBatch, random: np.random.Generator) -> None:
        self._states, self._random = states, random
        self._last_table: OutcomeTable | None = None

    def apply_rule(self, rule: Rule, indexes: Array, *args: Any) -> Array:
        if not len(indexes):
            return indexes
        table = self._states.table_cache.get_table(
            rule, *[VARYING if type(arg) is np.ndarray else arg for arg in args]
        )
        value_ids = [arg for arg in args if type(arg) is np.ndarray]
        if rule is evaluate_query:
            rows = table.find_rows(self._states, indexes, value_ids)
            return table.result_ids.take(table.entry_outcomes.array).take(rows)
        self._last_table = table
        outcomes = self._states.apply_table(table, indexes, value_ids)
        return table.result_ids.take(outcomes)

    def may_have_changed(self, query: Rule, *args: object) -> bool:
        """Return whether the latest rule can change an earlier result of `query`."""
        table = self._last_table
        read_fields = self._states.table_cache.get_table(evaluate_query, query, *args).read_fields
        return not table or bool(table.continuations or table.written_fields & read_fields)

    def draw_indexes(self, indexes: Array, counts: Array) -> Array:
        """Draw an integer below its count for each combatant."""
        return (self._random.random(len(indexes)) * counts).astype(np.int64)
