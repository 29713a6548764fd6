"""Tests body and mind grades, minimum grades, and the handling of unfinished runs."""

import pytest
from msgspec.structs import asdict, replace

from lychgate.campaign.party_lookup import load_party
from lychgate.gm_tools.encounter import Encounter, HorrorSpec
from lychgate.gm_tools.encounter_odds import compute_odds
from lychgate.gm_tools.lab.advice import OddsCalculator, search_for_advice
from lychgate.gm_tools.lab.experiment import Experiment
from lychgate.gm_tools.reports.odds_report import rate_odds
from lychgate.gm_tools.risk_rating import rate_risks
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.loader import load_scenario
from lychgate.simulation import monte_carlo
from lychgate.simulation.results import SimulationJob

STURDY_MEMBERS = [f'name = "{name}", level = 3, wisdom = 10' for name in "ABC"]
RETAINER = 'name = "Porter", retainer = true, wisdom = 3'
LOCKED_HUB = """id = "hub", choice = [{ text = "Search", do = [{ set = "%s" }] }, \
{ text = "Leave", if = "n >= %d", goto = "end" }]"""
VARIABLES = "vars = { n = 0 }"


@pytest.fixture
def harmless_risks():
    return compute_odds(load_party("watch-sanity"), Encounter((HorrorSpec("terror", 1),))).risks


@pytest.mark.parametrize(
    ("win_probability", "expected"),
    [(0.5, "Gentle"), (0.49, "Dangerous"), (0.1, "Dangerous"), (0.09, "Brutal"), (0, "Brutal")],
)
def test_low_win_probability_sets_minimum_body_grade(harmless_risks, win_probability, expected):
    verdict = rate_risks(harmless_risks, sampled=True, win_probability=win_probability)
    assert (verdict.grade, verdict.body.grade, verdict.body.probability) == (expected, expected, 0)
    assert verdict.meets_target(0.1) == (expected == "Gentle")
    assert verdict.meets_target(0.3) == (expected != "Brutal")


@pytest.mark.parametrize(
    ("body", "mind", "unfinished_share", "expected"),
    [
        (0.05, 0.4, 0, "Brutal"),
        (0.7, 0, 0, "Overwhelming"),
        (0.05, 0, 0.01, "Tense"),
        (0, 0, 0.45, None),
        (0.9, 0, 1, None),
    ],
)
def test_grade_is_the_worse_rating_unless_unfinished_runs_could_change_it(
    harmless_risks, body, mind, unfinished_share, expected
):
    party_risk = replace(
        harmless_risks.party_events, body_harm=body, player_death=body, mind_harm=mind
    )
    risks = replace(harmless_risks, party_events=party_risk)
    assert rate_risks(risks, sampled=True, unfinished_share=unfinished_share).grade == expected


def test_lost_fight_counts_toward_body_probability(run_json_report, write_party):
    result = run_json_report(
        "odds", write_party("sanity", *STURDY_MEMBERS), "--foe", "ghoul:8", "--runs", 200
    )
    body = result["verdict"]["body"]
    assert body["chance"] >= result["fight"]["lost"] > result["dies_or_breaks"] + 0.1
    assert result["verdict"]["grade"] == body["grade"] in ("Brutal", "Overwhelming")


def test_lab_advice_rejects_a_fight_that_is_usually_lost(write_party):
    party = load_party(write_party("sanity", *STURDY_MEMBERS)).copy_for_new_run()
    experiment, calculator = (
        Experiment("us", party, Encounter((), (("ghoul", 8),))),
        OddsCalculator(),
    )
    *_, advice = search_for_advice(experiment, "ghoul", 0.1, calculator)
    advised = calculator(advice.experiment)
    assert advised.fight["lost"] <= 0.1 and advised.fight["won"] >= 0.5
    assert rate_odds(advised).grade in ("Gentle", "Tense")


@pytest.mark.parametrize("horrors", [["terror:1+cosmic"], ["terror:5"] * 8])
def test_probable_lesser_harm_is_tense(run_json_report, write_party, horrors):
    verdict = run_json_report("odds", write_party("sanity", *STURDY_MEMBERS), *horrors)["verdict"]
    assert (verdict["grade"], verdict["mind"]) == ("Tense", {"grade": "Tense", "chance": 0})


def test_retainers_are_reported_but_not_graded(run_json_report, write_party):
    result = run_json_report(
        "odds", write_party("sanity", STURDY_MEMBERS[0], RETAINER), "terror:5", "trauma:5"
    )
    assert result["verdict"]["grade"] == "Gentle"
    assert result["dies_or_breaks"] >= result["verdict"]["retainers"]["chance"] > 0.3
    assert "Retainers, not graded" in result["verdict"]["words"]


@pytest.mark.parametrize(
    ("rules", "sheet"), [("sanity", "wisdom = 3, permanent_sanity = 1"), ("dread", 'spirit = "d4"')]
)
def test_exact_party_risk_matches_simulation(write_party, rules, sheet):
    party = load_party(write_party(rules, f'name = "A", {sheet}', 'name = "B", retainer = true'))
    encounter = Encounter((HorrorSpec("terror", 5, cosmic=True), HorrorSpec("trauma", 5)))
    autoplay = Autoplay(strategy_names={"benny": "never"})
    exact = compute_odds(party, encounter, autoplay).risks.party_events
    job = SimulationJob(encounter.build_scenario(), party, autoplay, runs=40_000)
    sampled = monte_carlo.run_simulation(job).risks.party_events
    assert exact.body_harm > exact.player_death + 0.01
    assert asdict(sampled) == pytest.approx(asdict(exact), abs=0.008)


def test_default_policy_is_cautious(run_json_report, write_scenario):
    assert (
        run_json_report("simulate", write_scenario(), "--runs", 1)["policy"]["name"] == "cautious"
    )
    assert run_json_report("odds", "watch-dread", "terror:1")["policy"]["name"] == "cautious"


def test_story_that_cannot_end_stops_early_without_a_grade(run_json_report, write_scenario):
    path = write_scenario(LOCKED_HUB % ("n = roll('1d2')", 3), before=VARIABLES)
    result = run_json_report("simulate", path, "--runs", 200_000, "--jobs", 1)
    assert result["runs"] < 200_000 and not result["interrupted"]
    assert [stuck["trouble"] for stuck in result["stuck"]] == ["unfinished"]
    assert result["verdict"]["grade"] is result["verdict"]["body"]["grade"] is None
    assert "cannot end" in result["verdict"]["words"]


@pytest.mark.parametrize(("step", "goal"), [("n += 1", 250), ("n = roll('1d60')", 60)])
def test_long_story_that_can_end_is_played_in_full(write_scenario, step, goal):
    scenario = load_scenario(write_scenario(LOCKED_HUB % (step, goal), before=VARIABLES))
    simulation = monte_carlo.run_simulation(
        SimulationJob(scenario, load_party("watch-sanity"), runs=1_000)
    )
    assert (simulation.runs, simulation.endings) == (1_000, {"end": 1})


def test_interrupt_in_first_batch_reports_a_small_sample(
    run_json_report, write_scenario, monkeypatch
):
    def interrupt_batch(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(monte_carlo._Worker, "run_batch", interrupt_batch)
    result = run_json_report(
        "simulate", write_scenario(LOCKED_HUB % ("n += 1", 10**6), before=VARIABLES)
    )
    assert (result["interrupted"], result["runs"], result["unfinished"]) == (True, 200, 1)
    assert "cannot end" not in result["verdict"]["words"]


def test_loop_that_ends_by_accumulated_harm_is_played_in_full(write_scenario):
    loop = 'id = "pit", choice = [{ text = "Climb", do = [{ harm = 1 }] }]'
    party = load_party("investigator-sanity")
    party.members[0].hit_points = 999
    simulation = monte_carlo.run_simulation(
        SimulationJob(load_scenario(write_scenario(loop)), party, runs=1_000)
    )
    assert (simulation.runs, simulation.outcomes["defeat"]) == (1_000, 1)
