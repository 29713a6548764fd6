"""The serializable state of a game. A save holds a `GameState` and the answers of the next step."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, ForwardRef, Literal

import msgspec
from msgspec import Meta, Struct

from lychgate.errors import LychgateError
from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat import CombatState, FoeState
from lychgate.rules.symptoms import SymptomKind
from lychgate.scenario.expressions.nodes import MAX_INTEGER, Value
from lychgate.scenario.model import GENERATED_ID_SEPARATOR, Ending
from lychgate.serialization import decode_custom_type, encode_custom_type


def _build_combat_state_union() -> object:
    """msgspec decodes a tagged union only if every member type is listed."""
    return reduce(or_, (rule_set.combat_state_type for rule_set in RULE_SETS.values()))


if TYPE_CHECKING:
    AnyCombatState = CombatState[FoeState]
else:
    # A forward reference, so that only decoding a state imports every rule set's combat code.
    AnyCombatState = ForwardRef("_build_combat_state_union()")

NonNegativeInt = Annotated[int, Meta(ge=0)]
Phase = Literal["enter", "steps", "events", "exit", "fight", "ended"]
Stage = Literal["choosing", "run", "ended", "downtime", "ready"]


class SymptomEpisode(Struct, frozen=True, forbid_unknown_fields=True):
    """One showing of a member's symptom. The counts are values of `RunState.choices_made`."""

    kind: SymptomKind
    source: str
    member_name: str
    choice_count: NonNegativeInt
    end_choice_count: NonNegativeInt  # exclusive
    is_partial: bool = False  # there were no odds, or no clue, for it to act on
    item_id: str = ""  # of the blanked entry of the casebook


class RunState(Struct, forbid_unknown_fields=True):
    """The interpreter's position and the story's variables, for one run of one scenario."""

    scenario: str
    source: str
    title: str
    scene: str
    phase: Phase = "enter"
    choice: str | None = None  # the key of the choice being executed
    step_index: NonNegativeInt = 0
    step_label: str = ""  # identifies that step after the scenario is edited
    encounter: str = ""
    variables: dict[str, Value] = {}
    # Saved values whose name or type the scenario does not declare; at most one of each type.
    retained_variables: dict[str, list[Value]] = {}
    roles: dict[str, str] = {}  # member name by role
    items: list[str] = []  # the ids of the held items, in order of acquisition
    item_counts: dict[str, Annotated[int, Meta(ge=2, le=MAX_INTEGER)]] = {}  # omitted if 1
    clocks: dict[str, NonNegativeInt] = {}
    # By clock id: the highest count whose events have run.
    clock_event_progress: dict[str, NonNegativeInt] = {}
    fired_clocks: list[str] = []  # clock ids
    visits: dict[str, NonNegativeInt] = {}  # by scene id, in order of latest visit
    taken_choices: dict[str, list[str]] = {}  # `once` or with an id, by written scene id
    last_choice: tuple[str, str] = ("", "")  # (written scene id, choice key)
    used_table_rows: dict[str, list[int]] = {}  # `once` rows, by table
    call_stack: list[str] = []  # the scene id that each open call returns to
    combat: AnyCombatState | None = None
    wiped: bool = False
    scenes_since_choice: NonNegativeInt = 0
    scenes_entered: NonNegativeInt = 0
    choices_made: NonNegativeInt = 0
    last_intrusion_scene_count: NonNegativeInt = 0  # `scenes_entered` at that intrusion
    # By member name: the (kind, theme) of each event that a trigger causes once in a run.
    trigger_events: dict[str, list[tuple[str, str]]] = {}
    # By scene id: the choices taken there while a refusal locked another.
    refusal_counts: dict[str, NonNegativeInt] = {}
    # By member name: a code of `rules/responses.py`, and the last `scenes_entered` that it lasts.
    responses: dict[str, tuple[int, NonNegativeInt]] = {}
    symptom_episodes: list[SymptomEpisode] = []
    # By role: the member whom the player picked, until a step that names the role costs them.
    sent_names: dict[str, str] = {}
    moved_bond_names: list[str] = []  # those whose bond with the leader a pick has moved
    has_shared_horror: bool = False  # a horror has deepened a bond
    bond_causes: list[str] = []  # the `over` of each `bond` step so far
    has_recalled_deed: bool = False  # a grudge or a debt has been brought up at a pick
    ending: Ending | None = None

    @property
    def written_scene(self) -> str:
        """The id to show to users for `scene`."""
        return self.get_written_id(self.scene)

    def get_written_id(self, scene_id: str) -> str:
        """Return `scene_id`, or its owner if it is generated. This needs no scenario."""
        while scene_id not in self.visits and GENERATED_ID_SEPARATOR in scene_id:
            scene_id = scene_id.rpartition(GENERATED_ID_SEPARATOR)[0]
        return scene_id

    def get_item_count(self, item_id: str) -> int:
        return self.item_counts.get(item_id, 1) if item_id in self.items else 0

    def get_item_counts(self) -> dict[str, int]:
        return {item_id: self.item_counts.get(item_id, 1) for item_id in self.items}

    def set_item_count(self, item_id: str, count: int) -> None:
        """Set the count of `item_id`, clamped to the range 0 to MAX_INTEGER."""
        self.item_counts.pop(item_id, None)
        if count > 1:
            self.item_counts[item_id] = min(count, MAX_INTEGER)
        if count > 0 and item_id not in self.items:
            self.items.append(item_id)
        elif count <= 0 and item_id in self.items:
            self.items.remove(item_id)


class DowntimeState(Struct, forbid_unknown_fields=True):
    days_left: dict[str, NonNegativeInt]  # by member name
    previous_party_size: NonNegativeInt  # the member count of the previous run
    recruit_xp: NonNegativeInt = 0
    open_member_name: str = ""  # the member whose menu is open
    is_finished: bool = False


class GameState(Struct, forbid_unknown_fields=True):
    seed: int
    party: Party
    run: RunState
    downtime: DowntimeState | None = None
    chapter: Annotated[int, Meta(ge=1)] = 1  # a run and its downtime
    dice_draw_count: NonNegativeInt = 0
    policy_draw_count: NonNegativeInt = 0
    # By the key of a story's own text, or by event; reset in each chapter.
    narration_use_counts: dict[str, NonNegativeInt] = {}
    # By template pool: the generated lines that this save has shown, least recent first.
    used_line_indexes: dict[str, list[NonNegativeInt]] = {}
    charted_composure: dict[str, float] = {}  # the latest "minds" journal entry
    # By member name: the horror that caused a mark that has not been narrated yet.
    pending_mark_causes: dict[str, str] = {}

    @property
    def stage(self) -> Stage:
        if self.downtime:
            return "ready" if self.downtime.is_finished else "downtime"
        if self.party.campaign and self.party.campaign.is_choosing:
            return "choosing"  # `run` is still that of the previous chapter
        return "ended" if self.run.phase == "ended" else "run"

    def begin_chapter(self) -> None:
        self.downtime, self.narration_use_counts, self.charted_composure = None, {}, {}
        self.chapter += 1


class Settings(Struct, forbid_unknown_fields=True):
    """Player preferences. Only `default_answers` affects what the rules decide."""

    default_answers: dict[str, str] = {}  # strategy name by decision kind; other kinds prompt
    manual_dice: bool = False
    ironman: bool = False
    show_odds: bool = True
    show_details: bool = False


class ScenarioRuntimeError(LychgateError):
    """The scenario cannot continue from the current state."""


encode_state = msgspec.json.Encoder(enc_hook=encode_custom_type).encode


def decode_state(encoded_state: bytes) -> GameState:
    # A module-level Decoder would resolve the forward references on import.
    return msgspec.json.decode(encoded_state, type=GameState, dec_hook=decode_custom_type)
