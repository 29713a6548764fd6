"""Resolves the names in `keep` into variables and items."""

from collections.abc import Collection, Sequence

from lychgate.scenario import diagnostics
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation


def resolve_kept_names(
    names: Sequence[str], location: SourceLocation, symbols: SymbolTable, item_ids: Collection[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return (variables, items). `item_ids` are the items that are declared or given."""
    first_locations: dict[str, SourceLocation] = {}
    candidates = dict.fromkeys([*symbols.variables, *item_ids])
    for index, name in enumerate(names):
        name_location = location / index
        first_location = first_locations.setdefault(name, name_location)
        if first_location is not name_location:
            name_location.report_diagnostic(
                descriptors.DUPLICATE,
                kind="kept name",
                name=quote_text(name),
                first=first_location,
                fix="Remove one of them.",
            )
        elif name in symbols.variables and name in item_ids:
            name_location.report_diagnostic(
                diagnostics.AMBIGUOUS_NAME,
                name=quote_text(name),
                cause="it names both a variable and an item",
                fix="Rename the variable or the item.",
            )
        elif name in symbols.locations["clock"] or name in symbols.locations["role"]:
            if name not in candidates:
                name_location.report_diagnostic(
                    diagnostics.INVALID_CONTEXT,
                    cause=f"{quote_text(name)} is a clock or a role, which cannot be kept",
                    fix="Copy its value to a variable with a set step, and keep that variable.",
                )
        elif name not in candidates and name not in symbols.unparsed_names:
            error = symbols.create_unknown_name_error(
                "variable or item",
                name,
                candidates,
                "Declare it under [vars], or give it in a step.",
            )
            name_location.report_diagnostic(error.descriptor, **error.values)
    return (
        tuple(name for name in first_locations if name in symbols.variables),
        tuple(name for name in first_locations if name in item_ids),
    )
