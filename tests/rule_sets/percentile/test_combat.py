"""Fights and wounds with scripted dice, and the calibration of `threat`."""

import pytest
from msgspec.structs import replace

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.notation import Dice
from lychgate.dice.random_source import FastRandomSource
from lychgate.rule_sets.percentile.foe_stats import AttackStats
from lychgate.rule_sets.percentile.loss import SanityLoss
from lychgate.rules.combat.state import Fight
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe
from support.percentile_rules import PERCENTILE, create_investigator
from support.scripted_rules import ScriptedContext, ScriptedFight, create_foe, create_horror

MISS, REGULAR, HARD, EXTREME = 90, 50, 25, 10  # faces against a skill of 50


def start_fight(*members, dice=(), foe_fields=None, **stats):
    """By default the foe acts last, never dodges, and attacks once at 50 for 1d12."""
    attacks = (AttackStats(skill=50, damage=Dice(12)),)
    stats = {"hit_points": 20, "dexterity": 1, "dodge": 0, "attacks": attacks} | stats
    foe = replace(create_foe(PERCENTILE, **stats), **foe_fields or {})
    return ScriptedFight(ScriptedContext(PERCENTILE), list(members), [foe], *dice)


def create_fighter(reaction="dodge", **fields):
    skills = {"fighting": 50, "dodge": 50, "firearms": 50}
    return create_investigator(skills=skills, reaction=reaction, weapon=Dice(8), **fields)


@pytest.mark.parametrize(
    ("reaction", "dice", "expected_damage", "expected_foe_health"),
    [
        ("dodge", [REGULAR, REGULAR], 0, 20),
        ("dodge", [HARD, REGULAR, 3], 3, 20),
        ("fight back", [REGULAR, REGULAR, 3], 3, 20),
        ("fight back", [REGULAR, HARD, 4], 0, 16),
        ("fight back", [MISS, REGULAR, 4], 0, 16),
        ("fight back", [MISS, MISS], 0, 20),
    ],
)
def test_dodge_wins_ties_and_fighting_back_loses_them(
    reaction, dice, expected_damage, expected_foe_health
):
    member = create_fighter(reaction)
    fight = start_fight(member)
    fight.play_round(MISS, dice)
    assert (member.damage, fight.foes[0].health) == (expected_damage, expected_foe_health)


@pytest.mark.parametrize(
    ("dice", "expected_health"),
    [([REGULAR, REGULAR], 20), ([HARD, REGULAR, 5], 17), ([EXTREME, MISS], 14)],
)
def test_foe_dodges_and_armor_subtracts(dice, expected_health):
    fight = start_fight(create_fighter(), dodge=50, armor=2)
    fight.play_round(dice, MISS)
    assert fight.foes[0].health == expected_health


def test_gun_acts_first_and_is_not_dodged_until_it_is_empty():
    member = create_fighter(firearm=Dice(10), ammunition=1)
    fight = start_fight(member, dexterity=99, dodge=99)
    fight.play_round(REGULAR, 9, MISS)
    assert (fight.foes[0].health, member.can_shoot) == (11, False)


@pytest.mark.parametrize(
    ("previous_damage", "dice", "expected"),
    [
        (0, [4], ("present", False, True)),
        (0, [5], ("present", True, True)),
        (0, [10], ("dead", False, False)),
        (6, [4], ("present", False, False)),
        (6, [5, 51], ("dead", True, False)),
        (6, [5, 50, 50], ("present", True, False)),
    ],
)
def test_major_wound_unconsciousness_and_death(previous_damage, dice, expected):
    member = create_fighter(damage=previous_damage)
    start_fight(member).play_round(MISS, REGULAR, MISS, dice, order="attack:thing")
    assert (member.status, member.major_wound, member.can_act) == expected


@pytest.mark.parametrize(
    ("foe_fields", "expected_health"),
    [
        ({"abilities": ("resistant",)}, 16),
        ({"abilities": ("invulnerable",)}, 20),
        ({"abilities": ("swarm",)}, 17),
        ({"abilities": ("regeneration",)}, 14),
        ({"abilities": ("invulnerable", "regeneration"), "weakness": ("silver",)}, 10),
    ],
)
def test_foe_abilities_change_damage(foe_fields, expected_health):
    fight = start_fight(create_fighter(weapon_kinds=["Silver"]), foe_fields=foe_fields)
    fight.play_round(REGULAR, 8, MISS)
    assert fight.foes[0].health == expected_health


def test_hardy_foe_survives_one_killing_blow():
    fight = start_fight(create_fighter(), hit_points=8, foe_fields={"abilities": ("hardy",)})
    assert fight.play_round(REGULAR, 8, MISS) == ""
    assert fight.play_round(REGULAR, 2) == "won"


@pytest.mark.parametrize(
    ("ability", "dice", "field_name", "expected_value"),
    [
        ("poison", [51, 2], "damage", 3),
        ("drain", [51, 2], "sanity", 48),
        ("paralysis", [51, MISS, 51], "is_paralysed", True),
    ],
)
def test_attack_abilities(ability, dice, field_name, expected_value):
    member, ally = create_fighter(), create_fighter(name="Bob")
    fight = start_fight(member, ally, dexterity=99, foe_fields={"abilities": (ability,)})
    fight.play_round(REGULAR, MISS, 1, dice, [] if ability == "paralysis" else [MISS, MISS])
    assert getattr(member, field_name) == expected_value


def test_grabbed_member_loses_the_turn_on_a_failed_strength_roll():
    fight = start_fight(create_fighter(), dexterity=99, foe_fields={"abilities": ("grab",)})
    fight.play_round(REGULAR, MISS, 1, 51)
    assert "escapes_hold_slowly" in fight.context.events


@pytest.mark.parametrize("horror", [None, create_horror(severity=5)])
def test_foe_loss_is_rolled_once_on_sight(horror):
    member, loss = create_fighter(), SanityLoss.parse("2/1d6")
    start_fight(member, dice=[REGULAR], loss=loss, foe_fields={"horror": horror})
    assert member.sanity == 48


@pytest.mark.parametrize(("threat", "low", "high"), [(1, 0.95, 1), (3, 0.5, 0.7), (5, 0, 0.15)])
def test_win_rate_against_two_foes_follows_threat(threat, low, high):
    foe, party = Foe("foe", "the foe", (), threat=threat), load_party("watch-percentile")
    context = RuleContext(FastRandomSource(1), DecisionPolicy(flee_threshold=2))
    results = []
    for _ in range(100):
        scheduler = PERCENTILE.create_combat_scheduler(
            context, PERCENTILE.combat_state_type(), party.copy_for_new_run().members, Fight((foe,))
        )
        scheduler.start_combat([(foe, 2)])
        while not (result := scheduler.play_round()):
            pass
        results.append(result)
    assert low <= results.count("won") / len(results) <= high
