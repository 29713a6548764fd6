"""A foe's attack, the member's dodge or counterattack, and paralysis, drain, poison and grab."""

from typing import NamedTuple

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rule_sets.percentile.checks import mark_skill
from lychgate.rule_sets.percentile.fear import lose_sanity
from lychgate.rule_sets.percentile.foe_stats import Attack, get_foe_profile
from lychgate.rule_sets.percentile.health import apply_damage, roll_constitution
from lychgate.rule_sets.percentile.member_attacks import (
    Hit,
    PercentileFoeState,
    get_combat_roll_spec,
    has_weapon_kind,
    list_weaknesses,
    roll_damage,
)
from lychgate.rule_sets.percentile.rolls import (
    ALL_GRADES,
    EXTREME,
    FAILED,
    RollSpec,
    roll_d100,
    roll_under,
)
from lychgate.rules.combat.foe_summary import describe_attacks
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

POISON_DICE = Dice(4)
DRAIN_DICE = Dice(3)


class MemberDefense(NamedTuple):
    fights_back: bool


class FoeAttackRoll(NamedTuple):
    attack: Attack
    grade: int  # FAILED only if the member fights back, as they may then still hit
    is_opposed: bool
    weakness: tuple[str, ...]  # for a counterattack


def describe_attack(foe_state: PercentileFoeState, foe: Foe) -> str:
    return describe_attacks(
        (attack.name or ("a shot" if attack.is_ranged else ""), attack.abilities)
        for attack in get_foe_profile(foe).attacks
    )


def get_defense(member: PercentileCharacter, is_guarding: bool) -> MemberDefense | None:
    return MemberDefense(member.fights_back) if member.can_act else None


def roll_foe_attack(
    context: RuleContext,
    foe_state: PercentileFoeState,
    foe: Foe,
    defense: MemberDefense,
    attack_index: int,
) -> FoeAttackRoll | None:
    attack = get_foe_profile(foe).attacks[attack_index]
    context.combat_attack = attack.name
    roll = roll_d100(context, None, attack.name or "attack", RollSpec(attack.skill), ALL_GRADES)
    is_opposed = not attack.is_ranged and "swarm" not in foe.abilities
    if not roll.is_success and not (is_opposed and defense.fights_back):
        return None
    return FoeAttackRoll(attack, max(FAILED, roll.grade), is_opposed, list_weaknesses(foe))


def take_hit(context: RuleContext, member: PercentileCharacter, hit: FoeAttackRoll) -> Hit | None:
    """Oppose `hit`. A dodge wins a tie, and fighting back loses it."""
    if hit.is_opposed:
        fights_back = member.fights_back
        skill = "fighting" if fights_back else "dodge"
        value = member.fighting_skill if fights_back else member.dodge_skill
        winning_grade = hit.grade + fights_back
        spec, purpose = (
            get_combat_roll_spec(member, value),
            "fighting back" if fights_back else skill,
        )
        if roll_d100(context, member, purpose, spec, (winning_grade,)).grade >= winning_grade:
            mark_skill(context, member, skill)
            context.emit_combat_event("fights_back" if fights_back else "dodges")
            if not fights_back:
                return None
            damage = roll_damage(context, member, member.melee_damage)
            return Hit(damage, has_weapon_kind(member, hit.weakness))
    if hit.grade == FAILED:
        context.emit_combat_event("foe_misses")
    else:
        context.queue_rule(roll_blow, member, hit.attack, hit.grade >= EXTREME)
    return None


def roll_blow(
    context: RuleContext, member: PercentileCharacter, attack: Attack, is_extreme: bool
) -> None:
    damage = attack.damage.maximum
    if damage and not is_extreme:
        limit = member.hit_points + member.armor
        damage = max(1, context.random_source.roll_total(attack.damage, limit))
    if damage > member.armor:
        apply_damage(context, member, damage - member.armor, "foe_hits")
    elif damage:
        context.emit_combat_event("armor_holds")
        return
    else:
        context.emit_combat_event("foe_touches")
    for ability in attack.abilities:
        context.queue_rule(_RULE_BY_ABILITY[ability], member)


def resist_paralysis(context: RuleContext, member: PercentileCharacter) -> None:
    if member.can_act:
        member.is_paralysed = not roll_constitution(context, member, "paralysis")
        context.emit_event("paralysed" if member.is_paralysed else "resists_paralysis", member)


def resist_poison(context: RuleContext, member: PercentileCharacter) -> None:
    if not member.is_present or member.is_unconscious:
        return
    if roll_constitution(context, member, "poison"):
        context.emit_event("resists", member, hardship="poison")
    else:
        apply_damage(context, member, context.random_source.roll_dice(POISON_DICE), "takes_poison")


def resist_drain(context: RuleContext, member: PercentileCharacter) -> None:
    if not member.is_present or member.is_unconscious:
        return
    if roll_under(context, member, "Power against the drain", member.power):
        context.emit_event("resists_drain", member)
    else:
        context.emit_event("drained", member)
        context.queue_rule(lose_sanity, member, context.random_source.roll_dice(DRAIN_DICE))


def apply_grab(context: RuleContext, member: PercentileCharacter) -> None:
    if member.can_act and not member.is_grabbed:
        member.is_grabbed = True
        context.emit_event("is_held", member)


def escape_grab(context: RuleContext, member: PercentileCharacter) -> bool:
    """End a grab. Return whether the member keeps their turn."""
    member.is_grabbed = False
    keeps_turn = roll_under(context, member, "Strength against the grip", member.strength)
    context.emit_event("escapes_hold" if keeps_turn else "escapes_hold_slowly", member)
    return keeps_turn


_RULE_BY_ABILITY = {
    "paralysis": resist_paralysis,
    "drain": resist_drain,
    "poison": resist_poison,
    "grab": apply_grab,
}
