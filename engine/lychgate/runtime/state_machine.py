"""A scenario as one flat state machine on `transitions`: a state for each scene."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from transitions import Machine

from lychgate.runtime.errors import NoTransitionError
from lychgate.scenario.expressions.nodes import Expression
from lychgate.scenario.model import ExitTarget, SceneExit

ConditionEvaluator = Callable[[Expression | None], bool]
JumpKind = Literal["draw", "return", "clock", "wipe", "fight"]

# Keeps scene ids such as "*" and "=" from being read as wildcards by `transitions`.
_STATE_PREFIX = "at "


class _SceneModel:
    """The machine's model. `state` names the current scene."""

    state: str


class SceneMachine:
    """Holds the current scene, and changes it by triggers.

    A transition is added when it is first needed, so start-up time does not depend on the scene
    count, and returns and clocks need no transition for each pair of scenes.
    Conditions are closures: `transitions` would import and run a string.
    """

    def __init__(self, start: str) -> None:
        self._model = _SceneModel()
        self._machine = Machine(self._model, initial=_STATE_PREFIX + start, auto_transitions=False)
        self._added_triggers: set[tuple[str, str]] = set()  # (source state, trigger)

    @property
    def current_scene(self) -> str:
        return self._model.state.removeprefix(_STATE_PREFIX)

    def restore_scene(self, scene_id: str) -> None:
        """Adopt the scene of a run that was started, loaded, undone or reloaded."""
        if self._model.state != _STATE_PREFIX + scene_id:
            self._machine.set_state(self._ensure_state(scene_id))

    def follow_exit(
        self,
        scene_exit: SceneExit,
        choice_key: str | None,
        kind: str,
        evaluate_condition: ConditionEvaluator,
        answer_index: int | None = None,
    ) -> None:
        """Move to the first target of `scene_exit` that has this `kind` and a true condition.

        `answer_index` selects among the answers of an `InputExit`.
        """
        result = kind if answer_index is None else f"{kind} {answer_index}"
        trigger = f"scene {result}" if choice_key is None else f"choice {result} {choice_key}"
        if (self._model.state, trigger) not in self._added_triggers:
            targets = scene_exit.get_targets()
            if answer_index is not None:
                targets = [targets[answer_index]]
            self._add_transitions(trigger, (target for target in targets if target.kind == kind))
        self._fire_trigger(trigger, evaluate_condition)

    def jump_to_scene(self, kind: JumpKind, scene_id: str) -> None:
        """Move to a scene that the run's state selects: by a pool, the call stack or an event."""
        trigger = f"{kind} to {scene_id}"
        if (self._model.state, trigger) not in self._added_triggers:
            self._add_transitions(trigger, [ExitTarget("goto", scene_id)])
        self._fire_trigger(trigger)

    def _fire_trigger(self, trigger: str, *arguments: ConditionEvaluator) -> None:
        event = self._machine.events.get(trigger)
        is_defined = event is not None and self._model.state in event.transitions
        if not (event and is_defined and event.trigger(self._model, *arguments)):
            raise NoTransitionError(f'scene "{self.current_scene}" has no target for "{trigger}"')

    def _add_transitions(self, trigger: str, targets: Iterable[ExitTarget]) -> None:
        source = self._model.state
        self._added_triggers.add((source, trigger))
        for target in targets:
            guard = partial(_evaluate_guard, target.condition) if target.condition else None
            self._machine.add_transition(trigger, source, self._ensure_state(target.scene), guard)

    def _ensure_state(self, scene_id: str) -> str:
        state = _STATE_PREFIX + scene_id
        if state not in self._machine.states:
            self._machine.add_state(state)
        return state


def _evaluate_guard(condition: Expression | None, evaluate_condition: ConditionEvaluator) -> bool:
    return evaluate_condition(condition)
