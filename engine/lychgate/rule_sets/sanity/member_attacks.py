"""Resolves a member's action on a foe: weapons, Magic Missile, holy water and Turn Undead."""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import SanityCharacter, get_score_modifier
from lychgate.rule_sets.sanity.fear import TWO_D6
from lychgate.rule_sets.sanity.foe_defenses import (
    FoeDefense,
    Hit,
    SanityFoeState,
    adjust_damage,
    damage_foe,
)
from lychgate.rule_sets.sanity.party_actions import SPELL_DICE
from lychgate.rule_sets.sanity.rolls import roll_d20
from lychgate.rules.combat.interface import CombatAction
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

HOLY_WATER_DICE = Dice(6, 6)
TURNING_FOE_COUNT = 4
_TURNING_TARGET = 7  # for a foe whose hit dice equal the cleric's level
_TURNING_STEP = 2  # for each hit die of difference
_DESTRUCTION_MARGIN = 4


def roll_attack(
    context: RuleContext, member: SanityCharacter, defense: FoeDefense, action: CombatAction
) -> Hit | None:
    match action.key:
        case "magic_missile":
            member.spells_cast += 1
            damage = context.get_player_dice(member, "Magic Missile").roll_dice(SPELL_DICE)
            return _create_hit(
                context, defense, damage, "magic_missile", defense.is_weak_to("magic")
            )
        case "turn_undead":
            return _roll_turning(context, member, defense) if defense.is_undead else None
        # If the target has fallen and the next is not harmed by it, the vial is kept.
        case "holy_water" if defense.is_harmed_by_holy_water:
            return _throw_holy_water(context, member, defense)
        case "shoot":
            return _use_weapon(context, member, defense, member.missile_bonus, member.missile)
    dice = member.weapon + Dice(bonus=get_score_modifier(member.strength))
    return _use_weapon(context, member, defense, member.attack_bonus, dice)


def take_foe_hit(context: RuleContext, foe_state: SanityFoeState, foe: Foe, hit: Hit) -> None:
    if not hit.turning_result:
        damage_foe(context, foe_state, foe, hit)
    elif hit.turning_result == "repelled":
        foe_state.is_stunned = True
    else:
        foe_state.health, foe_state.is_defeated = 0, True


def _use_weapon(
    context: RuleContext, member: SanityCharacter, defense: FoeDefense, bonus: int, dice: Dice
) -> Hit | None:
    if not (damage := _roll_damage(context, member, defense, bonus, dice)):
        return None
    kinds = member.weapon_kinds
    is_weakness = defense.is_weakness_carried or any(kind in kinds for kind in defense.weakness)
    is_ordinary = bool(defense.protections) and "magic" not in kinds
    return _create_hit(context, defense, damage, "hits", is_weakness, is_ordinary)


def _throw_holy_water(
    context: RuleContext, member: SanityCharacter, defense: FoeDefense
) -> Hit | None:
    member.holy_water_used += 1
    context.emit_event("throws_holy_water", member, left=member.holy_water_left)
    if not (
        damage := _roll_damage(context, member, defense, member.missile_bonus, HOLY_WATER_DICE)
    ):
        return None
    return _create_hit(context, defense, damage, "holy_water_burns", defense.is_weak_to("holy"))


def _roll_damage(
    context: RuleContext, member: SanityCharacter, defense: FoeDefense, bonus: int, dice: Dice
) -> int:
    """Roll to hit, and then `dice`. Return 0 for a miss, and at least 1 for a hit."""
    roll = context.get_player_dice(member, "an attack").draw_outcome(
        roll_d20, bonus + member.d20_modifier, defense.armor_class
    )
    context.emit_event("roll", member, purpose="attack", roll=roll)
    if not roll.result:
        context.emit_combat_event("misses")
        return 0
    return max(1, context.get_player_dice(member, "damage").roll_total(dice, defense.damage_limit))


def _create_hit(
    context: RuleContext,
    defense: FoeDefense,
    rolled_damage: int,
    event: str,
    is_weakness: bool,
    is_ordinary: bool = False,
) -> Hit | None:
    damage = adjust_damage(defense, rolled_damage, is_weakness=is_weakness, is_ordinary=is_ordinary)
    if not damage:
        context.emit_combat_event("no_harm")
        return None
    if is_weakness:
        context.emit_combat_event("hits_weakness", damage=damage)
    else:
        context.emit_combat_event(
            "hits_resistance" if damage < rolled_damage else event, damage=damage
        )
    return Hit(damage, is_weakness=is_weakness)


def _roll_turning(context: RuleContext, member: SanityCharacter, defense: FoeDefense) -> Hit | None:
    target = _TURNING_TARGET + _TURNING_STEP * (defense.hit_dice_count - member.level)
    target -= _TURNING_STEP * ("holy" in defense.weakness)
    total = context.get_player_dice(member, "Turn Undead").roll_dice(TWO_D6)
    total += member.unnerved_modifier
    if total < target:
        context.emit_combat_event("turning_fails", total=total, target=target)
        return None
    is_immune = "invulnerable" in defense.protections and not defense.is_weak_to("holy")
    if is_immune or total < target + _DESTRUCTION_MARGIN:
        context.emit_combat_event("turning_repelled", total=total, target=target)
        return Hit(0, turning_result="repelled")
    context.emit_combat_event("turning_destroyed", total=total, target=target)
    return Hit(0, turning_result="destroyed")
