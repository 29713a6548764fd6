"""`lychgate lsp`: runs the language server on the standard streams."""

import argparse
import os
import signal
import sys
from contextlib import redirect_stdout

# pygls switches threads several times for each message, and each switch waits this long for a
# running check. At Python's default of 5 ms, fast typing builds a backlog of unread messages.
_THREAD_SWITCH_SECONDS = 0.0005


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="use standard input and output (the only transport)"
    )
    parser.epilog = "An editor starts this command. docs/editors.md has the settings."


def run_command(args: argparse.Namespace) -> int:
    from lychgate.writer_tools.language_server.server import create_server

    if sys.stdin.isatty():
        print("Waiting for an editor's LSP messages. Ctrl+C stops it.", file=sys.stderr)
    # The server writes no files, and an exception would wait for the thread that reads stdin.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    server = create_server()
    # Duplicates, because pygls closes its output, and `sys.stdin` reads 256 bytes at a time.
    with (
        os.fdopen(os.dup(sys.stdin.fileno()), "rb") as protocol_input,
        os.fdopen(os.dup(sys.stdout.fileno()), "wb") as protocol_output,
        redirect_stdout(sys.stderr),
    ):
        server.start_io(protocol_input, protocol_output)
    return 0 if server.is_shutdown_requested else 1
