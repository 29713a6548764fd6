"""The scenarios in docs/examples are valid, and The Lodger is concise beside its ink version."""

import re
from pathlib import Path

import pytest
import tomli

EXAMPLES_DIRECTORY = Path(__file__).parents[2] / "docs" / "examples"
TOML_SOURCE = (EXAMPLES_DIRECTORY / "the-lodger" / "story.toml").read_text(encoding="utf-8")
INK_SOURCE = (EXAMPLES_DIRECTORY / "the-lodger" / "story.ink").read_text(encoding="utf-8")
MAX_CHARACTER_RATIO = 1.3
PROSE_KEYS = {"title", "text", "reply", "say", "else"}
INK_MARKUP = re.compile(
    r"^=== .*|^# title:|-> \w+|^ *[-*]+ (?:\(\w+\)|\{\w+\})?|\{[\w.]+:|[][|}]", re.MULTILINE
)


def iter_prose_words(value, key=None):
    if isinstance(value, dict):
        for child_key, child in value.items():
            yield from iter_prose_words(child, child_key)
    elif isinstance(value, list):
        for element in value:
            yield from iter_prose_words(element, key)
    elif key in PROSE_KEYS:
        yield from value.split()


@pytest.mark.parametrize("name", ["the-lodger", "the-tenth-bed"])
def test_example_has_no_diagnostics_and_its_playthroughs_pass(run_cli, name):
    assert run_cli("check", EXAMPLES_DIRECTORY / name).stdout == "No problems found.\n"
    result = run_cli("test", EXAMPLES_DIRECTORY / name)
    assert result.exit_code == 0, result.stdout


def test_both_versions_have_the_same_words():
    # Sorted, because an ink gather follows the nested choices and a TOML `goto` precedes them.
    ink_words = INK_MARKUP.sub(" ", INK_SOURCE).split()
    assert sorted(iter_prose_words(tomli.loads(TOML_SOURCE))) == sorted(ink_words)


def test_both_versions_have_the_same_twenty_choices_three_levels_deep():
    toml_choices = re.findall(
        r'^\[\[scene((?:\.choice)+)]]\n(?:id.*\n)?text = "(.+)"', TOML_SOURCE, re.M
    )
    ink_choices = re.findall(r"^ *(\*+) .*\[(.+)]", INK_SOURCE, re.M)
    choices = [(path.count("."), text) for path, text in toml_choices]
    assert choices == [(len(bullets), text) for bullets, text in ink_choices]
    assert (len(choices), max(depth for depth, _ in choices)) == (20, 3)


def test_toml_version_is_within_the_size_limits():
    knots_and_gathers = re.findall(r"^(?:===| *-+) ", INK_SOURCE, re.MULTILINE)
    assert len(tomli.loads(TOML_SOURCE)["scene"]) <= len(knots_and_gathers)
    assert len(TOML_SOURCE) <= MAX_CHARACTER_RATIO * len(INK_SOURCE)
