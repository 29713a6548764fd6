"""Formats journal entries, options and character sheets as plain lines, usable by screen
readers.
"""

from lychgate.campaign.catalog import get_ending_titles
from lychgate.campaign.history import Chapters, format_sparkline, get_composure_series, list_marks
from lychgate.campaign.member_summary import MemberSummary, build_member_summary
from lychgate.campaign.session import RunStatus
from lychgate.party.campaign_progress import CampaignProgress
from lychgate.party.model import Party
from lychgate.party.profile import build_profile_sections
from lychgate.rules.character import STATUS_LABELS, Character
from lychgate.rules.combat.foe_summary import FoeSummary
from lychgate.runtime.casebook import format_item_label
from lychgate.runtime.journal import CasebookEntry, JournalEntry, PromptOption
from lychgate.scenario.model import Scenario
from lychgate.text_format import capitalize_first, format_percent

_BLOCK_INDENT = "  "


def format_entry(entry: JournalEntry, show_details: bool) -> list[str]:
    if entry.keeps_lines or entry.style:
        # `print_lines` gives an indented line a hanging indent when it wraps.
        return [(_BLOCK_INDENT + line).rstrip() for line in entry.text.expandtabs(4).split("\n")]
    templates = {"chapter": "== {} ==", "heading": "-- {} --", "choice": "> {}", "horror": "! {}"}
    text = templates.get(entry.kind, "{}").format(entry.text)
    lines = [f"{text} ({entry.result})" if entry.result else text]
    return lines + [f"    {roll}" for roll in entry.detail.splitlines() if show_details]


def format_casebook_label(entry: CasebookEntry) -> str:
    label = format_item_label(entry.name, entry.count)
    return label if entry.kind == "thing" else f"{label} ({entry.kind})"


def format_option(option: PromptOption, show_odds: bool) -> str:
    if option.locked_reason:
        return f"{option.label} (locked: {option.locked_reason})"
    warning = f" ({option.warning})" if option.warning else ""
    if show_odds and option.success_probability is not None:
        percent = format_percent(option.success_probability)
        note = f"; {option.note}" if option.note else ""
        return f"{option.label} ({option.check_description}: {percent}{note}){warning}"
    note = "; ".join(filter(None, [option.odds_note * show_odds, option.note]))
    label = f"{option.label} ({note})" if note else option.label
    return ("* " if option.is_story_action else "") + label + warning


def format_foe_summary(foe: FoeSummary) -> str:
    text = capitalize_first(foe.name) + (f" ({foe.conditions})" if foe.conditions else "")
    if not foe.victims:
        return f"{text} will not attack."
    text += f" {'go' if foe.is_plural else 'goes'} for {foe.victims}"
    return f"{text} with {foe.weapons}." if foe.weapons else f"{text}."


def format_member_line(summary: MemberSummary) -> str:
    view = summary.view
    states = [summary.status_label] if summary.status_label else view.conditions
    line = f"{summary.name}: {', '.join(map(str, [*view.mind, *view.body, *states]))}."
    triggers = [
        f"{theme} {depth}" + (" (met here)" if is_met else "")
        for theme, depth, is_met in summary.triggers
    ]
    line += f" Triggers: {', '.join(triggers)}." if triggers else ""
    return line + (" Hardened." if summary.is_hardened else "")


def format_party(party: Party, status: RunStatus | None = None) -> list[str]:
    heading = f"{party.name}, under {party.rule_set.title}, with {party.gold:,} gold"
    themes, episode = (status.scene_themes, status.summary_episode) if status else ((), None)
    summaries = (build_member_summary(party, member, themes, episode) for member in party.members)
    return [heading, *map(format_member_line, summaries)]


def format_campaign_status(progress: CampaignProgress | None) -> list[str]:
    if not progress:
        return []
    remaining = progress.describe_remaining()
    position = f"{progress.title}, {progress.describe_position()}."
    return [f"{position} Still to come: {remaining}." if remaining else position]


def format_run_status(status: RunStatus) -> list[str]:
    lines = format_campaign_status(status.campaign)
    lines += [f"{name}: {count} of {size}." for name, count, size in status.clocks]
    if status.items:
        lines.append(f"Carrying: {', '.join(status.items)}.")
    if status.foes:
        lines.append(f"Foes: {', '.join(status.foes)}.")
    return lines


def format_composure_chart(composure_series: list[float]) -> str:
    first, lowest, latest = composure_series[0], min(composure_series), composure_series[-1]
    return f"first {first:.0%}, at worst {lowest:.0%}, now {latest:.0%}"


def format_sheet(party: Party, member: Character, chapters: Chapters) -> list[str]:
    view = party.rule_set.build_sheet_view(member)
    lines = [format_member_line(build_member_summary(party, member)), f"  {view.archetype}"]
    for heading, rows in build_profile_sections(party, member).items():
        lines += [f"  {heading}:", *(f"    {label}: {text}" for label, text in rows)]
    for heading, rows in view.sections.items():
        lines.append(f"  {heading}: " + "; ".join(f"{label} {text}" for label, text in rows))
    composure_series = get_composure_series(member, chapters)
    chart = f"{format_composure_chart(composure_series)} {format_sparkline(composure_series)}"
    lines.append(f"  Mind over time: {chart}")
    return lines + [f"  {mark.scenario}: {mark}" for mark in list_marks(member, chapters)]


def format_legacy(party: Party, loaded_scenario: Scenario | None = None) -> list[str]:
    """Return a line for each departed member, and for each scenario with endings reached."""
    lines = [
        f"{member.name}: {STATUS_LABELS.get(member.status, 'Gone')}." for member in party.departed
    ]
    for scenario_id, ending_ids in party.endings.items():
        title, titles, total = get_ending_titles(scenario_id, ending_ids, loaded_scenario)
        count = f", {len(titles)} of {total}" if total else ""
        lines.append(f"Endings found in {title}{count}: {'; '.join(titles)}.")
    return lines
