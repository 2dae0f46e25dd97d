//! Builds page sources in the shapes that UIKit reports.

use ios_screen::{Answer, Check, Element, Point, Query, Reach, Screen, Target, Tree, View, digest};

pub const FULL: [i32; 4] = [0, 0, 402, 874];
pub const LIST_TOP: i32 = 116;
pub const ROW: i32 = 52;

#[derive(Debug, Clone)]
pub struct Node {
    kind: &'static str,
    frame: [i32; 4],
    attributes: Vec<(&'static str, String)>,
    visible: bool,
    children: Vec<Node>,
}

pub fn node(kind: &'static str, frame: [i32; 4]) -> Node {
    Node { kind, frame, attributes: Vec::new(), visible: true, children: Vec::new() }
}

impl Node {
    pub fn set(mut self, key: &'static str, value: &str) -> Self {
        self.attributes.push((key, value.to_owned()));
        self
    }

    pub fn label(self, label: &str) -> Self {
        self.set("label", label)
    }

    pub fn id(self, id: &str) -> Self {
        self.set("name", id)
    }

    pub fn value(self, value: &str) -> Self {
        self.set("value", value)
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }

    /// Marks it and all in it as the device does what is covered.
    pub fn hidden(self) -> Self {
        Self { visible: false, children: self.children.into_iter().map(Self::hidden).collect(), ..self }
    }

    /// Marks it alone, as the device does a covered view whose contents keep their flags.
    pub fn disowned(self) -> Self {
        Self { visible: false, ..self }
    }

    pub fn moved(self, dx: i32, dy: i32) -> Self {
        let [x, y, width, height] = self.frame;
        let children = self.children.into_iter().map(|child| child.moved(dx, dy)).collect();
        Self { frame: [x + dx, y + dy, width, height], children, ..self }
    }

    pub fn xml(&self, with_visibility: bool) -> String {
        let (kind, [x, y, width, height]) = (self.kind, self.frame);
        let mut xml = format!(r#"<XCUIElementType{kind} x="{x}" y="{y}" width="{width}" height="{height}""#);
        let visible = with_visibility.then(|| ("visible", self.visible.to_string()));
        for (key, value) in self.attributes.iter().chain(&visible) {
            let value = quick_xml::escape::escape(value).replace('\n', "&#10;");
            xml += &format!(r#" {key}="{value}""#);
        }
        let children: String = self.children.iter().map(|child| child.xml(with_visibility)).collect();
        format!("{xml}>{children}</XCUIElementType{kind}>")
    }

    pub fn lean(&self) -> Screen {
        Screen::new(Tree::parse(&self.xml(false)).unwrap())
    }

    pub fn flagged(&self) -> Screen {
        Screen::new(Tree::parse(&self.xml(true)).unwrap())
    }
}

pub fn text(label: &str, frame: [i32; 4]) -> Node {
    node("StaticText", frame).label(label).value(label)
}

pub fn button(label: &str, frame: [i32; 4]) -> Node {
    node("Button", frame).label(label)
}

pub fn view(children: impl IntoIterator<Item = Node>) -> Node {
    node("Other", FULL).with(children)
}

pub fn windows(windows: impl IntoIterator<Item = Node>) -> Node {
    node("Application", FULL).label("Example").set("bundleId", "com.example").with(windows)
}

pub fn window(children: impl IntoIterator<Item = Node>) -> Node {
    node("Window", FULL).with(children)
}

/// An app whose views are siblings inside one wrapper.
pub fn app(children: impl IntoIterator<Item = Node>) -> Node {
    windows([window([view(children)])])
}

pub fn bar(title: &str) -> Node {
    node("NavigationBar", [0, 62, 402, 54]).id(title).with([text(title, [120, 73, 162, 21])])
}

/// A cell whose top is at zero, for [`page`] to lay out.
pub fn cell(children: impl IntoIterator<Item = Node>) -> Node {
    node("Cell", [0, 0, 402, ROW]).with([node("Other", [0, 0, 402, ROW]).with(children)])
}

pub fn caption(label: &str) -> Node {
    text(label, [20, 16, 200, 20])
}

/// A row that leads to another page.
pub fn link(label: &str) -> Node {
    link_with(button(label, [0, 0, 402, ROW]), label)
}

pub fn link_with(button: Node, label: &str) -> Node {
    cell([button.with([caption(label), node("Image", [380, 20, 7, 12]).id("chevron.forward")])])
}

pub fn links<'a>(labels: impl IntoIterator<Item = &'a str>) -> Vec<Node> {
    labels.into_iter().map(link).collect()
}

pub fn numbered(count: usize) -> Vec<Node> {
    (0..count).map(|index| link(&format!("Row {index}"))).collect()
}

pub fn switch(label: &str, state: &str) -> Node {
    let knob = node("Switch", [325, 12, 63, 28]).value(state);
    cell([node("Switch", [20, 12, 366, 28]).label(label).value(state).with([caption(label), knob])])
}

pub fn field(label: &str, value: &str) -> Node {
    let shown = if value.is_empty() { label } else { value };
    cell([node("TextField", [20, 4, 362, 44]).value(shown).set("placeholderValue", label)])
}

pub fn scrolled_page(title: &str, rows: impl IntoIterator<Item = Node>, offset: i32) -> Node {
    let rows = rows.into_iter().zip(0..).map(|(row, index)| row.moved(0, LIST_TOP - offset + ROW * index));
    view([bar(title), node("CollectionView", FULL).with(rows)])
}

pub fn page(title: &str, rows: impl IntoIterator<Item = Node>) -> Node {
    scrolled_page(title, rows, 0)
}

pub fn list(title: &str, rows: impl IntoIterator<Item = Node>) -> Screen {
    app([page(title, rows)]).lean()
}

/// A list whose bar has a back button.
pub fn pushed(back: &str, title: &str, rows: impl IntoIterator<Item = Node>) -> Screen {
    let mut page = page(title, rows);
    page.children[0].children.push(button(back, [16, 62, 44, 44]).id("BackButton"));
    app([page]).lean()
}

pub fn alert(message: &str, buttons: &[&str]) -> Node {
    let buttons =
        buttons.iter().zip(0..).map(|(label, index)| button(label, [57, 410 + 56 * index, 288, 48]));
    node("Alert", [41, 330, 320, 210]).label(message).with([text(message, [57, 350, 288, 44])]).with(buttons)
}

pub fn keyboard(return_key: Node) -> Node {
    let keys = ["q", "w", "e"]
        .into_iter()
        .zip(0..)
        .map(|(key, at)| node("Key", [4 + 39 * at, 590, 39, 50]).label(key));
    window([node("Keyboard", [0, 583, 402, 291]).with(keys).with([return_key])])
}

pub fn shown(screen: &Screen) -> String {
    digest(screen, &View::default(), &str::to_owned)
}

/// The digest's lines after the header, without their refs.
pub fn body(screen: &Screen) -> Vec<String> {
    let strip = |line: &str| match line.split_once(' ') {
        Some((first, rest)) if first.parse::<ios_screen::Ref>().is_ok() => rest.to_owned(),
        _ => line.to_owned(),
    };
    shown(screen).lines().skip(1).map(strip).collect()
}

#[track_caller]
pub fn named<'a>(screen: &'a Screen, name: &str) -> &'a Element {
    let found = screen.elements().iter().find(|element| element.name() == name);
    found.unwrap_or_else(|| panic!("no {name} in\n{}", shown(screen)))
}

#[track_caller]
pub fn touch(element: &Element) -> Point {
    match element.reach {
        Reach::Touch(point) => point,
        ref other => panic!("{} is {other:?}", element.name()),
    }
}

/// Whether the text shows, if checks of both its presence and its absence can tell.
#[track_caller]
pub fn shows(screen: &Screen, text: &str) -> Option<bool> {
    let answers = [Check::Present, Check::Absent]
        .map(|check| Query { target: &Target::text(text), check: &check }.ask(screen));
    match answers {
        [Answer::Holds(_), Answer::Fails(_)] => Some(true),
        [Answer::Fails(_), Answer::Holds(_)] => Some(false),
        [Answer::CannotTell(_) | Answer::Fails(_), Answer::CannotTell(_)] => None,
        other => panic!("{other:?}"),
    }
}
