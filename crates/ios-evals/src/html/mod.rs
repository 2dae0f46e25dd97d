//! The runs as one page, with no script and nothing to fetch.

mod plots;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::trend::{self, Series};
use crate::{Report, history, summary};

pub(crate) fn page(runs: &[Report]) -> String {
    let suites = history::by_suite(runs);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { "ios-agent evals" }
            style { (PreEscaped(include_str!("style.css"))) }
            h1 { "ios-agent evals" }
            nav { @for (index, runs) in suites.iter().enumerate() { a href={ "#s" (index) } { (runs[0].suite) } } }
            p.aside { "A run on the device “virtual” is simulated, and its times are this program's own, not an iPhone's." }
            @for (index, runs) in suites.iter().enumerate() { section id={ "s" (index) } { (suite(runs)) } }
        }
    };
    page.into_string()
}

fn suite(runs: &[&Report]) -> Markup {
    let Some(latest) = runs.last() else { return Markup::default() };
    let remarks = latest.trials.iter().flat_map(summary::remarks).chain(trend::latest_drifts(runs));
    html! {
        h2 { (latest.suite) " " span.aside { (trend::caption(latest)) } }
        ul { @for total in summary::totals(latest) { li { (total) } } }
        ul.fail { @for remark in remarks { li { (remark) } } }
        h3 { "Run by run" }
        .trends { @for series in Series::all(runs) { (plots::line(&series, runs)) } }
        (plots::tiers(runs))
        h3 { "The latest run, task by task" }
        .bars { @for metric in latest.metrics() { (plots::bars(latest, metric)) } }
        details {
            summary { "Every count" }
            table {
                @for (index, cells) in summary::rows(latest).iter().enumerate() {
                    tr { @for cell in cells { @if index == 0 { th { (cell) } } @else { td { (cell) } } } }
                }
            }
        }
    }
}
