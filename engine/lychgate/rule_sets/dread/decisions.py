"""The Creeping Dread decisions that can have a default answer."""

from lychgate.rules.decisions import DecisionType, Strategy, choose_fixed_option

BENNY = DecisionType(
    kind="benny",
    title="Bennies",
    passive_strategy_name="never",
    flag="bennies",
    flag_help="spend bennies against a derangement, wounds or death, on any failure, or never",
    strategies=(
        Strategy(
            "derangement",
            "spend them against derangements, wounds and death",
            "Bennies are spent against derangements, wounds and death, and on advised attacks",
        ),
        Strategy(
            "failure",
            "spend them on any failed check or test",
            "Bennies are spent on any failure",
            choose_fixed_option("spend"),
        ),
        Strategy(
            "never", "never spend them", "Bennies are never spent", choose_fixed_option("keep")
        ),
    ),
)
JADED = DecisionType(
    kind="jaded",
    title="Jaded",
    passive_strategy_name="never",
    flag="jaded",
    flag_help="grow Jaded on a raise?",
    strategies=(
        Strategy("always", "always grow Jaded", "They grow Jaded whenever they can"),
        Strategy(
            "never", "never grow Jaded", "They never grow Jaded", choose_fixed_option("leave")
        ),
    ),
)
RESPONSE = DecisionType(
    kind="response",
    title="Responses",
    passive_strategy_name="freeze",
    strategies=(
        Strategy("instinct", "let each follow their instinct"),
        Strategy("fight", "always Fight", choose_option=choose_fixed_option("fight")),
        Strategy("flight", "always take Flight", choose_option=choose_fixed_option("flight")),
        Strategy("freeze", "always Freeze", choose_option=choose_fixed_option("freeze")),
        Strategy("appease", "always Appease", choose_option=choose_fixed_option("appease")),
    ),
)
DECISION_TYPES = (BENNY, JADED, RESPONSE)
