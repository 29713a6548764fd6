"""A prompt carries the rolls that the journal does not hold yet."""

from lychgate.campaign.session import Session
from lychgate.party.model import Party
from lychgate.rule_sets.dread.character import DreadCharacter
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_scenario

SCENARIO = """
[scenario]
title = "Door"
[[scene]]
id = "door"
test = { trait = "strength", who = "leader", success = "end", failure = "end" }
[[scene]]
id = "end"
ending = { outcome = "survived" }
"""


def test_benny_prompt_carries_pending_roll(tmp_path):
    path = tmp_path / "door.toml"
    path.write_text(SCENARIO, encoding="utf-8")
    party = Party("One", "dread", [DreadCharacter(name="Ann")])
    session = Session.start_new(
        load_scenario(path), party, None, settings=Settings(manual_dice=True)
    )
    session.submit_answer("1")
    session.submit_answer("1")
    expected = "Ann, test of strength: d6 shows 1, Wild Die 1, a critical failure"
    assert (session.prompt.kind, session.prompt.detail) == ("benny", expected)
    session.submit_answer("spend")
    session.submit_answer("2")
    session.submit_answer("3")
    assert session.prompt.detail == "Ann, test of strength: d6 shows 2, Wild Die 3, against 4"
