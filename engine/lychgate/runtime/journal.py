"""The interpreter's output types, which both user interfaces render: journal entries and
prompts.
"""

from typing import Literal

from msgspec import Struct, field

from lychgate.rules.combat.foe_summary import FoeSummary
from lychgate.scenario.model import Emphasis, ItemKind, ParagraphStyle

EntryKind = Literal[
    "chapter",  # opens a run, or the downtime after it
    "heading",  # a scene's title
    "prose",
    "choice",  # the selected option
    "horror",
    "check",  # a narrated rule event
    "round",
    "note",  # a message from the engine
    "ending",
    "pause",  # no text: the app waits for a key before it shows what follows
    "minds",  # no text: a data point for the composure charts
]


class JournalEntry(Struct, omit_defaults=True):
    kind: EntryKind
    text: str = ""
    emphasis: list[tuple[int, int, Emphasis]] = []  # start, end and style within `text`
    result: str = ""  # a short summary of the state change; always shown
    detail: str = ""  # the dice and modifiers, one roll a line; shown on request
    tone: Literal["", "good", "bad", "grave"] = ""
    topic: str = ""  # the help topic for the rule that fired
    member: str = ""
    mark: str = ""  # the text that this entry adds to the history of `member`
    cause: str = ""
    # Rendered like any other entry until the run has ended.
    is_hallucination: bool = field(default=False, name="false")
    composure_by_member: dict[str, float] = field(default_factory=dict, name="minds")
    style: ParagraphStyle = ""
    keeps_lines: bool = False  # `text` has line breaks and indents, to be shown as they are


class CasebookEntry(Struct, frozen=True):
    """An item that the party holds, with its text as it reads now."""

    item_id: str
    name: str
    kind: ItemKind
    count: int
    paragraphs: list[JournalEntry]


class PromptOption(Struct, frozen=True):
    key: str
    label: str
    locked_reason: str = ""  # empty if the option can be selected
    success_probability: float | None = None  # of the option's check
    check_description: str = ""  # the roller and the skill
    risk: str = ""  # for policies; never shown
    note: str = ""  # shown after the label; for an order, what it does
    is_story_action: bool = False  # in a fight
    warning: str = ""  # who balks at it; always shown
    odds_note: str = ""  # the odds of each answer that it leads to; shown only if odds are


AUTO_ROLL_ANSWER = "roll"
INPUT_PROMPT_KIND = "input"  # has no options: the answer is a line of text
NIGHT_PROMPT_KIND = "night"  # each option's `note` has its summary and warnings, one a line
MAX_INPUT_LENGTH = 200


class Prompt(Struct, frozen=True):
    """A request for input. `kind` is "choice" (a menu), "pick", "die" or a `Decision.kind`."""

    kind: str
    text: str
    options: tuple[PromptOption, ...] = ()
    party_actions: tuple[PromptOption, ...] = ()  # actions after which the menu is shown again
    die_sides: int = 0  # nonzero for a manual roll: answer with a face or AUTO_ROLL_ANSWER
    detail: str = ""  # as `JournalEntry.detail`, for rolls that no journal entry holds yet
    foes: tuple[FoeSummary, ...] = ()  # in the prompts of a round
    default_answer: str = ""  # if not empty, the key of the option that a blank line selects

    def list_open_options(self) -> list[PromptOption]:
        """Return the options that are not locked. The interfaces number them from 1."""
        return [option for option in self.options if not option.locked_reason]

    def accepts_answer(self, key: str) -> bool:
        if self.kind == INPUT_PROMPT_KIND:
            return len(key) <= MAX_INPUT_LENGTH
        if self.die_sides:
            return key == AUTO_ROLL_ANSWER or key in map(str, range(1, self.die_sides + 1))
        return any(option.key == key for option in (*self.list_open_options(), *self.party_actions))
