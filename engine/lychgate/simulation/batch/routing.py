"""Splits runs by the scene that a `goto` or a `test` exit leads to."""

from collections.abc import Iterator

from lychgate.scenario import model
from lychgate.simulation.batch import checks
from lychgate.simulation.batch.state import BatchState, select_runs
from lychgate.simulation.outcome_tables.arrays import Array, group_by_label


def route_goto(
    goto: model.GotoExit, batch: BatchState, run_indexes: Array
) -> Iterator[tuple[str, Array]]:
    for branch in goto.branches[:-1]:
        is_true = batch.evaluate_condition(branch.condition, run_indexes)
        yield branch.to, select_runs(run_indexes, is_true)
        run_indexes = select_runs(run_indexes, is_true ^ True)
        if not len(run_indexes):
            return
    yield goto.branches[-1].to, run_indexes


def route_check(
    check_exit: model.CheckExit, batch: BatchState, run_indexes: Array
) -> Iterator[tuple[str, Array]]:
    scene_ids = check_exit.failure, check_exit.success, check_exit.raise_  # by result
    results = checks.roll_check(check_exit, batch, run_indexes)
    for result, group in group_by_label(run_indexes, results, len(scene_ids)):
        yield scene_ids[result], group
