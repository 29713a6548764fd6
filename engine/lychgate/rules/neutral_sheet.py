"""`NeutralSheet`: what a character under one rule set passes to its counterpart under another."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from lychgate.rules.character import Character
from lychgate.rules.skills import find_skill
from lychgate.rules.types import SKILLS, TRAITS


class NeutralSheet(NamedTuple):
    name: str
    trait_ratings: Mapping[str, int]  # `Character.get_trait_rating` of each of TRAITS
    skills: tuple[str, ...] = ()
    weapon_kinds: tuple[str, ...] = ()

    @classmethod
    def from_character(cls, member: Character) -> Self:
        """`skills` and `weapon_kinds` are optional fields: collections of names."""
        # `has_skill` also finds a skill that the sheet lists under its rule set's own name.
        skills = [skill for skill in SKILLS if member.has_skill(skill)]
        for skill in getattr(member, "skills", ()):
            if any(map(str.isalnum, skill)) and not find_skill(skill, skills):
                skills.append(skill)
        return cls(
            member.name,
            {trait: member.get_trait_rating(trait) for trait in TRAITS},
            tuple(skills),
            tuple(getattr(member, "weapon_kinds", ())),
        )
