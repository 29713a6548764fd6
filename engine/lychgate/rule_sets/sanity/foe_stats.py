"""A foe's `sanity` table, and the `FoeProfile` that the rules read.

A profile combines that table, or the one for the foe's `threat`, with its neutral abilities.
"""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta, Struct

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import MAX_HIT_POINTS
from lychgate.rules.types import Foe, get_rule_set_stats

HIT_DIE = 8
MAX_HIT_DICE = 30
MAX_ATTACK_COUNT = 10
DEFAULT_THREAT = 2
_DEFAULT_DAMAGE = Dice(6)
_DEFAULT_MORALE = 8
_UNDEAD_MORALE = 12
_DEFAULT_REGENERATION = 3
_HIT_DICE_PATTERN = re.compile(r"([0-9]{1,2})([+-][0-9]{1,2})?")

AttackAbility = Literal["paralysis", "drain", "poison", "grab"]
AttackCount = Annotated[int, Meta(ge=1, le=MAX_ATTACK_COUNT)]


def parse_hit_dice(hit_dice: int | str) -> tuple[int, int]:
    """Return the count and the bonus of a value such as 2, "6+3" or "1-1"."""
    match = _HIT_DICE_PATTERN.fullmatch(str(hit_dice).replace(" ", "").replace("−", "-"))
    if not match or not 1 <= int(match[1]) <= MAX_HIT_DICE:
        raise ValueError(
            f'hit_dice = "{str(hit_dice)[:40]}" must be a number from 1 to {MAX_HIT_DICE}, '
            'with an optional bonus, such as 2, "6+3" or "1-1"'
        )
    return int(match[1]), int(match[2] or 0)


class AttackStats(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=40, description="Shown in the foe's intent.")] = ""
    damage: Annotated[Dice | None, Meta(description="Default: the foe's damage.")] = None
    count: Annotated[AttackCount, Meta(description="Times each round.")] = 1
    ability: Annotated[AttackAbility | None, Meta(description="The effect of a hit.")] = None
    ranged: Annotated[bool, Meta(description="Made from a distance.")] = False


class FoeStats(Struct, frozen=True, forbid_unknown_fields=True):
    hit_dice: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_HIT_DICE)] | str,
        Meta(description='d8s of hit points, and to hit: 2, or "6+3".'),
    ] = 1
    hit_points: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_HIT_POINTS)] | None,
        Meta(description="Default: a roll of the hit dice."),
    ] = None
    armor_class: Annotated[int, Meta(ge=0, le=30, description="Ascending.")] = 10
    damage: Annotated[Dice | None, Meta(description="For each attack. Default: 1d6.")] = None
    attacks: Annotated[
        AttackCount | Annotated[tuple[AttackStats, ...], Meta(min_length=1)],
        Meta(description="Attacks each round: a number, or a list."),
    ] = 1
    morale: Annotated[
        Annotated[int, Meta(ge=2, le=12)] | None,
        Meta(description="12 never runs. Default: 8, or 12 if undead."),
    ] = None
    paralysis: Annotated[bool, Meta(description="A hit paralyses unless saved against.")] = False
    regeneration: Annotated[
        Annotated[int, Meta(ge=1, le=30)] | None, Meta(description="Hit points regained each turn.")
    ] = None

    def __post_init__(self) -> None:
        parse_hit_dice(self.hit_dice)
        if isinstance(self.attacks, int):
            return
        if (total_count := sum(attack.count for attack in self.attacks)) > MAX_ATTACK_COUNT:
            raise ValueError(f"attacks has {total_count} in all; the limit is {MAX_ATTACK_COUNT}")
        if self.damage and all(attack.damage for attack in self.attacks):
            raise ValueError(
                f'damage = "{self.damage}" is unused, as each entry of attacks has its own damage'
            )


class Attack(NamedTuple):
    name: str
    damage: Dice
    abilities: tuple[AttackAbility, ...]
    is_ranged: bool


class FoeProfile(NamedTuple):
    hit_dice_count: int
    hit_point_dice: Dice
    attack_bonus: int
    armor_class: int
    morale: int
    regeneration: int
    # One element for each attack roll. They differ only if it has ranged and melee attacks.
    opening_attacks: tuple[Attack, ...]
    later_attacks: tuple[Attack, ...]


# Calibrated against watch-sanity: see tests/rule_sets/sanity/test_threat.py.
STATS_BY_THREAT = {
    1: FoeStats(hit_dice=2, armor_class=12, damage=Dice(6)),
    2: FoeStats(hit_dice=4, armor_class=13, damage=Dice(4), attacks=2),
    3: FoeStats(hit_dice="5+1", armor_class=14, damage=Dice(6), attacks=2),
    4: FoeStats(hit_dice="6+3", armor_class=14, damage=Dice(6), attacks=2),
    5: FoeStats(hit_dice="7+2", armor_class=15, damage=Dice(8), attacks=2),
}


def find_unused_foe_keys(foe: Foe) -> dict[str, str]:
    stats = get_rule_set_stats(foe, "sanity")
    # Morale 12 agrees with "fearless": neither ever runs.
    if stats and stats.morale not in (None, _UNDEAD_MORALE) and "fearless" in foe.abilities:
        return {"morale": 'a "fearless" foe never checks morale'}
    return {}


@lru_cache(maxsize=1024)
def get_foe_profile(foe: Foe) -> FoeProfile:
    stats = get_rule_set_stats(foe, "sanity") or STATS_BY_THREAT[foe.threat or DEFAULT_THREAT]
    count, bonus = parse_hit_dice(stats.hit_dice)
    attacks = _expand_attacks(stats, foe)
    return FoeProfile(
        hit_dice_count=count,
        hit_point_dice=(
            Dice(bonus=stats.hit_points)
            if stats.hit_points
            else Dice(*[HIT_DIE] * count, bonus=bonus)
        ),
        attack_bonus=count + (bonus > 0) - (bonus < 0),
        armor_class=stats.armor_class,
        morale=stats.morale or (_UNDEAD_MORALE if "undead" in foe.abilities else _DEFAULT_MORALE),
        regeneration=stats.regeneration
        or _DEFAULT_REGENERATION * ("regeneration" in foe.abilities),
        opening_attacks=tuple(attack for attack in attacks if attack.is_ranged) or attacks,
        later_attacks=tuple(attack for attack in attacks if not attack.is_ranged) or attacks,
    )


def _expand_attacks(stats: FoeStats, foe: Foe) -> tuple[Attack, ...]:
    """A foe's own attack ability applies to every attack, unless some attack names it."""
    entries = (
        (AttackStats(count=stats.attacks),) if isinstance(stats.attacks, int) else stats.attacks
    )
    shared_abilities = {*foe.abilities} - {entry.ability for entry in entries}
    if stats.paralysis:
        shared_abilities.add("paralysis")
    return tuple(
        Attack(
            " ".join(entry.name.split()),
            entry.damage or stats.damage or _DEFAULT_DAMAGE,
            tuple(
                ability
                for ability in get_args(AttackAbility)
                if ability in shared_abilities or ability == entry.ability
            ),
            entry.ranged,
        )
        for entry in entries
        for _ in range(entry.count)
    )
