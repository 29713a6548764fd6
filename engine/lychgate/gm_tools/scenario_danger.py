"""Rates a scenario for a party in one spoiler-free line, for the lists of scenarios to play."""

from collections.abc import Sequence

from lychgate.gm_tools.reports.simulation_report import rate_simulation
from lychgate.party.model import Party
from lychgate.scenario.model import Scenario
from lychgate.simulation.monte_carlo import create_table_cache, run_simulation
from lychgate.simulation.results import SimulationJob, SimulationResult

SAMPLE_RUNS = 500


def describe_danger(scenario: Scenario, party: Party) -> str:
    return describe_dangers([scenario], party)[0]


def describe_dangers(scenarios: Sequence[Scenario], party: Party) -> list[str]:
    """The scenarios share their outcome tables, because tracing dominates a small sample."""
    jobs = [SimulationJob(scenario, party, runs=SAMPLE_RUNS) for scenario in scenarios]
    table_cache = create_table_cache(jobs[0])
    return [_format_danger(run_simulation(job, table_cache=table_cache)) for job in jobs]


def _format_danger(simulation: SimulationResult) -> str:
    verdict = rate_simulation(simulation)
    if verdict.grade is None:
        return f"{verdict.label}. {verdict.summary}"
    risk_text = verdict.format_probabilities()
    return (
        f"{verdict.grade}. Risk to {risk_text}, in {SAMPLE_RUNS} trial nights, played cautiously."
    )
