"""`FightStory`, through which the scalar scheduler runs a scenario's code during a fight."""

from collections.abc import Callable, Mapping

from lychgate.rules.character import Character
from lychgate.rules.combat.state import FoeEffect
from lychgate.rules.combat.tactics import StoryAdvice

ApplyFoeEffect = Callable[[str, FoeEffect], None]  # takes a foe id, and affects all of that kind


class FightStory:
    """A fight with no story. `BatchFightStory` mirrors it."""

    def list_actions(self) -> Mapping[int, str]:
        """Return the label of each open story action, by its index in the fight."""
        return {}

    def advise_action(self) -> StoryAdvice:
        """Return the open action that the advised orders include this round, if any."""
        return StoryAdvice()

    def run_action(self, index: int, member: Character, apply_effect: ApplyFoeEffect) -> bool:
        """Run an action on `member`'s turn, if still open. Return whether it ends the fight."""
        return False

    def end_round(self, apply_effect: ApplyFoeEffect) -> bool:
        """Run after each round that leaves the fight undecided. Return whether its goal is met."""
        return False

    def is_carried(self, weakness: tuple[str, ...]) -> bool:
        """Return whether the party has an item with one of these ids or kinds of attack."""
        return False
