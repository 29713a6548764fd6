"""Counts words, including in scripts that have no spaces between words."""

from unicodedata import category

from lychgate.writing_systems import is_cjk, is_phrase_spaced

_DASHES_TO_SPACES = str.maketrans("—–…", "   ")
_LETTERS_PER_UNSPACED_WORD = 4


def count_words(text: str) -> int:
    """Count the whitespace- or dash-separated tokens that contain a letter or a digit.

    Each Chinese or Japanese character counts as one word, as in word processors. Segmenting Thai
    and similar scripts requires a dictionary, so their count is estimated from the letter count.
    """
    return sum(map(_count_token_words, text.translate(_DASHES_TO_SPACES).split()))


def _count_token_words(token: str) -> int:
    if token.isascii():
        return any(map(str.isalnum, token))
    word_count = unspaced_letter_count = 0
    is_in_word = False
    for character in token:
        is_letter_or_digit = category(character)[0] in "LN"
        if is_cjk(character):
            word_count += is_letter_or_digit
            is_in_word = False
        elif is_phrase_spaced(character):
            unspaced_letter_count += is_letter_or_digit
            is_in_word = False
        elif is_letter_or_digit and not is_in_word:
            word_count += 1
            is_in_word = True
    return word_count - (-unspaced_letter_count // _LETTERS_PER_UNSPACED_WORD)
