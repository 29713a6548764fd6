"""Decides whether a TOML file is Lychgate's, and which scenario it belongs to."""

import re
from pathlib import Path

from lychgate import resources
from lychgate.errors import LychgateError
from lychgate.scenario.directory_detection import (
    find_scenario_directory,
    is_single_scenario,
    list_metadata_files,
)
from lychgate.scenario.discovery import PARTY_SUFFIX, PLAYTHROUGH_SUFFIX, find_scenario
from lychgate.scenario.file_schema import ScenarioFileSchema
from lychgate.writer_tools.language_server.occurrences import FileType, SourceFile
from lychgate.writer_tools.playthroughs.campaign_loader import find_tested_campaign
from lychgate.writer_tools.playthroughs.loader import find_playthrough_scenario, is_playthrough_file

_MAX_ANCESTOR_COUNT = 4
_TOP_LEVEL_KEY = re.compile(
    r"^\ufeff?[ \t]*(?:\[+[ \t]*(\w+)"
    r"|(rules(?=[ \t]*=)|(?:member|scene|playthrough)(?=[ \t]*=[ \t]*\[\s*\{)))",
    re.MULTILINE,
)


def list_top_level_keys(text: str) -> frozenset[str]:
    """Return the first key of each header, and the assigned keys that identify a file type."""
    return frozenset(header or key for header, key in _TOP_LEVEL_KEY.findall(text))


def detect_file_type(path: Path, text: str) -> FileType:
    """Return how `check` would read the file. Unrelated TOML is a "scenario" with no root."""
    if is_playthrough_file(path):
        return "campaign playthrough" if find_tested_campaign(path) else "playthrough"
    keys = list_top_level_keys(text)
    if "campaign" in keys and "scene" not in keys:
        return "campaign"
    has_party_keys = {"member", "rules"} <= keys and not {"scene", "scenario"} & keys
    return "party" if has_party_keys or path.name.lower().endswith(PARTY_SUFFIX) else "scenario"


def find_scenario_root(path: Path, keys: frozenset[str]) -> Path | None:
    """Return the scenario of the file at `path`, whose unsaved text has top-level `keys`."""
    if path.name.startswith(".") or path.name.lower().endswith("taplo.toml"):
        return None
    if "scenario" in keys:
        directory = find_scenario_directory(path)
        return directory if directory and list_metadata_files(directory) == [path] else path
    has_content = not keys.isdisjoint(ScenarioFileSchema.__struct_encode_fields__)
    for directory in path.parents[:_MAX_ANCESTOR_COUNT]:
        if metadata_files := list_metadata_files(directory):
            if metadata_files == [path]:  # The unsaved text has lost its [scenario] header.
                return find_scenario_directory(path) or path
            is_first_addition = has_content and directory == path.parent
            if len(metadata_files) == 1 and (
                is_first_addition or is_single_scenario(directory, metadata_files[0])
            ):
                return directory
            break
        if directory.name.startswith("."):  # `check` skips hidden directories, such as .helix.
            break
    return path if "scene" in keys else None


def find_playthrough_root(file: SourceFile) -> Path:
    """Return the scenario that `file` plays, or raise LychgateError."""
    if reference := file.scan.get_text(("scenario",)):
        is_bundled = reference in resources.get_bundled_paths()
        return find_scenario(reference if is_bundled else file.path.parent / reference).resolve()
    try:
        return find_playthrough_scenario(file.path)
    except LychgateError:  # It reads the saved file, which may be missing or invalid.
        sibling = file.path.with_name(file.path.name[: -len(PLAYTHROUGH_SUFFIX)] + ".toml")
        keys = frozenset(["scenario"] if sibling in list_metadata_files(sibling.parent) else [])
        if root := find_scenario_root(sibling, keys):
            return root
        raise
