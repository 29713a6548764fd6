"""Runs one campaign playthrough with one party, and returns the first expectation that fails."""

from typing import NamedTuple

from lychgate.campaign.downtime import run_downtime_step, start_downtime
from lychgate.campaign.flow import CampaignFlow, create_campaign_state
from lychgate.party.campaign_progress import CampaignProgress
from lychgate.party.model import Party
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.interpreter import Interpreter
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state import ScenarioRuntimeError, Settings
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.model import Scenario
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.playthroughs.campaign_loader import CampaignPlaythrough
from lychgate.writer_tools.playthroughs.driver import PlaythroughDriver
from lychgate.writer_tools.playthroughs.forced_outcomes import ExpectationError
from lychgate.writer_tools.playthroughs.runner import run_turns


class CampaignPlaythroughResult(NamedTuple):
    route: list[str]  # each part begun, with its ending
    failure: ExpectationError | None
    driver: PlaythroughDriver | None  # set if a part's own playthrough failed


def run_campaign_playthrough(
    playthrough: CampaignPlaythrough, campaign: Campaign, party: Party
) -> CampaignPlaythroughResult:
    runner = _CampaignRunner(playthrough, campaign, party)
    try:
        runner.play_to_end()
        runner.check_ending()
    except ExpectationError as failure:
        return CampaignPlaythroughResult(runner.route, failure, runner.failed_driver)
    except ScenarioRuntimeError as error:
        runtime_failure = ExpectationError(playthrough.location, "the story to go on", str(error))
        return CampaignPlaythroughResult(runner.route, runtime_failure, None)
    return CampaignPlaythroughResult(runner.route, None, None)


class _CampaignRunner:
    def __init__(self, playthrough: CampaignPlaythrough, campaign: Campaign, party: Party) -> None:
        self.playthrough, self.definition = playthrough, playthrough.definition
        self.flow = CampaignFlow(campaign)
        self.state = create_campaign_state(campaign, party, self.definition.seed)
        self.journal: list[JournalEntry] = []
        self.route: list[str] = []
        self.finale_ending = ""
        self.failed_driver: PlaythroughDriver | None = None

    @property
    def progress(self) -> CampaignProgress:
        assert self.state.party.campaign, "state.party.campaign is None"
        return self.state.party.campaign

    def play_to_end(self) -> None:
        night_ids = iter(self.definition.nights)
        while True:
            self.journal = []
            scenario = self.flow.begin_next_chapter(self.state, self.journal)
            if not scenario:
                scenario = self.flow.run_night_menu(self._create_context(), next(night_ids, ""))
            if scenario:
                self._play_part(scenario)
            if self.progress.is_finished:
                return
            if self.flow.is_downtime_next(self.progress):
                self._play_downtime()

    def check_ending(self) -> None:
        expected, outcome = self.definition.ending, self.progress.outcome
        if expected not in (outcome, self.finale_ending):
            position = f"at {quote_text(self.finale_ending)} " if self.finale_ending else ""
            raise ExpectationError(
                self.playthrough.location / "ending",
                f"the ending {quote_text(expected)}",
                f"the campaign ended {position}in {outcome}",
            )

    def _create_context(self) -> InteractiveContext:
        autoplay = Autoplay(self.definition.policy)
        return InteractiveContext(self.state, self.journal, Settings(), [], autoplay)

    def _play_part(self, scenario: Scenario) -> None:
        """Follow the part's playthrough as far as it goes, and then the policy."""
        self.route.append(scenario.id)
        if script := self.playthrough.scripts.get(scenario.id):
            driver = PlaythroughDriver(scenario, self.state)
            if failure := run_turns(script, driver):
                self.failed_driver = driver
                raise failure
            self.state, self.journal = driver.state, driver.journal
        interpreter = Interpreter(scenario)
        while self.state.stage == "run":
            interpreter(context := self._create_context())
            context.save_random_state()
        self.route[-1] += f" ({self.state.run.written_scene})"
        if self.progress.part == "finale":
            self.finale_ending = self.state.run.written_scene
        self.flow.finish_part(context := self._create_context(), scenario)
        context.save_random_state()

    def _play_downtime(self) -> None:
        start_downtime(context := self._create_context())
        context.save_random_state()
        while self.state.stage == "downtime":
            run_downtime_step(context := self._create_context())
            context.save_random_state()
