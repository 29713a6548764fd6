"""The screens that run background tasks: the encounter lab and the scenario picker."""

import threading

import pytest
from msgspec.structs import replace

from lychgate.campaign.party_lookup import load_party
from lychgate.gm_tools.lab import advice
from lychgate.gm_tools.lab.experiment import ROUGH_RUNS
from lychgate.gm_tools.scenario_danger import describe_danger
from lychgate.party.file_format import format_party_file
from lychgate.scenario.loader import load_bestiary, load_scenario
from lychgate.ui.tui.screens import scenarios
from lychgate.ui.tui.screens.lab import subscreens
from support.app_driver import build_party, run_app, start_session
from support.games import run_command


def get_right_pane_text(driver, column=32):
    return " ".join(" ".join(line[column:] for line in driver.lines).split())


async def wait_for_advice(driver):
    await driver.wait_until(
        lambda: "at most" in get_right_pane_text(driver) and "…" not in get_right_pane_text(driver)
    )


async def add_ghoul(driver):
    await driver.press_keys("f")
    await driver.select_item("ghoul")


async def test_odds_and_command_update_after_each_edit():
    async with run_app() as driver:
        await driver.press_keys("e")
        await wait_for_advice(driver)
        before = next(line for line in driver.lines if "Xameck" in line)[32:]
        await driver.press_keys(
            "right", "right", "right", "enter", "right", "down", "down", "right"
        )
        await driver.press_keys("down", "down", "right", "escape")
        await wait_for_advice(driver)
        assert "$ lychgate odds watch-sanity regret:5+weird@Xameck" in driver.screen_text
        assert "exact odds" in driver.screen_text and before not in driver.screen_text
        await driver.press_keys("x")
        assert "Add a horror or a foe first" in driver.screen_text
        await driver.press_keys("u", "escape", "e")
        assert "regret:5+weird@Xameck" in driver.screen_text


async def test_fight_is_sampled_and_advice_can_be_applied():
    async with run_app() as driver:
        await driver.press_keys("e", "x")
        await add_ghoul(driver)
        await driver.press_keys(*["right"] * 8)
        await wait_for_advice(driver)
        assert (
            "sampled 1,000 times" in driver.screen_text and "The fight: won" in driver.screen_text
        )
        count = get_right_pane_text(driver).partition("Try ghoul × ")[2].partition(":")[0]
        await driver.press_keys("a")
        await wait_for_advice(driver)
        assert f"--foe ghoul:{count} " in driver.screen_text and int(count) < 9
        assert f"Keep ghoul × {count}" in get_right_pane_text(driver)
        await driver.pilot.resize_terminal(80, 18)
        await driver.wait_for_idle()
        assert "▸ ghoul" in driver.screen_text


async def test_six_members_and_a_fight_fit_80_by_24(tmp_path):
    party, path = build_party(6), tmp_path / "six.toml"
    path.write_text(format_party_file(party), encoding="utf-8")
    async with run_app() as driver:
        await driver.press_keys("e", "p", "enter")
        await driver.submit_text(str(path))
        await add_ghoul(driver)
        await driver.press_keys("up", "up")
        await wait_for_advice(driver)
        assert "▼" not in driver.screen_text and "Export" in driver.screen_text
        assert all(member.name[:12] in driver.screen_text for member in party.members)


async def test_keys_are_handled_during_sampling(monkeypatch):
    release, odds = threading.Event(), advice.compute_odds
    monkeypatch.setattr(advice, "compute_odds", lambda *a, **k: release.wait(20) and odds(*a, **k))
    async with run_app() as driver:
        await driver.press_keys("e")
        await add_ghoul(driver)
        await driver.press_keys("right")
        assert "sampling…" in driver.screen_text and "ghoul:2" in driver.screen_text
        release.set()
        await wait_for_advice(driver)
        await driver.press_keys("r")
        assert "a fight with ghoul:2" in get_right_pane_text(driver, 0)


async def test_rough_odds_are_labelled_until_refined(monkeypatch):
    release, compute_odds = threading.Event(), advice.compute_odds

    def compute_odds_blocking(party, encounter, *arguments, runs, **options):
        if encounter.foes and runs > ROUGH_RUNS:
            release.wait(20)
        return compute_odds(party, encounter, *arguments, runs=runs, **options)

    monkeypatch.setattr(advice, "compute_odds", compute_odds_blocking)
    async with run_app() as driver:
        await driver.press_keys("e")
        await add_ghoul(driver)
        await driver.wait_until(lambda: "rough: 100 samples, ±10%" in driver.screen_text)
        assert "The fight: won" in driver.screen_text
        release.set()
        await wait_for_advice(driver)
        assert "rough" not in driver.lines[0] and "sampled" in driver.lines[0]


@pytest.fixture
def large_bestiary(monkeypatch):
    ghoul = load_bestiary()["ghoul"]
    foes = [replace(ghoul, id=f"foe-{number:02}", threat=1 + number % 5) for number in range(30)]
    troll = replace(ghoul, id="troll", threat=5, abilities=("regeneration",), weakness=("fire",))
    monkeypatch.setattr(subscreens, "load_bestiary", lambda: {f.id: f for f in [troll, *foes]})


async def test_foe_picker_sorts_by_threat_and_finds_by_initial(large_bestiary):
    async with run_app() as driver:
        await driver.press_keys("e", "f")
        assert driver.app.screen.menu.highlighted_item.label == "foe-00"
        await driver.press_keys("f")
        assert driver.app.screen.menu.highlighted_item.label == "foe-05"
        await driver.press_keys("t")
        assert "▸ troll" in driver.screen_text
        assert "Threat 5 of 5 Abilities regeneration Weakness fire" in get_right_pane_text(
            driver, 34
        )


async def test_preview_does_not_modify_saves(saves_directory):
    start_session(party=load_party("survey-sanity")).close()
    before = {file: file.read_bytes() for file in saves_directory.rglob("*") if file.is_file()}
    async with run_app() as driver:
        await driver.press_keys("e", "p", "end", "enter", "g")
        assert "nothing is saved" in driver.screen_text and "Dwayne" in driver.screen_text
        await driver.press_keys("j", "escape", "p", "escape")
        await driver.press_keys("end", "2", "end", "1")
        assert "$ lychgate odds game terror:3" in driver.screen_text
    assert {
        file: file.read_bytes() for file in saves_directory.rglob("*") if file.is_file()
    } == before


async def test_command_is_unambiguous_when_a_save_has_the_party_name(capsys):
    run_command(capsys, "play", "ghoul-vigil", "--policy", "cautious", "--save", "watch-sanity")
    async with run_app() as driver:
        await driver.press_keys("e")
        assert "$ lychgate odds ready-made:watch-sanity terror:3" in driver.screen_text
        await driver.press_keys("p", "end", "enter")
        assert "$ lychgate odds save:watch-sanity terror:3" in driver.screen_text


async def test_export_does_not_overwrite_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with run_app() as driver:
        await driver.press_keys("e", "e", "enter")
        assert "lychgate simulate" in driver.screen_text
        await driver.press_keys("escape", "right", "e", "enter")
        assert "already there" in driver.screen_text
    assert load_scenario("encounter.toml").horrors["horror-1"].severity == 3


async def test_picker_shows_danger_for_selected_party(monkeypatch):
    monkeypatch.setattr(scenarios, "DANGER_DELAY_SECONDS", 0.01)
    vigil = load_scenario("ghoul-vigil")
    async with run_app() as driver:
        await driver.press_keys("n")
        for key, party in (("down", "watch-sanity"), ("r", "watch-dread")):
            line = describe_danger(vigil, load_party(party))
            await driver.press_keys(key)
            await driver.wait_until(lambda line=line: line in get_right_pane_text(driver, 46))


@pytest.mark.parametrize("key", ["enter", "escape"])
async def test_picker_does_not_block_on_danger_estimate(key, monkeypatch):
    started, release = threading.Event(), threading.Event()

    def describe_slowly(scenario, party):
        assert threading.current_thread().daemon
        started.set()
        return str(release.wait(20))

    monkeypatch.setattr("lychgate.gm_tools.scenario_danger.describe_danger", describe_slowly)
    try:
        async with run_app() as driver:
            await driver.press_keys("n", "down")
            await driver.wait_until(started.is_set)
            assert "weighing it up" in driver.screen_text
            await driver.press_keys(key)
            assert ("THE GHOUL VIGIL" if key == "enter" else "Encounter lab") in driver.screen_text
    finally:
        release.set()
