"""Convert strings to `Content`, and wrap, truncate and align it by cell width.

Every string reaches the screen through `to_content`, so none is parsed as markup.
"""

from collections.abc import Iterable

from textual.content import Content
from textual.strip import Strip
from textual.style import Style

from lychgate.text_format import get_isolate_affixes, sanitize_text
from lychgate.text_wrapping import find_line_ranges
from lychgate.ui.tui.palette import BASE_STYLE, FAINT, MUTED, NORMAL

BLANK = Content("")
TextLike = str | Content


def to_content(text: TextLike, style: Style = NORMAL) -> Content:
    """Style a string literally, with control characters escaped. `Content` passes through."""
    if isinstance(text, Content):
        return text
    return Content.styled(sanitize_text(text).replace("\t", " "), style)


def join_content(parts: Iterable[Content], separator: str = "") -> Content:
    """Join the non-empty `parts`."""
    return (to_content(separator, MUTED) if separator else BLANK).join(
        part for part in parts if part
    )


def fit_to_width(text: TextLike, width: int) -> Content:
    """Truncate or pad the first line of `text` to exactly `width` cells."""
    line = to_content(text).first_line
    if line.cell_length > width:
        (line,) = _balance_isolates([line.truncate(max(1, width), ellipsis=True)])
    return line.pad_right(max(0, width - line.cell_length))


def justify_pair(left: Content, right: Content, width: int) -> Content:
    """Align to both ends of a line. `left` is truncated first, down to a third of `width`."""
    if not right:
        return fit_to_width(left, width)
    left_width = max(width // 3, width - right.cell_length - 1)
    return fit_to_width(fit_to_width(left, left_width) + " " + right, width)


def wrap_content(content: Content, width: int) -> list[Content]:
    """Wrap to `width` cells, preserving styles."""
    return _balance_isolates(
        [
            line if (start, end) == (0, len(line)) else line[start:end]
            for line in content.split(allow_blank=True)
            for start, end in find_line_ranges(line.plain, width)
        ]
    )


def _balance_isolates(lines: list[Content]) -> list[Content]:
    """Close direction isolates at each line end, so that none extends into an adjacent widget."""
    affixes = get_isolate_affixes(line.plain for line in lines)
    return [
        Content(prefix) + line + suffix if prefix or suffix else line
        for line, (prefix, suffix) in zip(lines, affixes, strict=True)
    ]


def wrap_hanging(prefix: TextLike, text: TextLike, width: int) -> list[Content]:
    """Wrap with `prefix` on the first line, and a hanging indent of the same width."""
    prefix = to_content(prefix, MUTED)
    first, *rest = wrap_content(to_content(text), max(4, width - prefix.cell_length)) or [BLANK]
    return [prefix + first, *(line.pad_left(prefix.cell_length) for line in rest)]


def wrap_with_rule(text: Content, width: int) -> list[Content]:
    """Wrap, and fill the last line with a horizontal rule."""
    *lines, last = wrap_hanging("", text, width)
    return [*lines, last + to_content(" " + "─" * (width - last.cell_length - 1), FAINT)]


def format_spaced_capitals(text: str, width: int) -> str:
    """Upper-case `text`, letter-spaced if it is ASCII and fits in `width`."""
    spaced = " ".join(text.upper())
    return spaced if text.isascii() and len(spaced) <= width else text.upper()


def to_strip(line: Content) -> Strip:
    return Strip(line.render_segments(BASE_STYLE))
