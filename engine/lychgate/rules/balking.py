"""Who balks at a themed choice, who waits and who is made to go. docs/minds.md describes it.

`BalkPlan` is arithmetic that works on booleans and on arrays of them, one for each run, so that
both interpreters share it.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any

from lychgate.rules.bonds import change_bond
from lychgate.rules.character import Character
from lychgate.rules.context import RuleContext
from lychgate.rules.themes import MAX_TRIGGER_DEPTH
from lychgate.rules.triggers import HORROR_DEPTH, find_deepest_theme

# A refusal locks a choice until this many others have been taken at its menu in one run. Without
# the limit, a menu whose other choices all lead back to it could never be left.
MAX_REFUSAL_COUNT = 3
MIN_ADVISED_GROUP_SIZE = 2  # a policy leaves no one behind unless this many go on
COERCION_GRUDGE = "being forced to go on"


def _is_any(values: Iterable[Any]) -> Any:
    return reduce(or_, values, False)


class BalkPlan:
    """The consequences of one themed choice. Each list has an element for each member."""

    def __init__(
        self, depths: Sequence[Any], is_present: Sequence[Any], is_needed: Sequence[Any]
    ) -> None:
        """`depths` is 0 for an absent member. `is_needed` marks those who cannot wait."""
        indexes = range(len(depths))
        self.balks = [depth > 0 for depth in depths]
        self.refuses = [depth == MAX_TRIGGER_DEPTH for depth in depths]
        can_wait = [self.balks[i] & (is_needed[i] ^ True) for i in indexes]
        going_count = sum(is_present[i] & (can_wait[i] ^ True) for i in indexes)
        has_willing = _is_any(is_present[i] & (self.refuses[i] ^ True) for i in indexes)

        self.is_refused = _is_any(
            self.refuses[i] & (is_needed[i] | (has_willing ^ True)) for i in indexes
        )
        self.must_wait = [
            can_wait[i] & self.refuses[i] & (has_willing | (going_count > 0)) for i in indexes
        ]
        # The player decides for all of these at once.
        self.may_wait = [
            can_wait[i] & (self.refuses[i] ^ True) & (going_count > 0) for i in indexes
        ]
        self.is_waiting_advised = (going_count >= MIN_ADVISED_GROUP_SIZE) & _is_any(
            self.may_wait[i] & (depths[i] >= HORROR_DEPTH) for i in indexes
        )

    def list_waiting_flags(self, is_waiting_allowed: Any) -> list[Any]:
        """Return who waits, given the player's decision. The others who balk are made to go."""
        return [
            must | (may & is_waiting_allowed)
            for must, may in zip(self.must_wait, self.may_wait, strict=True)
        ]


def start_waiting(context: RuleContext, member: Character, themes: tuple[str, ...]) -> None:
    member.status, member.waiting_theme = "waiting", find_deepest_theme(member, themes)


def stop_waiting(context: RuleContext, member: Character, themes: tuple[str, ...]) -> bool:
    """Make a waiting member present, unless they avoid one of `themes`. Return if they wait on."""
    if member.status != "waiting":
        return False
    if member.waiting_theme in themes:
        return True
    member.status, member.waiting_theme = "present", ""
    return False


def resent_coercion(context: RuleContext, member: Character, leader_name: str) -> None:
    change_bond(context, member, leader_name, -1, COERCION_GRUDGE)
