"""Diagnostics and completion in a campaign file and in its playthroughs."""

import pytest

from support.campaign_files import CAMPAIGN, format_night, write_campaign

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_unsaved_campaign_file_is_checked(editor):
    write_campaign(editor.directory)
    editor.set_text("saga/campaign.toml", CAMPAIGN.replace('"mill"', '"mil"'))
    (diagnostic,) = await editor.wait_for_diagnostics("saga/campaign.toml", ["E301"])
    assert editor.get_range_text("saga/campaign.toml", diagnostic.range) == '"mil"'
    editor.set_text("saga/well.toml", format_night("well").replace("minutes", "minuts"))
    editor.set_text("saga/campaign.toml", CAMPAIGN)
    await editor.wait_for_diagnostics("saga/well.toml", ["E201"])
    await editor.wait_for_diagnostics("saga/campaign.toml", [])


async def test_campaign_playthrough_is_checked_against_the_campaign(editor):
    write_campaign(editor.directory)
    text = '[[playthrough]]\nname = "All"\nnights = ["mil"]\nending = "victory"'
    editor.set_text("saga/campaign.test.toml", text)
    await editor.wait_for_diagnostics("saga/campaign.test.toml", ["E301"])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("‸", "nights interlude rise"),
        ('nights = ["‸"]', "mill well ghoul-vigil"),
        ("[[campaign.rise]]\n‸", "night severity unusual"),
    ],
)
async def test_campaign_keys_and_parts_are_completed(editor, source, expected):
    write_campaign(editor.directory)
    labels = await editor.list_completions("saga/campaign.toml", f"[campaign]\n{source}")
    assert set(labels) >= set(expected.split())
