"""A rule set's own numbers for a horror, in `odds` and the lab."""

import shlex

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.gm_tools.encounter_arguments import parse_encounter
from lychgate.gm_tools.lab.experiment import Experiment
from lychgate.gm_tools.lab.export import build_playable_scenario
from support.app_driver import run_app


def build_experiment(rules, horror):
    party = load_party(f"watch-{rules}").copy_for_new_run()
    return Experiment(f"watch-{rules}", party, parse_encounter([horror], [], party))


@pytest.mark.parametrize(
    ("rules", "horror", "equivalent"),
    [
        ("sanity", "terror:1+loss=1d8", "terror:4"),
        ("sanity", "terror:1+LOSS = 1d6+d6", "terror:3+weird"),
        ("dread", "terror:1+penalty=2", "terror:4"),
        ("dread", "terror:1@Bart+penalty=2+unusual", "terror:3+weird@Bart"),
    ],
)
def test_key_replaces_the_number_from_severity(run_json_report, rules, horror, equivalent):
    actual, expected, unchanged = (
        run_json_report("odds", f"watch-{rules}", text)["party"]
        for text in (horror, equivalent, "terror:1")
    )
    assert actual == pytest.approx(expected) != unchanged


@pytest.mark.parametrize(
    ("rules", "horror", "expected"),
    [
        ("dread", "terror:3+penalty=11", '"penalty" cannot be 11: the limit is 0 to 10'),
        ("dread", "terror:3+penalty=1+penalty=2", "more than one +penalty"),
        ("dread", "terror:3+penalti=1", 'Did you mean "penalty"?'),
        ("sanity", "terror:3+penalty=2", "That is for dread, and this party plays under sanity"),
        ("sanity", "terror:3+loss", "+loss needs a value"),
        ("sanity", "terror:3+loss=lots", '"lots" is not dice'),
    ],
)
def test_invalid_key_or_value_is_explained(run_cli, rules, horror, expected):
    result = run_cli("odds", f"watch-{rules}", horror)
    assert result.exit_code == 2 and expected in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("rules", "horror"),
    [("sanity", "terror:1+weird+loss=1d6+2@Bart"), ("dread", "regret:2+penalty=0+unusual=true")],
)
def test_lab_command_and_export_keep_the_table(rules, horror):
    experiment = build_experiment(rules, horror)
    assert shlex.split(experiment.format_command())[-1] == horror
    [exported] = build_playable_scenario(experiment).horrors.values()
    assert exported.stats == experiment.encounter.horror_specs[0].stats != ()


def test_lab_clears_the_table_for_another_severity_or_rule_set():
    experiment = build_experiment("sanity", "terror:2+loss=9")
    changes = [
        experiment.with_level(0, 2),
        experiment.with_party("", load_party("survey-sanity")),
        experiment.with_level(0, 3),
        experiment.with_party("", load_party("watch-dread")),
    ]
    expected = ["terror:2+loss=9", "terror:2+loss=9", "terror:3", "terror:2"]
    assert [str(changed.encounter) for changed in changes] == expected


async def test_lab_takes_a_typed_table():
    async with run_app() as driver:
        await driver.press_keys("e", "enter")
        await driver.select_item("Own numbers")
        await driver.press_keys(*"loss=x", "enter")
        assert "is not dice" in driver.screen_text
        await driver.press_keys("backspace", "7", "enter")
        assert "odds watch-sanity terror:3+loss=7" in driver.screen_text
