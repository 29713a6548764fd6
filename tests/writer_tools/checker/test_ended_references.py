"""`ended(...)` is checked against this scenario, the bundled ones and its siblings."""

import pytest

from lychgate.writer_tools.checker import check_scenario

ENDING = 'ending = { outcome = "survived" }'


@pytest.mark.parametrize(
    ("arguments", "expected_fix"),
    [
        ("'ghoul-vigil', 'released'", None),
        ("'ghoul-vigil', 'relased'", '"released"'),
        ("'ghoul-vigil', 'stairhead'", "Its endings"),
        ("'goul-vigil'", '"ghoul-vigil"'),
        ("'The Ghoul Vigil'", '"ghoul-vigil"'),
        ("'crypt-1', 'dawn'", None),
        ("'crypt-1', 'dwan'", '"dawn"'),
        ("'crypt-2', 'dusk'", None),
        ("'crypt-2', 'dawn'", '"dusk"'),
        ("'crypt-3', 'anything'", None),
        ("'ghoul-vigil-2', 'anything'", None),
        ("'another-story', 'anything'", None),
        ("'unreadable', 'anything'", None),
    ],
)
def test_ended_reference(tmp_path, arguments, expected_fix):
    heading = '[scenario]\ntitle = "T"\n[[scene]]\n'
    (tmp_path / "crypt-1.toml").write_text(f'{heading}id = "dawn"\n{ENDING}')
    (tmp_path / "unreadable.toml").write_text("[[")
    text = f'text = [{{ if = "ended({arguments})", say = "Again." }}]'
    (tmp_path / "crypt-2.toml").write_text(f'{heading}id = "dusk"\n{text}\n{ENDING}')
    diagnostics = check_scenario(tmp_path / "crypt-2.toml")
    assert [diagnostic.code for diagnostic in diagnostics] == (["W619"] if expected_fix else [])
    assert all(expected_fix in diagnostic.fix for diagnostic in diagnostics)
