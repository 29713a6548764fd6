"""Seeded simulations that hold the calibration of `threat`, and the effect of each ability."""

from functools import cache
from typing import NamedTuple, get_args

import pytest
from msgspec.structs import replace

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.random_source import FastRandomSource
from lychgate.rule_sets.dread.foe_stats import STATS_BY_THREAT, AttackAbility
from lychgate.rules.combat.state import Fight
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe, FoeAbility
from support.scripted_rules import DREAD


def create_threat_foe(threat, *abilities):
    return Foe("thing", "the thing", (), threat=threat, abilities=abilities)


class FightMeans(NamedTuple):
    win_rate: float
    round_count: float
    lasting_harm: float  # the party's wounds and levels of Fatigue


@cache
def measure_fights(foe, fight_count):
    party = load_party("watch-dread")
    context = RuleContext(FastRandomSource(1), DecisionPolicy(flee_threshold=2))
    win_count = round_count = lasting_harm = 0
    for _ in range(fight_count):
        members = party.copy_for_new_run().members
        scheduler = DREAD.create_combat_scheduler(
            context, DREAD.combat_state_type(), members, Fight((foe,))
        )
        scheduler.start_combat([(foe, 2)])
        result = ""
        while not result:
            result = scheduler.play_round()
            round_count += 1
        win_count += result == "won"
        lasting_harm += sum(member.wounds + member.fatigue for member in members)
    return FightMeans(*(total / fight_count for total in (win_count, round_count, lasting_harm)))


@pytest.mark.parametrize(
    ("threat", "fight_count", "minimum", "maximum"),
    [(1, 500, 0.95, 1), (3, 400, 0.5, 0.7), (4, 100, 0.15, 0.45), (5, 200, 0, 0.15)],
)
def test_win_rate_and_length_against_two_foes(threat, fight_count, minimum, maximum):
    means = measure_fights(create_threat_foe(threat), fight_count)
    assert minimum < means.win_rate <= maximum
    assert means.round_count < 8


@pytest.mark.parametrize("ability", get_args(AttackAbility))
def test_attack_ability_raises_lasting_harm_at_threat_1(ability):
    baseline = measure_fights(create_threat_foe(1), 500)
    means = measure_fights(create_threat_foe(1, ability), 500)
    assert means.lasting_harm > 1.5 * baseline.lasting_harm


@pytest.mark.parametrize("threat", STATS_BY_THREAT)
def test_estimated_threat_level_inverts_derived_stats(threat):
    foe = replace(create_threat_foe(0), stats=(("dread", STATS_BY_THREAT[threat]),))
    assert DREAD.estimate_threat_level(foe) == threat


@pytest.mark.parametrize("ability", sorted(set(get_args(FoeAbility)) - {"fearless"}))
def test_targeting_estimate_rises_with_ability(ability):
    estimate_threat = DREAD.combat_rules.estimate_threat
    assert estimate_threat(create_threat_foe(1, ability)) > estimate_threat(create_threat_foe(1))


@pytest.mark.parametrize("ability", ["undead", "resistant", "regeneration", "swarm"])
def test_defensive_ability_lengthens_fight_at_threat_1(ability):
    baseline = measure_fights(create_threat_foe(1), 500)
    means = measure_fights(create_threat_foe(1, ability), 200)
    assert means.round_count > 1.15 * baseline.round_count
