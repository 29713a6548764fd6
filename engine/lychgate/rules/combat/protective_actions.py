"""The two protective orders. Each rule set supplies its own rating and need functions."""

from collections.abc import Callable
from typing import Any

from lychgate.rules.combat.interface import CombatAction


def create_keep_back_action(
    rate: Callable[[Any], int], get_need: Callable[[Any, int], int]
) -> CombatAction:
    return CombatAction(
        "keep_back",
        "keep out of reach",
        rate,
        "self",
        get_need,
        protection="withdraw",
        start_event="keeps_back",
    )


def create_guard_action(
    rate: Callable[[Any], int], get_need: Callable[[Any, int], int]
) -> CombatAction:
    return CombatAction(
        "guard", "guard {target}", rate, "other", get_need, protection="guard", start_event="guards"
    )
