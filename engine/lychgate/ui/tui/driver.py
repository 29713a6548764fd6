"""Textual's POSIX driver, changed to write to stdout and to tolerate any input bytes.

Two private names cannot be avoided. `LinuxDriver` takes no stream, and gives `_file` to its writer
thread. Its `run_input_thread` raises on invalid UTF-8 from a local decoder, so it is replaced
whole, which needs `XTermParser`, the only parser of keys and mouse reports in Textual.
"""

import os
import re
import select
import sys
from codecs import getincrementaldecoder
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message
from textual.messages import InBandWindowResize

# Textual ignores X10 mouse reports, but their three payload bytes are not UTF-8.
_X10_MOUSE_REPORT = re.compile(rb"\x1b\[M...", re.DOTALL)
_POLL_INTERVAL_SECONDS = 0.1


class TolerantDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._file = sys.__stdout__  # Textual draws on stderr, which `2>file` redirects.

    def run_input_thread(self) -> None:
        parser = _CellCoordinateParser()
        decoder = getincrementaldecoder("utf-8")(errors="replace")
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], _POLL_INTERVAL_SECONDS)[0]:
                data = os.read(self.fileno, 4096)
                if not data:
                    raise EOFError
                # The parser treats an empty string as EOF.
                if text := decoder.decode(_X10_MOUSE_REPORT.sub(b"", data)):
                    for message in parser.feed(text):
                        self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def process_message(self, message: Message) -> None:
        # On this message Textual switches the mouse to pixel coordinates. SIGWINCH gives the size.
        if not isinstance(message, InBandWindowResize):
            super().process_message(message)


class _CellCoordinateParser(XTermParser):
    def parse_mouse_code(self, code: str) -> Message | None:
        # After a resize report, Textual divides by the pixel size, which may be 0×0.
        self.mouse_pixels = False
        return super().parse_mouse_code(code)
