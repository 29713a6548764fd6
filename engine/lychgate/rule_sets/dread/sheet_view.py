"""Builds the `SheetView` that the user interfaces display for a `DreadCharacter`."""

from collections.abc import Mapping
from typing import Any

from lychgate.rule_sets.dread.character import (
    ATTRIBUTES,
    MAX_WOUNDS,
    RANKS,
    Derangement,
    DreadCharacter,
)
from lychgate.rule_sets.dread.glossary import (
    COMBAT_EDGE_EFFECTS,
    DERANGEMENT_EFFECTS,
    EDGE_EFFECTS,
    HINDRANCE_EFFECTS,
)
from lychgate.rules.sheet_view import BoxMark, BoxTrack, Gauge, SheetView, format_title
from lychgate.rules.types import FEARS, Fear

_UNSIMULATED = "not simulated"
_EFFECTS = {**EDGE_EFFECTS, **COMBAT_EDGE_EFFECTS}


def build_sheet_view(member: DreadCharacter) -> SheetView:
    fatigue = member.fatigue + member.temporary_fatigue if member.in_run else member.stated_fatigue
    conditions = {
        "Bleeding out": member.bleeding,
        "Collapsed": member.collapsed,
        format_title(member.active_response): member.active_response,
        "Paralysed": member.paralysis_turns,
        "Grabbed": member.escape_modifier is not None,
        "Shaken": member.shaken,
        f"Fatigue {fatigue}": fatigue,
        **{format_title(derangement.name): True for derangement in member.derangements},
    }
    body = [Gauge("Wounds", member.wounds, MAX_WOUNDS)]
    if member.in_run and (member.stated_bennies or not member.retainer):
        body.append(
            Gauge("Bennies", member.bennies, max(member.house_rules.bennies, member.bennies))
        )
    damage = f"{member.damage_dice}, with a gun" if member.gun else str(member.damage_dice)
    if not member.gun and len(member.weapon.sides) == 1:
        damage = f"{member.strength} + {str(member.weapon).removeprefix('str+')}"
    edges = _describe_entries(member.edges, _EFFECTS)
    hindrances = _describe_entries(member.hindrances, HINDRANCE_EFFECTS)
    sections = {
        "Derangements": [
            (format_title(derangement.name), _describe_derangement(derangement))
            for derangement in member.derangements
        ],
        "Attributes": [(format_title(name), str(getattr(member, name))) for name in ATTRIBUTES],
        "Skills": [(format_title(name), str(die)) for name, die in member.skills.items()],
        "Edges": edges,
        "Hindrances": hindrances,
        "Powers": _describe_entries(member.powers, {}),
        "Training": [
            ("Parry", str(member.parry)),
            ("Toughness", str(member.toughness)),
            ("Damage", ", ".join([damage, *member.weapon_kinds])),
            *([("Pace", f"{member.pace}, {_UNSIMULATED}")] if member.pace else []),
            *(
                []
                if member.stated_bennies is None
                else [("Bennies", f"{member.stated_bennies} each run")]
            ),
            ("Experience", f"{member.xp} XP"),
        ],
    }
    return SheetView(
        archetype=f"{RANKS[member.rank_number]} {'retainer' if member.retainer else 'Wild Card'}",
        summary=", ".join(
            [
                f"Spirit {member.spirit}",
                f"Vigor {member.vigor}",
                *(title for title, _ in edges + hindrances),
            ]
        ),
        mind=[BoxTrack(format_title(fear), _get_box_marks(member, fear)) for fear in FEARS],
        body=body,
        conditions=[name for name, is_active in conditions.items() if is_active],
        sections={heading: rows for heading, rows in sections.items() if rows},
    )


def _describe_entries(names: list[str], effects: Mapping[Any, str]) -> list[tuple[str, str]]:
    return [
        (format_title(name), effects[name]) if name in effects else (name, _UNSIMULATED)
        for name in names
    ]


def _get_box_marks(member: DreadCharacter, fear: Fear) -> tuple[BoxMark, ...]:
    jaded, marked = member.jaded[fear], member.distress[fear]
    return tuple(
        "cross" if box < jaded else "slash" if box < marked else "empty"
        for box in range(member.house_rules.boxes)
    )


def _describe_derangement(derangement: Derangement) -> str:
    duration = "permanent" if derangement.permanent else "temporary"
    cause = f"; from: {derangement.cause}" if derangement.cause else ""
    if derangement.name == "amnesia":
        cause = ""
    effect = DERANGEMENT_EFFECTS[derangement.name]
    return f"{effect} ({duration}, {format_title(derangement.fear)}{cause})"
