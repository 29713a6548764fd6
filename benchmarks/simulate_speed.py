"""Times `lychgate simulate`, as a whole process, beside inkcpp on the same story.

    npm install --prefix benchmarks
    python benchmarks/simulate_speed.py [--repeats 5] [--extended]

uv fetches inkcpp-py into an environment of its own. This runs on Linux and macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from check_speed import INKJS, LYCHGATE, measure_process
from story import format_toml, generate_story, write_story

from lychgate import resources

PEER_SCRIPT = Path(__file__).with_name("inkcpp_peer.py")
PEER_RUN_COUNT = 5_000
RULES = ("sanity", "dread")


class Workload(NamedTuple):
    name: str
    scenario: str | Path
    rules: str
    run_count: int
    target: str = ""
    is_single_core: bool = True


def enable_bytecode_cache(directory: str) -> None:
    """Let the processes that we time cache their bytecode, as an installed program does."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(Path(directory) / "bytecode")
    measure_process(LYCHGATE, "simulate", resources.DEFAULT_SCENARIO_ID, "--runs", "10")


def measure_inkcpp_rate(compiled: Path) -> float:
    command = [
        "uv",
        "run",
        "--quiet",
        "--python",
        sys.executable,
        PEER_SCRIPT,
        compiled,
        str(PEER_RUN_COUNT),
    ]
    return float(subprocess.check_output(command).split()[0])


def measure_workload(workload: Workload, compiled: Path, repeats: int) -> str:
    command = [LYCHGATE, "simulate", workload.scenario, "--rules", workload.rules]
    command += ["--policy", "random"]  # as the peer plays
    command += ["--runs", str(workload.run_count)]
    if workload.is_single_core:
        command += ["--jobs", "1"]
    if "×" in workload.target:
        # Interleaved, so that system load affects both.
        samples = [
            (measure_process(*command), measure_inkcpp_rate(compiled)) for _ in range(repeats)
        ]
        seconds, megabytes = min(cost for cost, _ in samples)
        ratios = sorted(workload.run_count / cost.seconds / peer for cost, peer in samples)
        speedup = f"{median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        peer = f"{median(peer for _, peer in samples):,.0f}"
    else:
        (seconds, megabytes), speedup, peer = measure_process(*command), "", ""
    cores = 1 if workload.is_single_core else "all"
    return (
        f"| {workload.name} | {workload.rules} | {workload.run_count:,} | {cores} "
        f"| {seconds:.2f} | {megabytes:.0f} | {peer} | {speedup} | {workload.target} |"
    )


def add_loops(text: str) -> str:
    """Add a choice that goes back ten scenes to every fifth scene."""
    for index in range(10, 295, 5):
        back_choice = f'[[scene.choice]]\ntext = "Go back"\ngoto = "s{index - 10}"\n\n'
        start = text.index(f'id = "s{index}"')
        first = text.index("[[scene.choice]]", start)
        text = text[:first] + back_choice + text[first:]
    return text


def add_roles(text: str) -> str:
    """Target each horror at one picked member, and add a conditional calm step for the leader."""
    pick = '{ pick = "mark", except = "leader", prefer = "not mark.failed" }'
    calm = '{ calm = 1, who = "leader", if = "mark.failed" }'
    return text.replace("do = [{ horror", f'do = [{pick}, {calm}, {{ who = "mark", horror')


def add_tests(text: str) -> str:
    """Replace every third goto with a test, alternating `who` between "party" and "each"."""
    lines = text.splitlines()
    goto_indexes = [
        line_index for line_index, line in enumerate(lines) if line.startswith("goto = ")
    ]
    for index, line_index in enumerate(goto_indexes[:-3:3]):
        success, failure = (
            lines[goto_index].removeprefix("goto = ")
            for goto_index in (line_index, goto_indexes[3 * index + 1])
        )
        roll = f'trait = "wits", who = "{("party", "each")[index % 2]}"'
        lines[line_index] = f"test = {{ {roll}, success = {success}, failure = {failure} }}"
    return "\n".join(lines)


def iter_workloads(directory: Path, story: Path, extended: bool) -> Iterator[Workload]:
    yield Workload("300 scenes", story, "sanity", 300_000, "50×")
    yield Workload("300 scenes", story, "dread", 300_000, "20×")
    for name in resources.list_scenario_ids():
        yield from (
            Workload(name, name, rules, 20_000, "0.5×", is_single_core=False) for rules in RULES
        )
    yield from (Workload("300 scenes", story, rules, 1_000_000, "300 MB") for rules in RULES)
    yield Workload("300 scenes", story, "dread", 2_000_000, "flat")
    yield from (Workload("300 scenes", story, rules, 1_000) for rules in RULES)
    transforms = {"loops": add_loops, "roles": add_roles, "tests": add_tests}
    # The transforms edit the text of the basic story.
    for variant, transform in () if extended else transforms.items():
        path = directory / f"with_{variant}.toml"
        path.write_text(transform(story.read_text(encoding="utf-8")), encoding="utf-8")
        name = f"300 scenes with {variant}"
        yield from (Workload(name, path, rules, 50_000) for rules in RULES)
    large_story = directory / "huge.toml"
    large_story.write_text(format_toml(generate_story(10_000, extended=extended)), encoding="utf-8")
    yield from (Workload("10,000 scenes", large_story, rules, 10_000) for rules in RULES)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `lychgate simulate` beside inkcpp.")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs of each tool")
    parser.add_argument("--only", default="", help="only the rows whose name contains this")
    parser.add_argument("--extended", action="store_true", help="as for story.py")
    args = parser.parse_args()
    if not INKJS.is_file():
        sys.exit("Run `npm install --prefix benchmarks` first.")
    with tempfile.TemporaryDirectory() as directory:
        enable_bytecode_cache(directory)
        story, ink = write_story(Path(directory), extended=args.extended)
        compiled = ink.with_suffix(".json")
        measure_process("node", INKJS, "-o", compiled, ink)
        print("| Scenario | Rules | Runs | Cores | Seconds | MB | inkcpp a second | × | Target |")
        print("| --- " * 9 + "|")
        for workload in iter_workloads(Path(directory), story, args.extended):
            if args.only in workload.name:
                print(measure_workload(workload, compiled, args.repeats), flush=True)


if __name__ == "__main__":
    main()
