"""Compares the advised orders with everyone always attacking, in fights to the end."""

import numpy as np

from lychgate.campaign.party_lookup import load_party
from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat.state import Fight
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe
from lychgate.scenario.loader import load_bestiary
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.batch.combat_scheduler import COMBAT_RESULTS, BatchCombatScheduler
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.outcome_tables.table import OutcomeTableCache

FIGHT_COUNT = 10_000
FOE_COUNTS = {"cultist": 9, "ghoul": 3, "barrow-wight": 2}


def measure_fights(party: Party, foe: Foe, count: int) -> str:
    """Return the percentage of fights won, and the deaths per fight."""
    table_cache = OutcomeTableCache(party, DecisionPolicy(flee_threshold=2))
    return table_cache.run_with_retry(lambda: run_batch(table_cache, foe, count))


def run_batch(table_cache: OutcomeTableCache, foe: Foe, count: int) -> str:
    random = np.random.default_rng(1)
    members = CharacterBatch(table_cache, FIGHT_COUNT, random)
    scheduler = BatchCombatScheduler(
        table_cache,
        CombatantBatch(members, random),
        lambda size: CombatantBatch(
            CharacterBatch(table_cache.foe_table_cache, size, random), random
        ),
        np.arange(FIGHT_COUNT),
        Fight((foe,)),
    )
    scheduler.start_combat([(foe, np.full(FIGHT_COUNT, count))])
    win_rate = (scheduler.play_rounds() == COMBAT_RESULTS.index("won")).mean()
    return f"{win_rate:.1%} / {members.harm_totals['', '', 'dies'] / FIGHT_COUNT:.2f}"


if __name__ == "__main__":
    print("| Party | Foes | Advised: won / deaths | Always attacking |\n" + "| --- " * 4 + "|")
    for rule_set in RULE_SETS.values():
        party = load_party(f"watch-{rule_set.name}").copy_for_new_run()
        rules_type = type(rule_set.combat_rules)
        actions = rules_type.actions
        for foe_id, count in FOE_COUNTS.items():
            cells = []
            for rules_type.actions in (actions, actions[:1]):
                cells.append(measure_fights(party, load_bestiary()[foe_id], count))
            print(f"| watch-{rule_set.name} | {foe_id}:{count} | {' | '.join(cells)} |", flush=True)
