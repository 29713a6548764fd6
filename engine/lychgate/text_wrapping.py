"""Line breaking by terminal cell width, for plain mode and the app. It imports Rich."""

import re
from collections.abc import Iterator
from itertools import pairwise
from unicodedata import category, combining

from rich.cells import cell_len

from lychgate.writing_systems import is_cjk

# No-break spaces are deliberately not separators. U+200B is the zero-width space.
_WORD = re.compile("[ \u200b]*+[^ \u200b]++[ \u200b]*+|[ \u200b]++")
_NO_LINE_START = frozenset(
    "!%,.:;?…‥、。，．・：；？！ー〜～々ゝゞヽヾ｡､･ｰﾞﾟ"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ"
    "ะาำๅๆฯະາຳໆ \u00a0\u202f\u2060\u200b\u200c\u200d\u2069"
)
_NO_LINE_END = frozenset("เแโใไເແໂໃໄ\u00a0\u202f\u2060\u200d\u2066\u2067\u2068")
_VIRAMA_COMBINING_CLASS = 9


def find_line_ranges(text: str, width: int, indent_width: int = 0) -> list[tuple[int, int]]:
    """The (start, end) indexes of each wrapped line of `text`, which contains no newline.

    Lines after the first are narrower by `indent_width`. Spaces at a break are excluded.
    """
    if cell_len(text) <= width:
        return [(0, len(text))]
    starts, offset, remaining_width = [0], 0, width
    continuation_width = max(2, width - indent_width)
    for segment in _split_segments(text, continuation_width):
        visible_text = segment.rstrip(" ")
        if offset and visible_text and cell_len(visible_text) > remaining_width:
            starts.append(offset)
            remaining_width = continuation_width
        remaining_width -= cell_len(segment)
        offset += len(segment)
    return [
        (start, start + len(text[start:end].rstrip(" ")))
        for start, end in pairwise([*starts, len(text)])
    ]


def _split_segments(text: str, max_width: int) -> Iterator[str]:
    """Split `text` at each permitted line break, and wherever a segment exceeds `max_width`."""
    for word in _WORD.findall(text):
        for segment in [word] if word.isascii() else _split_word(word, cjk_only=True):
            if cell_len(segment.rstrip(" ")) <= max_width:
                yield segment
                continue
            for part in _split_word(segment, cjk_only=False):
                fits = cell_len(part.rstrip(" ")) <= max_width
                yield from [part] if fits else _split_clusters(part)


def _split_word(word: str, cjk_only: bool) -> Iterator[str]:
    """Split between clusters, keeping punctuation attached to the text that it encloses."""
    clusters = list(_split_clusters(word))
    start = 0
    for index, (before, after) in enumerate(pairwise(clusters), 1):
        is_prohibited = (
            before[-1] in _NO_LINE_END
            or before == " "
            or after[0] in _NO_LINE_START
            or category(before[0]) in ("Ps", "Pi")
            or category(after[0]) in ("Pe", "Pf")
        )
        if not is_prohibited and (not cjk_only or is_cjk(before[0]) or is_cjk(after[0])):
            yield "".join(clusters[start:index])
            start = index
    yield "".join(clusters[start:])


def _split_clusters(text: str) -> Iterator[str]:
    """Split into base characters with their marks, conjuncts, emoji sequences and flags."""
    start = 0
    for index, (before, after) in enumerate(pairwise(text), 1):
        is_flag = index == start + 1 and all("🇦" <= half <= "🇿" for half in (before, after))
        is_extension = category(after)[0] == "M" or (
            not cell_len(after) and after not in "\u2066\u2067\u2068"
        )
        is_joined = before == "\u200d" or combining(before) == _VIRAMA_COMBINING_CLASS
        if not (is_flag or is_extension or is_joined):
            yield text[start:index]
            start = index
    yield text[start:]
