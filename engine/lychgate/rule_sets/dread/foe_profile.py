"""`FoeProfile`: a foe's final numbers, from its table or `threat`, abilities and Edges."""

from functools import lru_cache
from typing import NamedTuple, get_args

from lychgate.dice.notation import Dice
from lychgate.rule_sets.dread.character import (
    GUN_DAMAGE,
    MAX_WOUNDS,
    TraitDie,
    get_parry,
    get_total_damage,
    get_toughness,
)
from lychgate.rule_sets.dread.edges import MARKSMAN_BONUS, get_edge_level, get_multi_attack_modifier
from lychgate.rule_sets.dread.foe_stats import AttackAbility, FoeAttack, FoeStats, derive_stats
from lychgate.rules.types import Foe, get_rule_set_stats

DEFAULT_THREAT = 2
UNDEAD_TOUGHNESS_BONUS = 2


class Attack(NamedTuple):
    name: str
    skill: TraitDie
    modifier: int
    damage: Dice
    is_ranged: bool
    abilities: tuple[AttackAbility, ...]


class FoeProfile(NamedTuple):
    stats: FoeStats
    health: int  # the number of wounds that defeats it
    parry: int
    toughness: int
    attacks: tuple[Attack, ...]  # one element for each attack of a turn
    melee_fallback: Attack | None  # a shooter with no attack list uses it against a guard


@lru_cache(maxsize=1024)
def get_profile(foe: Foe) -> FoeProfile:
    stats = get_rule_set_stats(foe, "dread") or derive_stats(
        foe.threat or DEFAULT_THREAT, foe.abilities
    )
    toughness_bonus = stats.armor + stats.size + ("brawny" in stats.edges)
    toughness_bonus += UNDEAD_TOUGHNESS_BONUS * ("undead" in foe.abilities)
    listed, melee_fallback = stats.attacks, None
    if isinstance(listed, int):
        is_ranged = bool(stats.shooting.sides)
        listed = (FoeAttack("a gun" if is_ranged else "", count=listed, ranged=is_ranged),)
    # An ability that no attack names belongs to all of them.
    shared = set[str](foe.abilities) - {attack.ability for attack in listed}
    attacks = [
        _build_attack(stats, attack, shared) for attack in listed for _ in range(attack.count)
    ]
    if isinstance(stats.attacks, int) and stats.shooting.sides:
        melee_fallback = _build_attack(stats, FoeAttack(), shared)._replace(damage=stats.strength)
    melee_attacks = [attack for attack in attacks if not attack.is_ranged]
    if melee_attacks and (frenzy_level := get_edge_level(stats.edges, "frenzy")):
        modifier = get_multi_attack_modifier(frenzy_level)
        attacks = [
            attack if attack.is_ranged else attack._replace(modifier=modifier)
            for attack in (*attacks, melee_attacks[0])
        ]
    return FoeProfile(
        stats,
        MAX_WOUNDS + 1 if stats.wild_card else 1 + ("swarm" in foe.abilities),
        stats.parry or get_parry(stats.fighting) + get_edge_level(stats.edges, "block"),
        stats.toughness or get_toughness(stats.vigor, toughness_bonus),
        tuple(attacks),
        melee_fallback,
    )


def _build_attack(stats: FoeStats, attack: FoeAttack, shared_abilities: set[str]) -> Attack:
    dice = attack.damage or stats.damage or (GUN_DAMAGE if attack.ranged else Dice())
    return Attack(
        attack.name,
        stats.shooting if attack.ranged and stats.shooting.sides else stats.fighting,
        MARKSMAN_BONUS * (attack.ranged and "marksman" in stats.edges),
        get_total_damage(dice, stats.strength, not attack.ranged and not attack.damage),
        attack.ranged,
        tuple(
            ability
            for ability in get_args(AttackAbility)
            if ability == attack.ability or ability in shared_abilities
        ),
    )
