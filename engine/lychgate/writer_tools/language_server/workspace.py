"""`Workspace`: the editor's buffers laid over the files on disk, grouped into projects."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lychgate import source_files
from lychgate.errors import LychgateError
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.discovery import get_id_and_source, list_scenario_files
from lychgate.scenario.loader import compile_documents, read_document
from lychgate.writer_tools.language_server import project_detection
from lychgate.writer_tools.language_server.occurrences import FileType, SourceFile
from lychgate.writer_tools.language_server.symbol_index import SymbolIndex
from lychgate.writer_tools.playthroughs.loader import list_playthrough_files

# A file of one of these types is a project by itself.
_STANDALONE_TYPES = ("party", "campaign", "campaign playthrough")


class Buffer(NamedTuple):
    uri: str
    text: str
    version: int


class Snapshot(NamedTuple):
    buffers: Mapping[Path, Buffer]
    disk_revision: int  # increases when files may have been added, removed or saved


class Project:
    """A scenario's files in load order, then playthroughs; or one file that has no scenario."""

    def __init__(self, root: Path, files: list[SourceFile], error_message: str = "") -> None:
        self.root = root
        self.files = files
        self.error_message = error_message  # why the scenario's files could not be listed

    def list_files(self, file_type: FileType) -> list[SourceFile]:
        return [file for file in self.files if file.file_type == file_type]

    def get_file(self, path: Path) -> SourceFile | None:
        return next((file for file in self.files if file.path == path), None)

    def compile_scenario(self) -> CompilationResult:
        documents = [file.create_document() for file in self.list_files("scenario")]
        return compile_documents(documents, self.root)

    @cached_property
    def index(self) -> SymbolIndex:
        declared_ids = (
            file.scan.get_text(("scenario", "id")) for file in self.list_files("scenario")
        )
        default_id, _ = get_id_and_source(self.root)
        return SymbolIndex(self.files, next(filter(None, declared_ids), default_id))


class Workspace:
    """Caches files and projects between snapshots. Each thread needs its own instance."""

    def __init__(self) -> None:
        self._snapshot = Snapshot({}, 0)
        self._files: dict[Path, tuple[object, SourceFile]] = {}  # with the version that was read
        self._roots: dict[tuple[Path, object], Path | None] = {}
        self._playthrough_paths: dict[Path, list[Path]] = {}
        self._projects: dict[Path, Project] = {}

    def load_projects(self, snapshot: Snapshot) -> list[Project]:
        """Return the projects of the open files. An unchanged project is the same object."""
        if snapshot.disk_revision != self._snapshot.disk_revision:
            self._roots.clear()
            self._playthrough_paths.clear()
            self._projects.clear()
        self._snapshot = snapshot
        projects: list[Project] = []
        open_files: dict[Path, list[SourceFile]] = {}
        for path, buffer in snapshot.buffers.items():
            file = self._load_buffer(path, buffer)
            try:
                if root := self._find_root(file):
                    open_files.setdefault(root, []).append(file)
            except (LychgateError, OSError) as error:
                if project_detection.list_top_level_keys(file.text) & {"playthrough", "scene"}:
                    projects.append(Project(path, [file], str(error)))
        for root in [root for root in open_files if root.parent in open_files]:
            # An unsaved second file turns a single-file scenario into a directory.
            if open_files[root][0].file_type not in _STANDALONE_TYPES and not root.is_dir():
                open_files[root.parent] += open_files.pop(root)
        projects += [self._load_project(root, files) for root, files in open_files.items()]
        self._projects = {project.root: project for project in projects}
        paths = {*snapshot.buffers, *(file.path for item in projects for file in item.files)}
        self._files = {path: entry for path, entry in self._files.items() if path in paths}
        return projects

    def _find_root(self, file: SourceFile) -> Path | None:
        if file.file_type in _STANDALONE_TYPES:
            return file.path
        keys = project_detection.list_top_level_keys(file.text)
        is_playthrough = file.file_type == "playthrough"
        if is_playthrough and keys and "playthrough" not in keys:
            return None  # Other tools also name files *.test.toml.
        cache_key = (file.path, file.scan.get_text(("scenario",)) if is_playthrough else keys)
        if cache_key not in self._roots:
            self._roots[cache_key] = (
                project_detection.find_playthrough_root(file)
                if is_playthrough
                else project_detection.find_scenario_root(file.path, keys)
            )
        return self._roots[cache_key]

    def _load_project(self, root: Path, open_files: list[SourceFile]) -> Project:
        files = {file.path: file for file in open_files}
        if open_files[0].file_type not in _STANDALONE_TYPES:
            try:
                paths = [root] if root in files else list_scenario_files(root)
                files |= {path: self._load_file(path, root, "scenario") for path in paths}
            except (LychgateError, OSError) as error:
                return Project(root, open_files, str(error))
            if root not in self._playthrough_paths:
                self._playthrough_paths[root] = list_playthrough_files(root)
            for path in self._playthrough_paths[root]:
                with suppress(LychgateError, OSError):
                    files[path] = self._load_file(path, root, "playthrough")
        # The order of `list_toml_files`: a directory's files, then its subdirectories.
        ordered_files = sorted(
            files.values(),
            key=lambda file: (file.file_type != "scenario", file.path.parent.parts, file.path.name),
        )
        previous = self._projects.get(root)
        is_unchanged = previous and previous.files == ordered_files and not previous.error_message
        return previous if previous and is_unchanged else Project(root, ordered_files)

    def _load_buffer(self, path: Path, buffer: Buffer) -> SourceFile:
        if path not in self._files or self._files[path][0] != buffer.text:
            file_type = project_detection.detect_file_type(path, buffer.text)
            self._files[path] = (buffer.text, SourceFile(path, buffer.text, file_type))
        return self._files[path][1]

    def _load_file(self, path: Path, root: Path, file_type: FileType) -> SourceFile:
        if path in self._snapshot.buffers:
            return self._files[path][1]
        status = path.stat() if path.exists() else root.stat()  # A zip's member has no status.
        version = (status.st_mtime_ns, status.st_size)
        if path not in self._files or self._files[path][0] != version:
            document = read_document(path, root if root.is_dir() else path)
            text = document.text
            with suppress(UnicodeDecodeError):  # The document has the diagnostic.
                text = text and source_files.read_text(path)  # Positions need the text before NFC.
            self._files[path] = (version, SourceFile(path, text, file_type, document))
        return self._files[path][1]
