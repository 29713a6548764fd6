"""The orders of a percentile fight, with the ratings and needs from which advice follows."""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rule_sets.percentile.fear import end_bout
from lychgate.rule_sets.percentile.health import apply_first_aid, roll_first_aid
from lychgate.rule_sets.percentile.member_attacks import PercentileFoeState
from lychgate.rule_sets.percentile.rolls import roll_under
from lychgate.rule_sets.percentile.threat import get_mean_damage
from lychgate.rules.combat.interface import FULL_SCORE, UNADVISED, CombatAction
from lychgate.rules.combat.protective_actions import create_guard_action, create_keep_back_action
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

_CRITICAL_HIT_POINTS = 3
_REFERENCE_ATTACK = 50 * 4  # skill times mean damage, for a rating of FULL_SCORE


def _rate_weapon(skill_value: int, dice: Dice) -> int:
    return max(10, round(FULL_SCORE * skill_value * get_mean_damage(dice) / _REFERENCE_ATTACK))


def rate_attack(member: PercentileCharacter) -> int:
    return _rate_weapon(member.fighting_skill, member.melee_damage)


def rate_shot(member: PercentileCharacter) -> int:
    return _rate_weapon(member.firearms_skill, member.firearm) if member.can_shoot else 0


def get_shot_need(foe_state: PercentileFoeState, foe: Foe) -> int:
    """A shot cannot be dodged, and does half damage to the undead."""
    is_halved = "undead" in foe.abilities and "resistant" not in foe.abilities
    return 60 if is_halved and not foe_state.is_exposed else 120


def rate_guard(member: PercentileCharacter) -> int:
    return FULL_SCORE if member.can_risk_injury else UNADVISED


def get_protection_need(member: PercentileCharacter, attacker_count: int) -> int:
    if not member.can_act:
        return 0
    is_critical = member.damage and member.hit_points_left <= _CRITICAL_HIT_POINTS
    is_at_risk = is_critical and member.major_wound and attacker_count
    return 2 * FULL_SCORE if is_at_risk else UNADVISED


def get_first_aid_need(member: PercentileCharacter, attacker_count: int) -> int:
    return 6 * FULL_SCORE if member.is_dying else FULL_SCORE * member.is_unconscious


def get_rally_need(member: PercentileCharacter, attacker_count: int) -> int:
    if not member.is_in_bout or member.is_unconscious:
        return 0
    return 2 * FULL_SCORE if member.bout == "stupor" else UNADVISED


def get_rally_skill(member: PercentileCharacter) -> int:
    return member.get_skill_value("persuasion", member.appearance)


def rate_rally(member: PercentileCharacter) -> int:
    return 0 if member.is_in_bout else get_rally_skill(member)


def roll_rally(context: RuleContext, member: PercentileCharacter) -> bool | None:
    is_success = roll_under(context, member, "persuasion", get_rally_skill(member))
    context.emit_combat_event("rallies" if is_success else "rally_fails")
    return is_success or None


def apply_rally(context: RuleContext, patient: PercentileCharacter, is_success: bool) -> None:
    end_bout(context, patient)


ACTIONS = (
    CombatAction("attack", "attack {target}", rate_attack),
    CombatAction("shoot", "shoot at {target}", rate_shot, get_need=get_shot_need),
    CombatAction(
        "first_aid",
        "give first aid to {target}",
        lambda member: member.healing_skill,
        "other",
        get_first_aid_need,
        roll_first_aid,
        apply_first_aid,
    ),
    create_keep_back_action(lambda member: FULL_SCORE, get_protection_need),
    create_guard_action(rate_guard, get_protection_need),
    CombatAction(
        "rally", "rally {target}", rate_rally, "other", get_rally_need, roll_rally, apply_rally
    ),
)
