"""The schema of save.json, with encoding, decoding and validation for `SaveStore`.

A change that older saves cannot be decoded under needs a higher CURRENT_FORMAT and a module in
`migrations`.
"""

import re
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from lychgate.campaign.storage.migrations import migrate_save, restore_key_names
from lychgate.errors import LychgateError
from lychgate.party.house_rules import validate_house_rules
from lychgate.party.model import MAX_MEMBERS
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.runtime.game import Checkpoint
from lychgate.runtime.interactive_context import RecordedAnswers
from lychgate.runtime.state import GameState, NonNegativeInt, Settings, decode_state
from lychgate.scenario.limits import MAX_DAYS

CURRENT_FORMAT = 2
MAX_SAVE_BYTES = 20_000_000


class CorruptSaveError(LychgateError):
    """A save file is missing, too large or invalid."""


class _FormatHeader(Struct):
    format: int


class SaveFile(Struct, dict=True, forbid_unknown_fields=True):
    """The top-level object. `state` is an encoded `GameState`, from before `recorded_answers`."""

    format: int  # on disk; the other fields are always migrated to CURRENT_FORMAT
    name: str
    settings: Settings
    entry_count: NonNegativeInt  # of the current chapter's journal
    recorded_answers: RecordedAnswers
    state: msgspec.Raw

    def get_state(self) -> GameState:
        return self._decoded_state

    @cached_property
    def _decoded_state(self) -> GameState:
        return decode_state(self.state)

    def get_checkpoint(self) -> Checkpoint:
        return Checkpoint(bytes(self.state), self.entry_count, self.recorded_answers)


def encode_save_file(name: str, checkpoint: Checkpoint, settings: Settings) -> bytes:
    """Raises CorruptSaveError instead of returning content that `read_save_file` would reject."""
    state = msgspec.Raw(checkpoint.state)
    save = SaveFile(
        CURRENT_FORMAT, name, settings, checkpoint.entry_count, checkpoint.recorded_answers, state
    )
    content = msgspec.json.format(msgspec.json.encode(save), indent=1) + b"\n"
    if len(content) > MAX_SAVE_BYTES:
        raise CorruptSaveError(
            f"the save would exceed the limit of {MAX_SAVE_BYTES // 1_000_000} MB"
        )
    try:
        _validate_state(save.get_state())
    except ValueError as error:
        raise CorruptSaveError(f"the save would be unreadable ({error})") from None
    return content


def read_save_file(path: Path) -> SaveFile:
    """Decode and validate `path`, migrating an older format in memory."""
    if not path.is_file():
        raise CorruptSaveError(f"{path} is missing")
    if path.stat().st_size > MAX_SAVE_BYTES:
        raise CorruptSaveError(f"{path} is past the limit of {MAX_SAVE_BYTES // 1_000_000} MB")
    text, version = "", CURRENT_FORMAT
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_FormatHeader).format
        if version > CURRENT_FORMAT:
            raise LychgateError(
                f"{path} was saved by a newer Lychgate, in format {version}. This one reads up to "
                f"format {CURRENT_FORMAT}, and has left it untouched. Upgrade Lychgate to open it."
            )
        save = msgspec.json.decode(_migrate_json(text, version), type=SaveFile)
        _validate_state(save.get_state())
    except (ValueError, RecursionError) as error:
        cause = restore_key_names(_replace_offset_with_line(str(error), text), version)
        raise CorruptSaveError(f"{path} is damaged ({cause})") from None
    return save


def _migrate_json(text: str, source_format: int) -> str | bytes:
    if source_format == CURRENT_FORMAT:
        return text
    save = msgspec.json.decode(text)
    migrate_save(save, CURRENT_FORMAT)
    return msgspec.json.encode(save | {"format": source_format})


def _replace_offset_with_line(cause: str, text: str) -> str:
    """Replace the byte offset in the msgspec error `cause` with its line number in `text`."""

    def format_line_number(match: re.Match[str]) -> str:
        newline_count = text.encode().count(b"\n", 0, int(match[1]))
        return f", at line {newline_count + 1}"

    return re.sub(r" \(byte (\d+)\)$", format_line_number, cause)


def _validate_state(state: GameState) -> None:
    """Raise ValueError if `state` violates an invariant that its field types do not express."""
    party, combat, ending = state.party, state.run.combat, state.run.ending
    if party.rules not in RULE_SETS:
        raise ValueError(f'there is no rule set "{party.rules}"')
    if not all(type(member) is party.rule_set.character_type for member in party.members):
        raise ValueError("a member is under another rule set than the party")
    validate_house_rules(party)
    if len(party.members) > 2 * MAX_MEMBERS or not (party.members or state.downtime):
        raise ValueError(f"a party has 1 to {MAX_MEMBERS} members")
    if len({member.name for member in party.members}) < len(party.members):
        raise ValueError("two members have the same name")
    if party.gold < 0:
        raise ValueError("the party's gold is below 0")
    days = [
        ending.days if ending else 0,
        *(state.downtime.days_left.values() if state.downtime else ()),
    ]
    if not all(0 <= count <= MAX_DAYS for count in days):
        raise ValueError(f"downtime lasts 0 to {MAX_DAYS:,} days")
    if combat and not set(combat.member_indexes) <= set(range(len(party.members))):
        raise ValueError("the fight has someone in it who is not in the party")
    if combat and type(combat) is not party.rule_set.combat_state_type:
        raise ValueError(f"combat.rules differs from party.rules={party.rules}")
