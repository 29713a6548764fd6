"""Percentage rounding, and the handling of direction isolates by `sanitize_text`."""

import pytest

from lychgate.text_format import format_percent, sanitize_text


@pytest.mark.parametrize(
    ("probability", "expected"),
    [(0, "0%"), (1e-9, "<1%"), (0.005, "<1%"), (0.006, "1%"), (0.995, ">99%"), (1, "100%")],
)
def test_percent_never_rounds_to_0_or_100(probability, expected):
    assert format_percent(probability) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a \u2067b \u2066c\u2069\n\u200fd\u2069", "a \u2067b \u2066c\u2069\n\u200fd\u2069"),
        ("\u2067a \u2068b\u2069", "\ufffda \u2068b\u2069"),
        ("\u2069a\u2067", "\ufffda\ufffd"),
        ("\u2067a\n\nb\u2069", "\ufffda\n\nb\ufffd"),
        ("\u2067\u202ea\u202c\u2069", "\u2067\ufffda\ufffd\u2069"),
    ],
)
def test_sanitize_text_preserves_only_paired_isolates(text, expected):
    assert sanitize_text(text) == expected
