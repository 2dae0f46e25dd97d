//! Finding elements by each of WebDriverAgent's strategies.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::attributes::{attribute, type_name};
use super::predicate::Predicate;
use super::reply::{Code, Failure};
use crate::scene::Node;

static CHAIN_STEP: LazyLock<Regex> = LazyLock::new(|| {
    let step = r"^(\*\*/)?(\*|XCUIElementType\w+)((?:\[`(?:[^`]|``)*`\]|\[\$(?:[^$]|\$\$)*\$\])*)(?:\[(-?\d+)\])?(?:/|$)";
    Regex::new(step).expect("a valid pattern")
});
static CHAIN_FILTER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[`((?:[^`]|``)*)`\]|\[\$((?:[^$]|\$\$)*)\$\]").expect("a valid pattern"));

pub(super) fn find<'a>(root: &'a Node, using: &str, query: &str) -> Result<Vec<&'a Node>, Failure> {
    let all = |test: &dyn Fn(&Node) -> bool| Ok(root.walk().filter(|node| test(node)).collect());
    match using {
        "accessibility id" | "id" | "name" => all(&|node| node.name() == Some(query)),
        "class name" => all(&|node| is_of_class(node, query)),
        "link text" | "partial link text" => {
            let (name, wanted) = query.split_once('=').unwrap_or(("name", query));
            let fits = |text: &str| if using == "link text" { text == wanted } else { text.contains(wanted) };
            all(&|node| attribute(node, name).is_some_and(|value| value.as_str().is_some_and(fits)))
        }
        "predicate string" => {
            let unparsed = || Code::Unknown.because(format!("Unable to parse the format string \"{query}\""));
            let predicate = Predicate::parse(query).ok_or_else(unparsed)?;
            all(&|node| predicate.matches(node))
        }
        "class chain" => class_chain(root, query).ok_or_else(|| {
            Code::InvalidSelector.because(format!("Cannot parse class chain query '{query}'"))
        }),
        "xpath" => Err(Code::Unsupported
            .because("The virtual iPhone has no XPath. Use a class chain or a predicate string")),
        _ => Err(Code::InvalidArgument.because(format!("Invalid locator requested: {using}"))),
    }
}

fn is_of_class(node: &Node, class: &str) -> bool {
    ["*", "XCUIElementTypeAny", &type_name(node)].contains(&class)
}

fn class_chain<'a>(root: &'a Node, mut chain: &str) -> Option<Vec<&'a Node>> {
    let mut found = vec![root];
    loop {
        let step = CHAIN_STEP.captures(chain)?;
        found = match step.get(1) {
            Some(_) => found.into_iter().flat_map(|node| node.walk().skip(1)).collect(),
            None => found.into_iter().flat_map(|node| &node.children).collect(),
        };
        let mut seen = HashSet::new();
        found.retain(|node| is_of_class(node, &step[2]) && seen.insert(node.identity));
        for filter in CHAIN_FILTER.captures_iter(&step[3]) {
            if let Some(own) = filter.get(1) {
                let predicate = Predicate::parse(&own.as_str().replace("``", "`"))?;
                found.retain(|node| predicate.matches(node));
            } else {
                let predicate = Predicate::parse(&filter[2].replace("$$", "$"))?;
                found.retain(|node| node.walk().skip(1).any(|inner| predicate.matches(inner)));
            }
        }
        if let Some(position) = step.get(4) {
            let position = position.as_str().parse::<isize>().ok().filter(|position| *position != 0)?;
            let index = if position > 0 {
                Some(position.unsigned_abs() - 1)
            } else {
                found.len().checked_add_signed(position)
            };
            found = index.and_then(|index| found.get(index)).into_iter().copied().collect();
        }
        chain = &chain[step[0].len()..];
        if chain.is_empty() {
            return Some(found);
        }
    }
}
