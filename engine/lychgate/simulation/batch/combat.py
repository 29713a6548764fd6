"""Resolves a `fight` exit for the batch interpreter. Mirrors `runtime/fights.py`."""

import numpy as np

from lychgate.rules.combat.state import MAX_FOES, Fight
from lychgate.scenario.model import FightExit
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.batch.combat_scheduler import COMBAT_RESULTS, BatchCombatScheduler
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.batch.fight_story import (
    FIGHT_HARM_CAUSE,
    BatchScenarioFightStory,
    RunClocks,
)
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.outcome_tables.arrays import Array, group_by_label

_MAX_COMBATANTS_PER_CHUNK = 500_000  # bounds the scheduler's memory


def resolve_fights(
    fight: FightExit, batch: BatchState, run_indexes: Array, run_clocks: RunClocks
) -> list[tuple[str, Array]]:
    """Play and count the fights. Return the runs, grouped by their next scene id or DUE_CLOCK."""
    characters, table_cache = batch.characters, batch.characters.table_cache
    foe_counts = [
        (foe, np.broadcast_to(batch.evaluate_expression(count, run_indexes), len(run_indexes)))
        for foe, count in fight.foes
    ]
    foe_count = sum(int(np.clip(counts.max(), 0, MAX_FOES)) for _, counts in foe_counts)
    chunk_size = _MAX_COMBATANTS_PER_CHUNK // (characters.member_count + foe_count)
    batch.set_harm_source(FIGHT_HARM_CAUSE)
    batch.open_encounter(run_indexes)

    def create_foes(count: int) -> CombatantBatch:
        foe_states = CharacterBatch(table_cache.foe_table_cache, count, batch.random)
        return CombatantBatch(foe_states, batch.random)

    story = None
    if fight.action_menu or fight.until is not None or any(foe.weakness for foe, _ in fight.foes):
        story = BatchScenarioFightStory(fight, batch, run_indexes, foe_counts, run_clocks)
    results = []
    for start in range(0, len(run_indexes), chunk_size):
        chunk = slice(start, start + chunk_size)
        scheduler = BatchCombatScheduler(
            table_cache,
            CombatantBatch(characters, batch.random),
            create_foes,
            run_indexes[chunk],
            Fight(tuple(foe for foe, _ in fight.foes), fight.strikes, fight.rounds),
            story,
        )
        if story:
            story.roster = scheduler.roster
        horrors = (scheduler.roster.rules.get_sight_horror(foe) for foe, _ in fight.foes)
        horror_names = [horror.name for horror in horrors if horror]
        batch.set_harm_source(" and ".join(horror_names) or FIGHT_HARM_CAUSE)
        scheduler.start_combat([(foe, counts[chunk]) for foe, counts in foe_counts], fight.surprise)
        batch.set_harm_source(FIGHT_HARM_CAUSE)
        results.append(scheduler.play_rounds())
        for round_count, count in enumerate(np.bincount(scheduler.round_counts).tolist()):
            if count:
                batch.counters.fight_rounds[batch.scene, round_count] += count
    targets: dict[str, str] = {target.kind: target.scene for target in fight.get_targets()}
    groups = list(story.departures) if story else []
    for index, group in group_by_label(run_indexes, np.concatenate(results), len(COMBAT_RESULTS)):
        result = COMBAT_RESULTS[index]
        batch.counters.fights[batch.scene, result] += len(group)
        batch.lost_fight[group] |= result == "lost"
        if result != "left":
            groups.append((targets[result], group))
    return groups
