//! Runs a suite on several devices at once. Each takes the next flow when it is free.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures::future::join_all;
use ios_session::{Approver, Call, Code, Session};
use tokio::time::Instant;

use super::Suite;
use crate::{Flow, FlowReport, RunOptions, SuiteReport, run};

/// A device, and who approves risky steps on it.
#[derive(Clone)]
pub struct Lane {
    /// The device.
    pub session: Session,
    /// Takes the place of the run's own approver.
    pub approver: Option<Arc<dyn Approver>>,
}

/// Told of each flow as it ends.
type Watcher<'w> = &'w (dyn Fn(&FlowReport) + Sync);

/// Whether no further flow could run on the device either.
fn loses_device(report: &FlowReport) -> bool {
    use Code::*;
    let code = report.failure().map(|failure| failure.cause.code);
    matches!(
        code,
        Some(
            Cancelled
                | SessionHalted
                | DeviceUnavailable
                | DeviceNotReady
                | RunnerCrashed
                | TunnelDown
                | SigningInvalid
        )
    )
}

impl Suite {
    /// Runs every flow, and tells `ended` of each. A device that is lost takes no more.
    pub async fn run(&self, lanes: &[Lane], options: &RunOptions, ended: Watcher<'_>) -> SuiteReport {
        let (started, flows) = (Instant::now(), self.flows().collect::<Vec<_>>());
        let mut reports: Vec<_> = flows.iter().map(|flow| FlowReport::of(flow, None)).collect();
        let mut options = options.clone();
        options.env.insert("MAESTRO_SHARD_ID".into(), (self.shard.index + 1).to_string());
        options.env.insert("MAESTRO_SHARD_INDEX".into(), self.shard.index.to_string());
        options
            .other_devices
            .extend(join_all(lanes.iter().map(|lane| lane.session.addresses())).await.concat());
        let crew = Crew { flows: &flows, options: &options, ended };

        let mut done = crew
            .work_through(
                (0..self.sequence.len()).collect(),
                &lanes[..lanes.len().min(1)],
                self.stops_on_failure,
            )
            .await;
        let is_stopped = self.stops_on_failure && done.iter().any(|(_, report)| !report.passed());
        if !is_stopped {
            let queue = longest_first(&flows, self.sequence.len()..flows.len(), lanes.len());
            done.extend(crew.work_through(queue, lanes, false).await);
        }
        done.into_iter().for_each(|(place, report)| reports[place] = report);
        // A later flow may have shown a value to be a password.
        for report in &mut reports {
            lanes.iter().for_each(|lane| report.redact_again(&lane.session));
        }
        SuiteReport { flows: reports, duration: started.elapsed() }
    }
}

/// With several devices, a long flow that started last would keep the others idle.
fn longest_first(flows: &[&Flow], places: Range<usize>, lanes: usize) -> Vec<usize> {
    let mut places: Vec<_> = places.collect();
    if lanes > 1 {
        places.sort_by_key(|&place| Reverse(flows[place].all_steps().count()));
    }
    places
}

struct Crew<'a> {
    flows: &'a [&'a Flow],
    options: &'a RunOptions,
    ended: Watcher<'a>,
}

impl Crew<'_> {
    async fn work_through(
        &self,
        queue: Vec<usize>,
        lanes: &[Lane],
        stops_on_failure: bool,
    ) -> Vec<(usize, FlowReport)> {
        let (queue, next) = (&queue, &AtomicUsize::new(0));
        let mut workers = Vec::new();
        for lane in lanes {
            let call = Call { approver: lane.approver.clone(), ..self.options.call.clone() };
            let options = RunOptions { call, ..self.options.clone() };
            workers.push(async move {
                let mut done = Vec::new();
                while let Some(&place) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let report = run(self.flows[place], &lane.session, &options).await;
                    (self.ended)(&report);
                    let is_last = options.call.cancel.is_cancelled()
                        || loses_device(&report)
                        || (stops_on_failure && !report.passed());
                    done.push((place, report));
                    if is_last {
                        break;
                    }
                }
                done
            });
        }
        join_all(workers).await.into_iter().flatten().collect()
    }
}
