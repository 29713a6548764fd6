"""`SymbolIndex`: the definitions of and references to each name, across a project's files."""

import re
from collections import defaultdict
from pathlib import Path

from lychgate.writer_tools.language_server.occurrences import ENTRY_KINDS, Occurrence, SourceFile

SYMBOL_KINDS = (*ENTRY_KINDS, "variable", "role", "tag", "choice")
# The candidates for each ambiguous kind, in the compiler's order of precedence.
AMBIGUOUS_KINDS = {
    "identifier": ("variable", "clock", "role"),
    "kept": ("variable", "item"),
    "ending": ("scene",),
}


def convert_to_identifier(clock_id: str) -> str:
    return re.sub(r"[- ]", "_", clock_id)


class SymbolIndex:
    def __init__(self, files: list[SourceFile], scenario_id: str) -> None:
        self.files = files
        self.scenario_id = scenario_id
        self._symbols: dict[str, dict[str, list[Occurrence]]] = defaultdict(dict)
        occurrences = [occurrence for file in files for occurrence in file.occurrences]
        for occurrence in occurrences:
            if occurrence.is_definition:
                self._add_occurrence(occurrence)
        self._clock_ids = {convert_to_identifier(name): name for name in self._symbols["clock"]}
        # An item needs no definition, so ambiguous kinds are resolved after all other references.
        for occurrence in sorted(occurrences, key=lambda item: item.kind in AMBIGUOUS_KINDS):
            if not occurrence.is_definition:
                self._add_occurrence(self._resolve_kind(occurrence))

    def find_occurrence(self, path: Path, offset: int) -> Occurrence | None:
        for file in self.files:
            for occurrence in file.occurrences if file.path == path else ():
                if occurrence.start <= offset <= occurrence.end:
                    return self._resolve_kind(occurrence)
        return None

    def get_symbols(self, kind: str) -> dict[str, list[Occurrence]]:
        """Return the occurrences of each name of `kind`, definitions first."""
        return self._symbols[kind]

    def list_occurrences(self, target: Occurrence) -> list[Occurrence]:
        """Return the definitions of `target`'s symbol, then the references, in any scene."""
        if target.kind not in SYMBOL_KINDS or self.is_external(target):
            return []
        return self._symbols[target.kind].get(target.name, [])

    def list_definitions(self, target: Occurrence) -> list[Occurrence]:
        """An item with no [[item]] table is defined by the steps that give it."""
        occurrences = self.list_occurrences(target)
        return [
            occurrence
            for occurrence in occurrences
            if occurrence.is_definition and target.scene_id in ("", occurrence.scene_id)
        ] or [occurrence for occurrence in occurrences if occurrence.token.path[-1] == "give"]

    def is_external(self, occurrence: Occurrence) -> bool:
        return occurrence.scenario_id not in ("", self.scenario_id)

    def _add_occurrence(self, occurrence: Occurrence) -> None:
        if occurrence.name and not self.is_external(occurrence):
            self._symbols[occurrence.kind].setdefault(occurrence.name, []).append(occurrence)

    def _resolve_kind(self, occurrence: Occurrence) -> Occurrence:
        for kind in AMBIGUOUS_KINDS.get(occurrence.kind, ()):
            name = self._clock_ids.get(occurrence.name, "") if kind == "clock" else occurrence.name
            if name in self._symbols[kind]:
                return occurrence._replace(kind=kind, name=name)
        return occurrence
