"""`lychgate proof`: prints all of a scenario's or campaign's prose as Markdown."""

from argparse import ArgumentParser, Namespace

from lychgate.gc_control import pause_garbage_collection
from lychgate.scenario.campaign_loader import is_campaign, load_campaign
from lychgate.scenario.discovery import find_scenario, resolve_scenario_argument
from lychgate.text_format import sanitize_text
from lychgate.writer_tools.playthroughs.loader import compile_valid_scenario
from lychgate.writer_tools.proof.document import render_campaign_proof, render_proof


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scenario",
        metavar="SCENARIO",
        help="a scenario's or campaign's file, folder, zip or bundled id",
    )


def run_command(args: Namespace) -> int:
    root = resolve_scenario_argument(args.scenario)
    with pause_garbage_collection():
        if is_campaign(root):
            campaign = load_campaign(root)
            roots = (find_scenario(part.source) for _, part in campaign.list_parts())
            markdown = render_campaign_proof(campaign, list(map(compile_valid_scenario, roots)))
        else:
            markdown = render_proof(compile_valid_scenario(root))
    print(sanitize_text(markdown))
    return 0
