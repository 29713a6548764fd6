"""Checks the balance targets of each fight in tests/data/main_fights.toml."""

import pytest

from support.main_fights import load_main_fights, measure_fight
from support.rule_set_names import SAMPLE_RULE_SETS

RUN_COUNT = 2000  # the benchmark's default, so both report the same rates


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
@pytest.mark.parametrize("fight", load_main_fights(), ids=lambda fight: fight.label)
def test_main_fight_meets_balance_targets(fight, rules):
    unprepared = measure_fight(fight, fight.unprepared, rules, RUN_COUNT)
    prepared = measure_fight(fight, fight.prepared, rules, RUN_COUNT)
    assert unprepared.median_round_count >= 3
    assert 0.4 <= unprepared.win_rate <= 0.8
    assert prepared.win_rate >= unprepared.win_rate + 0.15
