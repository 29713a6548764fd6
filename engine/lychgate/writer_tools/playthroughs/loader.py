"""Finds playthrough files, validates their ids against the scenario, and compiles their steps.

Used by `lychgate test`, `lychgate check` and the recorder.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple, get_args

from lychgate import resources, source_files
from lychgate.campaign.party_lookup import READY_MADE_PREFIX, select_party
from lychgate.errors import LychgateError
from lychgate.party.file_triggers import check_trigger_entries
from lychgate.party.model import Party
from lychgate.rule_sets.registry import IMPLIED_RULE_SET_NAMES, RULE_SETS, list_bundled_party_ids
from lychgate.rules.themes import THEMES
from lychgate.scenario import diagnostics
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.compiler.text_compiler import TextCompiler
from lychgate.scenario.directory_detection import is_single_scenario, list_metadata_files
from lychgate.scenario.discovery import PLAYTHROUGH_SUFFIX, find_scenario, list_toml_files
from lychgate.scenario.expressions.nodes import Expression, StoryQuery, list_leaves
from lychgate.scenario.loader import compile_scenario
from lychgate.scenario.model import DEFAULT_WIPE_SCENE, Outcome
from lychgate.text_format import format_count, format_list, suggest_closest_match
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import Diagnostic, InvalidFileError, quote_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.playthroughs.file_schema import (
    PlaythroughFileSchema,
    PlaythroughSchema,
    PlaythroughStepSchema,
    to_list,
)

_MAX_LISTED_IDS = 12
_SCENARIO_KEY = re.compile(r"^\W*scenario\b", re.MULTILINE)
_OUTCOMES = get_args(Outcome)
_TYPE_DESCRIPTIONS = {int: "a whole number", bool: "true or false", str: "a word in quotes"}


class CompiledStep(NamedTuple):
    """A playthrough step, with the source text and compiled form of each `expect` condition."""

    definition: PlaythroughStepSchema
    location: SourceLocation
    conditions: list[tuple[str, Expression]]


# A `choose` or `type` step and the steps up to the next one. The first turn has neither.
Turn = list[CompiledStep]


class Playthrough(NamedTuple):
    definition: PlaythroughSchema
    location: SourceLocation
    parties: list[Party]  # the playthrough runs once with each party
    turns: list[Turn]


def group_into_turns(compiled_steps: list[CompiledStep]) -> list[Turn]:
    turns: list[Turn] = [[]]
    for step in compiled_steps:
        if step.definition.player_input is not None:
            turns.append([])
        turns[-1].append(step)
    return turns


def is_playthrough_file(path: Path) -> bool:
    return path.name.lower().endswith(PLAYTHROUGH_SUFFIX)


def list_playthrough_files(root: Path) -> list[Path]:
    files = []
    if source_files.is_container(root):
        candidates = filter(is_playthrough_file, list_toml_files(root))
        files += [file for file in candidates if not _names_other_scenario(file, root)]
    if not source_files.is_directory(root):
        files += filter(source_files.is_file, [get_default_playthrough_path(root)])
    return files


def _names_other_scenario(file: Path, root: Path) -> bool:
    try:
        path = (_read_scenario_key(file) or root).resolve()
        return root.resolve() not in (path, source_files.find_enclosing_archive(path))
    except LychgateError:
        return False  # The error is reported when `file` is played, and the other files still run.


def get_default_playthrough_path(root: Path) -> Path:
    """Return the conventional playthrough file of the scenario at `root`, existing or not."""
    if source_files.is_directory(root):
        return root / f"playthroughs{PLAYTHROUGH_SUFFIX}"
    # A zip keeps its suffix, because NAME.test.toml belongs to NAME.toml.
    name = root.name if source_files.is_archive(root) else root.stem
    return root.with_name(name + PLAYTHROUGH_SUFFIX)


def find_playthrough_scenario(file: Path) -> Path:
    """Resolve the `scenario` key, else a standalone NAME.toml, else an enclosing scenario."""
    if archive_path := source_files.find_enclosing_archive(file):
        return archive_path
    if scenario_path := _read_scenario_key(file):
        try:
            return find_scenario(scenario_path)
        except LychgateError as error:
            raise LychgateError(f"{file}: {error}") from None
    stem = file.name[: -len(PLAYTHROUGH_SUFFIX)]
    if source_files.is_archive(file.parent / stem):
        return file.parent / stem
    sibling_file = file.with_name(f"{stem}.toml")
    metadata_files = list_metadata_files(file.parent)
    if sibling_file in metadata_files and (
        len(metadata_files) > 1 or not is_single_scenario(file.parent, sibling_file)
    ):
        return sibling_file
    for directory in (file.parent, *file.resolve().parents[1:4]):
        if metadata_files := list_metadata_files(directory):
            if len(metadata_files) == 1:
                return directory
            break
    raise LychgateError(
        f"{file}: cannot tell which scenario this plays. Put it in the scenario's folder, "
        f'put NAME{PLAYTHROUGH_SUFFIX} beside NAME.toml, or begin it with scenario = "PATH".'
    )


def _read_scenario_key(file: Path) -> Path | None:
    """Return the path in the `scenario` key. Raise if errors in `file` may conceal that key."""
    document = TomlDocument.from_file(file)
    scenario_reference = document.data.get("scenario")
    if not isinstance(scenario_reference, str):
        if scenario_reference is not None:
            document.convert_strict(PlaythroughFileSchema)
        if (
            scenario_reference is not None
            or not document.is_parsed
            or _SCENARIO_KEY.search(document.unparsed_text)
        ):
            document.raise_for_errors()
        return None
    return (
        find_scenario(scenario_reference)
        if scenario_reference in resources.get_bundled_paths()
        else file.parent / scenario_reference
    )


def compile_valid_scenario(root: Path) -> CompilationResult:
    """Compile a scenario and keep its symbol table. Raise InvalidFileError if it has errors."""
    compilation = compile_scenario(root)
    if errors := [
        diagnostic for document in compilation.documents for diagnostic in document.errors
    ]:
        raise InvalidFileError(set(errors))
    return compilation


def check_playthroughs(file: Path) -> list[Diagnostic]:
    """Return the errors that prevent `file` from running, without running it."""
    document = TomlDocument.from_file(file)
    try:
        read_playthroughs(document, compile_valid_scenario(find_playthrough_scenario(file)))
    except InvalidFileError as error:
        return error.diagnostics
    return []


def read_playthroughs(document: TomlDocument, compilation: CompilationResult) -> list[Playthrough]:
    """Compile the playthroughs in `document`. Raise one error that lists all its diagnostics."""
    if not document.errors and "playthrough" not in document.data:
        document.report_diagnostic(
            descriptors.BAD_VALUE, cause="this file has no [[playthrough]] heading"
        )
        document.raise_for_errors()
    file = document.convert_strict(PlaythroughFileSchema)
    compiler = _PlaythroughCompiler(compilation)
    playthroughs = [
        compiler.compile_playthrough(definition, SourceLocation(document, ("playthrough", index)))
        for index, definition in enumerate(file.playthrough if file else ())
    ]
    document.raise_for_errors()
    return playthroughs


class _PlaythroughCompiler:
    def __init__(self, compilation: CompilationResult) -> None:
        self.scenario = compilation.scenario
        self.roles = compilation.symbols.locations["role"]
        self.text_compiler = TextCompiler(compilation.symbols)
        self.expression_uses = compilation.expression_uses
        self.written_scenes = {
            name for name, scene in self.scenario.scenes.items() if not scene.owner_id
        }
        self.scenes = {*self.written_scenes, DEFAULT_WIPE_SCENE.id}
        self.endings = {DEFAULT_WIPE_SCENE.id, *_OUTCOMES}
        self.endings.update(scene.id for scene in self.scenario.list_endings())
        self.drawable_scenes = {scene for pool in self.scenario.pools.values() for scene in pool}

    def compile_playthrough(
        self, definition: PlaythroughSchema, location: SourceLocation
    ) -> Playthrough:
        self._validate_initial_state(definition, location)
        steps = (
            PlaythroughStepSchema(choose=step) if isinstance(step, str) else step
            for step in definition.steps
        )
        compiled_steps = [
            self._compile_step(step, location / "steps" / index) for index, step in enumerate(steps)
        ]
        return Playthrough(
            definition,
            location,
            load_parties(definition.party, definition.rules, self.scenario.parties, location),
            group_into_turns(compiled_steps),
        )

    def _validate_initial_state(
        self, definition: PlaythroughSchema, location: SourceLocation
    ) -> None:
        scenario = self.scenario
        validate_ids("scene", to_list(definition.from_), self.written_scenes, location / "from")
        validate_ids("role", definition.roles, self.roles, location / "roles")
        validate_ids("clock", definition.clocks, scenario.clocks, location / "clocks")
        validate_ids("variable", definition.vars, scenario.variables, location / "vars")
        for name, value in definition.vars.items():
            expected_type = type(scenario.variables.get(name, value))
            _validate_type(name, value, [expected_type], location / "vars")
        for name, entries in definition.triggers.items():
            check_trigger_entries(entries, location / "triggers" / name, scenario.themes)
        if definition.recall:
            self._validate_recall(definition, location / "recall")
        for name, count in definition.clocks.items():
            if (clock := scenario.clocks.get(name)) and not 0 <= count <= clock.size:
                message_fields = {"key": quote_text(name), "limit": f"0 to {clock.size}"}
                (location / "clocks" / name).report_diagnostic(
                    descriptors.OUT_OF_RANGE, given=count, **message_fields
                )

    def _validate_recall(self, definition: PlaythroughSchema, location: SourceLocation) -> None:
        """Reject a value that no `recall(...)` of the scenario would return."""
        default_types: dict[str, dict[str, list[type]]] = {}
        for expression, _, _ in self.expression_uses:
            for leaf in list_leaves(expression):
                if isinstance(leaf, StoryQuery) and leaf.name == "recall":
                    names = default_types.setdefault(leaf.arguments[0], {})
                    names.setdefault(leaf.arguments[1], []).append(type(leaf.default))
        validate_ids("recalled scenario", definition.recall, default_types, location)
        for scenario_id in definition.recall.keys() & default_types.keys():
            values, names = definition.recall[scenario_id], default_types[scenario_id]
            validate_ids("recalled name", values, names, location / scenario_id)
            for name in values.keys() & names.keys():
                _validate_type(name, values[name], names[name], location / scenario_id)

    def _compile_step(self, step: PlaythroughStepSchema, location: SourceLocation) -> CompiledStep:
        if step.choose and step.type_ is not None:
            (location / "type").report_diagnostic(
                descriptors.BAD_VALUE, cause="a step takes choose or type, but not both"
            )
        if step.ending and step.ending not in self.scenes and step.ending.lower() in _OUTCOMES:
            step.ending = step.ending.lower()
        validate_ids("scene", to_list(step.scene), self.scenes, location / "scene")
        validate_ids("ending", to_list(step.ending), self.endings, location / "ending")
        validate_ids("scene with tags", to_list(step.draw), self.drawable_scenes, location / "draw")
        validate_ids("table", step.table, self.scenario.tables, location / "table")
        for name, depths in step.triggers.items():
            themes = {*THEMES, *self.scenario.themes}
            validate_ids("theme", depths, themes, location / "triggers" / name)
        if isinstance(step.pick, dict):
            validate_ids("role", step.pick, self.roles, location / "pick")
        for table_id, rows in step.table.items():
            row_count = len(self.scenario.tables.get(table_id, ()))
            if row_count and max(to_list(rows), default=0) > row_count:
                cause = (
                    f"the table {quote_text(table_id)} has only {format_count(row_count, 'row')}"
                )
                (location / "table" / table_id).report_diagnostic(
                    descriptors.BAD_VALUE, cause=cause
                )
        conditions = [
            (
                source,
                self.text_compiler.compile_expression(
                    source, location / "expect", bool, near=source
                ),
            )
            for source in to_list(step.expect)
        ]
        return CompiledStep(step, location, conditions)


def load_parties(
    party: str | None, rules: str | None, default_parties: dict[str, str], location: SourceLocation
) -> list[Party]:
    """Resolve the `party` and `rules` keys of the playthrough at `location`."""
    if party in list_bundled_party_ids():
        party = READY_MADE_PREFIX + str(party)  # takes precedence over a save of that name
    elif party:
        party_path = location.document.path.parent / party
        party = str(party_path) if party.lower().endswith(".toml") else party
    rule_sets = [rules] if rules or party else list(RULE_SETS)
    try:
        return [select_party(party, name, default_parties) for name in rule_sets]
    except LychgateError as error:
        cause = str(error).replace("--rules", "rules =")
        (location / "party").report_diagnostic(descriptors.BAD_VALUE, cause=cause)
        return []


def list_required_rule_sets(parties: list[Party], default_parties: dict[str, str]) -> list[str]:
    """Return the rule sets of `parties` under which a mismatch fails the playthrough.

    Dice, seeds and rule-dependent conditions cannot be expected to hold under a rule set that
    neither the playthrough nor its scenario names.
    """
    if len(parties) == 1:
        return [parties[0].rules]
    return list(default_parties or IMPLIED_RULE_SET_NAMES)


def _validate_type(
    name: str, value: object, expected_types: list[type], table_location: SourceLocation
) -> None:
    if type(value) not in expected_types:
        (table_location / name).report_diagnostic(
            descriptors.WRONG_VALUE_TYPE,
            key=quote_text(name),
            expected=_TYPE_DESCRIPTIONS[expected_types[0]],
            actual=_TYPE_DESCRIPTIONS[type(value)],
        )


def _format_valid_ids(valid_ids: Collection[str]) -> str:
    ids = sorted(quote_text(name) for name in valid_ids if name != DEFAULT_WIPE_SCENE.id)
    return f"Use {format_list(ids, 'or')}." if 0 < len(ids) <= _MAX_LISTED_IDS else ""


def validate_ids(
    kind: str, names: Collection[str], valid_ids: Collection[str], location: SourceLocation
) -> None:
    for name in names:
        if name not in valid_ids:
            fix = suggest_closest_match(name, valid_ids) or _format_valid_ids(valid_ids)
            location.report_diagnostic(
                diagnostics.UNKNOWN_ID, near=name, kind=kind, name=quote_text(name), fix=fix
            )
