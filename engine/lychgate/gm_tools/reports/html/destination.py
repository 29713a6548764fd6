"""Validates the `--html` path before a simulation starts, so that no user file is overwritten."""

import os
from pathlib import Path

from lychgate.errors import LychgateError

REPORT_PREAMBLE = '<!DOCTYPE html>\n<html lang="en-GB" data-report="lychgate">'


def validate_destination(path: Path) -> None:
    """Raise `LychgateError` unless `path` is writable and is new, empty or an earlier report."""
    is_new = not os.path.lexists(path)
    try:
        if not is_new and not _is_replaceable(path):
            raise LychgateError(
                f"{path} is already there, and is not a Lychgate report. Choose another name."
            )
        if path.suffix.lower() in (".toml", ".json"):  # it would be loaded as a scenario or a save
            raise LychgateError(f"{path} is no name for a web page. End it in .html.")
        path.open("xb" if is_new else "ab").close()
        if is_new:
            path.unlink()
    except OSError as error:
        raise LychgateError(f"Cannot write {path}: {error.strerror}.") from None


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(REPORT_PREAMBLE)) in ("", REPORT_PREAMBLE)
