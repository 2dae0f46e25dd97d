//! One HTML page that needs no other file, and runs no script.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{FlowReport, Status, StepRecord, SuiteReport, Verdict, count, seconds};

/// Should any text ever escape its escaping, it can neither run nor fetch.
pub(crate) const PAGE_POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

impl SuiteReport {
    /// The report as a self-contained page, with the flows that need attention first.
    pub fn html(&self) -> String {
        let mut flows: Vec<_> = self.flows.iter().collect();
        flows.sort_by_key(|flow| (flow.passed(), flow.verdict() == Verdict::Passed));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(PAGE_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (self) }
                style { (PreEscaped(include_str!("report.css"))) }
                main {
                    h1 { (self) }
                    @for report in &flows { (flow(report, flows.len() == 1)) }
                }
            }
        };
        page.into_string()
    }
}

fn flow(flow: &FlowReport, is_alone: bool) -> Markup {
    let (verdict, warnings) = (flow.verdict(), flow.warnings().len());
    html! {
        details.flow open[is_alone || verdict != Verdict::Passed] {
            summary {
                span class={ "badge " (verdict) } { (verdict) } " " b { (flow.name) } " "
                small {
                    (flow.file.display())
                    @if flow.device.is_some() { " · " (flow.device_name()) }
                    " · " (seconds(flow.duration()))
                    @if warnings > 0 { " · " (count(warnings, "warning")) }
                }
            }
            @for (attempt, number) in flow.attempts.iter().zip(1..) {
                @if flow.attempts.len() > 1 { h2 { "Attempt " (number) } }
                @if let Some(failure) = &attempt.failure { pre.failure { (failure) } }
                ol { @for record in &attempt.steps { (step(record)) } }
            }
        }
    }
}

fn step(step: &StepRecord) -> Markup {
    let status = match step.status {
        Status::Passed => "passed",
        Status::Skipped => "skipped",
        Status::Failed => "failed",
    };
    let pictures =
        [(&step.diff, "What differs from the baseline"), (&step.picture, "The screen after this step")];
    html! {
        li style={ "--depth:" (step.depth) } {
            div {
                span class={ "badge " (status) } { (status) } " " code { (step.title) } " "
                small { (step.place) " · " (step.duration.as_millis()) " ms" }
                @for warning in &step.warnings { p.warning { (warning) } }
                @for note in &step.notes { p { (note) } }
                @if let Some(change) = &step.change { pre { (change) } }
            }
            @for (jpeg, alt) in pictures {
                @if let Some(jpeg) = jpeg {
                    img tabindex="0" alt=(alt) src={ "data:image/jpeg;base64," (BASE64_STANDARD.encode(jpeg)) };
                }
            }
        }
    }
}
