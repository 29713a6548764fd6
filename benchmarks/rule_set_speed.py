"""Times `odds` and `simulate` under each rule set, as a ratio to `dread`.

    python benchmarks/rule_set_speed.py [--repeats 3]

The rule sets run by turns, as whole processes with bytecode cached. The figure is the lowest CPU
time. The exit status is 1 if a ratio is above the limit.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from check_speed import LYCHGATE
from release_comparison import measure_cpu_seconds
from story import write_story

from lychgate import resources
from lychgate.rule_sets.registry import RULE_SETS

BASELINE_RULES = "dread"
MAX_RATIO = 1.5


def build_cases(rules: str, story_path: Path) -> dict[str, list[str]]:
    """Return the arguments of each case under `rules`, by its label."""
    odds = ["odds", f"watch-{rules}"]
    simulate = ["simulate", "--rules", rules, "--seed", "1", "--jobs", "1"]
    bundled_id = resources.DEFAULT_SCENARIO_ID
    return {
        "odds, 3 horrors": [*odds, "terror:2", "nausea:3", "terror:4"],
        "odds, a fight": [*odds, "terror:3", "--foe", "ghoul:3", "--seed", "1"],
        "simulate, 300 scenes": [*simulate, str(story_path), "--runs=100000", "--policy=random"],
        f"simulate, {bundled_id}": [*simulate, bundled_id, "--runs=2000"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    highest_ratio = 0.0
    with tempfile.TemporaryDirectory() as directory:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(directory, "bytecode"))
        os.environ["LYCHGATE_SAVES"] = str(Path(directory, "saves"))
        story_path, _ = write_story(Path(directory))
        cases_by_rules = {rules: build_cases(rules, story_path) for rules in RULE_SETS}
        print(f"| Command | {' | '.join(RULE_SETS)} |\n|{' --- |' * (1 + len(RULE_SETS))}")
        for label in cases_by_rules[BASELINE_RULES]:
            commands = [[str(LYCHGATE), *cases[label]] for cases in cases_by_rules.values()]
            # The extra turn fills the bytecode cache.
            turns = [list(map(measure_cpu_seconds, commands)) for _ in range(args.repeats + 1)]
            durations = dict(zip(RULE_SETS, map(min, zip(*turns, strict=True)), strict=True))
            ratios = {rules: durations[rules] / durations[BASELINE_RULES] for rules in durations}
            cells = (f"{durations[rules]:.2f} s, {ratios[rules]:.2f}×" for rules in durations)
            print(f"| {label} | {' | '.join(cells)} |", flush=True)
            highest_ratio = max(highest_ratio, *ratios.values())
    if highest_ratio > MAX_RATIO:
        sys.exit(f"The highest ratio is {highest_ratio:.2f}, and the limit is {MAX_RATIO}.")


if __name__ == "__main__":
    main()
