"""Triggers in the app: the menu's warning, and the party builder."""

from lychgate.campaign.party_creation import create_party_copy
from lychgate.ui.tui.screens.party_builder import MemberScreen
from support.app_driver import build_party, run_app, start_session, write_story

FORD_SCENES = """
[[scene]]
id = "bank"
[[scene.choice]]
text = "Ford it"
themes = ["water"]
test = { trait = "vigor", success = "end", failure = "end" }
[[scene]]
id = "end"
ending = { outcome = "survived" }
"""


async def test_menu_shows_who_balks_and_then_asks(tmp_path):
    party = build_party(4)
    member = party.members[1]
    member.trigger_depths["water"], member.trigger_causes["water"] = 1, "The well"
    async with run_app(start_session(write_story(tmp_path, FORD_SCENES), party)) as driver:
        assert f"({member.name} balks: water)" in driver.screen_text
        await driver.select_item("Ford it")
        assert f"Go without {member.name}" in driver.screen_text


async def test_builder_adds_a_trigger_with_its_cause():
    editor = create_party_copy("Us", build_party(4))
    async with run_app() as driver:
        driver.app.screen.open_screen(MemberScreen(editor, 0))
        await driver.wait_for_idle()
        await driver.select_item("Triggers")
        await driver.select_item("[ ] Water")
        await driver.select_item("    Cause")
        await driver.press_keys("ctrl+u")
        await driver.submit_text("The well")
        assert editor.party.members[0].trigger_causes == {"water": "The well"}
