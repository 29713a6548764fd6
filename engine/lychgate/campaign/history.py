"""Derives member histories, composure charts and the Markdown export from journal entries.

A chapter is the list of entries for one run and its downtime. The `saves` command and the character
sheets call these functions.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

import msgspec

from lychgate.party.profile import build_profile_sections
from lychgate.rules.character import Character
from lychgate.runtime.journal import EntryKind, JournalEntry
from lychgate.runtime.state import GameState
from lychgate.text_format import sanitize_text

Chapters = Sequence[Sequence[JournalEntry]]

_CHAPTER_KIND: EntryKind = "chapter"
_JSON_KEYS = {field.name: field.encode_name for field in msgspec.structs.fields(JournalEntry)}
# Each journal line that `list_marks` or `get_composure_series` reads contains one of these, so
# other lines need no decoding. The keys are selective because JournalEntry omits defaults.
HISTORY_LINE_MARKERS = tuple(
    msgspec.json.encode(token)
    for token in (_JSON_KEYS["mark"], _JSON_KEYS["composure_by_member"], _CHAPTER_KIND)
)
_SPARKLINE_BARS = "▁▂▃▄▅▆▇█"
_MARKDOWN_METACHARACTERS = re.compile(r"([\\`*_\[\]<>&|~#$!])")
_LIST_PREFIX = re.compile(r"^(\d*)([-+=.)])")


class HistoryMark(NamedTuple):
    """A lasting effect on a member, with the title of its scenario and the name of its cause."""

    scenario: str
    mark: str
    cause: str

    def __str__(self) -> str:
        return f"{self.mark} ({self.cause})" if self.cause else self.mark


def list_marks(member: Character, chapters: Chapters) -> list[HistoryMark]:
    """Return the marks of `member`, oldest first, redacting those whose cause they forgot."""
    forgotten_causes = set(member.list_forgotten_causes()) - {""}
    marks = []
    scenario = ""
    for chapter in chapters:
        for entry in chapter:
            if entry.kind == _CHAPTER_KIND:
                scenario = entry.text
            elif entry.mark and entry.member == member.name:
                redacted = HistoryMark(scenario, "Something happened here", "")
                marks.append(
                    redacted
                    if entry.cause in forgotten_causes
                    else HistoryMark(scenario, entry.mark, entry.cause)
                )
    return marks


def get_composure_series(member: Character, chapters: Chapters) -> list[float]:
    """Return each recorded composure of `member`, then the current value. All are 0 to 1."""
    entries = (entry for chapter in chapters for entry in chapter)
    return [
        *(
            entry.composure_by_member[member.name]
            for entry in entries
            if member.name in entry.composure_by_member
        ),
        member.composure,
    ]


def format_sparkline(series: Sequence[float], width: int = 40) -> str:
    """Draw `series` in at most `width` bars. A bar for several points shows their minimum."""
    bucket_size = -(-len(series) // width) or 1
    minima = (
        min(series[start : start + bucket_size]) for start in range(0, len(series), bucket_size)
    )
    return "".join(
        _SPARKLINE_BARS[round(max(0, min(1, minimum)) * (len(_SPARKLINE_BARS) - 1))]
        for minimum in minima
    )


def describe_progress(state: GameState) -> str:
    """Return "in TITLE" or "after TITLE (OUTCOME)", and the position in a campaign."""
    run, progress = state.run, state.party.campaign
    if progress and progress.is_finished:
        return f"after {progress.title} ({progress.outcome})"
    if progress and progress.is_choosing:
        return f"in {progress.title}, {progress.describe_position()}"
    outcome = f" ({run.ending.outcome})" if run.ending else ""
    text = f"in {run.title}" if state.stage == "run" else f"after {run.title}{outcome}"
    return f"{text}: {progress.title}, {progress.describe_position()}" if progress else text


def format_journal_markdown(state: GameState, chapters: Chapters) -> str:
    """Render `chapters` as Markdown, followed by each member's history and the lost members."""
    blocks = [f"# {_escape_markdown(state.party.name)}"]
    for chapter in chapters:
        blocks += filter(None, map(_format_block, chapter))
    blocks.append("## The party")
    for member in state.party.members:
        marks = (
            f"- {_escape_markdown(f'{mark.scenario}: {mark}')}"
            for mark in list_marks(member, chapters)
        )
        blocks += [f"### {_escape_markdown(member.name)}", "\n".join(marks) or "Unmarked."]
        for heading, rows in build_profile_sections(state.party, member).items():
            lines = (f"- {_escape_markdown(f'{label}: {text}')}" for label, text in rows)
            blocks += [f"#### {heading}", "\n".join(lines)]
    if lost_members := state.party.list_lost_members():
        lost_lines = (
            f"- {_escape_markdown(member.name)}: {member.status}" for member in lost_members
        )
        blocks += ["### Those who are gone", "\n".join(lost_lines)]
    return "\n\n".join(blocks) + "\n"


def _format_block(entry: JournalEntry) -> str:
    if entry.keeps_lines:
        return _format_line_block(entry)
    text = "".join(_iter_emphasis_spans(entry, 0, len(entry.text)))
    result = f" *({_escape_markdown(entry.result)})*" if entry.result else ""
    templates = {"chapter": "## {}", "heading": "### {}", "choice": "> {}", "horror": "**{}**"}
    template = "**{}**" if entry.kind == "ending" else templates.get(entry.kind, "{}")
    return template.format(text) + result if text else ""


def _format_line_block(entry: JournalEntry) -> str:
    """Use hard breaks, and no-break spaces for indents, which Markdown would read as code."""
    lines, offset = [], 0
    for line in entry.text.split("\n"):
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        spans = _iter_emphasis_spans(entry, offset + len(indent), offset + len(line))
        lines.append("\u00a0" * len(indent.expandtabs(4)) + "".join(spans) or "\u00a0")
        offset += len(line) + 1
    return "  \n".join(lines)


def _iter_emphasis_spans(entry: JournalEntry, offset: int, end_offset: int) -> Iterable[str]:
    """Yield the Markdown of `entry.text[offset:end_offset]`."""
    first_index = bisect_right(entry.emphasis, offset, key=itemgetter(1))
    last_index = bisect_left(entry.emphasis, end_offset, key=itemgetter(0))
    for start, end, style in entry.emphasis[first_index:last_index]:
        start, end = max(start, offset), min(end, end_offset)
        stars = "*" * (("italic" in style) + 2 * ("bold" in style))
        span = entry.text[start:end]
        yield _escape_markdown(entry.text[offset:start])
        yield (
            span.replace(span.strip(), f"{stars}{_escape_markdown(span.strip())}{stars}", 1)
            if span.strip()
            else span
        )
        offset = end
    yield _escape_markdown(entry.text[offset:end_offset])


def _escape_markdown(text: str) -> str:
    single_line = sanitize_text(text).replace("\n", " ")
    return _LIST_PREFIX.sub(r"\1\\\2", _MARKDOWN_METACHARACTERS.sub(r"\\\1", single_line))
