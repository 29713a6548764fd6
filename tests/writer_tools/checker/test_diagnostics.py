"""Checks each diagnostic descriptor's example, and the documentation page generated from them."""

import pytest

from lychgate.errors import LychgateError
from lychgate.scenario.loader import load_scenario
from support.diagnostics_page import DESCRIPTORS, PAGE_PATH, check_example, render_page


@pytest.mark.parametrize("diagnostic", DESCRIPTORS, ids=lambda diagnostic: diagnostic.code)
def test_example_produces_only_its_own_diagnostic(diagnostic, tmp_path):
    assert [reported.code for reported in check_example(diagnostic, tmp_path)] == [diagnostic.code]
    if diagnostic.code < "E600":
        with pytest.raises(LychgateError, match=diagnostic.code):
            load_scenario(tmp_path / "gate.toml")
    else:
        assert load_scenario(tmp_path / "gate.toml").start == "gate"


def test_codes_are_unique():
    assert len({diagnostic.code for diagnostic in DESCRIPTORS}) == len(DESCRIPTORS)


def test_generated_page_is_up_to_date(tmp_path):
    advice = "Run python tests/support/diagnostics_page.py"
    assert PAGE_PATH.read_text(encoding="utf-8") == render_page(tmp_path), advice
