"""Fights: sides alternate, foes check morale, and fleeing is an Athletics test.

See "Fights" in docs/stability.md. Attacks are in `member_attacks.py` and `foe_attacks.py`.
"""

from lychgate.rule_sets.stability import (
    combat_actions,
    fear,
    foe_attacks,
    foe_stats,
    health,
    member_attacks,
)
from lychgate.rule_sets.stability.abilities import ATHLETICS
from lychgate.rule_sets.stability.character import StabilityCharacter
from lychgate.rule_sets.stability.checks import roll_ability_test
from lychgate.rule_sets.stability.foe_stats import REGENERATION, get_foe_stats
from lychgate.rule_sets.stability.member_attacks import Hit, StabilityFoeState
from lychgate.rule_sets.stability.spends import DIE_SIDES, roll_d6
from lychgate.rules.combat import CombatState
from lychgate.rules.combat.interface import CombatAction, CombatRules, Initiative
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

BASE_ESCAPE_DIFFICULTY = 3
BASE_MORALE_DIFFICULTY = 1


class StabilityCombatState(CombatState[StabilityFoeState], tag="stability"):
    pass


class StabilityCombatRules(CombatRules[StabilityCharacter, StabilityFoeState]):
    foe_state_type = StabilityFoeState
    resolve_horror = fear.resolve_horror
    actions = combat_actions.ACTIONS
    rolls_initiative_on_surprise = False
    flee_label = "Flee: Athletics against 3 plus the number of foes"

    estimate_threat = staticmethod(foe_stats.estimate_threat)
    get_foe_defense = staticmethod(member_attacks.get_foe_defense)
    roll_attack = staticmethod(member_attacks.roll_attack)
    take_foe_hit = staticmethod(member_attacks.take_foe_hit)
    describe_attack = staticmethod(foe_attacks.describe_attack)
    get_defense = staticmethod(foe_attacks.get_defense)
    roll_foe_attack = staticmethod(foe_attacks.roll_foe_attack)
    take_hit = staticmethod(foe_attacks.take_hit)
    end_round = staticmethod(health.worsen_wound)

    @staticmethod
    def prepare_foe(context: RuleContext, foe_state: StabilityFoeState, foe: Foe) -> None:
        foe_state.health = get_foe_stats(foe).health

    @staticmethod
    def roll_initiative(context: RuleContext, member: StabilityCharacter) -> Initiative:
        return Initiative(1)

    @staticmethod
    def roll_foe_initiative(
        context: RuleContext, foe_state: StabilityFoeState, foe: Foe
    ) -> Initiative:
        return Initiative(0)

    @staticmethod
    def attempt_escape(context: RuleContext, member: StabilityCharacter, foe_count: int) -> None:
        if member.can_act:
            difficulty = BASE_ESCAPE_DIFFICULTY + foe_count
            is_clear = roll_ability_test(context, member, ATHLETICS, "to get away", difficulty)
            member.escape_result = "escaped" if is_clear else "caught"
            context.emit_event(member.escape_result, member)

    @staticmethod
    def can_lead_retreat(member: StabilityCharacter, tag: None) -> bool:
        return False  # the foes have one more turn against those who were caught

    @staticmethod
    def is_in_reach(member: StabilityCharacter) -> bool:
        return member.can_act and member.escape_result != "escaped"

    @staticmethod
    def is_ready(member: StabilityCharacter) -> bool:
        return member.can_act and not member.is_grabbed

    @staticmethod
    def begin_turn(
        context: RuleContext, member: StabilityCharacter, tag: None, action: CombatAction
    ) -> int:
        if not member.can_act or member.escape_result:
            return 0
        if not member.is_grabbed:
            return 1
        member.is_grabbed = False
        keeps_turn = roll_ability_test(context, member, ATHLETICS, "to break the hold")
        context.emit_event("escapes_hold" if keeps_turn else "escapes_hold_slowly", member)
        return int(keeps_turn)

    @staticmethod
    def check_morale(
        context: RuleContext, foe_state: StabilityFoeState, foe: Foe, loss_level: int
    ) -> bool:
        if "undead" in foe.abilities:
            return True
        roll = context.random_source.draw_outcome(roll_d6, 0, BASE_MORALE_DIFFICULTY + loss_level)
        context.emit_combat_event("foe_roll", purpose="morale", roll=roll)
        return bool(roll.result)

    @staticmethod
    def begin_foe_turn(
        context: RuleContext, foe_state: StabilityFoeState, foe: Foe, tag: None
    ) -> int:
        stats = get_foe_stats(foe)
        if "regeneration" in foe.abilities:
            if foe_state.is_regeneration_blocked or foe_state.is_exposed:
                foe_state.is_regeneration_blocked = False
            elif (gained := min(REGENERATION, stats.health - foe_state.health)) > 0:
                foe_state.health += gained
                context.emit_combat_event("foe_regenerates", gained=gained)
        return stats.attacks

    @staticmethod
    def harm_foe(context: RuleContext, foe_state: StabilityFoeState, foe: Foe) -> None:
        damage = context.random_source.roll_die(DIE_SIDES) + member_attacks.WEAKNESS_DAMAGE_BONUS
        member_attacks.take_foe_hit(context, foe_state, foe, Hit(damage, is_weakness=True))

    @staticmethod
    def finish_combat(context: RuleContext, member: StabilityCharacter) -> None:
        member.is_grabbed, member.escape_result = False, ""
