//! One report that several processes add their trials to.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::{Error, Report, Trial};

/// A report file that takes only trials of one suite and one driver.
pub(crate) struct Gathering<'a> {
    path: &'a Path,
    suite: &'a str,
    driver: &'a str,
}

impl<'a> Gathering<'a> {
    /// Fails now if the file could not take a trial later.
    pub fn open(path: &'a Path, suite: &'a str, driver: &'a str) -> Result<Self, Error> {
        if path.extension().is_some_and(|it| it == "txt" || it == "lock") {
            return Err(Error::Usage(format!(
                "{} is kept for a file beside a report; use .json",
                path.display()
            )));
        }
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(path))?;
        let gathering = Self { path, suite, driver };
        let _turn = gathering.turn()?;
        gathering.earlier()?;
        Ok(gathering)
    }

    /// Adds a trial to those before it, and its transcript to theirs. A second attempt never replaces the first.
    pub fn add(&self, trial: &Trial) -> Result<(), Error> {
        let _turn = self.turn()?;
        let mut trials = self.earlier()?;
        let is_first = trials.is_empty();
        trials.push(trial.clone());
        Report::new(self.suite, self.driver, "virtual", trials).save(self.path)?;
        if trial.transcript.is_empty() {
            return Ok(());
        }
        let path = self.path.with_extension("txt");
        let file = if is_first {
            File::create(&path)
        } else {
            File::options().create(true).append(true).open(&path)
        };
        file.and_then(|mut file| file.write_all(trial.chapter().as_bytes())).map_err(Error::at(&path))
    }

    /// The report itself is replaced, so writers take turns on a file beside it.
    fn turn(&self) -> Result<File, Error> {
        let file = File::create(self.path.with_extension("lock"));
        file.and_then(|file| file.lock().map(|()| file)).map_err(Error::at(self.path))
    }

    fn earlier(&self) -> Result<Vec<Trial>, Error> {
        if !self.path.exists() {
            return Ok(Vec::new());
        }
        let (earlier, path) = (Report::load(self.path)?, self.path.display());
        if earlier.suite != self.suite {
            return Err(Error::Usage(format!("{path} is the report of another suite")));
        }
        if earlier.driver != self.driver {
            return Err(Error::Usage(format!("{path} is a run by {}, not {}", earlier.driver, self.driver)));
        }
        Ok(earlier.trials)
    }
}
