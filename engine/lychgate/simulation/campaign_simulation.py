"""Simulates whole campaigns: the counterpart of `monte_carlo.run_simulation`."""

from typing import Any

from lychgate.campaign.flow import get_earlier_outcomes, require_unplayed_night
from lychgate.party.model import Party
from lychgate.scenario.campaign_loader import load_parts
from lychgate.scenario.campaign_model import Campaign, Rise
from lychgate.simulation.batch.campaign_flow import (
    BatchCampaignFlow,
    PartCache,
    trace_rules_between_runs,
)
from lychgate.simulation.campaign_results import (
    CampaignCounters,
    CampaignJob,
    CampaignResult,
    build_campaign_result,
)
from lychgate.simulation.monte_carlo import (
    BatchWorker,
    ProgressCallback,
    create_table_cache,
    estimate_bytes_per_run,
    sum_batches,
)

_PARTY_BYTES_PER_MEMBER = 100  # for the record lists, and the fields that many scenarios add


def create_campaign_job(campaign: Campaign, party: Party, **options: Any) -> CampaignJob:
    """Load the parts of `campaign`. `options` are the other fields of the job."""
    require_unplayed_night(campaign, party)
    scenarios, outcomes = load_parts(campaign), get_earlier_outcomes(campaign, party)
    return CampaignJob(campaign, scenarios, party, earlier_outcomes=outcomes, **options)


def run_campaign_simulation(
    job: CampaignJob, jobs: int = 1, progress: ProgressCallback | None = None
) -> CampaignResult:
    """Simulate `job` in up to `jobs` processes, with the same result for any count.

    A KeyboardInterrupt, also from `progress`, returns the result of the completed runs.
    """
    worker = _CampaignWorker(job)
    worker.progress = progress
    total, is_interrupted = sum_batches(worker, CampaignCounters(), jobs, progress)
    return build_campaign_result(job, total, interrupted=is_interrupted)


class _CampaignWorker(BatchWorker[CampaignCounters]):
    job: CampaignJob
    memory_scale = 2  # each batch plays every scenario once for each night, whatever its size
    progress: ProgressCallback | None = None  # called after each night, in the main process only

    def __init__(self, job: CampaignJob) -> None:
        self._parts = PartCache(job)
        member_count = len(job.party.members)
        part_bytes = max(
            estimate_bytes_per_run(self._parts.get_scene_order(part_id, Rise()), member_count)
            for part_id in job.scenarios
        )
        bytes_per_run = part_bytes + _PARTY_BYTES_PER_MEMBER * member_count
        super().__init__(job, bytes_per_run, create_table_cache(job, tracks_harms=False))

    def execute_batch(self, batch_index: int, size: int, **options: Any) -> CampaignCounters:
        job = self.job

        def report_progress(fraction: float) -> None:
            if self.progress and not options:
                completed = (batch_index + fraction) * job.runs / self.batch_count
                self.progress(int(completed), job.runs)

        trace_rules_between_runs(self.table_cache)
        seed = job.seed, batch_index
        flow = BatchCampaignFlow(job, self._parts, self.table_cache, size, seed, **options)
        return flow.run_to_completion(report_progress)
