"""Declares Creeping Dread's types, metrics and decisions, and binds its rules to the interface."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lychgate.rule_sets.dread import (
    checks,
    decisions,
    derivation,
    downtime,
    fear,
    health,
    lifecycle,
    recovery,
    sheet_view,
)
from lychgate.rule_sets.dread.character import (
    COMPOSURE_PENALTIES,
    DERANGEMENTS,
    DreadCharacter,
    HorrorStats,
)
from lychgate.rule_sets.dread.house_rules import DreadHouseRules
from lychgate.rules.rule_set import HarmMetric, RuleSet
from lychgate.rules.types import Foe

if TYPE_CHECKING:
    from lychgate.rule_sets.dread.combat import DreadCombatRules, DreadCombatState
    from lychgate.rule_sets.dread.foe_stats import FoeStats


class DreadRuleSet(RuleSet[DreadCharacter, "FoeStats", "DreadCombatState"]):
    name = "dread"
    title = "Creeping Dread"
    data_directory = Path(__file__).parent

    character_type = DreadCharacter
    horror_stats_type = HorrorStats
    house_rules_type = DreadHouseRules

    harm_metrics = (
        HarmMetric("failed", "fails a Fear check"),
        HarmMetric("derangement", "takes a derangement", "lesser"),
        HarmMetric(
            "permanent_derangement", "takes a permanent derangement", "severe", is_breaking=True
        ),
        HarmMetric("severe_reaction", "collapses", "severe", is_breaking=True),
        HarmMetric("jaded", "grows Jaded"),
    )
    decision_types = decisions.DECISION_TYPES
    derangements = DERANGEMENTS
    composure_penalties = COMPOSURE_PENALTIES
    downtime_planners = downtime.PLANNERS
    horror_tags = ("weird", "cosmic", "sudden", "thing")

    resolve_horror = staticmethod(fear.resolve_horror)
    roll_skill_check = staticmethod(checks.roll_skill_check)
    get_success_probability = staticmethod(checks.get_success_probability)
    apply_harm = staticmethod(health.apply_harm)
    apply_healing = staticmethod(health.apply_healing)
    apply_calm = staticmethod(fear.apply_calm)
    apply_care = staticmethod(recovery.apply_care)
    apply_advance = staticmethod(downtime.take_advance)
    apply_night_rest = staticmethod(health.apply_night_rest)
    generate_character = staticmethod(downtime.generate_character)
    derive_character = staticmethod(derivation.derive_character)
    build_sheet_view = staticmethod(sheet_view.build_sheet_view)
    begin_run = staticmethod(lifecycle.begin_run)
    end_encounter = staticmethod(lifecycle.end_encounter)
    end_run = staticmethod(lifecycle.end_run)
    apply_idle_days = staticmethod(downtime.apply_idle_days)
    list_downtime_activities = staticmethod(downtime.list_downtime_activities)

    @staticmethod
    def list_feared_things(member: DreadCharacter) -> list[str]:
        return [derangement.thing for derangement in member.derangements if derangement.thing]

    # Foes and fights are imported on first use: `odds` without a foe needs neither.

    @cached_property
    def foe_stats_type(self) -> type["FoeStats"]:
        from lychgate.rule_sets.dread.foe_stats import FoeStats

        return FoeStats

    @cached_property
    def combat_state_type(self) -> type["DreadCombatState"]:
        from lychgate.rule_sets.dread.combat import DreadCombatState

        return DreadCombatState

    @cached_property
    def combat_rules(self) -> "DreadCombatRules":
        from lychgate.rule_sets.dread.combat import DreadCombatRules

        return DreadCombatRules()

    @staticmethod
    def estimate_threat_level(foe: Foe) -> int:
        from lychgate.rule_sets.dread.threat import estimate_threat_level

        return estimate_threat_level(foe)


RULE_SET = DreadRuleSet()
