"""The scenario pickers: `NewGameScreen`, and `NextScenarioScreen` for a party's next run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

from textual.content import Content

from lychgate import resources
from lychgate.campaign import catalog
from lychgate.campaign.catalog import PartyListing, list_saves_cached
from lychgate.campaign.party_lookup import select_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.errors import LychgateError
from lychgate.party.house_rules import format_assignments, override_house_rules
from lychgate.party.model import HouseRuleValue, Party
from lychgate.rule_sets.registry import DEFAULT_RULE_SET_NAME, RULE_SETS
from lychgate.runtime.state import Settings
from lychgate.scenario.campaign_loader import load_campaign, load_story
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.loader import load_scenario, read_metadata
from lychgate.scenario.model import Scenario
from lychgate.text_format import format_count, format_list
from lychgate.ui.tui.background_task import start_background_task
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import BACK_BINDINGS, MENU_BINDINGS, ListDetailScreen, bind_enter
from lychgate.ui.tui.screens.dialogs import InputScreen
from lychgate.ui.tui.screens.game import GameScreen
from lychgate.ui.tui.screens.house_rules import build_house_rules_item
from lychgate.ui.tui.screens.parties import PartyPickerScreen
from lychgate.ui.tui.text_layout import TextLike, to_content
from lychgate.ui.tui.widgets.blocks import GAP, Block, build_heading, build_paragraph, build_table
from lychgate.ui.tui.widgets.menu_item import (
    MenuEntry,
    MenuItem,
    cycle_value,
    format_toggle,
    number_items,
)

DANGER_DELAY_SECONDS = 0.2  # Debounces the estimate while the cursor moves.


class ScenarioPickerScreen(ListDetailScreen):
    """Lists campaigns and scenarios. Subclasses implement `get_party` and `begin_story`."""

    BINDINGS = [bind_enter("choose"), *BACK_BINDINGS, *MENU_BINDINGS]

    def __init__(self, endings: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self._endings = endings
        self._titles = {
            source: read_metadata(source).title for source in resources.list_scenario_ids()
        }
        self._campaigns = {name: load_campaign(name) for name in resources.list_campaign_ids()}
        self._load_scenario = cache(load_scenario)
        self._dangers: dict[tuple[str, str], str] = {}  # by scenario and party
        self._pending_danger_key: tuple[str, str] | None = None

    def get_party(self, story: Scenario | Campaign) -> Party:
        raise NotImplementedError

    def begin_story(self, story: Scenario | Campaign) -> None:
        raise NotImplementedError

    def build_entries(self) -> Sequence[MenuEntry]:
        campaign_items = [
            MenuItem(
                campaign.title,
                partial(self._select_campaign, source),
                "" if index else "c",
                value="played"
                if campaign.id in self._endings
                else format_count(campaign.night_count, "night"),
                build_detail=partial(self._build_campaign_detail, campaign),
                data=source,
            )
            for index, (source, campaign) in enumerate(self._campaigns.items())
        ]
        items = [
            MenuItem(
                title,
                partial(self._select_source, source),
                value="played" if source in self._endings else " ",
                build_detail=partial(self._build_scenario_detail, source),
                data=source,
            )
            for source, title in self._titles.items()
        ]
        build_hint = _create_detail_builder(
            "Another scenario or campaign",
            "Open a .toml file, a folder of them or a .zip, by its path.",
        )
        return [
            build_paragraph("Campaigns", MUTED),
            *campaign_items,
            build_paragraph("Single stories", MUTED),
            *number_items(items),
            MenuItem("Open a file, folder or zip…", self._ask_path, "o", build_detail=build_hint),
        ]

    def _list_properties(self, scenario: Scenario) -> list[tuple[str, TextLike]]:
        """Return the table rows shown under the summary of `scenario`."""
        _, titles, total = catalog.get_ending_titles(
            scenario.id, self._endings.get(scenario.id, ()), scenario
        )
        party = self.get_party(scenario)
        return [
            *_list_common_properties(scenario, party),
            ("Danger", self._get_danger_text(scenario, party)),
            ("Endings", f"{len(titles)} of {total} found"),
            *(("", to_content(f"· {title}", MUTED)) for title in titles),
        ]

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)
        self._pending_danger_key = None

    def _get_danger_text(self, scenario: Scenario, party: Party) -> TextLike:
        key = (scenario.source, repr(party))
        if key in self._dangers:
            return self._dangers[key]
        if key != self._pending_danger_key:
            self.set_timer(
                DANGER_DELAY_SECONDS,
                partial(self._start_danger_estimate, key, scenario, party.copy_for_new_run()),
            )
            self._pending_danger_key = key
        return to_content("weighing it up…", MUTED)

    def _start_danger_estimate(
        self, key: tuple[str, str], scenario: Scenario, party: Party
    ) -> None:
        def compute_danger() -> Iterator[str]:
            from lychgate.gm_tools.scenario_danger import describe_danger

            yield describe_danger(scenario, party)

        def show_danger(result: str | LychgateError) -> None:
            self._dangers[key] = str(result)
            if (item := self.menu.highlighted_item) and item.build_detail:
                self.detail_view.set_blocks(item.build_detail())

        if key == self._pending_danger_key and self.is_active:
            start_background_task(self, compute_danger(), show_danger)

    def _select_source(self, source: str) -> None:
        self.begin_story(self._load_scenario(source))

    def _select_campaign(self, source: str) -> None:
        self.begin_story(load_story(source))

    def _build_campaign_detail(self, campaign: Campaign) -> list[Block]:
        try:
            party = self.get_party(campaign)
        except LychgateError as error:
            return [build_heading(campaign.title), GAP, build_paragraph(str(error))]
        titles = [
            f"{night.title} (played)" if party.has_ended(night.id) else night.title
            for night in campaign.nights
        ]
        finale = f"; then {campaign.finale.title}" if campaign.finale else ""
        nights = f"{format_list(titles)}{', in any order' if titles[1:] else ''}{finale}"
        properties = build_table([*_list_common_properties(campaign, party), ("Nights", nights)])
        return [
            build_heading(campaign.title),
            GAP,
            build_paragraph(campaign.summary),
            GAP,
            properties,
        ]

    def _build_scenario_detail(self, source: str) -> list[Block]:
        try:
            scenario = self._load_scenario(source)
            properties = build_table(self._list_properties(scenario))
        except LychgateError as error:
            return [build_heading(self._titles[source]), GAP, build_paragraph(str(error))]
        return [
            build_heading(scenario.title),
            GAP,
            build_paragraph(scenario.summary),
            GAP,
            properties,
        ]

    def _ask_path(self) -> None:
        self.open_screen(
            InputScreen(
                "Open a scenario", "The path of its file, folder or zip:", self._add_scenario
            )
        )

    def _add_scenario(self, path_text: str) -> None:
        """List the scenario without starting it, so that its content warnings are shown first."""
        story = load_story(str(catalog.parse_typed_path(path_text)))
        self._load_scenario.cache_clear()
        self._dangers, self._pending_danger_key = {}, None
        if isinstance(story, Campaign):
            self._campaigns[story.source] = story
        else:
            self._titles[story.source] = story.title
        self.menu.request_cursor(lambda item: item.data == story.source)


class NextScenarioScreen(ScenarioPickerScreen):
    heading = "Where does the gate open next?"

    def __init__(self, party: Party, on_select: Callable[[Scenario | Campaign], None]) -> None:
        super().__init__(party.endings)
        self._party, self._on_select = party, on_select
        self.menu.request_cursor(
            lambda item: item.data in self._titles and not party.has_ended(item.data)
        )

    def get_party(self, story: Scenario | Campaign) -> Party:
        return self._party

    def begin_story(self, story: Scenario | Campaign) -> None:
        if isinstance(story, Campaign) and self._party.has_ended(story.id):
            raise LychgateError(f"{self._party.name} has already finished {story.title}.")
        self._on_select(story)
        self.close_screen()


class NewGameScreen(ScenarioPickerScreen):
    heading = "New game"

    def __init__(self, party_listing: PartyListing | None = None) -> None:
        self._saves = list_saves_cached()
        super().__init__(catalog.collect_endings(self._saves))
        self._party_listing = party_listing
        self._rules = (
            party_listing.party.rules
            if party_listing and party_listing.party
            else DEFAULT_RULE_SET_NAME
        )
        self._settings = Settings()
        self._house_rule_overrides: dict[str, HouseRuleValue] = {}

    def get_status(self) -> Content:
        return to_content("Where does the gate open?", MUTED)

    def build_entries(self) -> Sequence[MenuEntry]:
        settings, party = self._settings, self._party_listing and self._party_listing.party
        rules = RULE_SETS[self._rules].title
        return [
            *super().build_entries(),
            GAP,
            MenuItem(
                "Rules",
                None,
                "r",
                value=rules,
                on_cycle=self._cycle_rule_set,
                build_detail=_create_detail_builder(*_RULES_HELP),
            ),
            MenuItem(
                "Party",
                self._pick_party,
                "p",
                value=party.name if party else "the story's own",
                build_detail=_create_detail_builder(*_PARTY_HELP),
            ),
            build_house_rules_item(self, self._get_reference_party, self._set_house_rule, "h"),
            self._build_toggle_item("Ironman", "i", "ironman", settings.ironman, _IRONMAN_HELP),
            self._build_toggle_item(
                "Real dice", "d", "manual_dice", settings.manual_dice, _MANUAL_DICE_HELP
            ),
        ]

    def get_party(self, story: Scenario | Campaign) -> Party:
        return self._select_party(story.parties)

    def _select_party(self, default_parties: Mapping[str, str]) -> Party:
        party = self._party_listing and self._party_listing.party
        party = party or select_party(None, self._rules, default_parties)
        return override_house_rules(party, self._house_rule_overrides)

    def _get_reference_party(self) -> Party:
        """Return the party whose house rules are shown before a story is chosen."""
        return self._select_party({})

    def _set_house_rule(self, key: str, value: HouseRuleValue) -> None:
        override_house_rules(self._get_reference_party(), {key: value})  # validates the sheets
        self._house_rule_overrides[key] = value

    def begin_story(self, story: Scenario | Campaign) -> None:
        history = (
            SaveStore(self._party_listing.name)
            if self._party_listing and self._party_listing.kind == "save"
            else None
        )
        party = history.read().get_state().party if history else self.get_party(story)
        party = override_house_rules(party, self._house_rule_overrides).copy_for_new_run()
        save = SaveStore.create_with_unique_name(party.name)
        session = Session.start_new(
            story, party, save, settings=self._settings, history_save=history
        )
        self.open_screen(GameScreen(session), clear_stack=True)

    def _build_toggle_item(
        self, label: str, key: str, setting: str, is_on: bool, description: str
    ) -> MenuItem:
        def toggle_setting(offset: int) -> None:
            setattr(self._settings, setting, not is_on)

        return MenuItem(
            label,
            None,
            key,
            value=format_toggle(is_on),
            on_cycle=toggle_setting,
            build_detail=_create_detail_builder(label, description),
        )

    def _cycle_rule_set(self, offset: int) -> None:
        self._rules, self._party_listing = cycle_value(list(RULE_SETS), self._rules, offset), None
        self._house_rule_overrides = {}

    def _pick_party(self) -> None:
        self.open_screen(PartyPickerScreen(self._saves, self._set_party))

    def _set_party(self, party_listing: PartyListing | None) -> None:
        self._party_listing, self._house_rule_overrides = party_listing, {}
        self._rules = (
            party_listing.party.rules if party_listing and party_listing.party else self._rules
        )


_RULE_SET_TITLES = format_list([rule_set.title for rule_set in RULE_SETS.values()], "or")
_RULES_HELP = (
    "Rules",
    f"Every scenario plays under {_RULE_SET_TITLES}. "
    "A party keeps to one rule set for life, so changing this goes back to the story's own party.",
)
_PARTY_HELP = (
    "Party",
    "Take the party that the story was written for, another ready-made one, one that you have "
    "built, or the people from a save, scars and all. A party brings its own house rules.",
)
_IRONMAN_HELP = "No undo, for the whole campaign. What happens to them has happened."
_MANUAL_DICE_HELP = "You roll the party's dice on your own table, and type what they show."


def _list_common_properties(story: Scenario | Campaign, party: Party) -> list[tuple[str, TextLike]]:
    names = format_list([member.name for member in party.members])
    credits = [("Author", story.author), ("Version", story.version)]
    minutes = story.minutes
    length = f"{round(minutes / 60)} hours" if minutes >= 120 else f"{minutes} minutes"
    return [
        *((label, value) for label, value in credits if value),
        ("Length", f"about {length}" if minutes else "not given"),
        ("Warnings", ", ".join(story.warnings) or "none given"),
        ("Party", to_content(party.name) + to_content(f": {names}", MUTED)),
        *(
            [("House rules", ", ".join(format_assignments(party.house_rules)))]
            if party.house_rules
            else []
        ),
    ]


def _create_detail_builder(title: str, description: str) -> Callable[[], list[Block]]:
    return lambda: [build_heading(title), GAP, build_paragraph(description)]
