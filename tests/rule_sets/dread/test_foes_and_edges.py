"""Foe abilities, attack lists, combat Edges and tricks, with scripted dice."""

import msgspec
import pytest

from lychgate.rule_sets.dread.character import DamageDice, TraitDie
from lychgate.rule_sets.dread.decisions import BENNY
from lychgate.rule_sets.dread.foe_profile import get_profile
from lychgate.rule_sets.dread.foe_stats import FoeStats
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe
from lychgate.serialization import decode_custom_type
from support.scripted_rules import DREAD, ScriptedContext, ScriptedFight, create_dread_character

HIT, MISS = (5, 2), (2, 2)
CARD = ["5 of Clubs"]
TWO_CARDS = ["King of Spades", "5 of Clubs"]


def parse_foe(*abilities, weakness=(), **table):
    stats = msgspec.convert(table, FoeStats, dec_hook=decode_custom_type)
    return Foe("thing", "the thing", (("dread", stats),), abilities=abilities, weakness=weakness)


def start_duel(foe, surprise="foes", **fields):
    skills = dict.fromkeys(("fighting", "shooting", "taunt"), TraitDie(6))
    member = create_dread_character(skills=skills, **fields)
    return member, ScriptedFight(ScriptedContext(DREAD), [member], [foe], surprise=surprise)


def play_attack(fight, *dice, order="attack", cards=CARD):
    return fight.play_round(*dice, cards=cards, Ann=f"{order}:the thing")


@pytest.mark.parametrize(("ability", "trait"), [("hardy", "vigor"), ("fearless", "strength")])
def test_ability_raises_a_derived_trait_only_at_threat_1(ability, trait):
    def get_sides(threat, *abilities):
        foe = Foe("thing", "", (), threat=threat, abilities=abilities)
        return getattr(get_profile(foe).stats, trait).maximum

    assert get_sides(1, ability) > get_sides(1)
    assert get_sides(2, ability) == get_sides(2)


def test_intent_names_the_ability_of_each_attack():
    foe = parse_foe(attacks=[{"name": "bite", "ability": "poison"}, {"name": "claws"}])
    assert DREAD.combat_rules.describe_attack(None, foe) == "bite (poison) and claws"


def test_stated_defenses_are_final_and_attacks_are_named():
    attacks = [{"name": "claws", "damage": "str+d4", "count": 2}]
    foe = parse_foe("undead", strength="d12+2", parry=6, toughness=11, size=2, attacks=attacks)
    profile = get_profile(foe)
    assert (profile.parry, profile.toughness) == (6, 11)
    assert [str(attack.damage) for attack in profile.attacks] == ["1d12+1d4+2"] * 2
    assert DREAD.combat_rules.describe_attack(None, foe) == "claws"
    assert get_profile(parse_foe("undead", size=2, armor=1)).toughness == 10


@pytest.mark.parametrize(
    ("table", "damage_faces", "expected_wounds"),
    [
        ({}, [3, 2], 0),
        ({"damage": "d12+4"}, [5], 1),
        ({"damage": "3d10"}, [5, 5, 5], 2),
        ({"attacks": [{"damage": "2d8+1", "ranged": True}]}, [4, 4], 1),
    ],
)
def test_shooting_foe_uses_its_damage(table, damage_faces, expected_wounds):
    ann, fight = start_duel(parse_foe(shooting="d8", **table), "party")
    fight.play_round(4, damage_faces, cards=CARD)
    assert (ann.shaken, ann.wounds) == (True, expected_wounds)


@pytest.mark.parametrize("key", ["damage", "shooting"])
def test_unused_number_is_rejected(key):
    with pytest.raises(msgspec.ValidationError, match=f'"{key}" is unused'):
        parse_foe(attacks=[{"damage": "2d6"}], **{key: "d8"})


@pytest.mark.parametrize(
    ("ability", "dice"),
    [("resistant", []), ("invulnerable", []), ("undead", []), ("swarm", []), ("regeneration", [4])],
)
def test_defense_stops_ordinary_blow_but_not_weakness(ability, dice):
    foe = parse_foe(ability, weakness=("silver",))
    assert not play_attack(start_duel(foe)[1], HIT, (5, 5), dice)
    assert play_attack(start_duel(foe, weapon_kinds=["Silver"])[1], HIT, (5, 5)) == "won"


@pytest.mark.parametrize("ability", ["resistant", "invulnerable", "regeneration"])
def test_exposure_ends_defense(ability):
    _, fight = start_duel(parse_foe(ability))
    fight.scheduler.apply_foe_effect("thing", "expose")
    assert play_attack(fight, HIT, (5, 5)) == "won"


@pytest.mark.parametrize(("abilities", "expected_result"), [((), "won"), (("hardy",), "")])
def test_hardy_foe_is_not_wounded_by_second_shaken_result(abilities, expected_result):
    _, fight = start_duel(parse_foe(*abilities))
    fight.foes[0].shaken = True
    assert play_attack(fight, HIT, (2, 3)) == expected_result


def test_fearless_foe_recovers_at_plus_two():
    _, fight = start_duel(parse_foe("fearless"), "party")
    fight.foes[0].shaken = True
    fight.play_round(2, 1, cards=CARD)
    assert not fight.foes[0].shaken


def test_wild_card_soaks_with_benny_and_regenerates():
    _, fight = start_duel(parse_foe("regeneration", wild_card=True, bennies=1))
    play_attack(fight, HIT, (6, 3, 4), (4, 1), (5, 1))
    assert (fight.foes[0].health, fight.foes[0].bennies) == (4, 0)


@pytest.mark.parametrize(
    ("ability", "field", "expected"),
    [("drain", "fatigue", 1), ("poison", "wounds", 1), ("paralysis", "paralysis_turns", 2)],
)
@pytest.mark.parametrize("is_resisted", [True, False])
def test_affliction_applies_unless_resisted(ability, field, expected, is_resisted):
    ann, fight = start_duel(parse_foe(attacks=[{"ability": ability}], resist_modifier=-1), "party")
    fight.play_round(5, 1, (4 + is_resisted, 2), cards=CARD)
    assert getattr(ann, field) == (0 if is_resisted else expected)


def test_grab_costs_turn_to_escape():
    ann, fight = start_duel(parse_foe("grab"), "party")
    fight.play_round(5, 1, cards=CARD)
    assert DREAD.combat_rules.get_defense(ann, False).parry == 3
    play_attack(fight, (4, 2), 1, cards=TWO_CARDS)
    assert (ann.is_held, ann.fatigue) == (False, 0)


@pytest.mark.parametrize("initial_fatigue", [0, 1])
def test_failed_escape_leaves_one_fatigue_level(initial_fatigue):
    ann, fight = start_duel(parse_foe("grab"), "party")
    fight.play_round(5, 1, cards=CARD)
    ann.fatigue = initial_fatigue
    play_attack(fight, MISS, 1, cards=TWO_CARDS)
    assert (ann.is_held, ann.fatigue) == (True, 1)


@pytest.mark.parametrize("initial_fatigue", [0, 1])
def test_paralysis_leaves_one_fatigue_level(initial_fatigue):
    ann, fight = start_duel(parse_foe("paralysis"), "party")
    ann.fatigue = initial_fatigue
    fight.play_round(5, 1, MISS, cards=CARD)
    assert (ann.paralysis_turns, ann.fatigue) == (2, 1)


@pytest.mark.parametrize(("edge", "damage"), [("frenzy", []), ("improved_frenzy", [1, 1])])
def test_frenzy_attacks_twice(edge, damage):
    _, fight = start_duel(parse_foe(), edges=[edge])
    play_attack(fight, HIT, damage, MISS, order="frenzy")
    assert fight.context.events.count("misses") == (1 if damage else 2)


def test_sweep_attacks_each_foe():
    ann = create_dread_character(edges=["improved_sweep"], skills={"fighting": TraitDie(6)})
    fight = ScriptedFight(ScriptedContext(DREAD), [ann], [parse_foe()] * 3, surprise="foes")
    assert fight.play_round(*[HIT, (5, 5)] * 3, cards=CARD) == "won"


def test_first_strike_precedes_first_card():
    _, fight = start_duel(parse_foe(), "", edges=["first_strike"])
    assert play_attack(fight, HIT, (5, 5), cards=TWO_CARDS[::-1]) == "won"


def test_marksman_hits_on_two_with_stated_gun_dice():
    _, fight = start_duel(parse_foe(), edges=["marksman"], gun="2d8")
    assert play_attack(fight, MISS, (7, 2)) == "won"


def test_stated_weapon_dice_replace_strength():
    assert str(create_dread_character(weapon=DamageDice(6, 6, 6)).damage_dice) == "3d6"


def test_dodge_raises_ranged_target():
    _, fight = start_duel(parse_foe(shooting="d8"), "party", edges=["improved_dodge"])
    fight.play_round(5, cards=CARD)
    assert "foe_misses" in fight.context.events


def test_elan_adds_two_to_soak():
    ann, fight = start_duel(parse_foe(damage="d12"), "party", edges=["elan"], bennies=1)
    fight.play_round(5, (1, 8), (2, 2), cards=CARD)
    assert ann.wounds == 0


@pytest.mark.parametrize(
    ("edge", "dice"), [("hard_to_kill", [4, 4]), ("harder_to_kill", [1, 1, 4])]
)
def test_hard_to_kill_survives_fourth_wound(edge, dice):
    ann, fight = start_duel(parse_foe(damage="d12"), "party", edges=[edge], wounds=3)
    fight.play_round(5, (1, 8), dice, cards=CARD)
    assert ann.is_present


def test_quick_and_improved_level_headed_draw_three_cards_above_five():
    _, fight = start_duel(parse_foe(), edges=["quick", "improved_level_headed"])
    with pytest.raises(ValueError, match="not in list"):
        play_attack(fight, cards=["6 of Clubs", "7 of Clubs", "5 of Spades"])


@pytest.mark.parametrize(
    ("order", "expected"), [("trick", "tricked"), ("test_of_will", "unnerved")]
)
def test_distraction_with_raise_also_shakes(order, expected):
    _, fight = start_duel(parse_foe())
    play_attack(fight, (6, 3, 1), order=order)
    assert fight.foes[0].list_conditions() == ["Shaken", expected]


@pytest.mark.parametrize(("bennies", "reroll", "expected_bennies"), [(2, [], 2), (3, MISS, 2)])
def test_advice_rerolls_miss_while_two_bennies_remain(bennies, reroll, expected_bennies):
    ann, fight = start_duel(parse_foe(), bennies=bennies)
    fight.play_round(MISS, reroll, cards=CARD)
    assert ann.bennies == expected_bennies


@pytest.mark.parametrize(("bennies", "attack_roll"), [(1, []), (2, MISS)])
def test_advice_ends_response_while_one_benny_remains(bennies, attack_roll):
    ann, fight = start_duel(parse_foe(), bennies=bennies)
    ann.active_response = "freeze"
    fight.play_round(attack_roll, cards=CARD)
    assert (ann.bennies, ann.is_blocked_by_response) == (1, not attack_roll)


@pytest.mark.parametrize(("bennies", "attack_roll"), [(2, []), (3, [*HIT, 1, 1])])
def test_advice_ends_shaken_while_two_bennies_remain(bennies, attack_roll):
    ann, fight = start_duel(parse_foe(), bennies=bennies)
    ann.shaken = True
    fight.play_round(MISS, attack_roll, cards=CARD)
    assert (ann.bennies, ann.shaken) == (2, not attack_roll)


def test_advice_spends_no_benny_under_never_strategy():
    ann, fight = start_duel(parse_foe(), bennies=3)
    fight.context.policy = DecisionPolicy({"benny": BENNY.strategies[-1]})
    ann.shaken = True
    fight.play_round(MISS, cards=CARD)
    assert (ann.bennies, ann.shaken) == (3, True)


@pytest.mark.parametrize(
    ("edge", "expected_defense"),
    [
        ("block", (6, 4, 5)),
        ("improved_block", (7, 4, 5)),
        ("dodge", (5, 5, 5)),
        ("improved_dodge", (5, 6, 5)),
        ("brawny", (5, 4, 6)),
    ],
)
def test_foe_edge_raises_defense(edge, expected_defense):
    foe = parse_foe(edges=[edge])
    defense = DREAD.combat_rules.get_foe_defense(start_duel(foe)[1].foes[0], foe, False)
    assert (defense.melee_target, defense.ranged_target, defense.toughness) == expected_defense


def test_foe_agility_and_smarts_resist_tricks():
    foe = parse_foe(agility="d10", smarts="d8")
    _, fight = start_duel(foe)
    play_attack(fight, HIT, order="trick")
    assert "distraction_fails" in fight.context.events
    assert DREAD.combat_rules.get_foe_defense(fight.foes[0], foe, False).trait_targets == (7, 6, 5)


@pytest.mark.parametrize(
    ("table", "dice", "expected_hit_count"),
    [
        ({"edges": ["frenzy"]}, [5, 5], 0),
        ({"edges": ["improved_frenzy"]}, [5, 1, 5, 1], 2),
        ({"edges": ["marksman"], "shooting": "d6"}, [2, 1, 1], 1),
    ],
)
def test_foe_edge_changes_attacks(table, dice, expected_hit_count):
    _, fight = start_duel(parse_foe(**table), "party")
    fight.play_round(dice, cards=CARD)
    assert fight.context.events.count("grazed") == expected_hit_count


@pytest.mark.parametrize(
    ("edge", "health", "recovery_face"),
    [("combat_reflexes", 4, 2), ("nerves_of_steel", 3, 4), ("improved_nerves_of_steel", 2, 4)],
)
@pytest.mark.parametrize("has_edge", [True, False])
def test_foe_edge_modifies_recovery_roll(edge, health, recovery_face, has_edge):
    _, fight = start_duel(parse_foe(wild_card=True, edges=[edge] * has_edge), "party")
    fight.foes[0].shaken, fight.foes[0].health = True, health
    fight.play_round(recovery_face, 1, MISS * has_edge, cards=CARD)
    assert fight.foes[0].shaken != has_edge


@pytest.mark.parametrize(("edges", "expected_result"), [([], "won"), (["elan"], "")])
def test_foe_elan_adds_two_to_soak(edges, expected_result):
    _, fight = start_duel(parse_foe(bennies=1, edges=edges))
    assert play_attack(fight, HIT, (5, 5), 2) == expected_result


def test_foe_hard_to_kill_survives_first_final_wound():
    _, fight = start_duel(parse_foe(edges=["hard_to_kill"]))
    assert not play_attack(fight, HIT, (5, 5), 4)
    assert play_attack(fight, HIT, (5, 5), cards=TWO_CARDS) == "won"


@pytest.mark.parametrize(
    ("edge", "low_card_count"), [("level_headed", 1), ("improved_level_headed", 2)]
)
def test_foe_level_headed_keeps_highest_card(edge, low_card_count):
    _, fight = start_duel(parse_foe(edges=[edge]), "")
    foe_cards = [*["3 of Clubs", "4 of Clubs"][:low_card_count], "Ace of Clubs"]
    play_attack(fight, 1, MISS, cards=["King of Spades", *foe_cards])
    assert fight.context.events.index("foe_misses") < fight.context.events.index("misses")


def test_foe_quick_draws_no_card_below_six():
    _, fight = start_duel(parse_foe(edges=["quick"]), "party")
    fight.play_round(1, cards=["6 of Clubs"])
    with pytest.raises(ValueError, match="not in list"):
        fight.play_round(cards=["King of Spades", "5 of Spades"])


def test_guard_is_narrated_before_a_quicker_foe_attacks():
    members = [create_dread_character(), create_dread_character(name="Bo", retainer=True)]
    fight = ScriptedFight(ScriptedContext(DREAD), members, [parse_foe()])
    cards = ["5 of Clubs", "6 of Clubs", "King of Spades"]
    fight.play_round(1, 1, cards=cards, Ann="guard:Bo", Bo="attack:the thing")
    assert fight.context.events.index("guards") < fight.context.events.index("foe_misses")
