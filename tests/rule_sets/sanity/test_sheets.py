"""Party-file keys that override derived values, and entries that the rules do not know."""

from pathlib import Path

import pytest

from lychgate.party.file_format import format_party_file, parse_party_document
from lychgate.rule_sets.sanity.party_actions import can_cast
from lychgate.rule_sets.sanity.rolls import roll_saving_throw
from lychgate.toml_document.diagnostic import InvalidFileError
from lychgate.toml_document.document import TomlDocument
from support.scripted_rules import SANITY, ScriptedContext, ScriptedFight, create_foe

SHEET = """
class = "mage"
level = 3
xp = 30
strength = 16
attack_bonus = 5
weapon = "2d4"
saves = { Death = 9, wands = 14, paralysis = 15, spells = 3 }
spells = ["Sleep", "Cure Light Wounds"]
abilities = ["Turn undead", "Infravision"]
"""


def parse_party(source):
    return parse_party_document(TomlDocument(Path("test.party.toml"), source))


def parse_sheet(sheet):
    return parse_party(f'rules = "sanity"\n[[member]]\nname = "Ann"\n{sheet}')


def test_stated_attack_bonus_and_weapon_are_used():
    party = parse_sheet(SHEET)
    foe = create_foe(SANITY, hit_points=20)
    fight = ScriptedFight(ScriptedContext(SANITY), party.members, [foe], surprise="foes")
    fight.play_round(5, (4, 3))
    assert fight.foes[0].health == 11


@pytest.mark.parametrize(
    ("hazard", "target"), [("Death", 9), ("poison", 9), ("paralysis", 15), ("drain", 3)]
)
def test_stated_saves_are_used(hazard, target):
    (ann,), context = parse_sheet(SHEET).members, ScriptedContext(SANITY)
    assert context.run_rule(roll_saving_throw, ann, hazard, dice=[target])
    assert not context.run_rule(roll_saving_throw, ann, hazard, dice=[target - 1])


def test_stated_spells_and_abilities_replace_class_defaults():
    (ann,) = parse_sheet(SHEET).members
    assert can_cast(ann, "cure_light_wounds") and not can_cast(ann, "magic_missile")
    assert ann.can_turn_undead


def test_unknown_entries_are_kept_and_shown():
    party = parse_sheet(SHEET)
    assert parse_party(format_party_file(party)) == party
    (ann,) = party.members
    assert ann.list_unsimulated_entries() == ["Sleep", "Infravision", "save against wands"]
    rows = dict(SANITY.build_sheet_view(ann).sections["Training"])
    assert "Sleep, Infravision" in rows["Not simulated"] and rows["Save against Wands"] == "14"


def test_level_gain_improves_stated_values_within_bounds():
    party = parse_sheet(SHEET)
    (ann,) = party.members
    ScriptedContext(SANITY).run_activity(ann, "Rise", 1)
    assert (ann.attack_bonus, ann.death_save, ann.saves["spells"]) == (6, 7, 2)
    assert parse_party(format_party_file(party)) == party


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ('spells = ["Magic Missle"]', 'near miss of "magic missile"'),
        ('abilities = ["Turn Undaed"]', 'near miss of "turn undead"'),
        ("saves = { paralysys = 12 }", 'near miss of "paralysis"'),
        ("saves = { death = 12, Death = 11 }", '"death" twice'),
        ('spells = [" "]', "empty entry"),
        ('missile = "1d4-4"', "can do no damage"),
    ],
)
def test_invalid_entry_is_named(sheet, message):
    with pytest.raises(InvalidFileError) as error:
        parse_sheet(sheet)
    assert message in error.value.diagnostics[0].message
