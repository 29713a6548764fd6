"""Formats the keys, types, values and fixes in the diagnostics of `SchemaValidator`."""

from collections.abc import Callable
from typing import get_args

from msgspec import inspect

from lychgate.rules.types import FoeAbility
from lychgate.text_format import format_list
from lychgate.toml_document.diagnostic import KeyPath, quote_text
from lychgate.toml_document.foreign_syntax import format_scene_fix
from lychgate.toml_document.type_inspection import (
    LIST_TYPES,
    TOML_TYPES,
    accepts_value,
    list_alternatives,
)

_STEP_MODIFIERS = ("if", "who", "ask", "except", "prefer", "from", "by", "count", "else")


def get_placement_fix(key: str, value: object, parent_keys: list[str], path: KeyPath) -> str:
    """Return a fix for a misplaced `key`. `parent_keys` name the child tables that accept it."""
    if path[:1] == ("foe",) and key in get_args(FoeAbility):
        return f"It is an ability: give the [[foe]] abilities = [{quote_text(key)}]."
    first_item = value[0] if not path and isinstance(value, list) and value else None
    if isinstance(first_item, dict) and len(parent_keys) == 1:
        return f"Type [[{parent_keys[0]}.{key}]]."
    if not path and key == "choice" and isinstance(value, dict) and "choice" in value:
        return "Type [[scene.choice.choice]]."
    if isinstance(first_item, dict) and key.lower() in ("choices", "option", "options"):
        return "Type [[scene.choice]]."
    if parent_keys == ["do"] and isinstance(value, str | int) and key not in _STEP_MODIFIERS:
        return f"It is a step: do = [{{ {key} = {format_value(value)} }}]."
    if parent_keys:
        quoted_keys = [quote_text(parent_key) for parent_key in parent_keys]
        return f"It belongs inside {format_list(quoted_keys, 'or')}."
    if isinstance(first_item, dict) and "text" in first_item:
        return format_scene_fix(key)
    return ""


def describe_key(path: KeyPath) -> str:
    key = quote_text(next((part for part in reversed(path) if isinstance(part, str)), ""))
    return f"each item of {key}" if path and isinstance(path[-1], int) else key


def describe_table(path: KeyPath) -> str:
    keys = [part for part in path if isinstance(part, str)]
    if not keys:
        return "the top of the file"
    if isinstance(path[-1], int) and (
        keys[-1] in ("do", "else", "text", "say", "reply", "goto", "then") or keys[-1][-1:] == "s"
    ):
        return f"this item of {quote_text(keys[-1])}"
    return f"this {keys[-1]}" if isinstance(path[-1], int) else quote_text(keys[-1])


def describe_type(type_info: inspect.Type) -> str:
    if isinstance(type_info, inspect.LiteralType):
        return format_list(
            [format_value(enum_value) for enum_value in type_info.values if enum_value != ""], "or"
        )
    return TOML_TYPES.get(type(type_info), (str, "text in quotes"))[1]


def format_value(value: object) -> str:
    if isinstance(value, str):
        return quote_text(value)
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, int) and abs(value) > 10**30:
        return "a huge number"
    return str(value).lower()


def get_type_fix(
    value: object,
    alternatives: list[inspect.Type],
    path: KeyPath,
    has_header: Callable[[KeyPath], bool],
) -> str:
    expected = {TOML_TYPES.get(type(alternative), (str,))[0] for alternative in alternatives}
    text = value.strip().lower() if isinstance(value, str) else ""
    is_number = text.lstrip("+-").isdecimal() and len(text) < 20
    if (int in expected and is_number) or (bool in expected and text in ("true", "false")):
        return f"Type {text} without quotes."
    if path[-1:] == ("lines",) and isinstance(value, list):
        return 'Type lines = """...""", with a real line break after each line.'
    if path[-1:] in (("give",), ("take",)) and isinstance(value, list):
        return f'Type one step for each item: {{ {path[-1]} = "a" }}, {{ {path[-1]} = "b" }}.'
    if path[-1:] == ("pause",):
        return "Type pause = true. A pause has no duration: it waits for a key."
    if path[-1:] == ("version",) and isinstance(value, float):
        return f'Put it in quotes, as in version = "{value}".'
    if int in expected and isinstance(value, float):
        return ""
    if str in expected and not isinstance(value, str | list | dict):
        # Quoting would turn `locked = true` into a reason, and `kill = 1` into a role name.
        is_condition = path[-1:] == ("if",)
        is_literal = type(value) is int and path[-3:-2] != ("do",) and not is_condition
        keeps_meaning = is_literal or (is_condition and isinstance(value, bool))
        return f'Type "{format_value(value)}", with the quotes.' if keeps_meaning else ""
    if list in expected and isinstance(value, dict):
        if not has_header(path):
            return "Put [ ] round it."
        header = ".".join(part for part in path if isinstance(part, str))
        return f"Put [ ] round it; or, if it is a heading, double the brackets: [[{header}]]."
    if path[-1:] == ("else",) and expected == {list} and isinstance(value, str):
        return 'Group the steps: { if = ..., do = [{ say = "..." }], else = [{ say = "..." }] }.'
    if list in expected and isinstance(value, str):
        item_types = (
            alternative.item_type
            for alternative in alternatives
            if isinstance(alternative, LIST_TYPES)
        )
        if not any(
            accepts_value(member_type, value)
            for item in item_types
            for member_type in list_alternatives(item)
        ):
            return ""
        if "," in value:
            return "Put [ ] round it, and quote each item separately."
        return "Put [ ] round it."
    if dict in expected and isinstance(value, list) and len(path) == 1:
        return f"Its heading takes single brackets: [{path[0]}]."
    if isinstance(alternatives[0], inspect.StructType):
        fields = alternatives[0].fields
        required_entries = [f"{field.encode_name} = ..." for field in fields if field.required]
        if required_entries and isinstance(value, str):
            required_entries[0] = required_entries[0].replace("...", quote_text(value))
        example = f"Type {{ {', '.join(required_entries)} }}. " if required_entries else ""
        return f"{example}Its keys are {format_list([field.encode_name for field in fields])}."
    return ""
