"""Physical harm and recovery: hit point damage, healing and a night's rest.

Combat calls these rules, as do a scenario's `harm`, `heal` and `rest` steps.
"""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import SanityCharacter
from lychgate.rule_sets.sanity.rolls import roll_saving_throw
from lychgate.rules.common_rules import kill_member
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Hardship

DAILY_HEALING_DICE = Dice(3)


def apply_damage(
    context: RuleContext,
    member: SanityCharacter,
    damage: int,
    event: str,
    foe: object = None,
) -> None:
    member.damage = min(member.hit_points, member.damage + damage)
    remaining_hit_points = member.hit_points - member.damage
    context.emit_event(
        event,
        member,
        damage=damage,
        left=remaining_hit_points,
        foe=foe,
        attack=context.combat_attack,
    )
    if not remaining_hit_points:
        kill_member(context, member, "dies")


def apply_harm(
    context: RuleContext, member: SanityCharacter, amount: int, hardship: Hardship | None
) -> None:
    if hardship and roll_saving_throw(context, member, hardship):
        context.emit_event("resists", member, hardship=hardship)
    else:
        damage = context.get_player_dice(member, "damage").roll_dice(Dice(*[3] * amount))
        apply_damage(context, member, damage, "harmed")


def heal_damage(context: RuleContext, member: SanityCharacter, dice: Dice) -> None:
    if member.damage:
        healed = min(member.damage, context.get_player_dice(member, "healing").roll_dice(dice))
        member.damage -= healed
        context.emit_event("healed", member, healed=healed, left=member.hit_points - member.damage)


def apply_healing(context: RuleContext, member: SanityCharacter, amount: int) -> None:
    heal_damage(context, member, Dice(*[6] * amount))


def reset_daily_uses(context: RuleContext, member: SanityCharacter) -> None:
    member.spells_cast = 0
    member.has_used_speech = False


def apply_night_rest(context: RuleContext, member: SanityCharacter) -> None:
    reset_daily_uses(context, member)
    heal_damage(context, member, DAILY_HEALING_DICE)
