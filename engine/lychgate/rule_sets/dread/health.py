"""Physical harm and recovery: wounds, Soak, bleeding out, Fatigue, healing and sleep.

Combat calls these rules, as do a scenario's `harm`, `heal` and `rest` steps.
"""

from lychgate.dice import cards
from lychgate.rule_sets.dread.character import MAX_WOUNDS, DreadCharacter
from lychgate.rule_sets.dread.checks import has_major_habit
from lychgate.rule_sets.dread.edges import ELAN_BONUS
from lychgate.rule_sets.dread.fear import DEATH_STAKES, choose_response, make_trait_roll
from lychgate.rule_sets.dread.rolls import Stakes, try_spend_benny
from lychgate.rules.common_rules import kill_member
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Hardship
from lychgate.text_format import format_count

MAX_FATIGUE = 2  # one more level incapacitates
NATURAL_HEALING_DAYS = 5

_SOAK_OPTIONS = {"spend": "Spend a benny on a Soak roll", "keep": "Take it"}
_BLEEDING_STAKES = Stakes("bleeding out", is_severe=True)
_FATIGUE_STAKES = Stakes("a level of Fatigue")


def take_wounds(context: RuleContext, member: DreadCharacter, wounds: int, damage: int = 0) -> None:
    """Apply `wounds`, after any Soak roll. `damage` is 0 for a `harm` step."""
    if wounds := wounds - offer_soak_roll(context, member, wounds, damage):
        context.queue_rule(add_wounds, member, min(wounds, MAX_WOUNDS + 1), damage > 0)
    else:
        member.shaken = False


def take_poison_wound(context: RuleContext, member: DreadCharacter) -> None:
    """Apply one wound, with no Soak roll. It drops a retainer."""
    add_wounds(context, member, 1, False)
    if member.retainer:
        context.queue_rule(incapacitate_extra, member)


def add_wounds(context: RuleContext, member: DreadCharacter, wounds: int, is_hit: bool) -> None:
    total = member.wounds + wounds
    member.wounds = min(total, MAX_WOUNDS)
    if is_hit:
        member.shaken = True
        context.emit_combat_event("wounded", wounds=member.wounds)
    else:
        context.emit_event("harmed", member, wounds=member.wounds)
    if is_hit and member.retainer:
        context.queue_rule(incapacitate_extra, member)
    elif total > MAX_WOUNDS:
        context.queue_rule(incapacitate_member, member)


def offer_soak_roll(
    context: RuleContext, member: DreadCharacter, wounds: int, damage: int = 0
) -> int:
    """Offer a benny for a Soak roll; return the wounds soaked. `damage` is 0 if not rolled."""
    if not member.bennies:
        return 0
    would_incapacitate = member.wounds + wounds > MAX_WOUNDS
    cost = format_count(wounds, "wound")
    if would_incapacitate:
        cost += f", enough to drop {member.get_pronoun('them')}"
    text = "{name} is about to take {cost}."
    text_values: dict[str, object] = {}
    if damage:
        text = "{name} is about to take {cost} (damage {damage}, against Toughness {toughness})."
        text_values = {"damage": damage, "toughness": member.toughness}
    if not try_spend_benny(
        context, member, Stakes(cost, is_severe=True), text, _SOAK_OPTIONS, text_values
    ):
        return 0
    stakes = Stakes(cost, is_severe=would_incapacitate)
    bonus = ELAN_BONUS * member.has_edge("elan")
    roll = make_trait_roll(
        context, member, "Soak roll", member.vigor, bonus, max_raises=wounds - 1, stakes=stakes
    )
    context.emit_event("soaks" if roll.successes else "soak_fails", member, soaked=roll.successes)
    return roll.successes


def incapacitate_member(context: RuleContext, member: DreadCharacter) -> None:
    """Resolve a fourth wound. Roll Vigor: death at 1 or less, bleeding out on a failure."""
    if not member.is_present:
        return
    member.collapsed = True
    context.emit_event("dropped", member)
    roll = make_trait_roll(
        context,
        member,
        "Vigor roll",
        member.vigor,
        _get_survival_bonus(member),
        stakes=_BLEEDING_STAKES,
        dire_stakes=DEATH_STAKES,
    )
    if roll.is_dire:
        _resolve_death(context, member)
    elif not roll.successes:
        member.bleeding = True
        context.emit_event("bleeding", member)


def incapacitate_extra(context: RuleContext, member: DreadCharacter) -> None:
    """Resolve an Extra's first wound. An unmodified Vigor roll decides whether it survives."""
    if not member.can_act:
        return
    member.collapsed = True
    context.emit_event("dropped", member)
    if not make_trait_roll(
        context, member, "Vigor roll", member.vigor, -member.trait_modifier
    ).successes:
        kill_member(context, member, "dies")


def roll_bleeding_out(context: RuleContext, member: DreadCharacter) -> None:
    """Roll Vigor for one round of bleeding out: death on a failure, stable on a raise."""
    roll = make_trait_roll(
        context,
        member,
        "Vigor roll",
        member.vigor,
        _get_survival_bonus(member),
        stakes=DEATH_STAKES,
    )
    member.bleeding = roll.successes == 1
    if roll.successes:
        context.emit_event("still_bleeding" if member.bleeding else "stable", member)
    else:
        _resolve_death(context, member)


def _get_survival_bonus(member: DreadCharacter) -> int:
    return member.wound_penalty if member.get_edge_level("hard_to_kill") else 0


def _resolve_death(context: RuleContext, member: DreadCharacter) -> None:
    """Kill `member`, unless Harder to Kill saves them on 4 or more of a d6."""
    if (
        member.has_edge("harder_to_kill")
        and context.get_player_dice(member, "Harder to Kill").roll_die(6) > 3
    ):
        context.emit_event("stable", member)
    else:
        kill_member(context, member, "dies")


def resolve_bleeding_out(context: RuleContext, member: DreadCharacter) -> None:
    """Repeat `roll_bleeding_out` until the member is stable or dead."""
    if member.bleeding and member.is_present:
        roll_bleeding_out(context, member)
        context.queue_rule(resolve_bleeding_out, member)


def apply_fatigue(
    context: RuleContext, member: DreadCharacter, levels: int = 1, *, is_temporary: bool = False
) -> None:
    """Add `levels` of Fatigue. Temporary Fatigue, from a response, ends with the encounter."""
    total = member.fatigue + member.temporary_fatigue + levels
    if is_temporary:
        member.temporary_fatigue += levels
    else:
        member.fatigue = min(MAX_FATIGUE, member.fatigue + levels)
    context.emit_event("fatigued", member, fatigue=total)
    if total > MAX_FATIGUE:
        member.collapsed = True
        context.emit_event("exhausted", member)


def roll_against_fatigue(context: RuleContext, member: DreadCharacter, modifier: int = 0) -> bool:
    """Roll Vigor, and return whether the member avoids Fatigue."""
    roll = make_trait_roll(
        context, member, "Vigor roll", member.vigor, modifier, stakes=_FATIGUE_STAKES
    )
    return roll.successes > 0


def get_hardship_modifier(member: DreadCharacter) -> int:
    return -2 * (member.has_hindrance("anemic") + member.count_effect("infirm"))


def apply_harm(
    context: RuleContext, member: DreadCharacter, amount: int, hardship: Hardship | None
) -> None:
    if not hardship:
        take_wounds(context, member, amount)
        context.queue_rule(resolve_bleeding_out, member)
    elif roll_against_fatigue(context, member, get_hardship_modifier(member)):
        context.emit_event("resists", member, hardship=hardship)
    else:
        apply_fatigue(context, member, amount)


def apply_healing(context: RuleContext, member: DreadCharacter, amount: int) -> None:
    if member.wounds:
        member.wounds = max(0, member.wounds - amount)
        context.emit_event("healed", member, wounds=member.wounds)


def get_healing_bonus(member: DreadCharacter) -> int:
    return 2 * member.has_edge("fast_healer")


def apply_natural_healing(context: RuleContext, member: DreadCharacter, bonus: int = 0) -> None:
    """Roll Vigor: a success heals one wound, and a raise two."""
    roll = make_trait_roll(
        context, member, "healing roll", member.vigor, bonus + get_healing_bonus(member)
    )
    if roll.successes:
        apply_healing(context, member, roll.successes)
    else:
        context.emit_event("still_hurt", member)


def apply_night_rest(context: RuleContext, member: DreadCharacter) -> None:
    if member.wounds:
        member.nights_wounded = (member.nights_wounded + 1) % NATURAL_HEALING_DAYS
        if not member.nights_wounded:
            context.queue_rule(apply_natural_healing, member)
    context.queue_rule(resolve_sleep, member)
    if has_major_habit(member):
        context.queue_rule(resolve_deprivation, member, "craving")


def resolve_sleep(context: RuleContext, member: DreadCharacter, drawn_card_count: int = 0) -> None:
    """Draw a card for each Nightmares derangement. Clear Fatigue unless one is a Club."""
    if not member.is_present:
        return
    if drawn_card_count == member.count_effect("nightmares"):
        member.fatigue = 0
        return
    card = context.random_source.draw_card(cards.create_deck())
    if cards.is_deuce(card):
        context.queue_rule(trigger_panic_disorder, member)
    if cards.get_suit(card) == "Clubs":
        context.queue_rule(resolve_deprivation, member, "nightmare")
    else:
        context.queue_rule(resolve_sleep, member, drawn_card_count + 1)


def resolve_deprivation(context: RuleContext, member: DreadCharacter, event: str) -> None:
    """Roll against Fatigue, for a night without sleep or without a Major Habit."""
    if member.can_act:
        context.emit_event(event, member)
        if roll_against_fatigue(context, member):
            context.emit_event("bears_up", member)
        else:
            apply_fatigue(context, member)


def trigger_panic_disorder(context: RuleContext, member: DreadCharacter) -> None:
    """Queue a response if the member has Panic Disorder. Called when a deuce is drawn."""
    if member.count_effect("panic_disorder") and member.can_act:
        context.emit_event("panics", member)
        context.queue_rule(choose_response, member)
