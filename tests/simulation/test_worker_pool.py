"""The worker pool, under each start method."""

import itertools
import multiprocessing
import operator
import os
import signal
from contextlib import closing
from functools import partial

import pytest

from lychgate.simulation.worker_pool import (
    MAX_PENDING_TASKS_PER_PROCESS,
    WorkerExitError,
    map_in_processes,
)

# Handlers come from the standard library, as `spawn` cannot import a test module.
create_divider = partial(partial, operator.floordiv, 1000)
create_caller = partial(partial, operator.call)


@pytest.fixture(autouse=True, params=multiprocessing.get_all_start_methods())
def start_method(request):
    previous_method = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method(request.param, force=True)
    yield
    multiprocessing.set_start_method(previous_method, force=True)
    assert not multiprocessing.active_children()


def test_results_are_in_task_order():
    tasks = [partial(sum, range(size)) for size in (3_000_000, *range(30))]
    assert list(map_in_processes(create_caller, tasks, 2)) == [task() for task in tasks]


def test_pending_tasks_are_bounded():
    counter = itertools.count()
    tasks = (partial(sum, range(0 if index else 10_000_000)) for index in counter)
    with closing(map_in_processes(create_caller, tasks, 2)) as results:
        next(results)
    assert next(counter) <= 2 * MAX_PENDING_TASKS_PER_PROCESS


def test_handler_exception_is_raised_after_earlier_results():
    results = map_in_processes(create_divider, [10, 0, 5], 2)
    assert next(results) == 100
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_worker_ignores_sigint_and_its_kill_is_reported():
    tasks = [partial(signal.raise_signal, number) for number in (signal.SIGINT, signal.SIGKILL)]
    results = map_in_processes(create_caller, [tasks[0], os.getpid, tasks[1]], 1)
    with pytest.raises(WorkerExitError, match="killed by signal 9"):
        list(results)
