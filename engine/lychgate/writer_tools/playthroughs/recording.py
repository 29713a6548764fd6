"""Converts the answers logged in a game into a playthrough that reproduces its route.

It replays the game to log each outcome, then drops the seed, dice and answers if the route does
not depend on them. `Recorder` writes the result.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from lychgate.errors import LychgateError
from lychgate.party.model import Party
from lychgate.runtime.interactive_context import LoggedAnswer
from lychgate.runtime.journal import AUTO_ROLL_ANSWER, INPUT_PROMPT_KIND
from lychgate.runtime.state import ScenarioRuntimeError
from lychgate.runtime.typed_input import sanitize_input
from lychgate.scenario.graph import format_paragraph
from lychgate.scenario.model import Choice, Scenario
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.playthroughs import menu_options, option_matching
from lychgate.writer_tools.playthroughs.driver import PlaythroughDriver
from lychgate.writer_tools.playthroughs.file_schema import (
    PlaythroughSchema,
    PlaythroughStepSchema,
    to_list,
)
from lychgate.writer_tools.playthroughs.forced_outcomes import ExpectationError, ForcedOutcomes
from lychgate.writer_tools.playthroughs.loader import CompiledStep, Playthrough, group_into_turns
from lychgate.writer_tools.playthroughs.runner import create_initial_state, run_playthrough

_PLACEHOLDER_LOCATION = SourceLocation(TomlDocument(Path(), ""))


class Recording(NamedTuple):
    definition: PlaythroughSchema
    dropped_choice_count: int  # choices invalidated by a scenario edit during play
    divergent_choice_count: int = 0  # choices that the substitute party cannot reproduce


def convert_answers_to_steps(answers: Iterable[LoggedAnswer]) -> list[PlaythroughStepSchema]:
    """Return an initial step and one step for each choice, holding the answers that follow it."""
    steps = [PlaythroughStepSchema()]
    for _, kind, answer in answers:
        step = steps[-1]
        if kind == "choice":
            steps.append(PlaythroughStepSchema(choose=answer))
        elif kind == INPUT_PROMPT_KIND:
            steps.append(PlaythroughStepSchema(type_=sanitize_input(answer)))
        elif kind == "die":
            to_list(step.dice).append("any" if answer == AUTO_ROLL_ANSWER else int(answer))
        else:
            to_list(step.pick if kind == "pick" else step.answer).append(answer)
    return steps


def build_recording(
    original: PlaythroughSchema,
    scenario: Scenario,
    party: Party,
    other_parties: Sequence[Party],
    substitute_party: Party | None = None,
) -> Recording:
    """Return the least constrained playthrough that reproduces the route of `original`.

    `original` holds the seed and the logged steps. A playthrough that also passes with
    `other_parties` is preferred. If `party` is from a save, the playthrough is written for
    `substitute_party`, and states the history of `party`.
    """
    driver = PlaythroughDriver(scenario, create_initial_state(original, scenario, party))
    driver.state.run.roles |= original.roles
    history = _get_history(driver.state.party) if substitute_party else {}
    steps, route_lengths = [], [0]
    recalled_values: dict[str, dict[str, Any]] = {}
    for step in _replay_steps(driver, original.steps):
        steps.append(step)
        route_lengths.append(len(driver.route))
        for kind, value in driver.outcome_log:
            if kind == "recall":
                recalled_values.setdefault(value[0], {})[value[1]] = value[2]
    original = structs.replace(original, recall=recalled_values, **history)
    dropped_count = len(original.steps) - max(1, len(steps))
    party = substitute_party or party
    own_rules = None if original.party else party.rules
    no_triggers: dict[str, Any] = {"balk": [], "confront": []}
    variants: list[dict[str, Any]] = [{"horrors": None, **no_triggers}, {"horrors": None}, {}]
    if substitute_party:
        variants.append({"pick": [], **no_triggers})  # it may have other members and triggers

    def simplify_prefix(step_count: int) -> PlaythroughSchema | None:
        route = driver.route[: route_lengths[step_count]]
        name = _build_name(scenario, steps[:step_count], route)
        definition = structs.replace(original, name=name, steps=list(steps[:step_count]))
        if other_parties and (
            portable := _simplify_playthrough(
                definition, scenario, [party, *other_parties], route, variants
            )
        ):
            return portable
        definition = structs.replace(definition, rules=own_rules)
        if simplified := _simplify_playthrough(definition, scenario, [party], route, variants):
            return simplified
        if substitute_party:
            return None
        definition.steps = [structs.replace(step, horrors=None, action=[]) for step in steps]
        return definition

    if definition := simplify_prefix(len(steps)):
        return Recording(definition, dropped_count)
    # Binary search for the longest prefix that `substitute_party` reproduces.
    step_count = bisect_left(
        range(1, len(steps)), True, key=lambda count: not simplify_prefix(count)
    )
    if not step_count or not (definition := simplify_prefix(step_count)):
        raise LychgateError(
            f"Nothing was recorded: the opening depends on the members of the save's party, "
            f"and goes differently for {party.name}."
        )
    return Recording(definition, dropped_count, len(steps) - step_count)


def _get_history(party: Party) -> dict[str, Any]:
    return {
        "ended": {name: _unwrap_single(list(scenes)) for name, scenes in party.endings.items()},
        "buried": [member.name for member in party.list_buried()],
    }


def _build_name(scenario: Scenario, steps: list[PlaythroughStepSchema], route: list[str]) -> str:
    if not route:
        return "As far as the start"
    scene = scenario.get_scene(steps[-1].ending or route[-1])
    return f"{'Ending at' if steps[-1].ending else 'As far as'} {scene.title or scene.id}"


def _simplify_playthrough(
    original: PlaythroughSchema,
    scenario: Scenario,
    parties: Sequence[Party],
    route: list[str],
    variants: list[dict[str, Any]],
) -> PlaythroughSchema | None:
    """Drop the seed, dice and answers, and apply each of `variants` to the steps in turn.

    Return the first result with which all `parties` follow `route`.
    """
    for overrides in variants:
        steps = [
            structs.replace(step, dice=[], answer=[], **overrides)
            for step in original.steps
            if isinstance(step, PlaythroughStepSchema)
        ]
        definition = structs.replace(original, seed=None, steps=steps)
        turns = group_into_turns([CompiledStep(step, _PLACEHOLDER_LOCATION, []) for step in steps])
        playthrough = Playthrough(definition, _PLACEHOLDER_LOCATION, [], turns)
        results = (run_playthrough(playthrough, scenario, party) for party in parties)
        if all(not failure and driver.route == route for driver, failure in results):
            return definition
    return None


def _replay_steps(
    driver: PlaythroughDriver, steps: Sequence[Any]
) -> Iterator[PlaythroughStepSchema]:
    """Yield each step with its outcomes, stopping at the first that the scenario rejects."""
    for step in steps:
        player_input = step.player_input
        if player_input is not None and not (
            driver.menu
            and driver.awaits_input == (step.type_ is not None)
            and driver.menu.accepts_answer(player_input)
        ):
            return
        query = step.choose and _get_choice_query(driver, step.choose)
        forced_outcomes = ForcedOutcomes(rolls_unforced=True)
        forced_outcomes.add_step(step, _PLACEHOLDER_LOCATION)
        try:
            driver.advance_to_menu(forced_outcomes, player_input)
        except (ExpectationError, ScenarioRuntimeError):
            return
        yield structs.replace(_build_recorded_step(driver), choose=query, type_=step.type_)


def _get_choice_query(driver: PlaythroughDriver, key: str) -> str:
    """Return `key`, or the text of a nested choice with no id, whose key may be generated."""
    options = menu_options.list_choices(driver) if driver.scene.owner_id else []
    for option in options:
        if option.key == key and not option.has_id:
            matches = option_matching.find_matching_options(option.source_text, options)
            return option.source_text if matches == [option] else key
    return key


def _get_action_query(action: Choice) -> str:
    return action.key if action.has_id else format_paragraph(action.text)


def _build_recorded_step(driver: PlaythroughDriver) -> PlaythroughStepSchema:
    outcomes: defaultdict[str, list[Any]] = defaultdict(list)
    for kind, value in driver.outcome_log:
        outcomes[kind].append(value)
    forced = {
        kind: _unwrap_single(outcomes[kind])
        for kind in ("pick", "test", "fight", "draw", "roll", "balk", "confront")
    }
    table_kinds = (kind for kind in list(outcomes) if kind.startswith("table "))
    return PlaythroughStepSchema(
        table={kind.removeprefix("table "): _unwrap_single(outcomes[kind]) for kind in table_kinds},
        horrors="failed" if outcomes["horrors"] else None,
        action=_unwrap_single([_get_action_query(taken.action) for taken in outcomes["action"]]),
        dice=outcomes["dice"],
        answer=_unwrap_single(outcomes["answer"]) if outcomes["non_default_answer"] else [],
        scene=driver.scene.written_id if driver.menu and driver.turn_route else [],
        ending=None if driver.menu else driver.scene.id,
        **forced,
    )


def _unwrap_single(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values
