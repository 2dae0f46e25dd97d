//! The page's three kinds of plot.

use maud::{Markup, html};

use crate::report::TIERS;
use crate::trend::{Series, caption, figure};
use crate::{Metric, Report, Trial, summary};

const WIDTH: f64 = 180.0;
const HEIGHT: f64 = 44.0;
/// How many runs' tiers are set one above the other.
const TIER_ROWS: usize = 10;

/// A total over the runs, drawn between its own least and greatest.
pub(super) fn line(series: &Series, runs: &[&Report]) -> Markup {
    let dot = |(index, height): (usize, Option<f64>)| {
        let (x, y) = (WIDTH * (index as f64 + 0.5) / runs.len() as f64, HEIGHT * (0.9 - 0.8 * height?));
        Some((index, format!("{x:.1}"), format!("{y:.1}")))
    };
    let dots: Vec<_> = series.heights().into_iter().enumerate().filter_map(dot).collect();
    let (name, [first, last]) = (series.name.replace('_', " "), series.ends());
    html! {
        figure {
            figcaption { (name) }
            b { (last) } " " span.aside { @if first != last { "from " (first) } }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label={ (name) ", run by run" } {
                polyline points={ @for (_, x, y) in &dots { (x) "," (y) " " } } {}
                @for (run, x, y) in dots {
                    circle cx=(x) cy=(y) r="3" { title { (caption(runs[run])) ": " (figure(series.values[run])) } }
                }
            }
        }
    }
}

/// A bar for each trial, with a tick at its floor. Floors, and counts that are all zero, get no plot.
pub(super) fn bars(report: &Report, metric: Metric) -> Markup {
    let floor = summary::FLOORS
        .into_iter()
        .find(|(measure, floor)| *measure == metric && report.total(*floor).is_some());
    let floor_of = |trial: &Trial| trial.count(floor?.1);
    let counts = report.trials.iter().flat_map(|trial| [trial.count(metric), floor_of(trial)]);
    let longest = counts.flatten().max().unwrap_or(0);
    if longest == 0 || summary::FLOORS.iter().any(|(_, floor)| *floor == metric) {
        return Markup::default();
    }
    html! {
        figure {
            figcaption {
                (metric.to_string().replace('_', " "))
                @if floor.is_some() { " " span.aside { "(the tick is the floor)" } }
            }
            @for (trial, count) in report.trials.iter().filter_map(|trial| Some((trial, trial.count(metric)?))) {
                .row.fail[trial.failure.is_some()] {
                    span { (trial.task) }
                    div {
                        i style={ "width:" (share(count, longest)) } {}
                        @if let Some(floor) = floor_of(trial) { u style={ "left:" (share(floor, longest)) } {} }
                    }
                    span { (count) }
                }
            }
        }
    }
}

/// The share of targets that each tier found, for each of the latest runs.
pub(super) fn tiers(runs: &[&Report]) -> Markup {
    let row = |run: &&Report| {
        let found = |tier| run.trials.iter().flat_map(Trial::ranked_tiers).filter(move |(it, _)| *it == tier);
        let counts = TIERS.map(|tier| found(tier).map(|(_, count)| count).fold(0, u64::saturating_add));
        (caption(run), counts, counts.into_iter().fold(0, u64::saturating_add))
    };
    let latest = &runs[runs.len().saturating_sub(TIER_ROWS)..];
    let rows: Vec<_> = latest.iter().map(row).filter(|(.., total)| *total > 0).collect();
    html! {
        @if !rows.is_empty() {
            figure.tiers {
                figcaption { "how targets were found, surest first" }
                @for (caption, counts, total) in rows {
                    .row {
                        span { (caption) }
                        div {
                            @for (rank, count) in counts.into_iter().enumerate() {
                                i class={ "t" (rank) } style={ "width:" (share(count, total)) } title={ (TIERS[rank]) " " (count) } {}
                            }
                        }
                        span { (total) }
                    }
                }
                p.key { @for (rank, tier) in TIERS.iter().enumerate() { span { i class={ "t" (rank) } {} (tier) } } }
            }
        }
    }
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}
