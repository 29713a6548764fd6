"""Renames a symbol across a project, and refuses a name that the compiler would reject."""

import re
from collections import Counter, defaultdict

from lychgate import source_files
from lychgate.errors import LychgateError
from lychgate.scenario.limits import MAX_ID_LENGTH
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.language_server.completion import format_key
from lychgate.writer_tools.language_server.occurrences import Occurrence, SourceFile
from lychgate.writer_tools.language_server.references import list_references
from lychgate.writer_tools.language_server.source_text import normalize_text
from lychgate.writer_tools.language_server.symbol_index import (
    AMBIGUOUS_KINDS,
    convert_to_identifier,
)
from lychgate.writer_tools.language_server.workspace import Project

Replacement = tuple[int, int, str]  # start offset, end offset, new text

# These would need escaping in TOML, in an expression, in text or in a list of foes.
_UNSAFE_CHARACTER = re.compile(r"""['"\\{}:*]""")


class RenameError(LychgateError):
    """The rename is refused. The editor shows the message."""


def require_renameable(project: Project, target: Occurrence | None) -> Occurrence:
    if not target:
        raise RenameError("There is no id, variable or role at the cursor.")
    if project.error_message:
        raise RenameError(project.error_message)
    if source_files.is_archive(project.root):
        raise RenameError(f"The scenario is in {project.root.name}, and a zip cannot be edited.")
    if not project.index.list_definitions(target):
        raise RenameError(f"{quote_text(target.name)} is not defined in this scenario.")
    return target


def compute_rename(
    project: Project, target: Occurrence, new_name: str
) -> dict[SourceFile, list[Replacement]]:
    new_name = normalize_text(new_name)
    if new_name == target.name:
        return {}
    _validate_name(project, target, new_name)
    for file in project.files:
        if errors := file.create_document().errors:
            raise RenameError(
                f"{file.path.name}:{errors[0].line} has a syntax error, which may hide references "
                f"to {quote_text(target.name)}. Fix it before renaming."
            )
    replacements: dict[SourceFile, list[Replacement]] = defaultdict(list)
    for occurrence in sorted(list_references(project, target), key=lambda item: item.start):
        new_text = _format_name(occurrence, new_name)
        replacements[occurrence.file].append((occurrence.start, occurrence.end, new_text))
    _require_no_new_errors(project, replacements, new_name)
    return replacements


def _validate_name(project: Project, target: Occurrence, name: str) -> None:
    if not 0 < len(name) <= MAX_ID_LENGTH:
        raise RenameError(f"The new name must have 1 to {MAX_ID_LENGTH} characters.")
    if name != name.strip() or not name.isprintable() or _UNSAFE_CHARACTER.search(name):
        raise RenameError(
            f"{quote_text(name)} is not a valid name: it must have no quotes, backslashes, braces, "
            "colons or stars, and no space at either end."
        )
    conflicting_kinds = {target.kind}
    if target.kind in AMBIGUOUS_KINDS["identifier"]:
        conflicting_kinds.update(AMBIGUOUS_KINDS["identifier"])
    if any(
        item.token.path[:2] == ("scenario", "keep")
        for item in project.index.list_occurrences(target)
    ):
        conflicting_kinds.update(AMBIGUOUS_KINDS["kept"])
    for kind in sorted(conflicting_kinds):
        if occurrences := project.index.get_symbols(kind).get(name):
            file = occurrences[0].file
            line = file.source.get_position(occurrences[0].start).line + 1
            raise RenameError(
                f"The {kind} name {quote_text(name)} is already in use, at {file.path.name}:{line}."
            )


def _format_name(occurrence: Occurrence, name: str) -> str:
    if occurrence.is_identifier and occurrence.kind == "clock":
        return convert_to_identifier(name)
    is_quoted = occurrence.file.text[occurrence.start - 1] in "\"'"
    return format_key(name) if occurrence.token.is_key and not is_quoted else name


def _require_no_new_errors(
    project: Project, replacements: dict[SourceFile, list[Replacement]], new_name: str
) -> None:
    renamed_files = [
        SourceFile(file.path, _apply_replacements(file.text, replacements[file]), file.file_type)
        if file in replacements
        else file
        for file in project.files
    ]
    old_errors, new_errors = (
        [error for document in version.compile_scenario().documents for error in document.errors]
        for version in (project, Project(project.root, renamed_files))
    )
    added = Counter((error.path, error.line, error.code) for error in new_errors)
    added.subtract((error.path, error.line, error.code) for error in old_errors)
    added_errors = [error for error in new_errors if added[error.path, error.line, error.code] > 0]
    if added_errors:
        error = added_errors[0]
        raise RenameError(
            f"Cannot rename to {quote_text(new_name)}: {error.message}. {error.fix}".strip()
        )


def _apply_replacements(text: str, replacements: list[Replacement]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, new_text in replacements:
        parts += (text[position:start], new_text)
        position = end
    return "".join(parts) + text[position:]
