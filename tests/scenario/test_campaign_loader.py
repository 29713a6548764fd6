"""Loading a campaign file, and applying a rise to a scenario."""

import shutil
from pathlib import Path

import pytest

from lychgate import resources
from lychgate.errors import LychgateError
from lychgate.scenario.campaign_loader import (
    compile_campaign,
    is_campaign,
    load_campaign,
    load_parts,
)
from lychgate.scenario.campaign_model import Rise, apply_rise
from lychgate.scenario.expressions.nodes import evaluate_expression
from lychgate.scenario.loader import load_scenario
from lychgate.toml_document.diagnostic import InvalidFileError
from support.campaign_files import CAMPAIGN, format_night, write_campaign

PART_IDS = ["gate", "mill", "well", "house", "crypt", "after"]


@pytest.mark.parametrize("form", ["directory", "file", "named file", "zip"])
def test_campaign_loads_from_each_form_of_reference(tmp_path, form):
    reference = directory = write_campaign(tmp_path)
    if form == "file":
        reference = directory / "campaign.toml"
    elif form == "named file":
        reference = (directory / "campaign.toml").rename(directory / "saga.toml")
    elif form == "zip":
        reference = Path(shutil.make_archive(tmp_path / "download", "zip", tmp_path, "saga"))
        shutil.rmtree(directory)
    campaign = load_campaign(reference)
    assert (campaign.id, campaign.title, campaign.night_count) == ("saga", "The Saga", 3)
    assert [scenario.id for scenario in load_parts(campaign).values()] == PART_IDS
    assert load_campaign(campaign.source) == campaign


def test_bundled_campaign_has_every_bundled_story_as_a_night():
    campaign = load_campaign(resources.DEFAULT_CAMPAIGN_ID)
    assert campaign.source == resources.DEFAULT_CAMPAIGN_ID
    assert {night.source for night in campaign.nights} == set(resources.list_scenario_ids())
    assert all(part.source == part.id for _, part in campaign.list_parts())


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "expected_text"),
    [
        ('"mill"', '"mil"', "E301", 4, 'Did you mean "mill"?'),
        ('"mill"', '"ghoul-vigl"', "E301", 4, 'Did you mean "ghoul-vigil"?'),
        ('"mill"', '"../mill"', "E106", 4, "Copy it into"),
        ('"mill"', '"the-wake"', "E207", 4, "is a campaign"),
        ('"mill"', '"campaign"', "E207", 4, "is a campaign"),
        ('"mill"', "7", "E204", 4, "should be text"),
        ('"crypt"', '"well"', "E302", 6, "campaign.toml:4"),
        ('["mill", "well.toml"]', "[]", "E207", 4, "nights"),
        ('["mill", "well.toml"]', '"mill"', "E204", 4, "Put [ ] round it."),
        ('nights = ["mill", "well.toml"]', "", "E203", 1, 'needs "nights"'),
        ("finale =", "finalle =", "E201", 6, 'Did you mean "finale"?'),
        ("night = 2", "night = 4", "E206", 10, "the limit is 3"),
        ("severity = 1", "severity = 9", "E206", 11, "severity"),
        ("modifier = -1", "[[campaign.rise]]\nnight = 2", "E207", 13, "already has a rise"),
        ('"The Saga"', '"The Saga', "E101", 2, ""),
        ('prologue = "gate"', 'id = "mill"', "E207", 4, 'both have the id "mill"'),
        ('prologue = "gate"', 'party = { dread = "nobody" }', "E301", 3, "no party"),
    ],
)
def test_invalid_campaign_has_one_located_error(tmp_path, old, new, code, line, expected_text):
    directory = write_campaign(tmp_path, CAMPAIGN.replace(old, new))
    [diagnostic] = compile_campaign(directory).list_diagnostics()
    assert (Path(diagnostic.path).name, diagnostic.code) == ("campaign.toml", code)
    assert diagnostic.line == line
    assert expected_text in str(diagnostic)


def test_errors_of_all_parts_are_raised_together(tmp_path):
    broken_text = format_night("well").replace('goto = "home"', 'goto = "hom"')
    campaign = load_campaign(write_campaign(tmp_path, well=broken_text, crypt=broken_text))
    with pytest.raises(InvalidFileError) as error:
        load_parts(campaign)
    assert [Path(item.path).stem for item in error.value.diagnostics] == ["crypt", "well"]


def test_loading_a_campaign_as_a_scenario_says_so(tmp_path):
    with pytest.raises(LychgateError, match="is a campaign, and one scenario is needed"):
        load_scenario(write_campaign(tmp_path))


def test_scenario_file_named_campaign_is_still_a_scenario(tmp_path):
    text = format_night("mill").replace('"You reach the mill."', '"""\n[campaign] poster\n"""')
    (tmp_path / "campaign.toml").write_text(text, encoding="utf-8")
    assert not is_campaign(tmp_path)


def test_rise_applies_until_a_later_entry_replaces_it(tmp_path):
    text = CAMPAIGN.replace("night = 2", "night = 3\nunusual = true\n[[campaign.rise]]\nnight = 2")
    campaign = load_campaign(write_campaign(tmp_path, text))
    assert [campaign.get_rise(number) for number in (1, 2, 3)] == [
        Rise(),
        Rise(2, severity=1, modifier=-1),
        Rise(3, unusual=True),
    ]


def test_rise_reaches_nested_horrors_and_computed_modifiers(write_scenario):
    scenario = load_scenario(
        write_scenario(
            'id = "a", do = [{ if = "true", do = [{ horror = "face" }] }], test = { trait = "wits",'
            ' modifier = "party.size", success = "b", failure = "b" }',
            'id = "b", test = { trait = "wits", modifier = -9, success = "c", failure = "c" }',
            'id = "c", fight = { foes = ["rat"], won = "end", fled = "end", lost = "end" }',
            before='horror = [{ id = "face", fear = "terror", severity = 4 }]\n'
            'foe = [{ id = "rat", threat = 1, horror = { fear = "nausea", severity = 1 } }]',
        )
    )
    scenes = apply_rise(scenario, Rise(2, severity=2, modifier=-2, unusual=True)).scenes
    horror = scenes["a"].steps[0].steps[0].horror
    assert (horror.severity, horror.unusual) == (5, True)
    assert evaluate_expression(scenes["a"].exit.modifier, lambda leaf: 4) == 2
    assert scenes["b"].exit.check.modifier == -10
    assert scenes["c"].exit.foes[0][0].horror.severity == 3
    assert apply_rise(scenario, Rise(3)) is scenario
