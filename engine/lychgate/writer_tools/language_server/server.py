"""The LSP layer: tracks the editor's buffers, routes requests and publishes diagnostics."""

import logging
from collections.abc import Generator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from lychgate.writer_tools.language_server import references, rename
from lychgate.writer_tools.language_server.check_scheduler import CheckScheduler, DiagnosticsByPath
from lychgate.writer_tools.language_server.completion import list_completions
from lychgate.writer_tools.language_server.hover import build_hover
from lychgate.writer_tools.language_server.occurrences import Occurrence, SourceFile
from lychgate.writer_tools.language_server.outline import build_outline
from lychgate.writer_tools.language_server.workspace import Buffer, Project, Snapshot, Workspace

_TRIGGER_CHARACTERS = ['"', "'", ".", "{", "["]


class _Utf16Protocol(LanguageServerProtocol):
    """Declines other position encodings. LSP requires every client to support UTF-16."""

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        if params.capabilities.general:
            params.capabilities.general.position_encodings = None
        return (yield from super().lsp_initialize(params))


class LychgateServer(LanguageServer):
    def __init__(self) -> None:
        # Full synchronisation: pygls misplaces incremental edits after U+2028 or a form feed.
        super().__init__(
            "lychgate",
            version("lychgate"),
            text_document_sync_kind=types.TextDocumentSyncKind.Full,
            protocol_cls=_Utf16Protocol,
        )
        self.is_shutdown_requested = False
        self.snapshot = Snapshot({}, 0)
        self._projects = Workspace()
        self._scheduler = CheckScheduler(self._publish_diagnostics)
        self._published: dict[Path, types.PublishDiagnosticsParams] = {}

    def update_buffer(self, uri: str, buffer: Buffer | None, is_disk_changed: bool) -> None:
        """Store `buffer`, or forget `uri` if it is None, and schedule a check."""
        buffers = dict(self.snapshot.buffers)
        if path := _convert_uri(uri):
            buffers.pop(path, None)
            buffers |= {path: buffer} if buffer else {}
            self.snapshot = Snapshot(buffers, self.snapshot.disk_revision + is_disk_changed)
            self._scheduler.request_check(self.snapshot)

    def reload_files(self) -> None:
        self.snapshot = Snapshot(self.snapshot.buffers, self.snapshot.disk_revision + 1)
        self._scheduler.request_check(self.snapshot)

    def find_file(self, uri: str) -> tuple[Project, SourceFile] | None:
        if path := _convert_uri(uri):
            for project in self._projects.load_projects(self.snapshot):
                if file := project.get_file(path):
                    return project, file
        return None

    def find_target(self, params: Any) -> tuple[Project, Occurrence | None] | None:
        """Return the project of a position request, and the name at that position."""
        if not (found := self.find_file(params.text_document.uri)):
            return None
        project, file = found
        offset = file.source.get_offset(params.position)
        return project, project.index.find_occurrence(file.path, offset)

    def get_uri(self, path: Path) -> str:
        return self.snapshot.buffers[path].uri if path in self.snapshot.buffers else path.as_uri()

    def get_location(self, occurrence: Occurrence) -> types.Location:
        file = occurrence.file
        name_range = file.source.get_range(occurrence.start, occurrence.end)
        return types.Location(self.get_uri(file.path), name_range)

    def _publish_diagnostics(self, snapshot: Snapshot, diagnostics: DiagnosticsByPath) -> None:
        """Send what differs from the last notification, and clear files that left a project."""
        previous, self._published = self._published, {}
        for path, items in diagnostics.items():
            if buffer := snapshot.buffers.get(path):
                params = types.PublishDiagnosticsParams(buffer.uri, items, buffer.version)
                self._published[path] = params
            elif items:
                self._published[path] = types.PublishDiagnosticsParams(path.as_uri(), items)
        for path, params in previous.items():
            current = self._published.get(path)
            if params.diagnostics and (not current or current.uri != params.uri):
                cleared = types.PublishDiagnosticsParams(params.uri, [])
                self.text_document_publish_diagnostics(cleared)
        for path, params in self._published.items():
            if params != previous.get(path):
                self.text_document_publish_diagnostics(params)


def _convert_uri(uri: str) -> Path | None:
    """Return the path that identifies `uri`, or None if it is not a TOML file or a new buffer."""
    if uri.startswith("untitled:"):
        return Path("/untitled", quote(uri, safe=""), "untitled.toml").absolute()
    file_name = to_fs_path(uri) if uri.startswith("file:") else None
    if not file_name or not file_name.lower().endswith(".toml"):
        return None
    return Path(file_name).parent.resolve() / Path(file_name).name


def create_server() -> LychgateServer:
    # pygls logs a traceback for every error response, a refused rename included.
    logging.getLogger("pygls").addHandler(logging.NullHandler())
    server = LychgateServer()
    _register_notifications(server)
    _register_queries(server)
    _register_rename(server)
    return server


def _register_notifications(server: LychgateServer) -> None:
    @server.feature(types.INITIALIZED)
    def register_file_watcher(params: types.InitializedParams) -> None:
        workspace = server.client_capabilities.workspace
        capability = workspace.did_change_watched_files if workspace else None
        if capability and capability.dynamic_registration:
            options = {"watchers": [{"globPattern": "**/*.toml"}]}
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            registration = types.Registration("toml-files", method, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.SHUTDOWN)
    def record_shutdown(params: None) -> None:
        server.is_shutdown_requested = True

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def open_buffer(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        buffer = Buffer(document.uri, document.text, document.version)
        server.update_buffer(document.uri, buffer, is_disk_changed=True)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def change_buffer(params: types.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        text = server.workspace.get_text_document(document.uri).source
        buffer = Buffer(document.uri, text, document.version)
        server.update_buffer(document.uri, buffer, is_disk_changed=False)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def close_buffer(params: types.DidCloseTextDocumentParams) -> None:
        server.update_buffer(params.text_document.uri, None, is_disk_changed=True)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def reload_after_save(params: types.DidSaveTextDocumentParams) -> None:
        server.reload_files()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def reload_after_disk_change(params: types.DidChangeWatchedFilesParams) -> None:
        server.reload_files()


def _register_queries(server: LychgateServer) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION,
        types.CompletionOptions(trigger_characters=_TRIGGER_CHARACTERS),
    )
    def get_completions(params: types.CompletionParams) -> list[types.CompletionItem]:
        if not (found := server.find_file(params.text_document.uri)):
            return []
        project, file = found
        return list_completions(project.index, file, file.source.get_offset(params.position))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def get_hover(params: types.HoverParams) -> types.Hover | None:
        if not (found := server.find_file(params.text_document.uri)):
            return None
        project, file = found
        return build_hover(project, file, file.source.get_offset(params.position))

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def get_definitions(params: types.DefinitionParams) -> list[types.Location]:
        project, target = server.find_target(params) or (None, None)
        definitions = references.list_definitions(project, target) if project and target else []
        return list(map(server.get_location, definitions))

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def get_references(params: types.ReferenceParams) -> list[types.Location]:
        project, target = server.find_target(params) or (None, None)
        occurrences = references.list_references(project, target) if project and target else []
        return [
            server.get_location(occurrence)
            for occurrence in occurrences
            if params.context.include_declaration or not occurrence.is_definition
        ]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def get_outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        found = server.find_file(params.text_document.uri)
        return build_outline(found[1]) if found else []


def _register_rename(server: LychgateServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        if not (found := server.find_target(params)):
            return None
        try:
            target = rename.require_renameable(*found)
        except rename.RenameError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
        return types.PrepareRenamePlaceholder(server.get_location(target).range, target.name)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename_symbol(params: types.RenameParams) -> types.WorkspaceEdit | None:
        server.reload_files()  # A playthrough may have been added outside the editor.
        if not (found := server.find_target(params)):
            return None
        try:
            target = rename.require_renameable(*found)
            replacements = rename.compute_rename(found[0], target, params.new_name)
        except rename.RenameError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
        return types.WorkspaceEdit(
            changes={
                server.get_uri(file.path): [
                    types.TextEdit(file.source.get_range(start, end), new_text)
                    for start, end, new_text in file_replacements
                ]
                for file, file_replacements in replacements.items()
            }
        )
