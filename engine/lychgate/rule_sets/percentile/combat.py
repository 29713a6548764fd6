"""Percentile combat: the order of turns, the start of each turn, morale, and the end of a round.

`rules/combat/interface.py` says when each rule is applied. Attacks are in `member_attacks.py` and
`foe_attacks.py`.
"""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile import (
    combat_actions,
    fear,
    foe_attacks,
    foe_stats,
    health,
    member_attacks,
    threat,
)
from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rule_sets.percentile.foe_stats import get_foe_profile
from lychgate.rule_sets.percentile.member_attacks import PercentileFoeState
from lychgate.rule_sets.percentile.rolls import REGULAR, RollSpec, roll_d100
from lychgate.rules.combat import CombatState
from lychgate.rules.combat.interface import CombatAction, CombatRules, Initiative
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

STORY_HARM_DICE = Dice(8)
MORALE_BY_LOSS_LEVEL = {1: 80, 2: 60}
_FIREARM_RANK_BONUS = 200  # the highest dexterity


class PercentileCombatState(CombatState[PercentileFoeState], tag="percentile"):
    pass


class PercentileCombatRules(CombatRules[PercentileCharacter, PercentileFoeState]):
    foe_state_type = PercentileFoeState
    resolve_horror = fear.resolve_horror
    actions = combat_actions.ACTIONS

    estimate_threat = staticmethod(threat.estimate_threat)
    get_sight_horror = staticmethod(foe_stats.get_sight_horror)
    get_foe_defense = staticmethod(member_attacks.get_foe_defense)
    roll_attack = staticmethod(member_attacks.roll_attack)
    take_foe_hit = staticmethod(member_attacks.take_foe_hit)
    describe_attack = staticmethod(foe_attacks.describe_attack)
    get_defense = staticmethod(foe_attacks.get_defense)
    roll_foe_attack = staticmethod(foe_attacks.roll_foe_attack)
    take_hit = staticmethod(foe_attacks.take_hit)

    @staticmethod
    def prepare_foe(context: RuleContext, foe_state: PercentileFoeState, foe: Foe) -> None:
        foe_state.health = get_foe_profile(foe).hit_points

    # Initiative is not rolled: loaded guns act first, and then the rest, each by dexterity.

    @staticmethod
    def get_initiative_group(member: PercentileCharacter) -> None:
        return None

    @staticmethod
    def get_foe_initiative_group(foe: Foe) -> Foe:
        return foe

    @staticmethod
    def roll_initiative(context: RuleContext, member: PercentileCharacter) -> Initiative:
        return Initiative(member.dexterity + _FIREARM_RANK_BONUS * member.can_shoot)

    @staticmethod
    def roll_foe_initiative(
        context: RuleContext, foe_state: PercentileFoeState, foe: Foe
    ) -> Initiative:
        profile = get_foe_profile(foe)
        has_firearm = any(attack.is_ranged for attack in profile.attacks)
        return Initiative(profile.dexterity + _FIREARM_RANK_BONUS * has_firearm)

    # Turns

    @staticmethod
    def is_ready(member: PercentileCharacter) -> bool:
        return member.can_act and not member.is_grabbed

    @staticmethod
    def begin_turn(
        context: RuleContext, member: PercentileCharacter, tag: None, action: CombatAction
    ) -> int:
        return int(not member.is_grabbed or foe_attacks.escape_grab(context, member))

    @staticmethod
    def check_morale(
        context: RuleContext, foe_state: PercentileFoeState, foe: Foe, loss_level: int
    ) -> bool:
        if "undead" in foe.abilities:
            return True
        spec = RollSpec(MORALE_BY_LOSS_LEVEL[loss_level])
        return roll_d100(context, None, "morale", spec, (REGULAR,)).is_success

    @staticmethod
    def begin_foe_turn(
        context: RuleContext, foe_state: PercentileFoeState, foe: Foe, tag: None
    ) -> int:
        if "regeneration" in foe.abilities:
            member_attacks.regenerate_foe(context, foe_state, foe)
        return len(get_foe_profile(foe).attacks)

    @staticmethod
    def harm_foe(context: RuleContext, foe_state: PercentileFoeState, foe: Foe) -> None:
        damage = context.random_source.roll_dice(STORY_HARM_DICE)
        member_attacks.damage_foe(context, foe_state, foe, damage, is_weakness=True)

    @staticmethod
    def end_round(context: RuleContext, member: PercentileCharacter) -> None:
        if member.is_paralysed and member.is_present:
            member.is_paralysed = not health.roll_constitution(context, member, "paralysis")
            context.emit_event(
                "still_paralysed" if member.is_paralysed else "paralysis_ends", member
            )
        health.roll_to_survive(context, member, is_final=False)

    @staticmethod
    def finish_combat(context: RuleContext, member: PercentileCharacter) -> None:
        if member.is_paralysed and member.is_present:
            context.emit_event("paralysis_ends", member)
        member.is_grabbed = member.is_paralysed = False
        health.roll_to_survive(context, member, is_final=True)
