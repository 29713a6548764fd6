"""The Percentile Sanity decisions that can have a default answer. Both follow a failed test."""

from lychgate.rules.decisions import DecisionType, Strategy, choose_fixed_option

MAX_ADVISED_LUCK_COST = 10
SPEND, KEEP = "spend", "keep"
PUSH, ACCEPT = "push", "let it stand"

LUCK_DECISION = DecisionType(
    kind="luck",
    title="Luck",
    passive_strategy_name="never",
    flag="luck",
    flag_help=f"buy a failed test with Luck: for up to {MAX_ADVISED_LUCK_COST}, always, or never",
    strategies=(
        Strategy(
            "cheap",
            f"spend it when a test fails by {MAX_ADVISED_LUCK_COST} or less",
            f"Luck buys a test that fails by {MAX_ADVISED_LUCK_COST} or less",
        ),
        Strategy(
            "always",
            "spend it on any failed test",
            "Luck buys any failed test that it can",
            choose_fixed_option(SPEND),
        ),
        Strategy("never", "never spend it", "Luck is never spent", choose_fixed_option(KEEP)),
    ),
)
PUSH_DECISION = DecisionType(
    kind="push",
    title="Pushed rolls",
    passive_strategy_name="never",
    flag="push",
    flag_help="push a failed test: when it is likely to work and safe to fail, always, or never",
    strategies=(
        Strategy(
            "safe",
            "push when it is likely to work, and safe to fail",
            "A test is pushed when it is likely to work, and safe to fail",
        ),
        Strategy(
            "always",
            "push every failed test",
            "Every failed test is pushed",
            choose_fixed_option(PUSH),
        ),
        Strategy("never", "never push", "No test is pushed", choose_fixed_option(ACCEPT)),
    ),
)
DECISION_TYPES = (LUCK_DECISION, PUSH_DECISION)
