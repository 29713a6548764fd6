"""`LabScreen` edits an encounter, shows its odds, and suggests changes that meet a risk target.

A background task recomputes the odds and the advice after each change.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.content import Content

from lychgate.campaign.catalog import PartyListing, list_saves_cached, parse_typed_path
from lychgate.campaign.party_lookup import (
    DEFAULT_PARTY_ID_TEMPLATE,
    READY_MADE_PREFIX,
    describe_party_source,
    find_conflicting_spellings,
    format_file_reference,
    load_party,
)
from lychgate.errors import LychgateError
from lychgate.gm_tools.encounter_odds import EncounterOdds
from lychgate.gm_tools.encounter_stats import list_stats_keys
from lychgate.gm_tools.horror_notation import replace_stats
from lychgate.gm_tools.lab.advice import Advice, OddsCalculator, search_for_advice
from lychgate.gm_tools.lab.experiment import DEFAULT_HORROR, Experiment, Parameter
from lychgate.gm_tools.lab.export import export_scenario
from lychgate.gm_tools.reports.odds_report import add_odds_report
from lychgate.party.model import HouseRuleValue
from lychgate.rule_sets.registry import DEFAULT_RULE_SET_NAME
from lychgate.shell_command import format_command
from lychgate.ui.tui.background_task import start_background_task
from lychgate.ui.tui.palette import ACCENT, BOLD, MUTED, NORMAL
from lychgate.ui.tui.screens.base import (
    BACK_BINDINGS,
    CYCLE_BINDING,
    MENU_BINDINGS,
    BaseScreen,
    MenuScreen,
    bind_key,
)
from lychgate.ui.tui.screens.dialogs import InputScreen, TextScreen
from lychgate.ui.tui.screens.house_rules import build_house_rules_item
from lychgate.ui.tui.screens.lab import readout
from lychgate.ui.tui.screens.lab.controls import (
    build_horror_items,
    build_strategy_items,
    format_horror_label,
)
from lychgate.ui.tui.screens.lab.subscreens import (
    EncounterPreviewScreen,
    FoePickerScreen,
    create_help_screen,
)
from lychgate.ui.tui.screens.parties import PartyPickerScreen
from lychgate.ui.tui.text_layout import to_content, wrap_hanging
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_error_blocks,
    build_heading,
    build_paragraph,
)
from lychgate.ui.tui.widgets.canvas import Canvas
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem
from lychgate.ui.tui.widgets.text_view import TextView

TARGET_PERCENTAGES = (1, 2, *range(5, 100, 5))  # the selectable risk targets
_FRAME_LINE_COUNT = 5
_EMPTY_MESSAGE = "Add a horror or a foe first."
_HORROR_HELP = "Weird is wholly otherworldly; cosmic is an outer god."


class LabScreen(MenuScreen):
    BINDINGS = [
        CYCLE_BINDING,
        bind_key("enter", "open_item", "open", "enter"),
        bind_key("x", "remove_parameter", "remove"),
        bind_key("a", "apply_advice"),
        bind_key("u", "undo_change", "undo"),
        bind_key("r", "show_report", "report"),
        bind_key("question_mark", "show_help", "help"),
        bind_key("escape", "close_horror", "done"),
        bind_key("q", "close_horror"),
        *BACK_BINDINGS,
        *MENU_BINDINGS,
    ]
    heading = "Encounter lab"

    def __init__(self, previous: "LabScreen | None" = None) -> None:
        """Continue the experiment of `previous`, if given, with its party reloaded."""
        super().__init__()
        self._readout, self._command_bar = TextView(), Canvas(id="command", classes="bar")
        default_reference = _get_unambiguous_reference(
            PartyListing(
                "ready-made", DEFAULT_PARTY_ID_TEMPLATE.format(rules=DEFAULT_RULE_SET_NAME), None
            )
        )
        experiment = (
            previous.experiment
            if previous
            else Experiment(default_reference, load_party(default_reference).copy_for_new_run())
        )
        with suppress(LychgateError):
            previous_rules, overrides = experiment.party.rules, experiment.house_rule_overrides
            experiment = experiment.with_party(
                experiment.party_reference, load_party(experiment.party_reference)
            )
            if experiment.party.rules == previous_rules:
                experiment = experiment.with_house_rules(overrides)
        self.experiment: Experiment = experiment
        self._target: int = previous._target if previous else 10
        self._history: list[Experiment] = []
        self._edited_horror_index: int | None = None
        self._parameter: Parameter = 0  # the most recently highlighted
        self._calculate_odds = OddsCalculator()
        self._requested_inputs: tuple[Experiment, Parameter, int] | None = None
        self._odds: EncounterOdds | LychgateError | None = None
        self._odds_experiment: Experiment | None = None
        self._advice: Advice | None = None
        self._highlight_parameter(next(iter(experiment.parameters), 0))

    def compose_footer(self) -> ComposeResult:
        yield self._command_bar
        yield from super().compose_footer()

    def compose_body(self) -> ComposeResult:
        yield self.menu
        yield self._readout

    def on_resize(self) -> None:
        self.refresh_view()

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)
        self._requested_inputs = None

    def get_status(self) -> Content:
        if self.experiment.parameters and self._odds_experiment != self.experiment:
            return to_content("sampling…" if self.experiment.encounter.foes else "working…", ACCENT)
        if isinstance(self._odds, EncounterOdds) and readout.is_rough(self._odds):
            return to_content(readout.describe_method(self._odds), ACCENT)
        method = (
            readout.describe_method(self._odds) if isinstance(self._odds, EncounterOdds) else ""
        )
        return to_content(
            " · ".join(filter(None, (self.experiment.party.rule_set.title, method))), MUTED
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "close_horror":
            return self._edited_horror_index is not None
        return action != "open_item" or self._edited_horror_index is None

    def action_open_item(self) -> None:
        self.action_select_item()

    def action_show_help(self) -> None:
        self.open_screen(create_help_screen(self.experiment.party.rule_set))

    def build_entries(self) -> Sequence[MenuEntry]:
        experiment = self.experiment
        if (index := self._edited_horror_index) is not None:
            items = [
                *build_horror_items(experiment, index, self._set_experiment),
                MenuItem(
                    "Own numbers",
                    partial(self._ask_stats, index),
                    value=experiment.encounter.horror_specs[index].stats_text or "by severity",
                ),
                MenuItem("Done", self.action_close_horror),
            ]
            return [
                build_heading(f"Horror {index + 1}", MUTED),
                *items,
                GAP,
                build_paragraph(_HORROR_HELP, MUTED),
            ]
        entries: list[MenuEntry] = [
            MenuItem("Party", self._pick_party, "p", value=experiment.party.name)
        ]
        gap = self._build_optional_gap(len(experiment.parameters) + 16)
        entries += [gap, build_heading("Horrors, by severity", MUTED)]
        for index, horror in enumerate(experiment.encounter.horror_specs):
            entries.append(
                self._build_parameter_item(
                    index, format_horror_label(index, horror), str(horror.severity)
                )
            )
        entries += [
            MenuItem("Add a horror", self._add_horror, "h"),
            gap,
            build_heading("Then a fight", MUTED),
        ]
        for foe, count in experiment.encounter.foes:
            entries.append(self._build_parameter_item(foe, foe, f"× {count}"))
        return [
            *entries,
            MenuItem("Add a foe", self._pick_foe, "f"),
            gap,
            build_heading("At the table", MUTED),
            *build_strategy_items(experiment, self._set_experiment),
            build_house_rules_item(self, lambda: self.experiment.party, self._set_house_rule, "s"),
            MenuItem(
                "Target", None, "t", value=f"at most {self._target}%", on_cycle=self._cycle_target
            ),
            MenuItem("Play it through", self._open_preview, "g"),
            MenuItem("Export a scenario…", self._ask_path, "e"),
        ]

    def refresh_body(self) -> None:
        super().refresh_body()
        command = self.experiment.format_command() if self.experiment.parameters else ""
        self._command_bar.set_content(command, partial(_format_command_lines, command))

    def handle_cursor_move(self) -> None:
        experiment = self.experiment
        if (parameter := self._get_highlighted_parameter()) is None:
            parameter = self._parameter
        self._parameter = (
            parameter
            if parameter in experiment.parameters
            else next(iter(experiment.parameters), 0)
        )
        if self.is_active and self._requested_inputs != (
            inputs := (experiment, self._parameter, self._target)
        ):
            self._requested_inputs, self._advice = inputs, None
            start_background_task(
                self, self._compute_results(*inputs), partial(self._show_result, experiment)
            )
        self._show_readout()

    def move_by_key(self, key: str) -> None:
        if key == "space":
            self._readout.page_or_rewind()
        else:
            super().move_by_key(key)

    def action_close_horror(self) -> None:
        if (index := self._edited_horror_index) is not None:
            self._set_edited_horror(None)
            self._highlight_parameter(index)

    def _set_edited_horror(self, index: int | None) -> None:
        self._edited_horror_index = index
        self.refresh_bindings()

    def _get_highlighted_parameter(self) -> Parameter | None:
        item = self.menu.highlighted_item
        return item.data if item else None

    def _compute_results(
        self, experiment: Experiment, parameter: Parameter, target: int
    ) -> Iterator[EncounterOdds | Advice | None]:
        if experiment.parameters:
            yield from self._calculate_odds.refine_odds(experiment)
            yield from search_for_advice(experiment, parameter, target / 100, self._calculate_odds)

    def _show_result(
        self, experiment: Experiment, result: EncounterOdds | Advice | LychgateError
    ) -> None:
        if isinstance(result, Advice):
            self._advice = result
        else:
            self._odds, self._odds_experiment = result, experiment
        self.refresh_view()

    def _show_readout(self) -> None:
        odds, blocks = self._odds, list[Block]()
        if not self.experiment.parameters:
            blocks = [build_paragraph(_EMPTY_MESSAGE, MUTED)]
        elif isinstance(odds, LychgateError):
            blocks = build_error_blocks(odds)
        elif odds:
            is_stale = self._odds_experiment != self.experiment
            spacing = self._build_optional_gap(len(odds.risks.members) + 16)
            blocks = [*readout.build_summary(odds, is_stale, spacing), *self._build_advice_blocks()]
            blocks += readout.build_unsimulated_blocks(odds)
            if self.has_class("-tall") and not is_stale:
                blocks += readout.build_details(odds)
        self._readout.set_blocks(blocks)

    def _build_optional_gap(self, line_count: int) -> Block:
        """Return a gap if `line_count` lines fit, or else an empty block, so indexes are stable."""
        return (
            GAP
            if line_count <= self.app.size.height - _FRAME_LINE_COUNT
            else Block(lambda width: [])
        )

    def _build_advice_blocks(self) -> list[Block]:
        target_text = build_paragraph(
            f"For at most {self._target}% risk to body and to mind:", MUTED
        )
        if not (advice := self._advice):
            return [GAP, target_text, build_paragraph("Looking…", MUTED)]
        hint = to_content(" Press a to apply." if advice.experiment else "", ACCENT + BOLD)
        return [GAP, target_text, build_paragraph(to_content(advice.text, NORMAL) + hint)]

    def _build_parameter_item(self, parameter: Parameter, label: str, value: str) -> MenuItem:
        edit = partial(self._edit_horror, parameter) if isinstance(parameter, int) else None
        return MenuItem(
            label,
            edit,
            value=value,
            on_cycle=partial(self._offset_parameter, parameter),
            data=parameter,
        )

    def _highlight_parameter(self, parameter: Parameter) -> None:
        self.menu.request_cursor(lambda item: item.data == parameter)

    def _set_experiment(self, experiment: Experiment) -> None:
        if experiment != self.experiment:
            self._history.append(self.experiment)
            self.experiment = experiment

    def _set_house_rule(self, key: str, value: HouseRuleValue) -> None:
        self._set_experiment(self.experiment.with_house_rules({key: value}))

    def _offset_parameter(self, parameter: Parameter, offset: int) -> None:
        self._set_experiment(self.experiment.with_level_offset(parameter, offset))

    def _cycle_target(self, offset: int) -> None:
        self._target = TARGET_PERCENTAGES[
            (TARGET_PERCENTAGES.index(self._target) + offset) % len(TARGET_PERCENTAGES)
        ]

    def action_undo_change(self) -> None:
        if self._history:
            self.experiment = self._history.pop()
            self._set_edited_horror(None)
            self._highlight_parameter(self._parameter)

    def action_apply_advice(self) -> None:
        if self._advice and self._advice.experiment:
            self._set_experiment(self._advice.experiment)

    def action_remove_parameter(self) -> None:
        parameter = (
            self._get_highlighted_parameter()
            if self._edited_horror_index is None
            else self._edited_horror_index
        )
        if parameter is not None:
            self._set_edited_horror(None)
            self._set_experiment(self.experiment.with_level(parameter, 0))

    def _edit_horror(self, index: int) -> None:
        self._parameter = index
        self._set_edited_horror(index)
        self.menu.request_cursor()

    def _ask_stats(self, index: int) -> None:
        spec, rules = self.experiment.encounter.horror_specs[index], self.experiment.party.rules

        def set_stats(text: str) -> None:
            self._set_experiment(
                self.experiment.with_horror(index, replace_stats(spec, text, rules))
            )

        forms = "+".join(f"{key}=VALUE" for key in list_stats_keys(rules))
        question = f"Type {forms}, or nothing to go by severity:"
        self.open_screen(InputScreen("Own numbers", question, set_stats, spec.stats_text))

    def _add_horror(self) -> None:
        index = len(self.experiment.encounter.horror_specs)
        self._set_experiment(self.experiment.with_horror(index, DEFAULT_HORROR))
        self._edit_horror(index)

    def _pick_foe(self) -> None:
        def add_foe(foe: str) -> None:
            self._set_experiment(
                self.experiment.with_level(foe, self.experiment.get_level(foe) + 1)
            )
            self._highlight_parameter(foe)

        self.open_screen(FoePickerScreen(self.experiment.party.rule_set, add_foe))

    def _pick_party(self) -> None:
        def set_party(listing: PartyListing | None) -> None:
            if listing and listing.party:
                self._set_experiment(
                    self.experiment.with_party(_get_unambiguous_reference(listing), listing.party)
                )

        self.open_screen(PartyPickerScreen(list_saves_cached(), set_party, allow_default=False))

    def _require_experiment(self) -> Experiment:
        if not self.experiment.parameters:
            raise LychgateError(_EMPTY_MESSAGE)
        return self.experiment

    def action_show_report(self) -> None:
        if self._odds_experiment == self._require_experiment() and isinstance(
            self._odds, EncounterOdds
        ):
            source = describe_party_source(self.experiment.party_reference)
            odds = replace(self._odds, party_source=source)
            if readout.is_rough(odds):  # The command would not reproduce a rough sample.
                return
            report = readout.build_report_block(partial(add_odds_report, odds=odds))
            command = build_paragraph(self.experiment.format_command(), ACCENT)
            self.open_screen(TextScreen("The full report", [command, GAP, report]))

    def _open_preview(self) -> None:
        self.open_screen(EncounterPreviewScreen(self._require_experiment()))

    def _ask_path(self) -> None:
        question = "A name or path for the new file:"
        export = partial(_export_experiment, self._require_experiment())
        self.open_screen(InputScreen("Export a scenario", question, export, "encounter.toml"))


def _get_unambiguous_reference(listing: PartyListing) -> str:
    """Return a command-line reference to this party that no save name shadows."""
    if not (spellings := find_conflicting_spellings(listing.name)):
        return listing.name
    if listing.kind == "ready-made":
        return READY_MADE_PREFIX + listing.name
    return format_file_reference(listing.path) if listing.path else spellings[0]


def _export_experiment(experiment: Experiment, path_text: str) -> BaseScreen:
    path = export_scenario(experiment, parse_typed_path(path_text)).absolute()
    options = [("--party", experiment.party_reference), *experiment.list_set_options()]
    commands = [
        build_paragraph(format_command(verb, [str(path)], options), ACCENT)
        for verb in ("play", "simulate")
    ]
    advice = "Its words are placeholders: open it in an editor, and write your own. To run it:"
    return TextScreen(
        "Exported", [build_paragraph(f"Wrote {path}"), GAP, build_paragraph(advice), GAP, *commands]
    )


def _format_command_lines(command: str, width: int, height: int) -> list[Content]:
    lines = wrap_hanging("$ ", to_content(command, MUTED), width) if command else []
    if len(lines) > height:
        return [*lines[: height - 1], to_content("  … r shows the whole command", MUTED)]
    return lines
