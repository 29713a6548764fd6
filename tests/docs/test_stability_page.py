"""Checks docs/stability.md against the rule set, and the notice that its licence requires."""

from pathlib import Path

import pytest

from lychgate.party.file_format import list_file_fields
from lychgate.rules.character import Character
from support.stability_rules import STABILITY_RULES

ROOT_DIRECTORY = Path(__file__).parents[2]
REQUIRED_NOTICE = (
    "This work is based on the GUMSHOE SRD (found at http://www.pelgranepress.com/?p=12466), a "
    "product of Pelgrane Press, developed, written, and edited by Robin D. Laws with additional "
    "material by Kenneth Hite, and licensed for our use under the Creative Commons Attribution 3.0 "
    "Unported license (http://creativecommons.org/licenses/by/3.0/)."
)


@pytest.mark.parametrize("file_name", ["LICENSE", "docs/stability.md"])
def test_required_notice_follows_the_copyright_notice(file_name):
    text = (ROOT_DIRECTORY / file_name).read_text(encoding="utf-8").replace("> ", "")
    assert f"The Lychgate authors\n\n{REQUIRED_NOTICE}\n" in text


def test_page_lists_every_key():
    text = (ROOT_DIRECTORY / "docs/stability.md").read_text(encoding="utf-8")
    keys = {field.encode_name for field in list_file_fields(STABILITY_RULES.character_type)}
    keys -= {field.encode_name for field in list_file_fields(Character)}
    keys |= {*STABILITY_RULES.foe_stats_type.__struct_fields__, *STABILITY_RULES.harms}
    keys |= {*STABILITY_RULES.house_rules_type.__struct_fields__, *STABILITY_RULES.derangements}
    assert [key for key in keys if f"`{key}`" not in text] == []
