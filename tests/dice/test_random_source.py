"""Random sources (resumption, uniformity, manual dice) and exact enumeration."""

from collections import Counter
from itertools import product

import pytest

from lychgate.dice.enumeration import get_distribution, get_probability_at_least
from lychgate.dice.notation import Dice
from lychgate.dice.random_source import FastRandomSource, ManualDiceSource, SeededRandomSource


def test_seeded_source_resumes_from_draw_count():
    stream = SeededRandomSource("night")
    faces = [stream.roll_die(20) for _ in range(30)]
    resumed, other = SeededRandomSource("night", draw_count=10), SeededRandomSource("day")
    assert [resumed.roll_die(20) for _ in range(20)] == faces[10:]
    assert [other.roll_die(20) for _ in range(30)] != faces


@pytest.mark.parametrize("source_type", [SeededRandomSource, FastRandomSource])
def test_draws_match_expected_frequencies(source_type):
    random_source = source_type("fair")
    faces = Counter(random_source.roll_die(6) for _ in range(6000))
    assert set(faces) == set(range(1, 7))
    assert all(880 < count < 1120 for count in faces.values())
    index_counts = Counter(random_source.draw_weighted_index([1, 0, 3]) for _ in range(4000))
    assert not index_counts[1] and 880 < index_counts[0] < 1120


def test_permutation_contains_each_index_once():
    order = SeededRandomSource("deck").draw_permutation(54)
    assert order != sorted(order) == list(range(54))


def test_manual_dice_explode_and_cards_use_fallback():
    faces, fallback = [6, 6, 2], SeededRandomSource("referee")
    manual_source = ManualDiceSource(lambda sides: faces.pop(0), fallback)
    assert (manual_source.roll_exploding_die(6), fallback.draw_count) == (14, 0)
    manual_source.draw_card([1, 2, 3])
    assert fallback.draw_count == 1


@pytest.mark.parametrize("min_total", range(3, 22))
def test_exact_totals_match_brute_force(min_total):
    totals = [sum(faces) + 1 for faces in product(range(1, 5), range(1, 7), range(1, 9))]
    expected = sum(total >= min_total for total in totals) / len(totals)
    assert get_probability_at_least(Dice(4, 6, 8, bonus=1), min_total) == pytest.approx(expected)


def test_enumeration_follows_branches_of_different_depths():
    def sample_branch(random_source):
        return (
            "long"
            if random_source.draw_weighted_index([1, 0, 3])
            and random_source.roll_exploding_die(4, total_limit=9) >= 9
            else "short"
        )

    assert dict(get_distribution(sample_branch)) == pytest.approx(
        {"long": 3 / 64, "short": 61 / 64}
    )
