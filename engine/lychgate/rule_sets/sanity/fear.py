"""Sanity loss and recovery: the check, the encounter cap, deep shock, madness and morale.

`resolve_horror` is the entry point. See "Sanity" in docs/rules.md.
"""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import SanityCharacter
from lychgate.rule_sets.sanity.derangements import roll_derangement
from lychgate.rule_sets.sanity.rolls import roll_d20, roll_d20_under, roll_saving_throw
from lychgate.rules.context import RuleContext
from lychgate.rules.metrics import CHECKS
from lychgate.rules.themes import BROKEN, DERANGED, SCARRED
from lychgate.rules.types import FAILURE, Horror, get_rule_set_stats

LOSS_BY_SEVERITY = {1: Dice(2), 2: Dice(4), 3: Dice(6), 4: Dice(8), 5: Dice(10)}
WEIRD_LOSS = Dice(6)
SCARRING_LOSS = 4  # in one encounter
TWO_D6 = Dice(6, 6)


def get_loss_dice(horror: Horror) -> Dice:
    if stats := get_rule_set_stats(horror, "sanity"):
        dice: Dice = stats.loss
        return dice
    dice = LOSS_BY_SEVERITY[horror.severity]
    return dice + WEIRD_LOSS if horror.weird or horror.cosmic else dice


def resolve_horror(context: RuleContext, member: SanityCharacter, horror: Horror) -> None:
    member.latest_fear, member.horror_impact = horror.fear, 0
    context.queue_rule(roll_sanity_check, member, get_loss_dice(horror))
    if horror.cosmic and member.house_rules.cosmic_permanent_loss:
        context.queue_rule(lose_permanent_sanity, member)
    if member.house_rules.shock_effect == "flee":
        context.queue_rule(flee_in_deep_shock, member)
    if member.retainer:
        context.queue_rule(check_morale, member)


def roll_sanity_check(context: RuleContext, member: SanityCharacter, dice: Dice) -> None:
    """Roll a d20 against current Sanity. A hit costs `dice`, and a miss `minimum_loss`."""
    context.record_metric(member, CHECKS)
    if not member.encounter_loss_cap:
        member.encounter_start_sanity = member.sanity
    member.encounter_loss_cap = max(member.encounter_loss_cap, dice.maximum)
    minimum_loss = min(member.house_rules.minimum_loss, dice.maximum)
    member.failed_last_horror = _roll_horror_hit(context, member)
    if member.failed_last_horror:
        context.record_metric(member, "failed")
        member.response = "flight" if member.cowering else "freeze"
        rolled = context.get_player_dice(member, "Sanity lost").roll_dice(dice)
        _lose_sanity(context, member, max(rolled, minimum_loss), dice, rolled)
    else:
        member.response = ""
        context.emit_event("holds", member)
        if minimum_loss:
            _lose_sanity(context, member, minimum_loss, dice, None)
    if member.encounter_loss >= SCARRING_LOSS:
        context.emit_event("haunted", member)


def _roll_horror_hit(context: RuleContext, member: SanityCharacter) -> bool:
    if member.house_rules.roll_under:
        check = context.get_player_dice(member, "a Sanity check").draw_outcome(
            roll_d20_under, member.sanity
        )
        context.emit_event("roll", member, purpose="at or under Sanity", roll=check)
        return check.result == FAILURE
    attack = context.get_player_dice(member, "the horror's attack on Sanity").draw_outcome(
        roll_d20, 0, member.sanity
    )
    context.emit_event("roll", member, purpose="the horror against Sanity", roll=attack)
    return attack.result != FAILURE


def _lose_sanity(
    context: RuleContext, member: SanityCharacter, amount: int, dice: Dice, rolled: int | None
) -> None:
    """Subtract `amount`, limited by the encounter cap. `rolled` is None after a miss."""
    house_rules, loss = member.house_rules, amount
    if house_rules.encounter_cap:
        loss = min(loss, member.encounter_loss_cap - member.encounter_loss)
    loss = max(0, loss)
    was_unnerved = member.is_unnerved
    member.sanity -= loss
    member.encounter_loss += loss
    context.record_metric(member, "loss", loss)
    if rolled is not None:
        context.emit_event(
            "loss_rolled" if house_rules.encounter_cap else "uncapped_loss_rolled",
            member,
            dice=dice,
            rolled=rolled,
            cap=member.encounter_loss_cap,
            lost=member.encounter_loss,
        )
        context.emit_event("loses" if loss else "numb", member, loss=loss, sanity=member.sanity)
    elif loss:
        context.emit_event("loses_minimum", member, loss=loss, sanity=member.sanity)

    if loss and member.encounter_loss >= SCARRING_LOSS:
        member.horror_impact = SCARRED
    if member.is_unnerved:
        context.record_metric(member, "unnerved")
        if not was_unnerved:
            member.horror_impact = DERANGED
            context.emit_event("unnerved", member)
            context.queue_rule(add_scar, member)
    if loss and member.sanity <= house_rules.shock_threshold:
        context.queue_rule(enter_deep_shock, member)


def enter_deep_shock(context: RuleContext, member: SanityCharacter) -> None:
    if member.deep_shocked:
        return
    house_rules = member.house_rules
    member.deep_shocked, member.horror_impact = True, BROKEN
    if house_rules.shock_effect != "act":
        member.cowering, member.response = True, "flight"
    context.record_metric(member, "deep_shock")
    is_cowering = house_rules.shock_effect == "cower"
    context.emit_event("deep_shock" if is_cowering else "deep_shock_without_cowering", member)
    if house_rules.shock_derangement:
        context.queue_rule(roll_derangement, member)
        context.queue_rule(_roll_shock_save, member)
    else:
        _roll_shock_save(context, member)


def _roll_shock_save(context: RuleContext, member: SanityCharacter) -> None:
    if roll_saving_throw(context, member, "Death"):
        context.emit_event("shock_weathered", member)
    else:
        context.queue_rule(lose_permanent_sanity, member)


def flee_in_deep_shock(context: RuleContext, member: SanityCharacter) -> None:
    """It follows the horror's permanent losses, which an absent member would not take."""
    if member.cowering and member.is_present and not member.paralysed:
        member.status, member.cowering = "fled", False
        context.record_metric(member, "flees")
        context.emit_event("flees_in_shock", member)


def lose_permanent_sanity(context: RuleContext, member: SanityCharacter) -> None:
    if not member.is_present:
        return
    member.permanent_sanity -= 1
    member.horror_impact = max(member.horror_impact, DERANGED)
    if not member.is_unnerved:  # spares the simulator a table row for each negative Sanity
        member.sanity = min(member.sanity, member.permanent_sanity)
    context.record_metric(member, "permanent_loss")
    context.emit_event("permanent_loss", member, permanent=member.permanent_sanity)
    context.queue_rule(add_scar, member)
    if member.permanent_sanity == 0:
        member.status = "mad"
        context.record_metric(member, "mad")
        context.emit_event("mad", member)


def add_scar(context: RuleContext, member: SanityCharacter) -> None:
    if not member.scars.count(member.latest_fear):
        member.scars.append(member.latest_fear)
        context.emit_event("scarred", member, fear=member.latest_fear)


def check_morale(context: RuleContext, member: SanityCharacter) -> None:
    """Roll a retainer's morale, once per encounter, after the loss of half their Sanity."""
    if not member.is_present or member.morale_checked or member.paralysed:
        return
    if not member.has_lost_half_sanity:
        return
    member.morale_checked = True
    context.record_metric(member, "morale_check")
    rolled = context.get_player_dice(member, "a morale check").roll_dice(TWO_D6)
    if rolled > member.morale:
        member.status = "fled"
        context.record_metric(member, "flees")
    event = "stays" if member.is_present else "flees"
    context.emit_event(event, member, rolled=rolled, morale=member.morale)


def restore_sanity(
    context: RuleContext, member: SanityCharacter, amount: int, event: str = "regains"
) -> None:
    gained = min(amount, member.permanent_sanity - member.sanity)
    member.sanity += gained
    if gained:
        context.emit_event(event, member, gained=gained, sanity=member.sanity, rolled=amount)


def remove_fear(context: RuleContext, member: SanityCharacter, dice: Dice) -> None:
    """End deep shock, and restore a roll of `dice` in Sanity."""
    if member.cowering:
        member.cowering = False
        context.emit_event("shock_ends", member)
    if member.sanity < member.permanent_sanity:
        restore_sanity(
            context, member, context.get_player_dice(member, "Sanity regained").roll_dice(dice)
        )


def apply_calm(context: RuleContext, member: SanityCharacter, amount: int) -> None:
    remove_fear(context, member, Dice(*[6] * amount))
