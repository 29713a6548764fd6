"""What an ending leaves in the party, and the journal entry that announces it."""

from lychgate.party.model import Party
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state import RunState
from lychgate.scenario.model import Ending, Scenario
from lychgate.text_format import format_count


def store_carried_items(party: Party, run: RunState, scenario: Scenario) -> None:
    """Update `party.items` for the items that `scenario` declares as carried, and no others."""
    for item in scenario.items.values():
        if item.is_carried and (count := run.get_item_count(item.id)):
            party.items[item.id] = count
        elif item.is_carried:
            party.items.pop(item.id, None)


def format_rewards(ending: Ending) -> str:
    return f"{ending.gold:,} gold, {ending.xp} XP, {format_count(ending.days, 'day')} of downtime"


def build_ending_entry(phrases: list[str], outcome: str, rewards: str) -> JournalEntry:
    """The text is the non-empty `phrases`, as sentences. `outcome` sets the tone."""
    return JournalEntry(
        "ending",
        ". ".join(filter(None, phrases)),
        result=rewards,
        tone="good" if outcome == "victory" else "grave" if outcome == "defeat" else "",
        topic="downtime",
    )
