//! Builds screens as WebDriverAgent reports them.

use ios_policy::{Gate, Halt, Hardware, Intent, Question, Settings, Signs, Verdict};
use ios_screen::{Element, Screen, Tree};

pub const APP: &str = "com.example.app";

#[derive(Clone, Default)]
pub struct Page {
    app: Option<String>,
    bar: String,
    rows: Vec<String>,
    over: String,
}

fn attribute(name: &str, value: &str) -> String {
    let value =
        value.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('\n', "&#10;");
    if value.is_empty() { value } else { format!(" {name}=\"{value}\"") }
}

pub fn node(kind: &str, [x, y, width, height]: [usize; 4], texts: &[(&str, &str)], inside: &str) -> String {
    let texts: String = texts.iter().map(|(name, value)| attribute(name, value)).collect();
    let kind = format!("XCUIElementType{kind}");
    format!(
        r#"<{kind} type="{kind}"{texts} enabled="true" x="{x}" y="{y}" width="{width}" height="{height}">{inside}</{kind}>"#
    )
}

pub fn named(kind: &str, rect: [usize; 4], label: &str) -> String {
    node(kind, rect, &[("name", label), ("label", label)], "")
}

impl Page {
    pub fn app(self, bundle_id: &str) -> Self {
        Self { app: Some(bundle_id.into()), ..self }
    }

    pub fn title(self, title: &str) -> Self {
        let text = named("StaticText", [120, 73, 162, 21], title);
        Self { bar: node("NavigationBar", [0, 62, 402, 54], &[("name", title)], &text), ..self }
    }

    pub fn raw(mut self, xml: String) -> Self {
        self.rows.push(xml);
        self
    }

    pub fn row(self, kind: &str, label: &str) -> Self {
        self.control(kind, label, "", "")
    }

    pub fn control(self, kind: &str, label: &str, id: &str, value: &str) -> Self {
        let top = 116 + 52 * self.rows.len();
        let rect = [20, top, 362, 52];
        let texts = [("name", if id.is_empty() { label } else { id }), ("label", label), ("value", value)];
        let chevron = node("Image", [355, top + 20, 7, 12], &[("name", "chevron.forward")], "");
        self.raw(match kind {
            "button" => node("Button", rect, &texts, ""),
            "link" => node("Cell", rect, &[], &node("Button", rect, &texts, &chevron)),
            "cell" => node("Cell", rect, &texts, ""),
            "drawn" => node("Other", [170, top + 6, 60, 40], &texts, ""),
            "text" => node("StaticText", [36, top + 16, 220, 20], &texts, ""),
            "field" => node("TextField", rect, &texts, ""),
            "switch" => node("Switch", rect, &[texts[0], texts[1], ("value", "1")], ""),
            "tab" => node("TabBar", [0, 790, 402, 84], &[], &node("Button", [0, 790, 100, 50], &texts, "")),
            other => node(other, rect, &texts, ""),
        })
    }

    pub fn alert(self, text: &str, buttons: &[&str]) -> Self {
        self.dialog("Alert", text, buttons)
    }

    pub fn dialog(self, kind: &str, text: &str, buttons: &[&str]) -> Self {
        let mut inside = named("StaticText", [57, 350, 288, 44], text);
        inside
            .extend(buttons.iter().enumerate().map(|(n, b)| named("Button", [57, 410 + 56 * n, 288, 48], b)));
        let rect = [41, 330, 320, 90 + 56 * buttons.len()];
        Self { over: node(kind, rect, &[("name", text), ("label", text)], &inside), ..self }
    }

    pub fn keyboard(self, return_label: &str, return_id: &str) -> Self {
        let keys = named("Key", [4, 590, 39, 50], "q")
            + &node("Button", [301, 743, 99, 54], &[("name", return_id), ("label", return_label)], "");
        Self { over: node("Keyboard", [0, 583, 402, 291], &[], &keys), ..self }
    }

    pub fn screen(&self) -> Screen {
        let whole = [0, 0, 402, 874];
        let window = node("Window", whole, &[], &format!("{}{}{}", self.bar, self.rows.concat(), self.over));
        let texts =
            [("name", "Example"), ("label", "Example"), ("bundleId", self.app.as_deref().unwrap_or(APP))];
        Screen::new(Tree::parse(&node("Application", whole, &texts, &window)).unwrap())
    }
}

pub fn page() -> Page {
    Page::default()
}

#[track_caller]
pub fn element<'a>(screen: &'a Screen, name: &str) -> &'a Element {
    let found =
        screen.elements().iter().rfind(|e| e.name() == ios_screen::one_line(name) || e.name() == name);
    found.unwrap_or_else(|| panic!("no {name} in {:#?}", screen.elements()))
}

pub fn gate(hardware: Hardware) -> Gate {
    Gate::new(Settings::default(), hardware)
}

pub fn running() -> Halt {
    Halt::new(&Settings::default())
}

#[track_caller]
pub fn question(gate: &Gate, intent: Intent, screen: &Screen) -> Option<Question> {
    match gate.authorise(&intent, screen, &running(), Signs::default()) {
        Verdict::Go(_) => None,
        Verdict::Ask(question) => Some(question),
        Verdict::Refuse(refusal) => panic!("refused: {refusal}"),
    }
}

/// Whether it is asked about on a simulator, under the default settings.
#[track_caller]
pub fn asks(intent: Intent, screen: &Screen) -> bool {
    question(&gate(Hardware::Simulator), intent, screen).is_some()
}
