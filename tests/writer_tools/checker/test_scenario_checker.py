from lychgate.scenario.loader import compile_scenario
from lychgate.writer_tools.checker import ScenarioChecker, diagnostics

CRYPT = '\n[[scene]]\nid = "crypt"\ngoto = "dawn"'


def list_codes(checker):
    return [diagnostic.code for diagnostic in checker.list_diagnostics()]


def test_random_walks_run_separately_and_can_be_cancelled(tmp_path):
    path = tmp_path / "gate.toml"
    header = '[scenario]\ntitle = "Gate"\n[[scene]]\nid = "gate"\n'
    path.write_text(header + diagnostics.EMPTY_MENU.example.split('"gate"\n', 1)[1] + CRYPT)
    checker = ScenarioChecker(compile_scenario(path))
    checker.run_static_passes()
    assert list_codes(checker) == ["W601"]
    assert not checker.run_random_walks(is_cancelled=lambda: True)
    assert list_codes(checker) == ["W601"]
    assert checker.run_random_walks()
    assert list_codes(checker) == ["W603", "W601"]
