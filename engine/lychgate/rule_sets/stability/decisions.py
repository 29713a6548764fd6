"""The spend decision, which is the only one that can have a default answer."""

from lychgate.rules.decisions import Decision, DecisionType, Strategy, choose_fixed_option

NO_SPEND_OPTION = "0"


def choose_last_option(decision: Decision) -> str:
    """A spend's options are in ascending order of success probability."""
    return list(decision.options)[-1]


SPEND = DecisionType(
    kind="spend",
    title="Spends",
    passive_strategy_name="never",
    flag="spend",
    flag_help="spend pool points where they are worth it, to make each test certain, or never",
    strategies=(
        Strategy(
            "prudent",
            "spend points where they are worth it",
            "Points are spent where they are worth it",
        ),
        Strategy(
            "sure",
            "spend enough to be sure",
            "Points are spent to make each test certain",
            choose_last_option,
        ),
        Strategy(
            "never",
            "never spend points",
            "Points are never spent",
            choose_fixed_option(NO_SPEND_OPTION),
        ),
    ),
)
DECISION_TYPES = (SPEND,)
