//! The part of NSPredicate that element lookups use.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::attributes::attribute;
use super::call::number;
use crate::scene::Node;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\[[cd]+\]|-?[\w.]+|[=!<>&|]+|\S"#)
        .expect("a valid pattern")
});
const DEEPEST: usize = 64;

pub(super) enum Predicate {
    Any(Vec<Predicate>),
    All(Vec<Predicate>),
    Not(Box<Predicate>),
    Test(String, Test),
}

pub(super) enum Test {
    /// With whether letter case is ignored.
    OneOf(Vec<Value>, bool),
    Pattern(Regex),
    Order(&'static [std::cmp::Ordering], f64),
}

impl Predicate {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser(
            TOKEN.find_iter(text).map(|token| token.as_str()).collect::<Vec<_>>().into_iter().peekable(),
        );
        parser.any(0).filter(|_| parser.0.next().is_none())
    }

    pub fn matches(&self, node: &Node) -> bool {
        match self {
            Self::Any(options) => options.iter().any(|option| option.matches(node)),
            Self::All(parts) => parts.iter().all(|part| part.matches(node)),
            Self::Not(inner) => !inner.matches(node),
            Self::Test(name, test) => test.passes(&attribute(node, name).unwrap_or_default()),
        }
    }
}

impl Test {
    fn passes(&self, actual: &Value) -> bool {
        match self {
            Self::OneOf(values, any_case) => values.iter().any(|wanted| match (wanted, actual) {
                (Value::String(wanted), Value::String(actual)) if *any_case => {
                    wanted.to_lowercase() == actual.to_lowercase()
                }
                (Value::Number(_) | Value::Bool(_), Value::Number(_) | Value::Bool(_)) => {
                    number(wanted) == number(actual)
                }
                _ => wanted == actual,
            }),
            Self::Pattern(pattern) => actual.as_str().is_some_and(|text| pattern.is_match(text)),
            Self::Order(allowed, bound) => {
                number(actual).is_some_and(|actual| allowed.contains(&actual.total_cmp(bound)))
            }
        }
    }
}

struct Parser<'a>(std::iter::Peekable<std::vec::IntoIter<&'a str>>);

impl Parser<'_> {
    fn eat(&mut self, words: &[&str]) -> bool {
        self.0.next_if(|token| words.iter().any(|word| word.eq_ignore_ascii_case(token))).is_some()
    }

    fn separated<T>(&mut self, by: &[&str], item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(by) {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn any(&mut self, depth: usize) -> Option<Predicate> {
        let all = |parser: &mut Self| {
            parser.separated(&["AND", "&&"], |parser| parser.term(depth)).map(Predicate::All)
        };
        self.separated(&["OR", "||"], all).map(Predicate::Any)
    }

    fn term(&mut self, depth: usize) -> Option<Predicate> {
        if depth > DEEPEST {
            None
        } else if self.eat(&["NOT", "!"]) {
            Some(Predicate::Not(self.term(depth + 1)?.into()))
        } else if self.eat(&["("]) {
            self.any(depth + 1).filter(|_| self.eat(&[")"]))
        } else if self.eat(&["TRUEPREDICATE"]) {
            Some(Predicate::All(Vec::new()))
        } else {
            self.comparison()
        }
    }

    fn comparison(&mut self) -> Option<Predicate> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let name = self.0.next().filter(|name| attribute(&Node::default(), name).is_some())?.to_owned();
        let operator = self.0.next()?.to_uppercase();
        let any_case =
            self.0.next_if(|token| token.starts_with('[')).is_some_and(|flags| flags.contains('c'));
        if operator == "IN" {
            self.eat(&["{"]).then_some(())?;
            let values = self.separated(&[","], Self::literal).filter(|_| self.eat(&["}"]))?;
            return Some(Predicate::Test(name, Test::OneOf(values, any_case)));
        }
        let value = self.literal()?;
        let quoted = value.as_str().map(regex::escape);
        let pattern = |pattern: String| {
            RegexBuilder::new(&pattern)
                .case_insensitive(any_case)
                .dot_matches_new_line(true)
                .build()
                .ok()
                .map(Test::Pattern)
        };
        let test = match operator.as_str() {
            "==" | "=" => Test::OneOf(vec![value], any_case),
            "!=" | "<>" => {
                return Some(Predicate::Not(
                    Predicate::Test(name, Test::OneOf(vec![value], any_case)).into(),
                ));
            }
            "<" => Test::Order(&[Less], number(&value)?),
            "<=" => Test::Order(&[Less, Equal], number(&value)?),
            ">" => Test::Order(&[Greater], number(&value)?),
            ">=" => Test::Order(&[Greater, Equal], number(&value)?),
            "CONTAINS" => pattern(quoted?)?,
            "BEGINSWITH" => pattern(format!("^{}", quoted?))?,
            "ENDSWITH" => pattern(format!("{}$", quoted?))?,
            "LIKE" => pattern(format!("^{}$", quoted?.replace(r"\*", ".*").replace(r"\?", ".")))?,
            "MATCHES" => pattern(format!("^(?:{})$", value.as_str()?))?,
            _ => return None,
        };
        Some(Predicate::Test(name, test))
    }

    fn literal(&mut self) -> Option<Value> {
        let token = self.0.next()?;
        if let Some(text) =
            ['"', '\''].into_iter().find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote))
        {
            return Some(unescaped(text).into());
        }
        match token.to_uppercase().as_str() {
            "TRUE" | "YES" => Some(true.into()),
            "FALSE" | "NO" => Some(false.into()),
            "NIL" | "NULL" => Some(Value::Null),
            digits => digits.parse::<f64>().ok().map(Into::into),
        }
    }
}

fn unescaped(text: &str) -> String {
    let mut letters = text.chars();
    let next = || match letters.next()? {
        '\\' => letters.next().map(|letter| match letter {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            other => other,
        }),
        letter => Some(letter),
    };
    std::iter::from_fn(next).collect()
}
