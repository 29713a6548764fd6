"""The orders of an old-school fight, with the ratings and needs from which advice follows."""

from functools import partial
from math import ceil

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import SanityCharacter, get_score_modifier
from lychgate.rule_sets.sanity.foe_defenses import SanityFoeState, get_foe_defense
from lychgate.rule_sets.sanity.foe_stats import get_foe_profile
from lychgate.rule_sets.sanity.member_attacks import HOLY_WATER_DICE
from lychgate.rule_sets.sanity.party_actions import (
    SPEECH_TARGET,
    apply_spell,
    can_cast,
    cast_spell,
    get_speech_dice,
)
from lychgate.rules.combat.interface import FULL_SCORE, UNADVISED, CombatAction
from lychgate.rules.combat.protective_actions import create_guard_action, create_keep_back_action
from lychgate.rules.context import RuleContext
from lychgate.rules.sheet_view import format_title
from lychgate.rules.types import Foe

_SPELL_RATING = 2 * FULL_SCORE
_CRITICAL_HIT_POINTS = 3


def rate_weapon(dice: Dice, attack_bonus: int) -> int:
    """Return a rating in proportion to the mean damage of an attack roll."""
    doubled_mean = dice.maximum + len(dice.sides) + dice.bonus
    return max(10, min(_SPELL_RATING - 1, doubled_mean * (10 + attack_bonus) * 4 // 5))


def rate_attack(member: SanityCharacter) -> int:
    dice = member.weapon + Dice(bonus=get_score_modifier(member.strength))
    return rate_weapon(dice, member.attack_bonus)


def rate_missile(member: SanityCharacter) -> int:
    return rate_weapon(member.missile, member.missile_bonus) if member.missile.maximum else 0


def rate_holy_water(member: SanityCharacter) -> int:
    return rate_weapon(HOLY_WATER_DICE, member.missile_bonus) if member.holy_water_left > 0 else 0


def rate_turning(member: SanityCharacter) -> int:
    """With `get_turning_need`, this advises turning a foe of no more hit dice than `level`."""
    if not member.can_turn_undead or member.has_turned_undead:
        return 0
    return (rate_attack(member) + 1) * member.level


def get_turning_need(foe_state: SanityFoeState, foe: Foe) -> int:
    if "undead" not in foe.abilities:
        return 0
    return ceil(FULL_SCORE / get_foe_profile(foe).hit_dice_count)


def get_holy_water_need(foe_state: SanityFoeState, foe: Foe) -> int:
    if not get_foe_defense(foe_state, foe, False).is_harmed_by_holy_water:
        return 0
    return get_attack_kind_need("holy", foe_state, foe)


def get_attack_kind_need(kind: str, foe_state: SanityFoeState, foe: Foe) -> int:
    """Return the need for a magic or holy attack, which is higher if weapons are resisted."""
    defense = get_foe_defense(foe_state, foe, False)
    if "invulnerable" in defense.protections and not defense.is_weak_to(kind):
        return UNADVISED
    return 2 * FULL_SCORE if defense.protections else FULL_SCORE


def rate_spell(spell: str, member: SanityCharacter) -> int:
    return _SPELL_RATING * can_cast(member, spell)


def rate_guard(member: SanityCharacter) -> int:
    return UNADVISED if member.injury > 0.25 else 5 * member.armor_class + 1


def get_cure_need(member: SanityCharacter, attacker_count: int) -> int:
    return FULL_SCORE if member.injury >= 0.5 else UNADVISED * (member.damage > 0)


def get_remove_fear_need(member: SanityCharacter, attacker_count: int) -> int:
    return FULL_SCORE if member.cowering else UNADVISED * (member.sanity < member.permanent_sanity)


def get_protection_need(member: SanityCharacter, attacker_count: int) -> int:
    if not member.can_act:
        return 0
    is_critical = member.damage and member.hit_points - member.damage <= _CRITICAL_HIT_POINTS
    return FULL_SCORE * attacker_count if is_critical and attacker_count else UNADVISED


def get_drag_need(member: SanityCharacter, attacker_count: int) -> int:
    return get_protection_need(member, attacker_count) if member.damage else 0


def get_rally_need(member: SanityCharacter, attacker_count: int) -> int:
    return FULL_SCORE // 2 * (member.cowering and not member.paralysed)


def roll_rally(context: RuleContext, member: SanityCharacter) -> bool | None:
    total = context.get_player_dice(member, "a rally").roll_dice(get_speech_dice(member))
    context.emit_combat_event("rallies" if total >= SPEECH_TARGET else "rally_fails")
    return True if total >= SPEECH_TARGET else None


def apply_rally(context: RuleContext, patient: SanityCharacter, effect: bool) -> None:
    patient.cowering = False


TURN_UNDEAD = CombatAction(
    "turn_undead",
    "turn undead, starting with {target}",
    rate_turning,
    get_need=get_turning_need,
    spreads=True,
)
ACTIONS = (
    CombatAction("attack", "attack {target}", rate_attack),
    CombatAction("shoot", "shoot at {target}", rate_missile),
    CombatAction(
        "magic_missile",
        "cast Magic Missile at {target}",
        partial(rate_spell, "magic_missile"),
        get_need=partial(get_attack_kind_need, "magic"),
    ),
    CombatAction(
        "holy_water", "throw holy water at {target}", rate_holy_water, get_need=get_holy_water_need
    ),
    TURN_UNDEAD,
    *(
        CombatAction(
            spell,
            f"cast {format_title(spell)} on {{target}}",
            partial(rate_spell, spell),
            "member",
            get_need,
            partial(cast_spell, spell),
            apply_spell,
        )
        for spell, get_need in (
            ("remove_fear", get_remove_fear_need),
            ("cure_light_wounds", get_cure_need),
        )
    ),
    create_keep_back_action(lambda member: FULL_SCORE, get_protection_need),
    create_guard_action(rate_guard, get_protection_need),
    CombatAction(
        "drag",
        "drag {target} clear",
        lambda member: FULL_SCORE // 2,
        "other",
        get_drag_need,
        protection="withdraw",
        start_event="drags",
    ),
    CombatAction(
        "rally",
        "rally {target}",
        lambda member: FULL_SCORE,
        "other",
        get_rally_need,
        roll_rally,
        apply_rally,
    ),
)
