"""`CombatRules`, which a rule set implements, and the types of its arguments and results."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from lychgate.rules.character import Character
from lychgate.rules.combat.state import FoeStateT
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.decisions import Decision
from lychgate.rules.types import Foe, Horror

CharacterT = TypeVar("CharacterT", bound=Character)

FULL_SCORE = 100  # the rating of an ordinary attack, and the need that leaves a rating unchanged
UNADVISED = 1  # a rating or need at which an order is offered, and never advised
MAX_ATTACKER_COUNT = 3  # `get_need` is told of at most this many


class ThreatEstimate(NamedTuple):
    """A rule set's estimate for one foe. Only comparisons within one rule set are meaningful."""

    harm_per_round: float
    attacks_to_defeat: float


class Initiative(Struct, frozen=True):
    rank: int  # at least 0; the highest acts first, and members win ties
    tag: Any = None  # hashable; all that the turn's rules need to know of the draw


def _get_full_need(*_: object) -> int:
    return FULL_SCORE


class CombatAction(Struct, frozen=True, eq=False):
    """An order that a member can be given.

    It is offered if the actor's rating and the target's need are both positive, and advised if
    `rating * need // FULL_SCORE` exceeds the actor's rating for the plain attack.

    An action on a foe is resolved by `roll_attack`, which receives it. An action on a member is
    `effect = perform(context, actor)` and then, unless that is None,
    `apply_effect(context, patient, effect)`.
    """

    key: str
    label: str  # a verb phrase; `{target}` is the target's name
    get_rating: Callable[[Any], int]  # of a member who can act
    target: Literal["foe", "self", "other", "member"] = "foe"
    # Takes (foe_state, foe), or (present member, the number of foes that intend to attack them).
    get_need: Callable[[Any, Any], int] = _get_full_need
    perform: Rule | None = None
    apply_effect: Rule | None = None
    # For the whole round, attacks on the target go to the actor ("guard") or to anyone else.
    protection: Literal["", "guard", "withdraw"] = ""
    start_event: str = ""  # narrated before the round's first turn, when `protection` begins
    spreads: bool = False  # each attack of the turn goes to the next foe
    # The decision that this order answers in advance, such as whether to spend a resource. The
    # order is advised only if the policy would choose the decision's recommended option.
    implied_decision: Decision | None = None


class CombatRules(ABC, Generic[CharacterT, FoeStateT]):
    """One rule set's fights, as rules and queries on one member or one foe.

    A method that takes a context is a rule, with the constraints that `RuleSet` states; one that
    does not is a query, and changes nothing. The simulator tabulates both, with a row for each
    combination of arguments and fields read. So a *defense*, *hit* or *tag*, which only the rule
    set interprets, must be hashable and have few distinct values. Roll damage with
    `RandomSource.roll_total`, which takes the bound that enumeration needs.

    A rule narrates with `context.emit_combat_event`, which supplies the member and the foe.
    """

    foe_state_type: type[FoeStateT]
    resolve_horror: ClassVar[Rule]
    # The first is the plain attack, whose rating is always positive. Advice for an action on a
    # member is final, so list the most urgent of those first.
    actions: ClassVar[tuple[CombatAction, ...]]
    # This many draws in a round are repeated until their ranks differ, as if dealt from one deck.
    # If it is nonzero, ranks must be below 63, and there must be more of them than this.
    distinct_initiative_count: ClassVar[int] = 0
    # If False, the side that has surprise acts in its listed order, with the tag None.
    rolls_initiative_on_surprise: ClassVar[bool] = True
    flee_label: ClassVar[str] = "Flee: quicker foes strike first"

    # The start of a fight

    @staticmethod
    @abstractmethod
    def estimate_threat(foe: Foe) -> ThreatEstimate:
        """Estimate from `foe` alone, without dice: the result is cached."""

    @staticmethod
    @abstractmethod
    def prepare_foe(context: RuleContext, foe_state: FoeStateT, foe: Foe) -> None:
        """Set `health`, and any other initial state."""

    @staticmethod
    def meet_foe(context: RuleContext, member: CharacterT, foe: Foe, is_ambusher: bool) -> None:
        """Called for each kind of foe. If the party is surprised, the strongest is the ambusher."""

    @staticmethod
    def get_sight_horror(foe: Foe) -> Horror | None:
        """Return the horror that each kind of foe is, after `meet_foe`."""
        return foe.horror

    # Initiative

    @staticmethod
    def get_initiative_group(member: CharacterT) -> Hashable:
        """Members with equal results share a draw, unless it is None. Constant during a run."""
        return "party"

    @staticmethod
    def get_foe_initiative_group(foe: Foe) -> Hashable:
        """As `get_initiative_group`."""
        return "foes"

    @staticmethod
    def has_turn(member: CharacterT) -> bool:
        """Return whether a present member takes part in initiative."""
        return member.can_act

    @staticmethod
    @abstractmethod
    def roll_initiative(context: RuleContext, member: CharacterT) -> Initiative:
        """Draw for the group of which `member` is the first. It must not change `member`."""

    @staticmethod
    @abstractmethod
    def roll_foe_initiative(context: RuleContext, foe_state: FoeStateT, foe: Foe) -> Initiative:
        """As `roll_initiative`."""

    @staticmethod
    def apply_initiative(context: RuleContext, member: CharacterT, initiative: Initiative) -> None:
        """Apply the group's draw to each of its members, before the first turn."""

    # A member's turn

    @staticmethod
    def get_first_strike(member: CharacterT, is_first_round: bool) -> CombatAction | None:
        """Return a free attack, before the first turn, on a foe that intends to attack `member`."""
        return None

    @staticmethod
    def attempt_escape(context: RuleContext, member: CharacterT, foe_count: int) -> None:
        """Called for each combatant of a fleeing party, before the round's first turn."""

    @staticmethod
    def can_lead_retreat(member: CharacterT, tag: Any) -> bool:
        """Return whether a fleeing party escapes on this member's turn."""
        return member.can_act

    @staticmethod
    def is_ready(member: CharacterT) -> bool:
        """Return whether `member` can follow an order without first recovering."""
        return member.can_act

    @staticmethod
    def begin_turn(context: RuleContext, member: CharacterT, tag: Any, action: CombatAction) -> int:
        """Recover. Return the number of attacks that `action` allows, or 0 to lose the turn."""
        return int(member.can_act)

    @staticmethod
    @abstractmethod
    def get_foe_defense(foe_state: FoeStateT, foe: Foe, is_weakness_carried: bool) -> Hashable:
        """Return what `roll_attack` needs to know of its target."""

    @staticmethod
    @abstractmethod
    def roll_attack(
        context: RuleContext, member: CharacterT, defense: Any, action: CombatAction
    ) -> Hashable:
        """Return a hit for `take_foe_hit`, or None."""

    @staticmethod
    @abstractmethod
    def take_foe_hit(context: RuleContext, foe_state: FoeStateT, foe: Foe, hit: Any) -> Hashable:
        """Apply `hit`, and set `is_defeated`. Return a counter-hit for `take_hit`, or None."""

    # A foe's turn

    @staticmethod
    def describe_attack(foe_state: FoeStateT, foe: Foe) -> str:
        """Return the weapon that the foe's intent names, such as "claws", or ""."""
        return ""

    @staticmethod
    @abstractmethod
    def check_morale(context: RuleContext, foe_state: FoeStateT, foe: Foe, loss_level: int) -> bool:
        """Return whether the foe stays. `loss_level` is 1 at a quarter lost, and 2 at half."""

    @staticmethod
    def begin_foe_turn(context: RuleContext, foe_state: FoeStateT, foe: Foe, tag: Any) -> int:
        """Recover. Return the number of attacks, all on one victim, or 0 to lose the turn."""
        return 1

    @staticmethod
    @abstractmethod
    def get_defense(member: CharacterT, is_guarding: bool) -> Hashable:
        """Return what `roll_foe_attack` needs to know of a victim, or None to end the attacks."""

    @staticmethod
    @abstractmethod
    def roll_foe_attack(
        context: RuleContext, foe_state: FoeStateT, foe: Foe, defense: Any, attack_index: int
    ) -> Hashable:
        """Return a hit for `take_hit`, or None. The scheduler narrates a turn with no hit.

        Set `context.combat_attack` if the attack has a name.
        """

    @staticmethod
    @abstractmethod
    def take_hit(context: RuleContext, member: CharacterT, hit: Any) -> Hashable:
        """Apply `hit`. Return a counter-hit for `take_foe_hit`, or None.

        The result of a counter-hit is ignored.
        """

    # Between turns

    @staticmethod
    def is_in_reach(member: CharacterT) -> bool:
        """Return whether foes can attack a present member. The fight ends when none is in reach."""
        return member.can_act

    @staticmethod
    def has_pending_reaction(member: CharacterT) -> bool:
        return False

    @staticmethod
    def resolve_reaction(
        context: RuleContext, member: CharacterT, has_target: bool
    ) -> CombatAction | None:
        """Resolve and clear the pending reaction. Return a free attack, or None."""
        return None

    @staticmethod
    @abstractmethod
    def harm_foe(context: RuleContext, foe_state: FoeStateT, foe: Foe) -> None:
        """Apply a story's "harm" effect, which no defense stops, and set `is_defeated`."""

    @staticmethod
    def end_round(context: RuleContext, member: CharacterT) -> None:
        """Called for each combatant, present or not."""

    @staticmethod
    def end_foe_round(context: RuleContext, foe_state: FoeStateT, foe: Foe) -> None:
        """Called for each foe that is not defeated."""

    @staticmethod
    def finish_combat(context: RuleContext, member: CharacterT) -> None:
        """Resolve or clear a combatant's combat-only state. Called once, for any result."""


AnyCombatRules = CombatRules[Any, Any]
