"""A member's attack, the foe's dodge, and the abilities that change the damage that a foe takes."""

from typing import NamedTuple

from lychgate.dice.notation import Dice
from lychgate.name_matching import normalize_name
from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rule_sets.percentile.checks import mark_skill
from lychgate.rule_sets.percentile.foe_stats import get_foe_profile
from lychgate.rule_sets.percentile.rolls import ALL_GRADES, EXTREME, RollSpec, roll_d100
from lychgate.rules.combat import FoeState
from lychgate.rules.combat.interface import CombatAction
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

WEAKNESS_DAMAGE_BONUS = 2
SWARM_DAMAGE_LIMIT = 3
REGENERATION_PER_TURN = 2
HARDY_DIVISOR = 4  # a hardy foe survives once, with its hit points divided by this


class PercentileFoeState(FoeState):
    # Each is set only for a foe whose rules read it, which keeps outcome tables small.
    is_regeneration_blocked: bool = False  # for its next turn
    has_used_hardy: bool = False


class FoeDefense(NamedTuple):
    dodge: int
    weakness: tuple[str, ...]
    is_weakness_carried: bool


class Hit(NamedTuple):
    """A blow on a foe, before its armour and abilities."""

    damage: int
    is_weakness: bool
    is_shot: bool = False


def get_foe_defense(
    foe_state: PercentileFoeState, foe: Foe, is_weakness_carried: bool
) -> FoeDefense:
    dodge = 0 if foe_state.is_exposed else get_foe_profile(foe).dodge
    return FoeDefense(dodge, list_weaknesses(foe), is_weakness_carried)


def list_weaknesses(foe: Foe) -> tuple[str, ...]:
    return tuple(map(normalize_name, foe.weakness))


def has_weapon_kind(member: PercentileCharacter, kinds: tuple[str, ...]) -> bool:
    return any(kind in member.weapon_kinds for kind in kinds)


def get_combat_roll_spec(member: PercentileCharacter, skill_value: int) -> RollSpec:
    """A bout gives a penalty die, except a rage."""
    return RollSpec(skill_value, extra_die=-(member.is_in_bout and member.bout != "rage"))


def roll_attack(
    context: RuleContext, member: PercentileCharacter, defense: FoeDefense, action: CombatAction
) -> Hit | None:
    if is_shot := action.key == "shoot":
        skill, value, dice = "firearms", member.firearms_skill, member.firearm
        context.queue_rule(_count_shot, member)
    else:
        skill, value, dice = "fighting", member.fighting_skill, member.melee_damage
    roll = roll_d100(context, member, skill, get_combat_roll_spec(member, value), ALL_GRADES)
    if not roll.is_success:
        context.emit_combat_event("misses")
        return None
    if defense.dodge and not is_shot:
        dodge = roll_d100(context, None, "dodge", RollSpec(defense.dodge), (roll.grade,))
        if dodge.grade >= roll.grade:
            context.emit_combat_event("foe_dodges")
            return None
    mark_skill(context, member, skill)
    damage = dice.maximum if roll.grade >= EXTREME else roll_damage(context, member, dice)
    is_weakness = defense.is_weakness_carried or has_weapon_kind(member, defense.weakness)
    return Hit(max(1, damage), is_weakness, is_shot)


def roll_damage(context: RuleContext, member: PercentileCharacter, dice: Dice) -> int:
    return max(1, context.get_player_dice(member, "damage").roll_total(dice, dice.maximum))


def _count_shot(context: RuleContext, member: PercentileCharacter) -> None:
    member.shots_fired += 1


def get_damage_taken(foe: Foe, hit: Hit, is_exposed: bool) -> int:
    if hit.is_weakness:
        return hit.damage + WEAKNESS_DAMAGE_BONUS
    if is_exposed:
        return hit.damage
    if "invulnerable" in foe.abilities:
        return 0
    damage = hit.damage
    if "resistant" in foe.abilities or (hit.is_shot and "undead" in foe.abilities):
        damage = (damage + 1) // 2
    if "swarm" in foe.abilities:
        damage = min(damage, SWARM_DAMAGE_LIMIT)
    return max(0, damage - get_foe_profile(foe).armor)


def take_foe_hit(context: RuleContext, foe_state: PercentileFoeState, foe: Foe, hit: Hit) -> None:
    if not (damage := get_damage_taken(foe, hit, foe_state.is_exposed)):
        context.emit_combat_event("no_harm")
        return
    if hit.is_weakness:
        context.emit_combat_event("hits_weakness", damage=damage)
    elif damage < hit.damage:
        context.emit_combat_event("hits_resistance", damage=damage)
    else:
        context.emit_combat_event("shoots" if hit.is_shot else "hits", damage=damage)
    damage_foe(context, foe_state, foe, damage, hit.is_weakness)


def damage_foe(
    context: RuleContext, foe_state: PercentileFoeState, foe: Foe, damage: int, is_weakness: bool
) -> None:
    health = max(0, foe_state.health - damage)
    if is_weakness:
        if "regeneration" in foe.abilities:
            foe_state.is_regeneration_blocked = True
    elif not health and "hardy" in foe.abilities and not foe_state.has_used_hardy:
        foe_state.has_used_hardy = True
        health = max(1, get_foe_profile(foe).hit_points // HARDY_DIVISOR)
        context.emit_combat_event("foe_rises")
    foe_state.health, foe_state.is_defeated = health, not health


def regenerate_foe(context: RuleContext, foe_state: PercentileFoeState, foe: Foe) -> None:
    if foe_state.is_regeneration_blocked or foe_state.is_exposed:
        foe_state.is_regeneration_blocked = False
    elif healed := min(REGENERATION_PER_TURN, get_foe_profile(foe).hit_points - foe_state.health):
        foe_state.health += healed
        context.emit_combat_event("foe_regains_hit_points", healed=healed)
