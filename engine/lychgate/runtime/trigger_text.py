"""Narrates the events of `rules/narration/triggers.toml` that name a trigger's cause."""

from collections.abc import Sequence

from lychgate.rules.character import Character
from lychgate.rules.themes import THEMES
from lychgate.rules.triggers import get_depth
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.message_catalog import format_message
from lychgate.scenario.model import Scenario
from lychgate.text_format import format_list

MemberTheme = tuple[Character, str]
# By event: the key in the `narration` of a `[[theme]]`.
_NARRATION_KEYS = {
    "trigger_flashback": "flashback",
    "trigger_balks": "balks",
    "trigger_faced": "faces",
}


def describe_memory(member: Character, theme: str) -> str:
    """Return the cause of a trigger as a noun phrase, with its place unless that is this run's."""
    cause, place = member.trigger_causes.get(theme, ""), member.trigger_places.get(theme, "")
    if not cause or cause in member.list_forgotten_causes():
        return format_message("something that {they} cannot remember", member, {})
    phrase = f'"{cause.rstrip(".")}"'
    return f"{phrase}, from {place}" if place and place != member.current_place else phrase


def emit_trigger_event(
    event: str, pairs: Sequence[MemberTheme], context: InteractiveContext, scenario: Scenario
) -> None:
    """Narrate `event` in one entry: a line for the first pair, and the causes of the others."""
    if not pairs:
        return
    (member, theme), journal = pairs[0], context.journal
    text_values = {
        "theme": theme,
        "memory": describe_memory(member, theme),
        "cause": member.trigger_causes.get(theme, ""),
        "triggers": "; ".join(_describe_trigger(*pair, len(pairs) > 1) for pair in pairs),
    }
    variety = theme if theme in THEMES else "other"
    # The themes' flashbacks speak of long habit, which is false of a trigger from this story.
    if event == "trigger_flashback" and member.trigger_places.get(theme) == member.current_place:
        variety = "recent"
    entry_count = len(journal)
    context.emit_event(event, member, variety=variety, **text_values)
    if len(journal) == entry_count:  # the narrator is silent
        return
    if lines := dict(scenario.theme_narration.get(theme, ())).get(_NARRATION_KEYS.get(event, "")):
        line = lines[context.narrator.draw_variant_index(f"{event} {theme}", len(lines))]
        journal[-1].text = format_message(line, member, text_values)
    journal[-1].text = " ".join([journal[-1].text, *_list_other_causes(pairs)])


def _describe_trigger(member: Character, theme: str, has_name: bool) -> str:
    depth = get_depth(member, theme)
    text = f"{theme}, depth {depth}" if depth else f"{theme}, overcome"
    return f"{member.name}: {text}" if has_name else text


def _list_other_causes(pairs: Sequence[MemberTheme]) -> list[str]:
    """Return a sentence for each memory in `pairs`, without the first pair."""
    names_by_memory: dict[str, dict[str, None]] = {}
    for member, theme in pairs:
        names_by_memory.setdefault(describe_memory(member, theme), {})[member.name] = None
    first_names, *_ = names_by_memory.values()
    sentences = []
    if sharing_names := list(first_names)[1:]:
        sentences.append(f"It is the same for {format_list(sharing_names)}.")
    seen_names = set(first_names)
    for memory, names in list(names_by_memory.items())[1:]:
        verb = "is also" if seen_names.issuperset(names) else "is"
        sentences.append(f"For {format_list(list(names))} it {verb} {memory}.")
        seen_names.update(names)
    return sentences
