"""Executes the steps of a scenario's `do` lists. The array version is
`simulation/batch/steps.py`.
"""

from collections.abc import Iterable
from typing import Any

from lychgate.rules import common_rules
from lychgate.rules.context import Rule
from lychgate.rules.triggers import deepen_trigger, ease_trigger
from lychgate.runtime import companions, picks, responses, triggers
from lychgate.runtime.errors import VariableOverflowError
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import MAX_INTEGER, OPERATORS
from lychgate.scenario.model import GOLD, Scenario, Step


def execute_steps(
    steps: Iterable[Step], evaluator: ExpressionEvaluator, scenario: Scenario
) -> None:
    for step in steps:
        execute_step(step, evaluator, scenario)


def execute_step(step: Step, evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    if not evaluator.evaluate_condition(step.condition):
        return
    evaluator.current_step = step
    with companions.observe_step(step, evaluator, scenario):
        _apply_step(step, evaluator, scenario)


def _apply_step(step: Step, evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    context, run, rule_set = evaluator.context, evaluator.run, evaluator.party.rule_set

    def apply_to_targets(rule: Rule, who: str, *args: object) -> None:
        for member in evaluator.resolve_targets(who):
            context.apply_rule(rule, member, *args)

    match step:
        case model.SayStep():
            evaluator.emit_text(step.text)
        case model.SetStep():
            _assign_variable(step, evaluator)
        case model.HorrorStep():
            witnesses = evaluator.resolve_targets(step.who)
            worst_moments = triggers.list_worst_moments([step.horror], witnesses, scenario)
            if scenario.themes:
                responses.apply_horror_with_responses(step.horror, witnesses, evaluator)
            else:
                common_rules.apply_horror(context, rule_set.resolve_horror, witnesses, step.horror)
            triggers.offer_confrontations(worst_moments, evaluator, scenario)
        case model.TriggerStep():
            apply_to_targets(deepen_trigger, step.who, step.theme, step.cause)
        case model.ConfrontStep():
            triggers.run_confront_step(step, evaluator, scenario)
        case model.PickStep():
            picks.pick_role(step, evaluator, scenario)
        case model.HarmStep():
            apply_to_targets(rule_set.apply_harm, step.who, step.amount, step.hardship)
        case model.HealStep():
            apply_to_targets(rule_set.apply_healing, step.who, step.amount)
        case model.CalmStep():
            apply_to_targets(rule_set.apply_calm, step.who, step.amount)
        case model.CareStep():
            for member in evaluator.resolve_targets(step.who):
                context.apply_rule(ease_trigger, member, member.deepest_theme)
                context.apply_rule(rule_set.apply_care, member, step.amount)
        case model.TrainStep():
            apply_to_targets(common_rules.train_member, step.who, rule_set.apply_advance)
        case model.BondStep():
            companions.execute_bond_step(step, evaluator)
        case model.KillStep() if step.who not in (model.PARTY, model.LEADER, model.RANDOM):
            for member in evaluator.resolve_targets(step.who, evaluator.party.members):
                context.apply_rule(common_rules.kill_role_holder, member)
        case model.KillStep():
            apply_to_targets(common_rules.kill_member, step.who)
        case model.LeaveStep():
            apply_to_targets(common_rules.send_member_away, step.who)
        case model.RejoinStep():
            away_members = [member for member in evaluator.party.members if member.status == "away"]
            for member in evaluator.resolve_targets(step.who, away_members):
                context.apply_rule(common_rules.return_member, member)
        case model.GiveStep() | model.TakeStep():
            amount = None if step.count is None else evaluator.evaluate_expression(step.count)
            count = compute_item_count(step, run.get_item_count(step.item), amount)
            run.set_item_count(step.item, count)
        case model.GroupStep():
            is_selected = evaluator.evaluate_condition(step.selector)
            execute_steps(step.steps if is_selected else step.else_steps, evaluator, scenario)
        case model.FoeStep():
            evaluator.apply_foe_effect(step.foe_id, step.effect)
        case model.TickStep():
            tick_clock(scenario.clocks[step.clock], step.by, evaluator)
        case model.RestStep():
            for _ in range(step.days):
                apply_to_targets(rule_set.apply_night_rest, model.PARTY)
        case model.TableStep():
            _roll_table(step.table, evaluator, scenario)


def compute_item_count(step: model.GiveStep | model.TakeStep, held_count: Any, amount: Any) -> Any:
    """Return the count after `step`, for integers or arrays. A negative `amount` counts as 0."""
    minimum, maximum = OPERATORS["min"], OPERATORS["max"]
    if isinstance(step, model.TakeStep):
        return 0 if amount is None else held_count - minimum(held_count, maximum(0, amount))
    if amount is None:
        return maximum(1, held_count)
    return held_count + minimum(MAX_INTEGER - held_count, maximum(0, amount))


def get_step_label(step: Step) -> str:
    """Return a label by which `reconciliation` finds `step` again after a scenario edit."""
    subject = step.horror.id if isinstance(step, model.HorrorStep) else ""
    operands = (getattr(step, name, "") for name in ("who", "role", "table", "variable"))
    return " ".join(filter(None, (step.keyword, subject, *operands)))


def tick_clock(clock: model.Clock, amount: int, evaluator: ExpressionEvaluator) -> None:
    count = evaluator.run.clocks.get(clock.id, 0)
    evaluator.run.clocks[clock.id] = max(0, min(clock.size, count + amount))


def _assign_variable(step: model.SetStep, evaluator: ExpressionEvaluator) -> None:
    value = evaluator.evaluate_expression(step.value)
    if isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise VariableOverflowError(
            f'in scene "{evaluator.run.written_scene}", {step.variable} went past '
            f"{MAX_INTEGER:,}, which is the limit for a number"
        )
    if step.variable == GOLD:
        evaluator.party.gold = max(0, int(value))
    else:
        evaluator.run.variables[step.variable] = value


def _roll_table(table_id: str, evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    rows, used_indexes = scenario.tables[table_id], evaluator.run.used_table_rows.get(table_id, [])
    weights = [
        row.draw_weight.weight
        * (index not in used_indexes and evaluator.evaluate_condition(row.draw_weight.condition))
        for index, row in enumerate(rows)
    ]
    if any(weights):
        index = evaluator.context.choose_table_row(table_id, weights)
        if rows[index].draw_weight.once:
            evaluator.run.used_table_rows[table_id] = [*used_indexes, index]
        execute_steps(rows[index].steps, evaluator, scenario)
