"""What the reports say of fights, and of sheet entries that no rule reads."""

import json
import re

import pytest
from msgspec.structs import replace

from lychgate.campaign.party_lookup import load_party
from lychgate.gm_tools.encounter import Encounter
from lychgate.gm_tools.encounter_odds import compute_odds
from lychgate.rules.types import Horror
from lychgate.scenario import loader
from support.app_driver import format_fight_scenes, write_story
from support.rule_set_names import SAMPLE_RULE_SETS

UNSIMULATED_NOTE = "Not simulated. Bart: Linguist, <b>."


@pytest.fixture
def unsimulated_entries(monkeypatch):
    monkeypatch.setattr(
        type(load_party("watch-dread").members[0]),
        "list_unsimulated_entries",
        lambda member: ["Linguist", "<b>"] * (member.name == "Bart"),
    )


@pytest.mark.parametrize("options", [(), ("--foe", "zombie", "--runs", 20), ("--vs", "terror:2")])
def test_odds_lists_unsimulated_entries_once(run_cli, unsimulated_entries, options):
    arguments = ("odds", "watch-dread", "terror:1", *options)
    assert run_cli(*arguments)[1].count(UNSIMULATED_NOTE) == 1
    report = json.loads(run_cli(*arguments, "--json")[1])
    assert report["not_simulated"] == {"Bart": ["Linguist", "<b>"]}


def test_simulate_lists_unsimulated_entries(run_cli, tmp_path, unsimulated_entries):
    path, page = write_story(tmp_path, format_fight_scenes(1, "")), tmp_path / "report.html"
    arguments = ("simulate", path, "--party", "watch-dread", "--runs", 5, "--jobs", 1)
    assert UNSIMULATED_NOTE in run_cli(*arguments, "--html", page)[1]
    assert "Not simulated. Bart: Linguist, &lt;b&gt;." in page.read_text(encoding="utf-8")
    assert list(json.loads(run_cli(*arguments, "--json")[1])["not_simulated"]) == ["Bart"]


def test_simulate_reports_rounds_and_fights_left_by_an_action(run_cli, tmp_path):
    action = '[[scene.fight.action]]\ntext = "Bargain"\ngoto = "out"'
    path, page = write_story(tmp_path, format_fight_scenes(1, action)), tmp_path / "report.html"
    arguments = ("simulate", path, "--party", "watch-sanity", "--runs", 50, "--jobs", 1)
    report = json.loads(run_cli(*arguments, "--json")[1])
    left, median = report["fights"]["barn"]["left"], report["fight_rounds"]["barn"]["median"]
    output = run_cli(*arguments, "--html", page)[1]
    assert re.search(rf"Left by action +Median rounds\nbarn .* {left:.0%} +{median}\n", output)
    assert "Left by action" in page.read_text(encoding="utf-8")


def test_odds_reports_median_rounds(run_cli):
    arguments = ("odds", "watch-sanity", "--foe", "zombie:3", "--runs", 50)
    median = json.loads(run_cli(*arguments, "--json")[1])["median_rounds"]
    assert median > 0 and f"Median: {median} round" in run_cli(*arguments)[1]


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
def test_horror_on_sight_is_a_source_of_harm(monkeypatch, rules):
    horror = Horror("zombie", "The sight of it", "terror", 5, "zombie")
    foe = replace(loader.load_bestiary()["zombie"], horror=horror)
    monkeypatch.setattr(loader, "load_bestiary", lambda: {"zombie": foe})
    odds = compute_odds(load_party(f"watch-{rules}"), Encounter((), (("zombie", 1),)), runs=50)
    assert {source.cause: source.harms for source in odds.sources}[horror.name]["failed"] > 0
