"""A pytest plug-in that registers the toy rule set before the engine builds its file schemas.

`tests/rule_sets/test_toy_rule_set.py` loads it into a child pytest with `-p support.toy_rule_set`.
"""

from lychgate.rule_sets.registry import RULE_SET_PACKAGES

RULE_SET_PACKAGES["toy"] = __name__
