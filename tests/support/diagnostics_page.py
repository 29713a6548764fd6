"""Generates docs/diagnostics.md by running the checker on the example of each descriptor.

Usage: python tests/support/diagnostics_page.py
"""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from lychgate.scenario import diagnostics as scenario_diagnostics
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import DiagnosticDescriptor
from lychgate.writer_tools.checker import diagnostics as checker_diagnostics
from lychgate.writer_tools.checker.campaigns import check_story

PAGE_PATH = Path(__file__).parents[2] / "docs" / "diagnostics.md"
DESCRIPTORS = sorted(
    (
        value
        for module in (descriptors, scenario_diagnostics, checker_diagnostics)
        for value in vars(module).values()
        if type(value) is DiagnosticDescriptor
    ),
    key=lambda descriptor: descriptor.code,
)
INTRODUCTION = """\
# Checking a scenario

`lychgate check PATH...` reports every problem that it can find, in one pass. A `PATH` is a
scenario's file or folder, a party file, a `*.test.toml` file, or a bundled scenario's id. The
parties that a scenario names are checked with it, and a [campaign](campaigns.md) with its parts.

Each finding is `path:line:column: error CODE: message`, or `warning`, then the line itself and a
fix. The exit code is 1 if there is an error; warnings alone give 0. With `--json` it prints
`{"errors", "warnings", "problems", "unread"}`: two counts; a list of
`{"path", "line", "column", "severity", "code", "message", "fix", "source"}`; and a complaint for
each `PATH` that could not be opened.

| Codes | Meaning |
| --- | --- |
| E101 to E599 | The scenario cannot be loaded. |
| E601 and up | It loads, but a player can get stuck. |
| W | It plays, but probably not as you meant. |

What depends on a faulty value is not judged until that is mended. A slip of syntax in a scene,
horror, foe, clock or table hides only that one. A slip above the first of them, or a heading
that clashes with another, hides the rest of its file and all findings from E601 and W601 up.

Dry menus, early roles, stray returns and loops that depend on variables are found by seeded trial
plays, with made-up parties and results. They respect your guards and name the route taken. A fault
whose route depends on the party is a warning, never an error. They can miss a fault on a rare path;
`lychgate simulate` plays by the real rules.

An example below with no `[scenario]` table is checked with one above it. This page is written by
`python tests/support/diagnostics_page.py`, from `toml_document/descriptors.py`,
`scenario/diagnostics.py` and `writer_tools/checker/diagnostics.py`.
"""


def check_example(descriptor, directory):
    metadata = "" if "[scenario]" in descriptor.example else '[scenario]\ntitle = "Gate"\n\n'
    file = directory / "gate.toml"
    encoding = "cp1252" if descriptor is descriptors.NOT_UTF8 else "utf-8"
    file.write_text(metadata + descriptor.example + "\n", encoding=encoding)
    root = file
    if descriptor is checker_diagnostics.UNKNOWN_NIGHT:
        root = directory / "saga.toml"
        root.write_text('[campaign]\ntitle = "The Saga"\nnights = ["gate"]\n', encoding="utf-8")
    return [replace(diagnostic, path=file.name) for diagnostic in check_story(root)]


def render_page(directory):
    parts = [INTRODUCTION]
    for descriptor in DESCRIPTORS:
        output = "\n".join(map(str, check_example(descriptor, directory)))
        parts.append(f"## {descriptor.code}: {descriptor.title}\n")
        parts.append(f"```toml\n{descriptor.example}\n```\n\n```text\n{output}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        PAGE_PATH.write_text(render_page(Path(temporary_directory)), encoding="utf-8")
