"""`BatchScenarioFightStory`: runs a fight's actions, goal and weaknesses for the batch scheduler.

Mirrors `runtime/fight_story.py`.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from lychgate.rules.combat.state import FoeEffect
from lychgate.rules.combat.tactics import StoryAdvice
from lychgate.rules.types import Foe
from lychgate.runtime import fight_advice
from lychgate.scenario import model
from lychgate.scenario.model import ACTOR, FightExit
from lychgate.simulation.batch import checks, routing, steps
from lychgate.simulation.batch.combat_roster import BatchRoster
from lychgate.simulation.batch.combat_story import ApplyFoeEffect, BatchFightStory
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.outcome_tables.arrays import Array

FIGHT_HARM_CAUSE = "a fight"
DUE_CLOCK = ""  # in place of a scene id
# Runs the clock events. Returns the runs that were not halted, and whether a clock is due in each.
RunClocks = Callable[[Array], tuple[Array, Array]]


class BatchScenarioFightStory(BatchFightStory):
    roster: BatchRoster  # set once the scheduler exists

    def __init__(
        self,
        fight: FightExit,
        batch: BatchState,
        run_indexes: Array,
        foe_counts: Sequence[tuple[Foe, Array]],
        run_clocks: RunClocks,
    ) -> None:
        self.departures: list[tuple[str, Array]] = []  # the runs that left, by their next scene
        self._fight, self._batch, self._run_clocks = fight, batch, run_clocks
        self._actions = batch.scenario.list_fight_actions(fight)
        # By each foe that resists attacks: the runs in which it takes part and is not exposed.
        self._is_unexposed: dict[Foe, Array] = defaultdict(lambda: np.zeros(batch.size, bool))
        for foe, counts in foe_counts:
            if self._actions and fight_advice.resists_attacks(foe):
                self._is_unexposed[foe][run_indexes[counts > 0]] = True

    def advise_action(self, run_indexes: Array) -> StoryAdvice:
        batch = self._batch
        if not self._actions:
            return super().advise_action(run_indexes)
        is_resisted = np.zeros(len(run_indexes), bool)
        for foe, is_unexposed in self._is_unexposed.items():
            is_carried = self.is_carried(run_indexes, foe.weakness)
            is_resisted |= is_unexposed.take(run_indexes) & ~is_carried
        is_open = [self._is_open(action, run_indexes) for action in self._actions]
        weights = fight_advice.get_option_weights(
            self._actions, is_open, batch.autoplay, self.roster.round, is_resisted
        )
        indexes = batch.draw_weighted_indexes(weights, len(run_indexes)).astype(np.int64) - 1
        probabilities = np.zeros((self.roster.member_count, len(run_indexes)))
        for index, action in enumerate(self._actions):
            if (check := fight_advice.get_actor_check(action)) and (mask := indexes == index).any():
                probabilities[:, mask] = checks.get_member_probabilities(
                    check, batch, run_indexes[mask]
                )
        is_spared = fight_advice.find_spared_foes(self._actions, is_open)
        return StoryAdvice(indexes, list(probabilities), is_spared)

    def run_action(
        self, index: int, run_indexes: Array, member_indexes: Array, apply_effect: ApplyFoeEffect
    ) -> Array:
        def apply_and_record_effect(runs: Array, foe_id: str, effect: FoeEffect) -> None:
            apply_effect(runs, foe_id, effect)
            for foe, is_unexposed in self._is_unexposed.items():
                if effect == "expose" and foe.id == foe_id:
                    is_unexposed[runs] = False

        batch, action = self._batch, self._actions[index]
        is_open = self._is_open(action, run_indexes)
        acting_runs = run_indexes[is_open]
        batch.counters.choices_taken[self._fight.action_menu, index] += len(acting_runs)
        if action.once or action.has_id:
            batch.get_choice_flags(batch.scene, action.key)[acting_runs] = True
        for role in filter(None, (ACTOR, action.role)):
            batch.roles[role][acting_runs] = member_indexes[is_open]
        batch.apply_foe_effect = apply_and_record_effect
        has_left = np.zeros(batch.size, bool)
        self._execute_part(action, acting_runs, has_left)
        batch.set_harm_source(FIGHT_HARM_CAUSE)
        return has_left.take(run_indexes) | batch.halted.take(run_indexes)

    def end_round(self, run_indexes: Array, apply_effect: ApplyFoeEffect) -> Array:
        until = self._fight.until
        is_met = until is not None and self._batch.evaluate_expression(until, run_indexes)
        return np.full(len(run_indexes), is_met, bool)

    def is_carried(self, run_indexes: Array, weakness: tuple[str, ...]) -> Array:
        is_carried = np.zeros(len(run_indexes), bool)
        for item_id in self._batch.scenario.list_weakness_items(weakness):
            if item_id in self._batch.items:
                is_carried |= self._batch.items[item_id].take(run_indexes)
        return is_carried

    def _execute_part(
        self, part: model.Choice | model.Scene, run_indexes: Array, has_left: Array
    ) -> None:
        """Run an action or an outcome written in place, and set `has_left` by run index."""
        batch = self._batch
        run_indexes, is_due = self._run_clocks(steps.execute_steps(part.steps, batch, run_indexes))
        self._record_departure(DUE_CLOCK, run_indexes[is_due], has_left)
        if not len(run_indexes := run_indexes[~is_due]):
            return
        if isinstance(part.exit, model.CheckExit):
            groups = routing.route_check(part.exit, batch, run_indexes)
        elif isinstance(part.exit, model.GotoExit):
            groups = routing.route_goto(part.exit, batch, run_indexes)
        else:
            return
        for scene_id, group in groups:
            if (scene := batch.scenario.scenes[scene_id]).owner_id:
                self._execute_part(scene, group, has_left)
            else:
                self._record_departure(scene_id, group, has_left)

    def _record_departure(self, scene_id: str, run_indexes: Array, has_left: Array) -> None:
        if len(run_indexes):
            has_left[run_indexes] = True
            self.departures.append((scene_id, run_indexes))

    def _is_open(self, action: model.Choice, run_indexes: Array) -> Array:
        batch = self._batch
        is_open = np.full(len(run_indexes), batch.evaluate_condition(action.condition, run_indexes))
        if action.once:
            is_open &= ~batch.get_choice_flags(batch.scene, action.key).take(run_indexes)
        if action.spared_foe_ids:
            has_foe = np.zeros(batch.size, bool)
            has_foe[self.roster.run_indexes] = self.roster.has_active_foe(action.spared_foe_ids)
            is_open &= has_foe.take(run_indexes)
        return is_open
