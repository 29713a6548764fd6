"""The Savage Worlds damage roll against Toughness."""

from msgspec import Struct

from lychgate.dice.notation import Dice
from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.dread.rolls import RAISE_STEP

MAX_WOUNDS_PER_HIT = 8  # the bound that enumeration needs
RAISE_DAMAGE = Dice(6)


class DamageRoll(Struct, eq=False):
    """The result of a damage roll. It compares by `successes`, so enumeration merges rolls."""

    successes: int  # 0 below Toughness, 1 at it, and 1 more for each raise
    total: int  # for narration only

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DamageRoll) and self.successes == other.successes

    def __hash__(self) -> int:
        return self.successes

    def count_wounds(self, is_shaken: bool) -> int:
        """Return the wounds from a roll that reached Toughness. 0 means only Shaken."""
        return max(self.successes - 1, int(is_shaken))


def roll_damage(
    random_source: RandomSource, dice: Dice, bonus: int, has_raise: bool, toughness: int
) -> DamageRoll:
    limit = toughness + RAISE_STEP * MAX_WOUNDS_PER_HIT
    dice = dice + RAISE_DAMAGE if has_raise else dice
    total = random_source.roll_total(dice, limit - bonus, explodes=True) + bonus
    return DamageRoll(max(0, 1 + (min(total, limit) - toughness) // RAISE_STEP), total)
