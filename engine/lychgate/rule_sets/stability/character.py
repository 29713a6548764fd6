"""Stability's data: the character, its pools and thresholds, and horror stats."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from lychgate.name_matching import normalize_name
from lychgate.rule_sets.stability.abilities import (
    ATHLETICS,
    GENERAL_ABILITIES,
    HEALTH,
    KNOWN_POOLS,
    POINTS_PER_TRAIT_RATING,
    POOL_BY_TRAIT,
    STABILITY,
    get_ordinary_rating,
    normalize_pool_name,
    normalize_pool_names,
)
from lychgate.rule_sets.stability.house_rules import HouseRules
from lychgate.rule_sets.stability.illnesses import SHAKEN_SYMPTOM, SYMPTOM_BY_ILLNESS, Illness
from lychgate.rules.character import Character
from lychgate.rules.symptoms import Symptom
from lychgate.rules.types import FEARS, Fear, Response

MAX_RATING = 30
MAX_SKILL_RATING = 5
MAX_LOSS = 50
MAX_ADVANCES = 20
XP_PER_ADVANCE = 10
CURE_SUCCESS_COUNT = 3
# Stability and Health share these. At or below 0, a member is shaken or hurt.
SERIOUS_THRESHOLD = -6  # mental illness, or seriously wounded
FINAL_THRESHOLD = -12  # mad, or dead
BASE_HIT_THRESHOLD = 3
NIMBLE_ATHLETICS = 8  # the rating that adds 1 to the hit threshold
DEFAULT_SKILL_RATING = 1
_ILLNESS_COMPOSURE_FACTOR = 0.75

Weapon = Literal["fist", "knife", "club", "sword"]
Gun = Literal["none", "light", "heavy"]
DAMAGE_MODIFIERS = {"fist": -2, "knife": -1, "club": 0, "sword": 1, "light": 0, "heavy": 1}


class StabilityCharacter(Character, kw_only=True, tag="stability"):
    stability: Annotated[int, Meta(ge=1, le=MAX_RATING, description="The Stability rating.")] = 8
    health: Annotated[int, Meta(ge=1, le=MAX_RATING, description="The Health rating.")] = 8
    abilities: Annotated[
        dict[str, Annotated[int, Meta(ge=0, le=MAX_RATING)]],
        Meta(description="Ratings, such as athletics, scuffling, shooting, medic and shrink."),
    ] = {}
    skills: Annotated[
        dict[str, Annotated[int, Meta(ge=1, le=MAX_SKILL_RATING)]] | list[str],
        Meta(description="Investigative ratings, such as notice. A point buys a success."),
    ] = {}  # always a dict after `__post_init__`
    pools: Annotated[
        dict[str, int], Meta(description="Current points. Default: each pool is at its rating.")
    ] = {}
    weapon: Annotated[Weapon, Meta(description="fist, knife, club or sword.")] = "fist"
    gun: Annotated[Gun, Meta(description="none, light or heavy.")] = "none"
    weapon_kinds: Annotated[
        list[str], Meta(description="What their weapons count as, such as silver or holy.")
    ] = []
    armor: Annotated[int, Meta(ge=0, le=5, description="Subtracted from each blow.")] = 0
    instinct: Annotated[
        Response | Literal[""],
        Meta(description="Their response to a failed Stability test. Default: by the fear."),
    ] = ""
    scars: Annotated[list[Fear], Meta(description="The fears that have left them shaken.")] = []
    illness: Annotated[Illness | Literal[""], Meta(description="A mental illness.")] = ""
    treatments: Annotated[
        int,
        Meta(ge=0, le=CURE_SUCCESS_COUNT - 1, description="Shrink tests passed towards a cure."),
    ] = 0
    advances: Annotated[int, Meta(ge=0, le=MAX_ADVANCES, description="Advances taken.")] = 0
    house_rules: HouseRules = HouseRules()

    is_stabilized: bool = False  # a serious wound has stopped worsening
    # Per-downtime state
    has_had_treatment: bool = False
    # Per-encounter state
    encounter_loss: int = 0
    encounter_loss_cap: int = 0
    is_unconscious: bool = False
    is_paralysed: bool = False
    # Per-fight state
    is_grabbed: bool = False
    escape_result: Literal["", "escaped", "caught"] = ""

    def __post_init__(self) -> None:
        skill_entries = (
            self.skills.items()
            if isinstance(self.skills, dict)
            else [(name, DEFAULT_SKILL_RATING) for name in self.skills]
        )
        self.skills = normalize_pool_names("skills", skill_entries)
        self.abilities = normalize_pool_names("abilities", self.abilities.items())
        self.pools = normalize_pool_names("pools", self.pools.items())
        self.weapon_kinds = list(map(normalize_name, self.weapon_kinds))
        self.xp = max(self.xp, XP_PER_ADVANCE * self.advances)
        self._validate_names()
        self._validate_pools()
        if self.treatments and not self.illness:
            raise ValueError(f"treatments = {self.treatments} needs an illness")

    def _validate_names(self) -> None:
        for name in (*self.abilities, *self.skills):
            if name in (STABILITY, HEALTH):
                raise ValueError(f'"{name}" is a key of its own: write {name} = 8 on its own line')
        for name in self.skills:
            if name in GENERAL_ABILITIES:
                raise ValueError(f'"{name}" is a general ability: move it from skills to abilities')
            if name in self.abilities:
                raise ValueError(f'"{name}" is in both abilities and skills')

    def _validate_pools(self) -> None:
        for name, points in self.pools.items():
            if name not in self.list_pool_names():
                raise ValueError(f'pools has "{name}", which is not in abilities or skills')
            minimum = 0
            if name in (STABILITY, HEALTH):
                minimum = FINAL_THRESHOLD + (self.status not in ("mad", "dead"))
            if not minimum <= points <= (rating := self.get_rating(name)):
                raise ValueError(
                    f"pools.{name} = {points} must be from {minimum} to {rating}, its rating"
                )

    def list_pool_names(self) -> list[str]:
        return [STABILITY, HEALTH, *self.abilities, *self.skills]

    def get_skill_rating(self, name: str) -> int:
        rating: int = self.skills.get(name, 0)  # type: ignore[union-attr]
        return rating

    def get_rating(self, name: str) -> int:
        if name == STABILITY:
            return self.stability
        if name == HEALTH:
            return self.health
        return self.abilities.get(name, 0) or self.get_skill_rating(name)

    def get_pool(self, name: str) -> int:
        points = self.pools.get(name)
        return self.get_rating(name) if points is None else points

    def get_missing_points(self, name: str) -> int:
        return self.get_rating(name) - self.get_pool(name)

    def refresh_pool(self, name: str, amount: int = MAX_RATING - FINAL_THRESHOLD) -> int:
        """Add up to `amount` to the pool `name`, by default filling it. Return the gain."""
        if gained := min(amount, self.get_missing_points(name)):
            self.pools[name] = self.get_pool(name) + gained
        return gained

    @property
    def is_shaken(self) -> bool:
        return self.get_pool(STABILITY) <= 0

    @property
    def is_hurt(self) -> bool:
        return self.get_pool(HEALTH) <= 0

    @property
    def is_seriously_wounded(self) -> bool:
        return self.get_pool(HEALTH) <= SERIOUS_THRESHOLD

    @property
    def is_worsening(self) -> bool:
        return self.status != "dead" and self.is_seriously_wounded and not self.is_stabilized

    @property
    def difficulty_penalty(self) -> int:
        return self.is_shaken + self.is_hurt

    @property
    def stability_difficulty_penalty(self) -> int:
        return (self.is_shaken and self.house_rules.shaken_hinders_stability) + self.is_hurt

    @property
    def hit_threshold(self) -> int:
        is_nimble = self.get_rating(ATHLETICS) >= NIMBLE_ATHLETICS
        return BASE_HIT_THRESHOLD + is_nimble - self.is_grabbed

    @property
    def can_act(self) -> bool:
        is_disabled = self.is_unconscious or self.is_paralysed or self.is_seriously_wounded
        return self.status == "present" and not is_disabled

    @property
    def injury(self) -> float:
        return min(1.0, self.get_missing_points(HEALTH) / (self.health - SERIOUS_THRESHOLD))

    @property
    def composure(self) -> float:
        fraction = max(0, self.get_pool(STABILITY)) / self.stability
        return fraction * _ILLNESS_COMPOSURE_FACTOR if self.illness else fraction

    @property
    def can_advance(self) -> bool:
        return self.advances < min(MAX_ADVANCES, self.xp // XP_PER_ADVANCE)

    def get_trait_rating(self, trait: str) -> int:
        name = POOL_BY_TRAIT[trait]
        surplus = self.get_rating(name) - get_ordinary_rating(name)
        return max(-2, min(3, surplus // POINTS_PER_TRAIT_RATING))

    def has_skill(self, skill: str) -> bool:
        return self.get_rating(normalize_pool_name(skill)) > 0

    def list_unsimulated_entries(self) -> list[str]:
        return [name for name in self.abilities if name not in KNOWN_POOLS]

    def has_scar(self, fear: str = "") -> bool:
        return any(self.scars.count(candidate) for candidate in FEARS if fear in ("", candidate))

    def has_derangement(self, name: str = "") -> bool:
        return bool(self.illness) and name in ("", self.illness)

    def list_symptoms(self) -> list[Symptom]:
        symptoms = [SYMPTOM_BY_ILLNESS[self.illness]] if self.illness else []
        return [*symptoms, SHAKEN_SYMPTOM] if self.is_shaken else symptoms

    def list_intrusion_kinds(self) -> list[str]:
        return ["shaken"] * self.is_shaken + ([self.illness] if self.illness else [])


class HorrorStats(Struct, frozen=True, forbid_unknown_fields=True):
    loss: Annotated[
        int, Meta(ge=0, le=MAX_LOSS, description="The Stability that a failed test costs.")
    ]
