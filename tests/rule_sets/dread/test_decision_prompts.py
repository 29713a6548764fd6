"""A decision that follows a roll states that roll."""

from lychgate.rule_sets.dread import fear, health
from lychgate.rules.types import SkillCheck
from lychgate.runtime.message_catalog import format_message
from support.scripted_rules import (
    DOUBLE_ONE,
    DREAD,
    FAIL,
    RAISE,
    ScriptedContext,
    create_dread_character,
    create_horror,
)


def render_prompts(context):
    return [
        format_message(decision.text, decision.member, decision.text_values)
        for decision in context.decisions
    ]


def test_benny_offer_shows_roll_and_names_critical_failure():
    context, member = (
        ScriptedContext(DREAD, benny="keep"),
        create_dread_character(name="the curate", bennies=1),
    )
    context.run_rule(DREAD.roll_skill_check, member, SkillCheck("strength"), dice=[DOUBLE_ONE])
    (prompt,) = render_prompts(context)
    assert prompt.startswith(
        "The curate's test of strength fails (d6 shows 1, Wild Die 1, a critical failure)"
    )


def test_repeated_benny_offer_shows_reroll_and_kept_roll():
    context = ScriptedContext(DREAD, benny=["spend", "keep"])
    context.run_rule(
        DREAD.roll_skill_check,
        create_dread_character(bennies=2),
        SkillCheck("strength"),
        dice=[FAIL, DOUBLE_ONE],
    )
    prompt = render_prompts(context)[1]
    assert "no better (d6 shows 1, Wild Die 1, a critical failure)" in prompt
    assert "fails (d6 shows 3, Wild Die 2, against 4)" in prompt


def test_soak_offer_shows_damage():
    context = ScriptedContext(DREAD, benny="keep")
    context.combat_member = member = create_dread_character(bennies=1)
    context.run_rule(health.take_wounds, member, 2, 14)
    assert "2 wounds (damage 14, against Toughness 5)" in render_prompts(context)[0]


def test_jaded_offer_shows_roll():
    context = ScriptedContext(DREAD)
    context.face_horror(create_dread_character(), create_horror(), RAISE)
    assert "(d6 shows 8, Wild Die 2, against 4)" in render_prompts(context)[0]


def test_derangement_and_habit_prompts_show_d20_faces():
    context = ScriptedContext(DREAD, derangement="habit")
    context.run_rule(
        fear.roll_derangement, create_dread_character(), "terror", False, 2, dice=[3, 9]
    )
    derangement_prompt, habit_prompt = render_prompts(context)
    assert "show 3 and 9" in derangement_prompt
    assert "shows 9" in habit_prompt
