"""Parsing, validation and formatting of party files, and selection of the default party."""

import pytest

from lychgate.campaign.party_lookup import load_party, select_party
from lychgate.errors import LychgateError, UsageError
from lychgate.party.file_format import format_party_file
from lychgate.rule_sets.registry import list_bundled_party_ids
from support.games import PARTY_FILES


def load_party_text(tmp_path, text):
    (path := tmp_path / "crew.toml").write_bytes(text.encode())
    return load_party(path)


def test_only_rules_and_member_names_are_required(tmp_path):
    party = load_party_text(tmp_path, 'rules = "sanity"\n[[member]]\nname = "Ann"')
    (ann,) = party.members
    assert (party.name, party.leader, ann.sanity, ann.hit_points) == ("crew", ann, 10, 8)


def test_example_party_files_parse():
    xameck, bart, _, deegan = load_party(PARTY_FILES["sanity"]).members
    assert (xameck.class_, xameck.sanity, str(bart.weapon), deegan.retainer) == (
        "mage",
        13,
        "1d8",
        1,
    )
    nurse = load_party(PARTY_FILES["dread"]).members[2]
    assert (nurse.jaded["nausea"], nurse.count_slashes("trauma")) == (2, 1)
    assert nurse.derangements[0].name == "nightmares"


@pytest.mark.parametrize("reference", [*list_bundled_party_ids(), *PARTY_FILES.values()], ids=str)
def test_formatted_party_round_trips(tmp_path, reference):
    party = load_party(reference)
    assert load_party_text(tmp_path, format_party_file(party)) == party


def test_bom_crlf_and_letter_case_are_ignored(tmp_path):
    original_text = PARTY_FILES["dread"].read_text()
    variant_text = "\ufeff" + original_text.replace("\n", "\r\n").replace('"d8"', '"D8"').replace(
        '"d6"', '"1d6"'
    )
    for word in ("dread", "brave", "nightmares", "she"):
        variant_text = variant_text.replace(f'"{word}"', f'"{word.title()}"')
    assert load_party_text(tmp_path, variant_text) == load_party_text(tmp_path, original_text)


@pytest.mark.parametrize(
    ("rules", "keys", "line", "expected_message"),
    [
        ("sanity", "wisdon = 12", 4, 'Did you mean "wisdom"'),
        ("sanity", "wisdom = 25", 4, "3 to 18"),
        ("sanity", "permanent_sanity = 5\nsanity = 9", 2, "above permanent_sanity"),
        ("sanity", 'fate = "dead"', 4, "fate"),
        ("sanity", '[[member]]\nname = "Ann"', 5, "already a member"),
        ("sanity", "retainer = true", 4, "needs a player character"),
        ("dread", 'spirit = "d7"', 4, "not a trait die"),
        ("dread", 'spirit = "d1"', 4, "limit"),
        ("dread", "spirit = d8", 4, '"d8"'),
        ("dread", "jaded = { terror = 2 }\ndistress = { terror = 1 }", 2, "crossed boxes too"),
        ("dread", 'edges = ["brav"]', 4, 'Did you mean "brave"'),
        ("chess", "", 1, 'not "chess"'),
    ],
)
def test_error_names_file_line_and_cause(tmp_path, rules, keys, line, expected_message):
    with pytest.raises(LychgateError) as error:
        load_party_text(tmp_path, f'rules = "{rules}"\n[[member]]\nname = "Ann"\n{keys}\n')
    assert f"crew.toml:{line}:" in str(error.value)
    assert expected_message in str(error.value)


def test_too_many_members_are_rejected(tmp_path):
    members = "".join(f'[[member]]\nname = "M{number}"\n' for number in range(13))
    with pytest.raises(LychgateError, match="1 to 12"):
        load_party_text(tmp_path, f'rules = "dread"\n{members}')


def test_select_party_prefers_scenario_party_over_default():
    suggested = {"dread": "veterans-dread"}
    assert select_party(None, None, suggested) == load_party("veterans-dread")
    assert select_party(None, "sanity", suggested) == load_party("veterans-sanity")
    with pytest.raises(UsageError, match="plays under dread"):
        select_party("veterans-dread", "sanity", {})


def test_error_names_the_rule_set_under_which_the_sheets_are_valid(run_cli, write_party):
    path = write_party("sanity", 'name = "Ann", spirit = "d8", smarts = "d10", pronouns = "hee"')
    result = run_cli("check", path)
    assert result.exit_code == 1 and result.stdout.count(": error ") == 3
    assert result.stdout.count('type rules = "dread"') == 2


def test_error_that_every_rule_set_reports_names_none(run_cli, write_party):
    result = run_cli("check", write_party("sanity", 'name = "Ann", wisdmo = 9'))
    assert result.exit_code == 1 and "rules =" not in result.stdout
