//! Flutter paints its own views, and reports a tree of another shape beside them.

use super::{Node, Part, Target};
use crate::geometry::Rect;

/// Pixels and touches come from `drawn`, and the tree from `reported`.
pub(super) fn view(drawn: Node, reported: Node, screen: Rect) -> Node {
    let root = group(Node::other(screen), [reported], screen);
    Node::other(screen).with([drawn.unreported(), root])
}

/// A page whose list shows through `window`.
pub(super) fn page(page: &Node, window: Rect, screen: Rect) -> Node {
    let parts = page.children.iter().map(|part| match part.walk().find(|node| node.kind == "ScrollView") {
        Some(list) => {
            let rows = list.children.iter().flat_map(widgets).map(|row| {
                let shown = row.rect.intersection(window);
                Node { rect: if shown.is_empty() { Rect::default() } else { shown }, ..row }
            });
            group(Node { is_flagged_hidden: true, ..Node::new("ScrollView", window) }, rows, screen)
        }
        None if part.kind == "Toolbar" => group(Node::other(part.rect), as_tabs(widgets(part)), screen),
        None => group(Node::other(part.rect), widgets(part), screen),
    });
    (0..2).fold(group(Node::other(page.rect), parts, screen), |inner, _| {
        group(Node::other(screen), [inner], screen)
    })
}

/// A dialog takes its page's place in the tree, and only its barrier marks it.
pub(super) fn dialog(dialog: &Node, screen: Rect) -> Node {
    let contents = dialog.children.iter().flat_map(widgets);
    group(
        Node::element("Other", screen, "Dismiss", ""),
        [group(Node::other(screen), contents, screen)],
        screen,
    )
}

/// A widget that holds others is the first of them, in a view of the screen's size.
fn group(widget: Node, held: impl IntoIterator<Item = Node>, screen: Rect) -> Node {
    let mut held = held.into_iter().peekable();
    if held.peek().is_none() { widget } else { Node::other(screen).child(widget).with(held) }
}

/// What a screen reader would stop at, each with nothing inside it.
fn widgets(view: &Node) -> Vec<Node> {
    let is_pressed = matches!(view.target, Some((Target::Row(_, Part::Body), _)));
    if view.unreported {
        return Vec::new();
    } else if !(view.accessible || is_pressed && view.children.iter().all(|child| child.unreported)) {
        return view.children.iter().flat_map(widgets).collect();
    }
    let kind = match view.kind {
        _ if view.traits == "Header" => "Other",
        "Other" if view.label.is_some() => "Button",
        kind => kind,
    };
    let is_joined = view.traits == "StaticText, Button";
    let label =
        view.label.as_ref().map(|label| if is_joined { label.replace(", ", "\n") } else { label.clone() });
    let widget =
        Node { kind, label, look: None, target: None, cover: None, children: Vec::new(), ..view.clone() };
    vec![Node { accessible: true, is_flagged_hidden: view.disabled || view.is_flagged_hidden, ..widget }]
}

/// A bottom bar that is all buttons is a tab bar.
fn as_tabs(mut items: Vec<Node>) -> Vec<Node> {
    let count = items.len();
    if items.iter().all(|item| item.kind == "Button") {
        for (item, place) in items.iter_mut().zip(1..) {
            item.kind = "Image";
            item.label = item.label.take().map(|name| format!("{name}\nTab {place} of {count}"));
        }
    }
    items
}
