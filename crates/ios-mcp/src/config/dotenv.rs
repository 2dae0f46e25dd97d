//! Reads `.env`.
//!
//! Nothing is expanded, which rules out the usual crates: `$` is common in passwords, and `${KEY}` would let a
//! cloned repository copy a key out of the environment.

use std::collections::BTreeMap;

use super::Variable;

/// The assignments in a file. Other lines may be meant for other programs, and are passed over unless they name or continue a setting of ours.
pub(super) fn parse(text: &str) -> Result<Vec<(String, String)>, String> {
    let mut assignments: Vec<(String, String)> = Vec::new();
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).map(str::trim).enumerate() {
        let (name, value) = line.split_once('=').map_or((line, None), |(name, value)| (name, Some(value)));
        let words: Vec<_> = name.split_whitespace().collect();
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match (&words[..], value) {
            ([name] | ["export", name], Some(value)) if is_name(name) => {
                assignments.push(((*name).to_owned(), quoted(value.trim()).unwrap_or_else(|| bare(value))));
            }
            _ if line.is_empty() || line.starts_with('#') => {}
            // The line is not quoted, since it may hold a secret.
            _ if is_ours(name) => {
                return Err(format!("line {}: write it as NAME=value, or start it with #", index + 1));
            }
            _ if let Some((name, value)) = assignments.last()
                && is_ours(name)
                && continues(value, line) =>
            {
                return Err(format!(
                    "line {}: this seems to continue {name}, but a value ends with its line; put it all on one",
                    index + 1
                ));
            }
            _ => {}
        }
    }
    Ok(assignments)
}

fn is_ours(name: &str) -> bool {
    ["IOS_MCP_", "IOS_AGENT_"].iter().any(|prefix| name.to_uppercase().contains(prefix))
}

/// Whether a line that assigns nothing reads as more of the value above it, rather than as a shell's command.
fn continues(value: &str, line: &str) -> bool {
    let item = bare(line);
    let is_unfinished =
        value.is_empty() || value.ends_with([',', '\\', '[']) || value.starts_with(['"', '\'']);
    is_unfinished || item.contains(',') || (item.contains('.') && !item.contains(' '))
}

/// A note for each of our settings and each key whose value other readers of the file would expand.
pub(super) fn unexpanded(variables: &BTreeMap<String, Variable>) -> impl Iterator<Item = String> {
    variables
        .iter()
        .filter(|(name, _)| name.starts_with("IOS_") || name.ends_with("_API_KEY"))
        .filter(|(_, variable)| variable.from_working_dir && variable.value.contains("${"))
        .map(|(name, _)| format!("{name} in .env is taken as written, since ${{…}} is not expanded there"))
}

fn bare(value: &str) -> String {
    let comment = [" #", "\t#"].iter().filter_map(|mark| value.find(mark)).min();
    value[..comment.unwrap_or(value.len())].trim().to_owned()
}

/// What lies between the quotes, if the value is one quoted string.
fn quoted(value: &str) -> Option<String> {
    let mut chars = value.chars().peekable();
    let quote = chars.next_if(|c| matches!(c, '"' | '\''))?;
    let mut text = String::new();
    loop {
        match chars.next()? {
            c if c == quote => break,
            '\\' if quote == '"' => text.push(chars.next_if(|c| matches!(c, '"' | '\\')).unwrap_or('\\')),
            c => text.push(c),
        }
    }
    chars.find(|c| !c.is_whitespace()).is_none_or(|c| c == '#').then_some(text)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn values_come_through_as_written() {
        for (line, value) in [
            ("A=pa$word${HOME}", "pa$word${HOME}"),
            ("export A = two words  # note", "two words"),
            ("A=a#b", "a#b"),
            (r#"A="a \"b\" # c\d" # note"#, r#"a "b" # c\d"#),
            (r"A='a\'", r"a\"),
            (r#"A=["x", "y"]"#, r#"["x", "y"]"#),
            (r#"A="x","y""#, r#""x","y""#),
            ("# B=1\r\n\r\nnot a line\r\nA=1\r\n", "1"),
        ] {
            assert_eq!(parse(line).unwrap(), [("A".into(), value.into())], "{line}");
        }
    }
}
