"""Queries on `msgspec.inspect` types for `SchemaValidator`: fields, accepted values, defaults."""

import math
from collections.abc import Callable
from typing import Any

from msgspec import inspect

from lychgate.toml_document.diagnostic import KeyPath

LIST_TYPES = (inspect.ListType, inspect.VarTupleType, inspect.SetType, inspect.FrozenSetType)
TOML_TYPES: dict[type, tuple[type, str]] = {
    inspect.StrType: (str, "text in quotes"),
    inspect.BoolType: (bool, "true or false"),
    inspect.IntType: (int, "a whole number"),
    inspect.FloatType: (float, "a number"),
    inspect.StructType: (dict, "a table, { key = value }"),
    inspect.DictType: (dict, "a table, { key = value }"),
    inspect.TupleType: (list, "a list, [ ... ]"),
    **dict.fromkeys(LIST_TYPES, (list, "a list, [ ... ]")),
}


def list_nested_structs(type_info: inspect.Type) -> list[inspect.StructType]:
    """Return each table type that can be nested in `type_info`, which may be recursive."""
    structs: dict[type, inspect.StructType] = {}
    stack = [type_info]
    while stack:
        for alternative in list_alternatives(stack.pop()):
            if isinstance(alternative, LIST_TYPES):
                stack.append(alternative.item_type)
            elif isinstance(alternative, inspect.StructType) and alternative.cls not in structs:
                structs[alternative.cls] = alternative
                stack += (field.type for field in alternative.fields)
    return list(structs.values())


def list_alternatives(type_info: inspect.Type) -> list[inspect.Type]:
    """Flatten unions and annotations into a list of types, omitting None."""
    if isinstance(type_info, inspect.Metadata):
        return list_alternatives(type_info.type)
    if isinstance(type_info, inspect.UnionType):
        return [
            alternative
            for member_type in type_info.types
            for alternative in list_alternatives(member_type)
        ]
    return [] if isinstance(type_info, inspect.NoneType) else [type_info]


def accepts_value(type_info: inspect.Type, value: object) -> bool:
    if isinstance(type_info, inspect.LiteralType):
        return type(value) in map(type, type_info.values)
    if isinstance(type_info, inspect.FloatType):
        return type(value) is int or (isinstance(value, float) and math.isfinite(value))
    return type(type_info) not in TOML_TYPES or type(value) is TOML_TYPES[type(type_info)][0]


def get_collection_type(type_info: inspect.Type) -> Callable[..., Any]:
    constructors: dict[type, type] = dict(
        zip(LIST_TYPES, (list, tuple, set, frozenset), strict=True)
    )
    return constructors.get(type(type_info), tuple)


def has_post_init(type_info: inspect.StructType) -> bool:
    """`__post_init__` could fail on a placeholder, so such structs are not built from them."""
    return hasattr(type_info.cls, "__post_init__")


def create_placeholder(declared_type: inspect.Type) -> Any:
    type_info = list_alternatives(declared_type)[0]
    if isinstance(type_info, inspect.StructType):
        required = {
            field.name: create_placeholder(field.type)
            for field in type_info.fields
            if field.required
        }
        return None if has_post_init(type_info) else type_info.cls(**required)
    if isinstance(type_info, inspect.LiteralType):
        return type_info.values[0]
    if isinstance(type_info, inspect.IntType):
        return type_info.ge or 0
    return TOML_TYPES[type(type_info)][0]() if type(type_info) in TOML_TYPES else None


def get_fields(type_info: inspect.Type, path: KeyPath) -> dict[str, inspect.Type]:
    """Return the field types, by key, of the table at `path` within `type_info`."""
    for alternative in list_alternatives(type_info):
        if isinstance(alternative, LIST_TYPES) and path and isinstance(path[0], int):
            return get_fields(alternative.item_type, path[1:])
        if isinstance(alternative, inspect.StructType):
            fields = {field.encode_name: field.type for field in alternative.fields}
            if not path:
                return fields
            if isinstance(path[0], str) and path[0] in fields:
                return get_fields(fields[path[0]], path[1:])
    return {}
