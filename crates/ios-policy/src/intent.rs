//! What a session is about to do.

use ios_screen::{Element, Point, Role, Screen, one_line};

/// Characters that press return, with WebDriver's codes for Return and Enter.
pub(crate) const RETURNS: [char; 7] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}', '\u{e006}', '\u{e007}'];

/// An action, resolved against the screen, as the gate judges it.
#[derive(Debug, Clone, Copy)]
pub enum Intent<'a> {
    /// A tap, double tap or long press on an element.
    Press(&'a Element),
    /// The same on whatever lies under a point.
    PressAt(Point),
    /// Typing. Judge it with the keyboard up, since a newline presses the return key.
    Type {
        /// The field that has the focus, if known.
        field: Option<&'a Element>,
        /// What is typed.
        text: &'a str,
    },
    /// The keyboard's return key.
    Return {
        /// The field that has the focus, if known.
        field: Option<&'a Element>,
    },
    /// Setting a switch, slider, wheel, segmented control or field.
    Set {
        /// The control.
        element: &'a Element,
        /// Its new value.
        value: &'a str,
    },
    /// A swipe.
    Swipe {
        /// What is swiped; if `None`, whatever lies under `from`.
        element: Option<&'a Element>,
        /// Where the finger lands.
        from: Point,
        /// Where it lifts.
        to: Point,
    },
    /// Dragging one element onto another.
    Drag {
        /// What is dragged.
        from: &'a Element,
        /// Where it is dropped.
        to: &'a Element,
    },
    /// Opening a link.
    OpenUrl(&'a str),
    /// Launching the app with this bundle id.
    OpenApp(&'a str),
    /// Terminating the app with this bundle id.
    CloseApp(&'a str),
    /// Calling up Siri.
    Siri,
    /// Granting a permission.
    Grant {
        /// The app that gets it.
        bundle_id: &'a str,
        /// The permission, such as `camera`.
        service: &'a str,
    },
    /// Installing an app.
    Install,
    /// Uninstalling the app with this bundle id.
    Uninstall(&'a str),
    /// Erasing the data of the app with this bundle id.
    ResetData(&'a str),
    /// Emptying the keychain of every app.
    ResetKeychain,
    /// Going to the home screen, which is allowed from any app.
    Leave,
    /// Scrolling, paging or pinching.
    Scroll,
    /// Changing volume, orientation, appearance or the clipboard.
    Device,
}

/// Something that can be done to a device, and that knows how the gate should judge it.
pub trait Gesture {
    /// What it does.
    fn intent(&self) -> Intent<'_>;
}

impl Gesture for Intent<'_> {
    fn intent(&self) -> Intent<'_> {
        *self
    }
}

impl<'a> Intent<'a> {
    /// The same intent, on other elements.
    pub fn map(self, other: impl Fn(&'a Element) -> &'a Element) -> Self {
        match self {
            Self::Press(element) => Self::Press(other(element)),
            Self::Type { field, text } => Self::Type { field: field.map(other), text },
            Self::Return { field } => Self::Return { field: field.map(other) },
            Self::Set { element, value } => Self::Set { element: other(element), value },
            Self::Swipe { element, from, to } => Self::Swipe { element: element.map(other), from, to },
            Self::Drag { from, to } => Self::Drag { from: other(from), to: other(to) },
            _ => self,
        }
    }

    /// Whether it acts on the app in front.
    pub(crate) fn is_in_app(&self) -> bool {
        use Intent::*;
        matches!(
            self,
            Press(_)
                | PressAt(_)
                | Type { .. }
                | Return { .. }
                | Set { .. }
                | Swipe { .. }
                | Drag { .. }
                | Scroll
        )
    }

    /// Whether it could send, pay or delete, as scrolling cannot. A field may submit as it fills.
    pub(crate) fn may_commit(&self) -> bool {
        use Intent::*;
        match self {
            Type { text, .. } => !text.is_empty(),
            _ => matches!(
                self,
                Press(_) | PressAt(_) | Return { .. } | Set { .. } | Swipe { .. } | Drag { .. } | OpenUrl(_)
            ),
        }
    }

    /// The app that it names.
    pub(crate) fn named_app(&self) -> Option<&'a str> {
        use Intent::*;
        match *self {
            OpenApp(app) | CloseApp(app) | Uninstall(app) | ResetData(app) | Grant { bundle_id: app, .. } => {
                Some(app)
            }
            _ => None,
        }
    }

    /// The element that it starts on.
    pub(crate) fn target(&self, screen: &'a Screen) -> Option<&'a Element> {
        match *self {
            Self::Press(element) | Self::Set { element, .. } | Self::Drag { from: element, .. } => {
                Some(element)
            }
            Self::PressAt(point) => touched(screen, point).into_iter().next(),
            Self::Type { field, .. } | Self::Return { field } => field,
            Self::Swipe { element, from, .. } => element.or_else(|| screen.element_at(from)),
            _ => None,
        }
    }

    /// A few words for a person. Nothing is cut short, which could leave half a secret that redaction would miss.
    pub(crate) fn describe(&self, screen: &Screen) -> String {
        let name = self.target(screen).map(Element::display_name).filter(|name| !name.is_empty());
        let (target, place) = (name.unwrap_or("an unnamed control"), name.unwrap_or("the focused field"));
        one_line(&match *self {
            Self::Press(_) => format!("tap {target}"),
            Self::PressAt(Point { x, y }) => format!("tap {} at {x:.0},{y:.0}", name.unwrap_or("the screen")),
            Self::Type { text, .. } if !text.contains(RETURNS) => format!("type in {place}"),
            Self::Type { text, .. } => format!("type “{}” and return in {place}", text.trim_end()),
            Self::Return { .. } => format!("press return in {place}"),
            Self::Set { value, .. } => format!("set {target} to {value}"),
            Self::Swipe { from, to, .. } => format!("swipe {} on {target}", direction(from, to)),
            Self::Drag { to, .. } => format!("drag {target} onto {}", to.name()),
            Self::OpenUrl(url) => format!("open {url}"),
            Self::OpenApp(app) => format!("open {app}"),
            Self::CloseApp(app) => format!("close {app}"),
            Self::Siri => "call up Siri".to_owned(),
            Self::Grant { bundle_id, service } => format!("give {bundle_id} access to {service}"),
            Self::Install => "install an app".to_owned(),
            Self::Uninstall(app) => format!("uninstall {app}"),
            Self::ResetData(app) => format!("erase the data of {app}"),
            Self::ResetKeychain => "empty the keychain".to_owned(),
            Self::Leave => "go to the home screen".to_owned(),
            Self::Scroll => "scroll".to_owned(),
            Self::Device => "change a device setting".to_owned(),
        })
    }
}

/// What a finger at this point may press, the likeliest first. Controls respond some way outside their frames.
pub(crate) fn touched(screen: &Screen, point: Point) -> Vec<&Element> {
    /// Half of the smallest target that Apple recommends, in points.
    const REACH: f64 = 22.0;
    let under = screen.element_at(point);
    let distance = |Element { rect, .. }: &Element| {
        let across = (rect.x - point.x).max(point.x - rect.right()).max(0.0);
        across.hypot((rect.y - point.y).max(point.y - rect.bottom()).max(0.0))
    };
    let may_take_it = |near: &Element| match under {
        None => true,
        Some(under) if under.role == Role::Cell => {
            near.role == Role::Button && under.rect.contains(near.rect.centre())
        }
        Some(under) => !under.role.is_control() && near != under,
    };
    let mut near: Vec<_> = screen.visible().filter(|e| distance(e) <= REACH && may_take_it(e)).collect();
    near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    under.into_iter().chain(near).collect()
}

fn direction(from: Point, to: Point) -> &'static str {
    match ((to.x - from.x).abs() > (to.y - from.y).abs(), to.x < from.x, to.y < from.y) {
        (true, true, _) => "left",
        (true, false, _) => "right",
        (false, _, true) => "up",
        (false, _, false) => "down",
    }
}
