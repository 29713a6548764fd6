"""Horrors: the Sanity roll, the cap on one thing, insanity, bouts and Mythos.

`resolve_horror` is the entry point. Each step is its own rule, to keep its outcome table small.
"""

from lychgate.rule_sets.percentile.character import MAX_SANITY, Bout, PercentileCharacter
from lychgate.rule_sets.percentile.loss import SanityLoss, get_horror_loss
from lychgate.rule_sets.percentile.rolls import FUMBLE, RollSpec, roll_d100, roll_under
from lychgate.rules.context import RuleContext
from lychgate.rules.metrics import CHECKS
from lychgate.rules.themes import BROKEN, DERANGED, SCARRED
from lychgate.rules.types import RESPONSES, Fear, Horror, Response

SCARRING_LOSS = 4  # to one horror
FIRST_MYTHOS_GAIN, LATER_MYTHOS_GAIN = 5, 1
_INSTINCT_WEIGHT = 3  # each other response has weight 1
_INSTINCT_BY_FEAR: dict[Fear, Response] = {
    "nausea": "flight",
    "terror": "freeze",
    "regret": "appease",
    "trauma": "fight",
}
_RESPONSE_BY_BOUT: dict[Bout, Response] = {
    "rage": "fight",
    "panic": "flight",
    "stupor": "freeze",
    "pleading": "appease",
}
_PHOBIA_FACE, _MANIA_FACE = 1, 6  # of the d6 after a bout begins
_PHOBIA_BY_FEAR: dict[Fear, str] = {
    "nausea": "decay",
    "terror": "the dark",
    "regret": "being relied on",
    "trauma": "being left alone",
}
_MANIA_BY_FEAR: dict[Fear, str] = {
    "nausea": "washing",
    "terror": "locking doors",
    "regret": "confessing",
    "trauma": "counting heads",
}


def resolve_horror(context: RuleContext, member: PercentileCharacter, horror: Horror) -> None:
    member.failed_last_horror, member.response, member.horror_impact = False, "", 0
    member.has_fumbled, member.latest_loss = False, 0
    if member.is_unconscious:
        context.emit_event("sees_nothing", member)
        return
    context.queue_rule(roll_sanity, member)
    context.queue_rule(roll_loss, member, get_horror_loss(horror), horror.thing)
    context.queue_rule(apply_horror_loss, member, horror.fear, horror.weird or horror.cosmic)
    context.queue_rule(draw_response, member, horror.fear)


def roll_sanity(context: RuleContext, member: PercentileCharacter) -> None:
    context.record_metric(member, CHECKS)
    roll = roll_d100(context, member, "Sanity roll", RollSpec(member.sanity))
    member.failed_last_horror, member.has_fumbled = not roll.is_success, roll.grade == FUMBLE
    if not roll.is_success:
        context.record_metric(member, "failed")


def roll_loss(
    context: RuleContext, member: PercentileCharacter, loss: SanityLoss, thing: str
) -> None:
    """Set `latest_loss` to a roll of `loss`, within the cap for `thing`."""
    limit = loss.maximum
    if is_capped := member.house_rules.cap_per_thing:
        total, cap = member.thing_losses.get(thing, (0, 0))
        cap = max(cap, loss.maximum)
        limit = cap - total
    dice = loss.on_failure if member.failed_last_horror else loss.on_pass
    if not dice.maximum:
        context.emit_event("fails_without_loss" if member.failed_last_horror else "holds", member)
    elif member.is_in_bout:
        context.emit_event("bout_protects", member)
    elif not limit:
        context.emit_event("numb", member)
    else:
        if member.has_fumbled:
            rolled = dice.maximum
            context.emit_event("loss_fumbled", member, loss=loss, rolled=rolled)
        else:
            rolled = max(0, context.get_player_dice(member, "Sanity lost").roll_total(dice, limit))
            context.emit_event("loss_rolled", member, loss=loss, rolled=rolled)
        member.latest_loss = min(rolled, limit)
        if rolled > limit:
            context.emit_event("loss_capped", member, limit=limit)
        elif not rolled:
            context.emit_event(
                "fails_without_loss" if member.failed_last_horror else "holds", member
            )
    if is_capped:
        member.thing_losses[thing] = total + member.latest_loss, cap


def apply_horror_loss(
    context: RuleContext, member: PercentileCharacter, fear: Fear, is_weird: bool
) -> None:
    if member.latest_loss:
        if member.latest_loss >= SCARRING_LOSS:
            member.horror_impact = SCARRED
        context.queue_rule(subtract_sanity, member, member.failed_last_horror)
        context.queue_rule(check_insanity, member, fear, is_weird, True)


def lose_sanity(context: RuleContext, member: PercentileCharacter, amount: int) -> None:
    """Apply a loss that is not a horror's. It counts towards the day's, and leaves 1 Sanity."""
    if member.is_in_bout:
        context.emit_event("bout_protects", member)
    elif amount := min(amount, member.sanity - 1):
        member.latest_loss = amount
        context.queue_rule(subtract_sanity, member, True)
        context.queue_rule(check_insanity, member, "trauma", False, False)


def subtract_sanity(context: RuleContext, member: PercentileCharacter, has_failed: bool) -> None:
    loss = min(member.latest_loss, member.sanity)
    member.sanity -= loss
    context.record_metric(member, "loss", loss)
    context.emit_event(
        "loses" if has_failed else "loses_on_pass", member, loss=loss, sanity=member.sanity
    )
    if not member.sanity:
        _go_mad(context, member)


def _go_mad(context: RuleContext, member: PercentileCharacter) -> None:
    member.status, member.horror_impact = "mad", BROKEN
    context.record_metric(member, "mad")
    context.emit_event("mad", member)


def check_insanity(
    context: RuleContext, member: PercentileCharacter, fear: Fear, is_weird: bool, is_horror: bool
) -> None:
    """Count `latest_loss`, which is positive, towards the day's losses."""
    if not member.is_present:
        return
    if member.insanity == "indefinite":
        context.queue_rule(begin_bout, member, fear)
        return
    member.daily_margin = max(0, member.daily_margin - member.latest_loss)
    if not member.daily_margin:
        member.insanity = "indefinite"
        context.record_metric(member, "indefinite_insanity")
        context.emit_event("indefinite_insanity", member)
        _begin_insanity(context, member, fear, is_weird)
    elif member.insanity == "temporary":
        context.queue_rule(begin_bout, member, fear)
    elif is_horror and member.latest_loss >= member.house_rules.temporary_threshold:
        context.queue_rule(roll_understanding, member, fear, is_weird)


def roll_understanding(
    context: RuleContext, member: PercentileCharacter, fear: Fear, is_weird: bool
) -> None:
    if roll_under(context, member, "Intelligence roll", member.intelligence):
        member.insanity = "temporary"
        context.record_metric(member, "temporary_insanity")
        context.emit_event("temporary_insanity", member)
        _begin_insanity(context, member, fear, is_weird)
    else:
        context.emit_event("represses", member)


def _begin_insanity(
    context: RuleContext, member: PercentileCharacter, fear: Fear, is_weird: bool
) -> None:
    member.horror_impact = DERANGED
    context.queue_rule(begin_bout, member, fear)
    context.queue_rule(add_scar, member, fear)
    if is_weird:
        context.queue_rule(gain_mythos, member)


def add_scar(context: RuleContext, member: PercentileCharacter, fear: Fear) -> None:
    if not member.scars.count(fear):
        member.scars.append(fear)


def begin_bout(context: RuleContext, member: PercentileCharacter, fear: Fear) -> None:
    source = context.random_source
    member.is_in_bout, member.bout = True, source.choose_item(list(_RESPONSE_BY_BOUT))
    member.response = _RESPONSE_BY_BOUT[member.bout]
    context.emit_event(f"bout_{member.bout}", member)
    face = source.draw_index(6) + 1
    if face == _PHOBIA_FACE and not member.phobia:
        member.phobia = _PHOBIA_BY_FEAR[fear]
        context.emit_event("gains_phobia", member, subject=member.phobia)
    elif face == _MANIA_FACE and not member.mania:
        member.mania = _MANIA_BY_FEAR[fear]
        context.emit_event("gains_mania", member, subject=member.mania)


def end_bout(context: RuleContext, member: PercentileCharacter) -> None:
    if member.is_in_bout and member.is_present:
        context.emit_event("bout_ends", member)
    member.is_in_bout, member.bout = False, ""


def gain_mythos(context: RuleContext, member: PercentileCharacter) -> None:
    gain = LATER_MYTHOS_GAIN if member.weird_insanity else FIRST_MYTHOS_GAIN
    member.mythos, member.weird_insanity = min(MAX_SANITY, member.mythos + gain), True
    context.emit_event("gains_mythos", member, mythos=member.mythos, maximum=member.max_sanity)
    if (excess := member.sanity - member.max_sanity) > 0:
        member.latest_loss = excess
        context.queue_rule(subtract_sanity, member, True)


def draw_response(context: RuleContext, member: PercentileCharacter, fear: Fear) -> None:
    """Give a response to a member who failed, unless a new bout has set one."""
    if not member.failed_last_horror:
        member.response = ""
    elif not member.response:
        weights = [
            _INSTINCT_WEIGHT if response == _INSTINCT_BY_FEAR[fear] else 1 for response in RESPONSES
        ]
        member.response = RESPONSES[context.random_source.draw_weighted_index(weights)]
