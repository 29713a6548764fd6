"""Renders a `SimulationResult` as the HTML page of `lychgate simulate --html`.

Each section has a `_render_*` function. The wording is shared with the terminal report.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from pathlib import Path

from lychgate.gm_tools.encounter_odds import collect_unsimulated_entries
from lychgate.gm_tools.reports import sections, simulation_report
from lychgate.gm_tools.reports.html.destination import REPORT_PREAMBLE
from lychgate.gm_tools.reports.html.harm_map import compute_harm_by_scene, render_harm_map
from lychgate.gm_tools.risk_rating import GRADES
from lychgate.html_markup import Markup, render_meter, render_table, render_tag
from lychgate.simulation.results import SimulationResult
from lychgate.simulation.risks import (
    DIES,
    SEVERE,
    PartyRisks,
    get_harm_descriptions,
    list_graded_harms,
)
from lychgate.simulation.seed_search import ExampleRun
from lychgate.text_format import capitalize_first, format_count, format_percent

_STYLESHEET_PATH = Path(__file__).with_name("report.css")
_MAX_TABLE_ROWS, _MAX_LIST_ITEMS = 12, 60
_MAX_MEMBER_COLUMNS = 5


def render_html_report(
    simulation: SimulationResult,
    examples: Sequence[ExampleRun],
    format_play_command: simulation_report.CommandFormatter,
) -> str:
    job, risks = simulation.job, simulation.risks
    title = job.scenario.title + (f', from "{job.start}"' if job.start else "")
    parts_by_heading = {
        "Runs that never reach an ending": _render_stuck_runs(simulation),
        "Endings": _render_endings(simulation),
        "The chance of each harm, at least once": _render_harms(risks),
        "Dies: how many of them": _render_affected_counts(risks, DIES),
        "Any severe harm: how many of them": _render_affected_counts(risks, SEVERE),
        "What does the most damage": _render_sources(simulation),
        "The most harmful scenes": _render_harmful_scenes(simulation),
        "Fights": _render_fights(simulation),
        "Never reached": _render_unreached(simulation),
        "Watch it happen": _render_examples(simulation, examples, format_play_command),
        "How this was worked out": [
            render_tag("p", " ".join(simulation_report.list_simulation_notes(simulation)))
        ],
    }
    body = [
        render_tag("h1", title),
        render_tag("p", f"{job.party.name}, under {risks.rule_set.title}", class_="subtitle"),
        *(
            render_tag("p", line, class_="note")
            for line in simulation_report.describe_inputs(simulation)
        ),
        _render_verdict(simulation),
        *(render_section(heading, parts) for heading, parts in parts_by_heading.items()),
        render_section("The scene map", render_harm_map(simulation), "long"),
    ]
    return render_page(f"{title}: {job.party.name}", body)


def render_page(title: str, body: Sequence[str]) -> str:
    head = render_tag(
        "head",
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        render_tag("title", title),
        render_tag("style", Markup(_STYLESHEET_PATH.read_text(encoding="utf-8"))),
    )
    return f"{REPORT_PREAMBLE}\n{head}\n{render_tag('body', *body)}\n</html>\n"


def render_section(heading: str, parts: Iterable[str], css_class: str = "") -> str:
    content = [part for part in parts if part]
    return (
        render_tag("section", render_tag("h2", heading), *content, class_=css_class)
        if content
        else ""
    )


def _render_verdict(simulation: SimulationResult) -> Markup:
    verdict, job = simulation_report.rate_simulation(simulation), simulation.job
    scale = (render_tag("b" if grade == verdict.grade else "span", grade) for grade in GRADES)
    notes = [sections.describe_sampling(simulation.runs, job.seed)]
    if early_stop := simulation_report.describe_early_stop(simulation):
        notes.insert(0, early_stop)
    if note := sections.describe_unsimulated_entries(collect_unsimulated_entries(job.party)):
        notes.append(note)
    return render_tag(
        "div",
        render_tag("div", *scale, class_="scale"),
        render_tag("p", simulation_report.describe_policy(simulation)),
        render_tag("p", render_tag("strong", f"{verdict.label}. "), verdict.summary),
        *(render_tag("p", paragraph) for paragraph in verdict.format_details()),
        render_tag("p", simulation_report.describe_outcomes(simulation)),
        render_tag("p", " ".join(notes), class_="note"),
        class_="verdict",
    )


def _render_stuck_runs(simulation: SimulationResult) -> Iterator[str]:
    for stuck in simulation.stuck[:_MAX_TABLE_ROWS]:
        reason = simulation.describe_stuck_reason(stuck)
        yield render_tag("p", f'{format_percent(stuck.probability)} at "{stuck.scene}": {reason}.')
    yield _render_omitted_count(len(simulation.stuck) - _MAX_TABLE_ROWS)


def _render_endings(simulation: SimulationResult) -> Iterator[str]:
    endings = list(simulation.endings.items())[:_MAX_LIST_ITEMS]
    max_fraction = max(simulation.endings.values(), default=0) or 1
    rows = [
        [
            simulation_report.format_scene_name(simulation, scene),
            outcome := simulation.get_ending(scene).outcome,
            render_meter(
                fraction / max_fraction, simulation_report.format_precise_percent(fraction), outcome
            ),
            simulation_report.format_margin(fraction, simulation.runs),
        ]
        for scene, fraction in endings
    ]
    if rows:
        yield render_table(["", "Outcome", "Share of runs", "Margin"], rows, "endings")
    yield _render_omitted_count(len(simulation.endings) - len(endings))


def _render_harms(risks: PartyRisks) -> Iterator[str]:
    labels = sections.get_harm_labels(risks.rule_set)
    graded_harms = (*list_graded_harms(risks.rule_set), SEVERE)
    names = sections.build_harm_header(risks)[1:]
    rows = [
        [
            labels[harm],
            *(
                render_meter(
                    probability,
                    sections.format_probability_cell(probability),
                    "defeat" if harm in graded_harms else "",
                )
                for probability in probabilities
            ),
        ]
        for harm, probabilities in sections.build_harm_rows(risks).items()
    ]
    for measure, title in risks.rule_set.measures.items():
        means = [f"{member.get_mean(measure):.1f}" for member in risks.members]
        cells = [*(render_meter(0, mean, "bare") for mean in means), ""]
        rows.append([f"{title}, on average", *cells[: len(names)]])
    table_count = ceil(len(names) / _MAX_MEMBER_COLUMNS)
    columns_per_table = ceil(len(names) / table_count)
    for start in range(0, len(names), columns_per_table):
        table_rows = [[name, *cells[start : start + columns_per_table]] for name, *cells in rows]
        empty_titles = [""] * (start + columns_per_table - len(names))  # keeps one bar scale
        yield render_table(
            ["", *names[start : start + columns_per_table], *empty_titles], table_rows, "harms"
        )


def _render_affected_counts(risks: PartyRisks, harm: str) -> Iterator[str]:
    distribution = risks.get_count_distribution(harm)
    rows = [
        [
            format_count(member_count, "member") if member_count else "Nobody",
            render_meter(
                fraction,
                sections.format_probability_cell(fraction),
                "defeat" if member_count else "victory",
            ),
        ]
        for member_count, fraction in enumerate(distribution)
        if any(distribution[member_count:])
    ]
    if risks.members[1:] and rows[1:]:
        yield render_table(["", "Share of runs"], rows, "harms")


def _render_sources(simulation: SimulationResult) -> Iterator[str]:
    sources, descriptions = (
        simulation.sources[:_MAX_TABLE_ROWS],
        get_harm_descriptions(simulation.risks.rule_set),
    )
    harms = sections.select_key_harms(sources, simulation.risks.rule_set)
    rows = [
        [
            render_tag(
                "span", capitalize_first(source.cause), " ", render_tag("small", source.scene)
            ),
            *(sections.format_rate_per_hundred(source.harms.get(harm, 0)) for harm in harms),
        ]
        for source in sources
    ]
    if rows:
        header = ["Times in 100 runs that a member…", *(descriptions[harm] for harm in harms)]
        yield render_table(header, rows, "figures")
    yield _render_omitted_count(len(simulation.sources) - len(sources))


def _render_harmful_scenes(simulation: SimulationResult) -> Iterator[str]:
    harms = compute_harm_by_scene(simulation)
    worst_scenes = sorted(harms, key=harms.__getitem__, reverse=True)[:_MAX_TABLE_ROWS]
    max_graded = max((harms[scene].graded for scene in worst_scenes), default=0) or 1
    max_total = max((harms[scene].total for scene in worst_scenes), default=0) or 1
    rows = [
        [
            simulation_report.format_scene_name(simulation, scene),
            format_percent(simulation.scenes[scene]),
            render_meter(
                harms[scene].graded / max_graded,
                sections.format_rate_per_hundred(harms[scene].graded),
                "defeat",
            ),
            render_meter(
                harms[scene].total / max_total, sections.format_rate_per_hundred(harms[scene].total)
            ),
        ]
        for scene in worst_scenes
    ]
    if rows:
        header = ["", "Reached", "Grave harms in 100 runs", "All harms in 100 runs"]
        yield render_table(header, rows, "scenes")
        note = "A grave harm is a death or a severe harm. One blow can do several."
        yield render_tag("p", note, class_="note")


def _render_fights(simulation: SimulationResult) -> Iterator[str]:
    header, rows = simulation_report.build_fight_table(simulation)
    if rows:
        yield render_table(header, rows[:_MAX_TABLE_ROWS], "figures")
    yield _render_omitted_count(len(rows) - _MAX_TABLE_ROWS)


def _render_unreached(simulation: SimulationResult) -> Iterator[str]:
    scenes, choices = simulation.list_unreached_scenes(), simulation.list_untaken_choices()
    if not scenes and not choices:
        yield render_tag("p", "Every scene was reached, and every choice was taken.")
    if scenes:
        count_label = render_tag("strong", f"{format_count(len(scenes), 'scene')}: ")
        yield render_tag("p", count_label, ", ".join(scenes[:_MAX_LIST_ITEMS]))
        yield _render_omitted_count(len(scenes) - _MAX_LIST_ITEMS)
    if choices:
        count_label = render_tag("strong", format_count(len(choices), "choice"))
        yield render_tag("p", count_label, " never taken, in scenes that were reached:")
        listed_choices = choices[:_MAX_TABLE_ROWS]
        yield render_tag(
            "ul",
            *(
                render_tag("li", choice.text, " ", render_tag("small", choice.scene))
                for choice in listed_choices
            ),
        )
        yield _render_omitted_count(len(choices) - len(listed_choices))


def _render_examples(
    simulation: SimulationResult,
    examples: Sequence[ExampleRun],
    format_play_command: simulation_report.CommandFormatter,
) -> Iterator[str]:
    for seed, caption in simulation_report.build_example_captions(simulation, examples).items():
        yield render_tag("p", caption, render_tag("code", format_play_command(seed)))


def _render_omitted_count(omitted_count: int) -> str:
    return (
        render_tag("p", f"And {omitted_count:,} more, which --json lists.", class_="note")
        if omitted_count > 0
        else ""
    )
