# /// script
# requires-python = ">=3.12"
# dependencies = ["icepool", "lychgate"]
#
# [tool.uv.sources]
# lychgate = { path = "..", editable = true }
# ///
"""Times exact odds beside icepool in one process, and `lychgate odds` beside importing NumPy.

    uv run --python 3.12 benchmarks/odds_speed.py

The icepool models are written for this comparison alone, for one plain member who spends no
bennies. Each answer is checked against ours before its time is shown.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import icepool
from check_speed import LYCHGATE, measure_process
from icepool import Die, d
from simulate_speed import enable_bytecode_cache

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.enumeration import get_distribution
from lychgate.gm_tools.encounter import Encounter, HorrorSpec
from lychgate.gm_tools.encounter_odds import compute_odds
from lychgate.rules.types import FEARS
from lychgate.runtime.autoplay import Autoplay

SANITY = 3  # low enough for deep shock to be in play
MAX_REPEATS, MAX_SECONDS = 40, 5
SINGLE_MEMBER = {"sanity": f'{{ name = "A", wisdom = {SANITY} }}', "dread": '{ name = "A" }'}
SIX_MEMBERS = {
    "sanity": """
        { name = "A", wisdom = 13 }, { name = "B", wisdom = 9 }, { name = "C", wisdom = 3 },
        { name = "D", wisdom = 8, retainer = true }, { name = "E", wisdom = 15, class = "mage" },
        { name = "F", wisdom = 11, class = "cleric" }""",
    "dread": """
        { name = "A" }, { name = "B", spirit = "d8", edges = ["brave"] },
        { name = "C", spirit = "d4", hindrances = ["yellow"] }, { name = "D", retainer = true },
        { name = "E", spirit = "d10", vigor = "d8", hindrances = ["arrogant"] },
        { name = "F", spirit = "d8", wounds = 1 }""",
}


def build_horror_specs(count: int) -> tuple[HorrorSpec, ...]:
    return tuple(islice(map(HorrorSpec, cycle(FEARS), cycle(range(1, 6))), count))


def get_harm_probabilities(final: Die, *harms: str) -> dict[str, float]:
    """Return the probability of each harm. The last items of each state are the harm flags."""
    marginals = (final.marginals[index] for index in range(-len(harms), 0))
    return {
        harm: float(marginal.probability(True))
        for harm, marginal in zip(harms, marginals, strict=True)
    }


def compute_sanity_with_icepool(horrors: tuple[HorrorSpec, ...]) -> dict[str, float]:
    @cache
    def apply_horror(state: tuple, sides: int, cap: int) -> Die:
        sanity, _, unnerved, shocked, marked = state

        def apply_loss(rolled: int) -> Die | tuple:
            remaining = max(sanity - rolled, SANITY - cap)
            if remaining <= -6 and remaining < sanity and not shocked:
                return (d(20) - 2 < 12).map(lambda fails: (remaining, True, True, True, fails))
            return remaining, True, unnerved or remaining <= 0, shocked, marked

        return (d(20) >= sanity).if_else(d(sides).map(apply_loss), state)

    states, cap = Die([(SANITY, False, False, False, False)]), 0
    for horror in horrors:
        cap = max(cap, 2 * horror.severity)
        states = states.map(apply_horror, 2 * horror.severity, cap, star=False).simplify()
    return get_harm_probabilities(states, "failed", "unnerved", "deep_shock", "permanent_loss")


def compute_dread_with_icepool(horrors: tuple[HorrorSpec, ...]) -> dict[str, float]:
    def classify_roll(best: int, modifier: int) -> str:
        if best == 1 or best + modifier < 4:
            return "dire" if best + modifier <= 1 else "failure"
        return "raise" if best + modifier >= 8 else "success"

    @cache
    def roll_spirit(modifier: int) -> Die:
        acing = d(6).explode(depth=2)
        return icepool.highest(acing, acing).map(classify_roll, modifier).simplify()

    def apply_horror(state: tuple, fear: int, penalty: int) -> Die | tuple:
        boxes, _, _, permanent, collapsed, hardened = state
        distress, jaded = boxes[fear]
        if collapsed or jaded > penalty:
            return state

        def replace_track(*box: int) -> tuple:
            return (*boxes[:fear], box, *boxes[fear + 1 :])

        def apply_derangement(roll: str) -> tuple:
            return (
                boxes,
                True,
                True,
                permanent or roll in ("dire", "failure"),
                roll == "dire",
                hardened,
            )

        def apply_roll(roll: str) -> Die | tuple:
            if roll == "raise" and jaded < 3:
                return replace_track(max(distress, jaded + 1), jaded + 1), *state[1:-1], True
            if roll in ("raise", "success"):
                return state
            if roll == "dire" or distress == 3:
                return roll_spirit(0).map(apply_derangement)
            return replace_track(distress + 1, jaded), True, *state[2:]

        return roll_spirit(jaded - penalty).map(apply_roll)

    def clear_track(state: tuple, fear: int) -> tuple:
        return (*state[0][:fear], (0, 0), *state[0][fear + 1 :]), *state[1:]

    states = Die([(((0, 0),) * 4, False, False, False, False, False)])
    for position, horror in enumerate(horrors, 1):
        fear = FEARS.index(horror.fear)
        states = states.map(apply_horror, fear, max(0, horror.severity - 2), star=False)
        if all(later.fear != horror.fear for later in horrors[position:]):
            states = states.map(clear_track, fear, star=False)
    harms = "failed", "derangement", "permanent_derangement", "severe_reaction", "jaded"
    return get_harm_probabilities(states, *harms)


def time_call(function: Callable[[], dict[str, float]]) -> tuple[float, dict[str, float]]:
    get_distribution.cache_clear()  # time each repeat with a cold cache
    start = time.perf_counter()
    actual = function()
    return time.perf_counter() - start, actual


def write_party_file(directory: str, rules: str, members: str) -> Path:
    path = Path(directory) / "party.toml"
    path.write_text(f'name = "Test"\nrules = "{rules}"\nmember = [{members}]', encoding="utf-8")
    return path


def compare_with_icepool(directory: str, rules: str, count: int) -> str:
    party, encounter = (
        load_party(write_party_file(directory, rules, SINGLE_MEMBER[rules])),
        Encounter(build_horror_specs(count)),
    )
    peer = {"sanity": compute_sanity_with_icepool, "dread": compute_dread_with_icepool}[rules]
    policy = Autoplay(strategy_names={"benny": "never"})
    pairs: list[tuple[float, float]] = []
    # Interleaved, so that system load affects both.
    while len(pairs) < MAX_REPEATS and sum(map(sum, pairs)) < MAX_SECONDS:
        lychgate_seconds, actual = time_call(
            lambda: compute_odds(party, encounter, policy).risks.members[0].probabilities
        )
        peer_seconds, expected = time_call(lambda: peer(encounter.horror_specs))
        if any(abs(actual[harm] - probability) > 1e-9 for harm, probability in expected.items()):
            sys.exit(f"Probabilities differ: actual={actual}, expected={expected}")
        pairs.append((lychgate_seconds, peer_seconds))
    lychgate_seconds, peer_seconds = map(min, zip(*pairs, strict=True))
    times = f"{1000 * lychgate_seconds:,.1f} ms | {1000 * peer_seconds:,.1f} ms"
    return f"| {rules} | {count} | {times} | {peer_seconds / lychgate_seconds:.1f} | 2 |"


def compare_with_numpy_import(directory: str, rules: str) -> str:
    command = [
        LYCHGATE,
        "odds",
        write_party_file(directory, rules, SIX_MEMBERS[rules]),
        *map(str, build_horror_specs(10)),
    ]
    pairs = [
        (measure_process(*command), measure_process(sys.executable, "-c", "import numpy"))
        for _ in range(9)
    ]
    lychgate_seconds, numpy_seconds = (
        min(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True)
    )
    ratio = lychgate_seconds / numpy_seconds
    return (
        f"| {rules} | {lychgate_seconds:.3f} s | {numpy_seconds:.3f} s | {ratio:.1f} | 4 at most |"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        print("| One member | Horrors | Lychgate | icepool | Times as fast | Target |")
        print("| --- " * 6 + "|")
        for rules in SINGLE_MEMBER:
            for count in (10, 30):
                print(compare_with_icepool(directory, rules, count), flush=True)
        print(
            "\n| Six members, ten horrors | lychgate odds | import numpy | Times as long | Target |"
        )
        print("| --- " * 5 + "|")
        enable_bytecode_cache(directory)
        for rules in SIX_MEMBERS:
            print(compare_with_numpy_import(directory, rules), flush=True)


if __name__ == "__main__":
    main()
