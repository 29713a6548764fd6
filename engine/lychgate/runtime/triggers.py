"""Applies triggers at themed scenes, worst moments, and `trigger` and `confront` steps.

`rules/triggers.py` has the rules, and `simulation/batch/triggers.py` this flow for arrays.
"""

from collections.abc import Iterable, Sequence

from lychgate.rules import triggers
from lychgate.rules.character import Character
from lychgate.rules.decisions import Decision
from lychgate.rules.themes import MAX_TRIGGER_DEPTH
from lychgate.rules.types import Horror
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.responses import apply_horror_with_responses
from lychgate.runtime.trigger_text import MemberTheme, describe_memory, emit_trigger_event
from lychgate.scenario import model
from lychgate.scenario.model import Scenario

CONFRONT_KIND = "confront"
FACE_OPTION, AVOID_OPTION = "face", "avoid"


def prepare_members(evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    """Call it on entering a written scene. Not only the first: a save may predate the themes."""
    for member in evaluator.party.members:
        triggers.set_current_place(evaluator.context, member, scenario.place)


def claim_event(evaluator: ExpressionEvaluator, kind: str, member: Character, theme: str) -> bool:
    """Record an event that happens once in a run. Return False if it has already happened."""
    events = evaluator.run.trigger_events.setdefault(member.name, [])
    if (kind, theme) in events:
        return False
    events.append((kind, theme))
    return True


def list_triggered(members: Iterable[Character], themes: Sequence[str]) -> list[MemberTheme]:
    return [
        (member, theme)
        for member in members
        for theme in themes
        if triggers.get_present_depth(member, (theme,))
    ]


def meet_themes(
    themes: tuple[str, ...], evaluator: ExpressionEvaluator, scenario: Scenario
) -> None:
    """Narrate the flashbacks that `themes` bring, and apply the horrors of the deeper triggers."""
    context, members = evaluator.context, evaluator.party.members
    if not (pairs := list_triggered(members, themes)):
        return
    flashbacks = [pair for pair in pairs if claim_event(evaluator, triggers.FLASHBACK, *pair)]
    for member, _ in flashbacks:
        triggers.record_firing(context, member)
    emit_trigger_event("trigger_flashback", flashbacks, context, scenario)
    for theme in themes:
        depths = [triggers.get_present_depth(member, (theme,)) for member in members]
        for depth in range(triggers.HORROR_DEPTH, MAX_TRIGGER_DEPTH + 1):
            witnesses = [
                member
                for member, member_depth in zip(members, depths, strict=True)
                if member_depth == depth and claim_event(evaluator, triggers.RELAPSE, member, theme)
            ]
            horror = triggers.create_relapse_horror(theme, depth)
            apply_horror_with_responses(horror, witnesses, evaluator)


def list_worst_moments(
    horrors: Iterable[Horror], members: Iterable[Character], scenario: Scenario
) -> list[MemberTheme]:
    """Call it before `horrors` apply, so that a trigger which they leave is not included."""
    return list_triggered(members, scenario.list_peak_themes(horrors))


def offer_confrontations(
    worst_moments: list[MemberTheme], evaluator: ExpressionEvaluator, scenario: Scenario
) -> None:
    context, rule_set = evaluator.context, evaluator.party.rule_set
    for member, theme in worst_moments:
        if not (member.can_act and claim_event(evaluator, triggers.WORST_MOMENT, member, theme)):
            continue
        triggers.record_firing(context, member)
        depth = triggers.get_depth(member, theme)
        check = triggers.get_confrontation_check(depth)
        probability = rule_set.get_success_probability(member, check, context.get_player_policy())
        is_advised = triggers.is_confrontation_advised(depth, probability)
        success = "shallower" if depth > 1 else "gone"
        failure = "deeper" if depth < MAX_TRIGGER_DEPTH else "no worse"
        decision = Decision(
            CONFRONT_KIND,
            "{name} can stand and face this ({theme}, depth {depth}). It goes back to {memory}.",
            {
                FACE_OPTION: f"Face it down: {success} on a success, {failure} on a failure",
                AVOID_OPTION: "Get through it, and leave it as it is",
            },
            FACE_OPTION if is_advised else AVOID_OPTION,
            member,
            text_values={"theme": theme, "depth": depth, "memory": describe_memory(member, theme)},
            odds={FACE_OPTION: (probability, f"{member.name}, {check.trait}")},
        )
        if context.request_decision(decision) == FACE_OPTION:
            _confront_trigger(member, theme, evaluator, scenario)


def begin_fight(fight: model.FightExit, evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    """Meet the themes of the foes. The worst moment of a horror in a fight is the fight's start."""
    meet_themes(fight.themes, evaluator, scenario)
    worst_moments = list_worst_moments(fight.list_horrors(), evaluator.party.members, scenario)
    offer_confrontations(worst_moments, evaluator, scenario)


def run_confront_step(
    step: model.ConfrontStep, evaluator: ExpressionEvaluator, scenario: Scenario
) -> None:
    """A member with no such trigger has not failed. One who cannot act has, at no cost."""
    context = evaluator.context
    for member in evaluator.resolve_targets(step.who):
        theme = step.theme or member.deepest_theme
        has_failed = triggers.get_depth(member, theme) > 0
        if has_failed and member.can_act:
            claim_event(evaluator, triggers.WORST_MOMENT, member, theme)
            triggers.record_firing(context, member)
            has_failed = not _confront_trigger(member, theme, evaluator, scenario)
        context.apply_rule(triggers.set_failure_flag, member, has_failed)


def _confront_trigger(
    member: Character, theme: str, evaluator: ExpressionEvaluator, scenario: Scenario
) -> bool:
    context, roll_skill_check = evaluator.context, evaluator.party.rule_set.roll_skill_check
    depth = triggers.get_depth(member, theme)
    is_success = context.apply_rule(triggers.roll_confrontation, member, roll_skill_check, depth)
    context.apply_rule(triggers.settle_confrontation, member, theme, is_success)
    event = "trigger_faced" if is_success else "trigger_not_faced"
    emit_trigger_event(event, [(member, theme)], context, scenario)
    return is_success
