"""The title screen, the screens that it opens, error handling, and a random-input test."""

import random
import subprocess
import sys

import pytest

from lychgate.campaign.party_creation import create_random_party
from lychgate.campaign.party_lookup import list_user_party_files, load_party
from lychgate.campaign.storage.store import SaveStore, list_save_names
from lychgate.cli.main import main
from lychgate.errors import LychgateError
from lychgate.party.editor import PartyEditor
from lychgate.ui.tui.app import LychgateApp
from lychgate.ui.tui.screens.base import BaseScreen
from lychgate.ui.tui.screens.party_builder import MemberScreen
from support.app_driver import run_app, start_session, write_story

FIRST_FRAME_SCRIPT = """
import sys
from lychgate.ui.tui.app import LychgateApp
from lychgate.ui.tui.screens.title import TitleScreen
async def stop(pilot):
    pilot.app.exit()
LychgateApp(TitleScreen).run(headless=True, auto_pilot=stop)
print(*sys.modules)
"""


def test_title_screen_does_not_import_engine():
    run = subprocess.run([sys.executable, "-c", FIRST_FRAME_SCRIPT], capture_output=True, text=True)
    loaded = set(run.stdout.split())
    assert "lychgate.ui.tui.screens.title" in loaded
    assert not loaded & {
        "numpy",
        "msgspec",
        "lychgate.rules",
        "lychgate.scenario",
        "lychgate.runtime",
    }


def test_menu_without_terminal_suggests_plain_mode(capsys):
    assert main([]) == 2
    assert "--plain" in capsys.readouterr().err


def test_unhandled_error_is_raised_after_exit_without_output(capfd, monkeypatch):
    class FailingScreen(BaseScreen):
        def on_mount(self):
            raise KeyError("ours")

    run = LychgateApp.run
    monkeypatch.setattr(LychgateApp, "run", lambda app: run(app, headless=True))
    with pytest.raises(KeyError, match="ours"):
        LychgateApp(FailingScreen).run_until_exit()
    assert capfd.readouterr() == ("", "")


async def test_first_digit_starts_default_scenario_and_continues_it():
    async with run_app() as driver:
        await driver.pilot.press("enter", "1")
        await driver.wait_for_idle()
        opening = next(entry.text for entry in driver.session.journal if entry.kind == "prose")
        assert "THE GHOUL VIGIL" in driver.screen_text
        assert opening[:25] in driver.screen_text
        await driver.press_keys("1", "q")
        assert "▸ c  Continue" in driver.screen_text
        await driver.press_keys("enter")
        assert driver.session.state.run.choices_made == 1


async def test_new_game_screen_sets_rules_ironman_and_manual_dice():
    async with run_app() as driver:
        await driver.press_keys("enter", "r", "i", "d", "enter")
        settings = driver.session.settings
        assert driver.session.party.rules == "dread"
        assert settings.ironman
        assert settings.manual_dice


async def test_scenario_opens_by_path_and_lists_endings(tmp_path):
    scenes = '[[scene]]\nid = "a"\ntitle = "Too soon"\nending = { outcome = "defeat" }'
    path = write_story(tmp_path, scenes, "Mine")
    start_session(path).close()
    async with run_app() as driver:
        await driver.press_keys("n")
        await driver.select_item("Open a file")
        await driver.submit_text("no")
        assert 'There is no scenario "no"' in driver.screen_text
        driver.app.screen.query_one("Input").value = f"'{path}'"
        await driver.press_keys("enter")
        assert "1 of 1 found" in driver.screen_text
        assert "Too soon" in driver.screen_text
        await driver.press_keys("enter")
        assert driver.session.state.run.title == "Mine"


async def test_saves_are_copied_and_deleted_after_confirmation():
    start_session().close()
    async with run_app() as driver:
        await driver.press_keys("s", "c")
        await driver.submit_text("game")
        assert "already a save" in driver.screen_text
        await driver.submit_text("[/]")
        await driver.press_keys("x", "enter")
        assert list_save_names() == ["[/]", "game"]
        await driver.press_keys("x", "y")
        assert list_save_names() == ["game"]
        locked_save = SaveStore("game")
        locked_save.acquire_lock()
        await driver.press_keys("enter")
        assert "open in another game" in driver.screen_text
        locked_save.release_lock()


@pytest.mark.parametrize(
    ("key", "rules", "field", "valid_text", "invalid_text"),
    [("up", "sanity", "Wisdom", "17", "19"), ("down", "dread", "Spirit", "d10", "d7")],
)
async def test_built_party_is_saved_listed_and_playable(
    key, rules, field, valid_text, invalid_text
):
    async with run_app() as driver:
        await driver.press_keys("p", key, "enter")
        await driver.submit_text("Us")
        await driver.press_keys("a", "r", "home", "x", "enter")
        await driver.select_item(field)
        await driver.submit_text(invalid_text)
        assert type(driver.app.screen).__name__ == "InputScreen"
        await driver.submit_text(valid_text)
        await driver.press_keys("escape", "escape")
        party = load_party(f"us-{rules}")
        assert (len(party.members), str(getattr(party.members[0], field.lower()))) == (
            3,
            valid_text,
        )
        await driver.press_keys("enter", "enter")
        assert driver.session.party.members[0].name == party.members[0].name


def test_derived_fields_update_until_set_explicitly():
    editor = create_random_party("Us", "sanity")
    editor.set_member_field(0, "wisdom", 5)
    assert editor.party.members[0].sanity == 5
    editor.set_member_field(0, "permanent_sanity", 9)
    editor.set_member_field(0, "wisdom", 12)
    assert editor.party.members[0].sanity == 9
    editor.undo_change()
    assert load_party("us-sanity").members[0].wisdom == 5


async def test_builder_edits_derangement_fields():
    editor = create_random_party("Us", "dread")
    async with run_app() as driver:
        driver.app.screen.open_screen(MemberScreen(editor, 0))
        await driver.wait_for_idle()
        await driver.select_item("Derangements")
        await driver.select_item("Phobia")
        await driver.press_keys("down", "right", "down", "enter", "down", "enter")
        await driver.submit_text("ghoul")
    (phobia,) = PartyEditor.from_file(editor.path).party.members[0].derangements
    assert (phobia.fear, phobia.permanent, phobia.thing) == ("trauma", True, "ghoul")


def test_builder_does_not_overwrite_files():
    first, _ = (
        create_random_party("Us", "dread"),
        create_random_party("us", "dread"),
    )
    create_random_party("Watch", "dread")
    assert set(list_user_party_files()) == {"us-dread", "us-dread-2", "watch-dread-2"}
    first.path.write_text("# mine\n" + first.path.read_text())
    with pytest.raises(LychgateError, match="changed elsewhere"):
        first.add_member()
    assert PartyEditor.from_file(first.path).is_hand_written


KEYS = [*"1112223399adpjuo?hsrixcenwgy[", "space", "backspace", "home", "end", "pageup", "pagedown"]
KEYS += ["enter", "down"] * 6 + ["escape"] * 5 + ["up", "left", "right", "tab"]


@pytest.mark.parametrize(("seed", "opening"), [(1, "n"), (2, "p"), (3, "")])
async def test_random_keys_clicks_and_resizes_do_not_crash(seed, opening):
    random_source, screen_names = random.Random(seed), set()
    session = None if opening else start_session()
    async with run_app(session, **({} if opening else {"watch": True})) as driver:
        await driver.press_keys(*opening)
        for _ in range(200):
            roll, screen_name = random_source.random(), type(driver.app.screen).__name__
            screen_names.add(screen_name)
            if screen_name == "TitleScreen":
                await driver.press_keys(random_source.choice("nsph"))
            elif roll < 0.04:
                await driver.pilot.resize_terminal(
                    random_source.randint(5, 160), random_source.randint(3, 50)
                )
            elif roll < 0.07:
                await driver.pilot.click(
                    offset=tuple(map(random_source.randrange, driver.app.size))
                )
            else:
                await driver.press_keys(random_source.choice(KEYS))
        assert driver.app.is_running
    assert len(screen_names) > 2
    assert all(SaveStore(name).read() for name in list_save_names())
