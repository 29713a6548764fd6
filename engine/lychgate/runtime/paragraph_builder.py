"""Joins the evaluated spans of a paragraph into one journal entry."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lychgate.runtime.journal import JournalEntry
from lychgate.scenario.model import Emphasis
from lychgate.text_format import capitalize_first

_OPENING_PUNCTUATION = tuple("([‘“«「")
_CLOSING_PUNCTUATION = tuple(".,;:!?…)]’”»、。」")
# After ! or ? and a closing quote the sentence may continue: ‘Run!’ the curate says.
_SENTENCE_START = re.compile(r"""(?:\A|(?:(?<!\.)\.[’”"')]*|[!?])\s+)[(‘“"']*\Z""")
_SENTENCE_START_WINDOW = 16  # characters; bounds the search in a long paragraph


class EvaluatedSpan(NamedTuple):
    text: str
    emphasis: Emphasis
    is_member_name: bool = False


def build_paragraph(spans: Iterable[EvaluatedSpan]) -> JournalEntry:
    entry = JournalEntry("prose")
    _append_spans(entry, spans, follows_empty_span=False)
    return entry


def continue_paragraph(entry: JournalEntry, spans: Iterable[EvaluatedSpan], separator: str) -> None:
    """Append `separator` and `spans` to `entry`, unless the spans are blank."""
    spans = list(spans)
    if any(span.text.strip() for span in spans):
        entry.text += separator
        _append_spans(entry, spans, follows_empty_span=separator == " ")


def _append_spans(
    entry: JournalEntry, spans: Iterable[EvaluatedSpan], follows_empty_span: bool
) -> None:
    """Drop the spaces that an empty span leaves, and capitalise a name that starts a sentence."""
    for text, emphasis, is_member_name in spans:
        if follows_empty_span:
            if text.startswith(_CLOSING_PUNCTUATION):
                _strip_trailing_spaces(entry)
            elif not entry.text or entry.text.endswith((" ", "\n", *_OPENING_PUNCTUATION)):
                text = text.lstrip(" ")
        follows_empty_span = not text
        offset = len(entry.text)
        if is_member_name and _SENTENCE_START.search(entry.text, offset - _SENTENCE_START_WINDOW):
            text = capitalize_first(text)
        if emphasis and text:
            entry.emphasis.append((offset, offset + len(text), emphasis))
        entry.text += text
    if follows_empty_span:
        _strip_trailing_spaces(entry)


def _strip_trailing_spaces(entry: JournalEntry) -> None:
    entry.text = entry.text.rstrip(" ")
    length = len(entry.text)
    while entry.emphasis and entry.emphasis[-1][1] > length:
        start, _, emphasis = entry.emphasis.pop()
        if start < length:
            entry.emphasis.append((start, length, emphasis))
