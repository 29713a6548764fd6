"""Output and process set-up for the `odds` and `simulate` commands.

It creates the terminal report, prints JSON, draws the progress bar and counts usable CPUs.
"""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import msgspec

from lychgate.gm_tools.reports.terminal_report import TerminalReport
from lychgate.text_format import sanitize_text

if TYPE_CHECKING:
    from rich.progress import Progress

MAX_RUNS = 10**9
MAX_JOBS = 60  # Windows limits the number of process handles in one wait
PROGRESS_DELAY_SECONDS = 0.4
_PROGRESS_BAR_WIDTH = 24
_MIN_REPORT_WIDTH, _MAX_REPORT_WIDTH = 50, 100


@contextmanager
def tune_process_for_simulation() -> Iterator[None]:
    """Suspend garbage collection and BLAS threads for a command, and report an interrupt.

    Enter before NumPy is imported: OpenBLAS, which is unused, would start one thread per CPU.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # outcome tables allocate many objects and no cycles
    try:
        yield
    except KeyboardInterrupt:
        print("Stopped before the report was ready.", file=sys.stderr)
        raise
    finally:
        gc.freeze()
        gc.enable()


def get_cpu_count() -> int:
    cpu_count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cpu_count or 1, MAX_JOBS)


def create_terminal_report() -> TerminalReport:
    """Create a report for stdout: plain and of the default width, unless stdout is a terminal."""
    if not sys.stdout.isatty():
        return TerminalReport()
    from rich.console import Console

    console = Console()
    # The legacy Windows console would print ANSI codes literally.
    use_color = bool(console.color_system) and not (console.no_color or console.legacy_windows)
    return TerminalReport(use_color, max(_MIN_REPORT_WIDTH, min(_MAX_REPORT_WIDTH, console.width)))


def print_json(report: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(report).decode())
    # JSON escapes only the C0 controls; the others must not reach a terminal either.
    sanitized = sanitize_text(text)
    if sanitized != text:
        text = "".join(
            original if original == replacement else f"\\u{ord(original):04x}"
            for original, replacement in zip(text, sanitized, strict=True)
        )
    print(text)


@contextmanager
def show_progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that takes (completed, total) and draws a transient bar on stderr.

    Nothing is drawn, and Rich is not imported, until PROGRESS_DELAY_SECONDS have passed, or if
    stderr is not a terminal.
    """
    start_time = time.monotonic()
    progress: Progress | None = None

    def update_progress(completed: int, total: int) -> None:
        nonlocal progress
        if progress is not None:
            progress.update(progress.task_ids[0], completed=completed, total=total, refresh=True)
        elif sys.stderr.isatty() and time.monotonic() - start_time >= PROGRESS_DELAY_SECONDS:
            progress = _create_progress()
            progress.add_task(description, completed=completed, total=total)
            progress.start()

    try:
        yield update_progress
    finally:
        if progress is not None:
            progress.stop()


def _create_progress() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(_PROGRESS_BAR_WIDTH),
        TaskProgressColumn(),
        TextColumn(" Ctrl-C stops"),
        console=console,
        transient=True,
        disable=not console.is_interactive,
        auto_refresh=False,  # a refresh thread is unsafe in a process that forks workers
        redirect_stdout=False,
        redirect_stderr=False,
    )
