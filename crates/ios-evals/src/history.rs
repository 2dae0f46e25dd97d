//! The committed history: one report a line, oldest first, only ever added to.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use ios_mcp::flow::file;

use crate::{Error, Report};

/// Every run in the file; none if there is no file. One bad line refuses them all.
pub fn read(path: &Path) -> Result<Vec<Report>, Error> {
    parse(&bytes_of(path)?, path)
}

/// Adds a run, unless the file has a bad line or has the run already.
pub fn append(path: &Path, report: &Report) -> Result<(), Error> {
    let at = Error::at(path);
    // The file itself is replaced, so writers take turns on its folder.
    let real = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(&at)?;
    let folder = real.parent().unwrap_or(&real);
    let turn = fs::create_dir_all(folder).and_then(|()| File::open(folder)).map_err(&at)?;
    turn.lock().map_err(&at)?;
    let mut held = bytes_of(path)?;
    if parse(&held, path)?.iter().any(|recorded| is_same_run(recorded, report)) {
        return Err(Error::Usage(format!("the run of {} is in {} already", report.time, path.display())));
    }
    let gap = if held.last().is_none_or(|&byte| byte == b'\n') { "" } else { "\n" };
    held.extend(format!("{gap}{}\n", serde_json::json!(report)).bytes());
    file::replace(path, &held).map_err(at)
}

fn bytes_of(path: &Path) -> Result<Vec<u8>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read.map_err(Error::at(path)),
    }
}

/// The runs of each suite, with suites in the order of their first run.
pub(crate) fn by_suite(runs: &[Report]) -> Vec<Vec<&Report>> {
    let mut series: Vec<Vec<&Report>> = Vec::new();
    for run in runs {
        match series.iter_mut().find(|series| series[0].suite == run.suite) {
            Some(series) => series.push(run),
            None => series.push(vec![run]),
        }
    }
    series
}

/// Whether two reports are of one run, whatever names it was recorded under.
pub(crate) fn is_same_run(one: &Report, other: &Report) -> bool {
    one.time == other.time && one.trials.iter().map(|it| &it.task).eq(other.trials.iter().map(|it| &it.task))
}

fn parse(bytes: &[u8], path: &Path) -> Result<Vec<Report>, Error> {
    let bytes = bytes.strip_prefix(crate::report::BOM).unwrap_or(bytes);
    let lines = bytes.split(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    lines
        .map(|(line, number)| Report::parse(line, &format_args!("{}, line {number}", path.display())))
        .collect()
}
