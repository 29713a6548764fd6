"""`find_matching_names` across case, accents, quote styles and character widths."""

import pytest

from lychgate.name_matching import find_matching_names

NAMES = ["Zoë O’Neil", "Ann", "ann", "René", "Rene Marl", "山田 太郎", "ガク", "カク"]


@pytest.mark.parametrize(
    ("typed_name", "expected"),
    [
        ("O'Neil", ["Zoë O’Neil"]),
        ("zoe", ["Zoë O’Neil"]),
        ("ZOE\u0308  O'NEIL", ["Zoë O’Neil"]),
        ("Ann", ["Ann"]),
        ("ANN", ["Ann", "ann"]),
        ("rene", ["René"]),
        ("山田\u3000太郎", ["山田 太郎"]),
        ("ｶﾞｸ", ["ガク"]),
        ("Ma\u200crl", ["Rene Marl"]),
        ("Neil", []),
    ],
)
def test_typed_name_matches_by_strictest_comparison(typed_name, expected):
    assert find_matching_names(typed_name, NAMES) == expected
