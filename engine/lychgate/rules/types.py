"""Immutable values that a scenario passes to any rule set: horrors, foes and skill checks."""

from typing import Any, Literal, get_args

from msgspec import Struct

Fear = Literal["nausea", "terror", "regret", "trauma"]
Trait = Literal["strength", "agility", "vigor", "wits", "will", "presence"]
Difficulty = Literal["easy", "average", "hard", "incredible"]
Response = Literal["fight", "flight", "freeze", "appease"]
Hardship = Literal["sickness", "poison", "exposure"]
FoeAbility = Literal[
    "undead", "fearless", "resistant", "invulnerable", "drain", "paralysis",
    "poison", "grab", "regeneration", "hardy", "swarm",
]  # fmt: skip
FoeBody = Literal["person", "corpse", "beast", "small", "swarm", "spirit", "thing"]

FEARS: tuple[Fear, ...] = get_args(Fear)
TRAITS: tuple[Trait, ...] = get_args(Trait)
RESPONSES: tuple[Response, ...] = get_args(Response)
MAX_SEVERITY = 5
# The skills that the bundled scenarios test. A sheet or a test may name any other.
SKILLS = ("notice", "stealth", "healing", "lore", "persuasion", "climbing", "repair", "tracking")

# The results of a skill check.
FAILURE, SUCCESS, RAISE = 0, 1, 2

# (rule set name, stats struct) pairs: a tuple, because horrors and foes must be hashable.
RuleSetStats = tuple[tuple[str, Any], ...]
# A story's own lines, as (key, templates) pairs. No rule reads them.
StoryNarration = tuple[tuple[str, tuple[str, ...]], ...]


class Horror(Struct, frozen=True, cache_hash=True):
    id: str
    name: str
    fear: Fear
    severity: int
    thing: str
    weird: bool = False
    cosmic: bool = False
    sudden: bool = False
    stats: RuleSetStats = ()
    themes: tuple[str, ...] = ()
    unusual: bool = False  # being hardened, or having seen it before, does not spare the roll
    narration: StoryNarration = ()


class Foe(Struct, frozen=True, cache_hash=True):
    id: str
    name: str
    stats: RuleSetStats
    description: str = ""
    human: bool = False
    causes_fear: bool = False
    plural: bool | None = None  # grammatical number of `name`; None infers it from the head noun
    plural_name: str = ""
    threat: int = 0  # 1 to 5, or 0 if not stated
    abilities: tuple[FoeAbility, ...] = ()
    weakness: tuple[str, ...] = ()  # item ids and kinds of attack
    horror: Horror | None = None  # applied when a fight with it starts
    themes: tuple[str, ...] = ()
    body: FoeBody = "thing"  # selects narration, and has no effect on the rules
    narration: StoryNarration = ()


class SkillCheck(Struct, frozen=True, cache_hash=True):
    """The parameters of a scenario's `test`, independent of who rolls it."""

    trait: Trait
    skill: str = ""
    difficulty: Difficulty = "average"
    modifier: int = 0


def get_rule_set_stats(entity: Horror | Foe, rule_set_name: str) -> Any:
    """Return the stats struct that `entity` has for `rule_set_name`, or None."""
    for name, stats in entity.stats:
        if name == rule_set_name:
            return stats
    return None
