"""Declares Percentile Sanity's types and metrics, and binds its rules to the interface."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lychgate.rule_sets.percentile import (
    checks,
    decisions,
    derivation,
    downtime,
    fear,
    health,
    improvement,
    lifecycle,
    recovery,
    sheet_view,
)
from lychgate.rule_sets.percentile.character import COMPOSURE_PENALTIES, PercentileCharacter
from lychgate.rule_sets.percentile.house_rules import PercentileHouseRules
from lychgate.rule_sets.percentile.loss import HorrorStats, parse_horror_short_form
from lychgate.rules.rule_set import HarmMetric, RuleSet
from lychgate.rules.types import Foe

if TYPE_CHECKING:
    from lychgate.rule_sets.percentile.combat import PercentileCombatRules, PercentileCombatState
    from lychgate.rule_sets.percentile.foe_stats import FoeStats


class PercentileRuleSet(RuleSet[PercentileCharacter, "FoeStats", "PercentileCombatState"]):
    name = "percentile"
    title = "Percentile Sanity"
    data_directory = Path(__file__).parent

    character_type = PercentileCharacter
    horror_stats_type = HorrorStats
    house_rules_type = PercentileHouseRules

    harm_metrics = (
        HarmMetric("failed", "fails a Sanity roll"),
        HarmMetric("temporary_insanity", "goes temporarily insane", "lesser"),
        HarmMetric("indefinite_insanity", "goes indefinitely insane", "severe", is_breaking=True),
        HarmMetric("mad", "goes mad", "severe", is_breaking=True),
    )
    measures = {"loss": "Sanity lost"}
    decision_types = decisions.DECISION_TYPES
    derangements = ("phobia", "mania", "nightmares")
    composure_penalties = COMPOSURE_PENALTIES
    downtime_planners = downtime.PLANNERS
    party_actions_note = "Before a choice, they give first aid if someone needs it."
    horror_tags = ("weird", "cosmic", "thing")

    resolve_horror = staticmethod(fear.resolve_horror)
    roll_skill_check = staticmethod(checks.roll_skill_check)
    get_success_probability = staticmethod(checks.get_success_probability)
    apply_harm = staticmethod(health.apply_harm)
    apply_healing = staticmethod(health.apply_healing)
    apply_calm = staticmethod(recovery.apply_calm)
    apply_care = staticmethod(recovery.apply_care)
    apply_victory = staticmethod(recovery.apply_victory)
    apply_advance = staticmethod(improvement.take_advance)
    apply_night_rest = staticmethod(lifecycle.apply_night_rest)
    generate_character = staticmethod(downtime.generate_character)
    derive_character = staticmethod(derivation.derive_character)
    build_sheet_view = staticmethod(sheet_view.build_sheet_view)
    begin_run = staticmethod(lifecycle.begin_day)
    end_encounter = staticmethod(lifecycle.end_encounter)
    end_run = staticmethod(lifecycle.end_run)
    apply_idle_days = staticmethod(downtime.apply_idle_days)
    parse_horror_short_form = staticmethod(parse_horror_short_form)
    list_party_actions = staticmethod(health.list_party_actions)
    list_downtime_activities = staticmethod(downtime.list_downtime_activities)

    # Foes and fights are imported on first use: `odds` without a foe needs neither.

    @cached_property
    def foe_stats_type(self) -> type["FoeStats"]:
        from lychgate.rule_sets.percentile.foe_stats import FoeStats

        return FoeStats

    @cached_property
    def combat_state_type(self) -> type["PercentileCombatState"]:
        from lychgate.rule_sets.percentile.combat import PercentileCombatState

        return PercentileCombatState

    @cached_property
    def combat_rules(self) -> "PercentileCombatRules":
        from lychgate.rule_sets.percentile.combat import PercentileCombatRules

        return PercentileCombatRules()

    @staticmethod
    def estimate_threat_level(foe: Foe) -> int:
        from lychgate.rule_sets.percentile.threat import estimate_threat_level

        return estimate_threat_level(foe)


RULE_SET = PercentileRuleSet()
