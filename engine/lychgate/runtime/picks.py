"""Executes a `pick` step, and builds its prompt. `simulation/batch/picks.py` mirrors it."""

from lychgate.dice.random_source import SeededRandomSource
from lychgate.party.queries import get_fitness
from lychgate.rules import bonds
from lychgate.rules.character import Character
from lychgate.runtime import checks, responses, symptoms
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.journal import JournalEntry, Prompt, PromptOption
from lychgate.scenario.model import RANDOM, CheckExit, PickStep, Scenario
from lychgate.scenario.pick_lookahead import find_role_check
from lychgate.text_format import format_list

_RECALL_ODDS = 3  # an eligible pick recalls a grudge or a debt once in this many
# The first label whose limit is not below the member's value.
_INJURY_LABELS = ((0.0, "unhurt"), (0.5, "hurt"), (1.0, "badly hurt"))
_COMPOSURE_LABELS = ((0.35, "near breaking"), (0.7, "strained"), (1.0, "steady"))


def pick_role(step: PickStep, evaluator: ExpressionEvaluator, scenario: Scenario) -> None:
    question = evaluator.render_paragraph(step.ask).text
    run, candidates = evaluator.run, _list_candidates(step, evaluator)
    if not candidates:
        return
    run.sent_names.pop(step.role, None)
    if len(candidates) == 1:
        run.roles[step.role] = candidates[0].name
        return
    spared_names = _find_volunteers(candidates, evaluator, scenario) if scenario.themes else {}
    if not question:
        volunteers = [member for member in candidates if member.name in spared_names]
        run.roles[step.role] = evaluator.resolve_targets(RANDOM, candidates + volunteers)[0].name
        return
    if scenario.themes:
        _recall_deed(candidates, evaluator)
    options = _build_options(step, candidates, spared_names, evaluator, scenario)
    name = evaluator.context.request_choice(Prompt("pick", question, options))
    evaluator.context.journal.append(JournalEntry("choice", f"{question} {name}"))
    run.roles[step.role] = name
    if scenario.themes and name not in spared_names:
        run.sent_names[step.role] = name


def _list_candidates(step: PickStep, evaluator: ExpressionEvaluator) -> list[Character]:
    """Each filter applies only if it leaves at least one candidate."""

    def is_preferred(member: Character) -> bool:
        evaluator.run.roles[step.role] = member.name
        return evaluator.evaluate_condition(step.prefer)

    excluded_names = [evaluator.resolve_role(role).name for role in step.exclude]
    candidates = evaluator.party.list_present()
    for predicate in (
        lambda member: member.name not in excluded_names,
        lambda member: not member.avoids_roles,
        is_preferred,
    ):
        candidates = list(filter(predicate, candidates)) or candidates
    return responses.narrow_candidates(candidates, evaluator)


def _find_volunteers(
    candidates: list[Character], evaluator: ExpressionEvaluator, scenario: Scenario
) -> dict[str, str]:
    """Map the name of each volunteer to that of a candidate whom they would spare."""
    themes = scenario.get_scene(evaluator.run.written_scene).themes
    fitness = {member.name: get_fitness(member, themes) for member in candidates}
    return {
        member.name: name
        for member in candidates
        for name in fitness
        if member.can_act
        and bonds.would_volunteer(bonds.get_bond(member, name), fitness[member.name], fitness[name])
    }


def _recall_deed(candidates: list[Character], evaluator: ExpressionEvaluator) -> None:
    """Sometimes have a candidate bring up a grudge or a debt from an earlier run, once a run."""
    run, state = evaluator.run, evaluator.context.state
    deeds = [
        (event, member, other.name, cause)
        for member in candidates
        for other in candidates
        for event, causes in (("grudge_recalled", member.grudges), ("debt_recalled", member.debts))
        if (cause := causes.get(other.name)) and cause not in run.bond_causes and member.can_act
    ]
    if not deeds or run.has_recalled_deed:
        return
    random_source = SeededRandomSource(f"{state.seed} recall {state.chapter} {run.choices_made}")
    if not random_source.draw_index(_RECALL_ODDS):
        run.has_recalled_deed = True
        bonds.emit_bond_event(evaluator.context, *random_source.choose_item(deeds))


def _build_options(
    step: PickStep,
    candidates: list[Character],
    spared_names: dict[str, str],
    evaluator: ExpressionEvaluator,
    scenario: Scenario,
) -> tuple[PromptOption, ...]:
    """A policy gets only names, because it picks uniformly, as the simulator does."""
    context, run = evaluator.context, evaluator.run
    if context.autoplay or not context.describes_options:
        return tuple(PromptOption(member.name, member.name) for member in candidates)
    scene = scenario.get_scene(run.scene)
    owner = next((choice for choice in scene.choices if choice.key == run.choice), None) or scene
    check_exit = find_role_check(step, owner, scenario)
    themes = tuple(dict.fromkeys((*scene.themes, *owner.themes)))
    options = []
    for member in candidates:
        run.roles[step.role] = member.name
        note = _describe_state(member, themes, spared_names.get(member.name, ""))
        options.append(_build_option(member.name, note, check_exit, evaluator))
    return tuple(options)


def _build_option(
    name: str, note: str, check_exit: CheckExit | None, evaluator: ExpressionEvaluator
) -> PromptOption:
    if not check_exit:
        return PromptOption(name, name, note=note)
    return PromptOption(
        name,
        name,
        success_probability=checks.get_success_probability(check_exit, evaluator),
        check_description=check_exit.check.skill or check_exit.check.trait,
        note=note,
    )


def _describe_state(member: Character, themes: tuple[str, ...], spared_name: str) -> str:
    parts = [
        _get_label(_INJURY_LABELS, member.injury),
        _get_label(_COMPOSURE_LABELS, member.composure),
    ]
    if not member.can_act:
        parts.append("cannot act")
    if feared_themes := [theme for theme in themes if member.get_trigger_depth(theme)]:
        parts.append(f"fears {format_list(feared_themes)}")
    if spared_name:
        parts.append(f"volunteers, to spare {spared_name}")
    return ", ".join(parts + symptoms.list_role_notes(member))


def _get_label(labels: tuple[tuple[float, str], ...], value: float) -> str:
    return next((label for limit, label in labels if value <= limit), labels[-1][1])
