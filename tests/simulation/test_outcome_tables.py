"""Outcome tables reproduce ad hoc rules: mask growth, deferred appends, whole fields, hashing."""

from copy import deepcopy

import numpy as np
import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.random_source import FastRandomSource
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Horror
from lychgate.simulation import exact_odds
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.outcome_tables.arrays import ArrayHashIndex
from lychgate.simulation.outcome_tables.table import OutcomeTableCache, evaluate_query


def apply_and_query(rules, query, run_count=300):
    """Apply `rules` in order, then return `query(member)` for each member of each run."""
    table_cache = OutcomeTableCache(load_party("watch-dread").copy_for_new_run(), DecisionPolicy())

    def run_batch():
        characters = CharacterBatch(table_cache, run_count, np.random.default_rng(1))
        character_indexes = characters.get_character_indexes(np.arange(run_count))
        for rule in rules:
            characters.apply_table(table_cache.get_table(rule), character_indexes.ravel())
        return characters.query_characters(character_indexes, query)

    return table_cache.run_with_retry(run_batch)


def test_bit_field_codes_survive_mask_growth():
    def gain_xp(context, member):
        member.xp += 10**member.advances * context.random_source.roll_die(2)
        member.advances += 1

    values = apply_and_query([gain_xp] * 6, lambda member: member.xp)
    assert set(map(str, values.ravel())) == {
        f"{number:06b}".replace("1", "2").replace("0", "1") for number in range(64)
    }


def test_deferred_appends_are_applied_before_read():
    def append_effects(context, member):
        member.effects.extend(["x", "x", "y"])

    assert (
        apply_and_query([append_effects, append_effects], lambda member: member.count_effect("x"))
        == 4
    ).all()


def test_unsupported_container_operation_falls_back_to_whole_field():
    def replace_containers(context, member):
        member.edges.insert(0, "luck")
        member.worst_horrors_seen = {edge: len(edge) for edge in member.edges}

    totals = apply_and_query(
        [replace_containers], lambda member: sum(member.worst_horrors_seen.values())
    )
    edges = ({"luck", *member.edges} for member in load_party("watch-dread").members)
    assert totals[:, 0].tolist() == [sum(map(len, member_edges)) for member_edges in edges]


def test_multiword_states_have_distinct_keys():
    def create_rule(number):
        def record_horror(context, member):
            member.worst_horrors_seen[f"thing {number}"] = context.random_source.roll_die(2)
            member.xp += member.worst_horrors_seen[f"thing {number}"] * (number % 30 == 0)

        return record_horror

    def has_consistent_xp(member):
        return member.xp == sum(
            member.worst_horrors_seen[f"thing {number}"] for number in range(0, 100, 30)
        )

    assert apply_and_query(list(map(create_rule, range(100))), has_consistent_xp).all()


def create_characters(member_count, run_count):
    party = load_party("watch-dread").copy_for_new_run()
    del party.members[member_count:]
    table_cache = OutcomeTableCache(party, DecisionPolicy())
    return CharacterBatch(table_cache, run_count, np.random.default_rng(1))


@pytest.mark.parametrize("member_count", [1, 3, 4])
def test_party_selection_changes_only_its_runs(member_count):
    def gain_advance(context, member):
        member.advances += 1
        context.queue_rule(gain_advances, member)

    def gain_advances(context, member):
        member.advances += 10

    characters = create_characters(member_count, run_count=5)
    selection = characters.select_parties(np.array([3, 0]))
    characters.apply_to_selection(characters.table_cache.get_table(gain_advance), selection)
    indexes = characters.get_character_indexes(np.arange(5))
    advances = characters.query_characters(indexes, lambda member: member.advances)
    assert advances.tolist() == [[11, 0, 0, 11, 0]] * member_count


def test_temporary_watch_flags_runs_changed_in_its_block():
    def set_advances(context, member):
        member.advances = 1

    characters = create_characters(member_count=3, run_count=4)
    get_table, has_changed = characters.table_cache.get_table, np.zeros(4, bool)
    query_table = get_table(evaluate_query, lambda member: member.advances)
    query_table.find_rows(characters, np.arange(3))

    def apply_to_runs(*run_indexes):
        selection = characters.select_parties(np.array(run_indexes))
        characters.apply_to_selection(get_table(set_advances), selection)

    apply_to_runs(0)
    with characters.watch_temporarily([query_table], has_changed):
        apply_to_runs(2, 0)
    apply_to_runs(3)
    assert has_changed.tolist() == [False, False, True, False]


def test_hash_index_finds_only_inserted_keys():
    keys = np.random.default_rng(1).integers(0, 2**64, 4000, np.uint64)
    keys[0], index = 0, ArrayHashIndex()
    assert len(index.find_values(keys)[1]) == len(keys)
    for start in range(0, 3000, 100):
        index.add_keys(keys[start : start + 100].tolist(), list(range(start, start + 100)))
        assert index.find_values(keys[: start + 100])[0].tolist() == list(range(start + 100))
    assert index.find_values(keys[2998:3002])[1].tolist() == [2, 3]
    values, missing = index.find_values(keys)
    assert values[:3000].tolist() == list(range(3000))
    assert missing.tolist() == list(range(3000, 4000))


def test_exact_odds_raise_if_status_field_is_missing(monkeypatch):
    monkeypatch.setattr(exact_odds, "_STATUS_FIELD_NAME", "renamed_status")
    table_cache = OutcomeTableCache(load_party("watch-dread"), DecisionPolicy())
    with pytest.raises(AttributeError, match="renamed_status"):
        exact_odds.compute_final_distribution(table_cache, [], [0])


@pytest.mark.parametrize("name", ["watch-sanity", "watch-dread"])
def test_end_encounter_is_idempotent(name):
    """The batch interpreter skips it for runs in which no rule ran since the last call."""
    for seed in range(50):
        party, context = (
            load_party(name).copy_for_new_run(),
            RuleContext(FastRandomSource(seed), DecisionPolicy()),
        )
        for member in party.members:
            for thing in "abc":
                if member.is_present:
                    context.apply_rule(
                        party.rule_set.resolve_horror, member, Horror("", "", "terror", 5, thing)
                    )
        party.end_encounter(context)
        expected = deepcopy(party)
        party.end_encounter(context)
        assert party == expected


def assign_wounds_and_fatigue(context, member):
    member.wounds = context.random_source.draw_index(3)
    member.fatigue = context.random_source.draw_index(3)


def test_property_is_recomputed_after_a_write_to_its_input():
    def store_modifier_change(context, member):
        initial_modifier = member.trait_modifier
        member.fatigue = 0
        member.xp = member.trait_modifier - initial_modifier

    def store_fatigue(context, member):
        member.advances = member.fatigue

    rules = [assign_wounds_and_fatigue, store_fatigue, store_modifier_change]
    assert apply_and_query(rules, lambda member: member.xp == member.advances).all()


def test_states_with_equal_property_values_share_a_row():
    table_cache = OutcomeTableCache(load_party("watch-dread").copy_for_new_run(), DecisionPolicy())
    characters = CharacterBatch(table_cache, 300, np.random.default_rng(1))
    indexes = characters.get_character_indexes(np.arange(300))[0]
    characters.apply_table(table_cache.get_table(assign_wounds_and_fatigue), indexes)
    table = table_cache.get_table(lambda context, member: member.trait_modifier)
    rows = table.find_rows(characters, indexes)
    expected = characters.query_characters(indexes, lambda member: -member.wounds - member.fatigue)
    assert (table.results[table.entry_outcomes.array[rows]] == expected).all()
    assert len(set(rows.tolist())) < 9
