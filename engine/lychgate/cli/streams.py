"""Standard streams on which a closed descriptor or pipe changes no exit status and no file."""

import io
import os
import select
import sys
from contextlib import suppress
from typing import Any

# With stdout closed, a piped script of about 1,000 answers is still played in full, while an
# endless or idle pipe ends the game.
_READ_SIZE = 256
_MAX_READS_WITHOUT_OUTPUT = 8
_INPUT_TIMEOUT_SECONDS = 1.0


def configure_standard_streams() -> None:
    """Make the streams UTF-8, and tolerant of closure. A caller's redirection is kept."""
    is_stdout_closed = sys.stdout is None
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # This takes the lowest free descriptor, which a save file would otherwise get.
            null_stream = open(os.devnull, mode)  # noqa: PTH123, SIM115
            setattr(sys, name, null_stream)
            setattr(sys, f"__{name}__", null_stream)
    if _is_original_stream("stderr") and not sys.stderr.isatty():
        # A failure to write an error message has nowhere to be reported.
        sys.stderr = _wrap_output(_DiscardingOutput(sys.stderr.fileno(), OSError), sys.stderr)
    if _is_original_stream("stdout") and not sys.stdout.isatty():
        output = _DiscardingOutput(sys.stdout.fileno(), ConnectionError)
        output.is_discarding = is_stdout_closed
        sys.stdout = _wrap_output(output, sys.stdout)
        if _is_original_stream("stdin"):
            sys.stdin = io.TextIOWrapper(io.BufferedReader(_BoundedInput(sys.stdin, output)))
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
            stream.reconfigure(encoding="utf-8", errors="replace")


def _is_original_stream(name: str) -> bool:
    return getattr(sys, name) is getattr(sys, f"__{name}__")


class _DiscardingOutput(io.FileIO):
    """Discards all writes after one fails. The failure is raised unless it is `ignored_error`."""

    def __init__(self, descriptor: int, ignored_error: type[OSError]) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self.is_discarding = False
        self._ignored_error = ignored_error

    def write(self, data: Any, /) -> int:
        if not self.is_discarding:
            try:
                return super().write(data)
            except OSError as error:
                self.is_discarding = True
                if not isinstance(error, self._ignored_error):
                    raise OSError(error.errno, error.strerror, "standard output") from None
        return len(data)


def _wrap_output(output: _DiscardingOutput, original: Any) -> io.TextIOWrapper:
    original.flush()
    line_buffering = original.line_buffering or original.write_through
    return io.TextIOWrapper(io.BufferedWriter(output), line_buffering=line_buffering)


class _BoundedInput(io.RawIOBase):
    """Stdin that reaches EOF soon after `output` starts discarding: at once, if it is a tty."""

    def __init__(self, stdin: Any, output: _DiscardingOutput) -> None:
        self._source: io.RawIOBase = stdin.buffer.raw
        self._output = output
        self._remaining_reads = _MAX_READS_WITHOUT_OUTPUT

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._source.fileno()

    def isatty(self) -> bool:
        return self._source.isatty()

    def readinto(self, buffer: Any, /) -> int | None:
        if self._output.is_discarding:
            self._remaining_reads -= 1
            if self._remaining_reads < 0 or self.isatty() or not self._wait_for_input():
                return 0
        return self._source.readinto(memoryview(buffer)[:_READ_SIZE])

    def _wait_for_input(self) -> bool:
        with suppress(OSError):  # Windows can select only sockets.
            return bool(select.select([self], [], [], _INPUT_TIMEOUT_SECONDS)[0])
        return False
