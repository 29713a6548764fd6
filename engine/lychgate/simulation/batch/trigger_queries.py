"""Finds each character's deepest trigger with one small table for each theme.

`Character.deepest_theme` iterates over a dict, so tracing it would give every trigger rule a row
for each combination of triggers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lychgate.rules.triggers import get_depth
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.outcome_tables.arrays import Array, group_by_label

# Stands for the deepest theme of a member who has no trigger. No scenario can name it.
NO_THEME = "\0"
# The character queries that consider every trigger when they are given no theme.
THEMELESS_QUERIES = ("triggered", "faced", "depth", "theme", "cause", "place")


def list_possible_themes(characters: CharacterBatch) -> list[str]:
    """Return, sorted, each theme on which any character has had a trigger."""
    table_cache = characters.table_cache
    bit_fields = table_cache.layout.allocated_fields.get("trigger_depths", ())
    themes = {str(bit_field.key) for bit_field in bit_fields}
    for member in table_cache.party.members:
        themes.update(member.trigger_depths, member.faced_themes)
    return sorted(themes)


def group_by_deepest_theme(characters: CharacterBatch, indexes: Array) -> list[tuple[str, Array]]:
    """Group the positions in `indexes` by the deepest theme of that character, or NO_THEME."""
    if not len(indexes):
        return []
    themes = [NO_THEME, *list_possible_themes(characters)]
    depths = np.array([characters.query_characters(indexes, get_depth, key) for key in themes])
    groups = group_by_label(np.arange(len(indexes)), depths.argmax(axis=0), len(themes))
    return [(themes[label], positions) for label, positions in groups]


def query_without_theme(
    characters: CharacterBatch, indexes: Array, name: str, query: Callable[..., Any], *args: object
) -> Array:
    """Evaluate the query `name` of THEMELESS_QUERIES, as `query(member, *args, theme)`."""
    if name in ("triggered", "faced"):
        themes = [NO_THEME, *list_possible_themes(characters)]
        results = [characters.query_characters(indexes, query, *args, key) for key in themes]
        return np.asarray(np.any(results, axis=0))
    values = np.empty(len(indexes), np.int64 if name == "depth" else object)
    for theme, positions in group_by_deepest_theme(characters, indexes):
        if name == "theme":
            values[positions] = "" if theme == NO_THEME else theme
        else:
            group = indexes.take(positions)
            values[positions] = characters.query_characters(group, query, *args, theme)
    return values
