"""Runs checks in a worker thread, one at a time and always on the newest text."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from lychgate.writer_tools.language_server.project_checker import ProjectChecker
from lychgate.writer_tools.language_server.workspace import Snapshot, Workspace

DiagnosticsByPath = dict[Path, list[types.Diagnostic]]

# The random walks start after this long without an edit, and the next edit cancels them.
_WALK_DELAY_SECONDS = 0.3


class CheckScheduler:
    def __init__(self, publish_diagnostics: Callable[[Snapshot, DiagnosticsByPath], None]) -> None:
        self._publish_diagnostics = publish_diagnostics
        self._workspace = Workspace()
        self._checkers: dict[Path, ProjectChecker] = {}
        self._snapshot = Snapshot({}, 0)
        self._edit_event = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def request_check(self, snapshot: Snapshot) -> None:
        """Check `snapshot` next, in place of any snapshot that is still waiting."""
        self._snapshot = snapshot
        self._edit_event.set()
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run_checks())

    async def _run_checks(self) -> None:
        try:
            while self._edit_event.is_set():
                self._edit_event.clear()
                await self._check_snapshot(self._snapshot)
        except asyncio.CancelledError:
            self._edit_event.set()  # Stops the walks, which would delay the exit.
            raise

    async def _check_snapshot(self, snapshot: Snapshot) -> None:
        diagnostics = await asyncio.to_thread(self._run_static_passes, snapshot)
        self._publish_diagnostics(snapshot, diagnostics)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._edit_event.wait(), _WALK_DELAY_SECONDS)
            return
        self._publish_diagnostics(snapshot, await asyncio.to_thread(self._run_random_walks))

    def _run_static_passes(self, snapshot: Snapshot) -> DiagnosticsByPath:
        previous_checkers, self._checkers = self._checkers, {}
        for project in self._workspace.load_projects(snapshot):
            checker = previous_checkers.get(project.root)
            if not checker or checker.project is not project:
                checker = ProjectChecker(project, set(snapshot.buffers), checker)
            self._checkers[project.root] = checker
        return self._collect_diagnostics()

    def _run_random_walks(self) -> DiagnosticsByPath:
        for checker in self._checkers.values():
            checker.run_random_walks(self._edit_event.is_set)
        return self._collect_diagnostics()

    def _collect_diagnostics(self) -> DiagnosticsByPath:
        """Every file of every project has an entry, which is empty if it has no diagnostics."""
        results: DiagnosticsByPath = {
            file.path: [] for checker in self._checkers.values() for file in checker.project.files
        }
        for checker in self._checkers.values():
            results |= checker.convert_diagnostics()
        return results
