"""The names of the pools, the pool that each test uses, and the validation of a sheet's names."""

from collections.abc import Iterable

from lychgate.rules.skills import RuleSkills, normalize_skill
from lychgate.rules.types import SKILLS

STABILITY, HEALTH = "stability", "health"
ATHLETICS, SCUFFLING, SHOOTING, MEDIC, SHRINK = (
    "athletics", "scuffling", "shooting", "medic", "shrink",
)  # fmt: skip
NIGHTLY_POOLS = (ATHLETICS, SCUFFLING, SHOOTING)

POOL_BY_TRAIT = {
    "strength": ATHLETICS,
    "agility": ATHLETICS,
    "vigor": HEALTH,
    "wits": "sense trouble",
    "will": STABILITY,
    "presence": SHRINK,
}
POINTS_PER_TRAIT_RATING = 2
# Takes precedence over POOL_BY_TRAIT, for a member who has the ability.
ABILITY_BY_SKILL = {
    "fighting": SCUFFLING,
    "healing": MEDIC,
    "climbing": ATHLETICS,
    "repair": "mechanics",
    "stealth": "infiltration",
    "notice": "sense trouble",
}
GENERAL_ABILITIES = tuple(dict.fromkeys((*NIGHTLY_POOLS, SHRINK, *ABILITY_BY_SKILL.values())))
KNOWN_POOLS = (STABILITY, HEALTH, *GENERAL_ABILITIES, *SKILLS, "fighting")
_RULE_ABILITIES = RuleSkills(
    tuple(name.replace(" ", "") for name in GENERAL_ABILITIES), ("media", "shrine", "scouting")
)


def get_ordinary_rating(pool_name: str) -> int:
    """Return the rating that corresponds to a trait rating of 0."""
    return 8 if pool_name in (STABILITY, HEALTH) else 4


def normalize_pool_name(name: str) -> str:
    return normalize_skill(name.replace("_", " "), KNOWN_POOLS)


def find_intended_ability(name: str) -> str | None:
    """Return the general ability that `name` misspells, if any."""
    intended = _RULE_ABILITIES.find_intended_skill(name)
    return intended and normalize_pool_name(intended)


def normalize_pool_names(key: str, entries: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Return the sheet's table `key` with normalized names. Raise ValueError for a bad name."""
    points_by_name: dict[str, int] = {}
    for typed_name, points in entries:
        name = normalize_pool_name(typed_name)
        if not name:
            raise ValueError(f"{key} has an empty name")
        if name in points_by_name:
            raise ValueError(f'{key} has "{name}" twice')
        if intended := find_intended_ability(name):
            raise ValueError(
                f'{key} has "{name}", a near miss of "{intended}", which the rules read'
            )
        points_by_name[name] = points
    return points_by_name
