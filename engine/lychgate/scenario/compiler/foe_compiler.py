"""Compiles `[[foe]]` and `[[horror]]` tables and `foe` steps. `FoeCatalog` finds foes by id."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.types import Foe, FoeBody, Horror
from lychgate.scenario import diagnostics, file_schema, model
from lychgate.scenario.compiler.narration_compiler import build_narration, check_narration
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.compiler.text_parser import join_lines
from lychgate.scenario.compiler.theme_compiler import declare_themes, normalize_themes
from lychgate.scenario.expressions.nodes import Expression
from lychgate.text_format import capitalize_first
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation


class FoeCatalog:
    def __init__(
        self,
        entries: Sequence[tuple[file_schema.FoeSchema, SourceLocation]],
        horrors: Mapping[str, Horror],
        symbols: SymbolTable,
        load_bestiary: Callable[[], dict[str, Foe]],
    ) -> None:
        self.load_bestiary = load_bestiary
        self.foes: dict[str, Foe] = {}
        for schema, location in entries:
            if isinstance(schema.horror, str):
                symbols.require_symbol("horror", schema.horror, location / "horror")
            elif schema.horror:
                declare_themes(schema.horror.themes, location / "horror", symbols)
                check_narration(schema.horror.narration, location / "horror")
            declare_themes(schema.themes, location, symbols)
            check_narration(schema.narration, location)
            foe = self.foes[schema.id] = build_foe(schema, horrors)
            if not foe.threat and not location.document.has_errors_within(location.path):
                (location / "id").report_diagnostic(
                    diagnostics.MISSING_FOE_STATS, name=quote_text(schema.id)
                )
            for rules, _ in foe.stats:
                for key, cause in RULE_SETS[rules].find_unused_foe_keys(foe).items():
                    (location / rules / key).report_diagnostic(
                        diagnostics.NO_EFFECT, key=key, cause=cause, fix="Remove one of the two."
                    )


def build_foe(schema: file_schema.FoeSchema, horrors: Mapping[str, Horror]) -> Foe:
    """The result's `threat` is 0 only if `schema` has neither a threat nor a rule set's table."""
    name = join_lines(schema.name) or schema.id
    horror = None
    if isinstance(schema.horror, str):
        horror = horrors.get(schema.horror)
    elif schema.horror:
        horror = build_horror(schema.horror, schema.id, capitalize_first(name))
    foe = Foe(
        id=schema.id,
        name=name,
        stats=tuple((key, getattr(schema, key)) for key in RULE_SETS if getattr(schema, key)),
        description=join_lines(schema.description),
        human=schema.human,
        causes_fear=schema.causes_fear,
        plural=schema.plural,
        plural_name=join_lines(schema.plural_name),
        threat=schema.threat or 0,
        abilities=tuple(dict.fromkeys(schema.abilities)),
        weakness=tuple(dict.fromkeys(schema.weakness)),
        horror=horror,
        themes=normalize_themes(schema.themes),
        body=schema.body or _infer_body(schema),
        narration=build_narration(schema.narration),
    )
    if foe.threat or not foe.stats:
        return foe
    levels = [RULE_SETS[key].estimate_threat_level(foe) for key, _ in foe.stats]
    return replace(foe, threat=max(levels))


def _infer_body(schema: file_schema.FoeSchema) -> FoeBody:
    """Return "thing", which is narrated by plain facts, unless the keys imply another body."""
    abilities = set(schema.abilities)
    if "swarm" in abilities:
        return "swarm"
    if schema.human:
        return "person"
    may_be_spirit = abilities & {"invulnerable", "resistant", "drain"}
    return "corpse" if "undead" in abilities and not may_be_spirit else "thing"


def build_horror(
    schema: file_schema.InlineHorrorSchema, horror_id: str, default_name: str = ""
) -> Horror:
    name = join_lines(schema.name) or default_name or horror_id
    flags = schema.weird, schema.cosmic, schema.sudden
    stats = tuple((key, getattr(schema, key)) for key in RULE_SETS if getattr(schema, key))
    thing = schema.thing or horror_id
    themes = normalize_themes(schema.themes)
    return Horror(
        horror_id,
        name,
        schema.fear,
        schema.severity,
        thing,
        *flags,
        stats,
        themes,
        narration=build_narration(schema.narration),
    )


def compile_foe_step(
    schema: file_schema.StepSchema, location: SourceLocation, condition: Expression | None
) -> model.Step:
    """`FightCompiler` checks the foe id, against the foes of the enclosing fight."""
    if "action" not in location.path:
        cause = "a foe step can be used only in a fight's action"
        fix = "Move it to a [[scene.fight.action]], or to an outcome written in place there."
        (location / "foe").report_diagnostic(diagnostics.INVALID_CONTEXT, cause=cause, fix=fix)
        return model.SayStep(())  # the placeholder for an invalid step
    if schema.effect is None:
        fix = 'Add effect = "stun", "harm", "expose" or "rout".'
        location.report_missing_key("effect", "a foe step", fix)
    return model.FoeStep(schema.foe or "", schema.effect or "stun", condition=condition)
