"""Measure the app's CPU time, as a real process on a pseudo-terminal. Linux only.

Reports the first frame, a choice after a short and a long transcript, and opening each screen.
Usage: python benchmarks/app_speed.py [--baseline OTHER_LYCHGATE_EXECUTABLE] [--screens]
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.dice.random_source import SeededRandomSource
from lychgate.party.generation import generate_recruit
from lychgate.party.model import Party
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.loader import load_scenario

START_COUNT, CHOICE_COUNT, VISIT_COUNT = 9, 40, 5
IDLE_SECONDS, TIMEOUT_SECONDS = 0.08, 30
EXECUTABLE = str(Path(sys.executable).with_name("lychgate"))
PARAGRAPH = "The lamp goes down another step, and the dark makes room for it. " * 4
LOOPING_SCENARIO = f"""
[scenario]
title = "The stair"
[[scene]]
id = "stair"
text = "{PARAGRAPH}\\n\\n{PARAGRAPH}\\n\\n{PARAGRAPH}\\n\\nStep {{visits('stair')}}."
[[scene.choice]]
text = "Go down"
test = {{ trait = "agility", success = "stair", failure = "stair" }}
"""


class Terminal:
    def __init__(self, descriptor: int, process_id: int) -> None:
        self._descriptor, self._process_id = descriptor, process_id

    def get_cpu_milliseconds(self) -> float:
        """Return the CPU time of the app's main thread."""
        return int(Path(f"/proc/{self._process_id}/schedstat").read_text().split()[0]) / 1e6

    def wait_for_text(self, text: str) -> None:
        output = b""
        while text.encode() not in output:
            if not select.select([self._descriptor], [], [], TIMEOUT_SECONDS)[0]:
                raise TimeoutError(f"text={text!r} not shown within {TIMEOUT_SECONDS} s")
            output += os.read(self._descriptor, 1 << 16)

    def drain_output(self, idle_seconds: float = IDLE_SECONDS) -> None:
        while select.select([self._descriptor], [], [], idle_seconds)[0]:
            os.read(self._descriptor, 1 << 16)

    def press_key(self, key: str, expected_text: str = "\x1b") -> float:
        """Return the CPU milliseconds used until the app's output stops."""
        start = self.get_cpu_milliseconds()
        os.write(self._descriptor, key.encode())
        self.wait_for_text(expected_text)
        self.drain_output()
        return self.get_cpu_milliseconds() - start


@contextmanager
def run_in_terminal(command: list[str], size: tuple[int, int] = (140, 45)) -> Iterator[Terminal]:
    controller, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
    environment = {"TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])}
    process = subprocess.Popen(
        command, stdin=device, stdout=device, stderr=device, env=os.environ | environment
    )
    try:
        yield Terminal(controller, process.pid)
    finally:
        process.kill()
        process.wait()
        os.close(controller)
        os.close(device)


def measure_first_frame(executable: str) -> float:
    with run_in_terminal([executable], (80, 24)) as terminal:
        terminal.wait_for_text("Quit")
        return terminal.get_cpu_milliseconds()


def build_party(count: int) -> Party:
    party = load_party("watch-dread")
    while len(party.members) < count:
        names = [member.name for member in party.members]
        party.members.append(
            generate_recruit(party.rule_set, SeededRandomSource(str(len(names))), names)
        )
    return party


def print_medians(label: str, rounds: list[list[float]]) -> None:
    """Each round holds this install's time, and then the baseline's if there is one."""
    current, *baseline = map(median, zip(*rounds, strict=True))
    comparison = (
        f"; baseline {baseline[0]:.1f} ms; {current / baseline[0]:.2f}x" if baseline else ""
    )
    print(f"{label}: {current:.1f} ms{comparison}", flush=True)


def time_choices(
    executables: list[str], story: Path, prior_count: int, size: tuple[int, int]
) -> None:
    """Time choices in a save that already has `prior_count` of them, alternating the installs."""
    names = [f"stair-{prior_count}-{size[0]}-{index}" for index in range(len(executables))]
    with ExitStack() as stack:
        terminals = []
        for executable, name in zip(executables, names, strict=True):
            command = [executable, "play", "--save", name]
            options = ["--plain", "--rules", "dread", "--bennies", "never", "--seed", "1"]
            subprocess.run(
                [*command, str(story), *options],
                input=b"1\n" * prior_count,
                capture_output=True,
                check=True,
            )
            terminals.append(stack.enter_context(run_in_terminal(command, size)))
            terminals[-1].wait_for_text("leave")
            terminals[-1].drain_output(0.5)
        rounds = [[terminal.press_key("1") for terminal in terminals] for _ in range(CHOICE_COUNT)]
        for terminal in terminals:
            terminal.drain_output(0.5)
    saved_count = SaveStore(names[0]).read().get_state().run.choices_made
    if saved_count != prior_count + CHOICE_COUNT:
        raise AssertionError(f"saved_count={saved_count}, expected {prior_count + CHOICE_COUNT}")
    print_medians(f"A choice at {size[0]}x{size[1]}, after {prior_count:,} choices", rounds)


def start_bundled_games(stack: ExitStack, executables: list[str]) -> list[Terminal]:
    terminals = []
    for executable in executables:
        command = [executable, "play", "ghoul-vigil", "--seed", "3"]
        terminals.append(stack.enter_context(run_in_terminal(command)))
        terminals[-1].wait_for_text("leave")
        terminals[-1].drain_output(0.5)
    return terminals


def time_bundled_choices(executables: list[str]) -> None:
    """Alternate choices and undos in a story whose menu changes height, which needs a layout."""
    with ExitStack() as stack:
        terminals = start_bundled_games(stack, executables)
        rounds = [[terminal.press_key(key) for terminal in terminals] for key in "1111uuuu" * 5]
    print_medians("A choice or an undo in The Ghoul Vigil at 140x45", rounds)


def time_party_screen(executables: list[str]) -> None:
    with ExitStack() as stack:
        terminals = start_bundled_games(stack, executables)
        rounds = [[terminal.press_key(key) for terminal in terminals] for key in "pq" * 20]
    print_medians("Opening the party screen at 140x45", rounds[::2])
    print_medians("Closing the party screen at 140x45", rounds[1::2])


def make_long_campaign() -> None:
    scenario = load_scenario("ghoul-vigil")
    for number in range(199):
        Session.start_new(
            scenario, build_party(12), SaveStore.create_new(f"save-{number}"), seed=number
        ).close()
    session = Session.start_new(
        scenario, build_party(12), SaveStore.create_new("long"), seed=1, autoplay=Autoplay()
    )
    for night in range(2, 101):
        session.begin_downtime()
        if night == 100:
            session.game.autoplay = None
        session.begin_run(scenario)
    session.close()


def time_screens() -> None:
    make_long_campaign()
    print("Opening each screen, with 12 members, 200 saves and a 100-run campaign:")
    title = [("n", "NEW GAME"), ("s", "SAVES"), ("p", "PARTIES"), ("h", "HELP"), ("c", "leave")]
    game = [("p", "stand"), ("j", "JOURNAL"), ("o", "OPTIONS"), ("?", "HELP")]
    with run_in_terminal([EXECUTABLE]) as terminal:
        terminal.wait_for_text("Last seen")
        terminal.drain_output(0.5)
        for origin, screens in (("title", title), ("game", game)):
            for key, expected_text in screens:
                times = []
                for _ in range(VISIT_COUNT):
                    times.append(terminal.press_key(key, expected_text))
                    terminal.press_key("q")
                    terminal.drain_output(0.4)
                print(f"  {origin}, {key}: first {times[0]:.0f} ms, median {median(times):.0f} ms")
            if origin == "title":
                terminal.press_key("c", "leave")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", help="the lychgate executable of an install to compare with")
    parser.add_argument("--screens", action="store_true", help="also time opening each screen")
    arguments = parser.parse_args()
    executables = [EXECUTABLE, *filter(None, [arguments.baseline])]
    with tempfile.TemporaryDirectory() as directory:
        story = Path(directory, "stair.toml")
        story.write_text(LOOPING_SCENARIO, encoding="utf-8")
        os.environ["LYCHGATE_SAVES"] = str(Path(directory, "few"))
        rounds = [list(map(measure_first_frame, executables)) for _ in range(START_COUNT)]
        print_medians("First frame", rounds)
        time_bundled_choices(executables)
        time_party_screen(executables)
        for size, prior_count in (((80, 24), 0), ((140, 45), 0), ((140, 45), 1250)):
            time_choices(executables, story, prior_count, size)
        if arguments.screens:
            os.environ["LYCHGATE_SAVES"] = str(Path(directory, "many"))
            time_screens()


if __name__ == "__main__":
    main()
