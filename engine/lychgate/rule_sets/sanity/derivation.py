"""Derives an old-school character from another rule set's sheet."""

from typing import Any

from lychgate.rule_sets.sanity.character import CLASSES, SCORE_BY_TRAIT, SanityCharacter
from lychgate.rules.neutral_sheet import NeutralSheet

_SCORE_BY_RATING = {-2: 5, -1: 8, 0: 11, 1: 14, 2: 16, 3: 18}


def derive_character(sheet: NeutralSheet) -> SanityCharacter:
    """The class is the one whose best score is highest."""
    scores: dict[str, Any] = {
        SCORE_BY_TRAIT[trait]: _SCORE_BY_RATING[rating]
        for trait, rating in sheet.trait_ratings.items()
    }
    return SanityCharacter(
        name=sheet.name,
        class_=max(CLASSES, key=lambda candidate: scores[CLASSES[candidate].best_score]),
        skills=list(sheet.skills),
        weapon_kinds=list(sheet.weapon_kinds),
        **scores,
    )
