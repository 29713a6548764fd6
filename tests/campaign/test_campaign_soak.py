"""Random play of a themed campaign, with an undo and a reload at each kind of prompt."""

import random
from collections import Counter

import pytest

from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.party.file_format import read_party_file
from lychgate.runtime.state import Settings, encode_state
from lychgate.runtime.symptom_menus import EXTRA_OPTION_KEY
from lychgate.scenario.campaign_loader import load_campaign
from support.campaign_files import INTERLUDE, write_campaign
from support.games import choose_random_answer, reopen_session

MAX_CHECKS_PER_PROMPT_KIND = 3
NIGHT = """
[scenario]
title = "The NAME"

[[horror]]
id = "eel"
name = "The eel in the NAME"
fear = "terror"
severity = 3
themes = ["water"]

[[foe]]
id = "pike"
name = "the pike"
threat = 1
themes = ["animals"]
horror = { fear = "nausea", severity = 2 }

[[scene]]
id = "bank"
do = [{ pick = "diver", ask = "Who dives?" }]
choice = [
  { text = "Wade into the pool", themes = ["water"], goto = "pool" },
  { text = "Count the reeds", once = true, do = [{ horror = "eel", who = "diver" }] },
]

[[scene]]
id = "pool"
themes = ["water"]
do = [{ horror = "eel" }, { bond = -1, with = "leader", over = "the pool" }]

[[scene.choice]]
text = "Swim for the steps"
test = { trait = "wits", who = "each", success = "home", failure = "weir" }

[[scene.choice]]
text = "Hold on to the boat"
do = [{ harm = 1, who = "random" }, { confront = true }]
goto = "weir"

[[scene]]
id = "weir"
fight = { foes = ["pike"], won = "home", fled = "home", lost = "home" }

[[scene]]
id = "home"
ending = { outcome = "victory", xp = 5, days = 7 }
"""
HOUSE = INTERLUDE.replace('goto = "given-up"', 'goto = "morning"').replace(
    'text = "Sleep"', 'text = "Sleep"\ndo = [{ care = 2 }, { train = "party" }]'
)
# Each gives the symptom that adds a false choice.
CONDITION_BY_RULES = {
    "sanity": 'scars = ["trauma"]',
    "dread": 'derangements = [{ name = "hallucinations", fear = "terror", permanent = true }]',
}


def build_party(directory, rules, member_count):
    lines = ['name = "The crew"', f'rules = "{rules}"']
    for index in range(member_count):
        lines += ["[[member]]", f'name = "Hand {index}"', CONDITION_BY_RULES[rules]]
        if depth := (index + 1) % 4:
            lines.append(f'triggers = [{{ theme = "water", cause = "The well", depth = {depth} }}]')
        if index:
            lines.append(f'bonds = {{ "Hand {index - 1}" = {(2, -2)[index % 2]} }}')
    path = directory / "crew.party.toml"
    path.write_text("\n".join(lines), encoding="utf-8")
    return read_party_file(path)


def get_snapshot(session):
    return encode_state(session.state), session.prompt, list(session.journal)


def play_campaign(directory, rules, member_count, manual_dice, seed):
    """Return the kinds of prompt that were checked."""
    nights = {name: NIGHT.replace("NAME", name) for name in ("mill", "well", "crypt")}
    session = Session.start_new(
        load_campaign(write_campaign(directory, house=HOUSE, **nights)),
        build_party(directory, rules, member_count),
        SaveStore.create_with_unique_name("soak"),
        seed=seed,
        settings=Settings(manual_dice=manual_dice),
    )
    rng, check_counts = random.Random(seed), Counter()
    while session.campaign:
        if not session.prompt:
            session.continue_campaign()
            continue
        answer = choose_random_answer(session.prompt, rng)
        kind = "false choice" if answer == EXTRA_OPTION_KEY else session.prompt.kind
        before = get_snapshot(session)
        session.submit_answer(answer)
        assert not session.runtime_error
        check_counts[kind] += 1
        if check_counts[kind] <= MAX_CHECKS_PER_PROMPT_KIND:
            after = get_snapshot(session)
            session.undo_answer()
            assert get_snapshot(session) == before
            session = reopen_session(session)
            assert get_snapshot(session) == before
            assert session.take_notices() == []
            session.submit_answer(answer)
            assert get_snapshot(session) == after
    session.close()
    return set(check_counts)


@pytest.mark.parametrize("rules", CONDITION_BY_RULES)
def test_undo_and_reload_change_nothing_at_any_prompt(tmp_path, rules):
    prompt_kinds = set()
    configurations = [(1, True), (4, True), (12, False), (4, False), (2, False)]
    for seed, (member_count, manual_dice) in enumerate(configurations):
        prompt_kinds |= play_campaign(tmp_path, rules, member_count, manual_dice, seed)
    assert {"night", "pick", "balk", "confront", "false choice", "die"} <= prompt_kinds
    assert ("decisions" in prompt_kinds) == (rules == "dread")
