//! A folder of flows, and its `config.yaml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use crate::access::has_extension;
use crate::problem::{Mark, Parsed, nearest};
use crate::syntax::FLOW_EXTENSIONS;
use crate::syntax::fields::{Fields, FromNode};
use crate::syntax::yaml::{self, Node};
use crate::{Access, Flow, LoadError, Problem};

const CONFIG_NAMES: [&str; 2] = ["config.yaml", "config.yml"];
/// Maestro's keys that concern its cloud or its own driver.
const UNUSED_KEYS: [&str; 5] = ["baselineBranch", "notifications", "disableRetries", "platform", "appId"];

#[derive(Default)]
pub(super) struct Workspace {
    file: Option<PathBuf>,
    real_file: Option<PathBuf>,
    globs: Vec<Glob>,
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    /// The names of the flows that run first, in order.
    pub order: Vec<Node>,
    pub stops_on_failure: bool,
    pub output_dir: Option<PathBuf>,
    pub warnings: Vec<Problem>,
}

struct Glob {
    pattern: Pattern,
    excludes: bool,
}

impl FromNode for Glob {
    fn from_node(node: &Node) -> Parsed<Self> {
        let text = String::from_node(node)?;
        let pattern = Pattern::new(text.trim_start_matches('!').trim_start_matches("./"));
        let pattern = pattern.map_err(|error| node.mark.mistake(format!("bad pattern: {}", error.msg)))?;
        Ok(Self { pattern, excludes: text.starts_with('!') })
    }
}

impl Workspace {
    /// Reads the named config, or else that of the first folder which has one.
    pub fn find(named: Option<&Path>, paths: &[PathBuf], access: &Access) -> Result<Self, LoadError> {
        let mut usual = paths.iter().flat_map(|folder| CONFIG_NAMES.map(|name| folder.join(name)));
        let Some(file) = named.map(Path::to_owned).or_else(|| usual.find(|file| file.is_file())) else {
            return Ok(Self::default());
        };
        let source = access
            .read_source(&file, FLOW_EXTENSIONS)
            .map_err(|error| LoadError::unreadable(&file, &error))?;
        Self::parse(&source, &file).map_err(|mistake| LoadError::Invalid(vec![mistake.in_file(&file)]))
    }

    fn parse(source: &str, file: &Path) -> Parsed<Self> {
        let empty = || Node { mark: Mark::START, value: yaml::Yaml::Null };
        let config = yaml::documents(source)?.into_iter().next().unwrap_or_else(empty);
        let mut fields = Fields::of(&config);
        let (order, goes_on) = Fields::read(&fields.get("executionOrder")?.unwrap_or_else(empty), |order| {
            Ok((
                order.get("flowsOrder")?.unwrap_or_default(),
                order.get("continueOnFailure")?.unwrap_or(true),
            ))
        })?;
        UNUSED_KEYS.into_iter().try_for_each(|key| fields.ignore::<Node>(key))?;
        Ok(Self {
            file: Some(file.to_owned()),
            real_file: file.canonicalize().ok(),
            globs: fields.get("flows")?.unwrap_or_default(),
            include_tags: fields.get("includeTags")?.unwrap_or_default(),
            exclude_tags: fields.get("excludeTags")?.unwrap_or_default(),
            order,
            stops_on_failure: !goes_on,
            output_dir: fields.get::<String>("testOutputDir")?.map(PathBuf::from),
            warnings: fields.ignored(file),
        })
    }

    /// The folder's flows by name: those that the patterns pick, or else those down to `depth`.
    pub fn flows_in(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, LoadError> {
        let depth = if self.globs.is_empty() { depth } else { usize::MAX };
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).max_depth(depth).sort_by_file_name() {
            let file = entry.map_err(|error| LoadError::unreadable(folder, &error.into()))?.into_path();
            if self.is_flow(&file) && self.picks(file.strip_prefix(folder).unwrap_or(&file)) {
                files.push(file);
            }
        }
        Ok(files)
    }

    /// A warning for each name in the order that none of the flows has.
    pub fn unknown_names(&self, flows: &[Arc<Flow>]) -> Vec<Problem> {
        let names = || flows.iter().map(|flow| flow.name());
        let warning = |name: &Node| {
            let fix = nearest(name.text(), names())
                .map_or("use its `name`, or its file's without the ending".into(), |meant| {
                    format!("did you mean `{meant}`?")
                });
            Some(
                name.mark
                    .mistake(format!("ignored: no flow is named `{name}`; {fix}"))
                    .in_file(self.file.as_ref()?),
            )
        };
        self.order
            .iter()
            .filter(|name| names().all(|known| known != name.text()))
            .filter_map(warning)
            .collect()
    }

    fn is_flow(&self, file: &Path) -> bool {
        has_extension(file, FLOW_EXTENSIONS)
            && file.is_file()
            && !CONFIG_NAMES.iter().any(|name| file.ends_with(name))
            && file.canonicalize().ok() != self.real_file
    }

    fn picks(&self, relative: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let matches = |excludes| {
            self.globs
                .iter()
                .any(|glob| glob.excludes == excludes && glob.pattern.matches_path_with(relative, options))
        };
        self.globs.is_empty() || (matches(false) && !matches(true))
    }
}
