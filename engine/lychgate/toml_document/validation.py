"""Validates parsed TOML against a msgspec type, reporting every error instead of the first.

`TomlDocument` uses it when `msgspec.convert` fails. Each invalid value is replaced by a placeholder
so that compilation can continue. Enum values are matched case-insensitively.
"""

import unicodedata
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import Any

import msgspec
from msgspec import inspect

from lychgate.serialization import decode_custom_type
from lychgate.text_format import find_closest_match, format_list, format_suggestion
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import DiagnosticDescriptor, KeyPath, quote_text
from lychgate.toml_document.type_inspection import (
    LIST_TYPES,
    accepts_value,
    create_placeholder,
    get_collection_type,
    get_fields,
    has_post_init,
    list_alternatives,
    list_nested_structs,
)
from lychgate.toml_document.validation_messages import (
    describe_key,
    describe_table,
    describe_type,
    format_value,
    get_placement_fix,
    get_type_fix,
)

# Common wrong keys, mapped to the valid keys to suggest.
_KEY_SYNONYMS = {
    "text": ("say", "is"), "say": ("reply", "text"), "pass": ("success",),
    "lose": ("lost", "failure"), "next": ("goto",), "condition": ("if",), "end": ("ending",),
    "variables": ("vars",), "goto": ("to",), "passage": ("scene",),
    "reply": ("say",), "otherwise": ("else",), "prompt": ("ask",), "amount": ("count",),
    "snippet": ("use",), "wait": ("pause",), "stopping": ("sequence",), "glue": ("join",),
    "type": ("kind",), "description": ("text",), "if": ("known",), "win": ("won", "success"),
}  # fmt: skip
# The same for enum values, including each rule set's own trait names.
_ENUM_SYNONYMS = {
    "dexterity": "agility", "constitution": "vigor", "intelligence": "wits", "smarts": "wits",
    "wisdom": "will", "spirit": "will", "charisma": "presence", "win": "victory", "lose": "defeat",
    "medium": "average", "normal": "average",
}  # fmt: skip
_get_type_info = cache(inspect.type_info)
_find_closest_key = lru_cache(maxsize=256)(find_closest_match)
_CHOICE_ENDING_FIX = (
    "To end the story on this choice, give it a goto to a scene that has the ending. "
    "If the ending is the scene's own, move it up above the choices."
)
_CHOICE_THEN_FIX = (
    "If it is meant for the scene, move it up above the choices. On a choice, type goto: "
    "its nested choices take that when they have no way out of their own."
)
_CHOICE_KEY_FIXES = {"ending": _CHOICE_ENDING_FIX, "then": _CHOICE_THEN_FIX}
_EXIT_KEYS = ("goto", "test", "fight", "call", "draw", "input", "return", "ending")
_OUTCOME_KEYS = ["say", "do", "goto"]
_STEP_KEY_FIXES = {
    "pause": "A pause is an entry of text: { say = [{ pause = true }] }.",
    **{
        key: f"{key} is for an entry of text: {{ say = [{{ {key} = ... }}] }}."
        for key in ("lines", "use", "cycle", "shuffle", "sequence")
    },
    **{
        key: f"{key} is a way out, not a step. A scene takes its way out after all of its steps, "
        "so put any later steps in the next scene. To branch, use goto = [{ if, to }, { to }]."
        for key in _EXIT_KEYS
    },
}


class SchemaValidator:
    def __init__(
        self,
        report: Callable[..., None],
        schema: type,
        has_header: Callable[[KeyPath], bool] = lambda _: True,
    ) -> None:
        """`report` takes (descriptor, key path, **template values) for each error.

        `has_header` returns whether the table at a key path is written under a [header].
        """
        self._has_header = has_header
        self._variable_names: Collection[str] = ()
        self._on_error = report
        self._error_count = 0
        self._root = _get_type_info(schema)

    def validate_data(self, value: object) -> Any:
        if isinstance(value, dict) and isinstance(value.get("vars"), dict):
            self._variable_names = value["vars"]
        return self._validate_value(value, self._root, ())

    def _report_error(
        self, descriptor: DiagnosticDescriptor, path: KeyPath, **message_values: object
    ) -> None:
        self._error_count += 1
        self._on_error(descriptor, path, **message_values)

    def _validate_value(self, value: Any, type_info: inspect.Type, path: KeyPath) -> Any:
        alternatives = list_alternatives(type_info)
        alternative = next(
            (alternative for alternative in alternatives if accepts_value(alternative, value)),
            None,
        )
        if alternative is None and path[-1:] == ("choice",) and _has_only_choices(value):
            # TOML creates the missing parent of a nested header as a plain table.
            outer = ".".join(part for part in path if isinstance(part, str))
            header_values = {"inner": f"{outer}.choice", "outer": outer}
            fix = f"Type [[{outer}]], or move it below the [[{outer}]] that it follows from."
            self._report_error(descriptors.HEADER_BEFORE_PARENT, path, fix=fix, **header_values)
            return create_placeholder(type_info)
        if alternative is None:
            expected = format_list(list(dict.fromkeys(map(describe_type, alternatives))), "or")
            fix = get_type_fix(value, alternatives, path, self._has_header)
            message_values = {
                "key": describe_key(path),
                "expected": expected,
                "actual": format_value(value),
                "fix": fix,
            }
            self._report_error(descriptors.WRONG_VALUE_TYPE, path, **message_values)
            return create_placeholder(type_info)
        if isinstance(alternative, inspect.StructType):
            if len(alternatives) > 1 and _is_unwrapped_item(value, alternative, type_info):
                message_values = {"key": describe_key(path), "expected": "a list, [ ... ]"}
                fix = get_type_fix(value, alternatives, path, self._has_header)
                self._report_error(
                    descriptors.WRONG_VALUE_TYPE, path, actual="a table", fix=fix, **message_values
                )
                return create_placeholder(type_info)
            return self._validate_struct(value, alternative, path)
        if isinstance(alternative, inspect.LiteralType):
            return self._validate_enum(value, alternative, path)
        if isinstance(alternative, inspect.CustomType):
            return self._validate_custom_type(value, alternative, path)
        if not self._check_bounds(value, alternative, path):
            return create_placeholder(type_info)
        if isinstance(alternative, LIST_TYPES):
            items = [
                self._validate_value(item, alternative.item_type, (*path, index))
                for index, item in enumerate(value)
            ]
            return get_collection_type(alternative)(items)
        if isinstance(alternative, inspect.TupleType):
            pairs = enumerate(zip(value, alternative.item_types, strict=True))
            return tuple(
                self._validate_value(item, element_type, (*path, index))
                for index, (item, element_type) in pairs
            )
        if isinstance(alternative, inspect.DictType):
            key_type, item_type = alternative.key_type, alternative.value_type
            return {
                self._validate_value(key, key_type, (*path, key)): self._validate_value(
                    item, item_type, (*path, key)
                )
                for key, item in value.items()
            }
        return value

    def _validate_struct(
        self, table: dict[str, Any], type_info: inspect.StructType, path: KeyPath
    ) -> Any:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(table, type_info.cls, dec_hook=decode_custom_type)
        fields = {field.encode_name: field for field in type_info.fields}
        values: dict[str, Any] = {}
        initial_error_count = self._error_count
        for key, item in table.items():
            if key in fields:
                values[fields[key].name] = self._validate_value(
                    item, fields[key].type, (*path, key)
                )
            elif type_info.forbid_unknown_fields and (
                suggestion := self._report_unknown_key(key, table, type_info, path)
            ):
                silent_validator = SchemaValidator(lambda *_, **__: None, type_info.cls)
                values[fields[suggestion].name] = silent_validator._validate_value(
                    item, fields[suggestion].type, (*path, key)
                )
        for key, field in fields.items():
            if field.required and field.name not in values:
                self._report_error(
                    descriptors.MISSING_KEY, (*path, key), key=key, owner=describe_table(path)
                )
                values[field.name] = create_placeholder(field.type)
        if self._error_count > initial_error_count and has_post_init(type_info):
            return None
        try:
            return type_info.cls(**values)
        except (TypeError, ValueError) as error:
            self._report_error(descriptors.BAD_VALUE, path, cause=str(error))
            return None

    def _report_unknown_key(
        self, key: str, table: dict[str, Any], type_info: inspect.StructType, path: KeyPath
    ) -> str:
        """Report `key` as misplaced or unknown. Return the key to read its value as, or ""."""
        keys = [field.encode_name for field in type_info.fields]
        # A key inside { } cannot be under the wrong header.
        for depth in reversed(range(len(path) if self._has_header(path) else 0)):
            ancestor_fields = (
                get_fields(self._root, path[:depth]) if isinstance(path[depth], str) else {}
            )
            if key in ancestor_fields and any(
                accepts_value(candidate, table[key])
                for candidate in list_alternatives(ancestor_fields[key])
            ):
                expected_owner = describe_table(path[:depth]).replace("this", "the")
                message_values = {
                    "key": key,
                    "expected_owner": expected_owner,
                    "owner": describe_table(path),
                }
                is_in_choice = path[-2:-1] == ("choice",)
                message_values["fix"] = _CHOICE_KEY_FIXES.get(key, "") if is_in_choice else ""
                if self._has_header((*path, key)):
                    header = ".".join(
                        part for part in (*path[:depth], key) if isinstance(part, str)
                    )
                    header = f"[[{header}]]" if isinstance(table[key], list) else f"[{header}]"
                    message_values["fix"] = (
                        message_values["fix"]
                        or f"If it is meant for {expected_owner}, type {header}."
                    )
                self._report_error(
                    descriptors.MISPLACED_KEY, (*path, key), at_key=True, **message_values
                )
                return ""
        parent_keys = [
            field.encode_name for field in type_info.fields if _is_parent_field(field, key)
        ]
        suggestion = next(
            (candidate for candidate in _KEY_SYNONYMS.get(key, ()) if candidate in keys), ""
        )
        if key == "to" and "goto" in keys and isinstance(table[key], str):
            parent_keys, suggestion = [], "goto"
        if key in ("say", "text") and suggestion and suggestion not in table:
            parent_keys = []
        if key == "then" and {"do", "else"} <= set(keys) and isinstance(table[key], list):
            suggestion = "do"
        suggestion = (
            "" if parent_keys else suggestion or self._guess_key(key, table[key], type_info)
        )
        fix = format_suggestion(suggestion) or f"It takes {format_list(keys)}."
        if not suggestion:
            fix = get_placement_fix(key, table[key], parent_keys, path) or fix
            fix = self._get_step_fix(key, table[key], path) or fix
            if key in ("verse", "letter", "sign") and "lines" in keys:
                fix = f'Type {{ lines = "...", style = "{key}" }}.'
            if key in _EXIT_KEYS and keys == _OUTCOME_KEYS:
                fix = f"An outcome's only way out is goto. Go to a scene that has the {key}."
        message_values = {"key": quote_text(key), "owner": describe_table(path), "fix": fix}
        self._report_error(descriptors.UNKNOWN_KEY, (*path, key), at_key=True, **message_values)
        return "" if suggestion in table else suggestion

    def _guess_key(self, key: str, value: object, type_info: inspect.StructType) -> str:
        """Return the field of `type_info` that `key` is a misspelling of, or ""."""
        fields = {field.encode_name: field.type for field in type_info.fields}
        guess = _find_closest_key(key, tuple(fields))
        if not guess or _normalize_name(key).rstrip("s") == guess.rstrip("s"):
            return guess
        # `call` is a key of another table, and `deal` is a different word from `heal`.
        is_other_word = key in self._all_keys or (
            len(key) < 6 and _normalize_name(key)[:1] != guess[0]
        )
        is_type_compatible = any(
            accepts_value(alternative, value) for alternative in list_alternatives(fields[guess])
        )
        return guess if is_type_compatible and not is_other_word else ""

    @cached_property
    def _all_keys(self) -> set[str]:
        structs = list_nested_structs(self._root)
        return {field.encode_name for struct in structs for field in struct.fields}

    def _get_step_fix(self, key: str, value: object, path: KeyPath) -> str:
        if path[-2:-1] not in (("do",), ("else",)) or not isinstance(path[-1], int):
            return ""
        if key in self._variable_names and isinstance(value, bool | int):
            return f'To change a variable, type {{ set = "{key} = {format_value(value)}" }}.'
        return _STEP_KEY_FIXES.get(key, "")

    def _validate_enum(
        self, value: object, type_info: inspect.LiteralType, path: KeyPath
    ) -> object:
        enum_values = {_normalize_name(enum_value): enum_value for enum_value in type_info.values}
        if _normalize_name(value) in enum_values:
            return enum_values[_normalize_name(value)]
        search_text = _ENUM_SYNONYMS.get(_normalize_name(value), str(value))
        suggestion = find_closest_match(
            search_text, (str(enum_value) for enum_value in type_info.values)
        )
        message_values = {
            "key": describe_key(path),
            "expected": describe_type(type_info),
            "actual": format_value(value),
        }
        self._report_error(
            descriptors.INVALID_ENUM_VALUE,
            path,
            fix=format_suggestion(suggestion),
            **message_values,
        )
        return enum_values.get(_normalize_name(suggestion), type_info.values[0])

    def _validate_custom_type(
        self, value: object, type_info: inspect.CustomType, path: KeyPath
    ) -> object:
        try:
            return decode_custom_type(type_info.cls, value)
        except (TypeError, ValueError) as error:
            self._report_error(descriptors.BAD_VALUE, path, cause=str(error))
            return None

    def _check_bounds(self, value: Any, type_info: inspect.Type, path: KeyPath) -> bool:
        if isinstance(type_info, inspect.IntType | inspect.FloatType):
            minimum, maximum, size, unit = type_info.ge, type_info.le, value, ""
        elif isinstance(type_info, inspect.TupleType):
            minimum, maximum, size, unit = (
                len(type_info.item_types),
                len(type_info.item_types),
                len(value),
                " items",
            )
        elif isinstance(type_info, (inspect.StrType, inspect.DictType, *LIST_TYPES)):
            minimum, maximum, size = type_info.min_length, type_info.max_length, len(value)
            unit = " characters" if isinstance(value, str) else " items"
        else:
            return True
        if (minimum is None or size >= minimum) and (maximum is None or size <= maximum):
            return True
        if unit and not size:
            self._report_error(descriptors.BAD_VALUE, path, cause=f"{describe_key(path)} is empty")
        else:
            limit = f"at most {maximum:,}" if minimum is None else f"at least {minimum:,}"
            if minimum is not None and maximum is not None:
                limit = f"{minimum:,} to {maximum:,}"
            actual = f"{size:,}{unit}" if unit else format_value(value)
            message_values = {"key": describe_key(path), "given": actual, "limit": limit + unit}
            self._report_error(descriptors.OUT_OF_RANGE, path, **message_values)
        return False


def _has_only_choices(value: object) -> bool:
    return isinstance(value, dict) and list(value) == ["choice"]


def _is_unwrapped_item(
    table: dict[str, Any], struct_type: inspect.StructType, union_type: inspect.Type
) -> bool:
    """Return whether `table` has the keys of the union's list items, and none of `struct_type`."""
    item_keys, own_keys = get_fields(union_type, (0,)).keys(), get_fields(struct_type, ()).keys()
    return own_keys.isdisjoint(table) and not item_keys.isdisjoint(table)


def _is_parent_field(field: inspect.Field, key: str) -> bool:
    """Return whether `key` belongs in the table, or in the list of tables, that `field` holds.

    A table that is only an alternative to a string, such as an outcome, does not count.
    """
    if key in get_fields(field.type, (0,)):
        return field.encode_name != "then"  # it duplicates the keys of `goto`
    return key in get_fields(field.type, ()) and len(list_alternatives(field.type)) == 1


def _normalize_name(text: object) -> str:
    normalized = unicodedata.normalize("NFKC", str(text))  # folds full-width letters
    return normalized.strip().casefold().replace(" ", "_").replace("-", "_")
