"""Runs `lychgate.cli.main` in process with scripted stdin, and compares output to golden files."""

import io
import json
import os
import re
from collections import deque
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from lychgate.cli.main import main

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
MAX_INPUT_LINES = 500
DIE_PROMPT = "Type what it shows"


class ScriptedInput(io.StringIO):
    """A stdin that reads each prompt from `output`, and echoes its reply there after ">>> ".

    An answer of at most one character is typed as it is. A longer one selects the option whose
    label contains it; until a prompt offers that option, the reply is option 1, or a die face
    from 1 to 3. Input ends after the last answer.
    """

    def __init__(self, answers, output):
        super().__init__()
        self.pending_answers = deque(answers)
        self.output = output
        self.prompt_offset = 0
        self.line_count = 0

    def readline(self, size=-1):
        if not self.pending_answers or self.line_count == MAX_INPUT_LINES:
            return ""
        self.line_count += 1
        reply = self.choose_reply(self.output.getvalue()[self.prompt_offset :])
        print(f">>> {reply}".rstrip(), file=self.output)
        self.prompt_offset = self.output.tell()
        return f"{reply}\n"

    def choose_reply(self, prompt):
        if len(self.pending_answers[0]) <= 1:
            return self.pending_answers.popleft()
        for number, label in re.findall(r"^ +(\d+)\. (.*)", prompt, re.MULTILINE):
            if self.pending_answers[0] in label:
                self.pending_answers.popleft()
                return number
        return str(self.line_count % 3 + 1) if DIE_PROMPT in prompt else "1"


def capture_transcript(*arguments, answers=(), exit_code=0):
    """Return stdout, stderr and the echoed input, interleaved. Every answer must be consumed."""
    output = io.StringIO()
    stdin = ScriptedInput(answers, output)
    with patch("sys.stdin", stdin), redirect_stdout(output), redirect_stderr(output):
        actual_exit_code = main([str(argument) for argument in arguments])
    assert actual_exit_code == exit_code, output.getvalue()
    assert not stdin.pending_answers, f"unused: {stdin.pending_answers}\n{output.getvalue()}"
    return output.getvalue()


def run_json_command(*arguments, exit_code=0):
    stdout = io.StringIO()
    with redirect_stdout(stdout):
        assert main([*map(str, arguments), "--json"]) == exit_code
    return json.loads(stdout.getvalue())


def assert_matches_golden(name, actual):
    """Compare `actual` with data/golden/`name`.txt. LYCHGATE_UPDATE_GOLDEN=1 rewrites the file."""
    golden_path = DATA_DIRECTORY / "golden" / f"{name}.txt"
    if os.environ.get("LYCHGATE_UPDATE_GOLDEN") == "1":
        golden_path.write_text(actual, encoding="utf-8")
    assert actual == golden_path.read_text(encoding="utf-8"), (
        f"output differs from {golden_path.name}; if that is intended, regenerate it with "
        "LYCHGATE_UPDATE_GOLDEN=1 uv run pytest tests/end_to_end"
    )
