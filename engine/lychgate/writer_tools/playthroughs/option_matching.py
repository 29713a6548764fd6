"""Resolves the text of a `choose`, `action`, `offered` or `not_offered` key to menu options."""

from typing import NamedTuple

from lychgate.name_matching import normalize_name
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.scenario.graph import format_paragraph
from lychgate.scenario.model import Choice


class MenuOption(NamedTuple):
    key: str
    label: str
    source_text: str = ""  # with placeholders unexpanded
    unavailable_reason: str = ""  # empty if the option is available
    has_id: bool = False  # `key` is an id that the writer gave


def normalize_text(text: str) -> str:
    """Remove differences of case, spacing, emphasis markers and quote style."""
    return normalize_name(text.replace("*", ""))


def list_fight_actions(
    actions: tuple[Choice, ...], written_id: str, evaluator: ExpressionEvaluator
) -> list[MenuOption]:
    options = []
    for action in actions:
        reason = ""
        if action.once and evaluator.is_choice_taken(written_id, action.key):
            reason = "it has been taken once"
        elif not evaluator.evaluate_condition(action.condition):
            reason = "its `if` does not hold"
        label, source_text = evaluator.render_paragraph(action.text), format_paragraph(action.text)
        options.append(MenuOption(action.key, label.text, source_text, reason, action.has_id))
    return options


def find_matching_options(query: str, options: list[MenuOption]) -> list[MenuOption]:
    """Match by id, else by whole text, else by substring. Prefer available options."""
    normalized_query = normalize_text(query)
    id_matches = [
        option for option in options if option.key == query and option.key != option.source_text
    ]
    exact_matches = [
        option
        for option in options
        if normalized_query in map(normalize_text, (option.key, option.label, option.source_text))
    ]
    substring_matches = [
        option
        for option in options
        if normalized_query in normalize_text(option.label)
        or normalized_query in normalize_text(option.source_text)
    ]
    matches = id_matches or exact_matches or substring_matches
    return [option for option in matches if not option.unavailable_reason] or matches
