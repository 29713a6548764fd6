"""The rules of triggers, for any rule set. docs/minds.md describes them.

Each rule reads and writes one member, and none iterates over a dict field, so that an outcome table
depends only on the themes that its rule is given. `runtime/triggers.py` and
`simulation/batch/triggers.py` decide when they apply.
"""

from functools import cache

from msgspec.structs import replace

from lychgate.rules.character import HARDENED_HORROR_COUNT, PERMANENT_STATUSES, Character
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.metrics import TRIGGERS_FIRED
from lychgate.rules.themes import DERANGED, MAX_TRIGGER_DEPTH, get_theme_fear
from lychgate.rules.types import FAILURE, Horror, SkillCheck

HORROR_DEPTH = 2  # from this depth, a themed scene is a horror
HARDENING_SEVERITY = 3  # withstanding a themed horror of this severity counts towards hardening
MIN_ADVISED_PROBABILITY = 0.45  # of a confrontation
# What happens at most once for each member and theme in a run.
FLASHBACK, RELAPSE, WORST_MOMENT = "flashback", "relapse", "worst moment"


def get_depth(member: Character, theme: str) -> int:
    return member.trigger_depths.get(theme, 0)


def get_present_depth(member: Character, themes: tuple[str, ...]) -> int:
    """Return the depth of the deepest trigger on one of `themes`, or 0 for an absent member."""
    depth = max((get_depth(member, theme) for theme in themes), default=0)
    return depth if depth and member.is_present else 0


def find_deepest_theme(member: Character, themes: tuple[str, ...]) -> str:
    """Return the first of `themes` with the deepest trigger, or "" if none has one."""
    depths = {theme: depth for theme in themes if (depth := get_depth(member, theme))}
    return max(depths, key=depths.__getitem__, default="")


def apply_trigger_penalty(check: SkillCheck, depth: int) -> SkillCheck:
    return replace(check, modifier=check.modifier - depth) if depth else check


def set_current_place(context: RuleContext, member: Character, place: str) -> None:
    member.current_place = place


def resolve_themed_horror(
    context: RuleContext, member: Character, resolve_horror: Rule, horror: Horror
) -> None:
    """Do for one witness what `common_rules.apply_horror` does, as a single rule."""
    resolve_horror(context, member, horror)
    if horror.themes:
        context.queue_rule(settle_horror, member, horror)


def settle_horror(context: RuleContext, member: Character, horror: Horror) -> None:
    """Leave a trigger, or count towards hardening, by the `horror_impact` of a themed horror."""
    if member.horror_impact:
        if member.status not in PERMANENT_STATUSES:
            context.queue_rule(leave_trigger, member, horror, member.horror_impact)
    elif horror.severity >= HARDENING_SEVERITY and not member.failed_last_horror:
        context.queue_rule(count_withstood_horror, member)


def count_withstood_horror(context: RuleContext, member: Character) -> None:
    member.withstood_horror_count = min(HARDENED_HORROR_COUNT, member.withstood_horror_count + 1)


def leave_trigger(context: RuleContext, member: Character, horror: Horror, impact: int) -> None:
    """Deepen the member's trigger on a theme of `horror`, or else leave one on a random theme.

    A scar deepens nothing, and does not bring back a trigger that has been faced down.
    """
    if theme := find_deepest_theme(member, horror.themes):
        if impact >= DERANGED:
            deepen_trigger(context, member, theme, horror.name, impact)
        return
    themes = [key for key in horror.themes if impact >= DERANGED or key not in member.faced_themes]
    if themes:
        theme = context.random_source.choose_item(themes)
        deepen_trigger(context, member, theme, horror.name, impact)


def deepen_trigger(
    context: RuleContext, member: Character, theme: str, cause: str, min_depth: int = 1
) -> None:
    """Add 1 to the depth on `theme`, and raise it to `min_depth`. A new trigger gets `cause`."""
    previous_depth = get_depth(member, theme)
    depth = min(MAX_TRIGGER_DEPTH, max(min_depth, previous_depth + 1))
    if depth == previous_depth:
        return
    member.trigger_depths[theme] = depth
    if not previous_depth:
        member.trigger_causes[theme], member.trigger_places[theme] = cause, member.current_place
    event = "trigger_deepens" if previous_depth else "trigger_gained"
    context.emit_event(event, member, theme=theme, depth=depth, cause=cause)


def ease_trigger(context: RuleContext, member: Character, theme: str) -> None:
    """Make the trigger on `theme` shallower by care, which never takes it below depth 1."""
    if (depth := get_depth(member, theme)) > 1:
        member.trigger_depths[theme] = depth - 1
        context.emit_event("trigger_eased", member, theme=theme, depth=depth - 1)


def record_firing(context: RuleContext, member: Character) -> None:
    context.record_metric(member, TRIGGERS_FIRED)


@cache
def create_relapse_horror(theme: str, depth: int) -> Horror:
    """Return the horror that a scene with `theme` is for a trigger of `depth`."""
    return _create_horror(f"The fear returns: {theme}", theme, depth)


@cache
def create_coercion_horror(theme: str, depth: int) -> Horror:
    """Return the horror of being made to take a choice with `theme`."""
    return _create_horror(f"Made to face it again: {theme}", theme, depth + 1)


def _create_horror(name: str, theme: str, severity: int) -> Horror:
    fear = get_theme_fear(theme)
    return Horror(f"({theme})", name, fear, severity, theme, themes=(theme,), unusual=True)


def get_confrontation_check(depth: int) -> SkillCheck:
    return SkillCheck("will", modifier=-depth)


def is_confrontation_advised(depth: int, success_probability: float) -> bool:
    """At the maximum depth, a failure costs nothing more."""
    return depth == MAX_TRIGGER_DEPTH or round(success_probability, 9) >= MIN_ADVISED_PROBABILITY


def roll_confrontation(
    context: RuleContext, member: Character, roll_skill_check: Rule, depth: int
) -> bool:
    """Return whether `member`, who can act, faces down a trigger of `depth`."""
    return bool(roll_skill_check(context, member, get_confrontation_check(depth)) != FAILURE)


def settle_confrontation(
    context: RuleContext, member: Character, theme: str, is_success: bool
) -> None:
    """Make the trigger on `theme` shallower or deeper by 1."""
    depth = min(MAX_TRIGGER_DEPTH, get_depth(member, theme) + (-1 if is_success else 1))
    member.trigger_depths[theme] = depth
    if is_success and theme not in member.faced_themes:
        member.faced_themes.append(theme)


def set_failure_flag(context: RuleContext, member: Character, has_failed: bool) -> None:
    """Set what `failed` and `response` tell after a `confront` step."""
    member.failed_last_horror, member.response = has_failed, ""
