"""Debugging commands that modify a session's run: set a variable, or jump to a scene."""

import re

from lychgate.campaign.session import Session, require_scene
from lychgate.errors import LychgateError
from lychgate.runtime.role_assignment import list_roles
from lychgate.runtime.state import RunState
from lychgate.scenario.expressions.nodes import Value


def format_value(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def set_variable(session: Session, name: str, text: str) -> None:
    """Parse `text` as the current type of the variable `name`, and assign it."""
    old_value = session.state.run.variables[name]
    value: Value = text
    if isinstance(old_value, bool):
        if text.lower() not in ("true", "false"):
            raise LychgateError(f"{name} is true or false.")
        value = text.lower() == "true"
    elif isinstance(old_value, int):
        if not re.fullmatch(r"[-+]?[0-9]{1,9}", text):
            raise LychgateError(f"{name} is a whole number, of nine digits at most.")
        value = int(text)
    session.change_run(lambda run: run.variables.update({name: value}))


def jump_to_scene(session: Session, scene: str) -> None:
    """Enter `scene` from its start, cancelling any choice, combat or ending in progress."""
    if not session.scenario or session.stage not in ("run", "ended"):
        raise LychgateError("There is no scene to go to between runs.")
    if not scene:
        raise LychgateError("Type a scene's id.")
    require_scene(session.scenario, scene)

    def enter_scene(run: RunState) -> None:
        run.scene, run.phase, run.scenes_since_choice = scene, "enter", 0
        run.choice = run.combat = run.ending = None

    session.change_run(enter_scene, required_roles=list_roles(session.scenario))
