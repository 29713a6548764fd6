"""The `Party` struct, which saves store: its members, gold, departed members and endings."""

import operator
from copy import deepcopy
from functools import reduce
from typing import TYPE_CHECKING, ForwardRef, Self

from msgspec import Struct, structs

from lychgate.dice.random_source import SeededRandomSource
from lychgate.errors import LychgateError
from lychgate.party.campaign_progress import CampaignProgress
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import (
    PERMANENT_STATUSES,
    Bond,
    Character,
    CharacterStatus,
    Pronouns,
    Voice,
)
from lychgate.rules.common_rules import award_xp, reset_status
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.rule_set import AnyRuleSet

KeptValue = int | bool | str
HouseRuleValue = int | bool | str
MAX_MEMBERS = 12
MAX_GOLD = 10**9
# The value of a role that has not been assigned.
UNASSIGNED_CHARACTER = Character(name="someone", status="away")


def _build_character_union() -> object:
    """msgspec decodes a tagged union only if every member type is listed."""
    return reduce(operator.or_, (rules.character_type for rules in RULE_SETS.values()))


if TYPE_CHECKING:
    AnyCharacter = Character
else:
    # A forward reference, so that only decoding a `Party` imports every rule set.
    AnyCharacter = ForwardRef("_build_character_union()")


class DepartedMember(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The record of a member who was permanently lost and has been removed from the party.

    Each field is copied from the `Character` field of the same name, for `buried` and text loops.
    """

    name: str
    pronouns: Pronouns
    status: CharacterStatus
    retainer: bool = False
    lost_at: str = ""
    background: str = ""
    want: str = ""
    voice: Voice = ""
    bonds: dict[str, Bond] = {}
    grudges: dict[str, str] = {}
    trigger_depths: dict[str, int] = {}
    trigger_causes: dict[str, str] = {}
    trigger_places: dict[str, str] = {}
    faced_themes: list[str] = []

    @classmethod
    def from_character(cls, member: Character) -> Self:
        return cls(**{name: getattr(member, name) for name in cls.__struct_fields__})

    def to_character(self) -> Character:
        return Character(**structs.asdict(self))


class Party(Struct, forbid_unknown_fields=True):
    name: str
    rules: str
    members: list[AnyCharacter]
    gold: int = 0
    departed: list[DepartedMember] = []
    endings: dict[str, list[str]] = {}  # ending scene ids reached in earlier runs, by scenario id
    kept: dict[str, dict[str, KeptValue]] = {}  # by scenario id: `keep` at its last ending
    items: dict[str, int] = {}  # the count of each carried item, as of the last ending
    campaign: CampaignProgress | None = None
    last_place: str = ""  # the `place` of the latest run that reached an ending
    # Those that differ from the defaults. Change them with `house_rules.override_house_rules`.
    house_rules: dict[str, HouseRuleValue] = {}

    @property
    def rule_set(self) -> AnyRuleSet:
        return RULE_SETS[self.rules]

    @property
    def leader(self) -> Character:
        return min(self.members, key=Character.get_leader_priority, default=UNASSIGNED_CHARACTER)

    @property
    def has_player_character(self) -> bool:
        return any(member.can_continue for member in self.members)

    def find_member(self, name: str | None) -> Character | None:
        return next((member for member in self.members if member.name == name), None)

    def list_present(self) -> list[Character]:
        return [member for member in self.members if member.is_present]

    def list_buried(self) -> list[Character]:
        return [member.to_character() for member in self.departed if member.status == "dead"]

    def list_living(self) -> list[Character]:
        """Return the members who are not permanently lost, whether or not they are present."""
        return [member for member in self.members if member.status not in PERMANENT_STATUSES]

    def get_living_names(self) -> tuple[str, ...]:
        return tuple(member.name for member in self.list_living())

    def list_group(self, group: str) -> list[Character]:
        """Return the members of a text loop's `among`. The lost come last, in order of removal."""
        if group == "present":
            return self.list_present()
        lost = [member.to_character() for member in self.departed] + self.list_permanently_lost()
        return {"living": self.list_living(), "lost": lost, "all": self.list_living() + lost}[group]

    def has_ended(self, scenario: str = "", scene: str = "") -> bool:
        if not scenario:
            return bool(self.endings)
        scene_ids = self.endings.get(scenario, [])
        return scene in scene_ids if scene else bool(scene_ids)

    def recall_value(self, scenario_id: str, name: str, default: KeptValue) -> KeptValue:
        """Return the kept value, or `default` if there is none of the same type."""
        value = self.kept.get(scenario_id, {}).get(name, default)
        return value if type(value) is type(default) else default

    def evaluate_campaign_query(self, name: str) -> int | str:
        return (self.campaign or CampaignProgress()).evaluate_query(name)

    def list_permanently_lost(self) -> list[Character]:
        return [member for member in self.members if member.status in PERMANENT_STATUSES]

    def list_lost_members(self) -> list[DepartedMember]:
        """Return `departed`, then the members who are gone for good but still in `members`."""
        pending = (DepartedMember.from_character(member) for member in self.list_permanently_lost())
        return [*self.departed, *pending]

    def award_rewards(self, gold: int, xp: int) -> None:
        """Add an ending's rewards, up to MAX_GOLD and MAX_XP. Lost members earn no XP."""
        self.gold = max(self.gold, min(MAX_GOLD, self.gold + gold))
        for member in self.members:
            award_xp(member, xp)

    def remove_member(self, member: Character) -> None:
        self.members = [other for other in self.members if other is not member]
        self.departed.append(DepartedMember.from_character(member))

    def end_encounter(self, context: RuleContext) -> None:
        for member in self.members:
            context.apply_rule(self.rule_set.end_encounter, member)

    def end_run(self, context: RuleContext) -> None:
        """Apply the end-of-run rules, and make each member present unless permanently lost."""
        self.end_encounter(context)
        for member in self.members:
            context.apply_rule(self.rule_set.end_run, member)
            context.apply_rule(reset_status, member)
        for member in self.list_permanently_lost():
            member.lost_at = member.lost_at or self.last_place

    def copy_for_new_run(self) -> "Party":
        """Return a deep copy without the permanently lost, with the start-of-run rules applied."""
        party = deepcopy(self)
        context = RuleContext(SeededRandomSource("muster"), DecisionPolicy())
        party.end_run(context)
        for member in party.list_permanently_lost():
            party.remove_member(member)
        if not party.has_player_character:
            raise LychgateError(f"{party.name} has no player character left who can set out.")
        for member in party.members:
            context.apply_rule(party.rule_set.begin_run, member)
        return party
