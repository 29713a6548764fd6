"""Role assignment after `--from` or a debug jump, and `--record` on SIGHUP."""

import signal
import subprocess
import sys

import pytest

from lychgate.campaign.debug_commands import jump_to_scene
from support.games import (
    choose_options,
    list_paragraphs,
    run_command,
    start_session,
    write_scenario_file,
)

SCENARIO_SOURCE = """
[[scene]]
id = "top"
[[scene.choice]]
text = "Down"
do = [{ pick = "first" }, { pick = "second", except = "first" }]
goto = "foot"
[[scene]]
id = "foot"
text = "{first} helps {second}."
[[scene.choice]]
text = "On"
if = "first.present"
goto = "end"
"""


@pytest.fixture
def scenario_path(tmp_path):
    return write_scenario_file(tmp_path, SCENARIO_SOURCE)


def test_skipped_roles_are_assigned_and_recorded(scenario_path, capsys):
    recording_path = scenario_path.with_name("story.test.toml")
    _, stdout, stderr = run_command(
        capsys, "play", scenario_path, "--from", "foot", "--record", recording_path, typed="1"
    )
    assert ("Xameck helps Bart." in stdout, "Bart as second" in stderr) == (True, True)
    assert 'ending = "end"' in recording_path.read_text()
    assert run_command(capsys, "test", scenario_path)[0] == 0


def test_debug_jump_assigns_only_vacant_roles(scenario_path):
    session = start_session(scenario_path)
    assert session.state.run.roles == {}
    jump_to_scene(session, "foot")
    assert list_paragraphs(session)[-1] == "Xameck helps Bart."
    jump_to_scene(session, "top")
    choose_options(session, "Down")
    picked_roles = dict(session.state.run.roles)
    jump_to_scene(session, "foot")
    assert session.state.run.roles == picked_roles != {"first": "Xameck", "second": "Bart"}


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="no such signal here")
def test_recording_is_written_on_sighup(scenario_path):
    recording_path = scenario_path.with_name("story.test.toml")
    command = [sys.executable, "-m", "lychgate", "play", scenario_path, "--record", recording_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"1\n")
        process.stdin.flush()
        next(line for line in process.stdout if b"1. On" in line)
        process.send_signal(signal.SIGHUP)
        assert process.wait() == -signal.SIGHUP
    assert recording_path.read_text().count('choose = "Down"') == 1
