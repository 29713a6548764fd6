"""A foe's `percentile` table, and the `FoeProfile` that the rules read.

A profile combines that table with the foe's neutral abilities. A key that the table omits takes
its value from the foe's `threat`.
"""

from functools import lru_cache
from math import prod
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import MAX_PERCENTAGE, MAX_WEAPON_DAMAGE
from lychgate.rule_sets.percentile.loss import HorrorStats, SanityLoss, estimate_severity
from lychgate.rules.types import Foe, Horror, get_rule_set_stats
from lychgate.text_format import capitalize_first

MAX_ATTACK_COUNT = 10
DEFAULT_THREAT = 2
# Of derived hit points. The `threat` of a foe with a table already rates these abilities.
_HIT_POINT_FACTOR_BY_ABILITY = {"resistant": 0.4, "hardy": 0.8}

AttackAbility = Literal["paralysis", "drain", "poison", "grab"]


class AttackStats(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=40, description="Shown in the foe's intent.")] = ""
    skill: Annotated[int, Meta(ge=1, le=MAX_PERCENTAGE, description="A percentage.")] = 40
    damage: Annotated[Dice, Meta(description="With any damage bonus, such as 1d6+1d4.")] = Dice(6)
    count: Annotated[int, Meta(ge=1, le=MAX_ATTACK_COUNT, description="Times each round.")] = 1
    ability: Annotated[AttackAbility | None, Meta(description="The effect of a hit.")] = None
    ranged: Annotated[bool, Meta(description="A gun: it acts first, and is not opposed.")] = False

    def __post_init__(self) -> None:
        if not 0 <= self.damage.maximum <= MAX_WEAPON_DAMAGE:
            raise ValueError(
                f'damage = "{self.damage}" must have a maximum from 0 to {MAX_WEAPON_DAMAGE}'
            )


class FoeStats(Struct, frozen=True, forbid_unknown_fields=True):
    hit_points: Annotated[
        Annotated[int, Meta(ge=1, le=999)] | None, Meta(description="Default: by threat.")
    ] = None
    dexterity: Annotated[
        Annotated[int, Meta(ge=1, le=200)] | None,
        Meta(description="The highest acts first. Default: by threat."),
    ] = None
    dodge: Annotated[
        Annotated[int, Meta(ge=0, le=MAX_PERCENTAGE)] | None,
        Meta(description="A percentage; 0 never dodges. Default: by threat."),
    ] = None
    armor: Annotated[int, Meta(ge=0, le=50, description="Subtracted from each blow.")] = 0
    attacks: Annotated[
        Annotated[tuple[AttackStats, ...], Meta(min_length=1)] | None,
        Meta(description="All are made each round. Default: by threat."),
    ] = None
    loss: Annotated[SanityLoss | None, Meta(description="Sanity lost on sight, such as 0/1d6.")] = (
        None
    )

    def __post_init__(self) -> None:
        if (total_count := sum(attack.count for attack in self.attacks or ())) > MAX_ATTACK_COUNT:
            raise ValueError(f"attacks has {total_count} in all; the limit is {MAX_ATTACK_COUNT}")


class Attack(NamedTuple):
    name: str
    skill: int
    damage: Dice
    abilities: tuple[AttackAbility, ...]
    is_ranged: bool


class FoeProfile(NamedTuple):
    hit_points: int
    dexterity: int
    dodge: int
    armor: int
    attacks: tuple[Attack, ...]  # one element for each attack roll


class ThreatStats(NamedTuple):
    hit_points: int
    dexterity: int
    dodge: int
    attack: AttackStats


# Calibrated against watch-percentile: see tests/rule_sets/percentile/test_combat.py.
STATS_BY_THREAT = {
    1: ThreatStats(7, 45, 15, AttackStats(skill=30, damage=Dice(4))),
    2: ThreatStats(20, 50, 20, AttackStats(skill=45, damage=Dice(4), count=2)),
    3: ThreatStats(43, 55, 25, AttackStats(skill=60, damage=Dice(6), count=2)),
    4: ThreatStats(49, 60, 25, AttackStats(skill=65, damage=Dice(6), count=2)),
    5: ThreatStats(56, 70, 30, AttackStats(skill=70, damage=Dice(8), count=2)),
}


@lru_cache(maxsize=1024)
def get_foe_profile(foe: Foe) -> FoeProfile:
    stats: FoeStats = get_rule_set_stats(foe, "percentile") or FoeStats()
    defaults = STATS_BY_THREAT[foe.threat or DEFAULT_THREAT]
    factor = prod(_HIT_POINT_FACTOR_BY_ABILITY.get(name, 1) for name in foe.abilities if foe.stats)
    return FoeProfile(
        stats.hit_points or round(factor * defaults.hit_points),
        stats.dexterity or defaults.dexterity,
        defaults.dodge if stats.dodge is None else stats.dodge,
        stats.armor,
        _expand_attacks(stats.attacks or (defaults.attack,), foe),
    )


def _expand_attacks(entries: tuple[AttackStats, ...], foe: Foe) -> tuple[Attack, ...]:
    """A foe's own attack ability applies to every attack, unless some attack names it."""
    shared_abilities = {*foe.abilities} - {entry.ability for entry in entries}
    return tuple(
        Attack(
            " ".join(entry.name.split()),
            entry.skill,
            entry.damage,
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


def get_sight_horror(foe: Foe) -> Horror | None:
    """Return the foe's own horror, or else a new one, with the `loss` of its table if stated."""
    stats = get_rule_set_stats(foe, "percentile")
    if not (stats and stats.loss):
        return foe.horror
    horror = foe.horror or Horror(
        foe.id,
        capitalize_first(foe.name),
        "terror",
        estimate_severity(stats.loss),
        foe.id,
        themes=foe.themes,
    )
    return replace(horror, stats=(("percentile", HorrorStats(stats.loss)),))
