"""Finds the names in an expression, or in the braces of a text, even if it is incomplete."""

import re
from typing import NamedTuple

from lychgate.scenario.expressions.tokenizer import KEYWORDS
from lychgate.scenario.model import CAMPAIGN, PARTY
from lychgate.toml_document.identifier import IDENTIFIER_PATTERN
from lychgate.toml_document.limits import MAX_NESTING_DEPTH

_TOKEN = re.compile(
    rf"(?P<name>{IDENTIFIER_PATTERN})(?P<call>\s*\()?|[0-9]\w*|(?P<quote>(?<!\w)['\"])|\S"
)
_TEXT_MARKUP = re.compile(r"\{\{|\{")
_STRING_MARKUP = re.compile(r"""\\.|\{\{|[{'"]""", re.DOTALL)
# The kind of each string argument, by the name of the function or query.
_ARGUMENT_KINDS = {
    "visits": ("scene",),
    "has": ("item",),
    "count": ("item",),
    "chosen": ("scene", "choice"),
    "ended": ("scenario", "ending"),
    "recall": ("scenario", "kept"),
    "skilled": ("skill",),
    "trait": ("trait",),
    "scarred": ("fear",),
    "deranged": ("derangement",),
    "bond": ("role",),
    **dict.fromkeys(("triggered", "depth", "cause", "place", "faced"), ("theme",)),
}
_NEXT_ARGUMENT = re.compile(r"\s*,")


class NameSpan(NamedTuple):
    kind: str
    start: int
    end: int
    scene_id: str = ""  # the first argument of chosen(scene, choice)
    scenario_id: str = ""  # the first argument of ended or recall


def scan_expression(source: str, start: int = 0) -> list[NameSpan]:
    scanner = _ExpressionScanner(source, is_text=False)
    scanner.scan_expression(start, 0)
    return scanner.spans


def scan_text(source: str) -> list[NameSpan]:
    scanner = _ExpressionScanner(source, is_text=True)
    position = 0
    while markup := _TEXT_MARKUP.search(source, position):
        position = scanner.scan_expression(markup.end(), 0) if markup[0] == "{" else markup.end()
    return scanner.spans


class _ExpressionScanner:
    def __init__(self, source: str, is_text: bool) -> None:
        self.spans: list[NameSpan] = []
        self._source = source
        self._is_text = is_text

    def scan_expression(self, position: int, depth: int) -> int:
        """Scan to the closing brace or the end of the source, and return the offset after it."""
        function = owner = previous_token = ""
        arguments: list[str] = []
        while token := _TOKEN.search(self._source, position):
            position = token.end()
            if token[0] == "}":
                return position
            if token["quote"]:
                end = self._scan_string(position, token[0], depth)
                position = min(end + 1, len(self._source))
                self._add_argument(function, arguments, token.end(), end)
                arguments.append(self._source[token.end() : end])
            elif token["name"] and token["name"].lower() not in KEYWORDS:
                if previous_token == ".":
                    kind = f"{owner} query" if owner in (PARTY, CAMPAIGN) else "member query"
                else:
                    kind = "function" if token["call"] else "identifier"
                self.spans.append(NameSpan(kind, *token.span("name")))
                owner = token["name"]
                function, arguments = owner if token["call"] else "", []
            elif token[0] != ",":
                function = ""
            previous_token = token[0]
        return len(self._source)

    def _scan_string(self, position: int, quote: str, depth: int) -> int:
        """Return the offset of the closing `quote`. In text, a string can nest expressions."""
        while markup := _STRING_MARKUP.search(self._source, position):
            position = markup.end()
            if markup[0] == quote:
                return markup.start()
            if markup[0] == "{" and self._is_text and depth < MAX_NESTING_DEPTH:
                position = self.scan_expression(position, depth + 1)
        return len(self._source)

    def _add_argument(self, function: str, arguments: list[str], start: int, end: int) -> None:
        kinds = _ARGUMENT_KINDS.get(function, ())
        if len(arguments) >= len(kinds):
            return
        span = NameSpan(kinds[len(arguments)], start, end)
        if function != "chosen":
            span = span._replace(scenario_id=arguments[0] if arguments else "")
        elif arguments:
            span = span._replace(scene_id=arguments[0])
        elif not _NEXT_ARGUMENT.match(self._source, end + 1):
            span = span._replace(kind="choice")
        self.spans.append(span)
