"""Finds the definitions of a name and the references to it.

Choice ids repeat between scenes, and a playthrough step can also match a choice's text. So the
playthrough is played up to such a step, to find the scene that it refers to.
"""

from contextlib import suppress
from functools import cache

from lychgate import resources
from lychgate.errors import LychgateError
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.toml_document.diagnostic import KeyPath
from lychgate.writer_tools.language_server.occurrences import Occurrence, SourceFile
from lychgate.writer_tools.language_server.symbol_index import SymbolIndex
from lychgate.writer_tools.language_server.workspace import Project
from lychgate.writer_tools.playthroughs.loader import Playthrough, read_playthroughs
from lychgate.writer_tools.playthroughs.runner import run_playthrough


def list_definitions(project: Project, target: Occurrence) -> list[Occurrence]:
    if target.kind == "choice":
        return [item for item in list_references(project, target) if item.is_definition]
    definitions = project.index.list_definitions(target)
    if target.kind == "foe" and not definitions:
        return _load_bestiary_index().list_definitions(target)
    return definitions


def list_references(project: Project, target: Occurrence) -> list[Occurrence]:
    """Return every occurrence of `target`'s symbol, definitions first."""
    occurrences = project.index.list_occurrences(target)
    if target.kind != "choice" or not any(item.is_definition for item in occurrences):
        return occurrences
    scene_ids = _resolve_choice_scenes(project, occurrences)
    target_scene_id = scene_ids[occurrences.index(target)]
    # A reference whose scene is unknown may mean any choice with this id.
    is_ambiguous = "" in scene_ids
    defining_scene_ids = {item.scene_id for item in occurrences if item.is_definition}
    matching_scene_ids = {"", *defining_scene_ids} if is_ambiguous else {target_scene_id}
    return [
        occurrence
        for occurrence, scene_id in zip(occurrences, scene_ids, strict=True)
        if scene_id in matching_scene_ids
    ]


def _resolve_choice_scenes(project: Project, occurrences: list[Occurrence]) -> list[str]:
    """Return the id of the scene that each of `occurrences` refers to, or an empty string."""
    step_files = {item.file for item in occurrences if item.token.path[2:3] == ("steps",)}
    compilation = project.compile_scenario() if step_files else None
    playthroughs: dict[SourceFile, list[Playthrough]] = {}
    if compilation and not any(document.errors for document in compilation.documents):
        for file in step_files:
            with suppress(LychgateError):
                playthroughs[file] = read_playthroughs(file.create_document(), compilation)
    scene_ids = []
    for occurrence in occurrences:
        scene_id, path = occurrence.scene_id, occurrence.token.path
        if compilation and occurrence.file in playthroughs and "expect" not in path:
            scene_id = _play_to_step(playthroughs[occurrence.file][int(path[1])], compilation, path)
        scene_ids.append(scene_id)
    defining_scene_ids = {item.scene_id for item in occurrences if item.is_definition}
    default_scene_id = defining_scene_ids.pop() if len(defining_scene_ids) == 1 else ""
    return [scene_id or default_scene_id for scene_id in scene_ids]


def _play_to_step(playthrough: Playthrough, compilation: CompilationResult, path: KeyPath) -> str:
    """Return the scene whose menu the step at `path` reads, or "" if play fails before it."""
    turn_index = next(
        index
        for index, turn in enumerate(playthrough.turns)
        if any(step.location.path == path[:4] for step in turn)
    )
    is_after_choice = path[4:5] in (("offered",), ("not_offered",))
    prefix = playthrough._replace(turns=playthrough.turns[: turn_index + is_after_choice])
    result = run_playthrough(prefix, compilation.scenario, playthrough.parties[0])
    return "" if result.failure or not result.driver.menu else result.driver.scene.written_id


@cache
def _load_bestiary_index() -> SymbolIndex:
    path = resources.BESTIARY_PATH
    return SymbolIndex([SourceFile(path, path.read_text(encoding="utf-8"), "scenario")], "")
