"""Character classes that determine how text is joined, emphasised and wrapped."""

from unicodedata import category

# Inclusive code point ranges.
_CJK_RANGES = (
    (0x2E80, 0x312F),  # radicals, punctuation, kana, Bopomofo
    (0x3190, 0xA4CF),  # Han, Yi
    (0xF900, 0xFAFF),
    (0xFE30, 0xFE4F),
    (0xFF01, 0xFF9F),  # fullwidth forms, halfwidth katakana
    (0x20000, 0x3FFFF),
)
_HANGUL_RANGES = ((0x1100, 0x11FF), (0x3130, 0x318F), (0xAC00, 0xD7FF))
_PHRASE_SPACED_RANGES = ((0x0E00, 0x109F), (0x1780, 0x17FF))


def is_cjk(character: str) -> bool:
    """Whether `character` is Chinese or Japanese. Korean is excluded: it has word spaces."""
    return _is_in_ranges(character, _CJK_RANGES)


def is_hangul(character: str) -> bool:
    return _is_in_ranges(character, _HANGUL_RANGES)


def is_phrase_spaced(character: str) -> bool:
    """Whether `character` is Thai, Lao, Tibetan, Burmese or Khmer: spaces separate phrases."""
    return _is_in_ranges(character, _PHRASE_SPACED_RANGES)


def is_spaced_word_character(character: str) -> bool:
    """Whether `character` is a letter, mark or digit of a script that has word spaces."""
    return category(character)[0] in "LMN" and not (
        is_cjk(character) or is_phrase_spaced(character)
    )


def _is_in_ranges(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    code_point = ord(character)
    return code_point >= ranges[0][0] and any(low <= code_point <= high for low, high in ranges)
