"""Line-based terminal I/O for plain mode and the `saves` command. All output is sanitized."""

import errno
import shutil
import sys
from collections.abc import Iterable, Sequence

from lychgate.text_format import get_isolate_affixes, sanitize_text

MAX_LINE_WIDTH = 78
_READ_CHUNK_LENGTH = 1000
_MAX_DISCARDED_LENGTH = 10_000_000


class QuitRequested(Exception):  # noqa: N818 (control flow, not an error)
    """The player typed `q`, or stdin reached end of file."""


def print_lines(lines: Iterable[str]) -> None:
    """Print `lines`, wrapped to the terminal width if stdout is a terminal."""
    width = min(MAX_LINE_WIDTH, shutil.get_terminal_size().columns - 1)
    for line in map(sanitize_text, lines):
        print(_wrap_text(line, max(20, width)) if sys.stdout.isatty() else line)


def _wrap_text(text: str, width: int) -> str:
    """Wrap to `width` cells. An indented line gets a hanging indent."""
    from lychgate.text_wrapping import find_line_ranges

    text = text.replace("\n", " ").replace("\t", " ")
    hanging_width = 3 if text.startswith(" ") else 0
    indent_width = min(width // 2, len(text) - len(text.lstrip(" ")) + hanging_width)
    lines = [text[start:end] for start, end in find_line_ranges(text, width, indent_width)]
    return f"\n{' ' * indent_width}".join(
        prefix + line + suffix
        for line, (prefix, suffix) in zip(lines, get_isolate_affixes(lines), strict=True)
    )


def print_error(message: str) -> None:
    sys.stdout.flush()
    print(sanitize_text(message), file=sys.stderr)


def read_line() -> str:
    """Read one lower-case answer from stdin. Raise QuitRequested at end of file."""
    return normalize_command(read_raw_line())


def normalize_command(line: str) -> str:
    return line.rstrip(".)").lower()


def read_raw_line() -> str:
    """Read one stripped line, truncated to _READ_CHUNK_LENGTH. Raise QuitRequested at EOF."""
    if sys.stdin is None or sys.stdin.closed:
        raise QuitRequested
    print("? " if sys.stdin.isatty() else "", end="", flush=True)
    discarded_length = 0
    try:
        line = chunk = sys.stdin.readline(_READ_CHUNK_LENGTH)
        # The rest of a long line must not become the next answer.
        while len(chunk) == _READ_CHUNK_LENGTH and not chunk.endswith("\n"):
            chunk = sys.stdin.readline(_READ_CHUNK_LENGTH)
            discarded_length += len(chunk)
            if discarded_length > _MAX_DISCARDED_LENGTH:
                raise QuitRequested  # not line-based input
    except OSError as error:
        # EBADF: stdin is write-only, as under nohup. EIO: the terminal has hung up.
        if error.errno in (errno.EBADF, errno.EIO):
            raise QuitRequested from None
        raise
    if not line:
        raise QuitRequested
    return line.strip().lstrip("\ufeff")


def parse_menu_index(answer: str, count: int) -> int | None:
    """Convert a typed number from 1 to `count` into an index. Return None for other input."""
    return int(answer) - 1 if answer.isdecimal() and 1 <= int(answer) <= count else None


def prompt_for_index(question: str, labels: Sequence[str]) -> int | None:
    """Show a numbered list and return the selected index, or None. `q` raises QuitRequested."""
    print_lines([question, *(f"  {number}. {label}" for number, label in enumerate(labels, 1))])
    if (answer := read_line()) in ("q", "/q"):
        raise QuitRequested
    index = parse_menu_index(answer, len(labels))
    if answer and index is None:
        print_error(f"That is not a number from 1 to {len(labels)}. Going back.")
    return index
