"""Derives a Creeping Dread character from another rule set's sheet."""

from lychgate.rule_sets.dread.character import D6, RULE_SKILLS, DreadCharacter, TraitDie
from lychgate.rules.neutral_sheet import NeutralSheet


def derive_character(sheet: NeutralSheet) -> DreadCharacter:
    """Spirit serves both will and presence, and is derived from will."""
    dice = {
        trait: TraitDie(max(4, 6 + 2 * rating)) for trait, rating in sheet.trait_ratings.items()
    }
    skills = {"fighting": D6} | {
        RULE_SKILLS.find_intended_skill(name) or name: D6.step_up() for name in sheet.skills
    }
    return DreadCharacter(
        name=sheet.name,
        agility=dice["agility"],
        smarts=dice["wits"],
        spirit=dice["will"],
        strength=dice["strength"],
        vigor=dice["vigor"],
        skills=skills,
        weapon_kinds=list(sheet.weapon_kinds),
    )
