"""Checker passes for weaknesses, kinds of attack, unwinnable fights and actions with no effect."""

from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.scenario import diagnostics as compiler_diagnostics
from lychgate.scenario import model
from lychgate.text_format import find_closest_match, format_suggestion
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext

# Any party may have these, from its weapons and spells.
_STANDARD_ATTACK_KINDS = ("fire", "silver", "holy", "magic")


def find_unmet_weaknesses(context: CheckContext) -> None:
    """Report a weakness that no item meets, and a kind of attack that meets no weakness."""
    scenario, locations = context.scenario, context.compilation.symbols.locations
    # An item that is declared and never given has its own diagnostic.
    sources = {step.item for step, _ in context.find_steps(model.GiveStep)} | scenario.items.keys()
    sources.update(_STANDARD_ATTACK_KINDS, *(item.attack_kinds for item in scenario.items.values()))
    # The weapons of a scenario's own party may name any kind.
    has_own_party = bool(set(scenario.parties.values()) - set(list_bundled_party_ids()))
    suggested_names = set()
    for foe in () if has_own_party else context.compilation.foes.values():
        for name in foe.weakness:
            if name not in sources and name not in context.unresolved_names and foe.id:
                suggested_names.add(suggestion := find_closest_match(name, sorted(sources)))
                fix = format_suggestion(suggestion) or (
                    f"Add the step {{ give = {quote_text(name)} }}, "
                    f"or attack_kinds = [{quote_text(name)}] to an [[item]]."
                )
                (locations["foe"][foe.id].parent / "weakness").report_diagnostic(
                    diagnostics.UNMET_WEAKNESS, near=name, name=quote_text(name), fix=fix
                )
    if any(document.errors for document in context.compilation.documents):
        return  # a foe or a fight may be missing
    foes = [foe for _, _, fight in context.find_exits(model.FightExit) for foe, _ in fight.foes]
    weaknesses = {
        name for foe in (*foes, *context.compilation.foes.values()) for name in foe.weakness
    }
    for item in scenario.items.values():
        if item.attack_kinds and (weaknesses | suggested_names).isdisjoint(item.attack_kinds):
            suggestion = find_closest_match(item.attack_kinds[0], sorted(weaknesses))
            (locations["item"][item.id].parent / "attack_kinds").report_diagnostic(
                compiler_diagnostics.NO_EFFECT,
                key="attack_kinds",
                cause="no foe of the scenario has one of these as a weakness",
                fix=format_suggestion(suggestion) or "Add one to a foe's weakness, or remove it.",
            )


def find_fight_mistakes(context: CheckContext) -> None:
    queried_choices = {leaf.arguments for leaf, _ in context.list_story_queries("chosen")}
    for scene, choice_key, fight in context.find_exits(model.FightExit):
        location = context.locate_exit(scene, choice_key, "fight")
        if location.document.has_errors_within(location.path):
            continue
        foe_steps = _list_foe_steps(context, location)
        actions = context.scenario.list_fight_actions(fight)
        _check_invulnerable_foes(fight, actions, [step for step, _ in foe_steps], location)
        plain_foe_ids = {foe.id for foe, _ in fight.foes if not foe.abilities}
        for step, step_location in foe_steps:
            if step.effect == "expose" and step.foe_id in plain_foe_ids:
                (step_location / "effect").report_diagnostic(
                    compiler_diagnostics.NO_EFFECT,
                    key="effect",
                    cause=f"the foe {quote_text(step.foe_id)} has no resistance to lose",
                    fix='Give it abilities = ["resistant"], or use "stun", "harm" or "rout".',
                )
        for action in actions:
            has_effect = action.exit or action.steps or action.reply or action.role
            if not has_effect and (scene.written_id, action.key) not in queried_choices:
                (context.get_choice_location(scene, action.key) / "text").report_diagnostic(
                    compiler_diagnostics.NO_EFFECT,
                    key="action",
                    cause="it only costs a member's turn",
                    fix="Give it a do, a reply, a test or a goto.",
                )


def _list_foe_steps(
    context: CheckContext, fight_location: SourceLocation
) -> list[tuple[model.FoeStep, SourceLocation]]:
    path = fight_location.path
    return [
        (step, location)
        for step, location in context.find_steps(model.FoeStep)
        if location.document is fight_location.document and location.path[: len(path)] == path
    ]


def _check_invulnerable_foes(
    fight: model.FightExit,
    actions: tuple[model.Choice, ...],
    foe_steps: list[model.FoeStep],
    location: SourceLocation,
) -> None:
    if fight.rounds or fight.until or any(action.can_leave_fight for action in actions):
        return
    affected_ids = {step.foe_id for step in foe_steps if step.effect != "stun"}
    for foe, _ in fight.foes:
        if "invulnerable" in foe.abilities and not foe.weakness and foe.id not in affected_ids:
            (location / "foes").report_diagnostic(
                diagnostics.UNWINNABLE_FIGHT, near=foe.id, name=quote_text(foe.id)
            )
