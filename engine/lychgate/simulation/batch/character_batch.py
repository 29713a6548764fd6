"""The characters of all runs in a batch, with rules applied to them through outcome tables.

Deferred appends are queued per `BitField`, and written only before a table reads that field. Code
that decodes states directly must call `apply_deferred_appends()` first.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from lychgate.party.queries import CHARACTER_QUERIES, compute_mean_composure
from lychgate.rules.character import Character
from lychgate.rules.containers import RecordFilter, clear_dict, remove_record
from lychgate.rules.context import Rule
from lychgate.simulation.batch.record_lists import RecordLists
from lychgate.simulation.outcome_tables.arrays import (
    Array,
    PackedStates,
    PartySelection,
    StateSelection,
    filter_arrays,
    find_true_indexes,
    group_by_label,
)
from lychgate.simulation.outcome_tables.bit_layout import BitField, combine_masks, split_into_words
from lychgate.simulation.outcome_tables.table import OutcomeTable, OutcomeTableCache, evaluate_query
from lychgate.simulation.outcome_tables.tracer import Tracer
from lychgate.simulation.outcome_tables.values import NONE_ID, VARYING

_GET_COMPOSURE = CHARACTER_QUERIES["composure"].evaluate
_STALE = -1
_IS_PRESENT = CHARACTER_QUERIES["present"].evaluate


def _increment_item_count(
    tracer: Tracer, member: Character, bit_field: BitField, count: int
) -> None:
    tracer.written_values[bit_field] = tracer.read_value(bit_field) + count


def _set_item_count(tracer: Tracer, member: Character, bit_field: BitField, count: int) -> None:
    tracer.written_values[bit_field] = count


class CharacterBatch(PackedStates):
    """Packed character states, indexed by `run_index * member_count + member_index`."""

    def __init__(
        self, table_cache: OutcomeTableCache, run_count: int, random: np.random.Generator
    ) -> None:
        member_indexes = np.arange(len(table_cache.layout.members))
        super().__init__({0: np.tile(member_indexes.astype(np.uint64), run_count)})
        self.table_cache = table_cache
        self.member_count = len(member_indexes)
        self.measure_totals = {
            key: np.zeros(len(self), np.int32) for key in table_cache.party.rule_set.measures
        }
        self.harm_totals: Counter[tuple[str, str, str]] = Counter()
        self.harm_source = ("", "")  # the (scene, cause) to which harm is attributed
        self.watched_table: OutcomeTable | None = None
        self.changed_indexes: list[Array] = []  # where a field read by `watched_table` changed
        self._watches: list[tuple[Sequence[OutcomeTable], Array]] = []
        self._member_indexes = member_indexes[:, None]
        self._bit_generator = random.bit_generator
        self._deferred_appends: dict[BitField, list[Array]] = {}  # character indexes
        self._composure: Array | None = None  # see `_sum_composure_penalties`
        self._composure_inputs: set[BitField] = set()
        layout = table_cache.layout
        self._record_lists = {
            name: RecordLists(
                table_cache.values, [getattr(member, name) for member in layout.members], run_count
            )
            for name in layout.record_fields
        }

    def get_character_indexes(self, run_indexes: Array) -> Array:
        """Return an array of shape (member count, run count)."""
        character_indexes: Array = run_indexes * self.member_count + self._member_indexes
        return character_indexes

    def select_parties(self, run_indexes: Array) -> PartySelection:
        return PartySelection(self, run_indexes, self.member_count)

    def query_characters(
        self, character_indexes: Array, query: Callable[..., Any], *args: object
    ) -> Array:
        """Return `query(member, *args)` for each of `character_indexes`."""
        if query is _GET_COMPOSURE and self.table_cache.party.rule_set.composure_penalties:
            return self._sum_composure_penalties(character_indexes)
        table = self.table_cache.get_table(evaluate_query, query, *args)
        rows = table.find_selected_rows(StateSelection(self, character_indexes.ravel()))
        return table.row_results.take(rows).reshape(character_indexes.shape)

    def compute_composure(self, character_indexes: Array) -> Array:
        """Return the query `composure`, from 0 to 100."""
        return self.query_characters(character_indexes, _GET_COMPOSURE)

    def compute_party_composure(self, run_indexes: Array) -> Array:
        character_indexes = self.get_character_indexes(run_indexes)
        is_present = self.query_characters(character_indexes, _IS_PRESENT)
        totals = (self.compute_composure(character_indexes) * is_present).sum(axis=0)
        means: Array = compute_mean_composure(totals, is_present.sum(axis=0))
        return means

    def _sum_composure_penalties(self, character_indexes: Array) -> Array:
        """Each penalty is a table lookup, so the result is cached until one's input is written."""
        if self._composure is None:
            self._composure = np.full(len(self), _STALE, np.int8)
        self.apply_deferred_appends(self._composure_inputs)
        percents = self._composure.take(character_indexes)
        if len(stale_indexes := character_indexes[percents == _STALE]):
            penalties = self.table_cache.party.rule_set.composure_penalties
            total = sum(self.query_characters(stale_indexes, query) for query in penalties)
            self._composure[stale_indexes] = np.rint(100 * np.maximum(0, 1 - total))
            for query in penalties:
                table = self.table_cache.get_table(evaluate_query, query)
                self._composure_inputs |= table.read_fields
            percents = self._composure.take(character_indexes)
        return percents.astype(np.int64)

    def clear_watches(self) -> None:
        self.watched_table, self.changed_indexes, self._watches = None, [], []

    def watch_table(self, table: OutcomeTable) -> Array:
        """Return a flag for each run, which is set whenever a field that `table` reads changes."""
        has_changed = np.zeros(len(self) // self.member_count, bool)
        self._watches.append(([table], has_changed))
        return has_changed

    @contextmanager
    def watch_temporarily(
        self, tables: Sequence[OutcomeTable], has_changed: Array
    ) -> Iterator[None]:
        """In the block, set a run's `has_changed` if a field that one of `tables` reads changes."""
        watches = self._watches
        self._watches = [*watches, (tables, has_changed)]
        try:
            yield
        finally:
            self._watches = watches

    def apply_table(
        self, table: OutcomeTable, character_indexes: Array, value_ids: Sequence[Array] = ()
    ) -> Array:
        return self.apply_to_selection(table, StateSelection(self, character_indexes), value_ids)

    def apply_to_selection(
        self, table: OutcomeTable, selection: StateSelection, value_ids: Sequence[Array] = ()
    ) -> Array:
        """Apply a rule and the rules that it queues. Return each character's outcome index."""
        outcomes = table.sample_outcomes(
            table.find_selected_rows(selection, value_ids), self._draw_random_bits
        )
        self._write_outcomes(table, selection, outcomes)
        if table.metrics:
            self._record_metrics(table, selection, outcomes)
        for field_name, record_ids in table.appended_record_ids.items():
            ids = record_ids.array.take(outcomes)
            if len((appended := filter_arrays(ids != NONE_ID, selection.indexes, ids))[0]):
                self._record_lists[field_name].append_records(*appended)
        if table.continuations:
            self._apply_continuations(table, selection.indexes, outcomes)
        return outcomes

    def apply_deferred_appends(self, bit_fields: set[BitField] | None = None) -> None:
        """Write the queued appends of `bit_fields`, or of all fields if it is None."""
        if self._record_lists and bit_fields:
            self._update_record_counts(bit_fields)
        if not self._deferred_appends:
            return
        for bit_field in (
            list(self._deferred_appends)
            if bit_fields is None
            else self._deferred_appends.keys() & bit_fields
        ):
            character_indexes, counts = np.unique(
                np.concatenate(self._deferred_appends.pop(bit_field)), return_counts=True
            )
            self._write_counts(_increment_item_count, bit_field, character_indexes, counts)

    def _update_record_counts(self, bit_fields: set[BitField]) -> None:
        for bit_field in bit_fields & self.table_cache.layout.record_count_fields:
            assert isinstance(bit_field.key, RecordFilter)
            record_lists = self._record_lists[bit_field.field_name]
            if changes := record_lists.count_changed_records(bit_field.key):
                self._write_counts(_set_item_count, bit_field, *changes)

    def _write_counts(
        self, rule: Rule, bit_field: BitField, character_indexes: Array, counts: Array
    ) -> None:
        for count in find_true_indexes(np.bincount(counts)).tolist():
            table = self.table_cache.get_table(rule, bit_field, count)
            group = StateSelection(self, character_indexes[counts == count])
            rows = table.find_selected_rows(group)
            self._write_outcomes(table, group, table.entry_outcomes.array.take(rows))

    def _draw_random_bits(self, count: int) -> Array:
        return self._bit_generator.random_raw((count + 1) // 2).view(np.uint32)[:count]

    def _list_affected_watches(
        self, table: OutcomeTable
    ) -> list[tuple[dict[int, int], Array | None]]:
        """Return the masks of the watched fields that `table` writes, with each watch's flags."""
        watches: list[tuple[dict[int, int], Array | None]] = []
        for tables, has_changed in (([self.watched_table], None), *self._watches):
            mask = 0
            for watched in tables:
                if watched and (bit_fields := watched.read_fields & table.written_fields):
                    mask |= combine_masks(bit_fields)
            if mask:
                watches.append((split_into_words(mask), has_changed))
        return watches

    def _write_outcomes(
        self, table: OutcomeTable, selection: StateSelection, outcomes: Array
    ) -> None:
        watches = self._list_affected_watches(table) if table.written_fields else []
        if self._composure is not None and self._composure_inputs & table.written_fields:
            self._composure[selection.indexes] = _STALE
        for index, (keep_masks, set_masks) in table.get_word_edits():
            before = selection.read_words(index)
            after = keep_masks.array.take(outcomes)
            after &= before
            after |= set_masks.array.take(outcomes)
            selection.write_words(index, after)
            if watches:
                before ^= after  # the changed bits
            for masks, has_changed in watches:
                if index in masks and len(changed := find_true_indexes(before & masks[index] != 0)):
                    if has_changed is None:
                        self.changed_indexes.append(selection.get_indexes(changed))
                    else:
                        has_changed[selection.get_indexes(changed) // self.member_count] = True

    def _record_metrics(
        self, table: OutcomeTable, selection: StateSelection, outcomes: Array
    ) -> None:
        matrix = table.metric_matrix
        totals = np.bincount(outcomes, minlength=len(matrix)) @ matrix
        for (key, amounts), total in zip(table.metrics.items(), totals.tolist(), strict=True):
            if total:
                self.harm_totals[*self.harm_source, key] += total
                if key in self.measure_totals:
                    np.add.at(
                        self.measure_totals[key], selection.indexes, amounts.array.take(outcomes)
                    )

    def _apply_continuations(
        self, table: OutcomeTable, character_indexes: Array, outcomes: Array
    ) -> None:
        """Apply queued rules, grouping the characters that have the same rule next."""
        parts = group_by_label(
            character_indexes,
            table.continuation_indexes.array.take(outcomes),
            len(table.continuations),
        )
        stages: list[dict[OutcomeTable, list[Array]]] = []
        # Continuation indexes depend on the order of tracing, so sort by character index.
        for label, part in sorted(parts, key=lambda pair: pair[1].item(0)):
            continuation = table.continuations[label]
            for bit_field in continuation.deferred_appends:
                self._deferred_appends.setdefault(bit_field, []).append(part)
            for stage, queued_table in enumerate(continuation.tables):
                if stage == len(stages):
                    stages.append({})
                stages[stage].setdefault(queued_table, []).append(part)
        for groups_by_table in stages:
            for queued_table, group in groups_by_table.items():
                self._apply_queued_table(
                    queued_table, np.concatenate(group) if len(group) > 1 else group[0]
                )

    def _apply_queued_table(self, table: OutcomeTable, character_indexes: Array) -> None:
        """Apply a queued rule. Those of `rules/containers.py` are applied without tracing."""
        args: tuple[Any, ...] = table.args
        if table.rule is remove_record and args[0] in self._record_lists:
            field_name, record_filter, next_rule = args
            ids = self._record_lists[field_name].remove_records(character_indexes, record_filter)
            next_table = self.table_cache.get_table(next_rule, VARYING)
            self.apply_table(next_table, character_indexes, [ids])
        elif table.rule is clear_dict and self.table_cache.layout.is_empty_split_field(args[0]):
            self._composure = None
            for index, mask in split_into_words(
                self.table_cache.layout.masks.get(args[0], 0)
            ).items():
                self.get_word_column(index)[character_indexes] &= ~np.uint64(mask)
        else:
            self.apply_table(table, character_indexes)
