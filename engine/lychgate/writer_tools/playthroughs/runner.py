"""Runs one playthrough with one party, and returns the first expectation that fails.

Used by `lychgate test`, and by recording to verify a candidate playthrough.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lychgate.party.campaign_progress import CampaignProgress
from lychgate.party.file_triggers import build_trigger_fields
from lychgate.party.model import DepartedMember, Party
from lychgate.rules.character import Character
from lychgate.runtime.interpreter import create_run, get_current_choice
from lychgate.runtime.state import GameState, ScenarioRuntimeError
from lychgate.runtime.typed_input import find_answer_index
from lychgate.scenario.expressions.nodes import Constant, Expression, list_leaves
from lychgate.scenario.graph import format_expression
from lychgate.scenario.model import InputExit, Scenario
from lychgate.text_format import format_list, suggest_closest_match
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.playthroughs import menu_options, option_matching
from lychgate.writer_tools.playthroughs.driver import PlaythroughDriver
from lychgate.writer_tools.playthroughs.file_schema import PlaythroughSchema, to_list
from lychgate.writer_tools.playthroughs.forced_outcomes import ExpectationError, ForcedOutcomes
from lychgate.writer_tools.playthroughs.loader import CompiledStep, Playthrough, Turn
from lychgate.writer_tools.playthroughs.scripted_context import match_member_name

_UNUSED_OUTCOME_CAUSES = {
    "test": "no test was left to force",
    "fight": "no fight was left to force",
    "action": "no fight with that action was going on",
    "draw": "no draw was left to force",
    "table": "that table was not rolled on so often",
    "roll": "no roll(...) was left to force",
    "dice": "no die was left to roll",
    "pick": "no such pick was left to make",
    "balk": "no one who could be left behind balked",
    "confront": "no trigger was left to face down",
}
_MAX_EXCERPT_LENGTH = 300


class PlaythroughResult(NamedTuple):
    driver: PlaythroughDriver
    failure: ExpectationError | None


def run_playthrough(
    playthrough: Playthrough, scenario: Scenario, party: Party
) -> PlaythroughResult:
    state = create_initial_state(playthrough.definition, scenario, party)
    driver = PlaythroughDriver(scenario, state)
    return PlaythroughResult(driver, run_turns(playthrough, driver))


def run_turns(playthrough: Playthrough, driver: PlaythroughDriver) -> ExpectationError | None:
    definition, location = playthrough.definition, playthrough.location
    try:
        _assign_roles(driver, definition, location)
        _assign_triggers(driver, definition, location)
        for turn in playthrough.turns:
            location = turn[0].location if turn else location
            _run_turn(
                driver,
                turn,
                ForcedOutcomes(
                    rolls_unforced=definition.seed is not None, horror_mode=definition.horrors
                ),
            )
    except ExpectationError as failure:
        return failure
    except ScenarioRuntimeError as error:
        return ExpectationError(location, "the story to go on", str(error))
    return None


def create_initial_state(
    definition: PlaythroughSchema, scenario: Scenario, party: Party
) -> GameState:
    party, run = party.copy_for_new_run(), create_run(scenario, definition.from_ or "", party.items)
    party.campaign = None
    if position := definition.campaign:
        party.campaign = CampaignProgress(position.night, position.nights, dict(position.played))
    party.endings |= {name: list(to_list(scenes)) for name, scenes in definition.ended.items()}
    party.departed += [DepartedMember(name, "they", "dead") for name in definition.buried]
    run.variables |= definition.vars
    for scenario_id, values in definition.recall.items():
        party.kept.setdefault(scenario_id, {}).update(values)
    items = definition.items
    for item_id, count in (items if isinstance(items, dict) else dict.fromkeys(items, 1)).items():
        run.set_item_count(item_id, count)
    run.clocks = dict(definition.clocks)
    run.clock_event_progress = dict(definition.clocks)
    return GameState(definition.seed or 0, party, run)


def _assign_roles(
    driver: PlaythroughDriver, definition: PlaythroughSchema, location: SourceLocation
) -> None:
    for role, name in definition.roles.items():
        member = _require_member(driver, name, location / "roles" / role, f"{name} to be {role}")
        driver.state.run.roles[role] = member.name


def _assign_triggers(
    driver: PlaythroughDriver, definition: PlaythroughSchema, location: SourceLocation
) -> None:
    for name, entries in definition.triggers.items():
        expected = f"to give {name} triggers"
        member = _require_member(driver, name, location / "triggers" / name, expected)
        for field_name, values in build_trigger_fields(entries).items():
            getattr(member, field_name).update(values)


def _require_member(
    driver: PlaythroughDriver, query: str, location: SourceLocation, expected: str
) -> Character:
    party = driver.state.party
    names = [member.name for member in party.members]
    if member := party.find_member(match_member_name(query, names)):
        return member
    raise ExpectationError(location, expected, f"the party is {format_list(names)}")


def _run_turn(driver: PlaythroughDriver, turn: Turn, forced_outcomes: ForcedOutcomes) -> None:
    for step in turn:
        forced_outcomes.add_step(step.definition, step.location)
    driver.advance_to_menu(forced_outcomes, _resolve_input(driver, turn[0]) if turn else None)
    for kind, forced in driver.forced_outcomes.iter_unused():
        actual = f"{_UNUSED_OUTCOME_CAUSES[kind.split()[0]]} before the next menu or the ending"
        raise ExpectationError(forced.location, f"to use {kind} = {forced.value}", actual)
    _check_unused_answer(driver)
    for step in turn:
        for check in (_check_scene, _check_conditions, _check_triggers, _check_text, _check_menu):
            for key, expected, actual in check(driver, step):
                raise ExpectationError(step.location / key, expected, actual)


def _check_unused_answer(driver: PlaythroughDriver) -> None:
    """Fail if an unused `answer` matches the current `input`: the writer meant `type`."""
    forced = driver.forced_outcomes.peek_outcome("answer")
    if not (forced and driver.awaits_input):
        return
    input_exit = (get_current_choice(driver.state.run, driver.scene) or driver.scene).exit
    text = str(forced.value)
    if isinstance(input_exit, InputExit) and find_answer_index(input_exit, text) is not None:
        actual = f"the story asks for a typed answer here. Use {{ type = {quote_text(text)} }}."
        raise ExpectationError(forced.location, "a question from the rules to answer", actual)


def _resolve_input(driver: PlaythroughDriver, step: CompiledStep) -> str | None:
    """Return the choice key or the text that `step` gives to the current prompt."""
    query, text = step.definition.choose, step.definition.type_
    if query:
        return _resolve_choice_key(driver, query, step.location)
    if text is not None and not driver.awaits_input:
        actual = "the story offers a menu here" if driver.menu else "the run has already ended"
        raise ExpectationError(step.location, f"to type {quote_text(text)}", actual)
    return text


def _resolve_choice_key(driver: PlaythroughDriver, query: str, location: SourceLocation) -> str:
    matches = option_matching.find_matching_options(query, menu_options.list_choices(driver))
    if not matches:
        matches = option_matching.find_matching_options(
            query, menu_options.list_party_actions(driver)
        )
    if len(matches) == 1 and not matches[0].unavailable_reason:
        return matches[0].key
    raise ExpectationError(
        location, f"to choose {quote_text(query)}", _explain_choice_mismatch(driver, query, matches)
    )


def _explain_choice_mismatch(
    driver: PlaythroughDriver, query: str, matches: list[option_matching.MenuOption]
) -> str:
    if not driver.menu:
        return "the run has already ended"
    if driver.awaits_input:
        return 'the story asks for a typed answer here. Use { type = "..." }.'
    if not matches:
        candidates = [
            text
            for option in menu_options.list_choices(driver)
            for text in (option.label, option.key if option.has_id else option.source_text)
        ]
        suggestion = suggest_closest_match(query, candidates)
        cause = "no choice here has those words, or that id"
        if query.strip().isdecimal():
            suggestion = "Give some of its words, not its number."
        return f"{cause}. {suggestion}" if suggestion else cause
    if reason := matches[0].unavailable_reason:
        return f"{quote_text(matches[0].label)} is not on offer, because {reason}"
    labels = format_list([quote_text(option.label) for option in matches])
    return f"those words fit {labels}. Give more of one."


# (step key, expected, actual) for each failed expectation.
Mismatches = Iterator[tuple[str, str, str]]


def _check_scene(driver: PlaythroughDriver, step: CompiledStep) -> Mismatches:
    current_scene, ending = driver.scene.written_id, driver.state.run.ending
    for scene in to_list(step.definition.scene):
        if scene not in (current_scene, *driver.turn_route):
            yield (
                "scene",
                f"to reach {quote_text(scene)}",
                f"play is at {quote_text(current_scene)}",
            )
    if expected_ending := step.definition.ending:
        expected = f"the ending {quote_text(expected_ending)}"
        if not ending:
            yield (
                "ending",
                expected,
                f"the run has not ended: it waits at {quote_text(current_scene)}",
            )
        elif expected_ending != current_scene and (
            expected_ending != ending.outcome or expected_ending in driver.scenario.scenes
        ):
            yield "ending", expected, f"it ended at {quote_text(current_scene)} ({ending.outcome})"


def _check_conditions(driver: PlaythroughDriver, step: CompiledStep) -> Mismatches:
    for source, condition in step.conditions:
        if not driver.evaluator.evaluate_condition(condition):
            values = (_describe_value(driver, leaf) for leaf in list_leaves(condition))
            yield "expect", source, format_list(list(dict.fromkeys(values))) or "it is false"


def _check_triggers(driver: PlaythroughDriver, step: CompiledStep) -> Mismatches:
    for name, depths in step.definition.triggers.items():
        member = _require_member(driver, name, step.location / "triggers", f"{name}'s triggers")
        for theme, depth in depths.items():
            if (actual_depth := member.get_trigger_depth(theme)) != depth:
                expected = f"{member.name} to have {theme} at depth {depth}"
                yield "triggers", expected, f"it is at depth {actual_depth}"


def _describe_value(driver: PlaythroughDriver, leaf: Expression) -> str:
    value = Constant(driver.evaluator.evaluate_expression(leaf))
    return f"{format_expression(leaf)} is {format_expression(value)}"


def _check_text(driver: PlaythroughDriver, step: CompiledStep) -> Mismatches:
    entry_texts = [entry.text for entry in driver.journal if entry.kind != "choice"]
    text = " ".join(" ".join(entry_texts).split())
    for query in to_list(step.definition.shown):
        if option_matching.normalize_text(query) not in option_matching.normalize_text(text):
            excerpt = text if len(text) <= _MAX_EXCERPT_LENGTH else f"{text[:_MAX_EXCERPT_LENGTH]}…"
            yield "shown", f"to read {quote_text(query)}", f'the text was "{excerpt}"'
    for query in to_list(step.definition.not_shown):
        if option_matching.normalize_text(query) in option_matching.normalize_text(text):
            yield "not_shown", f"not to read {quote_text(query)}", "it was shown"


def _check_menu(driver: PlaythroughDriver, step: CompiledStep) -> Mismatches:
    for key in ("offered", "not_offered"):
        for query in to_list(getattr(step.definition, key)):
            matches = option_matching.find_matching_options(
                query, menu_options.list_choices(driver)
            )
            negation = "not " if key == "not_offered" else ""
            expected = f"{quote_text(query)} {negation}to be on offer"
            if not matches or (key == "offered" and matches[0].unavailable_reason):
                yield key, expected, _explain_choice_mismatch(driver, query, matches)
            elif key == "not_offered" and not matches[0].unavailable_reason:
                yield key, expected, f"{quote_text(matches[0].label)} is on offer"
