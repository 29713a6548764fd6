"""Formats the output of `lychgate test`: failed expectations and scenario coverage."""

from collections.abc import Iterator, Sequence

from lychgate.scenario.graph import format_paragraph, list_scene_exits
from lychgate.scenario.model import InputExit, Scenario
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.playthroughs import menu_options
from lychgate.writer_tools.playthroughs.driver import PlaythroughDriver
from lychgate.writer_tools.playthroughs.forced_outcomes import ExpectationError

_MAX_LISTED_ITEMS = 12
_LINE_WIDTH = 100  # terminal cells
_INDENT = "  "
_MAX_ROUTE_LENGTH = 8


def format_failure(failure: ExpectationError, driver: PlaythroughDriver | None) -> Iterator[str]:
    if location := failure.location:
        line_number = location.document.get_line_number(location.path)
        yield f"  {location.document.path}:{line_number}"
        source_line = location.document.text.split("\n")[line_number - 1]
        yield f"    | {source_line.strip()[:200]}"
    yield f"    Expected: {failure.expected}"
    yield f"    But:      {failure.actual}"
    if not driver:
        return
    if route := driver.route[-_MAX_ROUTE_LENGTH:]:
        prefix = "… > " if len(driver.route) > len(route) else ""
        yield f"    Route:    {prefix}{' > '.join(route)}"
    if driver.menu and driver.awaits_input:
        yield f"    Asking:   {driver.menu.text}"
    available_options = [
        option for option in menu_options.list_choices(driver) if not option.unavailable_reason
    ]
    for index, option in enumerate(available_options):
        id_suffix = (
            f" (id {option.key})" if option.has_id and option.key != option.source_text else ""
        )
        yield f"    {'' if index else 'On offer:':9} {option.label}{id_suffix}"


def format_coverage(
    scenario: Scenario, drivers: Sequence[PlaythroughDriver], list_all: bool
) -> Iterator[str]:
    reached_scenes = {scene for driver in drivers for scene in driver.route}
    taken_choices = {choice for driver in drivers for choice in driver.taken_choices}
    scene_ids = [scene.id for scene in scenario.scenes.values() if not scene.owner_id]
    choices = [
        (scene.written_id, choice) for scene in scenario.scenes.values() for choice in scene.choices
    ]
    answers = dict.fromkeys(_iter_answer_descriptions(scenario))
    typed_answers = {
        _describe_answer(*answer) for driver in drivers for answer in driver.typed_answers
    }
    endings = [scene.id for scene in scenario.list_endings()]
    totals = {
        "scenes": len(scene_ids),
        "choices": len(choices),
        **({"answers": len(answers)} if answers else {}),
        "endings": len(endings),
    }
    uncovered = {
        "scenes": [scene for scene in scene_ids if scene not in reached_scenes],
        "choices": [
            f"{scene}: {quote_text(format_paragraph(choice.text))}"
            for scene, choice in choices
            if (scene, choice.key) not in taken_choices
        ],
        "answers": [answer for answer in answers if answer not in typed_answers],
        "endings": [scene for scene in endings if scene not in reached_scenes],
    }
    ratios = (
        f"{total - len(uncovered[kind]):,} of {total:,} {kind}" for kind, total in totals.items()
    )
    yield f"Covered: {', '.join(ratios)}."
    for kind, names in uncovered.items():
        listed = (
            names if list_all or len(names) <= _MAX_LISTED_ITEMS + 1 else names[:_MAX_LISTED_ITEMS]
        )
        if len(listed) < len(names):
            listed = [*listed, f"and {len(names) - len(listed):,} more (--all lists them)"]
        if listed and kind in ("choices", "answers"):
            yield from (f"{kind.title()} not covered:", *(f"  {name}" for name in listed))
        elif listed:
            line = f"{kind.title()} not covered: {', '.join(listed)}"
            yield from _wrap_line(line)


def _iter_answer_descriptions(scenario: Scenario) -> Iterator[str]:
    for scene in scenario.scenes.values():
        for scene_exit in list_scene_exits(scene):
            if isinstance(scene_exit, InputExit):
                for index in (*range(len(scene_exit.answers)), None):
                    yield _describe_answer(scene.written_id, scene_exit, index)


def _describe_answer(scene_id: str, input_exit: InputExit, answer_index: int | None) -> str:
    answer = "any other answer"
    if answer_index is not None:
        answer = quote_text(input_exit.answers[answer_index].phrases[0])
    return f"{scene_id}: {answer} to {quote_text(format_paragraph(input_exit.ask))}"


def _wrap_line(text: str) -> Iterator[str]:
    # Imported here because it imports Rich, which a fully covered scenario does not need.
    from lychgate.text_wrapping import find_line_ranges

    for start, end in find_line_ranges(text, _LINE_WIDTH, len(_INDENT)):
        yield (_INDENT if start else "") + text[start:end]
