"""Caches the traces of a rule as table rows, and looks them up for arrays of packed states.

`OutcomeTableCache` holds one `OutcomeTable` per (rule, arguments). Rows are added on demand. The
package docstring has a worked example.
"""

import weakref
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, TypeVar

import numpy as np

from lychgate.party.model import Party
from lychgate.rules.character import Character
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.simulation.outcome_tables.arrays import (
    Array,
    ArrayHashIndex,
    GrowableArray,
    Masks,
    PackedStates,
    StateSelection,
)
from lychgate.simulation.outcome_tables.bit_layout import (
    MEMBER_INDEX_MASK,
    WORD_BITS,
    BitField,
    BitLayout,
    RecordsRequiredError,
    WholeFieldRequiredError,
    combine_masks,
    split_into_words,
)
from lychgate.simulation.outcome_tables.decision_tree import DecisionTree
from lychgate.simulation.outcome_tables.tracer import DerivedField, Outcome, RuleCall, Tracer
from lychgate.simulation.outcome_tables.values import NONE_ID, ValueRegistry
from lychgate.simulation.risks import DIES

T = TypeVar("T")

RANDOM_BITS = 32  # a random number of this many bits selects an entry of a row
_GUIDE_BITS = 8
_MIN_ROWS_FOR_GUIDE = 256  # below this, a binary search is faster
_SAMPLE_SIZE = 64
_MIN_STATES_FOR_PRETRACING = 2_000
_ALL_BITS = 2**WORD_BITS - 1


def apply_if_present(context: RuleContext, member: Character, rule: Rule, *args: object) -> None:
    """Apply `rule` only to a present member."""
    if member.is_present:
        rule(context, member, *args)


def evaluate_query(
    context: RuleContext, member: Character, query: Callable[..., T], *args: object
) -> T:
    """Wrap a read-only `query` as a rule, so that it can have a table."""
    return query(member, *args)


def _take_sample(items: Array) -> Array:
    """The stride is odd, so that it does not select the same member of every run."""
    return items[:: len(items) // _SAMPLE_SIZE | 1]


class OutcomeTableCache:
    """The bit layout, tracer and tables for one party under one decision policy."""

    def __init__(
        self,
        party: Party,
        policy: DecisionPolicy,
        tracks_appended_items: bool = True,
        tracks_records: bool = False,
        tracks_harms: bool = True,
    ) -> None:
        """With `tracks_appended_items=False`, deferred appends are dropped.

        The caller must then check that no rule reads `tracer.untracked_fields`.
        `tracks_records` requires a `CharacterBatch`. Without it, a counted record list is whole.
        With `tracks_harms=False`, states have no harm flags, which leaves more of word 0 free.
        """
        self.party = party
        self.policy = policy
        self._tracks_appended_items = tracks_appended_items
        self._tracks_records = tracks_records
        self._harms = [*party.rule_set.harms, DIES] if tracks_harms else []
        self._whole_fields: set[str] = set()
        self._record_fields: set[str] = set()
        self.clear_tables()

    def clear_tables(self) -> None:
        """Start a new layout, which invalidates all existing tables and packed states."""
        self.values = ValueRegistry()
        self._foe_table_cache: OutcomeTableCache | None = None
        self._reset_layout(
            BitLayout(self.party.members, self._harms, self._whole_fields, self._record_fields)
        )

    @property
    def foe_table_cache(self) -> "OutcomeTableCache":
        """The cache for rules on foes, which has its own layout and shares `values`."""
        if self._foe_table_cache is None:
            cache = self._foe_table_cache = copy(self)
            foe_state = self.party.rule_set.combat_rules.foe_state_type("", "")
            cache._reset_layout(BitLayout([foe_state], [], []))
        return self._foe_table_cache

    def _reset_layout(self, layout: BitLayout) -> None:
        self.layout = layout
        self.tracer = Tracer(self.layout, self.policy, self._tracks_appended_items)
        self.size = 0  # in outcomes and keys
        self._tables: dict[RuleCall, OutcomeTable] = {}

    def get_table(self, rule: Rule, *args: object) -> "OutcomeTable":
        table = self._tables.get((rule, args))
        if table is None:
            table = self._tables[rule, args] = OutcomeTable(self, rule, args)
        return table

    def run_with_retry(self, operation: Callable[[], T]) -> T:
        """Call `operation`, restarting with a new layout on each `WholeFieldRequiredError`."""
        while True:
            try:
                return operation()
            except WholeFieldRequiredError as error:
                if self._tracks_records and isinstance(error, RecordsRequiredError):
                    self._record_fields.add(error.field_name)
                else:
                    self._whole_fields.add(error.field_name)
                self.clear_tables()


class Continuation:
    """The queued rules and deferred appends shared by several outcomes."""

    def __init__(self, table_cache: OutcomeTableCache, outcome: Outcome, index: int) -> None:
        self.index = index
        self.tables = [table_cache.get_table(rule, *args) for rule, args in outcome.queued_rules]
        self.deferred_appends = outcome.deferred_appends
        # Written by every one of those outcomes.
        self.written_fields = {bit_field for bit_field, _ in outcome.changes}


class OutcomeTable:
    """The traced distribution of one rule call, with one row per combination of values read.

    A row is a range of entries, and an entry is a probability and an outcome index. Rows share
    outcomes. Rows, entries and outcomes are append-only.

    - The decision tree is authoritative. The hash index caches it by masked bits.
    - Index keys stay valid when masks widen: a state with any newly masked bit set has a new key,
      and an old key denotes the state with those bits 0, whose row depends only on the old bits.
    - `_bounds` holds `(row << RANDOM_BITS) + cumulative probability * 2**RANDOM_BITS` per entry. It
      is sorted across rows, so one binary search samples any mix of rows.
    - The guide table has 2**_GUIDE_BITS slots per row, selected by the top random bits. A slot
      holds the outcome if its range is in one entry, or else -1. It must agree with the binary
      search.
    - Row and outcome numbers depend on the order of tracing. Seeded results must not.
    """

    def __init__(
        self, table_cache: OutcomeTableCache, rule: Rule, args: tuple[object, ...]
    ) -> None:
        # With no cycle, reference counting frees an unused cache without the garbage collector.
        self._table_cache: OutcomeTableCache = weakref.proxy(table_cache)
        self.rule, self.args = rule, args
        self.read_fields: set[BitField] = set()
        self.written_fields: set[BitField] = set()
        self._derived_fields: set[DerivedField] = set()  # `read_fields` includes their inputs
        self._tree: DecisionTree[int] = DecisionTree()  # rows, with a root per tuple of value ids
        self._index = ArrayHashIndex()
        self._valid_caches: set[str] = set()  # cleared when a mask grows
        self._masks: Masks = ()
        self._edits: dict[int, tuple[GrowableArray, GrowableArray]] = {}
        self._outcomes_by_written_field: dict[BitField, list[int]] = {}

        self.row_starts = GrowableArray(np.int64, [0])  # each row's first entry
        self.entry_probabilities = GrowableArray(np.float64)
        self.entry_outcomes = GrowableArray(np.int64)
        self._bounds = GrowableArray(np.int64)
        self._is_random_row = GrowableArray(bool)  # the row has more than one entry
        self._guide = np.empty(0, np.int32)  # a buffer, filled for `_guide_row_count` rows
        self._guide_row_count = 0
        self._row_count = self._entry_count = 0

        self._outcomes: dict[Outcome, int] = {}
        self._results: Array = np.empty(0)
        self._row_results: Array = np.empty(0)
        self._metric_matrix: Array = np.empty(0)
        self._result_ids = GrowableArray(np.int64)
        self.metrics: dict[str, GrowableArray] = {}
        # By field name, then by outcome: the value id of the appended record, or NONE_ID.
        self.appended_record_ids: dict[str, GrowableArray] = {}
        self.continuations: list[Continuation] = []
        self.continuation_indexes = GrowableArray(np.int32)  # by outcome; -1 for none
        self._continuations: dict[tuple[Any, ...], Continuation] = {}

    @property
    def results(self) -> Array:
        """The rule's return value, by outcome index."""
        if len(self._results) < len(self._outcomes):
            results = [outcome.result for outcome in self._outcomes]
            self._results = np.array(results, object if isinstance(results[0], str) else None)
        return self._results

    @property
    def row_results(self) -> Array:
        """The return value of a rule that rolls no dice, by row."""
        if len(self._row_results) < self._row_count:
            self._row_results = self.results.take(self.entry_outcomes.array, axis=0)
        return self._row_results

    @property
    def metric_matrix(self) -> Array:
        """The amounts of `metrics`, by outcome index and then in the order of its keys."""
        if len(self._metric_matrix) < len(self._outcomes):
            columns = [amounts.array for amounts in self.metrics.values()]
            self._metric_matrix = np.array(columns, np.int64).T
        return self._metric_matrix

    @property
    def result_ids(self) -> Array:
        """The id of the rule's return value in the cache's `values`, by outcome index."""
        return self._result_ids.array

    @property
    def is_deterministic(self) -> bool:
        """Whether every row so far has exactly one entry."""
        return self._entry_count == self._row_count

    @property
    def masks(self) -> Masks:
        """The bits that the rule's outcome can depend on."""
        if "masks" not in self._valid_caches:
            mask = combine_masks(self.read_fields)
            if not all(bit_field.has_shared_initial_value for bit_field in self.read_fields):
                mask |= MEMBER_INDEX_MASK
            self._masks = [
                (index, np.uint64(word)) for index, word in split_into_words(mask).items()
            ]
            self._valid_caches.add("masks")
        return self._masks

    def find_rows(
        self, states: PackedStates, indexes: Array, value_ids: Sequence[Array] = ()
    ) -> Array:
        return self.find_selected_rows(StateSelection(states, indexes), value_ids)

    def find_selected_rows(
        self, selection: StateSelection, value_ids: Sequence[Array] = ()
    ) -> Array:
        """Return the row of each selected state, tracing the rule where there is none.

        `value_ids` has an array for each VARYING argument, with an element for each state.
        """
        if not self._row_count and selection.size > _MIN_STATES_FOR_PRETRACING:
            # The first traces widen the masks, which would repeat the lookup of every state.
            sample = _take_sample(np.arange(selection.size))
            sample_ids = [ids.take(sample) for ids in value_ids]
            self.find_rows(selection.states, selection.get_indexes(sample), sample_ids)
        while True:
            selection.prepare_read(self.read_fields)
            masks = self.masks
            if self._row_count == 1 and not masks and not value_ids:
                return np.zeros(selection.size, np.int64)
            keys = selection.compute_keys(masks, value_ids)
            rows, missing = self._index.find_values(keys)
            while len(missing):
                # Most missing keys are duplicates, so index a sample and look again.
                sample = _take_sample(missing)
                positions = dict(zip(keys.take(sample).tolist(), sample.tolist(), strict=True))
                if not self._index_keys(selection, value_ids, positions):
                    break
                rows[missing], still_missing = self._index.find_values(keys.take(missing))
                missing = missing.take(still_missing)
            else:
                return rows

    def sample_outcomes(self, rows: Array, draw_random_bits: Callable[[int], Array]) -> Array:
        """Draw an outcome index per row. Whether random bits are used depends only on `rows`."""
        entries, bounds = self.entry_outcomes.array, self._bounds.array
        if self.is_deterministic:
            return entries.take(rows)
        is_random_row = self._is_random_row.array
        if not (is_random_row[rows[0]] or np.count_nonzero(is_random_row.take(rows))):
            return entries.take(self.row_starts.array.take(rows))
        random_bits = draw_random_bits(len(rows))
        if len(rows) < _MIN_ROWS_FOR_GUIDE:
            entry_indexes: Array = bounds.searchsorted((rows << RANDOM_BITS) + random_bits, "right")
            return entries.take(entry_indexes)
        slots = rows << _GUIDE_BITS
        slots += random_bits >> (RANDOM_BITS - _GUIDE_BITS)
        outcomes: Array = self._get_guide_table().take(slots).astype(np.int64)
        undecided = (outcomes < 0).nonzero()[0]
        points = (rows.take(undecided) << RANDOM_BITS) + random_bits.take(undecided)
        outcomes[undecided] = entries.take(bounds.searchsorted(points, "right"))
        return outcomes

    def get_word_edits(self) -> Iterable[tuple[int, tuple[GrowableArray, GrowableArray]]]:
        """Return (word index, (keep masks, set masks)) for each written word, by outcome index."""
        if "edits" not in self._valid_caches:
            for bit_field, outcome_indexes in self._outcomes_by_written_field.items():
                for index, word in split_into_words(bit_field.mask).items():
                    keep_masks = self._get_word_edit(index, len(self._outcomes))[0].array
                    keep_masks[outcome_indexes] &= np.uint64(_ALL_BITS ^ word)
            self._valid_caches.add("edits")
        return self._edits.items()

    def _get_guide_table(self) -> Array:
        """Return the guide table, extended to cover any new rows."""
        built_size, required_size = (
            self._guide_row_count << _GUIDE_BITS,
            self._row_count << _GUIDE_BITS,
        )
        if built_size < required_size:
            bounds, slot_bits = self._bounds.array, RANDOM_BITS - _GUIDE_BITS
            lowest = np.arange(built_size, required_size) << slot_bits
            first = bounds.searchsorted(lowest, "right")
            is_decided = bounds.take(first) >= lowest + (1 << slot_bits)
            if len(self._guide) < required_size:
                self._guide = np.concatenate([self._guide, np.empty(required_size, np.int32)])
            self._guide[built_size:required_size] = np.where(
                is_decided, self.entry_outcomes.array.take(first), -1
            )
            self._guide_row_count = self._row_count
        return self._guide

    def _index_keys(
        self, selection: StateSelection, value_ids: Sequence[Array], positions: dict[int, int]
    ) -> bool:
        """Index the keys of `positions`, whose values are positions in `selection`.

        Return False if tracing made the keys stale.
        """
        read_count, masks = len(self.read_fields), self.masks
        sample = np.array(list(positions.values()))
        rows = [
            self._find_or_trace_row(state, tuple(ids))
            for state, *ids in zip(
                selection.states.get_states(selection.get_indexes(sample)),
                *(column.take(sample).tolist() for column in value_ids),
                strict=True,
            )
        ]
        for derived_field in self._derived_fields:
            self._add_read_fields(derived_field.inputs)
        if len(self.read_fields) > read_count or self.masks != masks:
            return False
        self._index.add_keys(list(positions), rows)
        self._table_cache.size += len(positions)
        return True

    def _find_or_trace_row(self, state: int, value_ids: tuple[int, ...]) -> int:
        """Look `state` up in the decision tree, tracing a new row if it reaches no leaf."""
        row = self._tree.find_leaf(value_ids, state)
        if row is not None:
            return row
        read_values, probabilities = self._table_cache.tracer.trace_rule(
            self.rule, self._table_cache.values.fill_arguments(self.args, value_ids), state
        )
        self._tree.add_leaf(value_ids, read_values, self._row_count)
        self._derived_fields.update(field for field in read_values if type(field) is DerivedField)
        self._add_read_fields(read_values.keys() - self._derived_fields)
        self._add_row(probabilities)
        return self._row_count - 1

    def _add_read_fields(self, bit_fields: set[BitField]) -> None:
        if new_fields := bit_fields - self.read_fields:
            self._subscribe_to_growth(new_fields)
            self.read_fields |= new_fields
            self._valid_caches.discard("masks")

    def _add_row(self, probabilities: dict[Outcome, float]) -> None:
        cumulative_probability, bounds = 0.0, []
        for outcome, probability in probabilities.items():
            outcome_count = len(self._outcomes)
            outcome_index = self._outcomes.setdefault(outcome, outcome_count)
            if outcome_index == outcome_count:
                self._add_outcome(outcome, outcome_index)
            self.entry_outcomes.append(outcome_index)
            cumulative_probability += probability
            bounds.append(
                (self._row_count << RANDOM_BITS) + round(cumulative_probability * 2**RANDOM_BITS)
            )
        self._bounds.extend(bounds)
        self.entry_probabilities.extend(probabilities.values())
        self._is_random_row.append(len(probabilities) > 1)
        self._row_count += 1
        self._entry_count += len(probabilities)
        self._table_cache.size += len(probabilities)
        self.row_starts.append(self._entry_count)

    def _add_outcome(self, outcome: Outcome, outcome_index: int) -> None:
        self._result_ids.append(self._table_cache.values.get_id(outcome.result))
        written_fields = {bit_field for bit_field, _ in outcome.changes}
        if not written_fields <= self.written_fields:
            self._subscribe_to_growth(written_fields - self.written_fields)
            self.written_fields |= written_fields
        self._add_edit(outcome, outcome_index)

        amounts = dict.fromkeys(self.metrics, 0)
        for harm, amount in outcome.metrics:
            amounts[harm] = amounts.get(harm, 0) + amount
        for harm, amount in amounts.items():
            if harm not in self.metrics:
                self.metrics[harm] = GrowableArray(np.int32, [0] * outcome_index)
            self.metrics[harm].append(amount)

        if outcome.appended_records or self.appended_record_ids:
            self._add_appended_records(dict(outcome.appended_records), outcome_index)

        key = outcome.queued_rules, outcome.deferred_appends
        if not any(key):
            self.continuation_indexes.append(-1)
            return
        if key not in self._continuations:
            self._continuations[key] = Continuation(
                self._table_cache, outcome, len(self.continuations)
            )
            self.continuations.append(self._continuations[key])
        self._continuations[key].written_fields &= written_fields
        self.continuation_indexes.append(self._continuations[key].index)

    def _add_appended_records(self, records: dict[str, Any], outcome_index: int) -> None:
        for field_name in records.keys() - self.appended_record_ids.keys():
            self.appended_record_ids[field_name] = GrowableArray(
                np.int32, [NONE_ID] * outcome_index
            )
        for field_name, ids in self.appended_record_ids.items():
            ids.append(self._table_cache.values.get_id(records.get(field_name)))

    def _add_edit(self, outcome: Outcome, outcome_index: int) -> None:
        flags = self._table_cache.layout.harm_flags
        bits = sum({flags.get(harm, 0) for harm, amount in outcome.metrics if amount})
        mask = 0
        for bit_field, value in outcome.changes:
            bits |= bit_field.encode_value(value)
            mask |= bit_field.mask
            self._outcomes_by_written_field.setdefault(bit_field, []).append(outcome_index)
        cleared_words, set_words = split_into_words(mask), split_into_words(bits)
        for index in (cleared_words.keys() | set_words.keys()) - self._edits.keys():
            self._get_word_edit(index, outcome_index)
        for index, (keep_masks, set_masks) in self._edits.items():
            keep_masks.append(_ALL_BITS ^ cleared_words.get(index, 0))
            set_masks.append(set_words.get(index, 0))

    def _get_word_edit(self, index: int, outcome_count: int) -> tuple[GrowableArray, GrowableArray]:
        """Return a word's keep masks and set masks. New ones leave it unchanged."""
        if index not in self._edits:
            self._edits[index] = (
                GrowableArray(np.uint64, [_ALL_BITS] * outcome_count),
                GrowableArray(np.uint64, [0] * outcome_count),
            )
        return self._edits[index]

    def _subscribe_to_growth(self, bit_fields: Iterable[BitField]) -> None:
        """Invalidate this table's masks and edits whenever one of `bit_fields` grows."""
        for bit_field in bit_fields:
            bit_field.dependent_caches.append(self._valid_caches)
