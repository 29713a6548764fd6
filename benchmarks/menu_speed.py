"""Times `simulate`, `check` and one turn of play, on a menu of many `once` choices.

    python benchmarks/menu_speed.py [--shapes alike items] [--sizes 500 1000 2000 4000] [--runs N]

Each run takes every choice, so the time for each choice must not grow with the menu. A turn of play
lists the whole menu, so its time for each option must not grow either.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import Scenario
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob

PARTY_ID = "watch-sanity"
TURN_COUNT = 10
# The keys of each choice. PARENT is INDEX // 2, so in the guarded shapes a choice opens two more.
SHAPES = {
    "alike": 'do = [{ set = "asked += 1" }]',
    "items": """if = "has('itemPARENT')"
        do = [{ set = "asked += 1" }, { give = "itemINDEX" }]""",
    "variables": """if = "seenPARENT"
        do = [{ set = "asked += 1" }, { set = "seenINDEX = true" }]""",
    "chosen": """if = "chosen('cPARENT')"
        do = [{ set = "asked += 1" }]""",
    "thresholds": """if = "asked >= PARENT"
        do = [{ set = "asked += 1" }]""",
    "nested": """do = [{ set = "asked += 1" }]
        choice = [{ text = "Press", do = [{ give = "itemINDEX" }] }, { text = "Drop it" }]""",
}


def format_menu_scenario(shape: str, choice_count: int) -> str:
    lines = ["[scenario]", 'title = "A large menu"', "[vars]", "asked = 0"]
    if shape == "variables":
        lines += [f"seen{index} = {str(index == 0).lower()}" for index in range(choice_count + 1)]
    lines += ["[[scene]]", 'id = "menu"', 'do = [{ give = "item0" }]']
    for index in range(1, choice_count + 1):
        lines += ["[[scene.choice]]", f'id = "c{index}"', f'text = "Question {index}"']
        lines += ["once = true", f'reply = "Answer {index}."']
        keys = SHAPES[shape].replace("INDEX", str(index)).replace("PARENT", str(index // 2))
        lines.append(keys.replace("chosen('c0')", "true"))
    lines += ["[[scene.choice]]", 'text = "Leave"', f'if = "asked == {choice_count}"']
    lines += ['goto = "end"', "[[scene]]", 'id = "end"', 'ending = { outcome = "survived" }']
    return "\n".join(lines)


def measure_command(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "lychgate", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def measure_simulation(scenario: Scenario, run_count: int) -> float:
    job = SimulationJob(scenario, load_party(PARTY_ID), runs=run_count)
    start = time.perf_counter()
    result = run_simulation(job)
    seconds = time.perf_counter() - start
    assert result.endings == {"end": 1}, f"not every run ended: {result.stuck}"
    return seconds


def measure_turn(scenario: Scenario) -> float:
    """Return the mean seconds for one turn at the start of a run."""
    session = Session.start_new(scenario, load_party(PARTY_ID), None, seed=1)
    start = time.perf_counter()
    for _ in range(TURN_COUNT):
        assert session.prompt
        session.submit_answer(session.prompt.options[0].key)
    return (time.perf_counter() - start) / TURN_COUNT


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a menu of many `once` choices.")
    parser.add_argument("--shapes", choices=SHAPES, nargs="+", default=list(SHAPES))
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 1_000, 2_000, 4_000])
    parser.add_argument("--runs", type=int, default=1_000)
    args = parser.parse_args()
    print("| Shape | Choices | simulate, s | ms a choice | check, s | Turn of play, ms |")
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "menu.toml"
        for shape, size in product(args.shapes, args.sizes):
            path.write_text(format_menu_scenario(shape, size), encoding="utf-8")
            scenario = load_scenario(path)
            seconds = measure_simulation(scenario, args.runs)
            print(
                f"| {shape} | {size:,} | {seconds:.2f} | {1e3 * seconds / size:.2f} "
                f"| {measure_command('check', str(path)):.2f} "
                f"| {1e3 * measure_turn(scenario):.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
