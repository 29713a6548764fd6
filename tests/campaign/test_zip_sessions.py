"""Tests saves, declared parties and hot reload for a scenario in a zip."""

from pathlib import Path

import pytest

from lychgate.campaign.hot_reload import ScenarioWatcher
from lychgate.campaign.party_lookup import load_declared_party
from lychgate.campaign.session import Session
from lychgate.scenario.loader import load_scenario

STORY = """
[scenario]
title = "Well"
party = { dread = "crew.party.toml" }
[[scene]]
id = "yard"
text = "It is dry."
choice = [{ text = "Wait" }, { text = "Leave", goto = "end" }]
[[scene]]
id = "end"
ending = { outcome = "victory" }
"""


@pytest.fixture(autouse=True)
def pack_story(run_in_workspace):
    run_in_workspace("new", "party", "crew", "--rules", "dread")
    Path("well.toml").write_text(STORY, encoding="utf-8")
    assert run_in_workspace("pack", "well.toml").exit_code == 0


def test_save_resumes_from_zip_with_its_own_party(run_in_workspace):
    Path("crew.party.toml").unlink()
    assert run_in_workspace("check", "well.zip").exit_code == 0
    assert (
        run_in_workspace("play", "well.zip", "--rules=dread", "--save=ada", typed="1").exit_code
        == 0
    )
    assert "The end" in run_in_workspace("play", "--save", "ada", typed="2").stdout


def test_watcher_reloads_a_repacked_zip(run_in_workspace):
    scenario = load_scenario("well.zip")
    party = load_declared_party(scenario.parties["dread"])
    watcher = ScenarioWatcher(Session.start_new(scenario, party, None))
    Path("well.toml").write_text(STORY.replace("dry", "flooded"), encoding="utf-8")
    assert not watcher.reload_if_changed()
    run_in_workspace("pack", "well.toml")
    assert watcher.reload_if_changed()
    assert "flooded" in repr(watcher.session.scenario.scenes["yard"].text)
