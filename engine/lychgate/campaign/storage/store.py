"""`SaveStore` locks, reads, writes, copies and deletes one save; `list_saves` lists them all.

A save is a directory with save.json, its backup previous.json, a lock file and one journal file for
each chapter. `Session` and the `saves` command are the main callers.
"""

import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from msgspec import Raw
from msgspec.structs import replace

from lychgate.atomic_write import write_file_atomically
from lychgate.campaign.command_hints import SAVE_PREFIX
from lychgate.campaign.storage import save_format
from lychgate.campaign.storage.journal_files import (
    ChapterWriter,
    encode_entries,
    get_chapter_path,
    read_chapter,
)
from lychgate.campaign.storage.paths import (
    MAX_NAME_LENGTH,
    contains_save,
    create_slug,
    get_save_directory,
    get_saves_directory,
    has_other_files,
    is_save_file,
)
from lychgate.campaign.storage.save_format import CorruptSaveError, SaveFile
from lychgate.errors import LychgateError, UsageError
from lychgate.name_matching import normalize_name
from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.runtime.game import Checkpoint
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state import GameState, Settings, encode_state
from lychgate.text_format import format_list, suggest_closest_match

if TYPE_CHECKING:
    from filelock import BaseFileLock


class SaveLockedError(LychgateError):
    """The save is open in another process, or its name or directory is already in use."""


class AmbiguousSaveNameError(UsageError):
    """A name matches several saves, and none of them exactly."""


class SaveStore:
    def __init__(self, name: str, directory: Path | None = None) -> None:
        """Without `directory`, `name` is user input and is matched against the existing saves."""
        self.name = name if directory else _resolve_save_name(name)
        self.directory = directory or get_save_directory(self.name)
        self.notices: list[str] = []  # messages for the player, such as about recovery
        self._corrupt_paths: list[Path] = []
        self._lock: BaseFileLock | None = None
        self._writer = ChapterWriter(get_chapter_path(self.directory, 0))
        # Holds several chapters if writes were failing when a chapter ended.
        self._pending_writes: dict[ChapterWriter, tuple[list[JournalEntry], int]] = {}
        self._inherited_journals: dict[str, bytes] = {}  # by file name, until written
        self._expected_content: bytes | None = None  # the save file as last read or written

    @property
    def _current_path(self) -> Path:
        return self.directory / "save.json"

    @property
    def _previous_path(self) -> Path:
        return self.directory / "previous.json"

    @classmethod
    def open_existing(cls, name: str) -> Self:
        save = cls(name)
        if not save.exists():
            suggestion = (
                suggest_closest_match(name, list_save_names()) or "`lychgate saves` lists them."
            )
            raise LychgateError(f'There is no save "{name}". {suggestion}')
        return save

    @classmethod
    def create_new(cls, name: str) -> Self:
        """Reserve `name`, locking its directory if possible. No save file is written yet."""
        if not _is_valid_name(name):
            raise UsageError(f"A save's name is 1 to {MAX_NAME_LENGTH} printable characters.")
        save = cls(name)
        if not save.exists():
            if has_other_files(save.directory):
                raise SaveLockedError(
                    f'Cannot create the save "{name}": {save.directory} holds other files.'
                )
            save.acquire_lock()
        if save.exists():
            save.release_lock()
            raise SaveLockedError(f'There is already a save "{save.name}".')
        return save

    @classmethod
    def create_with_unique_name(cls, base_name: str) -> Self:
        for number in count(1):
            name = create_slug(base_name) + (f"-{number}" if number > 1 else "")
            if name not in list_bundled_party_ids():
                with suppress(SaveLockedError, AmbiguousSaveNameError):
                    return cls.create_new(name)
        raise AssertionError("count() is infinite")

    def exists(self) -> bool:
        return contains_save(self.directory)

    def acquire_lock(self) -> None:
        """Take the exclusive lock. If the lock file cannot be created, `write` tries again."""
        from filelock import FileLock, Timeout

        self._reject_symlinks()
        lock = FileLock(self.directory / "lock", timeout=0, thread_local=False)
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise SaveLockedError(
                f'The save "{self.name}" is open in another game. Close that first.'
            ) from None
        except OSError:
            return
        self._lock = lock

    def release_lock(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None

    def read(self) -> SaveFile:
        """Decode the save, and migrate it whole. No file is modified."""
        save = self.read_without_journal()
        if save.format > 1:
            return save
        from lychgate.campaign.storage.migrations.format_1_triggers import add_history_triggers

        state = save.get_state()
        add_history_triggers(state, self.read_all_chapters(save))
        return replace(save, state=Raw(encode_state(state)))

    def read_without_journal(self) -> SaveFile:
        """Decode save.json, or previous.json if that fails. A format 1 party has no triggers."""
        self._reject_symlinks()
        self._expected_content = self._read_content()
        try:
            return save_format.read_save_file(self._current_path)
        except CorruptSaveError as error:
            try:
                save = save_format.read_save_file(self._previous_path)
            except CorruptSaveError:
                raise CorruptSaveError(
                    f"{error}, and there is no good save from before it."
                ) from None
            if self._current_path.exists():
                self._corrupt_paths.append(self._current_path)
                self.notices.append(f"{error}. Using the save from one prompt before.")
            return save

    def open_journal(self, save: SaveFile, chapter: int) -> list[JournalEntry]:
        """Return the entries of the current `chapter`, and prepare its file for appending."""
        path = get_chapter_path(self.directory, chapter)
        journal = read_chapter(path, save.entry_count)
        if len(journal) < save.entry_count:
            if path.is_file():
                self._corrupt_paths.append(path)
            self.notices.append(f"Part of the journal in {path} is lost. The game itself is whole.")
        self._writer = ChapterWriter(path)
        self._writer.index_existing_entries(journal)
        return journal

    def iter_chapters(
        self, before_chapter: int, markers: tuple[bytes, ...] = ()
    ) -> Iterator[list[JournalEntry]]:
        for path in self._list_journal_paths():
            if path.name < get_chapter_path(self.directory, before_chapter).name:
                yield read_chapter(path, markers=markers)

    def read_all_chapters(
        self, save: SaveFile, markers: tuple[bytes, ...] = ()
    ) -> list[list[JournalEntry]]:
        chapter = save.get_state().chapter
        last_chapter = read_chapter(
            get_chapter_path(self.directory, chapter), save.entry_count, markers
        )
        return [*self.iter_chapters(chapter, markers), last_chapter]

    def write(
        self, checkpoint: Checkpoint, chapter: int, journal: list[JournalEntry], settings: Settings
    ) -> None:
        """Append the new journal entries, then replace save.json atomically.

        Raises OSError, SaveLockedError or CorruptSaveError; the save on disk stays valid.
        """
        if (path := get_chapter_path(self.directory, chapter)) != self._writer.path:
            self._writer = ChapterWriter(path)
        self._writer.discard_after(checkpoint.entry_count)
        self._pending_writes[self._writer] = journal, checkpoint.entry_count
        if not self._lock and not self._has_external_changes():
            self.directory.mkdir(parents=True, exist_ok=True)  # raises what acquire_lock ignores
            self.acquire_lock()
        if self._has_external_changes():
            self._fork_save()
        content = save_format.encode_save_file(self.name, checkpoint, settings)
        self._back_up_corrupt_files()
        for file_name, journal_content in list(self._inherited_journals.items()):
            write_file_atomically(self.directory / file_name, journal_content)
            del self._inherited_journals[file_name]
        for writer, (entries, entry_count) in list(self._pending_writes.items()):
            writer.write(entries, entry_count)
            del self._pending_writes[writer]
        write_file_atomically(self._current_path, content, backup_path=self._previous_path)
        self._expected_content = content

    def inherit_journal(self, other: "SaveStore", save: SaveFile) -> None:
        """Read the journal of `other` up to the state `save`. `write` stores it, or retries."""
        last_path = get_chapter_path(other.directory, save.get_state().chapter)
        self._inherited_journals = other._read_journals_before(last_path.name)
        entries = read_chapter(last_path, save.entry_count)
        self._inherited_journals[last_path.name] = encode_entries(entries)

    def copy_to(self, name: str) -> None:
        save = self.read()
        chapter = save.get_state().chapter
        destination = SaveStore.create_new(name)
        try:
            last_path = get_chapter_path(self.directory, chapter)
            destination._inherited_journals = self._read_journals_before(last_path.name)
            journal = read_chapter(last_path, save.entry_count)
            destination.write(
                save.get_checkpoint()._replace(entry_count=len(journal)),
                chapter,
                journal,
                save.settings,
            )
        except OSError as error:
            destination.release_lock()
            with suppress(OSError):
                destination._remove_files()
            raise LychgateError(
                f"Cannot copy to {destination.directory}: {error.strerror}."
            ) from None
        finally:
            destination.release_lock()

    def delete_files(self) -> None:
        """Remove the save's own files, and its directory if that leaves it empty."""
        self.acquire_lock()
        self.release_lock()
        try:
            self._remove_files()
        except OSError as error:
            raise LychgateError(f"Cannot delete {self.directory}: {error.strerror}.") from None

    def get_modification_time(self) -> float:
        for file in (self._current_path, self._previous_path):
            with suppress(OSError):  # another process may be renaming it
                return file.lstat().st_mtime
        return 0.0

    def _remove_files(self) -> None:
        # save.json is last, so that an interrupted deletion can be repeated.
        for path in sorted(filter(is_save_file, self.directory.iterdir())):
            path.unlink()
        if not any(self.directory.iterdir()) and not self.directory.is_symlink():
            self.directory.rmdir()

    def _read_content(self) -> bytes | None:
        for path in (self._current_path, self._previous_path):
            with suppress(OSError):
                if path.is_file():
                    with path.open("rb") as file:
                        return file.read(save_format.MAX_SAVE_BYTES)
        return None

    def _has_external_changes(self) -> bool:
        return self._read_content() not in (None, self._expected_content)

    def _fork_save(self) -> None:
        """Switch to a new save, leaving this one to the process that changed it."""
        first_unwritten = min(writer.path.name for writer in self._pending_writes)
        # A game that has never read or written this directory has no journal in it.
        journals = self._read_journals_before(first_unwritten) if self._expected_content else {}
        fork = SaveStore.create_with_unique_name(self.name)
        self.notices.append(
            f'The save "{self.name}" was changed outside this game, and is left as it is. '
            f'This game is now saved as "{fork.name}".'
        )
        self.release_lock()
        self.name, self.directory, self._lock = fork.name, fork.directory, fork._lock
        self._expected_content, self._corrupt_paths = None, []
        self._inherited_journals = journals | self._inherited_journals
        pending_writes, self._pending_writes = self._pending_writes, {}
        for writer in sorted(pending_writes, key=lambda writer: writer.path):
            self._writer = ChapterWriter(self.directory / writer.path.name)
            self._pending_writes[self._writer] = pending_writes[writer]

    def _read_journals_before(self, file_name: str) -> dict[str, bytes]:
        paths = self._list_journal_paths()
        return {path.name: path.read_bytes() for path in paths if path.name < file_name}

    def _list_journal_paths(self) -> list[Path]:
        return sorted(self.directory.glob("journal-*.jsonl"))

    def _back_up_corrupt_files(self) -> None:
        while self._corrupt_paths:
            path = self._corrupt_paths[-1]
            names = (self.directory / f"damaged-{number}-{path.name}" for number in count(1))
            path.rename(backup_path := next(name for name in names if not name.exists()))
            self.notices.append(f"The damaged file is kept as {backup_path}.")
            self._corrupt_paths.pop()
            self._expected_content = self._read_content()
            if path == self._writer.path:
                self._writer.discard_after(0)

    def _reject_symlinks(self) -> None:
        """Raise on a symlink, through which a shared save could reach outside its directory."""
        with suppress(OSError):
            for entry in os.scandir(self.directory):
                if entry.is_symlink():
                    raise LychgateError(f"{entry.path} is a link, and a save may hold only files.")


def _is_valid_name(name: str) -> bool:
    # str.isprintable rejects the spaces (Zs) and joiners (Cf) that many scripts need.
    is_printable = all(
        char.isprintable() or unicodedata.category(char) in ("Zs", "Cf") for char in name
    )
    return is_printable and len(name) <= MAX_NAME_LENGTH and bool(normalize_name(name))


def _resolve_save_name(typed_name: str) -> str:
    """Return the name of the existing save that `typed_name` means, or else `typed_name`."""
    for name in dict.fromkeys([typed_name, typed_name.removeprefix(SAVE_PREFIX)]):
        if contains_save(get_save_directory(name)):
            return name
        # Not find_matching_names: "ada" must be free for a new save when "Ada Grey" exists.
        key = normalize_name(name)
        matches = sorted(
            save_name for save_name in _scan_save_names() if normalize_name(save_name) == key
        )
        if len(matches) > 1:
            quoted_names = format_list([f'"{match}"' for match in matches], "or")
            raise AmbiguousSaveNameError(f'"{name}" could be the save {quoted_names}.')
        if matches:
            return matches[0]
    return typed_name


def _scan_save_names() -> Iterator[str]:
    """Yield every save's name, decoding only the saves whose directory name is a hash."""
    with suppress(OSError):
        for directory in filter(contains_save, get_saves_directory().iterdir()):
            yield read_listing(directory).name if "~" in directory.name else directory.name


class SaveListing(NamedTuple):
    """A save's name, modification time and state, or `error` if it is unreadable."""

    name: str
    modification_time: float
    state: GameState | None
    error: str = ""


def read_listing(directory: Path) -> SaveListing:
    save = SaveStore(directory.name, directory)
    try:
        contents = save.read_without_journal()
    except (LychgateError, OSError) as error:
        return SaveListing(directory.name, save.get_modification_time(), None, str(error))
    # A directory that the user copied or renamed is listed under its own name.
    name = contents.name if get_save_directory(contents.name) == directory else directory.name
    return SaveListing(name, save.get_modification_time(), contents.get_state())


def list_saves(read_directory: Callable[[Path], SaveListing] = read_listing) -> list[SaveListing]:
    """Return a listing of each save, the most recently written first."""
    root = get_saves_directory()
    directories = root.iterdir() if root.is_dir() else ()
    listings = [
        read_directory(directory)
        for directory in directories
        if SaveStore(directory.name, directory).exists()
    ]
    return sorted(listings, key=lambda listing: (-listing.modification_time, listing.name))


def list_save_names() -> list[str]:
    return [listing.name for listing in list_saves()]
