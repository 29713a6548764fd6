"""Times `simulate`, `odds` and `check` beside another installation, such as the last release.

    python benchmarks/release_comparison.py BASELINE_LYCHGATE [--repeats 7]

The two run by turns, as whole processes with bytecode cached. The figure is the lowest CPU time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from check_speed import LYCHGATE
from story import write_story


def measure_cpu_seconds(command: list[str]) -> float:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Command failed with wait status {status}: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime


def build_cases(directory: Path) -> dict[str, list[str]]:
    """Return the arguments of each case, by its label."""
    stories = {}
    for scene_count in (300, 1_250, 10_000):
        (story_directory := directory / str(scene_count)).mkdir()
        stories[scene_count] = str(write_story(story_directory, scene_count, 1)[0])
    cases = {f"check, {count:,} scenes": ["check", path] for count, path in stories.items()}
    for rules in ("sanity", "dread"):
        options = ["--rules", rules, "--runs", "100000", "--policy", "random", "--jobs", "1"]
        cases[f"simulate, 300 scenes, {rules}"] = ["simulate", stories[300], *options]
        cases[f"odds, 3 horrors, {rules}"] = [
            *("odds", f"watch-{rules}"),
            *("terror:2", "nausea:3", "terror:4"),
        ]
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="the lychgate executable to compare with")
    parser.add_argument("--repeats", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(directory, "bytecode"))
        os.environ["LYCHGATE_SAVES"] = str(Path(directory, "saves"))
        print("| Command | Baseline | This | Ratio |\n| --- | --- | --- | --- |")
        for label, arguments in build_cases(Path(directory)).items():
            commands = [[args.baseline, *arguments], [str(LYCHGATE), *arguments]]
            turns = [list(map(measure_cpu_seconds, commands)) for _ in range(args.repeats + 1)]
            baseline, current = map(min, zip(*turns, strict=True))
            print(f"| {label} | {baseline:.2f} s | {current:.2f} s | {current / baseline:.2f} |")


if __name__ == "__main__":
    main()
