"""The registered rule sets. No other module outside a rule set's package imports that package.

A rule set is imported when it is first looked up, so a command pays only for those that it uses.
Its flags and ready-made parties are known before that, from `decisions.py` and `parties/`.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lychgate.rules.decisions import DecisionType

if TYPE_CHECKING:
    from lychgate.rules.rule_set import AnyRuleSet

# The package of each rule set, by name. It defines `rule_set.RULE_SET`, an instance of `RuleSet`,
# and `decisions.DECISION_TYPES`. File schemas are built from this when they are imported.
RULE_SET_PACKAGES = {
    "sanity": "lychgate.rule_sets.sanity",
    "dread": "lychgate.rule_sets.dread",
    "percentile": "lychgate.rule_sets.percentile",
    "stability": "lychgate.rule_sets.stability",
}
DEFAULT_RULE_SET_NAME = "sanity"
# The rule sets that a scenario is taken to be written for, if its `party` names none.
IMPLIED_RULE_SET_NAMES = ("sanity", "dread")


@cache
def _import_rule_set(name: str) -> "AnyRuleSet":
    rule_set: AnyRuleSet = import_module(f"{RULE_SET_PACKAGES[name]}.rule_set").RULE_SET
    return rule_set


@cache
def _import_decision_types(name: str) -> tuple[DecisionType, ...]:
    return tuple(import_module(f"{RULE_SET_PACKAGES[name]}.decisions").DECISION_TYPES)


class _LazyRuleSets(Mapping[str, "AnyRuleSet"]):
    """Maps names to rule sets. Listing or testing the names imports nothing."""

    def __getitem__(self, name: str) -> "AnyRuleSet":
        return _import_rule_set(name)

    def __contains__(self, name: object) -> bool:
        return name in RULE_SET_PACKAGES

    def __iter__(self) -> Iterator[str]:
        return iter(RULE_SET_PACKAGES)

    def __len__(self) -> int:
        return len(RULE_SET_PACKAGES)


RULE_SETS: Mapping[str, "AnyRuleSet"] = _LazyRuleSets()


def get_decision_types() -> dict[str, DecisionType]:
    """Return the decision types of every rule set, by kind."""
    return {
        decision_type.kind: decision_type
        for name in RULE_SET_PACKAGES
        for decision_type in _import_decision_types(name)
    }


def list_derangement_names() -> list[str]:
    """Return the names that `deranged(...)` accepts. Rule sets may share one."""
    return list(dict.fromkeys(name for rules in RULE_SETS.values() for name in rules.derangements))


def list_flag_decision_types() -> list[DecisionType]:
    """Return the decision types that have a flag. Each flag is accepted under any rule set."""
    return [decision_type for decision_type in get_decision_types().values() if decision_type.flag]


def get_bundled_party_files() -> dict[str, Path]:
    """Return the path of each ready-made party by its id, in order of id."""
    packages = map(import_module, RULE_SET_PACKAGES.values())
    directories = (Path(package.__path__[0], "parties") for package in packages)
    paths = (path for directory in directories for path in directory.glob("*.toml"))
    return dict(sorted((path.stem, path) for path in paths))


def list_bundled_party_ids() -> list[str]:
    return list(get_bundled_party_files())
