"""A foe's side of a fight: its defenses, the hits that it takes, its morale and its attacks."""

from typing import NamedTuple

from lychgate.rule_sets.dread.character import TARGET, TraitDie, get_parry
from lychgate.rule_sets.dread.damage import DamageRoll, roll_damage
from lychgate.rule_sets.dread.edges import ELAN_BONUS, get_edge_level
from lychgate.rule_sets.dread.foe_profile import get_profile
from lychgate.rule_sets.dread.rolls import roll_trait
from lychgate.rules.combat import FoeState
from lychgate.rules.combat.foe_summary import describe_attacks
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

JOKER_BONUS = 2
DISTRACTION_PENALTY = 2  # on Parry after a trick, and on attacks after a test of will
RESISTANCE_PENALTY = 4  # on ordinary damage
WEAKNESS_BONUS = 4  # on damage
MORALE_BONUS_BY_LOSS_LEVEL = {1: 2, 2: 1}


class DreadFoeState(FoeState):
    shaken: bool = False
    has_joker: bool = False
    bennies: int = 0
    is_tricked: bool = False  # until its next turn
    is_unnerved: bool = False  # until its next attacks are made
    has_rolled_survival: bool = False
    is_regeneration_stopped: bool = False  # it has been wounded through its weakness

    def list_conditions(self) -> list[str]:
        flags = {"Shaken": self.shaken, "tricked": self.is_tricked, "unnerved": self.is_unnerved}
        return [name for name, is_set in flags.items() if is_set]


class FoeDefense(NamedTuple):
    melee_target: int
    ranged_target: int
    toughness: int
    is_resistant: bool
    weakness: tuple[str, ...]
    is_weakness_carried: bool
    trait_targets: tuple[int, int, int]  # against Agility, Smarts and Spirit


class MemberDefense(NamedTuple):
    parry: int
    ranged_target: int
    toughness: int
    is_guarding: bool


class Distraction(NamedTuple):
    is_test_of_will: bool
    has_raise: bool


class Hit(NamedTuple):
    """A successful attack by either side."""

    damage: DamageRoll = DamageRoll(0, 0)
    exploits_weakness: bool = False
    abilities: tuple[str, ...] = ()
    resist_modifier: int = 0
    distraction: Distraction | None = None


def has_defense(foe_state: DreadFoeState, foe: Foe, ability: str) -> bool:
    """Return whether the foe has `ability`, and no story has exposed it."""
    return ability in foe.abilities and not foe_state.is_exposed


def is_unafraid(foe: Foe) -> bool:
    return "fearless" in foe.abilities or "undead" in foe.abilities


def roll_foe_trait(
    context: RuleContext,
    foe_state: DreadFoeState,
    foe: Foe,
    purpose: str,
    die: TraitDie,
    modifier: int = 0,
    target: int = TARGET,
    max_raises: int = 0,
) -> int:
    """Roll `die` with the foe's Joker and wound modifiers, and return the successes."""
    profile = get_profile(foe)
    modifier += JOKER_BONUS * foe_state.has_joker
    if profile.health > 1 and "undead" not in foe.abilities:
        ignored_wounds = get_edge_level(profile.stats.edges, "nerves_of_steel")
        modifier -= max(0, profile.health - foe_state.health - ignored_wounds)
    roll = context.random_source.draw_outcome(
        roll_trait, die, profile.stats.wild_card, modifier, target, max_raises, 1
    )
    context.emit_combat_event("foe_roll", purpose=purpose, roll=roll)
    return roll.successes


def prepare_foe(context: RuleContext, foe_state: DreadFoeState, foe: Foe) -> None:
    profile = get_profile(foe)
    foe_state.health, foe_state.bennies = profile.health, profile.stats.bennies


def get_foe_defense(foe_state: DreadFoeState, foe: Foe, is_weakness_carried: bool) -> FoeDefense:
    profile = get_profile(foe)
    stats = profile.stats
    size_bonus = int(stats.size / 2)
    agility, smarts, spirit = (
        get_parry(die) + stats.wild_card for die in (stats.agility, stats.smarts, stats.spirit)
    )
    return FoeDefense(
        profile.parry - size_bonus - DISTRACTION_PENALTY * foe_state.is_tricked,
        TARGET - size_bonus + get_edge_level(stats.edges, "dodge"),
        profile.toughness,
        has_defense(foe_state, foe, "resistant"),
        foe.weakness,
        is_weakness_carried,
        (agility, smarts, spirit),
    )


def take_foe_hit(context: RuleContext, foe_state: DreadFoeState, foe: Foe, hit: Hit) -> None:
    if hit.distraction:
        _apply_distraction(context, foe_state, hit.distraction)
        return
    if not hit.damage.successes:
        is_resisted = not hit.exploits_weakness and has_defense(foe_state, foe, "resistant")
        context.emit_combat_event("foe_resists" if is_resisted else "no_harm")
        return
    is_ordinary = not hit.exploits_weakness
    if is_ordinary and has_defense(foe_state, foe, "invulnerable"):
        foe_state.shaken = True
        context.emit_combat_event("foe_invulnerable")
        return
    wounds = hit.damage.count_wounds("hardy" not in foe.abilities and foe_state.shaken)
    if is_ordinary and has_defense(foe_state, foe, "swarm"):
        wounds = min(wounds, 1)
    if wounds and not (wounds := wounds - _roll_soak(context, foe_state, foe, wounds)):
        foe_state.shaken = False
        context.emit_combat_event("foe_soaks")
        return
    if wounds >= foe_state.health and _roll_survival(context, foe_state, foe, is_ordinary):
        foe_state.health, foe_state.shaken = 1, True
        context.emit_combat_event("foe_survives")
        return
    if wounds and not is_ordinary and "regeneration" in foe.abilities:
        foe_state.is_regeneration_stopped = True
    wound_foe(foe_state, wounds)
    if not foe_state.is_defeated:
        context.emit_combat_event("foe_wounded" if wounds else "foe_shaken")


def _apply_distraction(context: RuleContext, foe_state: DreadFoeState, hit: Distraction) -> None:
    if hit.is_test_of_will:
        foe_state.is_unnerved = True
    else:
        foe_state.is_tricked = True
    context.emit_combat_event("foe_unnerved" if hit.is_test_of_will else "foe_tricked")
    if hit.has_raise:
        foe_state.shaken = True
        context.emit_combat_event("foe_shaken")


def _roll_soak(context: RuleContext, foe_state: DreadFoeState, foe: Foe, wounds: int) -> int:
    stats = get_profile(foe).stats
    if not (stats.bennies and foe_state.bennies):
        return 0
    _spend_benny(context, foe_state)
    bonus = ELAN_BONUS * ("elan" in stats.edges)
    return roll_foe_trait(context, foe_state, foe, "Soak", stats.vigor, bonus, TARGET, wounds - 1)


def _spend_benny(context: RuleContext, foe_state: DreadFoeState) -> None:
    foe_state.bennies -= 1
    context.emit_combat_event("foe_benny", left=foe_state.bennies)


def _roll_survival(
    context: RuleContext, foe_state: DreadFoeState, foe: Foe, is_ordinary: bool
) -> bool:
    """Once a fight, regeneration or Hard to Kill allows a Vigor roll against a final wound."""
    stats = get_profile(foe).stats
    regenerates = is_ordinary and has_defense(foe_state, foe, "regeneration")
    if not (regenerates or "hard_to_kill" in stats.edges) or foe_state.has_rolled_survival:
        return False
    foe_state.has_rolled_survival = True
    return roll_foe_trait(context, foe_state, foe, "to survive", stats.vigor) > 0


def wound_foe(foe_state: DreadFoeState, wounds: int) -> None:
    foe_state.health = max(0, foe_state.health - wounds)
    foe_state.shaken = True
    foe_state.is_defeated = not foe_state.health


def describe_attack(foe_state: DreadFoeState, foe: Foe) -> str:
    return describe_attacks((attack.name, attack.abilities) for attack in get_profile(foe).attacks)


def check_morale(context: RuleContext, foe_state: DreadFoeState, foe: Foe, loss_level: int) -> bool:
    """An Extra rolls Spirit. A Wild Card does so only if it is also wounded."""
    profile = get_profile(foe)
    if is_unafraid(foe) or (profile.stats.wild_card and foe_state.health == profile.health):
        return True
    bonus = MORALE_BONUS_BY_LOSS_LEVEL[loss_level]
    return roll_foe_trait(context, foe_state, foe, "morale", profile.stats.spirit, bonus) > 0


def begin_foe_turn(context: RuleContext, foe_state: DreadFoeState, foe: Foe, tag: bool) -> int:
    profile = get_profile(foe)
    stats = profile.stats
    foe_state.has_joker, foe_state.is_tricked = tag, False
    if foe_state.shaken:
        bonus = 2 * is_unafraid(foe) + 2 * ("combat_reflexes" in stats.edges)
        if not roll_foe_trait(context, foe_state, foe, "to recover", stats.spirit, bonus):
            if not (stats.bennies > 1 and foe_state.bennies > 1):  # the last is kept for Soak
                context.emit_combat_event("foe_reels")
                return 0
            _spend_benny(context, foe_state)
        foe_state.shaken = False
    return len(profile.attacks)


def roll_foe_attack(
    context: RuleContext,
    foe_state: DreadFoeState,
    foe: Foe,
    defense: MemberDefense,
    attack_index: int,
) -> Hit | None:
    profile = get_profile(foe)
    attack = (defense.is_guarding and profile.melee_fallback) or profile.attacks[attack_index]
    modifier = attack.modifier - DISTRACTION_PENALTY * foe_state.is_unnerved
    if attack_index == len(profile.attacks) - 1:
        foe_state.is_unnerved = False
    target = defense.ranged_target if attack.is_ranged else defense.parry
    context.combat_attack, purpose = attack.name, attack.name or "attack"
    successes = roll_foe_trait(context, foe_state, foe, purpose, attack.skill, modifier, target, 1)
    if not successes and "swarm" not in foe.abilities:
        return None
    bonus = JOKER_BONUS * foe_state.has_joker
    damage = context.random_source.draw_outcome(
        roll_damage, attack.damage, bonus, successes > 1, defense.toughness
    )
    context.emit_event("damage", damage=damage.total, toughness=defense.toughness)
    return Hit(damage, abilities=attack.abilities, resist_modifier=profile.stats.resist_modifier)


def regenerate_foe(context: RuleContext, foe_state: DreadFoeState, foe: Foe) -> None:
    """Roll Vigor at the end of a round: a success heals one wound, and a raise two."""
    profile = get_profile(foe)
    if not has_defense(foe_state, foe, "regeneration") or foe_state.is_regeneration_stopped:
        return
    if foe_state.health < profile.health and (
        healed := roll_foe_trait(
            context, foe_state, foe, "to regenerate", profile.stats.vigor, max_raises=1
        )
    ):
        foe_state.health = min(profile.health, foe_state.health + healed)
        context.emit_combat_event("foe_regenerates")
