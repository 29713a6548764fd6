"""`lychgate saves`: lists, shows, exports, copies and deletes saves."""

import json
import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime

from lychgate.campaign import history
from lychgate.campaign.save_summary import build_save_summary
from lychgate.campaign.storage.paths import get_saves_directory
from lychgate.campaign.storage.store import SaveStore, list_saves
from lychgate.errors import LychgateError
from lychgate.ui.plain import formatting
from lychgate.ui.plain.console import print_error, print_lines


def configure_parser(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_print_save_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    actions.add_parser("list", help="every save, the latest first (the default)")
    parsers = {}
    for name, action, description in (
        ("show", _show_save, "the party, their marks and their endings"),
        ("journal", _export_journal, "the campaign as a story, in Markdown"),
        ("export", _export_journal, "the same as journal"),
        ("copy", _copy_save, "copy a save under a new name"),
        ("delete", _delete_save, "delete a save, after asking"),
    ):
        parsers[name] = actions.add_parser(name, help=description)
        parsers[name].add_argument("name", metavar="NAME")
        parsers[name].set_defaults(action=action)
    parsers["show"].add_argument("--json", action="store_true", help="print JSON")
    parsers["copy"].add_argument("new_name", metavar="NEW-NAME")
    parsers["delete"].add_argument("-y", "--yes", action="store_true", help="do not ask")


def run_command(args: Namespace) -> int:
    save = SaveStore.open_existing(args.name) if "name" in args else None
    args.action(save, args)
    for notice in save.notices if save else ():
        print_error(notice)
    return 0


def _print_save_list(_: None, args: Namespace) -> None:
    from rich.cells import cell_len

    listings = list_saves()
    if not listings:
        print_error(
            f"There are no saves yet in {get_saves_directory()}. `lychgate play` starts one."
        )
    width = max((cell_len(listing.name) for listing in listings), default=0)
    for name, modification_time, state, summary in listings:
        if state:
            party = state.party
            summary = f"{party.name} ({party.rules}), {history.describe_progress(state)}"
        padding = " " * (width - cell_len(name))
        timestamp = f"{datetime.fromtimestamp(modification_time):%Y-%m-%d %H:%M}"
        print_lines([f"{name}{padding}  {timestamp}  {summary}"])


def _show_save(save: SaveStore, args: Namespace) -> None:
    contents = save.read()
    if args.json:
        print(json.dumps(build_save_summary(save, contents), indent=2))
        return
    state = contents.get_state()
    party, chapters = state.party, save.read_all_chapters(contents, history.HISTORY_LINE_MARKERS)
    print_lines(
        [f"{save.name}: {history.describe_progress(state)}", formatting.format_party(party)[0]]
    )
    if party.campaign and (remaining := party.campaign.describe_remaining()):
        print_lines([f"Still to come: {remaining}."])
    for member in party.members:
        print_lines(["", *formatting.format_sheet(party, member, chapters)])
    print_lines(["", *formatting.format_legacy(party)])


def _export_journal(save: SaveStore, args: Namespace) -> None:
    contents = save.read()
    print(
        history.format_journal_markdown(contents.get_state(), save.read_all_chapters(contents)),
        end="",
    )


def _copy_save(save: SaveStore, args: Namespace) -> None:
    save.copy_to(args.new_name)
    print_lines([f'Copied "{save.name}" to "{args.new_name}".'])


def _delete_save(save: SaveStore, args: Namespace) -> None:
    if not args.yes:
        print_error(f'Delete "{save.name}" and its journal, for good? Type yes or no.')
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise LychgateError("Nothing was deleted. To delete without being asked, add --yes.")
    save.delete_files()
    print_lines([f'Deleted "{save.name}".'])
