"""`Editor`: drives a real `lychgate lsp` process through an LSP client, as an editor would."""

import asyncio
import re
from itertools import count

from lsprotocol import types
from pygls.uris import to_fs_path

CURSOR = "‸"
_LINE_BREAK = re.compile(r"\r\n?|\n")

MAIN_FILE = """\
[scenario]
id = "well"
title = "The well"
keep = ["candles", "rope"]

[vars]
candles = 2
guess = ""

[[clock]]
id = "rising-water"
size = 9

[[snippet]]
id = "weather"
text = "Rain{', and {candles} candles' if candles > 0}."

[[item]]
id = "rope"
name = "A rope"

[[scene]]
id = "gate"
title = "The gate"
text = ["🕯 {candles} candles light the cellar. {{candles}}", { use = "weather" }]  # candles
do = [{ pick = "bearer" }, { give = "rope", count = "candles" }, { tick = "rising-water" }]

[[scene.choice]]
id = "ask"
text = "Call out"
reply = "{bearer} listens."

[[scene.choice.choice]]
text = "Again"
if = "chosen('gate', 'ask') and rising_water < 5"
test = { trait = "wits", success = { say = "{candles}", goto = "cellar" }, failure = "cellar" }

[[scene.choice]]
id = "leave"
text = "Climb down"
goto = "cellar"
"""
CELLAR_FILE = """\
[[scene]]
id = "cellar"
text = "Visit {visits('cellar')} to the cellar{' with a rope' if has(\\"rope\\")}. {guess}"
do = [{ set = "candles -= 1" }, { calm = 1, who = "bearer" }]

[[scene.choice]]
id = "leave"
text = "Go up"
goto = "door"

[[scene]]
id = "door"
input = { ask = "Which?", into = "guess", else = "cellar", answers = [{ is = "cellar", to = "home" }] }

[[scene]]
id = "home"
ending = { outcome = "survived" }
"""  # noqa: E501
PLAYTHROUGH_FILE = """\
[[playthrough]]
name = "Down to the cellar"
vars = { candles = 3 }
clocks = { rising-water = 1 }
steps = [
  "leave",
  { scene = "cellar", expect = "candles == 2", shown = "cellar", offered = "leave" },
]
"""


def find_position(text, offset):
    lines = _LINE_BREAK.split(text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def find_offset(text, position):
    line_start = [0, *(match.end() for match in _LINE_BREAK.finditer(text))][position.line]
    prefix = text[line_start:].encode("utf-16-le")[: 2 * position.character]
    return line_start + len(prefix.decode("utf-16-le"))


class Editor:
    def __init__(self, client, directory):
        self.client = client
        self.directory = directory
        self.buffers = {}
        self._versions = count(1)

    def get_uri(self, name):
        return (self.directory / name).as_uri()

    def get_name(self, uri):
        return type(self.directory)(to_fs_path(uri)).relative_to(self.directory).as_posix()

    def write_file(self, name, text):
        (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).write_bytes(text.encode())

    def write_story(self):
        self.write_file("main.toml", MAIN_FILE)
        self.write_file("cellar.toml", CELLAR_FILE)
        self.write_file("main.test.toml", PLAYTHROUGH_FILE)

    def get_text(self, name):
        if name in self.buffers:
            return self.buffers[name]
        return (self.directory / name).read_bytes().decode()

    def get_range_text(self, name, text_range):
        text = self.get_text(name)
        return text[find_offset(text, text_range.start) : find_offset(text, text_range.end)]

    def set_text(self, name, text):
        uri, version = self.get_uri(name), next(self._versions)
        if name in self.buffers:
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    text_document=types.VersionedTextDocumentIdentifier(version, uri),
                    content_changes=[types.TextDocumentContentChangeWholeDocument(text)],
                )
            )
        else:
            document = types.TextDocumentItem(uri, "toml", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
        self.buffers[name] = text

    def replace_text(self, name, old_text, new_text):
        assert old_text in self.get_text(name)
        self.set_text(name, self.get_text(name).replace(old_text, new_text, 1))

    def close_file(self, name):
        del self.buffers[name]
        document = types.TextDocumentIdentifier(self.get_uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def build_position_params(self, name, marked_text):
        """Open `name`, and return request parameters for the CURSOR in `marked_text`."""
        text = self.get_text(name)
        self.set_text(name, text)
        offset = text.index(marked_text.replace(CURSOR, "")) + marked_text.index(CURSOR)
        document = types.TextDocumentIdentifier(self.get_uri(name))
        return {"text_document": document, "position": find_position(text, offset)}

    async def wait_for_diagnostics(self, name, expected_codes):
        """Return the diagnostics of `name` once their codes equal `expected_codes`."""
        for _ in range(3_000):
            diagnostics = self.client.diagnostics.get(self.get_uri(name))
            if diagnostics is not None and [item.code for item in diagnostics] == expected_codes:
                return diagnostics
            await asyncio.sleep(0.01)
        raise AssertionError(f"{name}: expected {expected_codes}, got {diagnostics}")

    async def list_completions(self, name, marked_text):
        """Replace the text of `name`, and return the completion items at CURSOR, by label."""
        self.set_text(name, marked_text.replace(CURSOR, ""))
        params = types.CompletionParams(**self.build_position_params(name, marked_text))
        items = await self.client.text_document_completion_async(params)
        return {item.label: item for item in items}

    def apply_edits(self, name, edits):
        text = self.get_text(name)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = find_offset(text, edit.range.start), find_offset(text, edit.range.end)
            text = text[:start] + edit.new_text + text[end:]
        self.set_text(name, text)

    async def rename_symbol(self, name, marked_text, new_name):
        """Rename, apply the edits and save the edited files."""
        params = types.RenameParams(
            **self.build_position_params(name, marked_text), new_name=new_name
        )
        workspace_edit = await self.client.text_document_rename_async(params)
        for uri, edits in workspace_edit.changes.items():
            self.apply_edits(self.get_name(uri), edits)
            self.write_file(self.get_name(uri), self.get_text(self.get_name(uri)))
