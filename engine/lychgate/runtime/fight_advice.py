"""The weights by which a policy, or the advised orders, take a story's action in a fight.

Both interpreters call these functions. A parameter typed `Any` is a scalar in one fight, or a
NumPy array with an element for each fight of a batch.
"""

from collections.abc import Sequence
from typing import Any

from lychgate.rules.types import Foe
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.model import ACTOR, CheckExit, Choice

_NO_ACTION_WEIGHT = 1.0  # of a round in which no story action is taken
_ACTION_WEIGHT = 4.0
_LEAVING_ACTION_WEIGHT = 0.2
_STALEMATE_FACTOR = 16
_STALEMATE_ROUND = 5  # from this round on, attacks count as ineffective against any foe


def resists_attacks(foe: Foe) -> bool:
    """Return whether `foe` resists attacks while it is not exposed and no weakness is carried."""
    return "invulnerable" in foe.abilities or "resistant" in foe.abilities


def _get_action_weight(
    action: Choice, autoplay: Autoplay, round_number: int, is_resisted: Any
) -> Any:
    """Return the weight of the open `action`. `is_resisted`: a foe resists the party's attacks."""
    weight = _LEAVING_ACTION_WEIGHT if action.can_leave_fight else _ACTION_WEIGHT
    risk_factor = autoplay.get_choice_weight(action.risk) / autoplay.get_choice_weight("")
    if action.can_leave_fight and action.risk == "high" and risk_factor < 1:
        return weight * risk_factor  # such a policy leaves a stalemate by fleeing
    is_stalemate = is_resisted | (round_number >= _STALEMATE_ROUND)
    return weight * risk_factor * _STALEMATE_FACTOR**is_stalemate


def get_option_weights(
    actions: Sequence[Choice],
    is_open: Sequence[Any],
    autoplay: Autoplay,
    round_number: int,
    is_resisted: Any,
) -> list[Any]:
    """Return the weight of taking no action, then of each of `actions`.

    While an action that spares a foe is open, only such actions have weight.
    """
    is_unrestricted: Any = True
    for action, is_action_open in zip(actions, is_open, strict=True):
        if action.spared_foe_ids:
            is_unrestricted = is_unrestricted & (is_action_open ^ True)
    return [_NO_ACTION_WEIGHT * is_unrestricted] + [
        _get_action_weight(action, autoplay, round_number, is_resisted)
        * (is_action_open & (is_unrestricted | bool(action.spared_foe_ids)))
        for action, is_action_open in zip(actions, is_open, strict=True)
    ]


def find_spared_foes(actions: Sequence[Choice], is_open: Sequence[Any]) -> dict[str, Any]:
    """Return, by foe id, whether an open action spares that foe."""
    is_spared: dict[str, Any] = {}
    for action, is_action_open in zip(actions, is_open, strict=True):
        for foe_id in action.spared_foe_ids:
            is_spared[foe_id] = is_spared.get(foe_id, False) | is_action_open
    return is_spared


def get_actor_check(action: Choice) -> CheckExit | None:
    """Return the test that the member who takes `action` rolls. Advice ignores its `modifier`."""
    check_exit = action.exit
    if isinstance(check_exit, CheckExit) and check_exit.who in (ACTOR, action.role):
        return check_exit
    return None
