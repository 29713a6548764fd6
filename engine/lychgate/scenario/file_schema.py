"""The msgspec schema of a scenario file, rooted at `ScenarioFileSchema`.

The class docstrings and field descriptions are user-facing: `lychgate schema` exports them, and
editors display them to writers.
"""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, defstruct, field

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import MAX_BOND
from lychgate.rules.combat.state import MAX_ROUNDS, FoeEffect
from lychgate.rules.themes import THEMES
from lychgate.rules.types import (
    MAX_SEVERITY,
    Difficulty,
    Fear,
    FoeAbility,
    FoeBody,
    Hardship,
    Trait,
)
from lychgate.scenario import limits
from lychgate.scenario.expressions.nodes import MAX_INTEGER
from lychgate.scenario.model import MAX_CHECK_MODIFIER, ItemKind, MemberGroup, Outcome


def describe_field(description: str) -> Meta:
    return Meta(description=description)


Identifier = Annotated[str, Meta(min_length=1, max_length=limits.MAX_ID_LENGTH)]
NonEmptyString = Annotated[str, Meta(min_length=1)]
BoundedInteger = Annotated[int, Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)]
Amount = Annotated[int, Meta(ge=1, le=3)]
Weight = Annotated[int, Meta(ge=1, le=limits.MAX_WEIGHT)]
ClockCount = Annotated[int, Meta(ge=1, le=limits.MAX_CLOCK_SIZE)]
NightCount = Annotated[int, Meta(ge=1, le=limits.MAX_DAYS)]
TickCount = Annotated[int, Meta(ge=-limits.MAX_CLOCK_SIZE, le=limits.MAX_CLOCK_SIZE)]
ItemCount = Annotated[int, Meta(ge=1, le=MAX_INTEGER)]
CheckModifier = Annotated[int, Meta(ge=-MAX_CHECK_MODIFIER, le=MAX_CHECK_MODIFIER)]
BondChange = Annotated[int, Meta(ge=-2 * MAX_BOND, le=2 * MAX_BOND)]
Phrase = Annotated[str, Meta(min_length=1, max_length=limits.MAX_PHRASE_LENGTH)]
Themes = Annotated[
    tuple[Identifier, ...],
    Meta(max_length=limits.MAX_THEMES),
    describe_field(f"What it can trigger: {', '.join(THEMES)}, or a word of your own."),
]
Variants = Annotated[list[str], Meta(min_length=1)]
Condition = Annotated[
    str | None, describe_field('Only while this condition holds, such as "candles > 0".')
]


class BaseSchema(
    Struct, forbid_unknown_fields=True, rename={"if_": "if", "else_": "else", "is_": "is"}
):
    pass


class PassageSchema(BaseSchema):
    """Text that is shown only sometimes, that varies, or that has a layout."""

    if_: Condition = None
    say: Annotated[str | None, describe_field("The text.")] = None
    cycle: Annotated[Variants | None, describe_field("The next each time, round and round.")] = None
    shuffle: Annotated[Variants | None, describe_field("One at random, until all are used.")] = None
    once: Annotated[Variants | None, describe_field("The next each time, then nothing.")] = None
    sequence: Annotated[
        Variants | None, describe_field("The next each time, then always the last.")
    ] = None
    lines: Annotated[str | None, describe_field("Text that keeps its line breaks and indents.")] = (
        None
    )
    use: Annotated[Identifier | None, describe_field("Show the snippet with this id.")] = None
    pause: Annotated[bool, describe_field("Wait for a key, in the app.")] = False
    each: Annotated[
        Identifier | None, describe_field("Repeat the text with this role on each member.")
    ] = None
    among: Annotated[
        MemberGroup | None, describe_field("With each: which members. Default: present.")
    ] = None
    text: Annotated["TextSchema | None", describe_field("With each: the text to repeat.")] = None
    else_: Annotated[str | None, describe_field("The text to show when the if fails.")] = None
    join: Annotated[bool, describe_field("Continue the previous paragraph.")] = False
    style: Annotated[
        Literal["verse", "letter", "sign"] | None, describe_field("How it is displayed.")
    ] = None


TextSchema = str | list[str | PassageSchema]


class StepSchema(BaseSchema):
    """One thing that happens."""

    if_: Condition = None
    say: Annotated[TextSchema | None, describe_field("Show text.")] = None
    set: Annotated[str | None, describe_field('Change a variable: "candles -= 1".')] = None
    horror: Annotated[Identifier | None, describe_field("Fire the horror with this id.")] = None
    pick: Annotated[Identifier | None, describe_field("Give this role to someone.")] = None
    harm: Annotated[Amount | None, describe_field("Hurt, from 1 to 3.")] = None
    heal: Annotated[Amount | None, describe_field("Heal, from 1 to 3.")] = None
    calm: Annotated[Amount | None, describe_field("Steady, from 1 to 3.")] = None
    care: Annotated[Amount | None, describe_field("Treat the mind, from 1 to 3.")] = None
    train: Annotated[
        Identifier | None, describe_field("Who takes an earned advance: party, leader or a role.")
    ] = None
    trigger: Annotated[
        Identifier | None, describe_field("Leave a trigger on this theme, or deepen it.")
    ] = None
    cause: Annotated[Phrase | None, describe_field("With trigger: what flashbacks name.")] = None
    confront: Annotated[
        Identifier | bool | None,
        describe_field("Face down the trigger on this theme; true for their deepest."),
    ] = None
    bond: Annotated[BondChange | None, describe_field("Move a bond by this much.")] = None
    with_: Annotated[
        Identifier | None, describe_field("With bond: the other side: party, leader or a role.")
    ] = field(default=None, name="with")
    over: Annotated[
        Phrase | None, describe_field('With bond: what they remember, such as "the bolted door".')
    ] = None
    kill: Annotated[
        Identifier | None, describe_field("Who dies: party, leader, random or a role.")
    ] = None
    leave: Annotated[
        Identifier | None, describe_field("Who goes away: party, leader, random or a role.")
    ] = None
    rejoin: Annotated[
        Identifier | None, describe_field("Who comes back: a role, or party for all.")
    ] = None
    give: Annotated[Identifier | None, describe_field("The party gains this item.")] = None
    take: Annotated[Identifier | None, describe_field("The party loses this item.")] = None
    tick: Annotated[Identifier | None, describe_field("Move the clock with this id.")] = None
    rest: Annotated[NightCount | None, describe_field("This many nights pass.")] = None
    table: Annotated[Identifier | None, describe_field("Roll on the table with this id.")] = None
    foe: Annotated[
        Identifier | None, describe_field("In a fight's action: the foe that the effect is on.")
    ] = None
    effect: Annotated[FoeEffect | None, describe_field("With foe: what happens to it.")] = None
    who: Annotated[
        Identifier | None, describe_field("party (the default), leader, random or a role.")
    ] = None
    ask: Annotated[
        NonEmptyString | None, describe_field("With pick: the question for the player.")
    ] = None
    except_: Annotated[
        Identifier | list[Identifier] | None, describe_field("With pick: roles to leave out.")
    ] = field(default=None, name="except")
    prefer: Annotated[
        str | None, describe_field("With pick: favour those for whom this holds.")
    ] = None
    from_: Annotated[Hardship | None, describe_field("With harm: a hardship to resist.")] = field(
        default=None, name="from"
    )
    by: Annotated[TickCount | None, describe_field("With tick: how far. It may be negative.")] = (
        None
    )
    count: Annotated[
        ItemCount | NonEmptyString | None,
        describe_field("With give or take: how many, as a number or an expression."),
    ] = None
    do: Annotated[
        "tuple[StepSchema, ...] | None", describe_field("A group of steps that share one if.")
    ] = None
    else_: Annotated[
        "tuple[StepSchema, ...] | None",
        describe_field("With do: the steps to run when the if fails."),
    ] = None


Steps = Annotated[tuple[StepSchema, ...], describe_field("Steps, run in order.")]


class OutcomeSchema(BaseSchema):
    """An outcome written in place of a scene's id."""

    say: Annotated[TextSchema, describe_field("Text to show.")] = ""
    do: Steps = ()
    goto: Annotated[
        "GotoSchema | None",
        describe_field("Where to go next. Default: where a choice with no way out goes."),
    ] = None


TargetSchema = Identifier | OutcomeSchema


class BranchSchema(BaseSchema):
    """One place to go. The last in the list has no if."""

    to: Annotated[TargetSchema, describe_field("A scene's id, or { say, do, goto }.")]
    if_: Condition = None


GotoSchema = Identifier | list[BranchSchema] | OutcomeSchema


class TestSchema(BaseSchema):
    """A trait test."""

    trait: Annotated[Trait, describe_field("What is tested.")]
    success: Annotated[TargetSchema, describe_field("The scene after a success.")]
    failure: Annotated[TargetSchema, describe_field("The scene after a failure.")]
    raise_: Annotated[TargetSchema | None, describe_field("The scene after a great success.")] = (
        field(default=None, name="raise")
    )
    skill: Annotated[str, describe_field("A skill that helps those who have it.")] = ""
    difficulty: Annotated[Difficulty, describe_field("How hard it is.")] = "average"
    modifier: Annotated[
        CheckModifier | NonEmptyString,
        describe_field("Added to the roll: a number or an expression."),
    ] = 0
    who: Annotated[
        Identifier, describe_field("party (its best member), leader, random, each or a role.")
    ] = "party"
    need: Annotated[
        Literal["one", "half", "all"] | None, describe_field("With each: who must pass.")
    ] = None
    pick: Annotated[Identifier | None, describe_field("A role to give to whoever rolled.")] = None


class StrikeSchema(BaseSchema):
    """A horror that strikes in mid-fight."""

    round: Annotated[int, Meta(ge=1, le=limits.MAX_STRIKE_ROUND), describe_field("In which round.")]
    horror: Annotated[Identifier, describe_field("The horror's id.")]


class ActionSchema(BaseSchema):
    """Something that one member may do in a fight, in place of attacking."""

    text: Annotated[NonEmptyString, describe_field("The line in the menu of orders.")]
    id: Annotated[
        Identifier | None, describe_field("What saves and chosen() know it by. Default: its text.")
    ] = None
    if_: Condition = None
    locked: Annotated[
        str, describe_field("When its if fails, show it greyed with this reason.")
    ] = ""
    once: Annotated[bool, describe_field("It goes away after it is taken.")] = False
    risk: Annotated[
        Literal["low", "high"] | None, describe_field("For policies and the advised orders.")
    ] = None
    spare: Annotated[
        tuple[Identifier, ...],
        describe_field(
            "Foes that it can save. Advised orders do not attack them while it is open."
        ),
    ] = ()
    pick: Annotated[Identifier | None, describe_field("A role to give to whoever takes it.")] = None
    do: Steps = ()
    reply: Annotated[TextSchema, describe_field("Text shown after the steps.")] = ""
    goto: Annotated[GotoSchema | None, describe_field("Leave the fight for this scene.")] = None
    test: Annotated[
        TestSchema | None,
        describe_field("Whoever takes it rolls. An outcome with no goto returns to the fight."),
    ] = None


class FightSchema(BaseSchema):
    """A fight."""

    foes: Annotated[
        list[NonEmptyString],
        Meta(min_length=1),
        describe_field('Such as ["ghoul", "grave-rat:3"].'),
    ]
    won: Annotated[TargetSchema, describe_field("The scene if the party wins.")]
    fled: Annotated[TargetSchema, describe_field("The scene if the party flees.")]
    lost: Annotated[TargetSchema, describe_field("The scene if the party loses.")]
    surprise: Annotated[
        Literal["party", "foes"] | bool, describe_field("Who is caught off guard.")
    ] = False
    strikes: Annotated[
        tuple[StrikeSchema, ...], describe_field("Horrors that strike in mid-fight.")
    ] = ()
    rounds: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None,
        describe_field("The party wins by holding out for this many rounds."),
    ] = None
    until: Annotated[
        str | None, describe_field("The party wins if this condition holds at the end of a round.")
    ] = None
    action: Annotated[
        tuple[ActionSchema, ...], describe_field("What a member may do in place of attacking.")
    ] = ()


class CallSchema(BaseSchema):
    """Play a shared passage."""

    to: Annotated[TargetSchema, describe_field("Its first scene.")]
    then: Annotated[
        TargetSchema | None,
        describe_field(
            "Where to go when it returns. Default: where a choice with no way out goes."
        ),
    ] = None


class DrawSchema(BaseSchema):
    """Go to a scene drawn from a pool."""

    tag: Annotated[Identifier, describe_field("The tag of the scenes to draw from.")]
    then: Annotated[
        TargetSchema | None, describe_field("Where to go when the drawn scene returns.")
    ] = None
    empty: Annotated[
        TargetSchema | None, describe_field("Where to go if none can be drawn. Default: then.")
    ] = None


class AnswerSchema(BaseSchema):
    """An answer that the player may type."""

    is_: Annotated[
        NonEmptyString | Annotated[list[NonEmptyString], Meta(min_length=1)],
        describe_field("What to type. Case, accents, punctuation and spacing are ignored."),
    ]
    to: Annotated[TargetSchema, describe_field("The scene after this answer.")]
    known: Annotated[
        str | None, describe_field("The simulator types it only while this condition holds.")
    ] = None


class InputSchema(BaseSchema):
    """Ask the player to type an answer."""

    ask: Annotated[NonEmptyString, describe_field("The question.")]
    answers: Annotated[tuple[AnswerSchema, ...], describe_field("A list of { is, to }.")] = ()
    into: Annotated[
        Identifier | None, describe_field("A word variable that receives what was typed.")
    ] = None
    else_: Annotated[
        TargetSchema | None,
        describe_field(
            "The scene after any other answer. Default: where a choice with no way out goes."
        ),
    ] = None


class EndingSchema(BaseSchema):
    """The run ends here."""

    outcome: Annotated[Outcome, describe_field("How it went.")]
    gold: Annotated[int, Meta(ge=0, le=limits.MAX_ENDING_GOLD), describe_field("Gold earned.")] = 0
    xp: Annotated[
        int, Meta(ge=0, le=limits.MAX_ENDING_XP), describe_field("Experience earned.")
    ] = 0
    days: Annotated[
        int, Meta(ge=0, le=limits.MAX_DAYS), describe_field("Days of downtime earned.")
    ] = 0


class ExitSchema(BaseSchema, kw_only=True):
    goto: Annotated[
        GotoSchema | None, describe_field("A scene, a list of { if, to }, or { say, do, goto }.")
    ] = None
    test: Annotated[TestSchema | None, describe_field("Roll, and go by the result.")] = None
    fight: Annotated[FightSchema | None, describe_field("Fight, and go by the result.")] = None
    call: Annotated[CallSchema | None, describe_field("Play a shared passage, then go on.")] = None
    draw: Annotated[DrawSchema | None, describe_field("Go to a scene drawn from a pool.")] = None
    input: Annotated[InputSchema | None, describe_field("Go by a typed answer.")] = None
    return_: Annotated[bool, describe_field("Leave a shared passage.")] = field(
        default=False, name="return"
    )


class ChoiceSchema(ExitSchema):
    """Something that the player may do. With no way out, the menu comes back."""

    text: Annotated[NonEmptyString, describe_field("The line in the menu.")]
    id: Annotated[
        Identifier | None, describe_field("What saves and chosen() know it by. Default: its text.")
    ] = None
    if_: Condition = None
    locked: Annotated[
        str, describe_field("When its if fails, show it greyed with this reason.")
    ] = ""
    once: Annotated[bool, describe_field("It goes away after it is taken.")] = False
    risk: Annotated[
        Literal["low", "high"] | None, describe_field("For the simulator's policies.")
    ] = None
    do: Steps = ()
    reply: Annotated[TextSchema, describe_field("Text shown after the steps.")] = ""
    choice: Annotated[
        "tuple[ChoiceSchema, ...]",
        describe_field("Choices offered after the reply. One with no way out takes this one's."),
    ] = ()
    themes: Themes = ()


NarrationLines = str | tuple[str, ...] | None


class SceneNarrationSchema(BaseSchema):
    """Lines for the scene. Each is shown once in a run; "" gives the plain fact."""

    success: Annotated[NarrationLines, describe_field("{name} passes a test.")] = None
    failure: Annotated[NarrationLines, describe_field("{name} fails a test.")] = None
    killed: Annotated[NarrationLines, describe_field("A kill step takes {name}.")] = None


class HorrorNarrationSchema(BaseSchema):
    """Lines for the horror. Each is shown once in a run; "" gives the plain fact."""

    holds: Annotated[
        NarrationLines, describe_field("{name}, who may be several, {withstands/withstand} it.")
    ] = None
    fails: Annotated[NarrationLines, describe_field("{name} fails against it.")] = None


class FoeNarrationSchema(BaseSchema):
    """Lines for the foe. Each is shown once in a run; "" gives the plain fact."""

    hits: Annotated[NarrationLines, describe_field("{foe} hurts {name} with {attack}.")] = None
    misses: Annotated[NarrationLines, describe_field("{foe} misses {name}.")] = None
    hurt: Annotated[NarrationLines, describe_field("{foe} is hurt.")] = None
    falls: Annotated[NarrationLines, describe_field("{foe} is defeated.")] = None


class SceneSchema(ExitSchema):
    """Shows its text, runs its steps, then takes exactly one way out."""

    id: Annotated[Identifier, describe_field("Unique among scenes.")]
    title: Annotated[str, describe_field("A heading.")] = ""
    text: Annotated[TextSchema, describe_field("Prose, or a list of { if, say }.")] = ""
    encounter: Annotated[
        str, describe_field("Scenes in a row with one label are one encounter.")
    ] = ""
    do: Steps = ()
    choice: Annotated[tuple[ChoiceSchema, ...], describe_field("What the player may do.")] = ()
    then: Annotated[
        GotoSchema | None,
        describe_field("Where a choice with no way out, or an outcome with no goto, goes."),
    ] = None
    ending: Annotated[EndingSchema | None, describe_field("End the run.")] = None
    tags: Annotated[tuple[Identifier, ...], describe_field("The pools that it is in.")] = ()
    weight: Annotated[Weight, describe_field("How often it is drawn from a pool.")] = 1
    if_: Annotated[str | None, describe_field("It is drawn only while this holds.")] = None
    once: Annotated[bool, describe_field("It is drawn only if it has not been visited.")] = False
    themes: Themes = ()
    narration: Annotated[
        SceneNarrationSchema | None, describe_field("Its own lines for its tests.")
    ] = None


if TYPE_CHECKING:
    HorrorStatsSchema = BaseSchema
    FoeStatsSchema = BaseSchema
else:

    def _define_stats_schema(attribute):
        """Define a struct with one optional field per rule set, typed by its `attribute`."""
        fields = [
            (
                name,
                Annotated[
                    getattr(rule_set, attribute) | None, describe_field(f"Numbers for {name}.")
                ],
                None,
            )
            for name, rule_set in RULE_SETS.items()
        ]
        return defstruct(attribute, fields, bases=(BaseSchema,), kw_only=True)

    HorrorStatsSchema, FoeStatsSchema = (
        _define_stats_schema("horror_stats_type"),
        _define_stats_schema("foe_stats_type"),
    )


class InlineHorrorSchema(HorrorStatsSchema):
    """A horror written in a foe. Its name and its thing default to the foe's."""

    fear: Annotated[Fear, describe_field("What kind of fear it is.")]
    severity: Annotated[int, Meta(ge=1, le=MAX_SEVERITY), describe_field("From 1 to 5.")]
    name: Annotated[str, describe_field("Shown when it strikes. Default: the id.")] = ""
    thing: Annotated[str, describe_field("Which horrors are the same thing. Default: the id.")] = ""
    weird: Annotated[bool, describe_field("It is wholly otherworldly.")] = False
    cosmic: Annotated[bool, describe_field("It is an outer god.")] = False
    sudden: Annotated[bool, describe_field("It takes them by surprise.")] = False
    themes: Themes = ()
    narration: Annotated[
        HorrorNarrationSchema | None, describe_field("Its own lines for those who meet it.")
    ] = None


class HorrorSchema(InlineHorrorSchema, kw_only=True):
    """Something that frightens."""

    id: Annotated[Identifier, describe_field("Unique among horrors.")]


class FoeSchema(FoeStatsSchema):
    """Something to fight."""

    id: Annotated[Identifier, describe_field("Unique among foes.")]
    name: Annotated[str, describe_field('As it stands in a sentence: "the licker".')] = ""
    plural: Annotated[
        bool | None, describe_field("The name takes plural verbs. Default: inferred.")
    ] = None
    description: Annotated[str, describe_field("What it looks like.")] = ""
    human: Annotated[bool, describe_field("Killing it is a horror of Regret.")] = False
    causes_fear: Annotated[bool, describe_field("It spends its first turn on Cause Fear.")] = False
    plural_name: Annotated[str, describe_field('For several of them: "the lickers".')] = ""
    threat: Annotated[
        Annotated[int, Meta(ge=1, le=limits.MAX_THREAT)] | None,
        describe_field("From 1 to 5. A rule set with no numbers here derives them from it."),
    ] = None
    abilities: Annotated[
        tuple[FoeAbility, ...], describe_field("Each rule set says what they do.")
    ] = ()
    weakness: Annotated[
        tuple[Identifier, ...], describe_field('Item ids, or kinds of attack such as "fire".')
    ] = ()
    horror: Annotated[
        Identifier | InlineHorrorSchema | None,
        describe_field(
            "Strikes when a fight with it starts: a horror's id, or { fear, severity }."
        ),
    ] = None
    themes: Themes = ()
    body: Annotated[FoeBody | None, describe_field("Selects its narration. Default: inferred.")] = (
        None
    )
    narration: Annotated[
        FoeNarrationSchema | None, describe_field("Its own lines for a fight.")
    ] = None


class ThemeNarrationSchema(BaseSchema):
    """Lines for a member with this trigger. {memory} names its cause."""

    flashback: Annotated[NarrationLines, describe_field("A scene brings {memory} back.")] = None
    balks: Annotated[NarrationLines, describe_field("{name} balks at a choice.")] = None
    faces: Annotated[NarrationLines, describe_field("{name} faces it down.")] = None


class ThemeSchema(BaseSchema):
    """A theme of your own."""

    id: Annotated[Identifier, describe_field("Its name in themes = [...].")]
    narration: Annotated[
        ThemeNarrationSchema | None, describe_field("Its own lines for its triggers.")
    ] = None


class EventSchema(BaseSchema):
    """Happens once, when the clock first reaches a count."""

    at: Annotated[ClockCount, describe_field("The count.")]
    if_: Condition = None
    say: Annotated[TextSchema, describe_field("Text to show.")] = ""
    do: Steps = ()


class ClockSchema(BaseSchema):
    """Counts up to something."""

    id: Annotated[Identifier, describe_field("Unique among clocks, and its name in expressions.")]
    size: Annotated[ClockCount, describe_field("The count at which it is full.")]
    name: Annotated[str, describe_field("What the player sees. Default: the id.")] = ""
    goto: Annotated[Identifier | None, describe_field("The scene to go to when it is full.")] = None
    runs: Annotated[str | bool, describe_field("true, or a condition: each choice ticks it.")] = (
        False
    )
    hidden: Annotated[bool, describe_field("The player never sees it.")] = False
    event: Annotated[tuple[EventSchema, ...], describe_field("Background events.")] = ()


class RowSchema(BaseSchema):
    """One result on a table."""

    say: Annotated[TextSchema, describe_field("Text to show.")] = ""
    do: Steps = ()
    weight: Annotated[Weight, describe_field("How often it comes up.")] = 1
    if_: Condition = None
    once: Annotated[bool, describe_field("It comes up only once.")] = False


class TableSchema(BaseSchema):
    """A random table."""

    id: Annotated[Identifier, describe_field("Unique among tables.")]
    row: Annotated[tuple[RowSchema, ...], Meta(min_length=1), describe_field("Its results.")]


class SnippetSchema(BaseSchema):
    """Text that other text includes with { use = "id" }."""

    id: Annotated[Identifier, describe_field("Unique among snippets.")]
    text: Annotated[TextSchema, describe_field("Prose, or a list of { if, say }.")]


class ItemSchema(BaseSchema):
    """An item as the casebook shows it."""

    id: Annotated[Identifier, describe_field("Its name in give, take, has() and count().")]
    name: Annotated[str, describe_field("What the player sees. Default: the id.")] = ""
    kind: Annotated[ItemKind, describe_field("Its section of the casebook.")] = "thing"
    text: Annotated[TextSchema, describe_field("What the player reads in the casebook.")] = ""
    attack_kinds: Annotated[
        tuple[Identifier, ...],
        describe_field('Such as ["fire"]. Carrying it meets a weakness to one of these.'),
    ] = ()
    carried: Annotated[
        bool, describe_field("The party brings it from earlier runs, and takes it to later ones.")
    ] = False


class MetadataSchema(BaseSchema):
    """What the scenario is. Exactly one file has this."""

    title: Annotated[NonEmptyString, describe_field("Its name.")]
    id: Annotated[
        Identifier | None,
        describe_field("What saves and sequels know it by. Default: the file's name."),
    ] = None
    author: Annotated[str, describe_field("Who wrote it.")] = ""
    version: Annotated[str, describe_field('Its version, such as "1.1".')] = ""
    keep: Annotated[
        tuple[Identifier, ...],
        describe_field("Variables and items that the save remembers from the ending, for recall."),
    ] = ()
    place: Annotated[
        Phrase | None,
        describe_field('How later runs refer to it, such as "the cold store". Default: the title.'),
    ] = None
    summary: Annotated[str, describe_field("A line or two for the picker.")] = ""
    warnings: Annotated[tuple[str, ...], describe_field("Content warnings.")] = ()
    minutes: Annotated[int, Meta(ge=0, le=10_000), describe_field("How long a run takes.")] = 0
    start: Annotated[
        Identifier | None, describe_field("The first scene. Default: the first in this file.")
    ] = None
    wipe: Annotated[
        Identifier | None, describe_field("The scene for a party that cannot go on.")
    ] = None
    party: Annotated[
        dict[str, Identifier], describe_field("By rule set: a bundled party, or a party file.")
    ] = {}


class ScenarioFileSchema(BaseSchema):
    """A Lychgate scenario, or one file of a scenario's folder."""

    scenario: Annotated[MetadataSchema | None, describe_field("What the scenario is.")] = None
    vars: Annotated[
        dict[str, BoundedInteger | bool | str], describe_field("Variables and how they start.")
    ] = {}
    scene: Annotated[tuple[SceneSchema, ...], describe_field("A scene.")] = ()
    horror: Annotated[tuple[HorrorSchema, ...], describe_field("A horror.")] = ()
    foe: Annotated[tuple[FoeSchema, ...], describe_field("A foe.")] = ()
    clock: Annotated[tuple[ClockSchema, ...], describe_field("A clock.")] = ()
    table: Annotated[tuple[TableSchema, ...], describe_field("A random table.")] = ()
    snippet: Annotated[tuple[SnippetSchema, ...], describe_field("Reusable text.")] = ()
    item: Annotated[tuple[ItemSchema, ...], describe_field("An item for the casebook.")] = ()
    theme: Annotated[tuple[ThemeSchema, ...], describe_field("A theme of your own.")] = ()
