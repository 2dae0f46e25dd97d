//! Commands on their way into a file. What is private is decided last, when every secret is known.

use std::collections::BTreeMap;

use ios_session::policy::{has_credentials, names_a_secret};
use ios_session::{LaunchOptions, Stated};

use super::name::Name;
use super::value::{Map, Value};
use super::yaml::Line;
use crate::run::{SECRET_PREFIX, is_redacted};
use crate::syntax::effect;

const OUR_COMMANDS: [&str; 2] = ["setValue", "drag"];

/// The keys of a `repeat` that runs one command until `goal` shows, at most so many times.
pub(super) fn until_visible(goal: &Name, times: u32, command: &'static str, keys: Map) -> Map {
    Map::of("times", Value::Number(times.into()))
        .with("while", Map::of("notVisible", goal))
        .with("commands", Value::List(vec![Map::of(command, keys).into()]))
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Draft {
    /// A command that holds nothing from the screen or the caller.
    Fixed(&'static str, Value),
    /// A command with several ways to write it, best first.
    Either(&'static str, Vec<Map>),
    /// A command on the caller's own text.
    Given {
        command: &'static str,
        text: String,
        is_password: bool,
        field: String,
    },
    Secret(String),
    /// A `launchApp` and its keys, before its arguments.
    Launch {
        keys: Map,
        options: LaunchOptions,
    },
    /// What a flow cannot repeat.
    Gap(String),
    /// A command, and what the caller said that it does.
    Stating(Stated, Box<Draft>),
}

impl Draft {
    /// A command on whichever of these names is the first that can be written.
    pub fn on(command: &'static str, names: &[Name]) -> Self {
        Self::Either(command, names.iter().map(Map::from).collect())
    }

    /// A step's drafts, with its effect on each that acts. Readying a field for typing is not the deed.
    pub fn stating(stated: Stated, drafts: Vec<Self>) -> Vec<Self> {
        let typing = drafts.iter().position(|draft| matches!(draft, Self::Given { .. } | Self::Secret(_)));
        let state = |(index, draft)| match draft {
            Self::Either("assertVisible" | "assertNotVisible" | "extendedWaitUntil", _) => draft,
            _ if typing.is_some_and(|typing| index < typing) => draft,
            _ => Self::Stating(stated, Box::new(draft)),
        };
        drafts.into_iter().enumerate().map(state).collect()
    }
}

/// A command's value with a label, which only its long form can take.
fn labelled(command: &str, value: Value, label: String) -> Value {
    let key = match command {
        "openLink" => "link",
        "pressKey" => "key",
        "eraseText" => "charactersToErase",
        "stopApp" | "clearState" => "appId",
        "setOrientation" => "orientation",
        "setDarkMode" => "value",
        "addMedia" => "files",
        _ => "text",
    };
    let keys = match value {
        Value::Map(keys) => keys,
        Value::Nothing => Map::default(),
        value => Map::of(key, value),
    };
    keys.with("label", Value::Text(label)).into()
}

/// Turns drafts into lines that hold nothing private, and keeps what the reader must be told.
pub(super) struct Finisher<'a> {
    pub redact: &'a dyn Fn(&str) -> String,
    /// Each private text, and the variable that stands for it.
    pub variables: BTreeMap<String, String>,
    pub notes: Vec<String>,
}

impl Finisher<'_> {
    pub fn finish(&mut self, draft: &Draft) -> Line {
        match draft {
            Draft::Fixed(command, value) => Line::Command(command, value.clone()),
            Draft::Either(command, ways) => self.first_public(command, ways),
            Draft::Given { command, text, is_password: false, .. } if self.is_public(text) => {
                Line::Command(command, Value::text(text))
            }
            Draft::Given { command, text, field, .. } => {
                let hint = if self.is_public(field) { field } else { "text" };
                Line::Command(command, self.variable(format!("text {text}"), hint))
            }
            Draft::Secret(name) => {
                Line::Command("inputText", self.variable(format!("name {}", constant(name)), name))
            }
            Draft::Launch { keys, options } => self.launch(keys.clone(), options),
            Draft::Gap(what) => self.gap(what),
            Draft::Stating(stated, draft) => match self.finish(draft) {
                Line::Command(command, value) => {
                    Line::Command(command, labelled(command, value, effect::label(*stated)))
                }
                comment => comment,
            },
        }
    }

    fn first_public(&mut self, command: &'static str, ways: &[Map]) -> Line {
        let Some(keys) = ways.iter().find(|keys| keys.texts.iter().all(|text| self.is_public(text))) else {
            let why = if ways.is_empty() { "has no name" } else { "is private" };
            return self.gap(&format!("{command} of something that {why}"));
        };
        if keys.only("point").is_some() {
            self.note(format!(
                "{command} uses a position; an accessibility id on the element would be sturdier"
            ));
        }
        if OUR_COMMANDS.contains(&command) {
            self.note(format!(
                "{command} is not one of Maestro's commands, so only ios-agent runs this flow"
            ));
        }
        Line::Command(command, keys.clone().into())
    }

    fn launch(&mut self, mut keys: Map, options: &LaunchOptions) -> Line {
        let pairs = options.arguments.chunks(2).filter_map(|pair| match pair {
            [key, value]
                if key.starts_with('-')
                    && self.is_public(value)
                    && !names_a_secret(key, value)
                    && !has_credentials(value) =>
            {
                Some((key.clone(), value.clone()))
            }
            _ => None,
        });
        let pairs: Vec<_> = pairs.collect();
        if pairs.len() * 2 < options.arguments.len() || !options.environment.is_empty() {
            self.note(
                "not recorded: a launch's environment, and arguments that are private or not `-key value`"
                    .into(),
            );
        }
        if !pairs.is_empty() {
            keys = keys.with("arguments", Value::Arguments(pairs));
        }
        Line::Command("launchApp", keys.into())
    }

    fn is_public(&self, text: &str) -> bool {
        !is_redacted(text, self.redact) && !ios_session::screen::is_masked(text)
    }

    fn variable(&mut self, key: String, hint: &str) -> Value {
        let base = format!(
            "{SECRET_PREFIX}{}",
            Some(constant(hint)).filter(|name| name.contains(char::is_alphanumeric)).unwrap_or("TEXT".into())
        );
        let names = (1..).map(|number| if number == 1 { base.clone() } else { format!("{base}_{number}") });
        let free = names
            .into_iter()
            .find(|name| !self.variables.values().any(|used| used == name))
            .unwrap_or_default();
        Value::Variable(self.variables.entry(key).or_insert(free).clone())
    }

    fn gap(&mut self, what: &str) -> Line {
        let note = format!("not recorded: {}", ios_session::screen::one_line(&(self.redact)(what)));
        self.note(note.clone());
        Line::Comment(note)
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// A name as a variable spells it.
fn constant(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' }).collect()
}
