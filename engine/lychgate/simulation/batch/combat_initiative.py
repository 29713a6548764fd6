"""The turn order of a round, in many fights at once. It mirrors `rules/combat/initiative.py`."""

from operator import attrgetter

import numpy as np

from lychgate.rules.combat.interface import (
    CombatRules,
    Initiative,
)
from lychgate.rules.combat.state import NO_INDEX
from lychgate.simulation.batch.combat_roster import HAS_TURN, BatchRoster
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays

_COMBATANT_BITS = 12
_GET_RANK = attrgetter("rank")


def roll_initiative(roster: BatchRoster, fights: Array) -> tuple[Array, Array]:
    """Return the combatants, with a row for each turn and a column for each of `fights`;
    and the id of each combatant's tag. Foes are numbered after the members.
    """
    rules, values, member_count = roster.rules, roster.values, roster.member_count
    has_turn = np.concatenate(
        [
            roster.test_party(HAS_TURN, fights) & (not roster.is_surprised("party")),
            roster.is_active.take(fights, axis=1) & (not roster.is_surprised("foes")),
        ]
    )
    initiatives = np.zeros(has_turn.shape, np.int64)
    dealt_ranks, dealt_counts = np.zeros((2, len(fights)), np.int64)  # a bit for each rank
    for group in roster.initiative_groups:
        columns = has_turn[group].any(axis=0).nonzero()[0]
        leaders = group.take(has_turn[group].argmax(axis=0))
        drawn = np.zeros(len(fights), np.int64)
        while len(columns):
            ids = _draw_initiative(roster, fights.take(columns), leaders.take(columns))
            drawn[columns] = ids
            if not rules.distinct_initiative_count:
                break
            bits = 1 << values.map_ids(_GET_RANK, ids)
            is_repeat = dealt_ranks.take(columns) & bits != 0
            has_room = dealt_counts.take(columns) < rules.distinct_initiative_count
            dealt, bits = filter_arrays(~is_repeat & has_room, columns, bits)
            dealt_ranks[dealt] |= bits
            dealt_counts[dealt] += 1
            columns = columns[is_repeat]
        initiatives[group] = drawn
    combatants, columns = has_turn.nonzero()
    ids, acting = initiatives[combatants, columns], fights.take(columns)
    member_draws = filter_arrays(combatants < member_count, acting, combatants, ids)
    if rules.apply_initiative is not CombatRules.apply_initiative:
        roster.apply_to_members(rules.apply_initiative, *member_draws)
    tags = np.zeros((len(has_turn), roster.size), np.int64)
    tags[combatants, acting] = values.map_attribute("tag", ids)
    keys = np.zeros(has_turn.shape[::-1], np.int32)  # negative for one who has a turn
    keys[columns, combatants] = (~values.map_ids(_GET_RANK, ids) << _COMBATANT_BITS) + combatants
    keys.sort()
    return np.where(keys < 0, keys % 2**_COMBATANT_BITS, NO_INDEX).T.astype(np.int64, "C"), tags


def _draw_initiative(roster: BatchRoster, fights: Array, combatants: Array) -> Array:
    if roster.round == 1 and roster.surprise and not roster.rules.rolls_initiative_on_surprise:
        return np.full(len(fights), roster.values.get_id(Initiative(0)))
    if combatants[0] < roster.member_count:
        return roster.roll_for_members(roster.rules.roll_initiative, fights, combatants)
    foes = combatants - roster.member_count
    return roster.apply_to_foes(roster.rules.roll_foe_initiative, fights, foes)
