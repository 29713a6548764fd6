"""Styled text, pauses, typed answers, the casebook and scenario metadata in the app."""

import zipfile

import pytest

from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.runtime.journal import JournalEntry
from lychgate.ui.tui.widgets.transcript import build_entry_blocks
from support.app_driver import STUDY_SCENES, run_app, start_session, write_story

PAUSE_LABEL = "Press a key"


@pytest.fixture
def session(tmp_path):
    return start_session(write_story(tmp_path, STUDY_SCENES))


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("", ["Ring", "", "  the bell and then the", "    other"]),
        ("verse", ["    Ring", "", "      the bell and then", "        the other"]),
        ("letter", ["  ┃ Ring", "  ┃", "  ┃   the bell and then", "  ┃     the other"]),
        (
            "sign",
            [
                " ╔═════════════════════╗",
                " ║ Ring                ║",
                " ║                     ║",
                " ║   the bell and then ║",
                " ║     the other       ║",
                " ╚═════════════════════╝",
            ],
        ),
    ],
)
def test_lines_keep_indents_and_wrap_with_hanging_indent(style, expected):
    text = "Ring\n\n  the bell and then the other"
    entry = JournalEntry("prose", text, style=style, keeps_lines=True)
    (block,) = build_entry_blocks([entry], show_details=False)
    assert [strip.text[2:].rstrip() for strip in block.get_strips(28)[1:]] == expected


@pytest.mark.parametrize("key", ["1", "enter", "space", "c", "u", "!"])
async def test_pause_hides_later_text_and_items_and_consumes_one_key(session, key):
    async with run_app(session) as driver:
        assert PAUSE_LABEL in driver.screen_text
        assert "Dear Ada" not in driver.screen_text and "candle" not in driver.screen_text
        await driver.press_keys(key)
        assert "Dear Ada" in driver.screen_text and "candle ×3" in driver.screen_text
        assert "Try the safe" in driver.screen_text and session.state.run.choices_made == 0


async def test_each_pause_waits_once(session):
    async with run_app(session) as driver:
        await driver.press_keys("x", "2")
        assert "A step." in driver.screen_text and "A second step." not in driver.screen_text
        await driver.click_text(PAUSE_LABEL)
        assert "A second step." in driver.screen_text and "Silence." not in driver.screen_text
        for keys in (["x"], ["d"], ["1", "escape", "u"]):
            await driver.press_keys(*keys)
            assert "Silence." in driver.screen_text and PAUSE_LABEL not in driver.screen_text
        await driver.press_keys("u", "2")
        assert PAUSE_LABEL in driver.screen_text


async def test_resumed_save_skips_pauses(session):
    session.close()
    async with run_app(Session.from_save(SaveStore("game"))) as driver:
        assert "Try the safe" in driver.screen_text and PAUSE_LABEL not in driver.screen_text


async def test_command_letters_are_text_at_typed_prompt(session):
    async with run_app(session) as driver:
        await driver.press_keys("x", "1", "enter", *"Quc? 1[b]x", "backspace", "home", "d", "enter")
        assert "You tried dQuc? 1[b]." in driver.screen_text
        assert session.state.run.choices_made == 2
        await driver.press_keys(*"435", "enter", "end")
        assert "It opens." in driver.screen_text and "u undo" in driver.screen_text


async def test_escape_allows_one_command_and_preserves_draft(session):
    async with run_app(session) as driver:
        await driver.press_keys("x", "1", "4", "escape", "c", "end")
        assert "┃     Dial 435." in driver.screen_text
        await driver.press_keys("escape", "3", "escape", "?")
        assert "HELP" in driver.screen_text
        await driver.press_keys("escape")
        await driver.click_text("The dial is cold")
        await driver.press_keys("5", "enter")
        assert session.stage == "ended"


async def test_space_and_enter_page_long_text_before_typed_prompt(tmp_path):
    scenes = STUDY_SCENES.replace("The dial is cold.", "The dial is cold. " * 130)
    async with run_app(start_session(write_story(tmp_path, scenes))) as driver:
        await driver.press_keys("x", "1")
        assert "▼ more" in driver.screen_text and "Type your answer" not in driver.screen_text
        await driver.press_keys("space", "enter")
        assert "› Type your answer" in driver.screen_text
        await driver.press_keys("pageup", "4")
        assert "› 4" in driver.screen_text


async def test_casebook_groups_items_by_kind(session):
    async with run_app(session) as driver:
        await driver.press_keys("x", "c")
        labels = [label for line in driver.lines[1:-1] if (label := line[:32].strip(" ▸─"))]
        expected = ["Things", "candle ×3", "Clues", "Scratches on the dial", "Handouts"]
        assert labels == [*expected, "Voss's letter"]
        await driver.press_keys("end", "enter")
        assert "Dial 435." in driver.screen_text and "Things" not in driver.screen_text


@pytest.mark.parametrize("watch", [False, True])
async def test_footer_fits_80_columns(session, watch):
    async with run_app(session, watch=watch) as driver:
        await driver.press_keys("x")
        await driver.wait_until(lambda: "c casebook" in driver.lines[-1])
        assert "q leave" in driver.lines[-1]
        await driver.press_keys("o")
        assert "OPTIONS" in driver.screen_text


async def test_debug_screen_omits_generated_scene_ids(session):
    async with run_app(session, watch=True) as driver:
        await driver.press_keys("x", "3", "w")
        generated_id = session.state.run.scene
        assert session.scenario.scenes[generated_id].owner_id == "study"
        assert driver.screen_text.count("study") == 2 and generated_id not in driver.screen_text


async def test_picker_opens_zip_and_shows_author_and_version(tmp_path):
    path = tmp_path / "study.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(write_story(tmp_path, STUDY_SCENES), "story.toml")
    async with run_app() as driver:
        await driver.press_keys("n", "o")
        await driver.submit_text(str(path))
        text = " ".join(driver.screen_text.split())
        assert "Author A. Writer" in text and "Version 1.1" in text
        await driver.press_keys("enter")
        assert "KEEP OUT" in driver.screen_text and PAUSE_LABEL in driver.screen_text
