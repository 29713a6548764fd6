"""Runs `lychgate test` on each playthrough file of the bundled scenarios."""

import re

import pytest

from lychgate import resources

# Under `stability`, a sheet's `instinct` fixes the response, so a forced failure is not a freeze.
ALLOWED_SKIPS = {"Joe freezes before the horde, and the door is bolted (stability)"}


@pytest.mark.parametrize(
    "file",
    sorted(resources.SCENARIOS_DIRECTORY.rglob("*.test.toml")),
    ids=lambda file: file.parent.name,
)
def test_bundled_playthrough_file_passes(run_in_workspace, file):
    result = run_in_workspace("test", file)
    assert result.exit_code == 0, result.stdout + result.stderr
    assert set(re.findall("^skip  (.*)", result.stdout, re.MULTILINE)) <= ALLOWED_SKIPS
