"""Regenerates the text since the last answer under an edited scenario."""

from copy import deepcopy

from lychgate.runtime.game import Game
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.reconciliation import reconcile_run
from lychgate.runtime.state import GameState, RunState, ScenarioRuntimeError
from lychgate.scenario.model import Scenario

_AUTHORED_KINDS = ("heading", "prose", "choice", "horror")


def replay_text(game: Game, scenario: Scenario, run: RunState) -> tuple[list[JournalEntry], bool]:
    """Replay the last answer on a copy of `game`, whose `step` must already run `scenario`.

    Returns the entries, and whether they include the text of `run.scene`. There are no entries
    if the replay does not arrive where `run` is.
    """
    if not game.replay_checkpoint:
        return [], False
    checkpoint = game.replay_checkpoint._replace(entry_count=0, decision_count=0)
    replay = Game(checkpoint, [], deepcopy(game.settings), game.execute_step, game.autoplay)
    scenes_entered_before = replay.state.run.scenes_entered

    def reconcile_state(state: GameState, journal: list[JournalEntry]) -> None:
        reconcile_run(state.run, scenario)

    replay.edit_state(reconcile_state)
    try:
        replay.run_until_prompt()
    except ScenarioRuntimeError:
        return [], False
    replayed_run = replay.state.run
    if (replayed_run.scene, replayed_run.choices_made) != (run.scene, run.choices_made):
        return [], False
    # Only the text is copied: a repeated mark or hallucination would count twice in the history.
    entries = [
        JournalEntry(
            entry.kind, entry.text, entry.emphasis, style=entry.style, keeps_lines=entry.keeps_lines
        )
        for entry in replay.journal[: replay.checkpoint.entry_count]
        if entry.kind in _AUTHORED_KINDS and not entry.is_hallucination
    ]
    is_new_scene = replayed_run.scenes_entered > scenes_entered_before
    is_generated_scene = run.scene != run.written_scene  # its entry is not counted
    return entries, is_new_scene or is_generated_scene
