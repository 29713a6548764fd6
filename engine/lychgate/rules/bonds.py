"""The rules of bonds between members, for any rule set. docs/companions.md describes them.

Each rule reads and writes one member, and refers to the others by name. None iterates over a dict
field, so that an outcome table depends only on the entries that its rule reads.
`runtime/companions.py` and `simulation/batch/companions.py` decide when they apply.
"""

from functools import cache
from typing import Any, Literal

from lychgate.rules.character import MAX_BOND, PERMANENT_STATUSES, Character
from lychgate.rules.context import RuleContext
from lychgate.rules.triggers import deepen_trigger
from lychgate.rules.types import Horror, Response

CLOSE_BOND = 2  # at or above it, a member volunteers, objects and grieves for the other
HOSTILE_BOND = -2  # at or below it, a member is not advised to help the other in a fight
VOLUNTEER_MARGIN = 25  # in points of `party.queries.get_fitness`
SHARED_HORROR_SEVERITY = 3  # from this severity, a horror for the whole party can deepen a bond
GRIEF_SEVERITY = 2
GRIEF_THEME = "abandonment"


def get_bond(member: Character, other_name: str) -> int:
    return member.bonds.get(other_name, 0)


def format_bond(bond: int) -> str:
    return f"{bond:+}".replace("-", "−") if bond else "0"


def emit_bond_event(
    context: RuleContext, event: str, member: Character, other_name: str, over: str = ""
) -> None:
    """Emit `event` in the voice of `member`, with `{other}`, `{over}` and the current `{bond}`.

    `over` is any other text that the event's lines name.
    """
    bond = format_bond(get_bond(member, other_name))
    voice = member.voice or "plain"
    context.emit_event(event, member, variety=voice, other=other_name, over=over, bond=bond)


def change_bond(
    context: RuleContext,
    member: Character,
    other_name: str,
    amount: int,
    over: str = "",
    is_spoken: bool = True,
) -> None:
    """Add `amount` to the bond of `member` with `other_name`, in that direction only.

    A non-empty `over` is remembered, as a grudge if `amount` is negative and otherwise as a debt.
    It replaces the previous one with `other_name`, and is a journal mark. With `is_spoken`, a
    member who can act also says a line.
    """
    if other_name == member.name:
        return
    member.bonds[other_name] = max(-MAX_BOND, min(MAX_BOND, get_bond(member, other_name) + amount))
    if over and is_living(member):
        is_grudge = amount < 0
        member.grudges[other_name] = over if is_grudge else ""
        member.debts[other_name] = "" if is_grudge else over
        event = "grudge" if is_grudge else "debt"
        suffix = "" if is_spoken and member.can_act else "_unspoken"
        emit_bond_event(context, event + suffix, member, other_name, over)


def find_closest_name(member: Character, names: tuple[str, ...]) -> str:
    """Return the first of `names` with the highest bond above 0, or "" if there is none."""
    bonds = {name: bond for name in names if (bond := get_bond(member, name)) > 0}
    return max(bonds, key=bonds.__getitem__, default="")


def find_resented_name(member: Character, names: tuple[str, ...]) -> str:
    """Return the first of `names` with a grudge and the lowest bond, or "" if none has a grudge."""
    bonds = {name: get_bond(member, name) for name in names if member.grudges.get(name)}
    return min(bonds, key=bonds.__getitem__, default="")


def get_grudge(member: Character, names: tuple[str, ...]) -> str:
    name = find_resented_name(member, names)
    return name and member.grudges[name]


def is_living(member: Character) -> bool:
    """Return whether `member` is still of the party, present or not."""
    return member.status not in PERMANENT_STATUSES


def is_estranged(member: Character, living_names: tuple[str, ...]) -> bool:
    """Return whether every bond with the others is below 0, and at least one is hostile."""
    bonds = [get_bond(member, name) for name in living_names if name != member.name]
    return bool(bonds) and max(bonds) < 0 and min(bonds) <= HOSTILE_BOND


def walk_out(context: RuleContext, member: Character, living_names: tuple[str, ...]) -> None:
    member.status = "quit"
    enemy_name = min(living_names, key=lambda name: get_bond(member, name))
    emit_bond_event(context, "walks_out", member, enemy_name)


def would_volunteer(bond: Any, fitness: Any, other_fitness: Any) -> Any:
    """Return whether a candidate offers to go in place of another. Accepts arrays."""
    return (bond >= CLOSE_BOND) & (fitness - other_fitness >= VOLUNTEER_MARGIN)


def record_loss(context: RuleContext, member: Character, place: str) -> None:
    member.lost_at = place


def is_newly_lost(member: Character) -> bool:
    return not is_living(member) and not member.lost_at


def is_mourned(member: Character) -> bool:
    return member.status in ("dead", "mad")


def is_close_and_able(member: Character, other_name: str) -> bool:
    return get_bond(member, other_name) >= CLOSE_BOND and member.can_act


@cache
def create_grief_horror(name: str) -> Horror:
    return Horror("(grief)", f"Losing {name}", "trauma", GRIEF_SEVERITY, name, unusual=True)


def settle_grief(
    context: RuleContext,
    member: Character,
    cause: str,
    failed: bool,
    response: Response | Literal[""],
) -> None:
    """Leave the trigger, and restore `failed` and `response`, which tell of the story's horror."""
    member.failed_last_horror, member.response = failed, response
    if is_living(member):
        context.queue_rule(deepen_trigger, member, GRIEF_THEME, cause)
