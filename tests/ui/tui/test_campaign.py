"""Campaigns in the app: the picker, the choice of night, and the position."""

from lychgate import resources
from lychgate.campaign.storage.store import SaveStore
from support.app_driver import run_app
from support.campaign_files import write_campaign
from support.games import choose_options, start_session


async def test_enter_twice_begins_the_bundled_campaign():
    async with run_app() as driver:
        await driver.press_keys("enter", "enter")
        assert driver.session.campaign.id == resources.DEFAULT_CAMPAIGN_ID


async def test_campaign_opened_by_path_is_played_to_its_end(tmp_path):
    async with run_app() as driver:
        await driver.press_keys("n", "o")
        await driver.submit_text(str(write_campaign(tmp_path)))
        assert "3 nights" in driver.screen_text
        await driver.press_keys("enter")
        assert "prologue" in driver.lines[0]
        await driver.select_item("Go on")
        assert "Warnings: mill water." in driver.screen_text
        await driver.press_keys("down")
        assert "Warnings: well water." in driver.screen_text
        assert "mill water" not in driver.screen_text
        await driver.press_keys("j")
        assert "You set it down." in driver.screen_text
        await driver.press_keys("escape", "c", "escape", "?", "escape", "p", "escape", "enter")
        assert "night 1 of 3" in driver.lines[0]
        await driver.press_keys("u", "1", "1")
        assert "Still to come: The Well; then The Crypt." in driver.screen_text
        for label in ("Go on", "Sleep", "Go on", "The Well", "Run", "Go on", "Sleep", "Go on"):
            await driver.select_item(label)
        await driver.press_keys("enter", "1", "1")
        assert "The end of The Saga: victory" in driver.screen_text
        await driver.select_item("Go home, and count the cost")
        assert driver.session.stage == "downtime"


async def test_save_between_runs_joins_a_campaign_from_the_picker(tmp_path):
    directory = write_campaign(tmp_path)
    session = start_session(directory / "well.toml", "watch-dread", save="game")
    choose_options(session, "Go home")
    session.begin_downtime()
    choose_options(session, "set out")
    async with run_app(session) as driver:
        await driver.press_keys("1", "o")
        await driver.submit_text(str(directory))
        assert "The Well (played)" in driver.screen_text
        await driver.press_keys("enter", "1")
        assert "Night 2 of 3" in driver.screen_text
    assert SaveStore("game").read().get_state().stage == "choosing"
