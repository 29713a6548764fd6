"""Default answers: a strategy name for each decision kind, given in place of a prompt."""

from collections.abc import Mapping
from functools import lru_cache

from lychgate.rule_sets.registry import get_decision_types
from lychgate.rules.decisions import DEFAULT_FLEE_THRESHOLD, DecisionPolicy, DecisionType

ASK = "ask"  # in place of a strategy name: prompt each time


def get_answer_labels(decision_type: DecisionType) -> dict[str, str]:
    """Return the label of each value that the default answer to `decision_type` can take."""
    labels = {strategy.name: strategy.label for strategy in decision_type.strategies}
    return {ASK: "ask each time", **labels}


def get_decision_policy(
    strategy_names: Mapping[str, str], flee_threshold: float = DEFAULT_FLEE_THRESHOLD
) -> DecisionPolicy:
    """Return the policy for these strategy names by kind. `ASK` and unknown names are omitted."""
    return _build_decision_policy(frozenset(strategy_names.items()), flee_threshold)


@lru_cache(maxsize=256)
def _build_decision_policy(
    strategy_names: frozenset[tuple[str, str]], flee_threshold: float
) -> DecisionPolicy:
    strategies = {
        kind: strategy
        for kind, decision_type in get_decision_types().items()
        for strategy in decision_type.strategies
        if (kind, strategy.name) in strategy_names
    }
    return DecisionPolicy(strategies, flee_threshold)
