"""Exact probabilities for a sequence of horrors. Called by `gm_tools.encounter_odds`.

Each member is an independent Markov chain over packed states (see `outcome_tables`). A horror
replaces each state with one state per entry of its row, and multiplies the probabilities.

To limit the number of states, bit fields that no later horror reads are cleared, and equal states
are merged. For example, if nothing later reads `mood`:

    (health 2, mood 1): 1/8, (health 2, mood 2): 1/8   ->   (health 2): 1/4

What a horror reads is known only after it is traced, so the computation is a fixed-point iteration.
A pass that reads a field that it cleared is discarded and repeated with the larger read sets. Those
only grow, so it terminates. The member index, harm flags, status and measure totals are never
cleared. Deferred appends are dropped; if a rule reads such a list, the computation restarts with
that field whole.
"""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from lychgate.rules.metrics import SHARED_METRICS
from lychgate.rules.types import Horror
from lychgate.simulation.outcome_tables.arrays import (
    Array,
    PackedStates,
    find_true_indexes,
    group_by_label,
    hash_words,
)
from lychgate.simulation.outcome_tables.bit_layout import (
    MEMBER_INDEX_MASK,
    WORD_BITS,
    BitField,
    WholeFieldRequiredError,
    combine_masks,
)
from lychgate.simulation.outcome_tables.table import (
    OutcomeTable,
    OutcomeTableCache,
    apply_if_present,
    evaluate_query,
)

TargetedHorror = tuple[Horror, int | None]  # with the witness's member index, or None for all
_MERGE_THRESHOLD = 1_000
_CAN_CONTINUE = attrgetter("can_continue")
_STATUS_FIELD_NAME = "status"  # read by `can_continue` after the last horror


class StateDistribution(PackedStates):
    """Packed states, each with its probability and its total of each measure."""

    def __init__(self, columns: dict[int, Array], probabilities: Array, totals: Array) -> None:
        super().__init__(columns)
        self.probabilities = probabilities
        self.measure_totals = totals  # a row for each measure

    def select_states(self, indexes: Array) -> "StateDistribution":
        """Return a copy of the states at `indexes`."""
        columns = {index: column.take(indexes) for index, column in self.columns.items()}
        return StateDistribution(
            columns, self.probabilities.take(indexes), self.measure_totals.take(indexes, axis=1)
        )

    def compute_mean(self, values: Array) -> float:
        """Return the expected value of `values`, which has one element per state."""
        # Not `@`, whose BLAS threads are much slower on a busy machine.
        return float((self.probabilities * values).sum())

    def merge_states(self, cleared_mask: int) -> "StateDistribution":
        """Clear `cleared_mask` in place, and return a distribution with equal states merged."""
        for index, column in self.columns.items():
            column &= np.uint64(~cleared_mask >> (index * WORD_BITS) & 2**WORD_BITS - 1)
        parts = [*self.columns.values(), *self.measure_totals]
        keys = sum(hash_words(part.astype(np.uint64), index) for index, part in enumerate(parts))
        order = np.argsort(keys)
        ordered = np.take(keys, order)
        first_indexes = np.concatenate([[0], find_true_indexes(ordered[1:] != ordered[:-1]) + 1])
        merged = self.select_states(order.take(first_indexes))
        merged.probabilities = np.add.reduceat(self.probabilities.take(order), first_indexes)
        return merged


def _concatenate_distributions(distributions: list[StateDistribution]) -> StateDistribution:
    if len(distributions) == 1:
        return distributions[0]
    indexes = sorted({index for distribution in distributions for index in distribution.columns})
    return StateDistribution(
        {
            index: np.concatenate(
                [distribution.get_word_column(index) for distribution in distributions]
            )
            for index in indexes
        },
        np.concatenate([distribution.probabilities for distribution in distributions]),
        np.concatenate([distribution.measure_totals for distribution in distributions], axis=1),
    )


class ExactResult(NamedTuple):
    distribution: StateDistribution  # only member indexes, statuses and harm flags are valid
    harms: list[defaultdict[str, float]]  # the expected count of each harm, per horror
    can_continue: Array  # `Character.can_continue` for each state


def compute_final_distribution(
    table_cache: OutcomeTableCache, horrors: Sequence[TargetedHorror], member_indexes: Sequence[int]
) -> ExactResult:
    """Apply `horrors` in order. The probabilities sum to 1 for each of `member_indexes`."""
    return table_cache.run_with_retry(
        lambda: _OddsCalculator(table_cache, horrors).compute_result(member_indexes)
    )


class _OddsCalculator:
    """One fixed-point iteration, with the read sets that it has collected so far."""

    def __init__(self, table_cache: OutcomeTableCache, horrors: Sequence[TargetedHorror]) -> None:
        self._table_cache = table_cache
        self._horrors = horrors
        # Raises AttributeError if the character type has no such field.
        self._status_field = table_cache.layout.get_bit_field(_STATUS_FIELD_NAME)
        self._measures = list(table_cache.party.rule_set.measures)
        self._read_sets: list[set[BitField]] = [set() for _ in horrors]
        # The fields that each horror reads before it writes them.
        self._input_sets: list[set[BitField]] = [set() for _ in horrors]
        self._horror_index = 0
        self._later_inputs: set[BitField] = set()
        self._cleared_in_pass: set[BitField] = set()
        self._cleared_in_horror: set[BitField] = set()  # during the current horror
        self._is_pass_invalid = False
        self._harms: list[defaultdict[str, float]] = []

    def compute_result(self, member_indexes: Sequence[int]) -> ExactResult:
        """Repeat passes until one reads no field that it cleared."""
        while True:
            self._is_pass_invalid, self._cleared_in_pass = False, set()
            self._harms = [defaultdict(float) for _ in self._horrors]
            distribution = self._run_pass(member_indexes)
            reads = set().union(*self._read_sets)
            for bit_field in reads & self._table_cache.tracer.untracked_fields:
                raise WholeFieldRequiredError(bit_field.field_name)
            if not self._is_pass_invalid:
                table = self._table_cache.get_table(evaluate_query, _CAN_CONTINUE)
                rows = table.find_rows(distribution, np.arange(len(distribution)))
                can_continue = table.results.take(table.entry_outcomes.array).take(rows)
                return ExactResult(distribution, self._harms, can_continue.astype(bool))

    def _run_pass(self, member_indexes: Sequence[int]) -> StateDistribution:
        totals = np.zeros((len(self._measures), len(member_indexes)), np.int64)
        distribution = StateDistribution(
            {0: np.array(member_indexes, np.uint64)}, np.ones(len(member_indexes)), totals
        )
        resolve_horror = self._table_cache.party.rule_set.resolve_horror
        is_speculating, earlier_inputs = not any(self._input_sets), set[BitField]()
        for horror_index, (horror, witness) in enumerate(self._horrors):
            self._horror_index = horror_index
            self._later_inputs = set().union(*self._input_sets[horror_index + 1 :])
            self._cleared_in_horror = set()
            table = self._table_cache.get_table(apply_if_present, resolve_horror, horror)
            if witness is None:
                distribution = self._apply_table(table, distribution, set())
            elif witness in member_indexes:
                is_witness = distribution.get_word_column(0) & MEMBER_INDEX_MASK == witness
                affected = self._apply_table(
                    table, distribution.select_states(find_true_indexes(is_witness)), set()
                )
                distribution = _concatenate_distributions(
                    [affected, distribution.select_states(find_true_indexes(~is_witness))]
                )
            # In the first pass, while states are few, assume that past reads will recur.
            earlier_inputs |= self._input_sets[horror_index]
            is_speculating &= len(distribution) <= _MERGE_THRESHOLD
            distribution = self._clear_and_merge(
                distribution, self._later_inputs | (earlier_inputs if is_speculating else set())
            )
        return distribution

    def _apply_table(
        self, table: OutcomeTable, distribution: StateDistribution, written: set[BitField]
    ) -> StateDistribution:
        """Expand each state by its row. `written` is what this horror has set in all of them."""
        rows = table.find_rows(distribution, np.arange(len(distribution)))
        self._record_reads(table.read_fields, written)
        entries = rows
        if not table.is_deterministic:
            starts = table.row_starts.array
            first_indexes = starts.take(rows)
            widths = starts.take(rows + 1) - first_indexes
            parents = np.arange(len(rows)).repeat(widths)
            offsets = first_indexes - widths.cumsum() + widths
            entries = offsets.take(parents) + np.arange(len(parents))
            distribution = distribution.select_states(parents)
            distribution.probabilities *= table.entry_probabilities.array.take(entries)
        outcomes = table.entry_outcomes.array.take(entries)
        for index, (keep_masks, set_masks) in table.get_word_edits():
            column = distribution.get_word_column(index)
            column &= keep_masks.array.take(outcomes)
            column |= set_masks.array.take(outcomes)
        for key, counts in table.metrics.items():
            if key in SHARED_METRICS:
                continue
            amounts = counts.array.take(outcomes)
            self._harms[self._horror_index][key] += distribution.compute_mean(amounts)
            if key in self._measures:
                distribution.measure_totals[self._measures.index(key)] += amounts
        return self._apply_continuations(table, distribution, outcomes, written)

    def _apply_continuations(
        self,
        table: OutcomeTable,
        distribution: StateDistribution,
        outcomes: Array,
        written: set[BitField],
    ) -> StateDistribution:
        """Apply the rules that `outcomes` queued."""
        if not table.continuations:
            return distribution
        labels = table.continuation_indexes.array.take(outcomes)
        finished = find_true_indexes(labels < 0)
        parts = [distribution.select_states(finished)] if len(finished) else []
        for label, indexes in group_by_label(
            np.arange(len(distribution)), labels, len(table.continuations)
        ):
            part = (
                distribution if len(indexes) == len(labels) else distribution.select_states(indexes)
            )
            continuation = table.continuations[label]
            for queued_table in continuation.tables:
                if len(part) > _MERGE_THRESHOLD:
                    part = self._clear_and_merge(
                        part, self._later_inputs | self._read_sets[self._horror_index]
                    )
                part = self._apply_table(queued_table, part, written | continuation.written_fields)
            parts.append(part)
        return _concatenate_distributions(parts)

    def _record_reads(self, reads: set[BitField], written: set[BitField]) -> None:
        """Extend this horror's read sets, and invalidate the pass if a new read was cleared."""
        inputs = reads - written
        self._is_pass_invalid |= not (
            self._cleared_in_pass.isdisjoint(inputs - self._input_sets[self._horror_index])
            and self._cleared_in_horror.isdisjoint(reads - self._read_sets[self._horror_index])
        )
        self._read_sets[self._horror_index] |= reads
        self._input_sets[self._horror_index] |= inputs

    def _clear_and_merge(
        self, distribution: StateDistribution, kept: set[BitField]
    ) -> StateDistribution:
        kept = kept | {self._status_field}
        allocated_fields = self._table_cache.layout.allocated_fields.values()
        cleared = [
            bit_field
            for bit_fields in allocated_fields
            for bit_field in bit_fields
            if bit_field not in kept
        ]
        self._cleared_in_pass.update(cleared)
        self._cleared_in_horror.update(cleared)
        return distribution.merge_states(combine_masks(cleared))
