"""The responses in effect in a batch of runs. Mirrors `runtime/responses.py`."""

from operator import attrgetter

import numpy as np

from lychgate.rules import responses
from lychgate.simulation.batch.character_batch import CharacterBatch
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays

_CAN_ACT = attrgetter("can_act")


class BatchResponses:
    def __init__(self, characters: CharacterBatch, run_count: int) -> None:
        self._characters = characters
        self._scene_counts = np.zeros(run_count, np.int32)
        # By character index.
        self._codes = np.zeros(run_count * characters.member_count, np.int8)
        self._last_scene_counts = np.zeros(len(self._codes), np.int32)
        self._has_responses = False

    def count_scene(self, run_indexes: Array) -> None:
        """Call it on entering a written scene. Only differences between the counts matter."""
        if self._has_responses:
            self._scene_counts[run_indexes] += 1

    def begin_responses(self, indexes: Array, gold: Array) -> None:
        """`indexes` are those of the characters who have just met a horror. `gold` is by run."""
        if not len(indexes):
            return
        codes = self._characters.query_characters(indexes, responses.get_response_code)
        indexes, codes = filter_arrays(codes != responses.NO_RESPONSE, indexes, codes)
        if not len(indexes):
            return
        self._has_responses = True
        run_indexes = indexes // self._characters.member_count
        self._codes[indexes] = codes
        self._last_scene_counts[indexes] = (
            self._scene_counts.take(run_indexes) + responses.FOLLOWING_SCENE_COUNT
        )
        if not len(run_indexes := run_indexes[codes == responses.APPEASE]):
            return
        run_indexes, counts = np.unique(run_indexes, return_counts=True)
        for offering_index in range(counts.max()):
            group = run_indexes[counts > offering_index]
            gold[group] -= responses.get_offering(gold.take(group))

    def get_check_penalties(self, indexes: Array) -> Array | None:
        """Return a penalty for each character, or None if all are 0."""
        if not self._has_responses:
            return None
        penalties: Array = responses.get_check_penalty(self._get_active_codes(indexes))
        return penalties if penalties.any() else None

    def get_role_priorities(self, run_indexes: Array) -> Array | None:
        """Return a row for each member, or None if no response changes a priority."""
        if not self._has_responses:
            return None
        indexes = self._characters.get_character_indexes(run_indexes)
        codes = self._get_active_codes(indexes)
        if not ((codes == responses.FIGHT) | (codes == responses.FLIGHT)).any():
            return None
        can_act = self._characters.query_characters(indexes, _CAN_ACT)
        priorities: Array = responses.get_role_priority(codes, can_act)
        return priorities

    def narrow_candidates(self, candidates: Array, run_indexes: Array) -> Array:
        """Keep, in the mask `candidates` of shape (member, run), those of the highest priority."""
        if (priorities := self.get_role_priorities(run_indexes)) is None:
            return candidates
        narrowed: Array = candidates & (priorities == (priorities * candidates).max(axis=0))
        return narrowed

    def _get_active_codes(self, indexes: Array) -> Array:
        scene_counts = self._scene_counts.take(indexes // self._characters.member_count)
        is_active = scene_counts <= self._last_scene_counts.take(indexes)
        codes: Array = self._codes.take(indexes) * is_active
        return codes
