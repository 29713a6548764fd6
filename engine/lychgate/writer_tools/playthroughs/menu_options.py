"""Lists the options of the menu at which a `PlaythroughDriver` waits."""

from lychgate.scenario.graph import format_paragraph
from lychgate.writer_tools.playthroughs.driver import PlaythroughDriver
from lychgate.writer_tools.playthroughs.option_matching import MenuOption


def list_choices(driver: PlaythroughDriver) -> list[MenuOption]:
    """Return every choice of the current menu, including hidden and locked ones."""
    if not driver.menu or driver.awaits_input:
        return []
    visible_options = {option.key: option for option in driver.menu.options}
    taken_keys = set(driver.state.run.taken_choices.get(driver.scene.written_id, ()))
    options = []
    for choice in driver.scene.choices:
        is_spent = choice.once and choice.key in taken_keys
        unavailable_reason = "it has been taken once" if is_spent else "its `if` does not hold"
        if option := visible_options.get(choice.key):
            unavailable_reason = option.locked_reason and f"it is locked: {option.locked_reason}"
        label = driver.evaluator.render_paragraph(choice.text).text
        options.append(
            MenuOption(
                choice.key, label, format_paragraph(choice.text), unavailable_reason, choice.has_id
            )
        )
    return options


def list_party_actions(driver: PlaythroughDriver) -> list[MenuOption]:
    return (
        [MenuOption(action.key, action.label) for action in driver.menu.party_actions]
        if driver.menu
        else []
    )
