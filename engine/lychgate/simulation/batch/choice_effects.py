"""Extracts the effect of a choice: its steps, its exit, and copies of its generated scenes.

The copies have no text and are named by position, so the effects of two choices with similar nested
menus or outcomes differ only in their operands, and `choice_templates` can merge them.
"""

from collections.abc import Container

from msgspec import Struct, structs

from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import StoryQuery

_MAX_COPIED_SCENES = 100  # bounds the copies of a continuation that many choices share
_MAX_COPIED_CHOICES = 15  # in one scene; a larger menu has pools of its own


class CopiedChoice(model.Choice, frozen=True):
    flag: StoryQuery | None = None  # the `chosen` query that taking it makes true, if one is read


class ChoiceEffect(Struct, frozen=True):
    choice: model.Choice
    scenes: tuple[model.Scene, ...]  # the copies


def extract_effect(
    choice: model.Choice,
    scenario: model.Scenario,
    queried_choices: Container[tuple[str, ...]],
    id_prefix: str,
) -> tuple[ChoiceEffect, list[str]]:
    """Return the effect, and the id of the original of each scene in it."""
    originals: list[model.Scene] = []
    copy_ids: dict[str, str] = {}

    def copy_target(scene_id: str) -> str:
        scene = scenario.scenes[scene_id]
        if scene_id not in copy_ids and len(originals) < _MAX_COPIED_SCENES and _can_copy(scene):
            copy_ids[scene_id] = f"{id_prefix}{len(originals)}"
            originals.append(scene)
        return copy_ids.get(scene_id, scene_id)

    def copy_exit(scene_exit: model.SceneExit | None) -> model.SceneExit | None:
        # Not a call: before it returns, the run can take another choice with the same template.
        match scene_exit:
            case model.GotoExit(branches):
                return model.GotoExit(
                    tuple(model.Branch(copy_target(item.to), item.condition) for item in branches)
                )
            case model.CheckExit():
                keys = "success", "raise_", "failure"
                targets = {key: copy_target(getattr(scene_exit, key)) for key in keys}
                return structs.replace(scene_exit, **targets)
        return scene_exit

    def copy_choice(original: model.Choice, owner_id: str) -> CopiedChoice:
        arguments = owner_id, original.key
        has_flag = original.once or arguments in queried_choices
        return CopiedChoice(
            key="",
            text=(),
            condition=original.condition,
            once=original.once,
            risk=original.risk,
            steps=original.steps,
            exit=copy_exit(original.exit),
            flag=StoryQuery("chosen", arguments) if has_flag else None,
        )

    root = model.Choice("", (), steps=choice.steps, exit=copy_exit(choice.exit))
    copies = tuple(
        model.Scene(
            copy_ids[scene.id],
            steps=scene.steps,
            choices=tuple(copy_choice(item, scene.owner_id) for item in scene.choices),
            exit=copy_exit(scene.exit),
            owner_id=scene.owner_id,
            themes=scene.themes,
        )
        for scene in originals  # `copy_target` appends to it during the iteration
    )
    return ChoiceEffect(root, copies), list(copy_ids)


def _can_copy(scene: model.Scene) -> bool:
    return (
        bool(scene.owner_id)
        and len(scene.choices) <= _MAX_COPIED_CHOICES
        and not any(choice.themes for choice in scene.choices)
    )
