"""Skill names: comparison that ignores case and spaces, and detection of misspellings."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lychgate.name_matching import normalize_name


@lru_cache(maxsize=1024)
def get_skill_key(name: str) -> str:
    """Return a key that is equal for all spellings of one skill."""
    return normalize_name(name).replace(" ", "")


def find_skill(name: str, skills: Iterable[str]) -> str | None:
    """Return the element of `skills` that is a spelling of `name`, if any."""
    key = get_skill_key(name)
    return next((skill for skill in skills if get_skill_key(skill) == key), None)


@lru_cache(maxsize=1024)
def normalize_skill(name: str, known_skills: tuple[str, ...]) -> str:
    """Return the spelling in `known_skills`, or else `name` in lower case with single spaces."""
    return find_skill(name, known_skills) or " ".join(name.lower().split())


class RuleSkills(NamedTuple):
    """The skills that a rule set reads by name, declared as `rule_skills` on its sheet class."""

    names: tuple[str, ...] = ()
    similar_names: tuple[str, ...] = ()  # valid words one edit from a name; never misspellings

    def find_intended_skill(self, typed_name: str) -> str | None:
        """Return the skill that `typed_name` misspells, if any."""
        key = get_skill_key(typed_name)
        if key in self.names or key in self.similar_names:
            return None
        for name in self.names:
            is_bare_stem = key == name.removesuffix("ing")
            if is_bare_stem or _is_single_edit_apart(key, name):
                return name
            if name.endswith("ing") and _is_single_edit_apart(key, name[:-1]):
                return name
        return None


def _is_single_edit_apart(first: str, second: str) -> bool:
    """An edit is an insertion, a deletion, a substitution or a swap of adjacent characters."""
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    return (
        first[1:] in (second, second[1:])
        or first == second[1:]
        or (first[:2] == second[1::-1] and first[2:] == second[2:])
    )
