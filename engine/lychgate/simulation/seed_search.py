"""Finds example seeds for a simulation report, by running seeds on the scalar interpreter.

Batch runs cannot be replayed, so each example is a seed for which `lychgate play` has the outcome.
"""

from contextlib import suppress
from functools import partial
from itertools import count
from typing import Literal

from msgspec import Struct

from lychgate.runtime.headless import HeadlessResult, OptionLimitError, play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.simulation.monte_carlo import ProgressCallback
from lychgate.simulation.results import SimulationJob, SimulationResult
from lychgate.simulation.risks import DIES, DIES_OR_BREAKS, list_grave_harms

# Budgets count interpreter steps, not time, so that results are reproducible.
_INITIAL_BUDGET = 4_000
_ENDING_BUDGET = 16_000
_PRIORITY_BUDGET = 160_000
# For one run. Each turn lists the whole menu, so exhausting a large one takes quadratic time.
_MAX_OPTION_COUNT = 500_000
_MIN_EXPECTED_HITS = 0.25  # in the remaining budget; below this, an outcome is abandoned


class ExampleRun(Struct):
    """An outcome to search for, and the seed that produces it, once found."""

    kind: Literal["stuck", "harm", "ending", "scene"]
    key: str  # a harm, or a scene's id
    probability: float
    seed: int | None = None
    last_tried_seed: int = 0
    was_fully_searched: bool = False  # the largest budget was used for it


def find_example_runs(
    simulation: SimulationResult, also: str | None = None, progress: ProgressCallback | None = None
) -> list[ExampleRun]:
    """Search for stuck runs, grave harms, endings, and the scene or harm named by `also`.

    `seed` stays None where the search failed. A KeyboardInterrupt ends the search early, and
    so does a run that exceeds _MAX_OPTION_COUNT, unless `also` is given.
    """
    job, examples = simulation.job, _list_target_outcomes(simulation, also)
    endings = [example for example in examples if example.kind == "ending"]
    priority_examples = [
        example for example in examples if example.kind == "stuck" or example.key == also
    ]
    max_option_count = None if also else _MAX_OPTION_COUNT
    find_seeds = partial(_find_seeds, job, max_option_count)
    with suppress(KeyboardInterrupt, OptionLimitError):
        find_seeds(examples, _INITIAL_BUDGET)
        # The budget scales with the run count, so that a small job stays fast.
        find_seeds(endings, min(_ENDING_BUDGET, 2 * job.runs), progress)
        find_seeds(priority_examples, _PRIORITY_BUDGET * (10 if also else 1), progress)
        for example in priority_examples:
            example.was_fully_searched = bool(example.probability)
    return examples


def _list_target_outcomes(simulation: SimulationResult, also: str | None) -> list[ExampleRun]:
    risks = simulation.risks
    harms = [
        harm for harm in risks.affected_count_distributions if harm in (DIES, DIES_OR_BREAKS, also)
    ]
    pending = [
        *(ExampleRun("stuck", stuck.scene, stuck.probability) for stuck in simulation.stuck),
        *(ExampleRun("harm", harm, risks.get_any_member_probability(harm)) for harm in harms),
        *(
            ExampleRun("ending", scene, probability)
            for scene, probability in simulation.endings.items()
        ),
    ]
    if also in simulation.scenes and all(example.key != also for example in pending):
        pending.append(ExampleRun("scene", also, simulation.scenes[also]))
    return [example for example in pending if example.probability or example.key == also]


def _find_seeds(
    job: SimulationJob,
    max_option_count: int | None,
    examples: list[ExampleRun],
    budget: int,
    progress: ProgressCallback | None = None,
) -> None:
    """Try consecutive seeds, updating `examples` in place, until `budget` is spent."""
    pending = [example for example in examples if example.probability and example.seed is None]
    if not pending:
        return
    interpreter, spent, first_seed = (
        Interpreter(job.scenario),
        0,
        min(example.last_tried_seed for example in pending) + 1,
    )
    for attempt_count, seed in enumerate(count(first_seed), 1):
        result = play_headless(
            interpreter, job.party, seed, job.autoplay, job.start, max_option_count, is_silent=True
        )
        spent += result.step_count
        for example in pending:
            example.seed, example.last_tried_seed = (
                seed if _has_outcome(result, example) else None,
                seed,
            )
        remaining_attempts = (budget - spent) * attempt_count / spent
        pending = [
            example
            for example in pending
            if example.seed is None
            and example.probability * remaining_attempts > _MIN_EXPECTED_HITS
        ]
        if progress:
            progress(min(spent, budget), budget)
        if not pending:
            return


def _has_outcome(result: HeadlessResult, example: ExampleRun) -> bool:
    if example.kind == "scene":
        return not result.runtime_error and example.key in result.state.run.visits
    if example.kind != "harm":
        is_stuck = bool(result.runtime_error)
        return result.state.run.written_scene == example.key and is_stuck == (
            example.kind == "stuck"
        )
    harms = (
        list_grave_harms(result.state.party.rule_set)
        if example.key == DIES_OR_BREAKS
        else (example.key,)
    )
    # Live play rolls back the steps before a runtime error, so such a run shows no harm.
    return not result.runtime_error and any(harm in harms for _, harm in +result.metrics)
