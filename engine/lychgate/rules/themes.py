"""The built-in themes: subjects that a horror, foe, scene or choice names, and a trigger is on."""

from lychgate.rules.types import Fear

THEMES = (
    "darkness", "confinement", "water", "fire", "heights", "cold", "crowds", "children",
    "corpses", "blood", "sickness", "hunger", "animals", "voices", "abandonment", "betrayal",
)  # fmt: skip
MAX_TRIGGER_DEPTH = 3
# The values of `Character.horror_impact`. Each is also the depth of the trigger that it leaves.
SCARRED, DERANGED, BROKEN = 1, 2, 3
_FEAR_BY_THEME: dict[str, Fear] = {
    **dict.fromkeys(("corpses", "blood", "sickness", "hunger"), "nausea"),
    **dict.fromkeys(("abandonment", "betrayal"), "regret"),
    **dict.fromkeys(("children", "crowds", "fire", "cold"), "trauma"),
}


def get_theme_fear(theme: str) -> Fear:
    """Return the fear of the horrors that a trigger on `theme` causes."""
    return _FEAR_BY_THEME.get(theme, "terror")


def normalize_theme(theme: str) -> str:
    return " ".join(theme.lower().split())
