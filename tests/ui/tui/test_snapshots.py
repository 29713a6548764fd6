"""One SVG snapshot for each screen, rendered from a fixture scenario and party.

After an intended change, run `pytest tests/ui/tui/test_snapshots.py --snapshot-update`.
"""

import os
from datetime import datetime
from types import SimpleNamespace

import pytest

from lychgate.campaign.party_creation import create_party_copy
from lychgate.party.file_format import read_party_file
from lychgate.runtime.state import Settings
from lychgate.ui.tui.screens import scenarios, title
from lychgate.ui.tui.screens.party_builder import PartyBuilderScreen
from support.app_driver import (
    DOOR_CHOICES,
    STUDY_SCENES,
    AppDriver,
    create_app,
    format_fight_scenes,
    start_session,
    write_story,
)
from support.campaign_files import write_campaign

SCENES = f"""
summary = "A cellar, for the snapshot tests."
[vars]
lit = false

[[scene]]
id = "cellar"
text = "The cellar is *cold*, and the stair behind you has lost its last three steps to the damp."
{DOOR_CHOICES}"""
PARTY = """
name = "The diggers"
rules = "dread"
member = [{ name = "Hester" }, { name = "Osric" }]
"""
SAVED_AT = datetime(2020, 1, 2, 3, 4).timestamp()


@pytest.fixture
def party(tmp_path):
    path = tmp_path / "party.toml"
    path.write_text(PARTY, encoding="utf-8")
    return read_party_file(path)


@pytest.fixture
def story_path(tmp_path, monkeypatch):
    """Write the fixture scenario, and make the pickers list only it and a small campaign."""
    path = write_story(tmp_path, SCENES, "The cellar")
    bundled = SimpleNamespace(
        list_scenario_ids=lambda: [str(path)],
        list_campaign_ids=lambda: [str(write_campaign(tmp_path))],
    )
    monkeypatch.setattr(scenarios, "resources", bundled)
    monkeypatch.setattr(scenarios, "DANGER_DELAY_SECONDS", 3600)
    return path


@pytest.fixture
def assert_snapshot(snap_compare, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(title, "CAPTION_DELAY_SECONDS", 3600)

    def compare_screen(app, keys=(), size=(80, 24), expected_text="", prepare=None):
        async def operate_app(pilot):
            driver = AppDriver(pilot)
            await driver.wait_for_idle()
            if prepare:
                await prepare(driver)
            await driver.press_keys(*keys)
            await driver.wait_until(lambda: expected_text in driver.screen_text)
            for text_input in app.screen.query("Input"):
                text_input.cursor_blink = False

        assert snap_compare(app, terminal_size=size, run_before=operate_app)

    return compare_screen


@pytest.mark.parametrize(
    ("keys", "expected_text"),
    [
        pytest.param([], "Quit", id="title"),
        pytest.param(["n"], "esc back", id="new_game"),
        pytest.param(["n", "p"], "esc back", id="party_picker"),
        pytest.param(["n", "o", "x"], "esc back", id="input"),
        pytest.param(["p"], "esc back", id="parties"),
        pytest.param(["p", "end", "x"], "esc back", id="error"),
        pytest.param(["h"], "esc back", id="help"),
        pytest.param(["e"], "Press a to apply", id="lab"),
        pytest.param(["e", "f"], "esc back", id="foe_picker"),
        pytest.param(["e", "?"], "esc back", id="lab_help"),
    ],
)
def test_menu_screen(assert_snapshot, story_path, keys, expected_text):
    assert_snapshot(create_app(), keys, expected_text=expected_text)


@pytest.mark.parametrize(
    ("keys", "expected_text"),
    [
        pytest.param([], "q leave", id="prompt"),
        pytest.param(["1", "d"], "q leave", id="ending"),
        pytest.param(["p"], "esc back", id="party"),
        pytest.param(["2", "j"], "esc back", id="journal"),
        pytest.param(["o"], "esc back", id="options"),
        pytest.param(["o", "down", "down", "down", "enter"], "Turn it on", id="confirm"),
        pytest.param(["w"], "esc back", id="debug"),
    ],
)
def test_game_screen(assert_snapshot, story_path, party, keys, expected_text):
    app = create_app(start_session(story_path, party), watch="w" in keys)
    assert_snapshot(app, keys, expected_text=expected_text)


@pytest.mark.parametrize(
    ("keys", "size", "expected_text"),
    [
        pytest.param([], (80, 24), "Press a key", id="pause"),
        pytest.param(["x"], (80, 24), "c casebook", id="letter"),
        pytest.param(["x", "1", *"quiet"], (80, 24), "enter answer", id="typed_answer"),
        pytest.param(["x", "1"], (140, 45), "enter answer", id="wide"),
        pytest.param(["x", "c", "end"], (80, 24), "esc back", id="casebook"),
    ],
)
def test_story_features(assert_snapshot, tmp_path, party, keys, size, expected_text):
    session = start_session(write_story(tmp_path, STUDY_SCENES), party)
    assert_snapshot(create_app(session), keys, size, expected_text)


@pytest.mark.parametrize(
    ("key", "expected_text"),
    [
        pytest.param("g", "q leave", id="preview"),
        pytest.param("r", "esc back", id="report"),
        pytest.param("e", "enter done", id="export"),
    ],
)
def test_lab_subscreen(assert_snapshot, monkeypatch, key, expected_text):
    monkeypatch.setattr("lychgate.campaign.session.SEED_COUNT", 1)  # The preview's seed is then 0.

    async def open_lab(driver):
        await driver.press_keys("e")
        await driver.wait_until(lambda: "Press a to apply" in driver.screen_text)

    assert_snapshot(create_app(), [key], expected_text=expected_text, prepare=open_lab)


@pytest.mark.parametrize(
    ("keys", "size"),
    [
        pytest.param(["end"], (80, 24), id="round"),
        pytest.param(["4"], (80, 24), id="member_order"),
        pytest.param(["4", "3"], (140, 45), id="changed_order"),
    ],
)
def test_fight_screen(assert_snapshot, tmp_path, party, keys, size):
    session = start_session(write_story(tmp_path, format_fight_scenes(3)), party)
    assert_snapshot(create_app(session), keys, size, "q leave")


def test_wide_game_screen_with_manual_die(assert_snapshot, story_path, party):
    session = start_session(story_path, party, settings=Settings(manual_dice=True))
    assert_snapshot(create_app(session), ["1", "3"], (140, 45), "q leave")


def test_next_scenario_screen(assert_snapshot, story_path, party):
    async def open_picker(driver):
        driver.app.screen.open_screen(scenarios.NextScenarioScreen(party, print))

    assert_snapshot(create_app(), expected_text="esc back", prepare=open_picker)


def test_saves_screen(assert_snapshot, story_path, party, saves_directory):
    start_session(story_path, party).close()
    for path in saves_directory.rglob("*"):
        os.utime(path, (SAVED_AT, SAVED_AT))
    assert_snapshot(create_app(), ["s"], expected_text="02 January 2020")


@pytest.mark.parametrize("screen_name", ["party", "member", "multi_select"])
def test_builder_screen(assert_snapshot, party, screen_name):
    async def open_builder(driver):
        editor = create_party_copy("Us", party)
        driver.app.screen.open_screen(PartyBuilderScreen(editor, print))
        await driver.wait_for_idle()
        if screen_name != "party":
            await driver.press_keys("enter")
        if screen_name == "multi_select":
            await driver.select_item("Derangements")

    assert_snapshot(create_app(), expected_text="esc done", prepare=open_builder)


def test_empty_lab_screen(assert_snapshot, story_path):
    async def open_lab(driver):  # The heading depends on whether the first odds have arrived.
        await driver.press_keys("e")
        await driver.wait_until(lambda: "Press a to apply" in driver.screen_text)

    assert_snapshot(create_app(), ["x"], expected_text="esc back", prepare=open_lab)
