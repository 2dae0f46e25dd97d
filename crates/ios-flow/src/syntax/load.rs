//! Reads a flow and what it includes, and gathers every problem rather than the first.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::Command;
use super::fields::{Fields, FromNode};
use super::shape::{Parts, body_keys, name_and_arguments, split, take_optional, title};
use super::words::Platform;
use super::yaml::Node;
use super::{Body, Flow, Step, baseline_paths, beside, effect, grammar, png_name, template};
use crate::access::SCRIPT_EXTENSIONS;
use crate::problem::{Parsed, cannot_read};
use crate::script::Checker;
use crate::{Access, LoadError, Place, Problem};

pub(crate) const FLOW_EXTENSIONS: &[&str] = &["yaml", "yml"];
const MAX_INCLUDE_DEPTH: usize = 32;
const BROKEN_HOLE: &str =
    "this `${` is only text, and nothing in it runs; close it with `}`, and write a `$` inside it as `\\x24`";
const HEADER_KEYS: [&str; 2] = ["jsEngine", "androidWebViewHierarchy"];

pub(crate) struct Loader<'a> {
    access: &'a Access,
    /// Each file is read once, however often it is included; `None` if it is unusable.
    loaded: HashMap<(PathBuf, bool), Option<Arc<Flow>>>,
    /// Whether this is inside a block that only another platform runs.
    is_foreign: bool,
    open: Vec<PathBuf>,
    /// The pictures that earlier steps take, which need not exist yet.
    pictures: HashSet<String>,
    /// Whether this run writes baselines, so that they need not exist either.
    pub makes_baselines: bool,
    /// Whether to say what cannot be checked without running.
    pub only_checks: bool,
    /// The warnings of the files that are open.
    warnings: Vec<Problem>,
    problems: Vec<Problem>,
    scripts: Checker,
    /// One copy of each script, however many steps run it.
    sources: HashSet<Arc<str>>,
}

impl<'a> Loader<'a> {
    pub fn new(access: &'a Access) -> Self {
        Self {
            access,
            loaded: HashMap::new(),
            open: Vec::new(),
            pictures: HashSet::new(),
            makes_baselines: false,
            only_checks: false,
            is_foreign: false,
            warnings: Vec::new(),
            problems: Vec::new(),
            scripts: Checker::default(),
            sources: HashSet::new(),
        }
    }

    /// Loads a file that a person named. `None` leaves its problems for [`Self::finish`].
    pub fn top(&mut self, file: &Path) -> Result<Option<Arc<Flow>>, LoadError> {
        self.file(file).map_err(|error| LoadError::unreadable(file, &error))
    }

    pub fn finish<T>(self, loaded: Option<T>) -> Result<T, LoadError> {
        loaded.filter(|_| self.problems.is_empty()).ok_or(LoadError::Invalid(self.problems))
    }

    /// The warnings of every file read so far.
    pub fn warnings(&self) -> Vec<Problem> {
        let mut warnings: Vec<_> =
            self.loaded.values().flatten().flat_map(|flow| flow.warnings.clone()).collect();
        warnings.sort_by_key(|warning| (warning.place.file.clone(), warning.place.line));
        warnings.dedup();
        warnings
    }

    fn file(&mut self, file: &Path) -> io::Result<Option<Arc<Flow>>> {
        self.access.admit(file)?;
        let real = file.canonicalize()?;
        if self.open.contains(&real) {
            return Err(io::Error::other("it includes itself; use `repeat` for a loop"));
        }
        let known = self.loaded.get(&(real.clone(), self.is_foreign)).cloned();
        if self.open.len() + known.iter().flatten().map(|flow| flow.height).max().unwrap_or(1)
            > MAX_INCLUDE_DEPTH + 1
        {
            return Err(io::Error::other(format!("includes go over the limit of {MAX_INCLUDE_DEPTH} deep")));
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let source = self.access.read_source(file, FLOW_EXTENSIONS)?;
        self.open.push(real.clone());
        let flow = self.parse(&source, file);
        self.open.pop();
        self.loaded.insert((real, self.is_foreign), flow.clone());
        Ok(flow)
    }

    pub fn parse(&mut self, source: &str, file: &Path) -> Option<Arc<Flow>> {
        let file = file.into();
        let flow = self.flow(source, &file);
        self.keep(flow, &file).map(Arc::new)
    }

    fn keep<T>(&mut self, parsed: Parsed<T>, file: &Path) -> Option<T> {
        let mistake = match parsed {
            Ok(value) => return Some(value),
            Err(mistake) => mistake,
        };
        if !(self.is_foreign && mistake.is_unsupported) {
            self.problems.push(mistake.in_file(file));
        }
        None
    }

    fn flow(&mut self, source: &str, file: &Arc<Path>) -> Parsed<Flow> {
        let (header, commands) = split(source)?;
        let (mut fields, outer_warnings) = (Fields::of(&header), self.warnings.len());
        let app = fields.get("appId")?.or(fields.get("url")?);
        let mut flow = Flow {
            file: file.clone(),
            app: app.ok_or_else(|| fields.lacks("the header has no appId; add `appId: com.example.app`"))?,
            name: fields
                .get("name")?
                .unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into()),
            tags: fields.get("tags")?.unwrap_or_default(),
            properties: fields.get("properties")?.unwrap_or_default(),
            env: fields.get("env")?.unwrap_or_default(),
            on_start: self.steps(fields.get("onFlowStart")?.unwrap_or_default(), file),
            steps: self.steps(commands, file),
            on_complete: self.steps(fields.get("onFlowComplete")?.unwrap_or_default(), file),
            warnings: Vec::new(),
            height: 1,
        };
        for key in ["appId", "env"] {
            Fields::of(&header).get(key)?.iter().try_for_each(|node| self.check_scripts(node, file))?;
        }
        HEADER_KEYS.into_iter().try_for_each(|key| fields.ignore::<Node>(key))?;
        flow.warnings = [fields.ignored(file), self.warnings.split_off(outer_warnings)].concat();
        flow.height += flow.all_steps().map(height).max().unwrap_or(0);
        Ok(flow)
    }

    fn steps(&mut self, nodes: Vec<Node>, file: &Arc<Path>) -> Vec<Step> {
        let load = |node| {
            let step = self.step(node, file);
            self.keep(step, file)
        };
        nodes.into_iter().filter_map(load).collect()
    }

    fn step(&mut self, node: Node, file: &Arc<Path>) -> Parsed<Step> {
        let (name, mut arguments) = name_and_arguments(node)?;
        let reader = grammar::reader(&name)?;
        let label = arguments.take("label");
        let is_optional = take_optional(&mut arguments)?;
        let parts = Parts::take(&name, &mut arguments);
        let stated = label.as_ref().and_then(|label| effect::stated_in(label.text()));
        let as_written = || title(&name, &arguments, parts.file.as_ref());
        let title = match label {
            None => as_written(),
            Some(label) if stated.is_some_and(|stated| effect::label(stated) == label.text()) => {
                format!("{} ({label})", as_written())
            }
            Some(label) => label.to_string(),
        };
        let env = parts.env.as_ref().map(FromNode::from_node).transpose()?.unwrap_or_default();
        parts.env.iter().chain([&arguments]).try_for_each(|node| self.check_scripts(node, file))?;
        let place = Place { file: file.clone(), line: name.mark.line };
        let mut step = Step { place, title, is_optional, stated, arguments, reader, env, body: Body::None };
        let command = self.command(&name, &step)?.within_limits(&step.arguments)?;
        self.check_condition(&command, &step)?;
        match command {
            Command::Run { when } if when.platform == Some(Platform::Other) => {
                let was_foreign = std::mem::replace(&mut self.is_foreign, true);
                let body = self.body(&name, parts, file);
                self.is_foreign = was_foreign;
                body?;
            }
            Command::Run { .. } | Command::Repeat { .. } | Command::Retry { .. } => {
                step.body = self.body(&name, parts, file)?;
            }
            command => self.check_files(&command, &step).map_err(|why| step.arguments.mark.mistake(why))?,
        }
        Ok(step)
    }

    fn command(&mut self, name: &Node, step: &Step) -> Parsed<Command> {
        if !grammar::LENIENT.contains(&name.text()) {
            return Fields::read(&step.arguments, step.reader);
        }
        let mut fields = Fields::of(&step.arguments);
        let command = (step.reader)(&mut fields)?;
        self.warnings.extend(fields.ignored(&step.place.file));
        Ok(command)
    }

    fn check_scripts(&mut self, node: &Node, file: &Path) -> Parsed<()> {
        for leaf in node.leaves().into_iter().filter(|leaf| leaf.text().contains("${")) {
            if let Some(fault) = template::scripts(leaf.text()).find_map(|script| self.scripts.fault(script))
            {
                return Err(leaf.mark.unsupported(fault));
            }
            if template::has_broken_hole(leaf.text()) {
                self.warnings.push(leaf.mark.mistake(BROKEN_HOLE).in_file(file));
            }
        }
        Ok(())
    }

    /// Maestro runs these, but an assertion that cannot fail, or a script that never runs, would pass falsely.
    fn check_condition(&mut self, command: &Command, step: &Step) -> Parsed<()> {
        let why = "the condition is only text, so it is always true; put all of it inside one `${…}`, with no other `$`";
        let mistake = || step.arguments.mark.unsupported(why);
        let broken = step.arguments.leaves().into_iter().find(|leaf| template::has_broken_hole(leaf.text()));
        match command {
            Command::Assert(test) if test.is_true_by_mistake() => return Err(mistake()),
            Command::Assert(_) | Command::Evaluated if let Some(leaf) = broken => {
                return Err(leaf.mark.unsupported(BROKEN_HOLE));
            }
            Command::Evaluated
                if !step.arguments.leaves().iter().any(|leaf| template::has_holes(leaf.text())) =>
            {
                return Err(step
                    .arguments
                    .mark
                    .unsupported("this is only text, so it would not run; put it inside `${…}`"));
            }
            Command::Run { when: test } | Command::Repeat { during: test, .. }
                if test.is_true_by_mistake() =>
            {
                self.warnings.push(mistake().in_file(&step.place.file));
            }
            _ => {}
        }
        Ok(())
    }

    fn body(&mut self, name: &Node, parts: Parts, file: &Arc<Path>) -> Parsed<Body> {
        let named = match (parts.file, parts.commands) {
            (None, Some(commands)) => return Ok(Body::Steps(self.steps(commands.into_items(), file))),
            (Some(named), None) => named,
            (Some(named), Some(_)) => return Err(named.mark.mistake("give `file` or `commands`, not both")),
            (None, None) => {
                let keys: Vec<_> = body_keys(name).iter().filter(|key| **key != "env").copied().collect();
                return Err(name
                    .mark
                    .mistake(format!("`{name}` needs `{}`, indented under it", keys.join("` or `"))));
            }
        };
        let path = beside(file, &String::from_node(&named)?);
        let unreadable = |error| named.mark.mistake(cannot_read(&path, &error));
        if name.text() != "runScript" {
            return Ok(self.file(&path).map_err(unreadable)?.map_or(Body::None, Body::Flow));
        }
        let source = self.access.read_source(&path, SCRIPT_EXTENSIONS).map_err(unreadable)?;
        if let Some(fault) = self.scripts.fault(&source) {
            return Err(named.mark.unsupported(format!("{}: {fault}", path.display())));
        }
        let source = self.sources.get(source.as_str()).cloned().unwrap_or_else(|| source.into());
        self.sources.insert(source.clone());
        Ok(Body::Script { file: path, source })
    }

    /// Names a picture that is absent. One whose name is an expression is looked for when the step runs.
    fn check_files(&mut self, command: &Command, step: &Step) -> Result<(), String> {
        let file = &step.place.file;
        let find = |path: &PathBuf| {
            self.access
                .admit(path)
                .and_then(|()| path.metadata())
                .map(drop)
                .map_err(|error| cannot_read(path, &error))
        };
        match command {
            _ if step.is_optional => Ok(()),
            Command::TakeScreenshot(shot) => {
                self.pictures.insert(png_name(&shot.path));
                Ok(())
            }
            Command::AssertScreenshot { shot, .. } if !template::has_holes(&shot.path) => {
                let paths = baseline_paths(file, &shot.path, Path::new(""));
                let is_there = self.pictures.contains(&png_name(&shot.path))
                    || paths.iter().any(|path| find(path).is_ok());
                if is_there || self.makes_baselines {
                    Ok(())
                } else {
                    find(&paths[0]).map_err(|why| format!("{why}, or make it with --update-baselines"))
                }
            }
            Command::AssertScreenshot { shot, .. } if self.only_checks => {
                let note = format!(
                    "the baseline {} is named by variables, so it was not looked for",
                    png_name(&shot.path)
                );
                self.warnings.push(step.arguments.mark.mistake(note).in_file(file));
                Ok(())
            }
            Command::AddMedia(names) => names
                .iter()
                .filter(|name| !template::has_holes(name))
                .try_for_each(|name| find(&beside(file, name))),
            _ => Ok(()),
        }
    }
}

fn height(step: &Step) -> usize {
    match &step.body {
        Body::Flow(flow) => flow.height,
        _ => step.children().into_iter().map(height).max().unwrap_or(0),
    }
}
