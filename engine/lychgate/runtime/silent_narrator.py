"""A narrator for runs whose journal is discarded."""

from collections.abc import Mapping

from lychgate.rules.character import Character
from lychgate.runtime.narration import Narrator
from lychgate.runtime.state import GameState


class SilentNarrator(Narrator):
    """Loads no message catalog and writes no journal entries."""

    def __init__(self, state: GameState) -> None:
        self.state = state
        self._groups, self._horror, self._narrated_slots = None, None, set()

    def narrate_event(
        self, event: str, member: Character | None, text_values: Mapping[str, object]
    ) -> None:
        pass

    def draw_variant_index(self, key: str, count: int) -> int:
        return self.record_use(key) % count

    def maybe_narrate_intrusion(self, is_final_scene: bool) -> None:
        pass

    def reveal_hallucinations(self) -> None:
        pass

    def record_composure(self) -> None:
        pass
