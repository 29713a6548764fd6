"""A rule set with its own decision gets every interface with no edit to the engine.

File schemas are built from the registry at import time, so these cases run in a child pytest that
registers `support.toy_rule_set` first. The child also runs the conformance suite on it.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.rule_sets.registry import RULE_SETS
from support.app_driver import run_app, start_session

TESTS_DIRECTORY = Path(__file__).parents[1]
CHECK_SCENE = """id = "a", choice = [
    { text = "Climb", test = { trait = "agility", who = "leader", success = "end", failure = "a" } }
]"""

if "toy" not in RULE_SETS:

    def test_toy_cases_and_conformance_pass_in_a_child_process():
        paths = [__file__, Path(__file__).with_name("test_conformance.py")]
        result = subprocess.run(
            [sys.executable, "-m", "pytest", "-p", "support.toy_rule_set", "-k", "toy", *paths],
            env=os.environ | {"PYTHONPATH": str(TESTS_DIRECTORY), "PYTEST_ADDOPTS": "-v"},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        assert "test_flag_changes_exact_odds" in result.stdout and "[toy] PASSED" in result.stdout

else:

    @pytest.mark.parametrize(("strategy", "expected"), [("never", 1 / 2), ("always", 1 / 6)])
    def test_flag_changes_exact_odds(run_json_report, strategy, expected):
        report = run_json_report("odds", "watch-toy", "terror:1", "--brace", strategy)
        with_grit, without_grit = (member["chances"]["failed"] for member in report["members"])
        assert (with_grit, without_grit) == pytest.approx((expected, 1 / 2))
        assert report["policy"]["brace"] == strategy

    def test_report_states_the_strategy(run_cli):
        output = run_cli("odds", "watch-toy", "terror:1", "--brace", "always").stdout
        assert "Everyone braces (--brace always)." in " ".join(output.split())

    def test_flag_is_accepted_under_another_rule_set(run_json_report):
        report = run_json_report("odds", "watch-sanity", "terror:1", "--brace", "always")
        assert report["warnings"] == ["--brace has no effect under Old-school Sanity."]

    @pytest.mark.parametrize(("strategy", "expected"), [("never", 2), ("always", 4 / 3)])
    def test_flag_changes_simulation(run_json_report, write_scenario, strategy, expected):
        options = ("--rules", "toy", "--brace", strategy, "--runs", 40_000, "--jobs", 1)
        report = run_json_report("simulate", write_scenario(CHECK_SCENE), *options)
        assert report["choices"][0]["times"] == pytest.approx(expected, abs=0.03)

    @pytest.mark.parametrize(("strategy", "expected"), [("never", "50%"), ("always", "83%")])
    def test_odds_on_a_choice_follow_the_default_answer(
        run_cli, write_scenario, strategy, expected
    ):
        path = write_scenario(CHECK_SCENE)
        assert expected in run_cli("play", path, "--rules", "toy", "--brace", strategy).stdout

    def test_scenario_with_its_own_foes_gets_no_warning(run_cli):
        assert run_cli("check", "ghoul-vigil").stdout == "No problems found.\n"

    async def test_options_screen_has_a_row_that_sets_the_default_answer(write_scenario):
        session = start_session(write_scenario(CHECK_SCENE), load_party("watch-toy"))
        async with run_app(session) as driver:
            await driver.press_keys("o")
            await driver.select_item("Bracing")
            await driver.press_keys("right", "escape")
            assert session.settings.default_answers == {"brace": "always"}
            assert "83%" in driver.screen_text
