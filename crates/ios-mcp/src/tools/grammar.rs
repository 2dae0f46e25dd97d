//! Tools as typed commands: `tap e7`, `set_value "Bold Text" on`, `scroll down --until About`.

use ios_session::{Code, Failure};
use serde_json::{Map, Value};

use super::{Kind, Param, Tool, invalid};

/// A tool and its arguments, ready for [`Toolbox::run`](crate::Toolbox::run).
#[derive(Clone)]
pub struct ToolCall {
    /// The tool.
    pub tool: &'static Tool,
    /// Its arguments, as a JSON object.
    pub arguments: Value,
}

impl ToolCall {
    /// Reads a line that no shell has split.
    pub fn from_line(line: &str) -> Result<Self, Failure> {
        Self::from_words(&split_words(line)?)
    }

    /// Reads a verb, its bare words and its `--name value` options. After `--` every word is bare.
    pub fn from_words(words: &[String]) -> Result<Self, Failure> {
        let (verb, words) =
            words.split_first().ok_or_else(|| invalid("a verb is needed, such as observe or tap"))?;
        let tool = super::find(verb)?;
        let (mut arguments, mut bare) = (Map::new(), Vec::new());
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            match word.strip_prefix("--") {
                Some("") => bare.extend(words.by_ref()),
                Some(option) => {
                    let (name, value) =
                        option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
                    let param = tool.param(&name.replace('-', "_"))?;
                    let value =
                        value.or_else(|| if param.kind == Kind::Flag { Some("true") } else { words.next() });
                    put(
                        &mut arguments,
                        param,
                        value.ok_or_else(|| misuse(tool, format!("--{name} needs a value")))?,
                    )?;
                }
                None => bare.push(word),
            }
        }
        place(tool, &bare, &mut arguments)?;
        Ok(Self { tool, arguments: arguments.into() })
    }
}

/// Gives bare words to the positional arguments in order, passing over optional ones when words are short.
fn place(tool: &Tool, words: &[&str], arguments: &mut Map<String, Value>) -> Result<(), Failure> {
    let is_given = |name| arguments.contains_key(name) || (name == "target" && arguments.contains_key("ref"));
    let open: Vec<_> = tool.params().filter(|param| param.positional && !is_given(param.name)).collect();
    match open[..] {
        _ if words.is_empty() => Ok(()),
        [list @ Param { kind: Kind::List(_), .. }] => {
            words.iter().try_for_each(|word| put(arguments, list, word))
        }
        [only] => put(arguments, only, &words.join(" ")),
        _ if words.len() > open.len() => {
            Err(misuse(tool, "too many words; put quotes around text with spaces".into()))
        }
        _ => {
            let spare = words.len().saturating_sub(open.iter().filter(|param| param.required).count());
            let mut optional = 0..spare;
            let filled = open.into_iter().filter(|param| param.required || optional.next().is_some());
            filled.zip(words).try_for_each(|(param, word)| put(arguments, param, word))
        }
    }
}

fn put(arguments: &mut Map<String, Value>, param: &Param, word: &str) -> Result<(), Failure> {
    if let Kind::List(item) = param.kind {
        let items = match serde_json::from_str(word) {
            Ok(Value::Array(items)) => items,
            Ok(object @ Value::Object(_)) if *item == Kind::Step => vec![object],
            _ if *item == Kind::Number => word.split(',').map(Value::from).collect(),
            _ => vec![word.into()],
        };
        if let Value::Array(list) = arguments.entry(param.name).or_insert(Value::Array(Vec::new())) {
            list.extend(items);
        }
    } else if arguments.insert(param.name.into(), word.into()).is_some() {
        return Err(invalid(format!("{} is given twice", param.name)));
    }
    Ok(())
}

fn misuse(tool: &Tool, message: String) -> Failure {
    Failure::new(Code::InvalidArgument, message, format!("Usage: {}", tool.usage()))
}

impl Tool {
    /// How it is typed, such as `set [TARGET] VALUE`.
    pub fn usage(&self) -> String {
        let word = |param: &Param| match (param.positional, param.kind) {
            (true, Kind::List(_)) => format!(" {}...", param.name.to_uppercase()),
            (true, _) if param.required => format!(" {}", param.name.to_uppercase()),
            (true, _) => format!(" [{}]", param.name.to_uppercase()),
            (false, Kind::Flag) => format!(" [--{}]", param.name.replace('_', "-")),
            (false, _) => format!(" [--{} _]", param.name.replace('_', "-")),
        };
        // A ref is typed as the target.
        let mut params: Vec<_> = self.own_params.iter().filter(|param| param.name != "ref").collect();
        params.sort_by_key(|param| !param.positional);
        self.verb.to_owned() + &params.into_iter().map(word).collect::<String>()
    }
}

/// Splits a line at spaces. A quote at the start of a word, or of an option's value, keeps text together.
///
/// This is not a shell's rule on purpose: `Don't`, `#1` and `C:\dir` are ordinary things to tap and type.
pub fn split_words(line: &str) -> Result<Vec<String>, Failure> {
    let (mut words, mut chars) = (Vec::new(), line.chars().peekable());
    while let Some(first) = chars.find(|c| !c.is_whitespace()) {
        let (mut word, mut next) = (String::new(), Some(first));
        while let Some(c) = next {
            let may_quote = word.is_empty() || (word.starts_with("--") && word.ends_with('='));
            if may_quote && matches!(c, '"' | '\'') {
                loop {
                    match chars.next().ok_or_else(|| invalid(format!("a {c} is not closed")))? {
                        end if end == c => break,
                        '\\' => word.push(chars.next_if(|&next| next == c || next == '\\').unwrap_or('\\')),
                        other => word.push(other),
                    }
                }
            } else {
                word.push(c);
            }
            next = chars.next_if(|c| !c.is_whitespace());
        }
        words.push(word);
    }
    Ok(words)
}
