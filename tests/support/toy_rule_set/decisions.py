"""The toy rule set's one decision."""

from lychgate.rules.decisions import DecisionType, Strategy, choose_fixed_option

BRACE = DecisionType(
    kind="brace",
    title="Bracing",
    passive_strategy_name="never",
    flag="brace",
    flag_help="spend grit before a roll?",
    strategies=(
        Strategy("never", "never brace", "Nobody braces"),
        Strategy("always", "always brace", "Everyone braces", choose_fixed_option("spend")),
    ),
)
DECISION_TYPES = (BRACE,)
