"""A minimal complete rule set, with a decision that the engine has never heard of.

Every roll is 1d6 against 4. Before it, a member may spend 1 grit for +2. A failed horror adds
1 stress, and at 2 stress the member cracks. A second wound kills.
"""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from lychgate.rules.character import Character
from lychgate.rules.combat import CombatState, FoeState
from lychgate.rules.combat.interface import CombatAction, CombatRules, Initiative, ThreatEstimate
from lychgate.rules.common_rules import kill_member
from lychgate.rules.decisions import Decision
from lychgate.rules.rule_set import HarmMetric, RuleSet
from lychgate.rules.sheet_view import Gauge, SheetView
from lychgate.rules.types import FAILURE, SUCCESS, get_rule_set_stats
from support.toy_rule_set.decisions import BRACE, DECISION_TYPES

TARGET, BRACE_BONUS, MAX_STRESS, MAX_WOUNDS = 4, 2, 2, 2
XP_PER_GRIT, MAX_GRIT = 5, 9


class ToyCharacter(Character, kw_only=True, tag="toy"):
    grit: Annotated[int, Meta(ge=0, le=MAX_GRIT, description="Points left to spend.")] = 1
    stress: Annotated[int, Meta(ge=0, le=MAX_STRESS, description="Horrors failed.")] = 0
    wounds: int = 0

    @property
    def injury(self):
        return self.wounds / MAX_WOUNDS

    @property
    def composure(self):
        return 1 - self.stress / MAX_STRESS

    @property
    def can_advance(self):
        return self.xp >= XP_PER_GRIT and self.grit < MAX_GRIT


class ToyStats(Struct, frozen=True, forbid_unknown_fields=True):
    size: Annotated[int, Meta(ge=1, le=9, description="Hits that it takes.")] = 1


class ToyCombatState(CombatState[FoeState], tag="toy"):
    pass


def build_brace_decision(member):
    options = {"spend": "Spend 1 grit", "keep": "Keep it"}
    return Decision(BRACE.kind, "Does {name} brace?", options, "keep", member)


def roll_success(context, member):
    bonus = 0
    if member.grit and context.request_decision(build_brace_decision(member)) == "spend":
        member.grit -= 1
        bonus = BRACE_BONUS
    return context.get_player_dice(member, "a roll").roll_die(6) + bonus >= TARGET


def resolve_horror(context, member, horror):
    member.failed_last_horror = not roll_success(context, member)
    member.response = "freeze" if member.failed_last_horror else ""
    context.emit_event("stressed" if member.failed_last_horror else "holds", member)
    if member.failed_last_horror:
        context.record_metric(member, "failed")
        member.stress = min(MAX_STRESS, member.stress + 1)
        if member.stress == MAX_STRESS:
            context.record_metric(member, "cracks")


def apply_harm(context, member, amount, hardship):
    member.wounds = min(MAX_WOUNDS, member.wounds + amount)
    if member.wounds == MAX_WOUNDS:
        kill_member(context, member)


def get_size(foe):
    stats = get_rule_set_stats(foe, "toy")
    return stats.size if stats else foe.threat


class ToyCombatRules(CombatRules):
    """The party acts first. A hit is True."""

    foe_state_type = FoeState
    resolve_horror = resolve_horror
    actions = (CombatAction("attack", "attack {target}", lambda member: 100),)

    @staticmethod
    def estimate_threat(foe):
        return ThreatEstimate(1, get_size(foe))

    @staticmethod
    def prepare_foe(context, foe_state, foe):
        foe_state.health = get_size(foe)

    @staticmethod
    def roll_initiative(context, member):
        return Initiative(1)

    @staticmethod
    def roll_foe_initiative(context, foe_state, foe):
        return Initiative(0)

    @staticmethod
    def get_foe_defense(foe_state, foe, is_weakness_carried):
        return is_weakness_carried

    @staticmethod
    def roll_attack(context, member, defense, action):
        return defense or roll_success(context, member) or None

    @staticmethod
    def take_foe_hit(context, foe_state, foe, hit):
        ToyCombatRules.harm_foe(context, foe_state, foe)

    @staticmethod
    def harm_foe(context, foe_state, foe):
        foe_state.health -= 1
        foe_state.is_defeated = not foe_state.health

    @staticmethod
    def check_morale(context, foe_state, foe, loss_level):
        return context.random_source.roll_die(6) > loss_level

    @staticmethod
    def get_defense(member, is_guarding):
        return 6 if member.is_present else None

    @staticmethod
    def roll_foe_attack(context, foe_state, foe, defense, attack_index):
        return context.random_source.roll_die(6) >= defense or None

    @staticmethod
    def take_hit(context, member, hit):
        apply_harm(context, member, 1, None)


class ToyRuleSet(RuleSet):
    name = "toy"
    title = "Grit"
    data_directory = Path(__file__).parent
    character_type = ToyCharacter
    foe_stats_type = horror_stats_type = ToyStats
    combat_state_type = ToyCombatState
    combat_rules = ToyCombatRules()
    harm_metrics = (HarmMetric("failed", "takes stress"), HarmMetric("cracks", "cracks", "severe"))
    decision_types = DECISION_TYPES

    resolve_horror = staticmethod(resolve_horror)
    apply_harm = staticmethod(apply_harm)

    @staticmethod
    def roll_skill_check(context, member, check):
        return SUCCESS if roll_success(context, member) else FAILURE

    @staticmethod
    def get_success_probability(member, check, policy):
        braces = member.grit and policy.choose_option(build_brace_decision(member)) == "spend"
        return (7 - TARGET + (BRACE_BONUS if braces else 0)) / 6

    @staticmethod
    def apply_healing(context, member, amount):
        member.wounds = max(0, member.wounds - amount)

    @staticmethod
    def apply_calm(context, member, amount):
        member.stress = max(0, member.stress - amount)

    apply_care = apply_calm

    @staticmethod
    def apply_advance(context, member):
        member.xp -= XP_PER_GRIT
        member.grit += 1

    @staticmethod
    def apply_night_rest(context, member):
        member.grit = max(1, member.grit)

    @staticmethod
    def generate_character(random_source, name):
        return ToyCharacter(name=name, grit=random_source.roll_die(3))

    @staticmethod
    def build_sheet_view(member):
        stress = Gauge("Stress", member.stress, MAX_STRESS)
        wounds = Gauge("Wounds", member.wounds, MAX_WOUNDS)
        return SheetView("Villager", f"Grit {member.grit}", [stress], [wounds], [], {})


RULE_SET = ToyRuleSet()
