"""Estimates a foe's threat against a reference character, for targeting and `threat`."""

from math import log, tanh

from lychgate.dice.notation import Dice
from lychgate.rule_sets.dread.character import (
    D6,
    MAX_WOUNDS,
    TARGET,
    get_parry,
    get_toughness,
)
from lychgate.rule_sets.dread.foe_profile import get_profile
from lychgate.rule_sets.dread.foe_rules import RESISTANCE_PENALTY
from lychgate.rule_sets.dread.foe_stats import STATS_BY_THREAT
from lychgate.rule_sets.dread.rolls import RAISE_STEP, get_successes_probability
from lychgate.rules.combat.interface import ThreatEstimate
from lychgate.rules.types import Foe

_REFERENCE_PARRY = get_parry(D6)
_REFERENCE_TOUGHNESS = get_toughness(D6, 0)
_REFERENCE_DAMAGE = D6 + D6
_SHAKEN_WEIGHT = 0.5  # in wounds
_DAMAGE_SPREAD = 5  # fits the tail of two acing dice
_AFFLICTION_WEIGHT = 0.4  # in wounds for each hit
_BENNY_WEIGHT = 0.7  # in wounds soaked
_DURABILITY_FACTORS = {"invulnerable": 10, "regeneration": 1.5, "hardy": 1.2, "swarm": 1.2}


def estimate_threat(foe: Foe) -> ThreatEstimate:
    profile = get_profile(foe)
    stats, harm = profile.stats, 0.0
    for attack in profile.attacks:
        target = TARGET if attack.is_ranged else _REFERENCE_PARRY
        parameters = attack.skill, stats.wild_card, attack.modifier, target, 0
        probability = 1 if "swarm" in foe.abilities else get_successes_probability(parameters)
        wounds = _estimate_wounds(attack.damage, _REFERENCE_TOUGHNESS, MAX_WOUNDS + 1)
        harm += probability * (wounds + _AFFLICTION_WEIGHT * len(attack.abilities))

    # The reference party is half guns, which ignore Parry, and half hand weapons.
    targets = TARGET, profile.parry
    hit_probability = (
        sum(get_successes_probability((D6, True, 0, number, 0)) for number in targets) / 2
    )
    toughness = profile.toughness + RESISTANCE_PENALTY * ("resistant" in foe.abilities)
    wounds = _estimate_wounds(_REFERENCE_DAMAGE, toughness, profile.health)
    attack_count = (profile.health + _BENNY_WEIGHT * stats.bennies) / (hit_probability * wounds)
    for ability in foe.abilities:
        attack_count *= _DURABILITY_FACTORS.get(ability, 1)
    return ThreatEstimate(harm, attack_count)


def estimate_threat_level(foe: Foe) -> int:
    """Return the `threat` whose derived foe is nearest in strength to `foe`."""
    strength = _get_log_strength(foe)
    return min(
        STATS_BY_THREAT,
        key=lambda level: abs(_get_log_strength(Foe("", "", (), threat=level)) - strength),
    )


def _get_log_strength(foe: Foe) -> float:
    harm, attack_count = estimate_threat(foe)
    return log(1 + harm * attack_count)


def _estimate_wounds(dice: Dice, toughness: int, max_wounds: int) -> float:
    """Approximate the mean wounds from one hit, with a logistic curve for the damage roll."""
    mean = dice.bonus + sum(sides * (sides + 1) / (2 * (sides - 1)) for sides in dice.sides)
    shaken_probability, *wounds = (
        (1 + tanh((mean - toughness - RAISE_STEP * count) / _DAMAGE_SPREAD)) / 2
        for count in range(max_wounds + 1)
    )
    return _SHAKEN_WEIGHT * shaken_probability + sum(wounds)
