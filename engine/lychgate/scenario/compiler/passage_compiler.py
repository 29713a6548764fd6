"""`PassageCompiler`: compiles a text's entries into passages, and inlines snippets."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from lychgate.scenario import diagnostics, limits
from lychgate.scenario.compiler.snippet_order import LocatedSnippet, sort_snippets
from lychgate.scenario.compiler.text_compiler import INVALID_EXPRESSION, TextCompiler
from lychgate.scenario.expressions.nodes import Expression, Operation
from lychgate.scenario.file_schema import PassageSchema, TextSchema
from lychgate.scenario.model import MemberLoop, Passage, Text
from lychgate.text_format import format_list
from lychgate.toml_document import descriptors
from lychgate.toml_document.source_location import SourceLocation

_VARIATIONS: tuple[Literal["cycle", "shuffle", "once", "sequence"], ...] = (
    "cycle", "shuffle", "once", "sequence",
)  # fmt: skip
_LINE_BREAK = re.compile(r"\S[^\S\n]*+\n[^\S\n]*+\S")  # within a paragraph
_CONTENT_KEYS = ("say", "lines", *_VARIATIONS, "use", "pause", "each")


class _Snippet(Struct, frozen=True):
    passages: Text
    head_indexes: frozenset[int]  # the passages of its first entry, to which `join` applies
    depth: int
    character_count: int


class PassageCompiler:
    def __init__(self, text_compiler: TextCompiler) -> None:
        self.text_compiler = text_compiler
        self.owner = ""  # what is being compiled, such as "scene hall"; prefixes `Passage.key`
        self._variation_counts: Counter[str] = Counter()
        self._snippets: dict[str, _Snippet] = {}  # omits those that cannot be expanded
        self._inlined_passage_count = 0
        self._inlined_character_count = 0

    def compile_snippets(self, snippets: Sequence[LocatedSnippet]) -> None:
        """Compile each snippet once, so that all of its uses share its variation state."""
        first_by_id: dict[str, LocatedSnippet] = {}
        for snippet in snippets:
            first_by_id.setdefault(snippet[0].id, snippet)
        for schema, location in sort_snippets(first_by_id):
            self.owner = f"snippet {schema.id}"
            if compiled := self._compile_snippet(schema.text, location / "text"):
                self._snippets[schema.id] = compiled

    def compile_text(
        self, schema: TextSchema, location: SourceLocation, is_snippet: bool = False
    ) -> Text:
        if isinstance(schema, str):
            paragraphs = self.text_compiler.compile_paragraphs(schema, location) if schema else ()
            return (Passage((paragraphs,)),) if paragraphs else ()
        passages: list[Passage] = []
        for index, entry in enumerate(schema):
            entry_location = location / index
            if isinstance(entry, str):
                paragraphs = self.text_compiler.compile_paragraphs(entry, entry_location)
                passages.append(Passage((paragraphs,)))
                continue
            if entry.join and not (is_snippet and index == 0):
                _check_join(schema[index - 1] if index else None, entry_location)
            passages += self._compile_entry(entry, entry_location)
        return tuple(passages)

    def _compile_snippet(self, schema: TextSchema, location: SourceLocation) -> _Snippet | None:
        passages = self.compile_text(schema, location, is_snippet=True)
        entries: Sequence[str | PassageSchema] = [schema] if isinstance(schema, str) else schema
        used_ids = [entry.use for entry in entries if not isinstance(entry, str) and entry.use]
        if self._is_over_inlining_limit() or not all(map(self._snippets.__contains__, used_ids)):
            return None
        used = [self._snippets[used_id] for used_id in used_ids]
        depth = 1 + max((snippet.depth for snippet in used), default=0)
        if depth > limits.MAX_SNIPPET_DEPTH:
            limit = f"snippets may use one another {limits.MAX_SNIPPET_DEPTH} deep"
        elif len(passages) > limits.MAX_SNIPPET_PASSAGES:
            limit = f"a snippet may expand to {limits.MAX_SNIPPET_PASSAGES:,} entries"
        else:
            character_count = sum(map(_count_characters, entries))
            character_count += sum(snippet.character_count for snippet in used)
            head_indexes = self._get_head_indexes(entries[0]) if entries else frozenset()
            return _Snippet(passages, head_indexes, depth, character_count)
        location.report_diagnostic(descriptors.TOO_LARGE, limit=limit)
        return None

    def _get_head_indexes(self, first_entry: str | PassageSchema) -> frozenset[int]:
        if isinstance(first_entry, str):
            return frozenset({0})
        used = self._snippets.get(first_entry.use or "")
        indexes, else_index = (used.head_indexes, len(used.passages)) if used else ({0}, 1)
        return frozenset({*indexes, else_index} if _has_else(first_entry) else indexes)

    def _compile_entry(self, schema: PassageSchema, location: SourceLocation) -> list[Passage]:
        condition = self.text_compiler.compile_condition(schema.if_, location)
        content_key = _get_content_key(schema, location)
        if content_key == "use":
            passages = self._inline_snippet(schema, location / "use", condition)
        elif content_key == "pause":
            passages = [Passage((), condition, is_pause=True)]
        elif content_key == "each":
            passages = [Passage((), condition, loop=self._compile_loop(schema, location))]
        else:
            passages = [self._compile_passage(schema, content_key, location, condition)]
        if content_key != "each" and (schema.among or schema.text is not None):
            _report_loop_key(schema, location)
        if schema.else_ is not None:
            negated = _negate_condition(condition or INVALID_EXPRESSION)
            else_passage = self._compile_passage(schema, "else", location, negated)
            if _has_else(schema):
                passages.append(else_passage)
            else:
                report_unconditional_else(location)
        if schema.style or schema.join:
            _check_layout_keys(schema, passages, location)
        return passages

    def _compile_loop(self, schema: PassageSchema, location: SourceLocation) -> MemberLoop | None:
        if self.text_compiler.symbols.loop_roles:
            cause, fix = "an each cannot be inside another", "Put them one after the other."
            (location / "each").report_diagnostic(diagnostics.INVALID_CONTEXT, cause=cause, fix=fix)
            return None
        if schema.text is None:
            fix = 'Add text = "..." or text = [...].'
            location.report_missing_key("text", "an entry with each", fix)
        role = schema.each or ""
        with self.text_compiler.scope_loop_role(role, location / "each"):
            text = self.compile_text(schema.text or "", location / "text")
        return MemberLoop(role, schema.among or "present", text)

    def _compile_passage(
        self,
        schema: PassageSchema,
        key: str,
        location: SourceLocation,
        condition: Expression | None,
    ) -> Passage:
        compile_paragraphs = self.text_compiler.compile_paragraphs
        keeps_lines = schema.lines is not None
        variation: Literal["", "cycle", "shuffle", "once", "sequence"] = ""
        variation_key = ""
        if key in _VARIATIONS:
            variants = tuple(
                compile_paragraphs(text, location / key / index)
                for index, text in enumerate(getattr(schema, key))
            )
            self._variation_counts[self.owner] += 1
            variation, variation_key = key, f"{self.owner} {self._variation_counts[self.owner]}"
        else:
            text = schema.else_ if key == "else" else getattr(schema, key)
            variants = (compile_paragraphs(text or "", location / key, keeps_lines),)
        style = schema.style or ""
        return Passage(
            variants, condition, variation, variation_key, style, keeps_lines, schema.join
        )

    def _inline_snippet(
        self, schema: PassageSchema, location: SourceLocation, condition: Expression | None
    ) -> list[Passage]:
        snippet_id = self.text_compiler.symbols.require_symbol(
            "snippet", schema.use or "", location
        )
        snippet = self._snippets.get(snippet_id)
        if snippet is None or self._is_over_inlining_limit():
            return []
        self._inlined_passage_count += len(snippet.passages)
        self._inlined_character_count += snippet.character_count
        if self._is_over_inlining_limit():
            limit = (
                f"all uses of snippets may add up to {limits.MAX_INLINED_PASSAGES:,} entries "
                f"and {limits.MAX_INLINED_CHARACTERS:,} characters"
            )
            location.report_diagnostic(descriptors.TOO_LARGE, limit=limit)
            return []
        return [
            replace(
                passage,
                condition=_conjoin_conditions(condition, passage.condition),
                style=passage.style or schema.style or "",
                joins_previous=passage.joins_previous
                or (schema.join and index in snippet.head_indexes),
            )
            for index, passage in enumerate(snippet.passages)
        ]

    def _is_over_inlining_limit(self) -> bool:
        return (
            self._inlined_passage_count > limits.MAX_INLINED_PASSAGES
            or self._inlined_character_count > limits.MAX_INLINED_CHARACTERS
        )


def report_unconditional_else(location: SourceLocation) -> None:
    """Warn about the `else` of the text entry or step at `location`, which has no `if`."""
    if not location.document.has_errors_within(location.path):
        (location / "else").report_diagnostic(
            diagnostics.NO_EFFECT,
            key="else",
            cause="it applies when an if fails, and there is no if",
            fix="Add an if, or remove the else.",
        )


def _report_loop_key(schema: PassageSchema, location: SourceLocation) -> None:
    key, fix = ("among", "Add an each.") if schema.text is None else ("text", "Type say instead.")
    cause = f'"{key}" goes only with each'
    (location / key).report_diagnostic(diagnostics.EXCLUSIVE_KEYS, cause=cause, fix=fix)


def _has_else(schema: PassageSchema) -> bool:
    return schema.else_ is not None and schema.if_ is not None


def _get_content_key(schema: PassageSchema, location: SourceLocation) -> str:
    keys = [key for key in _CONTENT_KEYS if getattr(schema, key) not in (None, False)]
    if not keys and schema.text is not None:
        return "say"  # `_report_loop_key` gives the fix
    if len(keys) != 1 and not location.document.has_errors_within(location.path):
        cause = f"an entry of text takes exactly one of {format_list(_CONTENT_KEYS)}"
        entries = ", ".join(f"{{ {key} = ... }}" for key in keys)
        fix = f"Give each its own braces: {entries}." if keys else ""
        if not keys and location.document.get_value((*location.path, "pause")) is False:
            fix = "Type pause = true, or remove the entry."
        location.report_diagnostic(diagnostics.EXCLUSIVE_KEYS, cause=cause, fix=fix)
    return keys[0] if keys else "say"


def _check_join(previous: str | PassageSchema | None, location: SourceLocation) -> None:
    if previous is None:
        cause = "no entry of this text comes before it"
        fix = "Remove it, or move this entry into the text that it continues."
    elif isinstance(previous, PassageSchema) and previous.pause and previous.if_ is None:
        cause, fix = "a pause ends the paragraph before it", "Remove the join or the pause."
    else:
        return
    (location / "join").report_diagnostic(diagnostics.NO_EFFECT, key="join", cause=cause, fix=fix)


def _check_layout_keys(
    schema: PassageSchema, passages: Sequence[Passage], location: SourceLocation
) -> None:
    if schema.pause and schema.else_ is None:
        key = "style" if schema.style else "join"
        cause, fix = "a pause has no text", "Move it to an entry that has text."
    elif schema.each and schema.else_ is None:
        key = "style" if schema.style else "join"
        cause, fix = "an each has no text of its own", "Move it to an entry of its text."
    elif schema.style and schema.join and _is_one_paragraph(passages):
        key, cause = "style", "joined text has the style of the paragraph that it continues"
        fix = "Move the style to the entry that starts the paragraph, or remove the join."
    elif schema.style == "verse" and _LINE_BREAK.search(schema.say or ""):
        key, cause = "style", "it cannot keep the line breaks, which say replaces with spaces"
        fix = "Type lines in place of say."
    else:
        return
    (location / key).report_diagnostic(diagnostics.NO_EFFECT, key=key, cause=cause, fix=fix)


def _is_one_paragraph(passages: Sequence[Passage]) -> bool:
    return len(passages) == 1 and all(len(variant) < 2 for variant in passages[0].variants)


def _count_characters(entry: str | PassageSchema) -> int:
    if isinstance(entry, str):
        return len(entry)
    variants = (text for key in _VARIATIONS for text in getattr(entry, key) or ())
    return sum(len(text or "") for text in (entry.say, entry.lines, entry.else_, *variants))


def _negate_condition(condition: Expression) -> Expression:
    return condition if condition is INVALID_EXPRESSION else Operation("not", (condition,))


def _conjoin_conditions(left: Expression | None, right: Expression | None) -> Expression | None:
    return Operation("and", (left, right)) if left and right else left or right
