"""Tells a party file that its sheets are for another rule set than its `rules` names."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.toml_document.document import TomlDocument


def add_rule_set_hints(
    document: TomlDocument, rules: str, build_schema: Callable[[str], type[Struct]]
) -> None:
    """Extend the fix of each error that the best-fitting other rule set would not report."""
    error_count = len(document.errors)
    best_rules, remaining_errors = rules, document.errors
    for other_rules in RULE_SETS:
        trial = document.copy_as_parsed()
        trial.convert_strict(build_schema(other_rules))
        if len(trial.errors) < len(remaining_errors):
            best_rules, remaining_errors = other_rules, trial.errors
    if 2 * len(remaining_errors) > error_count:
        return
    remaining_positions = {(error.line, error.column) for error in remaining_errors}
    hint = (
        f"It is valid under {RULE_SETS[best_rules].title}: "
        f'if the party is for that rule set, type rules = "{best_rules}".'
    )
    for index, diagnostic in enumerate(document.diagnostics):
        if (diagnostic.line, diagnostic.column) not in remaining_positions:
            document.diagnostics[index] = replace(
                diagnostic, fix=f"{diagnostic.fix} {hint}".lstrip()
            )
