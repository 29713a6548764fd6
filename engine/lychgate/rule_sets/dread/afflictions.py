"""What a foe's hit does to a member besides damage: drain, paralysis, poison and grab."""

from lychgate.rule_sets.dread import health
from lychgate.rule_sets.dread.character import DreadCharacter
from lychgate.rule_sets.dread.fear import make_trait_roll
from lychgate.rule_sets.dread.rolls import Stakes
from lychgate.rules.context import RuleContext

PARALYSIS_TURNS = 2
_STAKES = {
    "drain": Stakes("a level of Fatigue"),
    "paralysis": Stakes("paralysis"),
    "poison": Stakes("a wound"),
}


def apply_affliction(
    context: RuleContext, member: DreadCharacter, ability: str, modifier: int
) -> None:
    if not member.can_act:
        return
    if ability == "grab":
        if member.escape_modifier is None:
            context.emit_event("grabbed", member)
        member.escape_modifier = modifier
        return
    if ability == "poison":
        modifier += health.get_hardship_modifier(member)
    die = member.spirit if ability == "drain" else member.vigor
    purpose = f"roll against {ability}"
    if make_trait_roll(
        context, member, purpose, die, modifier, max_raises=0, stakes=_STAKES[ability]
    ).successes:
        context.emit_event("resists", member, hardship=ability)
    elif ability == "drain":
        context.emit_event("drained", member)
        context.queue_rule(health.apply_fatigue, member)
    elif ability == "poison":
        context.emit_event("poisoned", member)
        context.queue_rule(health.take_poison_wound, member)
    else:
        member.paralysis_turns = PARALYSIS_TURNS
        context.emit_event("paralysed", member)
        context.queue_rule(apply_first_fatigue_level, member)


def apply_first_fatigue_level(context: RuleContext, member: DreadCharacter) -> None:
    """Apply the lasting cost of paralysis or a grab: one level of Fatigue, if there is none."""
    if not member.fatigue and not member.temporary_fatigue:
        health.apply_fatigue(context, member)


def try_break_free(context: RuleContext, member: DreadCharacter) -> bool:
    """Spend a turn of paralysis, or roll to escape a grab. Return whether the member can act."""
    if member.paralysis_turns:
        member.paralysis_turns -= 1
        context.emit_event("still_held", member)
        return False
    if member.escape_modifier is None:
        return True
    die = max(member.strength, member.agility, key=lambda die: die.maximum)
    roll = make_trait_roll(context, member, "roll to escape", die, member.escape_modifier)
    if roll.successes:
        member.escape_modifier = None
    else:
        context.queue_rule(apply_first_fatigue_level, member)
    context.emit_event("escapes" if roll.successes else "still_held", member)
    return roll.successes > 1
