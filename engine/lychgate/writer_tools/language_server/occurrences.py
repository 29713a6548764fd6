"""Classifies the tokens of one file: which of them define or refer to a name, and of what kind."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from lychgate.toml_document.document import TomlDocument
from lychgate.writer_tools.language_server.expression_scanner import (
    NameSpan,
    scan_expression,
    scan_text,
)
from lychgate.writer_tools.language_server.source_text import (
    SourceText,
    convert_to_checker_text,
    normalize_text,
)
from lychgate.writer_tools.language_server.toml_scanner import Token, TomlScan

FileType = Literal["scenario", "playthrough", "party", "campaign", "campaign playthrough"]

# The top-level arrays of tables whose entries have an id.
ENTRY_KINDS = ("scene", "horror", "foe", "clock", "table", "snippet", "item", "theme")
# What a string value holds, by its key, or by "parent.key", which takes precedence.
_VALUE_KINDS: dict[FileType, dict[str, str]] = {
    "scenario": {
        **dict.fromkeys(("goto", "to", "then", "start", "wipe", "empty", "call"), "scene"),
        **dict.fromkeys(("success", "failure", "raise", "won", "fled", "lost"), "scene"),
        **dict.fromkeys(("if", "set", "prefer", "runs", "known", "until"), "expression"),
        **dict.fromkeys(("modifier", "count"), "expression"),
        **dict.fromkeys(("text", "say", "reply", "locked", "ask", "lines", "else"), "text"),
        **dict.fromkeys(("cycle", "shuffle", "once", "sequence"), "text"),
        **dict.fromkeys(("pick", "who", "kill", "leave", "rejoin", "except"), "role"),
        **dict.fromkeys(("train", "with", "each"), "role"),
        **dict.fromkeys(("themes", "trigger", "confront"), "theme"),
        **dict.fromkeys(("give", "take", "weakness"), "item"),
        **dict.fromkeys(("tag", "tags"), "tag"),
        **dict.fromkeys(("horror", "horror.thing"), "horror"),
        "input.else": "scene",
        **dict.fromkeys(("choice.id", "action.id"), "choice"),
        "table": "table",
        "tick": "clock",
        "use": "snippet",
        "into": "variable",
        "keep": "kept",
        **dict.fromkeys(("foes", "foe", "spare"), "foe"),
        "skill": "skill",
    },
    "playthrough": {
        **dict.fromkeys(("from", "scene", "draw"), "scene"),
        **dict.fromkeys(("steps", "choose", "action", "offered", "not_offered"), "choice"),
        "ending": "ending",
        "expect": "expression",
        "items": "item",
        "party": "party",
    },
    "party": {},
    "campaign": dict.fromkeys(("prologue", "nights", "interlude", "finale", "epilogue"), "part"),
    "campaign playthrough": {"party": "party"},
}
# What the keys of a table name, by the table's key.
_KEY_KINDS: dict[FileType, dict[str, str]] = {
    "scenario": {"vars": "variable", "party": "rule set"},
    "playthrough": {
        **dict.fromkeys(("roles", "pick"), "role"),
        **dict.fromkeys(("ended", "recall"), "scenario"),
        "vars": "variable",
        "clocks": "clock",
        "table": "table",
        "items": "item",
    },
    "party": {},
    "campaign": {"party": "rule set"},
    "campaign playthrough": {},
}
# In a playthrough, these tables are keyed by scenario id.
_EARLIER_RUN_KINDS = {"ended": "ending", "recall": "kept"}
_DEFINING_KEYS = ("id", "pick", "each", "tags")
_FOE_NAME = re.compile(r"\s*([^:]*)")


class Occurrence(NamedTuple):
    """A name in a file. The index resolves the kinds "identifier", "kept" and "ending"."""

    kind: str
    name: str
    file: "SourceFile"
    token: Token
    start: int
    end: int
    is_definition: bool = False
    is_identifier: bool = False  # a bare name in an expression
    scene_id: str = ""  # of a choice, if known
    scenario_id: str = ""  # if the name is qualified by a scenario


class SourceFile:
    """One version of a file's text, and the analyses of it, each computed on first use."""

    def __init__(
        self, path: Path, text: str, file_type: FileType, document: TomlDocument | None = None
    ) -> None:
        self.path = path
        self.text = text
        self.file_type = file_type
        self._document = document

    def create_document(self) -> TomlDocument:
        """Return a document with no diagnostics but those of parsing. `text` is parsed once."""
        if not self._document:
            self._document = TomlDocument(self.path, convert_to_checker_text(self.text))
        return self._document.copy_as_parsed()

    @cached_property
    def source(self) -> SourceText:
        return SourceText(self.text)

    @cached_property
    def scan(self) -> TomlScan:
        return TomlScan(self.text)

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        return [
            occurrence
            for token in self.scan.tokens
            if token.kind != "bare"
            for occurrence in self.iter_occurrences(token)
        ]

    def iter_occurrences(self, token: Token) -> Iterator[Occurrence]:
        keys = [key for key in token.path if isinstance(key, str)]
        is_scenario = self.file_type == "scenario"
        is_definition = is_scenario and (
            keys[:-1] == ["vars"] if token.is_key else keys[-1] in _DEFINING_KEYS
        )
        for span in self._list_spans(token, keys):
            name = token.text[span.start : span.end]
            if span.start and "\\" in name:
                name = re.sub(r"\\(.)", r"\1", name)
            is_choice_id = is_definition and span.kind == "choice"
            yield Occurrence(
                span.kind,
                normalize_text(name),
                self,
                token,
                token.offsets[span.start],
                token.offsets[span.end],
                is_definition,
                span.kind == "identifier",
                self.scan.get_text((*token.path[:2], "id"))
                if is_choice_id
                else normalize_text(span.scene_id),
                normalize_text(span.scenario_id),
            )

    def _list_spans(self, token: Token, keys: list[str]) -> list[NameSpan]:
        is_earlier_run_entry = (
            self.file_type == "playthrough" and len(keys) > 2 and keys[1] in _EARLIER_RUN_KINDS
        )
        if is_earlier_run_entry and (len(keys) > 3 or not token.is_key):
            is_name = token.is_key == (keys[1] == "recall")
            span = NameSpan(_EARLIER_RUN_KINDS[keys[1]], 0, len(token.text), scenario_id=keys[2])
            return [span] if is_name else []
        match kind := self._get_token_kind(token, keys):
            case "":
                return []
            case "text":
                return scan_text(token.text)
            case "expression":
                return scan_expression(token.text)
            case "foe" if keys[-1] == "foes" and (name := _FOE_NAME.match(token.text)):
                span = NameSpan(kind, name.start(1), name.start(1) + len(name[1].rstrip()))
                return [span, *scan_expression(token.text, name.end())]
        return [NameSpan(kind, 0, len(token.text))]

    def _get_token_kind(self, token: Token, keys: list[str]) -> str:
        key, parent = keys[-1], keys[-2] if len(keys) > 1 else ""
        key_kind = _KEY_KINDS[self.file_type].get(parent, "")
        if token.is_key:
            return key_kind
        if key_kind:  # The key is a user's name, so it does not determine the value's kind.
            return "party" if key_kind == "rule set" else ""
        if self.file_type == "scenario" and keys == [parent, "id"] and parent in ENTRY_KINDS:
            return parent
        value_kinds = _VALUE_KINDS[self.file_type]
        return value_kinds.get(f"{parent}.{key}") or value_kinds.get(key, "")
