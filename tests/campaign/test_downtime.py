"""Downtime menus, and the party state and history that carry over between runs."""

import json
import subprocess
import sys

import pytest

from lychgate.campaign import history
from lychgate.campaign.party_lookup import load_party
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_scenario
from support.games import (
    PARTY_FILES,
    choose_options,
    list_option_labels,
    list_paragraphs,
    reopen_session,
    start_session,
    write_scenario_file,
)

HORROR_SCENARIO = """
[[horror]]
id = "h"
name = "The face in the well"
fear = "trauma"
severity = 5
cosmic = true
[[scene]]
id = "well"
do = [{ kill = "leader" }, { horror = "h" }]
goto = [{ if = "visits('well') < 0", to = "end" }, { to = "out" }]
[[scene]]
id = "out"
do = [{ horror = "h" }]
ending = { outcome = "survived" }
"""
HISTORY_QUERY_SCENARIO = """
[[scene]]
id = "a"
do = [
  { pick = "marked", prefer = "marked.scarred('trauma')" },
  { say = "{marked} will not look into the water.", if = "marked.scarred('trauma')" },
  { say = "{buried} used to draw it.", if = "party.buried > 0" },
  { say = "You have been here before.", if = "ended('ordeal', 'out') and ended()" },
]
goto = "end"
"""


def start_downtime_session(tmp_path, party, steps="", gold=1000, days=10, xp=0):
    ending = f'{{ outcome = "victory", gold = {gold}, days = {days}, xp = {xp} }}'
    path = write_scenario_file(tmp_path, f'[[scene]]\nid = "a"\ndo = [{steps}]\nending = {ending}')
    session = start_session(path, party, settings=Settings(default_answers={"benny": "never"}))
    session.begin_downtime()
    return session


def load_party_with_sanity(sanity):
    party = load_party(PARTY_FILES["sanity"])
    party.members[1].sanity = sanity
    return party


def test_paid_activity_shows_odds_and_deducts_days_and_gold(tmp_path):
    session = start_downtime_session(tmp_path, load_party_with_sanity(5))
    choose_options(session, "See to Bart")
    assert (
        "(1 day, 100 gold): restores 1d6 Sanity; 50% to regain all 4"
        in list_option_labels(session)[0]
    )
    choose_options(session, "carousing")
    assert (session.party.gold, session.state.downtime.days_left["Bart"]) == (1050, 9)
    assert session.party.members[1].sanity > 5


def test_member_menu_stays_open_while_an_activity_is_affordable(tmp_path):
    session = start_downtime_session(tmp_path, load_party_with_sanity(-30), days=2)
    choose_options(session, "See to Bart", "carousing")
    assert session.prompt.text == "Bart has 1 day left, and the party 1,050 gold."
    choose_options(session, "Back", "See to Bart", "carousing")
    assert session.prompt.text == "The party has 950 gold."


def test_party_without_gold_recovers_only_by_idle_days(tmp_path):
    party = load_party_with_sanity(1)
    party.gold = 0
    session = start_downtime_session(tmp_path, party, gold=0, days=14)
    choose_options(session, "See to Bart")
    assert session.prompt.options[0].locked_reason == "Not enough gold"
    choose_options(session, "Back", "set out")
    assert (session.stage, session.party.members[1].sanity) == ("ready", 3)


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_automatic_downtime_removes_recruits_heals_and_advances(tmp_path, rules):
    steps = '{ kill = "leader" }, { harm = 1, who = "leader" }'
    session = start_downtime_session(tmp_path, PARTY_FILES[rules], steps, gold=3000, days=30, xp=10)
    first, second = (member.name for member in session.party.members[:2])
    choose_options(session, "sensible")
    assert list_option_labels(session)[0].endswith("set out")
    choose_options(session, "set out")
    party = session.party
    assert ([member.name for member in party.departed], len(party.members)) == ([first], 4)
    assert (party.leader.name, party.leader.injury) == (second, 0)
    assert party.leader.level == 2 if rules == "sanity" else party.leader.advances == 2


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_wiped_party_must_recruit_before_finishing_downtime(tmp_path, rules):
    session = start_downtime_session(tmp_path, PARTY_FILES[rules], '{ kill = "party" }')
    assert not [label for label in list_option_labels(session) if "set out" in label]
    choose_options(session, "Recruit")
    session.submit_answer(name := session.prompt.options[1].key)
    choose_options(session, "set out")
    session.begin_run(load_scenario("ghoul-vigil"))
    assert [member.name for member in session.party.members] == [name]
    assert len(session.party.list_buried()) == 4


@pytest.mark.parametrize(("table_roll", "is_remembered"), [(1, False), (2, True)])
def test_amnesia_redacts_cause_in_history(tmp_path, table_roll, is_remembered):
    settings = Settings(default_answers={"benny": "never"}, manual_dice=True)
    session = start_session(
        write_scenario_file(tmp_path, HORROR_SCENARIO), PARTY_FILES["dread"], settings=settings
    )
    for face in (1, 1, 4, 1, table_roll):
        session.submit_answer(str(face))
    marks = history.list_marks(session.party.leader, session.list_chapters())
    assert [mark.cause for mark in marks] == ["The face in the well" if is_remembered else ""]


def test_end_of_run_scar_records_its_cause(tmp_path):
    scenes = """
    [[horror]]
    id = "face"
    name = "The face in the well"
    fear = "regret"
    severity = 3
    [[horror]]
    id = "crow"
    name = "A dead crow"
    fear = "nausea"
    severity = 1
    [[scene]]
    id = "well"
    do = [{ horror = "face", who = "leader" }]
    goto = "lane"
    [[scene]]
    id = "lane"
    do = [{ horror = "crow", who = "leader" }]
    goto = "end"
    """
    session = start_session(
        write_scenario_file(tmp_path, scenes), save="s", settings=Settings(manual_dice=True)
    )
    for face in (20, 4, 20, 1):
        session.submit_answer(str(face))
    session = reopen_session(session)
    session.begin_downtime()
    marks = history.list_marks(session.party.leader, session.list_chapters())
    assert str(marks[-1]) == "Scarred by Regret (The face in the well)"


@pytest.mark.parametrize("rules", PARTY_FILES)
def test_first_run_affects_third_run_across_processes(tmp_path, rules):
    def run_subprocess(*arguments):
        command = [sys.executable, "-m", "lychgate", *map(str, arguments)]
        process = subprocess.run(command, input="1\n" * 200, capture_output=True, encoding="utf-8")
        assert process.returncode == 0, process.stderr
        return process.stdout

    horror_path, empty_path = (
        write_scenario_file(tmp_path, HORROR_SCENARIO, "ordeal"),
        write_scenario_file(tmp_path, "", "quiet"),
    )
    last_path = write_scenario_file(tmp_path, HISTORY_QUERY_SCENARIO, "reckoning")
    run_subprocess(
        "play", horror_path, "--party", PARTY_FILES[rules], "--save", "c", "--seed", 3, "--plain"
    )
    assert "Between nights" in run_subprocess("play", empty_path, "--save", "c", "--plain")
    third_run_output = run_subprocess("play", last_path, "--save", "c", "--plain").split(
        "== A story =="
    )[-1]

    first_leader = load_party(PARTY_FILES[rules]).leader.name
    assert "will not look into the water" in third_run_output
    assert f"{first_leader} used to draw it" in third_run_output
    assert "You have been here before" in third_run_output
    assert list_paragraphs(start_session(last_path, "watch-" + rules)) == ["Dawn."]
    summary = json.loads(run_subprocess("saves", "show", "c", "--json"))
    causes = {mark["cause"] for member in summary["members"] for mark in member["history"]}
    assert (summary["runs"], "The face in the well" in causes) == (3, True)
