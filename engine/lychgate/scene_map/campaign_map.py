"""A campaign's structure, as text and as a `SceneMap` whose nodes are its parts."""

from collections.abc import Iterator

from lychgate.scenario.campaign_model import Campaign, Rise
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.scene_map.model import MapEdge, MapExit, MapNode, SceneMap, truncate_text
from lychgate.text_format import format_count


def render_campaign_text(campaign: Campaign, width: int) -> Iterator[str]:
    def format_part(prefix: str, part: ScenarioMetadata) -> str:
        return truncate_text(f"{prefix}{part.id} · {part.title}", width)

    yield f"{campaign.title}: {format_count(campaign.night_count, 'night')}"
    yield ""
    if campaign.prologue:
        yield from (format_part("● prologue: ", campaign.prologue), "▼")
    yield f"◆ {format_count(len(campaign.nights), 'night')}, in the player's order"
    yield from (format_part("├─ ", night) for night in campaign.nights)
    if campaign.interlude:
        yield format_part("└─ after each: ", campaign.interlude)
    else:
        yield "└─ between them: the usual downtime"
    if campaign.finale:
        yield from ("▼", format_part("● finale: ", campaign.finale))
    if campaign.epilogue:
        yield from ("▼", format_part("● epilogue, at any end: ", campaign.epilogue))
    if campaign.rises:
        yield ""
        yield from map(_describe_rise, campaign.rises)


def build_campaign_map(campaign: Campaign) -> SceneMap:
    def create_node(part: ScenarioMetadata | None) -> MapNode | None:
        return MapNode(part.id, part.title) if part else None

    prologue, finale = create_node(campaign.prologue), create_node(campaign.finale)
    choice = MapNode("choose a night", kind="pool")
    nights = [MapNode(night.id, night.title) for night in campaign.nights]
    interlude = create_node(campaign.interlude) or MapNode("downtime", kind="pool")
    end = create_node(campaign.epilogue) or MapNode("the end", kind="pool")
    if prologue:
        _add_edge(prologue, choice)
    for night in nights:
        _add_edge(choice, night, "once")
        _add_edge(night, interlude)
    _add_edge(interlude, choice, "a night is open")
    _add_edge(interlude, finale or end, "every night played")
    if finale:
        _add_edge(finale, end)
    _add_edge(interlude, end, "defeat, or no one left" if campaign.interlude else "no one left")
    nodes = [node for node in (prologue, choice, *nights, interlude, finale, end) if node]
    for index, node in enumerate(nodes):
        node.index = index
    return SceneMap(campaign.title, nodes, [])


def _add_edge(source: MapNode, target: MapNode, label: str = "") -> None:
    source.exits.append(MapExit([MapEdge(label, target)]))


def _describe_rise(rise: Rise) -> str:
    effects = (
        f"severity {rise.severity:+}" if rise.severity else "",
        f"tests {rise.modifier:+}" if rise.modifier else "",
        "every horror is unusual" if rise.unusual else "",
    )
    return f"From night {rise.night}: {', '.join(filter(None, effects)) or 'nothing added'}"
