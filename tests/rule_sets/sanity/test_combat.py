"""Basic/Expert combat with scripted dice, and through it the shared `CombatScheduler`."""

import pytest

from lychgate.dice.notation import Dice
from lychgate.rules.decisions import DecisionPolicy
from lychgate.scenario.loader import load_bestiary
from support.scripted_rules import (
    SANITY,
    ScriptedContext,
    ScriptedFight,
    create_foe,
    create_horror,
    create_sanity_character,
)

PARTY_FIRST, FOES_FIRST = (4, 4), (3, 4)
HIT, MISS = 19, 1
FOE = create_foe(SANITY)


def start_fight(party, *foes, **options):
    """Start a fight in which each foe's hit dice all roll 8."""
    foes = foes or [FOE]
    hit_dice = [8] * sum(dict(foe.stats)["sanity"].hit_dice for foe in foes)
    return ScriptedFight(ScriptedContext(SANITY), party, foes, hit_dice, **options)


def test_attack_adds_level_and_strength_against_armor_class():
    fight = start_fight([create_sanity_character(strength=16)], create_foe(SANITY, armor_class=13))
    assert not fight.play_round(PARTY_FIRST, 9, MISS)
    assert fight.play_round(FOES_FIRST, MISS, 10, 6) == "won"


def test_unnerved_attack_penalty_is_two():
    fight = start_fight([create_sanity_character(sanity=0)], surprise="foes")
    fight.play_round(10)
    assert "misses" in fight.context.events


def test_foe_attack_adds_hit_dice_and_kills_at_zero_hit_points():
    ann = create_sanity_character()
    fight = start_fight([ann], create_foe(SANITY, hit_dice=2), surprise="party")
    fight.play_round(12, 6)
    assert not fight.context.decisions and ann.damage == 6
    fight.play_round(FOES_FIRST, 11, MISS)
    assert fight.play_round(FOES_FIRST, 12, 2) == "lost"
    assert ann.status == "dead"


@pytest.mark.parametrize(("saving_throws", "expected_result"), [((12, 12), ""), ((12, 11), "lost")])
def test_ghoul_attacks_three_times_with_paralysis_save_per_hit(saving_throws, expected_result):
    ann = create_sanity_character()
    fight = start_fight([ann], load_bestiary()["ghoul"], surprise="party")
    first_save, second_save = saving_throws
    assert fight.play_round(HIT, 3, first_save, MISS, HIT, 2, second_save) == expected_result
    assert (ann.damage, ann.can_act) == (5, not expected_result)
    fight.context.end_encounter(ann)
    assert ann.can_act


def test_each_foe_checks_morale_at_quarter_and_half_lost():
    fight, kill_dice = start_fight([create_sanity_character()], *[FOE] * 8), (*PARTY_FIRST, HIT, 8)
    fight.play_round(kill_dice, [MISS] * 7)
    fight.play_round(kill_dice, (4, 5), [4, 4, MISS] * 5)
    assert fight.context.events.count("foe_runs") == 1
    assert fight.play_round(kill_dice, [4, 5] * 4) == "won"


def test_stunned_foe_loses_one_turn():
    fight = start_fight([create_sanity_character()])
    fight.scheduler.apply_foe_effect("thing", "stun")
    fight.play_round(PARTY_FIRST, MISS)
    fight.play_round(PARTY_FIRST, MISS, MISS)
    assert fight.context.events[-1] == "foe_misses"


def test_member_in_deep_shock_neither_attacks_nor_is_targeted():
    ann, bo = create_sanity_character(cowering=True), create_sanity_character("Bo")
    start_fight([ann, bo]).play_round(PARTY_FIRST, MISS, HIT, 3)
    assert (ann.damage, bo.damage) == (0, 3)


def test_magic_missile_always_hits_ordered_target_and_uses_spell():
    fight = start_fight([create_sanity_character(class_="mage")], FOE, create_foe(SANITY, "other"))
    fight.play_round(PARTY_FIRST, [MISS] * 3, order="attack:other")
    fight.play_round(PARTY_FIRST, 4, [MISS] * 2)
    assert {foe.foe_id: foe.health for foe in fight.foes} == {"thing": 8, "other": 3}
    fight.play_round(PARTY_FIRST, [MISS] * 3)
    assert fight.context.decisions[-1].options["order:Ann"] == "Ann: attack the other"


def test_cleric_casts_on_most_urgent_patient_instead_of_attacking():
    bo, cy = (
        create_sanity_character("Bo", damage=6),
        create_sanity_character("Cy", sanity=-6, cowering=True),
    )
    fight = start_fight([create_sanity_character(class_="cleric", level=2), bo, cy])
    fight.play_round(PARTY_FIRST, 3, [MISS] * 2, Ann="cure_light_wounds:Bo", Bo="attack:the thing")
    fight.play_round(PARTY_FIRST, 3, [MISS] * 3)
    assert (bo.damage, cy.sanity, cy.can_act) == (2, -2, True)


def test_cure_is_not_spent_if_patient_dies_first():
    cleric = create_sanity_character(class_="cleric")
    fight = start_fight([create_sanity_character("Bo", damage=7), cleric])
    fight.play_round(FOES_FIRST, HIT, 1, 1, MISS, Bo="attack:the thing")
    assert cleric.spells_left == 1


def test_member_death_costs_1d10_sanity_once():
    bo = create_sanity_character("Bo", wisdom=18)
    fight = start_fight([create_sanity_character(damage=7), bo], surprise="party")
    fight.play_round(HIT, 1, (18, 10))
    fight.play_round(PARTY_FIRST, MISS, MISS)
    assert bo.sanity == 8


def test_killing_human_costs_killer_1d2_sanity():
    party = [create_sanity_character(), create_sanity_character("Bo")]
    start_fight(party, create_foe(SANITY, human=True), surprise="foes").play_round(HIT, 8, (10, 2))
    assert [member.sanity for member in party] == [8, 10]


def test_cause_fear_and_round_horror_cost_sanity():
    ann = create_sanity_character(wisdom=18)
    strikes = [(2, create_horror(severity=5))]
    fight = start_fight(
        [ann], create_foe(SANITY, causes_fear=True), surprise="party", strikes=strikes
    )
    fight.play_round(18, 6)
    fight.play_round((12, 9), PARTY_FIRST, MISS, MISS)
    assert ann.sanity == 8


@pytest.mark.parametrize(("dice", "damage"), [(PARTY_FIRST, 0), ((*FOES_FIRST, HIT, 3), 3)])
def test_fleeing_allows_attack_only_if_foes_win_initiative(dice, damage):
    ann = create_sanity_character()
    assert start_fight([ann]).play_round(dice, order="flee") == "fled"
    assert ann.damage == damage


def test_withdrawn_member_neither_attacks_nor_is_targeted():
    ann, bo = create_sanity_character(damage=4), create_sanity_character("Bo")
    start_fight([ann, bo]).play_round(PARTY_FIRST, MISS, HIT, 2, Ann="keep_back:Ann")
    assert (ann.damage, bo.damage) == (4, 2)


def test_auto_run_stops_when_damage_level_rises():
    fight = start_fight([create_sanity_character(hit_points=9)])
    was_requested = []
    for damage in (1, 2, 1, 2, 1):
        fight.play_round(PARTY_FIRST, MISS, HIT, damage, order="run")
        was_requested.append("round?" in fight.context.events)
    assert was_requested == [True, False, True, False, True]


def test_round_limit_ends_combat_as_fled():
    fight = start_fight([create_sanity_character()])
    fight.context.answers["round"] = "advised"  # also declines to flee the stalemate
    results = [
        fight.context.run_scripted(fight.scheduler.play_round, PARTY_FIRST, MISS, MISS)
        for _ in range(50)
    ]
    assert results == [""] * 49 + ["fled"]


def test_policy_flees_when_danger_level_reaches_threshold():
    fight = start_fight([create_sanity_character(damage=5)], create_foe(SANITY, damage=Dice(2)))
    fight.play_round(PARTY_FIRST, MISS, MISS)
    (decision,) = fight.context.decisions
    assert [
        DecisionPolicy(flee_threshold=threshold).choose_option(decision) for threshold in (0.6, 0.7)
    ] == ["flee", "advised"]
