"""Applies `rules/responses.py` to a run. `simulation/batch/responses.py` mirrors it."""

from collections.abc import Sequence

from lychgate.rules import responses
from lychgate.rules.character import Character
from lychgate.rules.common_rules import apply_horror
from lychgate.rules.types import Horror
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.state import RunState
from lychgate.text_format import capitalize_first, format_list

# The text after the names of those with each response: for one member, and for several.
_EFFECT_TEXTS = {
    responses.FIGHT: ("insists on every role (Fight)", "insist on every role (Fight)"),
    responses.FLIGHT: ("will take no role (Flight)", "will take no role (Flight)"),
    responses.FREEZE: tuple(
        f"{verb} at −{responses.FREEZE_PENALTY} on tests (Freeze)" for verb in ("is", "are")
    ),
}
_OPTION_EFFECTS = {
    "fight": "takes every role for a scene",
    "flight": "takes no role for a scene",
    "freeze": f"−{responses.FREEZE_PENALTY} on tests for a scene",
    "appease": f"gives up {responses.OFFERING_GOLD} gold",
}


def apply_horror_with_responses(
    horror: Horror, witnesses: Sequence[Character], evaluator: ExpressionEvaluator
) -> None:
    """Apply a horror outside a fight, in a story with themes, and begin its responses."""
    context, run, party = evaluator.context, evaluator.run, evaluator.party
    context.option_effects = _OPTION_EFFECTS
    apply_horror(context, party.rule_set.resolve_horror, witnesses, horror)
    context.option_effects = {}
    for member in witnesses:
        if not (code := responses.get_response_code(member)):
            continue
        run.responses[member.name] = code, run.scenes_entered + responses.FOLLOWING_SCENE_COUNT
        if code == responses.APPEASE:
            offering = responses.get_offering(party.gold)
            party.gold -= offering
            event = "offering" if offering else "empty_offering"
            context.emit_event(event, member, gold=offering)


def get_active_response(run: RunState, member: Character) -> int:
    code, last_scene_count = run.responses.get(member.name, (responses.NO_RESPONSE, 0))
    return code if run.scenes_entered <= last_scene_count else responses.NO_RESPONSE


def get_role_priority(run: RunState, member: Character) -> int:
    return int(responses.get_role_priority(get_active_response(run, member), member.can_act))


def get_check_penalty(run: RunState, member: Character) -> int:
    return int(responses.get_check_penalty(get_active_response(run, member)))


def narrow_candidates(
    candidates: list[Character], evaluator: ExpressionEvaluator
) -> list[Character]:
    """Return the candidates for a role who have the highest priority, and say why."""
    priorities = [get_role_priority(evaluator.run, member) for member in candidates]
    if len(set(priorities)) < 2:
        return candidates
    highest = max(priorities)
    for member, priority in zip(candidates, priorities, strict=True):
        if priority == highest == responses.get_role_priority(responses.FIGHT, True):
            evaluator.context.emit_event("insists_on_role", member)
        elif highest == 1 and not priority:
            evaluator.context.emit_event("refuses_role", member)
    return [member for member in candidates if get_role_priority(evaluator.run, member) == highest]


def describe_responses(evaluator: ExpressionEvaluator) -> str:
    """Return a sentence for each response in effect, to show above a menu."""
    if not evaluator.run.responses:
        return ""
    sentences = []
    for code, texts in _EFFECT_TEXTS.items():
        if names := [
            member.name
            for member in evaluator.party.members
            if get_active_response(evaluator.run, member) == code and member.can_act
        ]:
            sentences.append(capitalize_first(f"{format_list(names)} {texts[len(names) > 1]}."))
    return " ".join(sentences)
