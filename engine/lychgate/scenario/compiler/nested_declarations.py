"""Declares the names that can be at any depth of a scene, clock or table: roles and choice ids."""

from collections import deque
from collections.abc import Iterable
from functools import cache
from typing import Any

from lychgate.scenario import file_schema
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.toml_document.source_location import SourceLocation

# The keys whose values can contain a step, a test or a choice.
_CONTAINER_KEYS = frozenset({
    "choice", "event", "row", "do", "else", "goto", "to", "then", "test", "success", "failure",
    "raise", "fight", "won", "fled", "lost", "call", "draw", "empty", "input", "answers",
    "action",
})  # fmt: skip


def declare_nested_names(
    entries: Iterable[tuple[Any, SourceLocation]], symbols: SymbolTable
) -> None:
    """Walk the tables below `entries`, breadth first and without recursion."""
    queue = deque(
        (schema, location.document, location.path, schema.id) for schema, location in entries
    )
    while queue:
        schema, document, path, entry_id = queue.popleft()
        role = getattr(schema, "pick", None)
        if role and role not in symbols.locations["role"]:
            symbols.declare_symbol("role", role, SourceLocation(document, (*path, "pick")))
        if isinstance(schema, file_schema.ChoiceSchema | file_schema.ActionSchema) and schema.id:
            id_location = SourceLocation(document, (*path, "id"))
            symbols.choice_ids.setdefault(schema.id, {}).setdefault(entry_id, id_location)
        for attribute, key in _list_container_fields(schema.__class__):
            value = getattr(schema, attribute)
            if not value or type(value) is str:
                continue
            if type(value) in (tuple, list):
                for index, child in enumerate(value):
                    if _may_declare_names(child):
                        queue.append((child, document, (*path, key, index), entry_id))
            else:
                queue.append((value, document, (*path, key), entry_id))


def _may_declare_names(schema: Any) -> bool:
    """Return False for the common steps and choices that contain no role and no choice id."""
    if type(schema) is file_schema.StepSchema:
        return bool(schema.pick or schema.do or schema.else_)
    if type(schema) is file_schema.ChoiceSchema and type(schema.goto) is str:
        # Another exit beside `goto` is an error, but its names must not cause further errors.
        has_other_exit = schema.test or schema.fight or schema.call or schema.draw or schema.input
        return bool(schema.id or schema.do or schema.choice or has_other_exit)
    return True


@cache
def _list_container_fields(schema_type: Any) -> list[tuple[str, str]]:
    """Return (attribute, TOML key) pairs."""
    fields = zip(schema_type.__struct_fields__, schema_type.__struct_encode_fields__, strict=True)
    return [(attribute, key) for attribute, key in fields if key in _CONTAINER_KEYS]
