"""Executes a `Scenario` one step at a time, without I/O. `Game` and `play_headless` drive it.

`RunState.phase` selects the next step: enter, steps, events, exit, and fight if the exit is one.
`simulation/batch/interpreter.py` has the same flow and method names, for arrays of runs.
"""

from lychgate.rules.party_actions import find_advised_option, list_action_options
from lychgate.runtime import (
    balking,
    checks,
    clocks,
    companions,
    fights,
    responses,
    steps,
    symptoms,
    triggers,
)
from lychgate.runtime.autoplay import MAX_CHOICES
from lychgate.runtime.endings import build_ending_entry, format_rewards, store_carried_items
from lychgate.runtime.errors import (
    CallDepthError,
    EmptyMenuError,
    ReturnWithoutCallError,
    SceneLimitError,
)
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.journal import INPUT_PROMPT_KIND, JournalEntry, Prompt, PromptOption
from lychgate.runtime.state import RunState, ScenarioRuntimeError
from lychgate.runtime.state_machine import JumpKind, SceneMachine
from lychgate.runtime.typed_input import find_answer_index, sanitize_input
from lychgate.scenario import model
from lychgate.scenario.limits import MAX_CALL_DEPTH, MAX_SCENES_WITHOUT_CHOICE
from lychgate.scenario.model import Choice, Scenario, Scene, SceneExit, Step
from lychgate.scenario.role_usage import RoleUsage
from lychgate.text_format import format_list

# The menu is still shown, because only a choice can leave the encounter.
_INCAPACITATED_NOTICE = (
    "No one can act until this encounter is over. In it, tests fail and fights are lost."
)


def create_run(
    scenario: Scenario, start: str = "", carried_items: dict[str, int] | None = None
) -> RunState:
    """The run holds each of `carried_items` that `scenario` declares as carried."""
    run = RunState(
        scenario.id,
        scenario.source,
        scenario.title,
        start or scenario.start,
        variables=dict(scenario.variables),
    )
    for item_id, count in scenario.select_carried_items(carried_items or {}).items():
        run.set_item_count(item_id, count)
    return run


def get_current_choice(run: RunState, scene: Scene) -> Choice | None:
    if run.choice is None:
        return None
    return next((choice for choice in scene.choices if choice.key == run.choice), None)


class Interpreter:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._machine = SceneMachine(scenario.start)
        self._role_usage = RoleUsage(scenario)

    def __call__(self, context: InteractiveContext) -> None:
        self.execute_step(ExpressionEvaluator(context))

    def execute_step(self, evaluator: ExpressionEvaluator) -> None:
        """Advance `evaluator.run` by one step, under the rule set of `evaluator.party`."""
        self._machine.restore_scene(evaluator.run.scene)
        _StepExecutor(self.scenario, self._machine, self._role_usage, evaluator).execute_phase()


class _StepExecutor:
    """One step of the current phase. The exit is that of the current choice, or else the
    scene's.
    """

    def __init__(
        self,
        scenario: Scenario,
        machine: SceneMachine,
        role_usage: RoleUsage,
        evaluator: ExpressionEvaluator,
    ) -> None:
        self.scenario = scenario
        self.machine = machine
        self.role_usage = role_usage
        self.evaluator = evaluator
        self.context, self.party, self.run = evaluator.context, evaluator.party, evaluator.run
        self.scene = scenario.get_scene(self.run.scene)
        self.choice = get_current_choice(self.run, self.scene)
        self.scene_exit: SceneExit | None = (self.choice or self.scene).exit
        self.context.narrator.set_scene(
            scenario.scenes.get(self.scene.owner_id, self.scene), self.scene_exit
        )

    def execute_phase(self) -> None:
        match self.run.phase:
            case "enter" if self.scene.owner_id:
                self._enter_generated_scene()
            case "enter":
                self._enter_scene()
            case "steps":
                self._run_next_step()
            case "events":
                self._run_clock_events()
            case "exit":
                self._take_exit()
            case "fight" if isinstance(self.scene_exit, model.FightExit):
                self._run_fight(self.scene_exit)

    def _enter_scene(self) -> None:
        run, scene = self.run, self.scene
        run.scenes_entered += 1
        run.scenes_since_choice += 1
        if run.scenes_since_choice > MAX_SCENES_WITHOUT_CHOICE:
            raise SceneLimitError(
                f"{MAX_SCENES_WITHOUT_CHOICE:,} scenes went by with no choice, which is the "
                f"limit. {self._describe_scene_loop()}"
            )
        if not scene.encounter or scene.encounter != run.encounter:
            self._end_encounter()
        run.encounter = scene.encounter
        run.visits[scene.id] = run.visits.pop(scene.id, 0) + 1
        balking.release_waiting_members(scene.list_avoided_themes(), self.evaluator)
        if scene.title:
            self.context.journal.append(JournalEntry("heading", scene.title))
        self.evaluator.emit_text(scene.text)
        if self.scenario.themes:
            triggers.prepare_members(self.evaluator, self.scenario)
            triggers.meet_themes(scene.themes, self.evaluator, self.scenario)
        self._begin_steps(scene.steps)

    def _enter_generated_scene(self) -> None:
        encounter = self.scenario.scenes[self.scene.owner_id].encounter
        if self.run.encounter != encounter:  # only after a call to a scene of another encounter
            self._end_encounter()
            self.run.encounter = encounter
        balking.release_waiting_members(self.scene.list_avoided_themes(), self.evaluator)
        self.evaluator.emit_text(self.scene.text)
        self._begin_steps(self.scene.steps)

    def _describe_scene_loop(self) -> str:
        looping_ids = [scene for scene, visits in self.run.visits.items() if visits > 2]
        names = format_list(
            [f'"{scene}"' for scene in (looping_ids or list(self.run.visits))[-10:]]
        )
        return (
            f"These lead only to each other: {names}" if looping_ids else f"The last were {names}"
        )

    def _begin_steps(self, scene_steps: tuple[Step, ...], start_index: int = 0) -> None:
        self.run.phase, self.run.step_index = "steps", start_index
        self.run.step_label = (
            steps.get_step_label(scene_steps[start_index]) if start_index < len(scene_steps) else ""
        )

    def _run_next_step(self) -> None:
        scene_steps = (self.choice or self.scene).steps
        if self.run.step_index < len(scene_steps):
            steps.execute_step(scene_steps[self.run.step_index], self.evaluator, self.scenario)
            self._begin_steps(scene_steps, self.run.step_index + 1)
            return
        is_ending = isinstance(self.scene_exit, model.Ending)
        if self.choice:
            self.evaluator.emit_text(self.choice.reply)
        elif (is_ending or self.scene.text) and not self.scene.owner_id:
            self.context.narrator.maybe_narrate_intrusion(is_final_scene=is_ending)
        self.run.phase = "events"

    def _run_clock_events(self) -> None:
        companions.resolve_losses(self.context, self.scenario)
        clocks.run_clock_events(self.evaluator, self.scenario)
        self.run.phase = "exit"
        if not isinstance(self.scene_exit, model.Ending) and not self._handle_wipe():
            self._fire_full_clocks()

    def _handle_wipe(self, lost_scene_id: str = "") -> bool:
        """Jump to the wipe scene when no member can continue, once a run. Return `run.wiped`."""
        if not self.run.wiped and not any(member.can_continue for member in self.party.members):
            self.run.wiped = True
            self.run.call_stack.clear()
            self._jump_to_scene("wipe", self.scenario.get_wipe_scene_id(lost_scene_id))
        return self.run.wiped

    def _fire_full_clocks(self) -> None:
        """Jump to the `goto` scene of the first full clock that has not fired."""
        if clock := clocks.find_due_clock(self.run, self.scenario):
            self.run.fired_clocks.append(clock.id)
            self.run.call_stack.clear()
            self._jump_to_scene("clock", clock.goto)

    def _take_exit(self) -> None:
        balking.release_if_alone(self.evaluator, self.scenario)
        match self.scene_exit:
            case None:
                self._run_menu()
            case model.GotoExit():
                self._follow_exit("goto")
            case model.CheckExit() as check_exit:
                self._follow_exit(checks.roll_check(check_exit, self.evaluator))
                self._handle_wipe()
            case model.FightExit() as fight:
                triggers.begin_fight(fight, self.evaluator, self.scenario)
                self.run.phase = "fight"
            case model.CallExit(_, return_scene_id):
                self._push_call(return_scene_id)
                self._follow_exit("call")
            case model.DrawExit() as draw:
                self._draw_scene(draw)
            case model.ReturnExit():
                self._return_from_call()
            case model.InputExit() as input_exit:
                self._run_input(input_exit)
            case model.ResumeExit():
                self._follow_exit("resume")
                self.run.phase = "exit"
            case model.Ending() as ending:
                self._end_run(ending)

    def _follow_exit(self, result: str, answer_index: int | None = None) -> None:
        assert self.scene_exit
        choice_key = self.choice.key if self.choice else None
        self.machine.follow_exit(
            self.scene_exit, choice_key, result, self.evaluator.evaluate_condition, answer_index
        )
        self._record_transition()

    def _jump_to_scene(self, kind: JumpKind, scene_id: str) -> None:
        self.machine.jump_to_scene(kind, scene_id)
        self._record_transition()

    def _record_transition(self) -> None:
        """Copy the machine's new scene into the run, which is what snapshots and saves hold."""
        run = self.run
        run.scene = self.machine.current_scene
        run.phase, run.choice, run.combat = "enter", None, None

    def _push_call(self, scene_id: str) -> None:
        if len(self.run.call_stack) >= MAX_CALL_DEPTH:
            raise CallDepthError(
                f'at scene "{self.scene.written_id}", {MAX_CALL_DEPTH} calls are open and none has '
                "returned, which is the limit"
            )
        self.run.call_stack.append(scene_id)

    def _return_from_call(self) -> None:
        if not self.run.call_stack:
            raise ReturnWithoutCallError(
                f'scene "{self.scene.written_id}" returns, but nothing called it'
            )
        self._jump_to_scene("return", self.run.call_stack.pop())

    def _draw_scene(self, draw: model.DrawExit) -> None:
        pool = [self.scenario.scenes[scene] for scene in self.scenario.pools.get(draw.tag, ())]
        weights = [
            scene.draw_weight.weight
            * (not (scene.draw_weight.once and scene.id in self.run.visits))
            * self.evaluator.evaluate_condition(scene.draw_weight.condition)
            for scene in pool
        ]
        if not any(weights):
            self._follow_exit("empty")
            return
        if draw.then:
            self._push_call(draw.then)
        self._jump_to_scene(
            "draw", pool[self.context.random_source.draw_weighted_index(weights)].id
        )

    def _run_menu(self) -> None:
        balking.release_waiting_members(self.scene.themes, self.evaluator)
        run, evaluator, present_members = self.run, self.evaluator, self.party.list_present()
        party_actions = self.party.rule_set.list_party_actions()
        actions_by_key = {
            option.key: option for option in list_action_options(party_actions, present_members)
        }
        menu_balking = balking.MenuBalking(self.scene, evaluator, self.scenario, self.role_usage)
        options = menu_balking.annotate_options(
            [
                option
                for choice in self.scene.choices
                if (option := self._build_option(choice, menu_balking))
            ]
        )
        is_incapacitated = present_members and not any(member.can_act for member in present_members)
        action_options = tuple(
            PromptOption(key, action.label) for key, action in actions_by_key.items()
        )
        notice = (
            _INCAPACITATED_NOTICE if is_incapacitated else responses.describe_responses(evaluator)
        )
        prompt = Prompt("choice", notice, options, action_options)
        if not prompt.list_open_options():
            if balking.release_waiting_members((), evaluator):
                return  # the next step shows the menu again
            raise EmptyMenuError(f'scene "{self.scene.written_id}" has no open choice')
        self._enforce_choice_limit()

        advised_option = (
            find_advised_option(party_actions, present_members) if self.context.autoplay else None
        )
        advised_key = advised_option.key if advised_option else None
        key = symptoms.request_menu_choice(prompt, advised_key, self.context, self.scenario)
        if key is None:
            return
        if key in actions_by_key:
            actions_by_key[key].perform_action(self.context)
            return
        choice = next(choice for choice in self.scene.choices if choice.key == key)
        self.context.journal.append(
            JournalEntry("choice", evaluator.render_paragraph(choice.text).text)
        )
        written_id = self.scene.written_id
        run.choice, run.last_choice = key, (written_id, key)
        evaluator.record_choice(written_id, choice)
        menu_balking.resolve_choice(choice)
        self._count_choice()
        self._begin_steps(choice.steps)

    def _run_input(self, input_exit: model.InputExit) -> None:
        evaluator = self.evaluator
        self._enforce_choice_limit()
        symptoms.restore_blanked_item(self.context)
        prompt = Prompt(INPUT_PROMPT_KIND, evaluator.render_paragraph(input_exit.ask).text)
        text = sanitize_input(
            self.context.request_input(prompt, input_exit, evaluator.evaluate_condition)
        )
        self.context.journal.append(JournalEntry("choice", f"{prompt.text} {text}".strip()))
        if input_exit.variable:
            self.run.variables[input_exit.variable] = text
        self._count_choice()
        self._run_clock_events()
        if self.run.phase == "exit":  # as after a choice, a full clock or a wipe takes precedence
            answer_index = find_answer_index(input_exit, text)
            self._follow_exit("else" if answer_index is None else "answer", answer_index)

    def _enforce_choice_limit(self) -> None:
        if self.context.autoplay and self.run.choices_made >= MAX_CHOICES:
            raise ScenarioRuntimeError(
                f'no ending after {MAX_CHOICES:,} choices, at "{self.scene.written_id}"'
            )

    def _count_choice(self) -> None:
        """Count a selected choice or a typed answer, and tick the running clocks."""
        self.run.choices_made += 1
        self.run.scenes_since_choice = 0
        for clock in self.scenario.clocks.values():
            if clock.runs is not None and self.evaluator.evaluate_condition(clock.runs):
                steps.tick_clock(clock, 1, self.evaluator)

    def _build_option(
        self, choice: Choice, menu_balking: balking.MenuBalking
    ) -> PromptOption | None:
        evaluator = self.evaluator
        if choice.once and evaluator.is_choice_taken(self.scene.written_id, choice.key):
            return None
        label = evaluator.render_paragraph(choice.text).text
        if not evaluator.evaluate_condition(choice.condition):
            reason = evaluator.render_paragraph(choice.locked).text
            return PromptOption(choice.key, label, locked_reason=reason) if reason else None
        if self.context.describes_options and (check_exit := checks.get_previewable_check(choice)):
            with menu_balking.exclude_refusers(choice):
                return PromptOption(
                    choice.key,
                    label,
                    success_probability=checks.get_success_probability(check_exit, evaluator),
                    check_description=checks.describe_check(check_exit, evaluator),
                    risk=choice.risk,
                )
        return PromptOption(choice.key, label, risk=choice.risk)

    def _run_fight(self, fight: model.FightExit) -> None:
        result = fights.advance_fight(fight, self.scenario, self.machine, self.evaluator)
        if result:
            companions.resolve_losses(self.context, self.scenario)
        if result == "left":
            self._record_transition()
            if not self._handle_wipe(fight.lost):
                self._fire_full_clocks()
        elif result:
            self._follow_exit(result)
            self._handle_wipe(fight.lost)

    def _end_encounter(self) -> None:
        self.party.end_encounter(self.context)
        self.context.narrator.record_composure()

    def _end_run(self, ending: model.Ending) -> None:
        self._end_encounter()
        companions.finish_run(self.context, self.scenario)
        party, run = self.party, self.run
        run.phase, run.ending = "ended", ending
        party.award_rewards(ending.gold, ending.xp)
        if ending.outcome == "victory":
            for member in party.members:
                self.context.apply_rule(party.rule_set.apply_victory, member)
        for member in party.members:
            self.context.apply_rule(party.rule_set.apply_ending, member)
        if not party.has_ended(run.scenario, run.scene):
            party.endings.setdefault(run.scenario, []).append(run.scene)
        kept_values = {name: run.variables[name] for name in self.scenario.kept_variables}
        kept_values |= {item_id: item_id in run.items for item_id in self.scenario.kept_items}
        if kept_values:
            party.kept[run.scenario] = kept_values
        store_carried_items(party, run, self.scenario)
        symptoms.narrate_unshown_symptoms(self.context, self.scenario)
        self.context.narrator.reveal_hallucinations()
        phrases = [f"The end: {ending.outcome}", self.scene.title]
        self.context.journal.append(
            build_ending_entry(phrases, ending.outcome, format_rewards(ending))
        )
