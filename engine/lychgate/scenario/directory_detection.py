"""Distinguishes a multi-file scenario's directory from a directory of separate scenarios."""

import os
from pathlib import Path

from lychgate.errors import LychgateError
from lychgate.scenario.discovery import list_toml_files
from lychgate.toml_document.document import TomlDocument


def find_scenario_directory(file: Path) -> Path | None:
    """Return the parent of `file` if it appears to hold one multi-file scenario, else None."""
    if not os.path.isfile(file):  # noqa: PTH113 (never raises)
        return None
    try:
        metadata_files = list_metadata_files(file.parent)
    except LychgateError:
        return None
    return (
        file.parent
        if len(metadata_files) == 1 and is_single_scenario(file.parent, metadata_files[0])
        else None
    )


def list_metadata_files(directory: Path) -> list[Path]:
    files = (file for file in sorted(directory.glob("*.toml")) if file.is_file())
    return [file for file in files if _has_metadata(TomlDocument.from_file(file))]


def _has_metadata(document: TomlDocument) -> bool:
    return isinstance(document.data.get("scenario"), dict) or "[scenario]" in document.unparsed_text


def is_single_scenario(directory: Path, metadata_file: Path) -> bool:
    """Return whether the other files in `directory` add content to that of `metadata_file`."""
    content_keys = {"scene", "vars", "horror", "foe", "clock", "table", "item", "snippet"}
    try:
        documents = [
            TomlDocument.from_file(file)
            for file in list_toml_files(directory)
            if file != metadata_file
        ]
    except LychgateError:  # past the limits of a scenario directory
        return False
    has_content = any(
        content_keys & document.data.keys() or "[[scene]]" in document.unparsed_text
        for document in documents
    )
    return has_content and not any(map(_has_metadata, documents))
