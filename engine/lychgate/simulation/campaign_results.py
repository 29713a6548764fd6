"""The input (`CampaignJob`) and output (`CampaignResult`) of a campaign's simulation, and the
counters between them.
"""

from collections import Counter
from collections.abc import Iterable
from typing import get_args

from msgspec import Struct, field

from lychgate.party.model import Party
from lychgate.rules.metrics import SHARED_METRICS
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.campaign_model import Campaign, PartKind
from lychgate.scenario.model import DEFAULT_WIPE_SCENE, Ending, Outcome, Scenario
from lychgate.simulation.counters import Counters, StuckReason
from lychgate.simulation.results import DEFAULT_RUN_COUNT, DEFAULT_SEED

NO_ONE_LEFT = "(no one left)"  # the ending of a campaign that has lost every player character


class CampaignJob(Struct, frozen=True):
    campaign: Campaign
    scenarios: dict[str, Scenario]  # each part by id, with no rise applied
    party: Party  # not modified
    autoplay: Autoplay = Autoplay()
    runs: int = DEFAULT_RUN_COUNT
    seed: int = DEFAULT_SEED
    party_source: str = ""
    earlier_outcomes: dict[str, str] = {}  # of the nights that `party` has played, by scenario id


class CampaignCounters(Counters):
    endings: Counter[tuple[str, str]] = field(default_factory=Counter)  # by key, outcome
    # The last item of each key is the name of a field of the corresponding result.
    night_totals: Counter[tuple[int, str]] = field(default_factory=Counter)  # by night number
    member_totals: Counter[tuple[int, int, str]] = field(default_factory=Counter)  # and member
    part_totals: Counter[tuple[str, str]] = field(default_factory=Counter)  # by part id
    # By part id and scene id.
    part_endings: Counter[tuple[str, str]] = field(default_factory=Counter)
    scene_visits: Counter[tuple[str, str]] = field(default_factory=Counter)
    stuck: Counter[tuple[str, str, StuckReason]] = field(default_factory=Counter)


class MemberNight(Struct, frozen=True):
    """One member at the start of a night, among the campaigns that reach it."""

    name: str
    present: float
    composure: float | None  # the mean where present, or None if never


class NightResult(Struct, frozen=True):
    """Each mean is over the campaigns that reach the night, or is 0 if none does."""

    night: int
    reached: float
    composure: float  # `party.composure` at its start
    gold: float  # at its start
    metrics: dict[str, float]  # by each of SHARED_METRICS
    lost: float  # the fraction of all campaigns that have lost a player character by its end
    members: list[MemberNight]


class PartResult(Struct, frozen=True):
    """Each fraction and mean is over the plays of the part."""

    kind: PartKind
    plays: float  # per campaign
    outcomes: dict[str, float]
    endings: dict[str, float]  # in descending order of probability
    metrics: dict[str, float]
    lost: float  # the fraction in which a player character is permanently lost
    scenes: dict[str, float]


class StuckCampaigns(Struct, frozen=True):
    part: str
    scene: str
    reason: StuckReason = field(name="trouble")
    probability: float = field(name="share")


class CampaignResult(Struct, frozen=True):
    job: CampaignJob
    runs: int  # fewer than the job's if it was interrupted
    endings: dict[str, float]  # in descending order of probability
    ending_outcomes: dict[str, str]  # by key of `endings`
    nights: list[NightResult]
    parts: dict[str, PartResult]  # by scenario id
    stuck: list[StuckCampaigns]
    interrupted: bool = False

    @property
    def outcomes(self) -> dict[str, float]:
        return _sum_by_outcome(
            (self.ending_outcomes[key], fraction) for key, fraction in self.endings.items()
        )

    @property
    def unfinished_probability(self) -> float:
        return sum(stuck.probability for stuck in self.stuck)


def build_campaign_result(
    job: CampaignJob, counters: CampaignCounters, *, interrupted: bool = False
) -> CampaignResult:
    campaign, run_count = job.campaign, counters.run_count
    ending_counts = Counter[tuple[str, str]]()
    if campaign.finale:
        finale = job.scenarios[campaign.finale.id]
        ending_counts.update(
            {(scene.id, _get_outcome(finale, scene.id)): 0 for scene in finale.list_endings()}
        )
    ending_counts.update(+counters.endings)
    names = [member.name for member in job.party.copy_for_new_run().members]
    return CampaignResult(
        job,
        run_count,
        {key: count / run_count for (key, _), count in ending_counts.most_common()},
        dict(ending_counts.keys()),
        [
            _build_night_result(number, names, counters)
            for number in range(len(job.earlier_outcomes) + 1, campaign.night_count + 1)
        ],
        {
            part.id: _build_part_result(kind, job.scenarios[part.id], counters)
            for kind, part in campaign.list_parts()
            if kind != "epilogue"
        },
        [StuckCampaigns(*key, count / run_count) for key, count in counters.stuck.most_common()],
        interrupted,
    )


def _build_night_result(number: int, names: list[str], counters: CampaignCounters) -> NightResult:
    totals = counters.night_totals
    divisor = totals[number, "reached"] or 1
    members = []
    for index, name in enumerate(names):
        present_count = counters.member_totals[number, index, "present"]
        total = counters.member_totals[number, index, "composure"]
        composure = total / present_count if present_count else None
        members.append(MemberNight(name, present_count / divisor, composure))
    return NightResult(
        number,
        totals[number, "reached"] / counters.run_count,
        totals[number, "composure"] / divisor,
        totals[number, "gold"] / divisor,
        {metric: totals[number, metric] / divisor for metric in SHARED_METRICS},
        totals[number, "lost"] / counters.run_count,
        members,
    )


def _build_part_result(
    kind: PartKind, scenario: Scenario, counters: CampaignCounters
) -> PartResult:
    totals, part_id = counters.part_totals, scenario.id
    divisor = totals[part_id, "plays"] or 1
    ending_counts = Counter({scene.id: 0 for scene in scenario.list_endings()})
    ending_counts.update(
        {scene: count for (part, scene), count in counters.part_endings.items() if part == part_id}
    )
    endings = {scene: count / divisor for scene, count in ending_counts.most_common()}
    scene_ids = [scene.id for scene in scenario.scenes.values() if not scene.owner_id]
    scene_ids += [DEFAULT_WIPE_SCENE.id] if DEFAULT_WIPE_SCENE.id in endings else []
    return PartResult(
        kind,
        totals[part_id, "plays"] / counters.run_count,
        _sum_by_outcome((_get_outcome(scenario, key), share) for key, share in endings.items()),
        endings,
        {metric: totals[part_id, metric] / divisor for metric in SHARED_METRICS},
        totals[part_id, "lost"] / divisor,
        {scene_id: counters.scene_visits[part_id, scene_id] / divisor for scene_id in scene_ids},
    )


def _get_outcome(scenario: Scenario, scene_id: str) -> str:
    ending = scenario.get_scene(scene_id).exit
    assert isinstance(ending, Ending)
    return ending.outcome


def _sum_by_outcome(fractions: Iterable[tuple[str, float]]) -> dict[str, float]:
    totals = dict.fromkeys(get_args(Outcome), 0.0)
    for outcome, fraction in fractions:
        totals[outcome] += fraction
    return totals
