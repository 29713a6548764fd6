"""Runs the checker on a project's unsaved text, and converts its diagnostics to LSP's."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from lychgate.errors import LychgateError, format_internal_error
from lychgate.gc_control import pause_garbage_collection
from lychgate.party.file_format import parse_party_document
from lychgate.scenario.campaign_loader import compile_campaign_document
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.text_format import sanitize_text
from lychgate.toml_document.diagnostic import Diagnostic, InvalidFileError
from lychgate.toml_document.source_map import STRING_PATTERN
from lychgate.writer_tools.checker import ScenarioChecker
from lychgate.writer_tools.checker.campaigns import check_campaign_file
from lychgate.writer_tools.language_server.occurrences import SourceFile
from lychgate.writer_tools.language_server.source_text import SourceText
from lychgate.writer_tools.language_server.workspace import Project
from lychgate.writer_tools.playthroughs.campaign_loader import (
    check_campaign_playthroughs,
    find_tested_campaign,
)
from lychgate.writer_tools.playthroughs.file_schema import PlaythroughFileSchema
from lychgate.writer_tools.playthroughs.loader import read_playthroughs

# The checker reports where a problem starts. This is how far it is underlined.
_UNDERLINED_TEXT = re.compile(rf"{STRING_PATTERN}|\{{[^{{}}]*\}}|[\w\u0300-\u036f-]+|.*")


class ProjectChecker:
    """Checks one version of `project`. Playthroughs are checked only if in `open_paths`."""

    def __init__(
        self, project: Project, open_paths: Collection[Path], previous: "ProjectChecker | None"
    ) -> None:
        self.project = project
        self._open_paths = open_paths
        self._scenario_checker: ScenarioChecker | None = None
        self._diagnostics: list[Diagnostic] = []
        # The last walks' findings stay until the next walks finish, so that they do not flicker.
        self._walk_diagnostics: list[Diagnostic] = [
            diagnostic
            for diagnostic in (previous._walk_diagnostics if previous else ())
            if self._is_line_unchanged(diagnostic)
        ]
        try:
            with pause_garbage_collection():
                self._run_static_passes()
        except Exception as error:
            self._report_exception(error)

    def run_random_walks(self, is_cancelled: Callable[[], bool]) -> None:
        try:
            if checker := self._scenario_checker:
                if not checker.run_random_walks(is_cancelled):
                    return
                static_diagnostics = set(self._diagnostics)
                self._walk_diagnostics = [
                    item for item in checker.list_diagnostics() if item not in static_diagnostics
                ]
        except Exception as error:
            self._report_exception(error)
        self._scenario_checker = None

    def convert_diagnostics(self) -> dict[Path, list[types.Diagnostic]]:
        files = {sanitize_text(str(file.path)): file for file in self.project.files}
        results: dict[Path, list[types.Diagnostic]] = {}
        for diagnostic in sorted({*self._diagnostics, *self._walk_diagnostics}):
            if file := files.get(diagnostic.path):
                path, source = file.path, file.source
            else:  # A party file that the scenario declares, read from disk.
                path = Path(diagnostic.path).resolve()
                source = SourceText("\n" * (diagnostic.line - 1) + diagnostic.source)
            if file or path not in self._open_paths:
                results.setdefault(path, []).append(_convert_diagnostic(diagnostic, source))
        return results

    def _run_static_passes(self) -> None:
        project, valid_compilation = self.project, None
        if project.error_message:
            self._report_exception(LychgateError(project.error_message))
        elif project.list_files("scenario"):
            compilation = project.compile_scenario()
            if not any(document.errors for document in compilation.documents):
                valid_compilation = compilation
            checker = ScenarioChecker(compilation)
            checker.run_static_passes()
            self._diagnostics += checker.list_diagnostics()
            self._scenario_checker = checker
        for file in project.files:
            if file.file_type != "scenario" and file.path in self._open_paths:
                self._diagnostics += _check_file(file, valid_compilation)

    def _report_exception(self, error: Exception) -> None:
        message = str(error) if isinstance(error, LychgateError) else format_internal_error(error)
        self._walk_diagnostics = []
        self._diagnostics += [
            Diagnostic(sanitize_text(str(file.path)), 1, 1, "error", "", message, "", "")
            for file in self.project.files
            if file.path in self._open_paths
        ]

    def _is_line_unchanged(self, diagnostic: Diagnostic) -> bool:
        file = self.project.get_file(Path(diagnostic.path))
        lines = file.create_document().text.split("\n") if file else []
        return lines[diagnostic.line - 1 : diagnostic.line] == [diagnostic.source]


def _check_file(file: SourceFile, compilation: CompilationResult | None) -> list[Diagnostic]:
    """Check a file that is no scenario. Playthroughs need `compilation` for more than types."""
    document = file.create_document()
    if file.file_type == "campaign":
        return check_campaign_file(compile_campaign_document(document))
    if file.file_type == "campaign playthrough":
        campaign_file = find_tested_campaign(file.path)
        return check_campaign_playthroughs(document, campaign_file) if campaign_file else []
    with suppress(InvalidFileError):
        if file.file_type == "party":
            parse_party_document(document)
        elif compilation:
            read_playthroughs(document, compilation)
        else:
            document.convert_strict(PlaythroughFileSchema)
    return document.errors


def _convert_diagnostic(diagnostic: Diagnostic, source: SourceText) -> types.Diagnostic:
    start = source.get_checker_offset(diagnostic.line, diagnostic.column)
    _, line_end = source.get_line_bounds(diagnostic.line - 1)
    underlined = _UNDERLINED_TEXT.match(source.text, start, line_end)
    is_error = diagnostic.severity == "error"
    return types.Diagnostic(
        range=source.get_range(start, underlined.end() if underlined else start),
        message=sanitize_text(f"{diagnostic.message}\n{diagnostic.fix}".strip()),
        severity=types.DiagnosticSeverity.Error if is_error else types.DiagnosticSeverity.Warning,
        code=diagnostic.code or None,
        source="lychgate",
    )
