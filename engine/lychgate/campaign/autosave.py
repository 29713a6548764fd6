"""Writes a session's game to its save after each prompt, and retries after a failed write."""

from lychgate.campaign.storage.save_format import CorruptSaveError
from lychgate.campaign.storage.store import SaveLockedError, SaveStore
from lychgate.runtime.game import Checkpoint, Game
from lychgate.runtime.state import encode_state


class Autosaver:
    """Skips writes that would change nothing. With `save=None`, it never writes."""

    def __init__(self, game: Game, save: SaveStore | None) -> None:
        self._game = game
        self._save = save
        self.last_write_failed = False
        # A checkpoint and encoded settings that need no write: loading the save reproduces them.
        self._clean_snapshot: tuple[Checkpoint, bytes] | None = None

    def mark_clean(self) -> None:
        """Skip writes until the game changes again, unless a failed write is still pending."""
        if not self.last_write_failed:
            self._clean_snapshot = self._take_snapshot()

    def mark_dirty(self) -> None:
        self._clean_snapshot = None

    def write_if_dirty(self) -> list[str]:
        """Return a notice for the player if writing has just started or stopped failing."""
        game, snapshot = self._game, self._take_snapshot()
        if not self._save or snapshot == self._clean_snapshot:
            return []
        self.mark_dirty()
        was_failing = self.last_write_failed
        try:
            self._save.write(game.checkpoint, game.state.chapter, game.journal, game.settings)
        except (OSError, SaveLockedError, CorruptSaveError) as error:
            self.last_write_failed = True
            cause = error.strerror if isinstance(error, OSError) else error
            notice = (
                f"Cannot save in {self._save.directory}: {cause}. Play goes on, and saving is "
                "tried again at every prompt."
            )
            return [] if was_failing else [notice]
        self.last_write_failed, self._clean_snapshot = False, snapshot
        return ["Saving works again."] if was_failing else []

    def _take_snapshot(self) -> tuple[Checkpoint, bytes]:
        return self._game.checkpoint, encode_state(self._game.settings)
