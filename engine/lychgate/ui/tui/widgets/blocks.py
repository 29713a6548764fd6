"""`Block`, a lazily wrapped piece of text, and builders for paragraphs, headings and tables.

Screens pass blocks to a `TextView`, or to a `Menu` as its non-selectable entries.
"""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.strip import Strip
from textual.style import Style

from lychgate.ui.tui.palette import ACCENT, BOLD, DANGER, MUTED, NORMAL
from lychgate.ui.tui.text_layout import (
    BLANK,
    TextLike,
    fit_to_width,
    join_content,
    to_content,
    to_strip,
    wrap_hanging,
    wrap_with_rule,
)

GUTTER_WIDTH = 2  # the left margin, in which a menu draws its cursor


class Block:
    """Calls `build_lines(width)` when first rendered, and again only if the width changes."""

    __slots__ = ("_build_lines", "_strips", "_width")

    def __init__(self, build_lines: Callable[[int], list[Content]]) -> None:
        self._build_lines = build_lines
        self._width = -1
        self._strips: list[Strip] = []

    def get_strips(self, width: int) -> list[Strip]:
        if width != self._width:
            lines = self._build_lines(width - GUTTER_WIDTH)
            self._strips = [to_strip(line.pad_left(GUTTER_WIDTH)) for line in lines]
            self._width = width
        return self._strips


GAP = Block(lambda width: [BLANK])


def build_paragraph(text: TextLike, style: Style = NORMAL, prefix: TextLike = "") -> Block:
    return Block(lambda width: wrap_hanging(prefix, to_content(text, style), width))


def build_heading(title: str, style: Style = ACCENT) -> Block:
    return Block(lambda width: wrap_with_rule(to_content(title, style + BOLD), width))


def build_section(title: str, *blocks: Block) -> list[Block]:
    return [GAP, build_heading(title, MUTED), *blocks]


def build_error_blocks(error: Exception | str) -> list[Block]:
    if isinstance(error, OSError):
        error = f"{error.filename or 'Lychgate'}: {error.strerror}"
    return [build_paragraph(line, DANGER) for line in str(error).splitlines()]


def build_table(rows: Sequence[tuple[str, TextLike]]) -> Block:
    """Lay out (label, value) rows, wrapping each value beside its label."""
    return Block(lambda width: _format_table(rows, width))


def build_grid(rows: Sequence[tuple[str, str]]) -> Block:
    """Like `build_table`, but with several rows on a line if at least two fit."""

    def build_lines(width: int) -> list[Content]:
        label_width = max(to_content(label).cell_length for label, _ in rows)
        cell_width = label_width + max(to_content(value).cell_length for _, value in rows) + 5
        if (column_count := (width + 3) // cell_width) < 2:
            return _format_table(rows, width)
        cells = [
            fit_to_width(
                fit_to_width(to_content(label, MUTED), label_width + 2) + to_content(value),
                cell_width,
            )
            for label, value in rows
        ]
        starts = range(0, len(cells), column_count)
        return [join_content(cells[start : start + column_count]) for start in starts]

    return Block(build_lines)


def _format_table(rows: Sequence[tuple[str, TextLike]], width: int) -> list[Content]:
    longest_label = max((to_content(label).cell_length for label, _ in rows), default=0)
    label_width = min(width // 2, longest_label + 2) - 1
    lines = []
    for label, value in rows:
        lines += wrap_hanging(
            fit_to_width(to_content(label, MUTED), label_width) + " ", value, width
        )
    return lines
