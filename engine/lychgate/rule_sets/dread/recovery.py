"""The recovery roll, for downtime's professional care and for a scenario's `care` step."""

from lychgate.rule_sets.dread import lifecycle
from lychgate.rule_sets.dread.character import Derangement, DreadCharacter
from lychgate.rule_sets.dread.fear import cross_box, make_trait_roll, take_distress
from lychgate.rule_sets.dread.house_rules import MAX_BOXES
from lychgate.rule_sets.dread.rolls import TraitRoll
from lychgate.rules.containers import RecordFilter, count_records, remove_record
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision
from lychgate.rules.sheet_view import format_title
from lychgate.rules.types import FEARS, Fear


def apply_care(context: RuleContext, member: DreadCharacter, amount: int) -> None:
    """Make `amount` recovery rolls, each for the fear that then needs it most."""
    for _ in range(amount):
        context.queue_rule(_treat_worst_fear, member, 0, None, 0)


def _treat_worst_fear(
    context: RuleContext, member: DreadCharacter, index: int, worst: Fear | None, worst_need: int
) -> None:
    """Compare FEARS[index] with `worst`, and queue the next, so that each rule reads one fear."""
    fear = FEARS[index]
    need = member.count_slashes(fear) + (MAX_BOXES + 1) * can_cure_derangement(member, fear)
    if need > worst_need:
        worst, worst_need = fear, need
    if index + 1 < len(FEARS):
        context.queue_rule(_treat_worst_fear, member, index + 1, worst, worst_need)
    elif worst and member.is_present:
        context.queue_rule(roll_recovery, member, worst, False)


def roll_recovery(
    context: RuleContext, member: DreadCharacter, fear: Fear, offers_choice: bool = True
) -> None:
    """Make the recovery roll for `fear`. A critical failure adds Distress.

    Without `offers_choice`, the member takes the best gain and keeps every cross.
    """
    modifier = get_recovery_modifier(member, fear)
    roll = make_trait_roll(context, member, "recovery roll", member.spirit, modifier)
    if roll.is_critical_failure:
        context.emit_event("setback", member, fear=fear)
        member.latest_horror = "", "A bad turn in care"
        take_distress(context, member, fear)
        context.queue_rule(_end_setback, member)
        return
    can_cure = roll.successes > 1 and can_cure_derangement(member, fear)
    if can_cure and (context.keeps_first_roll or not offers_choice):
        record_filter = RecordFilter(_is_temporary, fear)
        context.queue_rule(remove_record, member, "derangements", record_filter, _finish_cure)
        return
    options = _get_cure_options(member, fear) if can_cure else {}
    if roll.successes and member.count_slashes(fear):
        options["erase_slash"] = "Erase a slash"
    if offers_choice and roll.successes > 1 and member.jaded[fear]:
        options["erase_cross"] = "Erase a cross"
    elif offers_choice and roll.successes and member.jaded[fear]:
        options["soften_cross"] = "Turn a cross into a slash"
    if options:
        _apply_gain(context, member, fear, _choose_gain(context, member, options, roll))
    elif offers_choice:  # A `care` step rolls several times, and its story says how it went.
        context.emit_event("no_progress", member, fear=fear)


def _choose_gain(
    context: RuleContext, member: DreadCharacter, options: dict[str, str], roll: TraitRoll
) -> str:
    """`options` has labels by key, best first."""
    best_gain = next(iter(options))
    if len(options) == 1:
        return best_gain
    text = "The recovery roll succeeds ({roll}). What does {name} gain?"
    return context.request_decision(
        Decision("recovery", text, options, best_gain, member, text_values={"roll": roll})
    )


def _get_cure_options(member: DreadCharacter, fear: Fear) -> dict[str, str]:
    """A key is the index in `member.derangements` of the derangement to cure."""
    return {
        str(member.derangements.index(derangement)): (
            f"Turn {format_title(derangement.name)} into a cross"
        )
        for derangement in member.derangements
        if _is_temporary(derangement, fear)
    }


def _apply_gain(context: RuleContext, member: DreadCharacter, fear: Fear, gain: str) -> None:
    if gain.isdigit():
        _finish_cure(context, member, member.derangements.pop(int(gain)))
        return
    if gain in ("erase_slash", "erase_cross"):
        member.distress[fear] -= 1
    if gain in ("soften_cross", "erase_cross"):
        member.jaded[fear] -= 1
    context.emit_event(gain, member, fear=fear)


def _finish_cure(context: RuleContext, member: DreadCharacter, cured: Derangement) -> None:
    """Turn `cured`, which is no longer in `member.derangements`, into a cross."""
    context.queue_rule(_cross_box, member, cured.fear)
    for effect in cured.list_effects():
        context.queue_rule(_remove_effect, member, effect)
    context.emit_event("cured", member, fear=cured.fear, derangement=format_title(cured.name))


def _cross_box(context: RuleContext, member: DreadCharacter, fear: Fear) -> None:
    cross_box(member, fear)


def _remove_effect(context: RuleContext, member: DreadCharacter, effect: str) -> None:
    if member.count_effect(effect):
        member.effects.remove(effect)
    elif effect in member.pending_effects:
        member.pending_effects.remove(effect)


def _end_setback(context: RuleContext, member: DreadCharacter) -> None:
    """End the setback's encounter. After care, the status "out" does not last."""
    if member.status == "out":
        member.status = "present"
    lifecycle.end_encounter(context, member)


def _is_temporary(derangement: Derangement, fear: Fear) -> bool:
    return derangement.fear == fear and not derangement.permanent


def has_temporary_derangement(member: DreadCharacter, fear: Fear) -> bool:
    return count_records(member.derangements, _is_temporary, fear) > 0


def can_cure_derangement(member: DreadCharacter, fear: Fear) -> bool:
    return member.jaded[fear] < member.house_rules.boxes and has_temporary_derangement(member, fear)


def _hinders_recovery(derangement: Derangement, fear: Fear) -> bool:
    name = derangement.name
    return name == "trust_issues" or (name == "denial" and derangement.fear == fear)


def _is_guilt(derangement: Derangement) -> bool:
    return derangement.name == "guilt"


def get_recovery_modifier(member: DreadCharacter, fear: Fear) -> int:
    penalty = member.jaded[fear] + count_records(member.derangements, _hinders_recovery, fear)
    if fear == "regret":
        penalty += 2 * count_records(member.derangements, _is_guilt)
    return -penalty
