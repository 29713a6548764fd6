"""Compares `lychgate simulate CAMPAIGN` with simulating its nights and finale one by one.

    python benchmarks/campaign_speed.py [CAMPAIGN] [--runs 10000 100000] [--rules sanity dread]

Each figure is the CPU time of whole processes with `--jobs 1`. This runs on Linux and macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile

from check_speed import LYCHGATE, ProcessCost
from simulate_speed import RULES, enable_bytecode_cache

from lychgate.scenario.campaign_loader import load_campaign

MAX_RATIO = 2


def measure_simulation(source: str, rules: str, run_count: int) -> ProcessCost:
    command = [str(LYCHGATE), "simulate", source, "--json", "--jobs", "1"]
    command += ["--rules", rules, "--runs", str(run_count)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Command failed with wait status {status}: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return ProcessCost(usage.ru_utime + usage.ru_stime, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("campaign", nargs="?", default="the-wake")
    parser.add_argument("--runs", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--rules", nargs="+", default=RULES)
    args = parser.parse_args()
    campaign = load_campaign(args.campaign)
    stories = [part.source for kind, part in campaign.list_parts() if kind in ("night", "finale")]
    print(f"| Rules | Runs | Campaign, s | MB | {len(stories)} stories, s | Ratio | Target |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | --- |")
    with tempfile.TemporaryDirectory() as directory:
        enable_bytecode_cache(directory)
        for run_count in args.runs:
            for rules in args.rules:
                seconds, megabytes = measure_simulation(campaign.source, rules, run_count)
                alone = sum(
                    measure_simulation(story, rules, run_count).seconds for story in stories
                )
                print(
                    f"| {rules} | {run_count:,} | {seconds:.1f} | {megabytes:.0f} | {alone:.1f} "
                    f"| {seconds / alone:.2f} | at most {MAX_RATIO} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
