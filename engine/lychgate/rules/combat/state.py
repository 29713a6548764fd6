"""The parameters of a fight, and the state that is saved between its rounds."""

from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from lychgate.rules.types import Foe, Horror

# "left": a story action has ended the fight, and the story chooses the next scene.
CombatResult = Literal["", "won", "fled", "lost", "left"]
FoeEffect = Literal["stun", "harm", "expose", "rout"]

MAX_FOES = 50
MAX_ROUNDS = 50
NO_INDEX = -1


class Fight(NamedTuple):
    foes: tuple[Foe, ...]  # one of each kind, in any order
    round_horrors: tuple[tuple[int, Horror], ...] = ()  # applied at the start of that round
    goal_round: int = 0  # if nonzero, the party wins at the end of this round


class FoeState(Struct, forbid_unknown_fields=True):
    """One foe in a fight. A subclass may add hashable fields, each with a default.

    Rules must not read `foe_id`, `name` or `plural`, which the simulator does not set.
    """

    foe_id: str  # a Foe's id
    name: str
    health: int = 1
    has_caused_fear: bool = False
    is_defeated: bool = False
    plural: bool | None = None  # as `Foe.plural`
    is_stunned: bool = False  # loses its next turn
    is_exposed: bool = False  # has lost its resistance
    morale_checks: int = 0  # the highest loss level at which it has checked morale
    initial_health: int = 0  # for display only, and not set by the simulator; 0 if unknown

    def list_conditions(self) -> list[str]:
        """Return the rule set's conditions that the player can see, such as "Shaken"."""
        return []


FoeStateT = TypeVar("FoeStateT", bound=FoeState)


class CombatState(Struct, Generic[FoeStateT], tag_field="rules", forbid_unknown_fields=True):
    """The state of a fight between rounds. Each rule set has a subclass, tagged with its name."""

    round: int = 0
    member_indexes: list[int] = []  # the combatants, as indexes into the party
    foes: list[FoeStateT] = []
    surprise: str = ""  # the surprised side: "party", "foes" or ""
    target_foe_id: str = ""  # from the latest order to the whole party
    mourned_names: list[str] = []  # dead members whose death horror has been applied
    checkpoint_foe_health: int = 0  # the foes' total at the latest stalemate check; 0 if none
    # The party's damage level in the previous round; None unless "Let it run" is in force.
    auto_run_damage_level: int | None = None
