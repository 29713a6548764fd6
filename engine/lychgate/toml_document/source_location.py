"""A reference to one value in a TOML document, at which diagnostics can be reported."""

from typing import Any

from msgspec import Struct

from lychgate.toml_document.descriptors import MISSING_KEY
from lychgate.toml_document.diagnostic import DiagnosticDescriptor, KeyPath
from lychgate.toml_document.document import TomlDocument


class SourceLocation(Struct, frozen=True):
    """A document and a key path. `location / "goto"` is the location of a child value."""

    document: TomlDocument
    path: KeyPath = ()

    def __truediv__(self, key: str | int) -> "SourceLocation":
        return SourceLocation(self.document, (*self.path, key))

    @property
    def parent(self) -> "SourceLocation":
        return SourceLocation(self.document, self.path[:-1])

    def report_diagnostic(self, descriptor: DiagnosticDescriptor, /, **values: Any) -> None:
        """Call `TomlDocument.report_diagnostic` with this location's key path."""
        self.document.report_diagnostic(descriptor, self.path, **values)

    def report_missing_key(self, key: str, owner: str, fix: str) -> None:
        """Report that this table lacks `key`, unless it has an error, such as `key` misspelt."""
        if not self.document.has_errors_within(self.path):
            (self / key).report_diagnostic(MISSING_KEY, owner=owner, key=key, fix=fix)

    def __str__(self) -> str:
        return f"{self.document.path.name}:{self.document.get_line_number(self.path)}"
