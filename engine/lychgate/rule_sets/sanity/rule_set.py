"""Declares old-school Sanity's types and metrics, and binds its rules to the interface."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lychgate.rule_sets.sanity import (
    checks,
    decisions,
    derivation,
    downtime,
    fear,
    health,
    lifecycle,
    party_actions,
    sheet_view,
)
from lychgate.rule_sets.sanity.character import DERANGEMENTS, HorrorStats, SanityCharacter
from lychgate.rule_sets.sanity.house_rules import SanityHouseRules
from lychgate.rules.rule_set import HarmMetric, RuleSet
from lychgate.rules.types import Foe

if TYPE_CHECKING:
    from lychgate.rule_sets.sanity.combat import SanityCombatRules, SanityCombatState
    from lychgate.rule_sets.sanity.foe_stats import FoeStats


class SanityRuleSet(RuleSet[SanityCharacter, "FoeStats", "SanityCombatState"]):
    name = "sanity"
    title = "Old-school Sanity"
    data_directory = Path(__file__).parent

    character_type = SanityCharacter
    horror_stats_type = HorrorStats
    house_rules_type = SanityHouseRules

    harm_metrics = (
        HarmMetric("failed", "loses Sanity"),
        HarmMetric("unnerved", "is unnerved", "lesser"),
        HarmMetric("deep_shock", "goes into deep shock", "severe", is_breaking=True),
        HarmMetric("permanent_loss", "loses Sanity for good", "lesser", is_breaking=True),
        HarmMetric("mad", "goes mad", "severe", is_breaking=True),
        HarmMetric("morale_check", "checks morale"),
        HarmMetric("flees", "flees", is_breaking=True, ends_run=True),
    )
    measures = {"loss": "Sanity lost"}
    decision_types = decisions.DECISION_TYPES
    derangements = DERANGEMENTS
    downtime_planners = downtime.PLANNERS
    party_actions_note = "Before a choice, they make a speech or cast a spell if someone needs it."
    no_party_actions_note = "There is no time for a speech or a spell outside a fight."
    horror_tags = ("weird", "cosmic")

    resolve_horror = staticmethod(fear.resolve_horror)
    roll_skill_check = staticmethod(checks.roll_skill_check)
    get_success_probability = staticmethod(checks.get_success_probability)
    apply_harm = staticmethod(health.apply_harm)
    apply_healing = staticmethod(health.apply_healing)
    apply_calm = staticmethod(fear.apply_calm)
    apply_care = staticmethod(downtime.apply_care)
    apply_advance = staticmethod(downtime.gain_level)
    apply_night_rest = staticmethod(health.apply_night_rest)
    generate_character = staticmethod(downtime.generate_character)
    derive_character = staticmethod(derivation.derive_character)
    build_sheet_view = staticmethod(sheet_view.build_sheet_view)
    begin_run = staticmethod(lifecycle.begin_run)
    end_encounter = staticmethod(lifecycle.end_encounter)
    end_run = staticmethod(lifecycle.end_run)
    apply_idle_days = staticmethod(downtime.apply_idle_days)
    list_party_actions = staticmethod(party_actions.list_party_actions)
    list_downtime_activities = staticmethod(downtime.list_downtime_activities)

    # Foes and fights are imported on first use: `odds` without a foe needs neither.

    @cached_property
    def foe_stats_type(self) -> type["FoeStats"]:
        from lychgate.rule_sets.sanity.foe_stats import FoeStats

        return FoeStats

    @cached_property
    def combat_state_type(self) -> type["SanityCombatState"]:
        from lychgate.rule_sets.sanity.combat import SanityCombatState

        return SanityCombatState

    @cached_property
    def combat_rules(self) -> "SanityCombatRules":
        from lychgate.rule_sets.sanity.combat import SanityCombatRules

        return SanityCombatRules()

    @staticmethod
    def estimate_threat_level(foe: Foe) -> int:
        from lychgate.rule_sets.sanity.threat import estimate_threat_level

        return estimate_threat_level(foe)

    @staticmethod
    def find_unused_foe_keys(foe: Foe) -> dict[str, str]:
        from lychgate.rule_sets.sanity.foe_stats import find_unused_foe_keys

        return find_unused_foe_keys(foe)


RULE_SET = SanityRuleSet()
