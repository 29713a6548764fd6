"""`Dice`, the value type for dice in files and rules, with its notation: 1d6, d%, 2d4 + 1."""

import re
from functools import lru_cache
from typing import Self

MAX_DICE = 100
MAX_SIDES = 1000
MAX_BONUS = 10_000

_TERM_PATTERN = re.compile(r"\s*([+-]?)\s*(?:([0-9]{0,9})\s*d\s*([0-9]{1,9}|%)|([0-9]{1,9}))\s*")


class Dice:
    """A sum of dice and a constant `bonus`. `sides` has the side count of each die."""

    __slots__ = ("bonus", "sides")

    def __init__(self, *sides: int, bonus: int = 0) -> None:
        self.sides = sides
        self.bonus = bonus

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse dice notation. Raise ValueError, with a message for users, if `text` is invalid."""
        normalized = text.lower().replace("−", "-").replace("–", "-")
        sides: list[int] = []
        bonus = position = 0
        while position < len(normalized) or not position:
            term = _TERM_PATTERN.match(normalized, position)
            if not term or (position and not term[1]) or (term[1] == "-" and term[3]):
                raise ValueError(f'"{text[:40]}" is not dice; write them like "1d6" or "2d4 + 1"')
            position = term.end()
            if term[4]:
                bonus += int(term[1] + term[4])
                continue
            count, side_count = int(term[2] or 1), 100 if term[3] == "%" else int(term[3])
            if count < 1 or len(sides) + count > MAX_DICE:
                raise ValueError(f"a roll takes 1 to {MAX_DICE} dice, which is the limit")
            if not 2 <= side_count <= MAX_SIDES:
                raise ValueError(f"a die has 2 to {MAX_SIDES:,} sides, which is the limit")
            sides += [side_count] * count
        if abs(bonus) > MAX_BONUS:
            raise ValueError(f"the limit for a number added to dice is {MAX_BONUS:,}")
        # Group equal dice as `__str__` does, so that a round trip through a save compares equal.
        return cls(*sorted(sides, key=sides.index), bonus=bonus)

    @property
    def maximum(self) -> int:
        return sum(self.sides) + self.bonus

    def __add__(self, other: "Dice") -> "Dice":
        return Dice(*self.sides, *other.sides, bonus=self.bonus + other.bonus)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and (self.sides, self.bonus) == (other.sides, other.bonus)

    def __hash__(self) -> int:
        return hash((self.sides, self.bonus))

    def __str__(self) -> str:
        return _format_dice(self.sides, self.bonus)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({str(self)!r})"


@lru_cache(maxsize=1024)  # every character's dice are serialized after each step
def _format_dice(sides: tuple[int, ...], bonus: int) -> str:
    dice = "+".join(f"{sides.count(side)}d{side}" for side in dict.fromkeys(sides))
    return f"{dice}{bonus:+}" if dice and bonus else dice or str(bonus)
