"""The character properties and methods that scenario expressions can use.

The expression compiler takes their types from here, and both interpreters evaluate them.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal, NamedTuple

from lychgate.rules import bonds
from lychgate.rules.character import PERMANENT_STATUSES, PRONOUN_FORMS, Character

# The values of `want` and `lost_at` for a member who has none, so that a sentence stays whole.
DEFAULT_WANT = "to go home"
UNKNOWN_PLACE = "another place"


class CharacterQuery(NamedTuple):
    """A property or method of a character in an expression, such as `leader.hurt`."""

    result_type: type
    evaluate: Callable[..., Any]  # called with the member, then the query's arguments
    argument_counts: range | None = None  # None for a property, which takes no parentheses
    # A "role" argument is passed to `evaluate` as the name of the member who holds it. A "living"
    # query has no written argument, and is passed a tuple of the living members' names.
    argument_kind: Literal["", "theme", "role", "living"] = ""


def _get_health_percent(member: Character) -> int:
    """Return 0 for the dead alone, and 100 for the unhurt alone."""
    if member.status == "dead":
        return 0
    return max(1, min(99, round(100 * (1 - member.injury)))) if member.injury else 100


def _get_composure_percent(member: Character) -> int:
    return round(100 * member.composure)


def get_present_composure(member: Character) -> int:
    return _get_composure_percent(member) if member.is_present else 0


def is_lost(member: Character) -> bool:
    """Return whether `party.lost` counts `member`. One who waits behind is safe, and expected."""
    return member.status not in ("present", "waiting")


def is_true_and_present(member: Character, query_name: str, *arguments: str) -> bool:
    """Evaluate a query of ANY_MEMBER_QUERIES for one member."""
    return member.is_present and CHARACTER_QUERIES[query_name].evaluate(member, *arguments)


def _create_theme_query(result_type: type, evaluate: Callable[..., Any]) -> CharacterQuery:
    return CharacterQuery(result_type, evaluate, range(2), "theme")


def _get_trigger_cause(member: Character, theme: str = "") -> str:
    return member.trigger_causes.get(theme or member.deepest_theme, "")


def _get_trigger_place(member: Character, theme: str = "") -> str:
    return member.trigger_places.get(theme or member.deepest_theme, "")


def _has_faced_theme(member: Character, theme: str = "") -> bool:
    return theme in member.faced_themes if theme else bool(member.faced_themes)


def _get_loss_place(member: Character) -> str:
    return "" if bonds.is_living(member) else member.lost_at or UNKNOWN_PLACE


def compute_mean_composure(composure_total: Any, member_count: Any) -> Any:
    """Return the rounded mean for `party.composure`, or 0 for no members. Accepts arrays."""
    return (2 * composure_total + member_count) // (2 * member_count + (member_count == 0))


FITNESS_QUERIES = (_get_health_percent, _get_composure_percent)


def compute_fitness(health: Any, composure: Any, trigger_depths: Iterable[Any]) -> Any:
    """Return how fit a member is to be sent, for comparison with another. Accepts arrays."""
    return health + composure - bonds.VOLUNTEER_MARGIN * sum(trigger_depths)


def get_fitness(member: Character, themes: Iterable[str]) -> int:
    health, composure = (query(member) for query in FITNESS_QUERIES)
    return int(compute_fitness(health, composure, map(member.get_trigger_depth, themes)))


CHARACTER_QUERIES: dict[str, CharacterQuery] = {
    "present": CharacterQuery(bool, lambda member: member.is_present),
    "able": CharacterQuery(bool, lambda member: member.can_act),
    "dead": CharacterQuery(bool, lambda member: member.status == "dead"),
    "fled": CharacterQuery(bool, lambda member: member.status in ("fled", "quit")),
    "hurt": CharacterQuery(bool, lambda member: member.injury > 0),
    "retainer": CharacterQuery(bool, lambda member: member.retainer),
    "failed": CharacterQuery(bool, lambda member: member.failed_last_horror),
    "response": CharacterQuery(str, lambda member: member.response),
    "scarred": CharacterQuery(bool, lambda member, fear="": member.has_scar(fear), range(2)),
    "deranged": CharacterQuery(
        bool, lambda member, name="": member.has_derangement(name), range(2)
    ),
    "composure": CharacterQuery(int, _get_composure_percent),
    "health": CharacterQuery(int, _get_health_percent),
    "skilled": CharacterQuery(bool, lambda member, skill: member.has_skill(skill), range(1, 2)),
    "trait": CharacterQuery(int, lambda member, trait: member.get_trait_rating(trait), range(1, 2)),
    "triggered": _create_theme_query(
        bool, lambda member, theme="": member.get_trigger_depth(theme) > 0
    ),
    "depth": _create_theme_query(int, Character.get_trigger_depth),
    "cause": _create_theme_query(str, _get_trigger_cause),
    "place": _create_theme_query(str, _get_trigger_place),
    "faced": _create_theme_query(bool, _has_faced_theme),
    "theme": CharacterQuery(str, lambda member: member.deepest_theme),
    "hardened": CharacterQuery(bool, lambda member: member.is_hardened),
    "can_train": CharacterQuery(bool, lambda member: member.can_advance),
    "background": CharacterQuery(str, lambda member: member.background),
    "want": CharacterQuery(str, lambda member: member.want or DEFAULT_WANT),
    "voice": CharacterQuery(str, lambda member: member.voice),
    "bond": CharacterQuery(int, bonds.get_bond, range(1, 2), "role"),
    "closest": CharacterQuery(str, bonds.find_closest_name, None, "living"),
    "grudge": CharacterQuery(str, bonds.get_grudge, None, "living"),
    "grudge_against": CharacterQuery(str, bonds.find_resented_name, None, "living"),
    "fate": CharacterQuery(
        str, lambda member: member.status if member.status in PERMANENT_STATUSES else ""
    ),
    "lost_at": CharacterQuery(str, _get_loss_place),
    "name": CharacterQuery(str, lambda member: member.name),
    "verb": CharacterQuery(str, Character.conjugate_verb, range(2, 3)),
    **{
        form: CharacterQuery(str, partial(Character.get_pronoun, form=form))
        for form in (*PRONOUN_FORMS, "They", "Their")
    },
}

# `party.NAME` is true if the query NAME is true for any present member.
ANY_MEMBER_QUERIES = ("skilled", "triggered", "hardened")

CAMPAIGN_QUERY_TYPES: dict[str, type] = {
    "night": int, "nights": int, "last": str, "outcome": str, "victories": int, "defeats": int,
}  # fmt: skip
