"""A foe's attacks, and the effects of paralysis, drain, poison and grab on a member."""

from typing import NamedTuple

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import SanityCharacter
from lychgate.rule_sets.sanity.checks import roll_skill_check
from lychgate.rule_sets.sanity.foe_defenses import Hit, SanityFoeState
from lychgate.rule_sets.sanity.foe_stats import Attack, get_foe_profile
from lychgate.rule_sets.sanity.health import apply_damage
from lychgate.rule_sets.sanity.rolls import roll_d20, roll_saving_throw
from lychgate.rules.combat.foe_summary import describe_attacks
from lychgate.rules.common_rules import kill_member
from lychgate.rules.context import RuleContext
from lychgate.rules.types import FAILURE, Foe, SkillCheck

GUARD_ARMOR_BONUS = 4
GRABBED_ARMOR_PENALTY = 4
SWARM_TARGET_ARMOR_CLASS = 10
POISON_DICE = Dice(6)
DRAIN_DICE = Dice(4)
_ESCAPE_CHECK = SkillCheck("strength", difficulty="hard")


class MemberDefense(NamedTuple):
    armor_class: int
    is_guarding: bool
    max_hit_points: int  # the bound on a damage roll


def get_next_attacks(foe_state: SanityFoeState, foe: Foe) -> tuple[Attack, ...]:
    """Return the attacks of the turn that the foe has yet to begin."""
    profile = get_foe_profile(foe)
    return profile.later_attacks if foe_state.turn_count else profile.opening_attacks


def begin_attacks(foe_state: SanityFoeState, foe: Foe) -> int:
    """Count the turn, and return its number of attacks."""
    profile, attacks = get_foe_profile(foe), get_next_attacks(foe_state, foe)
    if profile.opening_attacks != profile.later_attacks:
        foe_state.turn_count = min(2, foe_state.turn_count + 1)
    return len(attacks)


def describe_attack(foe_state: SanityFoeState, foe: Foe) -> str:
    return describe_attacks(
        (attack.name or ("a shot" if attack.is_ranged else ""), attack.abilities)
        for attack in get_next_attacks(foe_state, foe)
    )


def get_defense(member: SanityCharacter, is_guarding: bool) -> MemberDefense | None:
    if not member.is_present:
        return None
    armor_class = member.armor_class - GRABBED_ARMOR_PENALTY * member.is_grabbed
    return MemberDefense(armor_class, is_guarding, member.hit_points)


def roll_foe_attack(
    context: RuleContext,
    foe_state: SanityFoeState,
    foe: Foe,
    defense: MemberDefense,
    attack_index: int,
) -> Hit | None:
    profile, random_source = get_foe_profile(foe), context.random_source
    attacks = profile.later_attacks if foe_state.turn_count > 1 else profile.opening_attacks
    attack, armor_class = attacks[attack_index], defense.armor_class
    if "swarm" in foe.abilities:
        armor_class = min(armor_class, SWARM_TARGET_ARMOR_CLASS)
    if defense.is_guarding and not attack.is_ranged:
        armor_class += GUARD_ARMOR_BONUS
    context.combat_attack = attack.name
    roll = random_source.draw_outcome(roll_d20, profile.attack_bonus, armor_class)
    context.emit_combat_event("foe_roll", purpose=attack.name or "attack", roll=roll)
    if not roll.result:
        return None
    damage = random_source.roll_total(attack.damage, defense.max_hit_points)
    return Hit(max(1, damage), attack.abilities)


def take_hit(context: RuleContext, member: SanityCharacter, hit: Hit) -> None:
    apply_damage(context, member, hit.damage, "foe_hits", context.combat_foe)
    for ability in hit.abilities:
        context.queue_rule(_RULE_BY_ABILITY[ability], member)


def resist_paralysis(context: RuleContext, member: SanityCharacter) -> None:
    if member.is_present and not member.paralysed:
        member.paralysed = not roll_saving_throw(context, member, "paralysis")
        context.emit_event("paralysed" if member.paralysed else "shakes_off_paralysis", member)


def resist_poison(context: RuleContext, member: SanityCharacter) -> None:
    if not member.is_present:
        return
    if roll_saving_throw(context, member, "poison"):
        context.emit_event("resists", member, hardship="poison")
    else:
        context.queue_rule(roll_extra_damage, member, POISON_DICE, "takes_poison")


def resist_drain(context: RuleContext, member: SanityCharacter) -> None:
    if not member.is_present:
        return
    if roll_saving_throw(context, member, "drain"):
        context.emit_event("resists_drain", member)
    elif member.drained_levels < member.level:
        member.drained_levels += 1  # `level` is unchanged, so it stays within its bounds
        context.queue_rule(roll_extra_damage, member, DRAIN_DICE, "loses_level")
    else:
        context.emit_event("loses_last_level", member)
        kill_member(context, member, "dies")


def roll_extra_damage(
    context: RuleContext, member: SanityCharacter, dice: Dice, event: str
) -> None:
    apply_damage(context, member, context.random_source.roll_dice(dice), event)


def apply_grab(context: RuleContext, member: SanityCharacter) -> None:
    if member.can_act and not member.is_grabbed:
        member.is_grabbed = True
        context.emit_event("is_held", member)


def escape_grab(context: RuleContext, member: SanityCharacter) -> bool:
    """End a grab. Return whether the member keeps their turn."""
    member.is_grabbed = False
    keeps_turn = roll_skill_check(context, member, _ESCAPE_CHECK) != FAILURE
    context.emit_event("escapes_hold" if keeps_turn else "escapes_hold_slowly", member)
    return keeps_turn


_RULE_BY_ABILITY = {
    "paralysis": resist_paralysis,
    "drain": resist_drain,
    "poison": resist_poison,
    "grab": apply_grab,
}
