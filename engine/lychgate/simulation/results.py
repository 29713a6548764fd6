"""The simulator's input (`SimulationJob`) and output (`SimulationResult`), and the conversion of
`RunCounters` to that output's probabilities and means.
"""

from bisect import bisect_left
from itertools import accumulate

from msgspec import Struct, field

from lychgate.party.model import Party
from lychgate.rules.metrics import SHARED_METRICS
from lychgate.runtime.autoplay import MAX_CHOICES, Autoplay
from lychgate.scenario.expressions.nodes import MAX_INTEGER
from lychgate.scenario.graph import format_paragraph
from lychgate.scenario.limits import MAX_CALL_DEPTH, MAX_SCENES_WITHOUT_CHOICE
from lychgate.scenario.model import DEFAULT_WIPE_SCENE, Ending, Scenario
from lychgate.simulation.counters import RunCounters, StuckReason
from lychgate.simulation.risks import (
    DIES,
    DIES_OR_BREAKS,
    LESSER,
    SEVERE,
    HarmSource,
    MemberRisk,
    PartyEventProbabilities,
    PartyRisks,
    get_margin_of_error,
    sort_by_severity,
)

DEFAULT_RUN_COUNT = 10_000
DEFAULT_SEED = 1

STUCK_REASON_DESCRIPTIONS: dict[StuckReason, str] = {
    "no choice": "no choice is open",
    "unfinished": f"still no ending after {MAX_CHOICES:,} choices",
    "loop": f"{MAX_SCENES_WITHOUT_CHOICE:,} scenes went by with no choice",
    "no call": "it returns, but nothing called it",
    "calls": f"{MAX_CALL_DEPTH} calls are open and none has returned",
    "number": f"a number went past {MAX_INTEGER:,}",
}


class SimulationJob(Struct, frozen=True):
    scenario: Scenario
    party: Party  # not modified: each run starts from `copy_for_new_run()`
    autoplay: Autoplay = Autoplay()
    runs: int = DEFAULT_RUN_COUNT
    seed: int = DEFAULT_SEED
    start: str = ""
    party_source: str = ""  # the file or save that the party was read from


class StuckRuns(Struct, frozen=True):
    """The fraction of runs that stopped in `scene` without reaching an ending."""

    scene: str
    reason: StuckReason = field(name="trouble")
    probability: float = field(name="share")


class ChoiceUsage(Struct, frozen=True):
    scene: str
    key: str
    text: str
    mean_count: float = field(name="times")  # per run


class FightRounds(Struct, frozen=True):
    """The length in rounds of one scene's fights."""

    median: int
    mean: float
    distribution: list[float]  # the fraction of the fights, by number of rounds


class SimulationResult(Struct, frozen=True):
    job: SimulationJob
    runs: int  # fewer than the job's if it was interrupted, or if no run can end
    risks: PartyRisks
    endings: dict[str, float]  # in descending order of probability
    scenes: dict[str, float]  # the probability of entering each scene
    choices: list[ChoiceUsage]
    stuck: list[StuckRuns]
    sources: list[HarmSource]  # in descending order of severity
    fights: dict[str, dict[str, float]]  # mean count per run, by scene and combat result
    interrupted: bool = False
    stalled: bool = False  # its runs were stopped because the story state no longer changed
    fight_rounds: dict[str, FightRounds] = {}  # by scene
    shared_metrics: dict[str, float] = {}  # the mean per run of each of SHARED_METRICS

    def describe_stuck_reason(self, stuck: StuckRuns) -> str:
        if stuck.reason == "unfinished" and self.stalled:
            return "every run goes round the same scenes, and nothing new happens"
        if stuck.reason == "unfinished" and self.interrupted:
            return "still no ending when stopped"
        return STUCK_REASON_DESCRIPTIONS[stuck.reason]

    @property
    def unfinished_probability(self) -> float:
        return sum(stuck.probability for stuck in self.stuck) if any(self.endings.values()) else 1.0

    @property
    def margin(self) -> float:
        """The largest 95% margin of error of any probability in this result."""
        return get_margin_of_error(0.5, self.runs)

    @property
    def outcomes(self) -> dict[str, float]:
        probabilities = {"victory": 0.0, "survived": 0.0, "defeat": 0.0}
        for scene, probability in self.endings.items():
            probabilities[self.get_ending(scene).outcome] += probability
        return probabilities

    def get_ending(self, scene: str) -> Ending:
        ending = self.job.scenario.get_scene(scene).exit
        assert isinstance(ending, Ending)
        return ending

    def list_unreached_scenes(self) -> list[str]:
        return [scene for scene, probability in self.scenes.items() if not probability]

    def list_untaken_choices(self) -> list[ChoiceUsage]:
        """Return the choices of reached scenes that no run took."""
        return [
            choice for choice in self.choices if self.scenes[choice.scene] and not choice.mean_count
        ]


def build_simulation_result(
    job: SimulationJob, counters: RunCounters, *, interrupted: bool = False
) -> SimulationResult:
    """Convert summed counters to probabilities and means per run."""
    scenario, run_count = job.scenario, counters.run_count
    wipe_scene_ids = [DEFAULT_WIPE_SCENE.id] if counters.scene_visits[DEFAULT_WIPE_SCENE.id] else []
    endings = [*(scene.id for scene in scenario.list_endings()), *wipe_scene_ids]
    written_ids = [scene.id for scene in scenario.scenes.values() if not scene.owner_id]
    harms: dict[tuple[str, str], dict[str, float]] = {}
    shared_counts = dict.fromkeys(SHARED_METRICS, 0)
    for (scene, cause, harm), count in sorted(counters.harm_totals.items()):
        if harm in shared_counts:
            shared_counts[harm] += count
        else:
            harms.setdefault((scene, cause), {})[harm] = count / run_count
    sources = [HarmSource(cause, means, scene) for (scene, cause), means in harms.items()]
    fights: dict[str, dict[str, float]] = {}
    for (scene, combat_result), count in sorted(counters.fights.items()):
        fights.setdefault(scene, {"won": 0.0, "fled": 0.0, "lost": 0.0})[combat_result] = (
            count / run_count
        )
    return SimulationResult(
        job,
        run_count,
        _build_party_risks(job.party.copy_for_new_run(), counters),
        {
            scene: counters.endings[scene] / run_count
            for scene in sorted(endings, key=lambda scene: -counters.endings[scene])
        },
        {
            scene: counters.scene_visits[scene] / run_count
            for scene in (*written_ids, *wipe_scene_ids)
        },
        [
            ChoiceUsage(
                scene.written_id,
                choice.key,
                format_paragraph(choice.text),
                counters.choices_taken[scene.id, index] / run_count,
            )
            for scene in scenario.scenes.values()
            for index, choice in enumerate(scene.choices)
        ],
        [StuckRuns(*key, count / run_count) for key, count in counters.stuck.most_common()],
        sort_by_severity(sources, job.party.rule_set),
        fights,
        interrupted,
        bool(counters.stalled_batch_count),
        _build_fight_rounds(counters),
        {metric: count / run_count for metric, count in shared_counts.items()},
    )


def _build_fight_rounds(counters: RunCounters) -> dict[str, FightRounds]:
    histograms: dict[str, dict[int, int]] = {}
    for (scene, round_count), count in sorted(counters.fight_rounds.items()):
        histograms.setdefault(scene, {})[round_count] = count
    fight_rounds = {}
    for scene, histogram in histograms.items():
        counts = [histogram.get(round_count, 0) for round_count in range(max(histogram) + 1)]
        total = sum(counts)
        fight_rounds[scene] = FightRounds(
            median=bisect_left(list(accumulate(counts)), total / 2),
            mean=sum(round_count * count for round_count, count in histogram.items()) / total,
            distribution=[count / total for count in counts],
        )
    return fight_rounds


def _build_party_risks(party: Party, counters: RunCounters) -> PartyRisks:
    rule_set, run_count = party.rule_set, counters.run_count
    harms = [*rule_set.harms, DIES]

    def get_distribution(member_index: int, measure: str) -> list[float]:
        max_total = max(
            total for *key, total in counters.measure_totals if key == [member_index, measure]
        )
        return [
            counters.measure_totals[member_index, measure, total] / run_count
            for total in range(max_total + 1)
        ]

    members = [
        MemberRisk(
            member.name,
            member.retainer,
            {harm: counters.harmed_run_counts[member_index, harm] / run_count for harm in harms},
            counters.harmed_run_counts[member_index, DIES_OR_BREAKS] / run_count,
            {measure: get_distribution(member_index, measure) for measure in rule_set.measures},
            counters.harmed_run_counts[member_index, SEVERE] / run_count,
            counters.harmed_run_counts[member_index, LESSER] / run_count,
        )
        for member_index, member in enumerate(party.members)
    ]
    count_distributions = {
        harm: [
            counters.affected_count_histogram[harm, count] / run_count
            for count in range(len(members) + 1)
        ]
        for harm in (*harms, DIES_OR_BREAKS, SEVERE)
    }
    severe_counts = count_distributions.pop(SEVERE)
    party_events = PartyEventProbabilities(
        *(
            counters.party_events[key] / run_count
            for key in PartyEventProbabilities.__struct_fields__
        )
    )
    return PartyRisks(party.rules, members, count_distributions, severe_counts, party_events)
