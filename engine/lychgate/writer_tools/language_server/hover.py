"""Hover: a symbol's definition, or the description of a key, function or query."""

import re

from lsprotocol import types

from lychgate.text_format import sanitize_text
from lychgate.writer_tools.language_server import schema_lookup
from lychgate.writer_tools.language_server.builtin_names import BUILTIN_DESCRIPTIONS
from lychgate.writer_tools.language_server.occurrences import Occurrence, SourceFile
from lychgate.writer_tools.language_server.references import list_definitions
from lychgate.writer_tools.language_server.source_text import convert_to_checker_text
from lychgate.writer_tools.language_server.workspace import Project

_MAX_EXCERPT_LINES = 12
_MAX_EXCERPT_LENGTH = 1_500


def build_hover(project: Project, file: SourceFile, offset: int) -> types.Hover | None:
    if target := project.index.find_occurrence(file.path, offset):
        start, end = target.start, target.end
        definitions = list_definitions(project, target)
        markdown = (
            _format_definition(definitions[0])
            if definitions
            else BUILTIN_DESCRIPTIONS.get(target.kind, {}).get(target.name, "")
        )
    elif (token := file.scan.find_token(offset)) and token.is_key:
        start, end = token.start, token.end
        field_type = schema_lookup.get_table_fields(file, token.path[:-1]).get(token.text)
        if not field_type:
            return None
        accepted_values = schema_lookup.format_accepted_values(field_type)
        markdown = schema_lookup.get_description(field_type)
        markdown += f"\n\nValue: `{accepted_values}`" if accepted_values else ""
    else:
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, markdown.strip())
    return types.Hover(content, file.source.get_range(start, end)) if markdown else None


def _format_definition(definition: Occurrence) -> str:
    file, path = definition.file, definition.token.path
    line_index = file.source.get_position(definition.start).line
    start, end = file.source.get_line_bounds(line_index)
    if path[-1] == "id" and not definition.token.is_key:
        start, end = file.scan.table_bounds.get(path[:-1], (start, end))
    source = convert_to_checker_text(file.text[start:end]).strip()
    excerpt = "\n".join(source[:_MAX_EXCERPT_LENGTH].split("\n")[:_MAX_EXCERPT_LINES])
    heading = f"# {definition.kind} {definition.name}, at {file.path.name}:{line_index + 1}"
    code = sanitize_text(f"{heading}\n{excerpt}" + ("" if excerpt == source else "\n…"))
    # The fence is longer than any run of backticks, so the user's text is never read as Markdown.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}toml\n{code}\n{fence}"
