import pytest

from lychgate.scenario.file_schema import ChoiceSchema
from support.lsp_editor import CELLAR_FILE

pytestmark = pytest.mark.asyncio(loop_scope="session")


def insert_scene(source):
    return f'[[scene]]\nid = "new"\n{source}\n\n{CELLAR_FILE}'


@pytest.mark.parametrize(
    ("source", "expected", "unexpected"),
    [
        ("‸", "title goto then input", "id reply"),
        ("[[scene.‸", "choice", "title"),
        ("[[‸]]", "scene snippet item", "title"),
        ("do = [{ give = 'rope', ‸", "count if", "give"),
        ("test = { success = { ‸ } }", "say do goto", "trait"),
        ('test = { trait = "‸', "wits will", "gate"),
        ("once = ‸", "true false", "gate"),
        ('text = [{ style = "‸" }]', "verse letter", "gate"),
        ('goto = "‸', "gate home new", "candles"),
        ('do = [{ say = "unclosed" \ngoto = "‸"', "gate home", "candles"),
        ('input = { else = "‸" }', "gate", "guess"),
        ('input = { into = "‸" }', "guess", "gate"),
        ('text = [{ use = "‸" }]', "weather", "gate"),
        ('do = [{ take = "‸" }]', "rope", "gate"),
        ('do = [{ harm = 1, who = "‸" }]', "bearer leader", "each"),
        ('fight = { foes = ["‸"] }', "ghoul", "gate"),
        ('if = "not ‸', "candles rising_water bearer leader chosen", "gate rising-water"),
        ('text = "🕯 It is {can‸"', "candles", "gate"),
        ('text = "{bearer.‸}"', "hurt composure they", "size candles"),
        ('if = "party.‸"', "size skilled", "hurt"),
        ('if = "visits(\'‸"', "gate", "rope"),
        ("if = \"chosen('cellar', '‸')\"", "leave", "ask"),
        ("if = \"leader.trait('‸')\"", "wits", "gate"),
        ("if = \"party.skilled('‸')\"", "notice stealth", "wits"),
    ],
)
async def test_candidates_depend_on_the_context(story_editor, source, expected, unexpected):
    labels = set(await story_editor.list_completions("cellar.toml", insert_scene(source)))
    assert labels >= set(expected.split())
    assert not labels & set(unexpected.split())


@pytest.mark.parametrize("source", ['text = "The can‸"', 'text = "{{‸"', "# go‸", 'title = "‸"'])
async def test_prose_and_comments_have_no_candidates(story_editor, source):
    assert await story_editor.list_completions("cellar.toml", insert_scene(source)) == {}


async def test_nested_choice_offers_every_schema_key(story_editor):
    source = insert_scene("[[scene.choice]]\n[[scene.choice.choice]]\n‸")
    items = await story_editor.list_completions("cellar.toml", source)
    assert set(items) == set(ChoiceSchema.__struct_encode_fields__)
    assert items["text"].documentation == "The line in the menu."


@pytest.mark.parametrize(
    ("source", "label", "expected"),
    [
        ("ti‸", "title", "title = "),
        ('ti‸tel = "A"', "title", 'title = "A"'),
        ("goto = ga‸", "gate", 'goto = "gate"'),
        ('do = [{ tick = "rising-‸w" }]', "rising-water", 'do = [{ tick = "rising-water" }]'),
        ('text = "🕯 {1 + ca‸} left"', "candles", 'text = "🕯 {1 + candles} left"'),
    ],
)
async def test_accepting_a_candidate_replaces_the_word(story_editor, source, label, expected):
    items = await story_editor.list_completions("cellar.toml", insert_scene(source))
    story_editor.apply_edits("cellar.toml", [items[label].text_edit])
    assert story_editor.get_text("cellar.toml") == insert_scene(expected)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("main.test.toml", "[[playthrough]]\nvars = { ‸", "candles guess"),
        ("main.test.toml", '[[playthrough]]\nsteps = ["‸', "ask leave"),
        ("main.test.toml", '[[playthrough]]\nsteps = [{ ending = "‸', "home survived"),
        ("us.party.toml", 'rules = "‸', "dread sanity"),
        ("us.party.toml", 'rules = "dread"\n[[member]]\n‸', "name retainer"),
        ("us.party.toml", 'rules = "dread"\n[house_rules]\n‸', "bennies boxes"),
        ("us.party.toml", 'rules = "sanity"\n[house_rules]\nrecovery = "‸', "paid full"),
    ],
)
async def test_playthroughs_and_parties_are_completed(story_editor, name, text, expected):
    assert set(await story_editor.list_completions(name, text)) >= set(expected.split())
