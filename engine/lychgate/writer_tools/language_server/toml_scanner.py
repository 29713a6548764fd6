"""An error-tolerant TOML scanner: the key path and offsets of every key, value and table.

Unlike `SourceMap`, it accepts a key with no value, and an unclosed header, string, array or table.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from lychgate.toml_document.diagnostic import KeyPath
from lychgate.toml_document.limits import MAX_NESTING_DEPTH
from lychgate.toml_document.source_map import (
    KEY_PART_PATTERN,
    KEY_PATTERN,
    SEPARATORS,
    STRING_PATTERN,
    resolve_header,
    unquote_key,
)
from lychgate.writer_tools.language_server.source_text import BYTE_ORDER_MARK, normalize_text

_KEY_PART = re.compile(KEY_PART_PATTERN)
_HEADER = re.compile(rf"(\[\[?)[ \t]*({KEY_PATTERN})?.*")
_KEY = re.compile(rf"({KEY_PATTERN})[ \t]*(=[ \t]*)?")
_STRING = re.compile(STRING_PATTERN)
_UNCLOSED_STRING = re.compile(r"""(?:"{3}|'{3})[\s\S]*|["'][^\r\n]*""")
_BARE_VALUE = re.compile(r"[^\s,\]}#]*")
_HEADER_START = re.compile(r"(?<=\n)\[\[?[ \t]*[A-Za-z_]")
_ASSIGNMENT_START = re.compile(rf"{KEY_PATTERN}[ \t]*=")
_COMMENT = re.compile("#.*")
_ESCAPE = re.compile(
    r"\\(?:(x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4})|\s+|(.))"
)
_ESCAPED_CHARACTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "e": "\x1b"}


class Token(NamedTuple):
    """A key or a scalar. `text` is unquoted and unescaped; `path` includes the key itself."""

    kind: Literal["header", "key", "string", "bare"]
    path: KeyPath
    text: str
    offsets: Sequence[int]  # the source offset of each character of `text`, then of its end

    @property
    def start(self) -> int:
        return self.offsets[0]

    @property
    def end(self) -> int:
        return self.offsets[-1]

    @property
    def is_key(self) -> bool:
        return self.kind in ("header", "key")


class TomlScan:
    def __init__(self, text: str) -> None:
        self.tokens: list[Token] = []
        self.values: dict[KeyPath, Token] = {}
        self.table_bounds: dict[KeyPath, tuple[int, int]] = {}  # descendants included
        self._text = text
        self._position = int(text.startswith(BYTE_ORDER_MARK))
        self._scan_statements()

    def get_text(self, path: KeyPath) -> str:
        """Return the scalar at `path` in NFC, or an empty string."""
        return normalize_text(self.values[path].text) if path in self.values else ""

    def find_token(self, offset: int) -> Token | None:
        return next((token for token in self.tokens if token.start <= offset <= token.end), None)

    def _scan_statements(self) -> None:
        table_path: KeyPath = ()
        array_lengths: Counter[KeyPath] = Counter()
        while self._skip_separators():
            start = self._position
            if header := _HEADER.match(self._text, start):
                parts = self._list_key_parts(*header.span(2)) if header[2] else []
                keys = tuple(unquote_key(part[0]) for part in parts)
                table_path = resolve_header(keys, header[1] == "[[", array_lengths)
                depths = [depth for depth, key in enumerate(table_path) if isinstance(key, str)]
                for part, depth in zip(parts, depths, strict=True):
                    self._add_key("header", table_path[: depth + 1], part)
                self._position = start + len(header[0].rstrip())
            elif not self._scan_assignment(table_path):
                self._position = self._text.find("\n", start) + 1 or len(self._text)
                continue
            for depth in range(1, len(table_path) + 1):
                table_start, _ = self.table_bounds.get(table_path[:depth], (start, 0))
                self.table_bounds[table_path[:depth]] = (table_start, self._position)

    def _skip_separators(self) -> bool:
        if separators := SEPARATORS.match(self._text, self._position):
            self._position = separators.end()
        return self._position < len(self._text)

    def _list_key_parts(self, start: int, end: int) -> list[re.Match[str]]:
        return list(_KEY_PART.finditer(self._text, start, end))[:MAX_NESTING_DEPTH]

    def _add_key(self, kind: Literal["header", "key"], path: KeyPath, part: re.Match[str]) -> None:
        quote_length = int(part[0][0] in "\"'")
        start, end = part.start() + quote_length, part.end() - quote_length
        self.tokens.append(Token(kind, path, *self._decode_string(start, end, part[0][0] == '"')))

    def _scan_assignment(self, path: KeyPath) -> bool:
        key = _KEY.match(self._text, self._position)
        if not key:
            return False
        for part in self._list_key_parts(*key.span(1)):
            path += (unquote_key(part[0]),)
            self._add_key("key", path, part)
        self._position = key.end()
        if key[2]:
            self._scan_value(path)
        return True

    def _scan_value(self, path: KeyPath) -> None:
        start = self._position
        opener = self._text[start : start + 1]
        if opener in ("[", "{") and len(path) <= 2 * MAX_NESTING_DEPTH:
            self._position += 1
            (self._scan_array if opener == "[" else self._scan_inline_table)(path)
            self.table_bounds[path] = (start, self._position)
            return
        closed_string = _STRING.match(self._text, start)
        if string := closed_string or _UNCLOSED_STRING.match(self._text, start):
            quote_length = 3 if string[0].startswith(opener * 3) else 1
            end = max(string.end() - (quote_length if closed_string else 0), start + quote_length)
            content = self._decode_string(start + quote_length, end, opener == '"')
            token = Token("string", path, *content)
            self._position = string.end()
        else:
            bare_value = _BARE_VALUE.match(self._text, start)
            self._position = bare_value.end() if bare_value else start
            token = Token("bare", path, *self._decode_string(start, self._position, False))
        self.tokens.append(token)
        self.values[path] = token

    def _scan_array(self, path: KeyPath) -> None:
        index = 0
        while self._advance_to_element("]"):
            start = self._position
            if _ASSIGNMENT_START.match(self._text, start):
                return
            self._scan_value((*path, index))
            if self._position == start:
                return
            index += 1

    def _scan_inline_table(self, path: KeyPath) -> None:
        previous_end = None
        while self._advance_to_element("}"):
            if previous_end is not None:
                gap = _COMMENT.sub("", self._text[previous_end : self._position])
                if "\n" in gap and "," not in gap:  # The closing brace is missing.
                    return
            if not self._scan_assignment(path):
                return
            previous_end = self._position

    def _advance_to_element(self, closer: str) -> bool:
        """Skip separators. Return False after `closer`, before a header, or at the end."""
        if not self._skip_separators() or _HEADER_START.match(self._text, self._position):
            return False
        is_closed = self._text[self._position] == closer
        self._position += is_closed
        return not is_closed

    def _decode_string(self, start: int, end: int, has_escapes: bool) -> tuple[str, Sequence[int]]:
        source = self._text[start:end]
        if not has_escapes or "\\" not in source:
            return source, range(start, end + 1)
        parts: list[str] = []
        offsets: list[int] = []
        for escape in _ESCAPE.finditer(self._text, start, end):
            character = (
                chr(int(escape[1][1:], 16))
                if escape[1]
                else _ESCAPED_CHARACTERS.get(escape[2], escape[2] or "")
            )
            parts += (self._text[start : escape.start()], character)
            offsets += range(start, escape.start() + len(character))
            start = escape.end()
        return "".join(parts) + self._text[start:end], [*offsets, *range(start, end + 1)]
