"""A foe's `stability` table, the table for each `threat`, and the estimate of a foe's strength."""

from functools import lru_cache
from itertools import cycle
from math import log
from typing import Annotated

from msgspec import Meta, Struct

from lychgate.rule_sets.stability.character import BASE_HIT_THRESHOLD
from lychgate.rule_sets.stability.spends import DIE_SIDES, get_pass_probability
from lychgate.rules.combat.interface import ThreatEstimate
from lychgate.rules.types import Foe, get_rule_set_stats

DEFAULT_THREAT = 2
REGENERATION = 2
HARDY_HEALTH_DIVISOR = 3
_REFERENCE_DAMAGE = 3.5
_REFERENCE_SPEND = 1
_REFERENCE_ROUND_COUNT = 4
_DAMAGE_BY_ABILITY = {"paralysis": 4, "drain": 1, "poison": 2, "grab": 1}  # for each hit
_HEALTH_FACTOR_BY_ABILITY = {
    "resistant": 1.3, "swarm": 1.4, "invulnerable": 10, "hardy": 1.4, "regeneration": 1.25,
}  # fmt: skip
_MIN_PROBABILITY = 0.01  # keeps the estimate finite


class FoeStats(Struct, frozen=True, forbid_unknown_fields=True):
    health: Annotated[int, Meta(ge=1, le=200, description="It falls at 0.")] = 6
    hit_threshold: Annotated[int, Meta(ge=2, le=8, description="What an attack on it needs.")] = 3
    armor: Annotated[int, Meta(ge=0, le=10, description="Subtracted from each blow.")] = 0
    scuffling: Annotated[int, Meta(ge=0, le=60, description="The pool that it attacks from.")] = 4
    spends: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=10)], ...],
        Meta(min_length=1, max_length=10, description="Its spend on each attack, repeating."),
    ] = (1,)
    damage: Annotated[int, Meta(ge=-3, le=20, description="Added to the d6 of damage.")] = 0
    attacks: Annotated[int, Meta(ge=1, le=10, description="Attacks each round.")] = 1
    weapon: Annotated[str, Meta(max_length=40, description="Shown in the foe's intent.")] = ""


# Calibrated against watch-stability: see tests/rule_sets/stability/test_combat.py.
STATS_BY_THREAT = {
    1: FoeStats(health=5, scuffling=4),
    2: FoeStats(health=12, scuffling=8, spends=(2, 1), damage=1),
    3: FoeStats(health=24, hit_threshold=4, scuffling=16, spends=(2, 1), damage=2, attacks=2),
    4: FoeStats(health=29, hit_threshold=4, scuffling=20, spends=(2, 1), damage=2, attacks=2),
    5: FoeStats(health=30, hit_threshold=4, scuffling=24, spends=(2,), damage=4, attacks=2),
}


def get_foe_stats(foe: Foe) -> FoeStats:
    return get_rule_set_stats(foe, "stability") or STATS_BY_THREAT[foe.threat or DEFAULT_THREAT]


@lru_cache(maxsize=1024)
def list_foe_spends(stats: FoeStats) -> tuple[int, ...]:
    """Return the spend on each attack, until the pool is empty."""
    spends, points = [], stats.scuffling if any(stats.spends) else 0
    for spend in cycle(stats.spends):
        if not points:
            break
        spends.append(min(spend, points))
        points -= spends[-1]
    return tuple(spends)


def find_unused_foe_keys(foe: Foe) -> dict[str, str]:
    stats = get_foe_stats(foe)
    if not stats.scuffling and any(stats.spends) and stats.spends != FoeStats().spends:
        return {"spends": "scuffling = 0 leaves no points to spend"}
    return {}


def estimate_threat(foe: Foe) -> ThreatEstimate:
    stats = get_foe_stats(foe)
    attack_count = _REFERENCE_ROUND_COUNT * stats.attacks
    spends = (*list_foe_spends(stats), *[0] * attack_count)[:attack_count]
    hit_count = sum(get_pass_probability(spend, BASE_HIT_THRESHOLD) for spend in spends)
    damage = sum(max(1, face + 1 + stats.damage) for face in range(DIE_SIDES)) / DIE_SIDES
    damage += sum(_DAMAGE_BY_ABILITY.get(ability, 0) for ability in foe.abilities)

    health = stats.health + _REFERENCE_DAMAGE / 2  # on average, half of the last hit is wasted
    for ability in foe.abilities:
        health *= _HEALTH_FACTOR_BY_ABILITY.get(ability, 1)
    damage_taken = sum(max(0, face + 1 - stats.armor) for face in range(DIE_SIDES)) / DIE_SIDES
    damage_taken *= get_pass_probability(_REFERENCE_SPEND, stats.hit_threshold)
    return ThreatEstimate(
        damage * hit_count / _REFERENCE_ROUND_COUNT, health / max(_MIN_PROBABILITY, damage_taken)
    )


def estimate_threat_level(foe: Foe) -> int:
    """Return the `threat` whose derived numbers are nearest in strength to those of `foe`."""
    if get_rule_set_stats(foe, "stability") is None:
        return foe.threat or DEFAULT_THREAT
    strength = _estimate_log_strength(foe)
    return min(
        STATS_BY_THREAT,
        key=lambda level: abs(strength - _estimate_log_strength(Foe("", "", (), threat=level))),
    )


def _estimate_log_strength(foe: Foe) -> float:
    harm_per_round, attacks_to_defeat = estimate_threat(foe)
    return log(harm_per_round * attacks_to_defeat)
