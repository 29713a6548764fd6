"""Completion of keys, fixed words, ids, variables and queries.

A placeholder character is inserted at the cursor, so that a token exists there to be classified.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, get_args

from lsprotocol import types
from lsprotocol.types import CompletionItemKind
from msgspec import inspect

from lychgate import resources
from lychgate.rule_sets.registry import RULE_SETS, list_bundled_party_ids, list_derangement_names
from lychgate.rules.themes import THEMES
from lychgate.rules.types import FEARS, SKILLS, TRAITS
from lychgate.scenario.campaign_loader import list_part_candidates
from lychgate.scenario.loader import load_bestiary
from lychgate.scenario.model import EACH, LEADER, PARTY, RANDOM, Outcome
from lychgate.writer_tools.language_server import schema_lookup
from lychgate.writer_tools.language_server.builtin_names import BUILTIN_DESCRIPTIONS
from lychgate.writer_tools.language_server.occurrences import Occurrence, SourceFile
from lychgate.writer_tools.language_server.symbol_index import (
    AMBIGUOUS_KINDS,
    SymbolIndex,
    convert_to_identifier,
)
from lychgate.writer_tools.language_server.toml_scanner import Token

_PLACEHOLDER = "_"
_WORD_SUFFIX = re.compile(r"[\w\u0300-\u036f-]*")
_EQUALS_SIGN = re.compile(r"[ \t]*[=.]")
# Any use of one of these names makes it a candidate, since they need no definition.
_IMPLICIT_KINDS = ("item", "skill", "theme")


class _Candidate(NamedTuple):
    label: str
    kind: CompletionItemKind
    detail: str = ""
    documentation: str = ""


def list_completions(
    index: SymbolIndex, file: SourceFile, offset: int
) -> list[types.CompletionItem]:
    text = file.text[:offset] + _PLACEHOLDER + file.text[offset:]
    edited_file = SourceFile(file.path, text, file.file_type)
    token = edited_file.scan.find_token(offset)
    if not token:
        return []
    occurrences = edited_file.iter_occurrences(token)
    occurrence = next((item for item in occurrences if item.start <= offset < item.end), None)
    if token.kind == "bare" and occurrence and occurrence.kind in BUILTIN_DESCRIPTIONS:
        occurrence = None  # An expression is completed only inside its quotes.
    candidates = _list_names(index, occurrence) if occurrence else []
    candidates += _list_keys(edited_file, token) if token.is_key else _list_words(file, token)
    span = occurrence or token
    suffix = _WORD_SUFFIX.match(file.text, offset, span.end - len(_PLACEHOLDER))
    end = suffix.end() if suffix else offset
    edit_range = file.source.get_range(span.start, end)
    if edit_range.start.line != edit_range.end.line:
        return []
    is_quoted = token.kind == "string" or text[token.start - 1 : token.start] in ("'", '"')
    key_suffix = " = " if token.kind == "key" and not _EQUALS_SIGN.match(file.text, end) else ""
    return [
        types.CompletionItem(
            label=candidate.label,
            kind=candidate.kind,
            detail=candidate.detail or None,
            documentation=candidate.documentation or None,
            text_edit=types.TextEdit(
                edit_range,
                candidate.label if is_quoted else _format_unquoted(candidate, token) + key_suffix,
            ),
        )
        for candidate in {candidate.label: candidate for candidate in candidates}.values()
    ]


def _format_unquoted(candidate: _Candidate, token: Token) -> str:
    if token.is_key:
        return format_key(candidate.label)
    is_boolean = candidate.kind == CompletionItemKind.Keyword
    return candidate.label if is_boolean else f'"{candidate.label}"'


def format_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else f'"{name}"'


def _list_keys(file: SourceFile, token: Token) -> list[_Candidate]:
    table_path = token.path[:-1]
    present_keys = {
        other.path[-1]
        for other in file.scan.tokens
        if other.kind == "key" and other.path[:-1] == table_path
    }
    return [
        _Candidate(
            key,
            CompletionItemKind.Property,
            schema_lookup.format_accepted_values(field_type),
            schema_lookup.get_description(field_type),
        )
        for key, field_type in schema_lookup.get_table_fields(file, table_path).items()
        if key not in present_keys
        and (token.kind == "key" or schema_lookup.accepts_header(field_type))
    ]


def _list_words(file: SourceFile, token: Token) -> list[_Candidate]:
    value_types = schema_lookup.list_value_types(file, token.path)
    words = schema_lookup.list_fixed_words(value_types)
    candidates = [_Candidate(word, CompletionItemKind.EnumMember) for word in words]
    if token.kind == "bare" and inspect.BoolType() in value_types:
        candidates += [_Candidate(word, CompletionItemKind.Keyword) for word in ("true", "false")]
    return candidates


def _list_names(index: SymbolIndex, occurrence: Occurrence) -> list[_Candidate]:
    kind = "identifier" if occurrence.kind == "function" else occurrence.kind
    if occurrence.is_definition and kind not in ("role", "tag", "item"):
        return []
    candidates = [
        _Candidate(word, CompletionItemKind.EnumMember)
        for word in _list_builtin_words(index, occurrence)
    ]
    for builtin_kind in (kind, "function") if kind == "identifier" else (kind,):
        item_kind = (
            CompletionItemKind.Function if builtin_kind == "function" else CompletionItemKind.Field
        )
        candidates += [
            _Candidate(name, item_kind, builtin_kind, description)
            for name, description in BUILTIN_DESCRIPTIONS.get(builtin_kind, {}).items()
        ]
    if index.is_external(occurrence):
        return candidates
    item_kind = (
        CompletionItemKind.Variable if kind == "identifier" else CompletionItemKind.Reference
    )
    for symbol_kind in AMBIGUOUS_KINDS.get(kind, (kind,)):
        candidates += [
            _Candidate(
                convert_to_identifier(name) if kind == "identifier" else name,
                item_kind,
                symbol_kind,
            )
            for name, uses in index.get_symbols(symbol_kind).items()
            if any(_is_candidate(use, occurrence) for use in uses)
        ]
    return candidates


def _is_candidate(use: Occurrence, cursor: Occurrence) -> bool:
    if use.kind in _IMPLICIT_KINDS:
        return use.file.path != cursor.file.path or use.start != cursor.start
    if cursor.kind == "ending":
        return (
            use.is_definition and (*use.token.path[:2], "ending", "outcome") in use.file.scan.values
        )
    return use.is_definition and cursor.scene_id in ("", use.scene_id)


def _list_builtin_words(index: SymbolIndex, occurrence: Occurrence) -> Iterable[str]:
    path = occurrence.token.path
    match occurrence.kind:
        case "role" if path[-2:] == ("test", "who"):
            return (PARTY, LEADER, RANDOM, EACH)
        case "role" if path[-1] in ("who", "kill", "leave", "train"):
            return (PARTY, LEADER, RANDOM)
        case "role" if path[-1] == "with":
            return (PARTY, LEADER)
        case "theme":
            return THEMES
        case "role" if path[-1] == "rejoin":
            return (PARTY,)
        case "ending" if not occurrence.scenario_id:
            return get_args(Outcome)
        case "foe":
            return load_bestiary()
        case "scenario":
            return (index.scenario_id, *resources.list_scenario_ids())
        case "part":
            return list_part_candidates(occurrence.file.path)
        case "party":
            return list_bundled_party_ids()
        case "rule set":
            return RULE_SETS
        case "trait":
            return TRAITS
        case "skill":
            return SKILLS
        case "fear":
            return FEARS
        case "derangement":
            return list_derangement_names()
    return ()
