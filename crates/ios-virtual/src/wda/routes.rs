//! Every route, with its session prefix and its queue.

use std::pin::Pin;

use super::call::Call;
use super::reply::Reply;
use super::{actions, alerts, apps, elements, gestures, session, settings, source, system};

pub(super) struct Route {
    prefix: Prefix,
    pub lane: Lane,
    pub method: &'static str,
    pub path: &'static str,
    pub handler: fn(Call) -> Pin<Box<dyn Future<Output = Reply> + Send>>,
}

/// Whether a route lives under `/session/:id`.
#[derive(Clone, Copy, PartialEq)]
enum Prefix {
    Session,
    Bare,
    Either,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Main,
    /// On the main queue, and subject to the faults that wait for a gesture.
    Gesture,
    /// On the main queue, and answered in text with no JSON around it.
    Page,
    Bypass,
}

macro_rules! routes {
    ($($prefix:ident $lane:ident $method:ident $path:literal $handler:path;)*) => {
        &[$(Route {
            prefix: Prefix::$prefix,
            lane: Lane::$lane,
            method: stringify!($method),
            path: $path,
            handler: |call| Box::pin($handler(call)),
        }),*]
    };
}

static ROUTES: &[Route] = routes! {
    Either  Main    GET    "/source" source::read;
    Session Gesture POST   "/actions" actions::perform;
    Bare    Bypass  GET    "/status" session::status;
    Bare    Page    GET    "/health" session::health;
    Bare    Page    GET    "/wda/shutdown" session::shutdown;
    Bare    Main    POST   "/session" session::create;
    Session Main    GET    "/session" session::describe;
    Session Bypass  DELETE "/session" session::delete;
    Session Main    GET    "/appium/settings" settings::get;
    Session Main    POST   "/appium/settings" settings::set;
    Either  Main    GET    "/wda/activeAppInfo" apps::active_app;
    Session Main    GET    "/wda/apps/list" apps::list_apps;
    Session Main    POST   "/wda/apps/launch" apps::launch;
    Session Main    POST   "/wda/apps/activate" apps::launch;
    Bare    Main    POST   "/wda/apps/launchUnattached" apps::launch;
    Session Main    POST   "/wda/apps/terminate" apps::terminate;
    Session Main    POST   "/wda/apps/state" apps::app_state;
    Session Main    POST   "/url" apps::open_url;
    Bare    Main    POST   "/wda/homescreen" apps::home_screen;
    Bare    Main    GET    "/wda/healthcheck" apps::home_screen;
    Either  Bypass  GET    "/screenshot" system::screenshot;
    Either  Main    GET    "/window/size" system::window_size;
    Session Main    GET    "/window/rect" system::window_rect;
    Either  Main    GET    "/wda/screen" system::screen;
    Either  Bypass  GET    "/wda/screens" system::screens;
    Either  Main    GET    "/orientation" system::orientation;
    Either  Main    POST   "/orientation" system::rotate;
    Either  Main    GET    "/rotation" system::rotation;
    Session Gesture POST   "/wda/pressButton" system::press_button;
    Either  Main    POST   "/wda/lock" system::lock;
    Either  Main    POST   "/wda/unlock" system::unlock;
    Either  Main    GET    "/wda/locked" system::locked;
    Either  Main    POST   "/wda/setPasteboard" system::set_pasteboard;
    Either  Main    POST   "/wda/getPasteboard" system::pasteboard;
    Either  Main    GET    "/wda/simulatedLocation" system::location;
    Either  Main    POST   "/wda/simulatedLocation" system::set_location;
    Either  Main    DELETE "/wda/simulatedLocation" system::clear_location;
    Bare    Main    POST   "/wda/device/appearance" system::set_appearance;
    Either  Main    GET    "/wda/device/info" system::device_info;
    Session Main    GET    "/wda/batteryInfo" system::battery;
    Session Gesture POST   "/wda/siri/activate" system::siri;
    Session Main    POST   "/wda/performAccessibilityAudit" system::audit;
    Session Gesture POST   "/wda/tap" gestures::tap;
    Session Gesture POST   "/wda/element/:id/tap" gestures::tap;
    Session Gesture POST   "/element/:id/click" gestures::tap;
    Session Gesture POST   "/wda/doubleTap" gestures::double_tap;
    Session Gesture POST   "/wda/element/:id/doubleTap" gestures::double_tap;
    Session Gesture POST   "/wda/touchAndHold" gestures::hold;
    Session Gesture POST   "/wda/element/:id/touchAndHold" gestures::hold;
    Session Gesture POST   "/wda/dragfromtoforduration" gestures::drag;
    Session Gesture POST   "/wda/element/:id/dragfromtoforduration" gestures::drag;
    Session Gesture POST   "/wda/pressAndDragWithVelocity" gestures::drag_with_velocity;
    Session Gesture POST   "/wda/swipe" gestures::swipe;
    Session Gesture POST   "/wda/element/:id/swipe" gestures::swipe;
    Session Gesture POST   "/wda/pinch" gestures::pinch;
    Session Gesture POST   "/wda/element/:id/pinch" gestures::pinch;
    Session Gesture POST   "/wda/keys" gestures::keys;
    Session Gesture POST   "/wda/keyboard/dismiss" gestures::dismiss_keyboard;
    Session Main    POST   "/element" elements::find_one;
    Session Main    POST   "/elements" elements::find_all;
    Session Main    POST   "/element/:id/element" elements::find_one;
    Session Main    POST   "/element/:id/elements" elements::find_all;
    Session Main    GET    "/element/active" elements::active;
    Session Main    GET    "/element/:id/attribute/:name" elements::attribute;
    Session Main    GET    "/element/:id/rect" elements::rect;
    Session Main    GET    "/element/:id/text" elements::text;
    Session Main    GET    "/element/:id/name" elements::type_name;
    Session Main    GET    "/element/:id/displayed" elements::displayed;
    Session Main    GET    "/element/:id/enabled" elements::enabled;
    Session Main    GET    "/element/:id/selected" elements::selected;
    Session Main    GET    "/wda/element/:id/accessible" elements::accessible;
    Session Main    GET    "/element/:id/screenshot" elements::screenshot;
    Session Gesture POST   "/element/:id/value" elements::set_value;
    Session Gesture POST   "/element/:id/clear" elements::clear;
    Session Gesture POST   "/wda/pickerwheel/:id/select" elements::select_on_wheel;
    Either  Main    GET    "/alert/text" alerts::text;
    Session Gesture POST   "/alert/text" alerts::type_text;
    Session Main    GET    "/wda/alert/buttons" alerts::buttons;
    Either  Gesture POST   "/alert/accept" alerts::accept;
    Either  Gesture POST   "/alert/dismiss" alerts::dismiss;
};

pub(super) struct Found {
    pub route: &'static Route,
    pub session: Option<String>,
    pub captures: Vec<String>,
}

/// Paths match in any letter case, and a trailing slash misses.
pub(super) fn find(method: &str, path: &str) -> Option<Found> {
    let segments: Vec<_> = path.split('/').skip(1).collect();
    let (session, rest) = match segments.as_slice() {
        [first, id] if first.eq_ignore_ascii_case("session") => (Some(*id), &segments[..1]),
        [first, id, rest @ ..] if first.eq_ignore_ascii_case("session") => (Some(*id), rest),
        all => (None, all),
    };
    let wrong_prefix = if session.is_some() { Prefix::Bare } else { Prefix::Session };
    let mut candidates = ROUTES.iter().filter(|route| route.method == method && route.prefix != wrong_prefix);
    candidates.find_map(|route| {
        Some(Found { route, captures: captures(route.path, rest)?, session: session.map(Into::into) })
    })
}

fn captures(pattern: &str, segments: &[&str]) -> Option<Vec<String>> {
    let (mut captures, mut segments) = (Vec::new(), segments.iter());
    for expected in pattern.split('/').skip(1) {
        let segment = segments.next().filter(|segment| !segment.is_empty())?;
        if expected.starts_with(':') {
            captures.push(segment.to_string());
        } else if !expected.eq_ignore_ascii_case(segment) {
            return None;
        }
    }
    segments.next().is_none().then_some(captures)
}
