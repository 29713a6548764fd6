"""Implements `lychgate play --record`: appends the played game to a playthrough file."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from lychgate import resources, source_files
from lychgate.atomic_write import write_file_atomically
from lychgate.campaign.party_lookup import find_party_file, select_party
from lychgate.campaign.session import Session
from lychgate.errors import LychgateError, UsageError
from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.runtime.journal import INPUT_PROMPT_KIND
from lychgate.scenario.discovery import PLAYTHROUGH_SUFFIX, find_scenario, is_within_directory
from lychgate.scenario.model import Scenario
from lychgate.serialization import format_inline_toml
from lychgate.text_format import format_count
from lychgate.toml_document.document import TomlDocument
from lychgate.writer_tools.playthroughs import loader
from lychgate.writer_tools.playthroughs.file_schema import PlaythroughFileSchema, PlaythroughSchema
from lychgate.writer_tools.playthroughs.recording import build_recording, convert_answers_to_steps


class Recorder:
    """Validates `file` on construction, so that an unusable one is rejected before play."""

    def __init__(
        self,
        file: Path,
        scenario: Scenario,
        party: str | None,
        rules: str | None,
        scene: str,
        notify: Callable[[str], None],
    ) -> None:
        self._notify = notify
        self.file = file
        self.scenario = scenario
        self._root = find_scenario(scenario.source)
        self._validate_file()
        self._party = select_party(party, rules, scenario.parties)
        self._substitute_party = None
        if party and not find_party_file(party):
            # A save changes, so the playthrough uses the default party with the save's history.
            self._substitute_party = select_party(None, self._party.rules, scenario.parties)
            party = None
        self._other_parties = [] if party or rules else self._load_other_default_parties()
        self._template = PlaythroughSchema(
            name="", party=party and self._get_party_reference(party), from_=scene or None, steps=[]
        )

    @contextmanager
    def record_session(self, session: Session) -> Iterator[None]:
        """Write the playthrough on exit, including exit by an exception, SIGHUP or SIGTERM."""
        seed, chapter = session.state.seed, session.state.chapter
        self._template = msgspec.structs.replace(self._template, roles=session.initial_roles)

        def write_and_reraise_signal(signal_number: int, frame: object) -> None:
            _set_termination_handler(signal.SIG_IGN)
            with suppress(LychgateError):  # the terminal may be closed already
                self._write_recording(session, seed, chapter)
            signal.signal(signal_number, signal.SIG_DFL)
            signal.raise_signal(signal_number)

        previous_handlers = _set_termination_handler(write_and_reraise_signal)
        try:
            yield
        finally:
            # Closing the terminal causes both EOF and SIGHUP, in either order.
            _set_termination_handler(signal.SIG_IGN)
            try:
                self._notify(self._write_recording(session, seed, chapter))
            finally:
                for signal_number, handler in previous_handlers.items():
                    signal.signal(signal_number, handler)

    def _write_recording(self, session: Session, seed: int, chapter: int) -> str:
        """Append the recording to the file, and return the message for the user."""
        is_same_run = session.state.chapter == chapter
        scenario = (is_same_run and session.scenario) or self.scenario
        steps = convert_answers_to_steps(
            answer for answer in session.game.logged_answers if answer.chapter == chapter
        )
        if is_same_run and session.stage == "run" and session.prompt and steps[1:]:
            steps = steps if session.prompt.kind in ("choice", INPUT_PROMPT_KIND) else steps[:-1]
        original = msgspec.structs.replace(self._template, seed=seed, steps=steps)
        definition, dropped_count, divergent_count = build_recording(
            original, scenario, self._party, self._other_parties, self._substitute_party
        )
        self._append_text(format_playthrough(definition))
        message = f'Added the playthrough "{definition.name}" to {self.file}.'
        if divergent_count:
            dropped_choices = format_count(dropped_count + divergent_count, "choice")
            message += (
                f" It leaves out the last {dropped_choices}, "
                "where the route depends on the members of the save's party."
            )
        elif dropped_count:
            dropped_choices = format_count(dropped_count, "choice")
            message += f" It leaves out the last {dropped_choices}: the story was changed."
        return message

    def _validate_file(self) -> None:
        file = self.file
        if not loader.is_playthrough_file(file):
            suggested_path = file.parent / f"{file.name.removesuffix('.toml')}{PLAYTHROUGH_SUFFIX}"
            raise UsageError(
                f"A playthrough's file ends in {PLAYTHROUGH_SUFFIX}. Try {suggested_path}."
            )
        if source_files.find_enclosing_archive(file):
            raise UsageError(f"{file} is inside a zip. Record to a file outside it.")
        # An atomic write creates a temporary file in the same directory.
        required_paths = [file.resolve().parent, *([file] if file.exists() else [])]
        if not all(os.access(path, os.W_OK) for path in required_paths):
            raise LychgateError(f"{file}: cannot write there. Is the folder there, and yours?")
        if not self._has_contents():
            return
        document = TomlDocument.from_file(file)
        document.convert_strict(PlaythroughFileSchema)
        document.raise_for_errors()
        if TomlDocument(file, f"{document.text}\n[[playthrough]]").errors:
            raise LychgateError(f"{file}: to add to it, head each one with [[playthrough]].")
        belongs_to_scenario = self._is_discoverable() and "scenario" not in document.data
        if (
            not belongs_to_scenario
            and loader.find_playthrough_scenario(file).resolve() != self._root.resolve()
        ):
            raise LychgateError(f"{file} holds the playthroughs of another scenario.")

    def _has_contents(self) -> bool:
        if not self.file.exists():
            return False
        document = TomlDocument.from_file(self.file)
        return bool(document.data or document.errors)

    def _is_discoverable(self) -> bool:
        """Whether `lychgate test SCENARIO` finds the file."""
        if self._root.is_dir():
            return is_within_directory(self.file, self._root)
        return self.file.resolve() == loader.get_default_playthrough_path(self._root).resolve()

    def _load_other_default_parties(self) -> list[Party]:
        other_rule_sets = RULE_SETS.keys() - {self._party.rules}
        return [
            select_party(None, rules, self.scenario.parties) for rules in sorted(other_rule_sets)
        ]

    def _get_party_reference(self, party: str) -> str:
        if find_party_file(party) == Path(party):
            return self._get_relative_path(Path(party))
        return party

    def _get_relative_path(self, path: Path) -> str:
        path, directory = path.resolve(), self.file.parent.resolve()
        is_same_drive = path.anchor == directory.anchor
        return Path(os.path.relpath(path, directory) if is_same_drive else path).as_posix()

    def _append_text(self, text: str) -> None:
        if not self._has_contents() and not self._is_discoverable():
            source = self.scenario.source
            reference = (
                self._get_relative_path(self._root) if Path(source).is_absolute() else source
            )
            if reference != source and reference in resources.get_bundled_paths():
                reference = f"./{reference}"
            text = f"scenario = {format_inline_toml(reference)}\n\n{text}"
        try:
            existing = self.file.read_bytes() if self.file.exists() else b""
            newline = "\r\n" if b"\r\n" in existing else "\n"
            separator = "\n" if existing else ""
            addition = (separator + text).replace("\n", newline)
            write_file_atomically(self.file, existing + addition.encode())
        except OSError as error:
            raise LychgateError(
                f"{self.file}: cannot write it: {error.strerror}. Here is the playthrough:\n{text}"
            ) from None


def _set_termination_handler(handler: Any) -> dict[int, Any]:
    """Install `handler` for SIGHUP and SIGTERM. Return the previous handlers by signal number."""
    signal_numbers = [
        getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)
    ]
    return {
        signal_number: signal.signal(signal_number, handler) for signal_number in signal_numbers
    }


def format_playthrough(definition: PlaythroughSchema) -> str:
    fields = msgspec.to_builtins(definition)
    steps = [step["choose"] if list(step) == ["choose"] else step for step in fields.pop("steps")]
    lines = [
        "[[playthrough]]",
        *(f"{key} = {format_inline_toml(value)}" for key, value in fields.items()),
        "steps = [",
        *(f"  {format_inline_toml(step)}," for step in steps if step),
        "]",
    ]
    return "\n".join(lines) + "\n"
