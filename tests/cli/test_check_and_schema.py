"""Output and exit status of `lychgate check` and `lychgate schema`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from lychgate import resources
from support.rule_set_names import SAMPLE_RULE_SETS

EXAMPLES_DIRECTORY = Path(__file__).parents[1] / "data" / "examples"


@pytest.fixture
def run_in_examples(tmp_path, monkeypatch, run_cli):
    shutil.copytree(EXAMPLES_DIRECTORY, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return run_cli


def replace_in_file(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new, 1), encoding="utf-8")


def test_valid_files_of_each_type_pass(run_in_examples):
    files = [
        "salt-cellar.toml",
        "crew-dread.toml",
        "crew-sanity.toml",
        resources.DEFAULT_SCENARIO_ID,
    ]
    assert run_in_examples("check", *files) == (0, "No problems found.\n", "")


def test_warnings_without_errors_exit_0(run_in_examples):
    replace_in_file("salt-cellar.toml", "candles = 2", "candles = 2\nspare = 1")
    exit_code, stdout, _ = run_in_examples("check", "salt-cellar.toml")
    assert exit_code == 0
    assert stdout.startswith("salt-cellar.toml:10:1: warning W605: ")


def test_json_output_lists_diagnostics(run_in_examples):
    replace_in_file("salt-cellar.toml", 'goto = "named"', 'goto = "namd"')
    exit_code, stdout, _ = run_in_examples("check", "--json", "salt-cellar.toml")
    report = json.loads(stdout)
    assert (exit_code, report["errors"], report["warnings"]) == (1, 1, 0)
    assert report["problems"] == [
        {
            "path": "salt-cellar.toml",
            "line": 111,
            "column": 8,
            "severity": "error",
            "code": "E301",
            "message": 'there is no scene called "namd"',
            "fix": 'Did you mean "named"?',
            "source": 'goto = "namd"',
        }
    ]


def test_missing_path_does_not_stop_other_checks(run_in_examples):
    replace_in_file("crew-dread.toml", '"d8"', '"d7"')
    exit_code, stdout, stderr = run_in_examples("check", "nothing.toml", "crew-dread.toml")
    assert exit_code == 1
    assert "nothing.toml" in stderr
    assert stdout.startswith("crew-dread.toml:8:10: error E207: ")


def test_party_referenced_by_scenario_is_checked(run_in_examples):
    replace_in_file("crew-dread.toml", '"d8"', '"d7"')
    replace_in_file("salt-cellar.toml", "[vars]", 'party = { dread = "crew-dread.toml" }\n[vars]')
    exit_code, stdout, _ = run_in_examples("check", "salt-cellar.toml")
    assert exit_code == 1
    assert "crew-dread.toml:8:10: error E207: " in stdout


def iter_object_schemas(schema):
    if isinstance(schema, dict) and "properties" in schema:
        yield schema
    for part in schema.values() if isinstance(schema, dict) else schema:
        if isinstance(part, dict | list):
            yield from iter_object_schemas(part)


def test_scenario_schema_describes_each_key_and_requires_none(run_in_examples):
    schema = json.loads(run_in_examples("schema")[1])
    keys = [key for table in iter_object_schemas(schema) for key in table["properties"].values()]
    assert len(keys) > 100
    assert all(key["description"] for key in keys)
    assert "required" not in schema
    enum_schema, any_case = schema["properties"]["horror"]["items"]["properties"]["fear"]["anyOf"]
    assert "terror" in enum_schema["enum"]
    assert re.search(any_case["pattern"], "Terror")
    assert not re.search(any_case["pattern"], "terrors")


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
def test_party_schema_requires_member_name(run_in_examples, rules):
    schema = json.loads(run_in_examples("schema", "--party", rules)[1])
    assert "name" in schema["properties"]["member"]["items"]["required"]
