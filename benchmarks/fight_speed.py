"""Compares the CPU time and peak memory of simulated fights with those of another checkout.

The baseline needs a `.venv`. Both sides play the baseline's own Ghoul Vigil. A cached baseline
time is valid only for the machine and the load under which it was measured.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_VETERAN_FIELDS = {
    "dread": 'skills = { fighting = "d10" }\nvigor = "d8"\nstrength = "d8"\narmor = 2\n',
    "sanity": "level = 6\n",
}


def measure_command(command: list[str], saves_directory: str) -> tuple[float, float]:
    """Return the CPU time in seconds, and the peak resident memory in MB (as Linux reports it)."""
    # Both sides cache bytecode, as an installed program does.
    environment = os.environ | {
        "LYCHGATE_SAVES": saves_directory,
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(Path(saves_directory, "bytecode")),
    }
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"command failed with status={status}: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def write_party(directory: Path, rules: str, member_count: int, fields: str = "") -> str:
    """Write a party whose members all have the TOML `fields`, and return its path."""
    path = directory / f"{rules}-{member_count}.party.toml"
    members = "".join(f'[[member]]\nname = "M{index}"\n{fields}' for index in range(member_count))
    path.write_text(f'name = "Benchmark"\nrules = "{rules}"\n{members}', encoding="utf-8")
    return str(path)


def list_cases(baseline: Path, directory: Path) -> list[tuple[str, list[str], bool]]:
    """Return (name, arguments, whether to run the baseline too)."""
    cases = []
    for rules, veteran_fields in _VETERAN_FIELDS.items():
        vigil = ["simulate", str(baseline / "scenarios" / "ghoul-vigil"), "--rules", rules]
        vigil += ["--policy", "random", "--jobs", "1", "--runs"]
        cases += [(f"vigil {rules}", [*vigil, "100000"], True)]
        cases += [(f"million {rules}", [*vigil, "1000000"], False)]
        for name, party, foes in (
            ("ghouls", f"watch-{rules}", ["ghoul:5"]),
            ("crowd", write_party(directory, rules, 12), ["cultist:50"]),
            ("mixed", f"watch-{rules}", ["cultist:3", "ghoul:2", "barrow-wight:1"]),
            ("veterans", write_party(directory, rules, 5, veteran_fields), ["barrow-wight:3"]),
            ("solo", write_party(directory, rules, 1), ["ghoul:1"]),
        ):
            cases += [
                (f"odds {name} {rules}", ["odds", party, *(f"--foe={f}" for f in foes)], True)
            ]
    return cases


def main(baseline: Path, case_word: str, cache_path: Path | None) -> None:
    has_cache = cache_path and cache_path.exists()
    baseline_times = json.loads(cache_path.read_bytes()) if cache_path and has_cache else {}
    executable = str(Path(sys.executable).with_name("lychgate"))
    baseline_executable = str(baseline / ".venv" / "bin" / "lychgate")
    with tempfile.TemporaryDirectory() as directory:
        for program in (executable, baseline_executable):  # compiles the bytecode
            measure_command([program, "simulate", "ghoul-vigil", "--runs", "10"], directory)
        for name, arguments, has_baseline in list_cases(baseline, Path(directory)):
            if case_word not in name:
                continue
            seconds, megabytes = measure_command([executable, *arguments], directory)
            line = f"{name:21} {seconds:6.2f} s {megabytes:4.0f} MB"
            if has_baseline:
                line += "   cached  " if name in baseline_times else "   baseline"
                if name not in baseline_times:
                    command = [baseline_executable, *arguments]
                    baseline_times[name], _ = measure_command(command, directory)
                    if cache_path:
                        cache_path.write_text(json.dumps(baseline_times), encoding="utf-8")
                line += f" {baseline_times[name]:6.2f} s   {baseline_times[name] / seconds:.1f}x"
            print(line, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the directory of the other checkout")
    parser.add_argument("case_word", nargs="?", default="", help="run only cases that contain it")
    parser.add_argument("--cache", type=Path, help="a JSON file that stores the baseline's times")
    options = parser.parse_args()
    main(options.baseline, options.case_word, options.cache)
