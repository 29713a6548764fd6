"""Finds scenarios by id for `ended` and `recall`: this one, the bundled ones and its siblings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from lychgate import resources, source_files
from lychgate.errors import LychgateError
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.discovery import list_scenario_files
from lychgate.scenario.limits import MAX_FILES
from lychgate.scenario.loader import compile_scenario, read_metadata
from lychgate.scenario.model import Scenario
from lychgate.toml_document.limits import MAX_SOURCE_BYTES

_SCENE_ID = re.compile(r'\s*id = "([^"\\\n]+)"')
_METADATA_KEY = re.compile(r"^[ \t\[]*scenario[ \t]*(?:\]|\.|=[ \t]*\{)", re.MULTILINE)
_READ_ERRORS = (LychgateError, OSError, UnicodeDecodeError)


class ScenarioIndex:
    """Reads siblings, and compiles other scenarios, only when a lookup needs them."""

    def __init__(self, compilation: CompilationResult, related_roots: Sequence[Path] = ()) -> None:
        source, bundled_paths = compilation.scenario.source, resources.get_bundled_paths()
        self._own_root = bundled_paths.get(source, Path(source))
        self._related_roots = related_roots
        campaign_ids = resources.list_campaign_ids()
        self._known_roots = {
            name: [path] for name, path in bundled_paths.items() if name not in campaign_ids
        }
        self._known_roots.setdefault(compilation.scenario.id, []).insert(0, self._own_root)
        self._scenarios = {self._own_root: _get_valid_scenario(compilation)}
        self._scanned_endings: dict[Path, set[str]] = {self._own_root: set()}

    def list_ids(self) -> list[str]:
        return [*self._known_roots, *self._sibling_roots]

    def iter_roots(self, scenario_id: str) -> Iterator[Path]:
        """Yield each scenario with this id. There can be several, such as a directory's zip."""
        yield from self._known_roots.get(scenario_id, ())
        yield from self._sibling_roots.get(scenario_id, ())

    def load_scenario(self, root: Path) -> Scenario | None:
        """Return None if the scenario has errors, which leave its contents uncertain."""
        if root not in self._scenarios:
            self._scenarios[root] = None
            with suppress(*_READ_ERRORS):
                self._scenarios[root] = _get_valid_scenario(compile_scenario(root))
        return self._scenarios[root]

    def scan_endings(self, root: Path) -> set[str]:
        """Return the ending ids that a text search finds, which is faster than compiling."""
        if root not in self._scanned_endings:
            endings = self._scanned_endings[root] = set()
            with suppress(*_READ_ERRORS):
                for file in list_scenario_files(root):
                    for block in _read_source(file).split("[[scene]]"):
                        has_ending = "\nending = " in block or "\n[scene.ending]" in block
                        if has_ending and (match := _SCENE_ID.match(block)):
                            endings.add(match[1])
        return self._scanned_endings[root]

    @cached_property
    def _sibling_roots(self) -> dict[str, list[Path]]:
        roots = defaultdict(list)
        for path in self._related_roots:
            with suppress(*_READ_ERRORS):
                roots[read_metadata(path).id].append(path)
        with suppress(OSError):
            for path in sorted(islice(self._own_root.parent.iterdir(), MAX_FILES)):
                with suppress(*_READ_ERRORS):
                    if path != self._own_root and _has_metadata(path):
                        roots[read_metadata(path).id].append(path)
        return roots


def _has_metadata(path: Path) -> bool:
    """A quick filter, so that unrelated files and directory trees are never compiled."""
    if source_files.is_archive(path):
        files = list_scenario_files(path)
    elif path.is_dir():
        files = list(islice(path.glob("*.toml"), MAX_FILES))
    else:
        files = [path] if path.suffix.lower() == ".toml" else []
    return any(_METADATA_KEY.search(_read_source(file)) for file in files)


def _read_source(file: Path) -> str:
    if source_files.is_file(file) and source_files.get_file_size(file) <= MAX_SOURCE_BYTES:
        return source_files.read_text(file)
    return ""


def _get_valid_scenario(compilation: CompilationResult) -> Scenario | None:
    has_errors = any(document.errors for document in compilation.documents)
    return None if has_errors else compilation.scenario
