"""`SceneCompiler`: compiles a written scene and its choices, generating a scene per nested menu."""

from collections import Counter
from collections.abc import Sequence

from lychgate.scenario import diagnostics, limits, model
from lychgate.scenario.compiler.blank_labels import (
    ALWAYS,
    NEVER,
    build_disjunction,
    build_nonblank_condition,
)
from lychgate.scenario.compiler.exit_compiler import ExitCompiler, list_exit_keys
from lychgate.scenario.compiler.fight_actions import build_action, convert_to_choice_schema
from lychgate.scenario.compiler.foe_compiler import FoeCatalog
from lychgate.scenario.compiler.generated_scenes import (
    Continuation,
    GeneratedScenes,
    abbreviate_name,
    create_goto,
    join_names,
)
from lychgate.scenario.compiler.narration_compiler import build_narration, check_narration
from lychgate.scenario.compiler.passage_compiler import PassageCompiler
from lychgate.scenario.compiler.step_compiler import StepCompiler
from lychgate.scenario.compiler.target_compiler import ExitScope, TargetCompiler
from lychgate.scenario.compiler.text_compiler import INVALID_EXPRESSION, TextCompiler
from lychgate.scenario.compiler.text_parser import guard_span, join_lines
from lychgate.scenario.compiler.theme_compiler import declare_themes
from lychgate.scenario.expressions.nodes import Expression, Operation, StoryQuery
from lychgate.scenario.file_schema import ActionSchema, ChoiceSchema, RowSchema, SceneSchema
from lychgate.scenario.graph import list_scene_steps
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation

_DEFAULT_DRAW_WEIGHT = model.DrawWeight()
# A shared exit with more targets gets its own scene, so the edge count is a sum and not a product.
_MAX_SHARED_TARGETS = 8


class SceneCompiler:
    def __init__(
        self,
        passage_compiler: PassageCompiler,
        step_compiler: StepCompiler,
        foe_catalog: FoeCatalog,
    ) -> None:
        self.scenes: dict[str, model.Scene] = {}
        self.scene_locations: dict[str, SourceLocation] = {}
        self.choice_locations: dict[tuple[str, str], SourceLocation] = {}
        self._passage_compiler = passage_compiler
        self._text_compiler = passage_compiler.text_compiler
        self._symbols = self._text_compiler.symbols
        self._step_compiler = step_compiler
        self._generated_scenes = GeneratedScenes(self._symbols.locations["scene"])
        self._target_compiler = TargetCompiler(
            passage_compiler, step_compiler, self._generated_scenes
        )
        self._exit_compiler = ExitCompiler(
            self._text_compiler,
            step_compiler,
            self._target_compiler,
            foe_catalog,
            self._compile_actions,
        )
        # The state of the scene being compiled.
        self._locations_by_key: dict[str, SourceLocation] = {}
        self._is_conversation = False

    def add_scene(self, schema: SceneSchema, location: SourceLocation) -> None:
        """Compile a scene. One with a duplicate id is compiled only for its diagnostics."""
        self._generated_scenes.owner_id = schema.id
        self._locations_by_key = {}
        self._is_conversation = schema.then is not None or any(
            choice.choice for choice in schema.choice
        )
        compiled = [(self._compile_scene(schema, location), location)]
        compiled += self._generated_scenes.pop_scenes()
        if schema.narration:
            check_narration(schema.narration, location)
            _check_narration_use([scene for scene, _ in compiled], location)
        if schema.id in self.scenes:
            return
        for scene, scene_location in compiled:
            self.scenes[scene.id] = scene
            self.scene_locations[scene.id] = scene_location
        for key, choice_location in self._locations_by_key.items():
            self.choice_locations[schema.id, key] = choice_location

    def _compile_scene(self, schema: SceneSchema, location: SourceLocation) -> model.Scene:
        self._passage_compiler.owner = f"scene {schema.id}"
        draw_weight = compile_draw_weight(schema, location, self._text_compiler)
        if draw_weight != _DEFAULT_DRAW_WEIGHT and not schema.tags:
            key = "if" if schema.if_ is not None else "once" if schema.once else "weight"
            fix = "Put it on the choice that leads here, or give the scene tags and draw it."
            cause = "it is for drawing a scene from a pool"
            (location / key).report_diagnostic(diagnostics.NO_EFFECT, key=key, cause=cause, fix=fix)
        text = self._passage_compiler.compile_text(schema.text, location / "text")
        steps = self._step_compiler.compile_steps(schema.do, location) if schema.do else ()
        continuation = Continuation(model.ResumeExit(schema.id)) if schema.choice else None
        if schema.then is not None:
            then_exit = self._target_compiler.compile_goto(
                schema.then, location / "then", ExitScope("(then)", continuation)
            )
            continuation = self._share_exit(then_exit, "", location)
        choices = (
            self._compile_menu(schema.choice, location, "", continuation)
            if continuation and schema.choice
            else ()
        )
        scene_exit = self._exit_compiler.compile_scene_exit(
            schema, location, ExitScope("", continuation)
        )
        if continuation and schema.then is not None:
            _check_continuation_use(continuation, location, "then")
        return model.Scene(
            id=schema.id,
            title=join_lines(schema.title),
            text=text,
            encounter=schema.encounter,
            steps=steps,
            choices=choices,
            exit=scene_exit,
            tags=tuple(dict.fromkeys(schema.tags)) if schema.tags else (),
            draw_weight=draw_weight,
            narration=build_narration(schema.narration),
            themes=declare_themes(schema.themes, location, self._symbols),
        )

    def _share_exit(
        self, scene_exit: model.SceneExit, name: str, location: SourceLocation
    ) -> Continuation:
        if len(scene_exit.get_targets()) > _MAX_SHARED_TARGETS:
            name = join_names(name, "(exit)")
            scene_exit = create_goto(
                self._generated_scenes.add_exit_scene(name, location, scene_exit)
            )
        return Continuation(scene_exit)

    def _compile_menu(
        self,
        schemas: Sequence[ChoiceSchema],
        parent_location: SourceLocation,
        parent_key: str,
        continuation: Continuation,
    ) -> tuple[model.Choice, ...]:
        """`parent_key` is "" for the scene's own menu."""
        keys = self._declare_keys(schemas, parent_location, abbreviate_name(parent_key))
        return tuple(
            [
                self._compile_choice(key, schema, continuation, bool(parent_key))
                for key, schema in zip(keys, schemas, strict=True)
            ]
        )

    def _compile_actions(
        self, schemas: Sequence[ActionSchema], fight_location: SourceLocation, scope: ExitScope
    ) -> str:
        """Generate the scene whose choices are a fight's actions, and return its id."""
        name = join_names(scope.name, "(actions)")
        menu_id = self._generated_scenes.allocate_id(name, fight_location)
        continuation = Continuation(model.ResumeExit(menu_id))
        choice_schemas = [convert_to_choice_schema(schema) for schema in schemas]
        keys = self._declare_keys(choice_schemas, fight_location, name, "action")
        outer_owner, actions = self._passage_compiler.owner, []
        for key, schema, choice_schema in zip(keys, schemas, choice_schemas, strict=True):
            choice = self._compile_choice(key, choice_schema, continuation, is_nested=False)
            actions.append(build_action(choice, schema, self._locations_by_key[key]))
        self._passage_compiler.owner = outer_owner
        owner_id = self._generated_scenes.owner_id
        self._generated_scenes.add_scene(
            model.Scene(menu_id, choices=tuple(actions), owner_id=owner_id, is_action_menu=True)
        )
        return menu_id

    def _declare_keys(
        self,
        schemas: Sequence[ChoiceSchema],
        parent_location: SourceLocation,
        parent_key: str,
        list_key: str = "choice",
    ) -> list[str]:
        """A nested choice's default key includes its parent's, so other menus cannot affect it."""
        keys = []
        seen_choices = set()
        text_counts = Counter(schema.text for schema in schemas) if parent_key else None
        for index, schema in enumerate(schemas):
            location = SourceLocation(
                parent_location.document, (*parent_location.path, list_key, index)
            )
            key = schema.id or schema.text
            if text_counts and not schema.id:
                is_repeated = schema.if_ and text_counts[schema.text] > 1
                key = join_names(parent_key, f"{key} (if {schema.if_})" if is_repeated else key)
            if key in self._locations_by_key and schema.id:
                (location / "id").report_diagnostic(
                    descriptors.DUPLICATE,
                    kind="choice",
                    name=quote_text(key),
                    first=self._locations_by_key[key],
                )
            elif (schema.text, schema.if_) in seen_choices:
                (location / "text").report_diagnostic(
                    diagnostics.DUPLICATE_CHOICE, name=quote_text(schema.text)
                )
            while key in self._locations_by_key:
                key = f"{key} ({index + 1})"
            self._locations_by_key[key] = location
            seen_choices.add((schema.text, schema.if_))
            keys.append(key)
        return keys

    def _compile_choice(
        self, key: str, schema: ChoiceSchema, continuation: Continuation, is_nested: bool
    ) -> model.Choice:
        location = self._locations_by_key[key]
        if self._is_conversation:
            # Elsewhere variations are numbered through the scene, as existing saves have them.
            owner_id = self._generated_scenes.owner_id
            self._passage_compiler.owner = f"scene {join_names(owner_id, abbreviate_name(key))}"
        label, condition, locked = self._compile_label(schema, location)
        steps = self._step_compiler.compile_steps(schema.do, location) if schema.do else ()
        reply = (
            self._passage_compiler.compile_text(schema.reply, location / "reply")
            if schema.reply
            else ()
        )
        scope = ExitScope(abbreviate_name(key), continuation)
        if schema.choice:
            choice_exit = self._compile_nested_menu(schema, location, scope, continuation)
        else:
            choice_exit = self._exit_compiler.compile_choice_exit(schema, location, scope)
        if choice_exit is None and (is_nested or type(continuation.exit) is not model.ResumeExit):
            choice_exit = continuation.use_exit()
        return model.Choice(
            key=key,
            text=label,
            condition=condition,
            locked=locked,
            once=schema.once,
            risk=schema.risk or "",
            steps=steps,
            reply=reply,
            exit=choice_exit,
            has_id=key == schema.id,
            themes=declare_themes(schema.themes, location, self._symbols),
        )

    def _compile_nested_menu(
        self,
        schema: ChoiceSchema,
        location: SourceLocation,
        scope: ExitScope,
        continuation: Continuation,
    ) -> model.SceneExit | None:
        """Generate the scene that offers the choices of `schema`, and return a goto to it.

        If none of them is open, the goto skips the menu and takes the continuation.
        """
        if location.path.count("choice") == limits.MAX_CHOICE_DEPTH:
            limit = f"choices may nest {limits.MAX_CHOICE_DEPTH} deep"
            fix = "Move these choices to a new [[scene]], and give their parent a goto to it."
            (location / "choice" / 0).report_diagnostic(descriptors.TOO_LARGE, limit=limit, fix=fix)
            return None
        menu_id = self._generated_scenes.allocate_id(join_names(scope.name, "(menu)"), location)
        own_exit = self._exit_compiler.compile_choice_exit(schema, location, scope)
        if own_exit:
            continuation = self._share_exit(own_exit, scope.name, location)
        choices = self._compile_menu(schema.choice, location, scope.name or menu_id, continuation)
        owner_id = self._generated_scenes.owner_id
        self._generated_scenes.add_scene(model.Scene(menu_id, choices=choices, owner_id=owner_id))
        guard = build_disjunction([_build_open_condition(choice, owner_id) for choice in choices])
        if guard == ALWAYS:
            if own_exit:
                _check_continuation_use(continuation, location, list_exit_keys(schema)[0])
            return create_goto(menu_id)
        fallback_id = self._generated_scenes.add_exit_scene(
            join_names(scope.name, "(no open choice)"), location, continuation.use_exit()
        )
        return model.GotoExit((model.Branch(menu_id, guard), model.Branch(fallback_id)))

    def _compile_label(
        self, schema: ChoiceSchema, location: SourceLocation
    ) -> tuple[model.Paragraph, Expression | None, model.Paragraph]:
        """Return the choice's label, its condition and its `locked` reason."""
        if schema.locked and schema.if_ is None:
            cause, fix = "it is shown when an if fails", "Give the choice an if."
            (location / "locked").report_diagnostic(
                diagnostics.NO_EFFECT, key="locked", cause=cause, fix=fix
            )
        label = self._text_compiler.compile_line(schema.text, location / "text")
        condition = self._text_compiler.compile_condition(schema.if_, location)
        locked = (
            self._text_compiler.compile_line(schema.locked, location / "locked")
            if schema.locked
            else ()
        )
        nonblank = build_nonblank_condition(label, self._symbols.variables)
        if nonblank is ALWAYS:
            return label, condition, locked
        if nonblank == NEVER:
            (location / "text").report_diagnostic(descriptors.BAD_VALUE, cause='"text" is empty')
        elif nonblank != ALWAYS and condition is not INVALID_EXPRESSION:
            if condition is None or condition == nonblank:
                condition = nonblank
            else:
                condition = Operation("and", (condition, nonblank))
            # An empty `locked` reason hides the choice instead of disabling it.
            locked = tuple(guard_span(span, nonblank) for span in locked)
        return label, condition, locked


def compile_draw_weight(
    schema: SceneSchema | RowSchema, location: SourceLocation, text_compiler: TextCompiler
) -> model.DrawWeight:
    condition = text_compiler.compile_condition(schema.if_, location)
    return model.DrawWeight(schema.weight, condition, schema.once)


def _build_open_condition(choice: model.Choice, owner_id: str) -> Expression:
    """Return the condition under which `choice`, in the written scene `owner_id`, is selectable."""
    condition = None if choice.condition is INVALID_EXPRESSION else choice.condition
    if not choice.once:
        return condition or ALWAYS
    untaken = Operation("not", (StoryQuery("chosen", (owner_id, choice.key)),))
    return Operation("and", (untaken, condition)) if condition else untaken


def _check_narration_use(scenes: Sequence[model.Scene], location: SourceLocation) -> None:
    """`scenes` are a written scene that has `narration`, and its generated scenes."""
    exits = [scene.exit for scene in scenes]
    exits += [choice.exit for scene in scenes for choice in scene.choices]
    has_test = any(isinstance(scene_exit, model.CheckExit) for scene_exit in exits)
    has_kill = any(
        isinstance(step, model.KillStep) for scene in scenes for step in list_scene_steps(scene)
    )
    for key, _ in scenes[0].narration:
        subject, is_used = ("kill step", has_kill) if key == "killed" else ("test", has_test)
        if not is_used and not location.document.has_errors_within(location.path):
            (location / "narration" / key).report_diagnostic(
                diagnostics.NO_EFFECT,
                key=key,
                cause=f"it is for a {subject}, and this scene has none",
                fix=f"Move it to the scene that has the {subject}.",
            )


def _check_continuation_use(continuation: Continuation, location: SourceLocation, key: str) -> None:
    """Warn if the exit under `key` of the scene or choice at `location` is never taken."""
    if not continuation.is_used and not location.document.has_errors_within(location.path):
        (location / key).report_diagnostic(
            diagnostics.NO_EFFECT,
            key=key,
            cause="no choice or outcome under it is without a way out of its own",
            fix="Remove it, or remove the way out of each choice or outcome that should take it.",
        )
