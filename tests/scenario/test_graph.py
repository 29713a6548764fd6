"""`list_edges`: the targets, kinds and labels of the edges from a scene."""

from pathlib import Path

from lychgate.scenario.graph import list_edges
from lychgate.scenario.loader import load_scenario


def test_edges_have_their_kind_and_label():
    scenario = load_scenario(Path(__file__).parents[1] / "data" / "examples" / "salt-cellar.toml")
    edges = [
        (edge.target, edge.kind, edge.label)
        for edge in list_edges(scenario)
        if edge.source == "cellar"
    ]
    assert edges == [
        ("ledger", "success", "Burn a candle over the ledger ({candles} left), success"),
        ("cellar", "failure", "Burn a candle over the ledger ({candles} left), failure"),
        ("door", "goto", "Unlock the sea door"),
        ("bolted", "goto", "Go back up and bolt the hatch, if party.size > 1 and bearer.failed"),
        ("walked-away", "goto", "Go back up and bolt the hatch"),
        ("flooded", "clock", "clock The tide comes in"),
    ]
