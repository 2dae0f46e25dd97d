//! A suite's runs as series of totals, and those as a table with sparklines.

use std::collections::BTreeSet;

use crate::{Report, compare, summary};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// One total, run by run; `None` where a run did not measure it.
pub(crate) struct Series {
    pub name: String,
    pub values: Vec<Option<f64>>,
}

impl Series {
    pub fn all(runs: &[&Report]) -> Vec<Self> {
        let of = |name: &str, value: &dyn Fn(&Report) -> Option<f64>| Self {
            name: name.into(),
            values: runs.iter().map(|run| value(run)).collect(),
        };
        let metrics: BTreeSet<_> = runs.iter().flat_map(|run| run.metrics()).collect();
        let mut all = vec![
            of("trials", &|run| Some(run.trials.len() as f64)),
            of("passed", &|run| Some(run.passed() as f64)),
        ];
        all.extend(
            metrics.into_iter().map(|metric| of(&metric.to_string(), &|run| Some(run.total(metric)? as f64))),
        );
        all.push(of("seconds", &|run| Some((run.seconds() * 10.0).round() / 10.0)));
        all
    }

    /// Each value's place between the least and the greatest, from 0 to 1. A flat series lies in the middle.
    pub fn heights(&self) -> Vec<Option<f64>> {
        let known = || self.values.iter().flatten().copied();
        let (least, most) = (known().fold(f64::MAX, f64::min), known().fold(f64::MIN, f64::max));
        let height = |value: f64| if most > least { (value - least) / (most - least) } else { 0.5 };
        self.values.iter().map(|value| value.map(height)).collect()
    }

    /// The first run's value and the last's.
    pub fn ends(&self) -> [String; 2] {
        [self.values.first(), self.values.last()].map(|value| figure(value.copied().flatten()))
    }

    fn sparkline(&self) -> String {
        let bar = |height: f64| BARS[(height * (BARS.len() - 1) as f64).round() as usize];
        self.heights().into_iter().map(|height| height.map_or('·', bar)).collect()
    }
}

pub(crate) fn figure(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

/// When a run was made and from what, such as `2027-01-02 17:05 4f2a9c1`.
pub(crate) fn caption(run: &Report) -> String {
    let minute = run.time.get(..16).unwrap_or(&run.time).replace('T', " ");
    format!("{minute} {}", run.commit.as_deref().unwrap_or_default()).trim_end().into()
}

/// The drifts between the last two runs.
pub(crate) fn latest_drifts(runs: &[&Report]) -> Vec<String> {
    runs.last_chunk().map(|[before, after]| compare::drifts(before, after)).unwrap_or_default()
}

/// A row for each run, then a sparkline for each total.
pub(crate) fn show(runs: &[&Report]) -> String {
    let series = Series::all(runs);
    let framed =
        |first: String, cells: Vec<String>, last: &str| [vec![first], cells, vec![last.into()]].concat();
    let heading = framed("run".into(), series.iter().map(|series| series.name.clone()).collect(), "driver");
    let row = |(index, run): (usize, &&Report)| {
        framed(caption(run), series.iter().map(|series| figure(series.values[index])).collect(), &run.driver)
    };
    let table: Vec<_> = [heading].into_iter().chain(runs.iter().enumerate().map(row)).collect();
    let spark = |series: &Series| {
        let [first, last] = series.ends();
        vec![series.name.clone(), series.sparkline(), format!("{first} to {last}")]
    };
    let sparks: Vec<_> = series.iter().map(spark).collect();
    let parts = [summary::aligned(&table), String::new(), summary::aligned(&sparks)];
    parts.into_iter().chain(latest_drifts(runs)).collect::<Vec<_>>().join("\n")
}
