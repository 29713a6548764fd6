"""Turns SIGTERM and SIGHUP into an exception, so that workers and temporary files are removed."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress


class TerminationSignal(BaseException):
    def __init__(self, signal_number: int) -> None:
        super().__init__(f"Stopped by {signal.Signals(signal_number).name}.")
        self.exit_status = 128 + signal_number


@contextmanager
def raise_on_termination() -> Iterator[None]:
    """Raise TerminationSignal in the block. An ignored signal, as under nohup, stays ignored."""
    with ExitStack() as cleanup:
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:
                with suppress(ValueError):  # Only the main thread may set a handler.
                    signal.signal(number, _raise_termination)
                    cleanup.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _raise_termination(signal_number: int, frame: object) -> None:
    raise TerminationSignal(signal_number)
