//! An element's attributes under WebDriverAgent's names.

use serde_json::{Value, json};

use crate::geometry::Rect;
use crate::scene::Node;

pub(super) const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";

pub(super) fn uuid(number: u64) -> String {
    format!(
        "{:08X}-{:04X}-{:04X}-0000-000000000000",
        number & 0xffff_ffff,
        number >> 32 & 0xffff,
        number >> 48
    )
}

pub(super) fn type_name(node: &Node) -> String {
    format!("XCUIElementType{}", node.kind)
}

pub(super) fn rect_json(rect: Rect) -> Value {
    let [x, y, width, height] = rect.integral();
    json!({ "x": x, "y": y, "width": width, "height": height })
}

pub(super) fn range(node: &Node) -> Option<(u8, u8)> {
    (node.kind == "Slider").then_some((0, 1))
}

/// None if there is no such attribute. `wdName` and `isEnabled` are aliases of `name` and `enabled`.
pub(super) fn attribute(node: &Node, name: &str) -> Option<Value> {
    let name = name.to_lowercase();
    let name = name.strip_prefix("is").unwrap_or(&name);
    let name = name.strip_prefix("wd").unwrap_or(name);
    if let Some(("rect", part)) = name.split_once('.') {
        return rect_json(node.rect).get(part).cloned();
    }
    Some(match name {
        "type" => type_name(node).into(),
        "name" => node.name().into(),
        "label" => node.label.clone().into(),
        "value" => node.value.clone().into(),
        "placeholdervalue" => node.placeholder.clone().into(),
        "traits" => node.traits.into(),
        "uid" => uuid(node.identity).into(),
        "enabled" => (!node.disabled).into(),
        "visible" => node.visible.into(),
        "accessible" => node.accessible.into(),
        "hittable" => node.hittable.into(),
        "selected" => node.traits.contains("Selected").into(),
        "haskeyboardfocus" => node.has_keyboard.into(),
        "focused" | "accessibilitycontainer" => false.into(),
        "rect" | "frame" => rect_json(node.rect),
        "minvalue" => range(node).map(|(min, _)| min).into(),
        "maxvalue" => range(node).map(|(_, max)| max).into(),
        _ => return None,
    })
}
