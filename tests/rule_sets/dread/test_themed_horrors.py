"""What `dread` adds for themes: Phobias of a theme, `unusual` horrors, impact and hardening."""

import pytest

from lychgate.rule_sets.dread.character import DERANGEMENTS, Derangement
from support.scripted_rules import (
    DREAD,
    FAIL,
    PASS,
    ScriptedContext,
    create_dread_character,
    create_horror,
)


def resolve_horror(member, horror, *faces):
    context = ScriptedContext(DREAD)
    context.random_source.faces.extend(faces)
    context.apply_rule(DREAD.resolve_horror, member, horror)
    return context


@pytest.mark.parametrize(("spirit_roll", "impact"), [(PASS, 2), (FAIL, 3)])
def test_phobia_takes_the_themes_of_its_horror(spirit_roll, impact):
    member, face = create_dread_character(distress={"terror": 3}), DERANGEMENTS.index("phobia") + 1
    resolve_horror(member, create_horror(themes=("water",)), *FAIL, *spirit_roll, face)
    assert (member.derangements[0].themes, member.horror_impact) == (("water",), impact)
    assert member.current_horror_themes == ()


@pytest.mark.parametrize(
    ("thing", "theme", "penalty"), [("well", "water", 2), ("eel", "water", 2), ("well", "fire", 0)]
)
def test_phobia_is_set_off_once_by_its_theme_or_thing(thing, theme, penalty):
    member = create_dread_character(Derangement("phobia", thing="eel", themes=("water",)))
    resolve_horror(member, create_horror(thing=thing, themes=(theme,)), 6, 1, 1)
    assert member.phobia_penalty == penalty


@pytest.mark.parametrize(("unusual", "metric"), [(False, "checks_skipped"), (True, "checks")])
def test_unusual_horror_is_rolled_by_the_jaded_and_when_seen_before(unusual, metric):
    member, horror = create_dread_character(jaded={"terror": 1}), create_horror(unusual=unusual)
    for _ in range(2):
        assert resolve_horror(member, horror, *PASS).metrics == {metric: 1}


@pytest.mark.parametrize(("regret", "expected"), [(2, False), (3, True)])
def test_six_jaded_boxes_harden(regret, expected):
    assert create_dread_character(jaded={"terror": 3, "regret": regret}).is_hardened == expected
