"""Formats user-facing text: control character escaping, lists, counts and spelling suggestions."""

import re
from collections.abc import Iterable, Iterator, Sequence

# C0 and C1 controls other than tab and newline, direction overrides, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")
_PRINTABLE_ASCII = bytes(code for code in range(128) if not _UNPRINTABLE.match(chr(code)))
_ISOLATE = re.compile("[\u2066-\u2069]")
_ISOLATE_OR_BLANK_LINE = re.compile(r"[\u2066-\u2069]|\n[^\S\n]*+\n")
_POP_ISOLATE = "\u2069"
_MAX_ISOLATE_DEPTH = 8
_CONTROL_PICTURES = 0x2400


def sanitize_text(text: str) -> str:
    """Replace each terminal control character with one visible character.

    Direction isolates that are paired within a paragraph are preserved: they cannot reorder the
    text outside the pair.
    """
    # On a long ASCII text, this test is several times faster than the regular expression.
    if text.isascii() and not text.encode().translate(None, _PRINTABLE_ASCII):
        return text
    text = _UNPRINTABLE.sub(
        lambda match: chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd", text
    )
    if text.isascii() or not _ISOLATE.search(text):
        return text
    paired_indexes = _find_paired_isolates(text)
    return _ISOLATE.sub(
        lambda match: match[0] if match.start() in paired_indexes else "\ufffd", text
    )


def _find_paired_isolates(text: str) -> set[int]:
    paired_indexes: set[int] = set()
    open_indexes: list[int] = []
    for match in _ISOLATE_OR_BLANK_LINE.finditer(text):
        if match[0][0] == "\n":
            open_indexes.clear()
        elif match[0] != _POP_ISOLATE:
            if len(open_indexes) < _MAX_ISOLATE_DEPTH:
                open_indexes.append(match.start())
        elif open_indexes:
            paired_indexes.update((open_indexes.pop(), match.start()))
    return paired_indexes


def get_isolate_affixes(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """For each of `lines`, the prefix that reopens and the suffix that closes split isolates."""
    open_isolates = ""
    for line in lines:
        prefix = open_isolates
        for control in _ISOLATE.findall(line):
            is_pop = control == _POP_ISOLATE
            open_isolates = open_isolates[:-1] if is_pop else open_isolates + control
        yield prefix, _POP_ISOLATE * len(open_isolates)


def format_list(items: Sequence[str], conjunction: str = "and") -> str:
    """Join `items` as 'a', 'a and b' or 'a, b and c'."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def format_count(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def format_percent(probability: float) -> str:
    """Format as a whole percentage. Only exactly 0 and 1 give 0% and 100%."""
    if 0 < probability <= 0.005:
        return "<1%"
    if 0.995 <= probability < 1 - 1e-12:
        return ">99%"
    return f"{probability:.0%}"


def find_closest_match(text: str, candidates: Iterable[str]) -> str:
    """Return the candidate most similar to `text`, ignoring case, or "" if none is close."""
    from difflib import get_close_matches

    folded = {candidate.casefold(): candidate for candidate in reversed(list(candidates))}
    text = text.casefold().strip()[:100]
    matches = get_close_matches(text, folded, n=1, cutoff=0.7)
    return folded[matches[0]] if matches and not _is_negation(text, matches[0]) else ""


def _is_negation(first: str, second: str) -> bool:
    """Whether one word is the other with a negating prefix, as in "locked" and "unlocked"."""
    shorter, longer = sorted((first, second), key=len)
    prefix = longer.removesuffix(shorter).rstrip("_- ")
    return longer.endswith(shorter) and prefix in ("un", "no", "not", "non", "dis")


def format_suggestion(suggestion: str) -> str:
    return f'Did you mean "{suggestion}"?' if suggestion else ""


def suggest_closest_match(text: str, candidates: Iterable[str]) -> str:
    """Return 'Did you mean "x"?' for the closest candidate, or "" if none is close."""
    return format_suggestion(find_closest_match(text, candidates))
