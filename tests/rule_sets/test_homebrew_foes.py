"""Homebrew stat blocks, as a writer types them: they load, and each trait changes a fight."""

import tomllib

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.random_source import FastRandomSource
from lychgate.rules.combat.state import Fight
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.scenario.loader import load_scenario
from support.scripted_rules import DREAD, SANITY

SCENARIO = """
[scenario]
title = "Foes"

[[foe]]
{foe_table}

[[scene]]
id = "start"
fight = {{ foes = ["{foe_id}"], won = "end", fled = "end", lost = "end" }}

[[scene]]
id = "end"
ending = {{ outcome = "survived" }}
"""
FOE_TABLES = {
    "inline_table_troll": """id = "bog-troll"
name = "the bog troll"
plural_name = "the bog trolls"
threat = 4
abilities = ["regeneration", "fearless"]
weakness = ["fire"]
horror = { fear = "terror", severity = 3 }
dread = { fighting = "d8", strength = "d12+2", vigor = "d10", parry = 6, toughness = 11, size = 2, wild_card = true, bennies = 2, attacks = [{ name = "claws", damage = "str+d4", count = 2 }] }
sanity = { hit_dice = "6+3", armor_class = 15, attacks = [{ name = "claw", damage = "1d6", count = 2 }, { name = "bite", damage = "1d10" }] }
""",  # noqa: E501
    "duellist": """id = "royce"
name = "Royce Melborn"
human = true
[foe.dread]
agility = "d10"
smarts = "d8"
spirit = "d8"
fighting = "d10"
shooting = "d8"
parry = 8
toughness = 5
wild_card = true
bennies = 2
edges = ["quick", "level_headed"]
attacks = [{ name = "a thrown knife", damage = "str+d4", ranged = true }, { damage = "str+d4" }]
""",
    "troll": """id = "troll"
abilities = ["regeneration"]
horror = { fear = "terror", severity = 4 }
[foe.dread]
fighting = "d8"
strength = "d12+2"
vigor = "d10"
damage = "d4"
armor = 1
size = 2
attacks = 2
wild_card = true
[foe.sanity]
hit_dice = "6+3"
armor_class = 15
attacks = [{ damage = "1d6", count = 2 }, { damage = "1d10" }]
regeneration = 3
morale = 10
""",
    "spitter": """id = "spitter"
abilities = ["undead", "fearless", "poison", "paralysis", "drain"]
[foe.dread]
shooting = "d8"
resist_modifier = -2
attacks = [{ name = "spit", damage = "2d8", ranged = true, ability = "poison" }, { name = "claws" }]
[foe.sanity]
hit_dice = 3
hit_points = 14
armor_class = 13
attacks = [{ name = "spit", damage = "1d6", ranged = true }, { name = "claws" }]
""",
}
# (rule set, foe, a trait's text, the text that removes or changes it)
TRAIT_EDITS = [
    (DREAD, "duellist", 'fighting = "d10"', ""),
    (DREAD, "duellist", 'shooting = "d8"', ""),
    (DREAD, "duellist", 'spirit = "d8"', ""),
    (DREAD, "duellist", "parry = 8", ""),
    (DREAD, "duellist", "toughness = 5", "toughness = 6"),
    (DREAD, "duellist", "wild_card = true", ""),
    (DREAD, "duellist", "bennies = 2", ""),
    (DREAD, "duellist", '"quick", ', ""),
    (DREAD, "duellist", ', "level_headed"', ""),
    (DREAD, "duellist", '"str+d4", ranged', '"str", ranged'),
    (DREAD, "troll", '"d12+2"', '"d12"'),
    (DREAD, "troll", 'vigor = "d10"', ""),
    (DREAD, "troll", 'damage = "d4"', ""),
    (DREAD, "troll", "armor = 1", ""),
    (DREAD, "troll", "size = 2", ""),
    (DREAD, "troll", "attacks = 2", ""),
    (DREAD, "troll", '"regeneration"', ""),
    (DREAD, "troll", "severity = 4", "severity = 1"),
    (DREAD, "spitter", '"2d8"', '"2d6"'),
    (DREAD, "spitter", 'shooting = "d8"', ""),
    (DREAD, "spitter", "resist_modifier = -2", ""),
    (DREAD, "spitter", '"undead", ', ""),
    (DREAD, "spitter", '"paralysis", ', ""),
    (DREAD, "spitter", ', ability = "poison"', ""),
    (SANITY, "troll", '"6+3"', '"6"'),
    (SANITY, "troll", "armor_class = 15", ""),
    (SANITY, "troll", '"1d10"', '"1d6"'),
    (SANITY, "troll", "regeneration = 3", "regeneration = 1"),
    (SANITY, "spitter", "hit_points = 14", ""),
    (SANITY, "spitter", '"undead", ', ""),
    (SANITY, "spitter", '"poison", ', ""),
    (SANITY, "spitter", ', "drain"', ""),
    (SANITY, "spitter", '"1d6", ranged = true', '"1d6"'),
]


def load_foe(directory, foe_table):
    path = directory / "foes.toml"
    foe_id = tomllib.loads(foe_table)["id"]
    path.write_text(SCENARIO.format(foe_table=foe_table, foe_id=foe_id), encoding="utf-8")
    ((foe, _),) = load_scenario(path).scenes["start"].exit.foes
    return foe


def play_fights(rule_set, foe, foe_count=2):
    """Yield the result, round count and final party of each of 40 seeded fights."""
    party = load_party(f"watch-{rule_set.name}")
    for seed in range(40):
        context = RuleContext(FastRandomSource(seed), DecisionPolicy(flee_threshold=2))
        members = party.copy_for_new_run().members
        scheduler = rule_set.create_combat_scheduler(
            context, rule_set.combat_state_type(), members, Fight((foe,))
        )
        scheduler.start_combat([(foe, foe_count)])
        round_count = 1
        while not (result := scheduler.play_round()):
            round_count += 1
        yield result, round_count, members


@pytest.mark.parametrize("rule_set", [DREAD, SANITY], ids=lambda rule_set: rule_set.name)
@pytest.mark.parametrize("foe_key", FOE_TABLES)
def test_foe_loads_harms_party_and_can_be_defeated(tmp_path, rule_set, foe_key):
    foe = load_foe(tmp_path, FOE_TABLES[foe_key])
    assert any(result == "won" for result, _, _ in play_fights(rule_set, foe, 1))
    assert any(member.injury for *_, members in play_fights(rule_set, foe) for member in members)


@pytest.mark.parametrize(
    ("rule_set", "foe_key", "trait", "replacement"),
    TRAIT_EDITS,
    ids=lambda value: getattr(value, "name", None),
)
def test_trait_changes_seeded_fights(tmp_path, rule_set, foe_key, trait, replacement):
    foe_table = FOE_TABLES[foe_key]
    assert foe_table.count(trait) == 1
    fights, edited_fights = (
        play_fights(rule_set, load_foe(tmp_path, table))
        for table in (foe_table, foe_table.replace(trait, replacement))
    )
    assert any(fight != edited for fight, edited in zip(fights, edited_fights, strict=True))


def test_stated_morale_changes_seeded_fights(tmp_path):
    # Morale is checked only after a loss, so these trolls have 1 hit point.
    foe_table = FOE_TABLES["troll"] + "hit_points = 1\n"
    fights, edited_fights = (
        list(play_fights(SANITY, load_foe(tmp_path, table), 4))
        for table in (foe_table, foe_table.replace("morale = 10", ""))
    )
    assert fights != edited_fights


def test_seeded_fights_are_reproducible(tmp_path):
    """Without this, `test_trait_changes_seeded_fights` could not fail."""
    for rule_set in (DREAD, SANITY):
        first, second = (
            list(play_fights(rule_set, load_foe(tmp_path, FOE_TABLES["spitter"]), 1))
            for _ in range(2)
        )
        assert first == second
