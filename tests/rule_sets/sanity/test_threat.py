"""Seeded simulations that hold `threat` and the abilities to their documented effects."""

from functools import cache
from typing import NamedTuple, get_args

import numpy as np
import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.rule_sets.sanity.foe_stats import STATS_BY_THREAT
from lychgate.rules.combat.state import Fight
from lychgate.rules.combat.tactics import rank_foes
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe, FoeAbility
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.batch.combat_scheduler import COMBAT_RESULTS, BatchCombatScheduler
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from support.scripted_rules import SANITY

FIGHT_COUNT = 3000


def get_damage(member):
    return member.damage


class FightSummary(NamedTuple):
    win_rate: float
    mean_round_count: float
    mean_damage: float  # to the whole party
    damage_standard_error: float


class RoundCountingScheduler(BatchCombatScheduler):
    total_round_count = 0

    def _advance_round(self, fights):
        self.total_round_count += len(fights)
        return super()._advance_round(fights)


@cache
def get_table_cache():
    party = load_party("watch-sanity").copy_for_new_run()
    return OutcomeTableCache(party, DecisionPolicy(flee_threshold=2))


@cache
def simulate_fights(foe, foe_count=2):
    table_cache, random = get_table_cache(), np.random.default_rng(1)
    members = CharacterBatch(table_cache, FIGHT_COUNT, random)
    scheduler = RoundCountingScheduler(
        table_cache,
        CombatantBatch(members, random),
        lambda size: CombatantBatch(
            CharacterBatch(table_cache.foe_table_cache, size, random), random
        ),
        np.arange(FIGHT_COUNT),
        Fight((foe,)),
    )
    scheduler.start_combat([(foe, np.full(FIGHT_COUNT, foe_count))])
    win_rate = (scheduler.play_rounds() == COMBAT_RESULTS.index("won")).mean()
    indexes = members.get_character_indexes(np.arange(FIGHT_COUNT))
    damage = members.query_characters(indexes, get_damage).sum(axis=0)
    return FightSummary(
        win_rate,
        scheduler.total_round_count / FIGHT_COUNT,
        damage.mean(),
        damage.std() / FIGHT_COUNT**0.5,
    )


def create_threat_foe(threat, *abilities):
    return Foe("thing", "the thing", (), threat=threat, abilities=abilities)


def test_win_rate_matches_threat():
    win_rates = [simulate_fights(create_threat_foe(threat)).win_rate for threat in range(1, 6)]
    assert win_rates == sorted(win_rates, reverse=True)
    assert win_rates[0] > 0.95 and 0.54 < win_rates[2] < 0.66 and win_rates[4] < 0.15


@pytest.mark.parametrize("threat", range(2, 6))
def test_fights_last_several_rounds(threat):
    assert simulate_fights(create_threat_foe(threat)).mean_round_count > 3


@pytest.mark.parametrize("threat", range(1, 6))
def test_each_ability_lengthens_fights_or_adds_damage_or_losses(threat):
    baseline = simulate_fights(create_threat_foe(threat))
    for ability in get_args(FoeAbility):
        summary = simulate_fights(create_threat_foe(threat, ability))
        assert (
            summary.mean_round_count > 1.03 * baseline.mean_round_count
            or summary.mean_damage > baseline.mean_damage + 5 * baseline.damage_standard_error
            or summary.win_rate < baseline.win_rate - 0.03
        ), ability


@pytest.mark.parametrize("threat", range(1, 6))
def test_threat_level_is_recovered_from_derived_numbers(threat):
    foe = Foe("thing", "the thing", (("sanity", STATS_BY_THREAT[threat]),))
    assert SANITY.estimate_threat_level(foe) == threat


def test_threat_level_allows_for_abilities():
    stats = (("sanity", STATS_BY_THREAT[3]),)
    foe = Foe("thing", "the thing", stats, abilities=("resistant", "drain"))
    assert SANITY.estimate_threat_level(foe) == 5


@pytest.mark.parametrize(
    ("ability", "is_first_target"),
    [
        *((ability, True) for ability in ("paralysis", "drain", "poison", "grab")),
        *((ability, False) for ability in ("resistant", "invulnerable", "regeneration", "hardy")),
    ],
)
def test_target_priority_allows_for_abilities(ability, is_first_target):
    # Ties go by id, which is chosen so that a tie fails.
    foe = Foe("z" if is_first_target else "a", "the other", (), threat=2, abilities=(ability,))
    ranking = rank_foes(SANITY.combat_rules, (foe, create_threat_foe(2)))
    assert (ranking.by_priority[0] == foe) == is_first_target
