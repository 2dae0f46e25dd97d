//! The scalars of a flow: numbers, times, points and named choices.

use std::time::Duration;

use ios_session::screen::{Point, Rect};
use ios_session::{Appearance, Button, Direction, Orientation, Target};

use super::fields::Word;

/// Longer than any test, and short enough to add to an instant.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

macro_rules! word {
    ($type:ty, $wanted:literal, $example:literal, $parse:expr) => {
        impl Word for $type {
            const WANTED: &str = $wanted;
            const EXAMPLE: &str = $example;

            fn parse(text: &str) -> Option<Self> {
                $parse(text)
            }
        }
    };
}

/// A choice among names, in which letter case, spaces and underscores do not count.
macro_rules! choice {
    ($type:ty, $wanted:literal, $example:literal, { $($name:pat => $value:expr),+ $(,)? }) => {
        word!($type, $wanted, $example, |text: &str| match text.to_lowercase().replace([' ', '_'], "").as_str() {
            $($name => Some($value),)+
            _ => None,
        });
    };
}

word!(f64, "a number", "1", |text: &str| text.replace('_', "").parse().ok().filter(|n: &f64| n.is_finite()));
word!(i64, "a whole number", "0", |text| f64::parse(text).filter(|n| n.fract() == 0.0).map(|n| n as i64));
word!(usize, "a count", "1", |text| i64::parse(text)?.try_into().ok());
word!(Duration, "milliseconds, up to a day", "5000", |text| {
    Duration::try_from_secs_f64(f64::parse(text)? / 1000.0).ok().filter(|wait| *wait <= LONGEST_WAIT)
});
choice!(bool, "true or false", "true", { "true" | "yes" | "on" => true, "false" | "no" | "off" => false });
choice!(Direction, "UP, DOWN, LEFT or RIGHT", "DOWN", {
    "up" => Direction::Up, "down" => Direction::Down, "left" => Direction::Left, "right" => Direction::Right,
});
choice!(Appearance, "enabled or disabled", "enabled", { "enabled" => Appearance::Dark, "disabled" => Appearance::Light });
choice!(Orientation, "PORTRAIT, LANDSCAPE_LEFT, LANDSCAPE_RIGHT or UPSIDE_DOWN", "PORTRAIT", {
    "portrait" => Orientation::Portrait,
    "landscapeleft" => Orientation::LandscapeLeft,
    "landscaperight" => Orientation::LandscapeRight,
    "upsidedown" => Orientation::UpsideDown,
});

/// The share of pixels that must be alike. A fraction such as 0.95 would let any two pictures pass.
pub(crate) struct Threshold(pub f64);

word!(Threshold, "a percentage above 1 and up to 100", "95", |text| {
    f64::parse(text).filter(|percent| *percent > 1.0 && *percent <= 100.0).map(Threshold)
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Platform {
    Ios,
    Other,
}

choice!(Platform, "iOS, Android or Web", "iOS", { "ios" => Platform::Ios, "android" | "web" => Platform::Other });

/// A key; `None` for those of Android and televisions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Key(pub Option<Button>);

word!(Key, "Enter, Backspace, Tab, Home, Volume Up or Volume Down", "Enter", |text: &str| {
    Some(Key(Some(match text.to_lowercase().as_str() {
        "enter" => Button::Enter,
        "backspace" => Button::Delete,
        "tab" => Button::Tab,
        "home" => Button::Home,
        "volume up" => Button::VolumeUp,
        "volume down" => Button::VolumeDown,
        "back" | "escape" | "power" => return Some(Key(None)),
        other => {
            return (other.starts_with("remote ") || other.starts_with("tv input")).then_some(Key(None));
        }
    })))
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grant {
    Allow,
    Always,
    Limited,
    Deny,
    Unset,
}

choice!(Grant, "allow, deny, unset, always, inuse, never or limited", "allow", {
    "allow" | "inuse" => Grant::Allow,
    "always" => Grant::Always,
    "limited" => Grant::Limited,
    "deny" | "never" => Grant::Deny,
    "unset" => Grant::Unset,
});

/// A place on the screen or in an element.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Position {
    Points(Point),
    Fraction(Point),
}

word!(Position, "a point, in points or in percents up to 100", "50%,50%", |text: &str| {
    let (x, y) = text.split_once(',').map(|(x, y)| (x.trim(), y.trim()))?;
    let number = |text: &str, most| f64::parse(text).filter(|n| (0.0..=most).contains(n));
    Some(match x.strip_suffix('%').zip(y.strip_suffix('%')) {
        Some((x, y)) => Position::Fraction(Point::new(number(x, 100.0)? / 100.0, number(y, 100.0)? / 100.0)),
        None => Position::Points(Point::new(number(x, f64::MAX)?, number(y, f64::MAX)?)),
    })
});

impl Position {
    pub fn on_screen(self) -> Target {
        match self {
            Self::Points(point) => Target::Point(point),
            Self::Fraction(fraction) => Target::Fraction(fraction),
        }
    }

    pub fn within(self, frame: Rect) -> Point {
        match self {
            Self::Points(Point { x, y }) => Point::new(frame.x + x, frame.y + y),
            Self::Fraction(Point { x, y }) => {
                Point::new(frame.x + x * (frame.width - 1.0), frame.y + y * (frame.height - 1.0))
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Location {
    pub latitude: f64,
    pub longitude: f64,
}

word!(Location, "a latitude and a longitude", "48.86, 2.35", |text: &str| {
    let (latitude, longitude) = text.split_once(',')?;
    Some(Location { latitude: f64::parse(latitude.trim())?, longitude: f64::parse(longitude.trim())? })
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trait {
    Text,
    LongText,
    Square,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Traits(pub Vec<Trait>);

word!(Traits, "any of text, long-text and square", "text square", |text: &str| {
    let read = |word: &str| match word.to_lowercase().replace('_', "-").as_str() {
        "text" => Some(Trait::Text),
        "long-text" => Some(Trait::LongText),
        "square" => Some(Trait::Square),
        _ => None,
    };
    text.split_whitespace().map(read).collect::<Option<_>>().map(Traits)
});
