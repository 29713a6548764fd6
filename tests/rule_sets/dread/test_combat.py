"""Creeping Dread combat with scripted dice and cards: initiative, damage, Soak and responses."""

import pytest

from lychgate.dice.enumeration import get_probability
from lychgate.dice.notation import Dice
from lychgate.rule_sets.dread.damage import roll_damage
from support.scripted_rules import (
    DOUBLE_ONE,
    DREAD,
    FAIL,
    PASS,
    RAISE,
    ScriptedContext,
    ScriptedFight,
    create_dread_character,
    create_foe,
    create_horror,
    parse_trait_die,
)

# Both sides have d6 in everything, so Parry 5 and Toughness 5.
HIT, MISS = (5, 2), (2, 2)
FOE_HITS, FOE_MISSES = 5, 1
MEMBER_FIRST_CARDS, FOE_FIRST_CARDS = (
    ["King of Spades", "5 of Clubs"],
    ["6 of Clubs", "Queen of Spades"],
)
FOE = create_foe(DREAD, damage=Dice(12))


def create_fighter(*derangements, **fields):
    return create_dread_character(
        *derangements, **{"skills": {"fighting": parse_trait_die(6)}} | fields
    )


def start_duel(member, *dice, foe=FOE, surprise="", **answers):
    return ScriptedFight(
        ScriptedContext(DREAD, **answers), [member], [foe], *dice, surprise=surprise
    )


def play_ambush(member, damage, *dice, **answers):
    """Play a surprise round in which the foe hits `member` for `damage`."""
    fight = start_duel(member, surprise="party", **answers)
    strength = 1 if damage < 13 else 5
    return fight.play_round(FOE_HITS, strength, damage - strength, *dice, cards=["5 of Clubs"])


def test_parry_and_toughness_include_block_brawny_and_armor():
    assert (create_dread_character().parry, create_dread_character().toughness) == (2, 5)
    ann = create_fighter(edges=["block", "brawny"], vigor=parse_trait_die(8), armor=2)
    assert (ann.parry, ann.toughness) == (6, 9)


@pytest.mark.parametrize(
    ("cards", "dice", "expected_events"),
    [
        (["9 of Spades", "9 of Hearts"], (MISS, FOE_MISSES), ["misses", "foe_misses"]),
        (["King of Spades", "Ace of Clubs"], (FOE_MISSES, MISS), ["foe_misses", "misses"]),
    ],
)
def test_higher_card_acts_first(cards, dice, expected_events):
    fight = start_duel(create_fighter())
    fight.play_round(*dice, cards=cards)
    assert [event for event in fight.context.events if "misses" in event] == expected_events


def test_extras_share_card_and_wild_cards_draw_separately():
    party = [create_fighter(name=name, retainer=name != "Ann") for name in ("Ann", "Bo", "Cy")]
    boss = create_foe(DREAD, "boss", wild_card=True)
    fight = ScriptedFight(ScriptedContext(DREAD), party, [FOE, FOE, boss, boss])
    fight.play_round([2] * 10, cards=[f"{rank} of Clubs" for rank in range(3, 8)])
    assert fight.context.events.count("card") == 3


def test_card_already_dealt_in_round_is_redrawn():
    fight = start_duel(create_fighter())
    fight.play_round(FOE_MISSES, MISS, cards=["5 of Clubs", "5 of Clubs", "Ace of Clubs"])
    assert fight.context.events[-1] == "misses"


@pytest.mark.parametrize(
    ("has_raise", "wound_probability", "shaken_probability"),
    [(False, 11 / 36, 15 / 36), (True, 861 / 1296, 375 / 1296)],
)
def test_acing_damage_matches_published_odds(has_raise, wound_probability, shaken_probability):
    """2d6, or 3d6 with a raise, against Toughness 6."""
    arguments = roll_damage, Dice(6, 6), 0, has_raise, 6
    assert get_probability(lambda roll: roll.successes > 1, *arguments) == pytest.approx(
        wound_probability
    )
    assert get_probability(lambda roll: roll.successes == 1, *arguments) == pytest.approx(
        shaken_probability
    )


@pytest.mark.parametrize(("spirit", "expected_result"), [(2, "won"), (3, "")])
def test_extra_rolls_spirit_for_morale_at_half_strength(spirit, expected_result):
    fight = ScriptedFight(ScriptedContext(DREAD), [create_fighter()], [FOE, FOE])
    dice = [] if expected_result else [FOE_MISSES]
    result = fight.play_round(HIT, (5, 5), spirit, dice, cards=MEMBER_FIRST_CARDS)
    assert result == expected_result


THREE_CARDS = ["King of Spades", "Queen of Spades", "5 of Clubs"]


def test_guard_takes_attack_with_two_more_parry():
    ann, bo = create_fighter(), create_fighter(name="Bo")
    fight = ScriptedFight(ScriptedContext(DREAD), [ann, bo], [FOE])
    fight.play_round(MISS, 5, cards=THREE_CARDS, Bo="guard:Ann")
    fight.play_round(MISS, (6, 1), (2, 3), cards=THREE_CARDS, Bo="guard:Ann")
    assert (ann.shaken, bo.shaken) == (False, True)


def test_rally_ends_response_and_shaken_before_patient_acts():
    ann, bo = create_fighter(), create_fighter(name="Bo", shaken=True, active_response="freeze")
    fight = ScriptedFight(ScriptedContext(DREAD), [ann, bo], [FOE])
    fight.play_round(PASS, MISS, FOE_MISSES, cards=THREE_CARDS, Ann="rally:Bo")
    assert bo.is_ready


def test_advice_drags_bleeding_member_clear():
    ann, bo = create_fighter(), create_fighter(name="Bo", collapsed=True, wounds=3)
    bo.bleeding = True
    ScriptedFight(ScriptedContext(DREAD), [ann, bo], [FOE]).play_round(
        FOE_MISSES, cards=THREE_CARDS
    )
    assert bo.is_present and not bo.bleeding


def test_joker_adds_two_to_attack_and_damage_for_one_round():
    ann = create_fighter()
    fight = start_duel(ann, surprise="foes")
    fight.play_round(FAIL, (1, 2), cards=["Joker"])
    assert fight.foes[0].shaken and ann.trait_modifier == 0


def test_raise_adds_exploding_d6_and_wound_defeats_extra():
    fight = start_duel(create_fighter(), surprise="foes")
    assert fight.play_round((6, 3, 2), (1, 1), (6, 1), cards=["5 of Clubs"]) == "won"


def test_shaken_foe_loses_turn_and_second_shaken_result_wounds():
    fight = start_duel(create_fighter())
    assert not fight.play_round(HIT, (2, 3), 3, cards=MEMBER_FIRST_CARDS)
    assert fight.play_round(3, HIT, (2, 3), cards=FOE_FIRST_CARDS) == "won"


def test_wild_card_foe_takes_wound_penalty_and_is_defeated_at_four_wounds():
    fight = start_duel(create_fighter(), foe=create_foe(DREAD, wild_card=True))
    assert not fight.play_round(HIT, (6, 6, 3, 2), (5, 5), cards=MEMBER_FIRST_CARDS)
    assert "foe_reels" in fight.context.events
    assert fight.play_round(MISS, HIT, (2, 3), cards=FOE_FIRST_CARDS) == "won"


@pytest.mark.parametrize(
    ("fields", "dice", "expected_hit"),
    [
        ({"skills": {}}, (3, 5), False),
        ({"skills": {}}, (3, 6, 1, 1, 1), True),
        ({}, PASS, False),
        (
            {
                "gun": True,
                "skills": {"shooting": parse_trait_die(6)},
                "strength": parse_trait_die(4),
            },
            (*PASS, 5, 1),
            True,
        ),
    ],
)
def test_unskilled_penalty_is_two_and_gun_target_is_four(fields, dice, expected_hit):
    fight = start_duel(create_fighter(**fields), surprise="foes")
    fight.play_round(dice, cards=["5 of Clubs"])
    assert ("damage" in fight.context.events) == expected_hit


@pytest.mark.parametrize(
    ("damage", "was_shaken", "shaken", "wounds"),
    [
        (4, False, False, 0),
        (5, False, True, 0),
        (8, True, True, 1),
        (9, False, True, 1),
        (9, True, True, 1),
        (13, False, True, 2),
    ],
)
def test_damage_against_toughness(damage, was_shaken, shaken, wounds):
    ann = create_fighter(shaken=was_shaken)
    play_ambush(ann, damage)
    assert (ann.shaken, ann.wounds) == (shaken, wounds)


@pytest.mark.parametrize(("vigor", "wounds"), [(FAIL, 2), (PASS, 1), (RAISE, 0)])
def test_soak_removes_wound_per_success_and_raise(vigor, wounds):
    ann = create_fighter(bennies=1)
    play_ambush(ann, 13, vigor)
    assert (ann.wounds, ann.shaken, ann.bennies) == (wounds, wounds > 0, 0)


def test_soak_can_be_rerolled():
    ann = create_fighter(bennies=2)
    play_ambush(ann, 9, FAIL, PASS, benny="spend")
    assert (ann.wounds, ann.bennies) == (0, 0)


def test_policy_rerolls_soak_only_to_avoid_incapacitation():
    unwounded, wounded = create_fighter(bennies=2), create_fighter(bennies=2, wounds=3)
    play_ambush(unwounded, 9, FAIL)
    play_ambush(wounded, 9, FAIL, RAISE)
    assert (unwounded.bennies, wounded.bennies, wounded.can_act) == (1, 0, True)


@pytest.mark.parametrize(
    ("vigor", "expected_status"),
    [
        ([(4, 4)], "dead"),
        ([(6, 1, 1)], "present"),
        ([(5, 5), (5, 5)], "dead"),
        ([(5, 5), (6, 1, 1), (6, 5, 1)], "present"),
    ],
)
def test_fourth_wound_kills_or_causes_bleeding_until_raise(vigor, expected_status):
    ann = create_fighter(wounds=3)
    assert play_ambush(ann, 9, *vigor) == "lost"
    assert (ann.status, ann.wounds, ann.can_act, ann.bleeding) == (expected_status, 3, False, False)


@pytest.mark.parametrize(("vigor", "expected_status"), [(4, "present"), (3, "dead")])
def test_first_wound_incapacitates_retainer(vigor, expected_status):
    porter = create_fighter(retainer=True)
    assert play_ambush(porter, 9, vigor) == "lost"
    assert porter.status == expected_status


@pytest.mark.parametrize(
    ("fields", "order", "dice", "expected_to_act"),
    [
        ({}, None, [FAIL], False),
        ({}, None, [PASS, MISS], True),
        ({"edges": ["combat_reflexes"]}, None, [(2, 1), MISS], True),
        ({"bennies": 1}, None, [FAIL], False),
        ({"bennies": 2}, "recover:the thing", [FAIL, MISS], True),
    ],
)
def test_spirit_roll_or_benny_ends_shaken_and_allows_action(fields, order, dice, expected_to_act):
    ann = create_fighter(shaken=True, **fields)
    orders = {"Ann": order} if order else {}
    start_duel(ann).play_round(*dice, FOE_MISSES, cards=MEMBER_FIRST_CARDS, **orders)
    assert ann.shaken != expected_to_act


def test_push_order_spends_single_benny_per_miss():
    ann = create_fighter(bennies=3)
    start_duel(ann).play_round(
        MISS, MISS, FOE_MISSES, cards=MEMBER_FIRST_CARDS, Ann="push:the thing"
    )
    assert ann.bennies == 2


def start_fight_with_response(response, *dice, **fields):
    """Make Ann fail a Fear check with `response`; she and Bo then surprise a foe."""
    context, ann = ScriptedContext(DREAD, response=response), create_fighter(**fields)
    context.face_horror(ann, create_horror(), FAIL)
    return ann, ScriptedFight(
        context, [ann, create_fighter(name="Bo")], [FOE], *dice, surprise="foes"
    )


def test_fight_response_gives_free_attack_at_plus_two_then_temporary_fatigue():
    ann, fight = start_fight_with_response("fight", FAIL, (1, 2))
    assert fight.foes[0].shaken and ann.trait_modifier == -1
    fight.context.end_encounter(ann)
    assert ann.trait_modifier == 0


def test_fight_response_adds_no_gun_damage():
    _, fight = start_fight_with_response(
        "fight", (2, 2), (1, 2), gun=True, skills={"shooting": parse_trait_die(6)}
    )
    assert "no_harm" in fight.context.events


def test_flight_response_leaves_reach_and_causes_shaken_or_fatigue():
    ann, _ = start_fight_with_response("flight")
    assert ann.shaken and not DREAD.combat_rules.is_in_reach(ann)
    assert start_fight_with_response("flight", shaken=True)[0].trait_modifier == -1


@pytest.mark.parametrize("response", ["flight", "freeze", "appease"])
@pytest.mark.parametrize(
    ("card", "order", "is_ended"),
    [
        ("Ace of Spades", None, False),
        ("9 of Hearts", None, True),
        ("Joker", None, True),
        ("Ace of Spades", "recover:the thing", True),
    ],
)
def test_response_lasts_until_heart_joker_or_benny(response, card, order, is_ended):
    ann, fight = start_fight_with_response(response, bennies=1)
    assert ann.shaken
    orders = {"Bo": "attack:the thing"} | ({"Ann": order} if order else {})
    fight.play_round(
        PASS, *([MISS] if is_ended else []), MISS, cards=[card, "3 of Clubs"], **orders
    )
    assert (ann.active_response, ann.bennies) == ("" if is_ended else response, 0 if order else 1)


def test_fight_response_allows_attacks_and_ends_on_heart():
    ann, fight = start_fight_with_response("fight", MISS)
    fight.play_round(MISS, MISS, cards=MEMBER_FIRST_CARDS)
    assert ann.active_response == "fight"
    fight.play_round(MISS, MISS, FOE_MISSES, cards=["9 of Hearts", "4 of Clubs", "3 of Clubs"])
    assert not ann.active_response


def test_level_headed_keeps_higher_card_or_heart_that_ends_response():
    cards = ["4 of Hearts", "Ace of Spades", "9 of Clubs"]
    fight = start_duel(create_fighter(edges=["level_headed"]))
    assert fight.play_round(order="flee", cards=cards) == "fled"
    assert "foe_misses" not in fight.context.events
    ann, fight = start_fight_with_response("freeze", edges=["level_headed"])
    fight.play_round(MISS, FAIL, cards=cards, order="attack:thing")
    assert not ann.active_response


@pytest.mark.parametrize(
    ("cards", "response", "attack_count"),
    [(MEMBER_FIRST_CARDS, "", 0), (FOE_FIRST_CARDS, "", 1), (MEMBER_FIRST_CARDS, "fight", 1)],
)
def test_foes_attack_before_first_member_free_to_flee(cards, response, attack_count):
    fight = start_duel(create_fighter(active_response=response))
    dice = ([MISS] if response else []) + [FOE_MISSES] * attack_count
    assert fight.play_round(*dice, order="flee", cards=cards) == "fled"
    assert fight.context.events.count("foe_misses") == attack_count


def test_flight_of_only_member_ends_combat_as_fled():
    context = ScriptedContext(DREAD, response="flight")
    fight = ScriptedFight(context, [create_fighter()], [FOE], strikes=[(2, create_horror())])
    assert not fight.play_round(MISS, FOE_MISSES, cards=MEMBER_FIRST_CARDS)
    assert fight.play_round(FAIL) == "fled"


def test_member_death_is_trauma_with_penalty_three():
    ann, bo = create_fighter(wounds=3), create_fighter(name="Bo")
    fight = ScriptedFight(
        ScriptedContext(DREAD, response="freeze"), [ann, bo], [FOE], surprise="party"
    )
    fight.play_round(FOE_HITS, (1, 8), DOUBLE_ONE, (5, 5), cards=["5 of Clubs"])
    assert (ann.status, bo.distress["trauma"], bo.shaken) == ("dead", 1, True)


def test_killing_human_is_regret_for_killer_only():
    party = [create_fighter(), create_fighter(name="Bo")]
    fight = ScriptedFight(
        ScriptedContext(DREAD), party, [create_foe(DREAD, human=True)], surprise="foes"
    )
    assert fight.play_round(HIT, (5, 5), FAIL, cards=MEMBER_FIRST_CARDS) == "won"
    assert [member.distress["regret"] for member in party] == [1, 0]


def test_cause_fear_is_check_with_penalty_one_on_first_foe_turn():
    ann = create_fighter()
    fight = start_duel(ann, foe=create_foe(DREAD, causes_fear=True), response="freeze")
    fight.play_round(MISS, PASS, cards=MEMBER_FIRST_CARDS)
    fight.play_round(FOE_MISSES, FAIL, cards=FOE_FIRST_CARDS)
    assert ann.distress["terror"] == 1
