"""Renders a `CampaignResult` as the HTML page of `lychgate simulate CAMPAIGN --html`."""

from lychgate.gm_tools.encounter_odds import collect_unsimulated_entries
from lychgate.gm_tools.reports import campaign_report, sections
from lychgate.gm_tools.reports.html.simulation_page import render_page, render_section
from lychgate.html_markup import render_table, render_tag
from lychgate.simulation.campaign_results import CampaignResult


def render_campaign_page(result: CampaignResult) -> str:
    job = result.job
    summary = campaign_report.list_summary_paragraphs(result)
    if note := sections.describe_unsimulated_entries(collect_unsimulated_entries(job.party)):
        summary.append(note)
    notes = " ".join(campaign_report.list_notes(result))
    body = [
        render_tag("h1", job.campaign.title),
        render_tag("p", campaign_report.describe_party(result), class_="subtitle"),
        *(render_tag("p", line, class_="note") for line in campaign_report.describe_inputs(result)),
        render_tag("div", *(render_tag("p", text) for text in summary), class_="verdict"),
        *(
            render_section(
                table.heading,
                [
                    render_table(table.header, table.rows, "figures"),
                    table.note and render_tag("p", table.note, class_="note"),
                ],
            )
            for table in campaign_report.list_tables(result)
        ),
        render_section("How this was worked out", [render_tag("p", notes)]),
    ]
    return render_page(f"{job.campaign.title}: {job.party.name}", body)
