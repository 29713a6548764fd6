"""Downtime: time at home, the treatment of an illness, advances, and healing."""

from lychgate.rule_sets.stability.abilities import ATHLETICS, HEALTH, STABILITY
from lychgate.rule_sets.stability.character import (
    CURE_SUCCESS_COUNT,
    MAX_RATING,
    StabilityCharacter,
)
from lychgate.rule_sets.stability.fear import restore_stability
from lychgate.rule_sets.stability.health import restore_health, stabilize_wound
from lychgate.rule_sets.stability.lifecycle import HEALTH_PER_DAY
from lychgate.rule_sets.stability.spends import (
    STANDARD_DIFFICULTY,
    get_pass_probability,
    roll_d6,
)
from lychgate.rules.context import RuleContext
from lychgate.rules.rule_set import DowntimeActivity, DowntimePlan
from lychgate.rules.sheet_view import format_title
from lychgate.text_format import format_percent

STABILITY_PER_CARE = 4
HOME_DAYS = 7
STABILITY_PER_HOME_VISIT = 8
TREATMENT_GOLD = 25  # for the test, and again for each point of Shrink spent on it
ADVISED_TREATMENT_SPEND = 2
ADVANCE_POINTS = 2
DEFAULT_ADVANCE = (STABILITY, ATHLETICS)


def _plan_advance(member: StabilityCharacter) -> DowntimePlan | None:
    return DowntimePlan(apply_advance, priority=1) if member.can_advance else None


def _plan_home_visit(member: StabilityCharacter) -> DowntimePlan | None:
    if not member.get_missing_points(STABILITY):
        return None
    arguments = (STABILITY_PER_HOME_VISIT, "goes_home")
    return DowntimePlan(restore_stability, arguments, HOME_DAYS, priority=5)


def _plan_treatment(
    member: StabilityCharacter, spend: int = ADVISED_TREATMENT_SPEND
) -> DowntimePlan | None:
    if not member.illness or member.has_had_treatment or member.is_shaken:
        return None
    priority = 10 * (spend == ADVISED_TREATMENT_SPEND)
    return DowntimePlan(roll_treatment, (spend,), 0, TREATMENT_GOLD * (1 + spend), priority)


PLANNERS = (_plan_advance, _plan_home_visit, _plan_treatment)


def list_downtime_activities(member: StabilityCharacter) -> list[DowntimeActivity]:
    activities = []
    if plan := _plan_advance(member):
        activities.append(DowntimeActivity("Advance", "+1 Stability and +1 Athletics", *plan))
        activities += [
            DowntimeActivity(
                f"Advance in {format_title(name)}",
                f"+{ADVANCE_POINTS} to its rating of {member.get_rating(name)}",
                apply_advance,
                ((name,) * ADVANCE_POINTS,),
            )
            for name in (STABILITY, HEALTH, *member.abilities)
            if member.get_rating(name) + ADVANCE_POINTS <= MAX_RATING
        ]
    if plan := _plan_home_visit(member):
        missing_points = member.get_missing_points(STABILITY)
        description = (
            f"restores {min(STABILITY_PER_HOME_VISIT, missing_points)} of the {missing_points} "
            "Stability lost, which rest alone does not"
        )
        activities.append(DowntimeActivity("Go home to their own people", description, *plan))
    for spend in range(STANDARD_DIFFICULTY):
        if plan := _plan_treatment(member, spend):
            odds = format_percent(get_pass_probability(spend, STANDARD_DIFFICULTY))
            label = f"See an alienist, who spends {spend} Shrink"
            description = f"{odds} to pass test {member.treatments + 1} of {CURE_SUCCESS_COUNT}"
            activities.append(DowntimeActivity(label, description, *plan))
    return activities


def roll_treatment(context: RuleContext, member: StabilityCharacter, spend: int) -> None:
    member.has_had_treatment = True
    dice = context.get_player_dice(member, "the alienist's Shrink test")
    roll = dice.draw_outcome(roll_d6, spend, STANDARD_DIFFICULTY)
    context.emit_event("roll", member, purpose="the alienist's Shrink", roll=roll)
    member.treatments = member.treatments + 1 if roll.result else 0
    if member.treatments == CURE_SUCCESS_COUNT:
        context.emit_event("cured", member, illness=member.illness)
        member.illness, member.treatments = "", 0
    else:
        event = "treatment_passes" if roll.result else "treatment_fails"
        context.emit_event(event, member, count=member.treatments)


def apply_care(context: RuleContext, member: StabilityCharacter, amount: int) -> None:
    restore_stability(context, member, STABILITY_PER_CARE * amount)


def apply_idle_days(context: RuleContext, member: StabilityCharacter, days: int) -> None:
    """End the downtime. One without a treatment restarts the count of `treatments`."""
    if member.illness and not member.has_had_treatment:
        member.treatments = 0
    context.queue_rule(stabilize_wound, member)
    context.queue_rule(restore_health, member, HEALTH_PER_DAY * days)


def apply_advance(
    context: RuleContext, member: StabilityCharacter, pool_names: tuple[str, ...] = DEFAULT_ADVANCE
) -> None:
    """Add 1 to the rating, and to the pool, of each element of `pool_names`."""
    member.advances += 1
    for name in pool_names:
        context.queue_rule(_raise_rating, member, name)
    context.emit_event(
        "advances", member, pools=" and ".join(map(format_title, dict.fromkeys(pool_names)))
    )


def _raise_rating(context: RuleContext, member: StabilityCharacter, name: str) -> None:
    if (rating := member.get_rating(name)) == MAX_RATING:
        return
    member.pools[name] = member.get_pool(name) + 1
    if name in (STABILITY, HEALTH):
        setattr(member, name, rating + 1)
    else:
        member.abilities[name] = rating + 1
