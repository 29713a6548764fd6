"""Line wrapping by cell width, in plain mode and in the app."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from lychgate.text_wrapping import find_line_ranges
from lychgate.ui.plain import console
from lychgate.ui.tui.text_layout import fit_to_width, wrap_hanging

RLI, PDI = "\u2067", "\u2069"
FAMILY = "👨\u200d👩\u200d👧"


@pytest.fixture(params=["plain", "app"])
def wrap_text(request, capsys, monkeypatch):
    def wrap_in_plain_mode(text):
        monkeypatch.setenv("COLUMNS", "21")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        console.print_lines([text])
        return capsys.readouterr().out.splitlines()

    def wrap_in_app(text):
        return [line.plain for line in wrap_hanging("", text, 20)]

    return wrap_in_plain_mode if request.param == "plain" else wrap_in_app


@pytest.mark.parametrize(
    "expected",
    [
        ["あいうえおかきくけこ", "さし"],
        ["あいうえおかきくけ", "こ。さし"],
        ["あいうえおかきくけ", "「こ」"],
        ["Ann あいうえおかきく", "けこ"],
        ["e\u0301" * 20, "e\u0301"],
        [FAMILY * 10, FAMILY],
        ["👍🏽" * 10, "👍🏽"],
        ["x" + "🇯🇵" * 9, "🇯🇵"],
        ["ก" * 19, "เก้า"],
        ["ก" * 19, "น้ำ"],
    ],
)
def test_text_without_spaces_breaks_at_permitted_boundaries(wrap_text, expected):
    assert wrap_text("".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["복도 끝에서 누군가", "당신을 부른다"],
        ["The road runs for", "10\u00a0km"],
        ["ประตูเปิดออกช้า", "ลมหนาวพัดเข้ามา"],
    ],
)
def test_spaced_text_breaks_at_spaces(wrap_text, expected):
    assert wrap_text(" ".join(expected)) == expected


def test_isolate_is_balanced_on_each_wrapped_line(wrap_text):
    lines = wrap_text(f"It reads {RLI}שלום עולם ולילה טוב{PDI}.")
    assert lines == [f"It reads {RLI}שלום עולם{PDI}", f"{RLI}ולילה טוב{PDI}."]


def test_truncation_closes_an_open_isolate():
    assert fit_to_width(f"{RLI}שלום עולם{PDI}", 5).plain == f"{RLI}שלום…{PDI}"


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("ab (。「あ문เา\u0301\u200b\u00a0🙂", max_size=40), st.integers(4, 12))
def test_wrapping_preserves_text_and_respects_width(text, width):
    lines = [text[start:end] for start, end in find_line_ranges(text, width)]
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(cell_len, lines)) <= width
