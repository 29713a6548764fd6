"""Compares the output of `odds`, `simulate`, `check`, `test` and `map` with golden files."""

import pytest

from support.cli_driver import (
    assert_matches_golden,
    capture_transcript,
    run_json_command,
)
from support.rule_set_names import SAMPLE_RULE_SETS

COMMAND_LINES = {
    "odds-exact": "odds {party} nausea:2 terror:4+weird regret:1@Bram --policy cautious",
    "odds-fight": "odds {party} terror:2 --foe ghoul:2 --runs 100 --seed 5 --policy cautious",
    "simulate": "simulate ossuary.toml --party {party} --runs 200 --seed 5 --jobs 1 "
    "--policy random",
}


def build_arguments(name, rule_set):
    return COMMAND_LINES[name].format(party=f"{rule_set}.party.toml").split()


def format_numbers(value, path=""):
    """Yield one line for each number in `value`, with keys sorted and floats to 9 decimals."""
    if isinstance(value, dict | list):
        for key, child in sorted(value.items()) if isinstance(value, dict) else enumerate(value):
            yield from format_numbers(child, f"{path}/{key}")
    elif type(value) in (int, float):
        yield f"{path} {value:.9f}".rstrip("0").rstrip(".") + "\n"


@pytest.mark.parametrize("rule_set", SAMPLE_RULE_SETS)
@pytest.mark.parametrize("name", COMMAND_LINES)
def test_risk_report(name, rule_set):
    assert_matches_golden(
        f"{name}-{rule_set}", capture_transcript(*build_arguments(name, rule_set))
    )


@pytest.mark.parametrize("rule_set", SAMPLE_RULE_SETS)
@pytest.mark.parametrize("name", COMMAND_LINES)
def test_risk_numbers(name, rule_set):
    result = run_json_command(*build_arguments(name, rule_set))
    assert_matches_golden(f"{name}-{rule_set}-numbers", "".join(format_numbers(result)))


@pytest.mark.parametrize("rule_set", SAMPLE_RULE_SETS)
def test_odds_comparison_report(rule_set):
    arguments = (f"{rule_set}.party.toml", "terror:5", "--vs", "terror:2", "--policy", "cautious")
    assert_matches_golden(f"odds-vs-{rule_set}", capture_transcript("odds", *arguments))


def test_check_report():
    output = capture_transcript("check", "ossuary.toml")
    output += capture_transcript("check", "invalid.toml", exit_code=1)
    assert_matches_golden("check", output)


def test_playthrough_report():
    assert_matches_golden("test", capture_transcript("test", "ossuary.toml", exit_code=1))


@pytest.mark.parametrize("map_format", ["text", "mermaid", "dot"])
def test_map(map_format):
    output = capture_transcript("map", "ossuary.toml", "--format", map_format)
    assert_matches_golden(f"map-{map_format}", output)
