"""Selects the template that narrates an event: a story's own line, a generated line, or the fact.

A generated line is used once in a save, and a story's own line once in a run.
"""

from collections.abc import Mapping, Sequence
from zlib import crc32

from lychgate.dice.random_source import SeededRandomSource
from lychgate.runtime.message_catalog import EventMessages
from lychgate.runtime.state import GameState

TemplatePools = dict[str, tuple[str, ...]]  # by the key in `GameState.used_line_indexes`


def get_template_pools(
    catalog: Mapping[str, EventMessages], event: str, tags: Sequence[str]
) -> TemplatePools:
    """Return the non-empty pools of `event` and of its slot, in the order of `tags`.

    The untagged pools come last.
    """
    names = [name for name in (event, catalog[event].slot) if name in catalog]
    pools = {f"{name} {tag}": catalog[name].variety.get(tag, ()) for tag in tags for name in names}
    pools |= {name: catalog[name].lines for name in names}
    return {key: lines for key, lines in pools.items() if lines}


def list_unused_indexes(state: GameState, key: str, lines: Sequence[str]) -> list[int]:
    used_indexes = state.used_line_indexes.get(key, ())
    return [index for index in range(len(lines)) if index not in used_indexes]


def draw_unused_line(state: GameState, pools: TemplatePools) -> str:
    """Return a random unused line of the first pool that has one, or else ""."""
    for key, lines in pools.items():
        if indexes := list_unused_indexes(state, key, lines):
            index = SeededRandomSource(f"{state.seed} words {key}", len(indexes)).choose_item(
                indexes
            )
            state.used_line_indexes.setdefault(key, []).append(index)
            return lines[index]
    return ""


def draw_repeated_line(state: GameState, pools: TemplatePools) -> str:
    """Return the least recently used line of the first pool. Every line must have been used."""
    key, lines = next(iter(pools.items()))
    indexes = [index for index in state.used_line_indexes[key] if index < len(lines)]
    state.used_line_indexes[key] = [*indexes[1:], indexes[0]]
    return lines[indexes[0]]


def has_story_line(state: GameState, lines: Sequence[str]) -> bool:
    return state.narration_use_counts.get(_get_story_key(lines), 0) < len(lines)


def take_story_line(state: GameState, lines: Sequence[str]) -> str:
    """Return the next of a story's own `lines` in this run, or "" after the last."""
    if not has_story_line(state, lines):
        return ""
    key = _get_story_key(lines)
    use_count = state.narration_use_counts.get(key, 0)
    state.narration_use_counts[key] = use_count + 1
    return lines[use_count]


def _get_story_key(lines: Sequence[str]) -> str:
    return f"narration {crc32(repr(lines).encode()):08x}"
