"""Executes a scenario for all runs of a `BatchState`. Mirrors `runtime/interpreter.py`.

Runs wait in a queue per scene, and all runs in a queue execute that scene together. Scenes are
scheduled in `SceneOrder`, which keeps the groups large. Called by `monte_carlo`.
"""

from functools import partial
from heapq import heappop, heappush
from typing import assert_never

import numpy as np

from lychgate.runtime.autoplay import MAX_CHOICES
from lychgate.runtime.typed_input import find_answer_index, get_wrong_answer, sanitize_input
from lychgate.scenario import model
from lychgate.scenario.limits import MAX_CALL_DEPTH, MAX_SCENES_WITHOUT_CHOICE
from lychgate.scenario.model import Scene, SceneExit
from lychgate.simulation.batch import balking, companions, menus, routing, steps, triggers
from lychgate.simulation.batch.combat import resolve_fights
from lychgate.simulation.batch.fight_story import DUE_CLOCK
from lychgate.simulation.batch.party_actions import BatchPartyActions
from lychgate.simulation.batch.pooled_choices import PooledChoices
from lychgate.simulation.batch.scene_order import SceneOrder
from lychgate.simulation.batch.stall_detection import BatchStalledError, StallDetector
from lychgate.simulation.batch.state import CAN_CONTINUE, NO_INDEX, BatchState, select_runs
from lychgate.simulation.outcome_tables.arrays import Array, find_true_indexes, group_by_label
from lychgate.simulation.outcome_tables.table import evaluate_query


class BatchInterpreter:
    def __init__(
        self,
        scene_order: SceneOrder,
        batch: BatchState,
        *,
        detect_stall: bool = False,
        interrupt_choice_count: int | None = None,
    ) -> None:
        """A run that passes `interrupt_choice_count` choices is halted as unfinished."""
        self._stall_detector = StallDetector(batch) if detect_stall else None
        self._max_choices = interrupt_choice_count or MAX_CHOICES
        self.scene_order, self.batch, self.counters = scene_order, batch, batch.counters
        self.scenario = scene_order.scenario
        self._party_actions = BatchPartyActions(batch)
        self._pooled_choices = PooledChoices(scene_order.pool_plan, batch)
        size = batch.size
        # By scene index: the runs that enter it, and those that resume at its menu.
        self._runs_by_scene: dict[int, tuple[list[Array], list[Array]]] = {}
        self._queue: list[tuple[int, int, int]] = []  # heap of (component, iteration, scene index)
        self._position = (0, 0, -1)
        self._encounter_indexes = np.zeros(size, np.int32)
        self._scenes_since_choice = np.zeros(size, np.int16)
        self._choice_counts = np.zeros(size, np.int16)
        self._is_party_down = np.zeros(size, bool)  # no member can continue
        self._has_status_changes = False
        self._is_wiped = np.zeros(size, bool)
        self._call_stacks = np.zeros((MAX_CALL_DEPTH, size), np.int32)
        self._call_depths = np.zeros(size, np.int8)

    @property
    def wiped_runs(self) -> Array:
        return self._is_wiped

    def run_to_completion(self) -> None:
        batch, run_indexes = self.batch, self.batch.run_indexes
        batch.characters.watched_table = batch.characters.table_cache.get_table(
            evaluate_query, CAN_CONTINUE
        )
        batch.query_members(run_indexes[:1], CAN_CONTINUE)
        if self.scenario.themes:
            triggers.prepare_members(batch, run_indexes)
        self._enqueue_runs(run_indexes, self.scene_order.start)
        while self._queue:
            self._position = heappop(self._queue)
            self._run_scene(self._position[2])
        self._pooled_choices.add_draw_counts()

    def _run_scene(self, scene_index: int) -> None:
        batch, scene = self.batch, self.scene_order.scenes[scene_index]
        batch.scene = scene.written_id
        entering, at_menu = self._runs_by_scene.pop(scene_index)
        if entering:
            enter_scene = self._enter_generated_scene if scene.owner_id else self._enter_scene
            run_indexes = enter_scene(scene, _concatenate_runs(entering))
            balking.release_waiting_members(scene.list_avoided_themes(), batch, run_indexes)
            if scene.themes and not scene.owner_id:
                triggers.meet_themes(scene.themes, batch, run_indexes)
            run_indexes = self._handle_interrupts(
                steps.execute_steps(scene.steps, batch, run_indexes), scene.exit
            )
            if scene.exit and len(run_indexes):
                self._take_exit(scene.exit, run_indexes)
            at_menu.append(run_indexes)
        if scene.choices:
            plan, run_indexes = self.scene_order.get_menu_plan(scene), _concatenate_runs(at_menu)
            while len(run_indexes):
                run_indexes = self._run_menu(plan, run_indexes)

    def _enqueue_runs(self, run_indexes: Array, scene: str, is_resuming: bool = False) -> None:
        """Queue the runs at `scene`. A backward edge waits for the next iteration."""
        if not len(run_indexes):
            return
        scene_index = self.scene_order.scene_indexes[scene]
        if scene_index not in self._runs_by_scene:
            self._runs_by_scene[scene_index] = [], []
            component, iteration, current_index = self._position
            target_component = self.scene_order.component_indexes[scene_index]
            heappush(
                self._queue,
                (
                    target_component,
                    iteration + (scene_index <= current_index)
                    if target_component == component
                    else 0,
                    scene_index,
                ),
            )
        self._runs_by_scene[scene_index][is_resuming].append(run_indexes)

    def _enter_generated_scene(self, scene: Scene, run_indexes: Array) -> Array:
        label = self.scene_order.encounter_indexes[self.scenario.scenes[scene.owner_id].encounter]
        if len(self.scene_order.encounter_indexes) > 1:
            self._end_encounter(run_indexes[self._encounter_indexes.take(run_indexes) != label])
            self._encounter_indexes[run_indexes] = label
        return run_indexes

    def _enter_scene(self, scene: Scene, run_indexes: Array) -> Array:
        batch, scene_order = self.batch, self.scene_order
        if scene_order.can_exceed_limits:
            self._scenes_since_choice[run_indexes] = scene_counts = (
                self._scenes_since_choice.take(run_indexes) + 1
            )
            batch.halt_runs(
                select_runs(run_indexes, scene_counts > MAX_SCENES_WITHOUT_CHOICE), "loop"
            )
            run_indexes = steps.exclude_halted_runs(batch, run_indexes)
        label = scene_order.encounter_indexes[scene.encounter]
        self._end_encounter(
            run_indexes[self._encounter_indexes.take(run_indexes) != label]
            if scene.encounter
            else run_indexes
        )
        if len(scene_order.encounter_indexes) > 1:
            self._encounter_indexes[run_indexes] = label
        batch.responses.count_scene(run_indexes)
        if scene.id in scene_order.visit_counted_ids:
            batch.visits[scene.id][run_indexes] += 1
        self.counters.scene_visits[scene.id] += len(run_indexes)
        if scene.id in scene_order.reentrant_ids:
            was_entered = batch.once_flags["scene", scene.id]
            self.counters.scene_visits[scene.id] -= int(
                np.count_nonzero(was_entered.take(run_indexes))
            )
            was_entered[run_indexes] = True
        return run_indexes

    def _end_encounter(self, run_indexes: Array) -> None:
        batch = self.batch
        run_indexes = select_runs(run_indexes, batch.has_open_encounter.take(run_indexes))
        if len(run_indexes):
            batch.set_harm_source("the aftermath")
            characters = batch.characters
            table = characters.table_cache.get_table(batch.rule_set.end_encounter)
            # It seldom changes the advice, so only the runs in which it may are marked.
            with characters.watch_temporarily(self._party_actions.tables, batch.has_member_change):
                characters.apply_to_selection(table, characters.select_parties(run_indexes))
            batch.has_open_encounter[run_indexes] = False

    def _handle_interrupts(self, run_indexes: Array, scene_exit: SceneExit | None) -> Array:
        """Run clock events, then handle a wipe or a full clock. Return the runs not diverted."""
        batch = self.batch
        self._resolve_losses(run_indexes)
        if not batch.has_interrupt_checks:
            return run_indexes
        needs_check = batch.needs_interrupt_check.take(run_indexes)
        if not needs_check.any():
            return run_indexes
        unaffected, run_indexes = (
            run_indexes[~needs_check],
            self._run_clock_events(run_indexes[needs_check]),
        )
        if not isinstance(scene_exit, model.Ending):
            run_indexes = self._fire_full_clocks(self._handle_wipe(run_indexes))
        batch.needs_interrupt_check[run_indexes] = False
        return np.concatenate([unaffected, run_indexes])

    def _run_clock_events(self, run_indexes: Array) -> Array:
        batch = self.batch
        for clock in self.scenario.clocks.values():
            if not clock.events:
                continue
            progress, counts = (
                batch.clock_event_progress[clock.id].take(run_indexes),
                batch.clocks[clock.id].take(run_indexes),
            )
            if not (counts > progress).any():
                continue
            batch.clock_event_progress[clock.id][run_indexes] = np.maximum(progress, counts)
            for event in clock.events:
                due_runs = steps.exclude_halted_runs(
                    batch, run_indexes[(progress < event.at) & (event.at <= counts)]
                )
                if len(due_runs):
                    steps.execute_steps(
                        event.steps, batch, batch.filter_runs(event.condition, due_runs)
                    )
            run_indexes = steps.exclude_halted_runs(batch, run_indexes)
        return run_indexes

    def _resolve_losses(self, run_indexes: Array) -> None:
        self._detect_party_losses()
        if self._has_status_changes:
            companions.resolve_losses(self.batch, run_indexes)
            self._detect_party_losses()
            self._has_status_changes = bool(self.batch.has_status_change.any())

    def _detect_party_losses(self) -> None:
        """Recompute `_is_party_down` for the runs whose characters changed."""
        batch, changed_indexes = self.batch, self.batch.characters.changed_indexes
        if changed_indexes:
            run_indexes = np.concatenate(changed_indexes) // batch.characters.member_count
            changed_indexes.clear()
            batch.has_status_change[run_indexes] = self._has_status_changes = True
            is_down = ~batch.query_members(run_indexes, CAN_CONTINUE).any(axis=0)
            if len(newly_down := run_indexes[is_down & ~self._is_party_down.take(run_indexes)]):
                batch.needs_interrupt_check[newly_down] = batch.has_interrupt_checks = True
            self._is_party_down[run_indexes] = is_down

    def _handle_wipe(self, run_indexes: Array, lost_scene_id: str = "") -> Array:
        """Divert newly wiped runs to the wipe scene, and return the others."""
        self._detect_party_losses()
        newly_down = self._is_party_down.take(run_indexes) & ~self._is_wiped.take(run_indexes)
        if not newly_down.any():
            return run_indexes
        self._is_wiped[run_indexes[newly_down]] = True
        self._divert_runs(run_indexes[newly_down], self.scenario.get_wipe_scene_id(lost_scene_id))
        return run_indexes[~newly_down]

    def _fire_full_clocks(self, run_indexes: Array) -> Array:
        for clock in self.scenario.clocks.values():
            if clock.goto and (is_due := self._is_clock_due(clock, run_indexes)).any():
                self.batch.once_flags["clock", clock.id][run_indexes[is_due]] = True
                self._divert_runs(run_indexes[is_due], clock.goto)
                run_indexes = run_indexes[~is_due]
        return run_indexes

    def _is_clock_due(self, clock: model.Clock, run_indexes: Array) -> Array:
        is_due: Array = self.batch.clocks[clock.id].take(run_indexes) >= clock.size
        if is_due.any():
            has_fired = self.batch.once_flags["clock", clock.id].take(run_indexes)
            is_due &= ~has_fired & ~self._is_wiped.take(run_indexes)
        return is_due

    def _divert_runs(self, run_indexes: Array, scene: str) -> None:
        self._call_depths[run_indexes] = 0
        self._enqueue_runs(run_indexes, scene)

    def _run_menu(self, plan: menus.MenuPlan, run_indexes: Array) -> Array:
        """Take one choice in each run. Return the runs that stay in the menu."""
        batch = self.batch
        select_choices = partial(menus.select_choices, plan, batch, self._pooled_choices)
        waiting_runs = balking.release_waiting_members(plan.scene.themes, batch, run_indexes)
        if plan.has_unconditional_choice:
            self._party_actions.perform_actions(run_indexes)
            selections = select_choices(run_indexes)
        else:
            selections = self._party_actions.resolve_menu(run_indexes, select_choices)
        if len(waiting_runs) and len(positions := find_true_indexes(selections == NO_INDEX)):
            blocked_runs = run_indexes.take(positions)
            balking.release_waiting_members((), batch, blocked_runs)
            selections[positions] = self._party_actions.resolve_menu(blocked_runs, select_choices)
        if (has_no_choice := selections == NO_INDEX).any():
            batch.halt_runs(run_indexes[has_no_choice], "no choice")
            run_indexes, selections = run_indexes[~has_no_choice], selections[~has_no_choice]
        run_indexes, selections = self._count_choice(run_indexes, selections)
        groups = menus.record_choices(plan, batch, self._pooled_choices, run_indexes, selections)
        for choice, group in groups if plan.balking.has_themed_choices else ():
            plan.balking.resolve_choice(choice, batch, group)
        self._tick_running_clocks(run_indexes)
        remaining_runs = [run_indexes[:0]]
        for choice, group in groups:
            group = self._handle_interrupts(
                steps.execute_steps(choice.steps, batch, group), choice.exit
            )
            if choice.exit is None:
                remaining_runs.append(group)
            elif len(group):
                self._take_exit(choice.exit, group)
        return np.concatenate(remaining_runs) if len(remaining_runs) > 1 else remaining_runs[0]

    def _run_input(self, input_exit: model.InputExit, run_indexes: Array) -> None:
        batch = self.batch
        texts = [answer.phrases[0] for answer in input_exit.answers]
        texts.append(get_wrong_answer(input_exit))
        weights = [
            1 * batch.evaluate_condition(answer.known, run_indexes) for answer in input_exit.answers
        ]
        selections = batch.draw_weighted_indexes([*weights, sum(weights) == 0], len(run_indexes))
        for index, group in group_by_label(
            *self._count_choice(run_indexes, selections), len(texts)
        ):
            if input_exit.variable:
                batch.get_variable_column(input_exit.variable)[group] = sanitize_input(texts[index])
            self._tick_running_clocks(group)
            answer_index = find_answer_index(input_exit, texts[index])
            self._enqueue_runs(
                self._handle_interrupts(group, input_exit),
                input_exit.otherwise
                if answer_index is None
                else input_exit.answers[answer_index].to,
            )

    def _count_choice(self, run_indexes: Array, selections: Array) -> tuple[Array, Array]:
        """Count a choice or a typed answer. Return both arrays without the runs past the limit."""
        if not (self.scene_order.can_exceed_limits and len(run_indexes)):
            return run_indexes, selections
        self._scenes_since_choice[run_indexes] = 0
        self._choice_counts[run_indexes] = choice_counts = self._choice_counts.take(run_indexes) + 1
        highest_count = choice_counts.max()
        self._check_for_stall(highest_count)
        if highest_count <= self._max_choices:
            return run_indexes, selections
        can_continue = choice_counts <= self._max_choices
        self.batch.halt_runs(run_indexes[~can_continue], "unfinished")
        return run_indexes[can_continue], selections[can_continue]

    def _tick_running_clocks(self, run_indexes: Array) -> None:
        batch = self.batch
        for clock in self.scenario.clocks.values():
            if clock.runs is not None and len(run_indexes):
                steps.tick_clock(clock, 1, batch, batch.filter_runs(clock.runs, run_indexes))

    def _check_for_stall(self, choice_count: int) -> None:
        detector = self._stall_detector
        if not detector or choice_count < detector.checkpoints[0]:
            return
        # A run that has left the current loop waits in the queue until the loop is empty.
        if self.counters.endings or any(
            component != self._position[0] for component, _, _ in self._queue
        ):
            self._stall_detector = None
        elif detector.observe_checkpoint():
            self._stall_detector = None
            self._max_choices = choice_count
            self.counters.stalled_batch_count = 1
        elif not detector.checkpoints:
            if self.batch.has_identical_runs:  # otherwise the batch cannot be started again
                raise BatchStalledError
            self._stall_detector = None

    def _take_exit(self, scene_exit: SceneExit, run_indexes: Array) -> None:
        balking.release_if_alone(self.batch, run_indexes)
        match scene_exit:
            case model.GotoExit() as goto:
                for scene_id, group in routing.route_goto(goto, self.batch, run_indexes):
                    self._enqueue_runs(group, scene_id)
            case model.CheckExit() as check_exit:
                for scene_id, group in routing.route_check(check_exit, self.batch, run_indexes):
                    self._enqueue_runs(self._handle_wipe(group), scene_id)
            case model.FightExit() as fight:
                self._run_fight(fight, run_indexes)
            case model.CallExit(to, then):
                self._enqueue_runs(self._push_call(then, run_indexes), to)
            case model.DrawExit() as draw:
                self._draw_scene(draw, run_indexes)
            case model.ReturnExit():
                self._return_from_call(run_indexes)
            case model.Ending():
                self._end_run(run_indexes)
            case model.InputExit() as input_exit:
                self._run_input(input_exit, run_indexes)
            case model.ResumeExit(scene_id):
                self._enqueue_runs(run_indexes, scene_id, is_resuming=True)
            case _:
                assert_never(scene_exit)

    def _run_fight(self, fight: model.FightExit, run_indexes: Array) -> None:
        if self.scenario.themes:
            triggers.begin_fight(fight, self.batch, run_indexes)
        groups = resolve_fights(fight, self.batch, run_indexes, self._run_clocks_in_fight)
        for scene_id, group in groups:
            self._resolve_losses(group)
            group = self._handle_wipe(group, fight.lost)
            if scene_id == DUE_CLOCK:
                self._fire_full_clocks(group)
            else:
                self._enqueue_runs(group, scene_id)

    def _run_clocks_in_fight(self, run_indexes: Array) -> tuple[Array, Array]:
        """Run clock events. Return the runs that go on, and whether a clock is due in each."""
        run_indexes = self._run_clock_events(run_indexes)
        is_due = np.zeros(len(run_indexes), bool)
        for clock in self.scenario.clocks.values():
            if clock.goto:
                is_due |= self._is_clock_due(clock, run_indexes)
        return run_indexes, is_due

    def _end_run(self, run_indexes: Array) -> None:
        self._end_encounter(run_indexes)
        self._detect_party_losses()
        companions.finish_run(self.batch, run_indexes)
        self.batch.record_ending(run_indexes)

    def _push_call(self, scene: str, run_indexes: Array) -> Array:
        """Push `scene` on each call stack. Return the runs within MAX_CALL_DEPTH."""
        is_full = self._call_depths.take(run_indexes) >= MAX_CALL_DEPTH
        self.batch.halt_runs(run_indexes[is_full], "calls")
        run_indexes = run_indexes[~is_full]
        self._call_stacks[self._call_depths.take(run_indexes), run_indexes] = (
            self.scene_order.scene_indexes[scene]
        )
        self._call_depths[run_indexes] += 1
        return run_indexes

    def _return_from_call(self, run_indexes: Array) -> None:
        has_caller = self._call_depths.take(run_indexes) > 0
        self.batch.halt_runs(run_indexes[~has_caller], "no call")
        run_indexes = run_indexes[has_caller]
        self._call_depths[run_indexes] -= 1
        targets = self._call_stacks[self._call_depths.take(run_indexes), run_indexes]
        for scene_index, group in group_by_label(
            run_indexes, targets, len(self.scene_order.scenes)
        ):
            self._enqueue_runs(group, self.scene_order.scenes[scene_index].id)

    def _draw_scene(self, draw: model.DrawExit, run_indexes: Array) -> None:
        batch = self.batch
        pool = [self.scenario.scenes[scene] for scene in self.scenario.pools.get(draw.tag, ())]
        weights = [
            scene.draw_weight.weight
            * batch.evaluate_condition(scene.draw_weight.condition, run_indexes)
            * (batch.visits[scene.id].take(run_indexes) == 0 if scene.draw_weight.once else 1)
            for scene in pool
        ]
        selected_indexes = batch.draw_weighted_indexes(weights, len(run_indexes))
        self._enqueue_runs(run_indexes[selected_indexes == NO_INDEX], draw.empty)
        for index, group in group_by_label(run_indexes, selected_indexes, len(pool)):
            self._enqueue_runs(
                self._push_call(draw.then, group) if draw.then else group, pool[index].id
            )


def _concatenate_runs(parts: list[Array]) -> Array:
    return np.concatenate(parts) if len(parts) > 1 else parts[0]
