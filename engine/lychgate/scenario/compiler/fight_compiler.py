"""`FightCompiler`: compiles a `fight` table into a `FightExit`."""

import re
from collections.abc import Callable, Sequence

from lychgate.rules.combat import MAX_FOES
from lychgate.rules.types import Foe
from lychgate.scenario import diagnostics, file_schema, model
from lychgate.scenario.compiler.foe_compiler import FoeCatalog
from lychgate.scenario.compiler.step_compiler import StepCompiler
from lychgate.scenario.compiler.target_compiler import ExitScope, TargetCompiler
from lychgate.scenario.compiler.text_compiler import TextCompiler
from lychgate.scenario.expressions.nodes import Constant, Expression
from lychgate.text_format import find_closest_match, format_list, format_suggestion
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation

# Generates the action menu of the fight at a location, and returns its scene id.
CompileActions = Callable[[Sequence[file_schema.ActionSchema], SourceLocation, ExitScope], str]


class FightCompiler:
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
        self._compile_actions = compile_actions
        self._foes = foe_catalog.foes
        self._load_bestiary = foe_catalog.load_bestiary

    def compile_fight(
        self, schema: file_schema.FightSchema, location: SourceLocation, scope: ExitScope
    ) -> model.FightExit:
        foes = tuple(
            self._compile_foe_entry(entry, location / "foes" / index)
            for index, entry in enumerate(schema.foes)
        )
        counts = [int(count.value) for _, count in foes if isinstance(count, Constant)]
        if sum(counts) > MAX_FOES or min(counts, default=1) < 1 or len(foes) > MAX_FOES:
            (location / "foes").report_diagnostic(
                descriptors.TOO_LARGE, limit=f"a fight has 1 to {MAX_FOES} foes"
            )
        strikes = tuple(
            (
                strike.round,
                self._step_compiler.resolve_horror(
                    strike.horror, location / "strikes" / index / "horror"
                ),
            )
            for index, strike in enumerate(schema.strikes)
        )
        won, fled, lost = (
            self._target_compiler.compile_target(getattr(schema, key), location / key, scope)
            for key in ("won", "fled", "lost")
        )
        surprise = "party" if schema.surprise is True else schema.surprise or ""
        until = self._text_compiler.compile_condition(schema.until, location, "until")
        action_menu = ""
        if schema.action:
            first_step_index = len(self._step_compiler.step_locations)
            action_menu = self._compile_actions(schema.action, location, scope)
            if not location.document.has_errors_within((*location.path, "foes")):
                self._check_foe_references(schema, location, first_step_index, foes)
        rounds = schema.rounds or 0
        for index, (round_number, _) in enumerate(strikes):
            if 0 < rounds < round_number:
                (location / "strikes" / index / "round").report_diagnostic(
                    diagnostics.NO_EFFECT,
                    key="round",
                    cause=f"the fight is won at the end of round {rounds}",
                    fix=f"Use a round from 1 to {rounds}, or raise rounds.",
                )
        return model.FightExit(foes, won, fled, lost, surprise, strikes, rounds, until, action_menu)

    def _check_foe_references(
        self,
        schema: file_schema.FightSchema,
        fight_location: SourceLocation,
        first_step_index: int,
        foes: Sequence[tuple[Foe, Expression]],
    ) -> None:
        """Report ids not in `foes`: in `spare`, and in `foe` steps from `first_step_index` on."""
        foe_ids = list(dict.fromkeys(foe.id for foe, _ in foes))
        references = [
            (step.foe_id, location / "foe")
            for step, location in self._step_compiler.step_locations[first_step_index:]
            if isinstance(step, model.FoeStep)
        ]
        references += [
            (foe_id, fight_location / "action" / action_index / "spare" / index)
            for action_index, action in enumerate(schema.action)
            for index, foe_id in enumerate(action.spare)
        ]
        for foe_id, location in references:
            if foe_id not in foe_ids:
                alternatives = format_list(list(map(quote_text, foe_ids)), "or")
                location.report_diagnostic(
                    diagnostics.UNKNOWN_ID,
                    kind="foe in this fight",
                    name=quote_text(foe_id),
                    fix=format_suggestion(find_closest_match(foe_id, foe_ids))
                    or f"Use {alternatives}, or add it to the fight's foes.",
                )

    def _compile_foe_entry(self, entry: str, location: SourceLocation) -> tuple[Foe, Expression]:
        name, colon, count = entry.partition(":")
        name = name.strip()
        foe = self._foes.get(name) or self._load_bestiary().get(name)
        if not foe and name not in self._symbols.unparsed_names:
            bestiary_ids = format_list(list(self._load_bestiary()), "or")
            fallback_fix = f"Describe it in a [[foe]], or use {bestiary_ids}."
            error = self._symbols.create_unknown_name_error(
                "foe", name, [*self._foes, *self._load_bestiary()], fallback_fix
            )
            if count_first_match := re.match(r"([0-9]{1,3})(?: *x)? +(.+)", name):
                suggestion = (
                    find_closest_match(count_first_match[2], [*self._foes, *self._load_bestiary()])
                    or count_first_match[2]
                )
                error.values["fix"] = (
                    f"How many comes last: {quote_text(f'{suggestion}:{count_first_match[1]}')}."
                )
            location.report_diagnostic(error.descriptor, **error.values)
        count_expression = (
            self._text_compiler.compile_expression(count, location, int) if colon else Constant(1)
        )
        return foe or Foe(name, name, ()), count_expression
