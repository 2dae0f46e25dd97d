//! Commands on their way into a file. What is private is decided last, when every secret is known.

use std::collections::BTreeMap;

use ios_session::LaunchOptions;

use crate::run::SECRET_PREFIX;
use crate::syntax::template;

const OUR_COMMANDS: [&str; 2] = ["setValue", "drag"];

/// A selector as YAML, and the screen's texts that it spells out.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Name {
    pub keys: Vec<(&'static str, String)>,
    pub texts: Vec<String>,
}

impl Name {
    /// Adds a key whose value is YAML already.
    pub fn with(mut self, key: &'static str, yaml: impl ToString) -> Self {
        self.keys.push((key, yaml.to_string()));
        self
    }

    /// Adds a key whose value is a pattern made from `text`.
    pub fn with_text(mut self, key: &'static str, pattern: &str, text: &str) -> Self {
        self.texts.push(text.to_owned());
        self.with(key, quoted(pattern))
    }

    pub fn with_name(mut self, key: &'static str, other: &Name) -> Self {
        self.texts.extend_from_slice(&other.texts);
        self.with(key, other.inline())
    }

    pub fn and(mut self, other: Name) -> Self {
        self.keys.extend(other.keys);
        self.texts.extend(other.texts);
        self
    }

    pub fn inline(&self) -> String {
        match self.keys.as_slice() {
            [("text", text)] => text.clone(),
            keys => format!(
                "{{ {} }}",
                keys.iter().map(|(key, value)| format!("{key}: {value}")).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    fn as_arguments(&self) -> String {
        match self.keys.as_slice() {
            [("text", text)] => format!(" {text}"),
            keys => keys.iter().map(|(key, value)| format!("\n    {key}: {value}")).collect(),
        }
    }
}

/// Each name with one more key.
pub(super) fn each(names: &[Name], key: &'static str, value: impl ToString) -> Vec<Name> {
    names.iter().map(|name| name.clone().with(key, value.to_string())).collect()
}

/// The keys of a `repeat` that runs one command until `goal` shows, at most so many times.
pub(super) fn until_visible(goal: &Name, times: u32, command: &'static str, arguments: &Name) -> Name {
    let lap = Name::default().with_name(command, arguments);
    let condition = Name::default().with_name("notVisible", goal);
    let keys = Name::default().with("times", times).with_name("while", &condition);
    keys.and(Name { keys: vec![("commands", format!("[{}]", lap.inline()))], texts: lap.texts })
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Draft {
    /// A command that holds nothing from the screen or the caller.
    Fixed(String),
    /// A command with several ways to write it, best first.
    Either(&'static str, Vec<Name>),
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
        command: String,
        options: LaunchOptions,
    },
    /// What a flow cannot repeat.
    Gap(String),
}

/// Writes drafts, and keeps what the reader must be told.
pub(super) struct Writer<'a> {
    pub redact: &'a dyn Fn(&str) -> String,
    /// Each private text, and the variable that stands for it.
    pub variables: BTreeMap<String, String>,
    pub notes: Vec<String>,
}

impl Writer<'_> {
    pub fn write(&mut self, draft: &Draft) -> String {
        match draft {
            Draft::Fixed(command) => format!("- {command}"),
            Draft::Either(command, names) => {
                match names.iter().find(|name| name.texts.iter().all(|text| self.is_public(text))) {
                    Some(name) => {
                        if name.keys.iter().all(|(key, _)| *key == "point") {
                            self.note(format!("{command} uses a position; an accessibility id on the element would be sturdier"));
                        }
                        if OUR_COMMANDS.contains(command) {
                            self.note(format!(
                                "{command} is not one of Maestro's commands, so only ios-agent runs this flow"
                            ));
                        }
                        format!("- {command}:{}", name.as_arguments())
                    }
                    None => self.gap(&format!("{command} of something that is private or has no name")),
                }
            }
            Draft::Given { command, text, is_password: false, .. } if self.is_public(text) => {
                format!("- {command}: {}", quoted(text))
            }
            Draft::Given { command, text, field, .. } => {
                let hint = if self.is_public(field) { field } else { "text" };
                format!("- {command}: ${{{}}}", self.variable(format!("text {text}"), hint))
            }
            Draft::Secret(name) => {
                format!("- inputText: ${{{}}}", self.variable(format!("name {}", constant(name)), name))
            }
            Draft::Launch { command, options } => self.launch(command, options),
            Draft::Gap(what) => self.gap(what),
        }
    }

    fn launch(&mut self, command: &str, options: &LaunchOptions) -> String {
        let pairs = options.arguments.chunks(2).filter_map(|pair| match pair {
            [key, value] if key.starts_with('-') && self.is_public(value) => {
                Some(format!("\n      {}: {}", quoted(key), quoted(value)))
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
        let arguments =
            if pairs.is_empty() { String::new() } else { format!("\n    arguments:{}", pairs.concat()) };
        format!("- {command}{arguments}").trim_end_matches(':').to_owned()
    }

    fn is_public(&self, text: &str) -> bool {
        let text = text.replace(char::is_control, " ");
        (self.redact)(&text) == text && !crate::selector::MASK.is_match(&text)
    }

    fn variable(&mut self, key: String, hint: &str) -> String {
        let base = format!(
            "{SECRET_PREFIX}{}",
            Some(constant(hint)).filter(|name| name.contains(char::is_alphanumeric)).unwrap_or("TEXT".into())
        );
        let names = (1..).map(|number| if number == 1 { base.clone() } else { format!("{base}_{number}") });
        let free = names
            .into_iter()
            .find(|name| !self.variables.values().any(|used| used == name))
            .unwrap_or_default();
        self.variables.entry(key).or_insert(free).clone()
    }

    fn gap(&mut self, what: &str) -> String {
        let note = format!("not recorded: {}", ios_session::screen::one_line(&(self.redact)(what)));
        self.note(note.clone());
        format!("# {note}")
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

/// A YAML string that reads back as this very text, with no `${…}` to run.
pub(super) fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
        {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    format!("\"{}\"", template::escape(text).chars().map(escape).collect::<String>())
}
