"""Performs the advised party actions at a menu, for all runs of a batch.

Mirrors `find_advised_option` and `PartyActionOption.perform_action` in `rules/party_actions.py`.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from lychgate.rules.character import Character
from lychgate.rules.party_actions import (
    PartyAction,
    advise_party_action,
    get_recipient_need,
    rate_actor,
    select_actor,
)
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.batch.state import IS_PRESENT, NO_INDEX, BatchState
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays, find_true_indexes
from lychgate.simulation.outcome_tables.table import OutcomeTable, evaluate_query

_NO_THRESHOLD = np.iinfo(np.int32).max  # exceeds every total need


def _list_thresholds(member: Character, actions: Sequence[PartyAction]) -> tuple[int, ...]:
    """Return the member's minimum need for each action, ignoring `can_act`, which changes often."""
    return tuple(
        action.get_minimum_need(member)
        if member.is_present and action.can_perform(member)
        else _NO_THRESHOLD
        for action in actions
    )


def _list_needs(member: Character, actions: Sequence[PartyAction]) -> tuple[int, ...]:
    return tuple(get_recipient_need(member, action) for action in actions)


class BatchPartyActions:
    """Advice is expensive, so three filters of increasing cost precede it.

    A run must have a member who can perform an action, a change since its latest menu, and a
    total need that reaches the action's threshold: the lowest minimum need of those members.
    """

    def __init__(self, batch: BatchState) -> None:
        self._batch = batch
        self._actions = tuple(batch.rule_set.list_party_actions())
        self.tables: list[OutcomeTable] = []  # the queries on which the advice depends
        if not self._actions:
            return
        characters = batch.characters
        self._members = CombatantBatch(characters, batch.random)
        get_query_table = partial(characters.table_cache.get_table, evaluate_query)
        self._need_table = get_query_table(_list_needs, self._actions)
        self._threshold_table = get_query_table(_list_thresholds, self._actions)
        self._actor_tables = [get_query_table(rate_actor, action) for action in self._actions]
        self.tables += [self._need_table, self._threshold_table, *self._actor_tables]
        self._thresholds = np.empty((len(self._actions), batch.size), np.int32)
        self._results_by_table: dict[OutcomeTable, Array] = {}
        self._selections = np.empty(batch.size, np.int32)
        self._has_performer = np.empty(batch.size, bool)
        self._has_stale_thresholds = characters.watch_table(self._threshold_table)
        if batch.has_identical_runs:
            self._update_thresholds(np.arange(1))
            self._thresholds[:] = self._thresholds[:, :1]
            self._has_performer[:] = self._has_performer[0]
        else:
            self._update_thresholds(batch.run_indexes)

    def perform_actions(self, run_indexes: Array) -> None:
        """Perform each advised action, at a menu that always has an open choice."""
        while len(run_indexes):
            run_indexes = self._perform_next_actions(run_indexes)

    def resolve_menu(self, run_indexes: Array, select_choices: Callable[[Array], Array]) -> Array:
        """Perform each advised action, and return `select_choices` for the resulting state.

        As for a player, a menu with no open choice (NO_INDEX) offers no action.
        """
        if not self._actions:
            return select_choices(run_indexes)
        runs = run_indexes
        while len(runs):
            self._selections[runs] = selections = select_choices(runs)
            runs = self._perform_next_actions(runs.compress(selections != NO_INDEX))
        return self._selections.take(run_indexes)

    def _perform_next_actions(self, run_indexes: Array) -> Array:
        """Perform at most one action in each run. Return the runs that had one."""
        if not len(runs := self._filter_candidates(run_indexes)):
            return runs
        return runs.compress(self._perform_advised_actions(runs))

    def _filter_candidates(self, run_indexes: Array) -> Array:
        """Return the runs that have changed and have a performer, and update their thresholds."""
        if not self._actions:
            return run_indexes[:0]
        has_changed = self._batch.has_member_change
        if not len(runs := run_indexes.compress(has_changed.take(run_indexes))):
            return runs
        has_changed[runs] = False
        self._batch.characters.apply_deferred_appends(self._threshold_table.read_fields)
        if len(stale_runs := runs.compress(self._has_stale_thresholds.take(runs))):
            self._has_stale_thresholds[stale_runs] = False
            self._update_thresholds(stale_runs)
        return runs.compress(self._has_performer.take(runs))

    def _update_thresholds(self, run_indexes: Array) -> None:
        rows, thresholds_by_row = self._query_table(self._threshold_table, run_indexes)
        thresholds = thresholds_by_row.take(rows, axis=1).min(axis=1)
        for column, action_thresholds in zip(self._thresholds, thresholds, strict=True):
            column[run_indexes] = action_thresholds
        self._has_performer[run_indexes] = thresholds.min(axis=0) != _NO_THRESHOLD

    def _query_table(self, table: OutcomeTable, run_indexes: Array) -> tuple[Array, Array]:
        """Return the table's rows by (member, run), and its results by (element, row)."""
        rows = table.find_selected_rows(self._batch.characters.select_parties(run_indexes))
        results = self._results_by_table.get(table)
        if results is None or results.shape[1] < len(table.row_results):
            results = self._results_by_table[table] = table.row_results.T.astype(np.int32, "C")
        return rows.reshape(len(run_indexes), -1).T.copy(), results

    def _perform_advised_actions(self, run_indexes: Array) -> Array:
        """Perform the first advised action of each run. Return a mask of the runs that had one."""
        has_acted = np.zeros(len(run_indexes), bool)
        rows, needs_by_action = self._query_table(self._need_table, run_indexes)
        for action, actor_table, needs_by_row, thresholds in zip(
            self._actions, self._actor_tables, needs_by_action, self._thresholds, strict=True
        ):
            if not needs_by_row.any():
                continue
            needs = needs_by_row.take(rows)
            # An upper bound if the actor cannot be a recipient, as it includes the actor's need.
            total_needs = (np.add if action.scope == "group" else np.maximum).reduce(
                needs, dtype=np.int32
            )
            positions = find_true_indexes(
                (total_needs >= thresholds.take(run_indexes)) & ~has_acted
            )
            if not len(positions):
                continue
            actor_rows, ratings = self._query_table(actor_table, run_indexes.take(positions))
            actor = select_actor(zip(*ratings.take(actor_rows, axis=1), strict=True), np.where)
            advice = advise_party_action(action, actor, needs.take(positions, axis=1), np.where)
            zeros = np.zeros_like(positions)  # broadcasts an index that all runs share
            positions, actor_indexes, recipient_indexes = filter_arrays(
                advice.is_advised,
                positions,
                zeros + actor.member_index,
                zeros + advice.recipient_index,
            )
            if len(positions):
                has_acted[positions] = True
                self._perform_action(
                    action, run_indexes.take(positions), actor_indexes, recipient_indexes
                )
        return has_acted

    def _perform_action(
        self, action: PartyAction, run_indexes: Array, actor_indexes: Array, patient_indexes: Array
    ) -> None:
        batch = self._batch
        batch.open_encounter(run_indexes)
        offsets = run_indexes * batch.characters.member_count
        if action.scope == "group":
            is_recipient = batch.query_members(run_indexes, IS_PRESENT)
            is_recipient[actor_indexes, np.arange(len(run_indexes))] = False
            patient_indexes, positions = is_recipient.nonzero()
        else:
            positions = np.arange(len(run_indexes))
        effect_ids = self._members.apply_rule(action.perform, offsets + actor_indexes)
        self._members.apply_rule(
            action.apply_effect,
            offsets.take(positions) + patient_indexes,
            effect_ids.take(positions),
        )
