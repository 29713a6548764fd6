"""Builds the `SheetView` that the user interfaces display for a `StabilityCharacter`."""

from collections.abc import Iterable

from lychgate.rule_sets.stability.abilities import HEALTH, STABILITY
from lychgate.rule_sets.stability.character import (
    CURE_SUCCESS_COUNT,
    DAMAGE_MODIFIERS,
    StabilityCharacter,
)
from lychgate.rules.sheet_view import Gauge, SheetView, format_title

_ARCHETYPE_BY_ABILITY = {
    "athletics": "Athlete",
    "scuffling": "Brawler",
    "shooting": "Sharpshooter",
    "medic": "Medic",
    "shrink": "Counsellor",
    "mechanics": "Mechanic",
    "infiltration": "Prowler",
    "sense trouble": "Lookout",
}


def _list_pool_rows(member: StabilityCharacter, names: Iterable[str]) -> list[tuple[str, str]]:
    return [
        (format_title(name), f"{member.get_pool(name)} of {member.get_rating(name)}")
        for name in names
    ]


def _format_damage(weapon: str) -> str:
    modifier = DAMAGE_MODIFIERS[weapon]
    return f"{weapon}, d6{modifier:+} damage" if modifier else f"{weapon}, d6 damage"


def _list_mind_rows(member: StabilityCharacter) -> list[tuple[str, str]]:
    rows = _list_pool_rows(member, [STABILITY])
    rows.append(("Instinct", member.instinct.title() or "by the fear"))
    rows.append(("Scarred by", ", ".join(map(format_title, member.scars)) or "nothing yet"))
    if member.illness:
        progress = f"{member.treatments} of {CURE_SUCCESS_COUNT} Shrink tests passed"
        rows.append(("Illness", f"{member.illness.title()}; {progress}"))
    if member.encounter_loss_cap and member.house_rules.encounter_cap:
        text = f"{member.encounter_loss} lost, of {member.encounter_loss_cap} at most so far"
        rows.append(("This encounter", text))
    return rows


def _list_body_rows(member: StabilityCharacter) -> list[tuple[str, str]]:
    rows = {
        "Hit threshold": str(member.hit_threshold),
        "Weapon": _format_damage(member.weapon),
        "Gun": "" if member.gun == "none" else _format_damage(member.gun),
        "Weapons count as": ", ".join(member.weapon_kinds),
        "Armour": str(member.armor or ""),
        "Experience": f"{member.xp} XP",
    }
    return _list_pool_rows(member, [HEALTH]) + [row for row in rows.items() if row[1]]


def build_sheet_view(member: StabilityCharacter) -> SheetView:
    conditions = {
        "Worsening": member.is_worsening,
        "Seriously wounded": member.is_seriously_wounded,
        "Unconscious": member.is_unconscious,
        "Paralysed": member.is_paralysed,
        "Held": member.is_grabbed,
        member.illness.title(): bool(member.illness),
        "Shaken": member.is_shaken,
        "Hurt": member.is_hurt and not member.is_seriously_wounded,
    }
    best_ability = max(member.abilities, key=member.get_rating, default="")
    sections = {
        "Mind": _list_mind_rows(member),
        "Body": _list_body_rows(member),
        "General abilities": _list_pool_rows(member, member.abilities),
        "Investigative skills": _list_pool_rows(member, member.skills),
    }
    return SheetView(
        archetype=_ARCHETYPE_BY_ABILITY.get(best_ability, "Investigator")
        + (", retainer" if member.retainer else ""),
        summary=", ".join(
            [f"Stability {member.stability}", f"Health {member.health}", *member.skills]
        ),
        mind=[Gauge("Stability", member.get_pool(STABILITY), member.stability)],
        body=[Gauge("Health", member.get_pool(HEALTH), member.health)],
        conditions=[name for name, is_active in conditions.items() if is_active],
        sections={heading: rows for heading, rows in sections.items() if rows},
    )
