"""Entry point: imports and runs one command module, and maps exceptions to exit statuses."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib import import_module

from lychgate.cli.parser import StrictArgumentParser
from lychgate.cli.signals import TerminationSignal, raise_on_termination
from lychgate.cli.streams import configure_standard_streams
from lychgate.errors import LychgateError, UsageError, format_internal_error
from lychgate.text_format import capitalize_first, sanitize_text

COMMANDS = {
    "play": "play a scenario, or go on with a save",
    "saves": "list, show, export, copy or delete saves",
    "odds": "exact odds of what one encounter does to a party",
    "simulate": "play a whole scenario many times, and report",
    "check": "find every problem in a scenario or a party file",
    "test": "run a scenario's scripted playthroughs",
    "map": "draw a scenario's scene graph",
    "proof": "print all of a scenario's prose as Markdown, with word counts",
    "pack": "check a scenario, then write it as one zip to send",
    "new": "write a starter scenario or party",
    "schema": "print the JSON Schema, for completion in an editor",
    "lsp": "run the language server for an editor, on standard input and output",
}
INTERRUPTED_EXIT_STATUS = 130
_GC_THRESHOLD = 50_000  # Importing and loading allocate many objects, and free few.


class _VersionAction(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"lychgate {version('lychgate')}")
        parser.exit()


def run_process() -> int:
    """The console entry point: `main`, with the garbage collector tuned for one command."""
    gc.set_threshold(_GC_THRESHOLD)
    try:
        return main()
    finally:
        gc.freeze()  # Otherwise interpreter shutdown scans every object.


def main(argv: Sequence[str] | None = None) -> int:
    configure_standard_streams()
    try:
        try:
            return _dispatch_command(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except LychgateError as error:
        print(sanitize_text(str(error)), file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return INTERRUPTED_EXIT_STATUS
    except TerminationSignal as termination:
        with suppress(OSError):  # After SIGHUP, the terminal may be gone.
            print(termination, file=sys.stderr)
        return termination.exit_status
    except OSError as error:
        print(sanitize_text(f"{error.filename or 'lychgate'}: {error.strerror}"), file=sys.stderr)
        return 1
    except Exception as error:
        if os.environ.get("LYCHGATE_DEBUG"):
            raise
        print(sanitize_text(format_internal_error(error)), file=sys.stderr)
        return 1


def _dispatch_command(argv: Sequence[str]) -> int:
    name = argv[0] if argv and argv[0] in COMMANDS else "menu"
    command = import_module(f"lychgate.cli.commands.{name}")
    if name in COMMANDS:
        args = build_command_parser(name).parse_args(argv[1:])
    else:
        args = _build_top_level_parser().parse_args(argv)
    # A game is saved at each prompt, and `--record` installs its own handlers.
    with nullcontext() if name in ("play", "menu") else raise_on_termination():
        exit_status: int = command.run_command(args)
    return exit_status


def build_command_parser(name: str) -> argparse.ArgumentParser:
    description = f"{capitalize_first(COMMANDS[name])}."
    parser = StrictArgumentParser(prog=f"lychgate {name}", description=description)
    import_module(f"lychgate.cli.commands.{name}").configure_parser(parser)
    return parser


def _build_top_level_parser() -> argparse.ArgumentParser:
    parser = StrictArgumentParser(
        prog="lychgate",
        description="Solo horror adventures in the terminal. With no command, it opens the app.",
    )
    parser.add_argument(
        "--version", action=_VersionAction, nargs=0, help="show the version and exit"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, description in COMMANDS.items():
        commands.add_parser(name, help=description)
    return parser
