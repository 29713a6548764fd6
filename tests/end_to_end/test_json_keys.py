"""Each `--json` output has its documented keys with their types. Added keys are allowed."""

import pytest

from support import documented_keys
from support.cli_driver import capture_transcript, run_json_command
from support.documented_keys import build_risk_schema, build_save_schema, find_schema_errors
from support.rule_set_names import SAMPLE_RULE_SETS

parametrize_rule_set = pytest.mark.parametrize("rule_set", SAMPLE_RULE_SETS)


def assert_matches_schemas(value, *schemas):
    assert [error for schema in schemas for error in find_schema_errors(value, schema)] == []


@parametrize_rule_set
def test_exact_odds_keys(rule_set):
    result = run_json_command("odds", f"{rule_set}.party.toml", "terror:3", "--vs", "nausea:2")
    for version in (result, result["vs"]):
        schema = build_risk_schema(rule_set, can_die=False)
        assert_matches_schemas(version, schema, documented_keys.ODDS)
        assert version["exact"] and version["sources"] and version["horrors"]


@parametrize_rule_set
def test_sampled_odds_keys(rule_set):
    options = ("--foe", "ghoul", "--runs", 20)
    result = run_json_command("odds", f"{rule_set}.party.toml", "terror:3", *options)
    assert_matches_schemas(result, build_risk_schema(rule_set), documented_keys.ODDS_WITH_FIGHT)
    assert result["foes"] == {"ghoul": 1} and not result["exact"]


@parametrize_rule_set
def test_simulate_keys(rule_set):
    options = ("--party", f"{rule_set}.party.toml", "--runs", 50, "--jobs", 1, "--policy", "random")
    result = run_json_command("simulate", "ossuary.toml", *options)
    assert_matches_schemas(result, build_risk_schema(rule_set), documented_keys.SIMULATE)
    assert all(result[key] for key in ("endings", "choices", "fights", "sources", "examples"))


def test_check_keys():
    result = run_json_command("check", "invalid.toml", "missing.toml", exit_code=1)
    assert_matches_schemas(result, documented_keys.CHECK)
    assert result["problems"] and result["unread"]


@parametrize_rule_set
def test_saves_show_keys(rule_set):
    options = ("--party", f"{rule_set}.party.toml", "--seed", 1, "--save", "game")
    first_night = ["Perform the rites", "Bram", "Open the crypt", "Go home"]
    capture_transcript("play", "ossuary.toml", *options, answers=first_night)
    capture_transcript(
        "play", "ossuary.toml", "--save", "game", answers=["Rest for", "Take the lamp"]
    )
    result = run_json_command("saves", "show", "game")
    assert_matches_schemas(
        result,
        build_save_schema(rule_set),
        {"format": int, "members": [{"composure_chart": [documented_keys.NUMBER]}]},
    )
    assert all(result[key] for key in ("variables", "items", "departed", "endings"))
    assert any(member["history"] for member in result["members"])


@pytest.mark.parametrize(
    ("value", "expected_errors"),
    [
        ({"rows": [{"count": 1, "added": ""}]}, []),
        ({"rows": [{}]}, ["$.rows[0].count: missing"]),
        ({"rows": [{"count": True}]}, ["$.rows[0].count: expected <class 'int'>, got True"]),
    ],
)
def test_find_schema_errors(value, expected_errors):
    assert list(find_schema_errors(value, {"rows": [{"count": int}]})) == expected_errors
