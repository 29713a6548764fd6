"""Fights with scripted dice, and seeded win rates for each `threat`."""

import numpy as np
import pytest
from msgspec.structs import replace

from lychgate.campaign.party_lookup import load_party
from lychgate.rule_sets.stability.foe_stats import STATS_BY_THREAT
from lychgate.rules.combat.state import Fight
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.batch.combat_scheduler import COMBAT_RESULTS, BatchCombatScheduler
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from support.scripted_rules import ScriptedFight, create_foe
from support.stability_rules import STABILITY_RULES, create_context, create_member

FIGHT_COUNT = 1000


def start_fight(members, *abilities, foe_count=1, weakness=(), answers=None, **stats):
    foe = create_foe(STABILITY_RULES, **{"health": 9, "scuffling": 0, **stats})
    foe = replace(foe, abilities=abilities, weakness=weakness)
    return ScriptedFight(create_context(**(answers or {})), members, [foe] * foe_count)


@pytest.mark.parametrize(
    ("abilities", "options", "expected_health"),
    [
        ((), {}, 2),
        ((), {"armor": 2}, 4),
        (("resistant",), {}, 4),
        (("swarm",), {}, 6),
        (("regeneration",), {}, 4),
        (("hardy",), {"health": 6}, 2),
        (("invulnerable", "regeneration"), {"health": 12, "weakness": ("Silver",)}, 3),
    ],
)
def test_foe_health_after_a_sword_blow_of_6(abilities, options, expected_health):
    member = create_member(weapon="sword", weapon_kinds=["silver"])
    fight = start_fight([member], *abilities, **options)
    fight.play_round(3, 6, 1)
    assert fight.foes[0].health == expected_health


def test_attack_on_an_invulnerable_foe_spends_nothing():
    member = create_member(abilities={"scuffling": 6})
    fight = start_fight([member], "invulnerable")
    fight.play_round(1)
    assert (fight.foes[0].health, member.pools) == (9, {})


def test_order_can_request_the_spend():
    member = create_member(abilities={"scuffling": 6})
    fight = start_fight([member], answers={"attack_spend": "2"})
    fight.play_round(1, 5, 1, Ann="attack_spending:the thing")
    assert (fight.foes[0].health, member.pools) == (6, {"scuffling": 4})


def test_foe_follows_its_spend_pattern_until_its_pool_is_empty():
    member = create_member(abilities={"athletics": 8})
    fight = start_fight([member], scuffling=4, spends=(3, 0), attacks=4)
    fight.play_round(1, (1, 1), 3, (3, 2), 3)
    assert member.get_pool("health") == 5


@pytest.mark.parametrize(
    ("ability", "dice", "field_name", "expected"),
    [
        ("paralysis", (3,), "is_paralysed", True),
        ("paralysis", (4,), "is_paralysed", False),
        ("poison", (3, 5), "pools", {"health": 2}),
        ("drain", (), "pools", {"health": 7, "stability": 7}),
        ("grab", (), "hit_threshold", 2),
    ],
)
def test_effect_of_a_hit(ability, dice, field_name, expected):
    member = create_member()
    start_fight([member], ability, answers={"spend": "0"}).play_round(1, 6, 1, dice)
    assert getattr(member, field_name) == expected


@pytest.mark.parametrize(("face", "expected_result"), [(3, "lost"), (4, "")])
def test_hurt_member_stays_conscious_on_the_depth_or_more(face, expected_result):
    fight = start_fight([create_member(health=2)])
    assert fight.play_round(1, 6, 6, face) == expected_result


def test_serious_wound_worsens_until_2_medic_points_are_spent():
    patient, medic = create_member(health=2), create_member("Bob", abilities={"medic": 2})
    fight = start_fight([patient, medic], damage=2)
    fight.play_round(1, 1, 6, 6)
    assert (patient.get_pool("health"), patient.can_act) == (-7, False)
    fight.play_round(1)
    assert (patient.get_pool("health"), medic.pools) == (-7, {"medic": 0})


def test_member_dies_at_minus_12():
    member = create_member(health=2)
    start_fight([member], damage=8).play_round(1, 6, 6)
    assert member.status == "dead"


def test_foes_attack_only_those_who_fail_to_flee():
    members = [create_member(), create_member("Bob")]
    assert start_fight(members, foe_count=2).play_round(5, 4, 6, 2, 1, order="flee") == "fled"
    assert [member.get_pool("health") for member in members] == [8, 6]


def simulate_win_rate(table_cache, foe):
    random = np.random.default_rng(1)
    scheduler = BatchCombatScheduler(
        table_cache,
        CombatantBatch(CharacterBatch(table_cache, FIGHT_COUNT, random), random),
        lambda size: CombatantBatch(
            CharacterBatch(table_cache.foe_table_cache, size, random), random
        ),
        np.arange(FIGHT_COUNT),
        Fight((foe,)),
    )
    scheduler.start_combat([(foe, np.full(FIGHT_COUNT, 2))])
    return (scheduler.play_rounds() == COMBAT_RESULTS.index("won")).mean()


def test_win_rate_matches_threat():
    party = load_party("watch-stability").copy_for_new_run()
    table_cache = OutcomeTableCache(party, DecisionPolicy(flee_threshold=2))
    low, middle, high = (
        simulate_win_rate(table_cache, Foe("thing", "the thing", (), threat=threat))
        for threat in (1, 3, 5)
    )
    assert low > 0.95 and 0.5 < middle < 0.7 and high < 0.15


def test_threat_is_estimated_from_a_table():
    for threat, stats in STATS_BY_THREAT.items():
        foe = Foe("thing", "the thing", (("stability", stats),))
        assert STABILITY_RULES.estimate_threat_level(foe) == threat
