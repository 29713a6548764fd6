"""Compares `lychgate odds` with a brute-force enumeration that imports nothing from the rules."""

from collections import Counter
from fractions import Fraction

import pytest

# (Stability rating, Stability pool, Health pool)
SHEETS = [(8, 8, 8), (12, 12, 8), (6, 2, 0), (5, -3, 8)]
ARGUMENTS = ["terror:2", "nausea:5", "terror:3+loss=5", "trauma:1+loss=11"]
LOSSES = [3, 8, 5, 11]


def choose_spend(strategy, pool, difficulty, loss):
    spends = range(max(0, min(pool, difficulty - 1)) + 1)

    def get_total_cost(spend):
        total = 0
        for face in range(1, 7):
            has_failed = face + spend < difficulty
            after = pool - spend - loss * has_failed
            total += pool - after + 2 * has_failed
            total += 4 * (after <= 0) + 8 * (after <= -6) + 16 * (after <= -12)
        return total

    return {"never": 0, "sure": spends[-1], "prudent": min(spends, key=get_total_cost)}[strategy]


def enumerate_odds(initial_pool, health, strategy, has_cap, shaken_hinders):
    totals = Counter()

    def visit(index, pool, failure_total, harms, probability):
        if index == len(LOSSES) or "mad" in harms:
            totals.update(dict.fromkeys(harms, probability))
            totals["mean_loss"] += probability * (initial_pool - pool)
            return
        loss = LOSSES[index]
        if has_cap:
            loss = min(loss, max(LOSSES[: index + 1]) - failure_total)
        difficulty = 4 + (pool <= 0 and shaken_hinders) + (health <= 0)
        spend = choose_spend(strategy, pool, difficulty, loss)
        for has_failed, face_count in Counter(f + spend < difficulty for f in range(1, 7)).items():
            after = pool - spend - loss * has_failed
            flags = {
                "failed": has_failed,
                "shaken": after <= 0,
                "mental_illness": after <= -6 < pool,
                "mad": after <= -12,
            }
            visit(
                index + 1,
                after,
                failure_total + loss * has_failed,
                harms | {harm for harm, is_set in flags.items() if is_set},
                probability * Fraction(face_count, 6),
            )

    visit(0, initial_pool, 0, frozenset(), Fraction(1))
    return totals


@pytest.mark.parametrize(
    ("strategy", "has_cap", "shaken_hinders"),
    [
        ("never", True, True),
        ("prudent", True, True),
        ("sure", True, True),
        ("prudent", False, True),
        ("never", True, False),
    ],
)
def test_odds_match_enumeration(tmp_path, run_json_report, strategy, has_cap, shaken_hinders):
    path = tmp_path / "friday.party.toml"
    path.write_text(
        f'rules = "stability"\n[house_rules]\nencounter_cap = {has_cap}\n'
        f"shaken_hinders_stability = {shaken_hinders}\n".lower()
        + "".join(
            f'[[member]]\nname = "M{index}"\nstability = {rating}\n'
            f"pools = {{ stability = {pool}, health = {health} }}\n"
            for index, (rating, pool, health) in enumerate(SHEETS)
        )
    )
    report = run_json_report("odds", path, *ARGUMENTS, "--spend", strategy)
    assert report["exact"]
    for member, (_, pool, health) in zip(report["members"], SHEETS, strict=True):
        expected = enumerate_odds(pool, health, strategy, has_cap, shaken_hinders)
        assert list(member["chances"]) == ["failed", "shaken", "mental_illness", "mad"]
        for key, actual in {**member["chances"], "mean_loss": member["mean_loss"]}.items():
            assert actual == pytest.approx(float(expected[key]), abs=1e-6), (member["name"], key)
