//! Flow files, from text to checked steps.
//!
//! A step keeps its YAML. It is read once when loaded, to check it, and again each time it runs, after its
//! `${…}` have been evaluated. So a [`Command`] holds plain values, and any scalar may be an expression.

pub(crate) mod command;
pub(crate) mod effect;
pub(crate) mod fields;
mod grammar;
mod load;
mod shape;
pub(crate) mod template;
pub(crate) mod words;
pub(crate) mod yaml;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ios_session::Stated;

use self::command::Command;
use self::fields::{Fields, Named};
pub(crate) use self::load::{FLOW_EXTENSIONS, Loader};
use self::yaml::Node;
use crate::problem::Parsed;
use crate::{Access, LoadError, Place, Problem};

/// A flow file that has been checked, with everything that it includes.
#[derive(Debug)]
pub struct Flow {
    pub(crate) file: Arc<Path>,
    pub(crate) name: String,
    pub(crate) app: String,
    pub(crate) tags: Vec<String>,
    pub(crate) properties: Named<String>,
    pub(crate) env: Named<String>,
    pub(crate) on_start: Vec<Step>,
    pub(crate) steps: Vec<Step>,
    pub(crate) on_complete: Vec<Step>,
    pub(crate) warnings: Vec<Problem>,
    /// How many files deep its includes go, itself counted.
    height: usize,
}

impl Flow {
    /// Reads and checks a file.
    pub fn load(file: &Path, access: &Access) -> Result<Arc<Self>, LoadError> {
        let mut loader = Loader::new(access);
        let flow = loader.top(file)?;
        loader.finish(flow)
    }

    /// Checks text as if it were the file at `file`, which need not exist.
    pub fn parse(yaml: &str, file: &Path, access: &Access) -> Result<Arc<Self>, LoadError> {
        let mut loader = Loader::new(access);
        let flow = loader.parse(yaml, file);
        loader.finish(flow)
    }

    /// Its file, as it was named.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Its `name`, or else its file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What is accepted in its own file but probably not meant.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    pub(crate) fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.on_start.iter().chain(&self.steps).chain(&self.on_complete)
    }
}

#[derive(Debug)]
pub(crate) struct Step {
    pub place: Place,
    /// Its label, or the command as written, so that it shows no variable's value.
    pub title: String,
    pub is_optional: bool,
    /// What its label says that it does.
    pub stated: Option<Stated>,
    pub arguments: Node,
    reader: grammar::Reader,
    pub env: Named<String>,
    pub body: Body,
}

/// What a step runs, besides its own command.
#[derive(Debug)]
pub(crate) enum Body {
    None,
    Steps(Vec<Step>),
    Flow(Arc<Flow>),
    Script { file: PathBuf, source: Arc<str> },
}

impl Step {
    /// Its command, given its arguments as evaluated.
    pub fn command(&self, arguments: &Node) -> Parsed<Command> {
        // Its keys were checked when it was loaded.
        (self.reader)(&mut Fields::of(arguments))?.within_limits(arguments)
    }

    pub fn children(&self) -> Vec<&Step> {
        match &self.body {
            Body::Steps(steps) => steps.iter().collect(),
            Body::Flow(flow) => flow.all_steps().collect(),
            Body::None | Body::Script { .. } => Vec::new(),
        }
    }
}

/// The path that `name` means inside `file`.
pub(crate) fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in file.parent().unwrap_or(file).join(name).components() {
        match (part, path.file_name()) {
            (Component::ParentDir, Some(_)) => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}

/// Where the baseline of `assertScreenshot` may be, best first.
pub(crate) fn baseline_paths(file: &Path, name: &str, output_dir: &Path) -> [PathBuf; 3] {
    let name = png_name(name);
    [beside(file, &name), output_dir.join(&name), name.into()]
}

pub(crate) fn png_name(name: &str) -> String {
    let is_picture = crate::access::has_extension(name.as_ref(), &["png", "jpg", "jpeg"]);
    if is_picture { name.to_owned() } else { format!("{name}.png") }
}
