"""`lychgate new`: writes a starter scenario or party file, and never overwrites a file."""

import os
import re
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress
from pathlib import Path

from rich.cells import cell_len

from lychgate import resources
from lychgate.atomic_write import write_file_atomically
from lychgate.cli.options import MAX_SEED, create_integer_parser
from lychgate.errors import LychgateError, UsageError
from lychgate.party.model import MAX_MEMBERS
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.scenario.discovery import PARTY_SUFFIX, PLAYTHROUGH_SUFFIX
from lychgate.shell_command import quote_argument
from lychgate.text_format import format_list, sanitize_text
from lychgate.writer_tools.starter_files import build_party_text, build_scenario_files

DEFAULT_PARTY_NAME = "crew"


def configure_parser(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [scenario] NAME\n       %(prog)s party [NAME] [--rules R] [--roll N] [--seed N]"
    )
    add_argument = parser.add_argument
    add_argument(
        "arguments", nargs="+", metavar="NAME", help="a new folder, or NAME.toml for a single file"
    )
    add_argument("--rules", type=str.lower, choices=list(RULE_SETS), help="the party's rule set")
    add_argument(
        "--roll", type=create_integer_parser(1, MAX_MEMBERS), metavar="N", help="roll up N members"
    )
    add_argument(
        "--seed",
        type=create_integer_parser(0, MAX_SEED),
        metavar="N",
        help="fix the dice of --roll",
    )


def run_command(args: Namespace) -> int:
    kind = args.arguments[0].lower()
    names = args.arguments[1:] if kind in ("scenario", "party") else args.arguments
    if len(names) > 1:
        raise UsageError(f'Give one name. If it has spaces, put it in quotes: "{" ".join(names)}"')
    if not all(name.strip() and name.isprintable() for name in names):
        raise UsageError("A name is one or more printable characters.")
    if kind == "party":
        if args.seed is not None and not args.roll:
            raise UsageError("--seed seeds the dice of --roll. Add --roll N, or omit --seed.")
        _create_party(Path(names[0] if names else DEFAULT_PARTY_NAME), args)
    elif not names:
        raise UsageError("Give it a name, such as: lychgate new scenario the-well")
    elif args.rules or args.roll or args.seed is not None:
        raise UsageError("--rules, --roll and --seed are for a party. A scenario suits any.")
    else:
        _create_scenario(Path(names[0]))
    return 0


def _create_scenario(path: Path) -> None:
    if path.name.lower().endswith((PARTY_SUFFIX, PLAYTHROUGH_SUFFIX)):
        raise UsageError(f"{path} is a name for a party or a playthrough, not for a scenario.")
    is_file = path.suffix.lower() == ".toml"
    if not is_file and path.is_dir() and any(path.glob("*.toml")):
        raise LychgateError(f"{path} already has .toml files in it. Choose another name.")
    file = path if is_file else path / "story.toml"
    files = build_scenario_files(file, path.stem if is_file else path.resolve().name)
    path_argument = _format_path_argument(path, list(resources.get_bundled_paths()))
    _write_and_report(
        files,
        {
            f"lychgate play {path_argument} --watch": "play it while you edit it",
            f"lychgate check {path_argument}": "find what is wrong",
            f"lychgate test {path_argument}": "run its playthroughs",
            f"lychgate map {path_argument}": "see its shape",
        },
    )


def _create_party(path: Path, args: Namespace) -> None:
    name = re.sub(r"(\.party)?(\.toml)?$", "", path.name, count=1, flags=re.IGNORECASE)
    name = name.strip(".") or DEFAULT_PARTY_NAME
    file = path if path.suffix.lower() == ".toml" else path.parent / f"{name}{PARTY_SUFFIX}"
    path_argument = _format_path_argument(file, [])
    _write_and_report(
        {file: build_party_text(name, args.rules, args.roll, args.seed)},
        {
            f"lychgate check {path_argument}": "after you edit it",
            f"lychgate play --party {path_argument}": "set out",
            f"lychgate odds {path_argument} terror:3": "see what a horror does to them",
        },
    )


def _format_path_argument(path: Path, bundled_ids: list[str]) -> str:
    """Quote `path`, with "./" if it would be read as a bundled id or an option."""
    name = path.as_posix()
    return quote_argument(f"./{name}" if name in bundled_ids or name.startswith("-") else name)


def _create_files(files: dict[Path, str]) -> None:
    """Create all of `files` and their missing directories. On any failure, remove those created."""
    with ExitStack() as rollback:
        for file, text in files.items():
            for directory in reversed(file.parents):
                if not directory.is_dir():
                    directory.mkdir()
                    rollback.callback(_remove_if_empty, directory)
            write_file_atomically(file, text, exclusive=True)
            rollback.callback(file.unlink)
        rollback.pop_all()


def _remove_if_empty(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()


def _write_and_report(files: dict[Path, str], next_commands: dict[str, str]) -> None:
    for file in files:
        if os.path.lexists(file):
            raise LychgateError(f"{file} is already there. Choose another name.")
    _create_files(files)
    width = max(map(cell_len, next_commands))
    print(sanitize_text(f"Wrote {format_list([file.as_posix() for file in files])}. Next:\n"))
    for command, description in next_commands.items():
        padding = " " * (width - cell_len(command))
        print(sanitize_text(f"  {command}{padding}  # {description}"))
