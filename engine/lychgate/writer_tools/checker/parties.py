"""Validates party files for `lychgate check`: given as arguments, or declared by a scenario."""

import re
from pathlib import Path

from lychgate.campaign.party_lookup import load_declared_party, load_party
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.discovery import PARTY_SUFFIX
from lychgate.toml_document.diagnostic import Diagnostic, InvalidFileError, quote_text
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.checker import diagnostics

_PARTY_PATTERN = re.compile(rb"^\W*(?:member\s*\]|rules\s*=)", re.MULTILINE)
_SCENARIO_PATTERN = re.compile(rb"^[ \t]*\[+[ \t]*scen(?:e|ario)\b", re.MULTILINE)


def is_party_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(4_000)
    has_party_keys = _PARTY_PATTERN.search(header) and not _SCENARIO_PATTERN.search(header)
    return path.name.lower().endswith(PARTY_SUFFIX) or bool(has_party_keys)


def check_party(path: Path) -> list[Diagnostic]:
    try:
        load_party(path)
    except InvalidFileError as error:
        return error.diagnostics
    return []


def check_declared_parties(compilation: CompilationResult) -> list[Diagnostic]:
    return check_party_references(compilation.scenario.parties, compilation.metadata_location)


def check_party_references(parties: dict[str, str], owner: SourceLocation) -> list[Diagnostic]:
    """Return the party files' diagnostics. A rule-set mismatch is reported in the table `owner`."""
    party_diagnostics = []
    for rules, reference in parties.items():
        location = owner / "party" / rules
        if location.document.has_errors_within(location.parent.path):
            continue
        try:
            party = load_declared_party(reference)
        except InvalidFileError as error:
            party_diagnostics += error.diagnostics
            continue
        if party.rules != rules:
            location.report_diagnostic(
                diagnostics.WRONG_RULES,
                name=quote_text(party.name),
                actual=party.rules,
                rules=rules,
            )
    return party_diagnostics
