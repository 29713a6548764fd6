"""Converts between the `triggers` of a party file and the trigger fields of a `Character`."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from lychgate.rules.character import Character
from lychgate.rules.themes import MAX_TRIGGER_DEPTH, THEMES, normalize_theme
from lychgate.text_format import find_closest_match
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation


class TriggerEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """A theme that the member cannot meet calmly, and why."""

    theme: str
    cause: Annotated[str, Meta(description="What their flashbacks name.")]
    depth: Annotated[int, Meta(ge=1, le=MAX_TRIGGER_DEPTH, description="From 1 to 3.")] = 1
    place: Annotated[str, Meta(description="Where it happened, such as Tannitz.")] = ""


TriggerList = Annotated[
    list[TriggerEntry],
    Meta(
        description="Each has a theme, a cause and a depth.",
        extra={"choices": THEMES, "new_item": {"cause": "An old memory"}},
    ),
]


def list_trigger_entries(member: Character) -> list[TriggerEntry]:
    """Omit the triggers that have been faced down to depth 0."""
    causes, places = member.trigger_causes, member.trigger_places
    return [
        TriggerEntry(theme, causes.get(theme, ""), depth, places.get(theme, ""))
        for theme, depth in member.trigger_depths.items()
        if depth
    ]


def build_trigger_fields(entries: Iterable[TriggerEntry]) -> dict[str, dict[str, Any]]:
    """Return the values of the `Character` fields that hold `entries`, by field name."""
    by_theme = {normalize_theme(entry.theme): entry for entry in entries}.items()
    return {
        "trigger_depths": {theme: entry.depth for theme, entry in by_theme},
        "trigger_causes": {theme: " ".join(entry.cause.split()) for theme, entry in by_theme},
        "trigger_places": {theme: " ".join(entry.place.split()) for theme, entry in by_theme},
    }


def check_trigger_entries(
    entries: Sequence[TriggerEntry], location: SourceLocation, own_themes: Sequence[str] = ()
) -> None:
    """Report blank values, repeated themes, and near misses of THEMES that are not `own_themes`."""
    first_indexes: dict[str, int] = {}
    for index, entry in enumerate(entries):
        theme, theme_location = normalize_theme(entry.theme), location / index / "theme"
        for key in ("theme", "cause"):
            if not getattr(entry, key).strip():
                cause = f'"{key}" is empty'
                (location / index / key).report_diagnostic(descriptors.BAD_VALUE, cause=cause)
        if (first_index := first_indexes.setdefault(theme, index)) < index:
            line = location.document.get_line_number((*location.path, first_index, "theme"))
            theme_location.report_diagnostic(
                descriptors.DUPLICATE, kind="trigger", name=quote_text(theme), first=f"line {line}"
            )
        # A trigger with a place may have come from play, where a story can name any theme.
        elif not (entry.place or theme in (*THEMES, *own_themes)) and (
            intended := find_closest_match(theme, THEMES)
        ):
            cause = f'the theme {quote_text(theme)} is a near miss of "{intended}"'
            fix = f'Write "{intended}". For a theme of your own, add the place that it is from.'
            theme_location.report_diagnostic(descriptors.BAD_VALUE, cause=cause, fix=fix)
