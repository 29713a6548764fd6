"""Times `lychgate check` beside the inkjs compiler, each as a whole process, on the same story.

    npm install --prefix benchmarks
    python benchmarks/check_speed.py [--repeats 3] [--extended]

Peak memory comes from `os.wait4`, so this runs on Linux and macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

STORY_SCRIPT = Path(__file__).with_name("story.py")
INKJS = Path(__file__).parent / "node_modules" / "inkjs" / "bin" / "inkjs-compiler.js"
LYCHGATE = Path(sys.executable).with_name("lychgate")
TARGET_SPEEDUPS = {1_250: 2, 10_000: 3}  # speedup over inkjs, by scene count


class ProcessCost(NamedTuple):
    seconds: float
    megabytes: float


def measure_process(*command: str | Path) -> ProcessCost:
    """Run `command`, and return its wall-clock time and peak resident memory."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"Command failed with wait status {status}: {' '.join(map(str, command))}")
    return ProcessCost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def compare_with_inkjs(
    directory: Path, scene_count: int, repeats: int, extended: bool = False
) -> tuple[ProcessCost, ProcessCost]:
    """Return each tool's fastest run. Runs are interleaved, so that system load affects both."""
    # Written by another process, since a child's peak memory starts from its parent's.
    command = [sys.executable, STORY_SCRIPT, directory, f"--scenes={scene_count}"]
    command += ["--extended"] if extended else []
    toml, ink = map(Path, subprocess.check_output(command, text=True).splitlines())
    compiled = ink.with_suffix(".json")
    runs = [
        (
            measure_process(LYCHGATE, "check", toml),
            measure_process("node", INKJS, "-o", compiled, ink),
        )
        for _ in range(repeats)
    ]
    if not compiled.is_file():
        sys.exit("inkjs did not compile the story.")
    return min(lychgate_cost for lychgate_cost, _ in runs), min(peer_cost for _, peer_cost in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `lychgate check` beside inkjs.")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--extended", action="store_true", help="as for story.py")
    args = parser.parse_args()
    if not INKJS.is_file():
        sys.exit("Run `npm install --prefix benchmarks` first.")
    print("| Scenes | lychgate check | inkjs | Times as fast | Target |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as directory:
        for scene_count, target in TARGET_SPEEDUPS.items():
            lychgate_cost, peer_cost = compare_with_inkjs(
                Path(directory), scene_count, args.repeats, args.extended
            )
            costs = " | ".join(
                f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"
                for cost in (lychgate_cost, peer_cost)
            )
            speedup = peer_cost.seconds / lychgate_cost.seconds
            print(f"| {scene_count:,} | {costs} | {speedup:.1f} | {target} |")


if __name__ == "__main__":
    main()
