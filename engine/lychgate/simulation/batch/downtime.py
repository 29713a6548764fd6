"""The automatic downtime for an array of runs, with no recruits. Mirrors `campaign/downtime.py`."""

from operator import attrgetter

import numpy as np

from lychgate.rules.character import Character
from lychgate.rules.rule_set import DowntimePlan, DowntimePlanner
from lychgate.simulation.batch.party_state import BatchParty
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays
from lychgate.simulation.outcome_tables.table import apply_if_present, evaluate_query

_NO_PLAN = DowntimePlan(apply_if_present)  # never chosen, as its priority is 0
_GET_PRIORITY, _GET_DAYS, _GET_GOLD = map(attrgetter, ("priority", "days", "gold"))


def run_downtime(party: BatchParty, run_indexes: Array, days: Array) -> None:
    """Give each member of `run_indexes` the `days` of their run."""
    characters = party.characters
    party.remove_lost_members(run_indexes)
    character_indexes = characters.get_character_indexes(run_indexes).ravel()
    days_left = np.zeros(len(characters), np.int64)
    days_left[character_indexes] = np.tile(days, characters.member_count)
    active_runs = run_indexes if party.rule_set.downtime_planners else run_indexes[:0]
    while len(active_runs):
        active_runs = _apply_priority_activities(party, active_runs, days_left)
    for day_count, group in _group_by_value(character_indexes, days_left.take(character_indexes)):
        table = characters.table_cache.get_table(
            apply_if_present, party.rule_set.apply_idle_days, day_count
        )
        characters.apply_table(table, group)
    party.end_run(run_indexes)


def _get_plan(member: Character, planner: DowntimePlanner) -> DowntimePlan:
    return (planner(member) if member.is_present else None) or _NO_PLAN


def _apply_priority_activities(party: BatchParty, run_indexes: Array, days_left: Array) -> Array:
    """Apply the most urgent affordable activity of each run. Return the runs that had one."""
    characters, planners = party.characters, party.rule_set.downtime_planners
    values = characters.table_cache.values
    character_indexes = characters.get_character_indexes(run_indexes)
    plan_ids = np.empty((characters.member_count, len(planners), len(run_indexes)), np.int64)
    for index, planner in enumerate(planners):
        table = characters.table_cache.get_table(evaluate_query, _get_plan, planner)
        outcomes = characters.apply_table(table, character_indexes.ravel())
        plan_ids[:, index] = table.result_ids.take(outcomes).reshape(character_indexes.shape)
    priorities, days, gold = (
        values.map_ids(get_field, plan_ids.ravel()).reshape(plan_ids.shape)
        for get_field in (_GET_PRIORITY, _GET_DAYS, _GET_GOLD)
    )
    priorities *= days <= days_left.take(character_indexes)[:, None]
    priorities *= gold <= party.gold.take(run_indexes)
    ranking: Array = priorities.reshape(-1, len(run_indexes))  # by member, then planner
    run_indexes, columns, rows = filter_arrays(
        ranking.max(axis=0) > 0, run_indexes, np.arange(len(run_indexes)), ranking.argmax(axis=0)
    )
    member_indexes, planner_indexes = np.divmod(rows, len(planners))
    chosen = member_indexes, planner_indexes, columns
    chosen_characters = character_indexes[member_indexes, columns]
    days_left[chosen_characters] -= days[chosen]
    party.gold[run_indexes] -= gold[chosen]
    for plan_id, group in _group_by_value(chosen_characters, plan_ids[chosen]):
        plan = values.values[plan_id]
        characters.apply_table(characters.table_cache.get_table(plan.rule, *plan.args), group)
    return run_indexes


def _group_by_value(items: Array, values: Array) -> list[tuple[int, Array]]:
    """Order the groups by first occurrence, as value ids depend on the order of tracing."""
    _, first_positions = np.unique(values, return_index=True)
    ordered_values = values.take(np.sort(first_positions)).tolist()
    return [(value, items[values == value]) for value in ordered_values]
