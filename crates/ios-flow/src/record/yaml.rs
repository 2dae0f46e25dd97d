//! The one place where a recording becomes text.

use super::value::{Map, Value};
use crate::syntax::template;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Line {
    Command(&'static str, Value),
    Comment(String),
}

pub(super) fn flow(app: &str, name: Option<&str>, lines: &[Line]) -> String {
    let name = name.map(|name| format!("name: {}\n", quoted(name))).unwrap_or_default();
    format!("appId: {}\n{name}---\n{}", quoted(app), lines.iter().map(line).collect::<String>())
}

fn line(line: &Line) -> String {
    match line {
        Line::Comment(text) => format!("# {text}\n"),
        Line::Command(name, Value::Nothing) => format!("- {name}\n"),
        Line::Command(name, Value::Map(map)) if map.entries.is_empty() => format!("- {name}\n"),
        Line::Command(name, Value::Map(map)) if map.only("text").is_none() => {
            format!("- {name}:\n    {}\n", entries(map).join("\n    "))
        }
        Line::Command(name, value) => format!("- {name}: {}\n", inline(value)),
    }
}

fn entries(map: &Map) -> Vec<String> {
    let entry = |(key, value): &(Value, Value)| {
        let gap = if matches!(value, Value::Arguments(_)) { "" } else { " " };
        format!("{}:{gap}{}", inline(key), inline(value))
    };
    map.entries.iter().map(entry).collect()
}

fn inline(value: &Value) -> String {
    match value {
        Value::Nothing => String::new(),
        Value::Word(word) => (*word).to_owned(),
        Value::Flag(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Direction(direction) => direction.to_string().to_uppercase(),
        Value::Point(point) => format!("\"{:.0}%,{:.0}%\"", point.x * 100.0, point.y * 100.0),
        Value::Text(text) => quoted(text),
        Value::Variable(name) => format!("${{{name}}}"),
        Value::List(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Map(map) => {
            map.only("text").map_or_else(|| format!("{{ {} }}", entries(map).join(", ")), inline)
        }
        Value::Arguments(pairs) => {
            pairs.iter().map(|(key, value)| format!("\n      {}: {}", quoted(key), quoted(value))).collect()
        }
    }
}

/// A YAML string that reads back as this very text, with no `${…}` to run.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
        {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    format!("\"{}\"", template::escape(text).chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::name::{by_id, by_part_of_text, by_relation, by_text};
    use crate::selector::{Relation, Selector, State};
    use crate::syntax::fields::FromNode;
    use crate::syntax::yaml::documents;

    #[test]
    fn a_written_name_reads_back_as_the_selector_that_was_tried() {
        let pieces =
            ["a", " ", "\"", "\\", "${x}", ": ", "#", "(?=", "{2}", "\n", "\u{1b}", "\u{2028}", "é", "1"];
        let mut random = fastrand::Rng::with_seed(14);
        for _ in 0..300 {
            let [a, b, c]: [String; 3] =
                [(); 3].map(|()| (0..random.usize(1..5)).filter_map(|_| random.choice(pieces)).collect());
            let row = by_relation(Relation::ChildOf, by_relation(Relation::ContainsChild, by_text(&c)));
            let full = by_id(&a).and(by_part_of_text(&b)).and(row).in_state(State::Checked, false).nth(2);
            for name in [by_text(&a), full] {
                let text = line(&Line::Command("tapOn", (&name).into()));
                let node = documents(&text).unwrap().remove(0).into_items()[0].take("tapOn").unwrap();
                let read = Selector::from_node(&node).unwrap();
                assert_eq!(format!("{read:?}"), format!("{:?}", name.selector()), "{text}");
            }
        }
    }
}
