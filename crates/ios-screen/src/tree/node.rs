//! One node of the tree.

use crate::Rect;

pub(super) const TYPE_PREFIX: &str = "XCUIElementType";

/// UIKit reports "nowhere" as infinity or as the largest integer.
const FARTHEST: f64 = 1e7;

/// The element types that perception tells apart.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Any,
    Application,
    Window,
    Alert,
    Sheet,
    Popover,
    Keyboard,
    Key,
    StatusBar,
    NavigationBar,
    TabBar,
    Toolbar,
    /// A table or a collection view.
    List,
    ScrollView,
    WebView,
    Map,
    Cell,
    Button,
    Link,
    Icon,
    Image,
    Text,
    Field,
    SecureField,
    SearchField,
    TextView,
    Switch,
    Slider,
    Stepper,
    Segments,
    Picker,
    Wheel,
    Pages,
    Spinner,
    Progress,
    #[default]
    Other,
}

impl Kind {
    fn named(name: &str) -> Self {
        match name.strip_prefix(TYPE_PREFIX).unwrap_or(name) {
            "Any" => Self::Any,
            "Application" => Self::Application,
            "Window" => Self::Window,
            "Alert" | "Dialog" => Self::Alert,
            "Sheet" => Self::Sheet,
            "Popover" | "Menu" => Self::Popover,
            "Keyboard" => Self::Keyboard,
            "Key" => Self::Key,
            "StatusBar" => Self::StatusBar,
            "NavigationBar" => Self::NavigationBar,
            "TabBar" => Self::TabBar,
            "Toolbar" => Self::Toolbar,
            "Table" | "CollectionView" => Self::List,
            "ScrollView" => Self::ScrollView,
            "WebView" => Self::WebView,
            "Map" => Self::Map,
            "Cell" => Self::Cell,
            "Button" | "MenuItem" | "MenuButton" | "PopUpButton" | "RadioButton" | "Tab" | "ColorWell" => {
                Self::Button
            }
            "Link" => Self::Link,
            "Icon" => Self::Icon,
            "Image" => Self::Image,
            "StaticText" => Self::Text,
            "TextField" => Self::Field,
            "SecureTextField" => Self::SecureField,
            "SearchField" => Self::SearchField,
            "TextView" => Self::TextView,
            "Switch" | "Toggle" | "CheckBox" => Self::Switch,
            "Slider" => Self::Slider,
            "Stepper" => Self::Stepper,
            "SegmentedControl" => Self::Segments,
            "Picker" | "DatePicker" => Self::Picker,
            "PickerWheel" => Self::Wheel,
            "PageIndicator" => Self::Pages,
            "ActivityIndicator" => Self::Spinner,
            "ProgressIndicator" => Self::Progress,
            _ => Self::Other,
        }
    }

    pub(crate) fn is_bar(self) -> bool {
        matches!(self, Self::NavigationBar | Self::TabBar | Self::Toolbar)
    }

    pub(crate) fn is_dialog(self) -> bool {
        matches!(self, Self::Alert | Self::Sheet)
    }

    /// Whether it is worth listing even with nothing to say.
    pub(crate) fn is_control(self) -> bool {
        use Kind::*;
        self.takes_text()
            || matches!(self, Button | Key | Link | Icon | Switch | Slider | Stepper | Segments | Wheel)
    }

    pub(crate) fn takes_text(self) -> bool {
        matches!(self, Self::Field | Self::SecureField | Self::SearchField | Self::TextView)
    }
}

/// What a node is in a view that Flutter draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flutter {
    Widget,
    /// A picture that is big enough to be a button, as many with no name are.
    Icon,
    /// The backdrop of a dialog, a menu or a sheet.
    Barrier,
    /// A nameless view that fills the screen and holds nothing. It may lie over what comes after it.
    Veil,
}

/// A node's attributes. An absent text is empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Node {
    pub kind: Kind,
    pub label: String,
    /// The accessibility identifier, unless it only repeats the label.
    pub id: String,
    pub value: String,
    pub placeholder: String,
    pub rect: Rect,
    pub enabled: bool,
    pub selected: bool,
    pub adjustable: bool,
    /// Whether it draws under a finger, as a signature pad does.
    pub is_canvas: bool,
    pub visible: Option<bool>,
    pub is_header: bool,
    /// Whether its traits are given and make it no toggle, so that a value of 1 is only a count.
    pub has_plain_traits: bool,
    pub flutter: Option<Flutter>,
    pub parent: Option<usize>,
    /// One past the last node of its subtree.
    pub end: usize,
}

impl Node {
    /// Whether it is a control or carries text, as opposed to a wrapper or a picture.
    pub(crate) fn speaks(&self) -> bool {
        let said = |text: &str| !text.trim().is_empty();
        match self.kind {
            Kind::Text => said(&self.label) || said(&self.value) || said(&self.id),
            Kind::Other | Kind::Cell | Kind::Map | Kind::Picker => said(&self.label),
            Kind::Spinner => self.value != "0",
            Kind::Progress | Kind::Pages => true,
            kind => kind.is_control(),
        }
    }

    /// A selected button also has the value 1, which is all that older runners say of it.
    pub(crate) fn is_selected(&self) -> bool {
        self.selected || (self.kind == Kind::Button && self.value == "1" && !self.has_plain_traits)
    }

    pub(crate) fn scrolls(&self) -> bool {
        let sized = self.rect.width > 0.0 || self.rect.height > 0.0;
        sized && matches!(self.kind, Kind::List | Kind::ScrollView | Kind::WebView)
    }

    /// Whether it is a slider that the app draws itself. Page dots and ratings are adjustable too, but short.
    pub(crate) fn is_scrubber(&self) -> bool {
        self.kind == Kind::Other && self.adjustable && self.rect.width >= (self.rect.height * 4.0).max(160.0)
    }

    /// Whether it is the backdrop that closes a popover when tapped.
    pub(crate) fn dismisses_popover(&self) -> bool {
        self.id == "PopoverDismissRegion"
    }

    /// Whether it lies behind a popover, a menu or a dialog, to close that when tapped.
    pub(crate) fn is_backdrop(&self) -> bool {
        self.dismisses_popover() || self.flutter == Some(Flutter::Barrier)
    }

    pub(super) fn set(&mut self, key: &str, value: &str) {
        let flag = || value == "1" || value.eq_ignore_ascii_case("true");
        let number = || value.parse().unwrap_or(f64::NAN);
        match key {
            "type" => self.kind = Kind::named(value),
            "label" => value.clone_into(&mut self.label),
            "name" => value.clone_into(&mut self.id),
            "value" => value.clone_into(&mut self.value),
            "placeholderValue" => value.clone_into(&mut self.placeholder),
            "enabled" | "isEnabled" => self.enabled = flag(),
            "visible" | "isVisible" => self.visible = Some(flag()),
            "traits" => {
                self.adjustable = value.contains("Adjustable");
                self.is_canvas = value.contains("AllowsDirectInteraction");
                self.selected = value.contains("Selected");
                self.has_plain_traits = !value.is_empty() && !value.contains("Toggle");
                self.is_header = value.contains("Header");
            }
            "x" => self.rect.x = number(),
            "y" => self.rect.y = number(),
            "width" => self.rect.width = number(),
            "height" => self.rect.height = number(),
            _ => {}
        }
    }

    pub(super) fn finish(&mut self, end: usize) {
        self.end = end;
        if self.id == self.label {
            self.id.clear();
        }
        let Rect { x, y, width, height } = self.rect;
        if !([x, y, width, height].iter().all(|n| n.abs() < FARTHEST) && width >= 0.0 && height >= 0.0) {
            self.rect = Rect::default();
        }
    }
}
