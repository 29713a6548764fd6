"""The outline of a file: its entries, variables, nested choices, playthroughs or members."""

from lsprotocol import types
from lsprotocol.types import SymbolKind

from lychgate.toml_document.diagnostic import KeyPath
from lychgate.writer_tools.language_server.occurrences import ENTRY_KINDS, SourceFile

# By the key of an array of tables: the symbol kind, and the keys that may name an entry.
_OUTLINE_ENTRIES: dict[str | int, tuple[SymbolKind, tuple[str, ...]]] = {
    **dict.fromkeys(ENTRY_KINDS, (SymbolKind.Object, ("id",))),
    "scene": (SymbolKind.Class, ("id",)),
    "choice": (SymbolKind.Method, ("text", "id")),
    "playthrough": (SymbolKind.Function, ("name",)),
    "member": (SymbolKind.Object, ("name",)),
}


def build_outline(file: SourceFile) -> list[types.DocumentSymbol]:
    scan, source = file.scan, file.source
    outline = []
    for occurrence in file.occurrences:
        if occurrence.kind == "variable" and occurrence.is_definition and occurrence.name.strip():
            name_range = source.get_range(occurrence.start, occurrence.end)
            outline.append(
                types.DocumentSymbol(
                    occurrence.name, SymbolKind.Variable, name_range, name_range, "variable"
                )
            )
    children: dict[KeyPath, list[types.DocumentSymbol]] = {(): outline}
    for path, bounds in sorted(scan.table_bounds.items(), key=lambda entry: entry[1]):
        if len(path) < 2 or path[-2] not in _OUTLINE_ENTRIES or path[:-2] not in children:
            continue
        kind, name_keys = _OUTLINE_ENTRIES[path[-2]]
        names = (" ".join(scan.get_text((*path, key)).split()) for key in name_keys)
        children[path] = []
        children[path[:-2]].append(
            types.DocumentSymbol(
                name=next(filter(None, names), f"({path[-2]})"),
                kind=kind,
                range=source.get_range(*bounds),
                selection_range=source.get_range(bounds[0], bounds[0]),
                detail=scan.get_text((*path, "title")) or str(path[-2]),
                children=children[path],
            )
        )
    return sorted(outline, key=lambda symbol: symbol.range.start.line)
