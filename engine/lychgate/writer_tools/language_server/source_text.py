"""Converts between offsets in an editor's text, LSP positions and the checker's columns."""

import re
import unicodedata
from bisect import bisect_right

from lsprotocol import types

BYTE_ORDER_MARK = "\ufeff"
# `str.splitlines`, which pygls uses, also splits at U+2028 and form feeds. LSP does not.
_LINE_BREAK = re.compile(r"\r\n?|\n")


def normalize_text(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def convert_to_checker_text(text: str) -> str:
    """Return `text` as reading it from a file would: no byte order mark, and LF line breaks."""
    return _LINE_BREAK.sub("\n", text.removeprefix(BYTE_ORDER_MARK))


class SourceText:
    """Unnormalised `text`. Positions count UTF-16 code units."""

    def __init__(self, text: str) -> None:
        self.text = text
        line_breaks = list(_LINE_BREAK.finditer(text))
        self._line_starts = [0, *(line_break.end() for line_break in line_breaks)]
        self._line_ends = [*(line_break.start() for line_break in line_breaks), len(text)]

    def get_line_bounds(self, line_index: int) -> tuple[int, int]:
        if line_index >= len(self._line_starts):
            return len(self.text), len(self.text)
        return self._line_starts[line_index], self._line_ends[line_index]

    def get_offset(self, position: types.Position) -> int:
        offset, line_end = self.get_line_bounds(position.line)
        unit_count = 0
        while offset < line_end and unit_count < position.character:
            unit_count += _count_code_units(self.text[offset])
            offset += 1
        return offset

    def get_position(self, offset: int) -> types.Position:
        line_index = bisect_right(self._line_starts, offset) - 1
        prefix = self.text[self._line_starts[line_index] : offset]
        return types.Position(line_index, _count_code_units(prefix))

    def get_range(self, start: int, end: int) -> types.Range:
        return types.Range(self.get_position(start), self.get_position(end))

    def get_checker_offset(self, line: int, column: int) -> int:
        """Return the offset of a diagnostic's 1-based `line` and `column`, which count NFC text."""
        start, end = self.get_line_bounds(line - 1)
        start += start == 0 and self.text.startswith(BYTE_ORDER_MARK)
        offsets = range(start, end + 1)
        index = bisect_right(
            offsets, column - 1, key=lambda offset: len(normalize_text(self.text[start:offset]))
        )
        return offsets[index - 1]


def _count_code_units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
