"""One server process for all of these tests, and an editor on a new directory for each."""

import os
import sys
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types

from support.lsp_editor import Editor


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def lsp_client(tmp_path_factory):
    pytest_lsp = pytest.importorskip("pytest_lsp")
    client = pytest_lsp.make_test_lsp_client()
    environment = os.environ | {"LYCHGATE_SAVES": str(tmp_path_factory.mktemp("saves"))}
    await client.start_io(str(Path(sys.executable).with_name("lychgate")), "lsp", env=environment)
    capabilities = pytest_lsp.client_capabilities("neovim")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=["utf-8", "utf-16"])
    result = await client.initialize_session(types.InitializeParams(capabilities))
    assert result.capabilities.position_encoding == "utf-16"
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(loop_scope="session")
async def editor(lsp_client, tmp_path):
    editor = Editor(lsp_client, tmp_path.resolve() / "my stories" / "puits é")
    editor.directory.mkdir(parents=True)
    yield editor
    for name in list(editor.buffers):
        editor.close_file(name)
    assert not lsp_client.messages


@pytest.fixture
def story_editor(editor):
    editor.write_story()
    return editor
