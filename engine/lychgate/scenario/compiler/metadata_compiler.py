"""Compiles the [scenario] table into `ScenarioMetadata`, and resolves its party references."""

import os
from collections.abc import Iterable
from pathlib import Path

from lychgate import source_files
from lychgate.rule_sets.registry import RULE_SETS, list_bundled_party_ids
from lychgate.scenario import diagnostics
from lychgate.scenario.compiler.text_parser import join_lines
from lychgate.scenario.discovery import (
    PARTY_SUFFIX,
    get_base_directory,
    get_id_and_source,
    is_within_directory,
    list_toml_files,
)
from lychgate.scenario.file_schema import MetadataSchema
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.text_format import format_list, suggest_closest_match
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation


def compile_parties(
    references: dict[str, str], location: SourceLocation, directory: Path
) -> dict[str, str]:
    """Resolve the `party` key of the table at `location`, relative to `directory`."""
    parties = {}
    for rule_set_id, party in references.items():
        party_location = location / "party" / rule_set_id
        if rule_set_id.lower() not in RULE_SETS:
            fix = f"Use {format_list(list(RULE_SETS), 'or')}."
            party_location.report_diagnostic(
                diagnostics.UNKNOWN_ID, kind="rule set", name=quote_text(rule_set_id), fix=fix
            )
        parties[rule_set_id.lower()] = _resolve_party(party, party_location, directory)
    return parties


def compile_metadata(
    schema: MetadataSchema, location: SourceLocation, root: Path
) -> ScenarioMetadata:
    parties = compile_parties(schema.party, location, get_base_directory(root))
    default_id, source = get_id_and_source(root)
    return ScenarioMetadata(
        id=schema.id or default_id,
        source=source,
        title=join_lines(schema.title),
        summary=join_lines(schema.summary),
        warnings=tuple(map(join_lines, schema.warnings)),
        minutes=schema.minutes,
        parties=parties,
        author=join_lines(schema.author),
        version=join_lines(schema.version),
    )


def _list_party_files(directory: Path) -> Iterable[Path]:
    if not directory.is_dir():
        return (file for file in list_toml_files(directory) if file.name.endswith(PARTY_SUFFIX))
    return directory.glob(f"*{PARTY_SUFFIX}")


def _resolve_party(name: str, location: SourceLocation, directory: Path) -> str:
    """Return a bundled party id, or the absolute path of a party file inside `directory`."""
    if name in list_bundled_party_ids():
        return name
    file = directory / name.replace("\\", "/")
    # An anchored path is rejected unresolved: on Windows, resolving it can access the network.
    if Path(name.replace("\\", "/")).anchor or not is_within_directory(file, directory):
        location.report_diagnostic(diagnostics.OUTSIDE_DIRECTORY, name=quote_text(name))
    elif not source_files.is_file(file):
        candidates = [
            *list_bundled_party_ids(),
            *(path.name for path in _list_party_files(directory)),
        ]
        fix = (
            suggest_closest_match(name, candidates)
            or "Name a bundled party, or a file in this folder."
        )
        location.report_diagnostic(
            diagnostics.UNKNOWN_ID, kind="party", name=quote_text(name), fix=fix
        )
    return os.path.realpath(file)
