"""`lychgate map`: prints a scenario's scenes, or a campaign's parts, as text, Mermaid or DOT."""

import shutil
import sys
from argparse import ArgumentParser, Namespace

from lychgate.campaign.session import require_scene
from lychgate.gc_control import pause_garbage_collection
from lychgate.scenario.campaign_loader import load_story
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.discovery import resolve_scenario_argument
from lychgate.scene_map import campaign_map, diagrams, text_tree
from lychgate.scene_map.model import build_scene_map
from lychgate.text_format import sanitize_text

PIPED_WIDTH = 100


def configure_parser(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument(
        "scenario",
        metavar="SCENARIO",
        help="a scenario's or campaign's file, folder, zip or bundled id",
    )
    formats = ["text", "mermaid", "dot"]
    add_argument(
        "--format", type=str.lower, choices=formats, default="text", help="dot is for Graphviz"
    )
    add_argument(
        "--from", dest="scene", metavar="SCENE", default="", help="only what follows this scene"
    )


def run_command(args: Namespace) -> int:
    with pause_garbage_collection():
        story = load_story(resolve_scenario_argument(args.scenario))
        require_scene(story, args.scene)
        width = shutil.get_terminal_size((PIPED_WIDTH, 0)).columns
        scene_map = (
            campaign_map.build_campaign_map(story)
            if isinstance(story, Campaign)
            else build_scene_map(story, args.scene)
        )
        if args.format == "text" and isinstance(story, Campaign):
            lines = campaign_map.render_campaign_text(story, width)
        elif args.format == "text":
            lines = text_tree.render_text_tree(scene_map, width)
        elif args.format == "dot":
            lines = diagrams.render_dot(scene_map)
        else:
            lines = diagrams.render_mermaid(scene_map)
        output = sanitize_text("\n".join(lines))
    print(output)
    if args.format == "mermaid" and diagrams.exceeds_mermaid_limits(output):
        print(
            f"Mermaid may refuse more than {diagrams.MERMAID_MAX_EDGES} arrows or "
            f"{diagrams.MERMAID_MAX_CHARACTERS:,} characters unless its settings are changed. "
            "Draw a part with --from SCENE, or use --format dot.",
            file=sys.stderr,
        )
    return 0
