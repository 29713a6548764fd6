"""Steps the interpreter from one menu to the next, applying a turn's forced outcomes.

To force a check or a fight, it tries candidate actions and rolls back the state after each that
gives another result. Used by the playthrough runner and by recording.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

from lychgate.rules.character import Character
from lychgate.rules.combat import CombatResult
from lychgate.rules.common_rules import kill_member
from lychgate.rules.types import FAILURE, SUCCESS
from lychgate.runtime.checks import CHECK_RESULT_NAMES
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.interpreter import Interpreter, get_current_choice
from lychgate.runtime.journal import INPUT_PROMPT_KIND, JournalEntry, Prompt
from lychgate.runtime.state import GameState, decode_state, encode_state
from lychgate.scenario import model
from lychgate.scenario.model import Scenario, Scene
from lychgate.text_format import format_list
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.playthroughs import option_matching
from lychgate.writer_tools.playthroughs.forced_outcomes import (
    ExpectationError,
    ForcedOutcome,
    ForcedOutcomes,
)
from lychgate.writer_tools.playthroughs.scripted_context import (
    ForcedPick,
    MenuReached,
    OutcomeLog,
    ScriptedContext,
)
from lychgate.writer_tools.playthroughs.scripted_evaluator import ScriptedEvaluator


class PlaythroughDriver:
    def __init__(self, scenario: Scenario, state: GameState) -> None:
        self.scenario = scenario
        self.state = state
        self.menu: Prompt | None = None  # a menu, or the prompt for a typed answer
        self.route: list[str] = []  # ids of all written scenes entered
        self.taken_choices: set[tuple[str, str]] = set()  # (written scene id, choice key)
        # (written scene id, exit, answer index or None for `else`)
        self.typed_answers: set[tuple[str, model.InputExit, int | None]] = set()
        # Reset at the start of each turn.
        self.forced_outcomes = ForcedOutcomes(rolls_unforced=False)
        self.journal: list[JournalEntry] = []
        self.turn_route: list[str] = []
        self.outcome_log: OutcomeLog = []
        self._interpreter = Interpreter(scenario)

    @property
    def scene(self) -> Scene:
        return self.scenario.get_scene(self.state.run.scene)

    @property
    def awaits_input(self) -> bool:
        return self.menu is not None and self.menu.kind == INPUT_PROMPT_KIND

    @property
    def evaluator(self) -> ExpressionEvaluator:
        return ExpressionEvaluator(self._create_context())

    def advance_to_menu(self, forced_outcomes: ForcedOutcomes, choice: str | None = None) -> None:
        """Take or type `choice` (None for the first turn), then run to a prompt or the ending."""
        is_typed, scene_id = self.awaits_input, self.scene.written_id
        self.forced_outcomes, self.menu = forced_outcomes, None
        self.journal, self.turn_route, self.outcome_log = [], [], []
        if choice is not None:
            if not is_typed:
                self.taken_choices.add((scene_id, choice))
            context = self._create_context()
            context.choice = choice
            self._execute_step(context)
            self.typed_answers.update(
                (scene_id, answer[0], answer[1])
                for kind, answer in self.outcome_log
                if kind == "type"
            )
        try:
            while self.state.stage == "run":
                self._dispatch_step()
        except MenuReached as suspension:
            self.menu = suspension.prompt
        taken_actions = (value for kind, value in self.outcome_log if kind == "action")
        self.taken_choices.update((taken.written_id, taken.action.key) for taken in taken_actions)

    def _dispatch_step(self) -> None:
        run = self.state.run
        step_owner = get_current_choice(run, self.scene) or self.scene
        match run.phase, step_owner.exit:
            case "exit", model.CheckExit() as check:
                self._run_check(check)
            case "exit", model.FightExit() as fight:
                self._run_fight(fight)
            case "exit", model.DrawExit(tag):
                context = self._create_context()
                context.force_weighted_draw(
                    "draw", self.scenario.pools.get(tag, ()), "the draw to give"
                )
                self._execute_step(context)
            case "enter", _ if not self.scene.owner_id:
                self.route.append(run.scene)
                self.turn_route.append(run.scene)
                self._execute_step()
            case _:
                self._execute_step()

    def _create_context(self) -> ScriptedContext:
        return ScriptedContext(self.state, self.journal, self.forced_outcomes, self.outcome_log)

    def _execute_step(self, context: ScriptedContext | None = None) -> None:
        context = context or self._create_context()
        evaluator = ScriptedEvaluator(context)
        self._interpreter.execute_step(evaluator)
        evaluator.verify_forced_pick()
        context.save_random_state()

    def _try_attempts(
        self, is_satisfied: Callable[[], bool], attempts: Iterable[Callable[[], None]]
    ) -> bool:
        """Run `attempts` until `is_satisfied()`, rolling back each that fails."""
        snapshot, forced_outcomes = encode_state(self.state), self.forced_outcomes.copy()
        entry_count, outcome_count = len(self.journal), len(self.outcome_log)
        for attempt in attempts:
            attempt()
            if is_satisfied():
                return True
            self.state, self.forced_outcomes = decode_state(snapshot), forced_outcomes.copy()
            del self.journal[entry_count:], self.outcome_log[outcome_count:]
        return False

    def _run_check(self, check: model.CheckExit) -> None:
        def force_results(check_results: list[int]) -> None:
            context = self._create_context()
            context.check_results = check_results
            self._execute_step(context)

        targets = _get_target_scenes(check)
        if forced := self.forced_outcomes.pop_outcome("test", default="success"):
            able_count = sum(member.can_act for member in self.state.party.members)
            attempts: list[Callable[[], None]] = (
                [self._execute_step] if self.forced_outcomes.rolls_unforced else []
            )
            attempts.append(
                partial(force_results, [CHECK_RESULT_NAMES.index(forced.value)] * able_count)
            )
            if check.who == model.EACH:  # success by all members counts as a raise
                attempts.append(partial(force_results, [SUCCESS] * (able_count - 1) + [FAILURE]))
            if not self._try_attempts(lambda: self.scene.id == targets[forced.value], attempts):
                self._handle_unattainable(
                    forced, f"a {forced.value}", "those who would roll cannot bring that about"
                )
        else:
            self._execute_step()
        self._log_result("test", targets)

    def _run_fight(self, fight: model.FightExit) -> None:
        def play_fight() -> None:
            self._execute_step()
            while self.state.run.phase == "fight":
                self._execute_step()

        def force_result(result: str) -> None:
            self._start_combat()
            context = self._create_context()
            if result == "wiped":
                for member in self.state.party.list_present():
                    context.apply_rule(kill_member, member)
                play_fight()
            elif result != "left":
                context.forced_combat_result = cast(CombatResult, result)
                self._interpreter(context)
                context.save_random_state()

        def has_result(result: str) -> bool:
            has_left = any(
                kind == "action" and value.has_left for kind, value in self.outcome_log[log_start:]
            )
            if result == "wiped":
                return self.state.run.wiped
            return (
                has_left if result == "left" else not has_left and self.scene.id == targets[result]
            )

        def get_result() -> str:
            return next(filter(has_result, ("wiped", "left", "won", "fled", "lost")), "")

        targets, log_start = _get_target_scenes(fight), len(self.outcome_log)
        if not self._take_forced_actions(fight):
            forced = self.forced_outcomes.pop_outcome("fight")
            if forced and not has_result(forced.value):
                actual = f"the action ended the fight as {get_result()}"
                raise ExpectationError(forced.location, f"the result {forced.value}", actual)
        elif forced := self.forced_outcomes.pop_outcome("fight", default="won"):
            attempts: list[Callable[[], None]] = (
                [play_fight] if self.forced_outcomes.rolls_unforced else []
            )
            attempts.append(partial(force_result, forced.value))
            if not self._try_attempts(partial(has_result, forced.value), attempts):
                if forced.value == "wiped":
                    self._handle_unattainable(
                        forced, "the party to be wiped out", "someone who is away can go on"
                    )
                elif forced.value == "left":
                    self._handle_unattainable(
                        forced, "the result left", 'no action left the fight. Add action = "...".'
                    )
                else:
                    self._handle_unattainable(
                        forced, f"the result {forced.value}", "no one is left to go on"
                    )
        else:
            play_fight()
        if result := get_result():
            self.outcome_log.append(("fight", result))

    def _start_combat(self) -> None:
        while self.state.run.combat is None:
            self._execute_step()

    def _take_forced_actions(self, fight: model.FightExit) -> bool:
        """Take each queued action that `fight` has. Return whether the fight goes on."""
        actions, written_id = self.scenario.list_fight_actions(fight), self.scene.written_id
        while forced := self.forced_outcomes.peek_outcome("action"):
            options = option_matching.list_fight_actions(actions, written_id, self.evaluator)
            matches = option_matching.find_matching_options(forced.value, options)
            if not matches:
                break
            expected = f"to take the action {quote_text(forced.value)}"
            if reason := matches[0].unavailable_reason:
                actual = f"{quote_text(matches[0].label)} is not on offer, because {reason}"
                raise ExpectationError(forced.location, expected, actual)
            if matches[1:]:
                labels = format_list([quote_text(option.label) for option in matches])
                actual = f"those words fit {labels}. Give more of one."
                raise ExpectationError(forced.location, expected, actual)
            self.forced_outcomes.pop_outcome("action")
            self._start_combat()
            index, context = options.index(matches[0]), self._create_context()
            if not (actor := self._choose_actor(actions[index].role)):
                raise ExpectationError(forced.location, expected, "no one can act")
            context.forced_fight_action = index, actor
            self._execute_step(context)
            if self.state.run.phase != "fight":
                return False
        return True

    def _choose_actor(self, role: str) -> Character | None:
        """Return the member forced for `role`, or else the first who can act."""
        members = self.state.party.members
        able_members = {member.name: member for member in members if member.can_act}
        if role and able_members and (forced := self.forced_outcomes.pop_outcome(f"pick {role}")):
            forced_pick = ForcedPick(role, forced, [member.name for member in members])
            return able_members[forced_pick.select_name(list(able_members))]
        return next(iter(able_members.values()), None)

    def _handle_unattainable(self, forced: ForcedOutcome, expected: str, actual: str) -> None:
        """Fail if the outcome is explicit. If it is a default, run the step unforced."""
        if forced.location:
            raise ExpectationError(forced.location, expected, actual)
        self._execute_step()

    def _log_result(self, kind: str, targets: dict[str, str]) -> None:
        matching_results = [result for result, scene in targets.items() if scene == self.scene.id]
        self.outcome_log += [(kind, result) for result in matching_results[:1]]


def _get_target_scenes(scene_exit: model.CheckExit | model.FightExit) -> dict[str, str]:
    """Map results to scene ids. "raise" is last, so that a shared scene logs the other result."""
    targets = sorted(scene_exit.get_targets(), key=lambda target: target.kind == "raise")
    return {target.kind: target.scene for target in targets}
