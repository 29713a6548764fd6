"""`TargetCompiler`: compiles what an exit leads to: a scene id, or an outcome written in place."""

import re

from msgspec import Struct

from lychgate.scenario import diagnostics, limits, model
from lychgate.scenario.compiler.generated_scenes import (
    Continuation,
    GeneratedScenes,
    create_goto,
    join_names,
)
from lychgate.scenario.compiler.passage_compiler import PassageCompiler
from lychgate.scenario.compiler.step_compiler import StepCompiler
from lychgate.scenario.file_schema import GotoSchema, OutcomeSchema, TargetSchema
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation

_SENTENCE = re.compile(r"\S+ .*[.!?…][\"'”’*]*", re.DOTALL)


class ExitScope(Struct, frozen=True):
    """The position of an exit within its written scene."""

    name: str  # qualifies the ids of generated scenes: a choice key, or "" for the scene's exit
    continuation: Continuation | None  # None in a scene that has no choices and no `then`
    outcome_depth: int = 0


class TargetCompiler:
    def __init__(
        self,
        passage_compiler: PassageCompiler,
        step_compiler: StepCompiler,
        generated_scenes: GeneratedScenes,
    ) -> None:
        self._passage_compiler = passage_compiler
        self._text_compiler = passage_compiler.text_compiler
        self._symbols = self._text_compiler.symbols
        self._step_compiler = step_compiler
        self._generated_scenes = generated_scenes

    def compile_target(
        self,
        schema: TargetSchema | None,
        location: SourceLocation,
        scope: ExitScope,
        name: str = "",
    ) -> str:
        """Return a scene id, or "" for None. `name` defaults to the last key of `location`."""
        if isinstance(schema, OutcomeSchema):
            return self._compile_outcome(schema, location, scope, name or str(location.path[-1]))
        if not schema or schema in self._symbols.locations["scene"]:
            return schema or ""
        fix, quoted = "", quote_text(schema)
        if _SENTENCE.fullmatch(schema):
            fix = f"To show it as text, type {location.path[-1]} = {{ say = {quoted} }}."
        elif schema in self._symbols.choice_ids:
            fix = "That is a choice, and a way out leads to a scene. Name one, or add a [[scene]]."
        if fix and schema not in self._symbols.unparsed_names:
            location.report_diagnostic(diagnostics.UNKNOWN_ID, kind="scene", name=quoted, fix=fix)
            return schema
        return self._symbols.require_symbol("scene", schema, location)

    def compile_optional_target(
        self, schema: TargetSchema | None, location: SourceLocation, scope: ExitScope
    ) -> str:
        """Like `compile_target`, but an omitted target leads to the scope's continuation."""
        if schema is not None:
            return self.compile_target(schema, location, scope)
        exit_key, key = location.path[-2:]
        if scope.continuation:
            return self._generated_scenes.add_exit_scene(
                join_names(scope.name, f"({key})"), location.parent, scope.continuation.use_exit()
            )
        if location.document.get_value(location.path) is None:
            location.report_diagnostic(descriptors.MISSING_KEY, owner=f'"{exit_key}"', key=key)
        return ""

    def compile_goto(
        self, schema: GotoSchema, location: SourceLocation, scope: ExitScope
    ) -> model.GotoExit:
        if not isinstance(schema, list):
            return create_goto(self.compile_target(schema, location, scope))
        branches = []
        for index, branch in enumerate(schema):
            branch_location = location / index
            name = f"{location.path[-1]} if {branch.if_ or 'true'}"
            target = self.compile_target(branch.to, branch_location / "to", scope, name)
            condition = self._text_compiler.compile_condition(branch.if_, branch_location)
            branches.append(model.Branch(target, condition))
        if location.document.has_errors_within(location.path):
            return model.GotoExit(tuple(branches))
        if not schema or schema[-1].if_ is not None:
            cause = "there is nowhere to go if none of these conditions holds"
            location.report_diagnostic(diagnostics.BAD_BRANCHES, cause=cause)
        for index, branch in enumerate(schema[:-1]):
            if branch.if_ is None:
                cause = "this has no if, so what follows it is never tried"
                (location / index).report_diagnostic(diagnostics.BAD_BRANCHES, cause=cause)
        return model.GotoExit(tuple(branches))

    def _compile_outcome(
        self, schema: OutcomeSchema, location: SourceLocation, scope: ExitScope, name: str
    ) -> str:
        if scope.outcome_depth == limits.MAX_OUTCOME_DEPTH:
            limit = f"outcomes may nest {limits.MAX_OUTCOME_DEPTH} deep"
            fix = "Move this outcome to a [[scene]], and name that here."
            location.report_diagnostic(descriptors.TOO_LARGE, limit=limit, fix=fix)
        if location.document.is_within_error(location.path):
            return ""
        has_invalid_keys = location.document.has_errors_within(location.path)
        name = join_names(scope.name, f"({name})")
        scene_id = self._generated_scenes.allocate_id(name, location)
        outer_owner, self._passage_compiler.owner = (
            self._passage_compiler.owner,
            f"scene {scene_id}",
        )
        text = self._passage_compiler.compile_text(schema.say, location / "say")
        steps = self._step_compiler.compile_steps(schema.do, location)
        self._passage_compiler.owner = outer_owner
        scene_exit: model.SceneExit = create_goto("")
        if schema.goto is not None:
            inner_scope = ExitScope(name, scope.continuation, scope.outcome_depth + 1)
            scene_exit = self.compile_goto(schema.goto, location / "goto", inner_scope)
        elif scope.continuation:
            scene_exit = scope.continuation.use_exit()
        elif not has_invalid_keys:
            location.report_diagnostic(diagnostics.NO_CONTINUATION)
        owner_id = self._generated_scenes.owner_id
        self._generated_scenes.add_scene(
            model.Scene(scene_id, text=text, steps=steps, exit=scene_exit, owner_id=owner_id)
        )
        return scene_id
