"""Declares and reads the argparse options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from lychgate.errors import UsageError
from lychgate.rule_sets.registry import RULE_SETS, list_flag_decision_types
from lychgate.rules.rule_set import AnyRuleSet

if TYPE_CHECKING:
    from lychgate.party.house_rules import HouseRuleValues
    from lychgate.party.model import Party
    from lychgate.runtime.autoplay import Autoplay

MAX_SEED = 2**63 - 1


def create_integer_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return an argparse `type` for an integer in this inclusive range. Commas are ignored."""

    def parse_integer(text: str) -> int:
        try:
            value = int(text.replace(",", ""))
        except ValueError:
            value = minimum - 1
        if not minimum <= value <= maximum:
            raise ArgumentTypeError(f"give a whole number from {minimum:,} to {maximum:,}")
        return value

    return parse_integer


def add_run_options(parser: ArgumentParser) -> None:
    """Add `--party`, `--rules`, `--seed` and `--from`."""
    add_argument = parser.add_argument
    add_argument("--party", metavar="P", help="a ready-made party, a party file or a save")
    add_argument(
        "--rules", type=str.lower, choices=list(RULE_SETS), help="the rule set, without --party"
    )
    add_argument(
        "--seed", type=create_integer_parser(0, MAX_SEED), metavar="N", help="fix the dice"
    )
    add_argument("--from", dest="scene", metavar="SCENE", default="", help="start at this scene")


def add_set_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", metavar="KEY=VALUE", help="change a house rule; can be repeated"
    )


def parse_set_option(
    assignments: list[str] | None, rule_set: AnyRuleSet, prefix: str = ""
) -> "HouseRuleValues":
    """Parse the values of `--set`. `prefix` precedes any error message."""
    from lychgate.party.house_rules import parse_assignments

    try:
        return parse_assignments(assignments, rule_set) if assignments else {}
    except UsageError as error:
        raise UsageError(f"{prefix}--set: {error}") from None


def apply_set_option(args: Namespace, party: "Party") -> "Party":
    from lychgate.party.house_rules import override_house_rules

    return override_house_rules(party, parse_set_option(args.set, party.rule_set))


def add_answer_options(parser: ArgumentParser) -> None:
    """Add the flag of each declared decision type. Its value is None when it is not given."""
    for decision_type in list_flag_decision_types():
        parser.add_argument(
            f"--{decision_type.flag}",
            dest=decision_type.flag,
            type=str.lower,
            choices=list(decision_type.strategies_by_name),
            help=decision_type.flag_help,
        )


def get_strategy_names(args: Namespace) -> dict[str, str]:
    """Return the strategy name given for each decision kind."""
    return {
        decision_type.kind: name
        for decision_type in list_flag_decision_types()
        if (name := getattr(args, decision_type.flag, None))
    }


def list_unused_answer_warnings(args: Namespace, rule_sets: Iterable[AnyRuleSet]) -> list[str]:
    """Return a warning for each decision flag in `args` that none of `rule_sets` declares."""
    declared = {rule_set.title: rule_set.decision_types for rule_set in rule_sets}
    return [
        f"--{decision_type.flag} has no effect under {' or '.join(declared)}."
        for decision_type in list_flag_decision_types()
        if decision_type.kind in get_strategy_names(args)
        and not any(decision_type in types for types in declared.values())
    ]


def create_autoplay(args: Namespace) -> "Autoplay":
    from lychgate.runtime.autoplay import DEFAULT_POLICY, Autoplay

    return Autoplay(args.policy or DEFAULT_POLICY, get_strategy_names(args))
