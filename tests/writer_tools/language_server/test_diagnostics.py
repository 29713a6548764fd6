import json

import pytest
from lsprotocol import types

from support.lsp_editor import CELLAR_FILE, MAIN_FILE, PLAYTHROUGH_FILE

pytestmark = pytest.mark.asyncio(loop_scope="session")

SINGLE_FILE = """\
[scenario]
title = "One"
[[scene]]
id = "start"
goto = "finish"
[[scene]]
id = "finish"
ending = { outcome = "survived" }
"""


async def test_unsaved_error_is_reported_with_its_fix_then_cleared(story_editor):
    story_editor.replace_text("main.toml", 'failure = "cellar"', 'failure = "celar"')
    (diagnostic,) = await story_editor.wait_for_diagnostics("main.toml", ["E301"])
    assert story_editor.get_range_text("main.toml", diagnostic.range) == '"celar"'
    assert 'Did you mean "cellar"?' in diagnostic.message
    story_editor.set_text("main.toml", MAIN_FILE)
    await story_editor.wait_for_diagnostics("main.toml", [])


async def test_edit_reports_errors_in_closed_files_until_it_is_discarded(story_editor):
    story_editor.replace_text("main.toml", 'pick = "bearer" }', 'pick = "bearer2" }')
    await story_editor.wait_for_diagnostics("cellar.toml", ["E304"])
    story_editor.close_file("main.toml")
    await story_editor.wait_for_diagnostics("cellar.toml", [])


@pytest.mark.parametrize("name", ["new.toml", "part two/new.toml"])
async def test_never_saved_file_joins_its_directory(story_editor, name):
    story_editor.replace_text("main.toml", 'failure = "cellar"', 'failure = "pit"')
    await story_editor.wait_for_diagnostics("main.toml", ["E301"])
    story_editor.set_text(name, '[[scene]]\nid = "pit"\ngoto = "home"\n')
    await story_editor.wait_for_diagnostics("main.toml", [])


async def test_unsaved_second_file_joins_a_single_file(editor):
    editor.write_file("one.toml", SINGLE_FILE)
    editor.replace_text("one.toml", 'goto = "finish"', 'goto = "middle"')
    editor.set_text("two.toml", '[[scene]]\nid = "middle"\ngoto = "finish"\ntitel = ""')
    await editor.wait_for_diagnostics("two.toml", ["E201"])
    await editor.wait_for_diagnostics("one.toml", [])


async def test_scenarios_that_share_a_directory_are_checked_separately(editor):
    for name in ("one.toml", "two.toml"):
        editor.write_file(name, SINGLE_FILE)
        editor.set_text(name, SINGLE_FILE)
    editor.replace_text("two.toml", '"finish"', '"finsh"')
    await editor.wait_for_diagnostics("two.toml", ["E301"])
    await editor.wait_for_diagnostics("one.toml", [])


async def test_range_is_exact_with_bom_crlf_emoji_and_decomposed_accents(editor):
    prose = "🕯 e\u0301e\u0301\u2028 {oops}"
    scenes = f'{{ id = "a", text = "{prose}", ending = {{ outcome = "survived" }} }}'
    text = f'\ufeffscene = [{scenes}]\r\n[scenario]\r\ntitle = "e\u0301"\r\ntitel = 1\r\n'
    editor.set_text("one.toml", text)
    diagnostics = await editor.wait_for_diagnostics("one.toml", ["E301", "E201"])
    underlined = [editor.get_range_text("one.toml", item.range) for item in diagnostics]
    assert underlined == ["{oops}", "titel"]


async def test_final_diagnostics_equal_those_of_check(editor, run_cli):
    # Only the random walks find that the condition leaves the menu empty.
    text = SINGLE_FILE.replace(
        'goto = "finish"',
        "do = [{ set = \"n = roll('1d2')\" }]\n"
        '[[scene.choice]]\ntext = "Go"\nif = "n == 1"\ngoto = "finish"',
    )
    editor.write_file("one.toml", text + "[vars]\nn = 0\nunused = 1\n")
    problems = json.loads(run_cli("check", editor.directory / "one.toml", "--json")[1])["problems"]
    assert len(problems) == 2
    for length in range(0, len(text), 5):
        editor.set_text("one.toml", text[:length])
    editor.set_text("one.toml", (editor.directory / "one.toml").read_text())
    diagnostics = await editor.wait_for_diagnostics("one.toml", [item["code"] for item in problems])
    assert [(item.range.start.line + 1, item.message) for item in diagnostics] == [
        (item["line"], f"{item['message']}\n{item['fix']}".strip()) for item in problems
    ]


@pytest.mark.parametrize("name", ["main.test.toml", "unsaved.test.toml"])
async def test_playthrough_is_checked_against_the_unsaved_scenario(story_editor, name):
    story_editor.set_text(name, PLAYTHROUGH_FILE.replace('scene = "cellar"', 'scene = "pit"'))
    await story_editor.wait_for_diagnostics(name, ["E301"])
    story_editor.set_text("cellar.toml", CELLAR_FILE + '[[scene]]\nid = "pit"\ngoto = "home"\n')
    await story_editor.wait_for_diagnostics(name, [])


async def test_playthrough_without_a_scenario_explains_why(editor):
    editor.set_text("lost.test.toml", 'scenario = "missing.toml"\n' + PLAYTHROUGH_FILE)
    (diagnostic,) = await editor.wait_for_diagnostics("lost.test.toml", [None])
    assert "missing.toml" in diagnostic.message


@pytest.mark.parametrize("name", ["us.party.toml", "us.toml"])
async def test_party_is_checked(editor, name):
    editor.set_text(name, 'rules = "dread"\n[[member]]\nname = "Ada"\nnmae = 1\n')
    (diagnostic,) = await editor.wait_for_diagnostics(name, ["E201"])
    assert editor.get_range_text(name, diagnostic.range) == "nmae"


async def test_saved_file_that_is_not_utf8_is_reported(story_editor):
    story_editor.set_text("main.toml", MAIN_FILE)
    await story_editor.wait_for_diagnostics("main.toml", [])
    (story_editor.directory / "added.toml").write_bytes(b"# caf\xe9")
    event = types.FileEvent(story_editor.get_uri("added.toml"), types.FileChangeType.Created)
    story_editor.client.workspace_did_change_watched_files(
        types.DidChangeWatchedFilesParams([event])
    )
    await story_editor.wait_for_diagnostics("added.toml", ["E104"])


async def test_other_toml_is_ignored(editor):
    other_files = {
        "pyproject.toml": "[project]\nname = ‸",
        "wrangler.toml": "[vars]\nkey = 1\n[‸",
        "story/.helix/languages.toml": "[[language]]\n‸",
        "cargo.test.toml": "[package]\n‸",
    }
    editor.write_file("story/main.toml", MAIN_FILE)
    editor.write_file("story/cellar.toml", CELLAR_FILE)
    for name, text in other_files.items():
        assert await editor.list_completions(name, text) == {}
    editor.set_text("nested/one.toml", SINGLE_FILE)
    await editor.wait_for_diagnostics("nested/one.toml", [])
    assert not set(map(editor.get_uri, other_files)) & editor.client.diagnostics.keys()
