"""Computes the `EncounterOdds` of a party in an encounter, for `lychgate odds` and the lab.

Horrors alone are computed exactly from outcome tables. An encounter with a fight is sampled.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from math import prod

import numpy as np
from msgspec import Struct

from lychgate.gc_control import pause_garbage_collection
from lychgate.gm_tools.encounter import Encounter
from lychgate.party.model import HouseRuleValue, Party
from lychgate.rules.character import PERMANENT_STATUSES, Character
from lychgate.rules.common_rules import get_count_distribution
from lychgate.runtime.autoplay import Autoplay
from lychgate.simulation.exact_odds import StateDistribution, compute_final_distribution
from lychgate.simulation.outcome_tables.arrays import Array, find_true_indexes
from lychgate.simulation.outcome_tables.bit_layout import MEMBER_INDEX_MASK
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from lychgate.simulation.risks import (
    DIES,
    DIES_OR_BREAKS,
    HarmSource,
    MemberRisk,
    PartyEventProbabilities,
    PartyRisks,
    list_grave_harms,
    list_retainer_harms,
)

DEFAULT_FIGHT_RUNS = 2_500  # a 95% margin of error of 2 percentage points
_MAX_HORRORS_FOR_JOINT_PASS = 12  # above this, one pass per member bounds memory


class EncounterOdds(Struct, frozen=True):
    party: str
    encounter: Encounter
    autoplay: Autoplay
    risks: PartyRisks
    sources: list[HarmSource]  # each horror in order, then the fight
    runs: int = 0  # 0 if the odds are exact
    seed: int = 0
    fight: dict[str, float] = {}  # the probabilities of won, fled and lost
    median_rounds: int = 0  # 0 if no run reached a fight
    party_source: str = ""  # the file or save that the party was read from
    unsimulated_entries: dict[str, list[str]] = {}  # by member name
    house_rules: dict[str, HouseRuleValue] = {}  # those that differ from the defaults


class _MemberOutcome(Struct, frozen=True):
    """The probabilities that PartyRisk needs and MemberRisk does not hold."""

    removed: float  # unable to continue the run
    removed_alive: float
    retainer_harm: float


def compute_odds(
    party: Party,
    encounter: Encounter,
    autoplay: Autoplay = Autoplay(),  # noqa: B008 (it is frozen)
    *,
    runs: int = DEFAULT_FIGHT_RUNS,
    seed: int = 1,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
    table_cache: OutcomeTableCache | None = None,
) -> EncounterOdds:
    """Compute the odds. `runs`, `seed`, `jobs` and `table_cache` apply only to a fight."""
    if not encounter.foes:
        return _compute_exact_odds(party.copy_for_new_run(), encounter, autoplay, progress)
    from lychgate.simulation.monte_carlo import run_simulation
    from lychgate.simulation.results import SimulationJob

    sample = run_simulation(
        SimulationJob(encounter.build_scenario(), party, autoplay, runs, seed),
        jobs,
        progress,
        table_cache,
    )
    harms = {source.cause: source.harms for source in sample.sources}
    sources = [
        HarmSource(horror.name, harms.pop(horror.name, {})) for horror in encounter.build_horrors()
    ]
    sources += [HarmSource(cause, harm_rates) for cause, harm_rates in harms.items()]
    fight = {result: sample.endings[result] for result in ("won", "fled")}
    fight["lost"] = sample.outcomes["defeat"]
    return EncounterOdds(
        party.name,
        encounter,
        autoplay,
        sample.risks,
        sources,
        sample.runs,
        seed,
        fight,
        median_rounds=max((rounds.median for rounds in sample.fight_rounds.values()), default=0),
        unsimulated_entries=collect_unsimulated_entries(party),
        house_rules=party.house_rules,
    )


def collect_unsimulated_entries(party: Party) -> dict[str, list[str]]:
    """Return the sheet entries that no rule reads, for each member who sets out and has any."""
    return {
        member.name: entries
        for member in party.members
        if member.status not in PERMANENT_STATUSES
        and (entries := member.list_unsimulated_entries())
    }


@pause_garbage_collection()
def _compute_exact_odds(
    party: Party,
    encounter: Encounter,
    autoplay: Autoplay,
    progress: Callable[[int, int], None] | None,
) -> EncounterOdds:
    tables = OutcomeTableCache(party, autoplay.decision_policy, tracks_appended_items=False)
    member_indexes = {
        member.name: member_index for member_index, member in enumerate(party.members)
    }
    horrors = encounter.build_horrors()
    witnesses = [
        member_indexes[spec.witness] if spec.witness else None for spec in encounter.horror_specs
    ]
    targeted_horrors = list(zip(horrors, witnesses, strict=True))
    all_indexes = list(member_indexes.values())
    members: list[MemberRisk] = []
    outcomes: list[_MemberOutcome] = []
    harms: list[Counter[str]] = [Counter() for _ in horrors]
    for group in (
        [all_indexes]
        if len(horrors) <= _MAX_HORRORS_FOR_JOINT_PASS
        else [[index] for index in all_indexes]
    ):
        distribution, harm_rates, can_continue = compute_final_distribution(
            tables, targeted_horrors, group
        )
        for total, group_rates in zip(harms, harm_rates, strict=True):
            total.update(group_rates)
        for member_index in group:
            indexes = find_true_indexes(
                distribution.get_word_column(0) & MEMBER_INDEX_MASK == member_index
            )
            member_distribution = distribution.select_states(indexes)
            members.append(
                _compute_member_risk(party.members[member_index], member_distribution, tables)
            )
            outcomes.append(
                _compute_outcome(member_distribution, can_continue.take(indexes), tables)
            )
        if progress:
            progress(len(members), len(all_indexes))
    party_risk = _compute_party_risk(members, outcomes)
    if not any(member.probabilities[DIES] for member in members):
        for member in members:
            del member.probabilities[DIES]
    count_distributions = {
        harm: get_count_distribution(member.probabilities[harm] for member in members)
        for harm in members[0].probabilities
    }
    count_distributions[DIES_OR_BREAKS] = get_count_distribution(
        member.dies_or_breaks for member in members
    )
    sources = [
        HarmSource(horror.name, dict(+harm_rates))
        for horror, harm_rates in zip(horrors, harms, strict=True)
    ]
    severe_counts = get_count_distribution(member.severe_harm for member in members)
    risks = PartyRisks(party.rules, members, count_distributions, severe_counts, party_risk)
    return EncounterOdds(
        party.name,
        encounter,
        autoplay,
        risks,
        sources,
        unsimulated_entries=collect_unsimulated_entries(party),
        house_rules=party.house_rules,
    )


def _compute_outcome(
    distribution: StateDistribution, can_continue: Array, tables: OutcomeTableCache
) -> _MemberOutcome:
    is_alive = distribution.get_word_column(0) & tables.layout.harm_flags[DIES] == 0
    retainer_harms = list_retainer_harms(tables.party.rule_set)
    return _MemberOutcome(
        removed=distribution.compute_mean(~can_continue),
        removed_alive=distribution.compute_mean(~can_continue & is_alive),
        retainer_harm=_compute_union_probability(distribution, tables, retainer_harms),
    )


def _compute_union_probability(
    distribution: StateDistribution, tables: OutcomeTableCache, harms: Iterable[str]
) -> float:
    is_harmed = (
        distribution.get_word_column(0) & sum(tables.layout.harm_flags[harm] for harm in harms) != 0
    )
    return 1.0 if is_harmed.all() else min(1.0, distribution.compute_mean(is_harmed))


def _compute_party_risk(
    members: list[MemberRisk], outcomes: list[_MemberOutcome]
) -> PartyEventProbabilities:
    """Without a fight, the members' outcomes are independent."""
    pairs = list(zip(members, outcomes, strict=True))
    players = [(member, outcome) for member, outcome in pairs if not member.retainer]
    death = _compute_any_probability(member.probabilities[DIES] for member, _ in players)
    return PartyEventProbabilities(
        player_death=death,
        lost_fight=0.0,
        wipe=prod(outcome.removed for _, outcome in players),
        body_harm=min(1.0, death + prod(outcome.removed_alive for _, outcome in players)),
        mind_harm=_compute_any_probability(member.severe_harm for member, _ in players),
        retainer_harm=_compute_any_probability(
            outcome.retainer_harm for member, outcome in pairs if member.retainer
        ),
    )


def _compute_any_probability(probabilities: Iterable[float]) -> float:
    return min(1.0, sum(get_count_distribution(probabilities)[1:], 0.0))


def _compute_member_risk(
    member: Character, distribution: StateDistribution, tables: OutcomeTableCache
) -> MemberRisk:
    rule_set = tables.party.rule_set
    return MemberRisk(
        member.name,
        member.retainer,
        {
            harm: _compute_union_probability(distribution, tables, [harm])
            for harm in tables.layout.harm_flags
        },
        _compute_union_probability(distribution, tables, list_grave_harms(rule_set)),
        {
            measure: np.bincount(totals, distribution.probabilities).tolist()
            for measure, totals in zip(rule_set.measures, distribution.measure_totals, strict=True)
        },
        _compute_union_probability(distribution, tables, rule_set.severe_harms),
        _compute_union_probability(distribution, tables, rule_set.lesser_harms),
    )
