"""An ordered parallel map whose worker processes never outlive the parent.

`multiprocessing.Pool` hangs when a worker is killed. `ProcessPoolExecutor` cannot stop a running
task before Python 3.14, and leaks semaphores when the parent is killed. So each worker here is a
plain `Process` with its own pipe.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar, cast

from lychgate.errors import LychgateError

Task = TypeVar("Task")
Result = TypeVar("Result")
_HandlerFactory = Callable[[], Callable[[Any], Any]]

MAX_PENDING_TASKS_PER_PROCESS = 4


class WorkerExitError(LychgateError):
    """A worker process exited before it returned a result."""


def map_in_processes(
    create_handler: Callable[[], Callable[[Task], Result]],
    tasks: Iterable[Task],
    process_count: int,
) -> Generator[Result, None, None]:
    """Yield `handler(task)` for each of `tasks`, in order, from `process_count` processes.

    Each process calls `create_handler()` once to get its handler. `create_handler`, the tasks and
    the results must be picklable: use a module-level function, or a `partial` of one.

    `tasks` is read lazily, at most MAX_PENDING_TASKS_PER_PROCESS per process ahead of the consumer.
    Workers ignore SIGINT, so Ctrl-C raises KeyboardInterrupt in the parent only. They are killed
    when the generator finishes, raises or is closed: wrap it in `contextlib.closing`.

    Raises:
        WorkerExitError: if a worker is killed.
        Exception: whatever `create_handler` or a handler raises, at that task's position.
    """
    with ExitStack() as cleanup:
        workers = []
        with _ignore_sigint_in_children():
            for _ in range(process_count):
                workers.append(_WorkerProcess(create_handler))
                cleanup.callback(workers[-1].kill_process)
        for result, error in _dispatch_tasks(workers, tasks):
            if error is not None:
                raise error
            yield result


class _WorkerProcess:
    """The parent's handle on one worker."""

    def __init__(self, create_handler: _HandlerFactory) -> None:
        self.connection, child_connection = multiprocessing.Pipe()
        self.process = multiprocessing.Process(
            target=_serve_tasks, args=(create_handler, child_connection), daemon=True
        )
        # With the parent's copy closed, the worker's exit is an EOF on `self.connection`.
        with child_connection:
            self.process.start()

    def send_task(self, task: object) -> None:
        with self._detect_exit():
            self.connection.send(task)

    def receive_response(self) -> Any:
        with self._detect_exit():
            return self.connection.recv()

    def kill_process(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    @contextmanager
    def _detect_exit(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError):
            self.process.join(timeout=1)
            code = self.process.exitcode
            cause = f"was killed by signal {-code}" if code and code < 0 else f"exited ({code})"
            raise WorkerExitError(
                f"Worker process {self.process.pid} {cause}. If memory ran out, use fewer --jobs."
            ) from None


def _dispatch_tasks(
    workers: list[_WorkerProcess], tasks: Iterable[object]
) -> Iterator[tuple[Any, Exception | None]]:
    """Yield a (result, error) pair for each task, in the order of `tasks`."""
    indexed_tasks = enumerate(tasks)
    idle_workers = list(workers)
    running: dict[Connection, tuple[_WorkerProcess, int]] = {}
    responses: dict[int, tuple[Any, Exception | None]] = {}
    next_index = 0
    while True:
        capacity = MAX_PENDING_TASKS_PER_PROCESS * len(workers) - len(running) - len(responses)
        for index, task in islice(indexed_tasks, min(capacity, len(idle_workers))):
            worker = idle_workers.pop()
            worker.send_task(task)
            running[worker.connection] = (worker, index)
        if next_index in responses:
            yield responses.pop(next_index)
            next_index += 1
        elif running:
            for connection in wait(list(running)):
                worker, index = running.pop(cast(Connection, connection))
                responses[index] = worker.receive_response()
                idle_workers.append(worker)
        else:
            return


@contextmanager
def _ignore_sigint_in_children() -> Iterator[None]:
    """Have children inherit SIG_IGN, which covers their imports under `spawn`."""
    with ExitStack() as cleanup:
        if threading.current_thread() is threading.main_thread():
            if hasattr(signal, "pthread_sigmask"):
                # Blocked, a SIGINT stays pending for the parent's own handler.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            cleanup.callback(signal.signal, signal.SIGINT, handler)
        yield


def _serve_tasks(create_handler: _HandlerFactory, connection: Connection) -> None:
    """The worker's main function."""
    for signal_number in signal.valid_signals():
        # Under `fork`, the parent's Python handlers are inherited.
        if callable(signal.getsignal(signal_number)):
            signal.signal(signal_number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    handler = None
    with suppress(EOFError, OSError):  # The parent has exited.
        while True:
            task = connection.recv()
            try:
                handler = handler or create_handler()
                connection.send((handler(task), None))
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                connection.send((None, error))


def _exit_with_parent() -> None:
    """Exit even in mid-task, as a parent that gets SIGKILL cannot kill its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
