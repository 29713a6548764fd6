"""Convert journal entries to lazily wrapped `Block`s, for the game and journal screens."""

from collections.abc import Sequence
from functools import partial

from textual.content import Content
from textual.style import Style

from lychgate.runtime.journal import JournalEntry
from lychgate.ui.tui.palette import ACCENT, BOLD, DANGER, FAINT, ITALIC, MUTED, NORMAL, SUCCESS
from lychgate.ui.tui.text_layout import (
    BLANK,
    format_spaced_capitals,
    join_content,
    to_content,
    wrap_content,
    wrap_hanging,
    wrap_with_rule,
)
from lychgate.ui.tui.widgets.blocks import Block
from lychgate.ui.tui.widgets.paragraph_styles import LETTER_PREFIX, format_paragraph

_TONE_STYLES = {"": MUTED, "good": SUCCESS, "bad": DANGER, "grave": DANGER + BOLD}
_TONE_SYMBOLS = {"": "·", "good": "+", "bad": "−", "grave": "†"}
_CHECK_GROUP_KINDS = ("check", "round", "horror")  # no blank line between these and a check


def build_entry_blocks(
    entries: Sequence[JournalEntry], show_details: bool, start: int = 0
) -> list[Block]:
    """Return one block for each entry from index `start` on."""
    return [
        Block(partial(_format_entry, entries, index, show_details))
        for index in range(start, len(entries))
    ]


class Transcript:
    """One block for each journal entry, updated incrementally as the journal changes."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._entries: list[JournalEntry] = []
        self._show_details = False
        self._unread_index = 0

    def sync_journal(self, journal: list[JournalEntry], show_details: bool) -> int | None:
        """Update `blocks`. Return the index of the first unread entry, or None if unchanged."""
        common_count = _count_common_prefix(self._entries, journal)
        if self._entries and show_details != self._show_details:
            self._unread_index, common_count = min(self._unread_index, common_count), 0
        elif common_count == len(self._entries) == len(journal):
            return None
        elif common_count == len(journal) or not self._entries:  # after an undo or a load
            indexes = reversed(range(len(journal)))
            self._unread_index = next(
                (index for index in indexes if journal[index].kind == "choice"), 0
            )
        else:
            self._unread_index = common_count
        self._entries[common_count:] = journal[common_count:]
        self._show_details = show_details
        self.blocks[common_count:] = build_entry_blocks(self._entries, show_details, common_count)
        return self._unread_index


def _count_common_prefix(old: list[JournalEntry], new: list[JournalEntry]) -> int:
    count = min(len(old), len(new))
    if old[:count] == new[:count]:  # The usual case, and much faster than a loop.
        return count
    return next(index for index in range(count) if old[index] != new[index])


def _format_entry(
    entries: Sequence[JournalEntry], index: int, show_details: bool, width: int
) -> list[Content]:
    entry = entries[index]
    if not entry.text:
        return []
    if entry.is_hallucination:
        entry = JournalEntry("prose", entry.text, entry.emphasis)
    previous = next(
        (
            entries[earlier_index]
            for earlier_index in range(index - 1, -1, -1)
            if entries[earlier_index].text
        ),
        None,
    )
    is_continuation = (
        entry.kind == "check"
        and previous
        and previous.kind in _CHECK_GROUP_KINDS
        and not previous.is_hallucination
    )
    lines = _format_entry_body(entry, width)
    if not is_continuation:
        is_same_letter = previous and previous.style == entry.style == "letter"
        lines.insert(0, LETTER_PREFIX if is_same_letter else BLANK)
    for roll in entry.detail.splitlines() if show_details else ():
        lines += wrap_hanging(to_content("  │ ", FAINT), to_content(roll, MUTED), width)
    return lines


def _format_entry_body(entry: JournalEntry, width: int) -> list[Content]:
    tone = _TONE_STYLES[entry.tone]
    match entry.kind:
        case "chapter":
            return _format_banner(
                to_content(format_spaced_capitals(entry.text, width), ACCENT + BOLD),
                entry.result,
                width,
            )
        case "ending":
            style = tone if entry.tone else ACCENT
            return _format_banner(to_content(entry.text, style + BOLD), entry.result, width)
        case "heading":
            return wrap_with_rule(to_content(entry.text, NORMAL + BOLD), width)
        case "round":
            return wrap_with_rule(_style_entry_text(entry, DANGER), width)
        case "choice":
            return wrap_hanging(
                to_content("› ", ACCENT), to_content(entry.text, ACCENT + ITALIC), width
            )
        case "horror":
            return wrap_hanging(
                to_content("! ", DANGER + BOLD), _style_entry_text(entry, DANGER + BOLD), width
            )
        case "check":
            return wrap_hanging(
                to_content(f"{_TONE_SYMBOLS[entry.tone]} ", tone),
                _style_entry_text(entry, NORMAL),
                width,
            )
        case "note":
            return wrap_hanging("", _style_entry_text(entry, MUTED + ITALIC), width)
    return format_paragraph(entry, _style_entry_text(entry, NORMAL), width)


def _style_entry_text(entry: JournalEntry, style: Style) -> Content:
    content = to_content(entry.text, style)
    for start, end, emphasis in entry.emphasis:
        emphasis_style = Style(bold="bold" in emphasis or None, italic="italic" in emphasis or None)
        content = content.stylize(emphasis_style, start, end)
    return join_content(
        [content, to_content(entry.result and f"({entry.result})", _TONE_STYLES[entry.tone])], " "
    )


def _format_banner(title: Content, subtitle: str, width: int) -> list[Content]:
    lines = [
        *wrap_content(title, width),
        *(wrap_content(to_content(subtitle, MUTED), width) if subtitle else ()),
    ]
    return [line.center(width) for line in (*lines, to_content("─────── † ───────", FAINT))]
