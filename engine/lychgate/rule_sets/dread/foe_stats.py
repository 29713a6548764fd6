"""The schema of a foe's `dread` table, and the table that each `threat` stands for."""

from collections.abc import Container
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from lychgate.rule_sets.dread.character import D6, Armor, Attribute, DamageDice, TraitDie

MAX_ATTACKS = 8
AttackAbility = Literal["drain", "paralysis", "poison", "grab"]
FoeEdge = Literal[
    "block", "improved_block", "brawny", "combat_reflexes", "dodge", "improved_dodge", "elan",
    "frenzy", "improved_frenzy", "hard_to_kill", "level_headed", "improved_level_headed",
    "marksman", "nerves_of_steel", "improved_nerves_of_steel", "quick",
]  # fmt: skip
AttackCount = Annotated[int, Meta(ge=1, le=MAX_ATTACKS)]


class FoeAttack(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=40, description="Shown in the foe's intent.")] = ""
    damage: Annotated[DamageDice | None, Meta(description='Such as "str+d4" or "2d8".')] = None
    count: Annotated[AttackCount, Meta(description="How many a turn.")] = 1
    ability: Annotated[AttackAbility | None, Meta(description="What a hit also does.")] = None
    ranged: Annotated[bool, Meta(description="Shooting against 4, in place of Parry.")] = False


class FoeStats(Struct, frozen=True, forbid_unknown_fields=True):
    fighting: Attribute = D6
    agility: Attribute = D6
    smarts: Attribute = D6
    strength: Attribute = D6
    vigor: Attribute = D6
    spirit: Attribute = D6
    damage: Annotated[
        DamageDice | None, Meta(description="Added to Strength, or all of a shot's damage.")
    ] = None
    shooting: Annotated[TraitDie, Meta(description="Give it only to a foe that shoots.")] = (
        TraitDie()
    )
    armor: Armor = 0
    wild_card: Annotated[bool, Meta(description="Rolls a Wild Die and takes 4 wounds.")] = False
    parry: Annotated[Annotated[int, Meta(ge=1, le=30)] | None, Meta(description="Final.")] = None
    toughness: Annotated[Annotated[int, Meta(ge=1, le=40)] | None, Meta(description="Final.")] = (
        None
    )
    size: Annotated[int, Meta(ge=-2, le=10, description="Tougher, and easier to hit.")] = 0
    bennies: Annotated[int, Meta(ge=0, le=10, description="Spent on Soak and on Shaken.")] = 0
    edges: Annotated[tuple[FoeEdge, ...], Meta(description="Its Edges.")] = ()
    attacks: Annotated[
        AttackCount | tuple[FoeAttack, ...], Meta(description="A number, or a list of attacks.")
    ] = 1
    resist_modifier: Annotated[
        int, Meta(ge=-6, le=6, description="On rolls against its drain, paralysis, poison or grab.")
    ] = 0

    def __post_init__(self) -> None:
        if isinstance(self.attacks, int):
            return
        if not 1 <= (count := sum(attack.count for attack in self.attacks)) <= MAX_ATTACKS:
            raise ValueError(f'"attacks" must total 1 to {MAX_ATTACKS} a turn, and totals {count}')
        if self.damage and all(attack.damage for attack in self.attacks):
            raise ValueError('"damage" is unused, because each of "attacks" has its own')
        if self.shooting.sides and not any(attack.ranged for attack in self.attacks):
            raise ValueError('"shooting" is unused, because none of "attacks" has ranged = true')


def _create_wild_card_stats(fighting: int, vigor: int, damage: int) -> FoeStats:
    """Two attacks a turn and no bennies keep a fight to the end under about 8 rounds."""
    return FoeStats(
        TraitDie(fighting),
        strength=TraitDie(12),
        vigor=TraitDie(vigor),
        spirit=TraitDie(8),
        damage=DamageDice(damage),
        wild_card=True,
        attacks=2,
    )


STATS_BY_THREAT = {
    # It seldom hits before it is defeated, so its abilities need the harder roll to matter.
    1: FoeStats(damage=DamageDice(4), resist_modifier=-2),
    2: FoeStats(
        TraitDie(10),
        strength=TraitDie(10),
        vigor=TraitDie(10),
        spirit=TraitDie(8),
        damage=DamageDice(8),
        armor=1,
    ),
    3: _create_wild_card_stats(fighting=8, vigor=8, damage=8),
    4: _create_wild_card_stats(fighting=10, vigor=8, damage=10),
    5: _create_wild_card_stats(fighting=12, vigor=10, damage=12),
}


def derive_stats(threat: int, abilities: Container[str]) -> FoeStats:
    """Return the stats of a foe with no `dread` table."""
    stats = STATS_BY_THREAT[threat]
    if threat > 1:
        return stats
    # One hit usually defeats it, before it is Shaken twice or checks morale.
    if "hardy" in abilities:
        stats = replace(stats, vigor=TraitDie(8))
    if "fearless" in abilities:
        stats = replace(stats, spirit=TraitDie(10), strength=TraitDie(8))
    return stats
