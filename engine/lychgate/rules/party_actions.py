"""`PartyAction`, and the menu options and policy advice that derive from its declaration.

Both interpreters call `select_actor` and `advise_party_action`. A *number* is an int in one run,
or a NumPy array with an element for each run of a batch, so advice never branches on it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from lychgate.rules.character import Character
from lychgate.rules.context import Rule, RuleContext

Number = Any
# Takes (condition, if_true, if_false): `numpy.where` for arrays.
SelectNumber = Callable[[Number, Number, Number], Number]


class PartyAction(Struct, frozen=True, eq=False):
    """An action at a menu that does not advance the story, as rules and queries on one member.

    It is `effect = perform(context, actor)`, then `apply_effect(context, recipient, effect)` for
    each recipient. The constraints that `RuleSet` states apply, and `effect` must be hashable.
    `perform` must consume a finite resource, because a policy repeats an action while advised.

    It is offered if the recipients' total need is positive, and advised if that total is at
    least the actor's minimum need.
    """

    # "individual": the first member who can perform it, on any one present member.
    # "other": as "individual", but never on the actor.
    # "group": the leader, on all other present members.
    scope: Literal["individual", "other", "group"]
    can_perform: Callable[[Any], bool]  # of a present member; `can_act` is checked separately
    get_minimum_need: Callable[[Any], int]  # of the actor; positive
    get_need: Callable[[Any], int]  # of a present member; 0 if the effect would change nothing
    perform: Rule  # `emit_combat_event` supplies the actor, and an individual as `{patient}`
    apply_effect: Rule
    # Takes (actor, recipients). Saves and playthroughs identify an option by this label.
    format_label: Callable[[Any, Sequence[Any]], str]


class PartyActionOption(NamedTuple):
    """An action with its actor and recipients, as a menu offers it."""

    action: PartyAction
    actor: Character
    recipients: Sequence[Character]

    @property
    def label(self) -> str:
        return self.action.format_label(self.actor, self.recipients)

    @property
    def key(self) -> str:
        return f"aid: {self.label}"

    def perform_action(self, context: RuleContext) -> None:
        context.combat_member = self.actor
        context.combat_patient = None if self.action.scope == "group" else self.recipients[0]
        effect = context.apply_rule(self.action.perform, self.actor)
        context.combat_member = context.combat_patient = None
        for recipient in self.recipients:
            context.apply_rule(self.action.apply_effect, recipient, effect)


class Actor(NamedTuple):
    member_index: Number
    minimum_need: Number  # 0 if the action has no actor


class PartyActionAdvice(NamedTuple):
    is_advised: Number
    recipient_index: Number  # meaningless for a group action, or if it is not advised


def rate_actor(member: Character, action: PartyAction) -> tuple[int, int]:
    """Return (priority, minimum need). The latter is 0 if `member` cannot perform `action`."""
    can_perform = member.can_act and action.can_perform(member)
    priority = member.get_leader_priority() if action.scope == "group" else int(not can_perform)
    return priority, action.get_minimum_need(member) if can_perform else 0


def get_recipient_need(member: Character, action: PartyAction) -> int:
    return action.get_need(member) if member.is_present else 0


def list_action_options(
    actions: Sequence[PartyAction], members: Sequence[Character]
) -> list[PartyActionOption]:
    """Return the options that a menu offers to `members`, in the order of `actions`."""
    options = []
    for action in actions:
        actor_index, minimum_need = _find_actor(action, members)
        if not minimum_need:
            continue
        for recipient_index in range(1 if action.scope == "group" else len(members)):
            if action.scope == "other" and recipient_index == actor_index:
                continue
            option = _create_option(action, members, actor_index, recipient_index)
            if any(get_recipient_need(recipient, action) for recipient in option.recipients):
                options.append(option)
    return options


def find_advised_option(
    actions: Sequence[PartyAction], members: Sequence[Character]
) -> PartyActionOption | None:
    """Return the first of `list_action_options` that is advised, or None."""
    for action in actions:
        needs = [get_recipient_need(member, action) for member in members]
        actor = _find_actor(action, members)
        advice = advise_party_action(action, actor, needs, _select_integer)
        if advice.is_advised:
            return _create_option(action, members, actor.member_index, advice.recipient_index)
    return None


def select_actor(ratings: Iterable[Sequence[Number]], select: SelectNumber) -> Actor:
    """Select the first member with the lowest priority. `ratings` has each one's `rate_actor`."""
    (priority, minimum_need), *other_ratings = ratings
    actor_index = 0
    for member_index, (other_priority, other_need) in enumerate(other_ratings, 1):
        is_lower = other_priority < priority
        actor_index = select(is_lower, member_index, actor_index)
        minimum_need = select(is_lower, other_need, minimum_need)
        priority = select(is_lower, other_priority, priority)
    return Actor(actor_index, minimum_need)


def advise_party_action(
    action: PartyAction, actor: Actor, needs: Iterable[Number], select: SelectNumber
) -> PartyActionAdvice:
    """Advise `action` if its recipients' total need reaches its actor's minimum need.

    `needs` has each member's `get_recipient_need`. An individual action goes to the first member
    with the highest need.
    """
    total_need = recipient_index = 0
    for member_index, member_need in enumerate(needs):
        need = member_need
        if action.scope != "individual":
            need = select(actor.member_index == member_index, 0, member_need)
        if action.scope == "group":
            total_need = total_need + need
        else:
            is_higher = need > total_need
            recipient_index = select(is_higher, member_index, recipient_index)
            total_need = select(is_higher, need, total_need)
    is_advised = (actor.minimum_need > 0) & (total_need >= actor.minimum_need)
    return PartyActionAdvice(is_advised, recipient_index)


def _find_actor(action: PartyAction, members: Sequence[Character]) -> Actor:
    if not members:
        return Actor(0, 0)
    return select_actor((rate_actor(member, action) for member in members), _select_integer)


def _create_option(
    action: PartyAction, members: Sequence[Character], actor_index: int, recipient_index: int
) -> PartyActionOption:
    actor = members[actor_index]
    if action.scope != "group":
        return PartyActionOption(action, actor, [members[recipient_index]])
    others = [member for member in members if member.is_present and member is not actor]
    return PartyActionOption(action, actor, others)


def _select_integer(condition: bool, if_true: int, if_false: int) -> int:
    return if_true if condition else if_false
