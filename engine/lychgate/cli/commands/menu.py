"""`lychgate` with no command: opens the app at its title screen."""

from argparse import Namespace

from lychgate.cli.terminal import supports_full_screen
from lychgate.errors import UsageError


def run_command(args: Namespace) -> int:
    if not supports_full_screen():
        raise UsageError(
            "The app needs a terminal, with a TERM other than dumb.\n"
            "To play without one, run: lychgate play --plain\n"
            "For the other commands, run: lychgate --help"
        )
    from lychgate.ui.tui import run_menu

    run_menu()
    return 0
