"""Advised orders beat always attacking, and a policy does not prolong a stalemate."""

from copy import deepcopy

import numpy as np
import pytest
from msgspec.structs import replace

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.random_source import FastRandomSource
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat import shared_rules, tactics
from lychgate.rules.combat.interface import CombatAction
from lychgate.rules.combat.state import MAX_ROUNDS, NO_INDEX, Fight
from lychgate.rules.combat.story import FightStory
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision, DecisionPolicy, Strategy, choose_fixed_option
from lychgate.scenario.loader import load_bestiary
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.batch.combat_scheduler import COMBAT_RESULTS, BatchCombatScheduler
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from support.scripted_rules import create_sanity_character

parametrize_rule_set = pytest.mark.parametrize("rule_set", RULE_SETS.values(), ids=RULE_SETS)


def play_batch_fights(rule_set, foe, foe_count, policy, fight_count):
    """Return each fight's result and round count, and the total number of deaths."""
    table_cache = OutcomeTableCache(load_party(f"watch-{rule_set.name}").copy_for_new_run(), policy)
    return table_cache.run_with_retry(lambda: run_batch(table_cache, foe, foe_count, fight_count))


def run_batch(table_cache, foe, foe_count, fight_count):
    random = np.random.default_rng(1)
    members = CharacterBatch(table_cache, fight_count, random)

    def create_foes(count):
        return CombatantBatch(CharacterBatch(table_cache.foe_table_cache, count, random), random)

    scheduler = BatchCombatScheduler(
        table_cache,
        CombatantBatch(members, random),
        create_foes,
        np.arange(fight_count),
        Fight((foe,)),
    )
    scheduler.start_combat([(foe, np.full(fight_count, foe_count))])
    results = np.array(COMBAT_RESULTS)[scheduler.play_rounds()]
    return results, scheduler.round_counts, members.harm_totals["", "", "dies"]


def disable_hits(rule_set, monkeypatch):
    rules_type = type(rule_set.combat_rules)
    for name in ("roll_attack", "roll_foe_attack"):
        monkeypatch.setattr(rules_type, name, staticmethod(lambda *_: None))


class RepeatedActionStory(FightStory):
    def list_actions(self):
        return {0: "Shout"}

    def advise_action(self):
        return tactics.StoryAdvice(0)


@parametrize_rule_set
@pytest.mark.parametrize(
    ("flee_threshold", "goal_round", "story", "expected"),
    [
        (0.9, 0, None, ("fled", 7)),
        (0.9, 0, RepeatedActionStory(), ("fled", 19)),
        (0.9, 9, None, ("won", 9)),
        (2, 0, None, ("fled", MAX_ROUNDS)),
    ],
)
def test_policy_flees_a_stalemate(
    rule_set, flee_threshold, goal_round, story, expected, monkeypatch
):
    disable_hits(rule_set, monkeypatch)
    foe, state = load_bestiary()["cultist"], rule_set.combat_state_type()
    context = RuleContext(FastRandomSource(1), DecisionPolicy(flee_threshold=flee_threshold))
    members = deepcopy(load_party(f"watch-{rule_set.name}").copy_for_new_run().members)
    fight = Fight((foe,), goal_round=goal_round)
    scheduler = rule_set.create_combat_scheduler(context, state, members, fight, story)
    scheduler.start_combat([(foe, 1)])
    while not (result := scheduler.play_round()):
        pass
    assert (result, state.round) == expected


@parametrize_rule_set
def test_batch_policy_flees_a_stalemate(rule_set, monkeypatch):
    disable_hits(rule_set, monkeypatch)
    foe = load_bestiary()["cultist"]
    results, round_counts, _ = play_batch_fights(rule_set, foe, 2, DecisionPolicy(), 20)
    assert set(zip(results, round_counts, strict=True)) == {("fled", 7)}


@parametrize_rule_set
def test_invulnerable_foe_has_the_lowest_priority(rule_set):
    rules, bestiary = rule_set.combat_rules, load_bestiary()
    first, second = tactics.rank_foes(rules, (bestiary["ghoul"], bestiary["cultist"])).by_priority
    invulnerable_foe = replace(first, abilities=("invulnerable",))
    assert tactics.rank_foes(rules, (invulnerable_foe, second)).by_priority[0] == second


@pytest.mark.parametrize(("answer", "expected_index"), [("spend", 1), ("keep", 0)])
def test_advice_follows_the_policy_on_an_implied_decision(answer, expected_index):
    decision = Decision("resource", "", {}, "spend")
    actions = [
        CombatAction("attack", "", lambda _: 10),
        CombatAction("boost", "", lambda _: 20, implied_decision=decision),
    ]
    policy = DecisionPolicy({"resource": Strategy("", "", "", choose_fixed_option(answer))})
    advice = tactics.advise_orders(
        policy,
        actions,
        lambda action: [action.get_rating(None)],
        lambda _: [100],
        1,
        True,
        NO_INDEX,
        list,
    )
    assert advice.action_indexes == [expected_index]


@pytest.mark.parametrize(
    ("fitness", "probabilities", "expected_indexes"),
    [
        ([3, 3], [0, 0], [1, 0]),
        ([2, 3], [1, 0], [0, 1]),
        ([3, 3], [0.5, 0.55], [0, 1]),
        ([3, 3], [0.55, 0.5], [1, 0]),
    ],
)
def test_story_action_goes_by_fitness_then_probability_then_weakest_attack(
    fitness, probabilities, expected_indexes
):
    actions = [CombatAction("attack", "", lambda _: 0)]
    aptitudes = list(map(tactics.get_story_aptitude, fitness, probabilities))
    advice = tactics.advise_orders(
        DecisionPolicy({}), actions, lambda _: [10, 90], None, 2, True, 0, lambda: aptitudes
    )
    assert advice.action_indexes == expected_indexes


@pytest.mark.parametrize(
    ("bonds", "needs", "expected_patient"),
    [
        ({}, [0, 100, 100], 1),
        ({"C": 1}, [0, 100, 100], 2),
        ({"B": -1}, [0, 100, 100], 2),
        ({"C": 3}, [0, 120, 100], 2),
        ({"C": 3}, [0, 100, 40], 1),  # helping C is worth less than attacking
        ({"B": -1}, [0, 100, 0], 1),
        ({"B": -2}, [0, 100, 0], NO_INDEX),
    ],
)
def test_advised_help_follows_bonds(bonds, needs, expected_patient):
    actions = [CombatAction("attack", "", int), CombatAction("rally", "", int, "other")]
    ratings = dict(zip(actions, ([50, 50, 50], [100, 0, 0]), strict=True))
    members = [replace(create_sanity_character(), bonds=values) for values in (bonds, {}, {})]
    weights = [shared_rules.get_bond_weights(member, ("A", "B", "C")) for member in members]
    advice = tactics.advise_orders(
        DecisionPolicy({}),
        actions,
        ratings.get,
        lambda _: needs,
        3,
        True,
        NO_INDEX,
        list,
        lambda: weights,
    )
    assert advice.patient_indexes[0] == expected_patient


@parametrize_rule_set
def test_advice_beats_always_attacking(rule_set, monkeypatch):
    def measure_fights():
        # Under percentile a cultist's damage cannot kill, so the death counts would both be 0.
        foe_id, foe_count = ("night-hag", 2) if rule_set.name == "percentile" else ("cultist", 10)
        foe, policy = load_bestiary()[foe_id], DecisionPolicy(flee_threshold=2)
        results, _, death_count = play_batch_fights(rule_set, foe, foe_count, policy, 3000)
        return (results == "won").mean(), death_count

    advised_win_rate, advised_death_count = measure_fights()
    rules_type = type(rule_set.combat_rules)
    monkeypatch.setattr(rules_type, "actions", rules_type.actions[:1])
    win_rate, death_count = measure_fights()
    assert advised_win_rate > win_rate + 0.04
    assert advised_death_count < 0.9 * death_count
