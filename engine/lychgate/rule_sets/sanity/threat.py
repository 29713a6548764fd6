"""Estimates a foe's threat against a reference character, for target selection and `threat`."""

from math import log

from lychgate.dice.enumeration import get_probability
from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.foe_attacks import SWARM_TARGET_ARMOR_CLASS
from lychgate.rule_sets.sanity.foe_defenses import HARDY_HIT_POINTS_PER_DIE
from lychgate.rule_sets.sanity.foe_stats import (
    DEFAULT_THREAT,
    STATS_BY_THREAT,
    Attack,
    get_foe_profile,
)
from lychgate.rule_sets.sanity.rolls import roll_d20
from lychgate.rules.combat.interface import ThreatEstimate
from lychgate.rules.types import Foe, get_rule_set_stats

_REFERENCE_ARMOR_CLASS = 13
_REFERENCE_ATTACK_BONUS = 2
_REFERENCE_DAMAGE = 4
_REFERENCE_ATTACKS_PER_ROUND = 4
_HIT_POINTS_BY_ABILITY = {"paralysis": 4, "drain": 2, "poison": 2, "grab": 1}  # for each hit
_DAMAGE_FACTOR_BY_ABILITY = {"resistant": 0.6, "swarm": 0.7, "invulnerable": 0.1}
_MIN_HIT_PROBABILITY = 0.01  # keeps the estimate finite for a foe that cannot be hit
_MIN_NET_DAMAGE_FRACTION = 0.25  # the same, for one that regenerates faster than it is harmed


def estimate_threat(foe: Foe) -> ThreatEstimate:
    profile = get_foe_profile(foe)
    armor_class = SWARM_TARGET_ARMOR_CLASS if "swarm" in foe.abilities else _REFERENCE_ARMOR_CLASS
    opening_harm, later_harm = (
        sum(map(_estimate_hit_harm, attacks))
        for attacks in (profile.opening_attacks, profile.later_attacks)
    )
    harm = (opening_harm + 2 * later_harm) / 3
    harm *= _get_hit_probability(profile.attack_bonus, armor_class)

    # On average, half of the last hit is wasted.
    hit_points = _get_mean(profile.hit_point_dice) + _REFERENCE_DAMAGE / 2
    if "hardy" in foe.abilities:
        hit_points += HARDY_HIT_POINTS_PER_DIE * profile.hit_dice_count + _REFERENCE_DAMAGE / 2
    damage = _REFERENCE_DAMAGE * _get_hit_probability(_REFERENCE_ATTACK_BONUS, profile.armor_class)
    for ability in foe.abilities:
        damage *= _DAMAGE_FACTOR_BY_ABILITY.get(ability, 1)
    net_damage = damage - profile.regeneration / _REFERENCE_ATTACKS_PER_ROUND
    return ThreatEstimate(harm, hit_points / max(net_damage, _MIN_NET_DAMAGE_FRACTION * damage))


def estimate_threat_level(foe: Foe) -> int:
    """Return the `threat` whose derived numbers are nearest in strength to those of `foe`."""
    if get_rule_set_stats(foe, "sanity") is None:
        return foe.threat or DEFAULT_THREAT
    strength = _estimate_log_strength(foe)
    return min(
        STATS_BY_THREAT,
        key=lambda level: abs(strength - _estimate_log_strength(Foe("", "", (), threat=level))),
    )


def _estimate_log_strength(foe: Foe) -> float:
    harm_per_round, attacks_to_defeat = estimate_threat(foe)
    return log(harm_per_round * attacks_to_defeat)


def _estimate_hit_harm(attack: Attack) -> float:
    return _get_mean(attack.damage) + sum(_HIT_POINTS_BY_ABILITY[name] for name in attack.abilities)


def _get_mean(dice: Dice) -> float:
    """Return the mean of `dice`, or 1 if that is higher."""
    return max(1, dice.bonus + sum(sides + 1 for sides in dice.sides) / 2)


def _get_hit_probability(bonus: int, armor_class: int) -> float:
    probability = get_probability(lambda roll: bool(roll.result), roll_d20, bonus, armor_class)
    return max(_MIN_HIT_PROBABILITY, probability)
