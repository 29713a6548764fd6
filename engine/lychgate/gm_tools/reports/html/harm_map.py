"""The HTML report's scene map, with each scene shaded by the harm done there in a simulation.

It selects and annotates the nodes and renders the legend; `scene_map.svg` draws them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lychgate.html_markup import Markup, render_tag
from lychgate.scene_map.model import MapNode, build_scene_map
from lychgate.scene_map.svg import NodeAnnotation, render_svg_rows
from lychgate.simulation.results import SimulationResult
from lychgate.simulation.risks import list_graded_harms
from lychgate.text_format import format_percent

MAX_NODES = 400
_SHADES = (  # (symbol, legend text) by shade index; the symbol survives monochrome printing
    ("", "No harm"),
    ("!", "Harm, but no death or severe harm"),
    ("†", "Under 1 grave harm in 100 runs"),
    ("††", "1 to 5"),
    ("†††", "5 or more"),
)


class SceneHarm(NamedTuple):
    """The mean number of harms that one scene does per run."""

    graded: float = 0  # deaths and severe harms
    total: float = 0


def compute_harm_by_scene(simulation: SimulationResult) -> dict[str, SceneHarm]:
    rule_set = simulation.risks.rule_set
    rates_by_scene: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source in simulation.sources:
        rates_by_scene[source.scene].update(source.harms)
    graded_harms = list_graded_harms(rule_set)
    all_harms = dict.fromkeys([*rule_set.harms, *graded_harms])
    return {
        scene: SceneHarm(
            sum(rates[harm] for harm in graded_harms), sum(rates[harm] for harm in all_harms)
        )
        for scene, rates in rates_by_scene.items()
    }


def render_harm_map(simulation: SimulationResult) -> Iterator[Markup]:
    harms = compute_harm_by_scene(simulation)
    all_nodes = build_scene_map(simulation.job.scenario, simulation.job.start).nodes
    nodes = _select_nodes(all_nodes, harms, simulation.scenes)
    if omitted_count := len(all_nodes) - len(nodes):
        yield render_tag(
            "p",
            f"It shows the {MAX_NODES} scenes that are most harmful or most visited, and "
            f"leaves out {omitted_count:,}. To map a later part, use --from SCENE.",
        )
    yield _render_legend()
    annotations = {node: _annotate_node(node, harms, simulation.scenes) for node in nodes}
    yield render_tag("div", *render_svg_rows(annotations), class_="map")


def _select_nodes(
    nodes: list[MapNode], harms: Mapping[str, SceneHarm], visit_rates: Mapping[str, float]
) -> list[MapNode]:
    """Keep at most MAX_NODES: the start, the most harmful (up to half), then the most visited."""
    by_harm = sorted(nodes, key=lambda node: harms.get(node.name, SceneHarm()), reverse=True)
    max_harm_nodes = [node for node in by_harm[: MAX_NODES // 2] if node.name in harms]
    by_visits = sorted(nodes, key=lambda node: -visit_rates.get(node.name, 1))
    selected = set(list(dict.fromkeys([nodes[0], *max_harm_nodes, *by_visits]))[:MAX_NODES])
    return [node for node in nodes if node in selected]


def _annotate_node(
    node: MapNode, harms: Mapping[str, SceneHarm], visit_rates: Mapping[str, float]
) -> NodeAnnotation:
    shade_index = _get_shade_index(harms.get(node.name, SceneHarm()))
    symbol, shade_class = _SHADES[shade_index][0], f"shade{shade_index}"
    visit_rate = visit_rates.get(node.name) if node.is_scene else None
    if visit_rate is None:
        return NodeAnnotation(symbol, (shade_class,))
    if visit_rate == 0:
        return NodeAnnotation("never", (shade_class, "never"))
    return NodeAnnotation(f"{format_percent(visit_rate)} {symbol}".rstrip(), (shade_class,))


def _get_shade_index(harm: SceneHarm) -> int:
    return sum((harm.total > 0, harm.graded > 0, harm.graded >= 0.01, harm.graded >= 0.05))


def _render_legend() -> Markup:
    entries = [(f"shade{index}", symbol, text) for index, (symbol, text) in enumerate(_SHADES)]
    entries += [("shade0 never", "", "Never reached"), ("shade0 ending", "", "An ending")]
    items = (
        render_tag("li", render_tag("b", symbol, class_=css_class), text)
        for css_class, symbol, text in entries
    )
    explanation = (
        "Read downwards. Each box has a number, the scene's id and the share of runs that reach "
        "it. “→12” is a way to box 12 that is not drawn, “+2” is two more, and “back” returns to "
        "the scene that called."
    )
    return render_tag(
        "div", render_tag("ul", *items), render_tag("p", explanation, class_="note"), class_="key"
    )
