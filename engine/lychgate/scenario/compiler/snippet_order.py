"""Sorts snippets so that each follows those that it uses, and reports recursive uses."""

from collections.abc import Iterator, Mapping

from lychgate.scenario import diagnostics
from lychgate.scenario.file_schema import SnippetSchema
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation

LocatedSnippet = tuple[SnippetSchema, SourceLocation]


def sort_snippets(snippets: Mapping[str, LocatedSnippet]) -> list[LocatedSnippet]:
    """Return a depth-first postorder. It is iterative, as a chain of uses may have any length."""
    ordered: dict[str, LocatedSnippet] = {}
    for root_id, root in snippets.items():
        if root_id in ordered:
            continue
        stack = [(root_id, _iter_uses(*root))]
        active_ids = {root_id}
        while stack:
            snippet_id, uses = stack[-1]
            used_id, location = next(uses, ("", None))
            if location is None:
                stack.pop()
                active_ids.remove(snippet_id)
                ordered[snippet_id] = snippets[snippet_id]
            elif used_id in active_ids:
                route = "" if used_id == snippet_id else f", through {quote_text(used_id)}"
                location.report_diagnostic(
                    diagnostics.RECURSIVE_SNIPPET, name=quote_text(snippet_id), route=route
                )
            elif used_id in snippets and used_id not in ordered:
                stack.append((used_id, _iter_uses(*snippets[used_id])))
                active_ids.add(used_id)
    return list(ordered.values())


def _iter_uses(
    schema: SnippetSchema, location: SourceLocation
) -> Iterator[tuple[str, SourceLocation]]:
    for index, entry in enumerate(() if isinstance(schema.text, str) else schema.text):
        if not isinstance(entry, str) and entry.use:
            yield entry.use, location / "text" / index / "use"
