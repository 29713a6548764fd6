"""Starting characters: dealt at random, or derived from another rule set's sheet."""

from typing import get_args

from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.stability.abilities import (
    ABILITY_BY_SKILL,
    ATHLETICS,
    GENERAL_ABILITIES,
    HEALTH,
    POINTS_PER_TRAIT_RATING,
    POOL_BY_TRAIT,
    SCUFFLING,
    SHOOTING,
    STABILITY,
    find_intended_ability,
    get_ordinary_rating,
    normalize_pool_name,
)
from lychgate.rule_sets.stability.character import StabilityCharacter, Weapon
from lychgate.rules.neutral_sheet import NeutralSheet
from lychgate.rules.types import RESPONSES, SKILLS

ABILITY_RATINGS = (8, 6, 4, 4, 2)
SKILL_RATINGS = (2, 1)
VITAL_RATING_TOTAL = 16  # of Stability and Health
_TRAINED_ABILITY_RATING, _DERIVED_SKILL_RATING = 8, 2


def _deal_ratings(
    random_source: RandomSource, names: tuple[str, ...], ratings: tuple[int, ...]
) -> dict[str, int]:
    remaining_names = list(names)
    return {
        remaining_names.pop(random_source.draw_index(len(remaining_names))): rating
        for rating in ratings
    }


def generate_character(random_source: RandomSource, name: str) -> StabilityCharacter:
    stability = 6 + random_source.draw_index(5)
    abilities = _deal_ratings(random_source, GENERAL_ABILITIES, ABILITY_RATINGS)
    return StabilityCharacter(
        name=name,
        stability=stability,
        health=VITAL_RATING_TOTAL - stability,
        abilities=abilities,
        skills=_deal_ratings(random_source, SKILLS, SKILL_RATINGS),
        weapon=random_source.choose_item(get_args(Weapon)[1:]),
        gun="light" if SHOOTING in abilities else "none",
        instinct=random_source.choose_item(RESPONSES),
    )


def derive_character(sheet: NeutralSheet) -> StabilityCharacter:
    ratings: dict[str, int] = {}
    for trait, name in POOL_BY_TRAIT.items():
        rating = get_ordinary_rating(name) + POINTS_PER_TRAIT_RATING * sheet.trait_ratings[trait]
        ratings[name] = max(ratings.get(name, 0), rating)
    ratings[SCUFFLING] = ratings[ATHLETICS]
    skills = {}
    for typed_name in sheet.skills:
        name = normalize_pool_name(typed_name)
        name = find_intended_ability(name) or name
        if (ability := ABILITY_BY_SKILL.get(name, name)) in GENERAL_ABILITIES:
            ratings[ability] = max(ratings.get(ability, 0), _TRAINED_ABILITY_RATING)
        if name and name not in (STABILITY, HEALTH, "fighting", *GENERAL_ABILITIES):
            skills[name] = _DERIVED_SKILL_RATING
    return StabilityCharacter(
        name=sheet.name,
        stability=ratings.pop(STABILITY),
        health=ratings.pop(HEALTH),
        abilities=ratings,
        skills=skills,
        weapon="club",
        gun="light" if SHOOTING in ratings else "none",
        weapon_kinds=list(sheet.weapon_kinds),
    )
