"""The command as a real process: closed streams, signals and write failures."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="POSIX only")
pytestmark = [pytest.mark.smoke, pytest.mark.usefixtures("workspace")]

COMMAND = [sys.executable, "-m", "lychgate"]
TIMEOUT_SECONDS = 60


def run_subprocess(*arguments, **options):
    defaults = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(
        [*COMMAND, *arguments], text=True, timeout=TIMEOUT_SECONDS, **defaults | options
    )


@pytest.fixture
def closed_pipe():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    yield write_descriptor
    os.close(write_descriptor)


@pytest.fixture
def starter_scenario(run_in_workspace):
    run_in_workspace("new", "well")


def test_exit_status_does_not_depend_on_a_closed_pipe(starter_scenario, closed_pipe):
    Path("well/bad.test.toml").write_text('[[playthrough]]\nname = "x"\nsteps = ["Fly"]\n')
    Path("bad.toml").write_text("[[scene]]\nunknown = 1\n" * 300)
    for arguments, expected_status in [("check bad.toml", 1), ("test well", 1), ("--help", 0)]:
        result = run_subprocess(*arguments.split(), stdout=closed_pipe)
        assert (result.returncode, result.stderr) == (expected_status, "")
    assert run_subprocess("new", "scenario", stderr=closed_pipe).returncode == 2


def test_files_do_not_depend_on_a_closed_pipe(starter_scenario, closed_pipe, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    run_subprocess("simulate", "well", "--runs=50", "--json", "--html=a.html", stdout=closed_pipe)
    assert "</html>" in Path("a.html").read_text(encoding="utf-8")
    for name, stdout in [("a.test.toml", closed_pipe), ("b.test.toml", subprocess.PIPE)]:
        arguments = ["play", "well", "--seed=1", "--record", name]
        assert run_subprocess(*arguments, stdout=stdout, stdin=None, input="1\n1\n").returncode == 0
    assert Path("a.test.toml").read_text() == Path("b.test.toml").read_text()


@pytest.mark.parametrize("producer", [["yes", "d"], ["sleep", "600"]])
def test_game_ends_on_a_closed_pipe_although_input_never_ends(
    starter_scenario, closed_pipe, producer
):
    with subprocess.Popen(producer, stdout=subprocess.PIPE) as source:
        try:
            result = run_subprocess("play", "well", stdin=source.stdout, stdout=closed_pipe)
        finally:
            source.kill()
    assert result.returncode == 0


@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_closed_descriptor_acts_as_the_null_device(starter_scenario, descriptor):
    result = run_subprocess("play", "well", preexec_fn=lambda: os.close(descriptor))
    assert result.returncode == 0
    assert ("Who ties on the rope?" in result.stdout) == (descriptor != 1)
    assert "To go on" not in result.stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_stdout_is_a_one_line_error():
    with Path("/dev/full").open("w") as full_device:
        result = run_subprocess("--version", stdout=full_device)
    assert (result.returncode, result.stderr) == (1, "standard output: No space left on device\n")


def limit_file_size(byte_count):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, byte_count))


def test_failed_write_in_new_leaves_nothing():
    result = run_subprocess("new", "a/b", preexec_fn=limit_file_size(100))
    assert (result.returncode, result.stderr) == (1, "a/b/story.toml: File too large\n")
    assert not any(Path().iterdir())


def test_failed_write_in_record_keeps_the_existing_file(starter_scenario):
    path = Path("well/story.test.toml")
    expected = path.read_bytes()
    result = run_subprocess(
        "play", "well", "--record", path, preexec_fn=limit_file_size(len(expected) + 10)
    )
    assert (result.returncode, path.read_bytes()) == (1, expected)
    assert f"{path}: cannot write it" in result.stderr
    assert len(list(path.parent.iterdir())) == 2


SIMULATION_SCRIPT = """
import multiprocessing, sys, threading, time
from lychgate.cli.main import main

def print_worker_pid():
    while len(workers := multiprocessing.active_children()) < 2:
        time.sleep(0.01)
    print(workers[0].pid, flush=True)

multiprocessing.set_start_method(sys.argv[1])
threading.Thread(target=print_worker_pid, daemon=True).start()
sys.exit(main(["simulate", "well", "--jobs=2", "--runs=1000000000"]))
"""


@pytest.mark.parametrize("start_method", ["fork", "forkserver", "spawn"])
@pytest.mark.parametrize(
    ("target", "signal_name", "expected_status", "expected_line_count"),
    [
        ("worker", "SIGKILL", 1, 1),
        ("parent", "SIGTERM", 143, 1),
        ("parent", "SIGHUP", 129, 1),
        ("parent", "SIGKILL", -9, 0),
    ],
)
def test_killed_simulation_leaves_no_process(
    starter_scenario, start_method, target, signal_name, expected_status, expected_line_count
):
    with subprocess.Popen(
        [sys.executable, "-c", SIMULATION_SCRIPT, start_method],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as parent:
        try:
            worker_pid = int(parent.stdout.readline())
            time.sleep(0.1)
            os.kill(worker_pid if target == "worker" else parent.pid, getattr(signal, signal_name))
            # Every descendant holds these pipes, so EOF means that all have exited.
            _, stderr = parent.communicate(timeout=TIMEOUT_SECONDS)
        finally:
            parent.kill()
    assert parent.returncode == expected_status, stderr
    assert len(stderr.splitlines()) == expected_line_count, stderr
