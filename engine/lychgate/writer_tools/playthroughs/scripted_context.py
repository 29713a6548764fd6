"""The rule context of a playthrough: the real rules, with forced dice, draws and decisions.

`PlaythroughDriver` creates one for each interpreter step. Outcomes that occur are appended to an
`OutcomeLog`, from which a recording is built.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple, TypeVar

from lychgate.dice.notation import Dice
from lychgate.dice.random_source import ManualDiceSource, RandomSource, SeededRandomSource
from lychgate.name_matching import find_matching_names, normalize_name, strip_accents
from lychgate.rule_sets.registry import get_decision_types
from lychgate.rules.character import Character
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision
from lychgate.rules.triggers import roll_confrontation
from lychgate.runtime.balking import BALK_KIND
from lychgate.runtime.checks import CHECK_RESULT_NAMES
from lychgate.runtime.default_answers import get_decision_policy
from lychgate.runtime.interactive_context import ADVICE_PREFIX, DEFERRED_ANSWER, InteractiveContext
from lychgate.runtime.journal import JournalEntry, Prompt
from lychgate.runtime.state import GameState, Settings
from lychgate.runtime.state_machine import ConditionEvaluator
from lychgate.runtime.triggers import AVOID_OPTION, CONFRONT_KIND, FACE_OPTION
from lychgate.runtime.typed_input import find_answer_index
from lychgate.scenario.model import Choice, InputExit
from lychgate.text_format import format_list
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.playthroughs.forced_outcomes import (
    ExpectationError,
    ForcedOutcome,
    ForcedOutcomes,
)

T = TypeVar("T")

MAX_STREAM_ATTEMPTS = 400  # random streams searched for a forced horror result
_STORY_ROLL_PURPOSE = "the story"  # the `purpose` that `roll(...)` passes

# (outcome kind, value) pairs in order of occurrence.
OutcomeLog = list[tuple[str, Any]]


class MenuReached(Exception):  # noqa: N818 (control flow, not an error)
    """Suspends the interpreter at a menu or an `input` for which no choice is set."""

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class TakenAction(NamedTuple):
    written_id: str
    action: Choice
    has_left: bool


class ForcedPick(NamedTuple):
    role: str
    outcome: ForcedOutcome
    member_names: list[str]

    def select_name(self, candidate_names: list[str]) -> str:
        """Return the forced member's name. Raise ExpectationError if it is not a candidate."""
        name = match_member_name(self.outcome.value, self.member_names)
        if name not in candidate_names:
            raise ExpectationError(
                self.outcome.location,
                f"{self.outcome.value} to be {self.role}",
                f"it can only be {format_list(candidate_names, 'or')}",
            )
        return name


class _OverridableRandomSource(SeededRandomSource):
    """Lets `override` replace the next weighted draw. The stream advances either way."""

    override: Callable[[Sequence[int], int], int] | None = None

    def draw_weighted_index(self, weights: Sequence[int]) -> int:
        override, self.override = self.override, None
        rolled_value = super().draw_weighted_index(weights)
        return override(weights, rolled_value) if override else rolled_value


class _StoryDiceSource(ManualDiceSource):
    """Passes each roll's total through `override_total`."""

    override_total: Callable[[Dice, int], int]

    def roll_dice(self, dice: Dice) -> int:
        return self.override_total(dice, super().roll_dice(dice))


class _PassiveContext(RuleContext):
    """Answers each decision with its passive strategy."""

    keeps_first_roll = False

    def request_decision(self, decision: Decision) -> str:
        strategy_names = {
            kind: decision_type.passive_strategy_name
            for kind, decision_type in get_decision_types().items()
        }
        return get_decision_policy(strategy_names).choose_option(decision)


class ScriptedContext(InteractiveContext):
    random_source: _OverridableRandomSource

    def __init__(
        self,
        state: GameState,
        journal: list[JournalEntry],
        forced_outcomes: ForcedOutcomes,
        outcome_log: OutcomeLog,
    ) -> None:
        super().__init__(state, journal, Settings(), [])
        self.random_source = _OverridableRandomSource(
            self.random_source.stream_name, self.random_source.draw_count
        )
        self.forced_outcomes = forced_outcomes
        self.outcome_log = outcome_log
        self.choice: str | None = None  # the key that answers the menu, or the text to type
        self.forced_pick: ForcedPick | None = None  # for the `pick` step being executed
        self.check_results: list[int] = []  # one for each member who rolls, in order
        self._is_forcing_horror = False

    def force_weighted_draw(self, kind: str, values: Sequence[Any], description: str) -> None:
        """Apply any forced outcome of `kind` to the next weighted draw, which is among `values`."""

        def choose_index(weights: Sequence[int], rolled_value: int) -> int:
            if len(weights) != len(values):
                return rolled_value
            possible_values = [
                value for value, weight in zip(values, weights, strict=True) if weight
            ]
            forced = self.forced_outcomes.pop_outcome(kind)
            if forced and forced.value not in possible_values:
                alternatives = format_list([str(value) for value in possible_values], "or")
                raise ExpectationError(
                    forced.location,
                    f"{description} {forced.value}",
                    f"just now it can give only {alternatives}",
                )
            index = values.index(forced.value) if forced else rolled_value
            self.outcome_log.append((kind, values[index]))
            return index

        self.random_source.override = choose_index

    def choose_table_row(self, table_id: str, weights: list[int]) -> int:
        rows = range(1, len(weights) + 1)
        self.force_weighted_draw(f"table {table_id}", rows, f'the table "{table_id}" to give row')
        return super().choose_table_row(table_id, weights)

    def get_player_dice(self, member: Character | None, purpose: str) -> RandomSource:
        if self._is_forcing_horror:
            return self.random_source
        if purpose != _STORY_ROLL_PURPOSE:
            return ManualDiceSource(self._get_die_face, self.random_source)
        dice = _StoryDiceSource(self._get_die_face, self.random_source)
        dice.override_total = self._get_roll_total
        return dice

    def request_decision(self, decision: Decision) -> str:
        answer = self._get_forced_answer(decision)
        if decision.kind == BALK_KIND:
            forced = self.forced_outcomes.pop_outcome("balk")
            answer = forced.value if forced else answer
            self.outcome_log.append(("balk", answer))
        elif decision.kind == CONFRONT_KIND:
            if forced := self.forced_outcomes.peek_outcome("confront"):
                answer = AVOID_OPTION if forced.value == AVOID_OPTION else FACE_OPTION
            if answer == AVOID_OPTION:
                self.forced_outcomes.pop_outcome("confront")
                self.outcome_log.append(("confront", answer))
        return answer

    def _get_forced_answer(self, decision: Decision) -> str:
        """Return the next of `answer` if it fits `decision`, or else the default."""
        default_answer = self.policy.choose_option(decision)
        forced = self.forced_outcomes.peek_outcome("answer")
        if forced and forced.value == DEFERRED_ANSWER:  # recorded at a horror's shared prompt
            self.forced_outcomes.pop_outcome("answer")
            self.outcome_log += [("answer", forced.value), ("non_default_answer", forced.value)]
            self.fork_dice()
            forced = self.forced_outcomes.peek_outcome("answer")
        is_applicable = forced and forced.value in decision.options
        if self._is_forcing_horror and not (is_applicable and decision.kind == "response"):
            return _PassiveContext(self.random_source, self.policy).request_decision(decision)
        answer = str(forced.value) if forced and is_applicable else default_answer
        if is_applicable:
            self.forced_outcomes.pop_outcome("answer")
        self.outcome_log.append(("answer", answer))
        if answer != default_answer:
            self.outcome_log.append(("non_default_answer", answer))
        return answer

    def choose_advice_index(self, weights: list[float]) -> int:
        """Replay the draw that a recorded policy made, if it is the next forced answer."""
        forced = self.forced_outcomes.peek_outcome("answer")
        answers = [f"{ADVICE_PREFIX}{index}" for index in range(len(weights))]
        if not forced or forced.value not in answers:
            return super().choose_advice_index(weights)
        self.forced_outcomes.pop_outcome("answer")
        self.outcome_log += [("answer", forced.value), ("non_default_answer", forced.value)]
        return answers.index(forced.value)

    def resolve_action_check(self, roll_check: Callable[[], str]) -> str:
        forced = self.forced_outcomes.pop_outcome("test", default="success")
        entry_count = len(self.journal)
        result = roll_check() if not forced or self.forced_outcomes.rolls_unforced else ""
        if forced and result != forced.value:
            del self.journal[entry_count:]
            result = forced.value
            self.check_results = [CHECK_RESULT_NAMES.index(result)] * len(self.state.party.members)
            roll_check()  # narrates the test, and assigns its role
            self.check_results = []
        self.outcome_log.append(("test", result))
        return result

    def request_choice(self, prompt: Prompt, recommended_option: str | None = None) -> str:
        if prompt.kind == "choice":
            if self.choice is None:
                raise MenuReached(prompt)
            return self.choice
        names = [option.key for option in prompt.options]
        if self.forced_pick:
            return self.forced_pick.select_name(names)
        forced = self.forced_outcomes.pop_outcome("pick")
        picked_name = match_member_name(forced.value, names) if forced else names[0]
        if forced and not picked_name:
            actual = (
                f"{quote_text(prompt.text)} can be answered only with {format_list(names, 'or')}"
            )
            raise ExpectationError(forced.location, f"to pick {forced.value}", actual)
        self.outcome_log.append(("pick", picked_name))
        return picked_name

    def request_input(
        self, prompt: Prompt, input_exit: InputExit, evaluate_condition: ConditionEvaluator
    ) -> str:
        if self.choice is None:
            raise MenuReached(prompt)
        self.outcome_log.append(("type", (input_exit, find_answer_index(input_exit, self.choice))))
        return self.choice

    def apply_rule(self, rule: Callable[..., T], member: Character, *args: object) -> T:
        rules = self.state.party.rule_set
        if rule is rules.roll_skill_check and self.check_results:
            return self.check_results.pop(0)  # type: ignore[return-value]
        if rule is roll_confrontation:
            return self._resolve_confrontation(member, args)  # type: ignore[return-value]
        if rule is not rules.resolve_horror:
            return super().apply_rule(rule, member, *args)
        if self.forced_outcomes.horror_mode != "rolled":
            return self._apply_rule_with_stream(
                self._find_horror_stream(rule, member, args), rule, member, args
            )
        result = super().apply_rule(rule, member, *args)
        if member.failed_last_horror:
            self.outcome_log.append(("horrors", "failed"))
        return result

    def _resolve_confrontation(self, member: Character, args: Sequence[Any]) -> bool:
        forced = self.forced_outcomes.pop_outcome("confront", default="success")
        if forced and forced.value == AVOID_OPTION:
            raise ExpectationError(
                forced.location, "to avoid it", "a confront step gives no choice"
            )
        is_success = False
        if not forced or self.forced_outcomes.rolls_unforced:
            is_success = super().apply_rule(roll_confrontation, member, *args)
        if forced:
            is_success = forced.value == "success"
        self.outcome_log.append(("confront", "success" if is_success else "failure"))
        return is_success

    def _find_horror_stream(
        self, rule: Callable[..., Any], member: Character, args: Sequence[Any]
    ) -> str:
        """Return the name of a random stream that gives the forced result with the least harm."""
        must_fail = self.forced_outcomes.horror_mode == "failed"
        stream_scores: dict[str, tuple[bool, bool, float]] = {}
        for attempt in range(MAX_STREAM_ATTEMPTS):
            stream_name, member_copy = f"horror {attempt}", deepcopy(member)
            random_source = SeededRandomSource(stream_name)
            _PassiveContext(random_source, self.policy).apply_rule(rule, member_copy, *args)
            stream_scores[stream_name] = (
                member_copy.failed_last_horror == must_fail,
                member_copy.can_act,
                member_copy.composure,
            )
            is_mild = member_copy.can_act and (
                not must_fail or attempt >= MAX_STREAM_ATTEMPTS // 10
            )
            if not random_source.draw_count or (
                is_mild and member_copy.failed_last_horror == must_fail
            ):
                break
        return max(stream_scores, key=stream_scores.__getitem__)

    def _apply_rule_with_stream(
        self, stream_name: str, rule: Callable[..., T], member: Character, args: Sequence[Any]
    ) -> T:
        original_source = self.random_source
        self.random_source, self._is_forcing_horror = _OverridableRandomSource(stream_name), True
        result = super().apply_rule(rule, member, *args)
        self.random_source, self._is_forcing_horror = original_source, False
        return result

    def _get_die_face(self, sides: int) -> int:
        forced = self.forced_outcomes.pop_outcome("dice")
        if forced:
            self.outcome_log.append(("dice", forced.value))
        if not forced or forced.value == "any":
            return self.random_source.roll_die(sides)
        if forced.value > sides:
            raise ExpectationError(
                forced.location, f"a die to show {forced.value}", f"that die is a d{sides}"
            )
        return int(forced.value)

    def _get_roll_total(self, dice: Dice, rolled_value: int) -> int:
        forced = self.forced_outcomes.pop_outcome("roll")
        minimum = len(dice.sides) + dice.bonus
        if forced and not minimum <= forced.value <= dice.maximum:
            actual = f"the roll is {dice}, which gives {minimum} to {dice.maximum}"
            raise ExpectationError(forced.location, f"a roll of {forced.value}", actual)
        total = int(forced.value) if forced else rolled_value
        self.outcome_log.append(("roll", total))
        return total


def match_member_name(query: str, names: Sequence[str]) -> str:
    """Return the only name that `query` matches in whole or in part, or an empty string."""
    substring = strip_accents(normalize_name(query))
    matches = find_matching_names(query, names) or [
        name for name in names if substring in strip_accents(normalize_name(name))
    ]
    return matches[0] if len(matches) == 1 else ""
