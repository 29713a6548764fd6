"""Atomic file writes, for saves, reports, recordings and generated files."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

TEMPORARY_SUFFIX = ".lychgate-tmp"


def write_file_atomically(
    path: Path, content: str | bytes, *, exclusive: bool = False, backup_path: Path | None = None
) -> None:
    """Write `content` to a temporary sibling of `path`, then rename it over `path`.

    A string is encoded as UTF-8. An existing file keeps its permissions, and a symbolic link is
    followed. With `exclusive`, an existing `path` raises FileExistsError. With `backup_path`, an
    existing `path` is renamed to it once `content` is on disk.

    Raises:
        OSError: with `filename` set to `path`, which is then unchanged.
    """
    target = Path(os.path.realpath(path))
    temporary_path = target.with_name(f".{os.urandom(4).hex()}{TEMPORARY_SUFFIX}")
    try:
        # A rename ignores the permissions of the file that it replaces.
        if not exclusive and target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with temporary_path.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if exclusive:
            path.touch(exist_ok=False)
        with suppress(OSError):
            shutil.copymode(target, temporary_path)
        if backup_path:
            with suppress(FileNotFoundError):
                target.replace(backup_path)
        temporary_path.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()
