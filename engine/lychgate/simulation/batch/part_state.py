"""The story state of one part of a campaign, whose party differs from run to run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lychgate.party.model import KeptValue
from lychgate.rules.character import Character
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.model import BURIED, GOLD, LEADER, Ending, Scenario
from lychgate.simulation.batch.party_state import BatchParty
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.outcome_tables.arrays import Array

_DEPARTED_LEADER_PRIORITY = 100  # above any `Character.get_leader_priority`


class PartState(BatchState):
    """Its columns span the whole batch, of which only `run_indexes` play this part."""

    def __init__(
        self,
        scenario: Scenario,
        party: BatchParty,
        run_indexes: Array,
        autoplay: Autoplay,
        seed: Sequence[int],
    ) -> None:
        characters = party.characters
        super().__init__(scenario, characters.table_cache, autoplay, party.size, seed, characters)
        self.run_indexes = run_indexes
        self.batch_party = party
        self.variables[GOLD] = party.gold
        self._runs_by_ending: dict[str, list[Array]] = {}
        self._carried_ids = [item.id for item in scenario.items.values() if item.is_carried]
        for item_id in self._carried_ids:
            counts = party.get_item_counts(item_id).take(run_indexes)
            self.set_item_counts(item_id, run_indexes, counts)

    def record_ending(self, run_indexes: Array) -> None:
        super().record_ending(run_indexes)
        self._runs_by_ending.setdefault(self.scene, []).append(run_indexes)

    def store_endings(self) -> list[tuple[str, Ending, Array]]:
        """Apply each ending to the party. Return its scene id, the ending and its runs."""
        scenario, party, endings = self.scenario, self.batch_party, []
        for scene_id, parts in self._runs_by_ending.items():
            ending, run_indexes = scenario.get_scene(scene_id).exit, np.concatenate(parts)
            assert isinstance(ending, Ending)
            endings.append((scene_id, ending, run_indexes))
            party.award_rewards(run_indexes, ending.gold, ending.xp)
            if ending.outcome == "victory":
                party.apply_rule(run_indexes, party.rule_set.apply_victory)
            party.apply_rule(run_indexes, party.rule_set.apply_ending)
            party.record_ending(run_indexes, scenario.id, scene_id)
            kept = {name: self.get_variable(name, run_indexes) for name in scenario.kept_variables}
            kept |= {item: self.items[item].take(run_indexes) for item in scenario.kept_items}
            party.keep_values(run_indexes, scenario.id, kept)
            for item_id in self._carried_ids:
                counts = self.get_item_counts(item_id, run_indexes)
                party.get_item_counts(item_id)[run_indexes] = counts
        return endings

    def get_role_holders(self, role: str, run_indexes: Array) -> Array:
        if role == BURIED:
            return self.batch_party.last_buried.take(run_indexes)
        if role != LEADER:
            return super().get_role_holders(role, run_indexes)
        priorities = self.query_members(run_indexes, Character.get_leader_priority)
        priorities[self.batch_party.is_departed.take(run_indexes, axis=1)] = (
            _DEPARTED_LEADER_PRIORITY
        )
        member_indexes: Array = priorities.argmin(axis=0)
        return member_indexes

    def _recall_value(
        self, run_indexes: Array, scenario_id: str, name: str, default: KeptValue
    ) -> Any:
        return self.batch_party.recall_values(run_indexes, scenario_id, name, default)

    def _evaluate_story_query(self, run_indexes: Array, name: str, *arguments: str) -> Any:
        party = self.batch_party
        match name:
            case "ended":
                return party.has_ended(run_indexes, *arguments)
            case "party.lost":
                departed_counts = party.is_departed.take(run_indexes, axis=1).sum(axis=0)
                return super()._evaluate_story_query(run_indexes, name) - departed_counts
            case "party.buried":
                return party.buried_counts.take(run_indexes).astype(np.int64)
            case _ if name.startswith("campaign."):
                return party.campaign_values[name.removeprefix("campaign.")].take(run_indexes)
        return super()._evaluate_story_query(run_indexes, name, *arguments)
