"""`lychgate schema`: prints the JSON Schema of scenario, campaign, playthrough or party files."""

import argparse
import json

from lychgate.party.file_format import build_party_schema
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.scenario.campaign_schema import CampaignFileSchema
from lychgate.scenario.file_schema import ScenarioFileSchema
from lychgate.toml_document.json_schema import build_json_schema
from lychgate.writer_tools.playthroughs.campaign_schema import CampaignPlaythroughFileSchema
from lychgate.writer_tools.playthroughs.file_schema import PlaythroughFileSchema


def configure_parser(parser: argparse.ArgumentParser) -> None:
    file_type_group = parser.add_mutually_exclusive_group()
    for flag, file_schema, description in (
        ("--playthroughs", PlaythroughFileSchema, "*.test.toml files"),
        ("--campaign", CampaignFileSchema, "a campaign file"),
        ("--campaign-playthroughs", CampaignPlaythroughFileSchema, "a campaign's *.test.toml file"),
    ):
        file_type_group.add_argument(
            flag,
            dest="file_schema",
            action="store_const",
            const=file_schema,
            help=f"for {description} instead",
        )
    file_type_group.add_argument(
        "--party",
        choices=RULE_SETS,
        type=str.lower,
        help="for party files of this rule set instead",
    )
    parser.epilog = (
        "Run `lychgate schema > lychgate.schema.json` in the scenario's folder, and begin each "
        "file with the line `#:schema ./lychgate.schema.json`."
    )


def run_command(args: argparse.Namespace) -> int:
    file_schema = args.file_schema or ScenarioFileSchema
    print(
        json.dumps(
            build_json_schema(build_party_schema(args.party) if args.party else file_schema),
            indent=2,
        )
    )
    return 0
