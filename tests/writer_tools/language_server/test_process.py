import json
import subprocess
import sys
from pathlib import Path

import pytest

LYCHGATE = Path(sys.executable).with_name("lychgate")


def encode_message(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


@pytest.mark.smoke
@pytest.mark.parametrize("is_shut_down", [True, False])
def test_stdout_holds_only_protocol_after_invalid_input(is_shut_down):
    document = {"uri": "untitled:1", "languageId": "toml", "version": 1}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "no/such/method"},
        {
            "method": "textDocument/didOpen",
            "params": {"textDocument": document | {"text": '[[scene]]\nid = "gate"'}},
        },
        {"id": 3, "method": "textDocument/documentSymbol", "params": {"textDocument": document}},
        *([{"id": 4, "method": "shutdown"}, {"method": "exit"}] if is_shut_down else []),
    ]
    stdin = b"Content-Length: 3\r\n\r\n{{{" + b"".join(map(encode_message, messages))
    process = subprocess.run([LYCHGATE, "lsp"], input=stdin, capture_output=True, timeout=60)
    assert (process.returncode, process.stderr) == (0 if is_shut_down else 1, b"")
    prefix, *frames = process.stdout.split(b"Content-Length: ")
    replies = [json.loads(frame.partition(b"\r\n\r\n")[2]) for frame in frames]
    assert prefix == b""
    assert [reply["result"][0]["name"] for reply in replies if reply.get("id") == 3] == ["gate"]


def test_other_commands_do_not_import_pygls():
    code = (
        "import sys; from lychgate.cli.main import COMMANDS, build_command_parser;"
        "[build_command_parser(name) for name in COMMANDS];"
        "print({'pygls', 'lsprotocol'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
