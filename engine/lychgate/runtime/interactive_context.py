"""The `RuleContext` of a played game: narrates events, and suspends a step for player input.

A step that needs an answer raises `InputRequired`. `Game` then runs it again from its checkpoint
with the answers recorded so far, so rules need no continuations.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from lychgate.dice.random_source import ManualDiceSource, RandomSource, SeededRandomSource
from lychgate.rule_sets.registry import get_decision_types
from lychgate.rules.character import Character
from lychgate.rules.combat import CombatResult
from lychgate.rules.combat.order_menu import FightDecision
from lychgate.rules.context import RuleContext, WitnessResolver
from lychgate.rules.decisions import COMBAT_ROUND_KIND, Decision, DecisionPolicy
from lychgate.rules.types import Horror
from lychgate.runtime.autoplay import Autoplay, draw_index_by_weight
from lychgate.runtime.default_answers import get_decision_policy
from lychgate.runtime.fight_prompt import add_fight_details, is_final_order
from lychgate.runtime.journal import AUTO_ROLL_ANSWER, JournalEntry, Prompt, PromptOption
from lychgate.runtime.message_catalog import format_message
from lychgate.runtime.narration import Narrator
from lychgate.runtime.state import GameState, Settings
from lychgate.runtime.state_machine import ConditionEvaluator
from lychgate.runtime.typed_input import get_wrong_answer
from lychgate.scenario.model import InputExit
from lychgate.text_format import capitalize_first

SET_DEFAULT_ANSWER = "from now on"
ADVICE_PREFIX = "advice:"  # of a logged draw of `choose_advice_index`
# Recorded for a decision that is left for a horror's shared prompt, and logged before its answer.
DEFERRED_ANSWER = "deferred"
RecordedAnswers = list[tuple[str, str]]  # (prompt id, answer)


class InputRequired(Exception):  # noqa: N818 (control flow, not an error)
    """Suspends the current step until `prompt` is answered."""

    def __init__(self, prompt_id: str, prompt: Prompt) -> None:
        self.prompt_id = prompt_id
        self.prompt = prompt


class ReplayMismatchError(Exception):
    """The recorded answers belong to a step that has since been edited."""


def get_prompt_id(decision: Decision) -> str:
    return f"{decision.kind} {decision.member.name}" if decision.member else decision.kind


class InteractiveContext(RuleContext):
    keeps_first_roll = False
    describes_options = True  # False omits the odds and roller of a test from menu options
    forced_combat_result: CombatResult = ""  # set by a playthrough, to end a fight at once
    # Set by a playthrough, in place of a round: (index of a fight's action, member who takes it).
    forced_fight_action: tuple[int, Character] | None = None
    # Identifies the fight's list of actions. Orders name an action by index, so an edit to the
    # list must invalidate the recorded answers of the round.
    fight_action_digest = ""
    locked_fight_actions: tuple[PromptOption, ...] = ()  # shown with the current round's prompt
    # By option key: an effect that the rule set does not know of, to append to the option's label.
    option_effects: Mapping[str, str] = {}
    random_source: SeededRandomSource

    def __init__(
        self,
        state: GameState,
        journal: list[JournalEntry],
        settings: Settings,
        recorded_answers: RecordedAnswers,
        autoplay: Autoplay | None = None,
        narrator: Narrator | None = None,
    ) -> None:
        super().__init__(
            SeededRandomSource(f"{state.seed} dice", state.dice_draw_count), DecisionPolicy()
        )
        self.state = state
        self.journal = journal
        self.narrator = narrator or Narrator(state, journal)
        self.settings = settings
        self.autoplay = autoplay
        self._recorded_answers = recorded_answers
        self._replay_index = 0
        self._dice_fork: tuple[SeededRandomSource, str, int] | None = None  # the position to rejoin

    @property
    def shows_symptoms(self) -> bool:
        """Whether a person answers the menus, so that symptoms may change how they are shown."""
        return False

    def discard_logged_answer(self) -> None:
        """Keep the latest answer out of a recording, because the story did not act on it."""

    def save_random_state(self) -> None:
        """Store the dice stream's draw count in `state`. Call it after each completed step."""
        self.state.dice_draw_count = self.random_source.draw_count

    def emit_event(
        self, event: str, member: Character | None = None, /, **text_values: object
    ) -> None:
        self.narrator.narrate_event(event, member, text_values)

    def resolve_witnesses(
        self, resolve: WitnessResolver, witnesses: Sequence[Character], horror: Horror
    ) -> None:
        with self.narrator.group_events(horror):
            self._run_witness_resolver(resolve, witnesses)

    def fork_dice(self) -> None:
        """Draw the current witness's remaining dice from a new stream. This takes one draw."""
        source = self.random_source
        self._dice_fork = self._dice_fork or (source, source.stream_name, source.draw_count + 1)
        source.stream_name, source.draw_count = f"{source.stream_name} {source.draw_count}", 0

    def get_player_dice(self, member: Character | None, purpose: str) -> RandomSource:
        if self.autoplay or not self.settings.manual_dice:
            return self.random_source
        label = capitalize_first(f"{member.name}, {purpose}" if member else purpose)
        return ManualDiceSource(partial(self._read_die, label, []), self.random_source)

    def choose_table_row(self, table_id: str, weights: list[int]) -> int:
        """Return the index of a row of the scenario's table `table_id`, drawn by `weights`."""
        return self.random_source.draw_weighted_index(weights)

    def resolve_action_check(self, roll_check: Callable[[], str]) -> str:
        """Return the result of the `test` of a fight's action. A playthrough may force it."""
        return roll_check()

    def get_player_policy(self) -> DecisionPolicy:
        """Return the policy of the autoplay, or else of the player's default answers."""
        if self.autoplay:
            return self.autoplay.decision_policy
        return get_decision_policy(self.settings.default_answers)

    def request_decision(self, decision: Decision) -> str:
        if self.autoplay:
            return self.autoplay.decision_policy.choose_option(decision)
        if decision.member and decision.member.retainer:
            return self.policy.choose_option(decision)
        if effects := self.option_effects:
            options = {
                key: f"{label}; {effects[key]}" if key in effects else label
                for key, label in decision.options.items()
            }
            decision = replace(decision, options=options)
        answer = self._ask_player(decision)
        if is_final_order(decision.kind, answer):
            self.journal.append(JournalEntry("choice", decision.options[answer]))
        return answer

    def request_choice(self, prompt: Prompt, recommended_option: str | None = None) -> str:
        """Return the answer to a menu or a `pick`. Rules use `request_decision` instead."""
        if not self.autoplay:
            return self._resolve_answer(prompt.kind, prompt)
        random_source = self._create_policy_source()
        answer = recommended_option or self.autoplay.choose_option(
            prompt.list_open_options(), random_source
        )
        self.state.policy_draw_count = random_source.draw_count
        return answer

    def request_input(
        self, prompt: Prompt, input_exit: InputExit, evaluate_condition: ConditionEvaluator
    ) -> str:
        """Return the text typed at `input_exit`. A policy types a known answer if there is one."""
        if not self.autoplay:
            return self._resolve_answer(prompt.kind, prompt)
        known_phrases = [
            answer.phrases[0] for answer in input_exit.answers if evaluate_condition(answer.known)
        ]
        random_source = self._create_policy_source()
        text = random_source.choose_item(known_phrases or [get_wrong_answer(input_exit)])
        self.state.policy_draw_count = random_source.draw_count
        return text

    def choose_advice_index(self, weights: list[float]) -> int:
        """Return an index drawn by `weights` for a policy, or that of the highest for a player."""
        if not self.autoplay:
            return weights.index(max(weights))
        random_source = self._create_policy_source()
        index = draw_index_by_weight(weights, random_source)
        self.state.policy_draw_count = random_source.draw_count
        return index

    def _run_witness_resolver(
        self, resolve: WitnessResolver, witnesses: Sequence[Character]
    ) -> None:
        for member in witnesses:
            resolve(member)
            self._join_dice()

    def _join_dice(self) -> None:
        if self._dice_fork:
            source, stream_name, draw_count = self._dice_fork
            source.stream_name, source.draw_count = stream_name, draw_count
            self._dice_fork = None

    def _ask_player(self, decision: Decision) -> str:
        return self._prompt_for_decision(decision, self._get_default_answer(decision))

    def _get_default_answer(self, decision: Decision) -> str | None:
        strategy = self.get_player_policy().strategies.get(decision.kind)
        return strategy.choose_option(decision) if strategy else None

    def _prompt_for_decision(self, decision: Decision, default_answer: str | None) -> str:
        prompt_id, prompt = get_prompt_id(decision), self._build_decision_prompt(decision)
        if decision.kind == COMBAT_ROUND_KIND:
            prompt_id += self.fight_action_digest
        answer = self._resolve_answer(prompt_id, prompt, default_answer)
        return decision.recommended_option if answer == SET_DEFAULT_ANSWER else answer

    def _build_decision_prompt(self, decision: Decision) -> Prompt:
        kind = decision.kind
        options = [
            PromptOption(key, label, "", *decision.odds.get(key, ()))
            for key, label in decision.options.items()
        ]
        if decision_type := get_decision_types().get(kind):
            strategy_label = decision_type.default_strategy.label
            options.append(PromptOption(SET_DEFAULT_ANSWER, f"From now on, {strategy_label}"))
        if kind == COMBAT_ROUND_KIND:
            options += self.locked_fight_actions
        prompt = Prompt(
            kind,
            format_message(decision.text, decision.member, decision.text_values),
            tuple(options),
        )
        if isinstance(decision, FightDecision):
            return add_fight_details(prompt, decision, self.state.party.rules)
        return prompt

    def _create_policy_source(self) -> SeededRandomSource:
        return SeededRandomSource(f"{self.state.seed} policy", self.state.policy_draw_count)

    def _read_die(self, label: str, rolled_sides: list[int], sides: int) -> int:
        """Prompt for a manual roll. `rolled_sides` lists the earlier dice of the same roll."""
        article = "another" if sides in rolled_sides else "a"
        prompt = Prompt("die", f"{label}: roll {article} d{sides}.", die_sides=sides)
        rolled_sides.append(sides)
        answer = self._resolve_answer(f"d{sides}", prompt)
        return self.random_source.roll_die(sides) if answer == AUTO_ROLL_ANSWER else int(answer)

    def _resolve_answer(
        self, prompt_id: str, prompt: Prompt, default_answer: str | None = None
    ) -> str:
        """Return the next recorded answer, or record `default_answer`, or raise InputRequired."""
        if self._replay_index == len(self._recorded_answers):
            if default_answer is None:
                detail = prompt.detail or self.narrator.get_pending_detail()
                raise InputRequired(prompt_id, replace(prompt, detail=detail))
            self._recorded_answers.append((prompt_id, default_answer))
        recorded_prompt_id, answer = self._recorded_answers[self._replay_index]
        if recorded_prompt_id != prompt_id or not prompt.accepts_answer(answer):
            raise ReplayMismatchError
        self._replay_index += 1
        return answer


class LoggedAnswer(NamedTuple):
    chapter: int
    kind: str  # `Prompt.kind`
    answer: str


class LoggingContext(InteractiveContext):
    """Appends each answer of a run to `decisions`, from which `--record` writes a playthrough."""

    logged_answers: list[LoggedAnswer]

    @property
    def shows_symptoms(self) -> bool:
        return not self.autoplay

    def discard_logged_answer(self) -> None:
        self.logged_answers.pop()

    def request_decision(self, decision: Decision) -> str:
        return self._log_answer(decision.kind, super().request_decision(decision))

    def request_choice(self, prompt: Prompt, recommended_option: str | None = None) -> str:
        return self._log_answer(prompt.kind, super().request_choice(prompt, recommended_option))

    def request_input(
        self, prompt: Prompt, input_exit: InputExit, evaluate_condition: ConditionEvaluator
    ) -> str:
        text = super().request_input(prompt, input_exit, evaluate_condition)
        return self._log_answer(prompt.kind, text)

    def choose_advice_index(self, weights: list[float]) -> int:
        index = super().choose_advice_index(weights)
        if self.autoplay:
            self._log_answer("advice", f"{ADVICE_PREFIX}{index}")
        return index

    def _resolve_answer(
        self, prompt_id: str, prompt: Prompt, default_answer: str | None = None
    ) -> str:
        answer = super()._resolve_answer(prompt_id, prompt, default_answer)
        return self._log_answer(prompt.kind, answer) if prompt.die_sides else answer

    def _log_answer(self, kind: str, answer: str) -> str:
        if not self.state.downtime:
            self.logged_answers.append(LoggedAnswer(self.state.chapter, kind, answer))
        return answer
