"""What the player sees of a response outside a fight."""

import pytest

from lychgate.party.model import Party
from lychgate.rule_sets.dread.fear import choose_response
from lychgate.rule_sets.registry import RULE_SETS
from support.games import (
    PARTY_FILES,
    choose_options,
    list_option_labels,
    start_session,
    write_scenario_file,
)
from support.rule_set_names import SAMPLE_RULE_SETS

STORY = """
[[horror]]
id = "eel"
name = "The eel"
fear = "terror"
severity = 1
themes = ["water"]
[[scene]]
id = "bank"
do = [{ horror = "eel", who = "leader" }]
[[scene.choice]]
text = "Think"
test = { trait = "wits", who = "leader", success = "end", failure = "end" }
[[scene.choice]]
text = "Send someone"
do = [{ pick = "scout", ask = "Who goes?" }]
goto = "bank"
[[scene.choice]]
text = "Walk"
goto = "road"
[[scene]]
id = "road"
[[scene.choice]]
text = "Walk"
goto = "road"
[[scene.choice]]
text = "Stop"
goto = "end"
"""


@pytest.fixture(params=SAMPLE_RULE_SETS)
def start_story(request, tmp_path, monkeypatch):
    rule_set = RULE_SETS[request.param]

    def start_with_response(response, gold=25):
        def resolve_horror(context, member, horror):
            member.failed_last_horror, member.response = bool(response), response

        monkeypatch.setattr(type(rule_set), "resolve_horror", staticmethod(resolve_horror))
        members = [rule_set.character_type(name=name) for name in ("Ann", "Bob", "Cal")]
        party = Party("Three", rule_set.name, members, gold)
        return start_session(write_scenario_file(tmp_path, STORY), party)

    return start_with_response


def test_freeze_lowers_the_odds_until_the_next_scene_ends(start_story):
    expected = start_story("").prompt.options[0].success_probability
    session = start_story("freeze")
    assert session.prompt.options[0].success_probability < expected
    texts = [session.prompt.text]
    for _ in range(2):
        choose_options(session, "Walk")
        texts.append(session.prompt.text)
    assert texts == ["Ann is at −1 on tests (Freeze)."] * 2 + [""]


def test_fight_takes_the_role_unasked(start_story):
    session = start_story("fight")
    assert "Ann insists" in session.prompt.text
    choose_options(session, "Send")
    assert (session.prompt.kind, session.state.run.roles["scout"]) == ("choice", "Ann")
    assert any("insists on being the one" in entry.text for entry in session.journal)


def test_flight_is_not_offered_the_role(start_story):
    session = start_story("flight")
    choose_options(session, "Send")
    assert list_option_labels(session) == ["Bob", "Cal"]
    assert "Ann has backed away" in session.journal[-1].text


@pytest.mark.parametrize(
    ("gold", "expected", "result"),
    [(25, 15, "Appease: −10 gold"), (4, 0, "Appease: −4 gold"), (0, 0, "Appease")],
)
def test_appease_gives_up_gold(start_story, gold, expected, result):
    session = start_story("appease", gold)
    assert (session.party.gold, session.journal[-1].result) == (expected, result)


@pytest.mark.parametrize("has_themes", [True, False])
def test_response_prompt_gives_the_effect_outside_a_fight(tmp_path, monkeypatch, has_themes):
    def resolve_horror(context, member, horror):
        choose_response(context, member)

    monkeypatch.setattr(type(RULE_SETS["dread"]), "resolve_horror", staticmethod(resolve_horror))
    body = STORY if has_themes else STORY.replace('themes = ["water"]', "")
    session = start_session(write_scenario_file(tmp_path, body), PARTY_FILES["dread"])
    session.submit_answer(session.prompt.options[1].key)  # to change the leader's answer
    expected = "Freeze: Shaken; −1 on tests for a scene" if has_themes else "Freeze: Shaken"
    assert expected in list_option_labels(session)
