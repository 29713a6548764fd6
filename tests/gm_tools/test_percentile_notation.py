"""The `pass/fail` short form in `odds`, and what d100 input gets under another rule set."""

import pytest


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("0/1d6", ["terror:3+loss=0/1d6"]),
        ("regret:1/1D8+weird@Bart", ["regret:4+weird+loss=1/1d8@Bart"]),
        ("1/1d4+1", ["terror:3+loss=1/1d4+1"]),
        ("0/1d2, 1/1d10", ["terror:1+loss=0/1d2", "terror:5+loss=1/1d10"]),
    ],
)
def test_short_form_expands_to_severity_and_loss(run_json_report, argument, expected):
    assert run_json_report("odds", "watch-percentile", argument)["horrors"] == expected


@pytest.mark.parametrize(
    ("rules", "argument", "expected"),
    [
        ("sanity", "0/1d6", "That is for percentile, and this party plays under sanity"),
        ("dread", "terror:1/1d8", "That is for percentile,"),
        ("stability", "terror:3+loss=1/1d8", "That is for percentile,"),
        ("percentile", "terror:3+loss=4", "That is for sanity or stability,"),
        ("percentile", "0/1d6+loss=1/1d8", "more than one loss"),
        ("percentile", "0/2d100", "from 0 to 100"),
    ],
)
def test_unusable_loss_is_explained(run_cli, rules, argument, expected):
    result = run_cli("odds", f"watch-{rules}", argument)
    assert result.exit_code == 2 and expected in " ".join(result.stderr.split())


@pytest.mark.parametrize("keys", ["sanity = 65", "sanity = 65, power = 60"])
def test_percentile_sheet_under_sanity_names_percentile(run_cli, write_party, keys):
    result = run_cli("odds", write_party("sanity", f'name = "Ann", {keys}'), "terror:1")
    assert 'type rules = "percentile"' in result.stderr
