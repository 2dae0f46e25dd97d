//! The page's three kinds of plot.

use super::escape;
use crate::report::TIERS;
use crate::trend::{Series, caption, figure};
use crate::{Metric, Report, Trial, summary};

const WIDTH: f64 = 180.0;
const HEIGHT: f64 = 44.0;
/// How many runs' tiers are set one above the other.
const TIER_ROWS: usize = 10;

/// A total over the runs, drawn between its own least and greatest.
pub(super) fn line(series: &Series, runs: &[&Report]) -> String {
    let (mut path, mut dots) = (String::new(), String::new());
    for (index, height) in series.heights().into_iter().enumerate() {
        let Some(height) = height else { continue };
        let (x, y) = (WIDTH * (index as f64 + 0.5) / runs.len() as f64, HEIGHT * (0.9 - 0.8 * height));
        let tip = escape(&format!("{}: {}", caption(runs[index]), figure(series.values[index])));
        path += &format!("{x:.1},{y:.1} ");
        dots += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3"><title>{tip}</title></circle>"#);
    }
    let (name, [first, last]) = (spaced(&series.name), series.ends());
    let since = if first == last { String::new() } else { format!("from {first}") };
    format!(
        r#"<figure><figcaption>{name}</figcaption><b>{last}</b> <span class="aside">{since}</span>
<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{name}, run by run"><polyline points="{path}"/>{dots}</svg></figure>"#
    )
}

/// A bar for each trial, with a tick at its floor. Floors, and counts that are all zero, get no plot.
pub(super) fn bars(report: &Report, metric: Metric) -> Option<String> {
    if summary::FLOORS.iter().any(|(_, floor)| *floor == metric) {
        return None;
    }
    let floor = summary::FLOORS
        .into_iter()
        .find(|(measure, floor)| *measure == metric && report.total(*floor).is_some());
    let floor_of = |trial: &Trial| trial.count(floor?.1);
    let counts = report.trials.iter().flat_map(|trial| [trial.count(metric), floor_of(trial)]);
    let longest = counts.flatten().max().filter(|&longest| longest > 0)?;
    let bar = |trial: &Trial| {
        let tick = floor_of(trial).map(|floor| format!(r#"<u style="left:{}"></u>"#, share(floor, longest)));
        let (count, class) = (trial.count(metric)?, if trial.failure.is_some() { "fail" } else { "" });
        let drawn = format!(r#"<i style="width:{}"></i>{}"#, share(count, longest), tick.unwrap_or_default());
        Some(format!(
            r#"<div class="row {class}"><span>{}</span><div>{drawn}</div><span>{count}</span></div>"#,
            escape(&trial.task)
        ))
    };
    let key = floor.map_or("", |_| r#" <span class="aside">(the tick is the floor)</span>"#);
    let rows: String = report.trials.iter().filter_map(bar).collect();
    Some(format!("<figure><figcaption>{}{key}</figcaption>{rows}</figure>", spaced(&metric.to_string())))
}

/// The share of targets that each tier found, for each of the latest runs.
pub(super) fn tiers(runs: &[&Report]) -> Option<String> {
    let row = |run: &&Report| {
        let found = |tier| run.trials.iter().flat_map(Trial::ranked_tiers).filter(move |(it, _)| *it == tier);
        let counts = TIERS.map(|tier| found(tier).map(|(_, count)| count).fold(0, u64::saturating_add));
        let total = Some(counts.into_iter().fold(0, u64::saturating_add)).filter(|&total| total > 0)?;
        let part = |(rank, count): (usize, u64)| {
            format!(
                r#"<i class="t{rank}" style="width:{}" title="{} {count}"></i>"#,
                share(count, total),
                TIERS[rank]
            )
        };
        let parts: String = counts.into_iter().enumerate().map(part).collect();
        Some(format!(
            r#"<div class="row"><span>{}</span><div>{parts}</div><span>{total}</span></div>"#,
            escape(&caption(run))
        ))
    };
    let rows: String = runs[runs.len().saturating_sub(TIER_ROWS)..].iter().filter_map(row).collect();
    let key: String = TIERS
        .iter()
        .enumerate()
        .map(|(rank, tier)| format!(r#"<span><i class="t{rank}"></i>{tier}</span>"#))
        .collect();
    let title = "how targets were found, surest first";
    (!rows.is_empty()).then(|| {
        format!(
            r#"<figure class="tiers"><figcaption>{title}</figcaption>{rows}<p class="key">{key}</p></figure>"#
        )
    })
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}

fn spaced(name: &str) -> String {
    escape(&name.replace('_', " "))
}
