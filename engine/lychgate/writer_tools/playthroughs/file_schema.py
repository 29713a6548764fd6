"""The msgspec schema of a `*.test.toml` file, used by the loader and `lychgate schema`.

Editors show the class docstrings and field descriptions to writers.
"""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, field

from lychgate.party.file_triggers import TriggerEntry
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.themes import MAX_TRIGGER_DEPTH
from lychgate.runtime.journal import MAX_INPUT_LENGTH
from lychgate.scenario.campaign_schema import MAX_NIGHTS
from lychgate.scenario.expressions.nodes import MAX_INTEGER
from lychgate.scenario.file_schema import BoundedInteger, Identifier, NonEmptyString, describe_field
from lychgate.scenario.model import Outcome

T = TypeVar("T")

CheckResult = Literal["success", "failure", "raise"]
FightResult = Literal["won", "fled", "lost", "wiped", "left"]
HorrorMode = Literal["withstood", "failed", "rolled"]
BalkAnswer = Literal["make", "leave"]
ConfrontResult = Literal["success", "failure", "avoid"]
TriggerDepth = Annotated[int, Meta(ge=0, le=MAX_TRIGGER_DEPTH)]
DieFace = Annotated[int, Meta(ge=1, le=1000)] | Literal["any"]
NightNumber = Annotated[int, Meta(ge=0, le=MAX_NIGHTS + 1)]
RowNumber = Annotated[int, Meta(ge=1)]
Seed = Annotated[int, Meta(ge=0, le=2**63 - 1)]
TypedText = Annotated[str, Meta(max_length=MAX_INPUT_LENGTH)]
ItemCount = Annotated[int, Meta(ge=0, le=MAX_INTEGER)]
RuleSetName = Literal[tuple(RULE_SETS)]  # type: ignore[valid-type]


class PlaythroughStepSchema(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A choice or typed answer, the outcomes forced after it, and what is expected next."""

    choose: Annotated[
        NonEmptyString | None, describe_field("A choice's id, or a part of its text.")
    ] = None
    type_: Annotated[TypedText | None, describe_field("The text to type when the story asks.")] = (
        field(default=None, name="type")
    )

    pick: Annotated[
        NonEmptyString | list[NonEmptyString] | dict[str, NonEmptyString],
        describe_field('Who is picked when the story asks, or by role: { bearer = "Bart" }.'),
    ] = []
    test: Annotated[
        CheckResult | list[CheckResult], describe_field("How the next test comes out.")
    ] = []
    fight: Annotated[
        FightResult | list[FightResult], describe_field("How the next fight ends.")
    ] = []
    action: Annotated[
        NonEmptyString | list[NonEmptyString],
        describe_field("An action to take in the next fight: its id, or a part of its text."),
    ] = []
    draw: Annotated[
        Identifier | list[Identifier], describe_field("The scene that the next draw gives.")
    ] = []
    table: Annotated[
        dict[str, RowNumber | list[RowNumber]], describe_field("A table's row: { omens = 2 }.")
    ] = {}
    roll: Annotated[
        BoundedInteger | list[BoundedInteger], describe_field("What the next roll(...) comes to.")
    ] = []
    horrors: Annotated[
        HorrorMode | None, describe_field("How horrors are met, up to the next choice.")
    ] = None
    balk: Annotated[
        BalkAnswer | list[BalkAnswer], describe_field("Make those who balk go, or leave them.")
    ] = []
    confront: Annotated[
        ConfrontResult | list[ConfrontResult],
        describe_field("How the next attempt to face down a trigger comes out."),
    ] = []
    dice: Annotated[
        DieFace | list[DieFace], describe_field("The faces of the dice that the player rolls.")
    ] = []
    answer: Annotated[
        NonEmptyString | list[NonEmptyString],
        describe_field("Answers to the rules' own questions."),
    ] = []

    scene: Annotated[
        Identifier | list[Identifier],
        describe_field("Play has reached this scene since the choice."),
    ] = []
    ending: Annotated[
        Identifier | None, describe_field("The run has ended at this scene, or this outcome.")
    ] = None
    expect: Annotated[
        NonEmptyString | list[NonEmptyString],
        describe_field('A condition that holds: "candles == 1".'),
    ] = []
    triggers: Annotated[
        dict[str, dict[str, TriggerDepth]],
        describe_field("The depths of a member's triggers: { Bart = { water = 2 } }."),
    ] = {}
    shown: Annotated[
        NonEmptyString | list[NonEmptyString], describe_field("Words shown since the choice.")
    ] = []
    not_shown: Annotated[
        NonEmptyString | list[NonEmptyString], describe_field("Words not shown since the choice.")
    ] = []
    offered: Annotated[
        NonEmptyString | list[NonEmptyString], describe_field("A choice that can be taken now.")
    ] = []
    not_offered: Annotated[
        NonEmptyString | list[NonEmptyString], describe_field("A choice that is hidden or locked.")
    ] = []

    @property
    def player_input(self) -> str | None:
        """The value of `choose` or `type`. A step that has one starts a turn."""
        return self.choose or self.type_


class CampaignPositionSchema(Struct, forbid_unknown_fields=True):
    """What the campaign queries answer."""

    night: Annotated[NightNumber, describe_field("The value of campaign.night.")] = 0
    nights: Annotated[NightNumber, describe_field("The value of campaign.nights.")] = 0
    played: Annotated[
        dict[str, Outcome], describe_field('Finished nights, in order: { mill = "victory" }.')
    ] = {}


class PlaythroughSchema(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """One way through the story."""

    name: Annotated[NonEmptyString, describe_field("What it shows.")]
    rules: Annotated[RuleSetName | None, describe_field("Default: every rule set.")] = None  # type: ignore[valid-type]
    party: Annotated[
        NonEmptyString | None, describe_field("A ready-made party, or a party file.")
    ] = None
    seed: Annotated[Seed | None, describe_field("Roll all that is not forced, as play would.")] = (
        None
    )
    horrors: Annotated[
        HorrorMode | None, describe_field("How horrors are met, unless a step says.")
    ] = None
    from_: Annotated[Identifier | None, describe_field("The scene to start at.")] = field(
        default=None, name="from"
    )
    vars: Annotated[
        dict[str, BoundedInteger | bool | str], describe_field("Variables at the start.")
    ] = {}
    clocks: Annotated[
        dict[str, BoundedInteger], describe_field("Clocks' counts at the start.")
    ] = {}
    roles: Annotated[
        dict[str, NonEmptyString], describe_field("Who holds each role at the start.")
    ] = {}
    items: Annotated[
        list[Identifier] | dict[str, ItemCount],
        describe_field('What the party has at the start: ["key"], or { candle = 3 }.'),
    ] = []
    recall: Annotated[
        dict[str, dict[str, BoundedInteger | bool | str]],
        describe_field("What earlier runs kept, by scenario: { tuner = { spared = true } }."),
    ] = {}
    ended: Annotated[
        dict[str, Identifier | list[Identifier]],
        describe_field("Earlier runs' endings, by scenario."),
    ] = {}
    buried: Annotated[list[NonEmptyString], describe_field("Those who died in earlier runs.")] = []
    triggers: Annotated[
        dict[str, list[TriggerEntry]], describe_field("Members' triggers at the start, by name.")
    ] = {}
    campaign: Annotated[
        CampaignPositionSchema | None, describe_field("The position in a campaign.")
    ] = None
    steps: Annotated[
        list[NonEmptyString | PlaythroughStepSchema],
        describe_field("The choices, and what should come of them."),
    ]


class PlaythroughFileSchema(Struct, forbid_unknown_fields=True):
    """Scripted playthroughs of a Lychgate scenario."""

    playthrough: Annotated[
        list[PlaythroughSchema], Meta(min_length=1), describe_field("A way through.")
    ]
    scenario: Annotated[
        NonEmptyString | None, describe_field("Only for a file kept away from its scenario.")
    ] = None


def to_list(value: T | list[T] | None) -> list[T]:
    """Normalize a key that accepts a value or a list. A list is returned uncopied."""
    return value if isinstance(value, list) else [] if value is None else [value]
