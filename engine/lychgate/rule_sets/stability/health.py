"""Health: damage, being hurt or seriously wounded, and healing."""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.stability.abilities import HEALTH
from lychgate.rule_sets.stability.character import (
    FINAL_THRESHOLD,
    SERIOUS_THRESHOLD,
    StabilityCharacter,
)
from lychgate.rule_sets.stability.checks import build_offer, roll_offered_test
from lychgate.rule_sets.stability.decisions import NO_SPEND_OPTION
from lychgate.rule_sets.stability.spends import STANDARD_DIFFICULTY, roll_d6
from lychgate.rules.common_rules import kill_member
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Hardship

DICE_BY_HARM = {1: Dice(6), 2: Dice(6, bonus=3), 3: Dice(6, bonus=6)}
HEALTH_PER_HEAL = 4


def apply_damage(context: RuleContext, member: StabilityCharacter, damage: int, event: str) -> None:
    previous_points = member.get_pool(HEALTH)
    points = member.pools[HEALTH] = max(FINAL_THRESHOLD, previous_points - damage)
    context.emit_event(
        event,
        member,
        damage=damage,
        left=points,
        foe=context.combat_foe if event == "foe_hits" else None,
        attack=context.combat_attack,
    )
    if points <= FINAL_THRESHOLD:
        kill_member(context, member, "dies")
    elif points <= SERIOUS_THRESHOLD:
        member.is_stabilized = False
        if previous_points > SERIOUS_THRESHOLD:
            context.emit_event("seriously_wounded", member)
    elif points <= 0:
        if previous_points > 0:
            context.emit_event("hurt", member)
        context.queue_rule(_roll_consciousness, member, -points)


def _roll_consciousness(context: RuleContext, member: StabilityCharacter, depth: int) -> None:
    if depth <= 1 or member.is_unconscious:  # every face passes at a depth of 1
        return
    roll = context.get_player_dice(member, "staying conscious").draw_outcome(roll_d6, 0, depth)
    context.emit_event("roll", member, purpose="consciousness", roll=roll)
    member.is_unconscious = not roll.result
    context.emit_event("stays_conscious" if roll.result else "faints", member)


def worsen_wound(context: RuleContext, member: StabilityCharacter) -> None:
    if member.is_worsening:
        context.queue_rule(apply_damage, member, 1, "worsens")


def apply_harm(
    context: RuleContext, member: StabilityCharacter, amount: int, hardship: Hardship | None
) -> None:
    if hardship:
        # Health spent here usually costs more than the damage that it averts.
        offer = build_offer(member, HEALTH, STANDARD_DIFFICULTY)._replace(
            prudent_option=NO_SPEND_OPTION, stakes=f"against {hardship}"
        )
        if roll_offered_test(context, member, offer):
            context.emit_event("resists", member, hardship=hardship)
            return
    context.queue_rule(_roll_harm, member, DICE_BY_HARM[amount])


def _roll_harm(context: RuleContext, member: StabilityCharacter, dice: Dice) -> None:
    apply_damage(
        context, member, context.get_player_dice(member, "damage").roll_dice(dice), "harmed"
    )


def stabilize_wound(context: RuleContext, member: StabilityCharacter) -> None:
    if member.is_worsening:
        member.is_stabilized = True
        context.emit_event("stabilized", member)


def restore_health(context: RuleContext, member: StabilityCharacter, amount: int) -> None:
    if gained := member.refresh_pool(HEALTH, amount):
        context.emit_event("healed", member, gained=gained, left=member.get_pool(HEALTH))
        if not member.is_seriously_wounded:
            member.is_stabilized = False
        if not member.is_hurt:
            regain_consciousness(context, member)


def regain_consciousness(context: RuleContext, member: StabilityCharacter) -> None:
    if member.is_unconscious:
        member.is_unconscious = False
        if member.is_present:
            context.emit_event("wakes", member)


def apply_healing(context: RuleContext, member: StabilityCharacter, amount: int) -> None:
    stabilize_wound(context, member)
    restore_health(context, member, HEALTH_PER_HEAL * amount)
