"""Builds the zip that `lychgate pack` writes: a scenario or campaign, with its own parts,
playthroughs and party files."""

import io
import os
import stat
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lychgate import source_files
from lychgate.atomic_write import write_file_atomically
from lychgate.errors import LychgateError
from lychgate.resources import CAMPAIGN_FILE_NAME
from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.scenario.campaign_loader import compile_campaign
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.discovery import (
    PARTY_SUFFIX,
    get_base_directory,
    get_campaign_root,
    get_id_and_source,
    is_scenario_file,
    is_within_directory,
)
from lychgate.scenario.loader import compile_scenario
from lychgate.text_format import sanitize_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.playthroughs import campaign_loader, loader
from lychgate.zip_archive import (
    MAX_CONTENT_BYTES,
    PACKED_COMMENT,
    UNIX_SYSTEM,
    ArchiveError,
    is_ignored_name,
)

_FILE_ATTRIBUTES = (stat.S_IFREG | 0o644) << 16


def collect_members(root: Path, compilation: CompilationResult) -> dict[str, bytes]:
    """Return the contents of the zip for the valid scenario at `root`, by member name.

    Raises LychgateError if a playthrough is invalid, or a file could not be read from the zip.
    """
    files = _list_scenario_files(root, compilation)
    return _read_members(root, [(_get_member_name(file, root), file) for file in files])


def collect_campaign_members(campaign_file: Path) -> dict[str, bytes]:
    """Like `collect_members`. A part that is named by its bundled id is not included."""
    root, compilation = get_campaign_root(campaign_file), compile_campaign(campaign_file)
    location = SourceLocation(compilation.document, ("campaign",))
    files = list(_iter_declared_party_files(root, location))
    for part_root in compilation.part_roots:
        if part_root.is_relative_to(campaign_file.parent):
            files += _list_scenario_files(part_root, compile_scenario(part_root))
    # In a zip, a campaign is found by the name of its file.
    packed_path = Path(_get_member_name(campaign_file, root)).with_name(CAMPAIGN_FILE_NAME)
    members = [(packed_path.as_posix(), campaign_file)]
    playthrough_file = campaign_loader.get_playthrough_path(campaign_file)
    if source_files.is_file(playthrough_file):
        document = TomlDocument.from_file(playthrough_file)
        playthroughs = campaign_loader.read_campaign_playthroughs(document, compilation.campaign)
        files += _list_party_files(
            playthrough_file, (item.definition.party for item in playthroughs)
        )
        members += [
            (campaign_loader.get_playthrough_path(packed_path).as_posix(), playthrough_file)
        ]
    return _read_members(root, members + [(_get_member_name(file, root), file) for file in files])


def _list_scenario_files(root: Path, compilation: CompilationResult) -> list[Path]:
    playthrough_files = loader.list_playthrough_files(root)
    party_files = list(_iter_declared_party_files(root, compilation.metadata_location))
    for file in playthrough_files:
        playthroughs = loader.read_playthroughs(TomlDocument.from_file(file), compilation)
        party_files += _list_party_files(file, (item.definition.party for item in playthroughs))
    for file in filter(is_scenario_file, party_files):
        raise LychgateError(
            f"{file}: in a zip, this party would be read as part of the scenario. "
            f"Rename it to end in {PARTY_SUFFIX}."
        )
    scenario_files = [document.path for document in compilation.documents]
    if not is_scenario_file(scenario_files[0]):
        raise LychgateError(f"{root}: to be packed, a scenario file must be named NAME.toml.")
    return [*scenario_files, *playthrough_files, *party_files]


def _read_members(root: Path, members: list[tuple[str, Path]]) -> dict[str, bytes]:
    files_by_name: dict[str, Path] = {}
    for name, file in members:
        other_file = files_by_name.setdefault(name, file)
        if other_file.resolve() != file.resolve():
            raise LychgateError(f"{file}: in a zip, it has the same name as {other_file}.")
    if sum(map(source_files.get_file_size, files_by_name.values())) > MAX_CONTENT_BYTES:
        limit = f"{MAX_CONTENT_BYTES // 1_000_000} MB"
        raise LychgateError(f"{root}: its files exceed a zip's limit of {limit}.")
    return {name: source_files.read_bytes(file) for name, file in files_by_name.items()}


def write_archive(path: Path, members: dict[str, bytes]) -> None:
    """Write `members` to `path` atomically. Only a zip that this function wrote is replaced."""
    exists = os.path.lexists(path)
    if exists and not _is_packed_archive(path):
        raise LychgateError(
            f"{path} exists, and `lychgate pack` did not write it. "
            "Move it, or name another file with -o."
        )
    write_file_atomically(path, _build_archive(members), exclusive=not exists)


def _build_archive(members: dict[str, bytes]) -> bytes:
    """The result depends only on `members`: order, timestamps and permissions are fixed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zip_file:
        zip_file.comment = PACKED_COMMENT
        for name, content in sorted(members.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = UNIX_SYSTEM, _FILE_ATTRIBUTES
            zip_file.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _is_packed_archive(path: Path) -> bool:
    with suppress(ArchiveError):
        return source_files.is_archive(path) and source_files.open_archive(path).is_packed
    return False


def _iter_declared_party_files(root: Path, owner: SourceLocation) -> Iterator[Path]:
    """Yield the paths as written: those in `Scenario.parties` have their symlinks resolved."""
    location = owner / "party"
    for reference in (location.document.get_value(location.path) or {}).values():
        if reference not in list_bundled_party_ids():
            yield get_base_directory(root) / reference.replace("\\", "/")


def _list_party_files(playthrough_file: Path, references: Iterable[str | None]) -> list[Path]:
    names = (name for name in references if name and name.lower().endswith(".toml"))
    return [playthrough_file.parent / name for name in names]


def _get_member_name(file: Path, root: Path) -> str:
    """The top directory is the scenario's default id, so renaming the zip does not change it."""
    base_directory = get_base_directory(root)
    parts = Path(os.path.relpath(file, base_directory)).parts
    if file != root and (".." in parts or not is_within_directory(file, base_directory)):
        raise LychgateError(f"{file} is outside the scenario's folder. Move it in, to pack it.")
    parts = (get_id_and_source(root)[0], *parts)
    for part in parts:
        if is_ignored_name(part) or "\\" in part or sanitize_text(part) != part:
            raise LychgateError(f'{file}: a zip cannot hold the name "{part}". Rename it.')
    return unicodedata.normalize("NFC", "/".join(parts))
