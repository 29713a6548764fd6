"""Runs each case in `support.equivalence` on both the scalar and the batch interpreter."""

from collections import Counter

import pytest
from msgspec.structs import replace

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import STUCK_REASON_DESCRIPTIONS
from support.equivalence import (
    companion_cases,
    fight_cases,
    fight_story_cases,
    flow_cases,
    language_cases,
    party_action_cases,
    party_cases,
    response_cases,
    trigger_cases,
)
from support.equivalence.measurement import (
    STUCK_PATTERNS,
    compute_tolerance,
    enumerate_scalar_runs,
    find_mismatches,
    sample_scalar_runs,
    sample_simulator,
)

ENUMERATED_CASES = [
    *flow_cases.CASES,
    *party_cases.CASES,
    *trigger_cases.CASES,
    *companion_cases.CASES,
    *party_action_cases.CASES,
    *response_cases.CASES,
    *language_cases.CASES,
]
CERTAIN_RUN_COUNT = 20
RANDOM_RUN_COUNT = 100_000  # detects an error of 0.8 percentage points in any probability
FIGHT_SCALAR_RUN_COUNT = 60
FIGHT_SIMULATOR_RUN_COUNT = 1_500


def parametrize_cases(cases):
    parameters = [
        pytest.param(case, rule_set, id=f"{case.name}-{rule_set}")
        for case in cases
        for rule_set in case.rule_sets
    ]
    return pytest.mark.parametrize(("case", "rule_set"), parameters)


def get_expected_means(case):
    probe_ids = case.get_probe_scene_ids()
    return {
        f"scene {probe_ids[metric]}" if metric in probe_ids else metric: mean
        for metric, mean in case.expected.items()
    }


@parametrize_cases(ENUMERATED_CASES)
def test_story_flow_has_expected_distribution(case, rule_set, tmp_path):
    job, expected = case.build_job(rule_set, tmp_path), get_expected_means(case)
    exact = enumerate_scalar_runs(job)
    # The scalar interpreter rounds policy weights to one part in a million.
    assert find_mismatches(expected, exact.means, dict.fromkeys(expected, 1e-6)) == {}, "scalar"

    run_count = RANDOM_RUN_COUNT if sum(exact.variances.values()) > 1e-12 else CERTAIN_RUN_COUNT
    simulated = sample_simulator(job, run_count)
    tolerances = {
        metric: compute_tolerance(exact.variances[metric], run_count)
        for metric in exact.means.keys() | simulated.keys()
    }
    assert find_mismatches(exact.means, simulated, tolerances) == {}, "batch"


@parametrize_cases(response_cases.DRAWN_RESPONSE_CASES)
def test_each_response_has_expected_effect(case, rule_set, tmp_path, monkeypatch):
    resolve_horror = staticmethod(response_cases.draw_any_response)
    monkeypatch.setattr(type(RULE_SETS[rule_set]), "resolve_horror", resolve_horror)
    test_story_flow_has_expected_distribution(case, rule_set, tmp_path)


@parametrize_cases([*fight_cases.DERIVED_CASES, *fight_story_cases.DERIVED_CASES])
@pytest.mark.parametrize("interpreter", ["scalar", "batch"])
def test_fight_has_expected_probabilities(case, rule_set, interpreter, tmp_path):
    job, expected = case.build_job(rule_set, tmp_path), get_expected_means(case)
    is_certain = set(expected.values()) <= {0, 1}
    if interpreter == "scalar":
        run_count = CERTAIN_RUN_COUNT if is_certain else FIGHT_SCALAR_RUN_COUNT
        actual = sample_scalar_runs(job, run_count).means
    else:
        run_count = 5 * CERTAIN_RUN_COUNT if is_certain else FIGHT_SIMULATOR_RUN_COUNT
        actual = sample_simulator(job, run_count)
    tolerances = {
        metric: compute_tolerance(probability * (1 - probability), run_count)
        for metric, probability in expected.items()
    }
    assert find_mismatches(expected, actual, tolerances) == {}


@parametrize_cases(
    [*fight_cases.SAMPLED_CASES, *fight_story_cases.SAMPLED_CASES, *trigger_cases.SAMPLED_CASES]
)
def test_full_fight_has_equal_means_in_both_interpreters(case, rule_set, tmp_path):
    job, scalar_run_count = case.build_job(rule_set, tmp_path), 150
    sampled = sample_scalar_runs(job, scalar_run_count)
    simulated = sample_simulator(job, FIGHT_SIMULATOR_RUN_COUNT)
    effective_run_count = 1 / (1 / scalar_run_count + 1 / FIGHT_SIMULATOR_RUN_COUNT)
    # A sample can miss a rare event, so the Bernoulli variance is a lower bound on its variance.
    variances = Counter({metric: mean * (1 - mean) for metric, mean in simulated.items()})
    variances |= sampled.variances
    tolerances = {
        metric: compute_tolerance(variances[metric], effective_run_count)
        for metric in sampled.means.keys() | simulated.keys()
    }
    assert find_mismatches(sampled.means, simulated, tolerances) == {}


def test_reported_verdict_rates_match_the_exits_taken(tmp_path):
    job = fight_cases.ALL_VERDICTS_CASE.build_job("dread", tmp_path)
    simulation = run_simulation(replace(job, runs=200))
    exit_rates = {
        verdict: simulation.scenes[f"end_{verdict}"] for verdict in ("won", "fled", "lost")
    }
    assert simulation.fights == {"a": exit_rates}
    assert len(set(exit_rates.values()) - {0}) == 3


def test_every_stuck_reason_has_a_case():
    metrics = [metric for case in ENUMERATED_CASES for metric in case.expected]
    reasons = {metric.split(" ", 2)[2] for metric in metrics if metric.startswith("stuck ")}
    early_stop_reasons = {"stalled", "interrupted"}  # the scalar interpreter has no equivalent
    assert reasons == set(STUCK_PATTERNS) == set(STUCK_REASON_DESCRIPTIONS) - early_stop_reasons


def test_result_has_round_distribution_and_fights_left_by_action(tmp_path):
    job = fight_story_cases.ROUND_COUNT_CASE.build_job("sanity", tmp_path)
    simulation = run_simulation(replace(job, runs=4_000))
    # Each of the three rounds is left with probability 1/6.
    fight_rounds = simulation.fight_rounds["a"]
    assert fight_rounds.distribution == pytest.approx([0, 1 / 6, 5 / 36, 25 / 36], abs=0.035)
    assert (fight_rounds.median, fight_rounds.mean) == (3, pytest.approx(91 / 36, abs=0.06))
    assert simulation.fights["a"]["left"] == simulation.scenes["end_left"]
    assert simulation.fights["a"]["left"] == pytest.approx(91 / 216, abs=0.035)
