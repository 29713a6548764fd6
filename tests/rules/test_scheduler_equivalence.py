"""The batch scheduler gives exactly the scalar scheduler's fights, on the same dice.

Each combatant of each fight has its own seeded stream, under both schedulers. The batch scheduler
applies rules to plain objects here, in place of outcome tables, which have their own tests.
"""

from copy import deepcopy

import numpy as np
import pytest
from msgspec.structs import replace

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.random_source import FastRandomSource
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat.interface import CombatAction
from lychgate.rules.combat.state import NO_INDEX, Fight
from lychgate.rules.combat.story import FightStory
from lychgate.rules.combat.tactics import StoryAdvice
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.scenario.loader import load_bestiary
from lychgate.simulation.batch.combat_scheduler import COMBAT_RESULTS, BatchCombatScheduler
from lychgate.simulation.batch.combat_story import BatchFightStory
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from support.scripted_rules import create_horror

FIGHT_COUNT = 30
EFFECTS = ("stun", "harm", "expose", "rout", None)  # None leaves the fight


class StreamContext(RuleContext):
    """Draws from the stream of the combatant that a rule is applied to, or that picks a victim."""

    def __init__(self, policy, get_stream_name):
        super().__init__(self, policy)
        self.get_stream_name, self.streams = get_stream_name, {}

    def get_stream(self, combatant):
        name = self.get_stream_name(combatant)
        return self.streams.get(name) or self.streams.setdefault(name, FastRandomSource(name))

    def apply_rule(self, rule, member, *args):
        outer_source, self.random_source = self.random_source, self.get_stream(member)
        result = super().apply_rule(rule, member, *args)
        self.random_source = outer_source
        return result

    def draw_weighted_index(self, weights):
        return self.get_stream(self.combat_foe).draw_weighted_index(weights)


class ObjectBatch:
    """A `CombatantBatch` of objects."""

    def __init__(self, combatants, stream_names, table_cache):
        self.combatants, self.values = combatants, table_cache.values
        names = dict(zip(map(id, combatants), stream_names, strict=True))
        self.context = StreamContext(table_cache.policy, lambda combatant: names[id(combatant)])

    def apply_rule(self, rule, indexes, *args):
        values = self.values.values
        return self.values.get_ids(
            self.context.apply_rule(
                rule,
                self.combatants[index],
                *(values[arg[position]] if isinstance(arg, np.ndarray) else arg for arg in args),
            )
            for position, index in enumerate(indexes)
        )

    def may_have_changed(self, *_):
        return True

    def draw_indexes(self, indexes, counts):
        streams = [self.context.get_stream(self.combatants[index]) for index in indexes]
        return np.array([s.draw_index(n) for s, n in zip(streams, counts, strict=True)], np.int64)


class ScalarStory(FightStory):
    """Advises one action until it is taken, by run. Every third run's goal is met in round 3."""

    def __init__(self, run_index):
        self.run_index, self.actor_name, self.round_count = run_index, None, 0

    def list_actions(self):
        return dict(enumerate(map(str, EFFECTS)))

    def advise_action(self):
        turn = self.run_index + self.round_count
        return StoryAdvice(
            NO_INDEX if self.actor_name else self.run_index % len(EFFECTS),
            [(turn + member) % 3 / 4 for member in range(4)],
            {"ghoul": turn % 2 == 0, "cultist": turn % 3 == 0},
        )

    def run_action(self, index, member, apply_effect):
        self.actor_name = member.name
        if EFFECTS[index]:
            apply_effect("ghoul", EFFECTS[index])
        return not EFFECTS[index]

    def end_round(self, apply_effect):
        self.round_count += 1
        return self.round_count == 3 and self.run_index % 3 == 0

    def is_carried(self, weakness):
        return self.run_index % 2 == 0


class BatchStory(BatchFightStory):
    def __init__(self, members):
        self.members, self.stories = members, list(map(ScalarStory, range(FIGHT_COUNT)))

    def advise_action(self, run_indexes):
        advice = [self.stories[run].advise_action() for run in run_indexes]
        indexes, probabilities, spared = zip(*advice, strict=True)
        is_spared = {key: np.array([values[key] for values in spared]) for key in spared[0]}
        return StoryAdvice(np.array(indexes), list(np.array(probabilities).T), is_spared)

    def run_action(self, index, run_indexes, member_indexes, apply_effect):
        return np.array(
            [
                self.stories[run].run_action(
                    index, self.members[member], lambda *args, run=run: apply_effect([run], *args)
                )
                for run, member in zip(run_indexes, member_indexes, strict=True)
            ]
        )

    def end_round(self, run_indexes, apply_effect):
        return np.array([self.stories[run].end_round(None) for run in run_indexes])

    def is_carried(self, run_indexes, weakness):
        return np.array([self.stories[run].is_carried(weakness) for run in run_indexes])


def extend_rules(rules):
    """Return `rules` with the scheduler features that a rule set need not use."""
    base = type(rules)
    # A hit can be returned as a counter-hit only if hits on foes and on members have one type.
    reflects_hits = "percentile" not in base.__module__
    sweep = CombatAction("sweep", "sweep", lambda member: 999 * member.leader, spreads=True)

    class ExtendedRules(base):
        actions = (*base.actions, sweep)

        @staticmethod
        def get_first_strike(member, is_first_round):
            return base.actions[0] if is_first_round or member.retainer else None

        @staticmethod
        def begin_turn(context, member, tag, action):
            return 2 * base.begin_turn(context, member, tag, action)

        @staticmethod
        def get_foe_defense(foe_state, foe, is_weakness_carried):
            return base.get_foe_defense(foe_state, foe, False), is_weakness_carried

        @staticmethod
        def roll_attack(context, member, defense, action):
            hit = base.roll_attack(context, member, defense[0], action)
            return hit if defense[1] or context.random_source.draw_index(3) else None

        @staticmethod
        def take_foe_hit(context, foe_state, foe, hit):
            base.take_foe_hit(context, foe_state, foe, hit)
            return hit if reflects_hits and not context.random_source.draw_index(6) else None

        @staticmethod
        def take_hit(context, member, hit):
            counter_hit = base.take_hit(context, member, hit) if member.is_present else None
            if not reflects_hits:
                return counter_hit
            return None if context.random_source.draw_index(3) else hit

        @staticmethod
        def end_foe_round(context, foe_state, foe):
            if not context.random_source.draw_index(8):
                base.harm_foe(context, foe_state, foe)

    return ExtendedRules()


def build_foe_counts(run_indexes):
    foes = load_bestiary()
    ghoul = replace(foes["ghoul"], weakness=("fire",), horror=create_horror(severity=3))
    return [
        (ghoul, run_indexes % 4),
        (replace(foes["cultist"], causes_fear=True), run_indexes % 7 - 1),
        (foes["barrow-wight"], 1 * (run_indexes % 5 == 1)),
    ]


def play_scalar_fight(party, policy, fight, surprise, run_index, story):
    members, state = deepcopy(party.members), party.rule_set.combat_state_type()

    def get_stream_name(combatant):
        if not hasattr(combatant, "foe_id"):
            return f"{run_index} {combatant.name}"
        names = [foe.name for foe in state.foes if foe.foe_id == combatant.foe_id]
        return f"{run_index} {combatant.foe_id} {names.index(combatant.name)}"

    context = StreamContext(policy, get_stream_name)
    scheduler = party.rule_set.create_combat_scheduler(context, state, members, fight, story)
    scheduler.start_combat(build_foe_counts(run_index), surprise)
    while not (result := scheduler.play_round()):
        pass
    return result, members


def play_batch_fights(party, policy, fight, surprise, story):
    table_cache, runs = OutcomeTableCache(party, policy), np.arange(FIGHT_COUNT)
    parties = [deepcopy(party.members) for _ in runs]
    names = [f"{run} {member.name}" for run in runs for member in party.members]
    members = ObjectBatch([member for group in parties for member in group], names, table_cache)

    def create_foes(count):
        names = [
            f"{run} {kind.id} {slot - scheduler.roster.foes.index(kind)}"
            for slot, kind in enumerate(scheduler.roster.foes)
            for run in runs
        ]
        foe_states = [scheduler.rules.foe_state_type("", "") for _ in range(count)]
        return ObjectBatch(foe_states, names, table_cache)

    scheduler = BatchCombatScheduler(table_cache, members, create_foes, runs, fight, story)
    scheduler.start_combat(build_foe_counts(runs), surprise)
    return list(zip([COMBAT_RESULTS[i] for i in scheduler.play_rounds()], parties, strict=True))


@pytest.mark.parametrize("rule_set", RULE_SETS.values(), ids=RULE_SETS)
@pytest.mark.parametrize(
    ("surprise", "flee_threshold", "is_extended", "has_story"),
    [
        ("", 2, False, False),
        ("party", 0.4, False, False),
        ("foes", 0.2, False, True),
        ("", 2, True, False),
        ("party", 0.5, True, True),
    ],
)
def test_batch_fights_equal_scalar_fights(
    rule_set, surprise, flee_threshold, is_extended, has_story, monkeypatch
):
    if is_extended:
        monkeypatch.setattr(rule_set, "combat_rules", extend_rules(rule_set.combat_rules))
    party = load_party(f"watch-{rule_set.name}").copy_for_new_run()
    if surprise == "foes":
        party.members[1].status = "away"
    if not is_extended:
        first, second, third, fourth = party.members[:4]
        first.bonds, third.bonds = {second.name: 3}, {second.name: -2}
        if not surprise:
            fourth.bonds = {first.name: -3, third.name: 2}
    policy = DecisionPolicy(flee_threshold=flee_threshold)
    foes = tuple(foe for foe, _ in build_foe_counts(0))
    fight = Fight(foes, ((2, create_horror("nausea", 5, weird=True)),), 5 * has_story)
    batch_story = BatchStory(party.members) if has_story else None
    outcomes = play_batch_fights(party, policy, fight, surprise, batch_story)
    for run_index, outcome in enumerate(outcomes):
        story = ScalarStory(run_index) if has_story else None
        assert outcome == play_scalar_fight(party, policy, fight, surprise, run_index, story)
        assert not story or vars(story) == vars(batch_story.stories[run_index])
    assert len({result for result, _ in outcomes}) > 1


@pytest.mark.parametrize("rule_set", RULE_SETS.values(), ids=RULE_SETS)
def test_batch_stalemates_equal_scalar_stalemates(rule_set, monkeypatch):
    base = type(rule_set.combat_rules)

    # Always advised, so that a fleeing party has an order to cancel.
    guard = CombatAction("cover", "", lambda member: 999, "other", protection="guard")

    class RareHitRules(base):
        actions = (*base.actions, guard)

        @staticmethod
        def roll_attack(context, *args):
            return (
                None if context.random_source.draw_index(12) else base.roll_attack(context, *args)
            )

        @staticmethod
        def roll_foe_attack(context, *args):
            is_miss = context.random_source.draw_index(4)
            return None if is_miss else base.roll_foe_attack(context, *args)

    monkeypatch.setattr(rule_set, "combat_rules", RareHitRules())
    party = load_party(f"watch-{rule_set.name}").copy_for_new_run()
    policy = DecisionPolicy(flee_threshold=1)
    fight = Fight(tuple(foe for foe, _ in build_foe_counts(0)))
    outcomes = play_batch_fights(party, policy, fight, "", None)
    for run_index, outcome in enumerate(outcomes):
        assert outcome == play_scalar_fight(party, policy, fight, "", run_index, None)
    assert any(result == "fled" for result, _ in outcomes)
