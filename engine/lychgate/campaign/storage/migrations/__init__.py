"""Upgrades the parsed JSON of an older save to the current format, one format at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lychgate.campaign.storage.migrations import format_1


class Migration(NamedTuple):
    migrate_save: Callable[[dict[str, Any]], None]  # edits the data in place, to the next format
    restore_key_names: Callable[[str], str]  # rewrites a decoder error with the source's keys


# By source format.
MIGRATIONS = {1: Migration(format_1.migrate_save, format_1.restore_key_names)}


def migrate_save(save: dict[str, Any], target_format: int) -> None:
    """Edit `save` in place until it is in `target_format`.

    Raises:
        ValueError: if there is no migration from its format, or it has a key of a later format.
    """
    while (source_format := save["format"]) < target_format:
        if source_format not in MIGRATIONS:
            raise ValueError(f"format={source_format} is not a released save format")
        MIGRATIONS[source_format].migrate_save(save)
        save["format"] = source_format + 1


def restore_key_names(message: str, source_format: int) -> str:
    """Rewrite `message`, an error about migrated data, to use the keys of `source_format`."""
    for version in sorted(MIGRATIONS, reverse=True):
        if version >= source_format:
            message = MIGRATIONS[version].restore_key_names(message)
    return message
