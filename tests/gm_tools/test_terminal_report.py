"""Tests `TerminalReport` layout and styling, and the progress bar of `odds` and `simulate`."""

import subprocess
import sys

import pytest
from rich.cells import cell_len

from lychgate.cli import output
from lychgate.gm_tools.reports.terminal_report import BOLD, TerminalReport

MARKUP_TEXT = "[red]a[/] :skull: 12"


def test_markup_and_emoji_codes_are_literal():
    report = TerminalReport(use_color=True)
    report.add_paragraph(MARKUP_TEXT, BOLD)
    report.add_table([""], [[MARKUP_TEXT]])
    assert str(report) == f"\x1b[1m{MARKUP_TEXT}\x1b[0m\n{MARKUP_TEXT}"


def test_table_header_is_literal_and_dim():
    report = TerminalReport(use_color=True)
    report.add_table(["", "[b]:skull:"], [["Row", "1"]])
    assert str(report).splitlines() == ["\x1b[2m     [b]:skull:\x1b[0m", "Row           1"]


def test_trailing_spaces_of_a_right_aligned_cell_are_kept():
    report = TerminalReport()
    report.add_table(["", ""], [["A", " 9%→2% "], ["B", "27%→48%"]])
    assert str(report).splitlines() == ["A   9%→2%", "B  27%→48%"]


def test_long_first_column_wraps_and_loses_no_character():
    report, name = TerminalReport(width=30), "灯" * 40
    report.add_table(["", "Dies"], [[name, "5%"]])
    assert max(map(cell_len, str(report).splitlines())) <= 30
    assert str(report).count("灯") == len(name)


def test_add_line_never_wraps():
    report, command = TerminalReport(width=20), "lychgate play " + "long " * 10 + "name"
    report.add_line(command)
    assert str(report) == command


def test_wide_table_is_split_and_keeps_every_cell():
    report, cells = TerminalReport(width=30), [f"灯灯{index:02}" for index in range(12)]
    report.add_table(["", *"ABCDEFGHIJKL"], [["Row", *cells]])
    lines = str(report).splitlines()
    assert max(map(cell_len, lines)) <= 30
    assert [cell for line in lines if line.startswith("Row") for cell in line.split()[1:]] == cells


@pytest.mark.parametrize(
    ("is_terminal", "delay_seconds", "is_drawn"),
    [(True, 0, True), (True, 1e9, False), (False, 0, False)],
)
def test_progress_bar_requires_terminal_and_elapsed_delay(
    capsys, monkeypatch, is_terminal, delay_seconds, is_drawn
):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(output, "PROGRESS_DELAY_SECONDS", delay_seconds)
    with output.show_progress("Playing") as update_progress:
        update_progress(1, 4)
        update_progress(3, 4)
    stdout, stderr = capsys.readouterr()
    assert (stdout, bool(stderr), "25%" in stderr, "75%" in stderr) == (
        "",
        is_drawn,
        is_drawn,
        is_drawn,
    )


def test_json_report_does_not_import_rich():
    script = (
        "import sys; from lychgate.cli.main import main;"
        "main(['odds', 'watch-sanity', 'terror:1', '--json']); sys.exit('rich' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b'"verdict"' in result.stdout
