# /// script
# requires-python = ">=3.11"
# dependencies = ["inkcpp-py"]
# ///
"""Runs a compiled ink story with random choices on inkcpp, for simulate_speed.py.

Prints runs per second and mean choices per run. Loading is not timed.
"""

import random
import sys
import time
from pathlib import Path

import inkcpp_py


def main() -> None:
    compiled, run_count = Path(sys.argv[1]), int(sys.argv[2])
    binary = compiled.with_suffix(".bin")
    inkcpp_py.compile_json(str(compiled), str(binary))
    story = inkcpp_py.Story.from_file(str(binary))
    draw_fraction, choice_count = random.Random(1).random, 0
    start = time.perf_counter()
    for _ in range(run_count):
        runner = story.new_runner()
        runner.getall()
        while count := runner.num_choices():
            runner.choose(int(draw_fraction() * count))
            runner.getall()
            choice_count += 1
    print(run_count / (time.perf_counter() - start), choice_count / run_count)


if __name__ == "__main__":
    main()
