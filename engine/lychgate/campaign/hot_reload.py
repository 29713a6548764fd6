"""Reloads a session's scenario and campaign when the writer saves one of their files."""

from pathlib import Path

from lychgate import source_files
from lychgate.campaign.session import Session
from lychgate.errors import LychgateError
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.scenario.discovery import find_campaign_file, find_scenario, list_scenario_files
from lychgate.scenario.loader import load_scenario


class ScenarioWatcher:
    """Detects edits by comparing modification times and sizes. The UI polls it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.error = ""  # the latest load error; the session keeps the last valid scenario
        self._file_signatures = self._get_file_signatures()
        self._sources = self._list_sources()

    def reload_if_changed(self) -> bool:
        """Reload if a file changed. Return whether the session or `error` was updated."""
        session, signatures = self.session, self._get_file_signatures()
        if signatures == self._file_signatures:
            return False
        had_error, self._file_signatures, self.error = bool(self.error), signatures, ""
        previous_sources, self._sources = self._sources, self._list_sources()
        try:
            campaign = load_campaign(session.campaign.source) if session.campaign else None
            is_choosing = session.stage == "choosing"
            scenario = None if is_choosing else load_scenario(session.state.run.source)
            is_campaign_edited = campaign != session.campaign
            if campaign and is_campaign_edited:
                session.reload_campaign(campaign)
            if not scenario:
                return is_campaign_edited or had_error
            is_new_run = self._sources != previous_sources and not is_campaign_edited
            if is_new_run and session.apply_current_rise(scenario) == session.scenario:
                return had_error  # its files are unedited
            session.reload_scenario(scenario, show_text=True)
        except LychgateError as error:
            self.error = str(error)
        return True

    def _list_sources(self) -> list[str]:
        """Return the sources of the run's scenario, or of the parts that may be chosen."""
        campaign = self.session.campaign
        if campaign and self.session.stage == "choosing":
            return [part.source for _, part in campaign.list_parts()]
        return [self.session.state.run.source]

    def _list_files(self) -> list[Path]:
        files = [file for source in self._list_sources() for file in list_scenario_files(source)]
        if campaign := self.session.campaign:
            files += filter(None, [find_campaign_file(find_scenario(campaign.source))])
        return files

    def _get_file_signatures(self) -> list[tuple[str, int, int]]:
        try:
            stats = {str(file): source_files.stat_file(file) for file in self._list_files()}
        except (LychgateError, OSError):
            return []
        return [(name, stat.st_mtime_ns, stat.st_size) for name, stat in stats.items()]
