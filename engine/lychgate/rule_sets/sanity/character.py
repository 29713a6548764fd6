"""Old-school Sanity's data: the character, its classes, and horror stats.

Party files, scenarios and saves decode into these structs. The other modules hold the rules.
"""

from bisect import bisect
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta, Struct

from lychgate.dice.notation import Dice
from lychgate.name_matching import normalize_name
from lychgate.rule_sets.sanity.house_rules import SanityHouseRules
from lychgate.rule_sets.sanity.sheet_entries import (
    ABILITIES,
    SAVES,
    SPELLS,
    normalize_entries,
    normalize_saves,
)
from lychgate.rule_sets.sanity.symptoms import (
    PERMANENT_LOSS_SYMPTOM,
    SYMPTOM_BY_DERANGEMENT,
    SYMPTOM_BY_SCAR,
    UNNERVED_SYMPTOM,
)
from lychgate.rules.character import DERIVED, Character
from lychgate.rules.sheet_view import format_title
from lychgate.rules.skills import find_skill
from lychgate.rules.symptoms import Symptom
from lychgate.rules.types import FEARS, TRAITS, Fear

XP_PER_LEVEL = 10
MAX_LEVEL = 14
MAX_SANITY_LOSS = 100
MAX_HIT_POINTS = 999
MIN_SANITY = -(10**8)
MAX_ATTACK_BONUS = 30
MIN_SAVE = 2

ClassName = Literal["fighter", "cleric", "mage", "thief"]
# In the order of the d6 table.
DerangementName = Literal["angst", "apathy", "delusional", "denial", "nightmares", "trust_issues"]
DERANGEMENTS: tuple[DerangementName, ...] = get_args(DerangementName)
Score = Annotated[int, Meta(ge=3, le=18, description="A score from 3 to 18.")]
SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SCORE_BY_TRAIT: dict[str, str] = dict(zip(TRAITS, SCORES, strict=True))


class CharacterClass(NamedTuple):
    hit_die: int
    death_save: int
    armor_class: int
    weapon: Dice
    best_score: str
    spells: tuple[str, ...] = ()


CLASSES: dict[ClassName, CharacterClass] = {
    "fighter": CharacterClass(8, 12, 14, Dice(8), "strength"),
    "cleric": CharacterClass(6, 11, 14, Dice(6), "wisdom", ("cure_light_wounds", "remove_fear")),
    "mage": CharacterClass(4, 13, 10, Dice(4), "intelligence", ("magic_missile",)),
    "thief": CharacterClass(4, 13, 12, Dice(6), "dexterity"),
}

_MODIFIER_THRESHOLDS = (4, 6, 9, 13, 16, 18)


def get_score_modifier(score: int) -> int:
    return bisect(_MODIFIER_THRESHOLDS, score) - 3


def get_reaction_modifier(charisma: int) -> int:
    return (-2, -1, -1, 0, 1, 1, 2)[bisect(_MODIFIER_THRESHOLDS, charisma)]


class SanityCharacter(Character, kw_only=True, tag="sanity", rename={"class_": "class"}):
    class_: Annotated[ClassName, Meta(description="fighter, cleric, mage or thief.")] = "fighter"
    level: Annotated[int, Meta(ge=1, le=MAX_LEVEL, description="Their level.")] = 1
    strength: Score = 10
    dexterity: Score = 10
    constitution: Score = 10
    intelligence: Score = 10
    wisdom: Score = 10
    charisma: Score = 10
    sanity: Annotated[
        int,
        Meta(ge=2 * MIN_SANITY, le=18, description="Current Sanity. Default: permanent Sanity."),
    ] = DERIVED
    permanent_sanity: Annotated[int, Meta(ge=0, le=18, description="Default: Wisdom.")] = DERIVED
    hit_points: Annotated[
        int, Meta(ge=1, le=MAX_HIT_POINTS, description="When unhurt. Default: by class and level.")
    ] = DERIVED
    damage: Annotated[int, Meta(ge=0, le=MAX_HIT_POINTS, description="Hit points lost.")] = 0
    armor_class: Annotated[
        int, Meta(ge=0, le=30, description="Ascending. Default: by class and Dexterity.")
    ] = DERIVED
    weapon: Annotated[Dice, Meta(description="Damage, such as 1d8. Default: by class.")] = Dice()
    weapon_kinds: Annotated[
        list[str], Meta(description="What their weapons count as, such as silver or magic.")
    ] = []
    missile: Annotated[Dice, Meta(description="A missile weapon's damage, or 0.")] = Dice()
    holy_water: Annotated[int, Meta(ge=0, le=20, description="Vials for each run.")] = 0
    attack_bonus: Annotated[
        int,
        Meta(
            ge=-10,
            le=MAX_ATTACK_BONUS,
            description="With Strength included. Default: by class and level.",
        ),
    ] = DERIVED
    saves: Annotated[
        dict[str, Annotated[int, Meta(ge=MIN_SAVE, le=20)]],
        Meta(description="Against death, poison, paralysis or spells. Default: by class."),
    ] = {}
    spells: Annotated[list[str], Meta(description="The spells known. Default: by class.")] = []
    abilities: Annotated[list[str], Meta(description="Such as Turn Undead.")] = []
    morale: Annotated[int, Meta(ge=2, le=12, description="A retainer's morale.")] = 7
    skills: Annotated[list[str], Meta(description="Each adds 2 to tests that name it.")] = []
    scars: Annotated[list[Fear], Meta(description="The fears that have marked them.")] = []
    derangements: Annotated[
        list[DerangementName], Meta(description="Each is −1 on attacks, tests and saves.")
    ] = []
    house_rules: SanityHouseRules = SanityHouseRules()

    # Derived, as taking the length of a list would make the simulator restart its tracing.
    has_stated_spells: bool = False
    derangement_count: int = 0
    # Per-run state
    pending_scar: Fear | Literal[""] = ""  # added to `scars` when the run ends
    drained_levels: int = 0  # at most `level`
    holy_water_used: int = 0
    # Per-day state
    spells_cast: int = 0
    has_used_speech: bool = False
    # Per-encounter state
    latest_fear: Fear = "terror"  # of the latest horror
    encounter_start_sanity: int = 0
    encounter_loss: int = 0
    encounter_loss_cap: int = 0
    deep_shocked: bool = False
    cowering: bool = False
    morale_checked: bool = False
    paralysed: bool = False
    # Per-fight state
    is_grabbed: bool = False
    has_turned_undead: bool = False

    def __post_init__(self) -> None:
        self.spells = normalize_entries("spells", self.spells, SPELLS)
        self.has_stated_spells = bool(self.spells)
        self.derangements = list(dict.fromkeys(self.derangements))
        self.derangement_count = len(self.derangements)
        self.abilities = normalize_entries("abilities", self.abilities, ABILITIES)
        self.saves = normalize_saves(self.saves)
        class_stats = self.class_stats
        if self.permanent_sanity == DERIVED:
            self.permanent_sanity = max(self.wisdom, self.sanity)
        if self.sanity == DERIVED:
            self.sanity = self.permanent_sanity
        # The field's bound is lower, so that a loss at MIN_SANITY still decodes.
        self.sanity = max(self.sanity, MIN_SANITY)
        if self.hit_points == DERIVED:
            later_hit_points = (self.level - 1) * self.get_hit_point_gain(
                class_stats.hit_die // 2 + 1
            )
            self.hit_points = self.get_hit_point_gain(class_stats.hit_die) + later_hit_points
        if self.armor_class == DERIVED:
            self.armor_class = class_stats.armor_class + get_score_modifier(self.dexterity)
        if self.missile != Dice() and self.missile.maximum < 1:
            raise ValueError(f'missile = "{self.missile}" can do no damage')
        if not self.weapon.maximum:
            self.weapon = class_stats.weapon
        if self.attack_bonus == DERIVED:
            self.attack_bonus = self.level_attack_bonus + get_score_modifier(self.strength)
        self.weapon_kinds = list(map(normalize_name, self.weapon_kinds))
        self.xp = max(self.xp, XP_PER_LEVEL * (self.level - 1))
        self.skills = [skill.lower() for skill in self.skills]
        if self.sanity > self.permanent_sanity:
            raise ValueError(f"sanity cannot be above permanent_sanity ({self.permanent_sanity})")
        if self.damage >= self.hit_points and self.status != "dead":
            raise ValueError(f"damage must be below hit_points ({self.hit_points})")
        if self.permanent_sanity == 0 and self.is_present:
            self.status = "mad"

    def get_hit_point_gain(self, hit_die_roll: int) -> int:
        return max(1, hit_die_roll + get_score_modifier(self.constitution))

    @property
    def class_stats(self) -> CharacterClass:
        """The stats of `class_`, with the sheet's own `spells` if it lists any."""
        class_stats = CLASSES[self.class_]
        if not self.has_stated_spells:
            return class_stats
        return class_stats._replace(spells=tuple(name for name in SPELLS if name in self.spells))

    @property
    def is_unnerved(self) -> bool:
        return self.sanity <= 0

    @property
    def has_lost_half_sanity(self) -> bool:
        """Whether this encounter has cost at least half of the Sanity that it began with."""
        return self.encounter_loss > 0 and 2 * self.encounter_loss >= self.encounter_start_sanity

    @property
    def unnerved_modifier(self) -> int:
        """The modifier on attacks, skill checks, saving throws and the leader's speech."""
        return -2 if self.is_unnerved else 0

    @property
    def d20_modifier(self) -> int:
        """The modifier on attacks, skill checks and saving throws."""
        return self.unnerved_modifier - self.drained_levels - self.derangement_count

    @property
    def level_save_bonus(self) -> int:
        return 2 * ((self.level - 1) // 3)

    @property
    def death_save(self) -> int:
        return self.saves.get("death", self.class_stats.death_save - self.level_save_bonus)

    def get_save_target(self, hazard: str) -> int:
        """Return the stated save against `hazard`, or else `death_save`."""
        return self.saves.get("spells" if hazard == "drain" else hazard) or self.death_save

    @property
    def level_attack_bonus(self) -> int:
        return self.level if self.class_ == "fighter" else self.level // 2

    @property
    def missile_bonus(self) -> int:
        """`attack_bonus`, with Dexterity in place of Strength."""
        strength, dexterity = map(get_score_modifier, (self.strength, self.dexterity))
        return self.attack_bonus - strength + dexterity

    @property
    def holy_water_left(self) -> int:
        return self.holy_water - self.holy_water_used

    @property
    def can_turn_undead(self) -> bool:
        return self.class_ == "cleric" or "turn_undead" in self.abilities

    @property
    def spells_left(self) -> int:
        return self.level - self.spells_cast if self.class_stats.spells else 0

    @property
    def can_act(self) -> bool:
        return self.status == "present" and not self.cowering and not self.paralysed

    @property
    def injury(self) -> float:
        return self.damage / self.hit_points

    @property
    def composure(self) -> float:
        return min(1.0, max(0, self.sanity) / self.wisdom)

    @property
    def can_advance(self) -> bool:
        return self.level < MAX_LEVEL and self.xp >= XP_PER_LEVEL * self.level

    def get_trait_modifier(self, trait: str) -> int:
        return get_score_modifier(getattr(self, SCORE_BY_TRAIT[trait]))

    def get_trait_rating(self, trait: str) -> int:
        return max(-2, self.get_trait_modifier(trait))

    def has_skill(self, skill: str) -> bool:
        return bool(find_skill(skill, self.skills))

    def list_unsimulated_entries(self) -> list[str]:
        return [
            *(name for name in self.spells if name not in SPELLS),
            *(name for name in self.abilities if name not in ABILITIES),
            *(f"save against {name}" for name in self.saves if name not in SAVES),
        ]

    def has_scar(self, fear: str = "") -> bool:
        return any(self.scars.count(candidate) for candidate in FEARS if fear in ("", candidate))

    def has_derangement(self, name: str = "") -> bool:
        return name in self.derangements if name else self.derangement_count > 0

    def list_symptoms(self) -> list[Symptom]:
        return [
            *(SYMPTOM_BY_SCAR[fear] for fear in dict.fromkeys(self.scars)),
            *(
                Symptom(SYMPTOM_BY_DERANGEMENT[name], format_title(name))
                for name in self.derangements
            ),
            *([UNNERVED_SYMPTOM] if self.is_unnerved else []),
            *([PERMANENT_LOSS_SYMPTOM] if self.permanent_sanity < self.wisdom else []),
        ]

    def list_intrusion_kinds(self) -> list[str]:
        scars = [f"scar_{fear}" for fear in self.scars]
        return ["unnerved", *scars] if self.is_unnerved else scars


class HorrorStats(Struct, frozen=True, forbid_unknown_fields=True):
    loss: Annotated[Dice, Meta(description="The whole Sanity loss, such as 1d8.")]

    def __post_init__(self) -> None:
        if not 0 <= self.loss.maximum <= MAX_SANITY_LOSS:
            raise ValueError(f"the limit for a Sanity loss is 0 to {MAX_SANITY_LOSS}")
