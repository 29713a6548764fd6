"""Runs a `FightExit` for the scalar interpreter: one call starts it, and each later call plays
a round. `simulation/batch/combat.py` is the batch counterpart.
"""

from zlib import crc32

from lychgate.rules.combat.state import CombatResult, Fight
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.fight_story import ScenarioFightStory
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state_machine import SceneMachine
from lychgate.scenario.model import FightExit, Scenario
from lychgate.text_format import format_count


def advance_fight(
    fight: FightExit, scenario: Scenario, machine: SceneMachine, evaluator: ExpressionEvaluator
) -> CombatResult:
    """Return the result of the fight, or "" while it continues."""
    run, party, context = evaluator.run, evaluator.party, evaluator.context
    is_starting = run.combat is None
    combat = run.combat = run.combat or party.rule_set.combat_state_type()
    # An edit may have reduced `rounds` to a round that is already over.
    goal_round = fight.rounds and max(fight.rounds, combat.round + 1)
    parameters = Fight(tuple(foe for foe, _ in fight.foes), fight.strikes, goal_round)
    story = ScenarioFightStory(fight, scenario, machine, evaluator)
    action_keys = "\n".join(action.key for action in scenario.list_fight_actions(fight))
    context.fight_action_digest = action_keys and f" {crc32(action_keys.encode()):08x}"
    context.locked_fight_actions = ()
    scheduler = party.rule_set.create_combat_scheduler(
        context, combat, party.members, parameters, story
    )
    if is_starting:
        foe_counts = [(foe, int(evaluator.evaluate_expression(count))) for foe, count in fight.foes]
        scheduler.start_combat(foe_counts, fight.surprise)
        if fight.rounds:
            goal = f"Hold out for {format_count(fight.rounds, 'round')}, and the fight is won."
            context.journal.append(JournalEntry("check", goal, topic="round"))
        return ""
    if forced_result := context.forced_combat_result:
        context.emit_event(forced_result)
        return forced_result
    if context.forced_fight_action:
        if story.run_action(*context.forced_fight_action, scheduler.apply_foe_effect):
            return "left"
        is_won = all(foe_state.is_defeated for foe_state in combat.foes)
        return "won" if is_won or story.end_round(scheduler.apply_foe_effect) else ""
    return scheduler.play_round()
