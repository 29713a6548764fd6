"""Validates a zip archive and reads its members into memory. Nothing is extracted."""

import io
import os
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from lychgate.errors import LychgateError
from lychgate.text_format import sanitize_text

MAX_ENTRY_COUNT = 50_000
MAX_CONTENT_BYTES = 32_000_000  # of all TOML members together, and of any other member that is read
MAX_CENTRAL_DIRECTORY_BYTES = 8_000_000
MAX_NAME_LENGTH = 1_000
PACKED_COMMENT = b"Lychgate scenario"  # marks an archive that `lychgate pack` wrote
UNIX_SYSTEM = 3  # a value of `ZipInfo.create_system`, also used by macOS

_ENCRYPTED_FLAG, _UTF8_NAME_FLAG = 0x1, 0x800
# `zipfile` does not bound the output of its bzip2 and LZMA decompressors.
_SUPPORTED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_FORMAT_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError)
_ABSOLUTE_NAME = re.compile(r"/|[A-Za-z]:/")


class ArchiveError(LychgateError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(sanitize_text(f"{path}: {cause}"))


class ZipArchive:
    """The visible files of an archive, named relative to the directory that holds its TOML files.

    Member names are in NFC, with `/` as the separator. Raises ArchiveError for an invalid archive.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open_zip_file() as zip_file:
            entries = self._index_entries(zip_file.infolist())
            directories = [name.split("/")[:-1] for name in entries if _is_toml_name(name)]
            root_parts = os.path.commonprefix(directories)  # noqa: RUF071 (lists of components)
            self.is_packed = zip_file.comment == PACKED_COMMENT
            if self.is_packed:  # its root is known, even if all files are in one subdirectory
                root_parts = root_parts[:1]
            self.directory_name = root_parts[-1] if root_parts else ""
            prefix = "".join(f"{part}/" for part in root_parts)
            self.entries = {
                name.removeprefix(prefix): entry
                for name, entry in entries.items()
                if name.startswith(prefix)
            }
            self.toml_names = sorted(filter(_is_toml_name, self.entries), key=_get_walk_order)
            self._contents = self._decompress_members(zip_file, self.toml_names)

    def read_member(self, name: str) -> bytes:
        if name not in self._contents:
            with self._open_zip_file() as zip_file:
                return self._decompress_members(zip_file, [name])[name]
        return self._contents[name]

    @contextmanager
    def _open_zip_file(self) -> Iterator[zipfile.ZipFile]:
        try:
            with _BoundedReader(self.path) as file, zipfile.ZipFile(file) as zip_file:
                file.is_bounded = False
                yield zip_file
        except (*_FORMAT_ERRORS, OverflowError):
            cause = "this file is truncated, corrupt or not a zip. Get a new copy of it."
            raise ArchiveError(self.path, cause) from None
        except OSError as error:
            raise ArchiveError(self.path, f"cannot read this zip: {error.strerror}.") from None

    def _index_entries(self, entries: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
        if len(entries) > MAX_ENTRY_COUNT:
            raise ArchiveError(self.path, f"this zip has over {MAX_ENTRY_COUNT:,} entries.")
        entries_by_name: dict[str, zipfile.ZipInfo] = {}
        for entry in entries:
            full_name = _decode_name(entry)
            if len(full_name) > MAX_NAME_LENGTH:
                cause = f"an entry's name has over {MAX_NAME_LENGTH:,} characters."
                raise ArchiveError(self.path, cause)
            parts = [part for part in full_name.split("/") if part not in ("", ".")]
            if ".." in parts or _ABSOLUTE_NAME.match(full_name):
                raise ArchiveError(self.path, f'the entry "{full_name}" points outside the zip.')
            if not parts or full_name.endswith("/") or any(map(is_ignored_name, parts)):
                continue
            if stat.S_ISLNK(entry.external_attr >> 16):
                cause = f'the entry "{full_name}" is a symbolic link. Zip the file itself.'
                raise ArchiveError(self.path, cause)
            if entries_by_name.setdefault("/".join(parts), entry) is not entry:
                raise ArchiveError(self.path, f'two entries are named "{full_name}".')
        return entries_by_name

    def _decompress_members(self, zip_file: zipfile.ZipFile, names: list[str]) -> dict[str, bytes]:
        entries = [self.entries[name] for name in names]
        if sum(max(entry.file_size, entry.compress_size) for entry in entries) > MAX_CONTENT_BYTES:
            cause = f"this zip's files exceed the limit of {MAX_CONTENT_BYTES // 1_000_000} MB."
            raise ArchiveError(self.path, cause)
        return {name: self._decompress_member(zip_file, name) for name in names}

    def _decompress_member(self, zip_file: zipfile.ZipFile, name: str) -> bytes:
        entry, member_path = self.entries[name], self.path / name
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise ArchiveError(member_path, "this file is encrypted. Zip it without a password.")
        if entry.compress_type not in _SUPPORTED_METHODS:
            cause = "this file's compression method is not supported. Zip it with Deflate."
            raise ArchiveError(member_path, cause)
        try:
            with zip_file.open(entry) as member:
                # An explicit size bounds the decompressor, whatever the real size is.
                content = member.read(entry.file_size + 1)
            if len(content) == entry.file_size:
                return content
        except _FORMAT_ERRORS:
            pass
        cause = "this file does not match its declared size or checksum. Get a new copy of the zip."
        raise ArchiveError(member_path, cause)


class _BoundedReader(io.BufferedReader):
    """Refuses an oversized central directory, which `ZipFile` would parse before any check."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self._path = path
        self.is_bounded = True

    def read(self, size: int | None = -1, /) -> bytes:
        if self.is_bounded and (size or 0) > MAX_CENTRAL_DIRECTORY_BYTES:
            limit = f"{MAX_CENTRAL_DIRECTORY_BYTES // 1_000_000} MB"
            raise ArchiveError(self._path, f"this zip's list of entries exceeds {limit}.")
        return super().read(size)


def load_archive(path: Path) -> ZipArchive:
    """Return the archive at `path`, which is cached until the file changes."""
    status = path.stat()
    signature = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return _load_cached_archive(path, signature)


@lru_cache(maxsize=4)
def _load_cached_archive(path: Path, signature: tuple[int, ...]) -> ZipArchive:
    """`signature` is only part of the cache key."""
    return ZipArchive(path)


def is_ignored_name(name: str) -> bool:
    """Whether the path component `name` is hidden, an editor's lock file or macOS metadata."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _decode_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if entry.create_system == UNIX_SYSTEM and not entry.flag_bits & _UTF8_NAME_FLAG:
        # Unix tools store the file system's bytes, which `zipfile` has decoded as CP437.
        name = entry.orig_filename.encode("cp437").decode("utf-8", "surrogateescape")
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


def _is_toml_name(name: str) -> bool:
    return name.lower().endswith(".toml")


def _get_walk_order(name: str) -> tuple[list[str], str]:
    """Sort key that matches a sorted directory walk: files precede subdirectories."""
    *directories, file_name = name.split("/")
    return directories, file_name
