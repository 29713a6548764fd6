"""The parts of a sheet that no rule set owns: background, triggers, bonds and symptoms.

The app, plain mode and the Markdown journal all render these rows.
"""

from lychgate.party.model import Party
from lychgate.rules.bonds import format_bond, get_bond
from lychgate.rules.character import STATUS_LABELS, Character
from lychgate.rules.symptoms import SYMPTOM_TYPES
from lychgate.text_format import capitalize_first

Rows = list[tuple[str, str]]  # (label, text)

_BOND_LABELS = {
    -3: "hatred", -2: "hostile", -1: "wary", 0: "civil", 1: "friendly", 2: "close", 3: "devoted",
}  # fmt: skip


def build_profile_sections(party: Party, member: Character) -> dict[str, Rows]:
    """Return the non-empty sections, by heading."""
    sections = {
        "Character": _list_character_rows(member),
        "Triggers": _list_trigger_rows(member),
        "Symptoms": [
            (symptom.source, SYMPTOM_TYPES[symptom.kind].description)
            for symptom in member.list_symptoms()
        ],
        "Bonds": _list_bond_rows(party, member),
    }
    return {heading: rows for heading, rows in sections.items() if rows}


def list_triggers(member: Character) -> list[tuple[str, int]]:
    """Return (theme, depth) for each trigger, the deepest first."""
    triggers = [(theme, depth) for theme, depth in member.trigger_depths.items() if depth]
    return sorted(triggers, key=lambda trigger: -trigger[1])


def _list_character_rows(member: Character) -> Rows:
    rows = [
        ("Background", member.background),
        ("Wants", member.want),
        ("Hardened", "bonds thin, and tender choices are closed" if member.is_hardened else ""),
    ]
    return [(label, text) for label, text in rows if text]


def _list_trigger_rows(member: Character) -> Rows:
    rows = []
    for theme, depth in list_triggers(member):
        cause, place = member.trigger_causes.get(theme), member.trigger_places.get(theme)
        if cause and cause in member.list_forgotten_causes():
            cause = "something forgotten"
        text = f"depth {depth}" + (f"; from: {cause}" if cause else "")
        rows.append((capitalize_first(theme), text + (f" ({place})" if place else "")))
    if member.faced_themes:
        rows.append(("Faced down", ", ".join(member.faced_themes)))
    return rows


def _list_bond_rows(party: Party, member: Character) -> Rows:
    """Omit a bond of 0 with no grudge or debt."""
    lost_statuses = {other.name: other.status for other in party.list_lost_members()}
    rows = []
    for name in dict.fromkeys([*party.get_living_names(), *lost_statuses]):
        bond, grudge, debt = (
            get_bond(member, name),
            member.grudges.get(name),
            member.debts.get(name),
        )
        if not (bond or grudge or debt):
            continue
        parts = [
            f"{_BOND_LABELS[bond]} ({format_bond(bond)})",
            grudge and f"has not forgiven {grudge}",
            debt and f"is in debt for {debt}",
        ]
        is_lost = name not in party.get_living_names()
        label = (
            f"{name} ({STATUS_LABELS.get(lost_statuses[name], 'Gone').lower()})"
            if is_lost
            else name
        )
        rows.append((label, "; ".join(filter(None, parts))))
    return rows
