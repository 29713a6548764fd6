"""Medic and Shrink spends, as actions at a story menu. Combat uses the same rules as orders."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from lychgate.rule_sets.stability.abilities import HEALTH, MEDIC, SHRINK, STABILITY
from lychgate.rule_sets.stability.character import StabilityCharacter
from lychgate.rule_sets.stability.fear import restore_stability
from lychgate.rule_sets.stability.health import restore_health, stabilize_wound
from lychgate.rules.context import RuleContext
from lychgate.rules.party_actions import PartyAction
from lychgate.rules.sheet_view import format_title
from lychgate.text_format import capitalize_first

POINTS_RESTORED = 2  # by one point of Medic or Shrink
# A need is the points that a member has lost, plus this if their pool is at or below 0.
_CRITICAL_NEED = 100
_MIN_ADVISED_NEED = 4
_RESERVED_POINTS = 2  # a policy spends these only on a critical need


class Treatment(NamedTuple):
    pool_name: str
    cost: int
    get_need: Callable[[StabilityCharacter], int]
    apply_effect: Callable[[RuleContext, StabilityCharacter], None]
    label: str  # a verb phrase; `{target}` is the patient
    effect_text: str

    def is_affordable(self, member: StabilityCharacter) -> bool:
        return member.get_pool(self.pool_name) >= self.cost

    def get_minimum_need(self, member: StabilityCharacter) -> int:
        has_surplus = member.get_pool(self.pool_name) > _RESERVED_POINTS
        return _MIN_ADVISED_NEED if has_surplus else _CRITICAL_NEED


def _get_pool_need(member: StabilityCharacter, pool_name: str) -> int:
    return member.get_missing_points(pool_name) + _CRITICAL_NEED * (member.get_pool(pool_name) <= 0)


STABILIZE = Treatment(
    MEDIC,
    2,
    lambda member: _CRITICAL_NEED * member.is_worsening,
    stabilize_wound,
    "stabilize {target}",
    "the wound stops worsening",
)
FIRST_AID = Treatment(
    MEDIC,
    1,
    lambda member: 0 if member.is_worsening else _get_pool_need(member, HEALTH),
    partial(restore_health, amount=POINTS_RESTORED),
    "patch {target} up",
    f"{POINTS_RESTORED} Health",
)
TALK_DOWN = Treatment(
    SHRINK,
    1,
    lambda member: 0 if member.is_unconscious else _get_pool_need(member, STABILITY),
    partial(restore_stability, amount=POINTS_RESTORED),
    "talk {target} down",
    f"{POINTS_RESTORED} Stability",
)


def pay_for_treatment(treatment: Treatment, context: RuleContext, actor: StabilityCharacter) -> int:
    pool_name = treatment.pool_name
    points_left = actor.pools[pool_name] = actor.get_pool(pool_name) - treatment.cost
    context.emit_combat_event(f"spends_{pool_name}", spend=treatment.cost, left=points_left)
    return treatment.cost


def apply_treatment(
    treatment: Treatment, context: RuleContext, patient: StabilityCharacter, cost: int
) -> None:
    treatment.apply_effect(context, patient)


def _format_label(
    treatment: Treatment, actor: StabilityCharacter, patients: Sequence[StabilityCharacter]
) -> str:
    (patient,) = patients
    target = patient.get_pronoun("themself") if patient is actor else patient.name
    return capitalize_first(
        f"{actor.name} spends {treatment.cost} {format_title(treatment.pool_name)} to "
        f"{treatment.label.format(target=target)}: {treatment.effect_text}"
    )


_PARTY_ACTIONS = tuple(
    PartyAction(
        scope="other" if treatment is TALK_DOWN else "individual",
        can_perform=treatment.is_affordable,
        get_minimum_need=treatment.get_minimum_need,
        get_need=treatment.get_need,
        perform=partial(pay_for_treatment, treatment),
        apply_effect=partial(apply_treatment, treatment),
        format_label=partial(_format_label, treatment),
    )
    for treatment in (STABILIZE, FIRST_AID, TALK_DOWN)
)


def list_party_actions() -> Sequence[PartyAction]:
    return _PARTY_ACTIONS
