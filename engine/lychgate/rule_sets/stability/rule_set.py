"""Declares Stability's types and metrics, and binds its rules to the interface."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lychgate.rule_sets.stability import (
    checks,
    decisions,
    downtime,
    fear,
    generation,
    health,
    lifecycle,
    party_actions,
    sheet_view,
)
from lychgate.rule_sets.stability.character import HorrorStats, StabilityCharacter
from lychgate.rule_sets.stability.house_rules import HouseRules
from lychgate.rule_sets.stability.illnesses import ILLNESSES
from lychgate.rules.rule_set import HarmMetric, RuleSet
from lychgate.rules.types import Foe

if TYPE_CHECKING:
    from lychgate.rule_sets.stability.combat import StabilityCombatRules, StabilityCombatState
    from lychgate.rule_sets.stability.foe_stats import FoeStats


class StabilityRuleSet(RuleSet[StabilityCharacter, "FoeStats", "StabilityCombatState"]):
    name = "stability"
    title = "Stability"
    data_directory = Path(__file__).parent

    character_type = StabilityCharacter
    horror_stats_type = HorrorStats
    house_rules_type = HouseRules

    harm_metrics = (
        HarmMetric("failed", "fails a Stability test"),
        HarmMetric("shaken", "is shaken", "lesser"),
        HarmMetric("mental_illness", "becomes mentally ill", "severe", is_breaking=True),
        HarmMetric("mad", "goes mad", "severe", is_breaking=True),
    )
    measures = {"loss": "Stability lost"}
    decision_types = decisions.DECISION_TYPES
    derangements = ILLNESSES
    downtime_planners = downtime.PLANNERS
    horror_tags = ("weird", "cosmic")
    party_actions_note = "Before a choice, they spend Medic or Shrink if someone needs it."
    no_party_actions_note = "There is no time for Medic or Shrink outside a fight."

    resolve_horror = staticmethod(fear.resolve_horror)
    roll_skill_check = staticmethod(checks.roll_skill_check)
    get_success_probability = staticmethod(checks.get_success_probability)
    apply_harm = staticmethod(health.apply_harm)
    apply_healing = staticmethod(health.apply_healing)
    apply_calm = staticmethod(fear.apply_calm)
    apply_care = staticmethod(downtime.apply_care)
    apply_advance = staticmethod(downtime.apply_advance)
    apply_night_rest = staticmethod(lifecycle.apply_night_rest)
    generate_character = staticmethod(generation.generate_character)
    derive_character = staticmethod(generation.derive_character)
    build_sheet_view = staticmethod(sheet_view.build_sheet_view)
    begin_run = staticmethod(lifecycle.begin_run)
    end_encounter = staticmethod(lifecycle.end_encounter)
    apply_ending = staticmethod(lifecycle.apply_ending)
    apply_idle_days = staticmethod(downtime.apply_idle_days)
    list_party_actions = staticmethod(party_actions.list_party_actions)
    list_downtime_activities = staticmethod(downtime.list_downtime_activities)

    # Foes and fights are imported on first use: `odds` without a foe needs neither.

    @cached_property
    def foe_stats_type(self) -> type["FoeStats"]:
        from lychgate.rule_sets.stability.foe_stats import FoeStats

        return FoeStats

    @cached_property
    def combat_state_type(self) -> type["StabilityCombatState"]:
        from lychgate.rule_sets.stability.combat import StabilityCombatState

        return StabilityCombatState

    @cached_property
    def combat_rules(self) -> "StabilityCombatRules":
        from lychgate.rule_sets.stability.combat import StabilityCombatRules

        return StabilityCombatRules()

    @staticmethod
    def estimate_threat_level(foe: Foe) -> int:
        from lychgate.rule_sets.stability.foe_stats import estimate_threat_level

        return estimate_threat_level(foe)

    @staticmethod
    def find_unused_foe_keys(foe: Foe) -> dict[str, str]:
        from lychgate.rule_sets.stability.foe_stats import find_unused_foe_keys

        return find_unused_foe_keys(foe)


RULE_SET = StabilityRuleSet()
