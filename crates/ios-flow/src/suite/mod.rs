//! Many flows: choosing them, and sharing them among devices.

mod lanes;
mod workspace;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

pub use self::lanes::Lane;
use self::workspace::Workspace;
use crate::syntax::Loader;
use crate::{Access, Flow, LoadError, Problem};

/// Which flows to take from the paths given.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// If any, a flow needs one of these tags.
    pub include_tags: Vec<String>,
    /// A flow with one of these tags is left out.
    pub exclude_tags: Vec<String>,
    /// A workspace config to read in place of the folder's `config.yaml`.
    pub config: Option<PathBuf>,
    /// The share that this run takes.
    pub shard: Shard,
    /// Says that nothing will run, so a folder with no flows of its own gives those of its subfolders.
    pub only_checks: bool,
    /// Accepts an `assertScreenshot` whose baseline is absent, since the run will write it.
    pub makes_baselines: bool,
}

/// One of several equal shares of a suite, written `2/4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    total: usize,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, total: 1 }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, total) = text.split_once('/').unwrap_or_default();
        match (number.parse::<usize>(), total.parse()) {
            (Ok(number @ 1..), Ok(total)) if number <= total => Ok(Self { index: number - 1, total }),
            _ => Err("expected I/N with I from 1 to N, such as 2/4"),
        }
    }
}

/// Checked flows, ready to run.
#[derive(Debug)]
pub struct Suite {
    /// What one device runs in order, before anything else starts.
    sequence: Vec<Arc<Flow>>,
    stops_on_failure: bool,
    /// What any device may run, in any order.
    others: Vec<Arc<Flow>>,
    shard: Shard,
    output_dir: Option<PathBuf>,
    warnings: Vec<Problem>,
}

impl Suite {
    /// Finds the flows that files and folders name, and checks them all.
    pub fn plan(paths: &[PathBuf], selection: &Selection, access: &Access) -> Result<Self, LoadError> {
        paths
            .iter()
            .try_for_each(|path| access.admit(path).map_err(|error| LoadError::unreadable(path, &error)))?;
        let workspace = Workspace::find(selection.config.as_deref(), paths, access)?;
        let mut loader = Loader::new(access);
        loader.makes_baselines = selection.makes_baselines;
        loader.only_checks = selection.only_checks;
        let mut flows = Vec::new();
        for file in files(paths, &workspace, selection.only_checks)? {
            flows.extend(loader.top(&file)?);
        }
        let warnings =
            [workspace.warnings.clone(), workspace.unknown_names(&flows), loader.warnings()].concat();
        let mut flows = tagged(loader.finish(Some(flows))?, selection, &workspace)?;
        let mut sequence = Vec::new();
        for name in &workspace.order {
            sequence.extend(flows.extract_if(.., |flow| flow.name == name.text()));
        }
        // The sequence stays whole, as the first share's first item.
        let Shard { index, total } = selection.shard;
        let places = usize::from(!sequence.is_empty())..;
        let others = flows
            .into_iter()
            .zip(places)
            .filter(|(_, place)| place % total == index)
            .map(|(flow, _)| flow)
            .collect();
        sequence.retain(|_| index == 0);
        let Workspace { stops_on_failure, output_dir, .. } = workspace;
        Ok(Self { sequence, stops_on_failure, others, shard: selection.shard, output_dir, warnings })
    }

    /// The flows, in the order in which they are reported.
    pub fn flows(&self) -> impl Iterator<Item = &Flow> {
        self.sequence.iter().chain(&self.others).map(Arc::as_ref)
    }

    /// What is accepted in any of its files but probably not meant.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The workspace's `testOutputDir`.
    pub fn output_dir(&self) -> Option<&Path> {
        self.output_dir.as_deref()
    }
}

fn files(paths: &[PathBuf], workspace: &Workspace, descends: bool) -> Result<Vec<PathBuf>, LoadError> {
    let mut files = Vec::new();
    for path in paths {
        let mut found = if path.is_dir() { workspace.flows_in(path, 1)? } else { vec![path.clone()] };
        if found.is_empty() && descends {
            found = workspace.flows_in(path, usize::MAX)?;
        }
        if found.is_empty() {
            let fix = "name a subfolder, or pick its flows with `flows:` patterns in a config.yaml";
            return Err(LoadError::NothingToRun(format!(
                "{} has no .yaml or .yml flow to run; {fix}",
                path.display()
            )));
        }
        files.extend(found);
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

fn tagged(
    mut flows: Vec<Arc<Flow>>,
    selection: &Selection,
    workspace: &Workspace,
) -> Result<Vec<Arc<Flow>>, LoadError> {
    let include = [&selection.include_tags[..], &workspace.include_tags].concat();
    let exclude = [&selection.exclude_tags[..], &workspace.exclude_tags].concat();
    let has_any = |flow: &Flow, tags: &[String]| flow.tags.iter().any(|tag| tags.contains(tag));
    flows.retain(|flow| (include.is_empty() || has_any(flow, &include)) && !has_any(flow, &exclude));
    if flows.is_empty() {
        let message = format!(
            "no flow is left after including the tags {include:?} and excluding {exclude:?}; check them"
        );
        return Err(LoadError::NothingToRun(message));
    }
    Ok(flows)
}
