"""The turn order of a round. `simulation/batch/combat_initiative.py` mirrors it."""

from collections.abc import Hashable
from typing import Any

from lychgate.rules.combat import shared_rules
from lychgate.rules.combat.interface import (
    Initiative,
)
from lychgate.rules.combat.roster import Roster


def roll_initiative(roster: Roster) -> list[tuple[int, Hashable]]:
    """Return (combatant, tag) in turn order. Foes are numbered after the members."""
    rules, member_count = roster.rules, len(roster.fighters)
    groups: dict[Hashable, list[int]] = {}
    for member, fighter in enumerate(roster.fighters):
        key = rules.get_initiative_group(fighter)
        group = groups.setdefault(member if key is None else ("party", key), [])
        if not roster.is_surprised("party") and shared_rules.has_turn(fighter, rules):
            group.append(member)
    for foe, kind in enumerate(roster.foes):
        key = rules.get_foe_initiative_group(kind)
        group = groups.setdefault(member_count + foe if key is None else ("foes", key), [])
        if not roster.is_surprised("foes") and not roster.state.foes[foe].is_defeated:
            group.append(member_count + foe)
    initiatives: dict[int, Initiative] = {}
    dealt_ranks: set[int] = set()
    for group in filter(None, groups.values()):
        initiative = _draw_initiative(roster, group[0])
        while initiative.rank in dealt_ranks:
            initiative = _draw_initiative(roster, group[0])
        if len(dealt_ranks) < rules.distinct_initiative_count:
            dealt_ranks.add(initiative.rank)
        initiatives |= dict.fromkeys(group, initiative)
    for member in range(member_count):
        if member in initiatives:
            roster.apply_to_member(rules.apply_initiative, member, initiatives[member])
    order = sorted(initiatives, key=lambda index: (-initiatives[index].rank, index))
    return [(combatant, initiatives[combatant].tag) for combatant in order]


def _draw_initiative(roster: Roster, combatant: int) -> Any:
    is_surprise_round = roster.state.round == 1 and roster.state.surprise
    if is_surprise_round and not roster.rules.rolls_initiative_on_surprise:
        return Initiative(0)
    if combatant < len(roster.fighters):
        return roster.apply_to_member(roster.rules.roll_initiative, combatant)
    return roster.apply_to_foe(roster.rules.roll_foe_initiative, combatant - len(roster.fighters))
