"""Tests `simulate --html`: agreement with the JSON, escaping, the harm map and path validation."""

import re
from html.parser import HTMLParser

import pytest

from lychgate import resources
from lychgate.gm_tools.reports.html import harm_map
from lychgate.scenario.loader import load_scenario
from lychgate.scene_map import grid_layout
from lychgate.scene_map.model import build_scene_map

UNSAFE_HTML = "</title><script>x</script>&amp;"


class ParsedPage(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source = path.read_text(encoding="utf-8")
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data

    @property
    def node_classes(self):
        """The CSS classes of each map node, by scene id."""
        matches = re.findall(r'<g class="([^"]*)"[^>]*><title>([^\n<]*)', self.source)
        return {scene: classes for classes, scene in matches}


@pytest.fixture
def render_page(tmp_path, run_cli):
    def render_scenario(scenario, *options):
        path = tmp_path / "report.html"
        exit_code, _, stderr = run_cli(
            "simulate", scenario, "--runs", 200, "--html", path, *options
        )
        assert (exit_code, stderr) == (0, f"Wrote {path}\n")
        return ParsedPage(path)

    return render_scenario


def test_page_matches_json_and_has_no_external_resources(render_page, run_json_report):
    parsed, result = (
        render_page("cold-chain"),
        run_json_report("simulate", "cold-chain", "--runs", 200),
    )
    assert all(sentence in parsed.text for sentence in result["verdict"]["words"].split(". "))
    for scene, fraction in result["endings"].items():
        assert re.search(
            rf"\({scene}\)[a-z]+{f'{fraction:.1%}' if fraction else 'never'}", parsed.text
        )
    assert parsed.node_classes.keys() >= result["scenes"].keys()
    unreached = {scene for scene, classes in parsed.node_classes.items() if "never" in classes}
    assert unreached == set(result["unreached"])
    assert not parsed.tags & {"script", "link", "img", "iframe"}
    assert not parsed.attributes & {"src", "href"}
    assert "url(" not in parsed.source and "@import" not in parsed.source


def test_scene_shade_reflects_harm_rate(render_page, write_scenario):
    path = write_scenario(
        'id = "calm", goto = "fright"',
        'id = "fright", do = [{ horror = "h", who = "leader" }], goto = "pit"',
        'id = "pit", do = [{ kill = "random" }], goto = "end"',
        before='horror = [{ id = "h", fear = "terror", severity = 1 }]',
    )
    expected = {"calm": "shade0", "fright": "shade1", "pit": "shade4", "end": "shade0 ending"}
    assert render_page(path).node_classes == expected


def test_user_text_is_escaped(render_page, write_scenario, write_party):
    path = write_scenario(
        f'id = "a", title = "{UNSAFE_HTML}\\u001b", do = [{{ horror = "h" }}], choice = ['
        f'{{ text = "On", goto = "end" }}, {{ text = "{UNSAFE_HTML}", if = "party.size > 9" }}]',
        before=f'horror = [{{ id = "h", name = "{UNSAFE_HTML}", fear = "terror", severity = 5 }}]',
    )
    parsed = render_page(path, "--party", write_party("sanity", f'name = "{UNSAFE_HTML}"'))
    assert "script" not in parsed.tags and "\x1b" not in parsed.source
    assert parsed.text.count(UNSAFE_HTML) >= 4


def test_truncated_map_keeps_harmful_scenes_and_reports_omitted_count(
    render_page, write_scenario, monkeypatch
):
    monkeypatch.setattr(harm_map, "MAX_NODES", 10)
    chain = [f'id = "s{index}", goto = "s{index + 1}"' for index in range(30)]
    parsed = render_page(
        write_scenario(*chain, 'id = "s30", do = [{ kill = "random" }], goto = "end"')
    )
    assert len(parsed.node_classes) == 10 and parsed.node_classes["s30"] == "shade4"
    assert "leaves out 22" in parsed.text


@pytest.mark.parametrize("scenario", resources.list_scenario_ids())
def test_nodes_overlap_no_node_or_edge(scenario):
    nodes = build_scene_map(load_scenario(scenario)).nodes
    targets = {node: [edge.target for edge in node.edges] for node in nodes}
    cells = grid_layout.assign_grid_cells(targets)
    occupied_cells, routed_edges = set(cells.values()), grid_layout.route_edges(targets, cells)
    assert len(occupied_cells) == len(nodes) and len(routed_edges) > len(nodes) / 2
    for source, target, column in routed_edges:
        assert not occupied_cells & {
            (row, column) for row in range(cells[source].row + 1, cells[target].row)
        }


def test_existing_report_is_overwritten(render_page):
    render_page("cold-chain")
    assert "Cold Chain" not in render_page("ghoul-vigil").text


def test_invalid_path_fails_before_simulation_and_changes_no_file(
    run_cli, write_scenario, tmp_path, monkeypatch
):
    monkeypatch.setattr("lychgate.simulation.monte_carlo.run_simulation", None)
    path, notes = write_scenario(), tmp_path / "notes.html"
    notes.write_text("<p>Mine</p>")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for invalid_path in (
        path,
        notes,
        tmp_path,
        tmp_path / "no" / "such.html",
        tmp_path / "new.toml",
    ):
        exit_code, stdout, stderr = run_cli("simulate", path, "--html", invalid_path)
        assert (exit_code, stdout) == (1, "") and str(invalid_path) in stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
