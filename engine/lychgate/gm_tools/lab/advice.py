"""Searches for the highest severity or foe count of an `Experiment` that meets a risk target.

The lab screen runs `search_for_advice` in the background, with a caching `OddsCalculator`.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lychgate.gm_tools.encounter_odds import EncounterOdds, compute_odds
from lychgate.gm_tools.lab.experiment import LAB_RUNS, ROUGH_RUNS, Experiment, Parameter
from lychgate.gm_tools.reports.odds_report import rate_odds
from lychgate.simulation.monte_carlo import create_table_cache
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from lychgate.simulation.results import SimulationJob
from lychgate.text_format import format_percent

OddsFunction = Callable[[Experiment], EncounterOdds]


class Advice(NamedTuple):
    text: str
    experiment: Experiment | None = (
        None  # the suggested experiment, or None if no change is suggested
    )


class OddsCalculator:
    """Computes an experiment's odds, and caches them until the party or autoplay changes."""

    def __init__(self) -> None:
        self._cache_scope: object = None
        self._table_cache: OutcomeTableCache | None = None  # tracing dominates a small sample
        self._cache: dict[tuple[str, int], EncounterOdds] = {}

    def __call__(self, experiment: Experiment, runs: int = LAB_RUNS) -> EncounterOdds:
        self._set_cache_scope(experiment)
        if (key := (experiment.format_command(), runs)) not in self._cache:
            party, encounter, autoplay = experiment.party, experiment.encounter, experiment.autoplay
            if encounter.foes and not self._table_cache:
                job = SimulationJob(encounter.build_scenario(), party, autoplay)
                self._table_cache = create_table_cache(job)
            self._cache[key] = compute_odds(
                party, encounter, autoplay, runs=runs, table_cache=self._table_cache
            )
        return self._cache[key]

    def refine_odds(self, experiment: Experiment) -> Iterator[EncounterOdds]:
        """Yield a rough sample, unless the final odds are exact or cached, and then those."""
        self._set_cache_scope(experiment)
        if experiment.encounter.foes and (experiment.format_command(), LAB_RUNS) not in self._cache:
            yield self(experiment, ROUGH_RUNS)
        yield self(experiment)

    def _set_cache_scope(self, experiment: Experiment) -> None:
        if self._cache_scope != (experiment.party, experiment.autoplay):
            self._cache_scope, self._cache = (experiment.party, experiment.autoplay), {}
            self._table_cache = None


def search_for_advice(
    experiment: Experiment, parameter: Parameter, target: float, get_odds: OddsFunction
) -> Iterator[Advice | None]:
    """Yield None after each evaluation, so that the caller can cancel, and finally the `Advice`.

    It adjusts `parameter` if that can meet `target`, or else the first other parameter that can. If
    none can, it tries removing one horror or foe type.
    """
    parameters = sorted(experiment.parameters, key=lambda other: other != parameter)
    for candidate in parameters:
        best_level = 0
        # Linear search: risk is not monotonic, because a party flees sooner from more foes.
        for level in range(1, experiment.get_max_level(candidate) + 1):
            if not rate_odds(get_odds(experiment.with_level(candidate, level))).meets_target(
                target
            ):
                break
            best_level = level
            yield None
        if best_level:
            yield _build_advice(experiment, candidate, best_level, target, get_odds)
            return
        yield None
    if rate_odds(get_odds(experiment)).meets_target(target):
        yield Advice("This meets the target.")
        return
    for candidate in parameters if parameters[1:] else ():
        reduced = experiment.with_level(candidate, 0)
        if (verdict := rate_odds(get_odds(reduced))).meets_target(target):
            name = _describe_parameter(experiment, candidate)
            yield Advice(f"Try it without {name}: {verdict.format_probabilities()}.", reduced)
            return
        yield None
    yield Advice("No single change is enough. Ease several things, or raise the target.")


def _describe_parameter(experiment: Experiment, parameter: Parameter) -> str:
    if isinstance(parameter, str):
        return f"any {parameter}"
    return f"horror {parameter + 1} ({experiment.encounter.horror_specs[parameter].fear})"


def _build_advice(
    experiment: Experiment, parameter: Parameter, level: int, target: float, get_odds: OddsFunction
) -> Advice:
    def describe_risk(level: int) -> str:
        verdict = rate_odds(get_odds(experiment.with_level(parameter, level)))
        highest = max(verdict.body.probability, verdict.mind.probability)
        is_marginal = highest > target and format_percent(highest) == format_percent(target)
        return verdict.format_probabilities() + (", just over the target" if is_marginal else "")

    if isinstance(parameter, int):
        setting = f"severity {level} for {_describe_parameter(experiment, parameter)}"
    else:
        setting = f"{parameter} × {level}"
    is_highest = level == experiment.get_max_level(parameter)
    next_level_text = (
        "It goes no higher." if is_highest else f"At {level + 1}: {describe_risk(level + 1)}."
    )
    if level == experiment.get_level(parameter):
        return Advice(f"Keep {setting}: {describe_risk(level)}. {next_level_text}")
    return Advice(
        f"Try {setting}: {describe_risk(level)}. {next_level_text}",
        experiment.with_level(parameter, level),
    )
