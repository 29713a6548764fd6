"""Factories for tests of the `percentile` rule set."""

from lychgate.rule_sets.percentile.house_rules import PercentileHouseRules
from lychgate.rule_sets.percentile.loss import HorrorStats, SanityLoss
from lychgate.rule_sets.registry import RULE_SETS
from support.scripted_rules import create_horror

PERCENTILE = RULE_SETS["percentile"]


def create_investigator(name="Ann", house_rules=None, **fields):
    house_rules = PercentileHouseRules(**house_rules or {})
    return PERCENTILE.character_type(name=name, house_rules=house_rules, **fields)


def create_loss_horror(loss, thing="it", **fields):
    stats = (("percentile", HorrorStats(SanityLoss.parse(loss))),)
    return create_horror(thing=thing, stats=stats, **fields)
