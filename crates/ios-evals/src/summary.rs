//! A report in words and columns, for the terminal and the HTML page alike.

use std::collections::BTreeMap;
use std::fmt::Display;

use ios_mcp::screen::one_line;

use crate::{Claim, Metric, Report, Trial, compare};

/// Each measure that has a floor, and that floor.
pub(crate) const FLOORS: [(Metric, Metric); 3] = [
    (Metric::Actions, Metric::ActionFloor),
    (Metric::Turns, Metric::TurnFloor),
    (Metric::Gestures, Metric::GestureFloor),
];
const CLAIMS: [Claim; 5] =
    [Claim::TrueSuccess, Claim::FalseSuccess, Claim::TrueFailure, Claim::FalseFailure, Claim::None];

/// A heading, then a row for each trial.
pub(crate) fn rows(report: &Report) -> Vec<Vec<String>> {
    let metrics = report.metrics();
    let names = metrics.iter().map(Metric::to_string);
    let heading =
        ["task", "result"].map(String::from).into_iter().chain(names).chain(["ms".into(), "tiers".into()]);
    let row = |trial: &Trial| {
        let counts =
            metrics.iter().map(|&metric| trial.count(metric).map_or("-".into(), |count| count.to_string()));
        [trial.task.clone(), trial.result()]
            .into_iter()
            .chain(counts)
            .chain([trial.ms.to_string(), compare::tiers(trial)])
            .collect()
    };
    [heading.collect()].into_iter().chain(report.trials.iter().map(row)).collect()
}

/// Rows as aligned text. No cell can break a line or move the cursor.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}  ", one_line(cell))).collect();
        cells.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// One line for each problem of a trial, and one if it found a target only loosely.
pub(crate) fn remarks(trial: &Trial) -> Vec<String> {
    let problems = trial.failure.iter().flat_map(|miss| &miss.problems).map(|problem| one_line(problem));
    let loose = trial.ranked_tiers().filter(|(tier, _)| tier.is_loose());
    let loose = loose.map(|(tier, count)| format!("{count} found only as {tier}, which may turn flaky"));
    problems.chain(loose).map(|remark| format!("{}: {remark}", trial.task)).collect()
}

/// The run as a whole, one fact a line.
pub(crate) fn totals(report: &Report) -> Vec<String> {
    let Report { driver, device, trials, .. } = report;
    let passed = format!(
        "{} of {} passed, in {:.1} s summed over trials; driver: {driver}; device: {device}",
        report.passed(),
        trials.len(),
        report.seconds()
    );
    let mut lines = vec![one_line(&passed)];
    lines.extend(FLOORS.into_iter().filter_map(|(metric, floor)| against_floor(report, metric, floor)));
    lines.extend(report.total(Metric::Tokens).map(|tokens| format!("tokens: {tokens}")));
    let judge = report.total(Metric::JudgeTurns).zip(report.total(Metric::JudgeTokens));
    lines.extend(judge.map(|(turns, tokens)| format!("the judge, besides: {turns} turns, {tokens} tokens")));
    if trials.iter().any(|trial| trial.claim.is_some()) {
        let made = |claim| (claim, trials.iter().filter(|trial| trial.claim == Some(claim)).count());
        lines.push(tallied("claims", CLAIMS.map(made)));
    }
    let mut causes = BTreeMap::new();
    trials.iter().filter_map(Trial::cause).for_each(|cause| *causes.entry(cause).or_default() += 1);
    lines.extend((!causes.is_empty()).then(|| tallied("failures", causes)));
    lines.extend(
        trials.iter().map(|trial| trial.usd).sum::<Option<f64>>().map(|usd| format!("cost: ${usd:.4}")),
    );
    lines
}

fn against_floor(report: &Report, metric: Metric, floor: Metric) -> Option<String> {
    let (took, floor) = (report.total(metric)? as f64, report.total(floor)? as f64);
    let trials = report.trials.iter().filter(|trial| trial.count(metric).is_some()).count() as f64;
    Some(format!(
        "{metric}: {:.2} a task, {:.2} times the floor of {:.2}",
        took / trials,
        took / floor,
        floor / trials
    ))
}

fn tallied(title: &str, counts: impl IntoIterator<Item = (impl Display, usize)>) -> String {
    let parts: Vec<_> =
        counts.into_iter().map(|(name, count)| format!("{count} {name}").replace('_', " ")).collect();
    format!("{title}: {}", parts.join(", "))
}
