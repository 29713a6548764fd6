"""`ScenarioCompiler`: compiles parsed TOML documents into a `Scenario`, for `loader`.

The constructor declares all symbols; `compile_documents` then resolves every reference, delegating
to the scene, step and text compilers. Errors are reported on the documents.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from lychgate.rules.themes import normalize_theme
from lychgate.rules.types import Foe
from lychgate.scenario import diagnostics, file_schema, model
from lychgate.scenario.compiler.error_recovery import collect_unparsed_names
from lychgate.scenario.compiler.foe_compiler import FoeCatalog, build_horror
from lychgate.scenario.compiler.kept_names import resolve_kept_names
from lychgate.scenario.compiler.metadata_compiler import compile_metadata
from lychgate.scenario.compiler.narration_compiler import build_narration, check_narration
from lychgate.scenario.compiler.nested_declarations import declare_nested_names
from lychgate.scenario.compiler.passage_compiler import PassageCompiler
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.compiler.scene_compiler import SceneCompiler, compile_draw_weight
from lychgate.scenario.compiler.step_compiler import StepCompiler
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.compiler.text_compiler import TextCompiler
from lychgate.scenario.compiler.text_parser import find_active_markup, join_lines
from lychgate.scenario.compiler.theme_compiler import compile_phrase, declare_themes
from lychgate.scenario.compiler.theme_propagation import propagate_themes
from lychgate.scenario.expressions.nodes import Constant
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.limits import MAX_NESTING_DEPTH
from lychgate.toml_document.source_location import SourceLocation


class ScenarioCompiler:
    """Always produces a Scenario, which is playable only if no error was reported."""

    def __init__(
        self, documents: list[TomlDocument], load_bestiary: Callable[[], dict[str, Foe]]
    ) -> None:
        self._documents = documents
        self._files = [
            (SourceLocation(document), _convert_document(document)) for document in documents
        ]
        self._files.sort(key=lambda file: file[1].scenario is None)
        self.metadata_location = self._files[0][0] / "scenario"
        self.symbols = SymbolTable()
        for document in documents:
            self.symbols.unparsed_names |= collect_unparsed_names(document)
        self._declare_variables()
        self._scenes = self._declare_entries("scene")
        self._clocks = self._declare_entries("clock")
        self._tables = self._declare_entries("table")
        self._snippets = self._declare_entries("snippet")
        self._items = self._declare_entries("item")
        self._theme_narration = {}
        for schema, location in self._declare_entries("theme"):
            check_narration(schema.narration, location)
            self._theme_narration[normalize_theme(schema.id)] = build_narration(schema.narration)
        self._horrors = {}
        for schema, location in self._declare_entries("horror"):
            declare_themes(schema.themes, location, self.symbols)
            check_narration(schema.narration, location)
            self._horrors[schema.id] = build_horror(schema, schema.id)
        self._foe_catalog = FoeCatalog(
            self._declare_entries("foe"), self._horrors, self.symbols, load_bestiary
        )
        declare_nested_names([*self._scenes, *self._clocks, *self._tables], self.symbols)
        self._pools = self._declare_pools()
        self.text_compiler = TextCompiler(self.symbols)
        self._passage_compiler = PassageCompiler(self.text_compiler)
        self.step_compiler = StepCompiler(self._passage_compiler, self._horrors)
        self._scene_compiler = SceneCompiler(
            self._passage_compiler, self.step_compiler, self._foe_catalog
        )

    def compile_documents(self, root: Path) -> CompilationResult:
        return CompilationResult(
            propagate_themes(
                self._compile_scenario(root),
                (step for step, _ in self.step_compiler.step_locations),
            ),
            self._documents,
            self.metadata_location,
            self.symbols,
            self.text_compiler.expression_uses,
            self.step_compiler.step_locations,
            self._scene_compiler.scene_locations,
            self._scene_compiler.choice_locations,
            self._foe_catalog.foes,
        )

    def _compile_scenario(self, root: Path) -> model.Scenario:
        schema, metadata_location = self._get_metadata_schema(), self.metadata_location
        self._passage_compiler.compile_snippets(self._snippets)
        for scene_schema, location in self._scenes:
            self._scene_compiler.add_scene(scene_schema, location)
        scenes = self._scene_compiler.scenes
        for key, scene in (("start", schema.start), ("wipe", schema.wipe)):
            if scene:
                self.symbols.require_symbol("scene", scene, metadata_location / key)
        clocks = {
            clock.id: self._compile_clock(clock, location) for clock, location in self._clocks
        }
        tables = {
            table.id: self._compile_table(table, location) for table, location in self._tables
        }
        items = {item.id: self._compile_item(item, location) for item, location in self._items}
        kept_variables, kept_items = self._resolve_kept_names(schema.keep)
        return model.Scenario(
            **asdict(compile_metadata(schema, metadata_location, root)),
            start=schema.start or next(iter(scenes), ""),
            wipe=schema.wipe or "",
            scenes=scenes,
            variables=self.symbols.variables,
            horrors=self._horrors,
            clocks=clocks,
            tables=tables,
            pools=self._pools,
            items=items,
            kept_variables=kept_variables,
            kept_items=kept_items,
            place=compile_phrase(schema.place, metadata_location / "place")
            or join_lines(schema.title),
            themes=tuple(self.symbols.used_themes),
            theme_narration=self._theme_narration,
        )

    def _resolve_kept_names(self, names: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        if not names:
            return (), ()
        steps = (step for step, _ in self.step_compiler.step_locations)
        given_items = (step.item for step in steps if isinstance(step, model.GiveStep))
        item_ids = dict.fromkeys([*self.symbols.locations["item"], *given_items])
        return resolve_kept_names(names, self.metadata_location / "keep", self.symbols, item_ids)

    def _get_metadata_schema(self) -> file_schema.MetadataSchema:
        (root_location, main_file), *other_files = self._files
        for other_location, file in other_files:
            if file.scenario:
                cause = (
                    "a scenario has one [scenario], "
                    f"and there is another at {self.metadata_location}"
                )
                fix = "If these are separate scenarios, name each file or give each a folder."
                (other_location / "scenario").report_diagnostic(
                    diagnostics.NO_SCENARIO, cause=cause, fix=fix
                )
        if all(file.document.is_parsed for file, _ in self._files):
            self._check_required_tables(main_file, root_location)
        return main_file.scenario or file_schema.MetadataSchema("")

    def _check_required_tables(
        self, main_file: file_schema.ScenarioFileSchema, root_location: SourceLocation
    ) -> None:
        if not main_file.scenario and "scenario" in self.symbols.unparsed_names:
            return
        if not main_file.scenario:
            fix = 'Add [scenario] and title = "...", or, for one file of several, name the folder.'
            root_location.report_diagnostic(
                diagnostics.NO_SCENARIO, cause="there is no [scenario] table", fix=fix
            )
        elif not self._scenes:
            fix = 'Add [[scene]], with an id, some text and ending = { outcome = "survived" }.'
            (root_location / "scene").report_diagnostic(
                diagnostics.NO_SCENARIO, cause="the scenario has no scenes", fix=fix
            )
        elif not main_file.scene and main_file.scenario.start is None:
            fix = 'This file has no scene to begin with, so add start = "...".'
            values = {"owner": "[scenario]", "key": "start", "fix": fix}
            (root_location / "scenario" / "start").report_diagnostic(
                descriptors.MISSING_KEY, **values
            )

    def _declare_entries(self, kind: str) -> list[tuple[Any, SourceLocation]]:
        declared = [
            (schema, SourceLocation(root_location.document, (kind, index)))
            for root_location, file in self._files
            for index, schema in enumerate(getattr(file, kind))
        ]
        for schema, location in declared:
            if schema.id:
                self.symbols.declare_symbol(kind, schema.id, location / "id")
        return declared

    def _declare_variables(self) -> None:
        for root_location, file in self._files:
            for name, value in file.vars.items():
                if root_location.document.is_within_error(("vars", name)):
                    self.symbols.unparsed_names.add(name)
                elif self.symbols.declare_symbol("variable", name, root_location / "vars" / name):
                    self.symbols.variables[name] = value

    def _declare_pools(self) -> dict[str, tuple[str, ...]]:
        pools: dict[str, dict[str, None]] = {}
        for scene, location in self._scenes:
            for tag in scene.tags:
                self.symbols.locations["tag"].setdefault(tag, location / "tags")
                pools.setdefault(tag, {})[scene.id] = None
        return {tag: tuple(scenes) for tag, scenes in pools.items()}

    def _compile_item(self, schema: file_schema.ItemSchema, location: SourceLocation) -> model.Item:
        self._passage_compiler.owner = f"item {schema.id}"
        if markup := find_active_markup(schema.name):
            fix = "A name is plain text. Move emphasis and {...} to the item's text."
            (location / "name").report_diagnostic(
                diagnostics.FOREIGN_MARKUP, near=markup, markup=quote_text(markup), fix=fix
            )
        text = self._passage_compiler.compile_text(schema.text, location / "text")
        name = join_lines(schema.name) or schema.id
        return model.Item(schema.id, name, schema.kind, text, schema.attack_kinds, schema.carried)

    def _compile_clock(
        self, schema: file_schema.ClockSchema, location: SourceLocation
    ) -> model.Clock:
        self._passage_compiler.owner = f"clock {schema.id}"
        events = []
        for index, event in enumerate(schema.event):
            entry_location = location / "event" / index
            if event.at > schema.size and not location.document.is_within_error(
                (*location.path, "size")
            ):
                limit = f"the clock's size, {schema.size}"
                (entry_location / "at").report_diagnostic(
                    descriptors.OUT_OF_RANGE, key='"at"', given=event.at, limit=limit
                )
            steps = self._compile_say_and_steps(event, entry_location, forbidden_keywords=("tick",))
            events.append(
                model.ClockEvent(
                    event.at, steps, self.text_compiler.compile_condition(event.if_, entry_location)
                )
            )
        if isinstance(schema.runs, str):
            runs = self.text_compiler.compile_condition(schema.runs, location, "runs")
        else:
            runs = Constant(True) if schema.runs else None
        goto = (
            self.symbols.require_symbol("scene", schema.goto, location / "goto")
            if schema.goto
            else ""
        )
        sorted_events = tuple(sorted(events, key=lambda event: event.at))
        name = join_lines(schema.name) or schema.id
        return model.Clock(schema.id, name, schema.size, goto, runs, schema.hidden, sorted_events)

    def _compile_table(
        self, schema: file_schema.TableSchema, location: SourceLocation
    ) -> tuple[model.TableRow, ...]:
        self._passage_compiler.owner = f"table {schema.id}"
        rows = ((row, location / "row" / index) for index, row in enumerate(schema.row))
        return tuple(
            model.TableRow(
                self._compile_say_and_steps(
                    row, entry_location, forbidden_keywords=("tick", "table")
                ),
                compile_draw_weight(row, entry_location, self.text_compiler),
            )
            for row, entry_location in rows
        )

    def _compile_say_and_steps(
        self,
        schema: file_schema.EventSchema | file_schema.RowSchema,
        location: SourceLocation,
        forbidden_keywords: Sequence[str],
    ) -> tuple[model.Step, ...]:
        text = self._passage_compiler.compile_text(schema.say, location / "say")
        steps = self.step_compiler.compile_steps(schema.do, location, forbidden_keywords)
        if not text:
            return steps
        say = model.SayStep(text)
        self.step_compiler.step_locations.append((say, location))
        return (say, *steps)


def _convert_document(document: TomlDocument) -> file_schema.ScenarioFileSchema:
    try:
        return document.convert_with_recovery(file_schema.ScenarioFileSchema)
    except RecursionError:  # the schema is recursive, and headers can nest to any depth
        limit = f"lists and tables may nest {MAX_NESTING_DEPTH} deep"
        document.reject_file(descriptors.TOO_LARGE, limit=limit)
        return file_schema.ScenarioFileSchema()
