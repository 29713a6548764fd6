"""Converts rule events into journal entries, using the templates of `message_catalog`.

It draws from its own seeded streams, so narration never changes a dice roll.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from lychgate.dice.random_source import SeededRandomSource
from lychgate.rules.character import Character
from lychgate.rules.combat import FoeState
from lychgate.rules.types import Foe, Horror, StoryNarration
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.line_selection import (
    TemplatePools,
    draw_repeated_line,
    draw_unused_line,
    get_template_pools,
    has_story_line,
    list_unused_indexes,
    take_story_line,
)
from lychgate.runtime.message_catalog import format_message, get_display_value, load_message_catalog
from lychgate.runtime.state import GameState
from lychgate.scenario.model import FightExit, Scene, SceneExit
from lychgate.text_format import format_list

MIN_SCENES_BETWEEN_INTRUSIONS = 10
# After that gap, a scene has an intrusion at odds of (1 + candidate count, capped) to this weight.
NO_INTRUSION_WEIGHT = 9
MAX_INTRUSION_WEIGHT = 3


class _Event(NamedTuple):
    """An emitted event, with the rolls and the cause that were current then."""

    name: str
    member: Character | None
    text_values: Mapping[str, object]
    details: list[str]
    cause: str


class Narrator:
    def __init__(self, state: GameState, journal: list[JournalEntry]) -> None:
        self.state = state
        self.journal = journal
        self.catalog = load_message_catalog(state.party.rules)
        self._details: list[str] = []
        self._cause = self._fear = ""
        self._scene_narration: StoryNarration = ()
        self._foes: dict[str, Foe] = {}
        self._horror: Horror | None = None
        # Within `group_events`: the events that are held back, one list for each journal entry.
        self._groups: dict[object, list[_Event]] | None = None
        self._narrated_slots: set[str] = set()  # those given a generated line for this horror

    def set_scene(self, scene: Scene, scene_exit: SceneExit | None) -> None:
        """Use the lines of the written `scene`, and of the foes of `scene_exit`."""
        self._scene_narration = scene.narration
        if isinstance(scene_exit, FightExit):
            self._foes = {foe.id: foe for foe, _ in scene_exit.foes}

    @contextmanager
    def group_events(self, horror: Horror | None = None) -> Iterator[None]:
        """Merge the events that share a `group` into one entry, written when the block ends."""
        outer_scope = self._groups, self._horror, self._narrated_slots
        self._groups, self._horror, self._narrated_slots = {}, horror, set()
        yield
        self.flush_groups()
        self._groups, self._horror, self._narrated_slots = outer_scope

    def flush_groups(self) -> None:
        if self._groups:
            for events in self._groups.values():
                self._write_entry(events)
            self._groups.clear()

    def narrate_event(
        self, event: str, member: Character | None, text_values: Mapping[str, object]
    ) -> None:
        messages = self.catalog[event]
        self._cause = str(
            text_values.get("cause") or get_display_value(text_values.get("foe")) or self._cause
        )
        self._fear = str(text_values.get("fear") or self._fear)
        if member and messages.cause == "keep":
            self.state.pending_mark_causes[member.name] = self._cause
        elif member and messages.cause == "recall":
            self._cause = self.state.pending_mark_causes.pop(member.name, "")
        if messages.detail:
            self._details.append(format_message(messages.detail, member, text_values))
        if not (messages.fact or self._get_template_pools(event, member, text_values)):
            return
        item = _Event(event, member, text_values, self.take_details(), self._cause)
        groups = self._groups
        if groups is None or member is None:
            self._write_entry([item])
        elif messages.group and not self._has_own_scene_line(messages.slot):
            groups.setdefault(messages.group, []).append(item)
        elif any(held.member is member for events in groups.values() for held in events):
            groups[len(groups)] = [item]  # A member's entries stay in order.
        else:
            self._write_entry([item])

    def get_pending_detail(self) -> str:
        """Return the rolls that no journal entry holds yet, one per line."""
        held_events = [event for events in (self._groups or {}).values() for event in events]
        return "\n".join([line for event in held_events for line in event.details] + self._details)

    def take_details(self) -> list[str]:
        """Return and clear the rolls made since the last narrated event."""
        details, self._details = self._details, []
        return details

    def add_details(self, details: list[str]) -> None:
        self._details += details

    def record_use(self, key: str) -> int:
        """Increment the use count of `key` in this chapter, and return its previous value."""
        use_count = self.state.narration_use_counts.get(key, 0)
        self.state.narration_use_counts[key] = use_count + 1
        return use_count

    def draw_variant_index(self, key: str, count: int) -> int:
        """Return an index below `count`. No index repeats until all have been returned."""
        cycle_index, index = divmod(self.record_use(key), count)
        return _get_permutation(self._get_stream_name(key), count, cycle_index)[index]

    def maybe_narrate_intrusion(self, is_final_scene: bool) -> None:
        """Randomly narrate a symptom of a member's scar or derangement.

        With `is_final_scene`, a hallucination is forced if the run has not had one.
        """
        run = self.state.run
        intrusions = [
            (member, f"intrusion_{kind}")
            for member in self.state.party.members
            for kind in member.list_intrusion_kinds()
        ]
        # A member who is dead or away can still be the source of a hallucination.
        pending_hallucinations = [
            (member, event)
            for member, event in intrusions
            if self.catalog[event].false and event not in self.state.narration_use_counts
        ]
        candidates = [
            (member, event)
            for member, event in intrusions
            if member.can_act and self._has_unused_lines(event, member)
        ]
        random_source = SeededRandomSource(self._get_stream_name(f"intrusion {run.scenes_entered}"))
        if not (pending_hallucinations and is_final_scene):
            if (
                not candidates
                or run.scenes_entered - run.last_intrusion_scene_count
                < MIN_SCENES_BETWEEN_INTRUSIONS
            ):
                return
            if not random_source.draw_weighted_index(
                (NO_INTRUSION_WEIGHT, min(MAX_INTRUSION_WEIGHT, 1 + len(candidates)))
            ):
                return
        run.last_intrusion_scene_count = run.scenes_entered
        member, event = random_source.choose_item(pending_hallucinations or candidates)
        self.narrate_event(event, member, {})

    def reveal_hallucinations(self) -> None:
        for entry in [entry for entry in self.journal if entry.is_hallucination]:
            self.narrate_event("owning_up", None, {"seer": entry.member, "lie": entry.text})

    def record_composure(self) -> None:
        composure_by_member = {
            member.name: round(member.composure, 2) for member in self.state.party.members
        }
        if composure_by_member != self.state.charted_composure:
            self.state.charted_composure = composure_by_member
            self.journal.append(JournalEntry("minds", composure_by_member=composure_by_member))

    def _write_entry(self, events: list[_Event]) -> None:
        """Write one entry for `events`. If there are several, their marks follow, without text."""
        name, member, text_values, _, cause = events[0]
        if any(event.name != name for event in events):
            name = self.catalog[name].group
        members = list({event.member.name: event.member for event in events if event.member})
        subject = member
        if len(members) > 1:
            subject = Character(name=format_list(members))
            text_values = {**text_values, "is_plural": True, "themself": "themselves"}
        messages = self.catalog[name]
        line = self._select_line(name, member, text_values)
        if messages.false:
            self.record_use(name)
        is_single = len(events) == 1
        mark = format_message(messages.mark, member, text_values) if is_single else ""
        self.journal.append(
            JournalEntry(
                messages.kind,
                format_message(line or messages.fact, subject, text_values).strip(),
                result=self._format_result(events, is_fact=not line),
                detail="\n".join(detail for event in events for detail in event.details),
                tone=messages.tone,
                topic=messages.topic,
                member=member.name if member and subject is member else "",
                mark=mark,
                cause=cause if mark else "",
                is_hallucination=messages.false,
            )
        )
        for event in () if is_single else events:
            if event.member and (template := self.catalog[event.name].mark):
                mark = format_message(template, event.member, event.text_values)
                self.journal.append(
                    JournalEntry("check", member=event.member.name, mark=mark, cause=event.cause)
                )

    def _has_own_scene_line(self, slot: str) -> bool:
        """Return whether the scene has an unused line for `slot`. Such a line is for one member."""
        lines = self._find_story_lines(slot, {}) if slot.startswith("scene.") else None
        return bool(lines and has_story_line(self.state, lines))

    def _format_result(self, events: list[_Event], is_fact: bool) -> str:
        """Return the result that `events` share, or else each result with its members' names."""
        names_by_result: dict[str, list[str]] = {}
        for event in events:
            messages = self.catalog[event.name]
            template = messages.fact_result if is_fact else None
            result = format_message(
                messages.result if template is None else template, event.member, event.text_values
            )
            names_by_result.setdefault(result, []).append(event.member.name if event.member else "")
        if len(names_by_result) == 1:
            return next(iter(names_by_result))
        return "; ".join(
            f"{format_list(names)}: {result}" for result, names in names_by_result.items()
        )

    def _select_line(
        self, event: str, member: Character | None, text_values: Mapping[str, object]
    ) -> str:
        """Return the template to show for `event`, or "" for its fact."""
        messages = self.catalog[event]
        story_lines = self._find_story_lines(messages.slot, text_values)
        if story_lines is not None:
            return take_story_line(self.state, story_lines)
        if self._horror and messages.slot and messages.fact:
            if messages.slot in self._narrated_slots:
                return ""
            self._narrated_slots.add(messages.slot)
        pools = self._get_template_pools(event, member, text_values)
        line = draw_unused_line(self.state, pools)
        return line if line or messages.fact else draw_repeated_line(self.state, pools)

    def _find_story_lines(
        self, slot: str, text_values: Mapping[str, object]
    ) -> tuple[str, ...] | None:
        """Return the lines that the current scene, horror or foe has for `slot`, if it has any."""
        owner_kind, _, key = slot.partition(".")
        if owner_kind == "scene":
            return dict(self._scene_narration).get(key)
        owner = self._get_foe(text_values) if owner_kind == "foe" else self._get_horror(text_values)
        return dict(owner.narration).get(key) if owner else None

    def _get_foe(self, text_values: Mapping[str, object]) -> Foe | None:
        foe = text_values.get("foe")
        if isinstance(foe, FoeState):
            return self._foes.get(foe.foe_id)
        return foe if isinstance(foe, Foe) else None

    def _get_horror(self, text_values: Mapping[str, object]) -> Horror | None:
        """Return the current horror, unless the event is of another fear, as in a flashback."""
        horror = self._horror
        return horror if horror and text_values.get("fear", horror.fear) == horror.fear else None

    def _has_unused_lines(self, event: str, member: Character) -> bool:
        """Return whether `event` has a line for `member` that this save has not used."""
        pools = self._get_template_pools(event, member, {})
        return any(list_unused_indexes(self.state, key, lines) for key, lines in pools.items())

    def _get_template_pools(
        self, event: str, member: Character | None, text_values: Mapping[str, object]
    ) -> TemplatePools:
        messages = self.catalog[event]
        if not (messages.lines or messages.variety or messages.slot):
            return {}
        if messages.fixed and member:
            tags = [SeededRandomSource(member.name).choose_item(list(messages.variety))]
        else:
            horror, foe = self._get_horror(text_values), self._get_foe(text_values)
            tags = [
                str(text_values.get("variety", "")),
                *(horror.themes if horror else ()),
                str(text_values.get("fear") or (horror.fear if horror else self._fear)),
                foe.body if foe else "",
            ]
        return get_template_pools(self.catalog, event, tags)

    def _get_stream_name(self, purpose: str) -> str:
        return f"{self.state.seed} words {self.state.chapter} {purpose}"


@lru_cache(maxsize=512)
def _get_permutation(stream_name: str, count: int, cycle_index: int) -> list[int]:
    """Return the permutation for one cycle, avoiding a repeat of the previous cycle's last
    index.
    """
    order = SeededRandomSource(f"{stream_name} {cycle_index if count > 2 else 0}").draw_permutation(
        count
    )
    if (
        cycle_index
        and count > 2
        and order[0]
        == SeededRandomSource(f"{stream_name} {cycle_index - 1}").draw_permutation(count)[-1]
    ):
        order[:2] = order[1::-1]
    return order
