"""`TextCompiler`: compiles strings of text, conditions and assignments, and reports their errors.

It caches expressions by source text, and records each use for the checker.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

from lychgate.scenario import diagnostics
from lychgate.scenario.compiler.expression_compiler import (
    parse_assignment,
    parse_expression,
)
from lychgate.scenario.compiler.foreign_markup import (
    find_foreign_markup,
    may_contain_foreign_markup,
)
from lychgate.scenario.compiler.symbol_table import SymbolTable, UnresolvedNameError
from lychgate.scenario.compiler.text_parser import (
    escape_string_literals,
    parse_line,
    parse_paragraphs,
    parse_preformatted,
)
from lychgate.scenario.expressions.nodes import Constant, Expression, StoryQuery, Value
from lychgate.scenario.limits import MAX_EXPRESSION_LENGTH
from lychgate.scenario.model import Paragraph, SetStep
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import UnlocatedDiagnosticError, quote_text
from lychgate.toml_document.identifier import IDENTIFIER_PATTERN
from lychgate.toml_document.source_location import SourceLocation

# The placeholder for an expression that failed to compile. Its value is unknown.
INVALID_EXPRESSION = StoryQuery("unknown")

# (expression, location, source text if it is embedded in a longer string).
ExpressionUse = tuple[Expression, SourceLocation, str]

_UNQUOTED_VALUE = "true|false|0|-?[1-9][0-9]{0,9}"
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
# `{, and tired if dark}`: prose is recognized by leading punctuation or by two adjacent words.
_UNQUOTED_BRANCH = re.compile(r"((?:[,;.!?]|(?!not )\w+ (?!and |or |if )\w)[^'\"{}]*?) if ([^{}]+)")
_MAX_MARKUP_WARNINGS = 10  # per text


class TextCompiler:
    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols = symbols
        self.expression_uses: list[ExpressionUse] = []
        self._expression_cache: dict[tuple[str, type | None], Expression] = {}
        self._assignment_cache: dict[str, tuple[str, Expression]] = {}

    @contextmanager
    def scope_loop_role(self, name: str, location: SourceLocation) -> Iterator[None]:
        """Make the role `name` valid within the block. Its expressions are not cached beyond it."""
        outer_cache, self._expression_cache = self._expression_cache, {}
        self.symbols.push_loop_role(name, location)
        yield
        self.symbols.loop_roles.pop()
        self._expression_cache = outer_cache

    def compile_condition(
        self, source: str | None, location: SourceLocation, key: str = "if"
    ) -> Expression | None:
        return None if source is None else self.compile_expression(source, location / key, bool)

    def compile_expression(
        self, source: str, location: SourceLocation, expected_type: type | None, near: str = ""
    ) -> Expression:
        def parse_source() -> None:
            self._expression_cache[source, expected_type] = parse_expression(
                source, self.symbols, expected_type
            )

        if (source, expected_type) not in self._expression_cache and not self._try_parse(
            parse_source, source, location, near
        ):
            return INVALID_EXPRESSION
        self.expression_uses.append((self._expression_cache[source, expected_type], location, near))
        return self._expression_cache[source, expected_type]

    def compile_assignment(
        self, source: str, location: SourceLocation, condition: Expression | None
    ) -> SetStep:
        def parse_source() -> None:
            self._assignment_cache[source] = parse_assignment(source, self.symbols)

        if source not in self._assignment_cache and not self._try_parse(
            parse_source, source, location
        ):
            return SetStep("", INVALID_EXPRESSION, condition=condition)
        variable, value = self._assignment_cache[source]
        self.expression_uses.append((value, location, ""))
        return SetStep(variable, value, condition=condition)

    def compile_line(self, text: str, location: SourceLocation) -> Paragraph:
        self._report_foreign_markup(text, location)
        return parse_line(text, partial(self._compile_interpolation, location))

    def compile_paragraphs(
        self, text: str, location: SourceLocation, keeps_lines: bool = False
    ) -> tuple[Paragraph, ...]:
        self._report_foreign_markup(text, location)
        parse_text = parse_preformatted if keeps_lines else parse_paragraphs
        return parse_text(text, partial(self._compile_interpolation, location))

    def compile_integer(
        self, value: int | str, location: SourceLocation, minimum: int, maximum: int
    ) -> Expression:
        """Compile a number or an expression. The schema bounds a number; this bounds a constant."""
        if isinstance(value, int):
            return Constant(value)
        expression = self.compile_expression(value, location, int)
        if isinstance(expression, Constant) and not minimum <= int(expression.value) <= maximum:
            location.report_diagnostic(
                descriptors.OUT_OF_RANGE,
                key=quote_text(str(location.path[-1])),
                given=expression.value,
                limit=f"{minimum:,} to {maximum:,}",
            )
        return expression

    def _report_foreign_markup(self, text: str, location: SourceLocation) -> None:
        if not may_contain_foreign_markup(text):
            return
        for markup, fix in islice(find_foreign_markup(text, self.symbols), _MAX_MARKUP_WARNINGS):
            location.report_diagnostic(
                diagnostics.FOREIGN_MARKUP, near=markup, markup=quote_text(markup), fix=fix
            )

    def _compile_interpolation(self, location: SourceLocation, source: str) -> Expression:
        if source.endswith("}"):
            return self.compile_expression(
                escape_string_literals(source[1:-1]), location, None, near=source
            )
        location.report_diagnostic(diagnostics.UNCLOSED_BRACE, near=source[:20])
        return INVALID_EXPRESSION

    def _try_parse(
        self,
        parse_source: Callable[[], None],
        source: str,
        location: SourceLocation,
        near: str = "",
    ) -> bool:
        try:
            parse_source()
        except UnlocatedDiagnosticError as error:
            is_type_error = error.descriptor is diagnostics.WRONG_TYPE
            if is_type_error and (fix := self._get_quoted_variable_fix(source, parse_source)):
                error.values["fix"] = fix
            if near and (fix := self._get_interpolation_fix(source.strip())):
                error.values["fix"] = fix
            location.report_diagnostic(error.descriptor, near=near, **error.values)
        except UnresolvedNameError:
            location.document.mark_error(location.path)
        else:
            return True
        return False

    def _get_interpolation_fix(self, source: str) -> str:
        """Return a fix for an invalid `{source}` in text, or "" to keep the default fix."""
        if source in self.symbols.locations["snippet"]:
            self.symbols.suggested_names.add(source)
            return f'A snippet is an entry of text: text = ["...", {{ use = "{source}" }}].'
        if source == "pause":
            return 'A pause is an entry of text: text = ["...", { pause = true }, "..."].'
        if source.startswith("'") and (corrected := _APOSTROPHE.sub("’", source)) != source:
            return f"A straight apostrophe closes the quotes. Type a curly one: {{{corrected}}}."
        match = len(source) <= MAX_EXPRESSION_LENGTH and _UNQUOTED_BRANCH.fullmatch(source)
        if match and " else " not in source:
            return f"Put the words in quotes: {{'{match[1]}' if {match[2]}}}."
        return ""

    def _get_quoted_variable_fix(self, source: str, parse_source: Callable[[], None]) -> str:
        """Return a fix if the type error comes from a quoted number or boolean in [vars]."""
        for name in re.findall(IDENTIFIER_PATTERN, source):
            value = self.symbols.variables.get(name)
            if isinstance(value, str) and re.fullmatch(_UNQUOTED_VALUE, value.lower()):
                unquoted = value.lower() == "true" if value.isalpha() else int(value)
                if self._parses_with(parse_source, name, unquoted):
                    return f"Under [vars], type {name} = {value.lower()} without quotes."
        return ""

    def _parses_with(self, parse_source: Callable[[], None], name: str, value: Value) -> bool:
        """Return whether `parse_source` succeeds when the variable `name` starts as `value`."""
        saved_state = self.symbols.variables[name], self._expression_cache, self._assignment_cache
        self.symbols.variables[name], self._expression_cache, self._assignment_cache = value, {}, {}
        try:
            parse_source()
        except (UnlocatedDiagnosticError, UnresolvedNameError):
            return False
        finally:
            self.symbols.variables[name], self._expression_cache, self._assignment_cache = (
                saved_state
            )
        return True
