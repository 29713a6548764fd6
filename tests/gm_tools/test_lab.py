"""Tests the lab's logic (command, advice search, export) and the scenario danger summary."""

import io
import shlex
from pathlib import Path

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.errors import LychgateError
from lychgate.gm_tools.encounter import Encounter, HorrorSpec
from lychgate.gm_tools.lab.advice import OddsCalculator, search_for_advice
from lychgate.gm_tools.lab.experiment import Experiment
from lychgate.gm_tools.lab.export import export_scenario
from lychgate.gm_tools.reports.odds_report import rate_odds
from lychgate.gm_tools.scenario_danger import describe_danger
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.loader import load_scenario


def build_experiment(*specs, foes=(), party="watch-sanity", **autoplay_options):
    loaded_party = load_party(party).copy_for_new_run()
    return Experiment(
        str(party), loaded_party, Encounter(specs, foes), Autoplay(**autoplay_options)
    )


def get_advice(experiment, parameter, target):
    *_, advice = search_for_advice(experiment, parameter, target, OddsCalculator())
    return advice


def get_max_risk(experiment):
    verdict = rate_odds(OddsCalculator()(experiment))
    return max(verdict.body.probability, verdict.mind.probability)


@pytest.mark.parametrize(
    "experiment",
    [
        build_experiment(
            HorrorSpec("regret", 5, True, True, "Squire Deegan"), HorrorSpec("terror", 2)
        ),
        build_experiment(
            HorrorSpec("terror", 5),
            party="watch-dread",
            strategy_names={"benny": "never", "jaded": "never"},
        ),
        build_experiment(foes=(("ghoul", 2), ("zombie", 1)), name="reckless"),
    ],
)
def test_formatted_command_reproduces_lab_odds(experiment, run_json_report):
    assert (
        run_json_report(*shlex.split(experiment.format_command())[1:])["dies_or_breaks"]
        == OddsCalculator()(experiment).risks.get_any_member_probability()
        > 0
    )


@pytest.mark.parametrize(
    ("experiment", "parameter"),
    [
        (build_experiment(HorrorSpec("terror", 5), party="watch-dread"), 0),
        (build_experiment(foes=(("ghoul", 9),), name="reckless"), "ghoul"),
    ],
)
def test_advice_is_highest_level_that_meets_target(experiment, parameter):
    target = get_max_risk(experiment.with_level(parameter, 3)) - 1e-6
    advised = get_advice(experiment, parameter, target).experiment
    assert get_max_risk(advised) <= target < get_max_risk(advised.with_level_offset(parameter, 1))
    assert get_advice(advised, parameter, target).experiment is None


def test_advice_falls_back_to_other_parameter_then_removal_then_failure():
    experiment = build_experiment(
        HorrorSpec("terror", 1), foes=(("barrow-wight", 8),), name="reckless"
    )
    target = get_max_risk(experiment.with_level("barrow-wight", 1))
    assert get_advice(experiment, 0, target).experiment == experiment.with_level("barrow-wight", 1)
    no_fight = experiment.with_level("barrow-wight", 0)
    assert get_advice(experiment, 0, get_max_risk(no_fight)).experiment == no_fight
    failed_advice = get_advice(
        build_experiment(*[HorrorSpec("terror", 5)] * 3, party="watch-dread"), 0, 0.001
    )
    assert failed_advice.experiment is None and "No single change" in failed_advice.text


def test_with_party_clears_unknown_witnesses():
    experiment = build_experiment(HorrorSpec("terror", 1, witness="Bart"))
    assert "@Bart" in experiment.with_party("w", load_party("watch-dread")).format_command()
    assert "@" not in experiment.with_party("s", load_party("survey-dread")).format_command()


@pytest.mark.parametrize("foes", [(), (("ghoul", 2), ("cultist", 1))])
def test_export_passes_check_and_has_same_odds(
    foes, write_party, run_json_report, run_cli, tmp_path
):
    name = 'O\'Neil \\ "{x}"'
    party_path = write_party("sanity", 'name = "Ann"', """name = "O'Neil \\\\ \\"{x}\\"" """)
    specs = HorrorSpec("terror", 5, True, True, name), HorrorSpec("nausea", 1, witness=name)
    experiment = build_experiment(*specs, foes=foes, party=party_path)
    path = export_scenario(experiment, tmp_path / "mine")
    assert run_cli("check", path) == (0, "No problems found.\n", "")
    simulated_members = run_json_report("simulate", path, "--party", party_path, "--runs", 1000)[
        "members"
    ]
    for simulated, computed in zip(
        simulated_members, OddsCalculator()(experiment).risks.members, strict=True
    ):
        assert simulated["chances"]["failed"] == pytest.approx(
            computed.probabilities["failed"], abs=0.05
        )
        assert simulated["dies_or_breaks"] == pytest.approx(computed.dies_or_breaks, abs=0.05)


def test_export_rejects_existing_or_reserved_path(tmp_path):
    (tmp_path / "mine.toml").write_text("mine")
    for name in ("mine", "mine.toml", "us.party.toml"):
        with pytest.raises(LychgateError, match="Choose another"):
            export_scenario(build_experiment(HorrorSpec("terror", 1)), Path(tmp_path, name))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_danger_summary_uses_cautious_policy_and_omits_scene_names(write_scenario, run_json_report):
    path = write_scenario(
        'id = "a", choice = [{ text = "Safe", risk = "low", goto = "end" }, '
        '{ text = "Pit", risk = "high", do = [{ kill = "random" }], goto = "end" }]'
    )
    probability = run_json_report("simulate", path, "--runs", 500)["verdict"]["body"]["chance"]
    assert describe_danger(load_scenario(path), load_party("watch-sanity")) == (
        f"Tense. Risk to body {probability:.0%}, mind 0%, in 500 trial nights, played cautiously."
    )


def test_danger_summary_reports_unfinished_runs(write_scenario):
    path = write_scenario(
        'id = "a", choice = [{ text = "On", if = "party.size > 9", goto = "end" }]'
    )
    assert "No grade. No run reached an ending." in describe_danger(
        load_scenario(path), load_party("watch-dread")
    )


def test_plain_mode_lists_danger_of_next_scenarios(write_scenario, run_cli, monkeypatch):
    monkeypatch.setattr("lychgate.resources.list_scenario_ids", lambda: ["ghoul-vigil"])
    run_cli("play", write_scenario(), "--policy", "random", "--save", "s")
    monkeypatch.setattr("lychgate.ui.plain.game.PlainGame.play_stage", lambda game: None)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    _, stdout, _ = run_cli("play", "--plain", "--save", "s")
    assert describe_danger(load_scenario("ghoul-vigil"), load_party("s")) in " ".join(
        stdout.split()
    )


def test_reused_tables_give_the_same_odds_as_new_ones():
    calculator = OddsCalculator()
    rough, _ = calculator.refine_odds(build_experiment(foes=(("zombie", 2),)))
    experiment = build_experiment(foes=(("ghoul", 3),))
    assert calculator(experiment) == OddsCalculator()(experiment)
    assert [odds.runs for odds in (rough, *calculator.refine_odds(experiment))] == [100, 1_000]
