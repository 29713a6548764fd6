"""A foe's state in a fight, and the abilities and weaknesses that change the damage it takes."""

from typing import Literal, NamedTuple

from lychgate.name_matching import normalize_name
from lychgate.rule_sets.sanity.foe_stats import AttackAbility, get_foe_profile
from lychgate.rules.combat import FoeState
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

WEAKNESS_DAMAGE_BONUS = 2
EXPOSED_ARMOR_PENALTY = 2
SWARM_DAMAGE_LIMIT = 3
HARDY_HIT_POINTS_PER_DIE = 2
_PROTECTIONS = ("resistant", "invulnerable", "swarm")


class SanityFoeState(FoeState):
    # Each is set only for a foe whose rules read it, which keeps outcome tables small.
    max_health: int = 0
    is_regeneration_blocked: bool = False  # for its next turn
    has_used_hardy: bool = False
    turn_count: int = 0  # saturates at 2


class FoeDefense(NamedTuple):
    armor_class: int
    damage_limit: int  # the bound on a damage roll
    hit_dice_count: int
    is_undead: bool
    protections: tuple[str, ...]  # those of _PROTECTIONS that are in effect
    weakness: tuple[str, ...]
    is_weakness_carried: bool

    def is_weak_to(self, kind: str) -> bool:
        return self.is_weakness_carried or kind in self.weakness

    @property
    def is_harmed_by_holy_water(self) -> bool:
        return self.is_undead or "holy" in self.weakness


class Hit(NamedTuple):
    damage: int
    abilities: tuple[AttackAbility, ...] = ()  # on a member
    is_weakness: bool = False  # on a foe
    turning_result: Literal["", "repelled", "destroyed"] = ""  # on a foe, in place of damage


def get_foe_defense(foe_state: SanityFoeState, foe: Foe, is_weakness_carried: bool) -> FoeDefense:
    profile, is_exposed = get_foe_profile(foe), foe_state.is_exposed
    return FoeDefense(
        profile.armor_class - EXPOSED_ARMOR_PENALTY * is_exposed,
        2 * max(1, profile.hit_point_dice.maximum),  # resistance halves a roll
        profile.hit_dice_count,
        "undead" in foe.abilities,
        () if is_exposed else tuple(name for name in _PROTECTIONS if name in foe.abilities),
        tuple(map(normalize_name, foe.weakness)),
        is_weakness_carried,
    )


def adjust_damage(defense: FoeDefense, damage: int, *, is_weakness: bool, is_ordinary: bool) -> int:
    """Return the hit points that a roll of `damage` costs the foe."""
    if is_weakness:
        return damage + WEAKNESS_DAMAGE_BONUS
    if "invulnerable" in defense.protections:
        return 0
    if is_ordinary and "resistant" in defense.protections:
        damage = max(1, damage // 2)
    if is_ordinary and "swarm" in defense.protections:
        damage = min(damage, SWARM_DAMAGE_LIMIT)
    return damage


def damage_foe(context: RuleContext, foe_state: SanityFoeState, foe: Foe, hit: Hit) -> None:
    profile, health = get_foe_profile(foe), max(0, foe_state.health - hit.damage)
    if hit.is_weakness:
        if profile.regeneration:
            foe_state.is_regeneration_blocked = True
    elif not health and "hardy" in foe.abilities and not foe_state.has_used_hardy:
        foe_state.has_used_hardy = True
        health = HARDY_HIT_POINTS_PER_DIE * profile.hit_dice_count
        context.emit_combat_event("foe_rises")
    foe_state.health = health
    foe_state.is_defeated = not health


def regenerate_foe(context: RuleContext, foe_state: SanityFoeState, amount: int) -> None:
    if foe_state.is_regeneration_blocked or foe_state.is_exposed:
        foe_state.is_regeneration_blocked = False
    elif (healed := min(amount, foe_state.max_health - foe_state.health)) > 0:
        foe_state.health += healed
        context.emit_combat_event("foe_regains_hit_points", healed=healed)
