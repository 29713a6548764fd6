"""Target selection by threat, and its independence from the order in which foes are listed."""

from itertools import permutations

import msgspec
import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.notation import Dice
from lychgate.dice.random_source import SeededRandomSource
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat.state import MAX_FOES, Fight
from lychgate.scenario.loader import load_bestiary
from support.rule_set_names import SAMPLE_RULE_SETS
from support.scripted_rules import DREAD, SANITY, ScriptedContext, create_foe, parse_trait_die

parametrize_rule_sets = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
# For an expected priority that follows from the bestiary's tables, which only these rule sets have.
parametrize_sample_rule_sets = pytest.mark.parametrize(
    "rules", [RULE_SETS[name] for name in SAMPLE_RULE_SETS], ids=SAMPLE_RULE_SETS
)


def start_fight(rules, foe_counts, seed=0):
    context = ScriptedContext(rules, SeededRandomSource(str(seed)))
    members = load_party(f"watch-{rules.name}").copy_for_new_run().members
    scheduler = rules.create_combat_scheduler(
        context, rules.combat_state_type(), members, Fight(tuple(foe for foe, _ in foe_counts))
    )
    scheduler.start_combat(foe_counts)
    return scheduler


def get_advised_target(scheduler):
    """Play a round, and return the foe in the last member's advised order."""
    scheduler.context.decisions.clear()
    scheduler.play_round()
    decision = next(request for request in scheduler.context.decisions if request.kind == "round")
    return [label for label in decision.options.values() if ": attack " in label][-1].partition(
        ": attack "
    )[2]


def build_foe_counts(**counts):
    return [(load_bestiary()[foe_id.replace("_", "-")], count) for foe_id, count in counts.items()]


@parametrize_rule_sets
@pytest.mark.parametrize("seed", range(3))
def test_foe_order_does_not_change_seeded_fight(rules, seed):
    foe_counts = build_foe_counts(ghoul=1, cultist=2)
    equivalent_foe = msgspec.structs.replace(foe_counts[1][0], id="acolyte", name="the acolyte")
    results = []
    for ordered_counts in permutations([*foe_counts, (equivalent_foe, 1)]):
        scheduler = start_fight(rules, ordered_counts, seed)
        while not scheduler.play_round():
            pass
        results.append((scheduler.state, scheduler.members, scheduler.context.events))
    assert all(result == results[0] for result in results)


@parametrize_rule_sets
def test_foe_order_does_not_change_which_foes_exceed_limit(rules):
    foe_counts = build_foe_counts(grave_rat=MAX_FOES, ghoul=1)
    foe_states = start_fight(rules, foe_counts).state.foes
    assert len(foe_states) == MAX_FOES
    assert foe_states == start_fight(rules, foe_counts[::-1]).state.foes


@parametrize_sample_rule_sets
def test_policy_targets_fragile_foes_before_durable_leader(rules):
    scheduler = start_fight(rules, build_foe_counts(barrow_wight=1, cultist=3))
    assert scheduler.state.foes[0].foe_id == "barrow-wight"
    assert "first" in get_advised_target(scheduler)


@pytest.mark.parametrize(
    ("rules", "higher_priority", "lower_priority"),
    [
        (SANITY, {"damage": Dice(10)}, {}),
        (SANITY, {"attacks": 2}, {}),
        (SANITY, {"paralysis": True}, {}),
        (SANITY, {}, {"armor_class": 30}),
        (DREAD, {"damage": Dice(10)}, {}),
        (DREAD, {"shooting": parse_trait_die(8)}, {}),
        (DREAD, {}, {"armor": 10}),
        (DREAD, {}, {"wild_card": True}),
        (DREAD, {}, {"damage": Dice(bonus=-10_000)}),
    ],
)
def test_target_priority_follows_foe_stats(rules, higher_priority, lower_priority):
    foe_counts = [
        (create_foe(rules, "a", **lower_priority), 1),
        (create_foe(rules, "z", **higher_priority), 1),
    ]
    assert get_advised_target(start_fight(rules, foe_counts)) == "the z"


@parametrize_sample_rule_sets
def test_ordered_target_overrides_priority_until_defeated(rules):
    scheduler = start_fight(rules, build_foe_counts(barrow_wight=1, scarecrow=1, cultist=1))
    scheduler.state.target_foe_id = "barrow-wight"
    wight = next(foe for foe in scheduler.state.foes if foe.foe_id == "barrow-wight")
    assert get_advised_target(scheduler) == wight.name
    scheduler = start_fight(rules, build_foe_counts(barrow_wight=1, scarecrow=1, cultist=1))
    scheduler.state.target_foe_id = "barrow-wight"
    scheduler.apply_foe_effect("barrow-wight", "rout")
    assert get_advised_target(scheduler) == load_bestiary()["cultist"].name


@parametrize_rule_sets
def test_foe_state_inherits_plural_override(rules):
    sheep = msgspec.structs.replace(create_foe(rules, "sheep"), plural=True)
    assert start_fight(rules, [(sheep, 1)]).state.foes[0].plural
