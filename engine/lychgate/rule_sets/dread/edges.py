"""The names of Edges and Hindrances, their spellings on a sheet, and their Improved forms."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import Literal, get_args

from lychgate.rules.skills import RuleSkills, get_skill_key

Edge = Literal[
    "alertness", "block", "brave", "brawny", "charismatic",
    "combat_reflexes", "fast_healer", "level_headed", "luck", "nerves_of_steel",
    "dodge", "elan", "first_strike", "frenzy", "hard_to_kill", "marksman", "quick", "sweep",
    "harder_to_kill", "improved_block", "improved_dodge", "improved_first_strike",
    "improved_frenzy", "improved_level_headed", "improved_nerves_of_steel", "improved_sweep",
]  # fmt: skip
Hindrance = Literal["anemic", "arrogant", "bad_luck", "habit", "major_habit", "mean", "yellow"]
EDGES: tuple[str, ...] = get_args(Edge)
HINDRANCES: tuple[str, ...] = get_args(Hindrance)

MARKSMAN_BONUS = 2
ELAN_BONUS = 2
_ALIASES = {
    "habitmajor": "majorhabit",
    "habitminor": "habit",
    "minorhabit": "habit",
    "anaemic": "anemic",
    "élan": "elan",
    "improvedhardtokill": "hardertokill",
}
# Words one edit from a known name, which are not misspellings of it.
_DISTINCT_WORDS = ("brace", "clan", "dodger", "lean", "mellow", "quirk", "sleep", "sweet", "lock")


def get_edge_level(edges: Container[str], edge: Edge) -> int:
    """Return 2 for the Improved form of `edge`, which includes it, 1 for `edge`, or else 0."""
    improved_edge = "harder_to_kill" if edge == "hard_to_kill" else f"improved_{edge}"
    return 2 if improved_edge in edges else int(edge in edges)


def get_multi_attack_modifier(edge_level: int) -> int:
    """Return the modifier on each attack of a Frenzy or Sweep."""
    return -2 if edge_level == 1 else 0


def _get_entry_key(name: str) -> str:
    key = re.sub(r"[\W_]", "", get_skill_key(name))
    return _ALIASES.get(key, key)


@lru_cache(maxsize=1024)
def normalize_entry(name: str, known_names: tuple[str, ...]) -> str:
    """Return the element of `known_names` that `name` spells, or else `name`."""
    key = _get_entry_key(name)
    return next((known for known in known_names if _get_entry_key(known) == key), name)


def find_intended_entry(name: str, known_names: tuple[str, ...]) -> str | None:
    """Return the element of `known_names` that `name` misspells, if any."""
    names_by_key = {_get_entry_key(known): known for known in known_names}
    key = RuleSkills(tuple(names_by_key), _DISTINCT_WORDS).find_intended_skill(_get_entry_key(name))
    return key and names_by_key[key]
