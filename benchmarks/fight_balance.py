"""Prints win and death rates for each bestiary foe against the bundled parties, in Markdown.

The foe count is 1 for a Wild Card under dread, and otherwise half the party size plus 1.

uv run python benchmarks/fight_balance.py [FOE_ID...]
"""

import sys

from lychgate.campaign.party_lookup import load_party
from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.types import Foe, get_rule_set_stats
from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import Constant
from lychgate.scenario.loader import load_bestiary
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob
from lychgate.simulation.risks import DIES

FIGHT_COUNT = 1000
# (heading, party id prefix, whether the party carries the foe's first weakness)
COLUMNS = (
    ("The watch", "watch", False),
    ("The watch, with its weakness", "watch", True),
    ("The veterans", "veterans", False),
    ("The investigator", "investigator", False),
)


def measure_fight_rates(party: Party, foe: Foe, item_ids: tuple[str, ...]) -> str:
    """Return the percentages of fights won and of fights with a death, as a table cell."""
    count = 1 if get_rule_set_stats(foe, "dread").wild_card else len(party.members) // 2 + 1
    scenes = [
        model.Scene(
            "fight",
            steps=tuple(map(model.GiveStep, item_ids)),
            exit=model.FightExit(((foe, Constant(count)),), "won", "lost", "lost"),
        ),
        model.Scene("won", exit=model.Ending("victory")),
        model.Scene("lost", exit=model.Ending("defeat")),
    ]
    scenario = model.Scenario("fight", "", "", "fight", {scene.id: scene for scene in scenes})
    result = run_simulation(SimulationJob(scenario, party, runs=FIGHT_COUNT))
    death_rate = 1 - result.risks.affected_count_distributions[DIES][0]
    return f"{100 * result.outcomes['victory']:.0f} / {100 * death_rate:.0f}"


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_rule_set_table(rules: str, foes: list[Foe]) -> None:
    print(f"\n### Results under `{rules}`\n")
    print_row("Foe", "Threat", *(heading for heading, _, _ in COLUMNS))
    print_row(*["---"] * (2 + len(COLUMNS)))
    for foe in foes:
        cells = (
            measure_fight_rates(load_party(f"{prefix}-{rules}"), foe, foe.weakness[:has_weakness])
            if foe.weakness or not has_weakness
            else ""
            for _, prefix, has_weakness in COLUMNS
        )
        print_row(f"`{foe.id}`", foe.threat, *cells)


if __name__ == "__main__":
    bestiary = load_bestiary()
    selected_foes = [bestiary[foe_id] for foe_id in sys.argv[1:] or bestiary]
    for rule_set_id in RULE_SETS:
        print_rule_set_table(
            rule_set_id, sorted(selected_foes, key=lambda foe: (foe.threat, foe.id))
        )
