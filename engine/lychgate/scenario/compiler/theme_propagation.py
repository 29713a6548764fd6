"""Copies a compiled scenario's themes to the parts that inherit them, and ranks its horrors.

A foe's themes pass to its horror and its fight's scene. A scene's pass to its generated scenes, and
a choice's to those that only it leads to. A test has the themes of its scene and its choice.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from lychgate.rules.types import Foe, Horror
from lychgate.scenario import model
from lychgate.scenario.graph import list_scene_exits
from lychgate.scenario.model import Choice, Scenario, Scene, SceneExit

Themes = tuple[str, ...]


def propagate_themes(scenario: Scenario, steps: Iterable[model.Step]) -> Scenario:
    """`steps` are all the steps of `scenario`. One that names no theme is returned unchanged."""
    if not scenario.themes:
        return scenario
    themes_by_scene = _compute_scene_themes(scenario.scenes)
    scenes = {
        scene_id: _apply_to_scene(scene, themes_by_scene.get(scene_id, ()))
        for scene_id, scene in scenario.scenes.items()
    }
    horrors = [step.horror for step in steps if isinstance(step, model.HorrorStep)]
    for scene in scenes.values():
        for scene_exit in list_scene_exits(scene):
            if isinstance(scene_exit, model.FightExit):
                horrors += scene_exit.list_horrors()
    return replace(scenario, scenes=scenes, worst_horror_ids=_find_worst_horrors(horrors))


def _merge_themes(*groups: Themes) -> Themes:
    return tuple(dict.fromkeys(theme for group in groups for theme in group))


def _get_fight_themes(scene_exit: SceneExit | None) -> Themes:
    if not isinstance(scene_exit, model.FightExit):
        return ()
    return _merge_themes(*(foe.themes for foe, _ in scene_exit.foes))


def _compute_scene_themes(scenes: dict[str, Scene]) -> dict[str, Themes]:
    """A generated scene gets the themes that every way into it has."""
    themes_by_scene = {
        scene.id: _merge_themes(scene.themes, _get_fight_themes(scene.exit))
        for scene in scenes.values()
        if not scene.owner_id
    }
    pending_ids = list(themes_by_scene)
    while pending_ids:
        scene = scenes[pending_ids.pop()]
        for target_id, themes in _iter_targets(scene, themes_by_scene[scene.id]):
            if target_id in scenes and scenes[target_id].owner_id:
                previous = themes_by_scene.get(target_id)
                common = tuple(theme for theme in themes if previous is None or theme in previous)
                if previous is None or len(common) < len(previous):
                    themes_by_scene[target_id] = common
                    pending_ids.append(target_id)
    return themes_by_scene


def _iter_targets(scene: Scene, scene_themes: Themes) -> Iterator[tuple[str, Themes]]:
    parts = [(choice.exit, choice.themes) for choice in scene.choices] or [(scene.exit, ())]
    for scene_exit, choice_themes in parts:
        for target in scene_exit.get_targets() if scene_exit else ():
            fight_themes = _get_fight_themes(scene_exit) if target.kind == "action" else ()
            yield target.scene, _merge_themes(scene_themes, choice_themes, fight_themes)


def _apply_to_scene(scene: Scene, themes: Themes) -> Scene:
    choices = tuple(_apply_to_choice(choice, themes) for choice in scene.choices)
    return replace(scene, themes=themes, choices=choices, exit=_apply_to_exit(scene.exit, themes))


def _apply_to_choice(choice: Choice, scene_themes: Themes) -> Choice:
    scene_exit = _apply_to_exit(choice.exit, _merge_themes(scene_themes, choice.themes))
    return choice if scene_exit is choice.exit else replace(choice, exit=scene_exit)


def _apply_to_exit(scene_exit: SceneExit | None, themes: Themes) -> SceneExit | None:
    if isinstance(scene_exit, model.CheckExit) and themes:
        return replace(scene_exit, themes=themes)
    if isinstance(scene_exit, model.FightExit):
        foes = tuple((_apply_to_foe(foe), count) for foe, count in scene_exit.foes)
        return replace(scene_exit, foes=foes, themes=_get_fight_themes(scene_exit))
    return scene_exit


def _apply_to_foe(foe: Foe) -> Foe:
    if not (foe.horror and foe.themes):
        return foe
    themes = _merge_themes(foe.horror.themes, foe.themes)
    return replace(foe, horror=replace(foe.horror, themes=themes))


def _find_worst_horrors(horrors: list[Horror]) -> dict[str, tuple[str, ...]]:
    ids_by_theme: dict[str, dict[tuple[bool, int, bool], dict[str, None]]] = {}
    for horror in horrors:
        rank = horror.cosmic, horror.severity, horror.weird
        for theme in horror.themes:
            ids_by_theme.setdefault(theme, {}).setdefault(rank, {})[horror.id] = None
    return {theme: tuple(ids[max(ids)]) for theme, ids in ids_by_theme.items()}
