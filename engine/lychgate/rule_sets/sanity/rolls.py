"""The d20 roll that attacks and checks use, and the saving throw."""

from msgspec import Struct

from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.sanity.character import SanityCharacter
from lychgate.rules.context import RuleContext
from lychgate.rules.types import FAILURE, RAISE, SUCCESS

RAISE_MARGIN = 5


class D20Roll(Struct, eq=False):
    """The result of a d20 roll. It compares by `result`, so enumeration merges rolls."""

    result: int
    face: int
    bonus: int
    target: int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, D20Roll) and self.result == other.result

    def __hash__(self) -> int:
        return self.result

    def __str__(self) -> str:
        bonus_text = f" {self.bonus:+} = {self.face + self.bonus}" if self.bonus else ""
        return f"d20 shows {self.face}{bonus_text}, against {self.target}"


def roll_d20(
    random_source: RandomSource, bonus: int, target: int, can_raise: bool = False
) -> D20Roll:
    face = random_source.roll_die(20)
    margin = face + bonus - target
    result = FAILURE if margin < 0 else RAISE if can_raise and margin >= RAISE_MARGIN else SUCCESS
    return D20Roll(result, face, bonus, target)


def roll_d20_under(random_source: RandomSource, target: int) -> D20Roll:
    face = random_source.roll_die(20)
    return D20Roll(SUCCESS if face <= target else FAILURE, face, 0, target)


def roll_saving_throw(context: RuleContext, member: SanityCharacter, hazard: str) -> bool:
    """Roll the save against `hazard`, and return whether it succeeds."""
    roll = context.get_player_dice(member, f"a save against {hazard}").draw_outcome(
        roll_d20, member.d20_modifier, member.get_save_target(hazard)
    )
    context.emit_event("roll", member, purpose=f"save against {hazard}", roll=roll)
    return roll.result != FAILURE
