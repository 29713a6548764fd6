"""The scenes generated for one written scene, and the exits that its choices default to."""

from collections import Counter
from collections.abc import Container
from zlib import crc32

from msgspec import Struct

from lychgate.scenario.limits import MAX_ID_LENGTH
from lychgate.scenario.model import GENERATED_ID_SEPARATOR, Branch, GotoExit, Scene, SceneExit
from lychgate.toml_document.source_location import SourceLocation


class Continuation(Struct):
    """The exit of a choice that has none, and of an outcome that has no `goto`."""

    exit: SceneExit
    is_used: bool = False

    def use_exit(self) -> SceneExit:
        self.is_used = True
        return self.exit


class GeneratedScenes:
    """Allocates ids from names, never from indexes, so that edits nearby do not change them."""

    def __init__(self, written_ids: Container[str]) -> None:
        self.owner_id = ""  # the written scene being compiled
        self._written_ids = written_ids
        self._id_counts: Counter[str] = Counter()
        self._locations: dict[str, SourceLocation] = {}
        self._scenes: dict[str, Scene] = {}

    def allocate_id(self, name: str, location: SourceLocation) -> str:
        """Return an unused id for the scene that is generated from the table at `location`."""
        scene_id = base_id = f"{self.owner_id}{GENERATED_ID_SEPARATOR}{name}"
        while scene_id in self._written_ids or scene_id in self._id_counts:
            self._id_counts[base_id] += 1
            scene_id = f"{base_id} ({self._id_counts[base_id]})"
        self._id_counts[scene_id] = 1
        self._locations[scene_id] = location
        return scene_id

    def add_scene(self, scene: Scene) -> None:
        self._scenes[scene.id] = scene

    def add_exit_scene(self, name: str, location: SourceLocation, scene_exit: SceneExit) -> str:
        """Add a scene that only takes `scene_exit`, and return its id."""
        scene_id = self.allocate_id(name, location)
        self.add_scene(Scene(scene_id, exit=scene_exit, owner_id=self.owner_id))
        return scene_id

    def pop_scenes(self) -> list[tuple[Scene, SourceLocation]]:
        """Remove and return the scenes added so far, in order of allocation."""
        if not self._locations:
            return []
        scenes = [(self._scenes.pop(key), location) for key, location in self._locations.items()]
        self._locations.clear()
        return scenes


def join_names(parent: str, child: str) -> str:
    """Qualify `child`. A long `parent` is abbreviated, as each of its children repeats it."""
    return f"{abbreviate_name(parent)}{GENERATED_ID_SEPARATOR}{child}" if parent else child


def abbreviate_name(name: str) -> str:
    if len(name) <= MAX_ID_LENGTH:
        return name
    return f"{name[: MAX_ID_LENGTH // 2]}… {crc32(name.encode()):08x}"


def create_goto(scene_id: str) -> GotoExit:
    return GotoExit((Branch(scene_id),))
