"""Random play with random undo, save and load. LYCHGATE_SOAK sets how many runs."""

import argparse
import gc
import os
import random
import shutil
import weakref

import pytest

from lychgate import resources
from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.rules.character import PERMANENT_STATUSES
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_scenario
from support.games import SALT_CELLAR, choose_random_answer, reopen_session
from support.scenario_generator import write_scenario

RUN_COUNT = int(os.environ.get("LYCHGATE_SOAK", "80"))
SHARD_COUNT = 8
RUNS_PER_CAMPAIGN = 5
BUNDLED_PROBABILITY = 0.2


def assert_invariants(session):
    party = session.party
    assert party.gold >= 0
    assert len({member.name for member in party.members}) == len(party.members)
    for member in party.members:
        assert 0 <= member.injury <= 1
        assert 0 <= member.composure <= 1
        if party.rules == "sanity":
            assert member.sanity <= member.permanent_sanity <= member.wisdom
            assert 0 <= member.encounter_loss <= member.encounter_loss_cap
        elif party.rules == "dread":
            assert all(0 <= member.jaded[fear] <= n <= 3 for fear, n in member.distress.items())
            assert member.bennies >= 0


def play_with_interruptions(session, random_generator):
    """Play one stage, and return the session as last reopened."""
    while session.prompt:
        before = session.state, session.prompt, list(session.journal)
        lost_members = [
            member for member in session.party.members if member.status in PERMANENT_STATUSES
        ]
        random_value = random_generator.random()
        if random_value < 0.03:
            session = reopen_session(session)
            assert (session.state, session.prompt, session.journal) == before
            assert session.take_notices() == []
            continue
        prompt_and_journal = before[1:]
        session.submit_answer(choose_random_answer(session.prompt, random_generator))
        assert not session.runtime_error
        assert session.journal[: len(prompt_and_journal[1])] == prompt_and_journal[1]
        assert not {member.name for member in lost_members} & {
            member.name for member in session.party.list_present()
        }
        assert_invariants(session)
        if random_value > 0.95:
            session.undo_answer()
            assert (session.prompt, session.journal) == prompt_and_journal
    return session


@pytest.mark.parametrize("shard_index", range(SHARD_COUNT))
def test_random_play_preserves_invariants(shard_index, tmp_path, saves_directory):
    bundled_scenarios = [
        load_scenario(scenario_id) for scenario_id in resources.list_scenario_ids()
    ]
    for campaign_index in range(shard_index, RUN_COUNT // RUNS_PER_CAMPAIGN, SHARD_COUNT):
        random_generator = random.Random(campaign_index)
        generated = load_scenario(write_scenario(tmp_path, campaign_index))
        first, *later = (
            random_generator.choice(bundled_scenarios)
            if random_generator.random() < BUNDLED_PROBABILITY
            else generated
            for _ in range(RUNS_PER_CAMPAIGN)
        )
        party = load_party(random_generator.choice(list_bundled_party_ids()))
        settings = Settings(manual_dice=random_generator.random() < 0.05)
        session = Session.start_new(
            first, party, SaveStore.create_new("s"), seed=campaign_index, settings=settings
        )
        for scenario in later:
            session = play_with_interruptions(session, random_generator)
            session.begin_downtime()
            session = play_with_interruptions(session, random_generator)
            session.begin_run(scenario)
        session = play_with_interruptions(session, random_generator)
        assert session.stage == "ended"
        session.close()
        shutil.rmtree(saves_directory)


def test_loading_scenario_does_not_freeze_existing_garbage():
    gc.collect()
    garbage = argparse.Namespace()
    garbage.itself = garbage
    weak_reference = weakref.ref(garbage)
    del garbage
    load_scenario(SALT_CELLAR)
    gc.collect(generation=1)
    assert weak_reference() is None
