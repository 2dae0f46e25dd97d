//! A page as WebKit reports it.

use super::{Font, Ink, Node, Target, text_width};
use crate::geometry::Rect;

const LINE: f64 = 21.0;

/// Under another page the web view is flagged hidden, and all that it holds visible.
pub(super) fn view(mut list: Node) -> Node {
    list.children.iter_mut().for_each(|row| row.each_mut(&|node| node.ignores_covers = true));
    Node { kind: "WebView", ..list }
}

/// A link in running text. After `lead` it wraps, and has one frame around both its lines.
pub(super) fn link(room: Rect, lead: Option<&str>, label: &str, target: Target) -> Node {
    let font = Font::BODY.ink(Ink::BLUE);
    let words = |rect: Rect, text: &str| Node::words(rect, text, font).control(target.clone(), label);
    let link = |rect: Rect| Node::element("Link", rect, label, "Link");
    let (Some(lead), Some((start, end))) = (lead, label.rsplit_once(' ')) else {
        let rect = font.fit(label, room);
        return Node::other(room).child(link(rect).child(words(rect, label)));
    };
    let both = room.centred(room.width, LINE * 2.0);
    let first = Rect { height: LINE, ..both };
    let start_rect = first.trailing(0.0, text_width(start, 17).ceil(), LINE);
    let end_rect = first.offset(0.0, LINE).leading(0.0, text_width(end, 17).ceil(), LINE);
    let lead = Node::text(Rect { width: first.width - start_rect.width, ..first }, lead, Font::BODY);
    Node::other(room).with([lead, link(both).with([words(start_rect, start), words(end_rect, end)])])
}
