"""Plays a campaign for all runs of a batch. Mirrors `campaign/flow.py`.

Each run has its own order of nights. On each night, the runs that play one scenario do so
together; all of them share each interlude. The epilogue is only text, and is skipped.
"""

import gc
from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

import numpy as np

from lychgate.party.queries import CAMPAIGN_QUERY_TYPES
from lychgate.rules import common_rules
from lychgate.rules.character import CharacterStatus
from lychgate.rules.metrics import SHARED_METRICS
from lychgate.runtime.companions import get_loss_place
from lychgate.scenario.campaign_model import Rise, apply_part_kind, apply_rise
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.scenario.model import Ending
from lychgate.simulation.batch.companions import resolve_walkout
from lychgate.simulation.batch.downtime import run_downtime
from lychgate.simulation.batch.interpreter import BatchInterpreter
from lychgate.simulation.batch.part_state import PartState
from lychgate.simulation.batch.party_state import BatchParty
from lychgate.simulation.batch.scene_order import SceneOrder
from lychgate.simulation.batch.state import CAN_CONTINUE, IS_PRESENT, broadcast_value
from lychgate.simulation.campaign_results import NO_ONE_LEFT, CampaignCounters, CampaignJob
from lychgate.simulation.outcome_tables.arrays import Array, find_true_indexes, group_by_label
from lychgate.simulation.outcome_tables.table import OutcomeTableCache

_WARMUP_XP = 100


class _EndedRuns(NamedTuple):
    scene_id: str
    ending: Ending
    run_indexes: Array


class PartCache:
    """The analysis of each part under each rise, shared by the batches of one job."""

    def __init__(self, job: CampaignJob) -> None:
        kinds = {part.id: kind for kind, part in job.campaign.list_parts()}
        self._scenarios = {
            part_id: apply_part_kind(scenario, kinds[part_id])
            for part_id, scenario in job.scenarios.items()
        }
        self._scene_orders: dict[tuple[str, Rise], SceneOrder] = {}

    def get_scene_order(self, part_id: str, rise: Rise) -> SceneOrder:
        if (part_id, rise) not in self._scene_orders:
            scenario = apply_rise(self._scenarios[part_id], rise)
            self._scene_orders[part_id, rise] = SceneOrder(scenario, scenario.start)
        return self._scene_orders[part_id, rise]


def trace_rules_between_runs(table_cache: OutcomeTableCache) -> None:
    """Trace what follows a night, so that any change of layout precedes the first night."""
    # The most frequent queries read `status`. Its bits are cheapest to read in the first word.
    for status in get_args(CharacterStatus):
        table_cache.layout.get_bit_field("status").encode_value(status)
    party, run_indexes = BatchParty(table_cache, 1, np.random.default_rng(0)), np.arange(1)
    party.characters.compute_composure(run_indexes)
    party.award_rewards(run_indexes, 0, _WARMUP_XP)
    party.apply_rule(run_indexes, party.rule_set.apply_ending)
    party.end_run(run_indexes)
    with table_cache.layout.mark_infrequent_fields():
        party.apply_rule(run_indexes, common_rules.train_member, party.rule_set.apply_advance)
    party.begin_run(run_indexes)


class BatchCampaignFlow:
    def __init__(
        self,
        job: CampaignJob,
        parts: PartCache,
        table_cache: OutcomeTableCache,
        size: int,
        seed: Sequence[int],
        interrupt_choice_count: int | None = None,
    ) -> None:
        self.job, self.campaign, self.counters = job, job.campaign, CampaignCounters(size)
        self._parts, self._interrupt_choice_count = parts, interrupt_choice_count
        self._random = np.random.Generator(np.random.SFC64(seed))
        self.party = BatchParty(table_cache, size, self._random)
        self._all_runs = np.arange(size)
        self._is_playing = np.ones(size, bool)
        self._is_player = ~np.array([[member.retainer] for member in table_cache.party.members])

    def run_to_completion(self, report_progress: Callable[[float], None]) -> CampaignCounters:
        """`report_progress` receives the fraction of the nights that has been played."""
        campaign, earlier_outcomes = self.campaign, self.job.earlier_outcomes
        values = self.party.campaign_values
        for name, value_type in CAMPAIGN_QUERY_TYPES.items():
            values[name] = broadcast_value(value_type(), self.party.size)
        values["night"][:], values["nights"][:] = len(earlier_outcomes), campaign.night_count
        for night_id, outcome in earlier_outcomes.items():
            self._record_outcome(self._all_runs, night_id, outcome)
        if campaign.prologue:
            self._play_part(campaign.prologue, self._all_runs, Rise())
            self._end_wiped_runs()
        nights = [night for night in campaign.nights if night.id not in earlier_outcomes]
        orders = self._random.permuted(np.tile(range(len(nights)), (self.party.size, 1)), axis=1)
        # With equal orders adjacent, the runs that play a scenario are close together in memory.
        orders = orders[np.lexsort(orders.T[::-1])] if nights else orders
        for number, night_indexes in enumerate(orders.T, len(earlier_outcomes) + 1):
            days = self._play_night(number, nights, night_indexes)
            if campaign.interlude:
                self._play_interlude(campaign.interlude)
            elif number < campaign.night_count and len(run_indexes := self._list_playing()):
                run_downtime(self.party, run_indexes, days.take(run_indexes))
            self._end_wiped_runs()
            report_progress(number / campaign.night_count)
        if campaign.finale:
            self._play_finale(campaign.finale)
        else:
            outcomes = self.party.campaign_values["outcome"].take(self._list_playing()).tolist()
            self.counters.endings.update((f"(last night: {name})", name) for name in outcomes)
        return self.counters

    def _list_playing(self) -> Array:
        return find_true_indexes(self._is_playing)

    def _play_night(
        self, number: int, nights: Sequence[ScenarioMetadata], night_indexes: Array
    ) -> Array:
        """Play `nights[night_indexes[run]]` in each run. Return each run's days of downtime."""
        run_indexes, days = self._begin_night(number), np.zeros(self.party.size, np.int64)
        for index, group in group_by_label(
            run_indexes, night_indexes.take(run_indexes), len(nights)
        ):
            for ended in self._play_part(
                nights[index], group, self.campaign.get_rise(number), number
            ):
                self._record_outcome(ended.run_indexes, nights[index].id, ended.ending.outcome)
                days[ended.run_indexes] = ended.ending.days
        self._count_losses(number)
        self._end_wiped_runs()
        return days

    def _play_interlude(self, interlude: ScenarioMetadata) -> None:
        for scene_id, ending, run_indexes in self._play_part(
            interlude, self._list_playing(), Rise()
        ):
            if ending.outcome == "defeat":
                self._end_campaign(run_indexes, f"{interlude.id}: {scene_id}", "defeat")

    def _play_finale(self, finale: ScenarioMetadata) -> None:
        number = self.campaign.night_count
        for scene_id, ending, run_indexes in self._play_part(
            finale, self._begin_night(number), self.campaign.get_rise(number), number
        ):
            self._end_campaign(run_indexes, scene_id, ending.outcome)
        self._count_losses(number)

    def _begin_night(self, number: int) -> Array:
        """Count the state of the runs that reach this night, and return them."""
        party, counters, run_indexes = self.party, self.counters, self._list_playing()
        party.campaign_values["night"][:] = number
        if not len(run_indexes):
            return run_indexes
        character_indexes = party.characters.get_character_indexes(run_indexes)
        is_present = party.query_members(run_indexes, IS_PRESENT)
        composure = party.characters.compute_composure(character_indexes) * is_present
        for key, values in (
            ("composure", party.characters.compute_party_composure(run_indexes)),
            ("gold", party.gold.take(run_indexes)),
        ):
            counters.night_totals[number, key] += int(values.sum())
        counters.night_totals[number, "reached"] += len(run_indexes)
        for index in range(len(is_present)):
            counters.member_totals[number, index, "present"] += int(is_present[index].sum())
            counters.member_totals[number, index, "composure"] += int(composure[index].sum())
        return run_indexes

    def _record_outcome(self, run_indexes: Array, night_id: str, outcome: str) -> None:
        values = self.party.campaign_values
        values["last"][run_indexes] = night_id
        values["outcome"][run_indexes] = outcome
        values["victories"][run_indexes] += outcome == "victory"
        values["defeats"][run_indexes] += outcome == "defeat"

    def _count_losses(self, number: int) -> None:
        is_lost = self.party.find_permanently_lost(self._all_runs) & self._is_player
        self.counters.night_totals[number, "lost"] += int(is_lost.any(axis=0).sum())

    def _end_wiped_runs(self) -> None:
        if len(run_indexes := self._list_playing()):
            is_wiped = ~self.party.query_members(run_indexes, CAN_CONTINUE).any(axis=0)
            self._end_campaign(run_indexes[is_wiped], NO_ONE_LEFT, "defeat")

    def _end_campaign(self, run_indexes: Array, key: str, outcome: str) -> None:
        self._is_playing[run_indexes] = False
        self.counters.endings[key, outcome] += len(run_indexes)

    def _play_part(
        self, part: ScenarioMetadata, run_indexes: Array, rise: Rise, night_number: int = 0
    ) -> list[_EndedRuns]:
        """Play one scenario, and apply its endings. A run that is stuck in it stops playing."""
        if not len(run_indexes):
            return []
        party, scene_order = self.party, self._parts.get_scene_order(part.id, rise)
        party.begin_run(run_indexes)
        party.characters.harm_totals.clear()
        seed = self._random.integers(2**63, size=1).tolist()
        batch = PartState(scene_order.scenario, party, run_indexes, self.job.autoplay, seed)
        BatchInterpreter(
            scene_order,
            batch,
            detect_stall=True,
            interrupt_choice_count=self._interrupt_choice_count,
        ).run_to_completion()
        party.characters.clear_watches()
        endings = [_EndedRuns(*ended) for ended in batch.store_endings()]
        party.end_run(run_indexes)
        self._is_playing &= ~batch.halted
        is_between_nights = part is self.campaign.interlude or (
            night_number and not self.campaign.interlude
        )
        if is_between_nights and party.campaign_values["night"][0] < self.campaign.night_count:
            self._resolve_walkout(batch, endings)
        party.set_loss_places(run_indexes, get_loss_place(batch.scenario))
        self._count_part(part.id, batch, night_number)
        del batch
        gc.collect(0)  # Reference cycles hold the part's arrays.
        return endings

    def _resolve_walkout(self, batch: PartState, endings: list[_EndedRuns]) -> None:
        """No one walks out after an interlude that ends the campaign."""
        for _, ending, run_indexes in endings:
            if not (self.campaign.interlude and ending.outcome == "defeat"):
                resolve_walkout(batch, run_indexes)

    def _count_part(self, part_id: str, batch: PartState, night_number: int) -> None:
        counters, party, run_indexes = self.counters, self.party, batch.run_indexes
        is_new_loss = party.find_permanently_lost(run_indexes) & ~party.is_departed[:, run_indexes]
        counters.part_totals[part_id, "plays"] += len(run_indexes)
        counters.part_totals[part_id, "lost"] += int((is_new_loss & self._is_player).any(0).sum())
        for (_, _, metric), count in batch.counters.harm_totals.items():
            if metric in SHARED_METRICS:
                counters.part_totals[part_id, metric] += count
                counters.night_totals[night_number, metric] += count
        for scene_id, count in batch.counters.endings.items():
            counters.part_endings[part_id, scene_id] += count
        for scene_id, count in batch.counters.scene_visits.items():
            counters.scene_visits[part_id, scene_id] += count
        for (scene_id, reason), count in batch.counters.stuck.items():
            counters.stuck[part_id, scene_id, reason] += count
