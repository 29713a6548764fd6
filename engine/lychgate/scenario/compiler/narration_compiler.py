"""Compiles the `narration` of a scene, horror or foe: its own lines, in place of generated ones.

The lines are templates for `runtime.message_catalog.format_message`, which passes them to
`str.format_map`. So every placeholder must be validated here.
"""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from lychgate.rules.character import PRONOUN_FORMS
from lychgate.rules.types import StoryNarration
from lychgate.scenario import diagnostics
from lychgate.scenario.compiler.text_parser import find_active_markup, join_lines
from lychgate.text_format import find_closest_match, format_list, format_suggestion
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation

_MEMBER_PLACEHOLDERS = ("name", *PRONOUN_FORMS, "is|are")
_FOE_PLACEHOLDERS = ("foe", "is/are")
_PLACEHOLDERS_BY_KEY = {
    "success": _MEMBER_PLACEHOLDERS,
    "failure": _MEMBER_PLACEHOLDERS,
    "killed": _MEMBER_PLACEHOLDERS,
    "holds": (*_MEMBER_PLACEHOLDERS, "is/are"),
    "fails": _MEMBER_PLACEHOLDERS,
    "hits": (*_MEMBER_PLACEHOLDERS, *_FOE_PLACEHOLDERS, "attack"),
    "misses": (*_MEMBER_PLACEHOLDERS, *_FOE_PLACEHOLDERS),
    "hurt": _FOE_PLACEHOLDERS,
    "falls": _FOE_PLACEHOLDERS,
    **dict.fromkeys(("flashback", "balks", "faces"), (*_MEMBER_PLACEHOLDERS, "memory")),
}
_BRACES = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]")
_VERB_FORMS = re.compile(r"[\w'’ -]*([|/])[\w'’ -]*")
_SINGULAR_VERB = re.compile(r"(?:^|[.?!,;] )\{[Nn]ame\} (?!always|perhaps)(\w*[^\Wsu]s)\b")


def build_narration(schema: Struct | None) -> StoryNarration:
    """An empty string or list gives a key with no lines, which selects the plain fact."""
    return tuple(
        (key, tuple(filter(None, map(join_lines, [value] if isinstance(value, str) else value))))
        for key, value in (asdict(schema) if schema else {}).items()
        if value is not None
    )


def check_narration(schema: Struct | None, owner_location: SourceLocation) -> None:
    for key, line, location in _iter_lines(schema, owner_location / "narration"):
        _check_placeholders(key, line, location)
        if markup := find_active_markup(_BRACES.sub("x", line)):
            fix = "A line of narration has no emphasis. Remove the asterisks."
            location.report_diagnostic(
                diagnostics.FOREIGN_MARKUP, near=markup, markup=quote_text(markup), fix=fix
            )
        if key == "holds" and (match := _SINGULAR_VERB.search(line)):
            location.report_diagnostic(
                diagnostics.SINGULAR_VERB, near=match[1], verb=quote_text(match[1])
            )


def _iter_lines(
    schema: Struct | None, location: SourceLocation
) -> Iterator[tuple[str, str, SourceLocation]]:
    for key, value in (asdict(schema) if schema else {}).items():
        if isinstance(value, str):
            yield key, join_lines(value), location / key
        else:
            for index, line in enumerate(value or ()):
                yield key, join_lines(line), location / key / index


def _check_placeholders(key: str, line: str, location: SourceLocation) -> None:
    """Report the first brace in `line` that is neither escaped nor a placeholder of `key`."""
    placeholders = _PLACEHOLDERS_BY_KEY[key]
    for token in _BRACES.findall(line):
        name = token[1:-1]
        if verb_match := _VERB_FORMS.fullmatch(name):
            name = f"is{verb_match[1]}are"
        if token in ("{{", "}}") or name[:1].lower() + name[1:] in placeholders:
            continue
        tokens = [f"{{{placeholder}}}" for placeholder in placeholders]
        if name:
            fix = format_suggestion("" if verb_match else find_closest_match(token, tokens))
        else:
            fix = f"Type {token[0] * 2} to show a brace."
        location.report_diagnostic(
            diagnostics.BAD_PLACEHOLDER,
            near=token,
            placeholder=token,
            key=key,
            fix=f"{fix} It can use {format_list(tokens)}.".lstrip(),
        )
        return
