"""Memory does not grow with the run count, even with the garbage collector disabled."""

import gc

from lychgate.campaign.party_lookup import load_party
from lychgate.gc_control import pause_garbage_collection
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.loader import load_scenario
from lychgate.simulation import monte_carlo
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.results import SimulationJob


def count_batches():
    return sum(type(instance) is BatchState for instance in gc.get_objects())


def test_finished_batches_are_freed(monkeypatch):
    monkeypatch.setattr(monte_carlo, "_MAX_BATCH_SIZE", 20)
    job = SimulationJob(
        load_scenario("ghoul-vigil"), load_party("watch-sanity"), Autoplay("random"), runs=80
    )
    gc.collect()
    batch_counts = []
    with pause_garbage_collection():
        monte_carlo.run_simulation(job, progress=lambda *_: batch_counts.append(count_batches()))
    assert len(batch_counts) == 4
    assert batch_counts[-1] <= batch_counts[0]
