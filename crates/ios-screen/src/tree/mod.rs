//! An accessibility tree as WebDriverAgent reports it.
//!
//! Nodes lie in one vector in document order, so a subtree is a range and nothing needs recursion.

mod json;
mod long_values;
mod node;
mod xml;

use std::iter::successors;
use std::ops::Range;

pub use long_values::{CutValue, REST_UNREAD};
pub(crate) use node::{Flutter, Kind, Node};

use crate::{Rect, Redact};

const MAX_NODES: usize = 50_000;
const MAX_DEPTH: usize = 512;

/// Why a page source could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TreeError {
    /// Past the size limit.
    #[error("the page source is over the limit of 32 MB; use a screenshot for this screen")]
    TooLarge,
    /// Past the node limit.
    #[error("the page source is over the limit of 50,000 nodes; use a screenshot for this screen")]
    TooManyNodes,
    /// Past the depth limit.
    #[error("the page source is over the limit of 512 levels deep; use a screenshot for this screen")]
    TooDeep,
    /// Broken XML or JSON.
    #[error("the page source is malformed ({0}); read or save it again")]
    Malformed(String),
    /// Something other than an iOS accessibility tree.
    #[error("this is not an iOS page source; expected the XML or JSON of WebDriverAgent's /source")]
    NotATree,
}

/// A parsed page source, with at least one node.
#[derive(Debug, Clone, PartialEq)]
pub struct Tree {
    pub(crate) nodes: Vec<Node>,
    depth: usize,
    bundle_id: Option<String>,
    pid: Option<u32>,
}

impl Tree {
    /// The longest page source that is read.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Reads WebDriverAgent's XML or JSON, bare or inside Appium's tag or a `{"value": …}` reply.
    pub fn parse(source: &str) -> Result<Self, TreeError> {
        if source.len() > Self::MAX_BYTES {
            return Err(TreeError::TooLarge);
        }
        let source = source.trim_start_matches('\u{feff}').trim();
        match source.chars().next() {
            Some('<') => xml::parse(source),
            Some('{' | '"') => json::parse(source),
            _ => Err(TreeError::NotATree),
        }
    }

    /// How many nodes it has.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Whether a `snapshotMaxDepth` of this many levels, which counts the root, may have cut nodes off.
    pub fn reaches(&self, max_depth: u32) -> bool {
        self.depth + 1 >= max_depth as usize
    }

    /// Whether the device said which nodes are visible.
    pub fn has_visibility(&self) -> bool {
        self.nodes[0].visible.is_some()
    }

    /// The app's bundle id, which only XML from WebDriverAgent 10.1 or later carries.
    pub fn bundle_id(&self) -> Option<&str> {
        self.bundle_id.as_deref()
    }

    /// Names the app, for a source that does not.
    pub fn set_bundle_id(&mut self, bundle_id: String) {
        self.bundle_id = Some(bundle_id);
    }

    /// The app's process id, carried wherever the bundle id is.
    pub fn pid(&self) -> Option<u32> {
        self.pid
    }

    /// Replaces each text for which `rewrite` returns another. It is also told whether that is what a field holds.
    pub fn rewrite_text(&mut self, mut rewrite: impl FnMut(&str, bool) -> Option<String>) {
        for node in &mut self.nodes {
            let own = [&mut node.label, &mut node.id, &mut node.placeholder].map(|text| (text, false));
            for (text, is_typed) in own.into_iter().chain([(&mut node.value, node.kind.takes_text())]) {
                if !text.is_empty()
                    && let Some(replacement) = rewrite(text, is_typed)
                {
                    *text = replacement;
                }
            }
        }
    }

    /// Replaces each text field's value for which `rewrite` returns another.
    ///
    /// It is given the field's id, else its placeholder, else its label; then what is typed there, if anything.
    pub fn rewrite_field_values(&mut self, mut rewrite: impl FnMut(&str, &str) -> Option<String>) {
        for field in self.nodes.iter_mut().filter(|node| node.kind.takes_text()) {
            let name = [&field.id, &field.placeholder].into_iter().find(|name| !name.is_empty());
            let typed = if field.value == field.placeholder { "" } else { &field.value };
            if let Some(replacement) = rewrite(name.unwrap_or(&field.label), typed) {
                field.value = replacement;
            }
        }
    }

    /// Replaces the label and value of one node, by its place in document order.
    pub fn replace_text(&mut self, node: usize, text: &str) {
        let Node { label, value, id, .. } = &mut self.nodes[node];
        for said in [label, value].into_iter().filter(|said| !said.is_empty()) {
            text.clone_into(said);
        }
        id.retain(|c| !c.is_numeric());
    }

    /// Each node that says something, other than buttons and keys, in document order: its index, frame and text.
    pub fn texts(&self) -> impl Iterator<Item = (usize, Rect, &str)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.filter(|(_, node)| !matches!(node.kind, Kind::Button | Kind::Key)).filter_map(
            |(index, node)| {
                let text = [&node.value, &node.label]
                    .into_iter()
                    .map(|text| text.trim())
                    .find(|text| !text.is_empty())?;
                Some((index, node.rect, text))
            },
        )
    }

    /// The XML `source` that this tree was read from, with the tree's own texts, each passed through `redact`.
    pub fn rewrite_source(&self, source: &str, redact: Redact) -> Result<String, TreeError> {
        xml::rewrite(source, &self.nodes, redact)
    }

    /// The node and all below it.
    pub(crate) fn subtree(&self, index: usize) -> Range<usize> {
        index..self.nodes[index].end
    }

    pub(crate) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let within = move |child: usize| (child < self.nodes[index].end).then_some(child);
        successors(within(index + 1), move |&child| within(self.nodes[child].end))
    }

    /// The node, its parent, and so on to the root.
    pub(crate) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        successors(Some(index), |&node| self.nodes[node].parent)
    }
}

/// Collects nodes as either parser meets them, and enforces the limits.
#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    open: Vec<usize>,
    depth: usize,
    bundle_id: Option<String>,
    pid: Option<u32>,
}

impl Builder {
    fn open(&mut self) -> Result<(), TreeError> {
        if self.nodes.len() == MAX_NODES {
            return Err(TreeError::TooManyNodes);
        }
        if self.open.len() > MAX_DEPTH {
            return Err(TreeError::TooDeep);
        }
        if self.open.is_empty() && !self.nodes.is_empty() {
            return Err(TreeError::Malformed("it has more than one root".into()));
        }
        self.depth = self.depth.max(self.open.len());
        self.nodes.push(Node { parent: self.open.last().copied(), enabled: true, ..Node::default() });
        self.open.push(self.nodes.len() - 1);
        Ok(())
    }

    /// Sets an attribute of the open node, by its XML or its JSON name.
    fn set(&mut self, key: &str, value: &str) {
        match (key, self.open.last()) {
            ("bundleId", _) if self.bundle_id.is_none() && !value.is_empty() => {
                self.bundle_id = Some(value.to_owned());
            }
            ("processId", _) => self.pid = self.pid.or(value.parse().ok()),
            (_, Some(&index)) => self.nodes[index].set(key, value),
            (_, None) => {}
        }
    }

    fn close(&mut self) {
        let end = self.nodes.len();
        if let Some(index) = self.open.pop() {
            self.nodes[index].finish(end);
        }
    }

    fn finish(self) -> Result<Tree, TreeError> {
        if !self.open.is_empty() {
            return Err(TreeError::Malformed("it is cut short".into()));
        }
        if self.nodes.is_empty() {
            return Err(TreeError::NotATree);
        }
        Ok(Tree { nodes: self.nodes, depth: self.depth, bundle_id: self.bundle_id, pid: self.pid })
    }
}
