"""A scenario's cast under a rule set that its `party` does not name."""

import pytest

from lychgate.campaign.party_lookup import load_party, select_party
from lychgate.party.derivation import derive_party
from lychgate.party.file_format import format_party_file, read_party_file
from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.neutral_sheet import NeutralSheet
from lychgate.rules.types import SKILLS, TRAITS

CAST = (
    'name = "Ann", pronouns = "she", leader = true, intelligence = 17, background = "A pilot.",'
    'skills = ["lore", "Sailing", "healing"], weapon_kinds = ["silver"], bonds = { Bob = 2 },'
    'triggers = [{ theme = "water", depth = 2, cause = "The weir" }]',
    'name = "Bob", retainer = true, voice = "dry", want = "to go home"',
)
parametrize_rules = pytest.mark.parametrize("rules", RULE_SETS)


def assert_survives_party_file(party, directory):
    path = directory / "derived.party.toml"
    path.write_text(format_party_file(party), encoding="utf-8")
    assert read_party_file(path) == party


@parametrize_rules
def test_bundled_party_is_replaced_by_its_counterpart(rules):
    assert select_party(None, rules, {"dread": "survey-dread"}) == load_party(f"survey-{rules}")


@parametrize_rules
def test_party_file_keeps_its_cast(rules, write_party, tmp_path):
    party = select_party(None, rules, {"sanity": str(write_party("sanity", *CAST))})
    ann, bob = party.members
    assert (party.name, party.rules) == ("Us", rules)
    assert (ann.name, ann.pronouns, ann.leader, ann.background) == ("Ann", "she", True, "A pilot.")
    assert (bob.retainer, bob.voice, bob.want) == (True, "dry", "to go home")
    assert (ann.bonds, ann.get_trigger_depth("water")) == ({"Bob": 2}, 2)
    assert (ann.get_trait_rating("wits"), bob.get_trait_rating("wits")) == (2, 0)
    assert [skill for skill in SKILLS if ann.has_skill(skill)] == ["healing", "lore"]
    assert ann.has_skill("sailing") and ann.weapon_kinds == ["silver"]
    assert_survives_party_file(party, tmp_path)


@parametrize_rules
@pytest.mark.parametrize("rating", range(-2, 4))
def test_trait_ratings_are_kept(rules, rating):
    member = RULE_SETS[rules].derive_character(NeutralSheet("Ann", dict.fromkeys(TRAITS, rating)))
    # A rule set's lowest value may be rated −1.
    assert {max(-1, member.get_trait_rating(trait)) for trait in TRAITS} == {max(-1, rating)}


@parametrize_rules
def test_skill_names_that_a_rule_set_reserves_give_a_valid_sheet(rules, tmp_path):
    skills = ("health", "athletics", "shoting", "dodg", "medc", "notice", "spot hidden")
    sheet = NeutralSheet("Ann", dict.fromkeys(TRAITS, 0), skills)
    party = Party("Us", rules, [RULE_SETS[rules].derive_character(sheet)])
    assert_survives_party_file(party, tmp_path)


@parametrize_rules
def test_party_is_derived_from_any_rule_set(rules, tmp_path):
    source = load_party(f"veterans-{rules}")
    for target_rules in RULE_SETS:
        party = derive_party(source, target_rules)
        assert party.get_living_names() == source.get_living_names()
        assert_survives_party_file(party, tmp_path)


def test_simulation_report_names_the_source_file(run_cli, write_party, write_scenario):
    write_party("sanity", *CAST)
    path = write_scenario()
    path.write_text(path.read_text("utf-8") + '\nparty = { sanity = "sanity.toml" }', "utf-8")
    output = run_cli("simulate", path, "--rules", "dread", "--runs", 5).stdout
    assert "sheets derived from the file" in " ".join(output.split())
