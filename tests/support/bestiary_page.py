"""Generates the foe tables of docs/bestiary.md from scenarios/bestiary.toml.

Usage: python tests/support/bestiary_page.py
"""

import re
from collections import Counter
from pathlib import Path

from lychgate.rule_sets.dread.foe_profile import get_profile
from lychgate.rule_sets.sanity.foe_stats import get_foe_profile
from lychgate.rules.types import get_rule_set_stats
from lychgate.scenario.loader import load_bestiary

PAGE_PATH = Path(__file__).parents[2] / "docs" / "bestiary.md"


def format_attacks(attacks):
    return "; ".join(
        f"{attack.name} {f'{count} × ' * (count > 1)}{attack.damage}"
        + "".join(f", {note}" for note in (*["ranged"] * attack.is_ranged, *attack.abilities))
        for attack, count in Counter(attacks).items()
    )


def get_description_cells(foe):
    return {"Name": foe.name, "Description": foe.description}


def get_ability_cells(foe):
    flags = ["human"] * foe.human + ["causes fear"] * foe.causes_fear
    return {
        "Threat": foe.threat,
        "Abilities": ", ".join([*foe.abilities, *flags]),
        "Weakness": ", ".join(foe.weakness),
        "Horror on sight": f"{foe.horror.fear} {foe.horror.severity}" if foe.horror else "",
    }


def get_sanity_cells(foe):
    profile = get_foe_profile(foe)
    attack_lists = dict.fromkeys([profile.opening_attacks, profile.later_attacks])
    return {
        "Hit dice": get_rule_set_stats(foe, "sanity").hit_dice,
        "Armour class": profile.armor_class,
        "Morale": "never runs" if "fearless" in foe.abilities else profile.morale,
        "Attacks": "; then ".join(map(format_attacks, attack_lists)),
    }


def get_dread_cells(foe):
    profile = get_profile(foe)
    stats = profile.stats
    notes = [edge.replace("_", " ").title() for edge in stats.edges]
    if stats.bennies:
        notes.append(f"bennies {stats.bennies}")
    if stats.shooting.sides:
        notes.append(f"Shooting {stats.shooting}")
    if stats.size:
        notes.append(f"size {stats.size:+}")
    if stats.resist_modifier:
        notes.append(f"resisted at {stats.resist_modifier:+}")
    return {
        "Kind": "Wild Card" if stats.wild_card else "Extra",
        "Fighting": stats.fighting,
        "Vigor": stats.vigor,
        "Spirit": stats.spirit,
        "Parry": profile.parry,
        "Toughness": profile.toughness,
        "Attacks": format_attacks(profile.attacks),
        "Notes": ", ".join(notes),
    }


CELL_GETTERS_BY_HEADING = {
    "The foes": get_description_cells,
    "Abilities and weaknesses": get_ability_cells,
    "Under `sanity`": get_sanity_cells,
    "Under `dread`": get_dread_cells,
}


def render_table(get_cells):
    foes = sorted(load_bestiary().values(), key=lambda foe: (foe.threat, foe.id))
    records = [{"Id": f"`{foe.id}`"} | get_cells(foe) for foe in foes]
    rows = [records[0], ["---"] * len(records[0]), *(record.values() for record in records)]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def replace_tables(page):
    """Return `page` with the first table under each generated heading rendered again."""
    for heading, get_cells in CELL_GETTERS_BY_HEADING.items():
        section_start = page.index(f"\n## {heading}\n")
        table = re.compile(r"(^\|.*\n)+", re.MULTILINE).search(page, section_start)
        page = page[: table.start()] + render_table(get_cells) + page[table.end() :]
    return page


if __name__ == "__main__":
    PAGE_PATH.write_text(replace_tables(PAGE_PATH.read_text(encoding="utf-8")), encoding="utf-8")
