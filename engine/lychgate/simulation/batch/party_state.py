"""What a party keeps between runs, as one array per value. Mirrors `party/model.py`.

A member who is permanently lost keeps their index, and is marked in `is_departed`.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from lychgate.party.model import MAX_GOLD, KeptValue
from lychgate.rules import common_rules
from lychgate.rules.bonds import is_living
from lychgate.rules.character import Character
from lychgate.rules.context import Rule, RuleContext
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.batch.state import NO_INDEX, broadcast_value
from lychgate.simulation.outcome_tables.arrays import Array
from lychgate.simulation.outcome_tables.table import OutcomeTableCache


def _set_loss_place(context: RuleContext, member: Character, place: str) -> None:
    if not is_living(member):
        member.lost_at = member.lost_at or place


def _is_dead(member: Character) -> bool:
    return member.status == "dead"


def _award_xp(context: RuleContext, member: Character, xp: int) -> None:
    common_rules.award_xp(member, xp)


class BatchParty:
    def __init__(
        self, table_cache: OutcomeTableCache, size: int, random: np.random.Generator
    ) -> None:
        self.initial = party = table_cache.party
        self.rule_set, self.size = party.rule_set, size
        self.characters = CharacterBatch(table_cache, size, random)
        self.gold = np.full(size, party.gold, np.int64)
        self.is_departed = np.zeros((len(party.members), size), bool)
        self.buried_counts = np.full(size, len(party.list_buried()), np.int32)
        self.last_buried = np.full(size, NO_INDEX, np.int64)  # a member index
        self.campaign_values: dict[str, Array] = {}  # by the name of a `campaign.NAME` query
        self._item_counts: dict[str, Array] = {}
        # By the arguments of `ended(...)`: the runs that have ended so since `initial`.
        self._has_ended: dict[tuple[str, ...], Array] = defaultdict(lambda: np.zeros(size, bool))
        self._kept_values: dict[str, dict[str, Array]] = {}  # by scenario id and name

    def apply_rule(self, run_indexes: Array, rule: Rule, *args: object) -> None:
        """Apply `rule` to every member of these runs."""
        self.characters.apply_to_selection(
            self.characters.table_cache.get_table(rule, *args),
            self.characters.select_parties(run_indexes),
        )

    def query_members(self, run_indexes: Array, query: Any, *args: object) -> Array:
        """Return `query(member, *args)` as an array of shape (member count, run count)."""
        character_indexes = self.characters.get_character_indexes(run_indexes)
        return self.characters.query_characters(character_indexes, query, *args)

    def find_permanently_lost(self, run_indexes: Array) -> Array:
        return ~self.query_members(run_indexes, is_living)

    def get_item_counts(self, item_id: str) -> Array:
        """Return the column of a carried item."""
        if item_id not in self._item_counts:
            count = self.initial.items.get(item_id, 0)
            self._item_counts[item_id] = np.full(self.size, count, np.int64)
        return self._item_counts[item_id]

    def has_ended(self, run_indexes: Array, *arguments: str) -> Any:
        return self.initial.has_ended(*arguments) or self._has_ended[arguments].take(run_indexes)

    def record_ending(self, run_indexes: Array, scenario_id: str, scene_id: str) -> None:
        for arguments in ((), (scenario_id,), (scenario_id, scene_id)):
            self._has_ended[arguments][run_indexes] = True

    def recall_values(
        self, run_indexes: Array, scenario_id: str, name: str, default: KeptValue
    ) -> Any:
        initial_value = self.initial.recall_value(scenario_id, name, default)
        if not (columns := self._kept_values.get(scenario_id)):
            return initial_value
        values = broadcast_value(default, len(run_indexes))
        if name in columns and columns[name].dtype == values.dtype:
            values = columns[name].take(run_indexes)
        has_ended = self._has_ended[scenario_id,].take(run_indexes)
        return np.where(has_ended, values, broadcast_value(initial_value, len(run_indexes)))

    def keep_values(self, run_indexes: Array, scenario_id: str, kept: Mapping[str, Array]) -> None:
        """`kept` has an element for each of `run_indexes`."""
        columns = self._kept_values.setdefault(scenario_id, {})
        for name, values in kept.items():
            if name not in columns:
                columns[name] = np.zeros(self.size, values.dtype)
            columns[name][run_indexes] = values

    def award_rewards(self, run_indexes: Array, gold: int, xp: int) -> None:
        held_gold = self.gold.take(run_indexes)
        self.gold[run_indexes] = np.maximum(held_gold, np.minimum(MAX_GOLD, held_gold + gold))
        if xp:
            self.apply_rule(run_indexes, _award_xp, xp)

    def end_run(self, run_indexes: Array) -> None:
        for rule in (self.rule_set.end_encounter, self.rule_set.end_run, common_rules.reset_status):
            self.apply_rule(run_indexes, rule)

    def set_loss_places(self, run_indexes: Array, place: str) -> None:
        self.apply_rule(run_indexes, _set_loss_place, place)

    def remove_lost_members(self, run_indexes: Array) -> None:
        is_buried = self.query_members(run_indexes, _is_dead) & ~self.is_departed[:, run_indexes]
        for member_index, row in enumerate(is_buried):
            self.last_buried[run_indexes[row]] = member_index
        self.buried_counts[run_indexes] += is_buried.sum(axis=0, dtype=np.int32)
        self.is_departed[:, run_indexes] = self.find_permanently_lost(run_indexes)

    def begin_run(self, run_indexes: Array) -> None:
        """The counterpart of `Party.copy_for_new_run`, for runs that have had `end_run`."""
        self.remove_lost_members(run_indexes)
        self.apply_rule(run_indexes, self.rule_set.begin_run)
