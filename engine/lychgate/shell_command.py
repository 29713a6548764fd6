"""Formats command lines for hints and reports, quoted for the platform's shell."""

import shlex
import sys
from collections.abc import Iterable, Sequence


def quote_argument(argument: str) -> str:
    if sys.platform == "win32":  # cmd.exe has no single quotes
        from subprocess import list2cmdline

        return list2cmdline([argument])
    return shlex.quote(argument)


def format_shell_command(arguments: Sequence[str]) -> str:
    return " ".join(map(quote_argument, arguments))


def format_option(flag: str, value: str) -> list[str]:
    """Return an option as arguments. argparse needs "=" before a value that starts with "-"."""
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]


def format_command(
    subcommand: str, arguments: Sequence[str], options: Iterable[tuple[str, str | None]]
) -> str:
    """Return a `lychgate` command line. Options with an empty value are omitted."""
    tokens = [token for flag, value in options if value for token in format_option(flag, value)]
    if any(argument.startswith("-") for argument in arguments):
        return format_shell_command(["lychgate", subcommand, *tokens, "--", *arguments])
    return format_shell_command(["lychgate", subcommand, *arguments, *tokens])
