"""The spend prompts of a played game, and the refresh of pools at its ending."""

import pytest

from lychgate.runtime.horror_decisions import ACCEPT_ANSWER
from lychgate.runtime.state import Settings
from lychgate.ui.plain.formatting import format_option
from support.games import start_session, write_scenario_file

SOURCE = """
    [[horror]]
    id = "h"
    fear = "terror"
    severity = 3
    [[scene]]
    id = "a"
    do = [{ horror = "h" }]
    [[scene.choice]]
    text = "Read it"
    test = { trait = "wits", skill = "lore", success = "end", failure = "end" }
"""


@pytest.fixture
def session(tmp_path):
    path, settings = write_scenario_file(tmp_path, SOURCE), Settings(manual_dice=True)
    session = start_session(path, "investigator-stability", "s", settings=settings)
    yield session
    session.close()


def test_horror_prompt_precedes_the_roll_and_has_the_odds_of_each_spend(session):
    option = session.prompt.options[1]
    assert format_option(option, show_odds=True) == (
        "Ida Thackeray: Spend nothing (0: 50%, 1: 67%, 2: 83%, 3: 100%; has 14, risking 4)"
    )
    assert "%" not in format_option(option, show_odds=False)
    for answer in (option.key, "2", ACCEPT_ANSWER, "1"):
        session.submit_answer(answer)
    assert session.party.leader.pools == {"stability": 8}


def test_ending_refreshes_a_skill_but_not_stability(session):
    for answer in (ACCEPT_ANSWER, "1"):
        session.submit_answer(answer)
    session.submit_answer(session.prompt.options[0].key)
    assert session.prompt.options[-2].label == "Spend a point of Lore, and do not roll"
    session.submit_answer("skill")
    assert session.party.leader.pools == {"stability": 10}
