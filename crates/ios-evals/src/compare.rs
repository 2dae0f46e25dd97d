//! Compares two runs of a suite. Everything counts but time and cost.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::TIERS;
use crate::{Report, Trial};

/// One line for each number that differs, naming the task, the metric and both values.
pub fn differences(recorded: &Report, fresh: &Report) -> Vec<String> {
    let (before, after) = (by_task(recorded), by_task(fresh));
    let tasks: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let of_task = |task: &&str| match (before.get(task), after.get(task)) {
        (Some(before), Some(after)) => moved(before, after),
        (Some(_), None) => vec![format!("{task}: was recorded, and no longer runs")],
        (None, _) => vec![format!("{task}: is new, and has no record")],
    };
    tasks.into_iter().flat_map(of_task).collect()
}

/// One line for each task whose targets are found less surely than they were: the early sign of a flaky flow.
pub fn drifts(recorded: &Report, fresh: &Report) -> Vec<String> {
    let before = by_task(recorded);
    let drift = |after: &Trial| {
        let before = before.get(after.task.as_str())?;
        (looseness(after)? > looseness(before)?).then(|| {
            format!("{}: drifts toward text-fuzzy, from {} to {}", after.task, tiers(before), tiers(after))
        })
    };
    fresh.trials.iter().filter_map(drift).collect()
}

/// Such as `exact 3, text-exact 1`.
pub(crate) fn tiers(trial: &Trial) -> String {
    trial.ranked_tiers().map(|(tier, count)| format!("{tier} {count}")).collect::<Vec<_>>().join(", ")
}

fn by_task(report: &Report) -> BTreeMap<&str, &Trial> {
    report.trials.iter().map(|trial| (trial.task.as_str(), trial)).collect()
}

fn moved(before: &Trial, after: &Trial) -> Vec<String> {
    let (old, new) = (guarded(before), guarded(after));
    let metrics: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let line = |metric: &String| {
        let [old, new] = [&old, &new].map(|values| values.get(metric).map_or("none", String::as_str));
        (old != new).then(|| format!("{}: {metric} was {old}, and is now {new}", after.task))
    };
    metrics.into_iter().filter_map(line).collect()
}

fn guarded(trial: &Trial) -> BTreeMap<String, String> {
    let counts = trial.counts.iter().map(|(metric, count)| (metric.to_string(), count.to_string()));
    let tiers = trial.tiers.iter().map(|(tier, count)| (format!("tier {tier}"), count.to_string()));
    let claim = trial.claim.map(|claim| ("claim".into(), claim.to_string()));
    counts.chain(tiers).chain(claim).chain([("result".into(), trial.result())]).collect()
}

/// The mean rank of the tiers that found a trial's targets.
fn looseness(trial: &Trial) -> Option<f64> {
    let found =
        |tier: &ios_mcp::screen::Tier| trial.tiers.get(&tier.to_string()).map_or(0.0, |&count| count as f64);
    let total: f64 = TIERS.iter().map(found).sum();
    (total > 0.0)
        .then(|| TIERS.iter().zip(0..).map(|(tier, rank)| found(tier) * f64::from(rank)).sum::<f64>() / total)
}
