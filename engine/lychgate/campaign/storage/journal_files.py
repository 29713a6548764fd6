"""Reads and appends journal files for `SaveStore`: one JSON Lines file for each chapter."""

import os
import re
from codecs import BOM_UTF8
from pathlib import Path

import msgspec

from lychgate.runtime.journal import JournalEntry

_encode_entry = msgspec.json.Encoder().encode
_decode_entry = msgspec.json.Decoder(JournalEntry).decode


def get_chapter_path(directory: Path, chapter: int) -> Path:
    return directory / f"journal-{chapter:04}.jsonl"


def encode_entries(entries: list[JournalEntry]) -> bytes:
    return b"".join(_encode_entry(entry) + b"\n" for entry in entries)


def read_chapter(
    path: Path, max_lines: int | None = None, markers: tuple[bytes, ...] = ()
) -> list[JournalEntry]:
    """Decode the first `max_lines` lines of `path`, skipping corrupt ones.

    If `markers` is given, decode only the lines that contain one of them.
    """
    lines = (
        path.read_bytes().removeprefix(BOM_UTF8).splitlines()[:max_lines] if path.is_file() else []
    )
    entries = []
    for line in filter(re.compile(b"|".join(map(re.escape, markers))).search, lines):
        try:
            entries.append(_decode_entry(line))
        except (ValueError, RecursionError):
            continue
    return entries


class ChapterWriter:
    """Appends new entries to one chapter file, and truncates those that were undone."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._end_offsets = [0]  # item N is the byte length of the first N entries on disk

    def index_existing_entries(self, entries: list[JournalEntry]) -> None:
        """Record the prefix of `entries` that the file contains, so that it is not rewritten."""
        content = self.path.read_bytes() if self.path.is_file() else b""
        for entry in entries:
            line = _encode_entry(entry) + b"\n"
            if not content.startswith(line, self._end_offsets[-1]):
                return
            self._end_offsets.append(self._end_offsets[-1] + len(line))

    def discard_after(self, entry_count: int) -> None:
        """Treat entries after `entry_count` as unwritten. The next append truncates them."""
        del self._end_offsets[entry_count + 1 :]

    def write(self, journal: list[JournalEntry], entry_count: int) -> None:
        """Make the file start with `journal[:entry_count]`, and sync it to disk."""
        self.discard_after(entry_count)
        if not self.path.is_file():
            self.discard_after(0)
        lines = [
            _encode_entry(entry) + b"\n"
            for entry in journal[len(self._end_offsets) - 1 : entry_count]
        ]
        if not lines:
            return
        with self.path.open("ab") as file:
            file.truncate(self._end_offsets[-1])
            file.writelines(lines)
            file.flush()
            os.fsync(file.fileno())
        for line in lines:
            self._end_offsets.append(self._end_offsets[-1] + len(line))
