"""`BatchFightStory`, through which the batch scheduler runs a scenario's code during fights."""

from collections.abc import Callable

import numpy as np

from lychgate.rules.combat.state import FoeEffect
from lychgate.rules.combat.tactics import StoryAdvice
from lychgate.simulation.outcome_tables.arrays import Array

ApplyFoeEffect = Callable[[Array, str, FoeEffect], None]  # takes run indexes and a foe id


class BatchFightStory:
    """Mirrors `FightStory`. Each result has an element for each of `run_indexes`."""

    def advise_action(self, run_indexes: Array) -> StoryAdvice:
        return StoryAdvice()

    def run_action(
        self, index: int, run_indexes: Array, member_indexes: Array, apply_effect: ApplyFoeEffect
    ) -> Array:
        return np.zeros(len(run_indexes), bool)

    def end_round(self, run_indexes: Array, apply_effect: ApplyFoeEffect) -> Array:
        return np.zeros(len(run_indexes), bool)

    def is_carried(self, run_indexes: Array, weakness: tuple[str, ...]) -> Array:
        return np.zeros(len(run_indexes), bool)
