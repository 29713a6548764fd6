"""Checker pass: resolves `ended(...)` and `recall(...)` against the scenarios in a ScenarioIndex.

Any other scenario may exist on the player's machine, so its id is reported only as a clear typo.
"""

import re
from functools import cache, partial
from itertools import zip_longest

from lychgate import resources
from lychgate.scenario.expressions.nodes import StoryQuery
from lychgate.scenario.model import DEFAULT_WIPE_SCENE, Scenario
from lychgate.text_format import format_list, format_suggestion, suggest_closest_match
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext
from lychgate.writer_tools.checker.scenario_index import ScenarioIndex

_MIN_TYPO_LENGTH = 5  # shorter words that differ by one letter are usually different words
_MAX_SUGGESTED_NAMES = 8
_TYPE_DESCRIPTIONS = {int: "a whole number", bool: "true or false", str: "a word in quotes"}

# The `near`, `cause` and `fix` fields of a diagnostic.
Finding = dict[str, str]


def find_bundled_id_conflict(context: CheckContext) -> None:
    """Report a declared id that is a bundled scenario's. A copy's default id is not reported."""
    scenario, location = context.scenario, context.compilation.metadata_location / "id"
    is_declared = location.document.get_value(location.path) == scenario.id
    is_bundled = scenario.source == scenario.id
    if is_declared and not is_bundled and scenario.id in resources.list_scenario_ids():
        location.report_diagnostic(diagnostics.BUNDLED_ID, name=quote_text(scenario.id))


def find_invalid_references(context: CheckContext) -> None:
    calls = [call for call in context.list_story_queries("ended", "recall") if call[0].arguments]
    if not calls:
        return
    index = ScenarioIndex(context.compilation, context.related_roots)
    find_id_typo = cache(partial(_find_id_typo, index))
    for query, location in calls:
        is_recall = query.name == "recall"
        if finding := find_id_typo(query.arguments[0]) or _check_query(index, query):
            descriptor = diagnostics.INVALID_RECALL if is_recall else diagnostics.UNKNOWN_ENDING
            location.report_diagnostic(descriptor, **finding)


def _check_query(index: ScenarioIndex, query: StoryQuery) -> Finding | None:
    """Return a finding only if `query` is wrong for every scenario with its id."""
    scenario_id, name = (*query.arguments, "")[:2]
    if query.name == "ended" and name in ("", DEFAULT_WIPE_SCENE.id):
        return None
    check_scenario = _check_recall if query.name == "recall" else _check_ending
    first_finding = None
    for root in index.iter_roots(scenario_id):
        if query.name == "ended" and name in index.scan_endings(root):
            return None
        scenario = index.load_scenario(root)
        if not scenario or not (finding := check_scenario(scenario, query)):
            return None
        first_finding = first_finding or finding
    return first_finding


def _check_ending(scenario: Scenario, query: StoryQuery) -> Finding | None:
    name, endings = query.arguments[1], [scene.id for scene in scenario.list_endings()]
    if not endings or name in endings:
        return None
    return {
        "near": name,
        "cause": f"{quote_text(scenario.id)} has no ending called {quote_text(name)}",
        "fix": suggest_closest_match(name, endings)
        or f"Its endings include {_format_names(endings)}.",
    }


def _check_recall(scenario: Scenario, query: StoryQuery) -> Finding | None:
    name, quoted_id = query.arguments[1], quote_text(scenario.id)
    kept_types: dict[str, type] = {
        variable: type(scenario.variables[variable]) for variable in scenario.kept_variables
    }
    kept_types |= dict.fromkeys(scenario.kept_items, bool)
    if name not in kept_types:
        fix = suggest_closest_match(name, kept_types)
        if name in scenario.variables or name in scenario.items or not kept_types:
            fix = f"Add {quote_text(name)} to keep, under [scenario] in {quoted_id}."
        return {
            "near": name,
            "cause": f"{quoted_id} does not keep {quote_text(name)}",
            "fix": fix or f"It keeps {_format_names(list(kept_types))}.",
        }
    if kept_types[name] is type(query.default):
        return None
    expected_type = _TYPE_DESCRIPTIONS[kept_types[name]]
    return {
        "near": name,
        "cause": f"{quoted_id} keeps {quote_text(name)} as {expected_type}, unlike the default",
        "fix": f"Make the default {expected_type}.",
    }


def _format_names(names: list[str]) -> str:
    return format_list([quote_text(name) for name in names[:_MAX_SUGGESTED_NAMES]])


def _find_id_typo(index: ScenarioIndex, scenario_id: str) -> Finding | None:
    if next(index.iter_roots(scenario_id), None):
        return None
    for known_id in index.list_ids():
        if _is_typo(scenario_id, known_id):
            cause = f"no scenario here is called {quote_text(scenario_id)}"
            return {"near": scenario_id, "cause": cause, "fix": format_suggestion(known_id)}
    return None


def _is_typo(typed_id: str, known_id: str) -> bool:
    """Whether the ids differ only in case, separators, "the", ".toml" or one edit of a long word.

    Members of a series, such as "crypt-2" and "crypt-3", are not typos of each other.
    """
    typed_tokens, known_tokens = _split_tokens(typed_id), _split_tokens(known_id)
    if "".join(typed_tokens) == "".join(known_tokens):
        return True
    if len(typed_tokens) != len(known_tokens):
        return False
    pairs = [pair for pair in zip(typed_tokens, known_tokens, strict=True) if pair[0] != pair[1]]
    if len(pairs) != 1:
        return False
    ((typed, known),) = pairs
    if not (typed + known).isalpha() or max(len(typed), len(known)) < _MIN_TYPO_LENGTH:
        return False
    start = next(i for i, (a, b) in enumerate(zip_longest(typed, known)) if a != b)
    typed, known = typed[start:], known[start:]
    is_transposition = typed[:2] == known[1::-1] and typed[2:] == known[2:]
    return is_transposition or typed[1:] in (known, known[1:]) or typed == known[1:]


def _split_tokens(scenario_id: str) -> list[str]:
    tokens = re.split(r"[\s_-]+", scenario_id.casefold().removesuffix(".toml"))
    return [token for token in tokens if token != "the"]
