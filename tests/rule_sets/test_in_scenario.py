"""Derangements that affect the interpreter (role assignment, intrusions), not a roll."""

import pytest

from lychgate.party.model import Party
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.headless import play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.scenario.loader import load_scenario
from support.scripted_rules import create_dread_character

SCENARIO_TOML = """
[scenario]
title = "The door"

[[horror]]
id = "it"
name = "It"
fear = "terror"
severity = 1

[[scene]]
id = "door"
text = "Someone must open it."
do = [{ horror = "it" }, { pick = "opener" }, { say = "{opener} opens it." }]
goto = "dawn"

[[scene]]
id = "dawn"
text = "Dawn."
ending = { outcome = "survived" }
"""


@pytest.fixture
def play_runs(tmp_path):
    """A function that returns the journals of 40 runs. Both members are too Jaded to roll."""
    (tmp_path / "door.toml").write_text(SCENARIO_TOML, encoding="utf-8")
    interpreter = Interpreter(load_scenario(tmp_path / "door.toml"))

    def play_seeds(*derangements, is_alone=False):
        ann = create_dread_character(*derangements, jaded={"terror": 1})
        members = (
            [ann] if is_alone else [ann, create_dread_character(name="Bo", jaded={"terror": 1})]
        )
        party = Party("Two", "dread", members)
        return [play_headless(interpreter, party, seed, Autoplay()).journal for seed in range(40)]

    return play_seeds


def count_ann_role_assignments(journals):
    return sum(entry.text == "Ann opens it." for journal in journals for entry in journal)


def test_isolation_avoids_role_unless_alone_and_repetition_raises_its_weight(play_runs):
    assert count_ann_role_assignments(play_runs("isolation")) == 0
    assert count_ann_role_assignments(play_runs("isolation", is_alone=True)) == 40
    assert (
        0
        < count_ann_role_assignments(play_runs())
        < count_ann_role_assignments(play_runs("repetition", "repetition"))
    )


def test_hallucination_occurs_in_every_run_and_is_revealed_in_journal(play_runs):
    for journal in play_runs("hallucinations"):
        hallucination = next(entry for entry in journal if entry.is_hallucination)
        assert any(hallucination.text in entry.text for entry in journal if entry.kind == "note")
    assert not any(entry.is_hallucination for journal in play_runs() for entry in journal)
