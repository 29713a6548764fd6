"""`StepCompiler`: compiles the entries of a `do` list into `model.Step` objects."""

from collections.abc import Callable, Sequence

from msgspec.structs import astuple

from lychgate.rules.types import Horror
from lychgate.scenario import diagnostics, limits, model
from lychgate.scenario.compiler import theme_compiler
from lychgate.scenario.compiler.foe_compiler import compile_foe_step
from lychgate.scenario.compiler.passage_compiler import PassageCompiler, report_unconditional_else
from lychgate.scenario.expressions.nodes import MAX_INTEGER, Expression
from lychgate.scenario.file_schema import StepSchema
from lychgate.scenario.model import BURIED, EACH, LEADER, PARTY, RANDOM, Step
from lychgate.text_format import format_list
from lychgate.toml_document import descriptors
from lychgate.toml_document.source_location import SourceLocation

# The modifier keys that each step keyword accepts, besides `if`.
_MODIFIER_KEYS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("say", "set", "kill", "leave", "rejoin", "rest", "table", "train"), ()),
    **dict.fromkeys(("give", "take"), ("count",)),
    **dict.fromkeys(("horror", "heal", "calm", "care", "confront"), ("who",)),
    "trigger": ("who", "cause"),
    "bond": ("who", "with", "over"),
    "harm": ("who", "from"),
    "pick": ("ask", "except", "prefer"),
    "tick": ("by",),
    "foe": ("effect",),
    "do": ("else",),
}
_STEP_TYPES: dict[str, Callable[..., Step]] = {
    step_type.keyword: step_type for step_type in Step.__subclasses__()
}
_STEP_KEYS = StepSchema.__struct_encode_fields__
_INVALID_STEP = model.SayStep(())
_UNKNOWN_HORROR = Horror("", "", "terror", 1, "")


class StepCompiler:
    def __init__(self, passage_compiler: PassageCompiler, horrors: dict[str, Horror]) -> None:
        self.step_locations: list[tuple[Step, SourceLocation]] = []
        self._text_compiler = passage_compiler.text_compiler
        self._passage_compiler = passage_compiler
        self._symbols = self._text_compiler.symbols
        self._group_depth = 0
        self._horrors = horrors

    def compile_steps(
        self,
        schemas: Sequence[StepSchema],
        parent_location: SourceLocation,
        forbidden_keywords: Sequence[str] = (),
        key: str = "do",
    ) -> tuple[Step, ...]:
        steps = []
        for index, schema in enumerate(schemas):
            step_location = SourceLocation(
                parent_location.document, (*parent_location.path, key, index)
            )
            keyword = _get_step_keyword(schema, step_location, forbidden_keywords)
            condition = self._text_compiler.compile_condition(schema.if_, step_location)
            if keyword == "do":
                step = self._compile_group(schema, step_location, condition, forbidden_keywords)
            elif keyword:
                step = self._compile_step(keyword, schema, step_location, condition)
            else:
                step = _INVALID_STEP
            steps.append(step)
            self.step_locations.append((step, step_location))
        return tuple(steps)

    def resolve_horror(self, horror_id: str, location: SourceLocation) -> Horror:
        return self._horrors.get(
            self._symbols.require_symbol("horror", horror_id, location), _UNKNOWN_HORROR
        )

    def resolve_selector(
        self,
        selector: str,
        location: SourceLocation,
        builtin_selectors: Sequence[str] = (PARTY, LEADER, RANDOM),
    ) -> str:
        """Return one of `builtin_selectors` in lower case, or a role; report anything else."""
        roles = self._symbols.locations["role"]
        if selector.lower() in builtin_selectors:
            return selector.lower()
        if selector.lower() in (PARTY, RANDOM, EACH, BURIED):
            fix = f"Use {format_list([*builtin_selectors, 'a role'], 'or')}."
            location.report_diagnostic(
                diagnostics.INVALID_CONTEXT, cause=f'"{selector}" cannot be used here', fix=fix
            )
        elif selector not in roles and selector not in self._symbols.unparsed_names:
            fallback_fix = (
                f"A story names no member: use {format_list(builtin_selectors, 'or')}, "
                f'or make it a role with the step {{ pick = "{selector}" }} earlier on.'
            )
            if selector.lower() in ("all", "everyone", "everybody") and PARTY in builtin_selectors:
                fallback_fix = (
                    f'For all of them, type "{EACH if EACH in builtin_selectors else PARTY}".'
                )
            error = self._symbols.create_unknown_name_error(
                "role", selector, [*roles, *builtin_selectors], fallback_fix
            )
            location.report_diagnostic(error.descriptor, **error.values)
        return selector

    def _compile_group(
        self,
        schema: StepSchema,
        location: SourceLocation,
        selector: Expression | None,
        forbidden_keywords: Sequence[str],
    ) -> Step:
        if self._group_depth == limits.MAX_GROUP_DEPTH:
            limit = f"groups of steps may nest {limits.MAX_GROUP_DEPTH} deep"
            fix = "Join the conditions with and, or move the inner steps to another scene."
            location.report_diagnostic(descriptors.TOO_LARGE, limit=limit, fix=fix)
            return _INVALID_STEP
        if schema.else_ is not None and selector is None:
            report_unconditional_else(location)
        self._group_depth += 1
        steps = self.compile_steps(schema.do or (), location, forbidden_keywords)
        else_steps = self.compile_steps(schema.else_ or (), location, forbidden_keywords, "else")
        self._group_depth -= 1
        return model.GroupStep(selector, steps, else_steps)

    def _compile_step(
        self,
        keyword: str,
        schema: StepSchema,
        location: SourceLocation,
        condition: Expression | None,
    ) -> Step:
        value, value_location = getattr(schema, keyword), location / keyword
        who = PARTY if schema.who is None else self.resolve_selector(schema.who, location / "who")
        match keyword:
            case "say":
                return model.SayStep(
                    self._passage_compiler.compile_text(value, value_location), condition=condition
                )
            case "set":
                return self._text_compiler.compile_assignment(value, value_location, condition)
            case "horror":
                return model.HorrorStep(
                    self.resolve_horror(value, value_location), who, condition=condition
                )
            case "pick":
                return self._compile_pick(value, schema, location, condition)
            case "harm":
                return model.HarmStep(value, who, schema.from_, condition=condition)
            case "heal" | "calm" | "care":
                return _STEP_TYPES[keyword](value, who, condition=condition)
            case "kill" | "leave" | "rejoin" | "train":
                who = self.resolve_selector(value, value_location)
                return _STEP_TYPES[keyword](who, condition=condition)
            case "trigger":
                return theme_compiler.compile_trigger_step(
                    schema, who, location, condition, self._symbols
                )
            case "confront":
                return theme_compiler.compile_confront_step(
                    schema, who, location, condition, self._symbols
                )
            case "bond":
                other = self.resolve_selector(
                    schema.with_ or PARTY, location / "with", (PARTY, LEADER)
                )
                return theme_compiler.compile_bond_step(schema, who, other, location, condition)
            case "give" | "take":
                count = None
                if schema.count is not None:
                    count = self._text_compiler.compile_integer(
                        schema.count, location / "count", 1, MAX_INTEGER
                    )
                return (model.GiveStep if keyword == "give" else model.TakeStep)(
                    value, count, condition=condition
                )
            case "tick":
                clock = self._symbols.require_symbol(
                    "clock", self._symbols.clocks.get(value, value), value_location
                )
                return model.TickStep(
                    clock, 1 if schema.by is None else schema.by, condition=condition
                )
            case "foe":
                return compile_foe_step(schema, location, condition)
            case "rest":
                return model.RestStep(value, condition=condition)
        return model.TableStep(
            self._symbols.require_symbol("table", value, value_location), condition=condition
        )

    def _compile_pick(
        self, role: str, schema: StepSchema, location: SourceLocation, condition: Expression | None
    ) -> Step:
        selectors = [schema.except_] if isinstance(schema.except_, str) else schema.except_ or []
        exclude = [
            self.resolve_selector(who, location / "except" / index, [LEADER])
            for index, who in enumerate(selectors)
        ]
        ask = self._text_compiler.compile_line(schema.ask or "", location / "ask")
        prefer = self._text_compiler.compile_condition(schema.prefer, location, "prefer")
        return model.PickStep(role, ask, tuple(exclude), prefer, condition=condition)


def _get_step_keyword(
    schema: StepSchema, location: SourceLocation, forbidden_keywords: Sequence[str]
) -> str:
    """Return the step's keyword, or "" if it has none, and report incompatible keys."""
    keys = [
        key for key, value in zip(_STEP_KEYS, astuple(schema), strict=True) if value is not None
    ]
    keywords = [key for key in keys if key in _MODIFIER_KEYS]
    if not keywords:
        if not location.document.has_errors_within(location.path):
            fix = f"Give it one of {format_list(sorted(_MODIFIER_KEYS), 'or')}."
            location.report_diagnostic(
                diagnostics.EXCLUSIVE_KEYS, cause="this step does not say what to do", fix=fix
            )
        return ""
    keyword = keywords[0]
    if len(keywords) > 1:
        cause = f"a step does one thing, but this has {format_list(keywords)}"
        fix = f"Give each its own braces: {', '.join(f'{{ {name} = ... }}' for name in keywords)}."
        if schema.if_ is not None:
            fix += " To share the if, group them: { if = ..., do = [...] }."
        location.report_diagnostic(diagnostics.EXCLUSIVE_KEYS, cause=cause, fix=fix)
    elif keyword in forbidden_keywords:
        cause = f"a {location.path[0]}'s {location.path[2]} cannot have a {keyword} step"
        fix = "Set a variable here, and have a scene act on it."
        (location / keyword).report_diagnostic(diagnostics.INVALID_CONTEXT, cause=cause, fix=fix)
    for key in keys:
        if key not in (*keywords, "if", *_MODIFIER_KEYS[keyword]):
            fix = f"It takes {format_list([*_MODIFIER_KEYS[keyword], 'if'])}."
            if key == "else":
                fix = (
                    f"Group the steps: {{ if = ..., do = [{{ {keyword} = ... }}], else = [...] }}."
                )
            (location / key).report_diagnostic(
                diagnostics.EXCLUSIVE_KEYS, cause=f'{keyword} takes no "{key}"', fix=fix
            )
    return keyword
