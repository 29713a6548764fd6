"""`lychgate check`: prints the diagnostics of scenario, party and playthrough files."""

import argparse
import gc
import os
import sys
from pathlib import Path

import msgspec

from lychgate.errors import LychgateError, UsageError
from lychgate.gc_control import pause_garbage_collection
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.scenario.diagnostics import NEVER_PICKED, NO_SCENARIO, UNKNOWN_ID
from lychgate.scenario.discovery import (
    PLAYTHROUGH_SUFFIX,
    find_campaign_file,
    resolve_scenario_argument,
)
from lychgate.scenario.loader import load_scenario
from lychgate.shell_command import format_shell_command
from lychgate.text_format import format_count, sanitize_text
from lychgate.toml_document.diagnostic import Diagnostic
from lychgate.toml_document.document import TomlDocument
from lychgate.writer_tools.checker.campaigns import check_story
from lychgate.writer_tools.checker.parties import check_party, is_party_file

_UNDECLARED_NAME_CODES = (UNKNOWN_ID.code, NEVER_PICKED.code, NO_SCENARIO.code)


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a scenario or a campaign (file, folder, zip or bundled id), a party or a *.test.toml",
    )
    parser.add_argument("--save", metavar="NAME", help="tell what the edits do to this save")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run_command(args: argparse.Namespace) -> int:
    if args.save is not None and args.paths[1:]:
        raise UsageError("With --save, give one PATH: the scenario that the save is playing.")
    diagnostics: list[Diagnostic] = []
    read_errors: list[str] = []
    with pause_garbage_collection():
        for index, path in enumerate(args.paths):
            if index:
                gc.collect(0)  # Reference cycles hold the previous scenario.
            try:
                diagnostics += _check_path(path)
            except LychgateError as error:
                read_errors.append(sanitize_text(str(error)))
        gc.freeze()  # Freeing the last scenario would take a tenth of the command's time.
    diagnostics = list(dict.fromkeys(diagnostics))
    error_count = sum(diagnostic.severity == "error" for diagnostic in diagnostics) + len(
        read_errors
    )
    warning_count = sum(diagnostic.severity == "warning" for diagnostic in diagnostics)
    for message in read_errors:
        print(message, file=sys.stderr)
    impact, can_resume = (
        ([], True) if args.save is None else _describe_impact(args.paths[0], args.save, error_count)
    )
    if args.json:
        report = {
            "errors": error_count,
            "warnings": warning_count,
            "problems": diagnostics,
            "unread": read_errors,
        }
        report |= {"save": {"goes_on": can_resume, "impact": impact}} if impact else {}
        print(msgspec.json.format(msgspec.json.encode(report).decode()))
    else:
        for diagnostic in diagnostics:
            print(diagnostic, end="\n\n")
        summary = f"{format_count(error_count, 'error')}, {format_count(warning_count, 'warning')}."
        print(summary if error_count or warning_count else "No problems found.")
        if any(diagnostic.code in _UNDECLARED_NAME_CODES for diagnostic in diagnostics):
            _suggest_directories(args.paths)
        for line in impact:
            print(sanitize_text(line))
    return 1 if error_count or not can_resume else 0


def _describe_impact(argument: str, save_name: str, error_count: int) -> tuple[list[str], bool]:
    from lychgate.writer_tools.save_impact import (
        describe_campaign_save_impact,
        describe_save_impact,
    )

    if error_count:
        return [f'The save "{save_name}" cannot go on until the errors are mended.'], False
    root = resolve_scenario_argument(argument)
    if find_campaign_file(root):
        return describe_campaign_save_impact(load_campaign(root), save_name)
    return describe_save_impact(load_scenario(root), save_name)


def _check_path(argument: str) -> list[Diagnostic]:
    path = Path(argument)
    if argument.lower().endswith(PLAYTHROUGH_SUFFIX):
        from lychgate.writer_tools.playthroughs import campaign_loader
        from lychgate.writer_tools.playthroughs.loader import check_playthroughs

        if campaign_file := campaign_loader.find_tested_campaign(path):
            return campaign_loader.check_campaign_playthroughs(
                TomlDocument.from_file(path), campaign_file
            )
        return check_playthroughs(path)
    if os.path.isfile(path) and is_party_file(path):  # noqa: PTH113 (it never raises)
        return check_party(path)
    return check_story(resolve_scenario_argument(argument))


def _suggest_directories(paths: list[str]) -> None:
    """Suggest checking the directory of a file whose unknown names its siblings may declare."""
    from lychgate.scenario.directory_detection import find_scenario_directory

    for directory in dict.fromkeys(filter(None, map(find_scenario_directory, map(Path, paths)))):
        command = format_shell_command(["lychgate", "check", str(directory)])
        print(sanitize_text(f"If the folder's files are one story, check them together: {command}"))
