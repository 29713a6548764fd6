"""The migration from save format 1 keeps every value, and its errors use format 1's keys.

The expected keys and values are written out here, independently of the migration's tables.
"""

import json
import re

import pytest

from lychgate.campaign.storage.save_format import CorruptSaveError, read_save_file
from lychgate.runtime.state import encode_state
from support.cli_driver import DATA_DIRECTORY

SAVES_DIRECTORY = DATA_DIRECTORY / "released_saves" / "format-1"
FOE = {"kind": "rat", "name": "Rat", "health": 1}
# By save and path of the parent object: (format 1 key, format 2 key, a non-default value).
RENAMED_FIELDS = {
    ("dread-fight-benny", ""): [
        ("entries", "entry_count", 7),
        ("record", "recorded_answers", [["round", "flee"]]),
    ],
    ("dread-fight-benny", "settings"): [("standing", "default_answers", {"benny": "never"})],
    ("dread-fight-benny", "state"): [
        ("dice_drawn", "dice_draw_count", 7),
        ("policy_drawn", "policy_draw_count", 7),
        ("told", "narration_use_counts", {"round": 7}),
        ("minds", "charted_composure", {"Ada": 0.5}),
        ("causes", "pending_mark_causes", {"Ada": "Bones"}),
    ],
    ("dread-fight-benny", "state.run"): [
        ("step", "step_index", 7),
        ("events_done", "clock_event_progress", {"water": 7}),
        ("fired", "fired_clocks", ["water"]),
        ("taken", "taken_choices", {"gate": ["Knock"]}),
        ("rows_used", "used_table_rows", {"traps": [1]}),
        ("returns", "call_stack", ["gate"]),
        ("last_intrusion", "last_intrusion_scene_count", 7),
        ("battle", "combat", {"round": 7}),
    ],
    ("dread-fight-benny", "state.run.battle"): [
        ("fighters", "member_indexes", [1]),
        ("opponents", "foes", [FOE]),
        ("aim", "target_foe_id", "crawler"),
        ("mourned", "mourned_names", ["Cole"]),
        ("run_until_trouble", "auto_run_damage_level", 7),
    ],
    ("dread-fight-benny", "state.run.battle.opponents.0"): [
        ("kind", "foe_id", "rat"),
        ("gone", "is_defeated", True),
        ("has_cast", "has_caused_fear", True),
    ],
    ("dread-downtime-member", "state.downtime"): [
        ("days", "days_left", {"Ada": 7}),
        ("strength", "previous_party_size", 7),
        ("seeing", "open_member_name", "Cole"),
        ("over", "is_finished", True),
    ],
    ("dread-fight-benny", "state.party.members.0"): [
        ("fate", "status", "away"),
        ("failed", "failed_last_horror", True),
        ("attribute_raised_at", "attribute_raised_at_rank", 2),
        ("on_run", "in_run", True),
        ("nights_hurt", "nights_wounded", 7),
        ("rewarded", "has_earned_response_benny", True),
        ("faced", "worst_horrors_seen", {"terror:rat": 7}),
        ("facing", "latest_horror", ["rat", "A rat"]),
        ("brewing", "pending_effects", ["angst"]),
        ("gripped", "active_response", "freeze"),
        ("reacting", "has_pending_response", True),
        ("strain", "temporary_fatigue", 7),
        ("phobia", "phobia_penalty", 7),
        ("shunning", "is_isolating", True),
        ("reliving", "in_flashback", True),
        ("joker", "has_joker", True),
    ],
    ("sanity-fight-round", "state.party.members.0"): [
        ("fate", "status", "away"),
        ("failed", "failed_last_horror", True),
        ("haunted_by", "pending_scar", "regret"),
        ("has_spoken", "has_used_speech", True),
        ("facing", "latest_fear", "regret"),
        ("entered_with", "encounter_start_sanity", 7),
        ("lost", "encounter_loss", 7),
        ("cap", "encounter_loss_cap", 7),
    ],
}
FIELD_CASES = [
    pytest.param(save_name, parent_path, old_key, value, id=f"{save_name}-{old_key}")
    for (save_name, parent_path), fields in RENAMED_FIELDS.items()
    for old_key, _, value in fields
]
STEP_LABELS = {
    "": "",
    "Calm party": "calm party",
    "Frighten bones party": "horror bones party",
    "Frighten face party": "horror face party",
    "Frighten feeding party": "horror feeding party",
    "Harm reader": "harm reader",
    "Heal reader": "heal reader",
    "Pick reader": "pick reader",
    "Rest": "rest",
    "RollTable traps": "table traps",
    "Set knocks": "set knocks",
}
# Format 1 wrote these for both rule sets, with constant values.
UNUSED_COMBAT_FIELDS = {"dread": {}, "sanity": {"shaken": False}}


def load_json(save_name):
    return json.loads((SAVES_DIRECTORY / save_name / "save.json").read_bytes())


def get_object(data, path):
    for key in filter(None, path.split(".")):
        data = data[int(key) if key.isdigit() else key]
    return data


def decode_data(data, tmp_path):
    """Return what the engine decodes from `data`, converted back to JSON values."""
    (path := tmp_path / "save.json").write_text(json.dumps(data))
    contents = read_save_file(path)
    decoded = json.loads(encode_state(contents))
    return decoded | {"state": json.loads(encode_state(contents.get_state()))}


def get_new_key(old_key, parent_path, rules):
    path_pattern = re.sub(r"\d+", "0", parent_path).replace("departed", "members")
    for (save_name, path), fields in RENAMED_FIELDS.items():
        if path == path_pattern and ("members" not in path or save_name.startswith(rules)):
            return {old: new for old, new, _ in fields}.get(old_key, old_key)
    return old_key


def assert_values_kept(old, new, rules, path=""):
    """Assert that each value in the format 1 data `old` is at its format 2 key in `new`."""
    if isinstance(old, dict):
        for key, value in old.items():
            if path.endswith(".battle") and key == "deck":
                assert key not in new  # the deck is shuffled for each round
            elif path.endswith(".battle") and key == "morale_checks":
                assert {foe[key] for foe in new["foes"]} == {value}
            elif key == "effects" and not old["on_run"]:
                assert value == []  # format 1 cleared them between runs
            elif ".battle" in path and key in UNUSED_COMBAT_FIELDS[rules]:
                assert value == UNUSED_COMBAT_FIELDS[rules][key]
            else:
                new_value = new[get_new_key(key, path, rules)]
                assert_values_kept(value, new_value, rules, f"{path}.{key}".lstrip("."))
    elif isinstance(old, list):
        for index, (old_item, new_item) in enumerate(zip(old, new, strict=True)):
            assert_values_kept(old_item, new_item, rules, f"{path}.{index}")
    elif path == "state.run.step_label":
        assert new == STEP_LABELS[old]
    elif (path, old) == ("state.run.phase", "way out"):
        assert new == "exit"
    else:
        assert new == old, path


@pytest.mark.parametrize("save_name", sorted(path.name for path in SAVES_DIRECTORY.iterdir()))
def test_released_save_keeps_every_value(save_name, tmp_path):
    data = load_json(save_name)
    assert_values_kept(data, decode_data(data, tmp_path), data["state"]["party"]["rules"])


@pytest.mark.parametrize(
    ("save_name", "parent_path", "key", "value"),
    [*FIELD_CASES, ("dread-at-menu", "state.run", "phase", "way out")],
)
def test_non_default_value_is_kept(save_name, parent_path, key, value, tmp_path):
    data = load_json(save_name)
    get_object(data, parent_path)[key] = value
    assert_values_kept(data, decode_data(data, tmp_path), data["state"]["party"]["rules"])


@pytest.mark.parametrize(("save_name", "parent_path", "key", "value"), FIELD_CASES)
def test_type_error_names_format_1_path(save_name, parent_path, key, value, tmp_path):
    data = load_json(save_name)
    get_object(data, parent_path)[key] = [] if isinstance(value, dict) else {}
    expected_path = re.sub(r"\.(\d+)", r"[\1]", f"{parent_path}.{key}").removeprefix("state.")
    with pytest.raises(CorruptSaveError, match=re.escape(f"`$.{expected_path.lstrip('.')}`")):
        decode_data(data, tmp_path)


@pytest.mark.parametrize(
    ("parent_path", "key", "value", "expected_message"),
    [
        ("", "entries", None, "missing required field `entries`"),
        ("state.run.battle.opponents.0", "kind", None, "`kind` - at `$.run.battle.opponents[0]`"),
        ("state.party.members.0", "status", "dead", "unknown field `status`"),
        ("state.run", "status", "dead", "unknown field `status`"),
        ("state.run.battle", "rules", "dread", "unknown field `rules`"),
        ("state.party", "rules", "chess", 'no rule set "chess"'),
        ("state.party", "rules", "sanity", "another rule set"),
        ("state", "run", 5, "`$.run`"),
        ("", "format", 0, "format=0"),
    ],
)
def test_invalid_edit_is_reported_with_key_in_file(
    parent_path, key, value, expected_message, tmp_path
):
    data = load_json("dread-fight-benny")
    parent = get_object(data, parent_path)
    if value is None:
        del parent[key]
    else:
        parent[key] = value
    with pytest.raises(CorruptSaveError, match=re.escape(expected_message)):
        decode_data(data, tmp_path)
