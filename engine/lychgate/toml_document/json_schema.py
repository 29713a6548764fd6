"""Generates JSON Schema (draft 4, which Taplo reads) from a msgspec type, for `lychgate schema`.

`msgspec.json.schema` is unsuitable: it cannot encode a Dice default, it allows null, which TOML
lacks, and its enums are case-sensitive.
"""

from typing import Any

from msgspec import inspect

from lychgate.dice.notation import Dice
from lychgate.toml_document.type_inspection import list_nested_structs

JsonSchema = dict[str, Any]

_JSON_TYPES: dict[type, str | list[str]] = {
    inspect.StrType: "string",
    inspect.IntType: "integer",
    inspect.BoolType: "boolean",
    inspect.CustomType: ["string", "integer"],
}


def build_json_schema(schema_type: type) -> JsonSchema:
    definitions: dict[str, JsonSchema] = {}
    return {
        "$schema": "http://json-schema.org/draft-04/schema#",
        **_convert_type(inspect.type_info(schema_type), definitions),
        **_omit_none(definitions=definitions or None),
    }


def _convert_type(type_info: inspect.Type, definitions: dict[str, JsonSchema]) -> JsonSchema:
    match type_info:
        case inspect.Metadata():
            return _convert_type(type_info.type, definitions) | (type_info.extra_json_schema or {})
        case inspect.UnionType():
            options = [
                _convert_type(member_type, definitions)
                for member_type in type_info.types
                if member_type != inspect.NoneType()
            ]
            return {"anyOf": options} if options[1:] else options[0]
        case inspect.StructType() if _is_recursive(type_info):
            name = type_info.cls.__name__.removesuffix("Schema").lower()
            if name not in definitions:
                definitions[name] = {}  # ends the recursion
                definitions[name] = _convert_struct(type_info, definitions)
            return {"$ref": f"#/definitions/{name}"}
        case inspect.StructType():
            return _convert_struct(type_info, definitions)
        case inspect.LiteralType():
            return _build_enum_schema([str(value) for value in type_info.values])
        case inspect.DictType():
            return {
                "type": "object",
                "additionalProperties": _convert_type(type_info.value_type, definitions),
            }
        case inspect.CollectionType():
            sizes = _omit_none(minItems=type_info.min_length, maxItems=type_info.max_length)
            return {
                "type": "array",
                "items": _convert_type(type_info.item_type, definitions),
                **sizes,
            }
        case inspect.IntType():
            bounds = _omit_none(minimum=type_info.ge, maximum=type_info.le)
        case inspect.StrType():
            bounds = _omit_none(minLength=type_info.min_length, maxLength=type_info.max_length)
        case _:
            bounds = {}
    return {"type": _JSON_TYPES[type(type_info)], **bounds}


def _is_recursive(type_info: inspect.StructType) -> bool:
    return any(
        nested.cls is type_info.cls
        for field in type_info.fields
        for nested in list_nested_structs(field.type)
    )


def _convert_struct(
    type_info: inspect.StructType, definitions: dict[str, JsonSchema]
) -> JsonSchema:
    properties = {}
    for field in type_info.fields:
        default = str(field.default) if isinstance(field.default, Dice) else field.default
        is_shown = isinstance(default, str | int) and default != ""
        properties[field.encode_name] = _convert_type(field.type, definitions) | (
            {"default": default} if is_shown else {}
        )
    required = [field.encode_name for field in type_info.fields if field.required]
    return _omit_none(
        type="object",
        description=type_info.cls.__doc__,
        properties=properties,
        required=required or None,
        additionalProperties=False,
    )


def _build_enum_schema(values: list[str]) -> JsonSchema:
    """`enum` drives editor completion; `pattern` accepts `values` in any letter case."""
    pattern = "|".join(
        "".join("[_ -]" if letter == "_" else f"[{letter}{letter.upper()}]" for letter in value)
        for value in values
    )
    return {"anyOf": [{"enum": values}, {"type": "string", "pattern": f"^({pattern})$"}]}


def _omit_none(**keywords: object) -> JsonSchema:
    return {key: value for key, value in keywords.items() if value is not None}
