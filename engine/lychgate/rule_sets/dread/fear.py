"""The Fear check and its consequences: Distress, Jaded, responses and derangements.

`resolve_horror` is the entry point. Step numbers refer to "The Fear check" in docs/rules.md.
"""

from lychgate.rule_sets.dread.character import (
    DERANGEMENTS,
    TARGET,
    Derangement,
    DreadCharacter,
    TraitDie,
    get_default_subject,
)
from lychgate.rule_sets.dread.glossary import DERANGEMENT_EFFECTS
from lychgate.rule_sets.dread.rolls import Stakes, TraitRoll, get_roll_parameters, roll_with_bennies
from lychgate.rules.character import DERIVED
from lychgate.rules.common_rules import kill_member
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision
from lychgate.rules.metrics import CHECKS, CHECKS_SKIPPED
from lychgate.rules.sheet_view import format_title
from lychgate.rules.themes import BROKEN, DERANGED, SCARRED
from lychgate.rules.types import FEARS, MAX_SEVERITY, RESPONSES, Fear, Horror, get_rule_set_stats
from lychgate.text_format import format_list

PENALTY_BY_SEVERITY = {1: 0, 2: 0, 3: 1, 4: 2, 5: 3}
COSMIC_PENALTY = 4
MAX_RAISES = 4
MINOR_PHOBIA_PENALTY, MAJOR_PHOBIA_PENALTY = 2, 4
RESPONSE_WEIGHTS = (3, 1, 2, 1)  # for the default among RESPONSES, if no Hindrance applies

_SLASH_STAKES = Stakes("a slash of Distress")
_DERANGEMENT_STAKES = Stakes("a derangement", is_severe=True)
_PERMANENT_DERANGEMENT_STAKES = Stakes("a permanent derangement", is_severe=True)
_COLLAPSE_STAKES = Stakes("a permanent derangement and a collapse", is_severe=True)
_COMA_STAKES = Stakes("a lasting coma", is_severe=True)
DEATH_STAKES = Stakes("death", is_severe=True)

_JADED_OPTIONS = {
    "cross": "Grow Jaded: +1 against this fear, but the box stays filled and care is harder",
    "leave": "Stay as before",
}
_RESPONSE_OPTIONS = {
    "fight": "Fight: a free attack, then Fatigue",
    "flight": "Flight: out of any fight, and Shaken",
    "freeze": "Freeze: Shaken",
    "appease": "Appease: Shaken",
}
_HABIT_OPTIONS = {
    "minor": "Minor: −1 on presence tests",
    "major": "Major: Vigor each night without it, or Fatigue",
}


def make_trait_roll(
    context: RuleContext,
    member: DreadCharacter,
    purpose: str,
    trait: TraitDie,
    modifier: int = 0,
    *,
    target: int = TARGET,
    max_raises: int = 1,
    stakes: Stakes | None = None,
    dire_stakes: Stakes | None = None,
) -> TraitRoll:
    """Roll a trait for `member`, offering bennies if `stakes` is given.

    It is in this module because a critical failure can trigger a flashback.
    """
    parameters = get_roll_parameters(member, trait, modifier, target, max_raises)
    roll = roll_with_bennies(context, member, purpose, parameters, stakes, dire_stakes)
    check_for_flashback(context, member, roll)
    return roll


def get_horror_difficulty(horror: Horror) -> tuple[int, bool]:
    """Return the Fear check penalty for `horror`, and whether it is unusual."""
    severity_penalty = PENALTY_BY_SEVERITY[horror.severity] + horror.weird
    penalty = COSMIC_PENALTY if horror.cosmic else severity_penalty
    unusual = horror.weird or horror.cosmic or horror.unusual
    if stats := get_rule_set_stats(horror, "dread"):
        return penalty if stats.penalty == DERIVED else stats.penalty, unusual or stats.unusual
    return penalty, unusual


def get_horror_intensity(horror: Horror) -> int:
    """Return a key that orders horrors: weird adds half a severity, and cosmic is highest."""
    return 2 * (MAX_SEVERITY + 1) if horror.cosmic else 2 * horror.severity + horror.weird


def resolve_horror(context: RuleContext, member: DreadCharacter, horror: Horror) -> None:
    member.failed_last_horror, member.response, member.horror_impact = False, "", 0
    if member.collapsed:
        return
    if horror.themes:
        member.current_horror_themes = horror.themes
        context.queue_rule(trigger_theme_phobia, member, horror.themes)
    begin_fear_check(context, member, horror)
    if horror.themes:
        context.queue_rule(clear_horror_themes, member)


def begin_fear_check(context: RuleContext, member: DreadCharacter, horror: Horror) -> None:
    """Fear check step 1: skip the check if the member has seen this thing, at this intensity."""
    member.latest_horror = horror.thing, horror.name
    things = horror.thing, get_default_subject(horror.fear)
    trigger_phobia_and_isolation(member, *things)
    if horror.sudden:
        context.queue_rule(apply_surprise, member)

    horror_key = f"{horror.fear}:{horror.thing}"
    if member.worst_horrors_seen.get(horror_key, 0) < get_horror_intensity(horror):
        member.worst_horrors_seen[horror_key] = get_horror_intensity(horror)
    elif not (horror.unusual or any(member.count_effect(f"amnesia:{thing}") for thing in things)):
        context.record_metric(member, CHECKS_SKIPPED)
        context.emit_event("seen_before", member)
        return
    context.queue_rule(roll_fear_check, member, horror.fear, *get_horror_difficulty(horror))


def trigger_phobia_and_isolation(member: DreadCharacter, *things: str) -> None:
    """Activate any Phobia or Isolation of `things` until the encounter ends."""
    _apply_phobia_penalty(member, sum(member.count_effect(f"phobia:{thing}") for thing in things))
    if any(member.count_effect(f"isolation:{thing}") for thing in things):
        member.is_isolating = True


def trigger_theme_phobia(
    context: RuleContext, member: DreadCharacter, themes: tuple[str, ...]
) -> None:
    """Activate any Phobia that came from a horror with one of `themes`, or whose thing is one."""
    for theme in themes:
        keys = f"phobia_theme:{theme}", f"phobia:{theme}"
        _apply_phobia_penalty(member, max(map(member.count_effect, keys)))


def clear_horror_themes(context: RuleContext, member: DreadCharacter) -> None:
    member.current_horror_themes = ()


def _apply_phobia_penalty(member: DreadCharacter, phobia_count: int) -> None:
    if phobia_count:
        penalty = MINOR_PHOBIA_PENALTY if phobia_count == 1 else MAJOR_PHOBIA_PENALTY
        member.phobia_penalty = max(member.phobia_penalty, penalty)


def roll_fear_check(
    context: RuleContext, member: DreadCharacter, fear: Fear, penalty: int, unusual: bool
) -> None:
    """Fear check steps 2 to 5."""
    if not member.can_act:
        return
    if fear == "regret" and member.count_effect("sociopath"):
        context.record_metric(member, CHECKS_SKIPPED)
        context.emit_event("remorseless", member)
        return

    # 2. The Jaded pass without a roll.
    jaded = member.jaded[fear]
    if jaded > penalty and not unusual and member.house_rules.jaded_skips_checks:
        context.record_metric(member, CHECKS_SKIPPED)
        context.emit_event("too_jaded", member, fear=fear, jaded=jaded, penalty=penalty)
        return

    # 3. Spirit − penalty + Jaded.
    context.record_metric(member, CHECKS)
    courage = (
        0 if fear == "regret" else 2 * member.has_edge("brave") - 2 * member.has_hindrance("yellow")
    )
    modifier = jaded - penalty + courage - member.count_effect(f"distress:{fear}")
    stakes = (
        _DERANGEMENT_STAKES if member.distress[fear] == member.house_rules.boxes else _SLASH_STAKES
    )
    context.emit_event("fear_modifiers", member, penalty=penalty, jaded=jaded, courage=courage)
    parameters = get_roll_parameters(member, member.spirit, modifier)
    roll = roll_with_bennies(context, member, "Fear check", parameters, stakes, _DERANGEMENT_STAKES)

    # 4. A raise may cross a box.
    if roll.successes:
        context.emit_event("holds", member, fear=fear)
        if roll.successes > 1 and jaded < member.house_rules.boxes:
            offer_jaded(context, member, fear, roll)
        return

    # 5. A failure is a slash or a derangement, and then a response.
    member.failed_last_horror = True
    context.record_metric(member, "failed")
    take_distress(context, member, fear, roll.is_dire)
    context.queue_rule(choose_response, member)
    check_for_flashback(context, member, roll)


def offer_jaded(context: RuleContext, member: DreadCharacter, fear: Fear, roll: TraitRoll) -> None:
    text = "{name} took that too well ({roll}), and may cross a box of {Fear}."
    text_values = {"fear": fear, "roll": roll}
    decision = Decision("jaded", text, _JADED_OPTIONS, "cross", member, text_values=text_values)
    if context.request_decision(decision) == "cross":
        cross_box(member, fear)
        context.record_metric(member, "jaded")
        context.emit_event("jaded", member, fear=fear, jaded=member.jaded[fear])


def cross_box(member: DreadCharacter, fear: Fear) -> None:
    member.jaded[fear] += 1
    member.distress[fear] = max(member.distress[fear], member.jaded[fear])


def take_distress(
    context: RuleContext, member: DreadCharacter, fear: Fear, is_dire: bool = False
) -> None:
    """Slash a box of `fear`, or queue a derangement if `is_dire` or no box is empty."""
    boxes = member.house_rules.boxes
    if is_dire or member.distress[fear] == boxes:
        context.emit_event("breaks", member, fear=fear)
        context.queue_rule(take_derangement, member, fear)
    else:
        member.distress[fear] += 1
        member.horror_impact = max(member.horror_impact, SCARRED)
        context.emit_event("distress", member, fear=fear, marked=member.distress[fear], boxes=boxes)


def choose_response(context: RuleContext, member: DreadCharacter) -> None:
    """Request a response. Its effect applies in combat: `DreadCombatRules.resolve_reaction`."""
    if not member.can_act:
        return
    rewarded_responses = ["fight"] if member.has_hindrance("arrogant") else []
    if member.has_hindrance("yellow"):
        rewarded_responses += ["flight", "appease"]
    random_source = context.random_source
    default_response = (
        random_source.choose_item(rewarded_responses)
        if rewarded_responses
        else RESPONSES[random_source.draw_weighted_index(RESPONSE_WEIGHTS)]
    )
    text = "How does {name} respond?"
    answer = context.request_decision(
        Decision("response", text, _RESPONSE_OPTIONS, default_response, member)
    )
    member.response = member.active_response = RESPONSES[RESPONSES.index(answer)]
    member.has_pending_response = True
    context.emit_event(f"response_{answer}", member)
    if answer in rewarded_responses and not (
        member.retainer or member.has_earned_response_benny or member.count_effect("apathy")
    ):
        member.has_earned_response_benny = True
        member.bennies += 1
        context.emit_event("benny_earned", member, left=member.bennies)


def take_derangement(context: RuleContext, member: DreadCharacter, fear: Fear) -> None:
    """Roll Spirit: temporary on a success, permanent on a failure, a collapse at 1 or less."""
    context.record_metric(member, "derangement")
    max_raises = 0 if context.keeps_first_roll else MAX_RAISES
    parameters = get_roll_parameters(member, member.spirit, max_raises=max_raises)
    roll = roll_with_bennies(
        context, member, "Spirit roll", parameters, _PERMANENT_DERANGEMENT_STAKES, _COLLAPSE_STAKES
    )
    if not roll.successes:
        context.record_metric(member, "permanent_derangement")
    member.horror_impact = max(member.horror_impact, DERANGED if roll.successes else BROKEN)
    if member.retainer:
        member.quitting = True
    context.queue_rule(roll_derangement, member, fear, not roll.successes, max(1, roll.successes))
    if roll.is_dire:
        context.queue_rule(resolve_severe_reaction, member)
    check_for_flashback(context, member, roll)


def roll_derangement(
    context: RuleContext, member: DreadCharacter, fear: Fear, permanent: bool, roll_count: int
) -> None:
    """Roll `roll_count` times on the derangement table, and add the result that is chosen."""
    dice = context.get_player_dice(member, "the derangement table")
    faces = [dice.roll_die(20) for _ in range(roll_count)]
    rolled_names = [DERANGEMENTS[face - 1] for face in faces]
    name = rolled_names[0]
    if len(set(rolled_names)) > 1:
        options = {
            str(candidate): f"{format_title(candidate)}: {DERANGEMENT_EFFECTS[candidate]}"
            for candidate in rolled_names
        }
        text = "The d20s show {faces}, one for the success and each raise. Which will {name} carry?"
        text_values = {"faces": format_list([str(face) for face in faces])}
        chosen_name = context.request_decision(
            Decision("derangement", text, options, name, member, text_values=text_values)
        )
        name = next(candidate for candidate in rolled_names if candidate == chosen_name)
    major = name == "habit" and _request_major_habit(context, member)
    thing, cause = member.latest_horror
    themes = member.current_horror_themes if name == "phobia" else ()
    derangement = Derangement(name, fear, permanent, thing, cause, major, themes)
    member.derangements.append(derangement)
    member.pending_effects.extend(derangement.list_effects())
    context.emit_event(
        "permanent_derangement" if permanent else "derangement",
        member,
        variety=name,
        derangement=format_title(name),
        effect=DERANGEMENT_EFFECTS[name],
        fear=fear,
        cause=cause,
    )


def _request_major_habit(context: RuleContext, member: DreadCharacter) -> bool:
    text = "The d20 shows {face}: Habit. How deep does {name}'s habit go?"
    text_values = {"face": DERANGEMENTS.index("habit") + 1}
    decision = Decision("habit", text, _HABIT_OPTIONS, "minor", member, text_values=text_values)
    return context.request_decision(decision) == "major"


def resolve_severe_reaction(context: RuleContext, member: DreadCharacter) -> None:
    """Collapse, and roll Vigor: death at 1 or less, a coma on a failure."""
    member.collapsed = True
    context.record_metric(member, "severe_reaction")
    context.emit_event("collapses", member)
    roll = make_trait_roll(
        context, member, "Vigor roll", member.vigor, stakes=_COMA_STAKES, dire_stakes=DEATH_STAKES
    )
    if roll.is_dire:
        kill_member(context, member, "dies_of_fright")
    elif not roll.successes:
        member.status = "coma"
        context.emit_event("coma", member)
    elif roll.successes == 1:
        member.status = "out"
        context.emit_event("out_for_the_run", member)
    else:
        context.emit_event("out_for_the_encounter", member)


def check_for_flashback(context: RuleContext, member: DreadCharacter, roll: TraitRoll) -> None:
    has_flashback = roll.is_critical_failure and member.count_effect("flashbacks")
    if has_flashback and member.in_run and not member.in_flashback:
        context.queue_rule(start_flashback, member)


def start_flashback(context: RuleContext, member: DreadCharacter) -> None:
    if member.can_act:
        member.shaken = member.in_flashback = True
        context.emit_event("flashback", member)
        _queue_terror_check(context, member, "flashbacks")
        context.queue_rule(end_flashback, member)


def end_flashback(context: RuleContext, member: DreadCharacter) -> None:
    member.in_flashback = False


def apply_surprise(context: RuleContext, member: DreadCharacter) -> None:
    """Queue a Terror check if the member is Nervous."""
    if member.count_effect("nervous") and member.can_act:
        context.emit_event("startled", member)
        _queue_terror_check(context, member, "nervous")


def _queue_terror_check(context: RuleContext, member: DreadCharacter, derangement: str) -> None:
    """Queue an unusual Terror check, with a penalty of 1 for each repeat of `derangement`."""
    context.queue_rule(
        roll_fear_check, member, "terror", member.count_effect(derangement) - 1, True
    )


def apply_calm(context: RuleContext, member: DreadCharacter, amount: int) -> None:
    if member.count_effect("trust_issues"):
        context.emit_event("refuses_comfort", member)
        return
    if member.active_response:
        member.active_response, member.has_pending_response = "", False
        context.emit_event("recovers", member)
    for _ in range(amount):
        context.queue_rule(erase_worst_slash, member)


def erase_worst_slash(context: RuleContext, member: DreadCharacter) -> None:
    fear = max(
        FEARS,
        key=lambda candidate: member.distress[candidate] if member.count_slashes(candidate) else 0,
    )
    if member.count_slashes(fear):
        member.distress[fear] -= 1
        context.emit_event("calmed", member, fear=fear)
