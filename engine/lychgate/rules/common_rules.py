"""Rules shared by all rule sets: horrors, death, absence, and the results and probabilities
of group checks.
"""

from collections.abc import Iterable
from typing import Any

from lychgate.rules.character import MAX_XP, PERMANENT_STATUSES, Character
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.triggers import settle_horror
from lychgate.rules.types import FAILURE, RAISE, SUCCESS, Horror


def apply_horror(
    context: RuleContext, resolve_horror: Rule, witnesses: Iterable[Character], horror: Horror
) -> None:
    """Emit the `horror` event, then apply `resolve_horror` to each present witness in order."""

    def resolve_witness(member: Character) -> None:
        context.apply_rule(resolve_horror, member, horror)
        if horror.themes:
            context.apply_rule(settle_horror, member, horror)

    present = [member for member in witnesses if member.is_present]
    if present:
        context.emit_event("horror", cause=horror.name, fear=horror.fear, severity=horror.severity)
        context.resolve_witnesses(resolve_witness, present, horror)


def kill_member(context: RuleContext, member: Character, event: str = "killed") -> None:
    member.status = "dead"
    context.record_metric(member, "dies")
    context.emit_event(event, member)


def kill_role_holder(context: RuleContext, member: Character) -> None:
    """Apply a `kill` step that names a role, whose holder may have been sent away."""
    if member.status in ("present", "away"):
        kill_member(context, member)


def send_member_away(context: RuleContext, member: Character) -> None:
    member.status = "away"
    context.emit_event("leaves", member)


def return_member(context: RuleContext, member: Character) -> None:
    if member.status == "away":
        member.status = "present"
        context.emit_event("rejoins", member)


def train_member(context: RuleContext, member: Character, apply_advance: Rule) -> None:
    if member.can_advance:
        context.queue_rule(apply_advance, member)


def award_xp(member: Character, xp: int) -> None:
    if member.status not in PERMANENT_STATUSES:
        member.xp = min(MAX_XP, member.xp + xp)


def reset_status(context: RuleContext, member: Character) -> None:
    """After a run, make the member present unless permanently lost."""
    member.status = member.status if member.status in PERMANENT_STATUSES else "present"
    member.failed_last_horror, member.response = False, ""


def get_group_result(pass_count: Any, roller_count: Any, need: str) -> Any:
    """Return FAILURE, SUCCESS or RAISE for a group check. `need` is "one", "half" or "all".

    The counts are ints or NumPy arrays, so the result is computed without branches.
    """
    required_count = {"one": 1, "half": (roller_count + 1) // 2, "all": roller_count}[need]
    is_success = (pass_count >= required_count) & (pass_count > 0)
    return FAILURE + is_success * (SUCCESS + (pass_count == roller_count) * (RAISE - SUCCESS))


def get_group_success_probability(
    probabilities: Iterable[Any], roller_count: Any, need: str
) -> Any:
    """Return a group check's success probability, from each roller's (floats or arrays)."""
    return sum(
        probability * (get_group_result(pass_count, roller_count, need) != FAILURE)
        for pass_count, probability in enumerate(get_count_distribution(probabilities))
    )


def get_count_distribution(probabilities: Iterable[Any]) -> list[Any]:
    """Return the probability that exactly 0, 1, 2, ... of some independent events occur."""
    distribution = [1.0]
    for probability in probabilities:
        pairs = zip([*distribution, 0.0], [0.0, *distribution], strict=True)
        distribution = [
            same_count * (1 - probability) + previous_count * probability
            for same_count, previous_count in pairs
        ]
    return distribution
