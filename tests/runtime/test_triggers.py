"""Triggers as the player meets them: flashbacks, menus, prompts, undo and saves."""

import re

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.rules.themes import THEMES
from lychgate.runtime.message_catalog import load_message_catalog
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.role_usage import RoleUsage
from lychgate.ui.plain.formatting import format_option
from support.games import choose_options, reopen_session, start_session, write_scenario_file
from support.rule_set_names import SAMPLE_RULE_SETS

CHOIR = 'theme = "water", cause = "The drowned choir", place = "Tannitz"'
RIVER = """
[[scene]]
id = "bank"
[[scene.choice]]
text = "Ford it"
themes = ["water"]
test = { trait = "will", who = "each", success = "river", failure = "river" }
[[scene.choice]]
text = "Go home"
goto = "end"
[[scene]]
id = "river"
themes = ["water"]
[[scene.choice]]
text = "Climb out"
goto = "end"
"""
WORST_MOMENT = """
[[horror]]
id = "eel"
name = "The eel"
fear = "terror"
severity = 1
themes = ["water"]
sanity = { loss = "0" }
[[scene]]
id = "a"
do = [{ horror = "eel" }]
goto = "end"
"""


@pytest.fixture
def start_story(tmp_path):
    def start_with_triggers(body, *member_triggers, rules="sanity", **options):
        text = f'rules = "{rules}"\n'
        for name, entry in zip(("Ann", "Bob", "Cal"), member_triggers, strict=False):
            text += f'[[member]]\nname = "{name}"\ntriggers = [{entry and f"{{ {entry} }}"}]\n'
        (party_path := tmp_path / "party.toml").write_text(text)
        scenario_path = write_scenario_file(tmp_path, body)
        return start_session(scenario_path, load_party(str(party_path)), **options)

    return start_with_triggers


def list_trigger_entries(session):
    return [entry for entry in session.journal if entry.topic == "triggers"]


def list_statuses(session):
    return [member.status for member in session.state.party.members]


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
def test_one_flashback_entry_names_each_cause(start_story, rules):
    body = '[[scene]]\nid = "a"\nthemes = ["water"]\ngoto = "end"'
    well = 'theme = "water", cause = "A {well}"'
    (entry,) = list_trigger_entries(start_story(body, CHOIR, well, CHOIR, rules=rules))
    assert entry.text.endswith(
        '"The drowned choir", from Tannitz. It is the same for Cal. For Bob it is "A {well}".'
    )
    assert entry.result.startswith("Ann: water, depth 1; Bob: water, depth 1; Cal: ")


def test_flashback_to_this_story_does_not_speak_of_long_habit(start_story):
    body = 'place = "Tannitz"\n[[scene]]\nid = "a"\nthemes = ["water"]\ngoto = "end"'
    (entry,) = list_trigger_entries(start_story(body, CHOIR))
    lines = load_message_catalog("sanity")["trigger_flashback"].variety["recent"]
    assert entry.text in [line.format(name="Ann", memory='"The drowned choir"') for line in lines]


def test_story_without_themes_ignores_triggers(start_story):
    session = start_story(RIVER.replace('themes = ["water"]', ""), f"{CHOIR}, depth = 3")
    assert [option.warning for option in session.prompt.list_open_options()] == ["", ""]
    choose_options(session, "Ford it", "Climb out")
    assert list_trigger_entries(session) == []


@pytest.mark.parametrize(
    ("table", "pattern"),
    [
        ("", r'.*Ann.* "The bells"\.'),
        (
            '[[theme]]\nid = "Bells"\nnarration = { flashback = "{Memory} tolls for {name}." }\n',
            r'"The bells" tolls for Ann\.',
        ),
    ],
)
def test_own_theme_has_generic_or_own_lines(start_story, table, pattern):
    body = table + '[[scene]]\nid = "a"\nthemes = ["bells"]\ngoto = "end"'
    (entry,) = list_trigger_entries(start_story(body, 'theme = "bells", cause = "The bells"'))
    assert re.fullmatch(pattern, entry.text)


@pytest.mark.parametrize(
    ("event", "line_count"), [("trigger_flashback", 4), ("trigger_balks", 2), ("trigger_faced", 2)]
)
def test_each_theme_has_lines_that_end_with_the_cause(event, line_count):
    lines_by_theme = load_message_catalog("sanity")[event].variety
    assert set(lines_by_theme) - {"recent"} == {*THEMES, "other"}
    for lines in lines_by_theme.values():
        assert len(lines) >= line_count
        assert all(line.endswith("{memory}.") for line in lines)


def test_menu_shows_who_balks_and_odds_without_refusers(start_story):
    session = start_story(RIVER, f"{CHOIR}, depth = 3", f"{CHOIR}, depth = 2")
    assert format_option(session.prompt.options[0], show_odds=True) == (
        "Ford it (Bob, will: 40%) (Ann refuses, Bob balks: water)"
    )
    assert list_statuses(session) == ["present", "present"]


def test_choice_that_everyone_refuses_is_locked(start_story):
    session = start_story(RIVER, *[f"{CHOIR}, depth = 3"] * 2)
    assert session.prompt.options[0].locked_reason == "Ann and Bob refuse: water"


def test_made_members_with_the_same_depth_share_one_horror(start_story):
    session = start_story(RIVER, "", CHOIR, CHOIR)
    choose_options(session, "Ford it", "Make Bob and Cal go")
    assert [entry.kind for entry in session.journal].count("horror") == 1
    assert [member.bonds for member in session.party.members[1:]] == [{"Ann": -1}] * 2


def test_made_member_meets_horror_and_rolls_with_penalty(start_story):
    session = start_story(RIVER, "", f"{CHOIR}, depth = 2")
    choose_options(session, "Ford it", "Make Bob go")
    horrors = [entry.text for entry in session.journal if entry.kind == "horror"]
    assert horrors == ["Made to face it again: water"]
    assert session.state.party.members[1].bonds == {"Ann": -1}
    assert any("Bob: −2 for the trigger on water" in entry.detail for entry in session.journal)


def test_waiting_survives_a_save_and_is_undone(start_story):
    session = start_story(RIVER, "", CHOIR, save="river")
    choose_options(session, "Ford it")
    session = reopen_session(session)
    choose_options(session, "Go without Bob")
    assert list_statuses(session) == ["present", "waiting"]
    session.game.undo_answer()
    assert (session.prompt.kind, list_statuses(session)) == ("balk", ["present", "present"])
    choose_options(session, "Go without Bob")
    session = reopen_session(session)
    choose_options(session, "Climb out")
    assert list_trigger_entries(session)[-1].result == "back with the party"
    assert list_statuses(session) == ["present", "present"]


def test_worst_moment_shows_odds_and_can_be_avoided(start_story):
    session = start_story(WORST_MOMENT, f"{CHOIR}, depth = 2")
    assert '"The drowned choir", from Tannitz' in session.prompt.text
    assert session.prompt.options[0].success_probability == pytest.approx(8 / 20)
    choose_options(session, "leave it as it is")
    assert session.state.party.members[0].trigger_depths == {"water": 2}


def test_confrontation_is_a_journal_mark(start_story):
    marks = set()
    for seed in range(8):
        session = start_story(WORST_MOMENT, CHOIR, seed=seed)
        choose_options(session, "Face it down")
        marks.add(list_trigger_entries(session)[-1].mark)
    assert marks == {"Faced it down: water, overcome", "Failed to face it down: water, depth 2"}


def test_foe_themes_pass_to_its_horror_scene_and_actions(tmp_path):
    body = """
        [[foe]]
        id = "eel"
        threat = 1
        themes = ["water"]
        horror = { fear = "terror", severity = 2, themes = ["animals"] }
        [[scene]]
        id = "a"
        [scene.fight]
        foes = ["eel"]
        won = "end"
        fled = "end"
        lost = "end"
        [[scene.fight.action]]
        text = "Grab it"
        test = { trait = "strength", success = "end", failure = { say = "It slips." } }
        """
    scenario = load_scenario(write_scenario_file(tmp_path, body))
    fight = scenario.scenes["a"].exit
    assert scenario.scenes["a"].themes == ("water",)
    assert scenario.list_fight_actions(fight)[0].exit.themes == ("water",)
    assert scenario.list_peak_themes(fight.list_horrors()) == ["animals", "water"]


@pytest.mark.parametrize(
    ("choice_keys", "scene_keys", "expected"),
    [
        ("", "", ()),
        ('reply = "{r} dives."', "", ("r",)),
        ('do = [{ harm = 1, who = "r" }]', "", ("r",)),
        ('do = [{ pick = "r" }]\nreply = "{r} dives."', "", ()),
        ('reply = [{ if = "r.present", say = "{r} dives." }]', "", ()),
        ('reply = "{leader} dives."', "", ()),
        ("", 'text = "{r} sinks."', ()),
        ("", 'text = "{r} sinks."\nthemes = ["water"]', ("r",)),
    ],
)
def test_needed_roles_are_those_used_before_rejoining(tmp_path, choice_keys, scene_keys, expected):
    body = (
        '[[scene]]\nid = "a"\ndo = [{ pick = "r" }]\n'
        f'[[scene.choice]]\ntext = "Dive"\nthemes = ["water"]\ngoto = "b"\n{choice_keys}\n'
        f'[[scene]]\nid = "b"\ngoto = "end"\n{scene_keys}\n'
    )
    scenario = load_scenario(write_scenario_file(tmp_path, body))
    scene = scenario.scenes["a"]
    assert RoleUsage(scenario).list_needed_roles(scene, scene.choices[0]) == expected
