"""Automatic play for `--policy` and the simulator: choice weights and rule decision strategies."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.registry import list_flag_decision_types
from lychgate.rules.decisions import DecisionPolicy, DecisionType
from lychgate.runtime.default_answers import get_decision_policy

if TYPE_CHECKING:
    from lychgate.runtime.journal import PromptOption

DEFAULT_POLICY = "cautious"
MAX_CHOICES = 10_000
_WEIGHT_SCALE = 1_000_000  # converts float weights to integers


class PlayStyle(Struct, frozen=True):
    weight_by_risk: dict[str, float]
    odds_preference: int  # 1 favours likely checks, -1 unlikely ones, and 0 ignores the odds
    flee_threshold: float


PLAY_STYLES = {
    "random": PlayStyle({"low": 1, "": 1, "high": 1}, 0, 0.55),
    "cautious": PlayStyle({"low": 8, "": 2, "high": 0.25}, 1, 0.4),
    "reckless": PlayStyle({"low": 0.25, "": 2, "high": 8}, -1, 0.9),
}


class Autoplay(Struct, frozen=True):
    """A `PLAY_STYLES` name, with a strategy for each rule decision."""

    name: str = DEFAULT_POLICY
    strategy_names: dict[str, str] = {}  # by decision kind; an omitted kind has its default

    def get_strategy_name(self, decision_type: DecisionType) -> str:
        return self.strategy_names.get(decision_type.kind, decision_type.default_strategy.name)

    def to_json(self) -> dict[str, str]:
        """Return the `policy` object of JSON reports, which has a key for every declared flag."""
        return {"name": self.name} | {
            decision_type.flag: self.get_strategy_name(decision_type)
            for decision_type in list_flag_decision_types()
        }

    @property
    def decision_policy(self) -> DecisionPolicy:
        return get_decision_policy(self.strategy_names, PLAY_STYLES[self.name].flee_threshold)

    @property
    def uses_success_probability(self) -> bool:
        return PLAY_STYLES[self.name].odds_preference != 0

    def get_choice_weight(self, risk: str, success_probability: Any = None) -> Any:
        """Return a choice's relative weight. `success_probability` is a float, an array or None."""
        style = PLAY_STYLES[self.name]
        return style.weight_by_risk[risk] * (
            1
            if success_probability is None
            else (0.5 + success_probability) ** (2 * style.odds_preference)
        )

    def choose_option(self, options: list["PromptOption"], random_source: RandomSource) -> str:
        weights = [
            self.get_choice_weight(option.risk, option.success_probability) for option in options
        ]
        return options[draw_index_by_weight(weights, random_source)].key


def draw_index_by_weight(weights: list[float], random_source: RandomSource) -> int:
    return random_source.draw_weighted_index([round(_WEIGHT_SCALE * weight) for weight in weights])
