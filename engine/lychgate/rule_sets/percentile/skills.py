"""Maps the skill names on a sheet to the names that scenarios and fights use."""

from collections.abc import Iterable

from lychgate.rules.skills import get_skill_key

# By skill key: the name that scenarios use for a skill of the printed character sheets.
_KEY_BY_ALIAS = {
    "spothidden": "notice",
    "firstaid": "healing",
    "occult": "lore",
    "persuade": "persuasion",
    "climb": "climbing",
    "mechanicalrepair": "repair",
    "track": "tracking",
    "brawl": "fighting",
    "fighting(brawl)": "fighting",
    "handgun": "firearms",
    "firearms(handgun)": "firearms",
    "shooting": "firearms",
}


def get_canonical_key(name: str) -> str:
    key = get_skill_key(name.replace("_", " "))
    return _KEY_BY_ALIAS.get(key, key)


def index_skills(names: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """Return (canonical key, name) pairs. Raise ValueError if two names are one skill."""
    name_by_key: dict[str, str] = {}
    for name in names:
        if not (key := get_canonical_key(name)):
            raise ValueError("skills has an entry with an empty name")
        if (first_name := name_by_key.setdefault(key, name)) != name:
            raise ValueError(f'skills has "{first_name}" and "{name}", which are the same skill')
    return tuple(sorted(name_by_key.items()))
