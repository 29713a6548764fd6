"""The compiler's output: the scenario, and what tools need to relate it to its source."""

from msgspec import Struct

from lychgate.rules.types import Foe
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.compiler.text_compiler import ExpressionUse
from lychgate.scenario.model import Scenario, Step
from lychgate.toml_document.diagnostic import Diagnostic
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation


class CompilationResult(Struct, frozen=True):
    """A scenario, possibly with placeholders for errors, and the source locations of its parts."""

    scenario: Scenario
    documents: list[TomlDocument]
    metadata_location: SourceLocation
    symbols: SymbolTable
    expression_uses: list[ExpressionUse]
    step_locations: list[tuple[Step, SourceLocation]]
    scene_locations: dict[str, SourceLocation]  # the table of each scene, generated ones included
    choice_locations: dict[tuple[str, str], SourceLocation]  # by (written scene id, choice key)
    foes: dict[str, Foe]  # the scenario's own, by id

    def list_diagnostics(self) -> list[Diagnostic]:
        return sorted(
            {diagnostic for document in self.documents for diagnostic in document.diagnostics}
        )
