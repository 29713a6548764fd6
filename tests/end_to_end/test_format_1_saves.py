"""Format 1 saves resume as they did in the release that wrote them, commit fb791c8.

data/format_1/NAME.json holds that release's output for the save NAME: `saves show` before and
after, and the transcript of resuming with `answers`. LYCHGATE_UPDATE_GOLDEN never rewrites it.
"""

import json
import re
import shutil
from contextlib import closing

import pytest

from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.runtime.interactive_context import LoggingContext
from lychgate.scenario.loader import load_scenario
from support.cli_driver import DATA_DIRECTORY, capture_transcript, run_json_command
from support.documented_keys import build_save_schema, select_documented_keys

SAVES_DIRECTORY = DATA_DIRECTORY.parent / "data" / "released_saves" / "format-1"
SCENARIO_PATH = DATA_DIRECTORY / "ossuary.toml"
SAVE_NAMES = sorted(path.stem for path in (DATA_DIRECTORY / "format_1").glob("*.json"))


@pytest.fixture
def sequential_prompts(monkeypatch, save_name):
    """Ask a horror's decisions one at a time, as the release did, so that its dice recur."""
    if save_name.startswith("dread-"):  # A horror requests no decision under `sanity`.
        monkeypatch.setattr("lychgate.runtime.game.HorrorPromptContext", LoggingContext)


@pytest.fixture
def released_display(monkeypatch):
    """Turn off what the release did not show: symptoms at menus, and the profile on a sheet."""
    monkeypatch.setattr(LoggingContext, "shows_symptoms", False)
    monkeypatch.setattr("lychgate.ui.plain.formatting.build_profile_sections", lambda *_: {})


def normalize_transcript(lines):
    """Keep story text, prompts and cards. Drop narration: the sheets show what the rules did."""
    normalized_lines = []
    for line in filter(None, lines):
        if benny_count := re.search(r"Bennies left: \d+", line):
            normalized_lines.append(benny_count[0])
        elif usage := re.match(r"Type a number from 1 to \d+", line):
            normalized_lines.append(usage[0])  # the list of commands after it has grown
        elif re.fullmatch(r'(?!Story: )["\w]([^:]*\."?|.*?[.?!]"? \(.*\))', line):
            normalized_lines += [line] if line.startswith("The end: ") else []
        elif not line.startswith("    ") or " draws " in line:
            normalized_lines.append(re.sub(r" \((d\d+ shows|(un|badly )?hurt,) .*?\)", "", line))
    return normalized_lines


def assert_save_shows(save_name, expected_sheets, expected_summary):
    schema = build_save_schema(expected_summary["rules"])
    summary = run_json_command("saves", "show", save_name)
    assert select_documented_keys(summary, schema) == select_documented_keys(
        expected_summary, schema
    )
    assert capture_transcript("saves", "show", save_name).splitlines() == expected_sheets


def assert_resumes_as_released(save_name, scenario_path, saves_directory):
    expected = json.loads((DATA_DIRECTORY / "format_1" / f"{save_name}.json").read_bytes())
    shutil.copytree(SAVES_DIRECTORY / save_name, saves_directory / save_name)
    assert_save_shows(save_name, expected["sheets_before"], expected["summary_before"])
    if "-fight-" in save_name:
        # A round now draws its dice in another order, so the fight need only play on to its end.
        output = capture_transcript(
            "play", scenario_path, "--save", save_name, "--policy", "cautious"
        )
        assert re.search(r"Round \d|, attack: ", output)  # it may end in the resumed round
        assert "starts afresh" not in output and "The end: " in output
        return
    output = capture_transcript(
        "play", scenario_path, "--save", save_name, answers=expected["answers"]
    )
    assert normalize_transcript(output.splitlines()) == normalize_transcript(expected["transcript"])
    assert_save_shows(save_name, expected["sheets_after"], expected["summary_after"])


@pytest.mark.parametrize("save_name", [name for name in SAVE_NAMES if "-fight-" not in name])
def test_save_keeps_the_answers_of_its_current_step(save_name, saves_directory):
    """Nothing is patched here, so a horror has its shared prompt."""
    shutil.copytree(SAVES_DIRECTORY / save_name, saves_directory / save_name)
    saved_answers = SaveStore(save_name).read().get_checkpoint().recorded_answers
    with closing(Session.from_save(SaveStore(save_name), load_scenario(SCENARIO_PATH))) as session:
        assert session.game.checkpoint.recorded_answers[: len(saved_answers)] == saved_answers
        assert session.prompt and session.take_notices() == []


def test_save_at_a_benny_prompt_opens_at_the_shared_prompt(saves_directory):
    save_name = "dread-step-horror-benny"
    shutil.copytree(SAVES_DIRECTORY / save_name, saves_directory / save_name)
    output = capture_transcript("play", SCENARIO_PATH, "--save", save_name, answers=["Go home"])
    assert "Bram: Spend a benny to roll again (fails: a derangement; reroll 31%" in output
    assert "Ada: " not in output  # Her answer is in the save.
    assert "The end: " in output


@pytest.mark.usefixtures("sequential_prompts", "released_display")
@pytest.mark.parametrize("save_name", SAVE_NAMES)
def test_save_resumes_as_released(save_name, saves_directory):
    assert_resumes_as_released(save_name, SCENARIO_PATH, saves_directory)


@pytest.mark.usefixtures("sequential_prompts", "released_display")
@pytest.mark.parametrize("save_name", [name for name in SAVE_NAMES if "-step-" in name])
def test_save_resumes_at_same_step_after_earlier_step_is_inserted(
    save_name, saves_directory, tmp_path
):
    """Resuming by step index, not by `step_label`, would repeat a step that changes `tally`."""
    anchor = 'id = "rites"\ndo = [\n'
    source = SCENARIO_PATH.read_text(encoding="utf-8")
    assert source.count(anchor) == 1
    edited_path = tmp_path / SCENARIO_PATH.name
    edited_source = source.replace(anchor, anchor + '  { set = "tally += 100" },\n')
    edited_path.write_text(edited_source, encoding="utf-8")
    assert_resumes_as_released(save_name, edited_path, saves_directory)
