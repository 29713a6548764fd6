"""House rules in party files, the editor and saves."""

import json
from pathlib import Path

import pytest

from lychgate.campaign.party_creation import create_party_copy
from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.storage.save_format import read_save_file
from lychgate.campaign.storage.store import SaveStore
from lychgate.errors import LychgateError
from lychgate.party.file_format import format_party_file, parse_party_document, read_party_file
from lychgate.party.house_rules import (
    format_assignments,
    get_house_rules,
    override_house_rules,
    parse_assignments,
)
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.toml_document.diagnostic import InvalidFileError
from lychgate.toml_document.document import TomlDocument
from support.cli_driver import DATA_DIRECTORY
from support.games import choose_options, reopen_session, start_session, write_scenario_file


def parse_party(rules, house_rules, member=""):
    text = f'rules = "{rules}"\n[house_rules]\n{house_rules}\n[[member]]\nname = "Ann"\n{member}'
    return parse_party_document(TomlDocument(Path("us.party.toml"), text))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_declared_key_round_trips_through_set_and_a_party_file(rules):
    rule_set = RULE_SETS[rules]
    values = {
        key: next(value for value in house_rule.values if value != house_rule.default)
        for key, house_rule in get_house_rules(rule_set).items()
    }
    assert parse_assignments(format_assignments(values), rule_set) == values
    party = override_house_rules(parse_party(rules, ""), values)
    reread = parse_party_document(TomlDocument(Path("us"), format_party_file(party)))
    assert reread.house_rules == values
    assert reread.members[0].house_rules == rule_set.house_rules_type(**values)


def test_default_value_is_not_a_change_and_negative_sanity_is_read_as_written():
    party = parse_party("sanity", "encounter_cap = true", "sanity = -9").copy_for_new_run()
    assert (party.house_rules, party.members[0].sanity) == ({}, -9)


@pytest.mark.parametrize(
    ("rules", "house_rules", "member", "line", "expected"),
    [
        ("sanity", "encounter_caps = false", "", 3, 'Did you mean "encounter_cap"?'),
        ("sanity", "shock_threshold = 6", "", 3, "-30 to 0"),
        ("sanity", 'shock_effect = "faint"', "", 3, "flee"),
        ("sanity", "roll_under = 1", "", 3, "true or false"),
        ("dread", "boxes = 2", "distress = { terror = 3 }", 6, "distress.terror is 3"),
        ("dread", "", "jaded = { terror = 4 }", 6, "jaded.terror is 4, and the limit is 0 to 3"),
    ],
)
def test_party_file_error_has_line_and_cause(rules, house_rules, member, line, expected):
    with pytest.raises(InvalidFileError) as error:
        parse_party(rules, house_rules, member)
    assert f":{line}:" in str(error.value) and expected in str(error.value)


def test_editor_keeps_house_rules_and_recomputes_derived_fields():
    editor = create_party_copy("Us", parse_party("sanity", "minimum_loss = 1"))
    editor.set_house_rule("recovery", "full")
    editor.set_member_field(0, "wisdom", 16)
    editor.add_member()
    party = read_party_file(editor.path)
    assert party.house_rules == {"minimum_loss": 1, "recovery": "full"}
    assert party.members[0].sanity == 16


def test_save_keeps_house_rules_for_the_recruits_of_a_wiped_party(tmp_path):
    body = '[[scene]]\nid = "a"\ndo = [{ kill = "leader" }]\ngoto = "end"'
    party = parse_party("dread", "boxes = 5")
    session = start_session(write_scenario_file(tmp_path, body), party, save="s")
    session.begin_downtime()
    choose_options(session, "Bury Ann")
    session = reopen_session(session)
    choose_options(session, "sensible")
    session = reopen_session(session)
    assert [member.house_rules.boxes for member in session.party.members] == [5]
    session.close()


@pytest.mark.parametrize("house_rules", [{"boxes": 9}, {"boxes": 4}, {"roll_under": True}])
def test_edited_save_with_invalid_house_rules_is_reported(tmp_path, saves_directory, house_rules):
    start_session(write_scenario_file(tmp_path, ""), "watch-dread", save="s").close()
    path = saves_directory / "s" / "save.json"
    save = json.loads(path.read_text("utf-8"))
    save["state"]["party"]["house_rules"] = house_rules
    path.write_text(json.dumps(save), "utf-8")
    with pytest.raises(LychgateError, match=r"party\.house_rules"):
        read_save_file(path)


def test_format_1_save_has_the_defaults():
    directory = min((DATA_DIRECTORY / "released_saves" / "format-1").iterdir())
    SaveStore(directory.name, directory).copy_to("old")
    party = load_party("old")
    assert party.house_rules == {}
    assert {member.house_rules for member in party.members} == {party.rule_set.house_rules_type()}
