//! How a caller names what to act on.

use std::fmt;
use std::sync::Arc;

use ios_screen::{Element, Point, Ref, Role, Screen, fold};

/// An element or a place.
#[derive(Debug, Clone)]
pub enum Target {
    /// The element with this ref.
    Ref(Ref),
    /// The one element with this label or id.
    Text {
        /// The label or id.
        text: String,
        /// Its role, where several elements say the same.
        role: Option<Role>,
    },
    /// A point, in the screen's points.
    Point(Point),
    /// A point, in fractions of the screen's width and height.
    Fraction(Point),
    /// The first element that a caller's own rule picks.
    Selector(Arc<dyn Selector>),
}

/// A caller's own way of picking elements, run inside the pipeline on each read.
pub trait Selector: fmt::Debug + fmt::Display + Send + Sync {
    /// Every match, best first.
    fn select<'s>(&self, screen: &'s Screen) -> Vec<&'s Element>;
}

impl Target {
    /// The element with this label or id, even if the text looks like a ref.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), role: None }
    }

    /// The place that it names, if it names no element.
    pub(crate) fn point_on(&self, screen: &Screen) -> Option<Point> {
        let bounds = screen.bounds();
        match *self {
            Self::Point(point) => Some(point),
            // The far edge itself is outside the screen.
            Self::Fraction(Point { x, y }) => {
                Some(Point::new(x * (bounds.width - 1.0), y * (bounds.height - 1.0)))
            }
            _ => None,
        }
    }

    /// The visible elements that it describes. Text need only be part of what an element says.
    pub(crate) fn visible_on<'s>(&self, screen: &'s Screen) -> Vec<&'s Element> {
        let mut found = match self {
            Self::Ref(reference) => screen.get(*reference).into_iter().collect(),
            Self::Text { text, role } => {
                let mut found = ios_screen::matching(screen, text);
                match role {
                    Some(role) => found.retain(|element| element.role == *role),
                    None => drop_echoes(&mut found, text),
                }
                found
            }
            Self::Selector(selector) => selector.select(screen),
            Self::Point(_) | Self::Fraction(_) => {
                self.point_on(screen).and_then(|point| screen.element_at(point)).into_iter().collect()
            }
        };
        found.retain(|element| element.is_visible());
        found
    }
}

/// Text that was searched for is not found in the search box, nor in "No Results for “Bob”".
fn drop_echoes(found: &mut Vec<&Element>, text: &str) {
    let search_box = found.iter().find(|element| element.role == Role::SearchField);
    let Some(query) = search_box.and_then(|element| element.value.as_deref()).map(fold) else { return };
    let (text, quoted) = (fold(text), [format!("'{query}'"), format!("' {query} '")]);
    if query.contains(&text) {
        found.retain(|element| {
            element.role != Role::SearchField
                && !quoted.iter().any(|echo| fold(&element.label).contains(echo))
        });
    }
}

/// `e7` is a ref; anything else is a label or id.
impl From<&str> for Target {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::text(text), Self::Ref)
    }
}

impl From<Ref> for Target {
    fn from(reference: Ref) -> Self {
        Self::Ref(reference)
    }
}

impl From<Point> for Target {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(f),
            Self::Text { text, role: None } => write!(f, "\"{}\"", ios_screen::one_line(text)),
            Self::Text { text, role: Some(role) } => write!(f, "{role} \"{}\"", ios_screen::one_line(text)),
            Self::Point(Point { x, y }) => write!(f, "({x:.0}, {y:.0})"),
            Self::Fraction(Point { x, y }) => write!(f, "({:.0}%, {:.0}%)", x * 100.0, y * 100.0),
            Self::Selector(selector) => fmt::Display::fmt(selector, f),
        }
    }
}
