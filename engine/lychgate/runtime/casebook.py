"""Builds the casebook: the items that a run holds, with their names, counts and current text."""

from msgspec.structs import replace

from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.journal import CasebookEntry, JournalEntry
from lychgate.runtime.state import GameState, RunState, Settings
from lychgate.runtime.symptoms import get_blanking_episode
from lychgate.scenario.model import Item, Scenario, Text


def build_casebook(state: GameState, scenario: Scenario) -> list[CasebookEntry]:
    """Return an entry for each held item, in order of acquisition. `state` is not modified."""
    return [
        CasebookEntry(item.id, item.name, item.kind, count, _render_item(item, state))
        for item, count in list_held_items(state.run, scenario)
    ]


def list_held_items(run: RunState, scenario: Scenario) -> list[tuple[Item, int]]:
    return [
        (scenario.items.get(item_id) or Item(item_id, item_id), count)
        for item_id, count in run.get_item_counts().items()
    ]


def format_item_label(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count:,}"


def _render_item(item: Item, state: GameState) -> list[JournalEntry]:
    episode = get_blanking_episode(state.run)
    if not episode or episode.item_id != item.id:
        return _render_text(item.text, state)
    text = (
        f"{episode.member_name} had the keeping of this, and it is gone ({episode.source}). "
        "Go over it again together, or wait for it to come back."
    )
    return [JournalEntry("note", text)]


def _render_text(text: Text, state: GameState) -> list[JournalEntry]:
    if not text:
        return []
    # Variation advances the copied counters, and the context's draw count is discarded.
    state_copy = replace(state, narration_use_counts=dict(state.narration_use_counts))
    entries: list[JournalEntry] = []
    ExpressionEvaluator(InteractiveContext(state_copy, entries, Settings(), [])).emit_text(text)
    return [entry for entry in entries if entry.kind != "pause"]
