"""Applies the rules of `rules/bonds.py` to a run. `simulation/batch/companions.py` mirrors it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import permutations

from lychgate.rules import bonds
from lychgate.rules.character import MAX_BOND, Character
from lychgate.rules.common_rules import apply_horror
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.scenario import model
from lychgate.scenario.model import LEADER, PARTY, RANDOM, Scenario, Step

MAX_SPEAKERS = 2  # of one `bond` step; the others get a plain line
# The steps by which a member whom the player has picked can come to harm.
CostlyStep = model.HarmStep | model.HorrorStep | model.LeaveStep | model.KillStep


def execute_bond_step(step: model.BondStep, evaluator: ExpressionEvaluator) -> None:
    subject_names = _resolve_names(step.who, evaluator)
    other_names = _resolve_names(step.other, evaluator)
    speaker_names: list[str] = []
    if step.cause and step.cause not in evaluator.run.bond_causes:
        evaluator.run.bond_causes.append(step.cause)
    for member, other in permutations(evaluator.party.members, 2):
        if member.name in subject_names and other.name in other_names:
            is_spoken = member.name not in speaker_names and len(speaker_names) < MAX_SPEAKERS
            if is_spoken and member.can_act:
                speaker_names.append(member.name)
            evaluator.context.apply_rule(
                bonds.change_bond, member, other.name, step.amount, step.cause, is_spoken
            )
        elif member.name in other_names and other.name in subject_names:
            evaluator.context.apply_rule(bonds.change_bond, member, other.name, step.amount)


def _resolve_names(who: str, evaluator: ExpressionEvaluator) -> list[str]:
    """A role counts even if its holder is absent, such as on the far side of a door."""
    candidates = None if who in (PARTY, RANDOM) else evaluator.party.members
    return [member.name for member in evaluator.resolve_targets(who, candidates)]


def observe_step(
    step: Step, evaluator: ExpressionEvaluator, scenario: Scenario
) -> AbstractContextManager[None]:
    """Return a context to execute `step` in, which then moves the bonds that its result moves."""
    if scenario.themes:
        if is_shared_horror(step):
            return _observe_shared_horror(evaluator)
        if isinstance(step, CostlyStep) and step.who in evaluator.run.sent_names:
            return _observe_cost(step, evaluator)
        if isinstance(step, model.RejoinStep) and step.who not in (PARTY, RANDOM, LEADER):
            return _observe_return(step.who, evaluator)
    return nullcontext()


def is_shared_horror(step: Step) -> bool:
    return (
        isinstance(step, model.HorrorStep)
        and step.who == PARTY
        and step.horror.severity >= bonds.SHARED_HORROR_SEVERITY
    )


def has_paid_cost(member: Character, keyword: str) -> bool:
    """Return whether the `CostlyStep` with `keyword`, just applied to `member`, cost them."""
    if keyword == model.HorrorStep.keyword:
        return member.failed_last_horror
    return not member.is_present or member.injury > 0


@contextmanager
def _observe_shared_horror(evaluator: ExpressionEvaluator) -> Iterator[None]:
    yield
    witnesses = evaluator.party.list_present()
    shaken = next((member for member in witnesses if member.failed_last_horror), None)
    if evaluator.run.has_shared_horror or not shaken:
        return
    helpers = [
        member
        for member in witnesses
        if member.can_act
        and not member.failed_last_horror
        and bonds.get_bond(member, shaken.name) < MAX_BOND
    ]
    if helpers:
        evaluator.run.has_shared_horror = True
        helper = max(helpers, key=lambda member: bonds.get_bond(member, shaken.name))
        _change_both_bonds(evaluator.context, helper, shaken, 1)
        bonds.emit_bond_event(evaluator.context, "steadies", helper, shaken.name)


@contextmanager
def _observe_cost(step: CostlyStep, evaluator: ExpressionEvaluator) -> Iterator[None]:
    run, context = evaluator.run, evaluator.context
    sent, leader = evaluator.resolve_role(step.who), evaluator.party.leader
    is_sent = sent.is_present and sent.name == run.sent_names[step.who]
    yield
    if not (is_sent and has_paid_cost(sent, step.keyword)):
        return
    del run.sent_names[step.who]
    others = [member for member in evaluator.party.list_present() if member not in (sent, leader)]
    if sent is leader:
        if _claim_bond_move(leader, evaluator):
            for member in others:
                if bonds.get_bond(member, leader.name) < 0:
                    _change_both_bonds(context, member, leader, 1)
                    bonds.emit_bond_event(context, "relents", member, leader.name)
        return
    if _claim_bond_move(sent, evaluator):
        _change_both_bonds(context, sent, leader, -1)
        if sent.can_act:
            bonds.emit_bond_event(context, "resents", sent, leader.name)
    friends = [member for member in others if bonds.is_close_and_able(member, sent.name)]
    for index, friend in enumerate(
        member for member in friends if _claim_bond_move(member, evaluator)
    ):
        _change_both_bonds(context, friend, leader, -1)
        if index == 0:
            bonds.emit_bond_event(context, "objects", friend, leader.name, sent.name)


@contextmanager
def _observe_return(role: str, evaluator: ExpressionEvaluator) -> Iterator[None]:
    """There is no line, because the story may have brought the member back only to kill them."""
    member, leader = evaluator.resolve_role(role), evaluator.party.leader
    is_rescue = member.status == "away" and leader.is_present
    yield
    if is_rescue and member.is_present:
        _change_both_bonds(evaluator.context, member, leader, 1)


def _claim_bond_move(member: Character, evaluator: ExpressionEvaluator) -> bool:
    """Return True the first time in a run that it is called for `member`."""
    is_first = member.name not in evaluator.run.moved_bond_names
    if is_first:
        evaluator.run.moved_bond_names.append(member.name)
    return is_first


def _change_both_bonds(
    context: InteractiveContext, member: Character, other: Character, amount: int
) -> None:
    context.apply_rule(bonds.change_bond, member, other.name, amount)
    context.apply_rule(bonds.change_bond, other, member.name, amount)


def resolve_losses(context: InteractiveContext, scenario: Scenario) -> None:
    """Record where each newly lost member was lost, and have their friends grieve."""
    party = context.state.party
    while lost := next(filter(bonds.is_newly_lost, party.members), None):
        context.apply_rule(bonds.record_loss, lost, get_loss_place(scenario))
        for member in party.members if scenario.themes and bonds.is_mourned(lost) else ():
            if bonds.is_close_and_able(member, lost.name):
                _apply_grief(context, member, lost.name)


def _apply_grief(context: InteractiveContext, member: Character, name: str) -> None:
    horror, result = bonds.create_grief_horror(name), (member.failed_last_horror, member.response)
    bonds.emit_bond_event(context, "grieves", member, name)
    apply_horror(context, context.state.party.rule_set.resolve_horror, [member], horror)
    context.apply_rule(bonds.settle_grief, member, horror.name, *result)


def get_loss_place(scenario: Scenario) -> str:
    """Never empty, because `lost_at` also marks a loss as resolved."""
    return scenario.place or scenario.id


def finish_run(context: InteractiveContext, scenario: Scenario) -> None:
    """Resolve the last losses, and thin the strongest bond of each hardened member."""
    party = context.state.party
    resolve_losses(context, scenario)
    party.last_place = get_loss_place(scenario)
    for member in party.list_living() if scenario.themes and scenario.is_night else ():
        closest = party.find_member(bonds.find_closest_name(member, party.get_living_names()))
        if closest and member.is_hardened:
            _change_both_bonds(context, member, closest, -1)
            bonds.emit_bond_event(context, "grows_distant", member, closest.name)


def resolve_walkout(context: InteractiveContext) -> None:
    """Between nights, make the first estranged member quit, unless the last player character."""
    party = context.state.party
    living_names = party.get_living_names()
    player_count = sum(not member.retainer for member in party.list_living())
    for member in party.list_living():
        if (member.retainer or player_count > 1) and bonds.is_estranged(member, living_names):
            context.apply_rule(bonds.walk_out, member, living_names)
            member.lost_at = party.last_place
            return
