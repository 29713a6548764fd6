"""A rule set and a party for random walks. Outcomes are arbitrary, and follow no game's rules."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, cast

from msgspec import Struct, field

from lychgate.dice.random_source import RandomSource
from lychgate.party.model import DepartedMember, Party
from lychgate.rule_sets.registry import DEFAULT_RULE_SET_NAME
from lychgate.rules.character import Character, CharacterStatus
from lychgate.rules.combat import CombatResult, CombatState, FoeState
from lychgate.rules.combat.state import Fight
from lychgate.rules.combat.story import FightStory
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.rule_set import RuleSet
from lychgate.rules.sheet_view import SheetView
from lychgate.rules.types import FAILURE, RAISE, RESPONSES, SUCCESS, Hardship, Horror, SkillCheck

# A casualty who stays "present" is incapacitated.
_CASUALTY_STATUSES: tuple[CharacterStatus, ...] = ("present", "fled", "dead")
_MAX_ROUNDS = 8
_COMBAT_RESULTS: tuple[CombatResult, ...] = ("won", "fled", "lost")


class StubCharacter(Character, kw_only=True):
    random: Random
    casualty_percent: int  # the probability of a casualty for each horror, harm or fight
    is_hurt: bool = False
    is_incapacitated: bool = False
    # Scars and derangements by (kind, name), each sampled when it is first read.
    afflictions: dict[tuple[str, str], bool] = field(default_factory=dict)

    @property
    def can_act(self) -> bool:
        return self.status == "present" and not self.is_incapacitated

    @property
    def injury(self) -> float:
        return 0.5 if self.is_hurt else 0.0

    def has_scar(self, fear: str = "") -> bool:
        return self._sample_affliction("scar", fear)

    def has_derangement(self, name: str = "") -> bool:
        return self._sample_affliction("derangement", name)

    def _sample_affliction(self, kind: str, name: str) -> bool:
        """A named affliction implies the unnamed one."""
        if name and not self._sample_affliction(kind, ""):
            return False
        return self.afflictions.setdefault((kind, name), self.random.random() < 0.5)


def _sample_casualty(context: RuleContext, member: StubCharacter) -> None:
    if context.random_source.draw_index(100) < member.casualty_percent:
        member.status = context.random_source.choose_item(_CASUALTY_STATUSES)
        member.is_incapacitated = True


class _StubCombatScheduler:
    """The subset of `CombatScheduler` that the interpreter calls.

    A fight lasts one round, or up to `_MAX_ROUNDS` while it has open actions.
    """

    def __init__(
        self,
        context: RuleContext,
        combat_state: CombatState[FoeState],
        members: Sequence[StubCharacter],
        fight: Fight,
        story: FightStory,
    ) -> None:
        self._context, self._state, self._fight, self._story = context, combat_state, fight, story
        self._fighters = [member for member in members if member.is_present]

    def start_combat(self, *_: object) -> None:
        pass

    def apply_foe_effect(self, *_: object) -> None:
        pass

    def play_round(self) -> CombatResult:
        random_source, story = self._context.random_source, self._story
        self._state.round += 1
        for member in self._fighters:
            StubRuleSet.apply_harm(self._context, member)
        able_members = [member for member in self._fighters if member.can_act]
        if not able_members:
            return "lost"
        action_indexes = list(story.list_actions())
        if action_indexes and random_source.draw_index(4):
            index = random_source.choose_item(action_indexes)
            actor = random_source.choose_item(able_members)
            if story.run_action(index, actor, self.apply_foe_effect):
                return "left"
        if story.end_round(self.apply_foe_effect) or self._state.round == self._fight.goal_round:
            return "won"
        if action_indexes and self._state.round < _MAX_ROUNDS and random_source.draw_index(3):
            return ""
        return random_source.choose_item(_COMBAT_RESULTS)


class StubRuleSet(RuleSet[StubCharacter, Struct, Any]):
    name = title = "stub"
    character_type = StubCharacter
    foe_stats_type = Struct
    combat_state_type = CombatState
    combat_rules: Any = None  # `_StubCombatScheduler` applies no rule
    harm_metrics = ()

    def create_combat_scheduler(self, *args: Any, **kwargs: Any) -> Any:
        return _StubCombatScheduler(*args, **kwargs)

    @staticmethod
    def resolve_horror(context: RuleContext, member: StubCharacter, horror: Horror) -> None:
        member.failed_last_horror, member.response = bool(context.random_source.draw_index(2)), ""
        if member.failed_last_horror:
            member.response = context.random_source.choose_item(RESPONSES)
            member.afflictions = {key: True for key, value in member.afflictions.items() if value}
            _sample_casualty(context, member)

    @staticmethod
    def roll_skill_check(context: RuleContext, member: StubCharacter, check: SkillCheck) -> int:
        return context.random_source.choose_item((FAILURE, FAILURE, SUCCESS, RAISE))

    @staticmethod
    def apply_harm(
        context: RuleContext,
        member: StubCharacter,
        amount: int = 1,
        hardship: Hardship | None = None,
    ) -> None:
        member.is_hurt |= context.random_source.draw_index(4) > 0
        _sample_casualty(context, member)

    @staticmethod
    def apply_healing(context: RuleContext, member: StubCharacter, amount: int = 1) -> None:
        if member.is_hurt and context.random_source.draw_index(2):
            member.is_hurt = member.is_incapacitated = False

    @staticmethod
    def apply_calm(context: RuleContext, member: StubCharacter, amount: int = 1) -> None:
        if member.afflictions and not context.random_source.draw_index(4):
            member.afflictions = {
                key: False for key, value in member.afflictions.items() if not value
            }

    apply_care = apply_calm

    @staticmethod
    def apply_night_rest(context: RuleContext, member: StubCharacter) -> None:
        StubRuleSet.apply_healing(context, member)
        StubRuleSet.apply_calm(context, member)

    @staticmethod
    def get_success_probability(
        member: StubCharacter, check: SkillCheck, policy: DecisionPolicy
    ) -> float:
        return 0.5

    @staticmethod
    def generate_character(random_source: RandomSource, name: str) -> StubCharacter:
        raise NotImplementedError("a random walk has no downtime")

    @staticmethod
    def build_sheet_view(member: StubCharacter) -> SheetView:
        raise NotImplementedError("a random walk displays no sheet")


_STUB_RULE_SET = StubRuleSet()


class StubParty(Party):
    @property
    def rule_set(self) -> RuleSet[Any, Any, Any]:
        return _STUB_RULE_SET

    def end_encounter(self, context: RuleContext) -> None:
        for member in cast(list[StubCharacter], self.members):
            member.is_incapacitated = False


def create_stub_party(
    random: Random, casualty_percent: int, ended_arguments: Iterable[tuple[str, ...]]
) -> StubParty:
    """A random party. Its history satisfies some of the `ended(...)` calls given."""
    members: list[Character] = [
        StubCharacter(
            name=f"member {index}",
            retainer=index > 0 and random.random() < 0.3,
            is_hurt=random.random() < 0.2,
            random=random,
            casualty_percent=casualty_percent,
        )
        for index in range(random.randint(1, 6))
    ]
    party = StubParty("stub", DEFAULT_RULE_SET_NAME, members, gold=random.choice((0, 50, 5_000)))
    party.departed = [DepartedMember("departed", "they", "dead")] * random.choice((0, 1, 3))
    ended_probability = random.choice((0, 0.3, 0.7))
    for arguments in ended_arguments:
        if random.random() < ended_probability:
            scenario_id, scene_id = (*arguments, "", "")[:2]
            party.endings.setdefault(scenario_id, []).append(scene_id)
    return party
