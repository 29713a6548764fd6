"""Lay out a prose entry by its `style`: verse is indented, a letter has a bar, a sign a frame."""

from textual.content import Content

from lychgate.runtime.journal import JournalEntry
from lychgate.ui.tui.palette import BOLD, ITALIC, MUTED
from lychgate.ui.tui.text_layout import fit_to_width, to_content, wrap_content, wrap_hanging

VERSE_INDENT = 4
HANGING_INDENT = 2  # added to a line's own indent on its continuation lines
LETTER_PREFIX = to_content("  ┃ ", MUTED)
_SIGN_FRAME_WIDTH = 4


def format_paragraph(entry: JournalEntry, content: Content, width: int) -> list[Content]:
    """Wrap `content`, the styled text of `entry`, to `width` cells."""
    wrap_text = _wrap_preserving_indents if entry.keeps_lines else wrap_content
    match entry.style:
        case "verse":
            lines = wrap_text(content.stylize_before(ITALIC), width - VERSE_INDENT)
            return [line.pad_left(VERSE_INDENT) for line in lines]
        case "letter":
            lines = wrap_text(content, width - LETTER_PREFIX.cell_length)
            return [LETTER_PREFIX + line for line in lines]
        case "sign":
            lines = wrap_text(content.stylize_before(BOLD), width - _SIGN_FRAME_WIDTH)
            return _frame_lines(lines, width)
    return wrap_text(content, width)


def _wrap_preserving_indents(content: Content, width: int) -> list[Content]:
    """Wrap each line with a hanging indent. An indent is limited to half of `width`."""
    lines = []
    for line in content.split(allow_blank=True):
        space_count = len(line) - len(line.plain.lstrip(" "))
        indent, text = min(space_count, width // 2), line[space_count:]
        first, *rest = wrap_hanging(" " * indent, text, width)
        if rest:
            first, *rest = wrap_hanging(" " * indent, text, width - HANGING_INDENT)
        lines += [first, *(continuation.pad_left(HANGING_INDENT) for continuation in rest)]
    return lines


def _frame_lines(lines: list[Content], width: int) -> list[Content]:
    """Draw a frame around `lines`, and centre it in `width` cells."""
    text_width = max(line.cell_length for line in lines)
    rule = "═" * (text_width + 2)
    left, right = to_content("║ ", MUTED), to_content(" ║", MUTED)
    framed_lines = [
        to_content(f"╔{rule}╗", MUTED),
        *(left + fit_to_width(line, text_width) + right for line in lines),
        to_content(f"╚{rule}╝", MUTED),
    ]
    margin = max(0, width - text_width - _SIGN_FRAME_WIDTH) // 2
    return [line.pad_left(margin) for line in framed_lines]
