//! The runs as one page, with no script and nothing to fetch.

mod plots;

use crate::trend::{self, Series};
use crate::{Report, history, summary};

const STYLE: &str = include_str!("style.css");

pub(crate) fn page(runs: &[Report]) -> String {
    let suites = history::by_suite(runs);
    let link = |(index, runs): (usize, &Vec<&Report>)| {
        format!("<a href=\"#s{index}\">{}</a>", escape(&runs[0].suite))
    };
    let links: String = suites.iter().enumerate().map(link).collect();
    let sections: String =
        suites.iter().enumerate().filter_map(|(index, runs)| section(index, runs)).collect();
    format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>ios-agent evals</title><style>{STYLE}</style></head>
<body><h1>ios-agent evals</h1><nav>{links}</nav>
<p class="aside">A run on the device “virtual” is simulated, and its times are this program's own, not an iPhone's.</p>
{sections}</body></html>
"#
    )
}

fn section(index: usize, runs: &[&Report]) -> Option<String> {
    let latest = runs.last()?;
    let remarks = latest.trials.iter().flat_map(summary::remarks).chain(trend::latest_drifts(runs));
    let trends: String = Series::all(runs).iter().map(|series| plots::line(series, runs)).collect();
    let bars: String =
        latest.metrics().into_iter().filter_map(|metric| plots::bars(latest, metric)).collect();
    Some(format!(
        r#"<section id="s{index}"><h2>{} <span class="aside">{}</span></h2>
<ul>{}</ul><ul class="fail">{}</ul>
<h3>Run by run</h3><div class="trends">{trends}</div>{}
<h3>The latest run, task by task</h3><div class="bars">{bars}</div>
<details><summary>Every count</summary>{}</details></section>
"#,
        escape(&latest.suite),
        escape(&trend::caption(latest)),
        tagged("li", summary::totals(latest)),
        tagged("li", remarks),
        plots::tiers(runs).unwrap_or_default(),
        table(&summary::rows(latest)),
    ))
}

fn table(rows: &[Vec<String>]) -> String {
    let row = |(index, cells)| format!("<tr>{}</tr>", tagged(if index == 0 { "th" } else { "td" }, cells));
    format!("<table>{}</table>", rows.iter().enumerate().map(row).collect::<String>())
}

fn tagged(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text.as_ref()))).collect()
}

/// Good for text and for attributes in double quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
