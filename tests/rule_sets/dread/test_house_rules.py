"""Each house rule of Creeping Dread, with scripted dice."""

import pytest

from lychgate.rule_sets.dread.house_rules import DreadHouseRules
from support.scripted_rules import (
    DREAD,
    FAIL,
    PASS,
    ScriptedContext,
    create_dread_character,
    create_horror,
)


@pytest.fixture
def context():
    return ScriptedContext(DREAD)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [({}, 1), ({"edges": ["luck"]}, 2), ({"stated_bennies": 4}, 4), ({"retainer": True}, 0)],
)
def test_bennies_replace_only_the_base_count(fields, expected):
    ann = create_dread_character(bennies=None, house_rules=DreadHouseRules(bennies=1), **fields)
    assert ann.bennies == expected


def test_bennies_limit_rerolls(context):
    ann = create_dread_character(bennies=None, house_rules=DreadHouseRules(bennies=1))
    context.answers["benny"] = "spend"
    context.face_horror(ann, create_horror(), FAIL, FAIL)
    assert (ann.bennies, ann.distress["terror"]) == (0, 1)


@pytest.mark.parametrize("boxes", [1, 5])
def test_derangement_follows_the_last_box(context, boxes):
    ann = create_dread_character(house_rules=DreadHouseRules(boxes=boxes))
    for index in range(boxes):
        context.face_horror(ann, create_horror(thing=f"thing {index}"), FAIL)
    assert (ann.distress["terror"], ann.derangements) == (boxes, [])
    assert ann.composure == pytest.approx(1 - boxes / (4 * (boxes + 1)))
    assert len(DREAD.build_sheet_view(ann).mind[0].boxes) == boxes
    context.face_horror(ann, create_horror(), FAIL, PASS, 2)
    assert [derangement.name for derangement in ann.derangements] == ["angst"]


@pytest.mark.parametrize(("boxes", "expected"), [(1, True), (2, False)])
def test_hardened_needs_half_of_all_boxes(boxes, expected):
    jaded = {"terror": 1, "nausea": 1}
    ann = create_dread_character(jaded=jaded, house_rules=DreadHouseRules(boxes=boxes))
    assert ann.is_hardened == expected


@pytest.mark.parametrize(("skips_checks", "dice"), [(True, []), (False, [FAIL])])
def test_jaded_skips_checks(context, skips_checks, dice):
    house_rules = DreadHouseRules(jaded_skips_checks=skips_checks)
    ann = create_dread_character(jaded={"terror": 1}, house_rules=house_rules)
    context.face_horror(ann, create_horror(), *dice)
    assert not ann.failed_last_horror  # Jaded still adds 1 to the roll of 3
    assert ("too_jaded" in context.events) == skips_checks
