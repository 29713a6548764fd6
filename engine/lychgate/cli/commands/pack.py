"""`lychgate pack`: checks a scenario or a campaign, then writes it as one zip."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lychgate.errors import LychgateError, UsageError
from lychgate.scenario.discovery import (
    find_campaign_file,
    get_campaign_root,
    get_id_and_source,
    resolve_scenario_argument,
)
from lychgate.scenario.loader import compile_scenario
from lychgate.shell_command import format_shell_command
from lychgate.source_files import ARCHIVE_SUFFIX
from lychgate.text_format import format_count, sanitize_text
from lychgate.writer_tools.checker.campaigns import check_story
from lychgate.writer_tools.packing import collect_campaign_members, collect_members, write_archive


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scenario",
        metavar="SCENARIO",
        help="a scenario's or campaign's file, folder, zip or bundled id",
    )
    parser.add_argument(
        "-o", dest="output", metavar="FILE", help="the zip to write (default: NAME.zip)"
    )


def run_command(args: Namespace) -> int:
    if args.output is not None and not args.output.lower().endswith(ARCHIVE_SUFFIX):
        raise UsageError(f'-o takes a file name that ends in .zip, not "{args.output}".')
    root = resolve_scenario_argument(args.scenario)
    diagnostics = check_story(root)
    for diagnostic in diagnostics:
        print(diagnostic, end="\n\n")
    if error_count := sum(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise LychgateError(f"{format_count(error_count, 'error')}, so no zip was written.")
    if campaign_file := find_campaign_file(root):
        root, members = get_campaign_root(campaign_file), collect_campaign_members(campaign_file)
    else:
        members = collect_members(root, compile_scenario(root))
    output_path = Path(args.output or get_id_and_source(root)[0] + ARCHIVE_SUFFIX)
    write_archive(output_path, members)
    play_command = format_shell_command(["lychgate", "play", str(output_path)])
    summary = f"Wrote {output_path}, with {format_count(len(members), 'file')}."
    print(sanitize_text(f"{summary} To play it: {play_command}"))
    return 0
