"""Skill names in party files and tests: case, spaces, duplicates and misspellings."""

from pathlib import Path

import pytest

from lychgate.party.file_format import parse_party_document
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import SkillCheck
from lychgate.toml_document.diagnostic import InvalidFileError
from lychgate.toml_document.document import TomlDocument
from support.scripted_rules import create_dread_character, parse_trait_die


def parse_party(skills, rules="dread"):
    text = f'rules = "{rules}"\n[[member]]\nname = "Ann"\nskills = {skills}\n'
    return parse_party_document(TomlDocument(Path("test.party.toml"), text))


def get_single_diagnostic(skills):
    with pytest.raises(InvalidFileError) as raised:
        parse_party(skills)
    (diagnostic,) = raised.value.diagnostics
    assert (diagnostic.path, diagnostic.line) == ("test.party.toml", 4)
    return diagnostic


@pytest.mark.parametrize("name", ["Fighting", " fighting ", "FIGHT ING", "fighting\u00a0"])
def test_combat_skill_ignores_case_and_spaces(name):
    assert parse_party(f'{{ "{name}" = "d12" }}').members[0].parry == 8


@pytest.mark.parametrize("tested_skill", ["lock picking", "LockPicking", "lock  picking "])
@pytest.mark.parametrize(
    ("rules", "skills"), [("dread", '{ " Lock Picking" = "d12" }'), ("sanity", '[" Lock Picking"]')]
)
def test_tested_skill_ignores_case_and_spaces(rules, skills, tested_skill):
    party = parse_party(skills, rules)
    trained, untrained = (
        party.rule_set.get_success_probability(
            party.members[0], SkillCheck("agility", skill), DecisionPolicy()
        )
        for skill in (tested_skill, "juggling")
    )
    assert trained > untrained


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fightin", "fighting"), ("Figthing", "fighting"), ("fight", "fighting"),
        ("figthin", "fighting"), ("shoting", "shooting"), ("shoooting", "shooting"),
        ("notise", "notice"),
    ],
)  # fmt: skip
def test_near_miss_is_error_with_location(name, expected):
    diagnostic = get_single_diagnostic(f'{{ {name} = "d12" }}')
    assert f'"{name}"' in diagnostic.message
    assert f'"{expected}"' in diagnostic.fix


@pytest.mark.parametrize(
    "name", ["fishing", "lighting", "shouting", "scouting", "lightning", "gunfighting", "flight"]
)
def test_distinct_skill_is_accepted(name):
    assert parse_party(f'{{ {name} = "d8" }}').members[0].skills == {name: parse_trait_die(8)}


@pytest.mark.parametrize("second", ["First Aid", "firstaid"])
def test_two_spellings_of_same_skill_are_error(second):
    diagnostic = get_single_diagnostic(f'{{ "first aid" = "d4", "{second}" = "d12" }}')
    assert diagnostic.code == "E302"


def test_saved_sheet_keeps_misspelt_and_duplicate_skills():
    skills = {
        "fightin": parse_trait_die(12),
        "lore": parse_trait_die(4),
        "lore ": parse_trait_die(8),
    }
    assert create_dread_character(skills=skills).skills == skills
