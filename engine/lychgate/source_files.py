"""Read access to input files, on disk or in a zip: `well.zip/story.toml` is a member of `well.zip`.

Each function raises LychgateError if the path is inside an invalid archive.
"""

import errno
import io
import os
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lychgate.zip_archive import ZipArchive

ARCHIVE_SUFFIX = ".zip"


def is_archive(path: str | Path) -> bool:
    return str(path).lower().endswith(ARCHIVE_SUFFIX) and os.path.isfile(path)  # noqa: PTH113


def is_container(path: str | Path) -> bool:
    """Whether `path` is a directory or a zip archive."""
    return is_archive(path) or is_directory(path)


def is_directory(path: str | Path) -> bool:
    """Whether `path` is a directory, on disk or in an archive. Never raises OSError."""
    if member := _find_member(path):
        archive, name = member
        return any(toml_name.startswith(f"{name}/") for toml_name in archive.toml_names)
    return os.path.isdir(path)  # noqa: PTH112 (never raises)


def find_enclosing_archive(path: str | Path) -> Path | None:
    if ARCHIVE_SUFFIX not in str(path).lower():
        return None
    return next(filter(is_archive, Path(path).parents), None)


def open_archive(path: Path) -> "ZipArchive":
    from lychgate.zip_archive import load_archive  # `zipfile` is slow to import

    return load_archive(path)


def is_file(path: str | Path) -> bool:
    """Whether `path` is a regular file or an archive member. Never raises OSError."""
    if member := _find_member(path):
        archive, name = member
        return name in archive.entries
    return os.path.isfile(path)  # noqa: PTH113 (never raises)


def get_file_size(path: Path) -> int:
    if member := _require_member(path):
        archive, name = member
        return archive.entries[name].file_size
    return path.stat().st_size


def stat_file(path: Path) -> os.stat_result:
    """Return the status of `path` or of its enclosing archive, for change detection."""
    return (find_enclosing_archive(path) or path).stat()


def read_bytes(path: Path) -> bytes:
    if member := _require_member(path):
        archive, name = member
        return archive.read_member(name)
    return path.read_bytes()


def read_text(path: Path) -> str:
    """Read `path` as UTF-8 with an optional BOM and universal newlines."""
    return io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()


def _find_member(path: str | Path) -> "tuple[ZipArchive, str] | None":
    if archive_path := find_enclosing_archive(path):
        name = Path(os.path.relpath(path, archive_path)).as_posix()
        return open_archive(archive_path), unicodedata.normalize("NFC", name)
    return None


def _require_member(path: Path) -> "tuple[ZipArchive, str] | None":
    member = _find_member(path)
    if member and member[1] not in member[0].entries:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    return member
