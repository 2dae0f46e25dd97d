//! A view: what it reports to accessibility, what it draws, and what touches it takes.

use super::{Font, Ink, Look, Mark};
use crate::geometry::Rect;

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// The element type less `XCUIElementType`.
    pub kind: &'static str,
    pub rect: Rect,
    pub id: Option<String>,
    pub label: Option<String>,
    pub value: Option<String>,
    pub placeholder: Option<String>,
    pub traits: &'static str,
    pub disabled: bool,
    pub accessible: bool,
    pub visible: bool,
    pub is_flagged_hidden: bool,
    /// Flagged visible whatever is drawn over it.
    pub ignores_covers: bool,
    pub hittable: bool,
    pub has_keyboard: bool,
    /// The same for as long as the element exists. Zero until the scene derives it from the parent's.
    pub identity: u64,
    /// Drawn and touched, but absent from the tree with all that it holds.
    pub unreported: bool,
    pub look: Option<Look>,
    pub target: Option<(Target, Option<String>)>,
    pub clip: Option<Rect>,
    pub cover: Option<Cover>,
    pub children: Vec<Node>,
}

/// The size of a tree.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub nodes: u32,
    /// Levels below the root.
    pub depth: usize,
    pub most_children: usize,
}

/// How a view hides what lies beneath it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cover {
    Opaque,
    /// Seen through, but no longer `visible`.
    Dimming,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    /// Takes the touch and does nothing.
    Wall,
    List,
    Back,
    Row(u64, Part),
    Icon(String),
    Key(char),
    Answer(usize),
    OutsideSheet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Body,
    Knob,
    Item(usize),
    Clear,
    Delete,
}

impl Node {
    pub fn new(kind: &'static str, rect: Rect) -> Self {
        Self { kind, rect, ..Self::default() }
    }

    pub fn other(rect: Rect) -> Self {
        Self::new("Other", rect)
    }

    /// An element that VoiceOver would stop at.
    pub fn element(kind: &'static str, rect: Rect, label: &str, traits: &'static str) -> Self {
        Self { traits, accessible: true, ..Self::new(kind, rect).label(label) }
    }

    pub fn button(rect: Rect, label: &str, target: Target) -> Self {
        Self::element("Button", rect, label, "Button").control(target, label)
    }

    /// One line of static text, as wide as it needs within `room`.
    pub fn text(room: Rect, text: &str, font: Font) -> Self {
        Self::paragraph(font.fit(text, room), text, text.replace('\n', " "), font)
    }

    pub fn paragraph(rect: Rect, text: &str, lines: String, font: Font) -> Self {
        Self::element("StaticText", rect, text, "StaticText").value(text).look(Look::Text(lines, font))
    }

    pub fn drawing(rect: Rect, look: Look) -> Self {
        Self::other(rect).look(look).unreported()
    }

    pub fn shape(rect: Rect, ink: Ink, radius: u8) -> Self {
        Self::drawing(rect, Look::Fill(ink, radius, radius))
    }

    pub fn words(rect: Rect, text: &str, font: Font) -> Self {
        Self::drawing(rect, Look::Text(text.into(), font))
    }

    pub fn mark(rect: Rect, mark: Mark, ink: Ink) -> Self {
        Self::drawing(rect, Look::Mark(mark, ink))
    }

    pub fn label(self, label: &str) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn value(self, value: &str) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    pub fn id(self, id: Option<&str>) -> Self {
        Self { id: id.map(Into::into), ..self }
    }

    pub fn traits(self, traits: &'static str) -> Self {
        Self { traits, ..self }
    }

    pub fn identity(self, identity: u64) -> Self {
        Self { identity, ..self }
    }

    pub fn look(self, look: Look) -> Self {
        Self { look: Some(look), ..self }
    }

    pub fn fill(self, ink: Ink, radius: u8) -> Self {
        self.look(Look::Fill(ink, radius, radius))
    }

    pub fn takes(self, target: Target) -> Self {
        Self { target: Some((target, None)), ..self }
    }

    /// Takes touches, which the journal lists under `name`.
    pub fn control(self, target: Target, name: &str) -> Self {
        Self { target: Some((target, Some(name.into()))), ..self }
    }

    /// Hides and shields what lies beneath.
    pub fn covering(self, cover: Cover) -> Self {
        Self { cover: Some(cover), ..self.takes(Target::Wall) }
    }

    pub fn clipped(self, clip: Rect) -> Self {
        Self { clip: Some(clip), ..self }
    }

    pub fn unreported(self) -> Self {
        Self { unreported: true, ..self }
    }

    /// Part of a larger element, so not a stop of its own.
    pub fn merged(self) -> Self {
        Self { accessible: false, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        if selected { self.value("1").traits("Selected, Button") } else { self }
    }

    pub fn child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Inside so many nameless views of its own size, as UIKit nests them.
    pub fn wrapped(self, depth: usize) -> Self {
        (0..depth).fold(self, |inner, _| Self::other(inner.rect).child(inner))
    }

    pub fn each_mut(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.each_mut(change));
    }

    pub fn extent(&self) -> Extent {
        let own = Extent { nodes: 1, depth: 0, most_children: self.children.len() };
        self.children.iter().map(Self::extent).fold(own, |sum, child| Extent {
            nodes: sum.nodes + child.nodes,
            depth: sum.depth.max(child.depth + 1),
            most_children: sum.most_children.max(child.most_children),
        })
    }

    pub fn prune(&mut self, depth: usize, children: usize) {
        self.children.truncate(if depth == 0 { 0 } else { children });
        self.children.iter_mut().for_each(|child| child.prune(depth - 1, children));
    }

    /// The identifier, else the label, as WebDriverAgent names an element.
    pub fn name(&self) -> Option<&str> {
        self.id.as_deref().or(self.label.as_deref()).filter(|name| !name.is_empty())
    }

    /// This node and all within it, in document order.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }
}
