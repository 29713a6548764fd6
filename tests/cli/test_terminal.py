"""The app on a pseudo-terminal."""

import os
import re
import shlex
import sys
from contextlib import closing
from pathlib import Path

import pexpect
import pytest

pytestmark = [
    pytest.mark.smoke,
    pytest.mark.usefixtures("workspace"),
    pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal"),
]

COLOR_SEQUENCE = re.compile(rb"[\[;]38;[25];")


def spawn_command(arguments="", **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment |= {"TERM": "xterm-256color", **variables}
    command = f"exec {shlex.quote(sys.executable)} -m lychgate {arguments}"
    return closing(pexpect.spawn("sh", ["-c", command], env=environment, dimensions=(24, 120)))


def wait_for_exit(process):
    process.expect(pexpect.EOF)
    return process.wait()


@pytest.mark.parametrize(
    "reports",
    [
        pytest.param([b"\x1b[MC\x84%", b"\x1b[MC\xc3\x85"], id="x10-mouse"),
        pytest.param([b"\xe9"], id="latin-1"),
        pytest.param([b"\x1b[?2048;2$y", b"\x1b[48;24;120;0;0t", b"\x1b[<35;9;9M"], id="0x0"),
    ],
)
def test_app_handles_keys_after_unusual_input(reports):
    with spawn_command("play") as process:
        process.expect("leave")
        for report in reports:
            process.send(report)
        process.send("q")
        assert wait_for_exit(process) == 0


def test_app_draws_on_stdout_when_stderr_is_redirected():
    with spawn_command("play 2>errors.txt") as process:
        process.expect("leave")
        process.send("q")
        assert wait_for_exit(process) == 0
    assert "\x1b" not in Path("errors.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(("value", "expected_color"), [("", True), ("1", False)])
def test_only_a_non_empty_no_color_disables_color(value, expected_color):
    with spawn_command("play", NO_COLOR=value) as process:
        process.expect("leave")
        assert bool(COLOR_SEQUENCE.search(process.before)) == expected_color


@pytest.mark.parametrize(("arguments", "expected_status"), [("", 2), ("play", 0)])
def test_dumb_terminal_gets_no_escape_sequences(arguments, expected_status):
    with spawn_command(arguments, TERM="dumb") as process:
        process.sendline("q")
        assert wait_for_exit(process) == expected_status
        assert b"\x1b" not in process.before
