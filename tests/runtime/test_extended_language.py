"""Laid-out text, typed answers, the casebook and kept values, in a `Session`."""

import pytest

from lychgate.campaign.history import format_journal_markdown
from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.save_summary import build_save_summary
from lychgate.campaign.storage.store import SaveStore
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state import encode_state
from lychgate.scenario.loader import load_scenario
from lychgate.ui.plain.console import print_lines
from lychgate.ui.plain.formatting import format_entry
from support.games import (
    choose_options,
    list_paragraphs,
    play_stage,
    reopen_session,
    run_command,
    start_session,
    write_scenario_file,
)

LOOP_MENU = 'choice = [{ text = "Again", goto = "a" }, { text = "Leave", goto = "end" }]'
SAFE = """
    [vars]
    guess = ""
    [[item]]
    id = "note"
    name = "Voss's note"
    kind = "handout"
    text = [{ lines = "Four,\\n    *three five*", style = "letter" }, { cycle = ["Odd.", "Even."] }]
    [[scene]]
    id = "safe"
    text = ["A dial.", { pause = true }, "It waits."]
    do = [{ give = "note" }, { give = "candle", count = 3 }]
    [scene.input]
    ask = "What do you dial?"
    into = "guess"
    else = "shut"
    answers = [{ is = ["435", "four thrée five"], to = "end" }]
    [[scene]]
    id = "shut"
    text = "You tried {guess}."
    choice = [{ text = "Leave", goto = "end" }]
"""


def start_text_session(directory, text, variables="dark = true"):
    body = f'[vars]\n{variables}\n[[scene]]\nid = "a"\ntext = {text}\n{LOOP_MENU}'
    return start_session(write_scenario_file(directory, body))


def test_joined_sequence_stays_on_last_entry(tmp_path):
    session = start_text_session(tmp_path, '["Hush.", { join = true, sequence = ["A.", "*B*."] }]')
    choose_options(session, "Again", "Again")
    assert list_paragraphs(session) == ["Hush. A.", "Hush. B.", "Hush. B."]
    last_entry = [entry for entry in session.journal if entry.kind == "prose"][-1]
    assert last_entry.emphasis == [(6, 7, "italic")]


def test_join_does_not_continue_an_earlier_text(tmp_path):
    text = '[{ if = "not dark", say = "Light." }, { join = true, say = "Hush." }]'
    session = start_text_session(tmp_path, text)
    choose_options(session, "Again")
    assert list_paragraphs(session) == ["Hush.", "Hush."]


def test_markdown_journal_keeps_lines_and_escapes_each(tmp_path):
    session = start_text_session(tmp_path, '[{ lines = "One *two\\n    three*\\n# 4\\n- 5" }]')
    markdown = format_journal_markdown(session.state, [session.journal])
    assert "One *two*  \n\u00a0\u00a0\u00a0\u00a0*three*  \n\\# 4  \n\\- 5\n" in markdown


@pytest.mark.parametrize("text", ["435", " 4-3-5! ", "FOUR three, five"])
def test_typed_answer_matches_loosely(tmp_path, text):
    session = start_session(write_scenario_file(tmp_path, SAFE))
    session.submit_answer(text)
    assert session.stage == "ended"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*{leader}* [b]", "*{leader}* [b]"),
        ("from now on", "from now on"),
        ("a\x1b[2J\nb\ud800", "a␛[2J b\ufffd"),
    ],
    ids=["markup", "reserved_answer", "control_characters"],
)
def test_typed_text_stays_text_and_is_saved(tmp_path, text, expected):
    session = start_session(write_scenario_file(tmp_path, SAFE), save="s")
    session.submit_answer(text)
    session = reopen_session(session)
    assert list_paragraphs(session)[-1] == f"You tried {expected}."
    assert session.state.run.variables["guess"] == expected


def test_save_and_undo_at_typed_prompt(tmp_path):
    session = reopen_session(start_session(write_scenario_file(tmp_path, SAFE), save="s"))
    prompt, state = session.prompt, encode_state(session.state)
    session.submit_answer("1")
    session.undo_answer()
    assert (prompt.kind, session.prompt, encode_state(session.state)) == ("input", prompt, state)


def test_casebook_has_names_and_counts_and_no_side_effect(tmp_path):
    session = start_session(write_scenario_file(tmp_path, SAFE))
    state, entry_count = encode_state(session.state), len(session.journal)
    note, candle = session.get_casebook()
    assert [entry.text for entry in note.paragraphs] == ["Four,\n    three five", "Odd."]
    assert (note.kind, candle.name, candle.count) == ("handout", "candle", 3)
    assert session.get_casebook() == [note, candle]
    assert (encode_state(session.state), len(session.journal)) == (state, entry_count)
    assert session.get_run_status().items == ["Voss's note", "candle ×3"]


def test_plain_mode_commands_take_a_slash_at_typed_prompt(tmp_path, capsys):
    typed = f"/c\n1\n{'x' * 5000}\nQ.\nu\n/q\n435\n"
    path = write_scenario_file(tmp_path, SAFE)
    exit_code, stdout, stderr = run_command(capsys, "play", path, "--plain", typed=typed)
    assert "A dial.\n\nIt waits.\n\nWhat do you dial?\n(Type your answer. Commands take" in stdout
    assert "  1. Voss's note (handout)\n  2. candle ×3\n" in stdout
    assert "\n  Four,\n      three five\n" in stdout
    assert stderr.count("at most 200 characters") == 1
    assert (exit_code, stdout.count("You tried"), "You tried Q.." in stdout) == (0, 1, True)
    assert stdout.split("Undone.")[1].startswith("\n\nA dial.")
    assert "The end" not in stdout


def test_kept_values_survive_downtime_and_copies(tmp_path):
    first = """
        keep = ["debt", "fork", "spoon"]
        [vars]
        debt = 7
        [[scene]]
        id = "a"
        do = [{ give = "fork", count = 2 }, { if = "debt == 0", give = "spoon" }]
        goto = "end"
    """
    follow_up = """
        [[scene]]
        id = "a"
        text = "{recall('first', 'debt', 0)} {recall('first', 'fork', false)}"
        goto = "end"
    """
    session = start_session(write_scenario_file(tmp_path, first, "first"), save="s")
    summary = build_save_summary(session.save, session.save.read())
    assert summary["kept"] == {"first": {"debt": 7, "fork": True, "spoon": False}}
    assert (summary["items"], summary["item_counts"]) == (["fork"], {"fork": 2})
    session.begin_downtime()
    play_stage(session).close()
    SaveStore("s").copy_to("copy")
    follow_up_path = write_scenario_file(tmp_path, follow_up, "sequel")
    assert list_paragraphs(start_session(follow_up_path, load_party("copy")))[0] == "7 true"
    assert list_paragraphs(start_session(follow_up_path))[0] == "0 false"


def test_reload_at_typed_prompt_uses_edited_answers(tmp_path):
    session = start_session(write_scenario_file(tmp_path, SAFE))
    edited = SAFE.replace("435", "777").replace("you dial", "you try")
    session.reload_scenario(load_scenario(write_scenario_file(tmp_path, edited)), show_text=True)
    assert (session.prompt.text, session.get_casebook()[1].count) == ("What do you try?", 3)
    session.submit_answer("777")
    assert session.stage == "ended"


def test_long_verse_line_wraps_with_hanging_indent(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "31")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    text = "Four,\n    Three for the bell that nobody rings"
    print_lines(format_entry(JournalEntry("prose", text, keeps_lines=True), show_details=False))
    expected_lines = ["  Four,", "      Three for the bell that", "         nobody rings"]
    assert capsys.readouterr().out.splitlines() == expected_lines
