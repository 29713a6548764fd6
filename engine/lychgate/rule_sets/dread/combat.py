"""Savage Worlds combat: action cards, Shaken, attacks, damage and fear responses.

The rules are in the order of "Fights" in docs/rules.md. `rules/combat/interface.py` says when
each is applied.
"""

from collections.abc import Container, Hashable
from typing import NamedTuple

from lychgate.dice import cards
from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.dread import afflictions, combat_actions, fear, foe_rules, health, threat
from lychgate.rule_sets.dread.character import D4, TARGET, DreadCharacter, get_parry
from lychgate.rule_sets.dread.combat_actions import (
    FIGHT_RESPONSE,
    FIRST_STRIKE,
    FRENZY,
    PUSH,
    RECOVER,
    SWEEP,
    TEST_OF_WILL,
    TRICK,
)
from lychgate.rule_sets.dread.damage import DamageRoll, roll_damage
from lychgate.rule_sets.dread.edges import MARKSMAN_BONUS, get_edge_level, get_multi_attack_modifier
from lychgate.rule_sets.dread.foe_profile import get_profile
from lychgate.rule_sets.dread.foe_rules import (
    JOKER_BONUS,
    RESISTANCE_PENALTY,
    WEAKNESS_BONUS,
    Distraction,
    DreadFoeState,
    FoeDefense,
    Hit,
    MemberDefense,
)
from lychgate.rule_sets.dread.rolls import Stakes, allows_bennies, try_spend_benny
from lychgate.rules.combat import CombatState
from lychgate.rules.combat.interface import CombatAction, CombatRules, Initiative
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe

UNSKILLED_MODIFIER = -2
FIGHT_RESPONSE_BONUS = 2  # on its free attack
GUARD_PARRY_BONUS = 2
GRAB_PARRY_PENALTY = 2
MIN_QUICK_CARD = 16  # the 6 of Clubs
_ATTACK_COUNTS = {FRENZY: 2, SWEEP: 3}
_PREAPPROVED_STAKES = Stakes("", is_preapproved=True)


class DreadCombatState(CombatState[DreadFoeState], tag="dread"):
    pass


class CardEffects(NamedTuple):
    """The tag of an action card."""

    is_joker: bool
    ends_response: bool
    drew_deuce: bool  # among all the cards drawn


def ends_response(card: int) -> bool:
    return cards.is_joker(card) or cards.get_suit(card) == "Hearts"


def get_draw_parameters(edges: Container[str]) -> tuple[int, int]:
    """Return the number of cards drawn, and the lowest card that is not redrawn."""
    return 1 + get_edge_level(edges, "level_headed"), MIN_QUICK_CARD * ("quick" in edges)


def draw_action_card(
    random_source: RandomSource, count: int, min_card: int, has_response: bool
) -> Initiative:
    """Draw `count` cards. Keep one that ends a response if `has_response`, or else the highest."""
    deck = cards.create_deck()[min_card:]
    hand = [random_source.draw_card(deck) for _ in range(count)]
    card = max(hand, key=lambda card: (has_response and ends_response(card), card))
    return Initiative(
        card, CardEffects(cards.is_joker(card), ends_response(card), cards.is_deuce(min(hand)))
    )


def roll_distraction(
    context: RuleContext, member: DreadCharacter, defense: FoeDefense, is_test_of_will: bool
) -> Hit | None:
    die, trait_index = combat_actions.get_distraction(member, is_test_of_will)
    purpose = "test of will" if is_test_of_will else "trick"
    roll = fear.make_trait_roll(
        context, member, purpose, die or D4, target=defense.trait_targets[trait_index]
    )
    if not roll.successes:
        context.emit_combat_event("distraction_fails")
        return None
    return Hit(distraction=Distraction(is_test_of_will, roll.successes > 1))


def get_attack_modifier(member: DreadCharacter, action: CombatAction) -> int:
    modifier = 0 if member.attack_skill else UNSKILLED_MODIFIER
    if action is FIGHT_RESPONSE:
        return modifier + FIGHT_RESPONSE_BONUS
    if action in (FRENZY, SWEEP):
        level = member.get_edge_level("frenzy" if action is FRENZY else "sweep")
        return modifier + get_multi_attack_modifier(level)
    return modifier + MARKSMAN_BONUS * (bool(member.gun) and member.has_edge("marksman"))


def take_damage(context: RuleContext, member: DreadCharacter, damage: DamageRoll) -> None:
    # `shaken` matters only without a raise; not reading it otherwise halves the table's rows.
    if wounds := damage.count_wounds(damage.successes == 1 and member.shaken):
        context.emit_combat_event("foe_hits")
        health.take_wounds(context, member, wounds, damage.total)
    else:
        member.shaken = True
        context.emit_combat_event("shaken")


class DreadCombatRules(CombatRules[DreadCharacter, DreadFoeState]):
    foe_state_type = DreadFoeState
    resolve_horror = fear.resolve_horror
    actions = combat_actions.ACTIONS
    distinct_initiative_count = 30

    estimate_threat = staticmethod(threat.estimate_threat)
    prepare_foe = staticmethod(foe_rules.prepare_foe)
    get_foe_defense = staticmethod(foe_rules.get_foe_defense)
    take_foe_hit = staticmethod(foe_rules.take_foe_hit)
    describe_attack = staticmethod(foe_rules.describe_attack)
    check_morale = staticmethod(foe_rules.check_morale)
    begin_foe_turn = staticmethod(foe_rules.begin_foe_turn)
    roll_foe_attack = staticmethod(foe_rules.roll_foe_attack)
    end_foe_round = staticmethod(foe_rules.regenerate_foe)

    @staticmethod
    def meet_foe(context: RuleContext, member: DreadCharacter, foe: Foe, is_ambusher: bool) -> None:
        fear.trigger_phobia_and_isolation(member, foe.id)
        if is_ambusher:
            member.latest_horror = foe.id, f"Ambushed by {foe.name}"
            context.queue_rule(fear.apply_surprise, member)

    # Action cards: one for each Wild Card, and one for each group of Extras.

    @staticmethod
    def get_initiative_group(member: DreadCharacter) -> Hashable:
        return "retainers" if member.retainer else None

    @staticmethod
    def get_foe_initiative_group(foe: Foe) -> Hashable:
        return None if get_profile(foe).stats.wild_card else foe.id

    @staticmethod
    def has_turn(member: DreadCharacter) -> bool:
        return member.can_act or member.bleeding

    @staticmethod
    def roll_initiative(context: RuleContext, member: DreadCharacter) -> Initiative:
        count, min_card = get_draw_parameters(member.edges)
        has_response = count > 1 and bool(member.active_response)
        return context.random_source.draw_outcome(draw_action_card, count, min_card, has_response)

    @staticmethod
    def roll_foe_initiative(context: RuleContext, foe_state: DreadFoeState, foe: Foe) -> Initiative:
        count, min_card = get_draw_parameters(get_profile(foe).stats.edges)
        card = context.random_source.draw_outcome(draw_action_card, count, min_card, False).rank
        return Initiative(card, cards.is_joker(card))

    @staticmethod
    def apply_initiative(
        context: RuleContext, member: DreadCharacter, initiative: Initiative
    ) -> None:
        member.has_joker = initiative.tag.is_joker
        card_name = cards.get_card_name(initiative.rank)
        context.emit_event("joker" if member.has_joker else "card", member, card=card_name)
        if initiative.tag.drew_deuce:
            context.queue_rule(health.trigger_panic_disorder, member)

    # A member's turn

    @staticmethod
    def get_first_strike(member: DreadCharacter, is_first_round: bool) -> CombatAction | None:
        is_due = member.get_edge_level("first_strike") > (not is_first_round)
        return (
            FIRST_STRIKE
            if is_due and not member.gun and combat_actions.rate_readiness(member)
            else None
        )

    @staticmethod
    def can_lead_retreat(member: DreadCharacter, tag: CardEffects) -> bool:
        return member.can_act and (tag.ends_response or member.active_response in ("", "flight"))

    @staticmethod
    def is_ready(member: DreadCharacter) -> bool:
        return member.is_ready and not member.is_held

    @staticmethod
    def begin_turn(
        context: RuleContext, member: DreadCharacter, tag: CardEffects, action: CombatAction
    ) -> int:
        """Bleed; or try to end the active response, and then to recover from Shaken."""
        if member.bleeding:
            health.roll_bleeding_out(context, member)
            return 0

        def try_pay_benny() -> bool:
            is_allowed = action is PUSH or (action is RECOVER and allows_bennies(context, member))
            return is_allowed and try_spend_benny(context, member, _PREAPPROVED_STAKES, "", {}, {})

        if member.active_response and (
            tag.ends_response or (member.is_blocked_by_response and try_pay_benny())
        ):
            member.active_response = ""
            context.emit_event("recovers", member)
        if member.shaken:
            reflexes_bonus = 2 * member.has_edge("combat_reflexes")
            roll = fear.make_trait_roll(
                context, member, "Spirit roll", member.spirit, reflexes_bonus, max_raises=0
            )
            member.shaken = not (
                roll.successes or (not member.is_blocked_by_response and try_pay_benny())
            )
        if member.is_blocked_by_response:
            context.emit_event("still_gripped", member, variety=member.active_response)
        elif member.shaken:
            context.emit_event("still_shaken", member)
        if member.is_held and not afflictions.try_break_free(context, member):
            return 0
        return member.is_ready * _ATTACK_COUNTS.get(action, 1)

    @staticmethod
    def roll_attack(
        context: RuleContext, member: DreadCharacter, defense: FoeDefense, action: CombatAction
    ) -> Hit | None:
        if action in (TRICK, TEST_OF_WILL):
            return roll_distraction(context, member, defense, action is TEST_OF_WILL)
        roll = fear.make_trait_roll(
            context,
            member,
            "attack",
            member.attack_skill or D4,
            get_attack_modifier(member, action),
            target=defense.ranged_target if member.gun else defense.melee_target,
            stakes=_PREAPPROVED_STAKES if action is PUSH else None,
        )
        if not roll.successes:
            context.emit_combat_event("misses")
            return None
        bonus = JOKER_BONUS * member.has_joker
        if action is FIGHT_RESPONSE and not member.gun:
            bonus += FIGHT_RESPONSE_BONUS
        exploits_weakness = defense.is_weakness_carried or any(
            kind.casefold() in member.weapon_kinds for kind in defense.weakness
        )
        if exploits_weakness:
            bonus += WEAKNESS_BONUS
            context.emit_combat_event("weakness_exploited")
        elif defense.is_resistant:
            bonus -= RESISTANCE_PENALTY
        damage = context.get_player_dice(member, "damage").draw_outcome(
            roll_damage, member.damage_dice, bonus, roll.successes > 1, defense.toughness
        )
        context.emit_event("damage", damage=damage.total, toughness=defense.toughness)
        return Hit(damage, exploits_weakness)

    # A foe's turn

    @staticmethod
    def get_defense(member: DreadCharacter, is_guarding: bool) -> MemberDefense | None:
        if not member.can_act:
            return None
        parry = member.parry + GUARD_PARRY_BONUS * is_guarding
        if member.is_held:
            parry = get_parry(None) if member.paralysis_turns else parry - GRAB_PARRY_PENALTY
        ranged_target = TARGET + member.get_edge_level("dodge")
        return MemberDefense(parry, ranged_target, member.toughness, is_guarding)

    @staticmethod
    def take_hit(context: RuleContext, member: DreadCharacter, hit: Hit) -> None:
        if hit.damage.successes:
            take_damage(context, member, hit.damage)
        else:
            context.emit_combat_event("grazed")
        for ability in hit.abilities:
            context.queue_rule(afflictions.apply_affliction, member, ability, hit.resist_modifier)

    # Responses

    @staticmethod
    def is_in_reach(member: DreadCharacter) -> bool:
        return member.can_act and member.active_response != "flight"

    @staticmethod
    def has_pending_reaction(member: DreadCharacter) -> bool:
        return member.has_pending_response and member.can_act

    @staticmethod
    def resolve_reaction(
        context: RuleContext, member: DreadCharacter, has_target: bool
    ) -> CombatAction | None:
        """Apply the immediate effect of a response. Fight takes two calls: attack, then Fatigue."""
        is_fight = member.active_response == "fight"
        if is_fight and has_target and not member.has_made_response_attack:
            member.has_made_response_attack = True
            return FIGHT_RESPONSE
        member.has_pending_response = member.has_made_response_attack = False
        if is_fight or (member.active_response == "flight" and member.shaken):
            health.apply_fatigue(context, member, is_temporary=True)
        else:
            member.shaken = True
        return None

    @staticmethod
    def harm_foe(context: RuleContext, foe_state: DreadFoeState, foe: Foe) -> None:
        foe_rules.wound_foe(foe_state, 1)

    @staticmethod
    def end_round(context: RuleContext, member: DreadCharacter) -> None:
        member.has_joker = False

    @staticmethod
    def finish_combat(context: RuleContext, member: DreadCharacter) -> None:
        member.shaken = member.has_made_response_attack = False
        member.paralysis_turns, member.escape_modifier = 0, None
        if member.bleeding:
            context.queue_rule(health.resolve_bleeding_out, member)
