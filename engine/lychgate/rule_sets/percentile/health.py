"""Hit points: blows, major wounds, unconsciousness, dying, healing and first aid."""

from collections.abc import Sequence

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rule_sets.percentile.rolls import roll_under
from lychgate.rules.common_rules import kill_member
from lychgate.rules.context import RuleContext
from lychgate.rules.party_actions import PartyAction
from lychgate.rules.types import Hardship

HARM_DIE_SIDES = 3  # one die for each point of a `harm` step
HEALING_DIE_SIDES = 4  # one die for each point of a `heal` step
FIRST_AID_DICE = Dice(3)
_MIN_ADVISED_FIRST_AID_DAMAGE = 3


def apply_damage(
    context: RuleContext, member: PercentileCharacter, damage: int, event: str
) -> None:
    """Apply one blow of `damage`, which is positive and after armour."""
    if not member.is_present:
        return
    member.damage = min(member.hit_points, member.damage + damage)
    context.emit_event(
        event,
        member,
        damage=damage,
        left=member.hit_points_left,
        foe=context.combat_foe if event == "foe_hits" else None,
        attack=context.combat_attack,
    )
    if damage >= member.hit_points:
        member.is_dying = False
        kill_member(context, member, "dies")
        return
    if 2 * damage >= member.hit_points:
        member.major_wound = True
        context.emit_event("major_wound", member)
    if member.is_unconscious:
        member.is_dying = member.major_wound
        context.emit_event("dying" if member.is_dying else "unconscious", member)


def apply_strain(context: RuleContext, member: PercentileCharacter, amount: int) -> None:
    """Apply damage that is not a blow: it causes no major wound, and leaves 1 hit point."""
    if (damage := min(amount, member.hit_points_left - 1)) > 0:
        member.damage += damage
        context.emit_event("harmed", member, damage=damage, left=member.hit_points_left)


def roll_to_survive(context: RuleContext, member: PercentileCharacter, is_final: bool) -> None:
    """A dying member dies unless they pass a Constitution roll. A final pass stabilizes them."""
    if not member.is_dying:
        return
    if member.is_present and not roll_constitution(context, member, "death"):
        member.is_dying = False
        kill_member(context, member, "dies")
    elif is_final:
        member.is_dying = False
        context.emit_event("stabilized", member)
    else:
        context.emit_event("clings_on", member)


def roll_constitution(context: RuleContext, member: PercentileCharacter, hazard: str) -> bool:
    return roll_under(context, member, f"Constitution against {hazard}", member.constitution)


def apply_harm(
    context: RuleContext, member: PercentileCharacter, amount: int, hardship: Hardship | None
) -> None:
    if hardship and roll_constitution(context, member, hardship):
        context.emit_event("resists", member, hardship=hardship)
        return
    damage = context.get_player_dice(member, "damage").roll_dice(Dice(*[HARM_DIE_SIDES] * amount))
    apply_damage(context, member, damage, "harmed")
    if member.is_unconscious:
        context.queue_rule(roll_to_survive, member, True)


def heal_damage(context: RuleContext, member: PercentileCharacter, dice: Dice) -> None:
    """Restore a roll of `dice`. A major wound closes once under half the hit points are lost."""
    if member.damage:
        healed = min(member.damage, context.get_player_dice(member, "healing").roll_dice(dice))
        member.damage, member.is_dying = member.damage - healed, False
        context.emit_event("healed", member, healed=healed, left=member.hit_points_left)
    if member.major_wound and 2 * member.damage < member.hit_points:
        member.major_wound = False
        context.emit_event("major_wound_heals", member)


def apply_healing(context: RuleContext, member: PercentileCharacter, amount: int) -> None:
    heal_damage(context, member, Dice(*[HEALING_DIE_SIDES] * amount))


def roll_first_aid(context: RuleContext, member: PercentileCharacter) -> bool | None:
    """Return True on a success, or None, which `CombatAction` treats as no effect."""
    is_success = roll_under(context, member, "first aid", member.healing_skill)
    context.emit_combat_event("first_aid" if is_success else "first_aid_fails")
    return is_success or None


def apply_first_aid(
    context: RuleContext, patient: PercentileCharacter, is_success: bool | None
) -> None:
    if is_success:
        heal_damage(context, patient, FIRST_AID_DICE)


def _roll_daily_first_aid(context: RuleContext, member: PercentileCharacter) -> bool | None:
    member.has_given_first_aid = True
    return roll_first_aid(context, member)


_FIRST_AID = PartyAction(
    scope="individual",
    can_perform=lambda member: member.has_skill("healing") and not member.has_given_first_aid,
    get_minimum_need=lambda member: _MIN_ADVISED_FIRST_AID_DAMAGE,
    get_need=lambda member: member.damage,
    perform=_roll_daily_first_aid,
    apply_effect=apply_first_aid,
    format_label=lambda actor, patients: f"{actor.name}: give first aid to {patients[0].name}",
)


def list_party_actions() -> Sequence[PartyAction]:
    return (_FIRST_AID,)
