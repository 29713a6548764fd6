"""`lychgate test`: runs scenarios' scripted playthroughs, and prints results and coverage."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from lychgate import source_files
from lychgate.errors import LychgateError
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.discovery import find_campaign_file, find_scenario, resolve_scenario_argument
from lychgate.scenario.model import Scenario
from lychgate.shell_command import format_shell_command
from lychgate.text_format import format_count, format_list, sanitize_text
from lychgate.toml_document.document import TomlDocument
from lychgate.writer_tools.playthroughs import campaign_loader, loader
from lychgate.writer_tools.playthroughs.campaign_runner import run_campaign_playthrough
from lychgate.writer_tools.playthroughs.driver import PlaythroughDriver
from lychgate.writer_tools.playthroughs.report import format_coverage, format_failure
from lychgate.writer_tools.playthroughs.runner import run_playthrough


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scenarios",
        nargs="+",
        metavar="SCENARIO",
        help="a scenario's or campaign's file, folder, zip or bundled id, or one *.test.toml file",
    )
    parser.add_argument("--all", action="store_true", help="list all that is not covered")


def run_command(args: Namespace) -> int:
    all_passed = True
    for index, argument in enumerate(args.scenarios):
        if index:
            print()
        try:
            all_passed &= _test_argument(argument, args.all)
        except LychgateError as error:
            _print_error(error)
            all_passed = False
    return 0 if all_passed else 1


def _test_argument(argument: str, list_all_uncovered: bool) -> bool:
    path = Path(argument)
    if loader.is_playthrough_file(path):
        if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
            raise LychgateError(f"{argument}: there is no such file.")
        if campaign_file := campaign_loader.find_tested_campaign(path):
            return _test_campaign_order(load_campaign(campaign_file), path)
        compilation = loader.compile_valid_scenario(loader.find_playthrough_scenario(path))
        return _test_scenario(compilation, [path], list_all_uncovered)
    root = resolve_scenario_argument(argument)
    if campaign_file := find_campaign_file(root):
        return _test_campaign(campaign_file, list_all_uncovered)
    compilation = loader.compile_valid_scenario(root)
    if not (files := loader.list_playthrough_files(root)):
        default_path = loader.get_default_playthrough_path(root)
        command = format_shell_command(
            ["lychgate", "play", argument, "--record", str(default_path)]
        )
        raise LychgateError(
            f"{argument} has no playthroughs. Write one in {default_path}, or record one:\n"
            f"  {command}"
        )
    return _test_scenario(compilation, files, list_all_uncovered)


def _test_campaign(campaign_file: Path, list_all_uncovered: bool) -> bool:
    """Run the playthroughs of each part, and then the campaign's own."""
    campaign, results = load_campaign(campaign_file), []
    for _, part in campaign.list_parts():
        root = find_scenario(part.source)
        compilation = loader.compile_valid_scenario(root)
        if files := loader.list_playthrough_files(root):
            results.append(_test_scenario(compilation, files, list_all_uncovered))
        else:
            _print_unwrapped([f"{part.title} has no playthroughs."])
        print()
    path = campaign_loader.get_playthrough_path(campaign_file)
    if source_files.is_file(path):
        results.append(_test_campaign_order(campaign, path))
    elif results:
        _print_unwrapped([f"{campaign.title} has no playthroughs of its own, in {path.name}."])
    else:
        raise LychgateError(f"{campaign.title} has no playthroughs. Write one in {path}.")
    if not all(results):
        _print_unwrapped(["", f"Not every playthrough of {campaign.title} passed."])
    return all(results)


def _test_campaign_order(campaign: Campaign, file: Path) -> bool:
    playthroughs = campaign_loader.read_campaign_playthroughs(
        TomlDocument.from_file(file), campaign
    )
    _print_unwrapped([campaign.title])
    results = []
    for playthrough in playthroughs:
        lines_by_rules = {}
        for party in playthrough.parties:
            route, failure, driver = run_campaign_playthrough(playthrough, campaign, party)
            route_line = f"    Parts:    {' > '.join(route)}"
            lines = (*format_failure(failure, driver), route_line) if failure else ()
            lines_by_rules[party.rules] = lines
        required_rules = loader.list_required_rule_sets(playthrough.parties, campaign.parties)
        results.append(_print_results(playthrough.definition.name, lines_by_rules, required_rules))
    _print_unwrapped(["", f"{results.count(True):,} passed, {results.count(False):,} failed."])
    return all(results)


def _test_scenario(
    compilation: CompilationResult, files: list[Path], list_all_uncovered: bool
) -> bool:
    _print_unwrapped([compilation.scenario.title])
    drivers: list[PlaythroughDriver] = []
    results: list[bool] = []
    unreadable_count = 0
    for file in files:
        try:
            playthroughs = loader.read_playthroughs(TomlDocument.from_file(file), compilation)
        except LychgateError as error:
            _print_error(error)
            unreadable_count += 1
        else:
            results += [
                _run_and_report(playthrough, compilation.scenario, drivers)
                for playthrough in playthroughs
            ]
    summary = f"{results.count(True):,} passed, {results.count(False):,} failed"
    if unreadable_count:
        summary += f", {format_count(unreadable_count, 'file')} could not be read"
    _print_unwrapped(
        [
            "",
            f"{summary}.",
            *(
                format_coverage(compilation.scenario, drivers, list_all_uncovered)
                if drivers
                else ()
            ),
        ]
    )
    return all(results) and not unreadable_count


def _run_and_report(
    playthrough: loader.Playthrough, scenario: Scenario, drivers: list[PlaythroughDriver]
) -> bool:
    """Run `playthrough` with each party, and append to `drivers`."""
    lines_by_rules = {}
    for party in playthrough.parties:
        driver, failure = run_playthrough(playthrough, scenario, party)
        drivers.append(driver)
        lines_by_rules[party.rules] = tuple(format_failure(failure, driver)) if failure else ()
    required_rules = loader.list_required_rule_sets(playthrough.parties, scenario.parties)
    return _print_results(playthrough.definition.name, lines_by_rules, required_rules)


def _print_results(
    name: str, lines_by_rules: dict[str, tuple[str, ...]], required_rules: list[str]
) -> bool:
    """Print each distinct result once, and return whether all of `required_rules` passed.

    A value of `lines_by_rules` describes a mismatch, or is empty if there was none.
    """
    failures = {lines_by_rules[rules] for rules in required_rules} - {()}
    rules_by_result: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for rules, lines in lines_by_rules.items():
        status = "FAIL" if lines in failures else "skip" if lines else "ok"
        result = status, (lines if status == "FAIL" else ())
        rules_by_result.setdefault(result, []).append(rules)
    for (status, lines), names in rules_by_result.items():
        scope = "every rule set" if len(names) == len(RULE_SETS) else format_list(names)
        if status == "skip":
            lines = (f'  It does not hold there, and need not. rules = "{names[0]}" shows why.',)
        _print_unwrapped([f"{status:4}  {name} ({scope})", *lines])
    return not failures


def _print_unwrapped(lines: Iterable[str]) -> None:
    for line in lines:
        print(sanitize_text(line))


def _print_error(error: LychgateError) -> None:
    sys.stdout.flush()
    print(sanitize_text(str(error)), file=sys.stderr)
