"""Triggers, bonds and symptoms on the party panel, the sheets and in the Markdown journal."""

import pytest

from lychgate.campaign.history import format_journal_markdown
from lychgate.party.profile import build_profile_sections
from lychgate.rule_sets.dread.character import Derangement
from lychgate.ui.plain.formatting import format_party, format_sheet
from support import games
from support.app_driver import build_party, run_app

RIVER = """
[[scene]]
id = "river"
text = "A river."
themes = ["water"]
[[scene.choice]]
text = "Go on"
goto = "end"
"""


@pytest.fixture
def start_river(tmp_path):
    def start_game_session(member_count, *derangements):
        party = build_party(member_count)
        first, second = party.members[:2]
        first.trigger_depths = {"fire": 3, "water": 1, "cold": 0}
        first.trigger_causes, first.trigger_places = {"fire": "The kiln"}, {"fire": "Tannitz"}
        first.background, first.want = "A ferryman.", "to be forgiven"
        first.bonds, first.grudges = {second.name: -2}, {second.name: "the bolted door"}
        first.derangements = list(derangements)
        first.effects = [effect for entry in derangements for effect in entry.list_effects()]
        second.jaded = second.distress = {"nausea": 3, "terror": 3, "regret": 0, "trauma": 0}
        return games.start_session(games.write_scenario_file(tmp_path, RIVER), party)

    return start_game_session


async def test_panel_lists_met_trigger_first(start_river):
    async with run_app(start_river(4)) as driver:
        assert "▲water 1, fire 3" in driver.screen_text
        assert "hardened" in driver.screen_text
        assert "cold" not in driver.screen_text


async def test_panel_of_twelve_flags_only_the_triggered_member(start_river):
    session = start_river(12)
    async with run_app(session) as driver:
        (line,) = [line for line in driver.lines if "▲" in line]
        assert session.party.members[0].name[:4] in line


async def test_denial_falsifies_the_panel_but_not_the_sheet(start_river):
    async with run_app(start_river(4, Derangement("denial")), size=(100, 50)) as driver:
        assert "Quite well" in driver.screen_text
        assert "fire 3" not in driver.screen_text
        await driver.press_keys("p")
        for text in ("depth 3; from: The kiln (Tannitz)", "hostile (−2)", "A ferryman.", "Denial"):
            assert text in driver.screen_text


def test_plain_mode_and_markdown_have_the_profile(start_river):
    session = start_river(2, Derangement("guilt"))
    party, chapters = session.party, session.list_chapters()
    assert (
        "Triggers: water 1 (met here), fire 3." in format_party(party, session.get_run_status())[1]
    )
    sheet = "\n".join(format_sheet(party, party.members[0], chapters))
    for output in (sheet, format_journal_markdown(session.state, chapters)):
        assert "Fire: depth 3; from: The kiln (Tannitz)" in output
        assert f"{party.members[1].name}: hostile (−2); has not forgiven the bolted door" in output
        assert "Wants: to be forgiven" in output
        assert "Guilt: asks for every role" in output


def test_amnesia_hides_the_cause_of_a_trigger(start_river):
    party = start_river(2, Derangement("amnesia", cause="The kiln")).party
    assert "kiln" not in str(build_profile_sections(party, party.members[0]))


def test_bond_with_a_lost_member_names_their_fate(start_river):
    party = start_river(2).party
    lost = party.members[1]
    lost.status = "dead"
    party.remove_member(lost)
    assert build_profile_sections(party, party.members[0])["Bonds"][0][0] == f"{lost.name} (dead)"
