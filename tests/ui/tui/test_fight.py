"""The prompts of a round in the app: layout, keys, undo, saves and manual dice."""

import pytest

from lychgate.runtime.state import Settings
from lychgate.ui.tui.screens.game import GameScreen
from lychgate.ui.tui.widgets.fight_menu import SHORTCUTS
from support.app_driver import build_party, format_fight_scenes, run_app, start_session, write_story
from support.games import reopen_session
from support.rule_set_names import SAMPLE_RULE_SETS

pytestmark = pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)


@pytest.fixture
def start_fight(tmp_path, rules):
    def start_fight_session(member_count=4, foe_count=4, fight_keys="", **options):
        party = build_party(member_count, rules)
        del party.members[member_count:]
        path = write_story(tmp_path, format_fight_scenes(foe_count, fight_keys))
        return start_session(path, party, **options)

    return start_fight_session


def list_choice_entries(session):
    return [entry.text for entry in session.journal if entry.kind == "choice"]


async def select_option(driver, label):
    """Press the one key of the first option whose label starts with `label`."""
    items = driver.app.screen.menu.enabled_items.values()
    await driver.press_keys(next(item.shortcut for item in items if item.label.startswith(label)))


@pytest.mark.parametrize(("member_count", "foe_count"), [(1, 1), (4, 4), (6, 4), (4, 50)])
async def test_intents_and_options_fit_80_by_24(start_fight, member_count, foe_count):
    async with run_app(start_fight(member_count, foe_count)) as driver:
        await driver.press_keys("end")
        assert driver.screen_text.count("→") == (foe_count if foe_count <= 6 else 1)
        assert all(
            option.label[:20] in driver.screen_text for option in driver.session.prompt.options
        )
        await driver.press_keys("enter")
        assert list_choice_entries(driver.session) == ["Fight, as advised"]


async def test_first_shortcut_does_not_wait_for_a_second_digit(start_fight):
    async with run_app(start_fight(12)) as driver:
        await select_option(driver, driver.session.party.members[-1].name)
        assert driver.session.prompt.kind == "order"
        await driver.press_keys("1", "1")
        assert list_choice_entries(driver.session) == ["Fight, as advised"]


def test_no_shortcut_is_bound_to_a_command(rules):
    keys = {b.key for b in GameScreen.BINDINGS if not b.action.startswith(("type_", "edit_die"))}
    assert not keys & set(SHORTCUTS)


async def test_order_changes_in_two_keys_and_survives_undo_and_reload(start_fight):
    async with run_app(session := start_fight()) as driver:
        advised_prompt = driver.session.prompt
        await driver.press_keys("5", "escape")
        assert driver.session.prompt == advised_prompt
        await driver.press_keys("5")
        assert "foes go for someone else" in driver.screen_text
        await select_option(driver, "Keep out of reach")
        assert "Bart: keep out of reach  changed" in driver.screen_text
        changed_prompt = driver.session.prompt
        await driver.press_keys("1", "u")
        assert driver.session.prompt == changed_prompt
        await driver.press_keys("6")
        member_prompt = driver.session.prompt
    async with run_app(reopen_session(session)) as driver:
        assert driver.session.prompt == member_prompt
        await driver.press_keys("escape")
        assert driver.session.prompt == changed_prompt
        await driver.press_keys("1")
        assert list_choice_entries(driver.session) == ["Fight, with these orders"]


async def test_manual_die_in_mid_round_survives_undo_and_reload(start_fight):
    async with run_app(session := start_fight(settings=Settings(manual_dice=True))) as driver:
        await driver.press_keys("1")
        first_die = driver.session.prompt
        assert first_die.kind == "die"
        await driver.press_keys("2", "enter", "u")
        assert driver.session.prompt == first_die
        await driver.press_keys("2", "enter")
        prompt, journal = driver.session.prompt, list(driver.session.journal)
    session = reopen_session(session)
    assert (session.prompt, session.journal) == (prompt, journal)
    session.close()


STORY_ACTIONS = """
[[scene.fight.action]]
text = "Bar the door"
if = "false"
locked = "No bar"
reply = "It is barred."
[[scene.fight.action]]
text = "Ring the bell"
pick = "ringer"
reply = "{ringer} rings it."
"""


async def test_story_action_precedes_the_members_and_takes_two_keys(start_fight):
    async with run_app(start_fight(foe_count=1, fight_keys=STORY_ACTIONS)) as driver:
        await driver.press_keys("end")
        texts = ["4  ★ Ring the bell", "×  Bar the door  (No bar)", "5  Xameck"]
        assert sorted(texts, key=driver.screen_text.index) == texts
        await driver.press_keys("4")
        await select_option(driver, "Bart")
        assert driver.screen_text.count(": Ring the bell") == 1
        await driver.press_keys("1")
        while driver.session.prompt.kind != "round":
            driver.session.submit_answer(driver.session.prompt.options[0].key)
        assert "Bart rings it." in [entry.text for entry in driver.session.journal]


async def test_round_with_three_story_actions_and_long_names_fits_80_by_24(tmp_path, rules):
    body = """
[[foe]]
id = "band"
name = "the long wet band of wheat straw"
threat = 1
[[foe]]
id = "rope"
name = "the long wet rope of barley straw"
threat = 1
[[scene]]
id = "barn"
[scene.fight]
foes = ["band:2", "rope:2"]
won = "barn"
fled = "barn"
lost = "barn"
"""
    for number in range(3):
        body += f'[[scene.fight.action]]\ntext = "Cut rope {number}"\nreply = "It parts."\n'
    party = build_party(4, rules)
    async with run_app(start_session(write_story(tmp_path, body), party)) as driver:
        await driver.press_keys("end")
        assert "Round 1." in driver.screen_text
        assert driver.screen_text.count("All attack") == 2
