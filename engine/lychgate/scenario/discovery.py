"""Resolves a scenario reference (bundled id, file, directory or zip) to its source files."""

import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from lychgate import resources, source_files
from lychgate.errors import LychgateError
from lychgate.scenario.limits import MAX_FILES
from lychgate.text_format import (
    find_closest_match,
    format_list,
    format_suggestion,
    sanitize_text,
    suggest_closest_match,
)
from lychgate.toml_document.limits import MAX_SOURCE_BYTES

PARTY_SUFFIX, PLAYTHROUGH_SUFFIX = ".party.toml", ".test.toml"
_NON_SCENARIO_SUFFIXES = (PARTY_SUFFIX, PLAYTHROUGH_SUFFIX, "taplo.toml")
_MAX_DIRECTORY_ENTRIES = 25 * MAX_FILES
_CAMPAIGN_HEADER = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*\[\[?[ \t]*campaign[ \t]*[\].]", re.MULTILINE
)
_SCENARIO_HEADER = re.compile(rb"^[ \t]*\[\[scene\]\]", re.MULTILINE)


def resolve_scenario_argument(argument: str) -> Path:
    """Resolve a command-line `argument`. A local scenario takes precedence over a bundled id."""
    if argument.lower().endswith(PLAYTHROUGH_SUFFIX):
        hint = "Name the scenario itself, or give this file to `lychgate test`."
        raise LychgateError(sanitize_text(f"{argument} is for playthroughs. {hint}"))
    if argument.lower().endswith(PARTY_SUFFIX) and os.path.isfile(argument):  # noqa: PTH113
        hint = "Name a scenario. To have them play it, add --party before this file."
        raise LychgateError(sanitize_text(f"{argument} is a party. {hint}"))
    if argument in resources.get_bundled_paths():
        for local_path in (Path(argument), Path(f"{argument}.toml")):
            if (
                _list_source_files(local_path)
                if local_path.is_dir()
                else local_path.suffix and local_path.is_file()
            ):
                return local_path
    return find_scenario(argument)


def find_scenario(reference: str | Path) -> Path:
    """Return the file or directory for `reference`, as stored in saves and menus.

    A str that equals a bundled id always resolves to the bundled scenario; a Path never does.
    """
    if isinstance(reference, str) and reference in resources.get_bundled_paths():
        return resources.get_bundled_paths()[reference]
    for path in (Path(reference), Path(f"{reference}.toml"), Path(f"{reference}.zip")):
        if str(reference) and os.path.exists(path):  # noqa: PTH110 (never raises)
            return path
    if archive_path := source_files.find_enclosing_archive(reference):
        if find_campaign_file(archive_path):  # its parts can be named
            for path in (Path(reference), Path(f"{reference}.toml")):
                if source_files.is_directory(path) or source_files.is_file(path):
                    return path
        message = f"{reference} is inside a zip. Name the zip itself: {archive_path}"
        raise LychgateError(sanitize_text(message))
    raise LychgateError(
        sanitize_text(f'There is no scenario "{reference}". {_get_not_found_hint(reference)}')
    )


def is_existing_source(source: str) -> bool:
    """Whether `source`, a stored `Scenario.source`, still names a scenario's id or path."""
    return (
        source in resources.get_bundled_paths()
        or source_files.is_container(source)
        or (source.lower().endswith(".toml") and source_files.is_file(source))
    )


def find_campaign_file(root: Path) -> Path | None:
    """Return `root`, or the campaign.toml in it, if that file has a [campaign] table."""
    file = root / resources.CAMPAIGN_FILE_NAME if source_files.is_container(root) else root
    with suppress(OSError):
        if source_files.is_file(file) and source_files.get_file_size(file) <= MAX_SOURCE_BYTES:
            content = source_files.read_bytes(file)
            # In a scenario, the header may be a line of prose in a multi-line string.
            if _CAMPAIGN_HEADER.search(content) and not _SCENARIO_HEADER.search(content):
                return file
    return None


def get_campaign_root(file: Path) -> Path:
    """Return the path that identifies a campaign: a campaign.toml's directory, or else `file`."""
    return file.parent if file.name == resources.CAMPAIGN_FILE_NAME else file


def _get_not_found_hint(reference: str | Path) -> str:
    bundled_ids, sibling_names = resources.list_campaign_ids() + resources.list_scenario_ids(), []
    with suppress(OSError, ValueError):
        for entry in islice(Path(reference).parent.iterdir(), MAX_FILES):
            if entry.name in (
                f"{Path(reference).name}{suffix}" for suffix in (".txt", ".toml.txt")
            ):
                return f"It seems to be saved as {entry.name}: rename it to end in .toml."
            if source_files.is_container(entry) or is_scenario_file(entry):
                sibling_names.append(entry.name)
    closest_name = find_closest_match(Path(reference).name, sibling_names)
    suggestion = (
        format_suggestion(str(Path(reference).parent / closest_name))
        if closest_name
        else suggest_closest_match(str(reference), bundled_ids)
    )
    return (
        suggestion
        or f"Give a .toml file, a folder, a zip, or one of {format_list(bundled_ids, 'or')}."
    )


def is_scenario_file(file: Path) -> bool:
    name = file.name.lower()
    return name.endswith(".toml") and not name.endswith(_NON_SCENARIO_SUFFIXES)


def _list_source_files(directory: Path) -> list[Path]:
    return list(filter(is_scenario_file, list_toml_files(directory)))


def list_scenario_files(reference: str | Path) -> list[Path]:
    """Return the scenario's source files in load order."""
    root = find_scenario(reference)
    if find_campaign_file(root):
        message = (
            f"{get_id_and_source(root)[1]} is a campaign, and one scenario is needed here. "
            "Name one of its parts, which `lychgate map` lists."
        )
        raise LychgateError(sanitize_text(message))
    if not source_files.is_container(root):
        return [root]
    files = _list_source_files(root)
    if not files:
        message = f"{root}: this {_get_container_noun(root)} has no scenario files (*.toml)."
        raise LychgateError(sanitize_text(message))
    if root.is_dir() and sum(file.lstat().st_size for file in files) > MAX_SOURCE_BYTES:
        raise _create_limit_error(root, f"{MAX_SOURCE_BYTES // 1_000_000} MB")
    return files


def list_toml_files(root: Path) -> list[Path]:
    """List TOML files in a directory or zip, skipping hidden entries and symlinked directories."""
    files: list[Path] = []
    archive_path = (
        root if source_files.is_archive(root) else source_files.find_enclosing_archive(root)
    )
    if archive_path:
        member_names = source_files.open_archive(archive_path).toml_names
        if len(member_names) > MAX_FILES:
            raise _create_limit_error(archive_path, f"{MAX_FILES:,} files")
        files = [archive_path / name for name in member_names]
        return [file for file in files if file.is_relative_to(root)]
    entry_count = 0
    for directory, subdirectories, names in os.walk(root):
        subdirectories[:] = sorted(name for name in subdirectories if not name.startswith("."))
        visible_names = (name for name in sorted(names) if not name.startswith((".", "~$")))
        files += [Path(directory, name) for name in visible_names if name.lower().endswith(".toml")]
        entry_count += len(names) + len(subdirectories)
        if len(files) > MAX_FILES or entry_count > _MAX_DIRECTORY_ENTRIES:
            raise _create_limit_error(root, f"{MAX_FILES:,} files")
    return files


def is_within_directory(path: Path, directory: Path) -> bool:
    """Return whether `path` is inside `directory` after resolving symlinks."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(directory))


def get_base_directory(root: Path) -> Path:
    """Return the directory or zip that relative paths in the scenario at `root` start from."""
    return root if source_files.is_container(root) else root.parent


def get_id_and_source(root: Path) -> tuple[str, str]:
    """Return the default `Scenario.id` and `Scenario.source` (a bundled id or absolute path)."""
    resolved = root.resolve()
    name = sanitize_text(_get_default_id(resolved))
    bundled_path = resources.get_bundled_paths().get(name)
    is_bundled = bundled_path is not None and bundled_path.resolve() == resolved
    return name, name if is_bundled else str(resolved)


def _get_default_id(root: Path) -> str:
    if not source_files.is_archive(root):
        return root.name if source_files.is_directory(root) else root.stem
    # The names inside a zip survive a download as "well (1).zip".
    files = _list_source_files(root)
    directory_name = source_files.open_archive(root).directory_name
    return directory_name or (files[0].stem if len(files) == 1 else root.stem)


def _get_container_noun(root: Path) -> str:
    return "zip" if source_files.is_archive(root) else "folder"


def _create_limit_error(root: Path, limit: str) -> LychgateError:
    message = f"{root}: this {_get_container_noun(root)} is past the limit of {limit}."
    return LychgateError(sanitize_text(message))
