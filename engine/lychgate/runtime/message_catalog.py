"""Loads a rule set's narration.toml and help.toml, and fills in narration templates."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import tomli
from msgspec import Struct

from lychgate import rules
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import PRONOUN_FORMS, Character
from lychgate.rules.combat import FoeState
from lychgate.rules.grammar import format_possessive, is_plural_name
from lychgate.rules.types import Foe
from lychgate.runtime.journal import EntryKind
from lychgate.text_format import capitalize_first

T = TypeVar("T")

_SENTENCE_INITIAL_NAME = re.compile(r"""((?:^|[.?!]"? )["'‘“]?\{)(name|seer|foe|attack)(?=\})""")


class EventMessages(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of narration.toml. With no text, its `detail` joins the next entry's."""

    fact: str = ""  # the plain statement, shown when no unused line fits
    lines: tuple[str, ...] = ()  # each is shown once in a save; they repeat only with no `fact`
    # Lines that take precedence, by the event's `variety`, then a theme, the fear, the foe's body.
    variety: dict[str, tuple[str, ...]] = {}
    # A key of a story's `narration`, such as "foe.hits", whose lines replace these. A table with
    # that name holds more lines.
    slot: str = ""
    # In one horror or test, the events of a group share an entry. If they differ, it has the text
    # of the table with this name.
    group: str = ""
    fixed: bool = False  # the member's name selects the variety
    kind: EntryKind = "check"
    result: str = ""
    fact_result: str | None = None  # replaces `result` after the fact
    detail: str = ""
    tone: Literal["", "good", "bad", "grave"] = ""
    topic: str = ""
    mark: str = ""
    # "keep" stores the current cause for the member; "recall" gives it to a delayed mark.
    cause: Literal["", "keep", "recall"] = ""
    false: bool = False  # the entry is a hallucination


class HelpTopic(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    text: str


@cache
def load_message_catalog(rule_set: str) -> dict[str, EventMessages]:
    return _load_merged_toml(rule_set, "narration.toml", dict[str, EventMessages])


@cache
def load_help_topics(rule_set: str) -> dict[str, HelpTopic]:
    return _load_merged_toml(rule_set, "help.toml", dict[str, HelpTopic])


def _load_merged_toml(rule_set: str, file_name: str, schema: type[T]) -> T:
    """Merge the rule set's `file_name` over the shared one, and convert it to `schema`.

    NAME.toml may be continued by the files of a directory NAME beside it.
    """
    merged: dict[str, Any] = {}
    for directory in (Path(rules.__file__).parent, RULE_SETS[rule_set].data_directory):
        path = directory / file_name
        for file in (path, *sorted(path.with_suffix("").glob("*.toml"))):
            merged |= tomli.loads(file.read_text(encoding="utf-8"))
    return msgspec.convert(merged, schema)


def format_message(
    template: str, member: Character | None, text_values: Mapping[str, object]
) -> str:
    """Substitute `{name}`, `{they}` and `text_values`. `{Foe}` is `{foe}`, capitalized.

    `{is|are}` agrees with the member's pronoun, and `{is/are}` with the foe's name or, with no
    foe, with the number of members. `{attack}` is "the ghoul's nails", or "the ghoul" if the attack
    has no name. A name that starts a sentence is capitalized.
    """
    return _capitalize_leading_names(template).format_map(_PlaceholderValues(member, text_values))


def get_display_value(value: object) -> object:
    return value.name if isinstance(value, Foe | FoeState) else value


@cache
def _capitalize_leading_names(template: str) -> str:
    return _SENTENCE_INITIAL_NAME.sub(lambda match: match[1] + match[2].capitalize(), template)


def _is_plural_foe(foe: object) -> bool:
    if isinstance(foe, Foe | FoeState) and foe.plural is not None:
        return foe.plural
    return is_plural_name(str(get_display_value(foe)))


class _PlaceholderValues:
    """The mapping that `format_message` gives to `str.format_map`."""

    def __init__(self, member: Character | None, text_values: Mapping[str, object]) -> None:
        self.member = member
        self.text_values = text_values

    def __getitem__(self, key: str) -> object:
        foe = self.text_values.get("foe")
        if key == "attack" and foe:
            name, attack = str(get_display_value(foe)), self.text_values.get(key)
            return format_possessive(name, str(attack)) if attack else name
        if key in self.text_values:
            return get_display_value(self.text_values[key])
        if "/" in key:
            singular, plural = key.split("/")
            is_plural = _is_plural_foe(foe) if foe else self.text_values.get("is_plural")
            return plural if is_plural else singular
        if self.member:
            if key == "name":
                return self.member.name
            if "|" in key:
                return self.member.conjugate_verb(*key.split("|"))
            if key.lower() in PRONOUN_FORMS:
                return self.member.get_pronoun(key)
        if key.islower():
            raise KeyError(key)
        return capitalize_first(str(self[key.lower()]))
