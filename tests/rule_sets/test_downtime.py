"""Downtime in both rule sets: each activity's cost and effect, its displayed odds, and advances."""

import re
from copy import deepcopy

import pytest

from lychgate.dice.enumeration import EnumeratingSource
from lychgate.rule_sets.dread.character import Derangement, count_earned_advances
from lychgate.text_format import format_percent
from support.scripted_rules import (
    DOUBLE_ONE,
    DREAD,
    FAIL,
    PASS,
    SANITY,
    ScriptedContext,
    create_dread_character,
    create_sanity_character,
    find_activity,
    parse_trait_die,
)


def list_activity_labels(rules, member):
    return [activity.label for activity in rules.list_downtime_activities(member)]


def test_paid_day_costs_100_per_level_and_restores_1d6():
    ann = create_sanity_character(level=3, sanity=2)
    day = find_activity(SANITY, ann, "Spend a day")
    assert (day.gold, day.days) == (300, 1)
    for face, sanity in [(5, 7), (6, 10)]:
        ScriptedContext(SANITY).run_activity(ann, "Spend a day", face)
        assert ann.sanity == sanity
    assert not list_activity_labels(SANITY, ann)


def test_idle_days_restore_sanity_every_five_and_heal_1d3_daily():
    context, ann = ScriptedContext(SANITY), create_sanity_character(sanity=2, damage=7)
    context.run_rule(SANITY.apply_idle_days, ann, 2, dice=[3, 1])
    assert (ann.sanity, ann.damage) == (2, 3)
    context.run_rule(SANITY.apply_idle_days, ann, 14)
    assert (ann.sanity, ann.damage) == (4, 0)


def test_restoration_stops_at_starting_score():
    ann = create_sanity_character(permanent_sanity=9)
    assert find_activity(SANITY, ann, "Restoration").gold == 1000
    ScriptedContext(SANITY).run_activity(ann, "Restoration")
    assert ann.permanent_sanity == 10 and "Restoration" not in list_activity_labels(SANITY, ann)


def test_level_requires_ten_xp():
    assert not list_activity_labels(SANITY, create_sanity_character(xp=9))
    ann = create_sanity_character(xp=19, constitution=13)
    ScriptedContext(SANITY).run_activity(ann, "Rise to level 2", 5)
    assert (ann.level, ann.hit_points, list_activity_labels(SANITY, ann)) == (2, 15, [])


@pytest.mark.parametrize(
    ("dice", "gain", "distress", "jaded"),
    [
        (PASS, None, 2, 1),
        ((5, 2), "erase_slash", 1, 1),
        ((5, 2), "soften_cross", 2, 0),
        ((6, 3, 2), "erase_slash", 1, 1),
        ((6, 3, 2), "erase_cross", 1, 0),
        (DOUBLE_ONE, None, 3, 1),
    ],
)
def test_care_rolls_spirit_minus_jaded(dice, gain, distress, jaded):
    ann = create_dread_character(distress={"terror": 2}, jaded={"terror": 1})
    care = find_activity(DREAD, ann, "Care")
    assert (care.days, care.gold) == (5, 50)
    ScriptedContext(DREAD, recovery=gain).run_activity(ann, "Care", dice)
    assert (ann.distress["terror"], ann.jaded["terror"]) == (distress, jaded)


@pytest.mark.parametrize(
    ("derangement", "jaded", "cured"),
    [
        (Derangement("angst"), 2, True),
        (Derangement("angst"), 3, False),
        (Derangement("angst", permanent=True), 1, False),
        (Derangement("angst", "nausea"), 1, False),
    ],
)
def test_cure_requires_temporary_derangement_of_same_fear_and_uncrossed_box(
    derangement, jaded, cured
):
    ann = create_dread_character(derangement, jaded={"terror": jaded})
    ScriptedContext(DREAD).run_activity(ann, "Care for Terror", 6, 5, 2)
    assert (not ann.derangements) == cured
    assert ann.jaded["terror"] == jaded + (1 if cured else -1)


def test_setback_with_full_boxes_adds_derangement_and_collapse_ends():
    ann = create_dread_character(distress={"terror": 3})
    ScriptedContext(DREAD).run_activity(ann, "Care", DOUBLE_ONE, DOUBLE_ONE, 2, PASS)
    assert ann.derangements[0].permanent and ann.can_act


def test_natural_healing_rolls_vigor_every_five_days():
    ann = create_dread_character(wounds=3)
    ScriptedContext(DREAD).run_rule(DREAD.apply_idle_days, ann, 14, dice=(FAIL, (6, 5, 2)))
    assert ann.wounds == 1


def get_displayed_odds(rules, member, label):
    return re.findall(r"[<>]?\d+%", find_activity(rules, member, label).description)


def get_enumerated_odds(rules, member, label, *predicates):
    """Return the formatted probability of each predicate, by enumerating the activity's rule."""
    source, activity = EnumeratingSource(), find_activity(rules, member, label)

    def run_activity():
        result = deepcopy(member)
        ScriptedContext(rules, source).apply_rule(activity.rule, result, *activity.args)
        return result

    paths = list(source.enumerate_paths(run_activity))
    return [
        format_percent(sum(probability for result, probability in paths if predicate(result)))
        for predicate in predicates
    ]


@pytest.mark.parametrize("deficit", [1, 3, 6, 7])
def test_displayed_sanity_odds_match_enumeration(deficit):
    ann = create_sanity_character(sanity=10 - deficit, damage=deficit)
    for label, is_fully_restored in [
        ("Spend a day", lambda result: result.sanity == 10),
        ("See a physician", lambda result: not result.damage),
    ]:
        assert get_displayed_odds(SANITY, ann, label) == get_enumerated_odds(
            SANITY, ann, label, is_fully_restored
        )


@pytest.mark.parametrize(
    "fields", [{}, {"spirit": parse_trait_die(10), "wounds": 1}, {"retainer": True}]
)
def test_displayed_care_odds_match_enumeration(fields):
    ann = create_dread_character("denial", distress={"terror": 2}, jaded={"terror": 1}, **fields)
    assert get_displayed_odds(DREAD, ann, "Care") == get_enumerated_odds(
        DREAD,
        ann,
        "Care",
        lambda result: result.count_slashes("terror") == 0,
        lambda result: not result.derangements,
        lambda result: result.distress["terror"] == 3,
    )


@pytest.mark.parametrize("label", ["Rest", "See a surgeon"])
@pytest.mark.parametrize("edges", [[], ["fast_healer"]])
def test_displayed_healing_odds_match_enumeration(label, edges):
    ann = create_dread_character(wounds=3, edges=edges)
    assert get_displayed_odds(DREAD, ann, label) == get_enumerated_odds(
        DREAD, ann, label, lambda result: result.wounds < 3, lambda result: result.wounds < 2
    )


def test_advance_every_five_xp_and_every_ten_at_legendary():
    assert [*map(count_earned_advances, (4, 5, 79, 80, 89, 90))] == [0, 1, 15, 16, 16, 17]


def test_advances_give_skills_edges_and_single_attribute_per_rank():
    ann = create_dread_character()
    ann.xp = 15
    context = ScriptedContext(DREAD, advance=["attribute:vigor", "edge:brave", "skill:fighting"])
    for _ in range(3):
        context.run_activity(ann, "Take an advance")
    assert (ann.vigor, ann.edges, ann.skills) == (
        parse_trait_die(8),
        ["brave"],
        {"fighting": parse_trait_die(4)},
    )
    assert not {"attribute:spirit", "edge:brave"} & set(context.decisions[-1].options)
    assert not list_activity_labels(DREAD, ann)
    ann.xp = 20
    ScriptedContext(DREAD, advance="attribute:spirit").run_activity(ann, "Take an advance")
    assert (
        ann.spirit == parse_trait_die(8)
        and DREAD.build_sheet_view(ann).archetype == "Seasoned Wild Card"
    )


def test_no_advance_is_offered_without_options():
    context, ann = ScriptedContext(DREAD), create_dread_character()
    ann.xp = 10_000
    while list_activity_labels(DREAD, ann):
        context.run_activity(ann, "Take an advance")
    assert ann.skills["fighting"] == parse_trait_die(12)
    assert ann.advances < count_earned_advances(ann.xp)


def test_retainer_is_not_offered_luck():
    context, porter = ScriptedContext(DREAD), create_dread_character(retainer=True)
    porter.xp = 5
    context.run_activity(porter, "Take an advance")
    assert "edge:luck" not in context.decisions[0].options
