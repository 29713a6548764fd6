"""Converts scenario text to inline Markdown, in which the writer's characters stay literal.

Ids, conditions and substituted values are code spans, which spell checkers skip.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from lychgate.scenario.compiler.expression_compiler import parse_expression
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.compiler.text_parser import (
    escape_string_literals,
    join_lines,
    parse_line,
    parse_paragraphs,
    parse_preformatted,
)
from lychgate.scenario.expressions.nodes import Conditional, Constant, Expression, Variable
from lychgate.scenario.graph import format_expression
from lychgate.scenario.model import Paragraph, Span
from lychgate.writer_tools.proof.word_count import count_words

_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]<#|~$]|&(?=#?\w+;)")
_BLOCK_SYNTAX = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=>:]))")
_EMPHASIS_MARKERS = {"": "", "italic": "*", "bold": "**", "bold italic": "***"}
_NO_BREAK_SPACE = "\u00a0"


class Prose(NamedTuple):
    markdown: str
    plain_text: str  # for counting words: a substituted value is one word

    @property
    def word_count(self) -> int:
        return count_words(self.plain_text)


def format_literal(text: str) -> Prose:
    """Format a string that has no markup, such as a title."""
    return Prose(_escape_inline(join_lines(text)), text)


def format_code(text: str) -> str:
    text = " ".join(text.split())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def escape_line_start(markdown: str) -> str:
    """Prevent `markdown` from starting a list, a quotation or a heading's underline."""
    return _BLOCK_SYNTAX.sub(r"\1\\", markdown)


def iter_branches(expression: Expression) -> Iterator[Expression]:
    """Yield each expression whose value `expression` may have."""
    if isinstance(expression, Conditional):
        yield from iter_branches(expression.then)
        yield from iter_branches(expression.otherwise)
    else:
        yield expression


class ProseFormatter:
    """Formats the text of a valid scenario. An inline condition becomes `{first | second}`."""

    def __init__(self, symbols: SymbolTable) -> None:
        self._symbols = symbols

    def format_paragraphs(self, text: str) -> list[Prose]:
        # Each {expression} stays unparsed, as the name of a Variable, so that it is one span.
        return list(map(self._format_spans, parse_paragraphs(text, Variable)))

    def format_line(self, text: str) -> Prose:
        return self._format_spans(parse_line(text, Variable))

    def format_stanzas(self, text: str) -> list[Prose]:
        """Like `format_paragraphs`, but keep line breaks and indents."""
        return [
            Prose("  \n".join(map(_format_kept_line, markdown.split("\n"))), plain_text)
            for markdown, plain_text in map(self._format_spans, parse_preformatted(text, Variable))
        ]

    def _format_spans(self, spans: Paragraph) -> Prose:
        parts = []
        for emphasis, group in groupby(spans, key=lambda span: span.emphasis):
            markdown, plain_text = _join_prose(map(self._format_span, group))
            marker, core = _EMPHASIS_MARKERS[emphasis], markdown.strip()
            if marker and core:  # a marker next to inner whitespace would be literal
                markdown = markdown.replace(core, f"{marker}{core}{marker}", 1)
            parts.append(Prose(markdown, plain_text))
        return _join_prose(parts)

    def _format_span(self, span: Span) -> Prose:
        if not isinstance(span.content, Variable):
            return Prose(_escape_inline(str(span.content)), str(span.content))
        source = escape_string_literals(span.content.name[1:-1])
        expression = parse_expression(source, self._symbols, None)
        branches = list(map(self._format_branch, iter_branches(expression)))
        if len(branches) == 1:
            return branches[0]
        markdown = " | ".join(branch.markdown for branch in branches)
        return Prose(f"{{{markdown}}}", " ".join(branch.plain_text for branch in branches))

    def _format_branch(self, expression: Expression) -> Prose:
        if not (isinstance(expression, Constant) and isinstance(expression.value, str)):
            return Prose(format_code(format_expression(expression)), "0")
        text = expression.value
        before, after = " " * text.startswith(" "), " " * text.endswith(" ")
        return Prose(*(before + part + after for part in self.format_line(text)))


def _format_kept_line(markdown: str) -> str:
    content = markdown.lstrip(" ")
    return _NO_BREAK_SPACE * (len(markdown) - len(content)) + escape_line_start(content)


def _escape_inline(text: str) -> str:
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text)


def _join_prose(parts: Iterable[Prose]) -> Prose:
    part_list = list(parts)
    return Prose(
        "".join(part.markdown for part in part_list), "".join(part.plain_text for part in part_list)
    )
