"""Matches a typed name against known names, ignoring differences that a keyboard introduces."""

import re
import unicodedata
from collections.abc import Iterable

_PUNCTUATION_TO_ASCII = str.maketrans("‘’ʼ`´“”‐‑–—", "'''''\"\"----")
# Only this block: in Japanese or Hindi, a combining mark makes a different letter.
_COMBINING_DIACRITICS = re.compile("[\u0300-\u036f]")


def normalize_name(name: str) -> str:
    """Fold case, character width, quote style, whitespace and invisible format characters."""
    folded = unicodedata.normalize("NFKC", name.translate(_PUNCTUATION_TO_ASCII)).casefold()
    visible = "".join(char for char in folded if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def strip_accents(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", _COMBINING_DIACRITICS.sub("", decomposed))


def find_matching_names(typed_name: str, names: Iterable[str]) -> list[str]:
    """Return the names that match under the strictest comparison that matches any.

    The comparisons are: exact, normalized, normalized without accents, and one word of the name.
    """
    names = list(names)
    normalized = {name: normalize_name(name) for name in names}
    unaccented = {name: strip_accents(key) for name, key in normalized.items()}
    typed_key = normalize_name(typed_name)
    unaccented_key = strip_accents(typed_key)
    return (
        [name for name in names if name == typed_name]
        or [name for name in names if normalized[name] == typed_key]
        or [name for name in names if unaccented[name] == unaccented_key]
        or [name for name in names if unaccented_key in unaccented[name].split()]
    )


def normalize_answer(text: str) -> str:
    """Reduce a typed answer to its letters and digits, without case, width or accents."""
    folded = strip_accents(normalize_name(text))
    return "".join(char for char in folded if unicodedata.category(char)[0] not in "PZC")
