"""`PauseTracker` hides the journal entries after a pause until the player presses a key."""

from lychgate.runtime.journal import JournalEntry


class PauseTracker:
    def __init__(self) -> None:
        self.is_paused = False
        self._revealed_count = 0  # A pause before this journal index no longer waits.

    def reveal_entries(self, journal: list[JournalEntry]) -> list[JournalEntry]:
        """Return `journal` up to its first pending pause, and update `is_paused`."""
        indexes = range(self._revealed_count, len(journal))
        self._revealed_count = next(
            (index for index in indexes if journal[index].kind == "pause"), len(journal)
        )
        self.is_paused = self._revealed_count < len(journal)
        return journal[: self._revealed_count] if self.is_paused else journal

    def end_pause(self) -> None:
        self._revealed_count += 1

    def skip_pauses(self, journal: list[JournalEntry]) -> None:
        self._revealed_count = len(journal)
