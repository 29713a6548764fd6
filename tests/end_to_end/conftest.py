"""Gives each end-to-end test an isolated working directory and a fixed terminal width."""

import shutil

import pytest

from support.cli_driver import DATA_DIRECTORY


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    """Run in a copy of data/*.toml at a fixed width, so that output is the same on any machine."""
    directory = tmp_path / "work"
    directory.mkdir()
    for path in DATA_DIRECTORY.glob("*.toml"):
        shutil.copy(path, directory)
    monkeypatch.chdir(directory)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
