"""Diagnostic types: the descriptor of a kind of error, a located instance, and the exceptions."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from lychgate.errors import LychgateError
from lychgate.text_format import sanitize_text

# The keys and array indexes that address a value: ("scene", 3, "choice", 0, "goto").
KeyPath = tuple[str | int, ...]

_MAX_EXCERPT_WIDTH = 110
_MAX_QUOTE_LENGTH = 60


class DiagnosticDescriptor(Struct, frozen=True):
    """One kind of diagnostic. `message` and `fix` are `str.format` templates."""

    code: str
    title: str
    message: str
    fix: str
    example: str = ""

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code.startswith("W") else "error"


class Diagnostic(Struct, frozen=True, order=True):
    """An error or warning at a 1-based line and column. `str` adds an excerpt and the fix."""

    path: str
    line: int
    column: int
    severity: Literal["error", "warning"]
    code: str
    message: str
    fix: str
    source: str  # the text of the source line

    def __str__(self) -> str:
        location = f"{self.path}:{self.line}:{self.column}"
        lines = [
            f"{location}: {self.severity} {self.code}: {self.message}",
            *self._format_excerpt(),
        ]
        if self.fix:
            lines.append(f"    {self.fix}")
        return sanitize_text("\n".join(lines))

    def _format_excerpt(self) -> list[str]:
        from unicodedata import category, east_asian_width

        if not self.source.strip():
            return []
        is_scrolled = self.column > _MAX_EXCERPT_WIDTH - 20
        start = self.column - _MAX_EXCERPT_WIDTH // 2 if is_scrolled else 0
        prefix = "…" if start else ""
        excerpt = self.source[start : start + _MAX_EXCERPT_WIDTH].replace("\t", " ")
        suffix = "…" if len(self.source) > start + _MAX_EXCERPT_WIDTH else ""
        before_caret = prefix + excerpt[: self.column - 1 - start]
        visible = (
            character for character in before_caret if category(character) not in ("Mn", "Me", "Cf")
        )
        indent = sum(1 + (east_asian_width(character) in "WF") for character in visible)
        return [f"    | {prefix}{excerpt}{suffix}", f"    | {' ' * indent}^"]


class InvalidFileError(LychgateError):
    """A file has errors. The message lists all `diagnostics`, sorted by location."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = sorted(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))


class UnlocatedDiagnosticError(Exception):
    """Carries a descriptor and its template values to a caller that knows the source location."""

    def __init__(self, descriptor: DiagnosticDescriptor, **values: object) -> None:
        self.descriptor = descriptor
        self.values = values


def quote_text(text: str) -> str:
    """Quote user text for a message, on one line, truncated to `_MAX_QUOTE_LENGTH`."""
    line = text[: _MAX_QUOTE_LENGTH + 1].replace("\n", " ")
    return f'"{line}"' if len(line) <= _MAX_QUOTE_LENGTH else f'"{line[:-1]}…"'
