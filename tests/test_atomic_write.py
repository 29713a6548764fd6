"""`write_file_atomically`: failed writes, exclusive creation, symbolic links and permissions."""

import errno
import os

import pytest

from lychgate.atomic_write import write_file_atomically


def test_failed_write_keeps_old_content_and_names_the_file(tmp_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    directory = tmp_path / "output"
    directory.mkdir()
    path = directory / "report.html"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match=r"report\.html"):
        write_file_atomically(path, "new")
    assert path.read_text() == "old"
    assert list(directory.iterdir()) == [path]


def test_exclusive_write_refuses_existing_file(tmp_path):
    path = tmp_path / "story.toml"
    write_file_atomically(path, "first", exclusive=True)
    with pytest.raises(FileExistsError):
        write_file_atomically(path, "second", exclusive=True)
    assert path.read_text() == "first"


def test_write_follows_symlink_and_keeps_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_file_atomically(link, "new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)
