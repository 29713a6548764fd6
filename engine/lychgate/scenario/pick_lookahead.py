"""Finds the check that a picked role goes on to roll, so that the prompt can show its odds."""

from itertools import dropwhile

from lychgate.scenario import model
from lychgate.scenario.model import CheckExit, Choice, PickStep, Scenario, Scene, iter_steps

_MAX_SCENE_COUNT = 8  # followed after the pick's own


def find_role_check(pick: PickStep, owner: Scene | Choice, scenario: Scenario) -> CheckExit | None:
    """Return the next check if `pick.role` rolls it, and no menu or branch comes before it.

    `owner` is the scene or choice being executed. Return None if `pick` is not one of its steps,
    or if the check's modifier cannot be known yet.
    """
    steps = list(dropwhile(lambda step: step is not pick, iter_steps(owner.steps)))
    if not steps:
        return None
    later_steps, scene_exit = steps[1:], owner.exit
    for _ in range(_MAX_SCENE_COUNT):
        match scene_exit:
            case model.GotoExit((model.Branch(scene_id),)) | model.CallExit(scene_id):
                scene = scenario.scenes[scene_id]
                later_steps += iter_steps(scene.steps)
                scene_exit = scene.exit
            case _:
                break
    if not isinstance(scene_exit, CheckExit) or scene_exit.who != pick.role:
        return None
    if any(isinstance(step, PickStep) and step.role == pick.role for step in later_steps):
        return None
    may_change_state = any(not isinstance(step, model.SayStep) for step in later_steps)
    return None if scene_exit.modifier and may_change_state else scene_exit
