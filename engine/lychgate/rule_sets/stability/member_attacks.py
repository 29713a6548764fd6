"""A member's attack on a foe, and the abilities and weaknesses that change its damage."""

from typing import NamedTuple

from lychgate.name_matching import normalize_name
from lychgate.rule_sets.stability.abilities import SCUFFLING, SHOOTING
from lychgate.rule_sets.stability.character import DAMAGE_MODIFIERS, StabilityCharacter
from lychgate.rule_sets.stability.checks import build_offer
from lychgate.rule_sets.stability.foe_stats import HARDY_HEALTH_DIVISOR, get_foe_stats
from lychgate.rule_sets.stability.spends import (
    DIE_SIDES,
    build_spend_decision,
    request_spend,
    roll_test,
)
from lychgate.rules.combat import FoeState
from lychgate.rules.combat.interface import CombatAction
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

WEAKNESS_DAMAGE_BONUS = 2
SWARM_DAMAGE_LIMIT = 3
RESISTANCE_DIVISOR = 3
# This kind has no default answer, so the order that requests it always prompts.
ATTACK_SPEND_KIND = "attack_spend"
CHOSEN_SPEND_SUFFIX = "_spending"  # of the key of such an order
_PROTECTIONS = ("resistant", "invulnerable", "swarm")


class StabilityFoeState(FoeState):
    spend_count: int = 0  # an index into `list_foe_spends`; saturates at its length
    is_regeneration_blocked: bool = False  # for its next turn
    has_used_hardy: bool = False


class FoeDefense(NamedTuple):
    hit_threshold: int
    armor: int
    protections: tuple[str, ...]  # those of _PROTECTIONS that are in effect
    weakness: tuple[str, ...]
    is_weakness_carried: bool


class Hit(NamedTuple):
    damage: int
    is_weakness: bool = False  # on a foe
    abilities: tuple[str, ...] = ()  # on a member
    ignores_armor: bool = False  # on a member


def get_foe_defense(
    foe_state: StabilityFoeState, foe: Foe, is_weakness_carried: bool
) -> FoeDefense:
    stats, is_exposed = get_foe_stats(foe), foe_state.is_exposed
    return FoeDefense(
        stats.hit_threshold - is_exposed,
        0 if is_exposed else stats.armor,
        () if is_exposed else tuple(name for name in _PROTECTIONS if name in foe.abilities),
        tuple(map(normalize_name, foe.weakness)),
        is_weakness_carried,
    )


def get_damage_modifier(member: StabilityCharacter, pool_name: str) -> int:
    return DAMAGE_MODIFIERS[member.gun if pool_name == SHOOTING else member.weapon]


def roll_attack(
    context: RuleContext, member: StabilityCharacter, defense: FoeDefense, action: CombatAction
) -> Hit | None:
    is_weakness = defense.is_weakness_carried or any(
        kind in member.weapon_kinds for kind in defense.weakness
    )
    if "invulnerable" in defense.protections and not is_weakness:
        context.emit_combat_event("no_harm")
        return None
    pool_name = SHOOTING if action.key.startswith("shoot") else SCUFFLING
    offer = build_offer(member, pool_name, defense.hit_threshold)
    if action.key.endswith(CHOSEN_SPEND_SUFFIX):
        option = context.request_decision(build_spend_decision(member, offer, ATTACK_SPEND_KIND))
    else:
        option = request_spend(context, member, offer, can_prompt=False)
    if not roll_test(context, member, offer, int(option)):
        context.emit_combat_event("misses")
        return None
    face = context.get_player_dice(member, "damage").roll_die(DIE_SIDES)
    rolled = max(1, face + get_damage_modifier(member, pool_name))
    if is_weakness:
        damage, event = rolled + WEAKNESS_DAMAGE_BONUS, "hits_weakness"
    else:
        damage = _reduce_damage(defense, rolled)
        event = "hits" if damage == rolled else "hits_resistance" if damage else "hits_armor"
    context.emit_combat_event(event, damage=damage)
    return Hit(damage, is_weakness) if damage else None


def _reduce_damage(defense: FoeDefense, damage: int) -> int:
    if "resistant" in defense.protections:
        damage -= damage // RESISTANCE_DIVISOR
    if "swarm" in defense.protections:
        damage = min(damage, SWARM_DAMAGE_LIMIT)
    return max(0, damage - defense.armor)


def take_foe_hit(context: RuleContext, foe_state: StabilityFoeState, foe: Foe, hit: Hit) -> None:
    health = max(0, foe_state.health - hit.damage)
    if hit.is_weakness:
        if "regeneration" in foe.abilities:
            foe_state.is_regeneration_blocked = True
    elif not health and "hardy" in foe.abilities and not foe_state.has_used_hardy:
        foe_state.has_used_hardy = True
        health = max(1, get_foe_stats(foe).health // HARDY_HEALTH_DIVISOR)
        context.emit_combat_event("foe_rises")
    foe_state.health, foe_state.is_defeated = health, not health
