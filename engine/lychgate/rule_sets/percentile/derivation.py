"""Derives an investigator from another rule set's sheet."""

from typing import Any

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import CHARACTERISTIC_BY_TRAIT, PercentileCharacter
from lychgate.rule_sets.percentile.skills import get_canonical_key
from lychgate.rules.neutral_sheet import NeutralSheet

_PERCENTAGE_BY_RATING = {-2: 20, -1: 35, 0: 55, 1: 70, 2: 85, 3: 90}
_TRAINED_SKILL, _DEFAULT_FIGHTING = 70, 45


def derive_character(sheet: NeutralSheet) -> PercentileCharacter:
    values: dict[str, Any] = {
        CHARACTERISTIC_BY_TRAIT[trait]: _PERCENTAGE_BY_RATING[rating]
        for trait, rating in sheet.trait_ratings.items()
    }
    name_by_key: dict[str, str] = {}
    for typed_name in sheet.skills:
        name = PercentileCharacter.rule_skills.find_intended_skill(typed_name) or typed_name
        name_by_key.setdefault(get_canonical_key(name), name)
    skills = dict.fromkeys(name_by_key.values(), _TRAINED_SKILL)
    if "fighting" not in name_by_key:
        skills["fighting"] = _DEFAULT_FIGHTING
    return PercentileCharacter(
        name=sheet.name,
        education=values["intelligence"],
        skills=skills,
        weapon=Dice(6),
        weapon_kinds=list(sheet.weapon_kinds),
        **values,
    )
