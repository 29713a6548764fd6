"""Applies triggers at themed choices: the menu's warnings and locks, the prompt, and waiting.

`rules/balking.py` has the rules, and `simulation/batch/balking.py` this flow for arrays.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import compress

from msgspec.structs import replace

from lychgate.rules import balking, triggers
from lychgate.rules.balking import BalkPlan
from lychgate.rules.character import Character
from lychgate.rules.decisions import Decision
from lychgate.rules.types import Horror
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.journal import PromptOption
from lychgate.runtime.responses import apply_horror_with_responses
from lychgate.runtime.trigger_text import MemberTheme, emit_trigger_event
from lychgate.runtime.triggers import claim_event
from lychgate.scenario.model import Choice, Scenario, Scene
from lychgate.scenario.role_usage import RoleUsage
from lychgate.text_format import format_list

BALK_KIND = "balk"
MAKE_OPTION, LEAVE_OPTION = "make", "leave"


class MenuBalking:
    """The members' reactions to the choices of one menu, as the party is now."""

    def __init__(
        self, scene: Scene, evaluator: ExpressionEvaluator, scenario: Scenario, roles: RoleUsage
    ) -> None:
        self._scene, self._evaluator, self._scenario = scene, evaluator, scenario
        self._role_usage = roles
        self._context, self._members = evaluator.context, evaluator.party.members
        self._has_locked_choice = False

    @contextmanager
    def exclude_refusers(self, choice: Choice) -> Iterator[None]:
        """Make those who would certainly wait absent, so that the odds shown are the real ones."""
        plan = self._build_plan(choice)
        refusers = self._select_members(plan.must_wait) if plan else []
        for member in refusers:
            member.status = "waiting"
        try:
            yield
        finally:
            for member in refusers:
                member.status = "present"

    def annotate_options(self, options: Sequence[PromptOption]) -> tuple[PromptOption, ...]:
        """Say who balks at each open option, and lock those that no one would take."""
        choices = {choice.key: choice for choice in self._scene.choices if choice.themes}
        plans = {
            option.key: plan
            for option in options
            if option.key in choices and not option.locked_reason
            if (plan := self._build_plan(choices[option.key]))
        }
        refused_keys = {key for key, plan in plans.items() if plan.is_refused}
        refusal_count = self._evaluator.run.refusal_counts.get(self._scene.id, 0)
        self._has_locked_choice = (
            bool(refused_keys)
            and refusal_count < balking.MAX_REFUSAL_COUNT
            and any(
                not option.locked_reason and option.key not in refused_keys for option in options
            )
        )
        annotated = []
        for option in options:
            if plan := plans.get(option.key):
                is_locked = self._has_locked_choice and plan.is_refused
                text = self._describe_reactions(choices[option.key], plan, is_locked)
                key = "locked_reason" if is_locked else "warning"
                option = replace(option, **{key: text})
            annotated.append(option)
        return tuple(annotated)

    def resolve_choice(self, choice: Choice) -> None:
        """Call it when `choice` is taken, before its steps."""
        context, run = self._context, self._evaluator.run
        if self._has_locked_choice:
            run.refusal_counts[self._scene.id] = run.refusal_counts.get(self._scene.id, 0) + 1
        if not (plan := self._build_plan(choice)):
            return
        pairs = [
            (member, triggers.find_deepest_theme(member, choice.themes))
            for member in self._select_members(plan.balks)
        ]
        for member, _ in pairs:
            triggers.record_firing(context, member)
        emit_trigger_event("trigger_balks", pairs, context, self._scenario)
        leader_name = self._evaluator.party.leader.name
        is_waiting_allowed = any(plan.may_wait) and self._ask_to_leave_behind(plan)
        waiting_members = self._select_members(plan.list_waiting_flags(is_waiting_allowed))
        for member in waiting_members:
            context.apply_rule(balking.start_waiting, member, choice.themes)
        _emit_group_event("trigger_waits", waiting_members, self._evaluator)
        self._coerce_members([pair for pair in pairs if pair[0].is_present], leader_name)

    def _coerce_members(self, pairs: Sequence[MemberTheme], leader_name: str) -> None:
        """Those with the same theme and depth meet one horror, and so share one prompt."""
        witnesses_by_horror: dict[Horror, list[Character]] = {}
        for member, theme in pairs:
            claim_event(self._evaluator, triggers.RELAPSE, member, theme)
            self._context.apply_rule(balking.resent_coercion, member, leader_name)
            horror = triggers.create_coercion_horror(theme, triggers.get_depth(member, theme))
            witnesses_by_horror.setdefault(horror, []).append(member)
        for horror, witnesses in witnesses_by_horror.items():
            apply_horror_with_responses(horror, witnesses, self._evaluator)

    def _ask_to_leave_behind(self, plan: BalkPlan) -> bool:
        members, leader = self._select_members(plan.may_wait), self._evaluator.party.leader
        names = _format_names(members)
        cost = "a horror" + (f", and a grudge against {leader.name}" if members != [leader] else "")
        decision = Decision(
            BALK_KIND,
            "{Names} will not go willingly.",
            {
                MAKE_OPTION: f"Make {names} go: {cost}",
                LEAVE_OPTION: f"Go without {names}, until the others are past it",
            },
            LEAVE_OPTION if plan.is_waiting_advised else MAKE_OPTION,
            text_values={"names": names},
        )
        return self._context.request_decision(decision) == LEAVE_OPTION

    def _build_plan(self, choice: Choice) -> BalkPlan | None:
        """Return None if no one balks at `choice`."""
        if not choice.themes:
            return None
        depths = [triggers.get_present_depth(member, choice.themes) for member in self._members]
        if not any(depths):
            return None
        roles = self._role_usage.list_needed_roles(self._scene, choice)
        needed_names = {self._evaluator.resolve_role(role).name for role in roles}
        return BalkPlan(
            depths,
            [member.is_present for member in self._members],
            [member.name in needed_names for member in self._members],
        )

    def _select_members(self, flags: Sequence[bool]) -> list[Character]:
        return list(compress(self._members, flags))

    def _describe_reactions(self, choice: Choice, plan: BalkPlan, is_locked: bool) -> str:
        """Return text such as "Ann refuses, Bob and Cal balk: water"."""
        refuses = plan.refuses if is_locked else plan.must_wait
        balks = [
            balks and not (is_refuser or is_locked)
            for balks, is_refuser in zip(plan.balks, refuses, strict=True)
        ]
        groups = {"refuse": self._select_members(refuses), "balk": self._select_members(balks)}
        phrases = [
            f"{_format_names(members)} {verb}{'s' * (len(members) == 1)}"
            for verb, members in groups.items()
            if members
        ]
        themes = {
            triggers.find_deepest_theme(member, choice.themes): None
            for members in groups.values()
            for member in members
        }
        return f"{', '.join(phrases)}: {', '.join(themes)}"


def release_if_alone(evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    release_waiting_members(scenario.themes, evaluator)


def release_waiting_members(themes: tuple[str, ...], evaluator: ExpressionEvaluator) -> bool:
    """Bring back those who avoid none of `themes`, or all if no one else is present.

    Return whether anyone came back.
    """
    party = evaluator.party
    if not (members := [member for member in party.members if member.status == "waiting"]):
        return False
    themes = themes if party.list_present() else ()
    returned_members = [
        member
        for member in members
        if not evaluator.context.apply_rule(balking.stop_waiting, member, themes)
    ]
    _emit_group_event("trigger_rejoins", returned_members, evaluator)
    return bool(returned_members)


def _format_names(members: Sequence[Character]) -> str:
    return format_list([member.name for member in members])


def _emit_group_event(event: str, members: list[Character], evaluator: ExpressionEvaluator) -> None:
    if members:
        evaluator.context.emit_event(event, names=_format_names(members))
