"""The operations of `rules/containers.py` give the scalar result, and keep containers split."""

import numpy as np
import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.random_source import FastRandomSource
from lychgate.rule_sets.dread.character import Derangement
from lychgate.rules.containers import RecordFilter, clear_dict, count_records, remove_record
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.outcome_tables.table import OutcomeTableCache


def has_fear(derangement, fear):
    return derangement.fear == fear


def append_record(context, member, fear, thing):
    member.derangements.append(Derangement("phobia", fear, thing=thing))
    member.worst_horrors_seen[thing] = 1


def append_and_count(context, member):
    append_record(context, member, "regret", "z")
    member.xp = count_records(member.derangements, has_fear, "regret")


def remove_first(context, member, fear):
    if count_records(member.derangements, has_fear, fear):
        record_filter = RecordFilter(has_fear, fear)
        context.queue_rule(remove_record, member, "derangements", record_filter, note_removal)


def note_removal(context, member, derangement):
    member.background += derangement.thing


def forget_horrors(context, member):
    context.queue_rule(clear_dict, member, "worst_horrors_seen")


def describe_member(member):
    counts = [count_records(member.derangements, has_fear, fear) for fear in ("terror", "regret")]
    seen = [thing for thing in "abcdefghz" if thing in member.worst_horrors_seen]
    return f"{counts} {member.background} {member.xp} {seen}"


RULE_CALLS = [
    (remove_first, "regret"),
    *(
        (append_record, ("terror", "regret")[index % 2], name)
        for index, name in enumerate("abcdef")
    ),
    (remove_first, "regret"),
    (forget_horrors,),
    (append_record, "terror", "g"),
    (append_and_count,),
    *[(remove_first, "terror")] * 3,
]


@pytest.mark.parametrize("tracks_records", [True, False])
def test_batch_matches_scalar_rules(tracks_records):
    party = load_party("watch-dread").copy_for_new_run()
    party.members[1].derangements = [Derangement("guilt", "regret", thing="h")]
    table_cache = OutcomeTableCache(party, DecisionPolicy(), tracks_records=tracks_records)

    def run_batch():
        characters = CharacterBatch(table_cache, 3, np.random.default_rng(1))
        indexes = characters.get_character_indexes(np.arange(3))
        descriptions = []
        for rule, *args in RULE_CALLS:
            characters.apply_table(table_cache.get_table(rule, *args), indexes[:, 1:].ravel())
            descriptions.append(characters.query_characters(indexes, describe_member).T.tolist())
        return descriptions

    actual = table_cache.run_with_retry(run_batch)
    assert ("derangements" in table_cache.layout.split_fields) == tracks_records
    assert "worst_horrors_seen" in table_cache.layout.split_fields
    context = RuleContext(FastRandomSource(0), DecisionPolicy())
    untouched = list(map(describe_member, party.members))
    for (rule, *args), descriptions in zip(RULE_CALLS, actual, strict=True):
        for member in party.members:
            context.apply_rule(rule, member, *args)
        expected = list(map(describe_member, party.members))
        assert descriptions == [untouched, expected, expected]
