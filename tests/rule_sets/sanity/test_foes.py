"""Foe stats, abilities and weaknesses, and the orders that counter them, with scripted dice."""

import msgspec
import pytest

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.foe_stats import FoeStats, get_foe_profile
from lychgate.rules.combat.state import Fight
from lychgate.rules.combat.story import FightStory
from lychgate.rules.types import Foe
from lychgate.serialization import decode_custom_type, encode_custom_type
from support.scripted_rules import SANITY, ScriptedContext, ScriptedFight, create_sanity_character

PARTY_FIRST, FOES_FIRST = (4, 4), (3, 4)
HIT, MISS = 19, 1
TROLL_ATTACKS = [{"name": "claw", "damage": "1d6", "count": 2}, {"name": "bite", "damage": "1d10"}]


def parse_stats(**table):
    return msgspec.convert(table, FoeStats, dec_hook=decode_custom_type)


def create_foe(*abilities, weakness=(), foe_id="thing", **table):
    stats = (("sanity", parse_stats(**{"hit_points": 20, **table})),)
    return Foe(foe_id, f"the {foe_id}", stats, abilities=abilities, weakness=weakness)


def start_fight(*foes, surprise="", **fields):
    """Return a fight of one member, Ann, who has `fields`, and that member."""
    ann = create_sanity_character(**{"hit_points": 30, **fields})
    return ScriptedFight(ScriptedContext(SANITY), [ann], foes, surprise=surprise), ann


@pytest.mark.parametrize(
    ("hit_dice", "faces", "hit_points", "attack_bonus"),
    [(2, [3, 4], 7, 2), ("6+3", [2] * 6, 15, 7), ("1-1", [1], 1, 0)],
)
def test_hit_dice_set_hit_points_and_attack_bonus(hit_dice, faces, hit_points, attack_bonus):
    foe = create_foe(hit_dice=hit_dice, hit_points=None)
    fight = ScriptedFight(ScriptedContext(SANITY), [create_sanity_character()], [foe], faces)
    assert (fight.foes[0].health, get_foe_profile(foe).attack_bonus) == (hit_points, attack_bonus)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"hit_dice": "6d8"}, 'hit_dice = "6d8"'),
        ({"hit_dice": "31+1"}, "from 1 to 30"),
        ({"attacks": [{"count": 6}, {"count": 5}]}, "has 11 in all"),
        ({"attacks": []}, "length >= 1"),
        ({"attacks": [{"ability": "undead"}]}, "undead"),
        ({"damage": "1d4", "attacks": TROLL_ATTACKS}, 'damage = "1d4" is unused'),
    ],
)
def test_invalid_table_is_rejected(table, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        parse_stats(**table)


def test_attack_list_rolls_each_damage_and_is_named_in_intent():
    fight, ann = start_fight(create_foe(attacks=TROLL_ATTACKS))
    fight.play_round(FOES_FIRST, HIT, 6, HIT, 1, HIT, 10, MISS)
    assert ann.damage == 17
    assert SANITY.combat_rules.describe_attack(
        fight.foes[0], create_foe(attacks=TROLL_ATTACKS)
    ) == ("claw and bite")


@pytest.mark.parametrize("abilities", [(), ("poison",)])
def test_attack_ability_applies_only_to_that_attack(abilities):
    foe = create_foe(*abilities, attacks=[{"name": "claw"}, {"name": "sting", "ability": "poison"}])
    fight, ann = start_fight(foe, surprise="party")
    fight.play_round(HIT, 1, HIT, 1, (11, 5))
    assert ann.damage == 7
    assert SANITY.combat_rules.describe_attack(fight.foes[0], foe) == "claw and sting (poison)"


def test_ranged_attack_opens_with_initiative_bonus_and_melee_follows():
    foe = create_foe(attacks=[{"name": "spit", "damage": "2d8", "ranged": True}, {"name": "bite"}])
    fight, ann = start_fight(foe)
    assert SANITY.combat_rules.describe_attack(fight.foes[0], foe) == "spit"
    fight.play_round((4, 3), HIT, (8, 8), MISS)
    assert SANITY.combat_rules.describe_attack(fight.foes[0], foe) == "bite"
    for _ in range(2):
        fight.play_round((4, 3), MISS, HIT, 2)
    assert ann.damage == 20


@pytest.mark.parametrize(("ranged", "damage_dice"), [(False, []), (True, [3])])
def test_guard_bonus_does_not_apply_to_ranged_attack(ranged, damage_dice):
    party = [create_sanity_character(), create_sanity_character("Bo")]
    foe = create_foe(attacks=[{"ranged": ranged}])
    fight = ScriptedFight(ScriptedContext(SANITY), party, [foe])
    fight.play_round((6, 1), MISS, 13, damage_dice, Bo="guard:Ann")
    assert party[1].damage == sum(damage_dice)


@pytest.mark.parametrize(
    ("ability", "weapon_kinds", "expected_damage"),
    [
        ("resistant", [], 3),
        ("resistant", ["magic"], 7),
        ("resistant", ["Cold Iron"], 9),
        ("swarm", [], 3),
        ("swarm", ["cold iron"], 9),
        ("invulnerable", ["magic"], 0),
        ("invulnerable", ["cold iron"], 9),
        ("fearless", ["cold iron"], 9),
    ],
)
def test_protections_and_weakness_adjust_weapon_damage(ability, weapon_kinds, expected_damage):
    foe = create_foe(ability, weakness=("cold iron",))
    fight, _ = start_fight(foe, surprise="foes", weapon_kinds=weapon_kinds)
    fight.play_round(HIT, 7)
    assert fight.foes[0].health == 20 - expected_damage


def test_carried_weakness_applies_to_any_hit():
    class CarryingStory(FightStory):
        def is_carried(self, weakness):
            return "bell" in weakness

    foe = create_foe("invulnerable", weakness=("bell",))
    fight, ann = start_fight(foe, surprise="foes")
    fight.scheduler = SANITY.create_combat_scheduler(
        fight.context, fight.state, [ann], Fight((foe,)), CarryingStory()
    )
    fight.play_round(HIT, 7)
    assert fight.foes[0].health == 11


def test_exposure_lowers_armor_class_and_ends_protections_and_regeneration():
    fight, _ = start_fight(create_foe("invulnerable", "regeneration"))
    fight.scheduler.apply_foe_effect("thing", "expose")
    fight.play_round(PARTY_FIRST, 7, 7, MISS)
    assert fight.foes[0].health == 13


@pytest.mark.parametrize(
    ("ability", "weakness", "dice", "expected_health"),
    [
        ("resistant", (), [4], 15),
        ("invulnerable", ("magic",), [4], 13),
        ("invulnerable", (), [MISS], 20),  # the spell is not advised
    ],
)
def test_magic_missile_is_magic(ability, weakness, dice, expected_health):
    fight, ann = start_fight(create_foe(ability, weakness=weakness), surprise="foes", class_="mage")
    fight.play_round(dice)
    assert (fight.foes[0].health, ann.spells_cast) == (expected_health, expected_health < 20)


@pytest.mark.parametrize(
    ("foe", "weapon_kinds", "expected_health"),
    [
        (create_foe("regeneration"), [], 17),
        (create_foe(regeneration=9), [], 20),
        (create_foe("regeneration", weakness=("fire",)), ["fire"], 12),
    ],
)
def test_regeneration_is_capped_and_blocked_by_weakness(foe, weapon_kinds, expected_health):
    fight, _ = start_fight(foe, weapon_kinds=weapon_kinds)
    fight.play_round(PARTY_FIRST, HIT, 6, MISS)
    assert fight.foes[0].health == expected_health
    fight.play_round(PARTY_FIRST, MISS, MISS)
    assert fight.foes[0].health == min(20, expected_health + 3)


def test_hardy_foe_rises_once():
    fight, _ = start_fight(create_foe("hardy", hit_dice=2, hit_points=5))
    fight.play_round(PARTY_FIRST, HIT, 8, MISS)
    assert fight.foes[0].health == 4
    assert fight.play_round(PARTY_FIRST, HIT, 4) == "won"


def test_swarm_ignores_armor():
    fight, ann = start_fight(create_foe("swarm"), surprise="party", armor_class=18)
    fight.play_round(9, 2)
    assert ann.damage == 2


def test_drain_penalizes_saves_then_kills_and_every_state_decodes():
    fight, ann = start_fight(create_foe("drain"), surprise="party")
    fight.play_round(HIT, 1, (11, 4))
    assert (ann.drained_levels, ann.damage) == (1, 5)
    for dice in ([PARTY_FIRST, 9, HIT, 1, 13], [FOES_FIRST, HIT, 1, 12]):
        fight.play_round(*dice)
        encoded = msgspec.json.encode(ann, enc_hook=encode_custom_type)
        assert msgspec.json.decode(encoded, type=type(ann), dec_hook=decode_custom_type) == ann
    assert ann.status == "dead"


def test_drain_and_spent_holy_water_end_with_run():
    ann = create_sanity_character(drained_levels=1, holy_water=1, holy_water_used=1)
    ScriptedContext(SANITY).run_rule(SANITY.end_run, ann)
    assert (ann.d20_modifier, ann.holy_water_left) == (0, 1)


@pytest.mark.parametrize("escape_dice", [[14], [15, MISS]])
def test_grab_lowers_armor_class_and_costs_turn_on_failed_check(escape_dice):
    fight, ann = start_fight(create_foe("grab", attacks=2))
    fight.play_round(FOES_FIRST, HIT, 1, 9, 1, escape_dice)
    assert (ann.damage, ann.is_grabbed) == (2, False)


@pytest.mark.parametrize(
    ("foe", "morale_dice", "has_run"),
    [
        (create_foe(hit_points=1), [6, 6], True),
        (create_foe("undead", hit_points=1), [6, 6, MISS], False),
        (create_foe("undead", hit_points=1, morale=9), [6, 6], True),
        (create_foe("fearless", hit_points=1), [MISS], False),
    ],
)
def test_morale_by_ability(foe, morale_dice, has_run):
    fight, _ = start_fight(foe, foe)
    assert (fight.play_round(PARTY_FIRST, HIT, 1, morale_dice) == "won") == has_run


def test_one_death_among_fifty_causes_no_morale_check():
    fight, _ = start_fight(*[create_foe(hit_points=1, morale=2)] * 50)
    fight.play_round(PARTY_FIRST, HIT, 1, [MISS] * 49)
    assert sum(foe.is_defeated for foe in fight.foes) == 1


def test_missile_uses_dexterity_and_is_advised_only_if_better():
    fight, _ = start_fight(create_foe(), surprise="foes", dexterity=18, missile=Dice(8))
    fight.play_round(6, 5)
    assert fight.foes[0].health == 15
    fight, _ = start_fight(create_foe(), surprise="foes", strength=13, missile=Dice(8))
    fight.play_round(8, 5)
    assert fight.foes[0].health == 14


@pytest.mark.parametrize(
    ("foe", "expected_health"),
    [(create_foe("undead", "resistant"), 13), (create_foe("invulnerable", weakness=("holy",)), 11)],
)
def test_holy_water_is_advised_until_vials_are_spent(foe, expected_health):
    fight, ann = start_fight(foe, holy_water=2)
    fight.play_round(PARTY_FIRST, MISS, MISS)
    fight.play_round(PARTY_FIRST, HIT, (3, 4), MISS)
    fight.play_round(PARTY_FIRST, MISS, MISS)
    assert (fight.foes[0].health, ann.holy_water_left) == (expected_health, 0)


def test_holy_orders_are_not_used_on_living_foe():
    fight, ann = start_fight(create_foe(), surprise="foes", class_="cleric", holy_water=1)
    fight.play_round(HIT, 3)
    assert (fight.foes[0].health, ann.holy_water_left, ann.has_turned_undead) == (17, 1, False)


def test_turn_undead_rolls_for_four_foes_once_in_a_fight():
    fight, _ = start_fight(*[create_foe("undead")] * 5, class_="cleric")
    fight.play_round(PARTY_FIRST, (3, 3), (3, 4), (5, 5), (5, 6), [MISS] * 2)
    assert [foe.is_defeated for foe in fight.foes] == [False, False, False, True, False]
    assert fight.context.events.count("foe_stunned") == 2
    fight.play_round(PARTY_FIRST, MISS, [MISS] * 4)


def test_turn_undead_cannot_destroy_invulnerable_foe():
    fight, _ = start_fight(create_foe("undead", "invulnerable"), class_="cleric")
    assert not fight.play_round(PARTY_FIRST, (6, 6))
    assert "foe_stunned" in fight.context.events


@pytest.mark.parametrize(("level", "dice"), [(2, [MISS]), (3, [1, 1])])
def test_turn_undead_is_advised_if_level_reaches_hit_dice(level, dice):
    foe = create_foe("undead", hit_dice=3)
    fight, ann = start_fight(foe, surprise="foes", class_="cleric", level=level)
    fight.play_round(dice)
    assert ann.has_turned_undead == (level == 3)
