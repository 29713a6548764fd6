"""Times `lychgate lsp` from a keystroke to its diagnostics, beside a whole `lychgate check`.

    python benchmarks/language_server_speed.py [--repeats 15] [--scenario DIRECTORY]

The exit status is 1 if a target is missed, or if the final diagnostics differ from `check`'s.
"""

import argparse
import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from lychgate import resources
from lychgate.scenario.discovery import list_scenario_files

LYCHGATE = str(Path(sys.executable).with_name("lychgate"))
MAX_LATENCY_RATIO = 0.5  # of a keystroke's latency to the time of `lychgate check`
BURST_LENGTH = 100
BURST_INTERVAL_SECONDS = 0.005
MAX_BURST_RATIO = 4  # of the latency after a burst to that of one keystroke
# The pauses before a keystroke. The longer one lets the random walks start.
PAUSES_SECONDS = {"while typing": 0.1, "during the random walks": 0.35}


class TimedEditor:
    """Appends text to one open file, and times the diagnostics for that version."""

    def __init__(self, file: Path) -> None:
        self.client = LanguageClient("benchmark", "1")
        self.diagnostics: dict[str, list[types.Diagnostic]] = {}
        self.uri, self.text, self.version = file.as_uri(), file.read_text("utf-8"), 0
        self._published_versions: asyncio.Queue[int | None] = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def record_diagnostics(params: types.PublishDiagnosticsParams) -> None:
            self.diagnostics[params.uri] = list(params.diagnostics)
            self._published_versions.put_nowait(params.version)

    async def open_file(self) -> None:
        await self.client.start_io(LYCHGATE, "lsp")
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        document = types.TextDocumentItem(self.uri, "toml", self.version, self.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
        await self._wait_for_version()

    def send_edit(self, suffix: str) -> None:
        self.version += 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                text_document=types.VersionedTextDocumentIdentifier(self.version, self.uri),
                content_changes=[types.TextDocumentContentChangeWholeDocument(self.text + suffix)],
            )
        )

    async def measure_edit(self, suffix: str) -> float:
        start = time.perf_counter()
        self.send_edit(suffix)
        await self._wait_for_version()
        return time.perf_counter() - start

    async def _wait_for_version(self) -> None:
        while await asyncio.wait_for(self._published_versions.get(), 60) != self.version:
            pass


def build_scene(length: int, closing_quote: str = '"') -> str:
    """Return an unreachable scene with `length` characters of text."""
    ending = 'ending = { outcome = "survived" }'
    return f'\n[[scene]]\nid = "typed"\n{ending}\ntext = "{"a" * length}{closing_quote}\n'


def run_check(directory: Path) -> tuple[float, list[tuple[str, int, str]]]:
    start = time.perf_counter()
    process = subprocess.run([LYCHGATE, "check", directory, "--json"], capture_output=True)
    seconds = time.perf_counter() - start
    problems = json.loads(process.stdout)["problems"]
    return seconds, sorted(
        (Path(problem["path"]).as_uri(), problem["line"], problem["code"]) for problem in problems
    )


async def measure_scenario(directory: Path, repeats: int) -> bool:
    file = max(list_scenario_files(directory), key=lambda path: path.stat().st_size)
    editor = TimedEditor(file)
    await editor.open_file()
    check_times: list[float] = []
    latencies: dict[str, list[float]] = {}
    for length in range(1, repeats + 1):  # Interleaved, so that system load affects both.
        for label, pause_seconds in PAUSES_SECONDS.items():
            await editor.measure_edit(build_scene(length + 1))
            await asyncio.sleep(pause_seconds)
            latencies.setdefault(label, []).append(await editor.measure_edit(build_scene(length)))
        seconds = await editor.measure_edit(build_scene(length, closing_quote=""))
        latencies.setdefault("that leaves a syntax error", []).append(seconds)
        await asyncio.sleep(1)  # The server must be idle while `check` is timed.
        check_times.append(run_check(directory)[0])
    for length in range(BURST_LENGTH):
        editor.send_edit(build_scene(length))
        await asyncio.sleep(BURST_INTERVAL_SECONDS)
    burst_seconds = await editor.measure_edit(build_scene(BURST_LENGTH))
    check_seconds = median(check_times)
    await asyncio.sleep(1 + 2 * check_seconds)
    file.write_text(editor.text + build_scene(BURST_LENGTH), "utf-8")
    expected = run_check(directory)[1]
    actual = sorted(
        (uri, item.range.start.line + 1, item.code)
        for uri, items in editor.diagnostics.items()
        for item in items
    )
    await editor.client.shutdown_async(None)
    editor.client.exit(None)
    await editor.client.stop()

    rows = {f"A keystroke {label}": median(times) for label, times in latencies.items()}
    rows[f"The last of a burst of {BURST_LENGTH} keystrokes"] = burst_seconds
    print(f"| {directory.name} | Time | Of `check` |\n| --- | --- | --- |")
    for label, seconds in {"`lychgate check`": check_seconds, **rows}.items():
        print(f"| {label} | {seconds * 1000:.0f} ms | {seconds / check_seconds:.2f} |")
    print(f"Final diagnostics: {len(actual)}. Equal to those of `check`: {actual == expected}.")
    slowest_seconds = max(map(median, latencies.values()))
    return (
        actual == expected
        and slowest_seconds <= MAX_LATENCY_RATIO * check_seconds
        and burst_seconds <= MAX_BURST_RATIO * slowest_seconds
    )


def find_largest_scenario() -> Path:
    return max(
        (resources.SCENARIOS_DIRECTORY / name for name in resources.list_scenario_ids()),
        key=lambda root: sum(file.stat().st_size for file in list_scenario_files(root)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `lychgate lsp` beside `lychgate check`.")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--scenario", type=Path, help="default: the largest bundled scenario")
    args = parser.parse_args()
    source = (args.scenario or find_largest_scenario()).resolve()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = shutil.copytree(source, Path(temporary_directory).resolve() / source.name)
        if not asyncio.run(measure_scenario(directory, args.repeats)):
            sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
