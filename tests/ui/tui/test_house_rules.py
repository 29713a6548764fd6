"""The house rules screen, from New game, the lab and the party builder."""

from lychgate.campaign.party_creation import create_party_copy
from lychgate.campaign.party_lookup import load_party
from lychgate.party.file_format import read_party_file
from lychgate.ui.tui.screens.party_builder import PartyBuilderScreen
from support.app_driver import run_app


async def test_new_game_starts_with_the_chosen_house_rules():
    async with run_app() as driver:
        await driver.press_keys("n", "h", "right", "escape", "r")
        assert "changed" not in driver.screen_text  # another rule set has other keys
        await driver.press_keys("h", "right", "down", "right", "right", "escape")
        assert "2 changed" in driver.screen_text
        await driver.press_keys("1")
        assert driver.session.party.house_rules == {"bennies": 4, "boxes": 5}
        assert driver.session.party.members[0].bennies >= 4
        assert "····· ····· ····· ·····" in driver.screen_text


async def test_lab_command_and_odds_follow_a_house_rule():
    async with run_app() as driver:
        await driver.press_keys("e")
        await driver.wait_until(lambda: "exact odds" in driver.screen_text)
        default_row = next(line for line in driver.lines if "Xameck" in line)[32:]
        await driver.press_keys("s")
        await driver.select_item("Roll")
        await driver.press_keys("escape", "escape", "e")
        await driver.wait_until(lambda: "exact odds" in driver.screen_text)
        assert "--set roll_under=true" in driver.screen_text
        assert next(line for line in driver.lines if "Xameck" in line)[32:] != default_row
        await driver.press_keys("s")
        await driver.select_item("Roll")
        await driver.press_keys("escape")
        assert "--set" not in driver.screen_text


async def test_builder_writes_a_house_rule_and_refuses_one_that_a_sheet_breaks():
    party = load_party("watch-dread")
    party.members[0].distress["terror"] = 3
    editor = create_party_copy("Us", party)
    async with run_app() as driver:
        driver.app.screen.open_screen(PartyBuilderScreen(editor, lambda: None))
        await driver.wait_until(lambda: "House rules" in driver.screen_text)
        await driver.select_item("House rules")
        await driver.press_keys("left", "down", "left")
        assert "distress.terror" in driver.screen_text
    assert read_party_file(editor.path).house_rules == {"bennies": 2}
