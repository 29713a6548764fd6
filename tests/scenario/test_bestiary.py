"""Checks the bundled bestiary's coverage, and each foe's declared `threat`."""

from typing import get_args

import pytest

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.types import FoeAbility, get_rule_set_stats
from lychgate.scenario.loader import load_bestiary
from support.rule_set_names import SAMPLE_RULE_SETS

FOES = list(load_bestiary().values())
# Existing scenarios name these, and have their own horror steps.
ORIGINAL_FOE_IDS = [
    "ghoul", "zombie", "skeleton", "grave-rat", "barrow-wight", "drowned-one", "black-dog",
    "cultist", "grave-robber", "deserter", "scarecrow", "wire-crawler", "night-hag", "pale-hound",
]  # fmt: skip


def test_bestiary_covers_every_ability_and_threat():
    assert {ability for foe in FOES for ability in foe.abilities} == set(get_args(FoeAbility))
    assert {foe.threat for foe in FOES} == {1, 2, 3, 4, 5}


def test_original_foes_have_no_horror_on_sight():
    assert [foe_id for foe_id in ORIGINAL_FOE_IDS if load_bestiary()[foe_id].horror] == []


@pytest.mark.parametrize("foe", FOES, ids=lambda foe: foe.id)
def test_threat_is_between_rule_set_estimates(foe):
    assert all(get_rule_set_stats(foe, rules) for rules in SAMPLE_RULE_SETS)
    estimates = [RULE_SETS[rules].estimate_threat_level(foe) for rules, _ in foe.stats]
    assert min(estimates) <= foe.threat <= max(estimates) <= min(estimates) + 1


def test_invulnerable_foe_descriptions_name_each_weakness():
    for foe in FOES:
        if "invulnerable" in foe.abilities:
            assert foe.weakness and all(name in foe.description for name in foe.weakness), foe.id
