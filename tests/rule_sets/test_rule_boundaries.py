"""Modifiers whose effect shows only when a roll is next to a threshold."""

import pytest

from support.scripted_rules import (
    DREAD,
    ScriptedContext,
    ScriptedFight,
    create_dread_character,
    create_foe,
)


@pytest.mark.parametrize(("card", "expected_shaken"), [("Joker", True), ("5 of Clubs", False)])
def test_joker_adds_two_to_foe_damage(card, expected_shaken):
    member = create_dread_character()  # Parry 2, Toughness 5
    fight = ScriptedFight(ScriptedContext(DREAD), [member], [create_foe(DREAD)], surprise="party")
    attack_roll, strength_roll = 2, 3
    fight.play_round(attack_roll, strength_roll, cards=[card])
    assert member.shaken == expected_shaken
