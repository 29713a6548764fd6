"""`lychgate simulate`: runs a Monte Carlo simulation, and reports it as text, JSON or HTML."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lychgate.campaign.party_lookup import (
    describe_default_party,
    describe_party_source,
    select_party,
)
from lychgate.cli.options import (
    add_answer_options,
    add_run_options,
    add_set_option,
    apply_set_option,
    create_autoplay,
    create_integer_parser,
    list_unused_answer_warnings,
)
from lychgate.cli.output import (
    MAX_JOBS,
    MAX_RUNS,
    create_terminal_report,
    get_cpu_count,
    print_json,
    show_progress,
    tune_process_for_simulation,
)
from lychgate.errors import UsageError
from lychgate.gm_tools.reports.terminal_report import TerminalReport
from lychgate.rule_sets.registry import list_flag_decision_types
from lychgate.runtime.autoplay import DEFAULT_POLICY, PLAY_STYLES
from lychgate.scenario.discovery import find_campaign_file, find_scenario, resolve_scenario_argument
from lychgate.scenario.loader import load_scenario
from lychgate.shell_command import format_command
from lychgate.text_format import sanitize_text

if TYPE_CHECKING:
    from lychgate.simulation.results import SimulationJob, SimulationResult
    from lychgate.simulation.seed_search import ExampleRun


def configure_parser(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument(
        "scenario",
        metavar="SCENARIO",
        help="a scenario or a campaign: a bundled id, a .toml file, a folder or a zip",
    )
    add_run_options(parser)
    add_argument(
        "--runs", type=create_integer_parser(1, MAX_RUNS), metavar="N", help="default: 10,000"
    )
    add_argument(
        "--jobs", type=create_integer_parser(1, MAX_JOBS), metavar="N", help="default: every core"
    )
    add_argument(
        "--policy",
        type=str.lower,
        choices=list(PLAY_STYLES),
        help=f"how it chooses; default: {DEFAULT_POLICY}",
    )
    add_answer_options(parser)
    add_set_option(parser)
    add_argument(
        "--example", metavar="NAME", help="look hard for a run with this scene, ending or harm"
    )
    add_argument("--json", action="store_true", help="print the whole result as JSON")
    add_argument(
        "--html", type=Path, metavar="FILE", help="also write a page with charts and the map"
    )


@tune_process_for_simulation()
def run_command(args: Namespace) -> int:
    reference = resolve_scenario_argument(args.scenario)
    if find_campaign_file(find_scenario(reference)):
        _simulate_campaign(args, reference)
    else:
        _simulate_scenario(args, reference)
    return 0


def _simulate_scenario(args: Namespace, reference: str | Path) -> None:
    from lychgate.gm_tools.reports.simulation_report import (
        add_simulation_report,
        build_simulation_json,
    )
    from lychgate.simulation.monte_carlo import run_simulation
    from lychgate.simulation.results import SimulationJob

    scenario = load_scenario(reference)
    if args.scene:
        from lychgate.campaign.session import require_scene

        require_scene(scenario, args.scene)
    job = SimulationJob(scenario, start=args.scene, **_read_job_options(args, scenario.parties))
    _validate_example_name(job, args.example)
    _validate_html_destination(args)
    gc.freeze()  # Otherwise the collection between batches scans the modules and the scenario.
    with show_progress("Playing") as progress:
        simulation = run_simulation(job, args.jobs or get_cpu_count(), progress)
    examples = _find_examples(simulation, args.example)
    format_replay = partial(_format_replay_command, args, job)
    warnings = list_unused_answer_warnings(args, [job.party.rule_set])
    if args.example and not _is_complete(simulation):
        warnings.append("--example was not searched for, as the simulation stopped early.")

    def render_page() -> str:
        from lychgate.gm_tools.reports.html.simulation_page import render_html_report

        return render_html_report(simulation, examples, format_replay)

    _write_reports(
        args,
        warnings,
        partial(build_simulation_json, simulation, examples, format_replay),
        lambda report: add_simulation_report(report, simulation, examples, format_replay),
        render_page,
    )


def _simulate_campaign(args: Namespace, reference: str | Path) -> None:
    from lychgate.gm_tools.reports.campaign_report import add_campaign_report, build_campaign_json
    from lychgate.scenario.campaign_loader import load_campaign
    from lychgate.simulation.campaign_simulation import create_campaign_job, run_campaign_simulation

    campaign = load_campaign(reference)
    for flag, value in (("--from", args.scene or None), ("--example", args.example)):
        if value is not None:
            raise UsageError(
                f"{flag} takes one scenario, and {campaign.title} is a campaign. "
                "Name one of its parts."
            )
    job = create_campaign_job(campaign, **_read_job_options(args, campaign.parties))
    _validate_html_destination(args)
    with show_progress("Playing") as progress:
        result = run_campaign_simulation(job, args.jobs or get_cpu_count(), progress)

    def render_page() -> str:
        from lychgate.gm_tools.reports.html.campaign_page import render_campaign_page

        return render_campaign_page(result)

    _write_reports(
        args,
        list_unused_answer_warnings(args, [job.party.rule_set]),
        partial(build_campaign_json, result),
        lambda report: add_campaign_report(report, result),
        render_page,
    )


def _read_job_options(args: Namespace, default_parties: dict[str, str]) -> dict[str, Any]:
    """Return the fields that the jobs of a scenario and of a campaign share."""
    party = apply_set_option(args, select_party(args.party, args.rules, default_parties))
    party_source = (
        describe_party_source(args.party)
        if args.party
        else describe_default_party(party.rules, default_parties)
    )
    return {
        "party": party,
        "party_source": party_source,
        "autoplay": create_autoplay(args),
        **{key: getattr(args, key) for key in ("runs", "seed") if getattr(args, key) is not None},
    }


def _validate_html_destination(args: Namespace) -> None:
    if args.html:
        from lychgate.gm_tools.reports.html.destination import validate_destination

        validate_destination(args.html)


def _write_reports(
    args: Namespace,
    warnings: list[str],
    build_json: Callable[[], dict[str, Any]],
    add_report: Callable[[TerminalReport], None],
    render_page: Callable[[], str],
) -> None:
    from lychgate.gm_tools.reports.sections import add_warnings

    try:
        # Before any output, which fails if the reader of a pipe has exited.
        if args.html:
            from lychgate.atomic_write import write_file_atomically

            write_file_atomically(args.html, render_page())
    finally:
        if args.json:
            print_json(build_json() | {"warnings": warnings})
        else:
            add_report(report := create_terminal_report())
            add_warnings(report, warnings)
            print(report)
    if args.html:
        print(sanitize_text(f"Wrote {args.html}"), file=sys.stderr)


def _is_complete(simulation: "SimulationResult") -> bool:
    return simulation.runs == simulation.job.runs and not (
        simulation.interrupted or simulation.stalled
    )


def _validate_example_name(job: "SimulationJob", name: str | None) -> None:
    from lychgate.scenario.model import DEFAULT_WIPE_SCENE
    from lychgate.simulation.risks import get_harm_descriptions
    from lychgate.text_format import format_list, suggest_closest_match

    harms = list(get_harm_descriptions(job.party.rule_set))
    valid_names = [*harms, *job.scenario.scenes, DEFAULT_WIPE_SCENE.id]
    if name is not None and name not in valid_names:
        hint = (
            suggest_closest_match(name, valid_names)
            or f"Give a scene's id, or {format_list(harms, 'or')}."
        )
        raise UsageError(f'--example: there is no scene or harm "{name}". {hint}')


def _find_examples(simulation: "SimulationResult", name: str | None) -> "list[ExampleRun]":
    from lychgate.simulation.seed_search import find_example_runs

    if not _is_complete(simulation):
        return []
    with show_progress("Finding examples") as progress:
        return find_example_runs(simulation, name, progress)


def _format_replay_command(args: Namespace, job: "SimulationJob", seed: int) -> str:
    """Return the `lychgate play` command that reproduces the run with this `seed`."""
    options = {
        "--seed": str(seed),
        "--policy": job.autoplay.name,
        "--party": args.party,
        "--rules": None if args.party else args.rules,
        "--from": args.scene,
    }
    for decision_type in list_flag_decision_types():
        options[f"--{decision_type.flag}"] = getattr(args, decision_type.flag)
    assignments = [("--set", assignment) for assignment in args.set or ()]
    return format_command("play", [args.scenario], [*options.items(), *assignments])
