"""Creeping Dread's data: the character, trait dice, derangements, and horror stats.

Party files, scenarios and saves decode into these structs. The other modules hold the rules.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, ClassVar, Literal, Self, get_args

from msgspec import Meta, Struct

from lychgate.dice.notation import Dice
from lychgate.rule_sets.dread.edges import (
    EDGES,
    HINDRANCES,
    Edge,
    Hindrance,
    find_intended_entry,
    get_edge_level,
    normalize_entry,
)
from lychgate.rule_sets.dread.house_rules import MAX_BOXES, DreadHouseRules
from lychgate.rule_sets.dread.symptoms import SYMPTOM_BY_DERANGEMENT
from lychgate.rules.character import DERIVED, Character
from lychgate.rules.containers import count_records
from lychgate.rules.sheet_view import format_title
from lychgate.rules.skills import RuleSkills, find_skill, normalize_skill
from lychgate.rules.symptoms import Symptom
from lychgate.rules.types import FEARS, SKILLS, Fear, Response

TARGET = 4  # the standard target number
GUN_DAMAGE = Dice(6, 6)
MAX_WOUNDS = 3
MAX_STATED_NUMBER = 40
DIE_STEPS = (4, 6, 8, 10, 12)
ATTRIBUTES = ("agility", "smarts", "spirit", "strength", "vigor")
_ATTRIBUTE_BY_TRAIT = {"wits": "smarts", "will": "spirit", "presence": "spirit"}
RANKS = ("Novice", "Seasoned", "Veteran", "Heroic", "Legendary")
XP_PER_RANK = 20
DEFAULT_LATEST_HORROR = ("", "An old memory")  # (thing, name)

# In the order of the d20 table.
DerangementName = Literal[
    "amnesia", "angst", "apathy", "delusional", "denial",
    "distress", "flashbacks", "guilt", "habit", "hallucinations",
    "infirm", "isolation", "mood_swings", "nervous", "nightmares",
    "panic_disorder", "phobia", "repetition", "sociopath", "trust_issues",
]  # fmt: skip
DERANGEMENTS: tuple[DerangementName, ...] = get_args(DerangementName)

RULE_SKILLS = RuleSkills(
    names=("fighting", "shooting", "notice"),
    similar_names=(
        "lighting", "sighting", "righting", "flighting", "frighting",
        "shouting", "hooting", "sooting", "shooing", "shorting", "shotting", "scooting",
        "novice",
    ),
)  # fmt: skip
_KNOWN_SKILLS = (*RULE_SKILLS.names, *SKILLS)


class TraitDie(Dice):
    """A trait's die type: d4 to d12, then d12+1 and up."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        die = super().parse(f"d{text}" if text.isdigit() else text)
        is_step = len(die.sides) == 1 and die.sides[0] in DIE_STEPS
        if not is_step or not 0 <= die.bonus <= (12 if die.sides[0] == 12 else 0):
            raise ValueError(
                f'"{text}" is not a trait die; use d4, d6, d8, d10, d12, or d12+1 to +12'
            )
        return die

    def step_up(self) -> "TraitDie":
        sides = self.sides[0]
        return TraitDie(sides + 2) if sides < 12 else TraitDie(12, bonus=self.bonus + 1)

    def __str__(self) -> str:
        return super().__str__().removeprefix("1")


class DamageDice(Dice):
    """Damage dice that may start with Strength, as in "str+d4"."""

    __slots__ = ("adds_strength",)

    def __init__(self, *sides: int, bonus: int = 0) -> None:
        super().__init__(*sides, bonus=bonus)
        self.adds_strength = False

    @classmethod
    def parse(cls, text: str) -> Self:
        prefix = re.match(r"\s*str(ength)?\s*(?=[-+−–]|$)", text, re.IGNORECASE)
        dice = super().parse(text[prefix.end() :] or "0" if prefix else text)
        dice.adds_strength = bool(prefix)
        return dice

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and self.adds_strength == _adds_strength(other)

    __hash__ = Dice.__hash__

    def __str__(self) -> str:
        text = re.sub("^1d", "d", super().__str__())
        return f"str+{text}".replace("+-", "-").removesuffix("+0") if self.adds_strength else text


class WeaponDice(DamageDice):
    """A member's weapon. A bare die size, such as 8, is that die."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        return super().parse(f"d{text}" if text.isdigit() else text)


def _adds_strength(dice: object) -> bool:
    return isinstance(dice, DamageDice) and dice.adds_strength


def get_total_damage(dice: Dice, strength: TraitDie, implies_strength: bool) -> Dice:
    return (strength if implies_strength or _adds_strength(dice) else Dice()) + dice


D4, D6 = TraitDie(4), TraitDie(6)
Attribute = Annotated[TraitDie, Meta(description="A die from d4 to d12, then d12+1 and up.")]
BoxCounts = dict[Fear, Annotated[int, Meta(ge=0, le=MAX_BOXES)]]
Penalty = Annotated[int, Meta(ge=0, le=100)]  # bounded, as a save may be edited
Entry = Annotated[str, Meta(min_length=1, max_length=80)]
StatedNumber = Annotated[int, Meta(ge=1, le=MAX_STATED_NUMBER)] | None
Armor = Annotated[int, Meta(ge=0, le=10, description="Added to Toughness.")]


def get_parry(fighting: TraitDie | None) -> int:
    return 2 + (fighting.maximum // 2 if fighting else 0)


def get_toughness(vigor: TraitDie, armor: int) -> int:
    return 2 + vigor.maximum // 2 + armor


def count_earned_advances(xp: int) -> int:
    legendary_xp = XP_PER_RANK * (len(RANKS) - 1)
    return min(xp, legendary_xp) // 5 + max(0, xp - legendary_xp) // 10


def get_default_subject(fear: Fear) -> str:
    """Return the `thing` that matches every horror of `fear`, for a derangement with none."""
    return f"any {fear}"


class Derangement(Struct, frozen=True, forbid_unknown_fields=True):
    name: DerangementName
    fear: Annotated[Fear, Meta(description="The fear that brought it.")] = "terror"
    permanent: Annotated[bool, Meta(description="No care cures a permanent one.")] = False
    thing: Annotated[str, Meta(description="What a Phobia, Isolation or Amnesia is of.")] = ""
    cause: str = ""  # the name of the horror that brought it
    major: bool = False  # for a habit
    themes: tuple[str, ...] = ()  # for a phobia: those of the horror that brought it

    def list_effects(self) -> list[str]:
        """Return its keys in `DreadCharacter.effects`, for its name, fear and subject."""
        effects = [self.name, f"scar:{self.fear}"]
        if self.name == "distress":
            effects.append(f"distress:{self.fear}")
        if self.name in ("amnesia", "isolation", "phobia"):
            effects.append(f"{self.name}:{self.thing or get_default_subject(self.fear)}")
        effects += [f"phobia_theme:{theme}" for theme in self.themes]
        if self.major:
            effects.append("major_habit")
        return effects


def _has_permanence(derangement: Derangement, permanent: bool) -> bool:
    return derangement.permanent == permanent


def _get_composure_points(member: "DreadCharacter") -> int:
    return (member.house_rules.boxes + 1) * len(FEARS)


def _get_box_penalty(member: "DreadCharacter", fear: Fear) -> float:
    return (member.count_slashes(fear) + member.jaded[fear] / 2) / _get_composure_points(member)


def _get_derangement_penalty(member: "DreadCharacter") -> float:
    permanent_count = count_records(member.derangements, _has_permanence, True)
    temporary_count = count_records(member.derangements, _has_permanence, False)
    return (3 * permanent_count + 2 * temporary_count) / _get_composure_points(member)


COMPOSURE_PENALTIES: tuple[Callable[["DreadCharacter"], float], ...] = (
    *(partial(_get_box_penalty, fear=fear) for fear in FEARS),
    _get_derangement_penalty,
)


class DreadCharacter(Character, kw_only=True, tag="dread"):
    rule_skills: ClassVar[RuleSkills] = RULE_SKILLS

    agility: Attribute = D6
    smarts: Attribute = D6
    spirit: Attribute = D6
    strength: Attribute = D6
    vigor: Attribute = D6
    skills: Annotated[dict[str, TraitDie], Meta(description="A die for each skill.")] = {}
    edges: Annotated[list[Entry], Meta(description="Their Edges.", extra={"choices": EDGES})] = []
    hindrances: Annotated[
        list[Entry], Meta(description="Their Hindrances.", extra={"choices": HINDRANCES})
    ] = []
    weapon: Annotated[
        WeaponDice, Meta(description="One die is added to Strength; 3d6 is all the damage.")
    ] = WeaponDice(6)
    gun: Annotated[
        bool | str, Meta(description="Attacks with Shooting, for 2d6 or the dice given.")
    ] = False
    armor: Armor = 0
    wounds: Annotated[int, Meta(ge=0, le=MAX_WOUNDS, description="Wounds not yet healed.")] = 0
    distress: Annotated[BoxCounts, Meta(description="Boxes marked, crossed ones included.")] = {}
    jaded: Annotated[BoxCounts, Meta(description="Boxes crossed.")] = {}
    derangements: Annotated[list[Derangement], Meta(description="Each has a name and a fear.")] = []
    weapon_kinds: Annotated[list[Entry], Meta(description="Such as silver or fire.")] = []
    stated_parry: Annotated[
        StatedNumber, Meta(description="Replaces the derived Parry.", extra={"key": "parry"})
    ] = None
    stated_toughness: Annotated[
        StatedNumber,
        Meta(description="Replaces the derived Toughness.", extra={"key": "toughness"}),
    ] = None
    stated_bennies: Annotated[
        Annotated[int, Meta(ge=0, le=20)] | None,
        Meta(description="Bennies at the start of each run.", extra={"key": "bennies"}),
    ] = None
    stated_fatigue: Annotated[
        int, Meta(ge=0, le=2, description="Fatigue until downtime.", extra={"key": "fatigue"})
    ] = 0
    pace: Annotated[StatedNumber, Meta(description="Shown, and not simulated.")] = None
    powers: Annotated[list[Entry], Meta(description="Shown, and not simulated.")] = []
    advances: int = DERIVED  # the number taken
    attribute_raised_at_rank: int = -1  # `rank_number` at the latest attribute advance
    effects: list[str] = []  # from `Derangement.list_effects`, for the active derangements
    house_rules: DreadHouseRules = DreadHouseRules()

    # Per-run state
    in_run: bool = False
    bennies: int = 0
    fatigue: Penalty = 0
    nights_wounded: int = 0  # towards the next roll for natural healing
    has_earned_response_benny: bool = False
    worst_horrors_seen: dict[str, int] = {}  # highest intensity, by "fear:thing"
    latest_horror: tuple[str, str] = DEFAULT_LATEST_HORROR  # the latest horror's thing and name
    current_horror_themes: tuple[str, ...] = ()  # set only while that horror is resolved
    # Per-encounter state
    pending_effects: list[str] = []  # added to `effects` when the encounter ends
    quitting: bool = False  # a retainer who quits when the encounter ends
    active_response: Response | Literal[""] = ""  # lasts until the member recovers
    has_pending_response: bool = False  # combat has not yet applied its immediate effect
    has_made_response_attack: bool = False  # the pending Fight response has only its Fatigue left
    temporary_fatigue: Penalty = 0  # Fatigue from responses
    phobia_penalty: Penalty = 0  # set while the subject of a Phobia is present
    is_isolating: bool = False  # set while the subject of an Isolation is present
    in_flashback: bool = False  # prevents one flashback from triggering another
    shaken: bool = False
    collapsed: bool = False
    bleeding: bool = False
    has_joker: bool = False
    paralysis_turns: Penalty = 0
    escape_modifier: int | None = None  # None unless grabbed

    def __post_init__(self) -> None:
        self.jaded = {fear: self.jaded.get(fear, 0) for fear in FEARS}
        self.distress = {fear: self.distress.get(fear, self.jaded[fear]) for fear in FEARS}
        skills = {normalize_skill(name, _KNOWN_SKILLS): die for name, die in self.skills.items()}
        if len(skills) == len(self.skills):  # a save may hold two spellings: drop neither
            self.skills = skills
        self.edges = [normalize_entry(name, EDGES) for name in self.edges]
        self.hindrances = [normalize_entry(name, HINDRANCES) for name in self.hindrances]
        self.weapon_kinds = [kind.strip().casefold() for kind in self.weapon_kinds]
        if isinstance(self.gun, str):
            self.gun = str(DamageDice.parse(self.gun))
        effects = [effect for entry in self.derangements for effect in entry.list_effects()]
        if not self.in_run and sorted(effects) != sorted(self.effects + self.pending_effects):
            self.effects, self.pending_effects = effects, []  # a new or edited sheet
        if self.advances == DERIVED:
            self.advances = count_earned_advances(self.xp)
        for fear in FEARS:
            if self.jaded[fear] > self.distress[fear]:
                raise ValueError(
                    f"distress counts crossed boxes too, so its {fear} must be at least "
                    f"{self.jaded[fear]}, as in jaded"
                )

    def has_edge(self, edge: Edge) -> bool:
        return edge in self.edges

    def get_edge_level(self, edge: Edge) -> int:
        return get_edge_level(self.edges, edge)

    def list_unsimulated_entries(self) -> list[str]:
        return [
            *(name for name in self.edges if name not in EDGES),
            *(name for name in self.hindrances if name not in HINDRANCES),
            *self.powers,
            *([f"Pace {self.pace}"] if self.pace else []),
        ]

    def list_near_misses(self) -> list[tuple[str, int, str]]:
        """Return (key, index, intended name) for each misspelled Edge or Hindrance."""
        return [
            (key, index, intended)
            for key, known_names in (("edges", EDGES), ("hindrances", HINDRANCES))
            for index, name in enumerate(getattr(self, key))
            if (intended := find_intended_entry(name, known_names))
        ]

    def find_house_rule_conflicts(self) -> dict[tuple[str, ...], str]:
        boxes = self.house_rules.boxes
        return {
            (key, fear): f"{key}.{fear} is {self.distress[fear]}, and the limit is 0 to {boxes} "
            "(the house rule boxes)"
            for fear in FEARS
            if self.distress[fear] > boxes
            for key in ["distress" if self.count_slashes(fear) else "jaded"]
        }

    def has_hindrance(self, hindrance: Hindrance) -> bool:
        return hindrance in self.hindrances

    def count_effect(self, effect: str) -> int:
        """Return how many active derangements have `effect`. Repeated effects stack."""
        return self.effects.count(effect)

    def count_slashes(self, fear: Fear) -> int:
        return self.distress[fear] - self.jaded[fear]

    @property
    def trait_modifier(self) -> int:
        """The modifier on every trait roll, from a Joker, wounds, Fatigue and Phobia."""
        return (
            2 * self.has_joker
            - self.wound_penalty
            - self.fatigue
            - self.temporary_fatigue
            - self.phobia_penalty
        )

    @property
    def wound_penalty(self) -> int:
        return self.wounds and max(0, self.wounds - self.get_edge_level("nerves_of_steel"))

    @property
    def derived_parry(self) -> int:
        return get_parry(self.skills.get("fighting")) + self.get_edge_level("block")

    @property
    def derived_toughness(self) -> int:
        return get_toughness(self.vigor, self.armor + self.has_edge("brawny"))

    @property
    def parry(self) -> int:
        return self.stated_parry or self.derived_parry

    @property
    def toughness(self) -> int:
        return self.stated_toughness or self.derived_toughness

    @property
    def damage_dice(self) -> Dice:
        if isinstance(self.gun, str):
            return get_total_damage(DamageDice.parse(self.gun), self.strength, False)
        if self.gun:
            return GUN_DAMAGE
        return get_total_damage(self.weapon, self.strength, len(self.weapon.sides) < 2)

    @property
    def is_held(self) -> bool:
        return self.paralysis_turns > 0 or self.escape_modifier is not None

    @property
    def rank_number(self) -> int:
        return min(self.xp // XP_PER_RANK, len(RANKS) - 1)

    @property
    def can_act(self) -> bool:
        return self.status == "present" and not self.collapsed

    @property
    def is_blocked_by_response(self) -> bool:
        """Whether an active response other than Fight prevents attacks."""
        return self.active_response not in ("", "fight")

    @property
    def is_ready(self) -> bool:
        """Whether the member can follow an order without first recovering."""
        return not self.shaken and not self.is_blocked_by_response

    @property
    def attack_skill(self) -> TraitDie | None:
        return self.skills.get("shooting" if self.gun else "fighting")

    @property
    def injury(self) -> float:
        return self.wounds / MAX_WOUNDS

    @property
    def composure(self) -> float:
        return max(0.0, 1 - sum(get_penalty(self) for get_penalty in COMPOSURE_PENALTIES))

    @property
    def can_advance(self) -> bool:
        return self.advances < count_earned_advances(self.xp)

    @property
    def is_hardened(self) -> bool:
        """Whether at least half of all boxes are crossed."""
        return 2 * sum(self.jaded[fear] for fear in FEARS) >= self.house_rules.boxes * len(FEARS)

    @property
    def target_weight(self) -> int:
        return 1 + 2 * self.count_effect("repetition")

    @property
    def avoids_roles(self) -> bool:
        return self.is_isolating

    def get_trait_die(self, trait: str) -> TraitDie:
        die: TraitDie = getattr(self, _ATTRIBUTE_BY_TRAIT.get(trait, trait))
        return die

    def get_trait_rating(self, trait: str) -> int:
        return min(3, self.get_trait_die(trait).maximum // 2 - 3)

    def has_skill(self, skill: str) -> bool:
        return bool(find_skill(skill, self.skills))

    def has_scar(self, fear: str = "") -> bool:
        return any(
            self.distress[candidate] or self.count_effect(f"scar:{candidate}")
            for candidate in FEARS
            if fear in ("", candidate)
        )

    def has_derangement(self, name: str = "") -> bool:
        if name:
            return self.count_effect(name) > 0
        return any(self.count_effect(f"scar:{fear}") for fear in FEARS)

    def list_intrusion_kinds(self) -> list[str]:
        return [effect for effect in self.effects if effect in DERANGEMENTS]

    def list_symptoms(self) -> list[Symptom]:
        names = dict.fromkeys(self.list_intrusion_kinds())
        return [Symptom(SYMPTOM_BY_DERANGEMENT[name], format_title(name)) for name in names]

    def list_forgotten_causes(self) -> list[str]:
        return [
            derangement.cause for derangement in self.derangements if derangement.name == "amnesia"
        ]


class HorrorStats(Struct, frozen=True, forbid_unknown_fields=True):
    penalty: Annotated[int, Meta(ge=0, le=10, description="Taken from the Fear check.")] = DERIVED
    unusual: Annotated[bool, Meta(description="Being Jaded does not spare the roll.")] = False
