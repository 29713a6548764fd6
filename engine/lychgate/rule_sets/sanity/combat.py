"""Basic/Expert combat: initiative by side, the start of each turn, and morale.

See "Fights and spells" in docs/rules.md. `rules/combat/interface.py` says when each rule is
applied. Attacks are in `member_attacks.py` and `foe_attacks.py`.
"""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.sanity import (
    combat_actions,
    fear,
    foe_attacks,
    foe_defenses,
    member_attacks,
    threat,
)
from lychgate.rule_sets.sanity.character import SanityCharacter
from lychgate.rule_sets.sanity.foe_defenses import Hit, SanityFoeState
from lychgate.rule_sets.sanity.foe_stats import HIT_DIE, get_foe_profile
from lychgate.rules.combat import CombatState
from lychgate.rules.combat.interface import CombatAction, CombatRules, Initiative
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

STORY_HARM_DICE = Dice(HIT_DIE)
RANGED_INITIATIVE_BONUS = 2


class SanityCombatState(CombatState[SanityFoeState], tag="sanity"):
    pass


class SanityCombatRules(CombatRules[SanityCharacter, SanityFoeState]):
    foe_state_type = SanityFoeState
    resolve_horror = fear.resolve_horror
    actions = combat_actions.ACTIONS
    rolls_initiative_on_surprise = False

    estimate_threat = staticmethod(threat.estimate_threat)
    get_foe_defense = staticmethod(foe_defenses.get_foe_defense)
    roll_attack = staticmethod(member_attacks.roll_attack)
    take_foe_hit = staticmethod(member_attacks.take_foe_hit)
    describe_attack = staticmethod(foe_attacks.describe_attack)
    get_defense = staticmethod(foe_attacks.get_defense)
    roll_foe_attack = staticmethod(foe_attacks.roll_foe_attack)
    take_hit = staticmethod(foe_attacks.take_hit)

    @staticmethod
    def prepare_foe(context: RuleContext, foe_state: SanityFoeState, foe: Foe) -> None:
        profile = get_foe_profile(foe)
        dice = profile.hit_point_dice
        foe_state.health = max(1, context.random_source.roll_total(dice, dice.maximum))
        if profile.regeneration:
            foe_state.max_health = foe_state.health

    # Initiative: a d6 for each side, and one for each kind of foe that has a ranged attack.

    @staticmethod
    def get_foe_initiative_group(foe: Foe) -> Foe | str:
        return foe if get_foe_profile(foe).opening_attacks[0].is_ranged else "foes"

    @staticmethod
    def has_turn(member: SanityCharacter) -> bool:
        return True  # one who is rallied or cured earlier in the round acts in it

    @staticmethod
    def roll_initiative(context: RuleContext, member: SanityCharacter) -> Initiative:
        face = context.get_player_dice(None, "initiative").roll_die(6)
        context.emit_event("initiative", side="you", rolled=face)
        return Initiative(face)

    @staticmethod
    def roll_foe_initiative(
        context: RuleContext, foe_state: SanityFoeState, foe: Foe
    ) -> Initiative:
        is_ranged = foe_attacks.get_next_attacks(foe_state, foe)[0].is_ranged
        total = context.random_source.roll_die(6) + RANGED_INITIATIVE_BONUS * is_ranged
        context.emit_event("initiative", side="their shots" if is_ranged else "them", rolled=total)
        return Initiative(total)

    # Turns

    @staticmethod
    def is_ready(member: SanityCharacter) -> bool:
        return member.can_act and not member.is_grabbed

    @staticmethod
    def begin_turn(
        context: RuleContext, member: SanityCharacter, tag: None, action: CombatAction
    ) -> int:
        if not member.can_act:
            return 0
        if member.is_grabbed and not foe_attacks.escape_grab(context, member):
            return 0
        if action is combat_actions.TURN_UNDEAD:
            member.has_turned_undead = True
            context.emit_event("turns_undead", member)
            return member_attacks.TURNING_FOE_COUNT
        return 1

    @staticmethod
    def check_morale(
        context: RuleContext, foe_state: SanityFoeState, foe: Foe, loss_level: int
    ) -> bool:
        rolled = context.random_source.roll_dice(fear.TWO_D6)
        context.emit_combat_event("foe_morale", rolled=rolled)
        return rolled <= get_foe_profile(foe).morale

    @staticmethod
    def begin_foe_turn(context: RuleContext, foe_state: SanityFoeState, foe: Foe, tag: None) -> int:
        if amount := get_foe_profile(foe).regeneration:
            foe_defenses.regenerate_foe(context, foe_state, amount)
        return foe_attacks.begin_attacks(foe_state, foe)

    @staticmethod
    def harm_foe(context: RuleContext, foe_state: SanityFoeState, foe: Foe) -> None:
        hit = Hit(context.random_source.roll_dice(STORY_HARM_DICE), is_weakness=True)
        foe_defenses.damage_foe(context, foe_state, foe, hit)

    @staticmethod
    def finish_combat(context: RuleContext, member: SanityCharacter) -> None:
        member.is_grabbed = member.has_turned_undead = False
