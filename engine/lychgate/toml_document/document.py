"""`TomlDocument`: parses a TOML file, converts it to a msgspec type and collects diagnostics.

The scenario, party and playthrough loaders all read their files through it. Error recovery and the
source map are imported lazily, so a valid file pays for neither.
"""

import copy
import re
import unicodedata
from bisect import bisect_right
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import msgspec
import tomli

from lychgate import source_files
from lychgate.errors import LychgateError
from lychgate.serialization import decode_custom_type
from lychgate.text_format import sanitize_text
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import (
    Diagnostic,
    DiagnosticDescriptor,
    InvalidFileError,
    KeyPath,
)
from lychgate.toml_document.limits import MAX_NESTING_DEPTH, MAX_SOURCE_BYTES

if TYPE_CHECKING:
    from lychgate.toml_document.source_map import SourceMap

SchemaT = TypeVar("SchemaT")

_ESCAPED_CONTROL = re.compile(r"\\[befrxuU]")


class TomlDocument:
    """Parsed TOML `data` and its `diagnostics`, which are collected instead of raised."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = sanitize_text(unicodedata.normalize("NFC", text))
        self.diagnostics: list[Diagnostic] = []
        self.error_paths: set[KeyPath] = set()
        self.is_parsed = True
        self.unparsed_text = ""  # the sections that have syntax errors
        self._error_ancestor_paths: set[KeyPath] = set()
        self._parsed_text = self.text  # `text` with unparsed sections blanked
        self._source_maps: list[SourceMap] = []  # at most one, shared with the copies
        self.data = self._parse_text()
        self._record_parse_result()

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        """Read `path` as UTF-8. Raises LychgateError only if it is missing or unreadable."""
        path = Path(path)
        try:
            if not source_files.is_file(path):
                raise LychgateError(sanitize_text(f"{path}: there is no such file."))
            if source_files.get_file_size(path) > MAX_SOURCE_BYTES:
                limit = f"a file may hold {MAX_SOURCE_BYTES // 1_000_000} MB"
                return cls(path, "").reject_file(descriptors.TOO_LARGE, limit=limit)
            return cls(path, source_files.read_text(path))
        except UnicodeDecodeError as error:
            valid_prefix = error.object[: error.start].decode("utf-8", "replace")
            document = cls(path, "")
            document.text = sanitize_text(valid_prefix.replace("\r\n", "\n")) + "\ufffd"
            return document.reject_file(descriptors.NOT_UTF8, len(document.text) - 1)
        except OSError as error:
            raise LychgateError(
                sanitize_text(f"{path}: cannot read it: {error.strerror}.")
            ) from None

    def copy_as_parsed(self) -> Self:
        """Return a copy that has only the diagnostics of parsing, to be compiled again.

        It shares `data` and the source map with this document, so nothing is parsed twice.
        """
        document = copy.copy(self)
        document.diagnostics = list(self._parse_diagnostics)
        document.error_paths, document._error_ancestor_paths = set(), set()
        for key_path in self._parse_error_paths:
            document.mark_error(key_path)
        return document

    def convert_strict(self, schema: type[SchemaT]) -> SchemaT | None:
        """Return `data` as `schema`, or None if the document has errors."""
        value = self.convert_with_recovery(schema) if self.is_parsed else None
        return None if self.errors else value

    def convert_with_recovery(self, schema: type[SchemaT]) -> SchemaT:
        """Return `data` as `schema`, reporting each invalid value and using a placeholder."""
        try:
            return msgspec.convert(self.data, schema, dec_hook=decode_custom_type)
        except msgspec.ValidationError:
            from lychgate.toml_document.validation import SchemaValidator

            value: SchemaT = SchemaValidator(
                self.report_diagnostic, schema, self._has_header
            ).validate_data(self.data)
            return value

    def report_diagnostic(
        self,
        descriptor: DiagnosticDescriptor,
        key_path: KeyPath = (),
        /,
        *,
        near: str = "",
        at_key: bool = False,
        **values: object,
    ) -> None:
        """Record a diagnostic for the value at `key_path`; `values` fill the templates.

        It points at the substring `near` of the value, else at the key if `at_key`, else at the
        value. Without `near`, it is suppressed if the value or an ancestor already has an error.
        """
        if not self.is_parsed or (not near and self.is_within_error(key_path)):
            return
        if descriptor.severity == "error":
            self.mark_error(key_path)
        self._add_diagnostic(descriptor, self._find_offset(key_path, near, at_key), values)

    def mark_error(self, key_path: KeyPath) -> None:
        self.error_paths.add(key_path)
        self._error_ancestor_paths.update(key_path[: depth + 1] for depth in range(len(key_path)))

    def has_errors_within(self, key_path: KeyPath) -> bool:
        """Return whether an error was reported at `key_path` or at a descendant."""
        return key_path in self._error_ancestor_paths

    def is_within_error(self, key_path: KeyPath) -> bool:
        """Return whether an error was reported at `key_path` or at an ancestor."""
        return any(key_path[: depth + 1] in self.error_paths for depth in range(len(key_path)))

    def get_value(self, key_path: KeyPath) -> Any:
        """Return the raw value at `key_path`, or None."""
        value: Any = self.data
        try:
            for key in key_path:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def get_line_number(self, key_path: KeyPath) -> int:
        return bisect_right(self._line_starts, self._find_offset(key_path))

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]

    def raise_for_errors(self) -> None:
        if self.errors:
            raise InvalidFileError(self.errors)

    def _parse_text(self) -> dict[str, Any]:
        try:
            return _parse_toml(self.text)
        except tomli.TOMLDecodeError as error:
            return self._parse_with_recovery(error)
        except RecursionError:
            nesting_match = re.search(
                r"(?:[\[{][^\[\]{}]{0,40}+){20}|(?:\.\w{1,40}+){20}", self.text
            )
            limit = f"lists and tables may nest {MAX_NESTING_DEPTH} deep"
            self.reject_file(
                descriptors.TOO_LARGE, nesting_match.start() if nesting_match else 0, limit=limit
            )
        except ValueError:
            digits = re.search(r"[0-9_]{100}", self.text)
            limit = "a number may have ten digits"
            self.reject_file(descriptors.TOO_LARGE, digits.start() if digits else 0, limit=limit)
        return {}

    def _parse_with_recovery(self, error: tomli.TOMLDecodeError) -> dict[str, Any]:
        """Report the syntax errors of each section, and parse with those sections blanked."""
        from lychgate.toml_document.syntax_errors import blank_invalid_sections, translate_error

        recovery = blank_invalid_sections(self.text)
        for syntax_error in recovery.errors or [translate_error(error)]:
            self._add_diagnostic(syntax_error.descriptor, syntax_error.offset, syntax_error.values)
        if recovery.errors and all(recovery.blanked_paths):
            with suppress(ValueError, RecursionError):
                data = _parse_toml(recovery.text)
                self._parsed_text = recovery.text
                self.unparsed_text = recovery.removed_text
                for section_path in recovery.blanked_paths:
                    self.mark_error(section_path)
                return data
        self.is_parsed = False
        self.unparsed_text = self.text
        return {}

    def reject_file(
        self, descriptor: DiagnosticDescriptor, offset: int = 0, **values: object
    ) -> Self:
        """Record an error that makes the whole file unusable."""
        self._add_diagnostic(descriptor, offset, values)
        self.is_parsed = False
        self.unparsed_text = self.text
        self._record_parse_result()
        return self

    def _record_parse_result(self) -> None:
        self._parse_diagnostics = tuple(self.diagnostics)
        self._parse_error_paths = tuple(self.error_paths)

    def _has_header(self, key_path: KeyPath) -> bool:
        return self.text.startswith("[", self.source_map.find_span(key_path).key)

    def _find_offset(self, key_path: KeyPath, near: str = "", at_key: bool = False) -> int:
        span = self.source_map.find_span(key_path)
        near_offset = self.text.find(near, span.value, span.end) if near else -1
        if near_offset >= 0:
            return near_offset
        return span.key if at_key else span.value

    def _add_diagnostic(
        self, descriptor: DiagnosticDescriptor, offset: int, values: dict[str, object]
    ) -> None:
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        end = self._line_starts[line] - 1 if line < len(self._line_starts) else len(self.text)
        diagnostic = Diagnostic(
            path=sanitize_text(str(self.path)),
            line=line,
            column=offset - start + 1,
            severity=descriptor.severity,
            code=descriptor.code,
            message=descriptor.message.format(**values),
            fix=str(values.get("fix") or descriptor.fix.format(**values)),
            source=self.text[start : min(end, start + 2_000)],
        )
        self.diagnostics.append(diagnostic)

    @property
    def source_map(self) -> "SourceMap":
        if not self._source_maps:
            from lychgate.toml_document.source_map import SourceMap

            self._source_maps.append(SourceMap(self._parsed_text))
        return self._source_maps[0]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]


def _parse_toml(text: str) -> dict[str, Any]:
    data = tomli.loads(text)
    return _sanitize_strings(data) if _ESCAPED_CONTROL.search(text) else data


def _sanitize_strings(value: Any) -> Any:
    if isinstance(value, str):
        return sanitize_text(unicodedata.normalize("NFC", value.replace("\r\n", "\n")))
    if isinstance(value, list):
        return [_sanitize_strings(item) for item in value]
    if isinstance(value, dict):
        return {_sanitize_strings(key): _sanitize_strings(item) for key, item in value.items()}
    return value
