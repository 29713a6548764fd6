"""Maps key paths to offsets in TOML text, for diagnostics: tomli reports no positions."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import tomli

from lychgate.toml_document.diagnostic import KeyPath

STRING_PATTERN = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}'
    r"|'''(?:[^']++|'(?!''))*+'{3,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'[^'\n]*+'"
)
KEY_PART_PATTERN = r"""[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
KEY_PATTERN = rf"(?:{KEY_PART_PATTERN})(?:[ \t]*\.[ \t]*(?:{KEY_PART_PATTERN}))*+"
SEPARATORS = re.compile(r"(?:[\s,]++|#.*)*+")
_HEADER = re.compile(rf"(\[\[?)[ \t]*({KEY_PATTERN})[ \t]*\]\]?")
_ASSIGNMENT = re.compile(rf"({KEY_PATTERN})[ \t]*=[ \t]*")
_SCALAR = re.compile(rf"{STRING_PATTERN}|[^,\]}}#\n]*")


class SourceSpan(NamedTuple):
    """Offsets into the text. For a table header or an array item, `key` equals `value`."""

    key: int
    value: int
    end: int


class SourceMap:
    """Scans `text` lazily, only as far as each `find_span` call requires."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._spans: dict[KeyPath, SourceSpan] = {}
        self._scanner = self._scan_statements()

    def find_span(self, path: KeyPath) -> SourceSpan:
        """Return the span of `path`, or of its nearest ancestor that is in the text."""
        while path and path not in self._spans and self._advance_scanner(path):
            pass
        while path and path not in self._spans:
            path = path[:-1]
        return self._spans.get(path, SourceSpan(0, 0, 0))

    def _advance_scanner(self, path: KeyPath) -> bool:
        """Scan one statement. Return False if `path` cannot occur in the rest of the text."""
        if len(path) > 1 and isinstance(path[1], int) and (path[0], path[1] + 1) in self._spans:
            return False
        with suppress(StopIteration, RecursionError):
            next(self._scanner)
            return True
        return False

    def _scan_statements(self) -> Iterator[None]:
        table_path: KeyPath = ()
        array_lengths: Counter[KeyPath] = Counter()
        while self._skip_separators():
            if header := _HEADER.match(self._text, self._position):
                table_path = resolve_header(_split_key(header[2]), header[1] == "[[", array_lengths)
                self._position = header.end()
                self._record_span(
                    table_path, SourceSpan(header.start(), header.start(), header.end())
                )
            elif not self._scan_assignment(table_path):
                self._position = self._text.find("\n", self._position) + 1 or len(self._text)
            yield

    def _skip_separators(self) -> bool:
        if separators := SEPARATORS.match(self._text, self._position):
            self._position = separators.end()
        return self._position < len(self._text)

    def _scan_assignment(self, table_path: KeyPath) -> bool:
        assignment = _ASSIGNMENT.match(self._text, self._position)
        if assignment:
            self._position = assignment.end()
            self._scan_value(table_path + _split_key(assignment[1]), assignment.start())
        return bool(assignment)

    def _scan_value(self, path: KeyPath, key_offset: int) -> None:
        start = self._position
        opener = self._text[start : start + 1]
        if opener in ("[", "{"):
            self._position += 1
            index = 0
            while self._skip_separators() and self._text[self._position] not in "]}":
                if opener == "[":
                    self._scan_value((*path, index), self._position)
                    index += 1
                elif not self._scan_assignment(path):
                    break
            self._position += 1
        elif scalar := _SCALAR.match(self._text, start):
            self._position = scalar.end()
        self._record_span(path, SourceSpan(key_offset, start, self._position))

    def _record_span(self, path: KeyPath, span: SourceSpan) -> None:
        self._spans[path] = span
        while (path := path[:-1]) and path not in self._spans:
            self._spans[path] = span


def resolve_header(keys: KeyPath, is_array: bool, array_lengths: Counter[KeyPath]) -> KeyPath:
    """Return the path of the table that a header opens, and count it in `array_lengths`."""
    path: KeyPath = ()
    for key in keys:
        path += (array_lengths[path] - 1, key) if path in array_lengths else (key,)
    if is_array:
        array_lengths[path] += 1
        path += (array_lengths[path] - 1,)
    return path


def _split_key(key: str) -> KeyPath:
    if "." not in key and key[0] not in "\"'":
        return (key,)
    return tuple(unquote_key(part) for part in re.findall(KEY_PART_PATTERN, key))


def unquote_key(part: str) -> str:
    if part[0] in "\"'":
        with suppress(tomli.TOMLDecodeError):
            return str(tomli.loads(f"key = {part}")["key"])
    return part
