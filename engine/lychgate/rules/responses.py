"""What a response to a horror does outside a fight, for any rule set, in a story with themes.

`runtime/responses.py` and `simulation/batch/responses.py` track which responses are in effect.
Functions that take `Any` accept scalars and NumPy arrays.
"""

from typing import Any

from lychgate.rules.character import Character
from lychgate.rules.types import RESPONSES

# A response is held as its position in RESPONSES, from 1.
NO_RESPONSE, FIGHT, FLIGHT, FREEZE, APPEASE = range(1 + len(RESPONSES))
FOLLOWING_SCENE_COUNT = 1  # a response lasts for its own scene, and this many more
FREEZE_PENALTY = 1
OFFERING_GOLD = 10


def get_response_code(member: Character) -> int:
    """Return the code of the member's response to the horror that they have just met."""
    if member.is_present and member.failed_last_horror and member.response:
        return 1 + RESPONSES.index(member.response)
    return NO_RESPONSE


def get_role_priority(response_code: Any, can_act: Any) -> Any:
    """Return 0 to 2. A role, or a test of the party, goes to a candidate with the highest."""
    return 1 + 1 * ((response_code == FIGHT) & can_act) - 1 * (response_code == FLIGHT)


def get_check_penalty(response_code: Any) -> Any:
    return FREEZE_PENALTY * (response_code == FREEZE)


def get_offering(gold: Any) -> Any:
    """Return how much of the party's `gold` one member who appeases gives up."""
    return gold + (OFFERING_GOLD - gold) * (gold > OFFERING_GOLD)
