"""The screens that the lab opens: the foe picker, its help, and a playable preview."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from string import ascii_lowercase
from typing import cast

from msgspec import Struct
from msgspec.structs import asdict
from textual.content import Content

from lychgate.campaign.session import Session
from lychgate.gm_tools.lab.experiment import Experiment
from lychgate.gm_tools.lab.export import build_playable_scenario
from lychgate.gm_tools.reports.sections import describe_severe_harms
from lychgate.gm_tools.risk_rating import GRADES
from lychgate.rules.rule_set import AnyRuleSet
from lychgate.rules.types import Foe, get_rule_set_stats
from lychgate.runtime.state import Settings
from lychgate.scenario.loader import load_bestiary
from lychgate.text_format import capitalize_first
from lychgate.ui.tui.palette import ITALIC, MUTED
from lychgate.ui.tui.screens.base import (
    BACK_BINDINGS,
    MENU_BINDINGS,
    BaseScreen,
    ListDetailScreen,
    bind_enter,
    bind_key,
)
from lychgate.ui.tui.screens.dialogs import TextScreen
from lychgate.ui.tui.screens.game import GameScreen
from lychgate.ui.tui.text_layout import to_content
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_grid,
    build_heading,
    build_paragraph,
    build_section,
    build_table,
)
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem

_KEYS = [
    ("← →", "Turn a severity, a number of foes, an answer or the target."),
    ("Enter", "Open a horror: its fear, what kind of thing it is, and who sees it."),
    ("x", "Remove the horror or foe under the cursor."),
    ("a", "Apply the suggestion, which is for the horror or foe last pointed at."),
    ("u", "Undo."),
    ("r", "The full report, and the command that prints it."),
    ("Space", "Read on through the odds, when ▼ shows there is more."),
]


class FoePickerScreen(ListDetailScreen):
    """Lists the foes by threat. A letter moves to the next foe whose id starts with it."""

    BINDINGS = [
        bind_enter("add"),
        *BACK_BINDINGS,
        bind_key("a", "find_initial('a')", "find", "a-z"),
        *(bind_key(letter, f"find_initial('{letter}')") for letter in ascii_lowercase[1:]),
        *MENU_BINDINGS,
    ]
    heading = "The bestiary"

    def __init__(self, rule_set: AnyRuleSet, on_select: Callable[[str], None]) -> None:
        super().__init__()
        self._rule_set, self._on_select = rule_set, on_select

    def build_entries(self) -> Sequence[MenuEntry]:
        foes = sorted(load_bestiary().values(), key=lambda foe: (self._get_threat(foe), foe.id))
        return [
            MenuItem(
                foe.id,
                partial(self._select_foe, foe.id),
                value=f"threat {self._get_threat(foe)}",
                build_detail=partial(self._build_foe_detail, foe),
            )
            for foe in foes
        ]

    def action_find_initial(self, letter: str) -> None:
        items, current_index = self.menu.enabled_items, self.menu.highlighted or 0
        indexes = [index for index, item in items.items() if item.label.startswith(letter)]
        if indexes:
            self.menu.highlighted = next((i for i in indexes if i > current_index), indexes[0])

    def _get_threat(self, foe: Foe) -> int:
        return foe.threat or self._rule_set.estimate_threat_level(foe)

    def _select_foe(self, foe: str) -> None:
        self.close_screen()
        self._on_select(foe)

    def _build_foe_detail(self, foe: Foe) -> list[Block]:
        horror = foe.horror
        properties = {
            "threat": f"{self._get_threat(foe)} of 5" + ("" if foe.threat else ", estimated"),
            "abilities": foe.abilities,
            "weakness": foe.weakness,
            "on_sight": horror and f"{horror.fear} {horror.severity}",
            "human": foe.human,
            "causes_fear": foe.causes_fear,
        }
        stats = get_rule_set_stats(foe, self._rule_set.name)
        stats_block = (
            build_table(_format_rows(asdict(stats)))
            if stats
            else build_paragraph("Its numbers follow from its threat.", MUTED)
        )
        return [
            build_heading(capitalize_first(foe.name)),
            build_paragraph(foe.description, ITALIC),
            GAP,
            build_table(_format_rows(properties)),
            *build_section(self._rule_set.title, stats_block),
        ]


def _format_rows(properties: Mapping[str, object]) -> list[tuple[str, str]]:
    return [
        (capitalize_first(key.replace("_", " ").strip()), _format_value(value))
        for key, value in properties.items()
        if value
    ]


def _format_value(value: object) -> str:
    """Format a stat. A table with a `name`, such as an attack, lists the keys that are set."""
    if isinstance(value, Struct) and "name" in (fields := asdict(value)):
        name = fields.pop("name")
        details = [
            key if item is True else f"{key} {_format_value(item)}"
            for key, item in fields.items()
            if item and (key, item) != ("count", 1)
        ]
        return f"{name} ({', '.join(details)})" if details else str(name)
    if type(value) in (tuple, list, frozenset):
        return ", ".join(map(_format_value, cast(Iterable[object], value)))
    return "yes" if value is True else str(value)


def create_help_screen(rules: AnyRuleSet) -> BaseScreen:
    grades = [
        (grade, f"under {upper_bound:.0%}" if upper_bound < 1 else "the rest")
        for grade, upper_bound in GRADES.items()
    ]
    explanation = (
        "The worse of two grades. Body is the chance that a player character dies, the fight is "
        "lost or no one can go on. Mind is the chance of severe harm to a player character. "
        f"{describe_severe_harms(rules)} A fight that is seldom won, or a likely lesser harm, "
        "raises the grade."
    )
    verdict = build_section("The verdict", build_paragraph(explanation), build_grid(grades))
    return TextScreen(
        "The encounter lab", [build_heading("Keys", MUTED), build_table(_KEYS), *verdict]
    )


class EncounterPreviewScreen(GameScreen):
    """Plays the encounter with a copy of the party, without a save."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        settings = Settings(show_details=True)
        party = experiment.party
        super().__init__(
            Session.start_new(build_playable_scenario(experiment), party, None, settings=settings)
        )

    def get_status(self) -> Content:
        return to_content("a rehearsal: nothing is saved", MUTED)

    def build_between_run_items(self) -> list[MenuItem]:
        return [
            MenuItem("Back to the lab", self.close_screen),
            MenuItem("Again, with new dice", self._restart_preview),
        ]

    def _restart_preview(self) -> None:
        self.close_screen()
        self.open_screen(EncounterPreviewScreen(self._experiment))
