"""Detects whether the terminal can run the full-screen app."""

import os
import sys
from typing import TextIO


def supports_full_screen() -> bool:
    """Return whether stdin and stdout are both open terminals, and TERM is not `dumb`."""
    return _is_tty(sys.stdin) and _is_tty(sys.stdout) and os.environ.get("TERM") != "dumb"


def _is_tty(stream: TextIO | None) -> bool:
    # Python sets a standard stream to None if its descriptor is closed at start-up.
    return stream is not None and not stream.closed and stream.isatty()
