"""Measures the metrics that `Case` lists, with the scalar interpreter and with the simulator."""

import re
from collections import Counter
from itertools import islice
from math import sqrt
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from lychgate.dice.enumeration import EnumeratingSource
from lychgate.dice.random_source import SeededRandomSource
from lychgate.rules.metrics import SHARED_METRICS
from lychgate.runtime.headless import play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.scenario.graph import format_paragraph
from lychgate.simulation.monte_carlo import run_simulation

MAX_PATH_COUNT = 5_000
MAX_STANDARD_ERRORS = 4.5  # a correct metric exceeds this about once in 150,000 comparisons
# The simulator's code for each reason, and the scalar interpreter's message for it.
STUCK_PATTERNS = {
    "no choice": "no open choice",
    "unfinished": "no ending after",
    "loop": "went by with no choice",
    "no call": "nothing called it",
    "calls": "calls are open",
    "number": "limit for a number",
}


class Moments(NamedTuple):
    means: Counter
    variances: Counter


def enumerate_scalar_runs(job):
    """Exact moments, from one scalar run for each sequence of dice and policy draws."""
    interpreter = Interpreter(job.scenario)
    return enumerate_moments(lambda: _measure_run(interpreter, job, 0))


def enumerate_moments(measure_run):
    """Call `measure_run`, which returns a Counter of metrics, for each sequence of draws."""
    source = EnumeratingSource()

    def redirect_method(name):
        seeded_method = getattr(SeededRandomSource, name)

        def draw_value(seeded, *arguments):
            if seeded.stream_name.endswith((" dice", " policy")):
                return getattr(source, name)(*arguments)
            return seeded_method(seeded, *arguments)  # narration does not affect the result

        return draw_value

    with pytest.MonkeyPatch.context() as patch:
        for name in (
            "draw_index",
            "roll_dice",
            "roll_exploding_die",
            "draw_weighted_index",
            "draw_outcome",
        ):
            patch.setattr(SeededRandomSource, name, redirect_method(name))
        paths = list(islice(source.enumerate_paths(measure_run), MAX_PATH_COUNT))
    assert len(paths) < MAX_PATH_COUNT, f"the case reaches MAX_PATH_COUNT={MAX_PATH_COUNT}"
    return _compute_moments(paths)


def sample_scalar_runs(job, run_count):
    interpreter = Interpreter(job.scenario)
    runs = [(_measure_run(interpreter, job, seed), 1 / run_count) for seed in range(run_count)]
    return _compute_moments(runs)


def sample_simulator(job, run_count):
    """The mean of each metric."""
    simulation, means = run_simulation(replace(job, runs=run_count)), Counter()
    means.update({f"scene {scene}": mean for scene, mean in simulation.scenes.items()})
    means.update({f"ending {scene}": mean for scene, mean in simulation.endings.items()})
    for choice in simulation.choices:
        means[f"choice {choice.text}"] += choice.mean_count
    for stuck in simulation.stuck:
        means[f"stuck {stuck.scene} {stuck.reason}"] += stuck.probability
    for member in simulation.risks.members:
        for harm, probability in member.probabilities.items():
            means[f"member {member.name} {harm}"] = probability
            means[f"anyone {harm}"] = simulation.risks.get_any_member_probability(harm)
        for measure in member.distributions:
            means[f"member {member.name} {measure}"] = member.get_mean(measure)
    for source in simulation.sources:
        means.update({f"total {harm}": mean for harm, mean in source.harms.items()})
    means.update({f"total {metric}": mean for metric, mean in simulation.shared_metrics.items()})
    return +means


def compute_tolerance(variance, run_count):
    """The largest accepted error of a sample mean. A certain result must match exactly."""
    if variance < 1e-12:
        return 1e-9
    # The second term covers rare events, whose counts are not normally distributed.
    return MAX_STANDARD_ERRORS * sqrt(variance / run_count) + 4 / run_count


def find_mismatches(expected, actual, tolerances):
    """Compare the metrics that are keys of `tolerances`."""
    return {
        metric: {"expected": expected[metric], "actual": actual[metric]}
        for metric, tolerance in tolerances.items()
        if abs(expected[metric] - actual[metric]) > tolerance
    }


def _measure_run(interpreter, job, seed):
    result = play_headless(interpreter, job.party, seed, job.autoplay, job.start)
    run = result.state.run
    metrics = Counter(f"scene {scene}" for scene in run.visits)
    if result.runtime_error:
        (reason,) = (
            key for key, text in STUCK_PATTERNS.items() if re.search(text, result.runtime_error)
        )
        metrics[f"stuck {run.written_scene} {reason}"] = 1
    else:
        metrics[f"ending {run.scene}"] = 1
    scenes = job.scenario.scenes.values()
    choice_texts = {format_paragraph(choice.text) for scene in scenes for choice in scene.choices}
    for entry in result.journal:
        # A fight's action is journalled after the name of the member who takes it.
        texts = {entry.text, entry.text.partition(": ")[2]} if entry.kind == "choice" else set()
        metrics.update(f"choice {text}" for text in texts & choice_texts)
    for (name, harm), amount in (+result.metrics).items():
        metrics[f"total {harm}"] += amount
        if harm in job.party.rule_set.measures:
            metrics[f"member {name} {harm}"] = amount
        elif harm not in SHARED_METRICS:
            metrics[f"member {name} {harm}"] = metrics[f"anyone {harm}"] = 1
    return metrics


def _compute_moments(weighted_runs):
    means, variances = Counter(), Counter()
    for metrics, probability in weighted_runs:
        means.update({metric: value * probability for metric, value in metrics.items()})
    for metric, mean in means.items():
        variances[metric] = sum(
            probability * (metrics[metric] - mean) ** 2 for metrics, probability in weighted_runs
        )
    return Moments(means, variances)
