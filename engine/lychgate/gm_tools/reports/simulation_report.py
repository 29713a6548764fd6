"""Formats a `SimulationResult` and its example runs as a terminal report or JSON.

`lychgate simulate` calls it, and the HTML report reuses its phrases and rows.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lychgate import resources
from lychgate.gm_tools.encounter_odds import collect_unsimulated_entries
from lychgate.gm_tools.reports import sections
from lychgate.gm_tools.reports.terminal_report import BOLD, DIM, RED, TerminalReport, format_bar
from lychgate.gm_tools.risk_rating import Verdict, rate_risks
from lychgate.party.house_rules import describe_house_rules
from lychgate.scenario.metadata import format_byline
from lychgate.shell_command import format_option, format_shell_command
from lychgate.simulation.results import SimulationResult
from lychgate.simulation.risks import (
    DIES,
    DIES_OR_BREAKS,
    SEVERE,
    describe_breaking_harms,
    get_harm_descriptions,
    get_margin_of_error,
)
from lychgate.simulation.seed_search import ExampleRun
from lychgate.text_format import format_count, format_list, format_percent

CommandFormatter = Callable[[int], str]  # returns the `lychgate play` command for a seed

_MAX_LIST_ITEMS = 8
_FIGHT_RESULT_TITLES = {"won": "Won", "fled": "Fled", "lost": "Lost", "left": "Left by action"}
POLICY_SUMMARIES = {
    "random": "Played by choosing at random.",
    "cautious": "Played cautiously.",
    "reckless": "Played recklessly.",
}


def rate_simulation(simulation: SimulationResult) -> Verdict:
    return rate_risks(
        simulation.risks,
        sampled=True,
        unfinished_share=simulation.unfinished_probability,
        interrupted=simulation.interrupted,
    )


def describe_inputs(simulation: SimulationResult) -> list[str]:
    job = simulation.job
    lines = [f"Party: {job.party_source}"] if job.party_source else []
    lines += filter(None, [describe_house_rules(job.party.house_rules)])
    byline = format_byline(job.scenario.author, job.scenario.version)
    byline_lines = [byline] if byline else []
    if job.scenario.source in resources.get_bundled_paths():
        return [*byline_lines, *lines]
    path = Path(job.scenario.source)
    with suppress(ValueError, OSError):  # outside the working directory, it stays absolute
        path = path.relative_to(Path.cwd())
    return [*byline_lines, f"Scenario: {path}", *lines]


def describe_early_stop(simulation: SimulationResult) -> str:
    progress = f"after {simulation.runs:,} of {simulation.job.runs:,} runs"
    if simulation.interrupted:
        return f"Stopped early, {progress}."
    return f"Stopped {progress}, as none ended." if simulation.runs < simulation.job.runs else ""


def describe_policy(simulation: SimulationResult) -> str:
    """Name the autoplay policy. It precedes the verdict, which depends on it."""
    return POLICY_SUMMARIES[simulation.job.autoplay.name]


def describe_outcomes(simulation: SimulationResult) -> str:
    outcomes = simulation.outcomes
    parts = [
        f"{outcome} {format_percent(probability)}"
        for outcome, probability in outcomes.items()
        if probability
    ]
    if stuck := sum(stuck_run.probability for stuck_run in simulation.stuck):
        parts.append(f"no ending {format_percent(stuck)}")
    return f"How it ends: {', '.join(parts)}."


def add_simulation_report(
    report: TerminalReport,
    simulation: SimulationResult,
    examples: Sequence[ExampleRun],
    format_play_command: CommandFormatter,
) -> None:
    job, risks = simulation.job, simulation.risks
    start = f', from "{job.start}"' if job.start else ""
    report.add_paragraph(
        f"{job.scenario.title}{start}: {job.party.name}, under {risks.rule_set.title}"
    )
    for line in describe_inputs(simulation):
        report.add_paragraph(line, DIM)
    report.add_paragraph(describe_policy(simulation))
    if early_stop := describe_early_stop(simulation):
        report.add_paragraph(early_stop, BOLD)
    report.add_line()
    sections.add_verdict(report, rate_simulation(simulation))
    report.add_paragraph(describe_outcomes(simulation), BOLD)
    sections.add_unsimulated_entries(report, collect_unsimulated_entries(job.party))
    _add_stuck_section(report, simulation)
    _add_endings_section(report, simulation)
    if simulation.unfinished_probability == 1:
        _add_unreached_section(report, simulation)
        _add_examples_section(report, simulation, examples, format_play_command)
        return
    sections.add_harms_section(report, risks)
    sections.add_distribution_sections(report, risks)
    sections.add_affected_count_section(report, risks, [DIES, SEVERE])
    if simulation.sources:
        report.add_heading("What does the most damage: times in 100 runs")
        sections.add_sources_table(report, simulation.sources[:_MAX_LIST_ITEMS], risks.rule_set)
    _add_fights_section(report, simulation)
    _add_unreached_section(report, simulation)
    _add_examples_section(report, simulation, examples, format_play_command)
    report.add_line()
    report.add_paragraph(" ".join(list_simulation_notes(simulation)), DIM)


def list_simulation_notes(simulation: SimulationResult) -> list[str]:
    job, rule_set = simulation.job, simulation.risks.rule_set
    behavior = ", and ".join(sections.POLICY_DESCRIPTIONS[job.autoplay.name])
    notes = [
        sections.describe_sampling(simulation.runs, job.seed),
        f"The party {behavior} (--policy {job.autoplay.name}).",
        *([sections.ADVISED_ORDERS_NOTE] if simulation.fights else []),
        *filter(None, [rule_set.party_actions_note]),
        *sections.describe_strategies(rule_set, job.autoplay),
        sections.describe_severe_harms(rule_set),
    ]
    if rule_set.breaking_harms != rule_set.severe_harms:
        notes.append(describe_breaking_harms(rule_set))
    return notes


def build_simulation_json(
    simulation: SimulationResult,
    examples: Sequence[ExampleRun],
    format_play_command: CommandFormatter,
) -> dict[str, Any]:
    job = simulation.job
    return {
        "scenario": job.scenario.id,
        "runs": simulation.runs,
        "scenario_source": job.scenario.source,
        "scenario_author": job.scenario.author,
        "scenario_version": job.scenario.version,
        "party_source": job.party_source,
        "house_rules": job.party.house_rules,
        "not_simulated": collect_unsimulated_entries(job.party),
        "interrupted": simulation.interrupted,
        "seed": job.seed,
        "margin": simulation.margin,
        "policy": job.autoplay.to_json(),
        **sections.build_risks_json(simulation.risks, rate_simulation(simulation)),
        "outcomes": simulation.outcomes,
        "endings": simulation.endings,
        "unfinished": simulation.unfinished_probability,
        "stuck": simulation.stuck,
        "scenes": simulation.scenes,
        "unreached": simulation.list_unreached_scenes(),
        "untaken": [
            {"scene": choice.scene, "choice": choice.key}
            for choice in simulation.list_untaken_choices()
        ],
        "choices": simulation.choices,
        "sources": simulation.sources,
        "fights": simulation.fights,
        "fight_rounds": simulation.fight_rounds,
        "examples": [
            {
                "kind": example.kind,
                "key": example.key,
                "seed": example.seed,
                "command": None if example.seed is None else format_play_command(example.seed),
            }
            for example in examples
        ],
    }


def _add_stuck_section(report: TerminalReport, simulation: SimulationResult) -> None:
    if not simulation.stuck:
        return
    report.add_heading("Runs that never reach an ending")
    for stuck in simulation.stuck[:_MAX_LIST_ITEMS]:
        run_count = round(stuck.probability * simulation.runs)
        runs = f"{format_count(run_count, 'run')} ({format_percent(stuck.probability)})"
        report.add_paragraph(
            f'{runs} at "{stuck.scene}": {simulation.describe_stuck_reason(stuck)}.', RED
        )
    _add_omitted_count(report, len(simulation.stuck) - _MAX_LIST_ITEMS)


def _add_endings_section(report: TerminalReport, simulation: SimulationResult) -> None:
    endings = list(simulation.endings.items())[: 3 * _MAX_LIST_ITEMS]
    if not endings:
        return
    report.add_heading("Endings")
    rows = [
        [
            format_scene_name(simulation, scene),
            simulation.get_ending(scene).outcome,
            format_precise_percent(fraction),
            format_margin(fraction, simulation.runs),
            format_bar(fraction, 16),
        ]
        for scene, fraction in endings
    ]
    report.add_table([""] * 5, rows, left_aligned=(0, 1, 4))
    _add_omitted_count(report, len(simulation.endings) - len(endings))


def format_precise_percent(fraction: float) -> str:
    return f"{fraction:.1%}" if fraction >= 0.0005 else "<0.1%" if fraction else "never"


def format_margin(fraction: float, runs: int) -> str:
    return f"±{max(0.1, 100 * get_margin_of_error(fraction, runs)):.1f}" if fraction else ""


def build_fight_table(simulation: SimulationResult) -> tuple[list[str], list[list[str]]]:
    """Return the header and the rows. The "left" column is omitted if no fight ended so."""
    results = ["won", "fled", "lost"]
    results += ["left"] * any("left" in rates for rates in simulation.fights.values())
    fights = sorted(simulation.fights.items(), key=lambda pair: -sum(pair[1].values()))
    rows = [
        [
            scene,
            sections.format_rate_per_hundred(sum(rates.values())),
            *(
                sections.format_probability_cell(rates.get(result, 0) / sum(rates.values()))
                for result in results
            ),
            str(simulation.fight_rounds[scene].median),
        ]
        for scene, rates in fights
    ]
    titles = [_FIGHT_RESULT_TITLES[result] for result in results]
    return ["", "In 100 runs", *titles, "Median rounds"], rows


def _add_fights_section(report: TerminalReport, simulation: SimulationResult) -> None:
    header, rows = build_fight_table(simulation)
    if not rows:
        return
    report.add_heading("Fights")
    report.add_table(header, rows[:_MAX_LIST_ITEMS])
    _add_omitted_count(report, len(rows) - _MAX_LIST_ITEMS)


def _add_unreached_section(report: TerminalReport, simulation: SimulationResult) -> None:
    scenes, choices = simulation.list_unreached_scenes(), simulation.list_untaken_choices()
    if not scenes and not choices:
        report.add_line()
        report.add_paragraph("Every scene was reached, and every choice was taken.")
    if scenes:
        report.add_heading(f"{format_count(len(scenes), 'scene')} never reached")
        report.add_paragraph(", ".join(scenes[: 4 * _MAX_LIST_ITEMS]))
        _add_omitted_count(report, len(scenes) - 4 * _MAX_LIST_ITEMS)
    if choices:
        report.add_heading(
            f"{format_count(len(choices), 'choice')} never taken, in scenes that were reached"
        )
        for choice in choices[:_MAX_LIST_ITEMS]:
            report.add_paragraph(f"{choice.scene}: {choice.text}")
        _add_omitted_count(report, len(choices) - _MAX_LIST_ITEMS)


def _add_examples_section(
    report: TerminalReport,
    simulation: SimulationResult,
    examples: Sequence[ExampleRun],
    format_play_command: CommandFormatter,
) -> None:
    if not examples:
        return
    report.add_heading("Watch it happen")
    for seed, caption in build_example_captions(simulation, examples).items():
        report.add_paragraph(caption)
        report.add_line(f"  {format_play_command(seed)}")
    missing = [example for example in examples if example.seed is None]
    for example in [example for example in missing if example.was_fully_searched][:_MAX_LIST_ITEMS]:
        report.add_paragraph(
            f"A long search found no run where {_describe_example(simulation, example)}."
        )
    for example in missing:
        if not example.probability:
            report.add_paragraph(
                f"There was no run where {_describe_example(simulation, example)}."
            )
    if keys := [
        example.key for example in missing if example.probability and not example.was_fully_searched
    ]:
        overflow = [f"{len(keys) - _MAX_LIST_ITEMS:,} more"] if keys[_MAX_LIST_ITEMS:] else []
        names = format_list([*keys[:_MAX_LIST_ITEMS], *overflow], "or")
        report.add_paragraph(f"No example turned up for {names}.")
        report.add_line(
            f"To look harder, add {format_shell_command(format_option('--example', keys[0]))}"
        )


def build_example_captions(
    simulation: SimulationResult, examples: Sequence[ExampleRun]
) -> dict[int, str]:
    """Map each example seed to a caption that lists what its run demonstrates."""
    death_seeds = {
        example.seed for example in examples if (example.kind, example.key) == ("harm", DIES)
    }
    descriptions_by_seed: dict[int, dict[str, None]] = {}
    for example in examples:
        is_implied_by_death = (example.kind, example.key) == (
            "harm",
            DIES_OR_BREAKS,
        ) and example.seed in death_seeds
        if example.seed is not None and not is_implied_by_death:
            descriptions_by_seed.setdefault(example.seed, {})[
                _describe_example(simulation, example)
            ] = None
    return {
        seed: f"A run where {format_list(list(descriptions))}:"
        for seed, descriptions in descriptions_by_seed.items()
    }


def _describe_example(simulation: SimulationResult, example: ExampleRun) -> str:
    if example.kind == "harm":
        return f"someone {get_harm_descriptions(simulation.risks.rule_set)[example.key]}"
    if example.kind == "scene":
        return f'the party reaches "{example.key}"'
    if example.kind == "stuck":
        return f'the story sticks at "{example.key}"'
    return f"it ends in {format_scene_name(simulation, example.key)}"


def format_scene_name(simulation: SimulationResult, scene: str) -> str:
    title = simulation.job.scenario.get_scene(scene).title
    return f"{title} ({scene.strip('()')})" if title else scene


def _add_omitted_count(report: TerminalReport, omitted_count: int) -> None:
    if omitted_count > 0:
        report.add_paragraph(f"And {omitted_count:,} more, which --json lists.", DIM)
