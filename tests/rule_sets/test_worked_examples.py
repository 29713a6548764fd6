"""Multi-step worked examples of both rule sets, and reference probabilities for trait rolls."""

import pytest

from lychgate.rule_sets.dread.rolls import get_roll_parameters, get_successes_probability
from lychgate.rules.common_rules import apply_horror, kill_member
from support.scripted_rules import (
    DOUBLE_ONE,
    DREAD,
    FAIL,
    PASS,
    RAISE,
    SANITY,
    ScriptedContext,
    create_dread_character,
    create_horror,
    create_sanity_character,
    parse_trait_die,
)


def test_sanity_example_ghoul_vigil():
    context = ScriptedContext(SANITY)
    party = xameck, bart, montjoy, deegan = (
        create_sanity_character("Xameck", class_="mage", wisdom=13),
        create_sanity_character("Bart", wisdom=9),
        create_sanity_character("Montjoy", class_="cleric", wisdom=15),
        create_sanity_character("Squire Deegan", retainer=True, wisdom=8),
    )

    def apply_to_party(horror, *dice):
        context.run_scripted(
            lambda: apply_horror(context, SANITY.resolve_horror, party, horror), *dice
        )

    context.face_horror(deegan, create_horror("terror", 1, "hoofed thing"), 8, 2)
    assert deegan.sanity == 6

    deegans_morale_holds = (3, 4)
    apply_to_party(
        create_horror("terror", 3, "ghoul"), 12, (9, 6), 14, (6, 3), deegans_morale_holds
    )
    assert [member.sanity for member in party] == [13, 3, 15, 3]

    context.run_rule(kill_member, montjoy)
    apply_to_party(create_horror("trauma", 5, "killing"), (13, 10), (3, 10), (3, 9))
    assert [member.encounter_loss for member in (xameck, bart, deegan)] == [10, 10, 10]
    assert [member.sanity for member in party] == [3, -1, 15, -2]
    assert deegan.is_present and context.metrics["morale_check"] == 1


def test_dread_example_laboratory():
    context = ScriptedContext(DREAD, response=["fight", "freeze", "flight"], benny="keep")
    dwayne, joe = create_dread_character(name="Dwayne"), create_dread_character(name="Joe")

    def format_boxes(fear):
        return "X" * dwayne.jaded[fear] + "/" * dwayne.count_slashes(fear)

    context.face_horror(dwayne, create_horror("terror", 2, "zombie"), FAIL)
    assert (format_boxes("terror"), dwayne.response) == ("/", "fight")
    context.face_horror(dwayne, create_horror("terror", 2, "zombie"))
    assert context.events == ["seen_before"]
    context.face_horror(dwayne, create_horror("nausea", 2, "someone torn apart"), RAISE)
    assert format_boxes("nausea") == "X"
    context.face_horror(dwayne, create_horror("nausea", 2, "half-eaten corpses"))
    assert context.events == ["too_jaded"]
    context.face_horror(dwayne, create_horror("terror", 2, "ghoul"), FAIL)
    assert (format_boxes("terror"), dwayne.response) == ("//", "freeze")

    horde = create_horror("terror", 4, "zombie")
    context.face_horror(joe, horde, FAIL, DOUBLE_ONE, 17, PASS)
    assert joe.collapsed and joe.derangements[0].permanent and not joe.response
    context.face_horror(dwayne, horde, (6, 4, 2))
    assert format_boxes("terror") == "X/"

    context.face_horror(dwayne, create_horror("regret", 2, "leaving Joe"), DOUBLE_ONE, PASS, 9)
    (habit,) = dwayne.derangements
    assert (habit.name, habit.fear, habit.permanent) == ("habit", "regret", False)

    context.end_encounter(dwayne)
    context.run_rule(DREAD.end_run, dwayne)
    context.run_activity(dwayne, "Care for Regret", RAISE)
    assert (dwayne.derangements, format_boxes("regret"), format_boxes("trauma")) == ([], "X", "")


@pytest.mark.parametrize(
    ("sides", "probabilities"),
    [
        (4, (0.625000, 0.192708, 0.042969)),
        (6, (0.750000, 0.258488, 0.054784)),
        (8, (0.812500, 0.246528, 0.103733)),
        (10, (0.850000, 0.397222, 0.115278)),
        (12, (0.875000, 0.497685, 0.108796)),
    ],
)
def test_wild_card_probability_of_reaching_4_8_and_12(sides, probabilities):
    by_raises = get_roll_parameters(create_dread_character(), parse_trait_die(sides), max_raises=2)
    for successes, expected in enumerate(probabilities, 1):
        by_target = get_roll_parameters(
            create_dread_character(), parse_trait_die(sides), target=4 * successes
        )
        assert get_successes_probability(by_raises, successes) == pytest.approx(expected, abs=6e-7)
        assert get_successes_probability(by_target) == pytest.approx(expected, abs=6e-7)
