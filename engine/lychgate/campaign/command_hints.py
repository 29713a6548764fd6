"""Formats the command-line options that hints and error messages print."""

from lychgate.shell_command import quote_argument

SAVE_PREFIX = "save:"


def format_save_option(save_name: str) -> str:
    # argparse reads a separate value that starts with "-" as another option.
    separator = "=" if save_name.startswith("-") else " "
    return f"--save{separator}{quote_argument(save_name)}"


def format_party_option(save_name: str) -> str:
    return f"--party {quote_argument(SAVE_PREFIX + save_name)}"
