"""Runs the events of clocks, and finds the clock whose `goto` is due."""

from lychgate.runtime import steps
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.state import RunState
from lychgate.scenario.model import Clock, Scenario


def run_clock_events(evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    run = evaluator.run
    for clock in scenario.clocks.values():
        handled_count = run.clock_event_progress.get(clock.id, 0)
        count = run.clocks.get(clock.id, 0)
        if count > handled_count:
            run.clock_event_progress[clock.id] = count
            for event in clock.events:
                is_due = handled_count < event.at <= count
                if is_due and evaluator.evaluate_condition(event.condition):
                    steps.execute_steps(event.steps, evaluator, scenario)


def find_due_clock(run: RunState, scenario: Scenario) -> Clock | None:
    """Return the first full clock that has a `goto` and has not fired; None after a wipe."""
    for clock in () if run.wiped else scenario.clocks.values():
        is_full = run.clocks.get(clock.id, 0) >= clock.size
        if clock.goto and is_full and clock.id not in run.fired_clocks:
            return clock
    return None
