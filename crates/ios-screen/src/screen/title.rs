//! What a page is called.

use crate::scene::Scene;
use crate::text::present;
use crate::tree::{Kind, Node};
use crate::{Element, Rect, Role};

/// How far down the screen an app's own header may be.
const LOWEST_HEADER: f64 = 0.22;
const SMALLEST_HEADER: f64 = 19.0;
const LONGEST_HEADER: usize = 60;
const MAX_PANES: usize = 4;

#[derive(Debug, Clone)]
pub(super) struct Title {
    pub text: String,
    /// The columns of the screen that it heads.
    pub pane: Rect,
    /// The bar's node that says it, which a digest need not list again.
    pub node: Option<usize>,
}

/// The title of each pane, from left to right.
pub(super) fn titles(scene: &Scene, elements: &[Element]) -> Vec<Title> {
    if scene.dialog.is_some() {
        return Vec::new();
    }
    let is_bar = |&index: &usize| {
        scene.node(index).kind == Kind::NavigationBar
            && scene.tree.subtree(index).any(|inner| scene.is_seen(inner))
    };
    let mut titles: Vec<Title> = scene
        .live()
        .filter(is_bar)
        .take(MAX_PANES)
        .filter_map(|bar| from_bar(scene, bar, elements))
        .collect();
    titles.sort_by(|a, b| a.pane.x.total_cmp(&b.pane.x));
    if titles.is_empty() {
        titles.extend(drawn(scene, elements));
    }
    titles
}

/// The name of the last navigation bar in the tree, covered or not.
pub(super) fn of_last_bar(scene: &Scene) -> Option<&str> {
    let bar = scene.tree.nodes.iter().rfind(|node| node.kind == Kind::NavigationBar)?;
    bar_name(bar).filter(|name| !is_class_name(name))
}

fn bar_name(bar: &Node) -> Option<&str> {
    [bar.id.as_str(), &bar.label].into_iter().find(|name| present(name).is_some())
}

fn is_heading(element: &Element) -> bool {
    matches!(element.role, Role::Text | Role::Other) && !element.label.is_empty() && element.is_visible()
}

fn from_bar(scene: &Scene, bar: usize, elements: &[Element]) -> Option<Title> {
    let (node, inside) = (scene.node(bar), scene.tree.subtree(bar));
    let name = bar_name(node);
    let mut texts = elements.iter().filter(|element| inside.contains(&element.node) && is_heading(element));
    let text = texts.clone().find(|text| Some(text.label.as_str()) == name).or_else(|| texts.next());
    Some(Title {
        text: text.map(|text| text.label.as_str()).or(name.filter(|name| !is_class_name(name)))?.to_owned(),
        pane: node.rect,
        node: text.filter(|text| text.value.is_none()).map(|text| text.node),
    })
}

/// A bar without a title is named after the class of its page.
fn is_class_name(name: &str) -> bool {
    !name.contains(' ')
        && (name.starts_with("_Tt") || name.len() > 8 && (name.contains("View") || name.contains('.')))
}

/// A text near the top that does not scroll: one marked as a header, else the first large one.
/// Unmarked, one with digits is likelier a counter or a clock.
fn drawn(scene: &Scene, elements: &[Element]) -> Option<Title> {
    let mut texts = elements.iter().filter(|element| {
        is_heading(element)
            && scene.node(0).kind == Kind::Application
            && scene.places[element.node].scroller.is_none()
            && element.rect.y <= scene.bounds.height * LOWEST_HEADER
            && element.label.chars().count() <= LONGEST_HEADER
    });
    let is_large = |text: &&Element| {
        text.role == Role::Text
            && text.rect.height >= SMALLEST_HEADER
            && !text.label.contains(char::is_numeric)
    };
    let header =
        texts.clone().find(|text| scene.node(text.node).is_header).or_else(|| texts.find(is_large))?;
    let node = (header.role == Role::Other && header.value.is_none()).then_some(header.node);
    Some(Title { text: header.label.clone(), pane: scene.bounds, node })
}
