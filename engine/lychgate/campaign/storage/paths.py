"""Locates the saves directory, maps save names to subdirectories, and recognizes save files."""

import os
import re
import unicodedata
from pathlib import Path

from lychgate.atomic_write import TEMPORARY_SUFFIX

MAX_NAME_LENGTH = 60
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_~-]{0,59}")
_SAVE_FILE_NAME = re.compile(
    r"(damaged-\d+-)?((save|previous|draft)\.json|journal-\d+\.jsonl)|lock"
    rf"|\.\w+{re.escape(TEMPORARY_SUFFIX)}"
)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def get_saves_directory() -> Path:
    if override := os.environ.get("LYCHGATE_SAVES"):
        return Path(override)
    from platformdirs import user_data_path

    return user_data_path("lychgate", appauthor=False) / "saves"


def get_save_directory(name: str) -> Path:
    """Return a directory that is unique to `name` and valid on every file system."""
    from hashlib import blake2b

    name = unicodedata.normalize("NFC", name)
    literal_directory = get_saves_directory() / name
    is_plain = _PLAIN_NAME.fullmatch(name) and not _WINDOWS_DEVICE.fullmatch(name)
    if (is_plain or _has_literal_directory(name)) and contains_save(literal_directory):
        return literal_directory
    digest = blake2b(name.encode(errors="replace"), digest_size=5).hexdigest()
    hashed_directory = get_saves_directory() / f"{create_slug(name)}~{digest}"
    if is_plain and not contains_save(hashed_directory) and not has_other_files(literal_directory):
        return literal_directory
    return hashed_directory


def contains_save(directory: Path) -> bool:
    return any(os.path.lexists(directory / name) for name in ("save.json", "previous.json"))


def is_save_file(path: Path) -> bool:
    return bool(_SAVE_FILE_NAME.fullmatch(path.name)) and not path.is_dir()


def has_other_files(directory: Path) -> bool:
    """Whether `directory` is a file, or contains anything that a save does not write."""
    try:
        return not all(map(is_save_file, directory.iterdir()))
    except OSError:
        return os.path.lexists(directory)


def _has_literal_directory(name: str) -> bool:
    """Whether a directory is named exactly `name`, as when a user has copied a save in."""
    root = get_saves_directory()
    return root.is_dir() and any(entry.name == name and entry.is_dir() for entry in root.iterdir())


def create_slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower().replace("'", "")).strip("-")[:40] or "save"
