"""Editing sheet entries that the rules do not know, in the party builder."""

from lychgate.campaign.party_creation import create_party_copy
from lychgate.ui.tui.screens.party_builder import MemberScreen
from support.app_driver import build_party, run_app


async def test_unknown_edge_can_be_typed_and_removed():
    editor = create_party_copy("Us", build_party(4))
    async with run_app() as driver:
        driver.app.screen.open_screen(MemberScreen(editor, 0))
        await driver.wait_for_idle()
        await driver.select_item("Edges")
        await driver.select_item("Type the list")
        await driver.submit_text("Quick, Acrobat")
        assert editor.get_member_values(0)["edges"] == ["quick", "Acrobat"]
        await driver.select_item("[X] Acrobat")
        assert editor.get_member_values(0)["edges"] == ["quick"]
