"""Property tests: character invariants hold under any sequence of operations and answers.

Also checks that each event emitted by a rule has narration.
"""

import ast
from copy import deepcopy
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lychgate.rules
from lychgate.dice.random_source import FastRandomSource
from lychgate.party.model import Party
from lychgate.rule_sets.dread.character import DERANGEMENTS, Derangement
from lychgate.rule_sets.sanity.fear import get_loss_dice
from lychgate.rules.combat.state import MAX_ROUNDS, Fight
from lychgate.rules.common_rules import apply_horror, kill_member, return_member, send_member_away
from lychgate.rules.metrics import SHARED_METRICS
from lychgate.rules.party_actions import list_action_options
from lychgate.rules.types import FEARS, TRAITS, SkillCheck
from lychgate.runtime.message_catalog import load_message_catalog
from lychgate.scenario.loader import load_bestiary
from lychgate.serialization import decode_custom_type, encode_custom_type
from support.scripted_rules import DREAD, SANITY, ScriptedContext, create_horror

FOES = list(load_bestiary().values())
DEATH_EVENTS = {"killed", "dies", "dies_of_fright"}


class RandomizedContext(ScriptedContext):
    """A generated party with random dice and answers. OPERATIONS lists the methods to apply."""

    def __init__(self, rules, seed):
        super().__init__(rules, FastRandomSource(seed))
        self.party = Party("The party", rules.name, [])
        for name in ("Ann", "Bo", "Cy", "Di"):
            member = rules.generate_character(self.random_source, name)
            member.retainer = name == "Di"
            if rules is DREAD:
                member.derangements = [
                    Derangement(self.choose_from(*DERANGEMENTS)) for _ in range(4)
                ]
            self.party.members.append(member)
        self.party = self.party.copy_for_new_run()
        self.max_loss_by_name, self.loss_by_name = {}, {}

    def choose_from(self, *items):
        return self.random_source.choose_item(items)

    def choose_answer(self, decision):
        assert not decision.member or decision.member.is_present
        return self.choose_from(decision.recommended_option, *decision.options)

    def emit_event(self, event, member=None, /, **values):
        assert not member or member.status != "dead" or event in DEATH_EVENTS
        super().emit_event(event, member, **values)

    def apply_rule(self, rule, member, *args):
        if rule is SANITY.resolve_horror:
            max_loss = get_loss_dice(args[0]).maximum
            self.max_loss_by_name[member.name] = max(
                self.max_loss_by_name.get(member.name, 0), max_loss
            )
        return super().apply_rule(rule, member, *args)

    def record_metric(self, member, metric, amount=1):
        assert metric in {"dies", *SHARED_METRICS, *self.rules.harms, *self.rules.measures}
        if metric == "loss":
            self.loss_by_name[member.name] = self.loss_by_name.get(member.name, 0) + amount
            assert self.loss_by_name[member.name] <= self.max_loss_by_name[member.name]

    def apply_to_random_member(self, rule, *args):
        if active_members := [member for member in self.party.members if member.can_act]:
            self.apply_rule(rule, self.choose_from(*active_members), *args)

    def create_random_horror(self):
        kind = self.choose_from("sudden", "sudden", "weird", "cosmic", "", "", "", "")
        flags = {kind: True} if kind else {}
        return create_horror(
            self.choose_from(*FEARS),
            self.random_source.roll_die(5),
            self.choose_from(*"abcd"),
            **flags,
        )

    def apply_random_horror(self):
        apply_horror(
            self, self.rules.resolve_horror, self.party.members, self.create_random_horror()
        )

    def apply_random_harm(self):
        self.apply_to_random_member(
            self.rules.apply_harm, self.random_source.roll_die(3), self.choose_from(None, "poison")
        )

    def apply_random_recovery(self):
        self.apply_to_random_member(
            self.choose_from(self.rules.apply_healing, self.rules.apply_calm),
            self.random_source.roll_die(3),
        )
        for option in list_action_options(self.rules.list_party_actions(), self.party.members)[:1]:
            option.perform_action(self)

    def roll_random_check(self):
        self.apply_to_random_member(
            self.rules.roll_skill_check, SkillCheck(self.choose_from(*TRAITS))
        )

    def remove_random_member(self):
        self.apply_to_random_member(
            self.choose_from(kill_member, send_member_away, send_member_away)
        )
        self.apply_rule(return_member, self.choose_from(*self.party.members))

    def end_party_encounter(self):
        self.party.end_encounter(self)
        self.max_loss_by_name, self.loss_by_name = {}, {}

    def apply_night_rest(self):
        for member in self.party.list_present():
            self.apply_rule(self.rules.apply_night_rest, member)

    def play_random_fight(self):
        state = self.rules.combat_state_type()
        foes = list({self.choose_from(*FOES): 0, self.choose_from(*FOES): 0})
        scheduler = self.rules.create_combat_scheduler(
            self, state, self.party.members, Fight(tuple(foes), ((2, self.create_random_horror()),))
        )
        scheduler.start_combat(
            [(foe, self.random_source.draw_index(3)) for foe in foes],
            self.choose_from("", "party", "foes"),
        )
        while not scheduler.play_round():
            assert state.round < MAX_ROUNDS and round_trip_json(state) == state
            self.assert_invariants()

    def play_random_downtime(self):
        self.end_party_encounter()
        self.party.end_run(self)
        for member in self.party.list_present():
            member.xp += 7
            for _ in range(4):
                if member.is_present and (
                    activities := self.rules.list_downtime_activities(member)
                ):
                    activity = self.choose_from(*activities)
                    self.apply_rule(activity.rule, member, *activity.args)
            if member.is_present:
                self.apply_rule(
                    self.rules.apply_idle_days, member, self.random_source.draw_index(12)
                )
                self.apply_rule(self.rules.begin_run, member)

    def assert_invariants(self):
        assert round_trip_json(self.party) == self.party
        for member in self.party.members:
            assert 0 <= member.injury <= 1 and 0 <= member.composure <= 1
            self.rules.build_sheet_view(member)
            if self.rules is DREAD:
                assert all(0 <= member.jaded[fear] <= member.distress[fear] <= 3 for fear in FEARS)
                assert member.bennies >= 0 and not (member.retainer and member.bennies)
            else:
                assert member.sanity <= member.permanent_sanity <= member.wisdom
                assert (member.permanent_sanity == 0) == (member.status == "mad")


OPERATIONS = [
    RandomizedContext.apply_random_horror,
    RandomizedContext.play_random_fight,
    RandomizedContext.end_party_encounter,
    RandomizedContext.play_random_downtime,
    RandomizedContext.apply_random_harm,
    RandomizedContext.apply_random_recovery,
    RandomizedContext.roll_random_check,
    RandomizedContext.apply_night_rest,
    RandomizedContext.remove_random_member,
]


def round_trip_json(value):
    text = msgspec.json.encode(value, enc_hook=encode_custom_type)
    return msgspec.json.decode(text, type=type(value), dec_hook=decode_custom_type)


@pytest.mark.parametrize("rules", [SANITY, DREAD], ids=lambda rules: rules.name)
@settings(max_examples=200)
@given(seed=st.integers(0, 10**6), operations=st.lists(st.sampled_from(OPERATIONS), min_size=12))
def test_invariants_hold_and_dead_members_do_not_change(rules, seed, operations):
    context = RandomizedContext(rules, seed)
    for operation in operations:
        dead = [
            (member, deepcopy(member))
            for member in context.party.members
            if member.status == "dead"
        ]
        operation(context)
        context.assert_invariants()
        for member, before in dead:
            assert member.status == "dead"
            if operation not in (
                RandomizedContext.end_party_encounter,
                RandomizedContext.play_random_downtime,
            ):  # these clear temporary conditions
                assert member == before


def find_emitted_events(directory):
    """Return each event name that is a literal in an `emit_event` call in `directory`."""

    def get_literals(node):
        if isinstance(node, ast.IfExp):
            return get_literals(node.body) | get_literals(node.orelse)
        return {node.value} if isinstance(node, ast.Constant) else set()

    return {
        name
        for path in directory.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "attr", "") in ("emit_event", "emit_combat_event")
        for name in get_literals(node.args[0])
    }


@pytest.mark.parametrize("rules", [SANITY, DREAD], ids=lambda rules: rules.name)
def test_every_emitted_event_has_narration(rules):
    events = find_emitted_events(rules.data_directory) | find_emitted_events(
        Path(lychgate.rules.__file__).parent
    )
    assert len(events) > 20
    assert events <= set(load_message_catalog(rules.name))
