"""Input handling: keys typed ahead, the mouse, and the footer's state-dependent bindings."""

from textual import events

from support.app_driver import run_app, start_session, write_story

LONG_TEXT = r"\n\n".join(f"Paragraph {number}." for number in range(30))
CORRIDOR = f"""
[[scene]]
id = "corridor"
text = "A corridor."
choice = [{{ text = "Wait", reply = "Nothing." }}, {{ text = "Listen", reply = "{LONG_TEXT}" }}]
"""


async def test_keys_typed_ahead_reach_each_screen_in_order(tmp_path):
    path = write_story(tmp_path, CORRIDOR)
    async with run_app() as driver:
        await driver.press_keys(
            "N", "o", *str(path), "x", "backspace", "enter", "enter", "1", "p", "q", "1"
        )
        assert driver.session.state.run.title == "A test"
        assert driver.session.state.run.choices_made == 2


async def test_keys_typed_after_leaving_are_not_submitted(tmp_path):
    session = start_session(write_story(tmp_path, CORRIDOR))
    async with run_app(session) as driver:
        await driver.press_keys("1", "q", "1")
    assert session.state.run.choices_made == 1


async def test_double_click_selects_once():
    async with run_app(start_session()) as driver:
        await driver.press_keys("o")
        show_odds = driver.app.screen_stack[0].session.settings.show_odds
        await driver.click_text(driver.app.screen.menu.highlighted_item.label, times=2)
        assert driver.app.screen_stack[0].session.settings.show_odds != show_odds


async def test_wheel_and_more_indicator_scroll_the_transcript(tmp_path):
    async with run_app(start_session(write_story(tmp_path, CORRIDOR))) as driver:
        await driver.press_keys("2")
        assert "› Listen" in driver.screen_text
        driver.app.post_message(events.MouseScrollDown(None, 10, 5, 0, 0, 0, False, False, False))
        await driver.wait_until(lambda: "› Listen" not in driver.screen_text)
        assert "Paragraph 1." in driver.screen_text
        await driver.click_text("▼ more")
        assert "Paragraph 1." not in driver.screen_text


async def test_footer_drops_undo_when_ironman_is_enabled():
    async with run_app(start_session()) as driver:
        await driver.wait_until(lambda: "u undo" in driver.screen_text)
        await driver.press_keys("o")
        await driver.select_item("Ironman")
        await driver.press_keys("y", "escape")
        await driver.wait_until(lambda: "j journal  o options" in driver.screen_text)


async def test_hover_shows_the_detail_of_the_item():
    async with run_app() as driver:
        await driver.press_keys("n")
        await driver.wait_until(lambda: "Ironman" in driver.screen_text)
        y = next(y for y, line in enumerate(driver.lines) if "Ironman" in line)
        await driver.pilot.hover(offset=(8, y))
        await driver.wait_until(lambda: "No undo" in driver.screen_text)


async def test_last_option_of_an_overflowing_prompt_is_visible(tmp_path):
    choices = "".join(f'[[scene.choice]]\ntext = "Door {n}."\nreply = "Shut."\n' for n in range(40))
    path = write_story(tmp_path, f'[[scene]]\nid = "a"\ntext = "Doors."\n{choices}')
    async with run_app(start_session(path)) as driver:
        await driver.press_keys("end")
        await driver.wait_until(lambda: "▼ more" in driver.screen_text)
        await driver.press_keys("end")
        await driver.wait_until(lambda: "▸ 40 Door 39." in driver.screen_text)
        assert "▼ more" not in driver.screen_text
