"""Fixtures for all tests: an isolated saves directory, in-process CLI runners and file builders."""

import json
import multiprocessing
import shutil
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import games

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--start-method",
        choices=multiprocessing.get_all_start_methods(),
        help="the multiprocessing start method; default: the platform's",
    )


def pytest_configure(config):
    if start_method := config.getoption("--start-method"):
        multiprocessing.set_start_method(start_method, force=True)


@pytest.fixture(autouse=True)
def saves_directory(tmp_path, monkeypatch):
    """Isolate saves, and let internal errors propagate out of `main`."""
    monkeypatch.setenv("LYCHGATE_SAVES", str(tmp_path / "saves"))
    monkeypatch.setenv("LYCHGATE_DEBUG", "1")
    return tmp_path / "saves"


@pytest.fixture
def run_cli(capsys):
    return partial(games.run_command, capsys)


@pytest.fixture
def run_json_report(run_cli):
    def run_report(*arguments):
        exit_code, stdout, stderr = run_cli(*arguments, "--json")
        assert (exit_code, stderr) == (0, "")
        return json.loads(stdout)

    return run_report


@pytest.fixture
def write_party(tmp_path):
    def write_file(rules, *members):
        path = tmp_path / f"{rules}.toml"
        tables = ", ".join(f"{{ {member} }}" for member in members)
        path.write_text(f'name = "Us"\nrules = "{rules}"\nmember = [{tables}]', encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def write_scenario(tmp_path):
    def write_file(*scenes, before=""):
        path = tmp_path / "story.toml"
        ending = '{ id = "end", ending = { outcome = "survived" } }'
        tables = ",\n".join([*(f"{{ {scene} }}" for scene in scenes), ending])
        text = f'{before}\nscene = [{tables}]\n[scenario]\ntitle = "A story"'
        path.write_text(text, encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty directory that is the working directory."""
    directory = tmp_path / "desk"
    directory.mkdir()
    monkeypatch.chdir(directory)
    monkeypatch.setenv("COLUMNS", "100")
    return directory


@pytest.fixture
def example_scenario_path(workspace):
    return Path(shutil.copy(games.SALT_CELLAR, workspace))


@pytest.fixture
def run_in_workspace(workspace, capsys):
    def run_with_answers(*arguments, typed=""):
        return games.run_command(
            capsys, *arguments, typed="".join(f"{answer}\n" for answer in typed.split())
        )

    return run_with_answers
