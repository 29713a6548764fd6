"""Pins the keys of save format 2 and of journal lines, and checks that no class name is saved.

A failure means that existing saves may no longer open: see `campaign/storage/migrations`.
"""

import json
import re
from pathlib import Path

import msgspec
import pytest

import lychgate
from lychgate.campaign.history import HISTORY_LINE_MARKERS, get_composure_series, list_marks
from lychgate.campaign.storage.journal_files import encode_entries, read_chapter
from lychgate.campaign.storage.save_format import SaveFile
from lychgate.campaign.storage.store import SaveStore
from lychgate.rules.character import Character
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state import GameState, Settings
from support.cli_driver import DATA_DIRECTORY
from support.games import choose_options, start_session
from support.rule_set_names import SAMPLE_RULE_SETS

CHARACTER_KEYS = """
    name pronouns leader retainer xp status failed_last_horror response
    trigger_depths trigger_causes trigger_places faced_themes
    horror_impact withstood_horror_count current_place waiting_theme
    background want voice bonds grudges debts lost_at """
COMBAT_KEYS = """
    round member_indexes foes surprise target_foe_id mourned_names
    checkpoint_foe_health auto_run_damage_level """
FOE_KEYS = (
    "foe_id name health has_caused_fear is_defeated plural is_stunned is_exposed morale_checks "
    "initial_health "
)
EXPECTED_KEYS = {
    "": "format name settings entry_count recorded_answers state",
    ".settings": "default_answers manual_dice ironman show_odds show_details",
    "state": """
        seed party run downtime chapter dice_draw_count policy_draw_count narration_use_counts
        used_line_indexes
        charted_composure pending_mark_causes""",
    "state.party": """
        name rules members gold departed endings kept items campaign last_place house_rules""",
    "state.party.campaign": """
        night night_count outcomes id source title part is_choosing open_nights finale_title
        downtime_days outcome is_finished""",
    "state.party.departed": """
        name pronouns status retainer lost_at background want voice bonds grudges trigger_depths
        trigger_causes trigger_places faced_themes""",
    "state.party.members(dread)": CHARACTER_KEYS
    + """
        agility smarts spirit strength vigor skills edges hindrances weapon gun armor wounds
        distress jaded derangements advances attribute_raised_at_rank in_run bennies fatigue
        nights_wounded has_earned_response_benny worst_horrors_seen effects latest_horror
        pending_effects quitting active_response has_pending_response temporary_fatigue
        phobia_penalty is_isolating in_flashback shaken collapsed bleeding has_joker
        has_made_response_attack weapon_kinds stated_parry stated_toughness stated_bennies
        stated_fatigue pace powers paralysis_turns escape_modifier current_horror_themes
        house_rules""",
    "state.party.members(dread).house_rules": "bennies boxes jaded_skips_checks",
    "state.party.members(dread).derangements": "name fear permanent thing cause major themes",
    "state.party.members(sanity)": CHARACTER_KEYS
    + """
        class level strength dexterity constitution intelligence wisdom charisma sanity
        permanent_sanity hit_points damage armor_class weapon morale skills scars pending_scar
        spells_cast has_used_speech latest_fear encounter_start_sanity encounter_loss
        encounter_loss_cap deep_shocked cowering morale_checked paralysed weapon_kinds missile
        holy_water attack_bonus drained_levels holy_water_used is_grabbed has_turned_undead
        saves spells abilities has_stated_spells derangements derangement_count house_rules""",
    "state.party.members(sanity).house_rules": """
        encounter_cap minimum_loss shock_threshold shock_effect shock_derangement
        cosmic_permanent_loss roll_under recovery""",
    "state.run": """
        sent_names moved_bond_names has_shared_horror bond_causes has_recalled_deed
        scenario source title scene phase choice step_index step_label encounter variables
        retained_variables roles items item_counts clocks clock_event_progress fired_clocks visits
        taken_choices last_choice used_table_rows call_stack combat wiped scenes_since_choice
        scenes_entered choices_made last_intrusion_scene_count trigger_events refusal_counts
        responses symptom_episodes ending""",
    "state.run.symptom_episodes": """
        kind source member_name choice_count end_choice_count is_partial item_id""",
    "state.run.combat(dread)": COMBAT_KEYS,
    "state.run.combat(dread).foes": FOE_KEYS
    + "shaken has_joker bennies is_tricked is_unnerved has_rolled_survival "
    + "is_regeneration_stopped",
    "state.run.combat(sanity)": COMBAT_KEYS,
    "state.run.combat(sanity).foes": FOE_KEYS
    + "max_health is_regeneration_blocked has_used_hardy turn_count",
    "state.run.ending": "outcome gold xp days",
    "state.downtime": "days_left previous_party_size recruit_xp open_member_name is_finished",
    "journal": """
        kind style keeps_lines text emphasis result detail tone topic member mark cause false
        minds""",
}


def iter_struct_keys(type_info, path):
    """Yield (path, JSON keys) for each struct reachable from `type_info`."""
    match type_info:
        case msgspec.inspect.StructType(tag=tag, fields=fields) if tag in (None, *SAMPLE_RULE_SETS):
            path += f"({tag})" if tag else ""
            yield path, {field.encode_name for field in fields}
            for field in fields:
                yield from iter_struct_keys(field.type, f"{path}.{field.encode_name}")
        case msgspec.inspect.UnionType(types=member_types):
            for member_type in member_types:
                yield from iter_struct_keys(member_type, path)
        case (
            msgspec.inspect.Metadata(type=inner_type)
            | msgspec.inspect.ListType(item_type=inner_type)
            | msgspec.inspect.DictType(value_type=inner_type)
        ):
            yield from iter_struct_keys(inner_type, path)


def test_format_2_keys():
    actual_keys = {}
    for path, root_type in {"": SaveFile, "state": GameState, "journal": JournalEntry}.items():
        actual_keys.update(iter_struct_keys(msgspec.inspect.type_info(root_type), path))
    assert actual_keys == {path: set(keys.split()) for path, keys in EXPECTED_KEYS.items()}


def test_migrated_saves_contain_no_class_name(saves_directory):
    """The released saves stop in each kind of step, in combat and in downtime."""
    sources = (path.read_text("utf-8") for path in Path(lychgate.__file__).parent.rglob("*.py"))
    class_names = set(re.findall(r"^class (\w+)", "\n".join(sources), re.MULTILINE))
    step_keywords = set()
    for directory in (DATA_DIRECTORY / "released_saves" / "format-1").iterdir():
        SaveStore(directory.name, directory).copy_to(directory.name)
        content = (saves_directory / directory.name / "save.json").read_text("utf-8")
        assert json.loads(content)["format"] == 2
        assert not class_names & set(re.findall(r'"(\w+)"', content))
        step_keywords.update(json.loads(content)["state"]["run"]["step_label"].split()[:1])
    assert step_keywords == {"calm", "harm", "heal", "horror", "pick", "rest", "set", "table"}


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
def test_new_save_labels_steps_by_keyword(rules, saves_directory):
    session = start_session(
        DATA_DIRECTORY / "ossuary.toml",
        DATA_DIRECTORY / f"{rules}.party.toml",
        save="s",
        settings=Settings(manual_dice=True),
    )
    choose_options(session, "Perform the rites")
    step_keywords = set()
    while session.state.run.scene == "rites" and session.prompt.kind != "choice":
        saved_run = json.loads((saves_directory / "s" / "save.json").read_bytes())["state"]["run"]
        step_keywords.update(saved_run["step_label"].split()[:1])
        prompt = session.prompt
        session.submit_answer("1" if prompt.die_sides else prompt.list_open_options()[0].key)
    assert {"pick", "horror"} <= step_keywords
    assert all(keyword.islower() for keyword in step_keywords)


def test_history_markers_select_exactly_the_entries_that_history_reads(tmp_path):
    history_entries = [
        JournalEntry("chapter", "The Ossuary"),
        JournalEntry("check", member="Ada", mark="Scarred", cause="Bones"),
        JournalEntry("minds", composure_by_member={"Ada": 0.5}),
        JournalEntry("check", composure_by_member={"Ada": 0.25}),
    ]
    other_entries = [JournalEntry("prose", 'A "mark" on the "chapter" house.', member="Ada")]
    (path := tmp_path / "journal.jsonl").write_bytes(
        encode_entries(history_entries + other_entries)
    )
    chapters = [read_chapter(path, markers=HISTORY_LINE_MARKERS)]
    assert chapters == [history_entries]
    assert list_marks(Character(name="Ada"), chapters) == [("The Ossuary", "Scarred", "Bones")]
    assert get_composure_series(Character(name="Ada"), chapters) == [0.5, 0.25, 1.0]
