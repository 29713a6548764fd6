"""Lays out a table of plain strings as terminal lines, for `TerminalReport.add_table`.

A table that is too wide is split into several that each repeat the first column. Rich measures the
text. `rich.table` is not used: it crops wide tables, so the widths and the splitting would stay
here, and importing and running it makes `odds` about an eighth slower.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from lychgate.text_wrapping import find_line_ranges

_COLUMN_GAP = 2
_MAX_HEADER_WORD_WIDTH = 14
_MAX_UNWRAPPED_HEADER_WIDTH = 16

Rows = Sequence[Sequence[str]]


class _Column(NamedTuple):
    cell_index: int
    width: int
    is_left_aligned: bool

    def pad_text(self, text: str) -> str:
        padding = " " * (self.width - cell_len(text))
        return text + padding if self.is_left_aligned else padding + text


def render_table(
    header: Sequence[str], rows: Rows, left_aligned: Collection[int], max_width: int
) -> Iterator[tuple[list[str], list[str]]]:
    """Yield (header lines, body lines) for each group of columns that fits in `max_width`."""
    widths = _compute_column_widths(header, rows, max_width)
    for indexes in _group_columns(widths, max_width):
        columns = [_Column(index, widths[index], index in left_aligned) for index in indexes]
        header_lines = _render_row(header, columns, align_bottom=True) if any(header) else []
        yield header_lines, [line for row in rows for line in _render_row(row, columns)]


def _render_row(
    row: Sequence[str], columns: Sequence[_Column], align_bottom: bool = False
) -> list[str]:
    cells = []
    for column in columns:
        text = row[column.cell_index]
        cells.append([text[start:end] for start, end in find_line_ranges(text, column.width)])
    if align_bottom:
        height = max(map(len, cells))
        cells = [[""] * (height - len(lines)) + lines for lines in cells]
    separator = " " * _COLUMN_GAP
    return [
        separator.join(map(_Column.pad_text, columns, texts))
        for texts in zip_longest(*cells, fillvalue="")
    ]


def _compute_column_widths(header: Sequence[str], rows: Rows, max_width: int) -> list[int]:
    """Fit each column to its cells. Only the first column's cells, and headers, may wrap."""
    widths = []
    for title, cells in zip(header, zip(*rows, strict=True), strict=True):
        word_width = max(map(cell_len, title.split()), default=0)
        widths.append(max(min(word_width, _MAX_HEADER_WORD_WIDTH), *map(cell_len, cells)))
    available_width = max(max_width - _get_total_width([0, *widths[1:]]), max_width * 3 // 8)
    widths[0] = min(max(widths[0], cell_len(header[0])), available_width)
    for index, title_width in enumerate(map(cell_len, header)):
        spare_width = max_width - _get_total_width(widths)
        if (
            widths[index]
            < title_width
            <= min(widths[index] + spare_width, _MAX_UNWRAPPED_HEADER_WIDTH)
        ):
            widths[index] = title_width
    return widths


def _group_columns(widths: Sequence[int], max_width: int) -> list[list[int]]:
    """Partition the column indexes into groups that fit. Each group starts with column 0."""
    groups = [[0]]
    for index in range(1, len(widths)):
        group_width = _get_total_width([widths[column] for column in (*groups[-1], index)])
        if len(groups[-1]) > 1 and group_width > max_width:
            groups.append([0])
        groups[-1].append(index)
    return groups


def _get_total_width(widths: Sequence[int]) -> int:
    return sum(widths) + _COLUMN_GAP * (len(widths) - 1)
