"""Measures the same metrics of a campaign with `Session` and with the simulator.

The metrics are "outcome NAME", "reached NIGHT", "composure NIGHT" and "gold NIGHT" (0 where it is
not reached), "lost" for the whole campaign, and "scene PART SCENE" for the plays that enter it.
"""

from collections import Counter

from msgspec.structs import replace

from lychgate.campaign.session import Session
from lychgate.party.queries import compute_mean_composure, get_present_composure
from lychgate.simulation.campaign_simulation import run_campaign_simulation


def measure_session(job, seed=0):
    session = Session.start_new(job.campaign, job.party, None, seed=seed, autoplay=job.autoplay)
    metrics, party_before = Counter(), job.party.copy_for_new_run()
    while True:
        assert not session.runtime_error
        run, progress = session.state.run, session.party.campaign
        metrics.update(f"scene {run.scenario} {scene}" for scene in run.visits)
        if progress.part in ("night", "finale"):
            total = sum(map(get_present_composure, party_before.members))
            composure = compute_mean_composure(total, len(party_before.members))
            metrics[f"reached {progress.night}"] = 1
            metrics[f"composure {progress.night}"] = composure
            metrics[f"gold {progress.night}"] = party_before.gold
        if progress.outcome:
            metrics[f"outcome {progress.outcome}"] = 1
            metrics["lost"] = any(not lost.retainer for lost in session.party.list_lost_members())
            return +metrics
        if session.is_downtime_next:
            session.begin_downtime()
        party_before = session.party.copy_for_new_run()
        session.continue_campaign()


def measure_simulator(job, run_count):
    result = run_campaign_simulation(replace(job, runs=run_count))
    means = Counter({f"outcome {name}": share for name, share in result.outcomes.items()})
    means["lost"] = result.nights[-1].lost
    for night in result.nights:
        means[f"reached {night.night}"] = night.reached
        means[f"composure {night.night}"] = night.reached * night.composure
        means[f"gold {night.night}"] = night.reached * night.gold
    for part_id, part in result.parts.items():
        for scene, share in part.scenes.items():
            means[f"scene {part_id} {scene}"] = part.plays * share
    return +means
