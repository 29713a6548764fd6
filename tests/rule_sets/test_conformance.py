"""The contract of `RuleSet`, checked for every registered rule set."""

import json
from collections import Counter
from copy import deepcopy

import msgspec
import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.enumeration import EnumeratingSource
from lychgate.dice.random_source import FastRandomSource
from lychgate.party.file_format import format_party_file, read_party_file
from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS, get_decision_types, list_flag_decision_types
from lychgate.rules.combat.state import MAX_ROUNDS, Fight
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.metrics import SHARED_METRICS
from lychgate.rules.party_actions import find_advised_option, list_action_options
from lychgate.rules.types import FAILURE, FEARS, TRAITS, Horror, SkillCheck
from lychgate.runtime.default_answers import get_decision_policy
from lychgate.runtime.message_catalog import format_message, load_help_topics, load_message_catalog
from lychgate.scenario.loader import load_bestiary
from lychgate.serialization import decode_custom_type, encode_custom_type

SEEDS = range(15)
HORRORS = [Horror(fear, fear, fear, 5, fear, weird=True) for fear in FEARS]

pytestmark = pytest.mark.parametrize("rule_set", RULE_SETS.values(), ids=RULE_SETS)


class ValidatingContext(RuleContext):
    """Fails on any event, decision, metric or queued rule that breaks the contract."""

    def __init__(self, rule_set, seed):
        super().__init__(FastRandomSource(seed), DecisionPolicy())
        self.rule_set, self.metrics = rule_set, Counter()

    def emit_event(self, event, member=None, /, **values):
        messages = load_message_catalog(self.rule_set.name)[event]
        templates = messages.fact, messages.result, messages.detail, messages.mark
        for template in (*messages.lines[:1], *templates):
            format_message(template, member, values)

    def request_decision(self, decision):
        format_message(decision.text, decision.member, decision.text_values)
        assert decision.recommended_option in decision.options
        if decision_type := get_decision_types().get(decision.kind):
            assert decision_type in self.rule_set.decision_types
            answers = [strategy.choose_option(decision) for strategy in decision_type.strategies]
            assert answers[0] == decision.recommended_option
            assert set(answers) <= set(decision.options)
        return self.random_source.choose_item(list(decision.options))

    def record_metric(self, member, key, amount=1):
        assert key in {"dies", *SHARED_METRICS, *self.rule_set.harms, *self.rule_set.measures}
        self.metrics[key] += amount

    def queue_rule(self, rule, member, *args):
        hash(args)
        super().queue_rule(rule, member, *args)


def load_default_party(rule_set):
    return load_party(f"watch-{rule_set.name}").copy_for_new_run()


def apply_hard_night(rule_set, seed):
    """Return a context and the default party, after horrors and harm."""
    context, party = ValidatingContext(rule_set, seed), load_default_party(rule_set)
    for horror in HORRORS:
        for member in party.list_present():
            context.apply_rule(rule_set.resolve_horror, member, horror)
    for member in party.list_present():
        context.apply_rule(rule_set.apply_harm, member, 1, "poison")
    return context, party


def copy_through_json(value):
    content = msgspec.json.encode(value, enc_hook=encode_custom_type)
    return msgspec.json.decode(content, type=type(value), dec_hook=decode_custom_type)


def test_saved_structs_are_tagged_with_the_rule_set_name(rule_set):
    for struct_type in (rule_set.character_type, rule_set.combat_state_type):
        assert struct_type.__struct_config__.tag == rule_set.name


def test_decision_kinds_and_flags_do_not_collide(rule_set):
    flags = [decision_type.flag for decision_type in list_flag_decision_types()]
    assert len(flags) == len(set(flags))
    for decision_type in rule_set.decision_types:
        assert get_decision_types()[decision_type.kind] is decision_type
        assert decision_type.passive_strategy_name in decision_type.strategies_by_name


def test_every_narration_topic_has_help(rule_set):
    topics = {messages.topic for messages in load_message_catalog(rule_set.name).values()}
    assert topics - {""} <= set(load_help_topics(rule_set.name))


def test_first_harm_metric_counts_failed_horrors(rule_set):
    results = Counter()
    for seed in SEEDS:
        context = ValidatingContext(rule_set, seed)
        for member in load_default_party(rule_set).members:
            context.metrics.clear()
            context.apply_rule(rule_set.resolve_horror, member, HORRORS[0])
            assert bool(context.metrics[rule_set.harm_metrics[0].key]) == member.failed_last_horror
            results[member.failed_last_horror] += 1
    assert results[True] and results[False]


def test_healing_and_calm_never_make_a_member_worse(rule_set):
    for seed in SEEDS:
        context, party = apply_hard_night(rule_set, seed)
        for member in party.list_present():
            injury, composure = member.injury, member.composure
            assert 0 <= injury <= 1 and 0 <= composure <= 1
            context.apply_rule(rule_set.apply_healing, member, 1)
            context.apply_rule(rule_set.apply_calm, member, 1)
            assert member.injury <= injury and member.composure >= composure


def test_more_care_gives_more_relief(rule_set):
    totals = Counter()
    for seed in SEEDS:
        context, party = apply_hard_night(rule_set, seed)
        for member in party.list_present():
            totals[0] += member.composure
            for amount in (1, 3):
                treated = deepcopy(member)
                context.apply_rule(rule_set.apply_care, treated, amount)
                assert copy_through_json(treated) == treated
                totals[amount] += treated.composure
    assert totals[0] < totals[1] < totals[3]


def test_care_does_nothing_to_an_unaffected_member(rule_set):
    for seed in SEEDS:
        member = rule_set.generate_character(FastRandomSource(seed), "Ann")
        treated = deepcopy(member)
        ValidatingContext(rule_set, seed).apply_rule(rule_set.apply_care, treated, 3)
        assert treated == member


def test_earned_advances_run_out(rule_set):
    context, party = ValidatingContext(rule_set, 0), load_default_party(rule_set)
    member = party.leader
    assert not member.can_advance
    party.award_rewards(0, 30)
    advance_count = 0
    while member.can_advance and advance_count < 30:
        context.apply_rule(rule_set.apply_advance, member)
        advance_count += 1
    assert 0 < advance_count < 30


def test_composure_penalties_and_downtime_planners_match_what_they_replace(rule_set):
    for seed in SEEDS:
        context, party = apply_hard_night(rule_set, seed)
        party.award_rewards(0, seed)
        party.end_run(context)
        for member in party.list_present():
            if penalties := rule_set.composure_penalties:
                assert member.composure == max(0, 1 - sum(get(member) for get in penalties))
            plans = [planner(member) for planner in rule_set.downtime_planners]
            assert [tuple(plan) for plan in plans if plan and plan.priority] == [
                activity[2:]
                for activity in rule_set.list_downtime_activities(member)
                if activity.priority
            ]


def test_ending_an_encounter_or_a_run_is_idempotent(rule_set):
    for seed in SEEDS:
        context, party = apply_hard_night(rule_set, seed)
        for rule in (rule_set.end_encounter, rule_set.end_run):
            for member in party.members:
                context.apply_rule(rule, member)
                expected = deepcopy(member)
                context.apply_rule(rule, member)
                assert member == expected


def test_downtime_activities_run_and_have_unique_labels(rule_set):
    for seed in SEEDS:
        context, party = apply_hard_night(rule_set, seed)
        party.end_run(context)
        for member in party.list_present():
            activities = rule_set.list_downtime_activities(member)
            assert len({activity.label for activity in activities}) == len(activities)
            for activity in activities:
                treated = deepcopy(member)
                context.apply_rule(activity.rule, treated, *activity.args)
                assert copy_through_json(treated) == treated


def test_success_probability_matches_enumeration_of_the_roll(rule_set):
    policy = get_decision_policy(
        {item.kind: item.passive_strategy_name for item in rule_set.decision_types}
    )
    member, source = load_default_party(rule_set).leader, EnumeratingSource()
    context = RuleContext(source, policy)
    for check in [SkillCheck(trait, "notice", "hard") for trait in TRAITS]:
        paths = source.enumerate_paths(
            lambda check=check: context.apply_rule(
                rule_set.roll_skill_check, deepcopy(member), check
            )
        )
        expected = sum(probability for result, probability in paths if result != FAILURE)
        assert rule_set.get_success_probability(member, check, policy) == pytest.approx(expected)


def test_fight_with_each_bundled_foe_ends_and_its_state_can_be_saved(rule_set):
    for seed, foe in enumerate(load_bestiary().values()):
        context, party = ValidatingContext(rule_set, seed), load_default_party(rule_set)
        state = rule_set.combat_state_type()
        rule_set.create_combat_scheduler(context, state, party.members, Fight((foe,))).start_combat(
            [(foe, 2)]
        )
        for _ in range(MAX_ROUNDS):
            state, party = copy_through_json(state), copy_through_json(party)
            scheduler = rule_set.create_combat_scheduler(
                context, state, party.members, Fight((foe,))
            )
            if result := scheduler.play_round():
                break
        assert result in ("won", "fled", "lost")


def test_generated_characters_survive_a_party_file(rule_set, tmp_path):
    members = [rule_set.generate_character(FastRandomSource(seed), f"N{seed}") for seed in range(6)]
    party, path = Party("Generated", rule_set.name, members), tmp_path / "generated.party.toml"
    path.write_text(format_party_file(party), encoding="utf-8")
    assert read_party_file(path) == party
    assert all(rule_set.build_sheet_view(member).mind for member in members)


def test_exact_odds_agree_with_simulation(rule_set, run_json_report, write_scenario):
    party = f"watch-{rule_set.name}"
    path = write_scenario(
        'id = "a", do = [{ horror = "h" }], goto = "end"',
        before='horror = [{ id = "h", fear = "terror", severity = 5 }]',
    )
    exact = run_json_report("odds", party, "terror:5")
    sampled = run_json_report("simulate", path, "--party", party, "--runs", 40_000, "--jobs", 1)
    assert exact["exact"]
    for harm, probability in exact["party"].items():
        assert sampled["party"][harm] == pytest.approx(probability, abs=0.012)


def test_every_declared_flag_is_accepted_and_reported(rule_set, run_cli):
    expected = {item.flag: item.strategies[-1].name for item in list_flag_decision_types()}
    options = [f"--{flag}={name}" for flag, name in expected.items()]
    status, output, _ = run_cli("odds", f"watch-{rule_set.name}", "terror:1", *options, "--json")
    assert status == 0
    assert json.loads(output)["policy"] == {"name": "cautious", **expected}


def test_bundled_scenario_plays_to_an_ending_and_its_save_reopens(rule_set, run_cli):
    arguments = ("--rules", rule_set.name, "--policy", "cautious", "--seed", 1, "--save", "game")
    assert "The end: " in run_cli("play", "ghoul-vigil", *arguments).stdout
    assert json.loads(run_cli("saves", "show", "game", "--json").stdout)["rules"] == rule_set.name


def test_advised_party_actions_are_offered_and_finite(rule_set):
    actions = rule_set.list_party_actions()
    for seed in range(20):
        context, party = apply_hard_night(rule_set, seed)
        members = party.members
        for _ in range(100):
            options = list_action_options(actions, members)
            assert len({option.key for option in options}) == len(options)
            for action, actor, _ in options:
                assert action.get_minimum_need(actor) > 0
            if not (advised_option := find_advised_option(actions, members)):
                break
            assert advised_option in options
            advised_option.perform_action(context)
        assert find_advised_option(actions, members) is None
