"""Executes scenario steps for an array of runs. Mirrors `runtime/steps.py`."""

from collections.abc import Iterable

import numpy as np

from lychgate.rules import common_rules
from lychgate.rules.character import Character
from lychgate.rules.context import Rule
from lychgate.rules.triggers import deepen_trigger
from lychgate.runtime.steps import compute_item_count
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import MAX_INTEGER
from lychgate.scenario.model import GOLD, PARTY, RANDOM, Step
from lychgate.simulation.batch import companions, picks, triggers
from lychgate.simulation.batch.state import (
    BatchState,
    get_present_target_weight,
    select_runs,
)
from lychgate.simulation.outcome_tables.arrays import Array, group_by_label
from lychgate.simulation.outcome_tables.table import apply_if_present

_KILL_SOURCE = "killed by the story"


def execute_steps(steps: Iterable[Step], batch: BatchState, run_indexes: Array) -> Array:
    """Execute each step where its condition is true. Return the runs that were not halted."""
    for step in steps:
        if not isinstance(step, model.SayStep) and len(run_indexes):
            group = batch.filter_runs(step.condition, run_indexes)
            if len(group):
                execute_step(step, batch, group)
                run_indexes = exclude_halted_runs(batch, run_indexes)
    return run_indexes


def exclude_halted_runs(batch: BatchState, run_indexes: Array) -> Array:
    return (
        select_runs(run_indexes, ~batch.halted.take(run_indexes))
        if batch.has_halted_runs
        else run_indexes
    )


def tick_clock(clock: model.Clock, amount: int, batch: BatchState, run_indexes: Array) -> None:
    counts = batch.clocks[clock.id]
    counts[run_indexes] = np.maximum(0, np.minimum(clock.size, counts.take(run_indexes) + amount))
    batch.needs_interrupt_check[run_indexes] = batch.has_interrupt_checks = True


def execute_step(step: Step, batch: BatchState, run_indexes: Array) -> None:
    with companions.observe_step(step, batch, run_indexes):
        _apply_step(step, batch, run_indexes)


def _apply_step(step: Step, batch: BatchState, run_indexes: Array) -> None:
    rule_set = batch.rule_set

    def apply_to_targets(cause: str, rule: Rule, who: str, *args: object) -> None:
        batch.set_harm_source(cause)
        if who == PARTY:
            batch.apply_to_parties(run_indexes, apply_if_present, rule, *args)
        elif len(indexes := _resolve_targets(who, batch, run_indexes, get_present_target_weight)):
            batch.apply_rule(run_indexes, indexes, apply_if_present, rule, *args)

    match step:
        case model.SetStep():
            _assign_variable(step, batch, run_indexes)
        case model.HorrorStep() if batch.scenario.themes:
            indexes = _resolve_targets(step.who, batch, run_indexes, get_present_target_weight)
            worst_moments = triggers.list_worst_moments([step.horror], batch, indexes)
            triggers.apply_horror(step.horror, batch, indexes)
            triggers.offer_confrontations(worst_moments, batch)
        case model.TriggerStep():
            apply_to_targets("a trigger", deepen_trigger, step.who, step.theme, step.cause)
        case model.ConfrontStep():
            indexes = _resolve_targets(step.who, batch, run_indexes, get_present_target_weight)
            triggers.run_confront_step(step, batch, indexes)
        case model.HorrorStep():
            apply_to_targets(step.horror.name, rule_set.resolve_horror, step.who, step.horror)
        case model.PickStep():
            picks.pick_role(step, batch, run_indexes)
        case model.HarmStep():
            apply_to_targets(
                step.hardship or "injury", rule_set.apply_harm, step.who, step.amount, step.hardship
            )
        case model.HealStep():
            apply_to_targets("healing", rule_set.apply_healing, step.who, step.amount)
        case model.CalmStep():
            apply_to_targets("calming", rule_set.apply_calm, step.who, step.amount)
        case model.CareStep():
            indexes = _resolve_targets(step.who, batch, run_indexes, get_present_target_weight)
            triggers.ease_deepest_triggers(batch, indexes)
            batch.set_harm_source("care")
            call = apply_if_present, rule_set.apply_care, step.amount
            triggers.apply_to_characters(batch, indexes, *call)
        case model.TrainStep():
            apply_to_targets(
                "training", common_rules.train_member, step.who, rule_set.apply_advance
            )
        case model.BondStep():
            companions.execute_bond_step(step, batch, run_indexes)
        case model.KillStep() if step.who not in (PARTY, model.LEADER, RANDOM):
            batch.set_harm_source(_KILL_SOURCE)
            if len(indexes := _resolve_targets(step.who, batch, run_indexes, None)):
                batch.apply_rule(run_indexes, indexes, common_rules.kill_role_holder)
        case model.KillStep():
            apply_to_targets(_KILL_SOURCE, common_rules.kill_member, step.who)
        case model.LeaveStep():
            apply_to_targets("leaving", common_rules.send_member_away, step.who)
        case model.RejoinStep():
            if len(
                character_indexes := _resolve_targets(
                    step.who, batch, run_indexes, _get_away_target_weight
                )
            ):
                batch.apply_rule(run_indexes, character_indexes, common_rules.return_member)
        case model.GiveStep() | model.TakeStep():
            _change_item_count(step, batch, run_indexes)
        case model.GroupStep():
            is_selected = batch.evaluate_condition(step.selector, run_indexes)
            execute_steps(step.steps, batch, select_runs(run_indexes, is_selected))
            execute_steps(step.else_steps, batch, select_runs(run_indexes, is_selected ^ True))
        case model.FoeStep():
            batch.apply_foe_effect(run_indexes, step.foe_id, step.effect)
        case model.TickStep():
            tick_clock(batch.scenario.clocks[step.clock], step.by, batch, run_indexes)
        case model.RestStep():
            for _ in range(step.days):
                apply_to_targets("the night", rule_set.apply_night_rest, PARTY)
        case model.TableStep():
            _roll_table(step.table, batch, run_indexes)
        case _:
            raise NotImplementedError(f"the simulator has no {type(step).__name__} step")


def _get_away_target_weight(member: Character) -> int:
    return member.target_weight if member.status == "away" else 0


def _resolve_targets(who: str, batch: BatchState, run_indexes: Array, weight: object) -> Array:
    """Return the character indexes that `who` selects. `weight` is the query for a random pick."""
    if who == PARTY:
        return batch.characters.select_parties(run_indexes).indexes
    if who == RANDOM:
        return batch.locate_members(
            batch.draw_member_indexes(batch.query_members(run_indexes, weight)), run_indexes
        )[1]
    return batch.locate_members(batch.get_role_holders(who, run_indexes), run_indexes)[1]


def _assign_variable(step: model.SetStep, batch: BatchState, run_indexes: Array) -> None:
    column, value = (
        batch.get_variable_column(step.variable),
        batch.evaluate_expression(step.value, run_indexes),
    )
    if column.dtype.kind == "i" and np.any(too_large := abs(value) > MAX_INTEGER):
        batch.halt_runs(select_runs(run_indexes, too_large), "number")
        value = value * (too_large ^ True)
    column[run_indexes] = np.maximum(0, value) if step.variable == GOLD else value


def _change_item_count(
    step: model.GiveStep | model.TakeStep, batch: BatchState, run_indexes: Array
) -> None:
    if step.count is None and step.item not in batch.extra_item_counts:
        batch.items[step.item][run_indexes] = isinstance(step, model.GiveStep)
        return
    amounts = None if step.count is None else batch.evaluate_expression(step.count, run_indexes)
    counts = compute_item_count(step, batch.get_item_counts(step.item, run_indexes), amounts)
    batch.set_item_counts(step.item, run_indexes, counts)


def _roll_table(table_id: str, batch: BatchState, run_indexes: Array) -> None:
    rows = batch.scenario.tables[table_id]
    weights = [
        row.draw_weight.weight
        * batch.evaluate_condition(row.draw_weight.condition, run_indexes)
        * (
            ~batch.once_flags["row", table_id, index].take(run_indexes)
            if row.draw_weight.once
            else 1
        )
        for index, row in enumerate(rows)
    ]
    for index, group in group_by_label(
        run_indexes, batch.draw_weighted_indexes(weights, len(run_indexes)), len(rows)
    ):
        if rows[index].draw_weight.once:
            batch.once_flags["row", table_id, index][group] = True
        execute_steps(rows[index].steps, batch, group)
