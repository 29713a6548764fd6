"""Compares `lychgate odds` with an enumeration of every die face that imports no rule."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import pytest

INVESTIGATORS = {"Ada": (65, 70), "Ben": (49, 40), "Cy": (99, 85), "Di": (7, 50)}  # Sanity, INT
DIE_FACES = {
    "0": [0],
    "1": [1],
    **{f"1d{sides}": range(1, sides + 1) for sides in (3, 4, 6, 10, 20)},
    "2d4+1": [a + b + 1 for a, b in product(range(1, 5), repeat=2)],
}


class State(NamedTuple):
    sanity: int
    harms: frozenset = frozenset()
    worst_loss: int = 0  # of the one thing


def enumerate_outcomes(start, intelligence, losses, *, is_one_thing=False, threshold=5):
    """Return the probability of each final `State` of one encounter."""
    states = {State(start): 1.0}
    for loss in losses:
        pass_faces, failure_faces = (DIE_FACES[side] for side in loss.split("/"))
        next_states = defaultdict(float)
        for (sanity, harms, worst_loss), probability in states.items():
            if "mad" in harms:
                next_states[State(sanity, harms)] += probability
                continue
            worst_loss = max(worst_loss, *pass_faces, *failure_faces)
            is_in_bout = bool(harms - {"failed"})
            for face in range(1, 101):
                amounts = pass_faces if face <= sanity else failure_faces
                if face == 100 or (face >= 96 and sanity < 50):
                    amounts = [max(failure_faces)]
                new_harms = harms | {"failed"} if face > sanity else harms
                for amount in amounts:
                    weight = probability / 100 / len(amounts)
                    if is_one_thing:
                        amount = min(amount, worst_loss - (start - sanity))
                    left = sanity if is_in_bout else max(0, sanity - amount)
                    harm, chance = "", 0
                    if not left:
                        harm, chance = "mad", 1
                    elif left < sanity and start - left >= max(1, start // 5):
                        harm, chance = "indefinite_insanity", 1
                    elif sanity - left >= threshold:
                        harm, chance = "temporary_insanity", intelligence / 100
                    next_states[State(left, new_harms | {harm}, worst_loss)] += weight * chance
                    next_states[State(left, new_harms, worst_loss)] += weight * (1 - chance)
        states = {state: probability for state, probability in next_states.items() if probability}
    return states


@pytest.mark.parametrize(
    ("losses", "tag", "house_rule", "options"),
    [
        (["0/1d6", "1/1d10"], "", "", {}),
        (["1/1d4", "1d3/2d4+1", "1d6/1d20"], "", "", {}),
        (["0/1d6", "0/1d4", "1/1d10"], "+thing=ghoul", "", {"is_one_thing": True}),
        (["0/1d6", "0/1d6"], "+thing=ghoul", "cap_per_thing = false", {}),
        (["0/1d6", "1/1d4"], "", "temporary_threshold = 3", {"threshold": 3}),
    ],
)
def test_odds_match_enumeration(run_json_report, tmp_path, losses, tag, house_rule, options):
    path = tmp_path / "friday.party.toml"
    members = "".join(
        f'[[member]]\nname = "{name}"\nsanity = {sanity}\nintelligence = {intelligence}\n'
        for name, (sanity, intelligence) in INVESTIGATORS.items()
    )
    path.write_text(f'rules = "percentile"\n{members}[house_rules]\n{house_rule}\n')
    report = run_json_report("odds", path, *(loss + tag for loss in losses))
    assert report["exact"] and len(report["members"]) == len(INVESTIGATORS)
    for member in report["members"]:
        start, intelligence = INVESTIGATORS[member["name"]]
        states = enumerate_outcomes(start, intelligence, losses, **options).items()
        expected_chances = {
            harm: sum(probability for state, probability in states if harm in state.harms)
            for harm in ("failed", "temporary_insanity", "indefinite_insanity", "mad")
        }
        expected_loss = sum(probability * (start - state.sanity) for state, probability in states)
        assert member["chances"] == pytest.approx(expected_chances, abs=1e-6)
        assert member["mean_loss"] == pytest.approx(expected_loss, abs=1e-6)
