"""Factories for the tests of the `stability` rule set."""

from lychgate.rule_sets.registry import RULE_SETS
from support.scripted_rules import ScriptedContext

STABILITY_RULES = RULE_SETS["stability"]


def create_member(name="Ann", **fields):
    return STABILITY_RULES.character_type(name=name, **fields)


def create_context(**answers):
    return ScriptedContext(STABILITY_RULES, **answers)
