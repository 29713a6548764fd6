"""Compiles `themes` lists, and the steps that act on triggers and bonds."""

from collections.abc import Sequence

from lychgate.rules.themes import THEMES, normalize_theme
from lychgate.scenario import diagnostics, model
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.compiler.text_parser import find_active_markup, join_lines
from lychgate.scenario.expressions.nodes import Expression
from lychgate.scenario.file_schema import StepSchema
from lychgate.text_format import find_closest_match
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation


def normalize_themes(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(normalize_theme, names)))


def declare_themes(
    names: Sequence[str], parent_location: SourceLocation, symbols: SymbolTable
) -> tuple[str, ...]:
    """Record and check the `themes` of the table at `parent_location`; return them normalized."""
    if not names:
        return ()
    for index, name in enumerate(names):
        declare_theme(name, parent_location / "themes" / index, symbols)
    return normalize_themes(names)


def declare_theme(name: str, location: SourceLocation, symbols: SymbolTable) -> str:
    theme = normalize_theme(name)
    if not theme:
        location.report_diagnostic(descriptors.BAD_VALUE, cause="a theme is empty")
    elif theme not in symbols.used_themes:
        check_theme_spelling(theme, location, symbols)
        symbols.used_themes[theme] = location
    return theme


def check_theme_spelling(theme: str, location: SourceLocation, symbols: SymbolTable) -> None:
    """Warn if `theme` is a near miss of a built-in or declared theme."""
    known_themes = [*THEMES, *normalize_themes(list(symbols.locations["theme"]))]
    if theme not in known_themes and (intended := find_closest_match(theme, known_themes)):
        location.report_diagnostic(
            diagnostics.MISSPELT_THEME,
            near=theme,
            name=quote_text(theme),
            intended=quote_text(intended),
        )


def compile_phrase(text: str | None, location: SourceLocation) -> str:
    """Compile plain text that a save keeps, such as a cause or a place."""
    if text and text.isspace():
        location.report_diagnostic(descriptors.BAD_VALUE, cause=f'"{location.path[-1]}" is empty')
    elif markup := find_active_markup(text or ""):
        fix = "This is plain text, which is kept in the save: remove the emphasis or {...}."
        location.report_diagnostic(
            diagnostics.FOREIGN_MARKUP, near=markup, markup=quote_text(markup), fix=fix
        )
    return join_lines(text or "")


def compile_trigger_step(
    schema: StepSchema,
    who: str,
    location: SourceLocation,
    condition: Expression | None,
    symbols: SymbolTable,
) -> model.Step:
    if schema.cause is None:
        fix = 'Add it, as in cause = "The drowned choir".'
        location.report_missing_key("cause", "a trigger step", fix)
    theme = declare_theme(schema.trigger or "", location / "trigger", symbols)
    cause = compile_phrase(schema.cause, location / "cause")
    return model.TriggerStep(theme, cause, who, condition=condition)


def compile_confront_step(
    schema: StepSchema,
    who: str,
    location: SourceLocation,
    condition: Expression | None,
    symbols: SymbolTable,
) -> model.Step:
    theme = ""
    if isinstance(schema.confront, str):
        theme = declare_theme(schema.confront, location / "confront", symbols)
    elif not schema.confront:
        cause = "confront takes a theme, or true for the deepest trigger"
        (location / "confront").report_diagnostic(descriptors.BAD_VALUE, cause=cause)
    return model.ConfrontStep(theme, who, condition=condition)


def compile_bond_step(
    schema: StepSchema, who: str, other: str, location: SourceLocation, condition: Expression | None
) -> model.Step:
    if schema.with_ is None:
        location.report_missing_key("with", "a bond step", 'Add it, as in with = "leader".')
    elif who == other != model.PARTY:
        cause, fix = "who and with are the same member", "Name another role, or party."
        (location / "with").report_diagnostic(diagnostics.INVALID_CONTEXT, cause=cause, fix=fix)
    if not schema.bond:
        (location / "bond").report_diagnostic(
            diagnostics.NO_EFFECT, key="bond", cause="it is 0", fix="Use 1 or -1."
        )
    cause = compile_phrase(schema.over, location / "over")
    return model.BondStep(schema.bond or 0, other, who, cause, condition=condition)
