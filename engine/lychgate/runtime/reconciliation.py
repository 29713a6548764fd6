"""Adapts a saved `RunState` to a scenario that has been edited since, on load and hot reload."""

from collections.abc import Iterator

from lychgate.runtime import steps
from lychgate.runtime.interpreter import get_current_choice
from lychgate.runtime.state import RunState
from lychgate.scenario.expressions.nodes import Constant, Value
from lychgate.scenario.graph import format_expression
from lychgate.scenario.model import (
    DEFAULT_WIPE_SCENE,
    GENERATED_ID_SEPARATOR,
    FightExit,
    Scenario,
    Scene,
)
from lychgate.toml_document.diagnostic import quote_text


def reconcile_run(run: RunState, scenario: Scenario) -> list[str]:
    """Mutate `run` so that it is valid for `scenario`. Return notices for the player."""
    run.scenario, run.source, run.title = scenario.id, scenario.source, scenario.title
    return [
        *_reconcile_variables(run, scenario),
        *_describe_unknown_keys(run, scenario),
        *_reconcile_position(run, scenario),
    ]


def format_value(value: Value) -> str:
    return format_expression(Constant(value))


def _reconcile_variables(run: RunState, scenario: Scenario) -> list[str]:
    """Move values between `variables` and `retained_variables`, so that none is discarded."""
    saved, retained = run.variables, run.retained_variables
    run.variables, run.retained_variables = dict(scenario.variables), {}
    notices = []
    for name in {**saved, **retained}:
        values = [saved[name]] if name in saved else []
        values_by_type = {type(value): value for value in [*values, *retained.get(name, ())]}
        default = scenario.variables.get(name)
        if default is not None and type(default) in values_by_type:
            run.variables[name] = values_by_type.pop(type(default))
        if values_by_type:
            run.retained_variables[name] = list(values_by_type.values())
        if name in saved and type(saved[name]) is not type(default):
            cause = "is not in the scenario"
            if default is not None:
                new_value = format_value(run.variables[name])
                cause = f"is of another type in the scenario, so it is now {new_value}"
            notices.append(
                f'The variable "{name}" {cause}. Its saved value, {format_value(saved[name])}, '
                "is kept, and is restored if the edit is undone."
            )
    return notices


def _describe_unknown_keys(run: RunState, scenario: Scenario) -> Iterator[str]:
    """Report the clocks and taken choices that `run` keeps and `scenario` does not declare."""
    for clock_id, count in run.clocks.items():
        if clock_id not in scenario.clocks:
            yield f"The clock {quote_text(clock_id)} is gone. Its count of {count} is kept."
    declared_keys = {
        (scene.written_id, choice.key)
        for scene in scenario.scenes.values()
        if scene.written_id in run.taken_choices
        for choice in scene.choices
    }
    for scene_id, keys in run.taken_choices.items():
        if scene_id in scenario.scenes:
            notices = (_describe_removed_choice(scene_id, key, declared_keys) for key in keys)
            yield from sorted(set(filter(None, notices)))


def _describe_removed_choice(scene_id: str, key: str, declared_keys: set[tuple[str, str]]) -> str:
    """Name the outermost choice on the path of `key` that is not declared, if there is one."""
    if (scene_id, key) in declared_keys:
        return ""
    parts = key.split(GENERATED_ID_SEPARATOR)
    name = next(
        part
        for depth, part in enumerate(parts, 1)
        if (scene_id, GENERATED_ID_SEPARATOR.join(parts[:depth])) not in declared_keys
    )
    return (
        f"The choice {quote_text(name)} in {quote_text(scene_id)} was taken, and is gone. "
        "A `once` choice that has been reworded, or is under one that has, will be offered "
        "again, unless the reworded choice's `id` is the old text."
    )


def _reconcile_position(run: RunState, scenario: Scenario) -> list[str]:
    """Repair the scene, call stack, choice, step index and fight of `run`."""
    if run.phase == "ended":
        return []
    if run.scene not in scenario.scenes and run.scene != DEFAULT_WIPE_SCENE.id:
        if owner := scenario.scenes.get(run.written_scene):
            reason = f'The part of "{owner.id}" that play had reached is no longer in the scenario.'
        else:
            reason = f'The scene "{run.written_scene}" is no longer in the scenario.'
        return [_rewind_to_menu(run, scenario, reason, owner)]
    for index, scene_id in enumerate(run.call_stack):
        if scene_id not in scenario.scenes:
            del run.call_stack[index:]
            written_id = run.get_written_id(scene_id)
            owner = scenario.scenes.get(written_id)
            run.visits.pop(run.written_scene, None)
            if owner:
                reason = f'The part of "{written_id}" that this passage returns to is gone.'
            else:
                reason = f'The scene "{written_id}", which this passage returns to, is gone.'
            return [_rewind_to_menu(run, scenario, reason, owner)]

    scene = scenario.get_scene(run.scene)
    choice = get_current_choice(run, scene)
    if run.choice is not None and not choice:
        run.choice, run.phase, run.combat = None, "exit", None
    elif run.phase == "steps":
        labels = [*map(steps.get_step_label, (choice or scene).steps), ""]
        indexes = [index for index, label in enumerate(labels) if label == run.step_label]
        run.step_index = min(
            indexes, key=lambda index: abs(index - run.step_index), default=run.step_index
        )
    elif run.phase == "fight":
        fight = (choice or scene).exit
        foe_ids = {foe.foe_id for foe in run.combat.foes} if run.combat else set()
        if not isinstance(fight, FightExit) or foe_ids - {foe.id for foe, _ in fight.foes}:
            run.phase, run.combat = "exit", None
            return ["The fight has been changed, so it starts afresh."]
    return []


def _rewind_to_menu(run: RunState, scenario: Scenario, reason: str, owner: Scene | None) -> str:
    """Move to the menu of `owner`, or else the latest visited one, without rerunning its steps."""
    visited_scenes = [owner] if owner else []
    visited_scenes += [
        scenario.scenes[scene_id]
        for scene_id in reversed(run.visits)
        if scene_id in scenario.scenes
    ]
    scene = next(
        (scene for scene in visited_scenes if scene.choices), next(iter(visited_scenes), None)
    )
    run.choice = run.combat = None
    if not scene:
        run.scene, run.phase = scenario.start, "enter"
        return f"{reason} Play goes on from the beginning, with the party as it is."
    run.scene, run.phase, run.encounter = scene.id, "exit", scene.encounter
    _reopen_choice(run, scene)
    return f'{reason} Play goes on from "{scene.title or scene.id}", with the party as it is.'


def _reopen_choice(run: RunState, scene: Scene) -> None:
    """Reopen the `once` choice that left the menu of `scene`, which may have no other way on."""
    taken_keys = run.taken_choices.get(scene.id, [])
    once_keys = {choice.key for choice in scene.choices if choice.once}.intersection(taken_keys)
    key = next((key for key in reversed(taken_keys) if key in once_keys), None)
    is_exhausted = len(once_keys) == len(scene.choices)
    if key is not None and (run.last_choice == (scene.id, key) or is_exhausted):
        taken_keys.remove(key)
