"""The interface that a rule set implements, and the types of its declarations."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from lychgate.dice.random_source import RandomSource
from lychgate.rules.character import Character
from lychgate.rules.combat.state import CombatState, Fight
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.decisions import DecisionPolicy, DecisionType
from lychgate.rules.neutral_sheet import NeutralSheet
from lychgate.rules.party_actions import PartyAction
from lychgate.rules.sheet_view import SheetView
from lychgate.rules.types import Foe, Hardship, Horror, SkillCheck

if TYPE_CHECKING:
    from lychgate.rules.combat.interface import CombatRules
    from lychgate.rules.combat.scheduler import CombatScheduler
    from lychgate.rules.combat.story import FightStory

CharacterT = TypeVar("CharacterT", bound=Character)
FoeStatsT = TypeVar("FoeStatsT", bound=Struct)
CombatStateT = TypeVar("CombatStateT", bound=CombatState[Any])


class HarmMetric(NamedTuple):
    """An event that rules record with `RuleContext.record_metric`, reported as a probability."""

    key: str  # also its key in JSON reports
    description: str  # completes "A member ..."
    # A severe harm's probability sets the mind grade; a probable lesser one sets its minimum.
    severity: Literal["minor", "lesser", "severe"] = "minor"
    is_breaking: bool = False  # counts towards `dies_or_breaks`
    ends_run: bool = False  # takes the member out of the run, although it is not severe


class DowntimePlan(NamedTuple):
    """The fields of a `DowntimeActivity` that follow its text."""

    rule: Rule
    args: tuple[object, ...] = ()
    days: int = 0
    gold: int = 0
    priority: int = 0


DowntimePlanner = Callable[[Any], DowntimePlan | None]  # None if it cannot help the member


class DowntimeActivity(NamedTuple):
    """One way for one member to spend downtime. It runs `rule(context, member, *args)`."""

    label: str
    description: str  # its effect and odds
    rule: Rule
    args: tuple[object, ...] = ()
    days: int = 0
    gold: int = 0
    priority: int = 0  # the automatic plan runs the highest first, and never one of 0


class NoHouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The `house_rules_type` of a rule set that declares none."""


class RuleSet(ABC, Generic[CharacterT, FoeStatsT, CombatStateT]):
    """One game's rules. To add one, subclass this and list it in `rule_sets/registry.py`.

    A static method that takes a `RuleContext` and a member is a *rule*. Callers run it with
    `RuleContext.apply_rule`. The simulator enumerates it into an outcome table, so a rule must:

    - read and write only that member, and keep no other state;
    - take hashable arguments, and pass hashable ones to `RuleContext.queue_rule`;
    - draw randomness only from the context, with finitely many outcomes: give an exploding die
      the total beyond which the result no longer changes.

    A table has a row for each combination of the fields read, so split a long rule with
    `queue_rule`. Each event that a rule emits needs an entry in `narration.toml`.
    """

    name: ClassVar[str]  # the value of `rules` in files, and the tag of its structs in saves
    title: ClassVar[str]
    data_directory: ClassVar[Path]  # holds narration.toml, help.toml and parties/watch-NAME.toml

    character_type: type[CharacterT]  # its fields with a description are the party-file keys
    horror_stats_type: type[Struct]  # the keys of a horror's table
    # A frozen struct of described bool, bounded int and Literal fields, each with a default.
    # `character_type` declares it as its field `house_rules`, where rules read it.
    house_rules_type: ClassVar[type[Struct]] = NoHouseRules

    harm_metrics: ClassVar[tuple[HarmMetric, ...]]  # the first is a failed check against a horror
    measures: ClassVar[Mapping[str, str]] = {}  # amounts reported as a mean: title by metric key
    decision_types: ClassVar[tuple[DecisionType, ...]] = ()  # `decisions.DECISION_TYPES`
    derangements: ClassVar[tuple[str, ...]] = ()  # the names that `deranged(...)` accepts
    horror_tags: ClassVar[tuple[str, ...]] = ()  # the optional fields of Horror that rules read
    # Sentences on `list_party_actions`: for `simulate`, which takes them, and `odds`, which cannot.
    party_actions_note: ClassVar[str] = ""
    no_party_actions_note: ClassVar[str] = ""
    # For a `composure` that reads many fields: functions of a member, each of which reads few,
    # such that it equals max(0, 1 - their sum). The simulator tabulates each one separately.
    composure_penalties: ClassVar[tuple[Callable[[Any], float], ...]] = ()
    # One for each activity that can have a priority, in the order of `list_downtime_activities`.
    # The simulator tabulates these in place of that list, whose text reads the whole sheet.
    downtime_planners: ClassVar[tuple[DowntimePlanner, ...]] = ()

    # These three are properties so that a rule set can import its combat code on first use.

    @property
    @abstractmethod
    def foe_stats_type(self) -> type[FoeStatsT]:
        """The keys of a foe's table. Each needs a default."""

    @property
    @abstractmethod
    def combat_state_type(self) -> type[CombatStateT]:
        """What a save holds of a fight between rounds."""

    @property
    @abstractmethod
    def combat_rules(self) -> "CombatRules[CharacterT, Any]":
        """The rules of a fight. Return the same instance each time."""

    @staticmethod
    @abstractmethod
    def resolve_horror(context: RuleContext, member: CharacterT, horror: Horror) -> None:
        """Resolve `horror` for a present member.

        Set `failed_last_horror`, `response` and `horror_impact`. Record the metric CHECKS, or
        CHECKS_SKIPPED if the member is spared the roll, which `horror.unusual` forbids.
        """

    @staticmethod
    @abstractmethod
    def roll_skill_check(context: RuleContext, member: CharacterT, check: SkillCheck) -> int:
        """Return FAILURE, SUCCESS or RAISE, for a member who can act."""

    @staticmethod
    @abstractmethod
    def get_success_probability(
        member: CharacterT, check: SkillCheck, policy: DecisionPolicy
    ) -> float:
        """Return the exact probability that the first roll of `check` succeeds.

        `policy` answers any decision made before that roll. `member` must not be changed.
        """

    @staticmethod
    @abstractmethod
    def apply_harm(
        context: RuleContext, member: CharacterT, amount: int, hardship: Hardship | None
    ) -> None:
        """Apply a `harm` step of `amount` 1 to 3. A `hardship` can be resisted."""

    @staticmethod
    @abstractmethod
    def apply_healing(context: RuleContext, member: CharacterT, amount: int) -> None:
        """Apply a `heal` step of `amount` 1 to 3. It must not raise `injury`."""

    @staticmethod
    @abstractmethod
    def apply_calm(context: RuleContext, member: CharacterT, amount: int) -> None:
        """Apply a `calm` step of `amount` 1 to 3. It must not lower `composure`."""

    @staticmethod
    @abstractmethod
    def apply_care(context: RuleContext, member: CharacterT, amount: int) -> None:
        """Apply a `care` step of `amount` 1 to 3, the treatment of a mind between nights.

        3 should undo most of a night's loss of `composure`. It must request no decision, unless
        the treatment goes wrong.
        """

    @staticmethod
    def apply_victory(context: RuleContext, member: CharacterT) -> None:
        """Reward a member, absent and lost ones too, at an ending whose outcome is a victory."""

    @staticmethod
    def apply_advance(context: RuleContext, member: CharacterT) -> None:
        """Take one advance, for a member whose `can_advance` is true."""

    @staticmethod
    @abstractmethod
    def apply_night_rest(context: RuleContext, member: CharacterT) -> None:
        """Apply one night of a `rest` step."""

    @staticmethod
    @abstractmethod
    def generate_character(random_source: RandomSource, name: str) -> CharacterT:
        """Return a random starting character that a party file can describe."""

    def derive_character(self, sheet: NeutralSheet) -> CharacterT:
        """Return a starting character as close to `sheet` as a party file can describe.

        The engine then copies the fields of the base `Character`. The default is an ordinary sheet.
        """
        return self.character_type(name=sheet.name)

    @staticmethod
    @abstractmethod
    def build_sheet_view(member: CharacterT) -> SheetView:
        """Return the sheet in the form that both interfaces display."""

    @staticmethod
    def begin_run(context: RuleContext, member: CharacterT) -> None:
        """Initialize per-run state."""

    @staticmethod
    def end_encounter(context: RuleContext, member: CharacterT) -> None:
        """Clear per-encounter state, of absent members too. A second call must change nothing."""

    @staticmethod
    def apply_ending(context: RuleContext, member: CharacterT) -> None:
        """Apply the end of a run that was played. `end_run` also applies to a party as loaded."""

    @staticmethod
    def end_run(context: RuleContext, member: CharacterT) -> None:
        """Clear per-run state, of absent members too. A second call must change nothing."""

    @staticmethod
    def apply_idle_days(context: RuleContext, member: CharacterT, days: int) -> None:
        """Apply the `days` of downtime that no activity used."""

    @staticmethod
    def list_party_actions() -> Sequence[PartyAction]:
        """Return every action that a menu can offer. A policy considers them in this order."""
        return ()

    @staticmethod
    def list_downtime_activities(member: CharacterT) -> list[DowntimeActivity]:
        """Return the activities that could help `member`, affordable or not, with unique labels."""
        return []

    @staticmethod
    def list_feared_things(member: CharacterT) -> list[str]:
        """Return the values of `Horror.thing` that affect `member` in particular."""
        return []

    @staticmethod
    def parse_horror_short_form(text: str) -> tuple[int, Struct] | None:
        """Parse what `odds` accepts in place of a severity, if this rule set has such a notation.

        Return the nearest severity and a `horror_stats_type`, or None if `text` is not in that
        notation. Raise ValueError, with a message for users, if it is but has a bad value.
        """
        return None

    @staticmethod
    def estimate_threat_level(foe: Foe) -> int:
        """Return the `threat`, 1 to 5, that this rule set's numbers for `foe` correspond to."""
        return foe.threat or 2

    @staticmethod
    def find_unused_foe_keys(foe: Foe) -> dict[str, str]:
        """Map each key of this rule set's table for `foe` that has no effect to the cause."""
        return {}

    def create_combat_scheduler(
        self,
        context: RuleContext,
        state: CombatStateT,
        members: Sequence[CharacterT],
        fight: Fight,
        story: "FightStory | None" = None,
    ) -> "CombatScheduler":
        """Only a stand-in that forces a fight's result overrides this."""
        from lychgate.rules.combat.scheduler import CombatScheduler

        return CombatScheduler(context, self.combat_rules, state, members, fight, story)

    @cached_property
    def flag_decision_types(self) -> list[DecisionType]:
        return [decision_type for decision_type in self.decision_types if decision_type.flag]

    @cached_property
    def harms(self) -> dict[str, str]:
        """The description of each harm, by key."""
        return {metric.key: metric.description for metric in self.harm_metrics}

    @cached_property
    def breaking_harms(self) -> tuple[str, ...]:
        return tuple(metric.key for metric in self.harm_metrics if metric.is_breaking)

    @cached_property
    def severe_harms(self) -> tuple[str, ...]:
        return tuple(metric.key for metric in self.harm_metrics if metric.severity == "severe")

    @cached_property
    def lesser_harms(self) -> tuple[str, ...]:
        return tuple(metric.key for metric in self.harm_metrics if metric.severity == "lesser")

    @cached_property
    def removing_harms(self) -> tuple[str, ...]:
        return tuple(metric.key for metric in self.harm_metrics if metric.ends_run)


# The engine passes a rule set only the characters and state that it created.
AnyRuleSet = RuleSet[Character, Any, CombatState[Any]]
