"""`SymbolTable`: the ids and names that a scenario declares, by kind, with their locations.

It reports duplicate, invalid and unknown names, and suggests corrections.
"""

import re
from collections.abc import Collection

from lychgate.scenario import diagnostics
from lychgate.scenario.expressions.nodes import Value
from lychgate.scenario.expressions.tokenizer import KEYWORDS
from lychgate.scenario.model import BURIED, DEFAULT_WIPE_SCENE, EACH, LEADER, PARTY, RANDOM
from lychgate.text_format import find_closest_match, format_suggestion
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import UnlocatedDiagnosticError, quote_text
from lychgate.toml_document.identifier import IDENTIFIER_PATTERN
from lychgate.toml_document.source_location import SourceLocation

_RESERVED_FUNCTIONS = ("roll", "visits", "has", "ended")
# The others are functions only when called, so a variable, clock or role may share their names.
FUNCTIONS = (*_RESERVED_FUNCTIONS, "count", "chosen", "recall", "min", "max")
_RESERVED = {PARTY, LEADER, RANDOM, EACH, BURIED, "true", "false", *KEYWORDS, *_RESERVED_FUNCTIONS}
_EXPRESSION_KINDS = ("variable", "clock", "role")
_KINDS_WITH_HEADER = ("scene", "horror", "clock", "table", "snippet")
# Fuzzy matching is slow, so suggestions stop after this many name comparisons.
_MAX_COMPARISONS = 50_000


class UnresolvedNameError(Exception):
    """The expression uses a name whose declaration has an error that is already reported."""


class SymbolTable:
    def __init__(self) -> None:
        kinds = ("scene", "horror", "foe", "table", "tag", "snippet", "item", "theme")
        self.locations: dict[str, dict[str, SourceLocation]] = {
            kind: {} for kind in (*kinds, *_EXPRESSION_KINDS)
        }
        self.used_themes: dict[str, SourceLocation] = {}  # the first use of each
        self.loop_roles: list[str] = []  # of the `each` entries around the text being compiled
        self.variables: dict[str, Value] = {}
        self.clocks: dict[str, str] = {}  # clock ids by expression identifier
        # The `id` key of each choice that has one, by choice id and then by written scene id.
        self.choice_ids: dict[str, dict[str, SourceLocation]] = {}
        # Names offered as corrections, and names that may be declared in invalid sections.
        # Diagnostics about either are suppressed, as they could be cascading errors.
        self.suggested_names: set[str] = set()
        self.unparsed_names: set[str] = set()
        self._suggestions: dict[tuple[str, str], str] = {}
        self._comparison_count = 0

    def declare_symbol(self, kind: str, name: str, location: SourceLocation) -> bool:
        """Declare `name`. If it is a duplicate within `kind`, report that and return False."""
        first_location = self.locations[kind].get(name)
        if first_location is not None:
            location.report_diagnostic(
                descriptors.DUPLICATE, kind=kind, name=quote_text(name), first=first_location
            )
            return False
        if kind in _EXPRESSION_KINDS:
            self._check_name(kind, name, location)
        elif name == DEFAULT_WIPE_SCENE.id:
            location.report_diagnostic(
                diagnostics.BAD_NAME, name=quote_text(name), kind=kind, cause="it is built in"
            )
        self.locations[kind][name] = location
        return True

    def push_loop_role(self, name: str, location: SourceLocation) -> None:
        if self.is_role(name) and name not in (LEADER, BURIED):
            values = {"name": quote_text(name), "kind": "role", "cause": "a role has that name"}
            location.report_diagnostic(diagnostics.BAD_NAME, near="", **values)
        else:
            self._check_name("role", name, location)
        self.loop_roles.append(name)

    def is_role(self, name: str) -> bool:
        """Return whether an expression can use `name` as a role."""
        return name in (LEADER, BURIED) or name in self.locations["role"] or name in self.loop_roles

    def require_symbol(self, kind: str, name: str, location: SourceLocation) -> str:
        """Return `name`, reporting an error at `location` if it is not declared as `kind`."""
        if name not in self.locations[kind] and name not in self.unparsed_names:
            fallback_fix = (
                f"Add a [[{kind}]] with id = {quote_text(name)}."
                if kind in _KINDS_WITH_HEADER
                else ""
            )
            error = self.create_unknown_name_error(kind, name, self.locations[kind], fallback_fix)
            location.report_diagnostic(error.descriptor, **error.values)
        return name

    def create_unknown_name_error(
        self, kind: str, name: str, candidates: Collection[str], fallback_fix: str = ""
    ) -> UnlocatedDiagnosticError:
        fix = format_suggestion(self.find_similar_name(kind, name, candidates)) or fallback_fix
        if kind == "role":
            fix = fix or f'Add the step {{ pick = "{name}" }} earlier in the story.'
            return UnlocatedDiagnosticError(
                diagnostics.NEVER_PICKED, name=quote_text(name), fix=fix
            )
        return UnlocatedDiagnosticError(
            diagnostics.UNKNOWN_ID, kind=kind, name=quote_text(name), fix=fix
        )

    @property
    def is_suggestion_budget_spent(self) -> bool:
        return self._comparison_count >= _MAX_COMPARISONS

    def find_similar_name(self, kind: str, name: str, candidates: Collection[str]) -> str:
        if (kind, name) not in self._suggestions and not self.is_suggestion_budget_spent:
            self._comparison_count += len(candidates)
            contained_names = (
                word for word in name.lower().split() if word in candidates
            )  # "The doll"
            self._suggestions[kind, name] = suggestion = find_closest_match(
                name, candidates
            ) or next(contained_names, "")
            self.suggested_names.add(suggestion)
        return self._suggestions.get((kind, name), "")

    def _check_name(self, kind: str, name: str, location: SourceLocation) -> None:
        identifier = re.sub(r"[- ]", "_", name) if kind == "clock" else name
        namespaces: dict[str, Collection[str]] = {"variable": self.variables, "clock": self.clocks}
        conflicting_kind = next(
            (other_kind for other_kind, names in namespaces.items() if identifier in names), ""
        )
        cause = fix = ""
        if identifier.lower() in _RESERVED:
            cause = "the language has its own use for that word"
        elif not re.fullmatch(IDENTIFIER_PATTERN, identifier):
            cause = "it takes letters, digits and _, and starts with a letter"
            corrected = re.sub(r"[- ]", "_", name)
            fix = (
                f"Call it {quote_text(corrected)}."
                if re.fullmatch(IDENTIFIER_PATTERN, corrected)
                else ""
            )
        elif conflicting_kind:
            cause = f"a {conflicting_kind} has that name"
        if cause:
            location.report_diagnostic(
                diagnostics.BAD_NAME, name=quote_text(name), kind=kind, cause=cause, fix=fix
            )
            self.unparsed_names.update(
                re.findall(IDENTIFIER_PATTERN, name), [re.sub(r"[- ]", "_", name)]
            )
        if kind == "clock":
            self.clocks[identifier] = name
