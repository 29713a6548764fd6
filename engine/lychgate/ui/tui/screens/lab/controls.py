"""Build the lab's menu items for one horror, and for the party's autoplay strategies."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from lychgate.gm_tools.encounter import BOOLEAN_TAGS, HorrorSpec, list_feared_things
from lychgate.gm_tools.lab.experiment import Experiment
from lychgate.rules.decisions import DecisionType
from lychgate.rules.types import FEARS
from lychgate.runtime.autoplay import PLAY_STYLES
from lychgate.scenario.loader import load_bestiary
from lychgate.text_format import capitalize_first
from lychgate.ui.tui.widgets.menu_item import MenuItem, cycle_value

ChangeHandler = Callable[[Experiment], None]

_FLEE_LABELS = {"random": "if losing", "cautious": "early", "reckless": "at the last"}


def format_horror_label(index: int, horror: HorrorSpec) -> str:
    tags = [tag for tag in BOOLEAN_TAGS if getattr(horror, tag)]
    parts = [
        capitalize_first(horror.fear),
        *tags,
        horror.thing and f"({horror.thing})",
        horror.stats_text,
    ]
    return f"{index + 1}. " + " ".join(
        filter(None, [*parts, horror.witness and f"@{horror.witness}"])
    )


def build_horror_items(
    experiment: Experiment, index: int, on_change: ChangeHandler
) -> list[MenuItem]:
    horror = experiment.encounter.horror_specs[index]

    def build_item(label: str, field: str, values: Sequence[Any], value_text: str) -> MenuItem:
        def cycle_field(offset: int) -> None:
            value = cycle_value(values, getattr(horror, field), offset)
            on_change(experiment.with_horror(index, replace(horror, **{field: value})))

        return MenuItem(label, value=value_text, on_cycle=cycle_field)

    # A row is hidden if the rule set ignores it, unless it is set and must remain editable.
    tags = experiment.party.rule_set.horror_tags
    optional_items = []
    if "sudden" in tags or horror.sudden:
        optional_items.append(
            build_item("Sudden", "sudden", (False, True), "yes" if horror.sudden else "no")
        )
    if "thing" in tags or horror.thing:
        things = _list_thing_options(experiment)
        optional_items.append(build_item("Thing", "thing", things, horror.thing or "something new"))
    return [
        build_item("Fear", "fear", FEARS, horror.fear),
        MenuItem(
            "Severity",
            value=str(horror.severity),
            on_cycle=lambda offset: on_change(experiment.with_level_offset(index, offset)),
        ),
        build_item("Weird", "weird", (False, True), "yes" if horror.weird else "no"),
        build_item("Cosmic", "cosmic", (False, True), "yes" if horror.cosmic else "no"),
        build_item("Who", "witness", ["", *experiment.member_names], horror.witness or "everyone"),
        *optional_items,
    ]


def _list_thing_options(experiment: Experiment) -> list[str]:
    # "+" and "@" are separators in the command that the lab prints.
    feared = [
        thing for thing in list_feared_things(experiment.party) if not {"+", "@"} & set(thing)
    ]
    in_use = [horror.thing for horror in experiment.encounter.horror_specs]
    return list(dict.fromkeys(["", *feared, *load_bestiary(), *in_use]))


def build_strategy_items(experiment: Experiment, on_change: ChangeHandler) -> list[MenuItem]:
    """Return items for only the strategies that affect this experiment."""
    autoplay = experiment.autoplay

    def build_strategy_item(decision_type: DecisionType) -> MenuItem:
        name = autoplay.get_strategy_name(decision_type)

        def cycle_strategy(offset: int) -> None:
            new_name = cycle_value(list(decision_type.strategies_by_name), name, offset)
            names = autoplay.strategy_names | {decision_type.kind: new_name}
            on_change(replace(experiment, autoplay=replace(autoplay, strategy_names=names)))

        return MenuItem(decision_type.title, value=name, on_cycle=cycle_strategy)

    def cycle_play_style(offset: int) -> None:
        name = cycle_value(list(PLAY_STYLES), autoplay.name, offset)
        on_change(replace(experiment, autoplay=replace(autoplay, name=name)))

    items = list(map(build_strategy_item, experiment.party.rule_set.flag_decision_types))
    if experiment.encounter.foes:
        items.append(
            MenuItem("They flee", value=_FLEE_LABELS[autoplay.name], on_cycle=cycle_play_style)
        )
    return items
