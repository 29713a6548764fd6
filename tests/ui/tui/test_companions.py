"""Bonds in the party builder, and the candidates' odds and state at a pick."""

from lychgate.campaign.party_creation import create_party_copy
from lychgate.campaign.party_lookup import load_party
from lychgate.ui.tui.screens.party_builder import MemberScreen
from support.app_driver import run_app
from support.games import start_session, write_scenario_file


async def test_bond_is_edited_for_both_members():
    editor = create_party_copy("Us", load_party("watch-dread"))
    async with run_app() as driver:
        driver.app.screen.open_screen(MemberScreen(editor, 0))
        await driver.wait_for_idle()
        await driver.select_item("Bond with Squire Deegan")
        await driver.submit_text("-2")
        await driver.press_keys("left", "left")
    assert editor.party.members[3].bonds["Xameck"] == -3


async def test_pick_shows_every_candidate_at_80_by_24(tmp_path):
    scene = """
        [[scene]]
        id = "a"
        themes = ["water"]
        do = [{ pick = "one", ask = "Who dives?" }]
        test = { trait = "wits", skill = "lore", who = "one", success = "end", failure = "end" }
    """
    party = load_party("watch-sanity")
    party.members[3].trigger_depths = {"water": 1}
    async with run_app(start_session(write_scenario_file(tmp_path, scene), party)) as driver:
        for text in ("Who dives?", "50% lore · unhurt, steady, volunteers", "fears water"):
            assert text in driver.screen_text
