"""Assigns roles whose `pick` step was skipped: after `--from`, a debug jump or a scenario edit."""

from collections.abc import Iterable
from itertools import cycle

from lychgate.runtime.state import GameState
from lychgate.scenario.model import CheckExit, Choice, PickStep, Scenario, Scene, iter_steps
from lychgate.text_format import format_list

_MAX_LISTED_ROLES = 3


def list_roles(scenario: Scenario) -> list[str]:
    step_owners: list[Scene | Choice] = [*scenario.scenes.values()]
    step_owners += [choice for scene in scenario.scenes.values() for choice in scene.choices]
    rows = [row for table in scenario.tables.values() for row in table]
    events = [event for clock in scenario.clocks.values() for event in clock.events]
    steps = [
        *(step for part in step_owners for step in (*iter_steps(part.steps), part.exit)),
        *(step for row in rows for step in iter_steps(row.steps)),
        *(step for event in events for step in iter_steps(event.steps)),
    ]
    roles = [step.role for step in steps if isinstance(step, PickStep | CheckExit)]
    roles += [part.role for part in step_owners if isinstance(part, Choice)]
    return list(dict.fromkeys(filter(None, roles)))


def assign_vacant_roles(state: GameState, roles: Iterable[str]) -> list[str]:
    """Assign the unheld `roles` round-robin, members without a role first. Return notices."""
    assignments, names = state.run.roles, [member.name for member in state.party.members]
    vacant_roles = [role for role in roles if assignments.get(role) not in names]
    candidates = sorted(
        state.party.list_present(), key=lambda member: member.name in assignments.values()
    )
    new_assignments = dict(
        zip(vacant_roles, cycle(member.name for member in candidates), strict=False)
    )
    assignments |= new_assignments
    if len(new_assignments) > _MAX_LISTED_ROLES:
        return [f"{len(new_assignments)} roles that no one held are filled from the party."]
    descriptions = [f"{name} as {role}" for role, name in new_assignments.items()]
    return (
        [f"Roles that no one held are filled: {format_list(descriptions)}."]
        if new_assignments
        else []
    )
