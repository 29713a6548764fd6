"""The game screen: choices, scrolling, manual dice, the party panel, downtime and --watch."""

import io
import os

import pytest

from lychgate.campaign.storage.store import SaveStore
from lychgate.cli.main import main
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_scenario
from lychgate.ui.tui.screens.game import NextRun
from lychgate.ui.tui.widgets.transcript import build_entry_blocks
from support.app_driver import DOOR_CHOICES, build_party, run_app, start_session, write_story
from support.games import write_scenario_file
from support.rule_set_names import SAMPLE_RULE_SETS

HALL = f"""
[vars]
lit = false
knocks = 0

[[scene]]
id = "hall"
text = "The hall is cold. Knocks: {{knocks}}."
{DOOR_CHOICES}"""


def read_journal(name):
    return SaveStore(name).read_all_chapters(SaveStore(name).read())


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
async def test_playthrough_matches_plain_mode(rules, monkeypatch):
    session, answers = start_session(party=build_party(4, rules)), []
    async with run_app(session) as driver:
        while session.prompt or driver.app.screen._pauses.is_paused:
            if driver.app.screen._pauses.is_paused:  # The next key ends it, and answers nothing.
                await driver.press_keys("x")
                continue
            # Alternating between the first two options would never leave a horror's prompt.
            limit = 1 if session.prompt.kind == "decisions" else 2
            answers.append(str(1 + len(answers) % len(session.prompt.list_open_options()[:limit])))
            await driver.press_keys(answers[-1], *["d"] * (len(answers) == 5))
        await driver.press_keys("end")
        assert "The end:" in driver.screen_text
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers) + "\n"))
    assert main(["play", "--plain", "--rules", rules, "--seed", "3", "--save", "plain"]) == 0
    assert len(answers) > 5
    assert read_journal("game") == read_journal("plain")


async def test_downtime_leads_to_second_run_with_same_party(tmp_path):
    session = start_session(write_story(tmp_path, HALL))
    names = [member.name for member in session.party.members]
    async with run_app(session) as driver:
        await driver.press_keys("1")
        await driver.select_item("Go home")
        assert "BETWEEN NIGHTS" in driver.screen_text
        await driver.select_item("set out")
        await driver.select_item("where the gate opens")
        await driver.select_item("Cold Chain")
        assert "COLD CHAIN" in driver.lines[0]
        assert [member.name for member in session.party.members] == names
        await driver.press_keys("j", "left")
        assert "The hall is cold" in driver.screen_text


async def test_command_line_scenario_follows_downtime(tmp_path):
    session = start_session(write_story(tmp_path, HALL))
    session.submit_answer("Force the door")
    async with run_app(session, next_run=NextRun(load_scenario("stand-to"), "", 9)) as driver:
        for label in ("Go home", "set out", "Set out for Stand-To"):
            await driver.select_item(label)
    assert (session.state.run.scenario, session.state.seed) == ("stand-to", 9)


async def test_locked_options_odds_mouse_dice_and_undo(tmp_path):
    async with run_app(start_session(write_story(tmp_path, HALL))) as driver:
        assert "×  Read the inscription  (Too dark)" in driver.screen_text
        assert "%" in driver.screen_text
        await driver.press_keys("o", "enter", "escape")
        assert "%" not in driver.screen_text
        await driver.click_text("Read the inscription")
        assert driver.session.stage == "run"
        await driver.click_text("Force the door")
        detail = next(entry.detail for entry in driver.session.journal if entry.detail)[:20]
        assert detail not in driver.screen_text
        await driver.click_text("dice")
        assert detail in driver.screen_text
        await driver.press_keys("u")
        assert "You are outside" not in driver.screen_text
        assert "1  Force the door" in driver.screen_text


async def test_ironman_refuses_undo(tmp_path):
    async with run_app(
        start_session(write_story(tmp_path, HALL), settings=Settings(ironman=True))
    ) as driver:
        await driver.press_keys("1", "u")
        assert driver.session.stage == "ended"
        assert "no undo" in driver.screen_text


async def test_manual_die_rejects_out_of_range_face(tmp_path):
    session = start_session(
        write_story(tmp_path, HALL), build_party(4, "sanity"), settings=Settings(manual_dice=True)
    )
    async with run_app(session) as driver:
        await driver.press_keys("1", "2", "1")
        assert "A d20 shows 1 to 20" in driver.screen_text
        await driver.press_keys("enter", "1", "7", "enter")
    assert "17" in next(entry.detail for entry in session.journal if entry.detail)


async def test_enter_pages_through_long_text_before_selecting(tmp_path):
    passage = r"\n\n".join(f"Paragraph {number}." for number in range(30))
    session = start_session(write_story(tmp_path, HALL.replace("Nothing comes.", passage)))
    async with run_app(session) as driver:
        await driver.press_keys("2")
        assert "› Wait" in driver.screen_text
        assert "▼ more" in driver.screen_text
        await driver.pilot.resize_terminal(120, 20)
        await driver.wait_for_idle()
        assert "Paragraph 0." in driver.screen_text
        seen = ""
        while "▼ more" in driver.screen_text:
            seen += driver.screen_text
            await driver.press_keys("enter")
        assert all(f"Paragraph {number}." in seen + driver.screen_text for number in range(30))
        assert session.state.run.choices_made == 1


async def test_long_menu_scrolls_and_accepts_two_digits(tmp_path):
    doors = "".join(
        f'[[scene.choice]]\ntext = "Door {n}."\nreply = "Shut."\n' for n in range(1, 41)
    )
    session = start_session(write_story(tmp_path, f'[[scene]]\nid = "a"\ntext = "Doors."\n{doors}'))
    async with run_app(session) as driver:
        await driver.select_item("Door 38.")
        await driver.press_keys("1")
        assert "enter takes 1, or type a second digit" in driver.screen_text
        await driver.press_keys("2", "3", "enter", "9")
        assert "u undo" in driver.screen_text
    chosen = [entry.text for entry in session.journal if entry.kind == "choice"]
    assert chosen == ["Door 38.", "Door 12.", "Door 3.", "Door 9."]


@pytest.mark.parametrize("count", [6, 12])
async def test_panel_shows_all_tracks_at_80_by_24(count):
    party = build_party(count)
    party.members[0].name, party.members[1].name = "名前" * 10, "Long " * 8
    for member in party.members:
        member.distress.update(nausea=1, terror=3, trauma=2)
        member.jaded.update(terror=2)
    async with run_app(start_session(party=party)) as driver:
        assert driver.screen_text.count("/·· XX/ ··· //·") == count
        assert all(member.name[:3] in driver.screen_text for member in party.members)


async def test_markup_and_escapes_are_rendered_literally(tmp_path):
    markup, expected = r"[/][bold]\u001b[2J", "[/][bold]␛[2J"
    party = build_party(4)
    party.name = party.members[0].name = "[/][bold]\x1b[2J"
    scenes = HALL.replace("The hall", markup).replace("Wait", markup).replace("Too dark", markup)
    async with run_app(
        start_session(write_story(tmp_path, scenes, markup), party), (140, 45), watch=True
    ) as driver:
        assert driver.screen_text.count(expected) >= 5
        for key in "pj":
            await driver.press_keys(key)
            assert expected in driver.screen_text
            assert "\x1b" not in driver.screen_text
            await driver.press_keys("escape")


def test_hallucination_is_rendered_as_prose():
    hallucination = JournalEntry(
        "check", "A hand.", result="false", detail="d6", tone="bad", is_hallucination=True
    )
    strips = [
        build_entry_blocks([entry], True)[0].get_strips(40)
        for entry in (hallucination, JournalEntry("prose", "A hand."))
    ]
    assert strips[0] == strips[1]


async def test_help_opens_at_most_recent_topic(tmp_path):
    async with run_app(start_session(write_story(tmp_path, HALL))) as driver:
        await driver.press_keys("2")
        driver.session.journal.append(JournalEntry("check", "It holds.", topic="jaded"))
        await driver.press_keys("?")
        assert "jaded" in driver.app.screen.menu.highlighted_item.label.lower()


async def test_horror_prompt_for_six_members_fits_the_screen(tmp_path):
    story = '[[horror]]\nid = "h"\nfear = "terror"\nseverity = 5\ncosmic = true\n'
    story += '[[scene]]\nid = "a"\ndo = [{ horror = "h" }]\ngoto = "end"\n'
    party = build_party(6, "dread")
    for member in party.members:
        member.retainer, member.bennies = False, 3
    session = start_session(write_scenario_file(tmp_path, story), party=party)
    session.settings.manual_dice = True
    session.apply_settings()
    while session.prompt.die_sides:
        session.submit_answer("2")
    assert len(session.prompt.options) == 8
    async with run_app(session) as driver:
        assert "Go on, as below" in driver.screen_text
        assert "ask about what follows" in driver.screen_text
        await driver.press_keys("enter")
    assert session.prompt.die_sides  # the advised reroll


async def test_cycling_default_answer_applies_only_on_close():
    session = start_session()
    while not any("Grow Jaded" in option.label for option in session.prompt.options):
        session.submit_answer(session.prompt.list_open_options()[0].key)
    async with run_app(session) as driver:
        await driver.press_keys("o")
        await driver.select_item("Jaded")
        assert "Grow Jaded" in str(session.prompt)
        await driver.press_keys("right", "escape")
    assert "Grow Jaded" not in str(session.prompt)
    assert SaveStore("game").read().settings.default_answers == {"jaded": "never"}


async def test_dead_end_shows_error_and_keeps_prompt(tmp_path):
    loop = '[[scene]]\nid = "pit"\n[[scene.choice]]\ntext = "Climb"\nif = "lit"\ngoto = "out"\n'
    scenes = HALL.replace('reply = "Nothing comes."', 'goto = "pit"') + loop
    async with run_app(start_session(write_story(tmp_path, scenes)), (140, 45)) as driver:
        await driver.press_keys("2")
        assert '"pit"' in driver.screen_text
        await driver.press_keys("1")
        assert "You are outside" in driver.screen_text


async def test_save_failure_is_shown_and_leaving_needs_confirmation(tmp_path, monkeypatch):
    def fail_write(*_):
        raise OSError(28, "No space left on device")

    async with run_app(start_session(write_story(tmp_path, HALL))) as driver:
        monkeypatch.setattr(SaveStore, "write", fail_write)
        await driver.press_keys("2")
        assert "NOT SAVED" in driver.screen_text
        await driver.press_keys("q")
        assert "Leave anyway" in driver.screen_text


async def test_watch_reloads_shows_errors_and_opens_debug_screen(tmp_path, monkeypatch):
    monkeypatch.setattr("lychgate.ui.tui.screens.game.WATCH_INTERVAL_SECONDS", 0.01)

    async def edit_story(scenes, expected):
        os.utime(write_story(tmp_path, scenes))
        await driver.wait_until(lambda: expected in driver.screen_text)

    async with run_app(start_session(write_story(tmp_path, HALL)), (140, 45), watch=True) as driver:
        await driver.press_keys("2", "w")
        await driver.select_item("knocks")
        await driver.submit_text("many")
        assert "whole number" in driver.screen_text
        await driver.submit_text("7")
        await driver.select_item("lit")
        await driver.press_keys("escape")
        assert "1  Read the inscription" in driver.screen_text
        await edit_story(HALL.replace('goto = "out"', 'goto = "nowhere"'), "nowhere")
        assert "Force the door" in driver.screen_text
        await edit_story(HALL.replace("cold", "warm"), "The hall is warm. Knocks: 7.")
        assert "nowhere" not in driver.screen_text
        await driver.press_keys("w")
        await driver.select_item("out")
        assert "You are outside" in driver.screen_text
        await driver.press_keys("w", "g")
        await driver.submit_text("hall")
        assert driver.session.stage == "run"
