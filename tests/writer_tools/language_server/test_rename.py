import pytest
from pygls.exceptions import JsonRpcException

from support.lsp_editor import CELLAR_FILE, MAIN_FILE, PLAYTHROUGH_FILE

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(
    ("name", "marked_text", "new_name", "remaining_count"),
    [
        ("cellar.toml", 'set = "‸candles', "bougies_é", 4),
        ("main.test.toml", 'scene = "‸cellar', "the crypt", 5),
        ("main.toml", 'id = "‸rising-water', "high tide", 0),
        ("main.toml", "{‸bearer", "porter", 0),
        ("main.toml", 'give = "‸rope', "cord", 2),
        ("main.toml", 'use = "‸weather', "sky", 0),
        ("main.toml", 'id = "‸ask', "shout", 1),
        ("main.toml", "‸guess", "reply", 0),
    ],
)
async def test_renamed_story_still_passes(
    story_editor, run_cli, name, marked_text, new_name, remaining_count
):
    await story_editor.rename_symbol(name, marked_text, new_name)
    text = "".join(path.read_text("utf-8") for path in story_editor.directory.iterdir())
    assert text.count(marked_text.partition("‸")[2]) == remaining_count  # prose, comments and keys
    assert run_cli("check", story_editor.directory)[:2] == (0, "No problems found.\n")
    assert run_cli("test", story_editor.directory)[0] == 0


async def test_repeated_choice_id_is_renamed_in_one_scene(story_editor):
    await story_editor.rename_symbol("main.toml", 'id = "‸leave"', "descend")
    assert story_editor.get_text("cellar.toml") == CELLAR_FILE
    expected = PLAYTHROUGH_FILE.replace('"leave",', '"descend",')
    assert story_editor.get_text("main.test.toml") == expected


async def test_step_that_matches_another_choice_by_text_is_unchanged(story_editor):
    old_choice, new_choice = 'id = "leave"\ntext = "Go up"', 'text = "Take your leave"'
    story_editor.replace_text("cellar.toml", old_choice, new_choice)
    await story_editor.rename_symbol("main.toml", 'id = "‸leave"', "descend")
    expected = PLAYTHROUGH_FILE.replace('"leave",', '"descend",')
    assert story_editor.get_text("main.test.toml") == expected


async def test_rename_with_bom_crlf_escapes_and_decomposed_accents(editor):
    template = (
        '\ufeff[scenario]\r\ntitle = "A"\r\n[[scene]]\r\nid = "{0}"\r\n'
        'text = """e\u0301🕯\\u00e9\u2028\\\r\n  {{visits(\\"{1}\\")}} café"""\r\n'
        "goto = [{{ if = \"ended('other', 'café')\", to = '{1}' }}, {{ to = \"{0}\" }}]\r\n"
    )
    editor.set_text("one.toml", template.format("cafe\u0301", "café"))
    await editor.rename_symbol("one.toml", "to = 'ca‸fé'", "inn")
    assert editor.get_text("one.toml") == template.format("inn", "inn")


@pytest.mark.parametrize(
    ("marked_text", "new_name", "expected"),
    [
        ('id = "‸gate"', "cellar", "already in use, at cellar.toml:2"),
        ('id = "‸gate"', 'a"b', "not a valid name"),
        ('id = "‸gate"', "", "must have 1 to"),
        ("‸candles = 2", "bearer", "already in use"),
        ("‸candles = 2", "rope", "already in use"),
        ("‸candles = 2", "rising_water", "Cannot rename"),
        ("‸candles = 2", "two words", "Cannot rename"),
        ("‸candles = 2", "leader", "Cannot rename"),
        ("‸chosen(", "picked", "not defined in this scenario"),
        ("light the ‸cellar", "crypt", "no id, variable or role"),
    ],
)
async def test_invalid_rename_is_refused(story_editor, marked_text, new_name, expected):
    with pytest.raises(JsonRpcException, match=expected):
        await story_editor.rename_symbol("main.toml", marked_text, new_name)


async def test_rename_is_refused_while_a_file_has_a_syntax_error(story_editor):
    story_editor.set_text("cellar.toml", CELLAR_FILE + 'text = """')
    with pytest.raises(JsonRpcException, match=r"cellar\.toml:\d+ has a syntax error"):
        await story_editor.rename_symbol("main.toml", "‸candles = 2", "lamps")
    assert story_editor.get_text("main.toml") == MAIN_FILE
