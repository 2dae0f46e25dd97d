//! Everything that changes the device. Each gesture is made together with the intent that the gate judges it by.

use std::time::Duration;

use ios_device::driver::{HardwareButton, Input, LaunchOptions, RemoteElement, Stroke};
use ios_policy::Intent;
use ios_screen::{Element, Point, Reach, Rect, Role, Screen};

use crate::api::{DeviceAction, Fault, TapStyle};

/// Long enough for a control to see a press, as XCTest's own taps are.
const TAP: Duration = Duration::from_millis(40);
/// A person's pace. XCTest's own double tap is so quick that React Native counts one press.
const BETWEEN_TAPS: Duration = Duration::from_millis(120);
const SCROLL: Duration = Duration::from_millis(150);
/// A pause before the lift does not stop a fling; a slow move does.
const SLOW_TAIL: Duration = Duration::from_millis(100);
const TAIL_POINTS: f64 = 6.0;
/// Long enough for a row or an icon to lift.
const PICK_UP: Duration = Duration::from_millis(700);
const SLIDE: Duration = Duration::from_millis(250);
const PINCH: Duration = Duration::from_millis(400);
/// A finger that moves less than this presses what it is on.
const LEAST_TRAVEL: f64 = 15.0;

#[derive(Clone)]
pub struct Gesture<'a> {
    pub(super) intent: Intent<'a>,
    pub(super) means: Means<'a>,
    /// Whether it only readies the action, so that what the caller says of the action is not said of it.
    pub(super) is_preparation: bool,
}

/// How a gesture reaches the device.
#[derive(Clone)]
pub(super) enum Means<'a> {
    Fingers(Vec<Stroke>),
    Driver(Input<'a>),
    HostTool(&'a DeviceAction),
}

impl ios_policy::Gesture for Gesture<'_> {
    fn intent(&self) -> Intent<'_> {
        self.intent
    }
}

impl<'a> Gesture<'a> {
    pub fn press(element: &'a Element, style: TapStyle) -> Result<Self, Fault> {
        let means = match (&element.reach, style) {
            (Reach::ByName, TapStyle::Single) => Means::Driver(Input::AlertButton(&element.label)),
            _ => touch(touch_point(element)?, style),
        };
        Ok(Self::new(Intent::Press(element), means))
    }

    pub fn press_at(point: Point, style: TapStyle) -> Self {
        Self::new(Intent::PressAt(point), touch(point, style))
    }

    /// The same, except that a web page gets XCTest's own double tap, which is the one that WebKit counts.
    pub fn suited_to(self, screen: &Screen) -> Self {
        match &self.means {
            Means::Fingers(fingers) if self.presses_twice() && screen.is_web_at(fingers[0].start()) => {
                Self { means: Means::Driver(Input::DoubleTap(fingers[0].start())), ..self }
            }
            _ => self,
        }
    }

    /// A tap that gives a field the keyboard, at a point inside it.
    pub fn focus(field: &'a Element, point: Point) -> Self {
        Self::new(Intent::Press(field), touch(point, TapStyle::Single)).preparing()
    }

    /// Keys for the focused field. A lone newline is the return key.
    pub fn keys(field: Option<&'a Element>, text: &'a str, per_second: u32) -> Self {
        let intent = if text == "\n" { Intent::Return { field } } else { Intent::Type { field, text } };
        Self::new(intent, Means::Driver(Input::Keys { text, per_second }))
    }

    pub fn clear(field: Option<&'a Element>, handle: &'a RemoteElement) -> Self {
        Self::new(Intent::Type { field, text: "" }, Means::Driver(Input::Clear(handle))).preparing()
    }

    /// A tap on part of a control, towards a value.
    pub fn set_by_tap(element: &'a Element, value: &'a str, point: Point) -> Self {
        Self::new(Intent::Set { element, value }, touch(point, TapStyle::Single))
    }

    /// Has XCTest move a slider or a wheel to `position`, towards a value.
    pub fn set_directly(
        element: &'a Element,
        value: &'a str,
        handle: &'a RemoteElement,
        position: &'a str,
    ) -> Self {
        Self::new(Intent::Set { element, value }, Means::Driver(Input::Adjust(handle, position)))
    }

    /// Drags the thumb of a slider that the app draws itself, towards a value.
    pub fn set_by_drag(element: &'a Element, value: &'a str, from: Point, to: Point) -> Self {
        // What only looks like a slider may be a row, which a swipe can delete.
        let intent = match element.role {
            Role::Slider => Intent::Set { element, value },
            _ => Intent::Swipe { element: Some(element), from, to },
        };
        let mut stroke = Stroke::at(from);
        // A short way would count as a tap, so it first goes further, away from the nearer end.
        if distance(from, to) < LEAST_TRAVEL {
            let detour = (2.0 * LEAST_TRAVEL).copysign(element.rect.centre().x - from.x);
            stroke = stroke.glide(Point::new(from.x + detour, from.y), SLOW_TAIL);
        }
        Self::new(intent, Means::Fingers(vec![stroke.glide(to, SLIDE).hold(SLOW_TAIL)]))
    }

    /// A stroke that ends slowly, so that the content stops where the finger does.
    pub fn scroll(from: Point, to: Point, is_on_carousel: bool) -> Self {
        let share = TAIL_POINTS / distance(from, to);
        let tail = Point::new(to.x - (to.x - from.x) * share, to.y - (to.y - from.y) * share);
        // Sideways, the same stroke on a row of a list is a swipe that can delete it.
        let intent = if from.y == to.y && !is_on_carousel {
            Intent::Swipe { element: None, from, to }
        } else {
            Intent::Scroll
        };
        Self::new(intent, Means::Fingers(vec![Stroke::at(from).glide(tail, SCROLL).glide(to, SLOW_TAIL)]))
            .preparing()
    }

    pub fn swipe(element: Option<&'a Element>, from: Point, to: Point, duration: Duration) -> Self {
        Self::moving(Intent::Swipe { element, from, to }, from, to, Stroke::at(from).glide(to, duration))
    }

    /// Carries what is at `start` to `end`, after a hold that picks it up if it `lifts`. Each has the element there, if any.
    pub fn drag(
        (from, start): (Option<&'a Element>, Point),
        (onto, end): (Option<&'a Element>, Point),
        lifts: bool,
        duration: Duration,
    ) -> Self {
        let intent = match from.zip(onto) {
            Some((from, to)) if from != to => Intent::Drag { from, to },
            _ => Intent::Swipe { element: from, from: start, to: end },
        };
        let stroke = if lifts { Stroke::at(start).hold(PICK_UP) } else { Stroke::at(start) };
        Self::moving(intent, start, end, stroke.glide(end, duration).hold(SLOW_TAIL))
    }

    /// Two fingers either side of a point, going from one distance from it to another.
    pub fn pinch(centre: Point, from_radius: f64, to_radius: f64) -> Self {
        let finger = |side: f64| {
            let at = |radius: f64| Point::new(centre.x + side * radius, centre.y);
            Stroke::at(at(from_radius)).glide(at(to_radius), PINCH)
        };
        Self::new(Intent::Scroll, Means::Fingers(vec![finger(-1.0), finger(1.0)]))
    }

    pub fn home() -> Self {
        Self::new(Intent::Leave, Means::Driver(Input::Home))
    }

    pub fn siri() -> Self {
        Self::new(Intent::Siri, Means::Driver(Input::Siri))
    }

    pub fn hardware(button: HardwareButton) -> Self {
        Self::new(Intent::Device, Means::Driver(Input::Hardware(button)))
    }

    pub fn launch(bundle_id: &'a str, options: &'a LaunchOptions) -> Self {
        Self::new(Intent::OpenApp(bundle_id), Means::Driver(Input::Launch(bundle_id, options)))
    }

    pub fn terminate(bundle_id: &'a str) -> Self {
        Self::new(Intent::CloseApp(bundle_id), Means::Driver(Input::Terminate(bundle_id)))
    }

    pub fn open_url(url: &'a str) -> Self {
        Self::new(Intent::OpenUrl(url), Means::Driver(Input::OpenUrl(url)))
    }

    pub fn change(action: &'a DeviceAction, host_has_clipboard: bool) -> Self {
        let intent = match action {
            DeviceAction::Install(_) => Intent::Install,
            DeviceAction::Uninstall(bundle_id) => Intent::Uninstall(bundle_id),
            DeviceAction::ResetApp(bundle_id) => Intent::ResetData(bundle_id),
            DeviceAction::ResetKeychain => Intent::ResetKeychain,
            DeviceAction::Permission { bundle_id, service, grant: true } => {
                Intent::Grant { bundle_id, service }
            }
            _ => Intent::Device,
        };
        let input = match *action {
            DeviceAction::Orientation(orientation) => Input::Orientation(orientation),
            DeviceAction::Appearance(appearance) => Input::Appearance(appearance),
            DeviceAction::Location { latitude, longitude } => Input::Location { latitude, longitude },
            DeviceAction::Clipboard(ref text) if !host_has_clipboard => Input::Clipboard(text),
            _ => return Self::new(intent, Means::HostTool(action)),
        };
        Self::new(intent, Means::Driver(input))
    }

    /// The same gesture on other copies of its elements.
    pub(super) fn on(&self, other: impl Fn(&'a Element) -> &'a Element) -> Self {
        let intent = self.intent.map(other);
        let means = match (&self.means, intent) {
            (Means::Driver(Input::AlertButton(_)), Intent::Press(button)) => {
                Means::Driver(Input::AlertButton(&button.label))
            }
            (means, _) => means.clone(),
        };
        Self { intent, means, ..*self }
    }

    pub(super) fn presses_twice(&self) -> bool {
        match &self.means {
            Means::Fingers(fingers) => fingers.iter().any(|finger| finger.touches() > 1),
            means => matches!(means, Means::Driver(Input::DoubleTap(_))),
        }
    }

    /// Where its fingers land.
    pub(super) fn starts(&self) -> impl Iterator<Item = Point> {
        let points = match &self.means {
            Means::Fingers(fingers) => fingers.iter().map(Stroke::start).collect(),
            Means::Driver(Input::DoubleTap(point)) => vec![*point],
            _ => Vec::new(),
        };
        points.into_iter()
    }

    /// Swipes up from the bottom edge, which closes Notification Center.
    pub fn lift_cover_sheet(screen: Rect) -> Self {
        let [from, to] =
            [screen.bottom() - 2.0, screen.y + screen.height / 4.0].map(|y| Point::new(screen.centre().x, y));
        Self::new(Intent::Leave, Means::Fingers(vec![Stroke::at(from).glide(to, SCROLL)]))
    }

    /// The elements whose positions it uses.
    pub(super) fn aimed_at(&self) -> impl Iterator<Item = &'a Element> + use<'a> {
        let elements = match self.intent {
            Intent::Press(element) | Intent::Set { element, .. } => [Some(element), None],
            Intent::Swipe { element, .. } => [element, None],
            Intent::Drag { from, to } => [Some(from), Some(to)],
            _ => [None, None],
        };
        elements.into_iter().flatten()
    }

    fn new(intent: Intent<'a>, means: Means<'a>) -> Self {
        Self { intent, means, is_preparation: false }
    }

    fn moving(intent: Intent<'a>, from: Point, to: Point, stroke: Stroke) -> Self {
        let intent = if distance(from, to) < LEAST_TRAVEL { Intent::PressAt(from) } else { intent };
        Self::new(intent, Means::Fingers(vec![stroke]))
    }

    fn preparing(self) -> Self {
        Self { is_preparation: true, ..self }
    }
}

/// Where a usable element is touched.
pub fn touch_point(element: &Element) -> Result<Point, Fault> {
    match element.reach {
        Reach::Touch(point) => Ok(point),
        _ => {
            let message = format!("{} has no position to trust", element.reference);
            Err(Fault::not_interactable(message, "Tap it, or answer the alert."))
        }
    }
}

fn touch(point: Point, style: TapStyle) -> Means<'static> {
    match style {
        TapStyle::Single | TapStyle::Repeated { .. } => Means::Fingers(vec![Stroke::at(point).hold(TAP)]),
        TapStyle::Double => Means::Fingers(vec![Stroke::at(point).hold(TAP).twice(BETWEEN_TAPS)]),
        TapStyle::Long(duration) => Means::Fingers(vec![Stroke::at(point).hold(duration)]),
    }
}

fn distance(from: Point, to: Point) -> f64 {
    (to.x - from.x).hypot(to.y - from.y)
}
