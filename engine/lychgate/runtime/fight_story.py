"""`ScenarioFightStory`: runs a fight's actions, goal and weaknesses for the scalar scheduler.

`simulation/batch/fight_story.py` is the batch counterpart.
"""

from collections.abc import Mapping
from functools import partial

from lychgate.rules.character import Character
from lychgate.rules.combat.state import NO_INDEX
from lychgate.rules.combat.story import ApplyFoeEffect, FightStory
from lychgate.rules.combat.tactics import StoryAdvice
from lychgate.runtime import checks, clocks, fight_advice, steps
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.journal import JournalEntry, PromptOption
from lychgate.runtime.state_machine import SceneMachine
from lychgate.scenario import model
from lychgate.scenario.model import ACTOR, Choice, FightExit, Scenario


class ScenarioFightStory(FightStory):
    """After an action has left the fight, `machine` is at the next scene, or a clock is due."""

    def __init__(
        self,
        fight: FightExit,
        scenario: Scenario,
        machine: SceneMachine,
        evaluator: ExpressionEvaluator,
    ) -> None:
        self._fight, self._scenario, self._machine = fight, scenario, machine
        self._evaluator, self._context, self._run = evaluator, evaluator.context, evaluator.run
        self._actions = scenario.list_fight_actions(fight)
        self._written_id = scenario.scenes[self._run.scene].written_id
        self._labels: dict[int, str] | None = None

    def list_actions(self) -> Mapping[int, str]:
        """Cached until an action runs, because a condition may roll dice."""
        if self._labels is None:
            self._labels, locked_options = {}, []
            for index, action in enumerate(self._actions):
                if self._is_used_up(action):
                    continue
                label = self._evaluator.render_paragraph(action.text).text
                if self._evaluator.evaluate_condition(action.condition):
                    self._labels[index] = label
                elif reason := self._evaluator.render_paragraph(action.locked).text:
                    locked_options.append(PromptOption(f"locked:{index + 1}", label, reason))
            self._context.locked_fight_actions = tuple(locked_options)
        return self._labels

    def advise_action(self) -> StoryAdvice:
        """A policy draws by weight. A player is advised the action of the highest weight."""
        autoplay, combat = self._context.autoplay, self._run.combat
        assert combat
        is_open = [index in self.list_actions() for index in range(len(self._actions))]
        if not autoplay and combat.auto_run_damage_level is not None:
            # "Let it run" shows no orders, so it must not make the player's story decisions.
            decisions = [i for i in self.list_actions() if not self._is_routine(self._actions[i])]
            if any(self._actions[index].spared_foe_ids for index in decisions):
                combat.auto_run_damage_level = None
            else:
                is_open = [value and index not in decisions for index, value in enumerate(is_open)]
        if not any(is_open):
            return StoryAdvice()
        exposed_ids = {foe_state.foe_id for foe_state in combat.foes if foe_state.is_exposed}
        unexposed_ids = {foe_state.foe_id for foe_state in combat.foes} - exposed_ids
        is_resisted = any(
            fight_advice.resists_attacks(foe) and not self.is_carried(foe.weakness)
            for foe, _ in self._fight.foes
            if foe.id in unexposed_ids
        )
        weights = fight_advice.get_option_weights(
            self._actions, is_open, autoplay or Autoplay(), combat.round, is_resisted
        )
        indexes = [NO_INDEX, *(index for index, value in enumerate(is_open) if value)]
        index = indexes[self._context.choose_advice_index([weights[1 + i] for i in indexes])]
        probabilities = []
        if index != NO_INDEX and (check := fight_advice.get_actor_check(self._actions[index])):
            probabilities = [
                checks.get_member_probability(check, member, self._evaluator)
                for member in self._evaluator.party.members
            ]
        return StoryAdvice(
            index, probabilities, fight_advice.find_spared_foes(self._actions, is_open)
        )

    def run_action(self, index: int, member: Character, apply_effect: ApplyFoeEffect) -> bool:
        action, run, evaluator = self._actions[index], self._run, self._evaluator
        text = f"{member.name}: {evaluator.render_paragraph(action.text).text}"
        if self._is_used_up(action) or not evaluator.evaluate_condition(action.condition):
            self._context.journal.append(JournalEntry("check", text, result="no longer possible"))
            return False
        self._context.journal.append(JournalEntry("choice", text))
        evaluator.record_choice(self._written_id, action)
        run.roles.update(dict.fromkeys(filter(None, (ACTOR, action.role)), member.name))
        evaluator.apply_foe_effect = apply_effect
        fight_position = run.scene, run.choice
        self._machine.follow_exit(self._fight, run.choice, "action", evaluator.evaluate_condition)
        has_left = self._execute_action(action)
        del run.roles[ACTOR]
        run.scene, run.choice = fight_position
        self._labels = None
        evaluator.on_fight_action(self._written_id, action, has_left)
        if not has_left:
            self._machine.jump_to_scene("fight", run.scene)
        return has_left

    def end_round(self, apply_effect: ApplyFoeEffect) -> bool:
        until = self._fight.until
        return until is not None and self._evaluator.evaluate_condition(until)

    def is_carried(self, weakness: tuple[str, ...]) -> bool:
        item_ids = self._scenario.list_weakness_items(weakness)
        return any(item_id in self._run.items for item_id in item_ids)

    def _execute_action(self, action: Choice) -> bool:
        """Run `action` and its outcomes written in place. Return whether it leaves the fight."""
        run, evaluator, scenario = self._run, self._evaluator, self._scenario
        run.scene, run.choice = self._machine.current_scene, action.key
        self._execute_steps(action.steps)
        evaluator.emit_text(action.reply)
        scene_exit = action.exit
        while True:
            clocks.run_clock_events(evaluator, scenario)
            evaluator.current_step = None
            if clocks.find_due_clock(run, scenario):
                return True
            if scene_exit is None:
                return False
            if isinstance(scene_exit, model.CheckExit):
                kind = self._context.resolve_action_check(
                    partial(checks.roll_check, scene_exit, evaluator)
                )
            else:
                kind = "resume" if isinstance(scene_exit, model.ResumeExit) else "goto"
            self._machine.follow_exit(scene_exit, run.choice, kind, evaluator.evaluate_condition)
            scene = scenario.scenes[self._machine.current_scene]
            if not scene.owner_id:
                return True
            run.scene, run.choice, scene_exit = scene.id, None, scene.exit
            evaluator.emit_text(scene.text)
            self._execute_steps(scene.steps)

    def _execute_steps(self, action_steps: tuple[model.Step, ...]) -> None:
        steps.execute_steps(action_steps, self._evaluator, self._scenario)
        self._evaluator.current_step = None

    def _is_used_up(self, action: Choice) -> bool:
        """Return whether `action` is `once` and taken, or has no foe left to spare."""
        assert self._run.combat
        if action.spared_foe_ids and not any(
            foe_state.foe_id in action.spared_foe_ids and not foe_state.is_defeated
            for foe_state in self._run.combat.foes
        ):
            return True
        return action.once and self._evaluator.is_choice_taken(self._written_id, action.key)

    @staticmethod
    def _is_routine(action: Choice) -> bool:
        return not action.can_leave_fight and action.risk != "high"
