"""Assembles the proof: the title page, the scenes in map order, then the other declarations."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.discovery import find_scenario, get_base_directory
from lychgate.scenario.expressions.nodes import Expression, Variable
from lychgate.scenario.metadata import format_byline
from lychgate.scenario.model import Ending, SetStep
from lychgate.scene_map.model import build_scene_map
from lychgate.text_format import format_count
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.proof.markdown import (
    escape_line_start,
    format_code,
    format_literal,
    iter_branches,
)
from lychgate.writer_tools.proof.section import ProofSection, Table

_PART_HEADINGS = {
    "snippet": "Snippets",
    "item": "Items",
    "clock": "Clocks",
    "table": "Tables",
    "horror": "Horrors",
    "foe": "Foes",
}


def render_proof(compilation: CompilationResult) -> str:
    """Return the Markdown for `compilation`, which must have no errors."""
    return "\n\n".join(_ProofBuilder(compilation).build_blocks())


def render_campaign_proof(campaign: Campaign, parts: list[CompilationResult]) -> str:
    """Return a title page, then the proof of each of `parts`, which follow `list_parts`."""
    texts = (format_byline(campaign.author, campaign.version), campaign.summary)
    contents = (
        f"- {kind.title()}: {format_literal(part.title).markdown}"
        for kind, part in campaign.list_parts()
    )
    blocks = [
        f"# {format_literal(campaign.title).markdown}",
        *(escape_line_start(format_literal(text).markdown) for text in texts if text),
        *(f"Warning: {format_literal(warning).markdown}" for warning in campaign.warnings),
        "\n".join(contents),
    ]
    return "\n\n".join([*blocks, *map(render_proof, parts)])


class _ProofBuilder:
    def __init__(self, compilation: CompilationResult) -> None:
        self._compilation = compilation
        self._scenario = scenario = compilation.scenario
        self._base_directory = get_base_directory(find_scenario(scenario.source))
        self._shown_variables = _find_shown_variables(compilation)

    def build_blocks(self) -> Iterator[str]:
        scenario = self._scenario
        parts = {"Scenes": list(self._build_scene_sections())}
        for kind, heading in _PART_HEADINGS.items():
            parts[heading] = list(self._build_declaration_sections(kind))
        parts["Variables"] = list(self._build_variable_sections())
        word_counts = {
            heading: sum(section.word_count for section in sections)
            for heading, sections in parts.items()
            if sections
        }
        title, front_matter = format_literal(scenario.title), self._create_section()
        front_matter.add_summary(scenario.summary)
        for warning in scenario.warnings:
            front_matter.add_literal("Warning", warning)
        word_counts = {"Title page": title.word_count + front_matter.word_count, **word_counts}
        yield f"# {title.markdown}"
        if byline := format_byline(scenario.author, scenario.version):
            yield format_literal(byline).markdown
        yield from front_matter.blocks
        rows = {**word_counts, "Total": sum(word_counts.values())}
        yield "| Part | Words |\n| --- | ---: |" + "".join(
            f"\n| {heading} | {word_count:,} |" for heading, word_count in rows.items()
        )
        for heading, sections in parts.items():
            if sections:
                yield f"## {heading}"
                yield from (block for section in sections for block in section.blocks)

    def _build_scene_sections(self) -> Iterator[ProofSection]:
        for node in build_scene_map(self._scenario).nodes:
            if node.is_scene:
                scene = self._scenario.scenes[node.name]
                location = self._compilation.scene_locations[scene.id]
                section = self._create_section()
                table = location.document.get_value(location.path)
                section.add_body(table)
                section.add_narration(table)
                note = f"ending: {scene.exit.outcome}" if isinstance(scene.exit, Ending) else ""
                yield self._add_heading(section, scene.id, scene.title, location, note)

    def _build_declaration_sections(self, kind: str) -> Iterator[ProofSection]:
        for document in self._compilation.documents:
            for index, table in enumerate(document.data.get(kind, ())):
                section = self._create_section()
                _add_declaration(section, table)
                if section.blocks or table.get("name"):
                    location = SourceLocation(document, (kind, index))
                    yield self._add_heading(section, table["id"], table.get("name", ""), location)

    def _build_variable_sections(self) -> Iterator[ProofSection]:
        for name, value in self._scenario.variables.items():
            if name in self._shown_variables and value:
                section = self._create_section()
                section.add_literal(format_code(name), str(value))
                yield section

    def _create_section(self) -> ProofSection:
        return ProofSection(self._compilation.symbols, self._shown_variables)

    def _add_heading(
        self,
        section: ProofSection,
        identifier: str,
        title: str,
        location: SourceLocation,
        note: str = "",
    ) -> ProofSection:
        heading = format_literal(title)
        section.word_count += heading.word_count
        file_name = self._get_file_name(location.document.path)
        details = (
            format_code(f"{file_name}:{location.document.get_line_number(location.path)}"),
            format_count(section.word_count, "word"),
            note,
        )
        section.blocks[:0] = [
            f"### {format_code(identifier)} {heading.markdown}".rstrip(),
            " · ".join(filter(None, details)),
        ]
        return section

    def _get_file_name(self, path: Path) -> str:
        path = path.parent.resolve() / path.name
        is_inside = path.is_relative_to(self._base_directory)
        return path.relative_to(self._base_directory).as_posix() if is_inside else path.name


def _find_shown_variables(compilation: CompilationResult) -> set[str]:
    """Return the string variables whose values reach some text, directly or through `set`."""
    assigned_values: defaultdict[str, list[Expression]] = defaultdict(list)
    for step, _ in compilation.step_locations:
        if isinstance(step, SetStep):
            assigned_values[step.variable].append(step.value)
    pending = [expression for expression, _, embedded in compilation.expression_uses if embedded]
    names: set[str] = set()
    while pending:
        for branch in iter_branches(pending.pop()):
            if isinstance(branch, Variable) and branch.name not in names:
                names.add(branch.name)
                pending += assigned_values[branch.name]
    return {name for name in names if isinstance(compilation.scenario.variables[name], str)}


def _add_declaration(section: ProofSection, table: Table) -> None:
    section.add_body({"text": table.get("text", "")})
    section.add_summary(table.get("description", ""))
    section.add_literal("Several", table.get("plural_name", ""))
    if isinstance(horror := table.get("horror"), dict):
        section.add_literal("Horror", horror.get("name", ""))
        section.add_narration(horror)
    section.add_narration(table)
    for event in sorted(table.get("event", ()), key=lambda event: event["at"]):
        section.add_labelled_body(f"At {event['at']}", event)
    for number, row in enumerate(table.get("row", ()), 1):
        section.add_labelled_body(f"Row {number}", row)
