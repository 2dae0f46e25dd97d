//! A command whose `${…}` have been evaluated.

use std::time::Duration;

use ios_session::{Action, Direction, TapStyle};

use super::fields::{Fields, FromNode, Named, Word};
use super::template::{self, Piece};
use super::words::{Grant, Location, Platform, Position};
use super::yaml::Node;
use crate::problem::Parsed;
use crate::selector::Selector;

#[derive(Debug)]
pub(crate) enum Command {
    /// What is one action of the session, with nothing to look up.
    Act(Action),
    /// What does nothing on iOS.
    Ignored,
    Tap(Tap),
    SwipeFrom {
        from: Aim,
        direction: Direction,
        duration: Duration,
    },
    ScrollUntil {
        element: Selector,
        direction: Direction,
        timeout: Duration,
    },
    SetValue {
        control: Aim,
        value: String,
    },
    Drag {
        from: Selector,
        to: Selector,
        duration: Duration,
    },
    Type(String),
    TypeRandom(Random),
    Copy(Selector),
    SetClipboard(String),
    Paste,
    Assert(Condition),
    AssertDark(bool),
    ToggleDark,
    WaitForAnimation(Duration),
    TakeScreenshot(Shot),
    AssertScreenshot {
        shot: Shot,
        /// With none, the page must be the same.
        threshold: Option<f64>,
    },
    StartRecording(String),
    AddMedia(Vec<String>),
    Travel {
        points: Vec<Location>,
        speed: f64,
    },
    Launch(Launch),
    Stop {
        app: Option<String>,
    },
    ClearState {
        app: Option<String>,
    },
    Permit {
        app: Option<String>,
        permissions: Named<Grant>,
    },
    /// Its work is done by evaluating it.
    Evaluated,
    /// Runs the step's flow or script if the condition holds.
    Run {
        when: Condition,
    },
    Repeat {
        times: Option<usize>,
        during: Condition,
    },
    Retry {
        retries: usize,
    },
}

impl Command {
    /// Refuses patterns that together would be slow to compile or to match.
    pub(super) fn within_limits(self, written: &Node) -> Parsed<Self> {
        Selector::check_size(&self.selectors()).map_err(|why| written.mark.unsupported(why))?;
        Ok(self)
    }

    fn selectors(&self) -> Vec<&Selector> {
        match self {
            Self::Tap(Tap { aim, .. })
            | Self::SwipeFrom { from: aim, .. }
            | Self::SetValue { control: aim, .. } => match aim {
                Aim::Element(selector) | Aim::Within(selector, _) => vec![selector],
                Aim::Place(_) => Vec::new(),
            },
            Self::ScrollUntil { element, .. } | Self::Copy(element) => vec![element],
            Self::Drag { from, to, .. } => vec![from, to],
            Self::Assert(test) | Self::Run { when: test } | Self::Repeat { during: test, .. } => {
                test.visible.iter().chain(&test.not_visible).collect()
            }
            Self::TakeScreenshot(shot) | Self::AssertScreenshot { shot, .. } => shot.crop_on.iter().collect(),
            _ => Vec::new(),
        }
    }
}

/// An element, a place, or a place in an element.
#[derive(Debug)]
pub(crate) enum Aim {
    Element(Selector),
    Place(Position),
    Within(Selector, Position),
}

#[derive(Debug)]
pub(crate) struct Tap {
    pub aim: Aim,
    pub style: TapStyle,
    pub times: usize,
    pub delay: Duration,
    pub again_if_no_change: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Random {
    Text(usize),
    Number(usize),
    Email,
    Person,
    City,
    Country,
    Colour,
}

#[derive(Debug)]
pub(crate) struct Shot {
    pub path: String,
    pub crop_on: Option<Selector>,
}

#[derive(Debug)]
pub(crate) struct Launch {
    pub app: Option<String>,
    pub clear_state: bool,
    pub clear_keychain: bool,
    pub restart: bool,
    pub permissions: Option<Named<Grant>>,
    pub arguments: Vec<String>,
}

/// Tests that must all hold. With none, it holds.
#[derive(Debug, Default)]
pub(crate) struct Condition {
    pub platform: Option<Platform>,
    /// The evaluated text of `true:`.
    pub value: Option<String>,
    pub visible: Option<Selector>,
    pub not_visible: Option<Selector>,
    pub timeout: Option<Duration>,
}

impl Condition {
    /// Whether the tests that need no screen hold.
    pub fn holds_so_far(&self) -> bool {
        let is_false = |value: &str| {
            matches!(value, "" | "undefined" | "null")
                || value.eq_ignore_ascii_case("false")
                || value.parse() == Ok(0.0)
        };
        self.platform != Some(Platform::Other) && !self.value.as_deref().map(str::trim).is_some_and(is_false)
    }

    /// Whether `true:`, not yet evaluated, looks like a test and is only text, as `${a} == 1` is.
    pub(super) fn is_true_by_mistake(&self) -> bool {
        let is_constant = |text: &str| bool::parse(text) == Some(true) || f64::parse(text).is_some();
        let text = self.value.as_deref().unwrap_or_default().trim();
        let is_evaluated_whole = matches!(template::pieces(text)[..], [] | [Piece::Script(_)]);
        self.holds_so_far() && !is_evaluated_whole && !is_constant(text)
    }

    pub fn reads_screen(&self) -> bool {
        self.visible.is_some() || self.not_visible.is_some()
    }

    pub(super) fn on_screen(fields: &mut Fields) -> Parsed<Self> {
        let (visible, not_visible) = (fields.get("visible")?, fields.get("notVisible")?);
        Ok(Self { visible, not_visible, timeout: fields.get("timeout")?, ..Self::default() })
    }
}

impl FromNode for Condition {
    fn from_node(node: &Node) -> Parsed<Self> {
        Fields::read(node, |fields| {
            let (platform, value) = (fields.get("platform")?, fields.get("true")?);
            fields.ignore::<String>("label")?;
            fields.ignore::<bool>("optional")?;
            Ok(Self { platform, value, ..Self::on_screen(fields)? })
        })
    }
}

impl Aim {
    pub(super) fn read(fields: &mut Fields) -> Parsed<Self> {
        match (Selector::read(fields)?, fields.get("point")?) {
            (Some(element), Some(position)) => Ok(Self::Within(element, position)),
            (Some(element), None) => Ok(Self::Element(element)),
            (None, Some(position)) => Ok(Self::Place(position)),
            (None, None) => {
                Err(fields.lacks("nothing is selected; give text, id or point, indented under the command"))
            }
        }
    }
}

impl FromNode for Aim {
    fn from_node(node: &Node) -> Parsed<Self> {
        Fields::read(node, Self::read)
    }
}
