"""Decisions that rules request, and the strategies that answer them when no player does."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from lychgate.rules.character import Character

COMBAT_ROUND_KIND = "round"
FLEE_OPTION = "flee"
DEFAULT_FLEE_THRESHOLD = 0.55


class Decision(Struct):
    """One request for a choice. `text` is a narration template, filled from `text_values`."""

    kind: str
    text: str
    options: Mapping[str, str]  # label by option key
    recommended_option: str
    member: Character | None = None
    danger_level: float = 0.0  # from 0, unhurt, to 1, incapacitated
    text_values: Mapping[str, object] = {}
    odds: Mapping[str, tuple[float, str]] = {}  # by option key: a probability, and who rolls what
    # A template of a few words, for a list of decisions. By default the list shows the part of
    # the answer's label that follows ": ".
    summary: str = ""


def choose_recommended_option(decision: Decision) -> str:
    return decision.recommended_option


def choose_fixed_option(option: str) -> Callable[[Decision], str]:
    """Return a strategy function that answers every decision with `option`."""
    return lambda decision: option


class Strategy(Struct, frozen=True):
    """A named way to answer every decision of one kind.

    `choose_option` must be deterministic, because outcome tables cache its answers.
    """

    name: str  # the value of the command-line flag
    label: str  # completes "From now on, ..."
    report_text: str = ""  # a sentence for reports, without its full stop
    choose_option: Callable[[Decision], str] = choose_recommended_option


class DecisionType(Struct, frozen=True):
    """A kind of decision that can have a default answer.

    This one declaration gives the row on the options screen and, if `flag` is set, the
    command-line flag, the lab's row, the line in reports and the key in the JSON `policy`.
    """

    kind: str  # matches `Decision.kind`
    title: str
    strategies: tuple[Strategy, ...]  # the first is the default, and chooses the recommended option
    passive_strategy_name: str  # the one that spends and changes least; playthroughs use it
    flag: str = ""  # without its dashes
    flag_help: str = ""

    @property
    def default_strategy(self) -> Strategy:
        return self.strategies[0]

    @property
    def strategies_by_name(self) -> dict[str, Strategy]:
        return {strategy.name: strategy for strategy in self.strategies}


class DecisionPolicy(Struct, frozen=True, eq=False):
    """Answers decisions by strategy. A kind with no strategy gets its recommended option.

    It hashes by identity, so that it can be an argument of a tabulated rule.
    """

    strategies: Mapping[str, Strategy] = {}  # by decision kind
    flee_threshold: float = DEFAULT_FLEE_THRESHOLD  # the party flees at this `danger_level`

    def should_flee(self, danger_level: Any) -> Any:
        """`danger_level` is a float or a NumPy array."""
        return danger_level >= self.flee_threshold

    def choose_option(self, decision: Decision) -> str:
        if strategy := self.strategies.get(decision.kind):
            return strategy.choose_option(decision)
        if decision.kind == COMBAT_ROUND_KIND and self.should_flee(decision.danger_level):
            return FLEE_OPTION
        return decision.recommended_option
