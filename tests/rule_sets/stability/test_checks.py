"""Skill checks, spend strategies, and the validation of sheets."""

import pytest

from lychgate.rules.neutral_sheet import NeutralSheet
from lychgate.rules.types import FAILURE, RAISE, SUCCESS, TRAITS, SkillCheck
from lychgate.runtime.default_answers import get_decision_policy
from support.stability_rules import STABILITY_RULES, create_context, create_member


@pytest.mark.parametrize(("face", "expected"), [(2, FAILURE), (3, SUCCESS), (6, RAISE)])
def test_hard_check_adds_the_spend(face, expected):
    member, check = create_member(abilities={"athletics": 5}), SkillCheck("agility", "", "hard")
    context = create_context(spend="2")
    assert (
        context.run_rule(STABILITY_RULES.roll_skill_check, member, check, dice=[face]) == expected
    )
    assert member.pools == {"athletics": 3}


def test_investigative_point_replaces_the_roll_until_the_pool_is_empty():
    context, member = create_context(), create_member(skills=["Lore"])
    arguments = STABILITY_RULES.roll_skill_check, member, SkillCheck("wits", "lore", "incredible")
    assert context.run_rule(*arguments) == SUCCESS
    assert context.run_rule(*arguments, dice=[6]) == FAILURE


@pytest.mark.parametrize(
    ("strategy", "check", "pools", "expected_face_count"),
    [
        ("never", SkillCheck("strength"), {}, 3),
        ("prudent", SkillCheck("strength"), {}, 5),
        ("prudent", SkillCheck("strength"), {"athletics": 2}, 4),
        ("sure", SkillCheck("strength", "", "incredible"), {}, 6),
        ("sure", SkillCheck("will"), {"stability": 2}, 4),
        ("sure", SkillCheck("wits", "healing"), {}, 4),
        ("never", SkillCheck("strength", modifier=1), {"stability": 0, "health": 0}, 2),
    ],
)
def test_success_probability_follows_the_strategy(strategy, check, pools, expected_face_count):
    member = create_member(abilities={"athletics": 8, "medic": 1}, pools=pools)
    policy = get_decision_policy({"spend": strategy})
    assert STABILITY_RULES.get_success_probability(member, check, policy) == expected_face_count / 6


@pytest.mark.parametrize(
    ("line", "expected_words"),
    [
        ("stability = 31", ["stability", "30"]),
        ("pools = { stability = 9 }", ["pools.stability = 9", "-11 to 8"]),
        ("pools = { medic = 1 }", ['"medic"', "not in abilities"]),
        ("abilities = { atheletics = 4 }", ['near miss of "athletics"']),
        ("abilities = { Medic = 1, medic = 2 }", ['"medic" twice']),
        ("abilities = { health = 4 }", ['"health" is a key of its own']),
        ('skills = ["shrink"]', ["general ability"]),
        ("treatments = 1", ["needs an illness"]),
    ],
)
def test_invalid_sheet_is_reported(tmp_path, run_cli, line, expected_words):
    path = tmp_path / "bad.party.toml"
    path.write_text(f'rules = "stability"\n[[member]]\nname = "Ann"\n{line}\n')
    status, _, error_output = run_cli("odds", path, "terror:1")
    assert status != 0
    assert [word for word in expected_words if word not in " ".join(error_output.split())] == []


def test_derived_sheet_separates_abilities_from_skills():
    trait_ratings = dict.fromkeys(TRAITS, 0) | {"will": 2, "agility": 1}
    sheet = NeutralSheet("Ann", trait_ratings, ("healing", "fighting", "Shoot", "health", "Latin"))
    member = STABILITY_RULES.derive_character(sheet)
    assert (member.stability, member.health, member.gun) == (12, 8, "light")
    assert member.skills == {"healing": 2, "latin": 2}
    assert [member.abilities[name] for name in ("athletics", "scuffling", "medic")] == [6, 8, 8]
