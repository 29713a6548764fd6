"""Describes each party-file key as a form field for the app's party builder.

The key's type decides how its value is formatted, parsed, cycled or toggled. Validation is left to
the party-file parser.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from msgspec import Struct, inspect

from lychgate.errors import LychgateError
from lychgate.party.file_format import list_file_fields
from lychgate.rules.character import MAX_BOND
from lychgate.rules.rule_set import AnyRuleSet
from lychgate.rules.sheet_view import format_title

_DIE_STEPS = ("d4", "d6", "d8", "d10", "d12")
_SMALL_DICE = ("0", "d2", "d3")
_KEY_VALUE_PATTERN = re.compile(r"(.+?)[\s=:]+(\S+)")


@dataclass(frozen=True)
class FormField:
    key: str
    description: str
    type_info: inspect.Type
    known_items: tuple[str, ...] = ()  # offered for a list that also accepts other strings
    new_item_values: tuple[tuple[str, object], ...] = ()  # for the required keys of a struct item

    @property
    def help_text(self) -> str:
        match self.type_info:
            case inspect.DictType(key_type=inspect.LiteralType(values)):
                return f"{self.description} Type pairs, such as: {values[0]} 2, {values[1]} 1"
            case inspect.DictType():
                return f"{self.description} Type each name and its value, with commas between."
            case inspect.ListType() if not self.choices:
                return f"{self.description} Put commas between them."
        return self.description

    @property
    def can_cycle(self) -> bool:
        return not isinstance(self.type_info, inspect.StrType | inspect.ListType | inspect.DictType)

    @property
    def accepts_text(self) -> bool:
        return not isinstance(self.type_info, inspect.BoolType | inspect.LiteralType)

    @property
    def choices(self) -> list[str]:
        """The allowed items of a list field; for a list of structs, those of the first key."""
        item = self.type_info.item_type if isinstance(self.type_info, inspect.ListType) else None
        item = item.fields[0].type if isinstance(item, inspect.StructType) else item
        return (
            list(map(str, item.values))
            if isinstance(item, inspect.LiteralType)
            else [*self.known_items]
        )

    @property
    def item_fields(self) -> list["FormField"]:
        """The fields of each item, if this is a list of structs."""
        match self.type_info:
            case inspect.ListType(item_type=inspect.StructType(cls=struct_type)):
                return _build_form_fields(struct_type)
        return []

    def list_selected(self, value: Any) -> list[str]:
        return [next(iter(item.values())) if isinstance(item, dict) else item for item in value]

    def toggle_choice(self, value: Any, choice: str) -> list[object]:
        names = self.list_selected(value)
        if choice in names:
            return [item for item, name in zip(value, names, strict=True) if name != choice]
        match self.type_info:
            case inspect.ListType(item_type=inspect.StructType(fields=fields)):
                return [*value, {fields[0].encode_name: choice, **dict(self.new_item_values)}]
        return [*value, choice]

    def format_value(self, value: Any) -> str:
        if value is None:
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, dict):
            # With a fixed set of keys, 0 is the default. Otherwise it is a value like any other.
            has_fixed_keys = isinstance(
                getattr(self.type_info, "key_type", None), inspect.LiteralType
            )
            return ", ".join(
                f"{name} {item}" for name, item in value.items() if item or not has_fixed_keys
            )
        if isinstance(value, list):
            return ", ".join(
                map(format_title, self.list_selected(value)) if self.choices else value
            )
        return str(value)

    def cycle_value(self, value: Any, step: int) -> object:
        match self.type_info:
            case inspect.IntType(ge=minimum, le=maximum):
                if value is None:
                    return minimum
                value += step
                value = value if minimum is None else max(minimum, value)
                return value if maximum is None else min(maximum, value)
            case inspect.LiteralType(values):
                return values[(values.index(value) + step) % len(values)]
            case inspect.CustomType():
                die = value.removeprefix("1")
                if die in _SMALL_DICE:
                    return _DIE_STEPS[0] if step > 0 else value
                index = _DIE_STEPS.index(die) + step if die in _DIE_STEPS else len(_DIE_STEPS) - 1
                return _DIE_STEPS[max(0, min(len(_DIE_STEPS) - 1, index))]
        return not value

    def parse_value(self, text: str) -> object:
        """Convert `text` to a value for the field. Empty text gives None, meaning the default."""
        if not text:
            return None
        parts = [part.strip() for part in text.split(",") if part.strip()]
        match self.type_info:
            case inspect.IntType():
                return parse_integer(text)
            case inspect.UnionType():  # a bool or a string
                return {"yes": True, "no": False}.get(text.lower(), text)
            case inspect.ListType():
                return parts
            case inspect.DictType(value_type=value_type):
                convert = str if isinstance(value_type, inspect.CustomType) else parse_integer
                return {name.lower(): convert(item) for name, item in map(_parse_key_value, parts)}
        return text


BOND_FIELD = FormField(
    "bond",
    "From -3, enemies, to 3, inseparable. A change applies to both members.",
    inspect.IntType(ge=-MAX_BOND, le=MAX_BOND),
)


def list_form_fields(rules: AnyRuleSet) -> list[FormField]:
    """Omit `bonds`, for which the builder shows one BOND_FIELD for each other member."""
    return [field for field in _build_form_fields(rules.character_type) if field.key != "bonds"]


@cache
def _build_form_fields(struct_type: type[Struct]) -> list[FormField]:
    fields = []
    for field in list_file_fields(struct_type):
        info: Any = inspect.type_info(field.type)
        description = info.extra_json_schema["description"]
        type_info = _select_edited_type(info.type)
        extra = info.extra or {}
        item_options = extra.get("choices", ()), tuple(extra.get("new_item", {}).items())
        fields.append(FormField(field.encode_name, description, type_info, *item_options))
    return fields


def _select_edited_type(type_info: inspect.Type) -> inspect.Type:
    """Reduce a union to one type, unless it is of a bool and a string."""
    if not isinstance(type_info, inspect.UnionType):
        return type_info
    literals = [member for member in type_info.types if isinstance(member, inspect.LiteralType)]
    if len(literals) == len(type_info.types):
        values: Any = tuple(value for literal in literals for value in literal.values)
        return inspect.LiteralType(values)
    # A table that a file may also write as a list is edited as the table.
    if type_info.includes_none or isinstance(type_info.types[0], inspect.DictType):
        return type_info.types[0]
    return type_info


def parse_integer(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,15}", digits := text.replace(",", "")):
        raise LychgateError(f'"{text}" is not a whole number.')
    return int(digits)


def _parse_key_value(part: str) -> tuple[str, str]:
    if not (match := _KEY_VALUE_PATTERN.fullmatch(part)):
        raise LychgateError(f'"{part}" needs a value after it.')
    return match[1], match[2]
