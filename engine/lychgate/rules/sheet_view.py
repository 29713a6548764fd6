"""Display model of a character sheet. A rule set builds it; both user interfaces render it."""

from typing import Literal

from msgspec import Struct

BoxMark = Literal["empty", "slash", "cross"]


class Gauge(Struct, frozen=True):
    label: str
    value: int
    maximum: int

    def __str__(self) -> str:
        return f"{self.label} {self.value} of {self.maximum}"


class BoxTrack(Struct, frozen=True):
    label: str
    boxes: tuple[BoxMark, ...]

    def __str__(self) -> str:
        counts = {"crossed": self.boxes.count("cross"), "slashed": self.boxes.count("slash")}
        marks = " and ".join(f"{count} {word}" for word, count in counts.items() if count)
        return f"{self.label} {marks or 'clear'}"


class SheetView(Struct, frozen=True):
    archetype: str  # such as "Level 2 cleric"
    summary: str  # one line of key statistics
    mind: list[Gauge | BoxTrack]
    body: list[Gauge]
    conditions: list[str]  # short labels, most severe first
    sections: dict[str, list[tuple[str, str]]]  # the full sheet: (label, text) rows by heading


def format_title(key: str) -> str:
    """Convert a snake_case key to a display title."""
    return "XP" if key == "xp" else key.replace("_", " ").title().replace(" Of ", " of ")
