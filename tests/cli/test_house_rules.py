"""`--set` in `odds`, `simulate` and `play`, and house rules in reports and the party schema."""

import json
import re

import pytest

from lychgate.campaign.party_lookup import load_party
from support.cli_driver import run_json_command
from support.games import run_command, write_scenario_file

TWO_HORRORS = """
[[horror]]
id = "h"
name = "H"
fear = "terror"
severity = 1
cosmic = true
[[horror]]
id = "i"
name = "I"
fear = "terror"
severity = 1
[[scene]]
id = "a"
do = [{ horror = "h" }, { horror = "i" }]
goto = "end"
"""


def write_party(directory, rules="sanity", member="", house_rules=""):
    path = directory / "us.party.toml"
    text = f'rules = "{rules}"\n[house_rules]\n{house_rules}\n[[member]]\nname = "Ann"\n{member}'
    path.write_text(text, "utf-8")
    return path


def get_figures(report):
    (member,) = report["members"]
    return member["chances"] | {"mean_loss": member.get("mean_loss")}


@pytest.mark.parametrize(
    ("assignment", "member", "horrors", "key", "expected"),
    [
        ("encounter_cap=false", "sanity = 0", "terror:1 terror:1", "mean_loss", 3),
        ("minimum_loss=1", "", "terror:3", "mean_loss", 11 / 20 * 3.5 + 9 / 20),
        ("shock_threshold=−2", "sanity = 0", "terror:3", "deep_shock", 5 / 6),
        ("shock_effect=FLEE", "sanity = -2", "terror:3", "flees", 1 / 2),
        ("shock_derangement=yes", "sanity = -6", "terror:3", "permanent_loss", 14 / 20),
        ("cosmic-permanent-loss=off", "", "terror:1+cosmic", "permanent_loss", 0),
        ("roll_under=true", "", "terror:3", "failed", 10 / 20),
    ],
)
def test_exact_odds_follow_set(tmp_path, assignment, member, horrors, key, expected):
    party = write_party(tmp_path, member=member)
    report = run_json_command("odds", party, *horrors.split(), "--vs", f"--set {assignment}")
    assert get_figures(report["vs"])[key] == pytest.approx(expected)
    assert get_figures(report)[key] != pytest.approx(expected)


@pytest.mark.parametrize(
    ("rules", "member", "house_rules"),
    [
        (
            "sanity",
            "sanity = 6",
            "encounter_cap = false\nminimum_loss = 1\nshock_threshold = 0\nshock_effect = 'flee'\n"
            "shock_derangement = true\ncosmic_permanent_loss = false\nroll_under = true",
        ),
        ("dread", "jaded = { terror = 1 }", "bennies = 0\nboxes = 1\njaded_skips_checks = false"),
    ],
    ids=["sanity", "dread"],
)
def test_simulator_matches_exact_odds(tmp_path, rules, member, house_rules):
    party = write_party(tmp_path, rules, member, house_rules)
    scenario = write_scenario_file(tmp_path, TWO_HORRORS)
    exact = run_json_command("odds", party, "terror:1+cosmic", "terror:1")
    sampled = run_json_command("simulate", scenario, "--party", party, "--jobs", 1)
    assert sampled["house_rules"] == exact["house_rules"] == load_party(party).house_rules
    for harm, probability in exact["party"].items():
        assert sampled["party"].get(harm, 0) == pytest.approx(probability, abs=0.02), harm


def test_versions_inherit_the_keys_that_they_declare(tmp_path, capsys):
    party = write_party(tmp_path, house_rules="roll_under = true")
    arguments = ["odds", party, "terror:1", "--set", "minimum_loss=1"]
    arguments += ["--vs", "--set roll_under=false --set recovery=full"]
    arguments += ["--vs", "--party watch-dread"]
    assert [report["house_rules"] for report in run_json_command(*arguments)["versions"]] == [
        {"minimum_loss": 1, "roll_under": True},
        {"minimum_loss": 1, "recovery": "full"},
        {},
    ]
    output = run_command(capsys, *arguments).stdout
    assert "House rules: minimum_loss=1, recovery=full\n" in output
    assert "House rules: none\n" in output


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--set", "boxes=4"], 'sanity has no house rule "boxes". It belongs to dread.'),
        (["--set", "recovry=full"], 'Did you mean "recovery"?'),
        (["--set", "roll_under"], "roll_under needs a value"),
        (["--set", "minimum_loss=11"], "minimum_loss must be a whole number from 0 to 10"),
        (["--set", "recovery=full", "--set", "recovery=paid"], "recovery is given twice"),
        (["--vs", "--set roll_under=2"], "In --vs: --set: roll_under must be false or true"),
    ],
)
def test_invalid_set_is_a_usage_error(capsys, options, expected):
    result = run_command(capsys, "odds", "watch-sanity", "terror:1", *options)
    assert result.exit_code == 2 and expected in result.stderr


def test_set_that_invalidates_a_sheet_is_refused(tmp_path, capsys):
    party = write_party(tmp_path, "dread", "distress = { regret = 3 }")
    result = run_command(capsys, "odds", party, "terror:1", "--set", "boxes=2")
    assert result.exit_code and "Ann's sheet: distress.regret is 3" in result.stderr


def test_simulation_reports_and_replay_command_state_house_rules(tmp_path, capsys):
    scenario, page = write_scenario_file(tmp_path, TWO_HORRORS), tmp_path / "report.html"
    options = ["--runs", 200, "--jobs", 1, "--set", "roll_under=true", "--html", page]
    output = run_command(capsys, "simulate", scenario, *options).stdout
    assert "House rules: roll_under=true" in output and "--set roll_under=true" in output
    assert "House rules: roll_under=true" in page.read_text("utf-8")


def test_campaign_simulation_applies_recovery_between_nights(tmp_path, capsys):
    for name in ("one", "two"):
        write_scenario_file(tmp_path, "", name)
    (campaign := tmp_path / "campaign.toml").write_text(
        '[campaign]\ntitle = "Two nights"\nnights = ["one.toml", "two.toml"]\n', "utf-8"
    )
    party = write_party(tmp_path, member="sanity = -5")
    arguments = ["simulate", campaign, "--party", party, "--runs", 10, "--jobs", 1]
    arguments += ["--set", "recovery=full"]
    report = run_json_command(*arguments)
    assert [night["composure"] for night in report["nights"]] == [0, 100]
    assert report["house_rules"] == {"recovery": "full"}
    assert "House rules: recovery=full" in run_command(capsys, *arguments).stdout


def test_play_sets_house_rules_only_in_a_new_game(tmp_path, capsys):
    arguments = ["play", write_scenario_file(tmp_path, ""), "--plain", "--rules", "dread"]
    first = run_command(capsys, *arguments, "--save", "s", "--set", "bennies=5")
    assert "House rules: bennies=5" in first.stderr
    resumed = run_command(capsys, *arguments, "--save", "s", "--set", "bennies=1")
    assert resumed.exit_code == 2 and "--set needs a new game" in resumed.stderr
    assert load_party("s").house_rules == {"bennies": 5}
    file = tmp_path / "story.test.toml"
    recorded = run_command(capsys, *arguments, "--record", file, "--set", "bennies=1")
    assert recorded.exit_code == 2 and "[house_rules]" in recorded.stderr


def test_narration_counts_the_boxes_of_the_house_rule(tmp_path, capsys):
    party = write_party(tmp_path, "dread", 'spirit = "d4"', "boxes = 5\nbennies = 0")
    arguments = ["play", write_scenario_file(tmp_path, TWO_HORRORS), "--party", party]
    output = run_command(capsys, *arguments, "--policy", "random", "--seed", 1).stdout
    assert re.search(r"Terror (Distress )?1 of 5", output)


def test_party_schema_describes_house_rules(capsys):
    schema = json.loads(run_command(capsys, "schema", "--party", "dread").stdout)
    boxes = schema["properties"]["house_rules"]["properties"]["boxes"]
    assert (boxes["minimum"], boxes["maximum"], boxes["default"]) == (1, 5, 3)
