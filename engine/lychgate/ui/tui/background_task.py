"""Run a screen's slow computation as an exclusive Textual worker.

The worker is async and computes each step on a daemon thread. A thread worker would delay the
app's exit until its computation finished.
"""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from threading import Lock, Thread
from typing import Any, TypeVar

from textual.widget import Widget

from lychgate.errors import LychgateError

T = TypeVar("T")

_computation_lock = Lock()  # The simulator's caches are not thread-safe.


def start_background_task(
    owner: Widget, steps: Iterator[T | None], on_result: Callable[[T | LychgateError], None]
) -> None:
    """Cancel `owner`'s previous task, and consume the generator `steps`.

    `on_result` is called on the app's thread with each step that is not None, or with the error.
    """

    async def consume_steps() -> None:
        try:
            while results := await _run_in_daemon_thread(partial(_take_next, steps)):
                if results[0] is not None:
                    on_result(results[0])
        except LychgateError as error:
            on_result(error)

    work: Callable[[], Any] = consume_steps
    owner.run_worker(work, exclusive=True)


def _take_next(steps: Iterator[T]) -> list[T]:
    """Return the next step in a list, which is empty at the end: a future rejects StopIteration."""
    for step in steps:
        return [step]
    return []


async def _run_in_daemon_thread(function: Callable[[], T]) -> T:
    future: Future[T] = Future()

    def resolve_future() -> None:
        with _computation_lock:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function())
                except Exception as error:
                    future.set_exception(error)

    Thread(target=resolve_future, daemon=True).start()
    return await asyncio.wrap_future(future)
