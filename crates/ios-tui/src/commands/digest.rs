//! `ios-agent digest`: what a model would read of a saved page source.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use ios_mcp::cli::{Exit, say};
use ios_mcp::policy::{Hardware, Redactor};
use ios_mcp::screen::{self, Refs, Screen, Tree, TreeError, View};
use ios_mcp::{Code, Config, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// WebDriverAgent's or Appium's XML or JSON; - for standard input
    file: PathBuf,
    /// Roughly how many tokens to spend [default: digest.token_budget]
    #[arg(long)]
    budget: Option<NonZero<usize>>,
    /// Keep only the elements that match
    #[arg(long)]
    query: Option<String>,
    /// Add each element's position
    #[arg(long)]
    coordinates: bool,
}

impl Args {
    pub fn run(self, config: &Config) -> Exit {
        let mut screen = Screen::new(self.tree()?);
        Refs::default().assign(&mut screen);
        let redactor = Redactor::new(&config.session.policy, Hardware::Simulator).map_err(|error| {
            Failure::new(Code::InvalidArgument, error.to_string(), "Correct policy.redact_patterns.")
        })?;
        let budget = self.budget.map_or(config.session.token_budget, NonZero::get);
        let view = View { budget, query: self.query, region: None, coordinates: self.coordinates };
        say(redactor.seal(&screen::digest(&screen, &view, &|text| redactor.clean(text))));
        Ok(ExitCode::SUCCESS)
    }

    fn tree(&self) -> Result<Tree, Failure> {
        let bytes = self.read().map_err(|error| self.unusable(error))?;
        if bytes.len() > Tree::MAX_BYTES {
            return Err(self.unusable(TreeError::TooLarge));
        }
        let source = String::from_utf8(bytes).map_err(|_| self.unusable("it is not UTF-8 text"))?;
        Tree::parse(&source).map_err(|error| self.unusable(error))
    }

    fn read(&self) -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> = if self.file.as_os_str() == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(&self.file)?)
        };
        let mut bytes = Vec::new();
        source.take(Tree::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn unusable(&self, cause: impl Display) -> Failure {
        let message = format!("cannot digest {}: {cause}", self.file.display());
        Failure::new(
            Code::InvalidArgument,
            message,
            "Give a file saved from WebDriverAgent's /source, in UTF-8.",
        )
    }
}
