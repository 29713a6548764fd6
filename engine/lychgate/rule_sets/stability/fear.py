"""Stability tests and losses: the encounter cap, being shaken, mental illness and madness.

`resolve_horror` is the entry point. See "Horrors" in docs/stability.md.
"""

from functools import cache

from lychgate.rule_sets.stability.abilities import STABILITY
from lychgate.rule_sets.stability.character import (
    FINAL_THRESHOLD,
    SERIOUS_THRESHOLD,
    StabilityCharacter,
)
from lychgate.rule_sets.stability.illnesses import Illness, get_illness
from lychgate.rule_sets.stability.spends import (
    DIE_SIDES,
    STANDARD_DIFFICULTY,
    SpendOffer,
    count_passing_faces,
    list_spends,
    request_spend,
    roll_test,
)
from lychgate.rules.context import RuleContext
from lychgate.rules.metrics import CHECKS
from lychgate.rules.themes import BROKEN, DERANGED, SCARRED
from lychgate.rules.types import FAILURE, Fear, Horror, Response, get_rule_set_stats

LOSS_BY_SEVERITY = {1: 2, 2: 3, 3: 4, 4: 6, 5: 8}
SCARRING_LOSS = 4
STABILITY_PER_CALM = 3
RESPONSE_BY_FEAR: dict[Fear, Response] = {
    "nausea": "freeze",
    "terror": "flight",
    "regret": "appease",
    "trauma": "fight",
}
# What a prudent spend weighs against points of Stability: a failure, and each threshold reached.
_FAILURE_COST = 2
_COST_BY_THRESHOLD = {0: 4, SERIOUS_THRESHOLD: 8, FINAL_THRESHOLD: 16}


def get_loss(horror: Horror) -> int:
    stats = get_rule_set_stats(horror, "stability")
    return int(stats.loss) if stats else LOSS_BY_SEVERITY[horror.severity]


@cache
def get_prudent_horror_spend(points: int, difficulty: int, loss: int) -> int:
    """Return the lowest spend that has the least expected cost."""

    def get_cost(lost_points: int) -> int:
        return lost_points + sum(
            cost for limit, cost in _COST_BY_THRESHOLD.items() if points - lost_points <= limit
        )

    def sum_face_costs(spend: int) -> int:
        pass_count = count_passing_faces(spend, difficulty)
        failure_cost = get_cost(spend + loss) + _FAILURE_COST
        return pass_count * get_cost(spend) + (DIE_SIDES - pass_count) * failure_cost

    return min(list_spends(points, difficulty), key=sum_face_costs)


def resolve_horror(context: RuleContext, member: StabilityCharacter, horror: Horror) -> None:
    member.failed_last_horror, member.response, member.horror_impact = False, "", 0
    if member.is_unconscious:
        context.emit_event("no_check", member)
        return
    loss = get_loss(horror)
    member.encounter_loss_cap = max(member.encounter_loss_cap, loss)
    if member.house_rules.encounter_cap:
        loss = min(loss, member.encounter_loss_cap - member.encounter_loss)
    context.queue_rule(roll_stability_test, member, loss, horror.fear, get_illness(horror))


def roll_stability_test(
    context: RuleContext, member: StabilityCharacter, loss: int, fear: Fear, illness: Illness
) -> None:
    """`loss` is the cost of a failure, after the encounter cap."""
    context.record_metric(member, CHECKS)
    points = member.get_pool(STABILITY)
    difficulty = STANDARD_DIFFICULTY + member.stability_difficulty_penalty
    prudent_option = str(get_prudent_horror_spend(points, difficulty, loss))
    offer = SpendOffer(STABILITY, points, points, difficulty, prudent_option, f"risking {loss}")
    spend = int(request_spend(context, member, offer))
    has_failed = roll_test(context, member, offer, spend) == FAILURE
    context.record_metric(member, "loss", spend + loss * has_failed)
    if has_failed:
        context.record_metric(member, "failed")
        member.failed_last_horror = True
        member.response = member.instinct or RESPONSE_BY_FEAR[fear]
        remaining = member.pools[STABILITY] = max(FINAL_THRESHOLD, points - spend - loss)
        context.emit_event("loses" if loss else "numb", member, loss=loss, left=remaining)
        context.queue_rule(_add_encounter_loss, member, loss)
    else:
        remaining = points - spend
        context.emit_event(
            "holds_by_spending" if spend else "holds", member, spend=spend, left=remaining
        )
    if has_failed and loss >= SCARRING_LOSS:
        member.horror_impact = SCARRED
    if has_failed and remaining <= 0 < points:
        member.horror_impact = DERANGED
        context.queue_rule(_add_scar, member, fear)
    if has_failed and remaining <= SERIOUS_THRESHOLD < points:
        member.horror_impact = BROKEN
    apply_thresholds(context, member, points, illness)


def _add_encounter_loss(context: RuleContext, member: StabilityCharacter, loss: int) -> None:
    if member.house_rules.encounter_cap:
        member.encounter_loss += loss


def _add_scar(context: RuleContext, member: StabilityCharacter, fear: Fear) -> None:
    if not member.scars.count(fear):
        member.scars.append(fear)
        context.emit_event("scarred", member, fear=fear)


def apply_thresholds(
    context: RuleContext, member: StabilityCharacter, previous_points: int, illness: Illness
) -> None:
    """Apply the thresholds that the Stability pool has crossed since `previous_points`."""
    points = member.get_pool(STABILITY)
    if points > 0:
        return
    context.record_metric(member, "shaken")
    if previous_points > 0:
        member.treatments = 0
        context.emit_event("shaken", member)
    if points <= SERIOUS_THRESHOLD < previous_points:
        context.record_metric(member, "mental_illness")
        if points > FINAL_THRESHOLD:
            context.queue_rule(_apply_illness, member, illness)
    if points <= FINAL_THRESHOLD:
        member.status = "mad"
        context.record_metric(member, "mad")
        context.emit_event("mad", member)


def _apply_illness(context: RuleContext, member: StabilityCharacter, illness: Illness) -> None:
    event = "relapses" if member.illness else "falls_ill"
    member.illness = member.illness or illness
    member.stability = max(1, member.stability - 1)
    context.emit_event(
        event, member, illness=member.illness, variety=member.illness, rating=member.stability
    )


def restore_stability(
    context: RuleContext, member: StabilityCharacter, amount: int, event: str = "regains"
) -> None:
    if gained := member.refresh_pool(STABILITY, amount):
        context.emit_event(event, member, gained=gained, left=member.get_pool(STABILITY))


def apply_calm(context: RuleContext, member: StabilityCharacter, amount: int) -> None:
    restore_stability(context, member, STABILITY_PER_CALM * amount)
