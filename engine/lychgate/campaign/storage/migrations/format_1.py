"""Migrates a save from format 1 to format 2.

Format 2 renames fields, replaces the class name in `step_label` with the step's keyword, and gives
each rule set its own combat state. A value of an unexpected type is left for the decoder to report.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from lychgate.campaign.storage.migrations.format_1_personas import add_personas

JsonObject = dict[str, Any]

_SAVE_KEYS = {"entries": "entry_count", "record": "recorded_answers"}
_SETTINGS_KEYS = {"standing": "default_answers"}
_STATE_KEYS = {
    "dice_drawn": "dice_draw_count",
    "policy_drawn": "policy_draw_count",
    "told": "narration_use_counts",
    "minds": "charted_composure",
    "causes": "pending_mark_causes",
}
_RUN_KEYS = {
    "step": "step_index",
    "events_done": "clock_event_progress",
    "fired": "fired_clocks",
    "taken": "taken_choices",
    "rows_used": "used_table_rows",
    "returns": "call_stack",
    "battle": "combat",
    "last_intrusion": "last_intrusion_scene_count",
}
_DOWNTIME_KEYS = {
    "days": "days_left",
    "strength": "previous_party_size",
    "seeing": "open_member_name",
    "over": "is_finished",
}
_COMBAT_KEYS = {
    "fighters": "member_indexes",
    "opponents": "foes",
    "aim": "target_foe_id",
    "mourned": "mourned_names",
    "run_until_trouble": "auto_run_damage_level",
}
_FOE_KEYS = {"kind": "foe_id", "gone": "is_defeated", "has_cast": "has_caused_fear"}
_CHARACTER_KEYS = {"fate": "status", "failed": "failed_last_horror"}
_CHARACTER_KEYS_BY_RULE_SET = {
    "dread": {
        "attribute_raised_at": "attribute_raised_at_rank",
        "on_run": "in_run",
        "nights_hurt": "nights_wounded",
        "rewarded": "has_earned_response_benny",
        "faced": "worst_horrors_seen",
        "facing": "latest_horror",
        "brewing": "pending_effects",
        "gripped": "active_response",
        "reacting": "has_pending_response",
        "strain": "temporary_fatigue",
        "phobia": "phobia_penalty",
        "shunning": "is_isolating",
        "reliving": "in_flashback",
        "joker": "has_joker",
    },
    "sanity": {
        "haunted_by": "pending_scar",
        "has_spoken": "has_used_speech",
        "facing": "latest_fear",
        "entered_with": "encounter_start_sanity",
        "lost": "encounter_loss",
        "cap": "encounter_loss_cap",
    },
}
_ORIGINAL_KEYS = {
    new_key: old_key
    for new_keys in (
        _SAVE_KEYS,
        _SETTINGS_KEYS,
        _STATE_KEYS,
        _RUN_KEYS,
        _DOWNTIME_KEYS,
        _COMBAT_KEYS,
        _FOE_KEYS,
        _CHARACTER_KEYS,
        *_CHARACTER_KEYS_BY_RULE_SET.values(),
    )
    for old_key, new_key in new_keys.items()
}
# Where a decoder error has migrated keys: a dotted name at its start, a missing field, and the
# path at its end. An unknown field or an invalid value is quoted from the file, and must stay.
_KEYS_IN_ERROR = re.compile(r"^\w+\.[\w.]+|(?<=required field `)\w+|`\$[^`]*`$")
# Every other step's class name was its keyword with a capital.
_STEP_KEYWORDS = {"Frighten": "horror", "RollTable": "table"}


def migrate_save(save: JsonObject) -> None:
    _rename_keys(save, _SAVE_KEYS)
    _rename_keys(save.get("settings"), _SETTINGS_KEYS)
    state = _rename_keys(save.get("state"), _STATE_KEYS)
    _rename_keys(state.get("downtime"), _DOWNTIME_KEYS)
    party = _rename_keys(state.get("party"), {})
    for member in _get_list(party, "members") + _get_list(party, "departed"):
        member = _rename_keys(member, _CHARACTER_KEYS)
        _rename_keys(member, _CHARACTER_KEYS_BY_RULE_SET.get(str(member.get("rules")), {}))
    add_personas(party, _get_list(party, "members") + _get_list(party, "departed"))
    run = _rename_keys(state.get("run"), _RUN_KEYS)
    _migrate_position(run)
    if isinstance(combat := run.get("combat"), dict):
        _migrate_combat(combat, str(party.get("rules")))


def restore_key_names(message: str) -> str:
    def restore_keys(match: re.Match[str]) -> str:
        return re.sub(r"\w+", lambda key: _ORIGINAL_KEYS.get(key[0], key[0]), match[0])

    return _KEYS_IN_ERROR.sub(restore_keys, message)


def _migrate_position(run: JsonObject) -> None:
    if run.get("phase") == "way out":
        run["phase"] = "exit"
    if isinstance(label := run.get("step_label"), str):
        class_name, separator, subject = label.partition(" ")
        run["step_label"] = _STEP_KEYWORDS.get(class_name, class_name.lower()) + separator + subject


def _migrate_combat(combat: JsonObject, rule_set_name: str) -> None:
    if rule_set_name not in _CHARACTER_KEYS_BY_RULE_SET:
        raise ValueError(f'there is no rule set "{rule_set_name}" - at `$.party.rules`')
    _reject_keys(combat, ["rules"])
    _rename_keys(combat, _COMBAT_KEYS)["rules"] = rule_set_name
    # The deck is now shuffled each round, and each foe checks its own morale.
    combat.pop("deck", None)
    morale_checks = combat.pop("morale_checks", 0)
    for foe in _get_list(combat, "foes"):
        foe = _rename_keys(foe, _FOE_KEYS)
        _reject_keys(foe, ["morale_checks"])
        foe["morale_checks"] = morale_checks
        if rule_set_name != "dread":
            foe.pop("shaken", None)


def _rename_keys(value: object, new_keys: Mapping[str, str]) -> JsonObject:
    """Rename the keys of `value` in place and return it, or return {} if it is not an object."""
    if not isinstance(value, dict):
        return {}
    _reject_keys(value, new_keys.values())
    for old_key in new_keys.keys() & value.keys():
        value[new_keys[old_key]] = value.pop(old_key)
    return value


def _reject_keys(parent: JsonObject, format_2_keys: Iterable[str]) -> None:
    """Raise on a hand-added format 2 key, whose value the migration would overwrite."""
    for key in format_2_keys:
        if key in parent:
            raise ValueError(f"Object contains unknown field `{key}`")


def _get_list(parent: JsonObject, key: str) -> list[Any]:
    return value if isinstance(value := parent.get(key), list) else []
