//! `/source`, as XML and as JSON.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};

use super::attributes::{range, rect_json};
use super::call::{Call, spend};
use super::reply::{Code, Failure, Reply, failed_snapshot};
use crate::scene::{Node, Scene};
use crate::{Broken, Fault};

/// What a question to an app that is being suspended waits.
const SUSPENDED_FETCH: Duration = Duration::from_secs(60);

struct Writer<'a> {
    scene: &'a Scene,
    excluded: Vec<&'a str>,
    with_hittable: bool,
    with_range: bool,
}

pub(super) async fn read(call: Call) -> Reply {
    let format = call.parameter("format").unwrap_or_else(|| "xml".into()).to_lowercase();
    if !["xml", "json", "description"].contains(&format.as_str()) {
        let message = format!(
            "Unknown source format '{format}'. Only (xml, json, description) source formats are supported."
        );
        return Err(Code::InvalidArgument.because(message));
    }
    let mut excluded = call.parameter("excluded_attributes").unwrap_or_default();
    if format == "xml" {
        excluded.make_ascii_lowercase();
        call.cool_off().await;
    }
    let scene = served_scene(&call).await?;
    let broken = broken_root(&call, &scene)?;
    let root = broken.as_ref().unwrap_or(&scene.root);
    let writer = Writer::new(&call, &scene, &excluded);
    let (source, fetches) = match format.as_str() {
        "xml" => (writer.document(root, call.parameter("scope")).into(), u32::from(writer.has("accessible"))),
        "json" => (
            writer.json(root),
            1 + u32::from(writer.has("accessible") || writer.has("nativeAccessibilityElement")),
        ),
        _ => (description(root, 0).into(), 2),
    };
    let costs = call.costs();
    let per_node =
        costs.attribute_per_node * fetches + costs.visibility_per_node * u32::from(writer.has("visible"));
    let is_suspending =
        call.phone.look(|device| device.lingering()).is_some_and(|left| left.bundle == scene.bundle);
    if is_suspending && !per_node.is_zero() {
        spend(SUSPENDED_FETCH).await;
    }
    spend(per_node * scene.extent.nodes).await;
    Ok(source)
}

/// The present scene, unless a fault has something else in store.
async fn served_scene(call: &Call) -> Result<Arc<Scene>, Failure> {
    let scene = call.snapshot().await?;
    if call.phone.look(|device| device.faults.fatal_tree.as_ref() == Some(&scene.bundle)) {
        call.phone.inject(Fault::KillRunner);
    }
    Ok(call.phone.look(|device| use_up(&mut device.faults.stale_tree)).unwrap_or(scene))
}

fn use_up<T: Clone>(fault: &mut Option<(T, usize)>) -> Option<T> {
    let (what, reads) = fault.as_mut()?;
    *reads = reads.checked_sub(1)?;
    Some(what.clone())
}

fn broken_root(call: &Call, scene: &Scene) -> Result<Option<Node>, Failure> {
    let Some(how) = call.phone.look(|device| use_up(&mut device.faults.broken)) else { return Ok(None) };
    let mut root = scene.root.clone();
    match how {
        Broken::Error => return Err(failed_snapshot("kAXErrorServerNotFound")),
        Broken::NoWindow => root.children.clear(),
        Broken::Untyped => root.each_mut(&|node| {
            *node = Node::new("Any", node.rect).with(std::mem::take(&mut node.children));
        }),
    }
    Ok(Some(root))
}

impl<'a> Writer<'a> {
    fn new(call: &Call, scene: &'a Scene, excluded: &'a str) -> Self {
        let settings = &call.state().settings;
        Self {
            scene,
            excluded: excluded.split(',').collect(),
            with_hittable: settings.is_on("includeHittableInPageSource"),
            with_range: settings.is_on("includeMinMaxValueInPageSource"),
        }
    }

    fn has(&self, attribute: &str) -> bool {
        !self.excluded.contains(&attribute)
    }

    fn document(&self, root: &Node, scope: Option<String>) -> String {
        let mut tree = String::new();
        self.xml(&mut tree, root, 0, 0);
        let tree = scope.map(|scope| format!("<{scope}>\n{tree}</{scope}>\n")).unwrap_or(tree);
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{tree}")
    }

    fn xml(&self, out: &mut String, node: &Node, depth: usize, index: usize) {
        let indent = "  ".repeat(depth);
        out.extend([&indent, "<XCUIElementType", node.kind]);
        self.xml_attributes(out, node, index);
        if node.kind == "Application" {
            _ = write!(out, " processId=\"{}\" bundleId=\"{}\"", self.scene.pid, escaped(&self.scene.bundle));
        }
        let children = &node.children;
        if children.is_empty() {
            return out.push_str("/>\n");
        }
        out.push_str(">\n");
        for (index, child) in children.iter().enumerate() {
            self.xml(out, child, depth + 1, index);
        }
        out.extend([&indent, "</XCUIElementType", node.kind, ">\n"]);
    }

    fn xml_attributes(&self, out: &mut String, node: &Node, index: usize) {
        let mut put = |name: &str, value: &dyn std::fmt::Display| {
            if !self.excluded.iter().any(|excluded| excluded.eq_ignore_ascii_case(name)) {
                _ = write!(out, " {name}=\"{value}\"");
            }
        };
        put("type", &format_args!("XCUIElementType{}", node.kind));
        for (name, text) in
            [("value", cut_value(node)), ("name", node.name()), ("label", node.label.as_deref())]
        {
            text.inspect(|text| put(name, &escaped(text)));
        }
        put("enabled", &!node.disabled);
        put("visible", &node.visible);
        put("accessible", &node.accessible);
        for (name, number) in ["x", "y", "width", "height"].into_iter().zip(node.rect.integral()) {
            put(name, &number);
        }
        put("index", &index);
        if self.with_hittable {
            put("hittable", &node.hittable);
        }
        node.placeholder.as_ref().inspect(|text| put("placeholderValue", &escaped(text)));
        put("traits", &node.traits);
        if let Some((min, max)) = range(node).filter(|_| self.with_range) {
            put("minValue", &min);
            put("maxValue", &max);
        }
    }

    fn json(&self, node: &Node) -> Value {
        let flag = |on: bool| Some(Value::from(if on { "1" } else { "0" }));
        let frame = Some(Value::from(frame(node)));
        let always = [
            ("type", node.kind.into()),
            ("rawIdentifier", node.id.as_deref().into()),
            ("name", node.name().into()),
            ("label", node.label.as_deref().into()),
            ("value", cut_value(node).into()),
            ("rect", rect_json(node.rect)),
            ("customActions", Value::Null),
        ];
        let (min, max) = range(node).map(|(min, max)| (min.into(), max.into())).unzip();
        let optional = [
            ("isEnabled", "enabled", flag(!node.disabled)),
            ("isVisible", "visible", flag(node.visible)),
            ("isAccessible", "accessible", flag(node.accessible)),
            ("isNativeAccessibilityElement", "nativeAccessibilityElement", flag(node.accessible)),
            ("isFocused", "focused", flag(false)),
            ("frame", "frame", frame.clone()),
            ("nativeFrame", "nativeFrame", frame),
            ("traits", "traits", Some(node.traits.into())),
            ("placeholderValue", "placeholderValue", node.placeholder.as_deref().map(Into::into)),
            ("minValue", "minValue", min),
            ("maxValue", "maxValue", max),
        ];
        let optional = optional
            .into_iter()
            .filter_map(|(key, name, value)| Some((key, value.filter(|_| self.has(name))?)));
        let mut object: Map<_, _> =
            always.into_iter().chain(optional).map(|(key, value)| (key.into(), value)).collect();
        let children = &node.children;
        if !children.is_empty() {
            object.insert("children".into(), children.iter().map(|child| self.json(child)).collect());
        }
        object.into()
    }
}

/// A snapshot holds 512 bytes of a value, with no mark. Only an element's own routes give the rest.
fn cut_value(node: &Node) -> Option<&str> {
    node.value.as_deref().map(|value| &value[..value.floor_char_boundary(512)])
}

fn description(node: &Node, depth: usize) -> String {
    let label = node.label.as_ref().map(|label| format!(", label: '{label}'")).unwrap_or_default();
    let line = format!("{}{}, {}{label}\n", "  ".repeat(depth), node.kind, frame(node));
    node.children.iter().fold(line, |text, child| text + &description(child, depth + 1))
}

fn frame(node: &Node) -> String {
    let [x, y, width, height] = node.rect.integral();
    format!("{{{{{x}, {y}}}, {{{width}, {height}}}}}")
}

/// As libxml2 writes an attribute, once WebDriverAgent has dropped what XML cannot hold.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\t' | '\n' | '\r' => _ = write!(out, "&#{};", u32::from(letter)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => {}
            _ => out.push(letter),
        }
    }
    out
}
