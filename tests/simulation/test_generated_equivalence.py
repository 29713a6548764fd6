"""Compares the simulator and exact odds with the scalar interpreter, on whole scenarios.

LYCHGATE_THOROUGH=20 multiplies the run counts by 20, and generates more scenarios.
"""

import os
from collections import Counter
from math import log, sqrt

import pytest

from lychgate import resources
from lychgate.campaign.party_lookup import load_party, select_party
from lychgate.gm_tools.encounter import Encounter
from lychgate.gm_tools.encounter_odds import compute_odds
from lychgate.gm_tools.horror_notation import parse_horror_spec
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.headless import play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.scenario import model
from lychgate.scenario.graph import list_scene_exits, list_scene_steps
from lychgate.scenario.loader import load_scenario
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob
from lychgate.simulation.risks import DIES_OR_BREAKS, list_grave_harms
from support.scenario_generator import write_scenario

RUN_MULTIPLIER = int(os.environ.get("LYCHGATE_THOROUGH", 1))
SEEDS = range(8 if RUN_MULTIPLIER == 1 else 36)
PARTIES = ("watch-sanity", "veterans-dread", "veterans-sanity", "watch-dread")
POLICIES = (
    Autoplay("random"),
    Autoplay("cautious", {"benny": "failure", "jaded": "never"}),
    Autoplay("reckless", {"benny": "never"}),
)
MAX_DIVERGENCE = 12  # a correct sample exceeds this with probability of about e**-12


def has_themes(seed):
    return seed % 8 in (2, 3)  # one party of each rule set


def sample_scalar_probabilities(job, run_count):
    interpreter, event_counts = Interpreter(job.scenario), Counter()
    rules = job.party.rule_set
    for seed in range(run_count):
        state, _, harms, stuck, _ = play_headless(interpreter, job.party, seed, job.autoplay)
        events = {("stuck" if stuck else "ending", state.run.written_scene)}
        events |= {("scene", scene) for scene in state.run.visits}
        for name, harm in +harms:
            if harm not in (*rules.harms, "dies"):
                continue
            for kind in {harm, DIES_OR_BREAKS if harm in list_grave_harms(rules) else harm}:
                events |= {(name, kind), ("anyone", kind)}
        event_counts.update(events)
    return {key: count / run_count for key, count in event_counts.items()}


def get_risk_probabilities(risks):
    probabilities = {
        ("anyone", harm): risks.get_any_member_probability(harm)
        for harm in risks.affected_count_distributions
    }
    for member in risks.members:
        probabilities |= {
            (member.name, harm): probability for harm, probability in member.probabilities.items()
        }
        probabilities[member.name, DIES_OR_BREAKS] = member.dies_or_breaks
    return probabilities


def sample_batch_probabilities(job):
    simulation = run_simulation(job)
    probabilities = Counter(get_risk_probabilities(simulation.risks))
    probabilities.update(
        {("ending", scene): probability for scene, probability in simulation.endings.items()}
    )
    probabilities.update(
        {("scene", scene): probability for scene, probability in simulation.scenes.items()}
    )
    for stuck in simulation.stuck:
        probabilities["stuck", stuck.scene] += stuck.probability
    return probabilities


def compute_divergence(probability, expected):
    """Return the Bernoulli Kullback-Leibler divergence, as in the Chernoff bound."""
    pairs = ((probability, expected), (1 - probability, 1 - expected))
    return sum(
        observed * log(observed / max(reference, 1e-300))
        for observed, reference in pairs
        if observed > 0
    )


def find_significant_differences(first, first_count, second, second_count):
    """Return the probabilities that differ significantly between two samples."""
    differences = {}
    for key in first.keys() | second.keys():
        a, b = first.get(key, 0), second.get(key, 0)
        pooled = (a * first_count + b * second_count) / (first_count + second_count)
        if (
            first_count * compute_divergence(a, pooled)
            + second_count * compute_divergence(b, pooled)
            > MAX_DIVERGENCE
        ):
            differences[key] = a, b
    return differences


def assert_interpreters_agree(job, scalar_run_count):
    scalar = sample_scalar_probabilities(job, scalar_run_count)
    assert (
        find_significant_differences(
            scalar, scalar_run_count, sample_batch_probabilities(job), job.runs
        )
        == {}
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_interpreters_agree_on_generated_scenarios(seed, tmp_path):
    scenario = load_scenario(
        write_scenario(
            tmp_path, seed, include_themes=has_themes(seed), include_faults=seed % 5 == 4
        )
    )
    job = SimulationJob(
        scenario, load_party(PARTIES[seed % 4]), POLICIES[seed % 3], 600 * RUN_MULTIPLIER
    )
    assert_interpreters_agree(job, 120 * RUN_MULTIPLIER)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("name", resources.list_scenario_ids())
def test_interpreters_agree_on_bundled_scenarios(name, rules):
    scenario = load_scenario(name)
    party = select_party(None, rules, scenario.parties)
    job = SimulationJob(scenario, party, POLICIES[len(name + rules) % 3], 300 * RUN_MULTIPLIER)
    assert_interpreters_agree(job, 25 * RUN_MULTIPLIER)


@pytest.mark.parametrize("index", range(len(PARTIES)))
def test_exact_odds_agree_with_both_interpreters(index):
    party = load_party(PARTIES[index])
    names = [member.name for member in party.members]
    horror_specs = f"terror:3,nausea:4+weird@{names[1]},terror:2,regret:5+cosmic,terror:4,trauma:1"
    encounter = Encounter(tuple(parse_horror_spec(spec, names) for spec in horror_specs.split(",")))
    job = SimulationJob(encounter.build_scenario(), party, POLICIES[index % 3], 40_000)
    exact = compute_odds(party, encounter, job.autoplay)
    expected, sample, run_count = (
        get_risk_probabilities(exact.risks),
        run_simulation(job),
        100 * RUN_MULTIPLIER,
    )
    assert (
        find_significant_differences(
            expected, 10**9, get_risk_probabilities(sample.risks), job.runs
        )
        == {}
    )
    scalar = {
        key: probability
        for key, probability in sample_scalar_probabilities(job, run_count).items()
        if key in expected
    }
    assert find_significant_differences(expected, 10**9, scalar, run_count) == {}

    sampled = {source.cause: source.harms for source in sample.sources}
    for source in exact.sources:
        for harm, mean in source.harms.items():
            tolerance = 12 * sqrt(mean / job.runs) + 1e-4
            assert sampled[source.cause].get(harm, 0) == pytest.approx(mean, abs=tolerance)
    for exact_member, sampled_member in zip(exact.risks.members, sample.risks.members, strict=True):
        for measure in exact_member.distributions:
            assert sampled_member.get_mean(measure) == pytest.approx(
                exact_member.get_mean(measure), abs=0.12
            )


def test_comparison_detects_different_policy():
    scenario, party = load_scenario("ghoul-vigil"), load_party("watch-sanity")
    cautious, reckless = (
        sample_batch_probabilities(SimulationJob(scenario, party, policy, 300))
        for policy in POLICIES[1:]
    )
    assert find_significant_differences(cautious, 25, reckless, 300)


def test_generated_scenarios_cover_every_step_and_exit_type(tmp_path):
    used = set()
    for seed in SEEDS:
        path = write_scenario(tmp_path, seed, include_themes=has_themes(seed))
        for scene in load_scenario(path).scenes.values():
            used |= set(map(type, [*list_scene_steps(scene), *list_scene_exits(scene)]))
    assert used >= {*model.Step.__subclasses__(), *model.SceneExit.__args__}
