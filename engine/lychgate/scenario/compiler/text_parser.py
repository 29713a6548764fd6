"""Parses scenario text into paragraphs of spans: literal text, *emphasis* and {expressions}."""

import re
from collections.abc import Callable
from textwrap import dedent
from unicodedata import category

from lychgate.scenario.expressions.nodes import Conditional, Constant, Expression, Variable
from lychgate.scenario.model import BranchSpan, Emphasis, Paragraph, Span
from lychgate.writing_systems import is_cjk, is_hangul, is_phrase_spaced, is_spaced_word_character

# Compiles the source text "{...}", braces included. The closing brace may be missing.
ExpressionCallback = Callable[[str], Expression]

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_SPACES = re.compile(r"[ \t\n]+")
_NESTED_EXPRESSION = r"""\{(?:[^{}'"]++|(?<!\w)(?:'[^'{}]*+'|"[^"{}]*+"))*+\}"""
# A string literal may contain {expressions}, which may use the same quote character.
_STRING = "|".join(
    rf"(?<![\w\\]){quote}(?:\\.|\{{\{{|{_NESTED_EXPRESSION}|[^{quote}\\])*+{quote}"
    for quote in "'\""
)
# The repetition is bounded so that scanning unclosed braces takes linear time.
_EXPRESSION = rf"""\{{(?:[^{{}}'"]++|{_STRING}){{0,250}}+\}}"""
_MARKUP = re.compile(rf"(\\\*|\{{\{{|\}}\}}|{_EXPRESSION}|\{{[^{{}}]*+\}}?|\*+)")
_ESCAPES = {"{{": "{", "}}": "}", "\\*": "*"}
_EMPHASIS: tuple[Emphasis, ...] = ("", "italic", "bold", "bold italic")
_EMPTY = Constant("")
_TAB_WIDTH = 4


def parse_paragraphs(text: str, compile_source: ExpressionCallback) -> tuple[Paragraph, ...]:
    blocks = _BLANK_LINE.split(text)
    return tuple(
        [parse_line(block, compile_source) for block in blocks if block and not block.isspace()]
    )


def parse_preformatted(text: str, compile_source: ExpressionCallback) -> tuple[Paragraph, ...]:
    """Parse `text`, keeping its line breaks and relative indents."""
    lines = (line.rstrip().expandtabs(_TAB_WIDTH) for line in text.split("\n"))
    blocks = (block.strip("\n") for block in _BLANK_LINE.split(dedent("\n".join(lines))))
    return tuple(_parse_spans(block, compile_source) for block in blocks if block)


def parse_line(text: str, compile_source: ExpressionCallback) -> Paragraph:
    return _parse_spans(join_lines(text), compile_source)


def join_lines(text: str) -> str:
    """Collapse whitespace and line breaks in `text`, preserving no-break spaces."""
    if text.isascii():
        return " ".join(text.split())
    return _SPACES.sub(_get_separator, text.strip(" \t\n"))


def find_active_markup(text: str) -> str:
    """Return the first {expression} or *emphasis* in `text`, or "" if it has neither."""
    for span in parse_line(text, Variable):
        if isinstance(span.content, Variable):
            return span.content.name
        if span.emphasis:
            stars = "*" * _EMPHASIS.index(span.emphasis)
            return f"{stars}{span.content}{stars}"
    return ""


def escape_string_literals(source: str) -> str:
    """Escape the markup in the string literals of `source`, so that the tokenizer preserves it."""

    def escape_literal(literal: re.Match[str]) -> str:
        quote, body = literal[0][0], literal[0][1:-1]
        escapes = {"\\*": "\\\\*", quote: f"\\{quote}"}
        return (
            quote
            + re.sub(r"""\\.|['"]""", lambda match: escapes.get(match[0], match[0]), body)
            + quote
        )

    return re.sub(_STRING, escape_literal, source) if "{" in source or "\\" in source else source


def guard_span(span: Span, condition: Expression, expected: bool = True) -> Span:
    """A span that evaluates to the empty string unless `condition` equals `expected`."""
    content = Constant(span.content) if isinstance(span.content, str) else span.content
    branches = (content, _EMPTY) if expected else (_EMPTY, content)
    return Span(Conditional(condition, *branches), span.emphasis)


def _get_separator(whitespace: re.Match[str]) -> str:
    """A space, or the empty string for a line break in a script that has no word spaces."""
    if "\n" not in whitespace[0]:
        return " "
    text, (start, end) = whitespace.string, whitespace.span()
    before = text[max(0, start - 4) : start].rstrip("*")[-1:] or "*"
    after = text[end : end + 4].lstrip("*")[:1] or "*"
    for character, neighbour in ((before, after), (after, before)):
        is_neutral = neighbour in "{}" or not (
            neighbour.isascii() or is_spaced_word_character(neighbour)
        )
        is_punctuation = category(character)[0] == "P" and not is_hangul(neighbour)
        if is_cjk(character) and (is_neutral or is_punctuation):
            return ""
        # A space is punctuation in these scripts, so a trailing one is preserved.
        if is_phrase_spaced(character) and is_neutral and whitespace[0][0] == "\n":
            return ""
    return " "


def _has_markup(text: str) -> bool:
    return "{" in text or "*" in text or "}}" in text


def _parse_spans(line: str, compile_source: ExpressionCallback) -> Paragraph:
    if not _has_markup(line):
        return (Span(line),) if line else ()
    tokens = _MARKUP.split(line)
    toggles = _pair_stars(tokens)
    spans: list[Span] = []
    pending_text: list[str] = []
    emphasis = 0

    def flush_text() -> None:
        if any(pending_text):
            spans.append(Span("".join(pending_text), _EMPHASIS[emphasis]))
        pending_text.clear()

    for index, token in enumerate(tokens):
        if index in toggles:
            pending_text.append(token[toggles[index] :])
            flush_text()
            emphasis ^= toggles[index]
        elif index % 2 and token in _ESCAPES:
            pending_text.append(_ESCAPES[token])
        elif index % 2 and token[0] == "{":
            flush_text()
            spans += _compile_expression(token, emphasis, compile_source)
        else:
            pending_text.append(token)
    flush_text()
    return tuple(spans)


def _compile_expression(
    source: str, emphasis: int, compile_source: ExpressionCallback
) -> list[Span]:
    expression = compile_source(source)
    if not _has_branch_markup(expression):
        return [Span(expression, _EMPHASIS[emphasis])]
    return [
        BranchSpan(
            span.content,
            _EMPHASIS[emphasis | _EMPHASIS.index(span.emphasis)],
            "" if index else source,
        )
        for index, span in enumerate(_expand_branches(expression, compile_source))
    ]


def _has_branch_markup(expression: Expression) -> bool:
    if isinstance(expression, Conditional):
        return _has_branch_markup(expression.then) or _has_branch_markup(expression.otherwise)
    return isinstance(expression, Constant) and _has_markup(str(expression.value))


def _expand_branches(expression: Expression, compile_source: ExpressionCallback) -> Paragraph:
    """Parse each string branch as text, and guard its spans with the branch's conditions."""
    match expression:
        case Constant(str(text)):
            return _parse_spans(text, compile_source)
        case Conditional(condition, then, otherwise):
            return tuple(
                guard_span(span, condition, expected)
                for branch, expected in ((then, True), (otherwise, False))
                for span in _expand_branches(branch, compile_source)
            )
    return (Span(expression),)


def _pair_stars(tokens: list[str]) -> dict[int, int]:
    """Map the index of each paired star token to the bits it toggles: 1 italic, 2 bold.

    A star is literal if it is unpaired, has a space on its inner side, or has a word character on
    its outer side.
    """
    toggles: dict[int, int] = {}
    open_indexes: dict[int, int] = {}
    for index in range(1, len(tokens), 2):
        if tokens[index] not in ("*", "**", "***"):
            continue
        before = tokens[index - 1][-1:] or ("}" if index > 1 else " ")
        after = tokens[index + 1][:1] or ("{" if index + 2 < len(tokens) else " ")
        styles = [style for style in (2, 1) if len(tokens[index]) & style]
        follows_word = is_spaced_word_character(before)
        if follows_word and not all(style in open_indexes for style in styles):
            continue
        # A Korean particle attaches directly to the emphasised word.
        precedes_word = is_spaced_word_character(after) and not is_hangul(after)
        for style in styles:
            if style in open_indexes and not before.isspace() and not precedes_word:
                for end in (open_indexes.pop(style), index):
                    toggles[end] = toggles.get(end, 0) | style
            elif not after.isspace() and not follows_word:
                open_indexes[style] = index
    return toggles
