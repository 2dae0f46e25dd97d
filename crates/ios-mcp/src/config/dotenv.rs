//! Reads `.env`.
//!
//! Nothing is expanded, which rules out the usual crates: `$` is common in passwords, and `${KEY}` would let a
//! cloned repository copy a key out of the environment.

use std::collections::BTreeMap;

use super::Variable;

/// The assignments in a file. Other lines may be meant for other programs, and are passed over.
pub(super) fn parse(text: &str) -> impl Iterator<Item = (String, String)> {
    text.split(['\n', '\r']).filter_map(|line| {
        let line = line.trim();
        let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
        let name = name.trim();
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_name.then(|| (name.to_owned(), quoted(value.trim()).unwrap_or_else(|| bare(value))))
    })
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
            assert_eq!(parse(line).collect::<Vec<_>>(), [("A".into(), value.into())], "{line}");
        }
    }
}
