"""The scenario checker behind `lychgate check`.

`check_scenario` compiles a scenario and runs every pass. `ScenarioChecker` takes a compiled one,
and runs the static passes and the slower random walks separately.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from lychgate.gc_control import pause_garbage_collection
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.loader import compile_scenario
from lychgate.toml_document.diagnostic import Diagnostic
from lychgate.writer_tools.checker import (
    conditions,
    fights,
    parties,
    random_walk,
    reachability,
    roles,
    sequel_references,
    themes,
    typed_input,
    unused,
)
from lychgate.writer_tools.checker.context import CheckContext

# Order matters: a pass skips findings that an earlier pass has reported.
STATIC_PASSES = (
    reachability.find_unreachable_scenes,
    reachability.find_dead_ends,
    reachability.find_long_sequences,
    reachability.find_split_encounters,
    unused.find_unused_variables,
    unused.find_unused_declarations,
    unused.find_no_op_choices,
    unused.find_misspelt_skills,
    themes.find_misspelt_themes,
    fights.find_unmet_weaknesses,
    fights.find_fight_mistakes,
    conditions.find_unsatisfiable_conditions,
    typed_input.find_exact_comparisons,
    sequel_references.find_bundled_id_conflict,
    sequel_references.find_invalid_references,
    roles.find_unassigned_role_uses,
)


class ScenarioChecker:
    """Adds findings to the documents of `compilation`, so each compilation is checked once.

    Call `run_static_passes`, then optionally `run_random_walks`, then `list_diagnostics`.
    """

    def __init__(self, compilation: CompilationResult, related_roots: Sequence[Path] = ()) -> None:
        """`related_roots` are further scenarios for `ended` and `recall`: a campaign's parts."""
        self._compilation = compilation
        is_parsed = all(document.is_parsed for document in compilation.documents)
        self._context = CheckContext(compilation, related_roots) if is_parsed else None
        self._party_diagnostics: list[Diagnostic] = []

    def run_static_passes(self) -> None:
        if self._context:
            for run_pass in STATIC_PASSES:
                run_pass(self._context)
        self._party_diagnostics = parties.check_declared_parties(self._compilation)

    def run_random_walks(self, is_cancelled: Callable[[], bool] = lambda: False) -> bool:
        """Poll `is_cancelled` before each walk. Return False if the walks were cancelled."""
        return not self._context or random_walk.find_runtime_errors(self._context, is_cancelled)

    def list_diagnostics(self) -> list[Diagnostic]:
        """Return the compiler's diagnostics and the findings so far, in file order."""
        return self._compilation.list_diagnostics() + self._party_diagnostics


@pause_garbage_collection()
def check_compilation(compilation: CompilationResult) -> list[Diagnostic]:
    checker = ScenarioChecker(compilation)
    checker.run_static_passes()
    checker.run_random_walks()
    return checker.list_diagnostics()


@pause_garbage_collection()
def check_scenario(reference: str | Path) -> list[Diagnostic]:
    """Return the errors and warnings of the scenario at `reference`, in file order."""
    return check_compilation(compile_scenario(reference))
