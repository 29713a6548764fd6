"""`ExitCompiler`: compiles the exit of a scene or choice (goto, test, fight, call, draw, input,
return or ending), and reports missing or conflicting exits.

Each key that names a scene goes through `TargetCompiler`, so it also accepts an outcome.
"""

from lychgate.rules.types import SkillCheck
from lychgate.scenario import diagnostics, file_schema, model
from lychgate.scenario.compiler.fight_compiler import CompileActions, FightCompiler
from lychgate.scenario.compiler.foe_compiler import FoeCatalog
from lychgate.scenario.compiler.generated_scenes import Continuation
from lychgate.scenario.compiler.input_compiler import compile_input
from lychgate.scenario.compiler.query_arguments import normalize_skill
from lychgate.scenario.compiler.step_compiler import StepCompiler
from lychgate.scenario.compiler.target_compiler import ExitScope, TargetCompiler
from lychgate.scenario.compiler.text_compiler import TextCompiler
from lychgate.scenario.expressions.nodes import Constant
from lychgate.scenario.model import EACH, LEADER, MAX_CHECK_MODIFIER, PARTY, RANDOM, SceneExit
from lychgate.text_format import format_list
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation

_EXIT_KEYS = ("goto", "test", "fight", "call", "draw", "input")
_CHOICE_ORDER_FIX = (
    "A [[scene.choice]] belongs to the [[scene]] above it. If it is for the next scene, "
    "move it below that one; otherwise keep one way out."
)


class ExitCompiler:
    def __init__(
        self,
        text_compiler: TextCompiler,
        step_compiler: StepCompiler,
        target_compiler: TargetCompiler,
        foe_catalog: FoeCatalog,
        compile_actions: CompileActions,
    ) -> None:
        self._text_compiler = text_compiler
        self._symbols = text_compiler.symbols
        self._step_compiler = step_compiler
        self._target_compiler = target_compiler
        self._fight_compiler = FightCompiler(
            text_compiler, step_compiler, target_compiler, foe_catalog, compile_actions
        )
        # The most recent scene that has both choices and another exit.
        self._last_conflict_location: SourceLocation | None = None

    def compile_scene_exit(
        self, schema: file_schema.SceneSchema, location: SourceLocation, scope: ExitScope
    ) -> SceneExit | None:
        exit_keys = list_exit_keys(schema)
        if schema.ending is not None:
            exit_keys.append("ending")
        if schema.choice and exit_keys:
            values = {
                "owner": "scene",
                "exit_keys": format_list([*exit_keys, "choices"]),
                "fix": _CHOICE_ORDER_FIX,
            }
            (location / "choice" / 0).report_diagnostic(diagnostics.MULTIPLE_EXITS, **values)
            self._last_conflict_location = location
        elif not schema.choice and not exit_keys and not _has_invalid_exit_keys(location):
            follows_conflict = self._last_conflict_location == SourceLocation(
                location.document, ("scene", int(location.path[1]) - 1)
            )
            fix = ""
            if follows_conflict:
                fix = "If the choice above is its own, move that below this scene's keys."
            elif schema.then is not None:
                fix = "Type goto in place of then, which is for choices and outcomes with no goto."
            (location / "id").report_diagnostic(
                diagnostics.NO_EXIT, name=quote_text(schema.id), fix=fix
            )
        scene_exit = self._compile_exit(schema, location, scope, exit_keys, "scene")
        if ending := schema.ending:
            return model.Ending(ending.outcome, ending.gold, ending.xp, ending.days)
        return scene_exit

    def compile_choice_exit(
        self, schema: file_schema.ChoiceSchema, location: SourceLocation, scope: ExitScope
    ) -> SceneExit | None:
        return self._compile_exit(schema, location, scope, list_exit_keys(schema), "choice")

    def _compile_exit(
        self,
        schema: file_schema.ExitSchema,
        location: SourceLocation,
        scope: ExitScope,
        exit_keys: list[str],
        owner: str,
    ) -> SceneExit | None:
        if len(exit_keys) > 1:
            (location / exit_keys[1]).report_diagnostic(
                diagnostics.MULTIPLE_EXITS, owner=owner, exit_keys=format_list(exit_keys)
            )
        if schema.goto is not None:
            return self._target_compiler.compile_goto(schema.goto, location / "goto", scope)
        if schema.test:
            return self._compile_check(schema.test, location / "test", scope)
        if schema.fight:
            return self._fight_compiler.compile_fight(schema.fight, location / "fight", scope)
        if schema.call:
            return self._compile_call(schema.call, location / "call", scope)
        if schema.draw:
            return self._compile_draw(schema.draw, location / "draw", scope)
        if schema.input:
            return compile_input(
                schema.input, location / "input", scope, self._text_compiler, self._target_compiler
            )
        return model.ReturnExit() if schema.return_ else None

    def _compile_targets(
        self, schema: file_schema.BaseSchema, location: SourceLocation, scope: ExitScope, *keys: str
    ) -> list[str]:
        """Return the scene id for each of `keys`, or "" where the key is omitted."""
        return [
            self._target_compiler.compile_target(
                getattr(schema, "raise_" if key == "raise" else key), location / key, scope
            )
            for key in keys
        ]

    def _compile_call(
        self, schema: file_schema.CallSchema, location: SourceLocation, scope: ExitScope
    ) -> model.CallExit:
        # An outcome that is called returns, unless it has a goto.
        callee_scope = ExitScope(scope.name, Continuation(model.ReturnExit()))
        return model.CallExit(
            self._target_compiler.compile_target(schema.to, location / "to", callee_scope),
            self._target_compiler.compile_optional_target(schema.then, location / "then", scope),
        )

    def _compile_check(
        self, schema: file_schema.TestSchema, location: SourceLocation, scope: ExitScope
    ) -> model.CheckExit:
        modifier = self._text_compiler.compile_integer(
            schema.modifier, location / "modifier", -MAX_CHECK_MODIFIER, MAX_CHECK_MODIFIER
        )
        fixed_modifier, variable_modifier = (
            (int(modifier.value), None) if isinstance(modifier, Constant) else (0, modifier)
        )
        check = SkillCheck(
            schema.trait, normalize_skill(schema.skill), schema.difficulty, fixed_modifier
        )
        success, failure, raise_ = self._compile_targets(
            schema, location, scope, "success", "failure", "raise"
        )
        who = self._step_compiler.resolve_selector(
            schema.who, location / "who", (PARTY, LEADER, RANDOM, EACH)
        )
        if schema.need and who != EACH:
            cause = '"need" is for a test that everyone rolls'
            (location / "need").report_diagnostic(
                diagnostics.EXCLUSIVE_KEYS, cause=cause, fix='Add who = "each".'
            )
        need, role = schema.need or "half", schema.pick or ""
        return model.CheckExit(
            check, success, failure, raise_ or success, who, need, role, variable_modifier
        )

    def _compile_draw(
        self, schema: file_schema.DrawSchema, location: SourceLocation, scope: ExitScope
    ) -> model.DrawExit:
        then, empty = self._compile_targets(schema, location, scope, "then", "empty")
        if schema.then is None and schema.empty is None:
            fix = 'Add empty = "..." for when no scene can be drawn, or then = "..." to come back.'
            (location / "empty").report_diagnostic(
                descriptors.MISSING_KEY, owner='"draw"', key="empty", fix=fix
            )
        return model.DrawExit(
            self._symbols.require_symbol("tag", schema.tag, location / "tag"), then, empty or then
        )


def list_exit_keys(schema: file_schema.ExitSchema) -> list[str]:
    keys = [key for key in _EXIT_KEYS if getattr(schema, key) is not None]
    return [*keys, "return"] if schema.return_ else keys


def _has_invalid_exit_keys(location: SourceLocation) -> bool:
    """Return whether the scene has an unknown or invalid key that may be its intended exit."""
    valid_keys = file_schema.SceneSchema.__struct_encode_fields__
    keys = location.document.data["scene"][location.path[1]]
    return not isinstance(keys, dict) or any(
        key not in valid_keys
        or (
            key in ("choice", "return") and location.document.is_within_error((*location.path, key))
        )
        for key in keys
    )
