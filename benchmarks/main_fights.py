"""Prints win rates and median lengths of the bundled stories' main fights, in Markdown.

The fights are declared in tests/data/main_fights.toml, which the balance test also reads.

uv run python benchmarks/main_fights.py [--only STORY] [--runs N]
"""

import sys
from argparse import ArgumentParser
from pathlib import Path

from lychgate import resources
from lychgate.rule_sets.registry import RULE_SETS

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.main_fights import MainFight, load_main_fights, measure_fight

HEADERS = (
    "Fight",
    "Wins, unprepared",
    "Wins, prepared",
    "Median rounds, unprepared",
    "Median rounds, prepared",
    "Wins alone, unprepared",
    "Wins alone, prepared",
)


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_fight_row(fight: MainFight, rules: str, run_count: int) -> None:
    states = (fight.unprepared, fight.prepared)
    party_results, solo_results = (
        [measure_fight(fight, state, rules, run_count, party_id) for state in states]
        for party_id in ("", f"investigator-{rules}")
    )
    print_row(
        fight.label,
        *(f"{result.win_rate:.0%}" for result in party_results),
        *(result.median_round_count for result in party_results),
        *(f"{result.win_rate:.0%}" for result in solo_results),
    )


def main() -> None:
    parser = ArgumentParser(description="Measure the bundled stories' main fights.")
    parser.add_argument("--only", metavar="STORY", choices=resources.list_scenario_ids())
    parser.add_argument("--runs", metavar="N", type=int, default=2000, help="default: 2000")
    args = parser.parse_args()
    fights = [fight for fight in load_main_fights() if args.only in (None, fight.story)]
    for rules in RULE_SETS:
        print(f"\nUnder `{rules}`:\n")
        print_row(*HEADERS)
        print_row(*["---"] * len(HEADERS))
        for fight in fights:
            print_fight_row(fight, rules, args.runs)


if __name__ == "__main__":
    main()
