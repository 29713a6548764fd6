"""Collects the decisions of one horror into a single prompt.

Each witness is resolved up to their first decision that needs the player, and is suspended there.
After the prompt, each suspended witness is restored, replayed silently to that decision, and
continued. The continuation draws from a forked stream, so an answer changes no other witness's
roll, and no die is drawn before the answer that calls for it.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from msgspec.structs import fields, replace

from lychgate.rules.character import Character
from lychgate.rules.context import WitnessResolver
from lychgate.rules.decisions import Decision
from lychgate.runtime.interactive_context import (
    DEFERRED_ANSWER,
    SET_DEFAULT_ANSWER,
    LoggedAnswer,
    LoggingContext,
    get_prompt_id,
)
from lychgate.runtime.journal import Prompt, PromptOption
from lychgate.runtime.message_catalog import format_message
from lychgate.text_format import format_percent

DECISIONS_PROMPT_KIND = "decisions"
ACCEPT_ANSWER = "accept"
ACCEPT_AND_ASK_ANSWER = "accept and ask"
CHANGE_PREFIX = "change:"  # followed by a member's name


class _DecisionDeferred(Exception):  # noqa: N818 (control flow, not an error)
    def __init__(self, decision: Decision) -> None:
        self.decision = decision


@dataclass
class _Suspension:
    """A witness who is suspended at `decision`, and the position from which to replay them."""

    member: Character
    initial_member: Character
    draw_count: int
    replay_index: int
    decision: Decision
    details: list[str]  # the rolls that no journal entry holds yet
    log: list[LoggedAnswer] = field(default_factory=list)
    changed_answer: str = ""


def _format_odds(decision: Decision) -> str:
    """Return the odds of each option by its key, such as "0: 50%, 1: 67%"."""
    odds = decision.odds.items()
    return ", ".join(f"{key}: {format_percent(probability)}" for key, (probability, _) in odds)


class HorrorPromptContext(LoggingContext):
    # While a witness is being resolved, this replaces the prompt for each of their decisions.
    _decision_handler: Callable[[Decision], str] | None = None
    _is_replaying = False

    def emit_event(
        self, event: str, member: Character | None = None, /, **text_values: object
    ) -> None:
        if not self._is_replaying:
            super().emit_event(event, member, **text_values)

    def _run_witness_resolver(
        self, resolve: WitnessResolver, witnesses: Sequence[Character]
    ) -> None:
        if self.autoplay:
            super()._run_witness_resolver(resolve, witnesses)
            return
        # A playthrough replays one witness after another, so the log must be in that order.
        outer_log, logs, suspensions = self.logged_answers, [], []
        for member in witnesses:
            self.logged_answers = []
            suspension = self._start_witness(resolve, member)
            logs.append(suspension.log if suspension else self.logged_answers)
            suspensions += [suspension] if suspension else []
        if suspensions:
            self.narrator.flush_groups()
            asks_again = self._request_answers(suspensions) == ACCEPT_AND_ASK_ANSWER
            for suspension in suspensions:
                self.logged_answers = suspension.log
                self._resume_witness(resolve, suspension, asks_again)
        self._decision_handler, self.logged_answers = None, outer_log
        outer_log += [answer for log in logs for answer in log]

    def _ask_player(self, decision: Decision) -> str:
        return (self._decision_handler or super()._ask_player)(decision)

    def _start_witness(self, resolve: WitnessResolver, member: Character) -> _Suspension | None:
        def answer_or_defer(decision: Decision) -> str:
            if not self._try_defer_decision(decision):
                return self._prompt_for_decision(decision, self._get_default_answer(decision))
            raise _DecisionDeferred(decision)

        position = deepcopy(member), self.random_source.draw_count, self._replay_index
        self._decision_handler, queued_rules = answer_or_defer, self._queued_rules
        try:
            resolve(member)
        except _DecisionDeferred as deferral:
            self._queued_rules = queued_rules
            self.fork_dice()  # The fork takes one draw, as it will in `_resume_witness`.
            self._join_dice()
            return _Suspension(member, *position, deferral.decision, self.narrator.take_details())
        return None

    def _try_defer_decision(self, decision: Decision) -> bool:
        """Return whether `decision` is left for the shared prompt.

        This is recorded, so that a later change of default answers moves no die.
        """
        deferral = get_prompt_id(decision), DEFERRED_ANSWER
        answers, index = self._recorded_answers, self._replay_index
        if index == len(answers) and self._get_default_answer(decision) is None:
            answers.append(deferral)
        is_deferred = answers[index : index + 1] == [deferral]
        self._replay_index += is_deferred
        return is_deferred

    def _request_answers(self, suspensions: list[_Suspension]) -> str:
        """Prompt until the player goes on. Return ACCEPT_ANSWER or ACCEPT_AND_ASK_ANSWER."""
        by_key = {CHANGE_PREFIX + item.member.name: item for item in suspensions}
        while True:
            has_defaults = all(self._get_default_answer(item.decision) for item in suspensions)
            prompt = self._build_prompt(by_key)
            answer = self._resolve_answer(
                prompt.kind, prompt, ACCEPT_ANSWER if has_defaults else None
            )
            if answer not in by_key:
                return answer
            suspension = by_key[answer]
            decision = suspension.decision
            prompt = replace(
                self._build_decision_prompt(decision), detail="\n".join(suspension.details)
            )
            answer = self._resolve_answer(get_prompt_id(decision), prompt)
            is_advised = answer == SET_DEFAULT_ANSWER
            suspension.changed_answer = decision.recommended_option if is_advised else answer

    def _build_prompt(self, suspensions: dict[str, _Suspension]) -> Prompt:
        options, notes = [PromptOption(ACCEPT_ANSWER, "Go on, as below")], set()
        for key, suspension in suspensions.items():
            decision = suspension.decision
            label, _, effect = decision.options[self._get_answer(suspension)].partition(": ")
            note = format_message(decision.summary, decision.member, decision.text_values)
            if not note and effect not in notes:  # An effect is described once, to save lines.
                note = effect
                notes.add(effect)
            label, odds_note = f"{suspension.member.name}: {label}", _format_odds(decision)
            options.append(PromptOption(key, label, note=note, odds_note=odds_note))
        options.append(PromptOption(ACCEPT_AND_ASK_ANSWER, "Go on, but ask about what follows"))
        return Prompt(
            DECISIONS_PROMPT_KIND,
            "Go on, or pick a name to change an answer.",
            tuple(options),
            detail="\n".join(line for item in suspensions.values() for line in item.details),
            default_answer=ACCEPT_ANSWER,
        )

    def _get_answer(self, suspension: _Suspension) -> str:
        return suspension.changed_answer or self._get_advised_answer(suspension.decision)

    def _get_advised_answer(self, decision: Decision) -> str:
        return self._get_default_answer(decision) or decision.recommended_option

    def _resume_witness(
        self, resolve: WitnessResolver, suspension: _Suspension, asks_again: bool
    ) -> None:
        # The answer is recorded too, as default answers may change before this step is over.
        answer = self._prompt_for_decision(suspension.decision, self._get_answer(suspension))
        draw_count, replay_index = self.random_source.draw_count, self._replay_index

        def replay_or_continue(decision: Decision) -> str:
            if not self._is_replaying:
                get_default = self._get_default_answer if asks_again else self._get_advised_answer
                return self._prompt_for_decision(decision, get_default(decision))
            if not self._try_defer_decision(decision):
                return self._prompt_for_decision(decision, None)
            self._is_replaying, self._replay_index = False, replay_index
            self.narrator.add_details(suspension.details)
            self._log_answer(decision.kind, DEFERRED_ANSWER)
            self.fork_dice()
            return answer

        for struct_field in fields(suspension.member):
            name = struct_field.name
            setattr(suspension.member, name, getattr(suspension.initial_member, name))
        self.random_source.draw_count = suspension.draw_count
        self._replay_index = suspension.replay_index
        self._decision_handler, self._is_replaying = replay_or_continue, True
        resolve(suspension.member)
        self._join_dice()
        self.random_source.draw_count = draw_count
