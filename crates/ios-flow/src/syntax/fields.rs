//! Reads typed values out of YAML nodes, with mistakes that name the likely fix.

use std::path::Path;

use super::yaml::{Node, Yaml};
use crate::problem::{Mistake, Parsed, Problem, nearest};

/// Something that a node can be read as.
pub(crate) trait FromNode: Sized {
    fn from_node(node: &Node) -> Parsed<Self>;
}

/// Something written as one scalar.
pub(crate) trait Word: Sized {
    const WANTED: &str;
    /// Shown in mistakes, and read in place of a `${…}` that is checked before it can be evaluated.
    const EXAMPLE: &str;

    fn parse(text: &str) -> Option<Self>;
}

impl<T: Word> FromNode for T {
    fn from_node(node: &Node) -> Parsed<Self> {
        let text =
            node.scalar().map(|scalar| if scalar.is_pending { T::EXAMPLE } else { scalar.text.trim() });
        text.and_then(T::parse).ok_or_else(|| {
            node.mark.mistake(format!("expected {}, such as `{}`, but found `{node}`", T::WANTED, T::EXAMPLE))
        })
    }
}

impl FromNode for String {
    fn from_node(node: &Node) -> Parsed<Self> {
        let text = node.scalar().map(|scalar| scalar.text.clone());
        text.ok_or_else(|| node.mark.mistake("expected text here; put it in quotes"))
    }
}

impl FromNode for Node {
    fn from_node(node: &Node) -> Parsed<Self> {
        Ok(node.clone())
    }
}

/// A single value counts as a list of one.
impl<T: FromNode> FromNode for Vec<T> {
    fn from_node(node: &Node) -> Parsed<Self> {
        match &node.value {
            Yaml::List(items) => items.iter().map(T::from_node).collect(),
            _ => Ok(vec![T::from_node(node)?]),
        }
    }
}

/// A map whose keys are the author's own, in order.
#[derive(Debug, Clone)]
pub(crate) struct Named<T>(pub Vec<(String, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: FromNode> FromNode for Named<T> {
    fn from_node(node: &Node) -> Parsed<Self> {
        let Yaml::Map(entries) = &node.value else {
            return Err(node.mark.mistake("expected `name: value` lines here"));
        };
        let read = |(key, value): &(Node, Node)| match value.value {
            Yaml::Null => Err(key.mark.mistake(format!("`{key}` has no value; write \"\" for an empty one"))),
            _ => Ok((String::from_node(key)?, T::from_node(value)?)),
        };
        entries.iter().map(read).collect::<Parsed<_>>().map(Self)
    }
}

/// The keys of a map. It learns which keys exist from those asked for, so no list can go stale.
pub(crate) struct Fields<'n> {
    node: &'n Node,
    /// The key that a value written in place of the map stands for.
    shorthand: Option<&'static str>,
    known: Vec<&'static str>,
}

impl<'n> Fields<'n> {
    pub fn of(node: &'n Node) -> Self {
        Self { node, shorthand: None, known: Vec::new() }
    }

    /// Reads a node with `read`, and refuses any key that it did not ask for.
    pub fn read<T>(node: &'n Node, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mut fields = Self::of(node);
        let value = read(&mut fields)?;
        fields.strays().into_iter().next().map_or(Ok(value), Err)
    }

    pub fn short(&mut self, key: &'static str) -> &mut Self {
        self.shorthand = Some(key);
        self
    }

    pub fn get<T: FromNode>(&mut self, key: &'static str) -> Parsed<Option<T>> {
        self.known.push(key);
        let found = match &self.node.value {
            Yaml::Map(_) => self.entries().find(|(name, _)| name.text() == key).map(|(_, value)| value),
            _ => Some(self.node).filter(|_| self.shorthand == Some(key)),
        };
        found.filter(|node| !matches!(node.value, Yaml::Null)).map(T::from_node).transpose()
    }

    /// As [`Self::get`], for a key that would weaken a check unnoticed if its value were dropped.
    pub fn filled<T: FromNode>(&mut self, key: &'static str) -> Parsed<Option<T>> {
        match self.entries().find(|(name, value)| name.text() == key && matches!(value.value, Yaml::Null)) {
            Some((name, _)) => Err(name
                .mark
                .unsupported(format!("`{key}` has no value; put one that starts with # in quotes"))),
            None => self.get(key),
        }
    }

    pub fn need<T: FromNode>(&mut self, key: &'static str) -> Parsed<T> {
        self.get(key)?
            .ok_or_else(|| self.lacks(format!("`{key}` is missing; add it, indented under the command")))
    }

    /// Checks a key that is accepted and changes nothing here.
    pub fn ignore<T: FromNode>(&mut self, key: &'static str) -> Parsed<()> {
        self.get::<T>(key).map(drop)
    }

    /// Says that something is missing, or points at the misspelt key that was meant to give it.
    pub fn lacks(&self, message: impl Into<String>) -> Mistake {
        let slip = self.unknown_keys().find(|key| nearest(key.text(), self.known.iter().copied()).is_some());
        slip.map_or_else(|| self.node.mark.mistake(message), |key| self.stray(key))
    }

    /// A warning for each key that nobody asked for, where Maestro lets such keys pass.
    pub fn ignored(&self, file: &Path) -> Vec<Problem> {
        let ignored =
            |stray: Mistake| stray.mark.mistake(format!("ignored: {}", stray.message)).in_file(file);
        self.strays().into_iter().map(ignored).collect()
    }

    fn strays(&self) -> Vec<Mistake> {
        match self.node.value {
            Yaml::Scalar(_) | Yaml::List(_) if self.shorthand.is_none() => {
                let takes = if self.known.is_empty() { "nothing".into() } else { self.known.join(", ") };
                vec![self.node.mark.mistake(format!("a bare value is not expected here; this takes {takes}"))]
            }
            _ => self.unknown_keys().map(|key| self.stray(key)).collect(),
        }
    }

    fn stray(&self, key: &Node) -> Mistake {
        let fix = match nearest(key.text(), self.known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if self.known.is_empty() => "remove it".into(),
            None => format!("the keys here are {}", self.known.join(", ")),
        };
        key.mark.mistake(format!("unknown key `{key}`; {fix}"))
    }

    fn unknown_keys(&self) -> impl Iterator<Item = &'n Node> {
        self.entries().map(|(key, _)| key).filter(|key| !self.known.contains(&key.text()))
    }

    fn entries(&self) -> std::slice::Iter<'n, (Node, Node)> {
        match &self.node.value {
            Yaml::Map(entries) => entries.iter(),
            _ => [].iter(),
        }
    }
}
