"""Checks the tables in docs/bestiary.md and docs/rules.md against the data that they describe."""

from pathlib import Path

import pytest

from lychgate.party.file_format import list_file_fields
from lychgate.party.house_rules import format_house_rule_value, get_house_rules
from lychgate.rule_sets.dread.glossary import EDGE_EFFECTS, HINDRANCE_EFFECTS
from lychgate.scenario.loader import load_bestiary
from support import bestiary_page
from support.scripted_rules import DREAD, SANITY

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"


def read_table_rows(page, heading):
    """Return the cells of the Markdown table under `heading`, without its header."""
    text = (DOCS_DIRECTORY / page).read_text(encoding="utf-8")
    section = text.split(f"## {heading}\n")[1].split("\n#")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")][2:]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]


def test_bestiary_tables_match_bundled_foes():
    page = bestiary_page.PAGE_PATH.read_text(encoding="utf-8")
    assert page == bestiary_page.replace_tables(page), "run tests/support/bestiary_page.py"


@pytest.mark.parametrize("rules", ["sanity", "dread"])
def test_bestiary_results_list_every_foe(rules):
    rows = read_table_rows("bestiary.md", f"Results under `{rules}`")
    assert {row[0]: int(row[1]) for row in rows} == {
        foe.id: foe.threat for foe in load_bestiary().values()
    }


def test_rules_page_lists_every_party_key_edge_and_hindrance():
    manual = (DOCS_DIRECTORY / "rules.md").read_text(encoding="utf-8")
    keys = [
        field.encode_name
        for rules in (SANITY, DREAD)
        for field in list_file_fields(rules.character_type)
    ]
    assert [
        key for key in (*keys, *EDGE_EFFECTS, *HINDRANCE_EFFECTS) if f"`{key}`" not in manual
    ] == []


@pytest.mark.parametrize("rule_set", [SANITY, DREAD], ids=lambda rule_set: rule_set.name)
def test_rules_page_lists_house_rules_with_their_defaults(rule_set):
    rows = read_table_rows("rules.md", f"House rules of `{rule_set.name}`")
    assert [row[:2] for row in rows] == [
        [key, format_house_rule_value(house_rule.default)]
        for key, house_rule in get_house_rules(rule_set).items()
    ]


def test_rules_page_lists_derangements_in_d20_order():
    names = [
        row[1].lower().replace(" ", "_")
        for row in read_table_rows("rules.md", "The twenty derangements")
    ]
    assert tuple(names) == DREAD.derangements
