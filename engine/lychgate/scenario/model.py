"""The compiled, immutable scenario: scenes, text, steps, exits, clocks and tables.

The compiler produces it with all references resolved. The runtime and the simulator interpret it.
"""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Literal

from msgspec import Struct

from lychgate.rules.combat.state import FoeEffect
from lychgate.rules.types import Foe, Hardship, Horror, SkillCheck, StoryNarration
from lychgate.scenario.expressions.nodes import Expression, Value

Emphasis = Literal["", "italic", "bold", "bold italic"]
ParagraphStyle = Literal["", "verse", "letter", "sign"]
ItemKind = Literal["thing", "clue", "handout", "person"]
Outcome = Literal["victory", "survived", "defeat"]
MemberGroup = Literal["present", "living", "lost", "all"]
Risk = Literal["", "low", "high"]

# Built-in selectors, accepted where a role is. `each` is for checks, `buried` for expressions.
PARTY, LEADER, RANDOM, EACH, BURIED = "party", "leader", "random", "each", "buried"
ACTOR = "(actor)"  # the role of the member who takes a fight's action, while it runs
GOLD = "party.gold"
CAMPAIGN = "campaign"  # the owner of the campaign queries, unless a role has that name
GENERATED_ID_SEPARATOR = " › "  # follows the owner's id in the id of a generated scene
MAX_CHECK_MODIFIER = 10


class Span(Struct, frozen=True):
    content: str | Expression
    emphasis: Emphasis = ""


class BranchSpan(Span, frozen=True):
    """One of the spans compiled from an expression whose string literals contain markup."""

    source: str = ""  # the expression's source text, on its first span only


Paragraph = tuple[Span, ...]


class MemberLoop(Struct, frozen=True):
    """Repeats `text` with `role` on each member of `group`. The role exists only in that text."""

    role: str
    group: MemberGroup
    text: "tuple[Passage, ...]"


class Passage(Struct, frozen=True):
    """One entry of a text. Each variant is a tuple of paragraphs; `say` has one variant."""

    variants: tuple[tuple[Paragraph, ...], ...]
    condition: Expression | None = None
    variation: Literal["", "cycle", "shuffle", "once", "sequence"] = ""
    key: str = ""  # identifies the variation state in saves
    style: ParagraphStyle = ""
    keeps_lines: bool = False  # its spans hold line breaks and indents, to be shown as they are
    joins_previous: bool = False  # its first paragraph continues the last one of this text
    is_pause: bool = False  # it has no variants
    loop: MemberLoop | None = None  # if set, it has no variants


Text = tuple[Passage, ...]


class Step(Struct, frozen=True, kw_only=True):
    keyword: ClassVar[str]  # its key in scenario files, and its name in saves
    condition: Expression | None = None


class SayStep(Step, frozen=True):
    keyword = "say"
    text: Text


class SetStep(Step, frozen=True):
    keyword = "set"
    variable: str  # or GOLD
    value: Expression  # `x += 1` is compiled to `x + 1`


class HorrorStep(Step, frozen=True):
    keyword = "horror"
    horror: Horror
    who: str = PARTY


class PickStep(Step, frozen=True):
    keyword = "pick"
    role: str
    ask: Paragraph = ()  # if empty, a member is picked at random
    exclude: tuple[str, ...] = ()
    prefer: Expression | None = None


class HarmStep(Step, frozen=True):
    keyword = "harm"
    amount: int
    who: str = PARTY
    hardship: Hardship | None = None


class HealStep(Step, frozen=True):
    keyword = "heal"
    amount: int
    who: str = PARTY


class CalmStep(Step, frozen=True):
    keyword = "calm"
    amount: int
    who: str = PARTY


class CareStep(Step, frozen=True):
    keyword = "care"
    amount: int
    who: str = PARTY


class TrainStep(Step, frozen=True):
    keyword = "train"
    who: str


class TriggerStep(Step, frozen=True):
    keyword = "trigger"
    theme: str
    cause: str
    who: str = PARTY


class ConfrontStep(Step, frozen=True):
    keyword = "confront"
    theme: str  # if empty, that of each member's deepest trigger
    who: str = PARTY


class BondStep(Step, frozen=True):
    """Moves the bond between each member of `who` and each of `other`, in both directions."""

    keyword = "bond"
    amount: int
    other: str  # PARTY, LEADER or a role
    who: str = PARTY
    cause: str = ""  # remembered by `who`


class KillStep(Step, frozen=True):
    keyword = "kill"
    who: str


class LeaveStep(Step, frozen=True):
    keyword = "leave"
    who: str


class RejoinStep(Step, frozen=True):
    keyword = "rejoin"
    who: str


class GiveStep(Step, frozen=True):
    keyword = "give"
    item: str
    count: Expression | None = None  # the number to add; if None, ensure at least one


class TakeStep(Step, frozen=True):
    keyword = "take"
    item: str
    count: Expression | None = None  # the number to remove; if None, remove all


class TickStep(Step, frozen=True):
    keyword = "tick"
    clock: str
    by: int = 1


class RestStep(Step, frozen=True):
    keyword = "rest"
    days: int


class TableStep(Step, frozen=True):
    keyword = "table"
    table: str


class FoeStep(Step, frozen=True):
    """Only in a fight's action, or in an outcome written in place under one."""

    keyword = "foe"
    foe_id: str
    effect: FoeEffect


class GroupStep(Step, frozen=True):
    """Evaluates `selector` once, then runs one of the two lists. Its `condition` is None."""

    keyword = "do"
    selector: Expression | None  # None is true
    steps: tuple[Step, ...]
    else_steps: tuple[Step, ...] = ()


def iter_steps(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield each step, and after a group the steps inside it."""
    for step in steps:
        yield step
        if isinstance(step, GroupStep):
            yield from iter_steps((*step.steps, *step.else_steps))


TargetKind = Literal[
    "goto", "success", "raise", "failure", "won", "fled", "lost", "call", "then", "empty",
    "answer", "else", "resume", "action",
]  # fmt: skip


class ExitTarget(Struct, frozen=True):
    """A scene that an exit names. Each exit type lists its own in `get_targets`."""

    kind: TargetKind
    scene: str
    condition: Expression | None = None
    is_fallback: bool = False  # an optional key whose value equals that of the key it defaults to


class Branch(Struct, frozen=True):
    to: str
    condition: Expression | None = None


class GotoExit(Struct, frozen=True):
    branches: tuple[Branch, ...]  # the last has no condition

    def get_targets(self) -> list[ExitTarget]:
        return [ExitTarget("goto", branch.to, branch.condition) for branch in self.branches]


class CheckExit(Struct, frozen=True):
    check: SkillCheck
    success: str
    failure: str
    raise_: str  # defaults to `success`
    who: str = PARTY
    need: Literal["one", "half", "all"] = "half"
    role: str = ""
    # If set, its value, clamped to ±MAX_CHECK_MODIFIER, replaces `check.modifier`.
    modifier: Expression | None = None
    themes: tuple[str, ...] = ()  # of its scene and its choice

    def get_targets(self) -> list[ExitTarget]:
        return [
            ExitTarget("success", self.success),
            ExitTarget("raise", self.raise_, is_fallback=self.raise_ == self.success),
            ExitTarget("failure", self.failure),
        ]


class FightExit(Struct, frozen=True):
    foes: tuple[tuple[Foe, Expression], ...]  # (foe, count)
    won: str
    fled: str
    lost: str
    surprise: Literal["", "party", "foes"] = ""
    strikes: tuple[tuple[int, Horror], ...] = ()  # (round number, horror)
    rounds: int = 0  # if nonzero, the party wins at the end of this round
    until: Expression | None = None  # the party wins at the end of a round in which it is true
    action_menu: str = ""  # the generated scene whose choices are the fight's actions
    themes: tuple[str, ...] = ()  # of its foes

    def list_horrors(self) -> list[Horror]:
        on_sight = [foe.horror for foe, _ in self.foes if foe.horror]
        return [*on_sight, *(horror for _, horror in self.strikes)]

    def get_targets(self) -> list[ExitTarget]:
        return [
            ExitTarget("won", self.won),
            ExitTarget("fled", self.fled),
            ExitTarget("lost", self.lost),
            *([ExitTarget("action", self.action_menu)] if self.action_menu else []),
        ]


class CallExit(Struct, frozen=True):
    to: str
    then: str

    def get_targets(self) -> list[ExitTarget]:
        return [ExitTarget("call", self.to), ExitTarget("then", self.then)]


class DrawExit(Struct, frozen=True):
    tag: str
    then: str = ""
    empty: str = ""  # defaults to `then`

    def get_targets(self) -> list[ExitTarget]:
        """The scenes of the pool are in `Scenario.pools`."""
        empty = ExitTarget("empty", self.empty, is_fallback=self.empty == self.then)
        return [ExitTarget("then", self.then), empty] if self.then else [empty]


class ReturnExit(Struct, frozen=True):
    def get_targets(self) -> list[ExitTarget]:
        return []


class InputAnswer(Struct, frozen=True):
    phrases: tuple[str, ...]  # as written; compared through `normalize_answer`
    to: str
    known: Expression | None = None  # a policy types this answer only while it is true


class InputExit(Struct, frozen=True):
    """Prompts for a line of text. It counts as a choice, so running clocks tick."""

    ask: Paragraph
    answers: tuple[InputAnswer, ...]
    otherwise: str  # the scene when no answer matches
    variable: str = ""  # a string variable that receives the text as typed

    def get_targets(self) -> list[ExitTarget]:
        """The answers' targets come first, in the order of `answers`."""
        targets = [ExitTarget("answer", answer.to) for answer in self.answers]
        return [*targets, ExitTarget("else", self.otherwise)]


class ResumeExit(Struct, frozen=True):
    """Shows the menu of a written scene again, without entering it. Only the compiler makes one.

    If `scene` is an action menu, it returns to that menu's fight.
    """

    scene: str

    def get_targets(self) -> list[ExitTarget]:
        return [ExitTarget("resume", self.scene)]


class Ending(Struct, frozen=True, forbid_unknown_fields=True):
    outcome: Outcome
    gold: int = 0
    xp: int = 0
    days: int = 0

    def get_targets(self) -> list[ExitTarget]:
        return []


SceneExit = (
    GotoExit
    | CheckExit
    | FightExit
    | CallExit
    | DrawExit
    | ReturnExit
    | InputExit
    | ResumeExit
    | Ending
)


class Choice(Struct, frozen=True):
    key: str  # its id, or else its text as written; unique in its written scene
    text: Paragraph
    condition: Expression | None = None
    locked: Paragraph = ()
    once: bool = False
    risk: Risk = ""
    steps: tuple[Step, ...] = ()
    reply: Text = ()
    exit: SceneExit | None = None  # never an Ending; if None, the menu is shown again
    has_id: bool = False  # `key` is an id, so `chosen(...)` can ask for it
    role: str = ""  # in a fight's action: the role given to the member who takes it
    can_leave_fight: bool = False  # in a fight's action: one of its outcomes is a written scene
    themes: tuple[str, ...] = ()
    spared_foe_ids: tuple[str, ...] = ()  # in a fight's action: not attacked while it is open


class DrawWeight(Struct, frozen=True):
    """The weight and eligibility of a tagged scene or a table row in a random draw."""

    weight: int = 1
    condition: Expression | None = None
    once: bool = False


class Scene(Struct, frozen=True):
    """A written scene, or one generated for a nested menu or an outcome written in place.

    A generated scene is part of its owner. Entering it counts no visit, ends no encounter and
    brings no intrusion, and its choices are recorded under the owner. Its id is built from the
    owner's id and choice keys, so that a save survives edits around it; users never see that id.
    """

    id: str
    title: str = ""
    text: Text = ()
    encounter: str = ""
    steps: tuple[Step, ...] = ()
    choices: tuple[Choice, ...] = ()
    exit: SceneExit | None = None  # None exactly when it has choices
    tags: tuple[str, ...] = ()
    draw_weight: DrawWeight = DrawWeight()
    owner_id: str = ""  # set in a generated scene only
    # Its choices are a fight's actions. The fight runs them and their outcomes, within one round.
    is_action_menu: bool = False
    themes: tuple[str, ...] = ()  # with those inherited: see compiler/theme_propagation.py
    narration: StoryNarration = ()  # set in a written scene only

    @property
    def written_id(self) -> str:
        return self.owner_id or self.id

    def list_avoided_themes(self) -> tuple[str, ...]:
        """Return the themes for which a waiting member stays away. No one waits at an ending."""
        return () if isinstance(self.exit, Ending) else self.themes


class Item(Struct, frozen=True):
    """A declared item, for the casebook. An undeclared one is a "thing" named by its id."""

    id: str
    name: str
    kind: ItemKind = "thing"
    text: Text = ()
    attack_kinds: tuple[str, ...] = ()  # carrying it meets a foe's weakness to one of these
    is_carried: bool = False  # its count passes between runs, in `Party.items`


class TableRow(Struct, frozen=True):
    steps: tuple[Step, ...]  # a row's `say` is its first step
    draw_weight: DrawWeight = DrawWeight()


class ClockEvent(Struct, frozen=True):
    at: int
    steps: tuple[Step, ...]  # an event's `say` is its first step
    condition: Expression | None = None


class Clock(Struct, frozen=True):
    id: str
    name: str
    size: int
    goto: str = ""
    runs: Expression | None = None  # while true, each choice ticks the clock
    hidden: bool = False
    events: tuple[ClockEvent, ...] = ()  # in order of `at`


# The ending after a party wipe, if the scenario has no `wipe` scene.
DEFAULT_WIPE_SCENE = Scene(
    id="(wiped out)",
    title="No one left",
    text=(
        Passage((((Span("There is no one left to go on. The night closes over the place."),),),)),
    ),
    exit=Ending("defeat", days=10),
)


class Scenario(Struct, frozen=True):
    id: str  # declared, or else the file stem or directory name
    source: str  # a bundled id or an absolute path, stored in saves to reload it
    title: str
    start: str
    scenes: dict[str, Scene]  # in source order, each followed by those generated from it
    summary: str = ""
    warnings: tuple[str, ...] = ()
    minutes: int = 0
    wipe: str = ""
    parties: dict[str, str] = {}  # by rule set: a bundled party's id or an absolute path
    variables: dict[str, Value] = {}
    horrors: dict[str, Horror] = {}
    clocks: dict[str, Clock] = {}
    tables: dict[str, tuple[TableRow, ...]] = {}
    pools: dict[str, tuple[str, ...]] = {}  # scene ids by tag
    items: dict[str, Item] = {}
    author: str = ""
    version: str = ""
    kept_variables: tuple[str, ...] = ()  # stored in the party at an ending, for `recall`
    kept_items: tuple[str, ...] = ()
    place: str = ""  # how later runs refer to it
    themes: tuple[str, ...] = ()  # all that it names; with none, triggers and bonds have no effect
    worst_horror_ids: dict[str, tuple[str, ...]] = {}  # by theme: its most severe horrors
    theme_narration: dict[str, StoryNarration] = {}  # by theme
    is_night: bool = True  # False in a campaign's prologue, interlude or epilogue

    def list_peak_themes(self, horrors: Iterable[Horror]) -> list[str]:
        """Return the themes whose worst moment is one of `horrors`."""
        themes = (
            theme
            for horror in horrors
            for theme in horror.themes
            if horror.id in self.worst_horror_ids.get(theme, ())
        )
        return list(dict.fromkeys(themes))

    def get_scene(self, scene_id: str) -> Scene:
        return DEFAULT_WIPE_SCENE if scene_id == DEFAULT_WIPE_SCENE.id else self.scenes[scene_id]

    def list_endings(self) -> list[Scene]:
        return [scene for scene in self.scenes.values() if isinstance(scene.exit, Ending)]

    def select_carried_items(self, counts: dict[str, int]) -> dict[str, int]:
        """Return the entries of `counts` whose item this scenario declares as carried."""
        items = self.items
        return {
            key: count for key, count in counts.items() if key in items and items[key].is_carried
        }

    def list_fight_actions(self, fight: FightExit) -> tuple[Choice, ...]:
        return self.scenes[fight.action_menu].choices if fight.action_menu else ()

    def list_weakness_items(self, weakness: tuple[str, ...]) -> list[str]:
        """Return the ids of the items that meet `weakness`, by id or by kind of attack."""
        items = (item for item in self.items.values() if item.attack_kinds)
        return [*weakness, *(item.id for item in items if set(item.attack_kinds) & set(weakness))]

    def get_wipe_scene_id(self, lost: str = "") -> str:
        """Return the scene after a party wipe. `lost` is the current fight's `lost` target."""
        lost_exit = self.scenes[lost].exit if lost else None
        lost_is_defeat = isinstance(lost_exit, Ending) and lost_exit.outcome == "defeat"
        return self.wipe or (lost if lost_is_defeat else DEFAULT_WIPE_SCENE.id)
