"""The downtime menus between runs: rule-set activities, removing lost members, and recruiting.

`Session` calls `start_downtime` once, then `run_downtime_step` as its `Game` step. Each member has
their own budget of days; gold is shared.
"""

from collections.abc import Callable
from functools import partial

from lychgate.party.generation import generate_recruit
from lychgate.party.house_rules import assign_house_rules
from lychgate.party.model import MAX_MEMBERS
from lychgate.party.personas import assign_persona
from lychgate.rules.character import PERMANENT_STATUSES, Character
from lychgate.rules.rule_set import DowntimeActivity
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.journal import JournalEntry, Prompt, PromptOption
from lychgate.runtime.state import DowntimeState
from lychgate.text_format import capitalize_first, format_count

DEFAULT_MAX_PARTY_SIZE = 6
CANDIDATE_COUNT = 3
AUTO_RESOLVE_KEY, FINISH_KEY, BACK_KEY = "sensible", "set out", "back"
_REMOVAL_VERBS = {"dead": "Bury", "quit": "Pay off"}


def run_downtime_step(context: InteractiveContext) -> None:
    """Prompt with the current downtime menu, and apply the answer."""
    state = context.state
    if state.downtime:
        _DowntimeMenus(context, state.downtime).run_menu()


def start_downtime(context: InteractiveContext) -> None:
    """End the party's run, and create `state.downtime` with the days that the ending grants."""
    state, party = context.state, context.state.party
    days = state.run.ending.days if state.run.ending else 0
    context.journal.append(
        JournalEntry("chapter", "Between nights", result=format_count(days, "day"))
    )
    party.end_run(context)
    state.downtime = DowntimeState(
        {member.name: days for member in party.members},
        len(party.members),
        min(member.xp for member in party.members),
    )


class _DowntimeMenus:
    def __init__(self, context: InteractiveContext, downtime: DowntimeState) -> None:
        self.context = context
        self.downtime = downtime
        self.party = context.state.party
        self.can_recruit = not (self.party.campaign and self.party.campaign.is_under_way)

    def run_menu(self) -> None:
        if open_member := self.party.find_member(self.downtime.open_member_name):
            self._run_member_menu(open_member)
        else:
            self._run_party_menu()
        self.context.narrator.record_composure()

    def _run_party_menu(self) -> None:
        party = self.party
        menu: list[tuple[PromptOption, Callable[[], object]]] = []
        if party.list_permanently_lost() or self._needs_recruit() or self._find_priority_activity():
            menu.append(
                (
                    PromptOption(AUTO_RESOLVE_KEY, "Do the sensible thing for everyone"),
                    self._resolve_automatically,
                )
            )
        locked_reason = (
            "" if any(member.can_continue for member in party.members) else "Recruit someone first"
        )
        menu.append(
            (
                PromptOption(FINISH_KEY, "Rest for any days left, and set out", locked_reason),
                self._finish_downtime,
            )
        )
        for member in party.members:
            key = f"member {member.name}"
            if member.status in PERMANENT_STATUSES:
                label = f"{_REMOVAL_VERBS.get(member.status, 'Retire')} {member.name}"
                menu.append((PromptOption(key, label), partial(self._remove_member, member)))
            elif party.rule_set.list_downtime_activities(member):
                days = format_count(self._get_days_left(member), "day")
                label = f"See to {member.name} ({days} left)"
                menu.append((PromptOption(key, label), partial(self._run_member_menu, member)))
        if self.can_recruit and len(party.list_present()) < max(
            DEFAULT_MAX_PARTY_SIZE, self.downtime.previous_party_size
        ):
            menu.append(
                (
                    PromptOption("recruit", "Recruit a companion"),
                    partial(self._run_recruit_menu, False),
                )
            )
            # One of MAX_MEMBERS is reserved for a player character.
            is_full = sum(member.retainer for member in party.list_present()) >= MAX_MEMBERS - 1
            hire = PromptOption(
                "hire", "Hire a retainer", "Recruit a companion first" if is_full else ""
            )
            menu.append((hire, partial(self._run_recruit_menu, True)))
        options = tuple(option for option, _ in menu)
        prompt = Prompt("downtime", f"The party has {party.gold:,} gold.", options)
        key = self.context.request_choice(prompt, recommended_option=options[0].key)
        next(action for option, action in menu if option.key == key)()

    def _get_days_left(self, member: Character) -> int:
        return self.downtime.days_left.get(member.name, 0)

    def _get_locked_reason(self, member: Character, activity: DowntimeActivity) -> str:
        if activity.days > self._get_days_left(member):
            return "Not enough days left"
        return "Not enough gold" if activity.gold > self.party.gold else ""

    def _run_member_menu(self, member: Character) -> None:
        activities = {
            activity.label: activity
            for activity in self.party.rule_set.list_downtime_activities(member)
        }
        options = [
            PromptOption(
                key,
                f"{key}{_format_cost(activity)}: {activity.description}",
                self._get_locked_reason(member, activity),
            )
            for key, activity in activities.items()
        ]
        days, gold = format_count(self._get_days_left(member), "day"), self.party.gold
        text = f"{capitalize_first(member.name)} has {days} left, and the party {gold:,} gold."
        prompt = Prompt("activity", text, (*options, PromptOption(BACK_KEY, "Back")))
        if (key := self.context.request_choice(prompt, recommended_option=BACK_KEY)) != BACK_KEY:
            self._apply_activity(member, activities[key])
        # Activities are repeatable, so the menu stays open while any is affordable.
        remaining_activities = self.party.rule_set.list_downtime_activities(member)
        keep_open = key != BACK_KEY and any(
            not self._get_locked_reason(member, activity) for activity in remaining_activities
        )
        self.downtime.open_member_name = member.name if keep_open else ""

    def _apply_activity(self, member: Character, activity: DowntimeActivity) -> None:
        self.downtime.days_left[member.name] = self._get_days_left(member) - activity.days
        self.party.gold -= activity.gold
        self.context.apply_rule(activity.rule, member, *activity.args)

    def _find_priority_activity(self) -> tuple[Character, DowntimeActivity] | None:
        candidates = [
            (member, activity)
            for member in self.party.list_present()
            for activity in self.party.rule_set.list_downtime_activities(member)
            if activity.priority and not self._get_locked_reason(member, activity)
        ]
        return max(candidates, key=lambda pair: pair[1].priority, default=None)

    def _needs_recruit(self) -> bool:
        present = self.party.list_present()
        is_short = len(present) < self.downtime.previous_party_size
        return self.can_recruit and (is_short or all(member.retainer for member in present))

    def _resolve_automatically(self) -> None:
        """Replace lost members, then apply affordable activities in priority order."""
        # A policy answers any decision that the activities raise, so there is no further prompt.
        self.context.autoplay = self.context.autoplay or Autoplay()
        retainer_flags = [member.retainer for member in self.party.list_permanently_lost()]
        for member in self.party.list_permanently_lost():
            self._remove_member(member)
        while self._needs_recruit():
            has_player_character = any(member.can_continue for member in self.party.members)
            self._add_member(
                self._generate_candidate(
                    is_retainer=bool(retainer_flags and retainer_flags.pop())
                    and has_player_character
                )
            )
        while priority_activity := self._find_priority_activity():
            self._apply_activity(*priority_activity)

    def _remove_member(self, member: Character) -> None:
        self.context.emit_event(f"parting_{member.status}", member)
        self.party.remove_member(member)

    def _generate_candidate(
        self, is_retainer: bool, other_candidates: tuple[Character, ...] = ()
    ) -> Character:
        party = self.party
        used_names = {other.name for other in (*party.members, *other_candidates)} | {
            other.name for other in party.departed
        }
        member = generate_recruit(party.rule_set, self.context.random_source, used_names)
        member.retainer, member.xp = is_retainer, self.downtime.recruit_xp
        assign_house_rules(party, [member])
        return member

    def _run_recruit_menu(self, is_retainer: bool) -> None:
        candidates: tuple[Character, ...] = ()
        for _ in range(CANDIDATE_COUNT):
            candidates += (self._generate_candidate(is_retainer, candidates),)
        options = [
            PromptOption(candidate.name, self._describe_candidate(candidate))
            for candidate in candidates
        ]
        key = self.context.request_choice(
            Prompt("recruit", "Who joins?", (*options, PromptOption(BACK_KEY, "No one")))
        )
        for candidate in candidates:
            if candidate.name == key:
                self._add_member(candidate)

    def _describe_candidate(self, member: Character) -> str:
        view = self.party.rule_set.build_sheet_view(member)
        return f"{member.name}: {view.archetype}. {view.summary}"

    def _add_member(self, member: Character) -> None:
        assign_persona(member, self.party.list_present())
        self.party.members.append(member)
        self.context.emit_event(
            "recruited", member, calling=self.party.rule_set.build_sheet_view(member).archetype
        )

    def _finish_downtime(self) -> None:
        for member in self.party.list_permanently_lost():
            self._remove_member(member)
        for member in self.party.members:
            self.context.apply_rule(
                self.party.rule_set.apply_idle_days, member, self._get_days_left(member)
            )
        self.downtime.is_finished = True


def _format_cost(activity: DowntimeActivity) -> str:
    costs = []
    if activity.days:
        costs.append(format_count(activity.days, "day"))
    if activity.gold:
        costs.append(f"{activity.gold:,} gold")
    return f" ({', '.join(costs)})" if costs else ""
