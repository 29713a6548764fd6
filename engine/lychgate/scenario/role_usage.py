"""Finds the roles that a themed choice depends on. Their holders cannot wait behind.

They are the roles that are named in text, or are the `who` of a step or a test, anywhere from the
choice to the point where a waiting member would rejoin.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from lychgate.rules.types import Foe, Horror
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import Conditional, Expression, MemberQuery, list_leaves
from lychgate.scenario.model import Choice, Scenario, Scene

_BUILT_IN_SELECTORS = frozenset((model.PARTY, model.LEADER, model.RANDOM, model.EACH, model.BURIED))
_PRESENCE_QUERIES = ("present", "able")
Roles = frozenset[str]


class RoleUsage:
    """Analyses each choice on first use, because most are never balked at."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._roles_by_choice: dict[tuple[str, str], tuple[str, ...]] = {}

    def list_needed_roles(self, scene: Scene, choice: Choice) -> tuple[str, ...]:
        """Include LEADER only if the choice's label names it: otherwise another member leads."""
        key = scene.id, choice.key
        if key not in self._roles_by_choice:
            roles = set(self._iter_reachable_roles(scene, choice)) - _BUILT_IN_SELECTORS
            roles |= set(self._iter_roles(choice.text, frozenset())) & {model.LEADER}
            self._roles_by_choice[key] = tuple(sorted(roles))
        return self._roles_by_choice[key]

    def _iter_reachable_roles(self, menu_scene: Scene, themed_choice: Choice) -> Iterator[str]:
        # Each part comes with the roles that are reassigned on every known way to it.
        pending: list[tuple[Scene, Scene | Choice, Roles]] = [
            (menu_scene, themed_choice, frozenset())
        ]
        safe_roles_by_part: dict[int, Roles] = {}
        while pending:
            scene, part, safe_roles = pending.pop()
            if id(part) in safe_roles_by_part:
                if safe_roles_by_part[id(part)] <= safe_roles:
                    continue
                safe_roles &= safe_roles_by_part[id(part)]
            safe_roles_by_part[id(part)] = safe_roles
            if isinstance(part, Choice):
                safe_roles |= _list_guarded_roles(part.condition) | {part.role}
            yield from self._iter_roles(part.text, safe_roles)
            for step in part.steps:
                yield from self._iter_roles(step, safe_roles)
                if isinstance(step, model.PickStep) and step.condition is None:
                    safe_roles |= {step.role}
            yield from self._iter_roles((getattr(part, "reply", ()), part.exit), safe_roles)
            if isinstance(part.exit, model.CheckExit):
                safe_roles |= {part.exit.role}
            for next_scene, next_part in self._iter_successors(scene, part):
                if not set(next_scene.themes).isdisjoint(themed_choice.themes):
                    pending.append((next_scene, next_part, safe_roles))

    def _iter_successors(
        self, scene: Scene, part: Scene | Choice
    ) -> Iterator[tuple[Scene, Scene | Choice]]:
        scenes = self._scenario.scenes
        if part.exit is None or isinstance(part.exit, model.ResumeExit):
            menu_scene = scenes[part.exit.scene] if part.exit else scene
            yield from ((menu_scene, choice) for choice in menu_scene.choices)
            return
        scene_ids = [target.scene for target in part.exit.get_targets()]
        if isinstance(part.exit, model.DrawExit):
            scene_ids += self._scenario.pools.get(part.exit.tag, ())
        for next_scene in filter(None, map(scenes.get, scene_ids)):
            if not isinstance(next_scene.exit, model.Ending):
                yield next_scene, next_scene

    def _iter_roles(self, node: Any, safe_roles: Roles) -> Iterator[str]:
        """Yield the roles that `node` uses without testing that their holders are present."""
        if isinstance(node, tuple):
            for child in node:
                yield from self._iter_roles(child, safe_roles)
        elif isinstance(node, MemberQuery):
            if node.role not in safe_roles:
                yield node.role
        elif isinstance(node, model.TableStep):
            yield from self._iter_roles(self._scenario.tables.get(node.table, ()), safe_roles)
        elif isinstance(node, Struct) and not isinstance(node, Horror | Foe):
            for key in ("condition", "selector"):
                safe_roles |= _list_guarded_roles(getattr(node, key, None))
            if (who := getattr(node, "who", "")) and who not in safe_roles:
                yield who
            for key in node.__struct_fields__:
                is_text = isinstance(node, model.Span) or (
                    isinstance(node, Conditional) and key != "condition"
                )
                if is_text or not isinstance(getattr(node, key), Expression):
                    yield from self._iter_roles(getattr(node, key), safe_roles)


def _list_guarded_roles(condition: Expression | None) -> Roles:
    return frozenset(
        leaf.role
        for leaf in (list_leaves(condition) if condition else ())
        if isinstance(leaf, MemberQuery) and leaf.name in _PRESENCE_QUERIES
    )
