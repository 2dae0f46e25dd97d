//! What one node says about itself.

use crate::scene::Scene;
use crate::text::{fold, on_or_off, present};
use crate::tree::{Kind, Node};
use crate::{Element, Part, Role};

pub(super) fn describe(scene: &Scene, index: usize) -> Element {
    let node = scene.node(index);
    let role = match node.kind {
        _ if node.is_scrubber() => Role::Slider,
        // A backdrop may be typed as text, and is no part of what its dialog says.
        _ if node.is_backdrop() => Role::Other,
        kind => role(kind, scene.places[index].bar),
    };
    let goes_back = is_back_button(scene, index);
    let mut element = Element {
        role,
        label: present(&node.label).unwrap_or_default(),
        id: present(&node.id),
        raw_value: Some(node.value.clone()).filter(|value| !value.is_empty()),
        placeholder: present(&node.placeholder),
        enabled: is_enabled(scene, index, role),
        selected: node.is_selected(),
        rect: node.rect,
        navigates: role == Role::Tab || goes_back,
        goes_back,
        node: index,
        seen: scene.is_seen(index),
        ..Element::default()
    };
    let repeats_label = || node.value == node.label || fold(&node.value) == fold(&node.label);
    element.value = match role {
        Role::Switch => present(&node.value).map(|value| switch_state(&value).map_or(value, str::to_owned)),
        Role::Button | Role::Tab if node.value == "1" && element.selected => None,
        Role::Segments | Role::Stepper => {
            element.parts = parts(scene, index);
            let chosen = element.parts.iter().find(|part| part.selected && role == Role::Segments);
            chosen.map(|part| part.label.clone()).or_else(|| present(&node.value))
        }
        _ if role.takes_text() => field_value(node, &mut element),
        Role::Text if element.label.is_empty() => {
            element.label = present(&node.value).unwrap_or_default();
            None
        }
        Role::Spinner => None,
        _ if repeats_label() || is_heading_level(scene, index) => None,
        _ => present(&node.value),
    };
    super::lines::read(&mut element, node.flutter.is_some());
    element
}

/// An app's own button is often a plain view that is disabled, around a text that is not.
fn is_enabled(scene: &Scene, index: usize, role: Role) -> bool {
    let depth = if role.is_control() { 1 } else { 3 };
    scene.tree.lineage(index).take(depth).all(|node| scene.node(node).enabled)
}

fn role(kind: Kind, bar: Option<Kind>) -> Role {
    match kind {
        Kind::Button if bar == Some(Kind::TabBar) => Role::Tab,
        Kind::Button | Kind::Key => Role::Button,
        Kind::Text => Role::Text,
        Kind::Field => Role::Field,
        Kind::SecureField => Role::SecureField,
        Kind::SearchField => Role::SearchField,
        Kind::TextView => Role::TextView,
        Kind::Switch => Role::Switch,
        Kind::Slider => Role::Slider,
        Kind::Stepper => Role::Stepper,
        Kind::Segments => Role::Segments,
        Kind::Wheel => Role::Wheel,
        Kind::Cell => Role::Cell,
        Kind::Link => Role::Link,
        Kind::Icon => Role::Icon,
        Kind::Image => Role::Image,
        Kind::Spinner => Role::Spinner,
        Kind::Progress => Role::Progress,
        Kind::Pages => Role::Pages,
        _ => Role::Other,
    }
}

/// React Native and Flutter spell a checkbox's state out, after its role.
fn switch_state(value: &str) -> Option<&'static str> {
    let is_on = match fold(value).rsplit(", ").next()? {
        "checked" => true,
        "unchecked" => false,
        word => on_or_off(word)?,
    };
    Some(if is_on { "on" } else { "off" })
}

/// An empty field reports its placeholder as its value.
fn field_value(node: &Node, element: &mut Element) -> Option<String> {
    let value = &node.value;
    let masked = || value.chars().all(|c| matches!(c, '•' | '●' | '*' | '\u{f79a}'));
    if value.is_empty() || *value == node.placeholder {
        return None;
    }
    // Older runners do not report placeholders.
    let unreported = node.placeholder.is_empty();
    match node.kind {
        Kind::SecureField if unreported && !masked() => element.placeholder = Some(value.clone()),
        Kind::SecureField => return Some("•".repeat(value.chars().count())),
        Kind::Field | Kind::SearchField if unreported && *value == node.label => {}
        _ => return Some(value.clone()),
    }
    None
}

/// WebKit gives a heading, and the text in it, its level as a value.
fn is_heading_level(scene: &Scene, index: usize) -> bool {
    let node = scene.node(index);
    let inherited = node.parent.is_some_and(|parent| scene.node(parent).value == node.value);
    matches!(node.kind, Kind::Text | Kind::Other | Kind::Link)
        && matches!(node.value.as_bytes(), [b'1'..=b'6'])
        && (scene.places[index].in_web || inherited || node.kind == Kind::Other && node.end > index + 1)
}

fn parts(scene: &Scene, index: usize) -> Vec<Part> {
    let nodes = scene.tree.subtree(index).map(|inner| scene.node(inner));
    let mut parts: Vec<Part> = nodes
        .skip(1)
        .take_while(|node| !matches!(node.kind, Kind::Segments | Kind::Stepper))
        .filter(|node| node.kind == Kind::Button && !node.rect.is_empty())
        .map(|node| Part {
            label: present(&node.label).unwrap_or_else(|| node.id.clone()),
            rect: node.rect,
            selected: node.is_selected(),
            enabled: node.enabled,
        })
        .collect();
    parts.sort_by(|a, b| a.rect.x.total_cmp(&b.rect.x));
    parts.dedup_by_key(|part| part.rect);
    parts
}

/// Named so since iOS 26. Before, only a back button touched the bar's leading edge.
fn is_back_button(scene: &Scene, index: usize) -> bool {
    let node = scene.node(index);
    let is_leading =
        if scene.mirrored { node.rect.right() == scene.bounds.right() } else { node.rect.x == 0.0 };
    node.kind == Kind::Button
        && scene.places[index].bar == Some(Kind::NavigationBar)
        && (node.id == "BackButton" || is_leading)
}

/// The arrow at the end of a row that leads to another page.
pub(super) fn is_chevron(node: &Node) -> bool {
    let named = |name: &str| matches!(name, "chevron" | "chevron.forward" | "chevron.right");
    let shaped = node.kind == Kind::Button && !node.enabled && node.rect.width < node.rect.height;
    matches!(node.kind, Kind::Image | Kind::Button)
        && node.rect.width <= 16.0
        && (named(&node.id) || named(&node.label) || shaped)
}

/// The tick on a list's chosen row.
pub(super) fn is_checkmark(node: &Node) -> bool {
    node.kind == Kind::Image && (node.id == "checkmark" || node.label == "checkmark")
}
