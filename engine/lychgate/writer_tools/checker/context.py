"""State shared by the checker's passes: the scene graph, and the findings reported so far.

The graph's nodes are the written scenes: a generated scene is merged into its owner.
It also records the names and scenes affected by compile errors, so that passes can suppress
cascading diagnostics.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from lychgate.scenario import model
from lychgate.scenario.compiler.error_recovery import extract_identifiers, iter_strings
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.expressions.nodes import Expression, StoryQuery, list_leaves
from lychgate.scenario.graph import (
    Edge,
    format_paragraph,
    get_pool_node,
    list_edges,
    list_scene_exits,
)
from lychgate.text_format import format_list
from lychgate.toml_document.diagnostic import KeyPath, quote_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation

StepT = TypeVar("StepT", bound=model.Step)
ExitT = TypeVar("ExitT")

# An error under one of these keys does not affect the scene's exits.
_NON_EXIT_KEYS = ("id", "title", "text", "reply", "encounter", "if", "do", "locked", "risk")
_MAX_LISTED_SCENES = 6


class CheckContext:
    def __init__(self, compilation: CompilationResult, related_roots: Sequence[Path] = ()) -> None:
        self.related_roots = related_roots
        self.compilation = compilation
        self.scenario = compilation.scenario
        self.scenes: dict[str, model.Scene] = {}  # written scenes only
        self.generated_scenes: dict[str, list[model.Scene]] = {}  # by owner id
        self.exit_types: set[type] = set()
        declared_ids = compilation.symbols.locations["scene"]
        for scene in self.scenario.scenes.values():
            # `owner_id` is empty if the owner has no id, which is a compile error.
            if scene.id and scene.id not in declared_ids:
                self.generated_scenes.setdefault(scene.owner_id, []).append(scene)
            elif scene.id:
                self.scenes[scene.id] = scene
            self.exit_types.update(map(type, list_scene_exits(scene)))
        self.pools = set(map(get_pool_node, compilation.scenario.pools))
        nodes = self.scenes.keys() | self.pools
        self.edges = _list_written_edges(self.scenario, self.generated_scenes)
        self.drawn_tags = dict.fromkeys(edge.name for edge in self.edges if edge.kind == "draw")
        self.outgoing_edges: dict[str, list[Edge]] = defaultdict(list)
        self.incoming_edges: dict[str, list[Edge]] = defaultdict(list)
        # Passes assume that these scenes can lead to any scene.
        self.scenes_with_unknown_exits: set[str] = set()
        for edge in self.edges:
            if edge.target in nodes:
                self.outgoing_edges[edge.source].append(edge)
                self.incoming_edges[edge.target].append(edge)
            else:
                self.scenes_with_unknown_exits.add(edge.source)
        self.unresolved_names = (
            compilation.symbols.suggested_names | compilation.symbols.unparsed_names
        )
        for document in compilation.documents:
            for path in document.error_paths:
                self._record_compile_error(document, path)
        self.reachable: set[str] = set()
        self.reported_findings: set[tuple[str, ...]] = set()

    def get_scene_location(self, scene_id: str) -> SourceLocation:
        return self.compilation.scene_locations[scene_id]

    def get_choice_location(self, scene: model.Scene, choice_key: str) -> SourceLocation:
        return self.compilation.choice_locations[scene.written_id, choice_key]

    def locate_exit(self, scene: model.Scene, choice_key: str | None, key: str) -> SourceLocation:
        """Locate the exit `key`, such as "goto", of a choice or else of `scene`.

        An inherited exit is located at the enclosing choice that has it, or at the scene's `then`.
        """
        location = self.get_scene_location(scene.id)
        if choice_key is not None:
            location = self.get_choice_location(scene, choice_key)
        document, path = location.document, location.path
        parent_paths = [path[:end] for end in range(len(path) - 1, 1, -1) if path[end] == "choice"]
        for key_path in [*((*table, key) for table in (path, *parent_paths)), (*path[:2], "then")]:
            if document.get_value(key_path) is not None:
                return SourceLocation(document, key_path)
        return location / key

    def list_parts(self, scene_id: str) -> list[model.Scene]:
        """Return the written scene `scene_id`, then the scenes generated from it."""
        return [self.scenes[scene_id], *self.generated_scenes.get(scene_id, ())]

    def list_exits(self, scene_id: str) -> list[model.SceneExit | None]:
        return [item for scene in self.list_parts(scene_id) for item in list_scene_exits(scene)]

    def find_exits(self, exit_type: type[ExitT]) -> list[tuple[model.Scene, str | None, ExitT]]:
        """Return (scene, choice key or None, exit) for each exit of that type, at any depth."""
        if exit_type not in self.exit_types:
            return []
        scenes = [
            scene for scene in self.scenario.scenes.values() if scene.written_id in self.scenes
        ]
        return [
            *((scene, None, scene.exit) for scene in scenes if isinstance(scene.exit, exit_type)),
            *(
                (scene, choice.key, choice.exit)
                for scene in scenes
                for choice in scene.choices
                if isinstance(choice.exit, exit_type)
            ),
        ]

    def find_steps(self, step_type: type[StepT]) -> list[tuple[StepT, SourceLocation]]:
        return self._steps_by_type.get(step_type, [])

    @cached_property
    def _steps_by_type(self) -> dict[type, list[tuple[Any, SourceLocation]]]:
        steps = defaultdict(list)
        for located_step in self.compilation.step_locations:
            steps[type(located_step[0])].append(located_step)
        return steps

    def list_steps(self, scene_id: str) -> list[model.Step]:
        """Return all steps written in the scene `scene_id`, at any depth."""
        return [
            step
            for scene in self.list_parts(scene_id)
            for steps in (scene.steps, *(choice.steps for choice in scene.choices))
            if steps
            for step in model.iter_steps(steps)
        ]

    def has_prompt(self, scene_id: str) -> bool:
        """Whether the written scene has a menu or asks for a typed answer, outside a fight."""
        return any(
            (scene.choices and not scene.is_action_menu) or isinstance(scene.exit, model.InputExit)
            for scene in self.list_parts(scene_id)
        )

    def describe_menu(self, scene: model.Scene) -> tuple[SourceLocation, str]:
        """Return the location and the name of a menu. A nested one is named by its parent."""
        location = self.get_scene_location(scene.id)
        for part in self.list_parts(scene.owner_id) if scene.owner_id else ():
            for choice in part.choices:
                if self.get_choice_location(part, choice.key) == location:
                    label = quote_text(format_paragraph(choice.text))
                    return location / "text", f"{label} in {quote_text(scene.owner_id)}"
        return location / "id", quote_text(scene.written_id)

    @cached_property
    def returning_scenes(self) -> set[str]:
        return {scene.written_id for scene, _, _ in self.find_exits(model.ReturnExit)}

    @cached_property
    def input_variables(self) -> set[str]:
        """The variables that an `into` sets."""
        return {scene_exit.variable for _, _, scene_exit in self.find_exits(model.InputExit)}

    def get_enclosing_scene_id(self, location: SourceLocation) -> str:
        """Return the id of the scene that contains `location`, or an empty string."""
        if location.path[0] != "scene":
            return ""
        scene = location.document.get_value((*location.path[:2], "id"))
        return scene if isinstance(scene, str) and scene in self.scenes else ""

    @cached_property
    def expression_leaves(self) -> list[tuple[Expression, SourceLocation, str]]:
        """(leaf, location, source text if in a placeholder) for each variable or query read."""
        uses = self.compilation.expression_uses
        # The compiler shares the expression of equal source texts.
        expressions = {id(expression): expression for expression, _, _ in uses}
        leaves = {key: list_leaves(expression) for key, expression in expressions.items()}
        return [
            (leaf, location, near)
            for expression, location, near in uses
            for leaf in leaves[id(expression)]
        ]

    def list_story_queries(self, *names: str) -> list[tuple[StoryQuery, SourceLocation]]:
        return [query for query in self._story_queries if query[0].name in names]

    @cached_property
    def _story_queries(self) -> list[tuple[StoryQuery, SourceLocation]]:
        leaves = self.expression_leaves
        return [(leaf, location) for leaf, location, _ in leaves if type(leaf) is StoryQuery]

    def _record_compile_error(self, document: TomlDocument, path: KeyPath) -> None:
        """Mark the names and the scene that the compile error at `path` makes unreliable."""
        invalid_value = document.get_value(path)
        for text in iter_strings(invalid_value):
            is_prose = any(key in path for key in ("text", "reply", "say", "ask"))
            for part in text.split("{")[1:] if is_prose else [text]:
                self.unresolved_names |= {part, *extract_identifiers(part.partition("}")[0])}
        if path[:1] != ("scene",):
            return
        keys = [key for key in path[1:] if isinstance(key, str) and key != "choice"]
        if not keys or keys[0] not in _NON_EXIT_KEYS or path[2:] == ("id",):
            self.scenes_with_unknown_exits.add(
                self.get_enclosing_scene_id(SourceLocation(document, path))
            )
            scene = document.get_value(path[:2])
            if isinstance(scene, dict):
                self.unresolved_names.update(
                    iter_strings([value for key, value in scene.items() if key != "id"])
                )


def _list_written_edges(
    scenario: model.Scenario, generated_scenes: dict[str, list[model.Scene]]
) -> list[Edge]:
    """Drop the edges within a written scene, except a call's "then", which becomes a self-edge."""
    owner_ids = {
        scene.id: scene.owner_id for scenes in generated_scenes.values() for scene in scenes
    }
    if not owner_ids:
        return list_edges(scenario)
    return [
        replace(
            edge,
            source=owner_ids.get(edge.source, edge.source),
            target=owner_ids.get(edge.target, edge.target),
        )
        for edge in list_edges(scenario)
        if edge.kind == "then" or (edge.kind != "resume" and edge.target not in owner_ids)
    ]


def format_scene_ids(scene_ids: list[str], conjunction: str = "and") -> str:
    items = [quote_text(scene_id) for scene_id in scene_ids[:_MAX_LISTED_SCENES]]
    if len(scene_ids) > _MAX_LISTED_SCENES:
        items.append(f"{len(scene_ids) - _MAX_LISTED_SCENES:,} more")
    return format_list(items, conjunction)
