"""Horrors, insanity and recovery, with scripted dice."""

import pytest

from lychgate.rule_sets.percentile.loss import SanityLoss, get_horror_loss
from lychgate.rules.types import RESPONSES
from support.percentile_rules import PERCENTILE, create_investigator, create_loss_horror
from support.scripted_rules import ScriptedContext, create_horror

D10_HORROR = create_loss_horror("1/1d10")


@pytest.fixture
def context():
    return ScriptedContext(PERCENTILE)


@pytest.mark.parametrize(
    ("severity", "cosmic", "expected_loss"),
    [(1, False, "0/1d2"), (4, False, "1/1d8"), (3, True, "1/1d10"), (5, True, "1d10/1d100")],
)
def test_loss_follows_severity(severity, cosmic, expected_loss):
    assert str(get_horror_loss(create_horror(severity=severity, cosmic=cosmic))) == expected_loss


@pytest.mark.parametrize("text", ["1d6", "0/", "0/1d6/1", "0/2d100", "-1/1d6"])
def test_invalid_loss_error_names_the_key(text):
    with pytest.raises(ValueError, match="loss = "):
        SanityLoss.parse(text)


def test_bout_blocks_losses_and_a_later_loss_brings_another(context):
    member = create_investigator(power=80)
    context.face_horror(member, D10_HORROR, 81, 5, 50)
    assert (member.insanity, member.is_in_bout, member.has_scar()) == ("temporary", True, True)
    context.face_horror(member, D10_HORROR, 99)
    assert member.sanity == 75
    context.end_encounter(member)
    assert not member.is_in_bout
    context.face_horror(member, D10_HORROR, 10)
    assert (member.sanity, member.is_in_bout, member.response) == (74, True, "")


def test_rest_ends_temporary_insanity_and_starts_a_new_day(context):
    member = create_investigator()
    context.face_horror(member, D10_HORROR, 60, 9, 1)
    context.run_rule(PERCENTILE.apply_night_rest, member)
    assert (member.insanity, member.daily_margin) == ("none", 41 // 5)


def test_cap_outlasts_the_encounter_but_not_the_run(context):
    member, horror = create_investigator(power=90), create_loss_horror("0/1d4")
    context.face_horror(member, horror, 95, 3)
    context.end_encounter(member)
    context.face_horror(member, horror, 95, 4)
    assert member.sanity == 86
    context.run_rule(PERCENTILE.end_run, member)
    context.face_horror(member, horror, 95, 4)
    assert member.sanity == 82


@pytest.mark.parametrize(
    ("weird", "weird_insanity", "expected_mythos"),
    [(False, False, 0), (True, False, 5), (True, True, 1)],
)
def test_weird_insanity_adds_mythos(context, weird, weird_insanity, expected_mythos):
    member = create_investigator(weird_insanity=weird_insanity)
    context.face_horror(member, create_loss_horror("1/1d10", weird=weird), 100)
    assert (member.insanity, member.mythos) == ("indefinite", expected_mythos)


def test_mythos_lowers_sanity_to_its_new_maximum(context):
    member = create_investigator(mythos=89, sanity=10)
    context.face_horror(member, create_loss_horror("2/2", weird=True), 5)
    assert (member.mythos, member.sanity) == (94, 5)


def test_each_bout_is_a_response_and_only_stupor_prevents_action(context):
    can_act_by_response = {}
    for bout_index in range(4):
        member = create_investigator()
        context.random_source.indexes.extend([bout_index, 5])
        context.face_horror(member, D10_HORROR, 100)
        can_act_by_response[member.response] = member.can_act
        assert member.mania and not member.phobia
    assert can_act_by_response == {response: response != "freeze" for response in RESPONSES}


@pytest.mark.parametrize(
    ("dice", "expected_sanity", "expected_insanity"),
    [
        ((75, 2, 32), 32, "none"),
        ((75, 2, 33), 32, "indefinite"),
        ((76,), 30, "indefinite"),
        ((100, 4), 26, "indefinite"),
    ],
)
def test_professional_care(context, dice, expected_sanity, expected_insanity):
    member = create_investigator(sanity=30, insanity="indefinite")
    context.run_activity(member, "Professional care", *dice)
    assert (member.sanity, member.insanity) == (expected_sanity, expected_insanity)


@pytest.mark.parametrize(("mythos", "expected_sanity"), [(0, 56), (47, 52)])
def test_victory_restores_sanity_up_to_the_maximum(context, mythos, expected_sanity):
    member = create_investigator(mythos=mythos)
    context.run_rule(PERCENTILE.apply_victory, member, dice=[6])
    assert member.sanity == expected_sanity


@pytest.mark.parametrize(
    ("line", "expected_words"),
    [
        ("sanity = 100", ["sanity", "99"]),
        ("power = 0", ["power", "1", "100"]),
        ("mythos = 40\nsanity = 60", ["sanity = 60", "0 to 59"]),
        ('skills = { "Spot Hidden" = 50, notice = 60 }', ["same skill"]),
    ],
)
def test_invalid_sheet_error_names_key_and_range(run_cli, tmp_path, line, expected_words):
    path = tmp_path / "friday.party.toml"
    path.write_text(f'rules = "percentile"\n[[member]]\nname = "Ann"\n{line}\n')
    status, _, error = run_cli("odds", path, "terror:1")
    assert status and all(word in error for word in expected_words), error
