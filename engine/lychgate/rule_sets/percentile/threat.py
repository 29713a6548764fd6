"""Estimates a foe's threat against a reference character, for target selection and `threat`."""

from math import log

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.foe_stats import DEFAULT_THREAT, STATS_BY_THREAT, get_foe_profile
from lychgate.rule_sets.percentile.member_attacks import (
    HARDY_DIVISOR,
    REGENERATION_PER_TURN,
    Hit,
    get_damage_taken,
)
from lychgate.rules.combat.interface import ThreatEstimate
from lychgate.rules.types import Foe, get_rule_set_stats

_REFERENCE_DAMAGE_ROLLS = range(1, 9)
_REFERENCE_HIT_PROBABILITY = 0.55
_REFERENCE_ATTACKS_PER_ROUND = 4
_UNOPPOSED_FRACTION = 0.7  # of successful attacks, those that a dodge of equal skill does not stop
_HIT_POINTS_BY_ABILITY = {"paralysis": 4, "drain": 1, "poison": 1, "grab": 1}  # for each hit
_MIN_DAMAGE_PER_ATTACK = 0.2  # keeps the estimate finite for a foe that takes no damage


def get_mean_damage(dice: Dice) -> float:
    """Return the mean of `dice`, or 1 if that is higher."""
    return max(1, dice.bonus + sum(sides + 1 for sides in dice.sides) / 2)


def estimate_threat(foe: Foe) -> ThreatEstimate:
    profile, harm = get_foe_profile(foe), 0.0
    for attack in profile.attacks:
        is_opposed = not attack.is_ranged and "swarm" not in foe.abilities
        hit_harm = get_mean_damage(attack.damage)
        hit_harm += sum(_HIT_POINTS_BY_ABILITY[ability] for ability in attack.abilities)
        harm += hit_harm * attack.skill / 100 * (_UNOPPOSED_FRACTION if is_opposed else 1)
    damage = sum(get_damage_taken(foe, Hit(roll, False), False) for roll in _REFERENCE_DAMAGE_ROLLS)
    hit_probability = _REFERENCE_HIT_PROBABILITY * (1 - _UNOPPOSED_FRACTION * profile.dodge / 100)
    net_damage = hit_probability * damage / len(_REFERENCE_DAMAGE_ROLLS)
    if "regeneration" in foe.abilities:
        net_damage -= REGENERATION_PER_TURN / _REFERENCE_ATTACKS_PER_ROUND
    hit_points = profile.hit_points * (1 + ("hardy" in foe.abilities) / HARDY_DIVISOR)
    return ThreatEstimate(harm, hit_points / max(net_damage, _MIN_DAMAGE_PER_ATTACK))


def estimate_threat_level(foe: Foe) -> int:
    """Return the `threat` whose derived numbers are nearest in strength to those of `foe`."""
    if get_rule_set_stats(foe, "percentile") is None:
        return foe.threat or DEFAULT_THREAT
    strength = _estimate_log_strength(foe)
    return min(
        STATS_BY_THREAT,
        key=lambda level: abs(strength - _estimate_log_strength(Foe("", "", (), threat=level))),
    )


def _estimate_log_strength(foe: Foe) -> float:
    harm_per_round, attacks_to_defeat = estimate_threat(foe)
    return log(harm_per_round * attacks_to_defeat)
