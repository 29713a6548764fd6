"""`lychgate play --plain` and `lychgate saves`, driven through stdin and stdout."""

import json
import os
import re
import sys

import pytest
from rich.cells import cell_len

from lychgate.ui.plain import console
from support.games import PARTY_FILES, SALT_CELLAR, write_scenario_file

MARKUP_TEXT = r"[/] [bold]x <script>alert(1)</script> \u001b[31m\u0007 {{name}}"


@pytest.fixture
def play_salt_cellar(run_cli):
    arguments = ("play", SALT_CELLAR, "--plain", "--seed", 1, "--save")
    return lambda typed, *options, save="s": run_cli(*arguments, save, *options, typed=typed)


@pytest.mark.parametrize("rules", PARTY_FILES)
@pytest.mark.parametrize("scenario", [SALT_CELLAR, "ghoul-vigil"], ids=["cellar", "vigil"])
def test_always_selecting_first_option_reaches_ending(run_cli, scenario, rules):
    exit_code, stdout, _ = run_cli(
        "play", scenario, "--party", PARTY_FILES[rules], "--seed", 1, typed="1\n" * 300
    )
    assert (exit_code, "The end: " in stdout) == (0, True)


def test_eof_saves_and_resume_repeats_menu(play_salt_cellar):
    exit_code, stdout, stderr = play_salt_cellar("2\n")
    menu = stdout[stdout.index("  1. Look in") :]
    assert (exit_code, "--save s" in stderr) == (0, True)
    assert re.search(r"2\. Burn a candle .*\(Bart, notice: \d+%\)", menu)
    assert play_salt_cellar("")[1].endswith(menu)


def test_invalid_input_prints_usage_and_changes_nothing(play_salt_cellar):
    _, stdout, stderr = play_salt_cellar("9\n\n-1\n²\nfish\n" + "9" * 5000 + "\n 2. \n")
    assert "Type a number from 1 to 4" in stderr
    assert stdout == play_salt_cellar("2\n", save="clean")[1]


def test_invalid_number_in_submenu_is_reported_and_empty_line_is_not(play_salt_cellar):
    assert "not a number from 1 to" in play_salt_cellar("s\nfish\n")[2]
    assert "not a number" not in play_salt_cellar("s\n\n", save="empty")[2]


def test_details_and_views_do_not_change_journal(play_salt_cellar, run_cli):
    _, stdout, _ = play_salt_cellar("o\n2\n1\np\ns\n1\n1\nd\nh\nr\n1\nj\n1\nu\n" + "1\n" * 50)
    play_salt_cellar("1\n" * 50, save="bare")
    assert all(
        text in stdout for text in ("d20 shows", "tide comes in", "Mind over time", "Undone.")
    )
    assert run_cli("saves", "journal", "s") == run_cli("saves", "journal", "bare")


def test_manual_dice_prompt_validates_and_allows_auto_roll(play_salt_cellar):
    _, stdout, stderr = play_salt_cellar("1\n21\n20\n\n", "--dice", "manual")
    assert ("roll a d20" in stdout, "roll a d2." in stdout, "from 1 to 20" in stderr) == (
        True,
        True,
        True,
    )
    assert "Look in the open barrel" in stdout


def test_scene_loop_reports_scenes_and_keeps_save(run_cli, tmp_path):
    loop = '[[scene]]\nid = "tick"\ngoto = "tock"\n[[scene]]\nid = "tock"\ngoto = "tick"'
    exit_code, _, stderr = run_cli("play", write_scenario_file(tmp_path, loop), "--save", "s")
    assert (exit_code, '"tick"' in stderr, '"tock"' in stderr) == (1, True, True)
    write_scenario_file(tmp_path, loop.replace('goto = "tick"', 'goto = "end"'))
    resumed_output = run_cli("play", "--save", "s")[1]
    assert ("Dawn." in resumed_output, "Between nights" in resumed_output) == (True, False)


def test_empty_menu_reports_error_and_keeps_save(run_cli, tmp_path):
    scene_source = '[[scene]]\nid = "a"\n[[scene.choice]]\ntext = "Wait"\nonce = true\n'
    exit_code, _, stderr = run_cli(
        "play", write_scenario_file(tmp_path, scene_source), "--save", "s", typed="1\n"
    )
    assert (exit_code, '"a" has no open choice' in stderr) == (1, True)
    assert "1. Wait" in run_cli("play", "--save", "s")[1]


def test_q_quits_from_submenu(play_salt_cellar):
    assert "Look in the open barrel" not in play_salt_cellar("s\nq\n1\n")[1]


def test_journal_prints_by_chapter_and_endings_by_title(run_cli):
    run_cli("play", "cold-chain", "--policy", "cautious", "--seed", 1, "--save", "s")
    run_cli("play", "stand-to", "--party", "s", "--save", "t")
    first, latest = (run_cli("play", "--save", "t", typed=f"j\n{chapter}\n")[1] for chapter in "1 ")
    assert ("== Cold Chain" in first, "== Stand-To" in first) == (True, False)
    assert ("== Cold Chain" in latest, "== Stand-To" in latest) == (False, True)
    assert "Endings found in Cold Chain, 1 of " in run_cli("saves", "show", "t")[1]


def test_markup_and_control_characters_are_escaped(run_cli, tmp_path):
    story = f'[[scene]]\nid = "a"\ntitle = "# <b>"\ntext = "{MARKUP_TEXT}"\ngoto = "end"'
    (party := tmp_path / "p.toml").write_text('rules = "dread"\n[[member]]\nname = "*[/]\\e{x}"')
    _, stdout, _ = run_cli(
        "play", write_scenario_file(tmp_path, story), "--party", party, "--save", "s"
    )
    assert "[/] [bold]x <script>alert(1)</script> ␛[31m␇ {name}" in stdout
    assert "*[/]␛{x}" in run_cli("saves", "show", "s")[1]
    markdown = run_cli("saves", "journal", "s")[1]
    assert r"\[/\] \[bold\]x \<script\>" in markdown
    assert r"### \# \<b\>" in markdown


def test_journal_exports_as_markdown(play_salt_cellar, run_cli):
    play_salt_cellar("1\n" * 50)
    markdown = run_cli("saves", "journal", "s")[1]
    assert markdown.startswith("# The night watch\n\n## The Salt Cellar\n\n### The hatch\n")
    assert all(text in markdown for text in ("*slowly*", "> Look in the open", "**The end: "))


def test_saves_list_copy_and_confirmed_delete(play_salt_cellar, run_cli):
    play_salt_cellar("1\n")
    assert run_cli("saves", "copy", "s", "t")[0] == 0
    assert run_cli("saves", "copy", "s", "t")[0] == 1
    assert run_cli("saves", "delete", "s", typed="\n")[0] == 1
    assert run_cli("saves")[1].count("in The Salt Cellar") == 2
    assert run_cli("saves", "delete", "s", typed="yes\n")[0] == 0
    assert [line.split()[0] for line in run_cli("saves")[1].splitlines()] == ["t"]


def test_save_list_is_padded_by_cell_width(play_salt_cellar, run_cli):
    for name in ("井戸", "abc"):
        play_salt_cellar("1\n", save=name)
    lines = run_cli("saves").stdout.splitlines()
    assert [cell_len(re.split(r"\d", line)[0]) for line in lines] == [6, 6]


def test_new_game_from_save_copies_history_and_keeps_source(play_salt_cellar, run_cli):
    play_salt_cellar("1\n" * 50)
    before = run_cli("saves", "show", "s", "--json")[1]
    run_cli("play", "ghoul-vigil", "--party", "s", "--save", "t")
    after = json.loads(run_cli("saves", "show", "t", "--json")[1])
    assert (after["runs"], list(after["endings"])) == (2, ["salt-cellar"])
    assert "## The Salt Cellar" in run_cli("saves", "journal", "t")[1]
    assert run_cli("saves", "show", "s", "--json")[1] == before


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["play", "ghoul-vigl"], 1, 'Did you mean "ghoul-vigil"'),
        (["play", "--party", "wach-dread"], 1, 'Did you mean "watch-dread"'),
        (["play", "--party", "watch-dread", "--rules", "sanity"], 2, "plays under dread"),
        (["play", "--from", "nowhere"], 2, 'no scene "nowhere"'),
        (["play", "--seed", "x"], 2, "whole number"),
        (["play", "--save", ""], 2, "1 to 60"),
        (["saves", "show", "none"], 1, 'no save "none"'),
        (["dance"], 2, "invalid choice"),
    ],
)
def test_invalid_arguments_report_cause_and_create_no_save(run_cli, arguments, code, cause):
    result = run_cli(*arguments)
    assert (result[0], result[1], cause in result[2]) == (code, "", True)
    assert run_cli("saves")[1] == ""


def test_closed_stdin_is_end_of_input(monkeypatch):
    with os.fdopen(os.open(os.devnull, os.O_WRONLY), encoding="utf-8") as write_only:
        monkeypatch.setattr(sys, "stdin", write_only)
        with pytest.raises(console.QuitRequested):
            console.read_line()
    for stdin in (write_only, None):
        monkeypatch.setattr(sys, "stdin", stdin)
        with pytest.raises(console.QuitRequested):
            console.read_line()
