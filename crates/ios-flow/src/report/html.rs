//! One HTML page that needs no other file, and runs no script.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Attempt, FlowReport, Status, StepRecord, SuiteReport, Verdict, escape, seconds};

const STYLE: &str = include_str!("report.css");
/// Should any text ever escape its escaping, it can neither run nor fetch.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

impl SuiteReport {
    /// The report as a self-contained page, with the flows that need attention first.
    pub fn html(&self) -> String {
        let mut flows: Vec<_> = self.flows.iter().collect();
        flows.sort_by_key(|flow| (flow.passed(), flow.verdict() == Verdict::Passed));
        let is_alone = flows.len() == 1;
        let flows: String = flows.into_iter().map(|report| flow(report, is_alone)).collect();
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{self}</title>
<style>{STYLE}</style>
<main>
<h1>{self}</h1>
{flows}</main>
</html>
"#
        )
    }
}

fn flow(flow: &FlowReport, is_alone: bool) -> String {
    let verdict = flow.verdict();
    let open = if is_alone || verdict != Verdict::Passed { " open" } else { "" };
    let mut facts = vec![flow.file.display().to_string(), flow.device_name(), seconds(flow.duration())];
    facts.extend(
        Some(flow.warnings().len()).filter(|total| *total > 0).map(|total| super::count(total, "warning")),
    );
    facts.retain(|fact| !fact.is_empty());
    let heading =
        |number| if flow.attempts.len() > 1 { format!("<h2>Attempt {number}</h2>") } else { String::new() };
    let attempts: String =
        flow.attempts.iter().zip(1..).map(|(run, number)| heading(number) + &attempt(run)).collect();
    format!(
        "<details class=\"flow\"{open}><summary><span class=\"badge {verdict}\">{verdict}</span> <b>{}</b> <small>{}</small></summary>\n{attempts}</details>\n",
        escape(&flow.name),
        escape(facts.join(" · ")),
    )
}

fn attempt(attempt: &Attempt) -> String {
    let failure =
        attempt.failure.iter().map(|failure| format!("<pre class=\"failure\">{}</pre>\n", escape(failure)));
    format!(
        "{}<ol>\n{}</ol>\n",
        failure.collect::<String>(),
        attempt.steps.iter().map(step).collect::<String>()
    )
}

fn step(step: &StepRecord) -> String {
    let status = match step.status {
        Status::Passed => "passed",
        Status::Skipped => "skipped",
        Status::Failed => "failed",
    };
    let warnings = step.warnings.iter().map(|text| format!("<p class=\"warning\">{}</p>", escape(text)));
    let notes = step.notes.iter().map(|text| format!("<p>{}</p>", escape(text)));
    let change = step.change.iter().map(|text| format!("<pre>{}</pre>", escape(text)));
    let text: String = warnings.chain(notes).chain(change).collect();
    let pictures =
        [(&step.diff, "What differs from the baseline"), (&step.picture, "The screen after this step")];
    let picture = |(jpeg, alt): (&Option<Vec<u8>>, &str)| {
        Some(format!(
            r#"<img tabindex="0" alt="{alt}" src="data:image/jpeg;base64,{}">"#,
            STANDARD.encode(jpeg.as_ref()?)
        ))
    };
    format!(
        "<li style=\"--depth:{}\"><div><span class=\"badge {status}\">{status}</span> <code>{}</code> <small>{} · {} ms</small>{text}</div>{}</li>\n",
        step.depth,
        escape(&step.title),
        escape(&step.place),
        step.duration.as_millis(),
        pictures.into_iter().filter_map(picture).collect::<String>(),
    )
}
