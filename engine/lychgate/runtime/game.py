"""Runs interpreter steps until one needs input, with a checkpoint for each step and an undo
stack.

A suspended step is resumed by decoding its checkpoint and replaying the recorded answers.
`campaign.session.Session` owns the `Game` and saves its checkpoint.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from lychgate.rule_sets.registry import get_decision_types
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.horror_decisions import HorrorPromptContext
from lychgate.runtime.interactive_context import (
    SET_DEFAULT_ANSWER,
    InputRequired,
    InteractiveContext,
    LoggedAnswer,
    RecordedAnswers,
    ReplayMismatchError,
)
from lychgate.runtime.journal import INPUT_PROMPT_KIND, JournalEntry, Prompt
from lychgate.runtime.state import (
    GameState,
    ScenarioRuntimeError,
    Settings,
    decode_state,
    encode_state,
)
from lychgate.runtime.typed_input import sanitize_input

MAX_UNDO_DEPTH = 500


class Checkpoint(NamedTuple):
    """The encoded state before the current step, and the answers given during that step."""

    state: bytes
    entry_count: int
    recorded_answers: RecordedAnswers
    decision_count: int = 0  # the length of `Game.decisions` at this checkpoint


class Game:
    """`state` and `journal` show the game as it stands at `prompt`, which may be in mid-step."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        journal: list[JournalEntry],
        settings: Settings,
        step: Callable[[InteractiveContext], None],
        autoplay: Autoplay | None = None,
    ) -> None:
        self.checkpoint = checkpoint
        self.journal = journal
        self.settings = settings
        self.execute_step = step
        self.autoplay = autoplay
        self.state: GameState = decode_state(checkpoint.state)
        self.prompt: Prompt | None = None
        self.rolled_back_entries: list[JournalEntry] = []  # discarded by the last runtime error
        self.logged_answers: list[LoggedAnswer] = []  # since construction, excluding undone answers
        self._prompt_id = ""
        # Advancing from this checkpoint repeats the text that led to `prompt`.
        self.replay_checkpoint: Checkpoint | None = None
        self._undo_stack: deque[tuple[Checkpoint, dict[str, str], Checkpoint | None]] = deque(
            maxlen=MAX_UNDO_DEPTH
        )

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack) and not self.settings.ironman

    def submit_answer(self, key: str) -> None:
        """Answer `prompt` and run to the next. On ScenarioRuntimeError, roll back and re-raise."""
        if not self.prompt or not self.prompt.accepts_answer(key):
            raise ValueError(f"key={key!r} is not an answer to prompt={self.prompt!r}")
        previous_checkpoint = self.checkpoint
        self._undo_stack.append(
            (previous_checkpoint, dict(self.settings.default_answers), self.replay_checkpoint)
        )
        if self.prompt.kind == INPUT_PROMPT_KIND:
            key = sanitize_input(key)
        elif key == SET_DEFAULT_ANSWER and self.prompt.kind in get_decision_types():
            strategy = get_decision_types()[self.prompt.kind].default_strategy
            self.settings.default_answers[self.prompt.kind] = strategy.name
        self.checkpoint = previous_checkpoint._replace(
            recorded_answers=[*previous_checkpoint.recorded_answers, (self._prompt_id, key)]
        )
        self.replay_checkpoint = self.checkpoint
        try:
            self.run_until_prompt()
        except ScenarioRuntimeError:
            self._pop_undo_stack()
            raise

    def undo_answer(self) -> None:
        if self.can_undo:
            self._pop_undo_stack()

    def clear_undo_history(self) -> None:
        self._undo_stack.clear()

    def edit_state(self, change: Callable[[GameState, list[JournalEntry]], None]) -> None:
        """Apply `change` to the checkpoint's state. Call `run_until_prompt` afterwards."""
        state = self._restore_checkpoint()
        change(state, self.journal)
        self.checkpoint = self.checkpoint._replace(
            state=encode_state(state), entry_count=len(self.journal)
        )

    def run_until_prompt(self) -> None:
        """Run from the checkpoint until a step needs an answer, or the stage ends.

        On ScenarioRuntimeError, roll back every step: a loop may have harmed the party many times.
        """
        previous_checkpoint, entry_count = self.checkpoint, len(self.journal)
        self.state, self.prompt = self._restore_checkpoint(), None
        try:
            self._execute_steps()
        except ScenarioRuntimeError:
            self.rolled_back_entries = self.journal[entry_count:]
            self.checkpoint = previous_checkpoint
            self.state = self._restore_checkpoint()
            raise

    def _execute_steps(self) -> None:
        while self.state.stage in ("choosing", "run", "downtime"):
            recorded_answers = list(self.checkpoint.recorded_answers)
            context = HorrorPromptContext(
                self.state, self.journal, self.settings, recorded_answers, self.autoplay
            )
            context.logged_answers = self.logged_answers
            try:
                self.execute_step(context)
            except InputRequired as request:
                self.checkpoint = self.checkpoint._replace(recorded_answers=recorded_answers)
                self._prompt_id, self.prompt = request.prompt_id, request.prompt
                return
            except ReplayMismatchError:
                self.checkpoint = self.checkpoint._replace(recorded_answers=[])
                self.state = self._restore_checkpoint()
            else:
                context.save_random_state()
                self.checkpoint = Checkpoint(
                    encode_state(self.state), len(self.journal), [], len(self.logged_answers)
                )

    def _restore_checkpoint(self) -> GameState:
        """Truncate the journal and the decision log to the checkpoint, and decode its state."""
        del self.journal[self.checkpoint.entry_count :]
        del self.logged_answers[self.checkpoint.decision_count :]
        return decode_state(self.checkpoint.state)

    def _pop_undo_stack(self) -> None:
        self.checkpoint, self.settings.default_answers, self.replay_checkpoint = (
            self._undo_stack.pop()
        )
        self.run_until_prompt()
