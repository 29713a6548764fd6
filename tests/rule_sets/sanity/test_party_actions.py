"""The speech and spells at a menu: their rules, and when a policy uses them."""

import pytest

from lychgate.rules.party_actions import find_advised_option, list_action_options
from support.scripted_rules import SANITY, ScriptedContext, create_sanity_character


@pytest.fixture
def context():
    return ScriptedContext(SANITY)


def list_options(party):
    return list_action_options(SANITY.list_party_actions(), party)


def get_advised_label(party):
    option = find_advised_option(SANITY.list_party_actions(), party)
    return option.label if option else None


def perform_party_action(context, party, label_fragment, *dice):
    (option,) = (option for option in list_options(party) if label_fragment in option.label)
    context.run_scripted(lambda: option.perform_action(context), *dice)


def test_speech_restores_listeners_once_per_day(context):
    party = [
        create_sanity_character(sanity=3, charisma=13),
        create_sanity_character("Bo", sanity=2),
        create_sanity_character("Cy", sanity=9),
    ]
    assert "42%" in list_options(party)[0].label
    perform_party_action(context, party, "rallies", (4, 4), 5)
    assert [member.sanity for member in party] == [3, 7, 10]
    assert not list_options(party) and not list_options([party[2], *party[:2]])
    context.run_rule(SANITY.apply_night_rest, party[0])
    assert list_options(party)


def test_unnerved_penalty_applies_to_speech(context):
    party = [create_sanity_character(sanity=0), create_sanity_character("Bo", sanity=2)]
    perform_party_action(context, party, "rallies", 5, 5)
    assert party[1].sanity == 2


def test_cleric_casts_spell_per_level_per_day(context):
    bo = create_sanity_character("Bo", sanity=-6, cowering=True, damage=7)
    party = [create_sanity_character(class_="cleric", level=2, has_used_speech=True), bo]
    perform_party_action(context, party, "Remove Fear on Bo", 3)
    assert (bo.sanity, bo.can_act) == (-2, True)
    perform_party_action(context, party, "Cure Light Wounds on Bo", 3)
    assert bo.damage == 3
    assert not list_options(party)


@pytest.mark.parametrize(
    ("listener_sanities", "is_advised"),
    [((9, 10), False), ((7, 8), False), ((7, 7), True), ((4, 10), True)],
)
def test_policy_speaks_when_listeners_have_lost_six_sanity(listener_sanities, is_advised):
    party = [create_sanity_character(sanity=1)]
    party += [create_sanity_character(f"L{sanity}", sanity=sanity) for sanity in listener_sanities]
    (option,) = list_options(party)
    assert get_advised_label(party) == (option.label if is_advised else None)


def test_policy_speaks_for_unnerved_listener():
    party = [create_sanity_character(), create_sanity_character("Bo", wisdom=3, sanity=0)]
    assert "rallies" in get_advised_label(party)


@pytest.mark.parametrize(
    ("spells_left", "patient_fields", "expected_spell"),
    [
        (2, {"damage": 3}, None),
        (2, {"damage": 4}, "Cure Light Wounds"),
        (1, {"damage": 9}, None),
        (1, {"damage": 10}, "Cure Light Wounds"),
        (2, {"sanity": 6}, None),
        (2, {"sanity": 5}, "Remove Fear"),
        (1, {"sanity": 1}, None),
        (1, {"sanity": 0}, "Remove Fear"),
        (1, {"sanity": 0, "damage": 10}, "Cure Light Wounds"),
        (0, {"damage": 19}, None),
        (2, {"damage": 19, "status": "away"}, None),
    ],
)
def test_policy_reserves_last_spell_for_critical_need(spells_left, patient_fields, expected_spell):
    cleric = create_sanity_character(
        class_="cleric", level=2, spells_cast=2 - spells_left, has_used_speech=True
    )
    label = get_advised_label(
        [cleric, create_sanity_character("Bo", hit_points=20, **patient_fields)]
    )
    assert f"{expected_spell} on Bo" in label if expected_spell else label is None


def test_policy_heals_member_with_highest_need():
    party = [
        create_sanity_character("Al", hit_points=20, damage=8),
        create_sanity_character("Bo", hit_points=6, damage=4),
        create_sanity_character("Cy", class_="cleric", level=3, paralysed=True),
        create_sanity_character("Di", class_="cleric", level=3),
    ]
    assert get_advised_label(party) == "Di casts Cure Light Wounds on Bo: 1d6+1 hit points"
