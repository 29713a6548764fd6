"""The regular expression for a variable name, used by syntax hints and the expression language."""

# An ASCII letter, an underscore, or any non-ASCII character but whitespace, quotes and operators.
_LETTER = r"[^\s\x00-@\[-^`{-\x7f‘’“”„«»≤≥≠−–—×÷]"
IDENTIFIER_PATTERN = rf"{_LETTER}(?:{_LETTER}|[0-9])*+"
