"""Party files typed from character sheets: stated numbers, and entries that no rule reads."""

from pathlib import Path

import pytest

from lychgate.party.editor import PartyEditor
from lychgate.party.file_format import read_party_file
from lychgate.rule_sets.dread.edges import EDGES, HINDRANCES, find_intended_entry

SOURCE = Path(__file__).parents[1] / "data" / "real-sheets.party.toml"


def test_stated_numbers_survive_editing_and_reach_run(tmp_path):
    editor = PartyEditor.create_file("Copy", read_party_file(SOURCE), [tmp_path / "a.toml"])
    editor.set_member_field(0, "vigor", "d12")
    editor.set_member_field(2, "armor", 1)
    assert editor.get_member_values(2)["bennies"] == 1
    royce, _, mills, ives = read_party_file(editor.path).copy_for_new_run().members
    assert (royce.parry, royce.toughness) == (8, 5)
    assert (mills.bennies, mills.fatigue, str(mills.damage_dice)) == (1, 1, "2d8")
    assert royce.has_edge("improved_level_headed")
    assert ives.list_unsimulated_entries() == [
        "Arcane Background",
        "Holy Warrior",
        "smite",
        "healing",
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Marksmen", "marksman"), ("Level Heded", "level_headed"), ("Brawler", None), ("Quirk", None)],
)
def test_near_miss_is_named_and_distinct_entry_is_accepted(name, expected):
    assert find_intended_entry(name, EDGES + HINDRANCES) == expected
