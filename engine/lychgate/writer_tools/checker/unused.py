"""Checker passes for unused declarations, variables never set, items never given,
choices with no effect and misspelt skills.
"""

from collections.abc import Iterable, Iterator

from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.rules.types import SKILLS, TRAITS
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import Constant, MemberQuery, Variable
from lychgate.scenario.graph import format_expression, format_paragraph
from lychgate.text_format import format_suggestion
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext


def find_unused_variables(context: CheckContext) -> None:
    set_steps = context.find_steps(model.SetStep)
    assigned_names = {step.variable for step, _ in set_steps} | context.input_variables
    assigned_by_path = {
        (location.document, location.path): step.variable for step, location in set_steps
    }
    read_names = set(context.scenario.kept_variables)
    for leaf, location, _ in context.expression_leaves:
        if isinstance(leaf, Variable) and leaf.name not in read_names:
            # A variable's own `set`, as in `x += 1`, does not count as reading it.
            is_set = location.path[-1] == "set"
            if (
                not is_set
                or assigned_by_path.get((location.document, location.path[:-1])) != leaf.name
            ):
                read_names.add(leaf.name)
    for name, value in context.scenario.variables.items():
        location = context.compilation.symbols.locations["variable"][name]
        if name in context.unresolved_names:
            continue
        if name not in read_names:
            location.report_diagnostic(
                diagnostics.UNUSED_VARIABLE, at_key=True, name=quote_text(name)
            )
        elif name not in assigned_names:
            formatted_value = format_expression(Constant(value))
            location.report_diagnostic(
                diagnostics.NEVER_SET, at_key=True, name=quote_text(name), value=formatted_value
            )


def find_unused_declarations(context: CheckContext) -> None:
    fights = [fight for _, _, fight in context.find_exits(model.FightExit)]
    horror_ids = [step.horror.id for step, _ in context.find_steps(model.HorrorStep)]
    horror_ids += [horror.id for fight in fights for _, horror in fight.strikes]
    foes = context.compilation.foes.values()
    horror_ids += [foe.horror.id for foe in foes if foe.horror]
    clock_ids = [step.clock for step, _ in context.find_steps(model.TickStep)]
    clock_ids += [clock.id for clock in context.scenario.clocks.values() if clock.runs]
    _report_unused(context, "horror", "fires", horror_ids)
    _report_unused(context, "foe", "fights", (foe.id for fight in fights for foe, _ in fight.foes))
    _report_unused(context, "clock", "ticks", clock_ids)
    table_ids = (step.table for step, _ in context.find_steps(model.TableStep))
    _report_unused(context, "table", "rolls on", table_ids)
    if context.compilation.symbols.locations["snippet"]:
        _report_unused(context, "snippet", "uses", _iter_used_snippet_ids(context))
    _find_ungiven_items(context)


def _iter_used_snippet_ids(context: CheckContext) -> Iterator[str]:
    """Search the TOML data, because the compiler inlines each `use`."""
    pending: list[object] = [document.data for document in context.compilation.documents]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            if isinstance(value.get("use"), str):
                yield value["use"]
            pending += value.values()
        elif isinstance(value, list):
            pending += value


def _report_unused(context: CheckContext, kind: str, verb: str, used_ids: Iterable[str]) -> None:
    locations = context.compilation.symbols.locations[kind]
    for name in locations.keys() - set(used_ids) - context.unresolved_names:
        locations[name].report_diagnostic(
            diagnostics.UNUSED, verb=verb, kind=kind, name=quote_text(name)
        )


def _find_ungiven_items(context: CheckContext) -> None:
    given_items = {step.item for step, _ in context.find_steps(model.GiveStep)}
    # An earlier run may have given these. `check_campaign` looks for the part that does.
    given_items |= {item.id for item in context.scenario.items.values() if item.is_carried}
    item_references = [
        (step.item, location / "take") for step, location in context.find_steps(model.TakeStep)
    ]
    item_references += [
        (leaf.arguments[0], location)
        for leaf, location in context.list_story_queries("has", "count")
    ]
    keep_location = context.compilation.metadata_location / "keep"
    item_references += [(item, keep_location) for item in context.scenario.kept_items]
    symbols = context.compilation.symbols
    declarations = symbols.locations["item"]
    for item, location in item_references:
        if item not in given_items and item not in context.unresolved_names:
            similar = symbols.find_similar_name("item", item, given_items)
            fix = format_suggestion(similar)
            if similar and item in declarations and similar not in declarations:
                fix = _format_give_fix(similar, item)
            location.report_diagnostic(
                diagnostics.NEVER_GIVEN, near=item, name=quote_text(item), fix=fix
            )
    # An ungiven item that is referenced has been reported above.
    undeclared_items = sorted(given_items - declarations.keys())
    used_items = given_items | {item for item, _ in item_references} | context.unresolved_names
    for item, location in declarations.items():
        if item not in used_items:
            similar = symbols.find_similar_name("given item", item, undeclared_items)
            fix = similar and _format_give_fix(similar, item)
            location.report_diagnostic(
                diagnostics.UNUSED, verb="gives", kind="item", name=quote_text(item), fix=fix
            )


def _format_give_fix(given_item: str, declared_item: str) -> str:
    return f"A step gives {quote_text(given_item)}. Did you mean {quote_text(declared_item)} there?"


def find_no_op_choices(context: CheckContext) -> None:
    """Report choices with no effect, unless a running clock makes every choice advance time."""
    if any(clock.runs for clock in context.scenario.clocks.values()):
        return
    # A [[choice.choice]] header detaches nested choices from a parent that cannot be identified.
    if any(("choice",) in document.error_paths for document in context.compilation.documents):
        return
    queried_choices = {leaf.arguments for leaf, _ in context.list_story_queries("chosen")}
    for name, scene in context.scenes.items():
        for choice in scene.choices:
            if choice.exit or choice.steps or choice.reply or choice.once or choice.locked:
                continue
            if (name, choice.key) in queried_choices:
                continue
            location = context.get_choice_location(scene, choice.key)
            is_reported = (
                name in context.scenes_with_unknown_exits
                or ("loop", name) in context.reported_findings
            )
            if not is_reported and not location.document.has_errors_within(location.path):
                (location / "text").report_diagnostic(
                    diagnostics.NO_OP_CHOICE, name=quote_text(format_paragraph(choice.text))
                )


def find_misspelt_skills(context: CheckContext) -> None:
    """Report near matches of standard skills. A scenario's own party may define any skill."""
    if set(context.scenario.parties.values()) - set(list_bundled_party_ids()):
        return
    standard_skills = (*SKILLS, "fighting", "shooting")
    uses = [
        (scene_exit.check.skill, context.locate_exit(scene, choice_key, "test") / "skill")
        for scene, choice_key, scene_exit in context.find_exits(model.CheckExit)
        if scene_exit.check.skill
    ]
    uses += [
        (leaf.arguments[0], location)
        for leaf, location, _ in context.expression_leaves
        if type(leaf) is MemberQuery and leaf.name == "skilled"
    ]
    uses += [
        (leaf.arguments[0], location)
        for leaf, location in context.list_story_queries("party.skilled")
    ]
    for skill, location in uses:
        if skill in standard_skills:
            continue
        suggestion = context.compilation.symbols.find_similar_name("skill", skill, standard_skills)
        is_near = suggestion[:2] == skill[:2] and abs(len(suggestion) - len(skill)) < 2
        fix = format_suggestion(suggestion) if is_near else ""
        if skill in TRAITS:
            fix = f"That is a trait. Use a test's trait, or leader.trait({skill!r})."
        if fix:
            location.report_diagnostic(
                diagnostics.UNKNOWN_SKILL,
                near=skill,
                name=quote_text(skill),
                fix=fix,
            )
