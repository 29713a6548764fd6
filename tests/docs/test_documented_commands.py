"""Executes the code blocks of each documentation page in order, in an empty directory.

```toml title="FILE"   is saved as that file, or with `add`, added to it
```toml                is a scenario, with or without [scenario], that must check clean and play
```sh                  is commands that must succeed
```console             is commands and what they print, where "..." stands for any lines
```shell               is commands of other programs, such as an installer, and is not executed

Commands quoted inline, in any page, help text or message, run against the starter story.
"""

import ast
import re
import shlex
from pathlib import Path

import pytest

import lychgate
from lychgate.cli.main import COMMANDS
from lychgate.toml_document.document import TomlDocument
from support.campaign_files import write_campaign
from support.rule_set_names import SAMPLE_RULE_SETS

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
CODE_BLOCK = re.compile(r"^```(\w*)(.*)\n((?s:.*?))^```$", re.MULTILINE)


PAGES = [DOCS_DIRECTORY.parent / "README.md", *sorted(DOCS_DIRECTORY.rglob("*.md"))]
EXAMPLE_PAGES = ["tutorial", "language", "playthroughs", "campaigns", "writing", "gm"]
PLACEHOLDERS = {
    "-x": "ada",
    "CAMPAIGN": "saga",
    "FILE": "well/story.toml",
    "FILE.test.toml": "well/story.test.toml",
    "HORROR": "terror:3",
    "N": "1",
    "NAME": "ada",
    "NEW-NAME": "bea",
    "NEW-PLACE": "well",
    "PARTY": "watch-sanity",
    "PATH": "well",
    "SCENARIO": "well",
    "SEED": "1",
    "STORY": "well",
}


@pytest.mark.parametrize("page", EXAMPLE_PAGES)
def test_page_examples_match_documented_output(page, run_in_workspace):
    blocks = CODE_BLOCK.findall((DOCS_DIRECTORY / f"{page}.md").read_text(encoding="utf-8"))
    assert blocks
    for language, options, text in blocks:
        if language == "shell":
            continue
        {"toml": run_toml_block, "sh": run_sh_block, "console": run_console_block}[language](
            run_in_workspace, text, options
        )


def run_toml_block(run_cli, text, options):
    if title_match := re.fullmatch(r' title="(.+)"( add)?', options):
        Path(title_match[1]).parent.mkdir(exist_ok=True)
        with Path(title_match[1]).open("a" if title_match[2] else "x", encoding="utf-8") as file:
            file.write(f"\n{text}" if title_match[2] else text)
        assert not TomlDocument.from_file(title_match[1]).errors
    elif schema := re.fullmatch(r"#:schema (.+)\n", text):
        assert Path(schema[1]).is_file()
    else:
        heading = "" if "[scenario]" in text else '[scenario]\ntitle = "Example"\n'
        Path("example.toml").write_text(heading + text, encoding="utf-8")
        assert run_cli("check", "example.toml").stdout == "No problems found.\n", text
        for rules in SAMPLE_RULE_SETS:
            result = run_cli(
                "play", "example.toml", "--policy=random", "--seed=1", "--rules", rules
            )
            assert result.exit_code == 0 and "The end" in result.stdout, text


def run_sh_block(run_cli, text, _):
    for command in text.splitlines():
        result = run_command_line(run_cli, command)
        assert result.exit_code == 0, f"{command}\n{result.stdout}{result.stderr}"


def run_console_block(run_cli, text, _):
    for exchange in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *expected_lines = exchange.splitlines()
        result = run_command_line(run_cli, command)
        output = (result.stdout + result.stderr).replace("\\", "/")
        pattern = "".join(
            "(?:.*\n)*" if line == "..." else f"{re.escape(line)}\n" for line in expected_lines
        )
        assert re.fullmatch(pattern, output), f"{command} printed:\n{output}"


def run_command_line(run_cli, command):
    command, _, file = command.partition(" > ")
    program, *arguments = shlex.split(command)
    assert program == "lychgate"
    result = run_cli(*arguments)
    if file:
        Path(file).write_text(result.stdout, encoding="utf-8")
    return result


def find_inline_commands(text):
    """A bare `lychgate COMMAND` only names the command, and is omitted."""
    spans = (" ".join(span.split()) for span in re.findall(r"`(lychgate\s[^`]+)`", text))
    return {span for span in spans if span.removeprefix("lychgate ") not in COMMANDS}


def collect_inline_commands():
    texts = [CODE_BLOCK.sub("", page.read_text(encoding="utf-8")) for page in PAGES]
    for module in Path(lychgate.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(module.read_text(encoding="utf-8"))))
        # Docstrings are not shown to users, and the parts of an f-string are incomplete.
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        parts = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings:
                texts.append(str(node.value))
                if node not in parts:
                    hints = re.findall(r": (lychgate .+)", str(node.value))
                    texts += [f"`{hint}`" for hint in hints]
    return sorted({command for text in texts for command in find_inline_commands(text)})


def run_with_few_runs(run_cli, command):
    if re.match(r"lychgate (simulate|odds .*--foe)", command) and "--runs" not in command:
        command += " --runs 50"
    result = run_command_line(run_cli, command)
    assert result.exit_code == 0, f"{command}\n{result.stdout}{result.stderr}"


@pytest.mark.parametrize("command", collect_inline_commands())
def test_inline_command_runs(run_in_workspace, command):
    run_in_workspace("new", "well")
    run_in_workspace("play", "well", "--save", "ada", typed="1")
    write_campaign(Path.cwd())
    arguments = [argument.strip("[]").removesuffix("...") for argument in command.split()]
    run_with_few_runs(
        run_in_workspace, " ".join(PLACEHOLDERS.get(argument, argument) for argument in arguments)
    )


def test_command_blocks_on_other_pages_run(run_in_workspace):
    texts = [page.read_text(encoding="utf-8") for page in PAGES if page.stem not in EXAMPLE_PAGES]
    blocks = [
        text for kind, _, text in CODE_BLOCK.findall("".join(texts)) if kind in ("sh", "console")
    ]
    commands = re.findall(r"^(?:\$ )?(lychgate [^#\n]+)", "".join(blocks), re.MULTILINE)
    assert commands
    for command in commands:
        run_with_few_runs(run_in_workspace, command)


def test_every_action_in_the_saves_help_exists(run_in_workspace):
    for action in re.split(", | or ", COMMANDS["saves"].removesuffix(" saves")):
        assert run_in_workspace("saves", action, "--help").exit_code == 0, action


@pytest.mark.parametrize("name", COMMANDS)
def test_help_mentions_only_options_that_exist(run_in_workspace, name):
    help_text = run_in_workspace(name, "--help").stdout
    usage = help_text.partition("\n\n")[0]
    assert usage.startswith(f"usage: lychgate {name}")
    # `odds --vs` takes a --party of its own.
    known_options = {"--help", "--party", *re.findall(r"--[a-z]+", usage)}
    assert set(re.findall(r"--[a-z]+", help_text)) <= known_options
