"""Plays one whole run with an `Autoplay`, without saves or undo. Used by the seed search."""

from collections import Counter
from typing import NamedTuple

from lychgate.party.model import Party
from lychgate.rules.character import Character
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.interpreter import Interpreter, create_run
from lychgate.runtime.journal import JournalEntry, Prompt
from lychgate.runtime.silent_narrator import SilentNarrator
from lychgate.runtime.state import GameState, ScenarioRuntimeError, Settings


class HeadlessResult(NamedTuple):
    state: GameState
    journal: list[JournalEntry]
    metrics: Counter[tuple[str, str]]  # by (member name, metric name)
    runtime_error: str  # empty if the run reached an ending
    step_count: int


class OptionLimitError(Exception):
    """The menus of one run have listed more than `max_option_count` options in total."""


class _MetricsContext(InteractiveContext):
    metrics: Counter[tuple[str, str]]
    option_count = 0

    def request_choice(self, prompt: Prompt, recommended_option: str | None = None) -> str:
        self.option_count += len(prompt.options)
        return super().request_choice(prompt, recommended_option)

    def record_metric(self, member: Character, metric: str, amount: int = 1) -> None:
        self.metrics[member.name, metric] += amount


def play_headless(
    interpreter: Interpreter,
    party: Party,
    seed: int,
    autoplay: Autoplay,
    start: str = "",
    max_option_count: int | None = None,
    is_silent: bool = False,
) -> HeadlessResult:
    """Play the run that `lychgate play --seed SEED --policy ...` shows for a new game.

    With `is_silent`, the journal omits the narration of rule events.
    """
    run = create_run(interpreter.scenario, start, party.items)
    state = GameState(seed, party.copy_for_new_run(), run)
    journal: list[JournalEntry] = []
    metrics: Counter[tuple[str, str]] = Counter()
    settings, option_count, step_count = Settings(), 0, 0
    narrator = SilentNarrator(state) if is_silent else None
    try:
        while state.stage == "run":
            context = _MetricsContext(state, journal, settings, [], autoplay, narrator)
            context.describes_options = autoplay.uses_success_probability
            context.metrics = metrics
            step_count += 1
            interpreter(context)
            context.save_random_state()
            option_count += context.option_count
            if max_option_count is not None and option_count > max_option_count:
                raise OptionLimitError
    except ScenarioRuntimeError as error:
        return HeadlessResult(state, journal, metrics, str(error), step_count)
    return HeadlessResult(state, journal, metrics, "", step_count)
