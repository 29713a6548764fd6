"""Adds the foes, and what each order does, to the prompts of a round."""

from functools import cache

import msgspec
import tomli
from msgspec.structs import replace

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat.order_menu import (
    ATTACK_PREFIX,
    MEMBER_PREFIX,
    STORY_PREFIX,
    FightDecision,
)
from lychgate.rules.decisions import COMBAT_ROUND_KIND
from lychgate.runtime.journal import Prompt


@cache
def load_order_descriptions(rule_set: str) -> dict[str, str]:
    """Return the rule set's optional orders.toml: a description by `CombatAction.key`."""
    path = RULE_SETS[rule_set].data_directory / "orders.toml"
    if not path.exists():
        return {}
    return msgspec.convert(tomli.loads(path.read_text(encoding="utf-8")), dict[str, str])


def add_fight_details(prompt: Prompt, decision: FightDecision, rule_set: str) -> Prompt:
    """Each action is described once, at its first option."""
    descriptions = dict(load_order_descriptions(rule_set))
    options = []
    for option in prompt.options:
        description = descriptions.pop(decision.action_keys.get(option.key, ""), "")
        note = "; ".join(filter(None, [decision.notes.get(option.key), description]))
        is_story_action = option.key in decision.story_options
        options.append(replace(option, note=note, is_story_action=is_story_action))
    if prompt.kind == COMBAT_ROUND_KIND:  # List locked story actions with the open ones.
        options.sort(key=lambda option: option.key.startswith((MEMBER_PREFIX, ATTACK_PREFIX)))
    return replace(
        prompt,
        options=tuple(options),
        foes=tuple(decision.foes),
        default_answer=decision.recommended_option,
    )


def is_final_order(kind: str, answer: str) -> bool:
    """Return whether `answer` starts the round, rather than opening another prompt."""
    return kind == COMBAT_ROUND_KIND and not answer.startswith((MEMBER_PREFIX, STORY_PREFIX))
