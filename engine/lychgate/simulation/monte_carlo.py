"""The simulator's entry point: splits a `SimulationJob` into batches and sums their counters.

Batch sizes and seeds depend only on the job, so the result is the same for any process count.
"""

import gc
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from lychgate.gc_control import pause_garbage_collection
from lychgate.party.model import Party
from lychgate.runtime.autoplay import Autoplay
from lychgate.simulation.batch.interpreter import BatchInterpreter
from lychgate.simulation.batch.scene_order import SceneOrder
from lychgate.simulation.batch.stall_detection import BatchStalledError
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.counters import Counters, RunCounters
from lychgate.simulation.outcome_tables.arrays import Array, find_true_indexes
from lychgate.simulation.outcome_tables.table import OutcomeTableCache
from lychgate.simulation.results import SimulationJob, SimulationResult, build_simulation_result
from lychgate.simulation.risks import (
    DIES,
    DIES_OR_BREAKS,
    LESSER,
    SEVERE,
    list_grave_harms,
    list_retainer_harms,
)

ProgressCallback = Callable[[int, int], None]  # called with the completed and total counts
CountersT = TypeVar("CountersT", bound=Counters)

_MAX_BATCH_SIZE = 100_000
_MAX_BATCH_BYTES = 80_000_000
_MAX_TABLE_CACHE_SIZE = 300_000
_MALLOC_WARMUP_BYTES = 30_000_000
_PROBE_RUN_COUNT = 200
_INTERRUPT_CHOICE_COUNT = 300


class BatchJob(Protocol):
    @property
    def party(self) -> Party: ...
    @property
    def autoplay(self) -> Autoplay: ...
    @property
    def runs(self) -> int: ...


def run_simulation(
    job: SimulationJob,
    jobs: int = 1,
    progress: ProgressCallback | None = None,
    table_cache: OutcomeTableCache | None = None,
) -> SimulationResult:
    """Simulate `job` in up to `jobs` processes.

    A KeyboardInterrupt, also from `progress`, returns the result of the completed runs. The
    simulation also stops early if the first batch shows that no run can end.

    `table_cache`, from `create_table_cache`, may be reused between jobs with the same party and
    autoplay. It does not affect the result.
    """
    total, is_interrupted = sum_batches(_Worker(job, table_cache), RunCounters(), jobs, progress)
    return build_simulation_result(job, total, interrupted=is_interrupted)


def sum_batches(
    worker: "BatchWorker[CountersT]", total: CountersT, jobs: int, progress: ProgressCallback | None
) -> tuple[CountersT, bool]:
    """Add every batch to the empty `total`. Return the sum, and whether it was interrupted."""
    batch_counters = _run_batches(worker, min(jobs, worker.batch_count))
    try:
        with closing(batch_counters):
            for counters in batch_counters:
                total = total.add_counters(counters)
                if progress:
                    progress(total.run_count, worker.job.runs)
                if counters.stalled_batch_count or total.run_count < worker.get_batch_size(0):
                    break
    except KeyboardInterrupt:
        worker.table_cache.clear_tables()  # the interrupt may have left a table half built
        if not total.run_count:
            total = worker.run_probe(interrupt_choice_count=_INTERRUPT_CHOICE_COUNT)
        return total, True
    return total, False


def create_table_cache(job: BatchJob, tracks_harms: bool = True) -> OutcomeTableCache:
    return OutcomeTableCache(
        job.party.copy_for_new_run(),
        job.autoplay.decision_policy,
        tracks_records=True,
        tracks_harms=tracks_harms,
    )


def estimate_bytes_per_run(scene_order: SceneOrder, member_count: int) -> int:
    """Overestimate the array memory that one run needs."""
    scenario = scene_order.scenario
    character_bytes = member_count * (100 + len(scenario.horrors) // 2)
    once_choice_count = sum(choice.once for scene in scene_order.scenes for choice in scene.choices)
    integer_count = (
        len(scenario.variables) + 2 * len(scenario.clocks) + len(scene_order.visit_counted_ids)
    )
    flag_count = once_choice_count + len(scene_order.reentrant_ids)
    return 200 + character_bytes + flag_count + 8 * integer_count


class BatchWorker(ABC, Generic[CountersT]):
    """Runs the batches of one job in one process, reusing outcome tables between them.

    A subclass is constructed from its job alone in each worker process.
    """

    memory_scale = 1  # multiplies the limits on the bytes of a batch and the size of `table_cache`

    def __init__(
        self, job: BatchJob, bytes_per_run: int, table_cache: OutcomeTableCache | None = None
    ) -> None:
        # Once glibc has freed a block this large, it keeps the memory of NumPy's temporaries
        # for reuse. The block is never touched, so it costs nothing elsewhere.
        np.empty(_MALLOC_WARMUP_BYTES, np.uint8)
        self.job = job
        self.table_cache = table_cache or create_table_cache(job)
        size = min(_MAX_BATCH_SIZE, max(100, _MAX_BATCH_BYTES * self.memory_scale // bytes_per_run))
        self.batch_count = -(-job.runs // size)

    @abstractmethod
    def execute_batch(self, batch_index: int, size: int, **options: Any) -> CountersT:
        """Simulate `size` runs. It is called again if the layout of `table_cache` changes."""

    def run_batch(self, batch_index: int) -> CountersT:
        self._free_memory(batch_index)
        return self._simulate_runs(batch_index, self.get_batch_size(batch_index))

    def run_probe(self, **options: Any) -> CountersT:
        return self._simulate_runs(0, min(_PROBE_RUN_COUNT, self.get_batch_size(0)), **options)

    def get_batch_size(self, batch_index: int) -> int:
        return self.job.runs // self.batch_count + (batch_index < self.job.runs % self.batch_count)

    def _free_memory(self, batch_index: int) -> None:
        if self.table_cache.size > _MAX_TABLE_CACHE_SIZE * self.memory_scale:
            self.table_cache.clear_tables()
            gc.collect()
        elif batch_index:
            gc.collect(0)  # Reference cycles hold the previous batch's arrays.

    def _simulate_runs(self, batch_index: int, size: int, **options: Any) -> CountersT:
        with pause_garbage_collection():
            return self.table_cache.run_with_retry(
                partial(self.execute_batch, batch_index, size, **options)
            )


class _Worker(BatchWorker[RunCounters]):
    job: SimulationJob

    def __init__(self, job: SimulationJob, table_cache: OutcomeTableCache | None = None) -> None:
        self.scene_order = SceneOrder(job.scenario, job.start or job.scenario.start)
        table_cache = table_cache or create_table_cache(job)
        member_count = len(table_cache.party.members)
        super().__init__(job, estimate_bytes_per_run(self.scene_order, member_count), table_cache)

    def run_batch(self, batch_index: int) -> RunCounters:
        """Run one batch. If the first batch stalls, a small probe tests whether any run can end."""
        if batch_index == 0:
            self._free_memory(batch_index)
            size = self.get_batch_size(batch_index)
            try:
                return self._simulate_runs(batch_index, size, detect_stall=True)
            except BatchStalledError:
                if not (probe := self.run_probe()).endings or probe.run_count == size:
                    return probe
        return super().run_batch(batch_index)

    def execute_batch(self, batch_index: int, size: int, **options: Any) -> RunCounters:
        job = self.job
        batch = BatchState(
            job.scenario, self.table_cache, job.autoplay, size, (job.seed, batch_index)
        )
        interpreter = BatchInterpreter(self.scene_order, batch, **options)
        interpreter.run_to_completion()
        _count_harms(batch, interpreter.wiped_runs)
        return batch.counters


def _count_harms(batch: BatchState, wiped_runs: Array) -> None:
    """Add the per-member and party-wide harms of a finished batch to its counters."""
    counters, characters, rule_set = batch.counters, batch.characters, batch.rule_set
    flags = characters.table_cache.layout.harm_flags
    words = characters.get_word_column(0).reshape(batch.size, -1).T.copy()

    def find_harmed(harms: Iterable[str]) -> Array:
        """Return a boolean array of shape (member count, run count)."""
        harmed: Array = words & sum(flags[harm] for harm in harms) != 0
        return harmed

    unions = {
        DIES_OR_BREAKS: list_grave_harms(rule_set),
        SEVERE: rule_set.severe_harms,
        LESSER: rule_set.lesser_harms,
    }
    for harm, harms in ({harm: (harm,) for harm in flags} | unions).items():
        harmed = find_harmed(harms)
        counters.harmed_run_counts.update(
            {(index, harm): int(np.count_nonzero(row)) for index, row in enumerate(harmed)}
        )
        counters.affected_count_histogram.update(
            {
                (harm, affected_count): run_count
                for affected_count, run_count in _compute_histogram(harmed.sum(axis=0))
            }
        )
    is_retainer = np.array([member.retainer for member in batch.party.members])
    player_death = find_harmed([DIES])[~is_retainer].any(axis=0)
    events = {
        "player_death": player_death,
        "lost_fight": batch.lost_fight,
        "wipe": wiped_runs,
        "body_harm": player_death | batch.lost_fight | wiped_runs,
        "mind_harm": find_harmed(rule_set.severe_harms)[~is_retainer].any(axis=0),
        "retainer_harm": find_harmed(list_retainer_harms(rule_set))[is_retainer].any(axis=0),
    }
    counters.party_events.update(
        {key: int(np.count_nonzero(occurred)) for key, occurred in events.items()}
    )
    for measure, amounts in characters.measure_totals.items():
        for index, totals in enumerate(amounts.reshape(batch.size, -1).T):
            counters.measure_totals.update(
                {
                    (index, measure, total): run_count
                    for total, run_count in _compute_histogram(totals)
                }
            )


def _compute_histogram(values: Array) -> list[tuple[int, int]]:
    """Return (value, occurrence count) for each distinct value."""
    counts = np.bincount(values)
    return [(value, int(counts[value])) for value in find_true_indexes(counts).tolist()]


def _run_batches(worker: BatchWorker[CountersT], jobs: int) -> Generator[CountersT, None, None]:
    if jobs == 1:
        yield from map(worker.run_batch, range(worker.batch_count))
        return
    from lychgate.simulation.worker_pool import map_in_processes

    create_handler = partial(_create_handler, type(worker), worker.job, worker.batch_count)
    yield from map_in_processes(create_handler, range(worker.batch_count), jobs)


def _create_handler(
    create_worker: Callable[..., BatchWorker[CountersT]], job: BatchJob, batch_count: int
) -> Callable[[int], CountersT]:
    worker = create_worker(job)
    worker.batch_count = batch_count
    return worker.run_batch
