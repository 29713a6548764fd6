"""`build_save_summary` gives exactly the documented keys, with the values of release fb791c8."""

import json
import shutil
from itertools import chain
from pathlib import Path

import pytest

from lychgate.campaign.save_summary import build_save_summary
from lychgate.campaign.storage.store import SaveStore
from support.cli_driver import DATA_DIRECTORY
from support.documented_keys import build_save_schema, select_documented_keys

SAVES_DIRECTORY = DATA_DIRECTORY / "released_saves" / "format-1"
RECORDING_PATHS = sorted((DATA_DIRECTORY / "format_1").glob("*.json"))
KEYS_ADDED_AFTER_FORMAT_1 = {
    "dread": ("weapon_kinds", "parry", "toughness", "bennies", "fatigue", "pace", "powers"),
    "sanity": (
        *("weapon_kinds", "missile", "holy_water", "attack_bonus"),
        *("saves", "spells", "abilities", "derangements"),
    ),
}


def summarize_save(save):
    return json.loads(json.dumps(build_save_summary(save, save.read())))


@pytest.mark.parametrize("recording_path", RECORDING_PATHS, ids=lambda path: path.stem)
def test_summary_has_released_values_and_no_internal_field(recording_path):
    directory = SAVES_DIRECTORY / recording_path.stem
    released = json.loads(recording_path.read_bytes())["summary_before"]
    schema = build_save_schema(released["rules"]) | {"format": int}
    assert schema.keys() == released.keys()
    summary = summarize_save(SaveStore(directory.name, directory))
    assert summary.pop("item_counts") == dict.fromkeys(released["items"], 1)
    assert summary.pop("kept") == summary.pop("carried") == {}
    assert summary.pop("campaign") is None
    *earlier_files, last_file = (
        path.read_bytes().splitlines() for path in sorted(directory.glob("journal-*"))
    )
    entry_count = json.loads((directory / "save.json").read_bytes())["entries"]
    lines = chain(*earlier_files, last_file[:entry_count])
    points = [json.loads(line).get("minds", {}) for line in lines]
    for member in summary["members"]:
        *recorded, current = member.pop("composure_chart")
        assert recorded == [point[member["name"]] for point in points if member["name"] in point]
        assert 0 <= current <= 1
        for key in KEYS_ADDED_AFTER_FORMAT_1[released["rules"]]:
            del member[key]
        for key in ("background", "want", "voice", "bonds", "grudges", "debts", "triggers"):
            del member[key]
        for derangement in member.get("derangements", ()):
            assert derangement.pop("themes") == []
    for member in summary["departed"]:
        for key in ("lost_at", "background", "want", "voice", "bonds"):
            del member[key]
    assert summary == select_documented_keys(released, schema)


def test_format_is_the_format_on_disk(saves_directory):
    shutil.copytree(SAVES_DIRECTORY / "dread-at-menu", saves_directory / "old")
    SaveStore("old").copy_to("new")
    assert [summarize_save(SaveStore(name))["format"] for name in ("old", "new")] == [1, 2]


def test_manual_documents_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "saves.md").read_text("utf-8")
    summary = summarize_save(SaveStore("s", SAVES_DIRECTORY / "dread-at-menu"))
    keys = [*summary, "fate", "history", "composure_chart"]
    assert [key for key in keys if f"`{key}`" not in manual] == []
