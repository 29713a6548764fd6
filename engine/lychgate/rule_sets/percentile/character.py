"""Percentile Sanity's character. Party files and saves decode into it.

A percentage has about 100 values, and an outcome table has a row for each value that its rule
reads. So rules read the `int` and `bool` properties where they can: each counts as one field.
"""

from bisect import bisect
from typing import Annotated, Literal

from msgspec import Meta

from lychgate.dice.notation import Dice
from lychgate.name_matching import normalize_name
from lychgate.rule_sets.percentile.decisions import MAX_ADVISED_LUCK_COST
from lychgate.rule_sets.percentile.house_rules import PercentileHouseRules
from lychgate.rule_sets.percentile.skills import get_canonical_key, index_skills
from lychgate.rules.character import DERIVED, Character
from lychgate.rules.skills import RuleSkills
from lychgate.rules.symptoms import Symptom
from lychgate.rules.types import FEARS, Fear

MAX_SANITY = 99
MAX_PERCENTAGE = 100
MAX_WEAPON_DAMAGE = 100
XP_PER_ADVANCE = 10
MAX_ADVANCES = 20
PUSH_PRICE_DICE = Dice(3)
BASE_FIGHTING, BASE_FIREARMS, BASE_HEALING = 25, 20, 30
CHARACTERISTICS = (
    "strength", "constitution", "size", "dexterity",
    "intelligence", "power", "appearance", "education",
)  # fmt: skip
CHARACTERISTIC_BY_TRAIT = {
    "strength": "strength",
    "agility": "dexterity",
    "vigor": "constitution",
    "wits": "intelligence",
    "will": "power",
    "presence": "appearance",
}
_TRAIT_RATING_THRESHOLDS = (25, 40, 65, 80, 90)
_BUILD_THRESHOLDS = (65, 85, 125, 165)  # of strength + size
_DAMAGE_BONUSES = (Dice(bonus=-2), Dice(bonus=-1), Dice(), Dice(4), Dice(6))
_LUCK_THRESHOLDS = (20, 40)  # below each, `target_weight` is 1 higher

Characteristic = Annotated[
    int, Meta(ge=1, le=MAX_PERCENTAGE, description=f"A percentage, from 1 to {MAX_PERCENTAGE}.")
]
Percentage = Annotated[int, Meta(ge=0, le=MAX_PERCENTAGE)]
Insanity = Literal["none", "temporary", "indefinite"]
Bout = Literal["", "rage", "panic", "stupor", "pleading"]


class PercentileCharacter(Character, kw_only=True, tag="percentile"):
    rule_skills = RuleSkills(
        ("fighting", "firearms", "dodge", "healing"),
        ("lighting", "sighting", "hearing", "dealing", "sealing", "lodge"),
    )

    occupation: Annotated[str, Meta(max_length=40, description="Such as antiquarian.")] = ""
    strength: Characteristic = 50
    constitution: Characteristic = 50
    size: Characteristic = 50
    dexterity: Characteristic = 50
    intelligence: Characteristic = 50
    power: Characteristic = 50
    appearance: Characteristic = 50
    education: Characteristic = 50
    luck: Annotated[
        int, Meta(ge=0, le=MAX_PERCENTAGE, description="Buys failed tests, point for point.")
    ] = 50
    sanity: Annotated[
        int, Meta(ge=0, le=MAX_SANITY, description="Current Sanity. Default: power.")
    ] = DERIVED
    mythos: Annotated[
        int, Meta(ge=0, le=MAX_SANITY, description=f"Sanity cannot pass {MAX_SANITY} less this.")
    ] = 0
    skills: Annotated[
        dict[str, Percentage], Meta(description="Percentages, such as notice 60 or dodge 40.")
    ] = {}
    damage: Annotated[int, Meta(ge=0, le=20, description="Hit points lost.")] = 0
    major_wound: Annotated[bool, Meta(description="Has a major wound.")] = False
    armor: Annotated[int, Meta(ge=0, le=20, description="Subtracted from each blow.")] = 0
    weapon: Annotated[Dice, Meta(description="Melee damage, without the damage bonus.")] = Dice(3)
    firearm: Annotated[Dice, Meta(description="A gun's damage, or 0.")] = Dice()
    ammunition: Annotated[int, Meta(ge=0, le=50, description="Shots for each run.")] = 6
    weapon_kinds: Annotated[
        list[str], Meta(description="What their weapons count as, such as silver or fire.")
    ] = []
    reaction: Annotated[
        Literal["best", "dodge", "fight back"],
        Meta(description="To a melee attack: dodge, fight back, or best for the higher skill."),
    ] = "best"
    insanity: Annotated[Insanity, Meta(description="none, temporary or indefinite.")] = "none"
    weird_insanity: Annotated[
        bool, Meta(description="A weird horror has driven them insane before.")
    ] = False
    phobia: Annotated[str, Meta(max_length=40, description="Such as the dark.")] = ""
    mania: Annotated[str, Meta(max_length=40, description="Such as washing.")] = ""
    scars: Annotated[list[Fear], Meta(description="The fears that have driven them insane.")] = []
    advances: Annotated[
        int,
        Meta(ge=0, le=MAX_ADVANCES, description=f"Taken so far: one per {XP_PER_ADVANCE} XP."),
    ] = 0

    house_rules: PercentileHouseRules = PercentileHouseRules()
    # Derived from `skills`, as iterating over that dict would make the simulator track it whole.
    skill_names: tuple[tuple[str, str], ...] = ()  # (canonical key, key in `skills`)
    # Per-run state
    thing_losses: dict[str, tuple[int, int]] = {}  # (total lost, cap), by `Horror.thing`
    successful_skills: list[str] = []
    shots_fired: int = 0
    # Per-day state
    daily_margin: int = DERIVED  # the further loss that brings indefinite insanity
    has_given_first_aid: bool = False
    # Per-encounter state
    is_in_bout: bool = False
    bout: Bout = ""  # separate from `is_in_bout`, which is all that a horror reads
    # Passed between the chained rules of one horror.
    has_fumbled: bool = False
    latest_loss: int = 0
    # Per-fight state
    is_dying: bool = False
    is_paralysed: bool = False
    is_grabbed: bool = False

    def __post_init__(self) -> None:
        self.skill_names = index_skills(self.skills)
        self.weapon_kinds = list(map(normalize_name, self.weapon_kinds))
        self.xp = max(self.xp, XP_PER_ADVANCE * self.advances)
        if self.sanity == DERIVED:
            self.sanity = self.baseline_sanity
        if self.daily_margin == DERIVED:
            self.daily_margin = self.daily_threshold
        if self.sanity > self.max_sanity:
            raise ValueError(
                f"sanity = {self.sanity} must be from 0 to {self.max_sanity}, "
                f"which is {MAX_SANITY} less mythos = {self.mythos}"
            )
        if self.damage > self.hit_points:
            raise ValueError(
                f"damage = {self.damage} must be from 0 to {self.hit_points}, their hit points"
            )
        for key, dice, minimum in (("weapon", self.weapon, 1), ("firearm", self.firearm, 0)):
            if not minimum <= dice.maximum <= MAX_WEAPON_DAMAGE:
                raise ValueError(
                    f'{key} = "{dice}" must have a maximum from {minimum} to {MAX_WEAPON_DAMAGE}'
                )
        if self.sanity == 0 and self.is_present:
            self.status = "mad"

    # Sanity and Luck

    @property
    def max_sanity(self) -> int:
        return MAX_SANITY - self.mythos

    @property
    def baseline_sanity(self) -> int:
        """The starting Sanity, and the most that calm and care restore."""
        return min(self.power, self.max_sanity)

    @property
    def is_below_baseline(self) -> bool:
        return self.sanity < self.baseline_sanity

    @property
    def daily_threshold(self) -> int:
        """The `daily_margin` of a day that begins now."""
        return max(1, self.sanity // 5)

    @property
    def is_insane(self) -> bool:
        return self.insanity != "none"

    @property
    def advised_luck_limit(self) -> int:
        return min(self.luck, MAX_ADVISED_LUCK_COST)

    @property
    def can_risk_sanity(self) -> bool:
        """Whether the price of a failed push can bring neither insanity nor a bout."""
        return not self.is_insane and self.daily_margin > 2 * PUSH_PRICE_DICE.maximum

    @property
    def composure(self) -> float:
        return max(0.0, 1 - sum(get_penalty(self) for get_penalty in COMPOSURE_PENALTIES))

    @property
    def target_weight(self) -> int:
        return 1 + len(_LUCK_THRESHOLDS) - bisect(_LUCK_THRESHOLDS, self.luck)

    # Health and fights

    @property
    def hit_points(self) -> int:
        return max(1, (self.constitution + self.size) // 10)

    @property
    def hit_points_left(self) -> int:
        return self.hit_points - self.damage

    @property
    def is_unconscious(self) -> bool:
        return self.damage == self.hit_points

    @property
    def is_hurt(self) -> bool:
        return self.damage > 0

    @property
    def can_risk_injury(self) -> bool:
        """Whether the price of a failed push leaves more than half of their hit points."""
        return 2 * (self.damage + PUSH_PRICE_DICE.maximum) < self.hit_points

    @property
    def can_act(self) -> bool:
        is_helpless = self.is_unconscious or self.is_paralysed or self.bout == "stupor"
        return self.is_present and not is_helpless

    @property
    def injury(self) -> float:
        return self.damage / self.hit_points

    @property
    def damage_bonus(self) -> Dice:
        return _DAMAGE_BONUSES[bisect(_BUILD_THRESHOLDS, self.strength + self.size)]

    @property
    def melee_damage(self) -> Dice:
        return self.weapon + self.damage_bonus

    @property
    def can_shoot(self) -> bool:
        return self.firearm.maximum > 0 and self.shots_fired < self.ammunition

    @property
    def fighting_skill(self) -> int:
        return self.get_skill_value("fighting", BASE_FIGHTING)

    @property
    def firearms_skill(self) -> int:
        return self.get_skill_value("firearms", BASE_FIREARMS)

    @property
    def dodge_skill(self) -> int:
        return self.get_skill_value("dodge", self.dexterity // 2)

    @property
    def healing_skill(self) -> int:
        return self.get_skill_value("healing", BASE_HEALING)

    @property
    def fights_back(self) -> bool:
        if self.reaction == "best":
            return self.fighting_skill > self.dodge_skill
        return self.reaction == "fight back"

    # Skills

    def find_skill_name(self, skill: str) -> str:
        """Return the key in `skills` that names `skill`, or ""."""
        return dict(self.skill_names).get(get_canonical_key(skill), "")

    def get_skill_value(self, skill: str, default: int) -> int:
        return self.skills[name] if (name := self.find_skill_name(skill)) else default

    def has_skill(self, skill: str) -> bool:
        return bool(self.find_skill_name(skill))

    def get_trait_rating(self, trait: str) -> int:
        return bisect(_TRAIT_RATING_THRESHOLDS, getattr(self, CHARACTERISTIC_BY_TRAIT[trait])) - 2

    @property
    def can_advance(self) -> bool:
        return self.advances < MAX_ADVANCES and self.xp >= XP_PER_ADVANCE * (self.advances + 1)

    # Lasting effects

    def has_scar(self, fear: str = "") -> bool:
        return any(self.scars.count(candidate) for candidate in FEARS if fear in ("", candidate))

    def has_derangement(self, name: str = "") -> bool:
        match name:
            case "":
                return bool(self.is_insane or self.phobia or self.mania)
            case "phobia" | "mania":
                return bool(getattr(self, name))
        return name == "nightmares" and self.insanity == "indefinite"

    def list_symptoms(self) -> list[Symptom]:
        is_active_by_symptom = {
            Symptom("false_alarm", "Temporary insanity"): self.insanity == "temporary",
            Symptom("false_choice", "Indefinite insanity"): self.insanity == "indefinite",
            Symptom("stammered_choices", "Bout of madness"): self.is_in_bout,
            Symptom("feared_choice", "Phobia"): self.phobia,
            Symptom("craved_choice", "Mania"): self.mania,
            Symptom("false_waking", "Mythos"): self.mythos,
        }
        return [symptom for symptom, is_active in is_active_by_symptom.items() if is_active]

    def list_intrusion_kinds(self) -> list[str]:
        return ["insane"] * self.is_insane + ["mythos"] * (self.mythos > 0)


def _get_loss_penalty(member: PercentileCharacter) -> float:
    """Return 1 when two thirds of the starting Sanity is lost."""
    starting_sanity = min(member.power, MAX_SANITY)
    return 1.5 * max(0, starting_sanity - member.sanity) / starting_sanity


def _get_insanity_penalty(member: PercentileCharacter) -> float:
    return {"none": 0.0, "temporary": 0.15, "indefinite": 0.25}[member.insanity]


COMPOSURE_PENALTIES = (_get_loss_penalty, _get_insanity_penalty)
