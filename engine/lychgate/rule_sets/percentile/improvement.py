"""Skill improvement after a run, advances bought with XP, and the recovery of Luck."""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import MAX_PERCENTAGE, PercentileCharacter
from lychgate.rules.character import PERMANENT_STATUSES
from lychgate.rules.context import RuleContext

IMPROVEMENT_DICE = Dice(10)
ADVANCE_SKILL_GAIN = 5
ADVANCE_LUCK_GAIN = 10


def roll_skill_improvement(context: RuleContext, member: PercentileCharacter, name: str) -> None:
    """Clear the mark on the skill `name`. If it had one, a d100 above the skill improves it."""
    if name not in member.successful_skills:
        return
    member.successful_skills.remove(name)
    if member.status in PERMANENT_STATUSES:
        return
    value, source = member.skills[name], context.get_player_dice(member, f"improving {name}")
    if context.is_traced:  # two outcomes, in place of 100 faces
        is_above = bool(source.draw_weighted_index([value, MAX_PERCENTAGE - value]))
    else:
        is_above = source.roll_die(100) > value
    if is_above:
        improve_skill(context, member, name, source.roll_dice(IMPROVEMENT_DICE))


def improve_skill(context: RuleContext, member: PercentileCharacter, name: str, gain: int) -> None:
    value = min(MAX_PERCENTAGE, member.skills[name] + gain)
    if value > member.skills[name]:
        member.skills[name] = value
        context.emit_event("skill_improves", member, skill=name, value=value)


def take_advance(context: RuleContext, member: PercentileCharacter) -> None:
    member.advances += 1
    context.queue_rule(_gain_luck, member)
    for _, name in member.skill_names:
        context.queue_rule(improve_skill, member, name, ADVANCE_SKILL_GAIN)


def _gain_luck(context: RuleContext, member: PercentileCharacter) -> None:
    member.luck = min(MAX_PERCENTAGE, member.luck + ADVANCE_LUCK_GAIN)
    context.emit_event("advances", member, luck=member.luck)
