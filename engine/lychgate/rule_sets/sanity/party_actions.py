"""Actions available at a story menu: the leader's speech and a cleric's spells.

Combat uses the same spells as orders.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from lychgate.dice.enumeration import get_probability_at_least
from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity.character import SanityCharacter, get_reaction_modifier
from lychgate.rule_sets.sanity.fear import TWO_D6, remove_fear, restore_sanity
from lychgate.rule_sets.sanity.health import heal_damage
from lychgate.rules.context import RuleContext
from lychgate.rules.party_actions import PartyAction
from lychgate.rules.sheet_view import format_title
from lychgate.text_format import capitalize_first, format_percent

SPEECH_TARGET = 9
SPEECH_DIE_SIDES = 6
SPELL_DICE = Dice(6, bonus=1)

# A need is the points that a member has lost, plus one of these if a policy should act on it.
_MODERATE_NEED = 1_000  # justifies a spell, except the caster's last
_CRITICAL_NEED = 2 * _MODERATE_NEED
_MIN_POINTS_FOR_SPELL = 4  # the mean of SPELL_DICE, rounded down
_MIN_POINTS_FOR_SPEECH = 6  # summed over the listeners


class Remedy(NamedTuple):
    """A restorative spell."""

    apply_effect: Callable[[RuleContext, SanityCharacter, Dice], None]
    get_need: Callable[[SanityCharacter], int]  # between fights
    resource_name: str


def _get_lost_sanity(member: SanityCharacter) -> int:
    return member.permanent_sanity - member.sanity


def _get_healing_need(member: SanityCharacter) -> int:
    if member.injury >= 0.5:
        return _CRITICAL_NEED + member.damage
    return _MODERATE_NEED * (member.damage >= _MIN_POINTS_FOR_SPELL) + member.damage


def _get_remove_fear_need(member: SanityCharacter) -> int:
    lost_sanity = _get_lost_sanity(member)
    if member.cowering or member.is_unnerved:
        return _CRITICAL_NEED + lost_sanity
    is_moderate = lost_sanity >= max(_MIN_POINTS_FOR_SPELL, member.sanity)
    return _MODERATE_NEED * is_moderate + lost_sanity


def _get_speech_need(member: SanityCharacter) -> int:
    if member.is_unnerved:
        return _MIN_POINTS_FOR_SPEECH
    return min(_get_lost_sanity(member), _MIN_POINTS_FOR_SPEECH) or int(member.cowering)


REMEDIES = {
    "cure_light_wounds": Remedy(heal_damage, _get_healing_need, "hit points"),
    "remove_fear": Remedy(remove_fear, _get_remove_fear_need, "Sanity"),
}


def _has_spell_available(member: SanityCharacter, spell: str) -> bool:
    return spell in member.class_stats.spells and member.spells_left > 0


def can_cast(member: SanityCharacter, spell: str) -> bool:
    return _has_spell_available(member, spell) and member.can_act


def _get_minimum_spell_need(caster: SanityCharacter) -> int:
    return _MODERATE_NEED if caster.spells_left > 1 else _CRITICAL_NEED


def cast_spell(spell: str, context: RuleContext, caster: SanityCharacter) -> str:
    caster.spells_cast += 1
    context.emit_combat_event(spell, left=caster.spells_left)
    return spell


def apply_spell(context: RuleContext, patient: SanityCharacter, spell: str) -> None:
    REMEDIES[spell].apply_effect(context, patient, SPELL_DICE)


def _format_spell_label(
    spell: str, caster: SanityCharacter, patients: Sequence[SanityCharacter]
) -> str:
    (patient,) = patients
    target_name = patient.get_pronoun("themself") if patient is caster else patient.name
    return capitalize_first(
        f"{caster.name} casts {format_title(spell)} on {target_name}: "
        f"{SPELL_DICE} {REMEDIES[spell].resource_name}"
    )


def get_speech_dice(leader: SanityCharacter) -> Dice:
    return TWO_D6 + Dice(bonus=get_reaction_modifier(leader.charisma) + leader.unnerved_modifier)


def _roll_speech(context: RuleContext, leader: SanityCharacter) -> int:
    """Return the Sanity that each listener regains, which is 0 on a failure."""
    leader.has_used_speech = True
    dice = get_speech_dice(leader)
    total = context.get_player_dice(leader, "the speech").roll_dice(dice)
    event = "speech_lands" if total >= SPEECH_TARGET else "speech_fails"
    context.emit_event(event, leader, dice=dice, total=total)
    if total < SPEECH_TARGET:
        return 0
    player_dice = context.get_player_dice(leader, "Sanity regained by each listener")
    return player_dice.roll_die(SPEECH_DIE_SIDES)


def _apply_speech(context: RuleContext, listener: SanityCharacter, amount: int) -> None:
    listener.has_used_speech = True  # a new leader cannot repeat it on the same day
    if amount:
        restore_sanity(context, listener, amount)


def _format_speech_label(leader: SanityCharacter, listeners: Sequence[SanityCharacter]) -> str:
    success_odds = format_percent(get_probability_at_least(get_speech_dice(leader), SPEECH_TARGET))
    return capitalize_first(
        f"{leader.name} rallies the others: {success_odds} to restore "
        f"1d{SPEECH_DIE_SIDES} Sanity, once a day"
    )


_PARTY_ACTIONS = (
    PartyAction(
        scope="group",
        can_perform=lambda leader: not leader.has_used_speech,
        get_minimum_need=lambda leader: _MIN_POINTS_FOR_SPEECH,
        get_need=_get_speech_need,
        perform=_roll_speech,
        apply_effect=_apply_speech,
        format_label=_format_speech_label,
    ),
    *(
        PartyAction(
            scope="individual",
            can_perform=partial(_has_spell_available, spell=spell),
            get_minimum_need=_get_minimum_spell_need,
            get_need=remedy.get_need,
            perform=partial(cast_spell, spell),
            apply_effect=apply_spell,
            format_label=partial(_format_spell_label, spell),
        )
        for spell, remedy in REMEDIES.items()
    ),
)


def list_party_actions() -> Sequence[PartyAction]:
    return _PARTY_ACTIONS
