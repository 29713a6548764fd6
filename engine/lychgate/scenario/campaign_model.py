"""A campaign: the scenarios that it joins, their order, and what rises from night to night.

`apply_rise` returns an ordinary `Scenario`, so neither interpreter knows about campaigns.
"""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from lychgate.rules.types import MAX_SEVERITY, Horror
from lychgate.scenario.expressions.nodes import Constant, Operation
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.scenario.model import MAX_CHECK_MODIFIER, CheckExit, Passage, Scenario, Span

PartKind = Literal["prologue", "night", "interlude", "finale", "epilogue"]
NIGHT_KINDS = ("night", "finale")


class Rise(Struct, frozen=True):
    """The added difficulty from night number `night` on, until a later `Rise` replaces it."""

    night: int = 1
    severity: int = 0  # added to each horror's, up to MAX_SEVERITY
    modifier: int = 0  # added to each check's, within ±MAX_CHECK_MODIFIER
    unusual: bool = False  # sets `Horror.unusual` on each horror


class Campaign(Struct, frozen=True):
    """Each part is held as metadata, with a distinct id. `load_scenario(part.source)` loads one."""

    id: str
    source: str  # a bundled id or an absolute path, stored in saves to reload it
    title: str
    nights: tuple[ScenarioMetadata, ...]  # played once each, in any order; without the finale
    prologue: ScenarioMetadata | None = None
    interlude: ScenarioMetadata | None = None  # after each of `nights`
    finale: ScenarioMetadata | None = None
    epilogue: ScenarioMetadata | None = None
    rises: tuple[Rise, ...] = ()  # in order of `night`
    summary: str = ""
    warnings: tuple[str, ...] = ()
    parties: dict[str, str] = {}  # by rule set: a bundled party's id or an absolute path
    author: str = ""
    version: str = ""

    @property
    def night_count(self) -> int:
        """The number of nights, including the finale."""
        return len(self.nights) + bool(self.finale)

    @property
    def minutes(self) -> int:
        return sum(
            part.minutes * (len(self.nights) if kind == "interlude" else 1)
            for kind, part in self.list_parts()
        )

    def list_parts(self) -> list[tuple[PartKind, ScenarioMetadata]]:
        parts: list[tuple[PartKind, ScenarioMetadata | None]] = [("prologue", self.prologue)]
        parts += [("night", night) for night in self.nights]
        parts += [("interlude", self.interlude), ("finale", self.finale)]
        parts += [("epilogue", self.epilogue)]
        return [(kind, part) for kind, part in parts if part]

    def get_rise(self, night_number: int) -> Rise:
        """Return the rise of the night or finale played as `night_number`, counted from 1."""
        return next((rise for rise in reversed(self.rises) if rise.night <= night_number), Rise())


def apply_part_kind(scenario: Scenario, kind: str) -> Scenario:
    """Return `scenario` as a part of `kind`, a PartKind, or unchanged if `kind` is ""."""
    return replace(scenario, is_night=False) if kind and kind not in NIGHT_KINDS else scenario


def apply_rise(scenario: Scenario, rise: Rise) -> Scenario:
    """Return `scenario` with `rise` applied to every horror and check, or itself if it is zero."""
    if rise == Rise(rise.night):
        return scenario
    result: Scenario = _apply_rise_recursively(scenario, rise)
    return result


def _apply_rise_recursively(value: Any, rise: Rise) -> Any:
    """Return `value` itself if it contains no horror and no check."""
    match value:
        case Horror():
            severity = min(MAX_SEVERITY, value.severity + rise.severity)
            return replace(value, severity=severity, unusual=value.unusual or rise.unusual)
        case CheckExit():
            return _add_check_modifier(value, rise.modifier)
        case Passage() | Span():
            return value
        case Struct():
            changes = {
                name: result
                for name in value.__struct_fields__
                if (result := _apply_rise_recursively(field := getattr(value, name), rise))
                is not field
            }
            return replace(value, **changes) if changes else value
        case dict():
            return {key: _apply_rise_recursively(item, rise) for key, item in value.items()}
        case tuple():
            items = tuple(_apply_rise_recursively(item, rise) for item in value)
            is_unchanged = all(new is old for new, old in zip(items, value, strict=True))
            return value if is_unchanged else items
    return value


def _add_check_modifier(check_exit: CheckExit, modifier: int) -> CheckExit:
    if not modifier:
        return check_exit
    if check_exit.modifier is not None:
        total = Operation("+", (check_exit.modifier, Constant(modifier)))
        return replace(check_exit, modifier=total)
    clamped = max(
        -MAX_CHECK_MODIFIER, min(MAX_CHECK_MODIFIER, check_exit.check.modifier + modifier)
    )
    return replace(check_exit, check=replace(check_exit.check, modifier=clamped))
